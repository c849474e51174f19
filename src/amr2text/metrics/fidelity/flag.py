"""One place where a sentence seems to depart from its graph, and the evidence that it takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal[
    "lost negation",
    "added negation",
    "missing name",
    "invented name",
    "missing number",
    "invented number",
    "missing date",
    "invented date",
]


@dataclass(frozen=True)
class Flag:
    """A suspected fault.

    >>> print(Flag("missing name", "Łąkowo"))
    missing name: Łąkowo
    """

    kind: Kind
    detail: str
    """What the graph says, if it is lost or missing. Otherwise, what the sentence says."""

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"


class Clue(NamedTuple):
    flag: Flag
    is_plain: bool
    """Whether it counts alone."""


def weigh(clues: Sequence[Clue]) -> list[Flag]:
    """Keep the plain clues, and the doubtful ones about numbers if one is missing and another is invented.

    A wrong number leaves both traces. A loosely annotated graph mostly leaves one.

    >>> lost, new = Clue(Flag("missing name", "3A"), False), Clue(Flag("invented number", "4"), False)
    >>> len(weigh([lost])), len(weigh([new])), len(weigh([lost, new]))
    (0, 0, 2)
    """
    numeric = {flag for flag, _ in clues if "number" in flag.kind or any(map(str.isdigit, flag.detail))}
    is_paired = len({flag.kind.startswith("missing") for flag in numeric}) == 2
    return list(
        dict.fromkeys(flag for flag, is_plain in clues if is_plain or (is_paired and flag in numeric))
    )
