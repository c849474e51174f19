"""Other graphs with the same meaning, and other pairs with the same structure."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from penman import Tree
from penman.types import Branch, Node

from amr2text.amr.linearise import name_of
from amr2text.amr.syntax import quote

_NUMBERED = re.compile(r":(?:op|snt)[0-9]+")
_NUMBER = re.compile(r"[0-9]{2,}(?:\.[0-9]+)?|[0-9]\.[0-9]+|[2-9]")  # 0 and 1 decide the grammar around them
_FREE_NUMBERS = (":quant", ":value", ":year")

Name = tuple[str, ...]


def shuffled(tree: Tree, rng: random.Random) -> Tree:
    """Put each node's branches in random order. Numbered ones, such as `:op1` and `:op2`, keep theirs.

    Annotators tend to write branches in the sentence's order, which a program's graphs do not give away.
    """

    def copy(node: Node) -> Node:
        concept, *branches = ((r, t if isinstance(t, str) else copy(t)) for r, t in node[1])
        numbered = (branch for branch in branches if _NUMBERED.fullmatch(branch[0]))
        mixed = rng.sample(branches, len(branches))
        return node[0], [concept, *(next(numbered) if _NUMBERED.fullmatch(b[0]) else b for b in mixed)]

    return Tree(copy(tree.node))


def names_in(tree: Tree) -> Iterator[Name]:
    """The words of each `name` node that has nothing else."""
    return filter(None, map(name_of, tree.nodes()))


def swapped(tree: Tree, sentence: str, names: Sequence[Name], rng: random.Random) -> tuple[Tree, str]:
    """Give each name and number that the sentence spells as the graph does another value, in both.

    >>> from amr2text.amr.linearise import encode
    >>> from amr2text.amr.reader import decode
    >>> graph = decode('(o / own-01 :ARG0 (g / girl :name (n / name :op1 "Ada")) :ARG1 (c / cat :quant 12))')
    >>> graph, sentence = swapped(graph, "Ada owns 12 cats.", [("Li", "Wei")], random.Random(1))
    >>> sentence, encode(graph).count('"Li" :op2 "Wei"'), encode(graph).count(sentence.split()[3])
    ('Li Wei owns 34 cats.', 1, 1)
    """
    new: dict[str, Name] = {}
    places = Counter(" ".join(name) for name in (names_in(tree) if names else ()))
    for name in places:
        new[name] = rng.choice(names)
    for _, branches in tree.nodes():
        for role, value in branches:
            if role in _FREE_NUMBERS and isinstance(value, str) and _NUMBER.fullmatch(value):
                new.setdefault(value, (_like(value, rng),))
                places[value] += 1
    for _, branches in tree.nodes():  # the sentence's copy may be the one that stands under another role
        for role, value in branches:
            if role not in _FREE_NUMBERS and isinstance(value, str) and _NUMBER.fullmatch(value):
                new.pop(value, None)
    if not new:
        return tree, sentence
    spellings = "|".join(map(re.escape, sorted(new, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?<![0-9][.,])(?:{spellings})(?!\w|[.,][0-9])")
    new = {old: new[old] for old, count in Counter(pattern.findall(sentence)).items() if count == places[old]}

    def copy(node: Node) -> Node:
        if words := new.get(" ".join(name_of(node))):
            return node[0], [node[1][0], *((f":op{n}", quote(word)) for n, word in enumerate(words, 1))]
        renamed = any(not isinstance(t, str) and " ".join(name_of(t)) in new for _, t in node[1])
        branches: list[Branch] = []
        for role, target in node[1]:
            if not isinstance(target, str):
                target = copy(target)
            elif role == ":wiki" and renamed:
                target = "-"
            elif role in _FREE_NUMBERS and target in new:
                target = new[target][0] if _NUMBER.fullmatch(new[target][0]) else quote(" ".join(new[target]))
            branches.append((role, target))
        return node[0], branches

    return Tree(copy(tree.node)), pattern.sub(lambda match: " ".join(new.get(match[0], [match[0]])), sentence)


def _like(number: str, rng: random.Random) -> str:
    """Another number with as many digits."""
    return rng.choice("23456789") + re.sub("[0-9]", lambda _: rng.choice("0123456789"), number[1:])
