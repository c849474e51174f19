"""The sentence that goes with a graph."""

from amr2text.amr.reader import Entry, Invalid
from amr2text.text.detokenize import detokenize
from amr2text.text.markup import clean


def sentence_of(entry: Entry | Invalid) -> str:
    """The cleaned `::snt`, else the detokenised `::tok` of an alignment file, else the empty string."""
    return clean(entry.sentence or detokenize(entry.tokens or ""))
