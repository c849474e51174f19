"""Flag the sentences that depart from a graph, with no reference, parser or model."""

from collections.abc import Sequence

from penman import Tree

from amr2text.metrics.fidelity.dates import Dates
from amr2text.metrics.fidelity.flag import Clue, Flag, weigh
from amr2text.metrics.fidelity.graph import Graph
from amr2text.metrics.fidelity.names import Names
from amr2text.metrics.fidelity.negation import Negations
from amr2text.metrics.fidelity.numbers import Numbers
from amr2text.metrics.fidelity.numerals import numerals
from amr2text.metrics.fidelity.words import Words


def flags(graph: Tree, sentences: Sequence[str]) -> list[list[Flag]]:
    """Give the flags of each of a graph's candidate sentences, which may be cased or not, tokenised or raw.

    >>> from amr2text.amr.reader import decode
    >>> graph = decode("(s / sleep-01 :polarity - :ARG0 (c / cat :quant 21))")
    >>> good, bad = flags(graph, ["Twenty-one cats can't sleep.", "12 cats sleep."])
    >>> good, [str(flag) for flag in bad]
    ([], ['lost negation: sleep-01', 'missing number: 21', 'invented number: 12'])
    """
    content = Graph(graph)
    negations, names, dates = Negations(content), Names(content), Dates(content)
    numbers = Numbers(content, also=dates.values)

    def check(sentence: str) -> list[Flag]:
        words = Words(sentence)
        of_names = names.check(words)  # first, since it claims the words that belong to names
        said = numerals(words)
        of_dates = [Clue(flag, is_plain=True) for flag in dates.check(words, said)]
        return negations.check(words) + weigh([*of_names, *of_dates, *numbers.check(words, said)])

    checked = {sentence: check(sentence) for sentence in dict.fromkeys(sentences)}
    return [list(checked[sentence]) for sentence in sentences]
