"""`amr2text parse`."""

import json
import sys
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Annotated

import penman
import typer

from amr2text.amr.files import name_of, read_lines
from amr2text.amr.linearise import encode
from amr2text.amr.restore import Parse
from amr2text.errors import UserError
from amr2text.iteration import batched
from amr2text.text.sentence import first_amr_line

CHUNK = 2048
"""Sentences that are read before their graphs are written."""


def parse(
    model: Annotated[Path, typer.Argument(help="The folder of a model with `task: parse`.")],
    file: Annotated[Path | None, typer.Argument(help="One sentence a line. Default: standard input.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a sentence.")] = False,
) -> None:
    """Write one graph a sentence. A parse that fails keeps its place, as metadata with no graph.

    \b
    Examples:
      amr2text parse results/demo/models/parser sentences.txt
      echo 'It rains.' | amr2text parse results/demo/models/parser --json
    """
    from amr2text.models.hub import folder_of
    from amr2text.models.manifest import read_manifest

    # Torch takes seconds to import, so the likely mistakes are looked for first.
    read_manifest(model := folder_of(model), "parse")
    lines = ((number, line) for number, line in enumerate(read_lines(file), 1) if line.strip())
    chunks = batched(lines, CHUNK)
    if (first := next(chunks, None)) is None:
        raise UserError(f"{name_of(file)}:1: the file holds no sentence. Write one a line.")
    if position := first_amr_line(line for _, line in first):
        where = f"{name_of(file)}:{first[position - 1][0]}"
        raise UserError(f"{where}: this is an AMR file. Give sentences, or use `amr2text generate`.")

    from amr2text.api.model import load

    parser = load(model)
    counts: Counter[str] = Counter()
    for chunk in chain([first], chunks):
        for (number, line), result in zip(chunk, parser.parse([line for _, line in chunk]), strict=True):
            counts[result.status] += 1
            if result.tree is None:
                print(f"{name_of(file)}:{number}: not parsed: {result.reason}.", file=sys.stderr)
            print((_as_json if as_json else _as_penman)(number, " ".join(line.split()), result))
        sys.stdout.flush()
    print("Parses:", ", ".join(f"{count} {status}" for status, count in counts.items()), file=sys.stderr)


def _as_penman(number: int, sentence: str, result: Parse) -> str:
    lines = [f"# ::id {number}", f"# ::snt {sentence}"]
    if result.status != "ok":
        lines.append(f"# ::{result.status} {' '.join(result.reason.split())}")
    return "\n".join([*lines, *([penman.format(result.tree, indent=4)] if result.tree else []), ""])


def _as_json(number: int, sentence: str, result: Parse) -> str:
    graph = result.tree and encode(result.tree)
    return json.dumps(
        {
            "id": str(number),
            "sentence": sentence,
            "graph": graph,
            "status": result.status,
            "reason": result.reason,
        }
    )
