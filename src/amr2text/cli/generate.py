"""`amr2text generate`."""

import json
import sys
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from amr2text.amr.linearise import encode
from amr2text.amr.reader import Entry, Invalid, no_graph, read
from amr2text.iteration import batched

if TYPE_CHECKING:
    from amr2text.api.model import Candidate

CHUNK = 512
"""Graphs that are read before their sentences are written."""


def generate(
    model: Annotated[Path, typer.Argument(help="A model folder, or a Hugging Face repository.")],
    file: Annotated[Path | None, typer.Argument(help="An AMR file. Default: standard input.")] = None,
    beam: Annotated[int | None, typer.Option(min=1, help="The beam's width. 1 is greedy.")] = None,
    n_best: Annotated[int, typer.Option(min=1, help="Lines a graph: its best sentences.")] = 1,
    parser: Annotated[Path | None, typer.Option(help="Rescore with this parser: ours or amrlib's.")] = None,
    rescore: Annotated[
        bool, typer.Option(help="Choose by the weights that were tuned for the model.")
    ] = True,
    length_reward: Annotated[float | None, typer.Option(help="Added to the score for each token.")] = None,
    top_p: Annotated[float | None, typer.Option(help="Sample from this much probability.")] = None,
    seed: Annotated[int | None, typer.Option(help="Seeds the sampling.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a graph, with scores.")] = False,
    skip_invalid: Annotated[
        bool, typer.Option("--skip-invalid", help="Report each bad graph, and leave its line empty.")
    ] = False,
) -> None:
    """Write one sentence a graph.

    \b
    Examples:
      amr2text generate results/demo/models/seq2seq graphs.amr
      amr2text generate results/demo/models/seq2seq graphs.amr --parser results/demo/models/parser --json
      amr2text generate results/demo/models/seq2seq graphs.amr --top-p 0.9 --n-best 3
      echo '(r / rain-01)' | amr2text generate results/demo/models/gpt2
    """
    from amr2text.models.hub import folder_of
    from amr2text.models.manifest import read_manifest

    # Torch takes seconds to import, so the likely mistakes are looked for first.
    read_manifest(model := folder_of(model), "generate")
    chunks = batched(read(file, skip_invalid=skip_invalid), CHUNK)
    if (first := next(chunks, None)) is None:
        raise no_graph(file)

    from amr2text.api.model import load, notices
    from amr2text.rescoring.parsers import parser_at

    rescorer, generator = parser_at(parser) if parser else None, load(model)
    options = {"beam": beam, "length_reward": length_reward, "top_p": top_p, "seed": seed}
    decode = {name: value for name, value in options.items() if value is not None}
    counts: Counter[str] = Counter()
    for chunk in chain([first], chunks):
        graphs = [item.tree for item in chunk if isinstance(item, Entry)]
        found = iter(generator.candidates(graphs, n_best, parser=rescorer, rescore=rescore, **decode))
        for item in chunk:
            candidates = next(found) if isinstance(item, Entry) else []
            for notice in notices(candidates[0]) if isinstance(item, Entry) else [item.problem]:
                print(f"{item.where}: graph {item.id}: {notice}", file=sys.stderr)
            counts["graphs"] += 1
            counts["skipped"] += not candidates
            counts["shortened"] += any(candidate.shortened for candidate in candidates)
            print(_as_json(item, candidates) if as_json else _as_lines(candidates, n_best))
        sys.stdout.flush()
    if counts["skipped"] == counts["graphs"]:
        raise no_graph(file)
    for what in ("shortened", "skipped"):
        if counts[what]:
            print(f"{counts[what]} of {counts['graphs']} graphs were {what}.", file=sys.stderr)


def _as_lines(candidates: list["Candidate"], n_best: int) -> str:
    """Always `n_best` lines, so that the output stays aligned with the input."""
    return "\n".join([candidate.sentence for candidate in candidates] + [""] * (n_best - len(candidates)))


def _as_json(item: Entry | Invalid, candidates: list["Candidate"]) -> str:
    return json.dumps(
        {
            "id": item.id,
            "sentence": candidates[0].sentence if candidates else "",
            "shortened": candidates[0].shortened if candidates else "",
            "error": str(item) if isinstance(item, Invalid) else None,
            "candidates": list(map(_fields, candidates)),
        }
    )


def _fields(candidate: "Candidate") -> dict[str, Any]:
    fields = {name: getattr(candidate, name) for name in ("sentence", "log_prob", "score", "finished")}
    if candidate.scores:
        fields["scores"] = candidate.scores
    if parse := candidate.parse:
        graph = parse.tree and encode(parse.tree)
        fields |= {"smatch": candidate.smatch, "parse": graph, "status": parse.status, "reason": parse.reason}
    return fields
