"""Speed and memory of the graph transformer at the paper's size, with random weights.

python -m benchmarks.graph_transformer TRAIN_FILE

Each call is one process, so that its peak memory belongs to one corpus.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import torch

from amr2text.amr.reader import decode
from amr2text.amr.structure import structure
from amr2text.corpus.examples import examples
from amr2text.corpus.sources import Source
from amr2text.decoding.generator import generate
from amr2text.models.graph import GraphModel
from amr2text.models.graph_transformer.vocabulary import END
from amr2text.process import reuse_memory
from amr2text.settings.decoding import DecodeSettings
from amr2text.settings.graph import GraphSettings
from amr2text.training.examples import batches_by_length, examples_of, pair_of
from amr2text.training.loop import Trainer
from benchmarks.memory import peak_memory

STEPS, GRAPHS = 3, 16


def random_graph(nodes: int, rng: random.Random) -> str:
    children: list[list[int]] = [[] for _ in range(nodes)]
    for node in range(1, nodes):
        children[rng.randrange(node)].append(node)

    def write(node: int) -> str:
        return f"(n{node} / thing{''.join(f' :mod {write(child)}' for child in children[node])})"

    return write(0)


def main(path: Path, scratch: Path) -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    rows = list(examples(Source(split="train", files=[path])))
    settings = GraphSettings(family="graph")
    model = GraphModel.create(settings, (pair_of(settings, row) for row in rows))
    print(
        f"{sum(p.numel() for p in model.parameters()) / 1e6:.0f}M parameters, {model.vocabulary.size} words"
    )

    usable = [example for row in rows for example in examples_of([model], row)]
    trainer = Trainer(model, lambda _: usable, 0, scratch)
    first, *timed = batches_by_length(usable, settings.train.batch_size, rng)[: STEPS + 1]
    trainer.step(first[:2])
    started = time.perf_counter()
    for batch in timed:
        trainer.step(batch)
    seconds = time.perf_counter() - started
    words, nodes = (sum(len(getattr(e, side)) for b in timed for e in b) for side in ("target", "source"))
    precision = trainer.stepper.precision
    print(f"{precision} training: {words / seconds:.0f} words, {nodes / seconds:.0f} nodes a second")

    model.eval()
    sample = rng.sample(rows, GRAPHS)
    length = sum(len(row["tokens"].split()) for row in sample) // GRAPHS
    model.sentence_decoder.generate.bias.data[END] -= 30  # so that every sentence runs to the mean length
    started = time.perf_counter()
    found = generate(model, [decode(row["graph"]) for row in sample], DecodeSettings(max_length=length))
    words = sum(generation.hypotheses[0].tokens for generation in found)
    print(
        f"beam of 5: {words / (time.perf_counter() - started):.0f} words a second, in sentences of {length}"
    )
    print(f"peak memory: {peak_memory() / 1e9:.1f} GB")

    for size in (200, 2000):
        source = model.encode_source(structure(decode(random_graph(size, rng))))
        times = []
        with torch.inference_mode():
            for _ in range(2):
                started = time.perf_counter()
                model.encode([source])
                times.append(time.perf_counter() - started)
        print(f"encoder on {size} nodes: {min(times):.2f} s")


if __name__ == "__main__":
    reuse_memory()
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
