"""Named ways to prepare text for scoring. The same output can differ by tens of BLEU between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from amr2text.metrics.bleu import bleu
from amr2text.metrics.chrf import chrf, chrf_plus_plus
from amr2text.metrics.result import Result
from amr2text.text.jamr import tokenize


@dataclass(frozen=True)
class Protocol:
    """What is done to both sides before sacreBLEU sees them, and the metrics reported that way."""

    name: str
    suffix: str
    jamr: bool
    lowercase: bool
    metrics: tuple[Callable[..., Result], ...]

    def score(self, hypotheses: Sequence[str], references: Sequence[str]) -> list[Result]:
        """One result a metric, with the protocol's name at the head of its signature."""
        if self.jamr:
            hypotheses, references = _tokens(hypotheses), _tokens(references)
        results = (metric(hypotheses, references, lowercase=self.lowercase) for metric in self.metrics)
        return [
            Result(result.metric + self.suffix, result.value, f"protocol:{self.name}|{result.signature}")
            for result in results
        ]


def _tokens(sentences: Sequence[str]) -> list[str]:
    return [tokenize(sentence) for sentence in sentences]


PROTOCOLS = (
    Protocol("jamr-lowercased", "", jamr=True, lowercase=True, metrics=(bleu, chrf, chrf_plus_plus)),
    Protocol("lowercased", "/lowercased", jamr=False, lowercase=True, metrics=(bleu, chrf_plus_plus)),
    Protocol("cased", "/cased", jamr=False, lowercase=False, metrics=(bleu,)),
)


def score_text(hypotheses: Sequence[str], references: Sequence[str]) -> list[Result]:
    """Score under every protocol, the default first.

    >>> [result.metric for result in score_text(["It rains."], ["It pours."])]
    ['bleu', 'chrf', 'chrf++', 'bleu/lowercased', 'chrf++/lowercased', 'bleu/cased']
    """
    return [result for protocol in PROTOCOLS for result in protocol.score(hypotheses, references)]
