"""`amr2text init`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from amr2text.errors import UserError


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="It is made if need be.")]) -> None:
    """Start an experiment in a folder: a config, a Slurm profile and the presets. Nothing is overwritten.

    \b
    Example:
      amr2text init study && cd study && amr2text run
    """
    from amr2text.pipeline.project import start_project

    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a folder.")
    for path, is_new in start_project(folder):
        print(f"Wrote {path}" if is_new else f"Kept {path}, which was there already", file=sys.stderr)
    print(f"Next: cd {shlex.quote(str(folder))} && amr2text run", file=sys.stderr)
