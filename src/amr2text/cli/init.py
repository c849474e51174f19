"""`amr2text init`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from amr2text.errors import UserError


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="It is made if need be.")]) -> None:
    """Start an experiment in a folder.

    This writes a config, a Slurm profile, the presets and the manual. Nothing is overwritten.

    \b
    Example:
      amr2text init study && cd study && amr2text run
    """
    from amr2text.pipeline.project import start_project

    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a folder.")
    files = dict(start_project(folder))
    for path in (path for path, is_new in files.items() if not is_new):
        print(f"Kept {path}, which was there already", file=sys.stderr)
    print(f"Wrote {sum(files.values())} files. The one to edit is {folder / 'config.yaml'}", file=sys.stderr)
    print(f"Next: cd {shlex.quote(str(folder))} && amr2text run", file=sys.stderr)
