"""Pretrained word vectors: GloVe's, or those of a Hugging Face model's embeddings."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from amr2text.errors import UserError

SPREAD = 0.4
"""The deviation of vectors that are not GloVe's. Much less would drown in the position encoding."""


def glove_vectors(path: Path, words: Sequence[str], width: int) -> dict[str, Tensor]:
    """Find words in a GloVe file or zip, in one pass and without holding the rest."""
    wanted = {word.encode(): word for word in words}
    vectors, line = {}, b""
    try:
        with _lines(path, width) as lines:
            for number, line in enumerate(lines, 1):
                word, _, rest = line.removeprefix(b"\xef\xbb\xbf").partition(b" ")
                if number > 1 and word not in wanted:
                    continue
                fields = rest.split()
                if number > 1 and len(fields) > width:
                    continue  # an entry with spaces in it, as the 840B file has
                vector = _vector(fields, width, f"{path}:{number}")
                if word in wanted:
                    vectors[wanted.pop(word)] = vector
    except (OSError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise UserError(f"{path}: cannot be read: {error}. Name a whole GloVe file, unzipped.") from error
    if 0 < len(line.split()) <= width:
        raise UserError(f"{path}:{number}: the file ends in the middle of a vector. Download it again.")
    if not vectors:
        raise UserError(f"{path}: it has none of the corpus's words. Name a GloVe file of English.")
    return vectors


@contextmanager
def _lines(path: Path, width: int) -> Iterator[Iterable[bytes]]:
    if path.suffix.lower() != ".zip":
        with path.open("rb") as file:
            yield file
        return
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".txt") and "._" not in name]
        fitting = [name for name in names if len(names) == 1 or f".{width}d." in name]
        if not fitting:
            raise UserError(f"{path}: it has no file of {width}d. Set `embedding_width` to one of {names}.")
        with archive.open(fitting[0]) as member:
            yield io.BufferedReader(member)  # type: ignore[type-var]  # zipfile's own readline is slow


def _vector(fields: list[bytes], width: int, where: str) -> Tensor:
    if len(fields) != width:
        raise UserError(
            f"{where}: {len(fields)} numbers follow the word, but `embedding_width` is {width}. "
            "Make them agree, and check that the file is whole, is plain text or a zip, and has no header."
        )
    try:
        return torch.from_numpy(np.asarray_chkfinite(list(map(float, fields)), dtype=np.float32))
    except ValueError as error:
        raise UserError(f"{where}: not a word and its numbers: {error}. Name a GloVe text file.") from error


@torch.no_grad()
def backbone_vectors(name: str, revision: str, words: Sequence[str], width: int) -> dict[str, Tensor]:
    """Give each word the mean embedding of its tokens, reduced to its first `width` principal components."""
    from transformers import AutoModel  # slow to import, and nothing else in this family needs it

    from amr2text.models.pretrained import read_pretrained

    network, tokenizer = read_pretrained(AutoModel, name, revision=revision, whole=False)
    table = network.get_input_embeddings().weight
    pieces = {word: tokenizer.encode(f" {word}", add_special_tokens=False) for word in words}
    known = [word for word in words if pieces[word] and tokenizer.unk_token_id not in pieces[word]]
    if len(known) < 2:
        return {}
    means = torch.stack([table[pieces[word]].mean(0) for word in known])
    left, strengths, _ = torch.linalg.svd(means - means.mean(0), full_matrices=False)
    components = (left * strengths)[:, :width]
    components = torch.nn.functional.pad(
        components * SPREAD / components.std(), (0, width - components.shape[1])
    )
    return dict(zip(known, components, strict=True))
