"""One part of a plain text, parsed and filtered, as a shard to train on."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from penman import Tree
from sacrebleu.metrics.chrf import CHRF

from amr2text.amr.reader import Entry
from amr2text.corpus.examples import row_of
from amr2text.corpus.shards import SCHEMA, read_shards, shard_path
from amr2text.decoding.generator import generate
from amr2text.pipeline.kbest import FILE, write_kbest
from amr2text.pipeline.loading import model_of
from amr2text.pipeline.parsers import parser_of
from amr2text.pipeline.spec import Spec
from amr2text.rescoring.parsers import Parser
from amr2text.settings.corpora import SilverData
from amr2text.settings.decoding import GREEDY

Row = dict[str, Any]


def run(spec: Spec) -> dict[str, int]:
    """A pair that is left out keeps its row, with the cause as its `error`."""
    settings = SilverData.model_validate(spec.arguments["silver"])
    generator = model_of(spec, "generator") if settings.generator else None

    def survive(graphs: Sequence[Tree], sentences: Sequence[str]) -> list[bool]:
        if generator is None:
            return [True] * len(graphs)
        chrf = CHRF(word_order=2, lowercase=True).sentence_score
        back = (generation.hypotheses[0].text for generation in generate(generator, graphs, GREEDY))
        return [
            chrf(new, [old]).score >= settings.least_chrf for new, old in zip(back, sentences, strict=True)
        ]

    rows = read_shards(spec.inputs["text"], ["id", "sentence"], spec.arguments["span"])
    write_kbest(spec, SCHEMA, rows, partial(_pairs, parser_of(spec, settings.parser), survive))
    (spec.folder / FILE).rename(shard_path(spec.folder, 0))
    return Counter(row["error"] or "kept" for row in read_shards(spec.folder, ["error"]))


def _pairs(
    parser: Parser, survive: Callable[[Sequence[Tree], Sequence[str]], list[bool]], rows: list[Row]
) -> Iterator[Row]:
    parses = parser.parse([row["sentence"] for row in rows])
    sound = {n: parse.tree for n, parse in enumerate(parses) if parse.tree and parse.status == "ok"}
    survives = dict(zip(sound, survive([*sound.values()], [rows[n]["sentence"] for n in sound]), strict=True))
    for n, row in enumerate(rows):
        if survives.get(n):
            yield row_of(Entry(row["id"], row["sentence"], None, sound[n], ""), row["sentence"], None)
        else:
            yield row | {
                "tokens": "",
                "error": "failed the round trip" if n in sound else "had a faulty parse",
            }
