"""One place where a sentence seems to depart from its graph."""

from dataclasses import dataclass
from typing import Literal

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
