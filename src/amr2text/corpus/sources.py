"""From the `corpus` setting to the files of each split."""

import glob
import os
from itertools import permutations
from pathlib import Path

from amr2text.corpus import ldc, little_prince
from amr2text.errors import UserError
from amr2text.settings.base import Settings
from amr2text.settings.corpus import SPLITS, Corpus, FileCorpus, LdcCorpus, Split

STARTER = Path(__file__).resolve().parent / "starter"


class Source(Settings):
    """All that a job needs to read one split."""

    split: Split
    """The split that these files make up."""

    files: list[Path]
    """Absolute paths, in reading order."""

    span: tuple[int, int | None] = (0, None)
    """Which of the files' graphs belong to the split: the bounds of a slice."""

    release: str | None = None
    """The catalogue number, if the files are an LDC release."""

    expected: int | None = None
    """How many graphs that release is documented to have in this split."""

    skip_invalid: bool = False
    """Whether a bad graph is marked and passed over, or stops the run."""

    corpus: str | None = None
    """Its name among the config's `corpora`, if it is one of those."""

    @property
    def title(self) -> str:
        return f"the corpus {self.corpus}" if self.corpus else f"the {self.split} split"


def locate(corpus: Corpus, *, cache: Path, downloads: Path | None, skip_invalid: bool) -> dict[Split, Source]:
    """Find each split's files. What must be fetched or unpacked goes under `cache`, once.

    `downloads` is a folder that already holds the files that would be fetched. It is only read.
    """
    cache = cache.absolute()
    if isinstance(corpus, LdcCorpus):
        release, files = ldc.find(corpus.ldc.absolute(), alignments=corpus.alignments, cache=cache / "ldc")
        sources = [
            Source(split=split, files=files[split], release=release.name, expected=release.counts[split])
            for split in SPLITS
        ]
    elif isinstance(corpus, FileCorpus):
        sources = [
            Source(split=split, files=files_of(getattr(corpus, split), f"corpus.{split}")) for split in SPLITS
        ]
        _refuse_leaks(corpus, sources)
    elif corpus == "little-prince":
        book = little_prince.held_in(downloads.absolute()) if downloads else little_prince.fetch(cache)
        sources = [Source(split=split, files=[book], span=little_prince.SPANS[split]) for split in SPLITS]
    else:
        sources = [Source(split=split, files=[STARTER / f"{split}.txt"]) for split in SPLITS]
    return {source.split: source.model_copy(update={"skip_invalid": skip_invalid}) for source in sources}


def files_of(paths: list[Path], setting: str) -> list[Path]:
    """Find the files that a setting names. A pattern adds none that is there already."""
    files: list[Path] = []
    for given in paths:
        path = given.absolute()  # links keep their names, from which graphs without an id get theirs
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where a parent is unreadable)
            raise UserError(
                f"{setting}: {path} is a folder. Name its files, as in {given / '*.txt'}, "
                "or write corpus: {ldc: PATH} for an LDC release."
            )
        matches = [path] if os.path.isfile(path) else _matches(given)  # noqa: PTH113
        if not matches:
            raise UserError(
                f"{setting}: there is no file {path}. "
                "Correct the path; a relative one starts from the working directory."
            )
        files += matches if matches == [path] else [match for match in matches if match not in files]
    return files


def _refuse_leaks(corpus: FileCorpus, sources: list[Source]) -> None:
    """Naming one file in two splits is a choice. A pattern that takes in another split's is an accident."""
    for one, other in permutations(sources, 2):
        named = {path.resolve() for path in getattr(corpus, one.split)}
        matched = {file.resolve() for file in one.files} - named
        if other.files != one.files and (both := [f for f in other.files if f.resolve() in matched]):
            raise UserError(
                f"corpus.{one.split} also matches {both[0]}, a {other.split} file. Narrow the pattern."
            )


def _matches(pattern: Path) -> list[Path]:
    """The files that a shell would give for a pattern: unlike Path.glob, no hidden ones."""
    names = glob.glob(str(pattern), recursive=True)  # noqa: PTH207
    return [path for name in sorted(names) if (path := Path(name).absolute()).is_file()]
