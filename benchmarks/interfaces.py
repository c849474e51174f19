"""Each feature through the workflow, the command and the API, on tiny models and at three sizes.

    python -m benchmarks.interfaces CORPUS_FOLDER

Every figure is a whole process, start-up included: seconds, and the peak memory in MB.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from amr2text.corpus.examples import examples
from amr2text.corpus.sources import Source
from benchmarks.memory import peak_memory

SIZES = (1, 300, 3000)
FAMILIES = ("causal", "seq2seq", "graph")
ROOT, BIN = Path(__file__).parents[1], Path(sys.executable).parent
_API = """
import sys, amr2text
graphs = [line for line in open("test.amr", encoding="utf-8") if line.startswith("(")]
amr2text.load(sys.argv[1]).generate(graphs)
"""
_BACKBONES = """
import sys, pathlib, benchmarks.random_models as models
models.random_models(*map(pathlib.Path, sys.argv[1:]), tiny=True)
"""


def measure(*command: str | Path) -> str:
    started = time.perf_counter()
    with Path("log.txt").open("w") as log:
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=log, stderr=log).pid, 0)
    if status:
        sys.exit(Path("log.txt").read_text("utf-8"))
    return f"{time.perf_counter() - started:.1f} s, {peak_memory(usage) / 1e6:,.0f} MB"


def write_experiment(corpus: Path) -> None:
    # In a process of its own, since a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, "-c", _BACKBONES, corpus / "train.txt", Path.cwd()], cwd=ROOT, check=True)
    train = {"epochs": 3, "dev_every": 3, "batch_size": 16, "learning_rate": 1e-2}
    pretrained = {"embeddings": "all", "train": train}
    graph = {"width": 32, "feed_forward": 32, "embedding_width": 32, "encoder_layers": 1, "decoder_layers": 1}
    config = {
        "experiment": "tiny",
        "corpus": {"train": str(corpus / "train.txt"), "dev": str(corpus / "dev.txt"), "test": "test.amr"},
        "splits": ["test"],
        "models": {
            "causal": {"family": "causal", "backbone": "causal-backbone", **pretrained},
            "seq2seq": {"family": "seq2seq", "backbone": "seq2seq-backbone", **pretrained},
            "parser": {"family": "seq2seq", "backbone": "seq2seq-backbone", "task": "parse", **pretrained},
            "graph": {"family": "graph", **graph, "train": train},
        },
        "systems": {family: {"model": family} for family in FAMILIES}
        | {"rescored": {"model": "graph", "rescore": {"parser": "parser"}}},
    }
    Path("config.yaml").write_text(json.dumps(config))


def write_inputs(corpus: Path, count: int) -> None:
    rows = list(islice(cycle(examples(Source(split="test", files=[corpus / "test.txt"]))), count))
    Path("test.amr").write_text("".join(f"# ::snt {r['sentence']}\n{r['graph']}\n\n" for r in rows), "utf-8")
    Path("test.txt").write_text("".join(f"{row['sentence']}\n" for row in rows), "utf-8")


def main(corpus: Path) -> None:
    workflow = [BIN / "snakemake", "-s", ROOT / "Snakefile", "-c", "all", "--configfile", "config.yaml"]
    command, models = BIN / "amr2text", Path("results/tiny/models")
    rescored = ["--parser", models / "parser"]
    features = {
        "Workflow: four systems, from new test graphs to scores": workflow,
        "Workflow: nothing to do": workflow,
        "`status`": [command, "status"],
        "`inspect`": [command, "inspect", "test.amr"],
        "`tokenize`": [command, "tokenize", "test.txt"],
        "`score`": [command, "score", "results/tiny/graph/test.txt", "test.amr"],
        "`smatch`": [command, "smatch", "test.amr", "test.amr"],
        "`parse`": [command, "parse", models / "parser", "test.txt"],
        **{f"`generate`, {name}": [command, "generate", models / name, "test.amr"] for name in FAMILIES},
        "`generate --parser`, graph": [command, "generate", models / "graph", "test.amr", *rescored],
        **{f"API, {name}": [sys.executable, "-c", _API, models / name] for name in FAMILIES},
    }
    write_experiment(corpus)
    write_inputs(corpus, 2)
    measure(*workflow)  # trains the models
    columns = []
    for size in SIZES:
        write_inputs(corpus, size)
        columns.append([measure(*feature) for feature in features.values()])
    print(f"| Graphs | {' | '.join(f'{size:,}' for size in SIZES)} |\n{'|---' * (len(SIZES) + 1)}|")
    for row in zip(features, *columns, strict=True):
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(folder)
