"""The Little Prince corpus, version 3.0 (ISI; Banarescu et al. 2013): one file, fetched once."""

import hashlib
from pathlib import Path

from amr2text.amr.files import read_lines
from amr2text.errors import UserError
from amr2text.settings.corpus import Split

NAME = "amr-bank-struct-v3.0.txt"
URL = (
    "https://raw.githubusercontent.com/flipz357/AMR-World/"
    f"e088f76b928661a6028632dc7b0a4a0c419ba08a/data/reference_amrs/{NAME}"
)
SHA256 = "e01d58ff8b5bf086056d14bcac47bca83de8f2cd3b8f47532864e6a64138fdc9"

# The official split is by id: 1-145, 146-288 and the rest. The hash pins the graphs to that order.
SPANS: dict[Split, tuple[int, int | None]] = {"dev": (0, 145), "test": (145, 288), "train": (288, None)}


def held_in(folder: Path) -> Path:
    """The user's own copy, which is checked and never written to."""
    path = folder / NAME
    if not path.is_file():
        raise UserError(
            f"downloads: there is no file {path}. Save {URL} there, "
            "or unset `downloads` and AMR2TEXT_DOWNLOADS to have it fetched."
        )
    if not _is_intact(path):
        raise UserError(
            f"{path}: this is not version 3.0 of the Little Prince corpus (SHA-256 {SHA256}). "
            f"Replace it with {URL}, or name your own files in corpus: {{train: ..., dev: ..., test: ...}}."
        )
    return path


def fetch(cache: Path) -> Path:
    """Our copy under `cache`, downloaded if it is missing or damaged."""
    path = cache / NAME
    if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == SHA256:
        return path
    import pooch  # slow to import, and needed once

    try:
        pooch.retrieve(URL, known_hash=f"sha256:{SHA256}", fname=NAME, path=cache)
    except (OSError, ValueError) as error:  # the errors of requests are OSErrors
        cause = "what arrived has the wrong SHA-256" if type(error) is ValueError else str(error)
        raise UserError(
            f"corpus: little-prince could not be downloaded: {cause}.\n"
            f"To work offline, save {URL} in a folder, and name that folder in the "
            "`downloads` setting or the environment variable AMR2TEXT_DOWNLOADS."
        ) from error
    path.chmod(cache.stat().st_mode & 0o666)  # pooch's file is for its owner alone
    return path


def _is_intact(path: Path) -> bool:
    """Compare the text and not the bytes: Git and editors on Windows change line ends."""
    text = "".join(f"{line}\n" for line in read_lines(path))
    return hashlib.sha256(text.encode()).hexdigest() == SHA256
