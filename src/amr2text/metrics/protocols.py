"""Named ways to prepare text for scoring. The same output can differ by tens of BLEU between them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from amr2text.metrics.bleu import bleu
from amr2text.metrics.chrf import chrf, chrf_plus_plus, popovic
from amr2text.metrics.result import Result
from amr2text.settings.metrics import ALSO, DEFAULT_PROTOCOL, ProtocolName
from amr2text.text.jamr import tokenize
from amr2text.text.marked import mark

Metric = Callable[[Sequence[str], Sequence[str]], Result]

OVERLAP = ("bleu", "chrf", "chrf++", "chrf++.popovic")
"""The metrics that cost next to nothing."""

_CLITIC = re.compile(r"'ll|n't|'m|'s|'d|'re")  # both papers leave 've joined
_BEFORE_CLOSING = re.compile(r" (?=[.?!,]|n't|'m|'s|'ve|'re)")


def _split_clitics(sentence: str) -> str:
    return _CLITIC.sub(r" \g<0>", sentence.lower())


def _as_gpt_too(sentence: str) -> str:
    """GPT-too's decoder tidies its output in these ways, and its script then splits some clitics."""
    return _split_clitics(_BEFORE_CLOSING.sub("", sentence).replace(" do not", " don't"))


def _as_spring(sentence: str) -> str:
    return _split_clitics(tokenize(sentence))


@dataclass(frozen=True)
class Protocol:
    """What is done to each side before a metric sees it."""

    name: ProtocolName
    beside: tuple[str, ...]
    """The metrics that it reports beside another protocol's."""
    hypothesis: Callable[[str], str] = str
    reference: Callable[[str], str] = str
    lowercase: bool = True
    bleu_tokenizer: str = "13a"
    meteor_norm: bool = False
    """Whether METEOR tokenises, lower-cases and normalises by itself."""
    column: str = "sentence"
    """The shards' column that holds its references."""

    def score(
        self, hypotheses: Sequence[str], references: Sequence[str], metrics: Iterable[str] = OVERLAP[:3]
    ) -> list[Result]:
        """One result for each of these overlap metrics."""
        own_bleu = partial(bleu, tokenize=self.bleu_tokenizer)
        known: list[Callable[..., Result]] = [own_bleu, chrf, chrf_plus_plus, popovic]
        functions = dict(zip(OVERLAP, known, strict=True))
        return self.apply(
            [partial(functions[name], lowercase=self.lowercase) for name in metrics], hypotheses, references
        )

    def apply(
        self, metrics: Iterable[Metric], hypotheses: Sequence[str], references: Sequence[str]
    ) -> list[Result]:
        """Run any metrics on the prepared text, and put the protocol's name at the head of each signature."""
        sides = self._prepared(hypotheses, self.hypothesis), self._prepared(references, self.reference)
        results = (metric(*sides) for metric in metrics)
        return [replace(result, signature=f"protocol:{self.name}|{result.signature}") for result in results]

    def _prepared(self, sentences: Sequence[str], prepare: Callable[[str], str]) -> list[str]:
        texts = (" ".join(prepare(sentence).split()) for sentence in sentences)
        return [text.lower() if self.lowercase else text for text in texts]


PROTOCOLS = (
    Protocol("jamr-lowercased", ("bleu", "chrf++"), tokenize, tokenize),
    Protocol("lowercased", ("bleu", "chrf++"), meteor_norm=True),
    Protocol("cased", ("bleu",), lowercase=False, meteor_norm=True),
    Protocol("gpt-too", ("bleu", "chrf"), _as_gpt_too, tokenize),
    Protocol(
        "graph-reconstruction", ("bleu", "chrf++.popovic"), mark, bleu_tokenizer="none", column="tokens"
    ),
    Protocol("spring", ("bleu", "chrf"), _as_spring, tokenize, meteor_norm=True),
)
BY_NAME: dict[str, Protocol] = {protocol.name: protocol for protocol in PROTOCOLS}


def row_name(metric: str, protocol: str, own: str) -> str:
    """Name a metric in scores.tsv, where the experiment's own protocol has the plain names.

    >>> row_name("bleu", "cased", "cased"), row_name("bleu", "cased", "spring")
    ('bleu', 'bleu/cased')
    """
    return metric if protocol == own else f"{metric}/{protocol}"


def score_text(
    hypotheses: Sequence[str],
    references: Sequence[str],
    protocol: ProtocolName = DEFAULT_PROTOCOL,
    also: Iterable[ProtocolName] = ALSO,
    tokens: Sequence[str] | None = None,
) -> list[Result]:
    """Give the overlap metrics under one protocol, and then the main ones under others.

    `tokens` are the references as an alignment file has them, if `references` are not these already.

    >>> [result.metric for result in score_text(["It rains."], ["It pours."])]
    ['bleu', 'chrf', 'chrf++', 'chrf++.popovic', 'bleu/lowercased', 'chrf++/lowercased', 'bleu/cased']
    """
    columns = {"sentence": references, "tokens": tokens or references}
    results = []
    for name in dict.fromkeys([protocol, *also]):
        one = BY_NAME[name]
        found = one.score(hypotheses, columns[one.column], OVERLAP if name == protocol else one.beside)
        results += [replace(result, metric=row_name(result.metric, name, protocol)) for result in found]
    return results
