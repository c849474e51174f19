"""One system's scored sentences for one split and seed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from amr2text.evaluation.candidates import Candidates
from amr2text.metrics.result import Array


@dataclass(frozen=True)
class Output:
    system: str
    folder: str
    """The system's name, with the seed where it has several."""
    scores: Mapping[str, float]
    segments: Mapping[str, Array]
    """[sentences, k] for each metric whose statistics add up."""
    signatures: Mapping[str, str] = field(default_factory=dict)
    kind: str = "system"
    """`system`, `external` for others' text, or `references` for the references parsed back."""
    sentences: Sequence[str] = ()
    flags: Sequence[Sequence[str]] = ()
    candidates: Candidates | None = None
    same_parser: bool = False
    published: Sequence[Mapping[str, Any]] = ()


def by_system(outputs: Iterable[Output], metric: str | None = None) -> dict[str, list[Output]]:
    """Gather each system's seeds: those that have the metric, if one is named."""
    systems: dict[str, list[Output]] = {}
    for output in outputs:
        if metric is None or metric in output.scores:
            systems.setdefault(output.system, []).append(output)
    return systems


def metrics_of(outputs: Iterable[Output]) -> list[str]:
    return list(dict.fromkeys(metric for output in outputs for metric in output.scores))
