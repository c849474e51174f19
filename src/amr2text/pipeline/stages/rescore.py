"""The k-best list with each candidate's parse and Smatch, and a new choice."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from amr2text.amr.linearise import encode
from amr2text.amr.reader import decode
from amr2text.corpus.shards import read_shards
from amr2text.iteration import batched
from amr2text.pipeline.kbest import CHUNK, RESCORED, Candidate, read_kbest, write_kbest
from amr2text.pipeline.spec import Spec
from amr2text.rescoring.cycle import choose, rescore
from amr2text.rescoring.parsers import open_parser
from amr2text.settings.rescoring import FolderParser, RescoreSettings


def run(spec: Spec) -> dict[str, Any]:
    settings = RescoreSettings.model_validate(spec.arguments)
    named = settings.parser
    parser = open_parser(
        FolderParser(folder=spec.inputs["parser"] / "model") if isinstance(named, str) else named
    )
    graphs = (row["graph"] for row in read_shards(spec.inputs["shards"], ["graph"]))
    statuses = Counter({"ok": 0, "repaired": 0, "failed": 0})
    changed = 0

    def chunks() -> Iterator[list[Candidate]]:
        nonlocal changed
        for chunk in batched(zip(graphs, read_kbest(spec.inputs["candidates"]), strict=True), CHUNK):
            valid = [(decode(graph), rows) for graph, rows in chunk if graph is not None]
            sentences = [[row["sentence"] for row in rows] for _, rows in valid]
            results = rescore([graph for graph, _ in valid], sentences, parser, settings.smatch)
            for (_, rows), rescored in zip(valid, results, strict=True):
                best = choose(rescored)
                changed += best != 0
                for row, result in zip(rows, rescored, strict=True):
                    parse = result.parse
                    statuses[parse.status] += 1
                    row.update(status=parse.status, reason=parse.reason, smatch=result.smatch)
                    row.update(parse=parse.tree and encode(parse.tree), chosen=row["rank"] == best)
            yield [row for _, rows in chunk for row in rows]

    write_kbest(spec.folder, RESCORED, chunks())
    return {"parses": dict(statuses), "changed": changed}
