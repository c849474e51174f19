"""Quotation marks that a model learns from dialogue that was cut into sentences. No graph has them."""

import re

_INCHES = re.compile(r'(?<=\d)"')


def without_stray_quotes(sentence: str) -> str:
    """Drop a pair that encloses the whole sentence, and a mark at either end that has no partner.

    >>> without_stray_quotes('" Where is it ? "'), without_stray_quotes('" Go , " he said . "')
    ('Where is it ?', '" Go , " he said .')
    """
    opens, closes = sentence.startswith('"'), sentence.endswith('"')
    count = sentence.count('"')
    if count == 2 and opens and closes:
        return sentence[1:-1].strip() or sentence
    if count % 2 == 0 or _INCHES.search(sentence):
        return sentence
    return (sentence[:-1] if closes else sentence.removeprefix('"')).strip() or sentence
