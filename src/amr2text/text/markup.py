"""Remove XML tags and decode entities, leaving alone what only resembles them."""

import html
import html.entities
import re

_NAME = r"[A-Za-z][\w-]*+(?::[A-Za-z][\w-]*+)?"
_ATTRIBUTE = rf"""\s++{_NAME}\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+')"""
TAG = re.compile(rf"<(?P<end>/)?(?P<name>{_NAME})(?P<attributes>(?:{_ATTRIBUTE})*+)(?P<empty>\s*+/)?\s*+>")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|(?P<name>[A-Za-z][A-Za-z0-9]{1,31}));")
_EXPONENT = re.compile(r"(?<=\d)<sup>(?=[-−–]?\d)")

_BLOCKS = frozenset(
    """blockquote br caption div fig h1 h2 h3 h4 h5 h6 headline hr label li ol p post quote sec-title
    table td th title tr ul""".split()  # noqa: SIM905
)
_KNOWN = _BLOCKS | {"a", "b", "bold", "em", "i", "italic", "sc", "span", "strong", "sub", "sup", "u"}

# Web text holds Windows-1252's quotes and dashes as control characters: AMR 2.0 has U+0092 for an apostrophe.
_WINDOWS_PUNCTUATION = str.maketrans("\x91\x92\x93\x94\x96\x97", "‘’“”–—")


def clean(sentence: str) -> str:
    """Remove tags, then decode entities once, and put the result on one line with single spaces.

    >>> clean('<i>Tom</i> &amp; I read <a href="x.html">this</a>.')
    'Tom & I read this.'
    >>> clean("p < 0.05 and x > 2 in vector<int>")
    'p < 0.05 and x > 2 in vector<int>'
    """
    if "<" in sentence:
        sentence = _remove_tags(sentence)
    sentence = decode_entities(sentence)
    if not sentence.isascii():
        sentence = sentence.translate(_WINDOWS_PUNCTUATION)
    return " ".join(sentence.split())


def decode_entities(text: str) -> str:
    """Decode complete entities only: `html.unescape` alone would turn a URL's `&copy=1` into `©=1`.

    >>> decode_entities("&lt;3 &#233; ?a=1&copy=1 &nothing;")
    '<3 é ?a=1&copy=1 &nothing;'
    """

    def decode(entity: re.Match[str]) -> str:
        unknown = entity["name"] and f"{entity['name']};" not in html.entities.html5
        return entity[0] if unknown else html.unescape(entity[0])

    return _ENTITY.sub(decode, text) if "&" in text else text


def _remove_tags(sentence: str) -> str:
    sentence = _EXPONENT.sub("^", sentence)  # or ten to the sixth would read 106
    elements = _KNOWN | {tag["name"].lower() for tag in TAG.finditer(sentence) if tag["end"]}

    def replace(tag: re.Match[str]) -> str:
        name = tag["name"].lower()
        if name not in elements and not tag["attributes"] and not tag["empty"]:
            return tag[0]  # <sigh>, vector<int>
        return " " if name in _BLOCKS else ""

    return TAG.sub(replace, sentence)
