"""`amr2text score`."""

import json
from pathlib import Path
from typing import Annotated

import typer


def score(
    hyp: Annotated[Path, typer.Argument(help="Generated sentences, one a line.")],
    ref: Annotated[Path, typer.Argument(help="References, one a line, or an AMR file with its sentences.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, keyed by metric.")] = False,
) -> None:
    """Score sentences with BLEU, chrF and chrF++, each with its signature."""
    from amr2text.metrics.files import read_pairs
    from amr2text.metrics.protocols import score_text

    results = score_text(*read_pairs(hyp, ref))
    if as_json:
        print(json.dumps({r.metric: {"value": r.value, "signature": r.signature} for r in results}))
        return
    width = max(len(result.metric) for result in results)
    for result in results:
        print(f"{result.metric:<{width}}  {result.value:5.1f}  {result.signature}")
