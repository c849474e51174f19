"""Collapse the loop in which a language model sometimes ends a sentence."""

import re

_UNIT = re.compile(r"[^\W_]+|\S")


def trim_repeats(sentence: str) -> str:
    """Keep one copy of a phrase that repeats until the end of the sentence, the last copy perhaps cut short.

    >>> trim_repeats("We left the town and the farm and the farm and the farm and the fa")
    'We left the town and the farm'
    >>> trim_repeats("It was far, far away.")
    'It was far, far away.'
    """
    units = list(_UNIT.finditer(sentence))
    words = [unit[0].lower() for unit in units]
    for period in range(1, len(words) // 3 + 1):
        start = len(words) - 1 - period
        while start > 0 and words[start - 1] == words[start - 1 + period]:
            start -= 1
        if len(words) - start >= max(3 * period, 8) and words[-1 - period].startswith(words[-1]):
            return sentence[: units[start + period - 1].end()]
    return sentence
