"""`amr2text score`."""

import json
import sys
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from amr2text.errors import UserError
from amr2text.settings.metrics import ALSO, DEFAULT_PROTOCOL, MetricName, ProtocolName

if TYPE_CHECKING:
    from amr2text.metrics.files import References
    from amr2text.metrics.protocols import Metric
    from amr2text.metrics.result import Result

# typer takes a list of an enum's members, but not of literals.
Choice = StrEnum("Choice", {name: name for name in get_args(MetricName)})  # type: ignore[misc]


def score(
    hyp: Annotated[Path, typer.Argument(help="Generated sentences, one a line.")],
    ref: Annotated[Path, typer.Argument(help="References, one a line, or an AMR file with its sentences.")],
    protocol: Annotated[
        ProtocolName, typer.Option(help="How text is prepared for the rows with plain names.")
    ] = DEFAULT_PROTOCOL,
    metric: Annotated[
        list[Choice] | None, typer.Option(metavar="NAME", help="Add meteor or bertscore. May be repeated.")
    ] = None,
    parser: Annotated[
        Path | None, typer.Option(help="Add Smatch, by parsing back with this folder: ours or amrlib's.")
    ] = None,
    meteor_jar: Annotated[Path | None, typer.Option(help="Add METEOR, with this meteor-1.5.jar.")] = None,
    bertscore_model: Annotated[
        str | None, typer.Option(help="Add BERTScore, with this encoder in place of roberta-large.")
    ] = None,
    bertscore_layer: Annotated[int | None, typer.Option(min=1, help="That encoder's layer.")] = None,
    flags: Annotated[
        bool, typer.Option("--flags", help="List each fidelity flag on standard error.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, keyed by metric.")] = False,
) -> None:
    """Score sentences: BLEU, chrF++ and more, with signatures.

    With an AMR file as REF, `flagged` is the share of sentences that lose or add a negation, a name, a
    number or a date.

    \b
    Examples:
      amr2text score output.txt references.txt
      amr2text score output.txt test.amr --flags
      amr2text score output.txt test.amr --protocol spring --metric meteor
      amr2text score output.txt test.amr --metric bertscore --parser results/demo/models/parser
    """
    from amr2text.metrics.files import read_pairs
    from amr2text.metrics.protocols import BY_NAME, score_text

    hypotheses, references = read_pairs(hyp, ref)
    wanted, own = {str(name) for name in metric or ()}, BY_NAME[protocol]
    if (parser or flags or "flagged" in wanted) and references.graphs is None:
        raise UserError(f"{ref} has no graphs, which Smatch and fidelity need. Give an AMR file as REF.")
    if "smatch" in wanted and parser is None:
        raise UserError("Smatch needs a parser. Add --parser FOLDER.")
    if (texts := references.tokens if own.column == "tokens" else references.sentences) is None:
        raise UserError(
            f"{ref}: {protocol} scores against an alignment file, which has ::tok lines and no ::snt. "
            "Give such a file or its tokens as REF, or choose another protocol."
        )
    if parser:
        from amr2text.rescoring.parsers import parser_settings

        parser_settings(parser)  # so that a wrong folder is named before the costly scores
    costly = []
    if "meteor" in wanted or meteor_jar:
        costly.append(_meteor(meteor_jar, norm=own.meteor_norm))
    if "bertscore" in wanted or bertscore_model or bertscore_layer:
        costly.append(_bertscore(bertscore_model, bertscore_layer))

    results = score_text(hypotheses, references.sentences, protocol, ALSO, texts)
    results += own.apply(costly, hypotheses, texts) if costly else []
    results += _of_meaning(hypotheses, references, parser, hyp if flags else None)
    if as_json:
        print(json.dumps({r.metric: {"value": r.value, "signature": r.signature} for r in results}))
        return
    width = max(len(result.metric) for result in results)
    for result in results:
        print(f"{result.metric:<{width}}  {result.value:5.1f}  {result.signature}")


def _meteor(jar: Path | None, *, norm: bool) -> "Metric":
    from amr2text.metrics.meteor import find_jar, meteor

    return partial(meteor, jar=find_jar(jar), norm=norm)


def _bertscore(model: str | None, layer: int | None) -> "Metric":
    from amr2text.settings.evaluation import BertScoreSettings

    try:
        settings = BertScoreSettings(backbone=model or BertScoreSettings().backbone, layer=layer)
    except ValueError:
        raise UserError(f"No best layer is known for {model}. Add --bertscore-layer.") from None
    from amr2text.metrics.bertscore import bertscore
    from amr2text.models.token_states import TokenStates  # imports torch

    def metric(hypotheses: Sequence[str], references: Sequence[str]) -> "Result":
        result = bertscore(hypotheses, references, encoder=(encoder := TokenStates(settings)))
        if encoder.cut:
            print(f"BERTScore read only the start of {len(encoder.cut)} long sentences.", file=sys.stderr)
        return result

    return metric


def _of_meaning(
    hypotheses: list[str], references: "References", parser: Path | None, listed: Path | None
) -> Iterator["Result"]:
    """The scores that compare sentences with graphs."""
    if not any(graphs := references.graphs or []):
        return
    from amr2text.metrics.flagged import flag_each, flagged

    yield flagged(found := flag_each(graphs, hypotheses))
    for line, flags in enumerate(found if listed else (), 1):
        for flag in flags or ():
            print(f"{listed}:{line}: {flag}", file=sys.stderr)
    if parser:
        from amr2text.metrics.parsed_back import parsed_back
        from amr2text.rescoring.cycle import parse_distinct
        from amr2text.rescoring.parsers import parser_at

        parses = parse_distinct(hypotheses, parser_at(parser))
        trees = [parses[sentence].tree for sentence in hypotheses]
        if failed := sum(tree is None for tree in trees):
            print(f"{failed} of {len(trees)} sentences have no parse, and match nothing.", file=sys.stderr)
        yield from parsed_back(zip(trees, graphs, strict=True), parser.resolve().name)
