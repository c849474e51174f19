"""What a corpus holds: counts, lengths, and sentences that occur in more than one split."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate, combinations
from pathlib import Path
from typing import Any

from amr2text.corpus.ldc import count_warning
from amr2text.corpus.shards import read_metadata, read_shards
from amr2text.settings.corpus import SPLITS, Split

MAX_LISTED = 100


def summarise(folders: Mapping[Split, Path]) -> dict[str, Any]:
    """Describe a corpus from its splits' shards, as data ready for JSON.

    Counts are complete; lists of single graphs and sentences stop at `MAX_LISTED`.
    """
    folders = {split: folders[split] for split in SPLITS if split in folders}
    splits = {split: _describe(folder) for split, folder in folders.items()}
    release = None
    warnings = []
    for split, folder in folders.items():
        about, metadata = splits[split], read_metadata(folder)
        if "release" in metadata:
            release, about["expected"] = metadata["release"], int(metadata["expected"])
            if about["graphs"] != about["expected"]:
                warnings.append(count_warning(release, split, about["graphs"], about["expected"]))
        if about["skipped"]:
            warnings.append(f"{split}: {about['skipped']:,} of {about['graphs']:,} graphs were skipped.")
    overlap = [_overlap(folders, first, second) for first, second in combinations(folders, 2)]
    return {"release": release, "splits": splits, "overlap": overlap, "warnings": warnings}


def distribution(lengths: Counter[int]) -> dict[str, Any] | None:
    """Summarise how often each length occurs. Percentiles are by nearest rank.

    >>> summary = distribution(Counter([2, 2, 3, 9]))
    >>> summary["mean"], summary["median"], summary["p90"], summary["histogram"]
    (4.0, 2, 9, [[2, 2], [3, 1], [9, 1]])
    """
    if not lengths:
        return None
    values = sorted(lengths)
    ranks = list(accumulate(lengths[value] for value in values))

    def percentile(percent: int) -> int:
        return values[bisect_left(ranks, ranks[-1] * percent / 100)]

    return {
        "min": values[0],
        "mean": round(sum(value * lengths[value] for value in values) / ranks[-1], 2),
        "median": percentile(50),
        "p90": percentile(90),
        "p99": percentile(99),
        "max": values[-1],
        "histogram": [[value, lengths[value]] for value in values],
    }


def _describe(folder: Path) -> dict[str, Any]:
    nodes: Counter[int] = Counter()
    words: Counter[int] = Counter()
    skipped = 0
    errors: list[str] = []
    for row in read_shards(folder, ["tokens", "node_count", "error"]):
        if row["error"] is None:
            nodes[row["node_count"]] += 1
            words[len(row["tokens"].split())] += 1
        else:
            skipped += 1
            if len(errors) < MAX_LISTED:
                errors.append(row["error"])
    return {
        "graphs": nodes.total() + skipped,
        "expected": None,
        "skipped": skipped,
        "errors": errors,
        "nodes": distribution(nodes),
        "words": distribution(words),
    }


def _overlap(folders: Mapping[Split, Path], first: Split, second: Split) -> dict[str, Any]:
    """Find the sentences of `second` that `first` has too. `first`, the training split, is streamed."""
    rows = list(read_shards(folders[second], ["id", "sentence", "tokens"]))
    wanted = {_key(row) for row in rows} - {""}
    found: dict[str, str] = {}
    for row in read_shards(folders[first], ["id", "tokens"]):
        if _key(row) in wanted:
            found.setdefault(_key(row), row["id"])
    shared = [
        {"sentence": row["sentence"], "id": row["id"], "same_as": found[_key(row)]}
        for row in rows
        if _key(row) in found
    ]
    return {"split": second, "also_in": first, "count": len(shared), "sentences": shared[:MAX_LISTED]}


def _key(row: Mapping[str, str]) -> str:
    """Sentences are the same if the default scoring protocol cannot tell them apart."""
    return row["tokens"].lower()
