"""The workflow's own files, and a user's folder to run them in."""

from collections.abc import Iterator
from pathlib import Path

from amr2text.pipeline.code import PACKAGE

ROOT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
"""Has the Snakefile. A wheel carries it inside the package, and a checkout above."""
SNAKEFILE = ROOT / "Snakefile"

_COPIED = ("config.yaml", "slurm/*.yaml", "workflow/experiments/**/*.yaml", "docs/*.*")


def start_project(folder: Path) -> Iterator[tuple[Path, bool]]:
    """Copy the files that users edit, and the manual.

    Give each, and whether it is new: one that exists stays as it is.
    """
    for source in (path for pattern in _COPIED for path in sorted(ROOT.glob(pattern))):
        target = folder / source.relative_to(ROOT)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as file:
                file.write(source.read_bytes())
        except FileExistsError:
            yield target, False
        else:
            yield target, True
