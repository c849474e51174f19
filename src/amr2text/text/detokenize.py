"""Turn JAMR's tokens, or those of LDC's alignment files, back into ordinary text."""

import re

from amr2text.text.markup import TAG

# In alignment files a tag is one token, spaces and all, and @ marks a side that had no space.
_TOKEN = re.compile(rf"@?{TAG.pattern}@?(?!\S)|\S+")
_MARKED = re.compile(r"(?P<left>@?)(?P<text><.+>|[-/:]+)(?P<right>@?)")
_CLOSING = re.compile(r"[.,;:!?)\]}%”’»]+|n't|'(?:s|m|re|ve|ll|d)", re.IGNORECASE)
_OPENING = frozenset("([{“‘«")


def detokenize(tokens: str) -> str:
    """Close the spaces that a tokeniser opened. Nothing else changes, but for the @ marks.

    >>> detokenize('" I ca n\\'t pay $ 5 , " said the well - known ( and well @-@ paid ) cook .')
    '"I can\\'t pay $5," said the well-known (and well-paid) cook.'
    """
    words = [token[0] for token in _TOKEN.finditer(tokens)]
    marks_hyphens = "@-@" in words  # then a bare hyphen is a dash
    open_quotes: set[str] = set()
    text: list[str] = []
    joined = True
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        left = right = False
        if (marked := _MARKED.fullmatch(word)) and (marked["left"] or marked["right"] or TAG.fullmatch(word)):
            word = marked["text"]
            left = bool(marked["left"]) or word.startswith("</")
            right = bool(marked["right"]) or (word[0] == "<" and "/" not in (word[1], word[-2]))
        elif word in ('"', "'"):
            possessive = word == "'" and before.endswith("s")
            left = word in open_quotes or possessive or not after
            right = not left
            (open_quotes.discard if left else open_quotes.add)(word)
        elif word == "/" or (word == "-" and not marks_hyphens):
            left = right = before[-1:].isalnum() and after[:1].isalnum()
        else:
            left = bool(_CLOSING.fullmatch(word))
            right = word in _OPENING or (word[-1] in "$#" and after[:1].isdigit())
        text.append(word if left or joined else f" {word}")
        joined = right
    return "".join(text)
