"""`amr2text smatch`: compare two files of graphs."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from amr2text.errors import UserError
from amr2text.settings.metrics import SmatchMethod


def smatch(
    test: Annotated[Path, typer.Argument(help="The graphs to score, such as a parser's output.")],
    gold: Annotated[Path, typer.Argument(help="The reference graphs, in the same order.")],
    each: Annotated[bool, typer.Option("--each", help="Score each pair instead of the whole.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
    fine_grained: Annotated[bool, typer.Option("--fine-grained", help="Add Damonte's nine scores.")] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="Show the triples that differ. Implies --each.")
    ] = False,
    method: Annotated[
        SmatchMethod, typer.Option(help="The best alignment, or the hill-climbing of smatch 1.0.4.")
    ] = "exact",
    skip_invalid: Annotated[
        bool,
        typer.Option(
            "--skip-invalid", help="Score a bad test graph 0, and leave out a bad gold graph's pair."
        ),
    ] = False,
) -> None:
    """Score graphs against reference graphs with Smatch.

    \b
    Examples:
      amr2text smatch parsed.amr gold.amr
      amr2text smatch parsed.amr gold.amr --fine-grained
      amr2text smatch parsed.amr gold.amr --diff
    """
    from amr2text.amr.smatch.pairs import read_pairs
    from amr2text.amr.smatch.report import as_record, as_text, pool, report

    if method != "exact" and (fine_grained or diff):
        raise UserError("--fine-grained and --diff use the exact alignment. Leave out --method.")
    pairs = read_pairs(test, gold, skip_invalid=skip_invalid)
    reports = [report(pair, method, with_parts=fine_grained, with_differences=diff) for pair in pairs]
    whole = pool(reports)
    for result in reports if each or diff else [whole]:
        print(json.dumps(as_record(result)) if as_json else as_text(result))

    if whole.failed or whole.skipped:
        print(
            f"Of {len(pairs)} pairs, {whole.failed} scored 0 for an invalid test graph, "
            f"and {whole.skipped} with an invalid gold graph were skipped.",
            file=sys.stderr,
        )
    if method == "exact" and not whole.score.exact:
        ids = ", ".join(str(result.id) for result in reports if not result.score.exact)
        print(f"The score is a lower bound: Smatch reached its work limit on {ids}.", file=sys.stderr)
