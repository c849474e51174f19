"""Smatch, in a process and as a whole command."""

import random
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import penman
import smatch as package
from penman import Tree

from amr2text.amr.linearise import encode
from amr2text.amr.reader import decode
from amr2text.amr.smatch.package import triples_of
from amr2text.amr.smatch.score import Score, smatch
from benchmarks.contest import Work
from tests.plain_ilp import plain_ilp


class Pair:
    def __init__(self, test: Tree, gold: Tree) -> None:
        self.test, self.gold = test, gold
        self.package_triples = triples_of(test, "a"), triples_of(gold, "b")  # its reading is not timed


def perturbed(graphs: Sequence[Tree], rng: random.Random) -> list[Pair]:
    """Pair each graph with a copy that has up to a third of its concepts and roles changed."""
    labels: dict[bool, list[str]] = {True: [], False: []}
    for graph in graphs:
        for _, (role, value) in graph.walk():
            labels[role == "/"].append(value if role == "/" else role)

    def changed(node: Any, share: float) -> Any:
        variable, ((_, concept), *branches) = node
        copies = [
            (
                rng.choice(labels[False]) if rng.random() < share else role,
                value if isinstance(value, str) else changed(value, share),
            )
            for role, value in rng.sample(branches, len(branches))
        ]
        return variable, [("/", rng.choice(labels[True]) if rng.random() < share else concept), *copies]

    return [Pair(decode(encode(Tree(changed(graph.node, rng.random() / 3)))), graph) for graph in graphs]


def ours() -> Work:
    return lambda pairs: [smatch(pair.test, pair.gold).f1 for pair in pairs]


def hill_climbing() -> Work:
    def f1(test: Any, gold: Any) -> float:
        matched = package.get_best_match(*test, *gold, "a", "b")[1]
        package.match_triple_dict.clear()
        return Score(matched, sum(map(len, test)), sum(map(len, gold))).f1

    return lambda pairs: [f1(*pair.package_triples) for pair in pairs]


def integer_program() -> Work:
    return lambda pairs: [plain_ilp(pair.test, pair.gold).f1 for pair in pairs]


def command(scratch: Path, is_ours: bool) -> Work:
    program = [Path(sys.executable).with_name("amr2text"), "smatch"]
    if not is_ours:
        program = [sys.executable, package.__file__, "-f"]

    def work(name: Sequence[str]) -> list[str]:
        files = [scratch / f"{name[0]}.{side}.amr" for side in ("test", "gold")]
        return [subprocess.run([*program, *files], check=True, capture_output=True, text=True).stdout]

    return work


def saved(scratch: Path, name: str, pairs: Sequence[Pair]) -> list[str]:
    """Write the files for `command`, and give its input."""
    for side in ("test", "gold"):
        text = "".join(f"{penman.format(Tree(getattr(pair, side).node))}\n\n" for pair in pairs)
        (scratch / f"{name}.{side}.amr").write_text(text, "utf-8")
    return [name]
