"""Find the official split of an LDC release in its archive or folder.

A release holds each graph four times: split and unsplit, with and without alignments. Files are known
by their own name and their folder's, so nothing depends on what the levels above are called.
"""

import hashlib
import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TypeVar

from amr2text.corpus.archives import unpack
from amr2text.errors import UserError
from amr2text.settings.corpus import SPLITS, Split

logger = logging.getLogger(__name__)

P = TypeVar("P", bound=PurePath)


@dataclass(frozen=True)
class Release:
    """A catalogue number, and the number of graphs that is documented for each split."""

    name: str
    counts: dict[Split, int]


RELEASES = {  # by the prefix of their files
    "deft-p2-amr-r1": Release("LDC2015E86", {"train": 16_833, "dev": 1_368, "test": 1_371}),
    "deft-p2-amr-r2": Release("LDC2016E25", {"train": 36_521, "dev": 1_368, "test": 1_371}),
    "amr-release-2.0": Release("LDC2017T10", {"train": 36_521, "dev": 1_368, "test": 1_371}),
    "amr-release-3.0": Release("LDC2020T02", {"train": 55_635, "dev": 1_722, "test": 1_898}),
}

_FOLDERS: dict[Split, str] = {"train": "training", "dev": "dev", "test": "test"}
_SPLIT_FILE = re.compile(
    rf"(?P<folder>training|dev|test)/(?P<prefix>{'|'.join(map(re.escape, RELEASES))})"
    r"-(?P<kind>amrs|alignments)-(?P=folder)-[\w-]+\.txt"
)


def find(path: Path, *, alignments: bool, cache: Path) -> tuple[Release, dict[Split, list[Path]]]:
    """Say which release lies at `path`, and list each split's files in order of name."""
    kind = "alignments" if alignments else "amrs"
    try:
        folder = path if path.is_dir() else _unpacked(path, kind, cache)
        return _choose(list(_walk(folder, avoid=cache)), kind, path)
    except OSError as error:
        raise UserError(
            f"corpus.ldc: {error.filename or path}: {error.strerror}. "
            "Name the release's archive or a folder above its data, and check that you may read it."
        ) from error


def _unpacked(archive: Path, kind: str, cache: Path) -> Path:
    def wanted(names: list[PurePath]) -> dict[PurePath, PurePath]:
        # Both parts of each target have matched _SPLIT_FILE, so it cannot lead out of the cache.
        _, files = _choose(names, kind, archive)
        return {name: PurePath(*name.parts[-2:]) for split in SPLITS for name in files[split]}

    with archive.open("rb") as file:
        folder = cache / f"{hashlib.file_digest(file, 'sha256').hexdigest()[:20]}-{kind}"
    if not folder.is_dir():
        logger.info("Unpacking %s into %s", archive, folder)
        unpack(archive, folder, wanted)
    return folder


def _walk(top: Path, avoid: Path) -> Iterator[Path]:
    """List the files below `top`. Links are followed, and each folder is entered once."""

    def warn(error: OSError) -> None:  # licensed data are often readable by one group only
        logger.warning("%s could not be searched: %s.", error.filename, error.strerror)

    seen = {avoid.resolve()}
    for folder, subfolders, names in os.walk(top, onerror=warn, followlinks=True):
        if (real := Path(folder).resolve()) in seen:
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(folder, name) for name in names if name.endswith((".txt", ".tgz", ".tar.gz")))


def _choose(paths: Sequence[P], kind: str, origin: Path) -> tuple[Release, dict[Split, list[P]]]:
    """Pick the one copy of the one release's split files of this kind."""
    copies: dict[tuple[PurePath, str], list[P]] = defaultdict(list)
    has_other_kind = False
    for path in sorted(paths):
        if match := _SPLIT_FILE.fullmatch(f"{path.parent.name}/{path.name}"):
            if match["kind"] == kind:
                copies[path.parent.parent, match["prefix"]].append(path)
            else:
                has_other_kind = True
    if not copies:
        raise UserError(f"corpus.ldc: {origin} {_why_none(paths, kind, has_other_kind)}")
    if len(copies) > 1:
        listing = "".join(f"\n  {RELEASES[prefix].name} in {root}" for root, prefix in copies)
        raise UserError(f"corpus.ldc: {origin} holds more than one release. Name the folder of one:{listing}")

    [((root, prefix), chosen)] = copies.items()
    release = RELEASES[prefix]
    files = {split: [path for path in chosen if path.parent.name == _FOLDERS[split]] for split in SPLITS}
    if missing := [_FOLDERS[split] for split in SPLITS if not files[split]]:
        raise UserError(
            f"corpus.ldc: {origin} holds {release.name} without its {' and '.join(missing)} files. "
            "Name a folder above all of training, dev and test, or unpack the release again."
        )
    folders = {root / name for name in _FOLDERS.values()}
    for path in sorted(set(paths) - set(chosen)):
        if path.parent in folders and path.suffix == ".txt" and not path.name.startswith("."):
            logger.warning("%s is not named like the files of %s, and is left out.", path, release.name)
    return release, files


def _why_none(paths: Sequence[PurePath], kind: str, has_other_kind: bool) -> str:
    if has_other_kind and kind == "amrs":
        return "holds only alignment files. Name a folder higher up, or add alignments: true."
    if has_other_kind:
        return "holds no split alignment files. Name a folder higher up, or remove alignments: true."
    for path in sorted(paths):
        if path.suffix != ".txt" and re.match(r"(?!\.).*(amr|ldc).*\.(tgz|tar\.gz)$", path.name, re.I):
            return f"holds no unpacked release. If {path} is its archive, name that file."
    names = ", ".join(release.name for release in RELEASES.values())
    return (
        f"holds none of {names}: no file is named like training/amr-release-3.0-{kind}-training-bolt.txt. "
        "Name the archive or a folder above data/amrs/split, or list other files in "
        "corpus: {train: ..., dev: ..., test: ...}."
    )


def count_warning(release: str, split: Split, found: int, expected: int) -> str:
    """What to tell the user when a split is not of the documented size."""
    return (
        f"{split}: found {found:,} graphs, but {release} is documented to have {expected:,}. "
        "Check that no file is missing, added or edited: scores may not be comparable with published ones."
    )
