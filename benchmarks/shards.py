"""Measure the time and memory that it takes to turn a large corpus into shards.

    python -m benchmarks.shards --graphs 60000 600000 -- FILE...

The corpus repeats the graphs of the given files, in a temporary folder. Each size runs in a fresh
process, so that its peak memory is its own.
"""

import argparse
import multiprocessing
import re
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import pyarrow.parquet as pq

from amr2text.amr.files import read_lines
from amr2text.corpus.sharding import write_shards
from amr2text.corpus.shards import shard_paths
from amr2text.corpus.sources import Source
from benchmarks.memory import peak_memory

COLUMNS = ["graphs", "input MB", "shards MB", "CPU s", "wall s", "CPU ms/graph", "peak MB"]


def build_corpus(files: list[Path], graphs: int, target: Path) -> None:
    """Repeat the files' entries, which must have blank lines between them, under distinct ids."""
    text = "\n\n".join("\n".join(read_lines(path)) for path in files)
    entries = [block for block in re.split(r"\n\s*\n", text) if re.search(r"^\(", block, re.MULTILINE)]
    with target.open("w", encoding="utf-8") as corpus:
        for number, entry in enumerate(islice(cycle(entries), graphs)):
            corpus.write(entry.replace("::id ", f"::id {number}-", 1) + "\n\n")


def measure(files: list[Path], graphs: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        corpus, shards = Path(scratch, "train.txt"), Path(scratch, "shards")
        build_corpus(files, graphs, corpus)
        cpu, wall = time.process_time(), time.perf_counter()
        write_shards(Source(split="train", files=[corpus]), shards)
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        peak = peak_memory()
        rows = sum(pq.read_metadata(path).num_rows for path in shard_paths(shards))
        return [
            str(rows),
            f"{corpus.stat().st_size / 1e6:.0f}",
            f"{sum(path.stat().st_size for path in shard_paths(shards)) / 1e6:.0f}",
            f"{cpu:.1f}",
            f"{wall:.1f}",
            f"{1000 * cpu / rows:.3f}",
            f"{peak / 1e6:.0f}",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="AMR files whose graphs are repeated")
    parser.add_argument("--graphs", nargs="+", type=int, default=[60_000, 600_000], help="corpus sizes")
    arguments = parser.parse_args()
    print("\t".join(COLUMNS), flush=True)
    for graphs in arguments.graphs:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            print("\t".join(pool.apply(measure, (arguments.files, graphs))), flush=True)


if __name__ == "__main__":
    main()
