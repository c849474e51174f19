"""`amr2text inspect`: check an AMR file and show its graphs."""

import json
import sys
from pathlib import Path
from typing import Annotated

import penman
import typer

from amr2text.amr.files import name_of
from amr2text.amr.linearise import FORMS
from amr2text.amr.reader import Entry, Invalid, no_graph, read
from amr2text.errors import UserError


def inspect(
    file: Annotated[Path | None, typer.Argument(help="An AMR file. Default: standard input.")] = None,
    form: Annotated[
        str | None, typer.Option("--as", metavar="FORM", help=f"Show each graph as: {', '.join(FORMS)}.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a graph.")] = False,
    skip_invalid: Annotated[
        bool, typer.Option("--skip-invalid", help="Report bad graphs and show the rest.")
    ] = False,
) -> None:
    """Check an AMR file and show its graphs.

    \b
    Examples:
      amr2text inspect graphs.amr
      amr2text inspect graphs.amr --as compact --skip-invalid
    """
    if form is not None and form not in FORMS:
        raise UserError(f'--as: there is no form "{form}". Choose one of {", ".join(FORMS)}.')
    shown, skipped = [], 0  # nothing is shown of a file that is refused
    for item in read(file, skip_invalid=skip_invalid):
        if isinstance(item, Invalid):
            print(item, file=sys.stderr)
            skipped += 1
        else:
            shown.append(_as_json(item, form) if as_json else _as_text(item, form))
    if not shown:
        raise no_graph(file)
    for text in shown:
        print(text)
    summary = f"{name_of(file)}: {len(shown)} valid {'graph' if len(shown) == 1 else 'graphs'}"
    print(f"{summary}, {skipped} skipped" if skipped else summary, file=sys.stderr)


def _as_json(entry: Entry, form: str | None) -> str:
    graph = FORMS[form or "penman"](entry.tree)
    sentence = entry.tokens if entry.sentence is None else entry.sentence
    return json.dumps(
        {"id": entry.id, "sentence": sentence, "nodes": len(entry.tree.nodes()), "graph": graph}
    )


def _as_text(entry: Entry, form: str | None) -> str:
    metadata = {"id": entry.id, "snt": entry.sentence, "tok": entry.tokens}
    header = [
        f"# ::{key} {' '.join(value.splitlines())}" for key, value in metadata.items() if value is not None
    ]
    graph = penman.format(entry.tree, indent=4) if form is None else FORMS[form](entry.tree)
    return "\n".join([*header, graph, ""])
