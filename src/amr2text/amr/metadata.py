"""The `# ::key value` comments that name a graph and give its sentence."""

import re

_KEYS = ("id", "snt", "tok")
_FIRST_KEY = re.compile(r"#+\s*::\s*(?=\S)")
_KEY = re.compile(r"(\S*)\s*")
_ANY_KEY = re.compile(r"(?<=\s)::(?=\w)")
# A sentence may hold anything, so it ends only at a key of the releases that has a value of the right shape.
_KEY_AFTER_SENTENCE = re.compile(
    r"""(?<=\s)::(?=
          (?:id|annotator|amr-annotator|snt-type|lang|file)\s+\S+\s*(?:$|\s::\w)
        | (?:date|alignments)\s+\d
        | (?:snt|tok|save-date)\s
        | preferred\s*(?:$|\s::\w)
    )""",
    re.VERBOSE,
)


def fields(comment: str) -> dict[str, str]:
    """Return the id, sentence and tokens that a comment gives. Other keys are of no use here.

    >>> fields("# ::id a.1 ::snt-type body ::preferred")
    {'id': 'a.1'}
    >>> fields("# ::snt Call std::sort or ::max now. ::id a.2")
    {'snt': 'Call std::sort or ::max now.', 'id': 'a.2'}
    """
    found: dict[str, str] = {}
    marker = _FIRST_KEY.match(comment)
    while marker and (named := _KEY.match(comment, marker.end())):
        key = named[1].lower().removesuffix(":")
        marker = (_KEY_AFTER_SENTENCE if key in ("snt", "tok") else _ANY_KEY).search(comment, named.end())
        if key in _KEYS:
            found.setdefault(key, comment[named.end() : marker.start() if marker else None].strip())
    return found
