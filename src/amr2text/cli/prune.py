"""`amr2text prune`."""

from pathlib import Path
from typing import Annotated

import typer


def prune(
    config: Annotated[Path, typer.Argument(help="A config that names the store.")] = Path("config.yaml"),
    store: Annotated[Path | None, typer.Option(help="The store itself, in place of a config.")] = None,
    delete: Annotated[bool, typer.Option("--delete", help="Remove what is listed.")] = False,
) -> None:
    """List what no job or published result needs from the store.

    \b
    Examples:
      amr2text prune
      amr2text prune --delete
    """
    from amr2text.pipeline.prune import prune
    from amr2text.settings.load import load_experiment

    sizes = prune(store or load_experiment([config]).store, delete=delete)
    for folder, size in sizes.items():
        print(f"{size / 1e6:10,.1f} MB  {folder}")
    total = f"{sum(sizes.values()) / 1e6:,.1f} MB in {len(sizes)} folders"
    print(f"Freed {total}." if delete else f"--delete would free {total}.")
