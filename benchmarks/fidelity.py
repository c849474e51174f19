"""Fidelity's false alarms on gold sentences, and its catches on corrupted ones.

    python -m benchmarks.fidelity DATA --split test

The corruptions share no code or word list with the checker. Each makes one change, at a random place.
"""

import argparse
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import penman

from amr2text.amr.reader import read
from amr2text.metrics.fidelity.check import flags
from amr2text.text.jamr import tokenize
from amr2text.text.sentence import sentence_of

CORPORA = ("little-prince", "bio", "massive")
FORMS: dict[str, Callable[[str], str]] = {
    "as written": str,
    "lower-cased JAMR tokens": lambda sentence: tokenize(sentence).lower(),
}
FALSE_ALARMS = "false alarms"

AFFIRMED = {
    r"\b(?:cannot|can ?n?['’]t)\b": "can",
    r"\bwo ?n['’]t\b": "will",
    r"(?<!\bca)(?<!\bca )(?<!\bcan )(?<!\bwo)(?<!\bwo )n['’]t\b": "",
    r"\b(?:not|never)\b ?": "",
    r"\bno (?=\w)": "some ",
    r"\bwithout\b": "with",
    r"\bnothing\b": "something",
    r"\bnobody\b": "somebody",
    r"\bnowhere\b": "somewhere",
    r"\bnone\b": "some",
    r"\bnon ?- ?": "",
}
NEGATED = {
    r"\b(am|is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|must|may)\b"
    r"(?! ?n['’o]t\b|['’]t| never| no\b)": r"\1 not",
    r"\bwith\b": "without",
    r"\balways\b": "never",
}
NUMBER_WORDS = "two three four five six seven eight nine ten twelve twenty thirty forty fifty".split()  # noqa: SIM905


class Example(NamedTuple):
    tree: penman.Tree
    sentence: str
    names: list[str]


Edit = tuple[re.Match[str], str]


def _rewrites(rules: dict[str, str], sentence: str) -> Iterator[Edit]:
    for pattern, replacement in rules.items():
        for match in re.finditer(pattern, sentence, re.IGNORECASE):
            yield match, match.expand(replacement)


def edits(example: Example, names: Sequence[str], rng: random.Random) -> dict[str, list[Edit]]:
    """Every place where each corruption applies, with what it would put there."""
    sentence, own = example.sentence, {name.lower() for name in example.names}
    others = [name for name in names if name.lower() not in own]
    return {
        "negation removed": list(_rewrites(AFFIRMED, sentence)),
        "negation inserted": list(_rewrites(NEGATED, sentence)),
        "name swapped": [
            (match, rng.choice(others))
            for name in dict.fromkeys(example.names)
            for match in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", sentence, re.IGNORECASE)
        ],
        "digit changed": [
            (match, rng.choice("0123456789".replace(match[0], "")))
            for match in re.finditer("[0-9]", sentence)
        ],
        "number word changed": [
            (match, rng.choice([word for word in NUMBER_WORDS if word != match[0].lower()]))
            for match in re.finditer(rf"\b(?:{'|'.join(NUMBER_WORDS)})\b", sentence, re.IGNORECASE)
        ],
    }


def omissions_and_insertions(
    example: Example, names: Sequence[str], rng: random.Random
) -> dict[str, list[Edit]]:
    """Corruptions that leave one trace, where a swap leaves two."""
    sentence = example.sentence
    ends = list(re.finditer(r"(?<=[a-z]{4})(?= [a-z]{4})", sentence))
    once = (re.escape(name) for name in example.names if sentence.lower().count(name.lower()) == 1)
    others = [name for name in names if name.lower() not in sentence.lower()]
    return {
        "name dropped": list(_rewrites({rf"(?<!\w){name}(?!\w)": "" for name in once}, sentence)),
        "number dropped": list(_rewrites({rf"(?<= )(?:[0-9]+|{'|'.join(NUMBER_WORDS)}) ": ""}, sentence)),
        "name inserted": [(end, f" near {rng.choice(others)}") for end in ends],
        "number inserted": [(end, f" {rng.randrange(2, 100)}") for end in ends],
    }


def load(path: Path) -> list[Example]:
    examples = []
    for entry in read(path):
        graph = penman.interpret(entry.tree)
        nodes = [instance.source for instance in graph.instances() if instance.target == "name"]
        names = [" ".join(str(op.target).strip('"') for op in graph.attributes(node)) for node in nodes]
        examples.append(Example(entry.tree, sentence_of(entry), [name for name in names if name]))
    return examples


def trials(
    examples: Sequence[Example], form: Callable[[str], str], seed: int = 0
) -> Iterator[tuple[str, bool, str]]:
    """Yield what was tried, whether it raised a flag that the gold sentence lacks, and the sentence."""
    rngs = {corrupt: random.Random(seed) for corrupt in (edits, omissions_and_insertions)}
    names = sorted({name for example in examples for name in example.names})
    for example in examples:
        sentence = example.sentence
        chosen = {
            kind: rng.choice(each)
            for corrupt, rng in rngs.items()
            for kind, each in corrupt(example, names, rng).items()
            if each
        }
        corrupted = [
            sentence[: match.start()] + new + sentence[match.end() :] for match, new in chosen.values()
        ]
        gold, *raised = flags(example.tree, [form(each) for each in (sentence, *corrupted)])
        yield FALSE_ALARMS, bool(gold), sentence
        for kind, each, found in zip(chosen, corrupted, raised, strict=True):
            yield kind, bool(Counter(found) - Counter(gold)), each


def _cell(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%} ({sum(outcomes)}/{len(outcomes)})" if outcomes else "-"


def _microseconds(examples: Sequence[Example], beam: int = 15) -> float:
    beams = [[f"{example.sentence}{' .' * rank}" for rank in range(beam)] for example in examples]
    start = time.process_time()
    for example, candidates in zip(examples, beams, strict=True):
        flags(example.tree, candidates)
    return (time.process_time() - start) / (beam * len(examples)) * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help=f"holds the folders {', '.join(CORPORA)}")
    parser.add_argument("--split", choices=("train", "dev", "test"), default="dev")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    corpora = {corpus: load(arguments.data / corpus / f"{arguments.split}.txt") for corpus in CORPORA}
    columns = (*CORPORA, "pooled")
    for name, form in FORMS.items():
        outcomes: dict[tuple[str, str], list[bool]] = defaultdict(list)
        for corpus, examples in corpora.items():
            for kind, raised, _ in trials(examples, form, arguments.seed):
                outcomes[kind, corpus].append(raised)
                outcomes[kind, "pooled"].append(raised)
        print(f"| {name} | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|")
        for kind in sorted({kind for kind, _ in outcomes}, key=lambda kind: (kind != FALSE_ALARMS, kind)):
            print(f"| {kind} | {' | '.join(_cell(outcomes[kind, column]) for column in columns)} |")
        print()
    for corpus, examples in corpora.items():
        print(f"{corpus}: {_microseconds(examples):.0f} µs a candidate, in beams of 15")


if __name__ == "__main__":
    main()
