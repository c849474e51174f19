"""Turn JAMR's tokens, or those of LDC's alignment files, back into ordinary text."""

import re

from amr2text.text.markup import TAG

# In alignment files a tag is one token, spaces and all, and @ marks a side that had no space.
_TOKEN = re.compile(rf"@?{TAG.pattern}@?(?!\S)|\S+")
_MARKED = re.compile(r"@[-–—/:]+@?|[-–—/:]+@|@<.+>@?|<.+>@")
_CLOSING = re.compile(r"[.,;:!?)\]}%”’»]|[.!?]+|n't|'(?:s|m|re|ve|ll|d)", re.IGNORECASE)
_APOSTROPHE_AFTER = re.compile(r"(?!(?:as|was|has|is|his|this|says)$).*s|.{3,}in")  # girls', singin'
_OPENING = frozenset("([{“‘«¿¡")


def detokenize(tokens: str) -> str:
    """Close the spaces that a tokeniser opened. Nothing else changes, but for the @ marks.

    >>> detokenize('" I ca n\\'t pay $ 5 , " said the well - known ( and rich ) cook .')
    '"I can\\'t pay $5," said the well-known (and rich) cook.'
    >>> detokenize("a well @-@ fed cat")
    'a well-fed cat'
    """
    words = [token[0] for token in _TOKEN.finditer(tokens)]
    joiners = {"/"} if "@-@" in words else {"/", "-"}  # beside marked hyphens, a bare one is a dash
    elements = {word.strip("</>@") for word in words if word.startswith("</")}
    open_quotes: set[str] = set()
    text: list[str] = []
    joined = True
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        left = right = False
        if _MARKED.fullmatch(word):
            left, right, word = word[0] == "@", word[-1] == "@", word.strip("@")
        if tag := TAG.fullmatch(word):
            left = left or bool(tag["end"])
            right = right or (not tag["end"] and tag["name"] in elements)
        elif word in ('"', "'"):
            apostrophe = word == "'" and _APOSTROPHE_AFTER.fullmatch(before) is not None
            left = word in open_quotes or apostrophe or not after
            right = not left
            (open_quotes.discard if left else open_quotes.add)(word)
        elif word in joiners and not (left or right):
            left = right = before.rstrip(".)")[-1:].isalnum() and after[:1].isalnum()
        elif _CLOSING.fullmatch(word):
            left = True
        elif word in _OPENING or (word[-1] in "$#" and after[:1].isdigit()):
            right = True
        text.append(word if left or joined else f" {word}")
        joined = right
    return "".join(text)
