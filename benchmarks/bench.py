"""amr2text beside its peers: `make bench`. docs/performance.md has the method."""

import argparse
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer

from amr2text.amr.reader import decode
from amr2text.corpus.examples import examples
from amr2text.corpus.sources import Source
from amr2text.process import quiet_libraries
from benchmarks import decoding, smatch_pairs, training
from benchmarks.contest import Contender, Contest, Result, hold
from benchmarks.random_models import random_models

US, GENERATE, CTRANSLATE2 = "amr2text", "transformers.generate", "CTranslate2"
COLUMNS = ["Work", "Contender", "Batch", "Runs", "ms", "Ratio", "Target", "Agree", "Peak GB"]
SEARCHES = [  # model, beam, corpus, graphs, and the targets against each peer
    ("causal", 15, "short", 24, (6, 2.5)),
    ("causal", 15, "long", 8, (8, 3.5)),
    ("seq2seq", 10, "short", 24, (5, 1.5)),
    ("seq2seq", 10, "long", 8, (5, 1.5)),
    ("bart", 10, "short", 12, (2, 1.5)),
    ("llama", 10, "short", 12, (2, 2)),
]


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self._options, self._scratch = options, scratch
        self._device = "cuda" if options.gpu and torch.cuda.is_available() else "cpu"
        self._train = options.short / "train.txt"
        self._models = options.models
        if options.gpu:
            self._models = random_models(self._train, scratch, tiny=self._device == "cpu")

    def _rows(self, corpus: Path, split: str, count: int) -> list[dict[str, Any]]:
        """A seeded sample. With --dev, the test split stays unread."""
        file = corpus / f"{'dev' if self._options.dev else split}.txt"
        rows = list(examples(Source(split="test", files=[file])))
        count = max(2, count // 6) if self._options.quick else count
        return random.Random(split).sample(rows, min(count, len(rows)))

    def _graphs(self, corpus: Path, split: str, count: int) -> list[Any]:
        return [decode(row["graph"]) for row in self._rows(corpus, split, count)]

    def decoding(self) -> Iterator[Contest]:
        for name, beam, size, count, targets in SEARCHES:
            if name not in self._options.searchers:
                continue
            corpus = getattr(self._options, size)
            common = (self._models / name, self._device, beam)
            count *= 4 if self._device == "cuda" else 1
            tuning = count // 2 if name == "causal" and self._device == "cpu" else count
            sizes = [size for size in (1, 2, 4, 8, 16, 32) if size < 2 * tuning]
            converted = partial(decoding.ctranslate2_search, self._scratch)
            peers = [
                Contender(
                    GENERATE, partial(decoding.peer, decoding.transformers_search, *common), sizes, targets[0]
                ),
                Contender(CTRANSLATE2, partial(decoding.peer, converted, *common), sizes, targets[1]),
            ]
            if self._options.gpu:
                peers = [Contender(GENERATE, peers[0].prepare, sizes, 3)]
            yield Contest(
                f"{name}, beam {beam}, {corpus.name}",
                "graph",
                self._to_decode(name, self._rows(corpus, "dev", tuning)),
                self._to_decode(name, self._rows(corpus, "test", count)),
                [
                    Contender(US, partial(decoding.ours, *common, 1)),
                    *peers,
                    Contender(f"{US}, all {beam} sentences", partial(decoding.ours, *common, beam)),
                ],
                compares=not self._options.gpu,
            )

    def _to_decode(self, model: str, rows: list[dict[str, Any]]) -> list[Any]:
        if not self._options.gpu:
            return [(decode(row["graph"]), None) for row in rows]
        tokenizer = AutoTokenizer.from_pretrained(self._models / model)
        fitting = (row for row in rows if len(tokenizer.encode(row["penman"] + row["sentence"])) < 900)
        return [(decode(row["graph"]), len(tokenizer.encode(row["sentence"]))) for row in fitting]

    def rescoring(self) -> Iterator[Contest]:
        corpus, common = self._options.short, (self._models / "parser", self._device)
        dev, test = (
            decoding.candidates(self._models / "causal", self._graphs(corpus, split, count), 15)
            for split, count in (("dev", 8), ("test", 24))
        )
        peer = Contender(
            f"{GENERATE}, smatch", partial(decoding.peer_rescoring, *common), (16, 32, 64, 128), 2
        )
        ours = Contender(US, partial(decoding.our_rescoring, *common))
        yield Contest(f"rescoring 15 candidates, {corpus.name}", "graph", dev, test, [ours, peer])

    def smatch(self) -> Iterator[Contest]:
        short, long, rng = self._options.short, self._options.long, random.Random(0)
        many = smatch_pairs.perturbed(self._graphs(long, "test", 500), rng)
        ours, package = (
            Contender(US, smatch_pairs.ours),
            partial(Contender, "smatch", smatch_pairs.hill_climbing),
        )
        yield Contest(f"Smatch, {long.name}, perturbed", "pair", many, many[:100], [ours, package(target=30)])

        files = [smatch_pairs.saved(self._scratch, *named) for named in (("few", many[:1]), ("many", many))]
        commands = [
            Contender(US, partial(smatch_pairs.command, self._scratch, True)),
            Contender("smatch.py", partial(smatch_pairs.command, self._scratch, False), target=15),
        ]
        yield Contest(
            f"Smatch, {len(many)} such pairs", "command", *files, commands, compares=False, in_process=False
        )

        everyone = [ours, package(target=1), Contender("a plain ILP", smatch_pairs.integer_program, target=1)]
        pairs = smatch_pairs.perturbed(self._graphs(short, "test", 143), rng)
        yield Contest(f"Smatch, {short.name}, perturbed", "pair", pairs, pairs, everyone)
        graphs = self._graphs(long, "test", 80)
        pairs = list(map(smatch_pairs.Pair, graphs[::2], graphs[1::2]))
        yield Contest(f"Smatch, {long.name}, unrelated", "pair", pairs, pairs, everyone)

    def training(self) -> Iterator[Contest]:
        gpu, steps = self._options.gpu, 2 if self._options.quick else 160 if self._device == "cuda" else 8
        common = (training.gpt_too(self._models / "causal", self._device), self._train, self._scratch)
        contenders = [Contender(US, partial(training.ours, *common))]
        for name, grouped, target in (
            ("Trainer", False, 2 if gpu else 2.5),
            ("Trainer, by length", True, 1.3),
        ):
            contenders.append(
                Contender(name, partial(training.transformers_trainer, *common, grouped), (), target)
            )
        yield Contest("causal, training", "token", [0.5], training.places(steps), contenders, compares=False)

        small = {"width": 32, "feed_forward": 32} if gpu and self._device == "cpu" else {}
        graph = (training.graph_transformer(self._device, **small), *common[1:])
        for name, given, count, target in (
            ("causal", common, steps, None),
            ("graph", graph, steps // 2, 0.5),
        ):
            contenders = [
                Contender(US, partial(training.ours, *given, in_gflop=True)),
                Contender(
                    "one large product", partial(training.matrix_products, self._device), target=target
                ),
            ]
            yield Contest(
                f"{name}, training", "GFLOP", [0.5], training.places(count), contenders, compares=False
            )


def table_rows(contest: Contest, results: list[Result]) -> Iterator[list[str]]:
    ours = results[0]
    for result in results:
        is_peer, target = result is not ours, result.contender.target
        ratio = result.seconds / ours.seconds
        agreeing = sum(a == b for a, b in zip(ours.outputs, result.outputs, strict=False))
        yield [
            "" if is_peer else f"{contest.work}; a {contest.unit}",
            result.contender.name,
            str(result.batch_size or ""),
            str(len(result.runs)),
            f"{float(f'{1000 * result.seconds:.3g}'):,g}",
            f"{ratio:.2f}" if is_peer else "",
            "" if target is None else f"{target:g}" + ("" if ratio >= target else ", missed"),
            f"{agreeing}/{len(ours.outputs)}" if is_peer and contest.compares else "",
            f"{result.peak_bytes / 1e9:.1f}" if contest.in_process else "",
        ]


def main() -> None:
    data = Path(os.environ.get("AMR2TEXT_DATA", "../shared/data"))
    parts = ["decoding", "rescoring", "smatch", "training"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, help="the parts to run")
    searchers = list(dict.fromkeys(name for name, *_ in SEARCHES))
    parser.add_argument(
        "--searchers", nargs="+", choices=searchers, help="the models whose decoding is timed"
    )
    parser.add_argument(
        "--short", type=Path, default=data / "little-prince", help="has train.txt, dev.txt, test.txt"
    )
    parser.add_argument("--long", type=Path, default=data / "bio", help="has dev.txt and test.txt")
    parser.add_argument(
        "--models", type=Path, default=Path("results/bench/models"), help="has the searchers, and parser"
    )
    parser.add_argument(
        "--quick", action="store_true", help="small samples, one run, no choice of batch size"
    )
    parser.add_argument("--dev", action="store_true", help="measure on dev, as when tuning")
    parser.add_argument(
        "--gpu", action="store_true", help="random weights and forced lengths; tiny without a GPU"
    )
    options = parser.parse_args()
    options.searchers = options.searchers or (["causal", "seq2seq"] if options.gpu else searchers)
    for file in (options.short / "test.txt", options.long / "test.txt"):
        if not file.is_file():
            parser.error(f"there is no file {file}. Name two corpora's folders with --short and --long.")
    quiet_libraries()
    if not options.gpu:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        hardware = (
            torch.cuda.get_device_name()
            if torch.cuda.is_available()
            else f"{torch.get_num_threads()} threads"
        )
        print(f"torch {torch.__version__}, {hardware}", file=sys.stderr)
        print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
        for part in options.only or (["decoding", "training"] if options.gpu else parts):
            for contest in getattr(bench, part)():
                results = hold(contest, 1 if options.quick else 3, tune=not options.quick)
                print(
                    *(f"| {' | '.join(row)} |" for row in table_rows(contest, results)), sep="\n", flush=True
                )


if __name__ == "__main__":
    main()
