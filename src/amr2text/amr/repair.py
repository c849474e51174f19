"""Find the nesting in what a parser wrote, however ill-formed, and note each liberty taken."""

import re
from dataclasses import dataclass, field

from amr2text.amr.syntax import ALIGNMENT, INVISIBLE, MAX_DEPTH, STRING, quote, too_deep

_LETTER = rf'[^\s"“”„()/:~{INVISIBLE}]'
_ENDS = r"\s*+(?:[:)]|$)"
# Tokenisers add and lose spaces round their added tokens, so a role or a label may come in pieces.
_TOKEN = re.compile(
    rf"""
      (?P<bracket>[()/])
    | (?P<string>{STRING}(?:\s*+_[0-9]+)?)(?={_ENDS}|~)
    | ["“”„](?P<loose>[^"“”„():\n]*+)["“”„]?
    | (?P<role>
          :(?:ARG|op|snt)[0-9]++(?:-of)?+(?=[a-z]{_LETTER}*+{_ENDS})
        | :(?!op|snt)[a-z]++(?=(?:[-+]|[0-9]++){_ENDS})
        | :\s*+{_LETTER}++(?:\s++-of(?!{_LETTER}))?
      )
    | (?P<unquoted>[0-9]++(?:[:/][0-9]++)++|\#{_LETTER}*+)
    | (?P<word>{_LETTER}++(?:(?<=[a-z])\s++-[0-9]{{2,3}}(?![0-9.]))?(?:\s*+_[0-9]+)?)
    | (?P<alignment>{ALIGNMENT})
    | (?P<junk>\S)
    """,
    re.VERBOSE,
)


@dataclass(eq=False)
class Draft:
    """A node as it was written: `(name / concept ...)` in PENMAN, `( name ...)` in the bracketed form."""

    name: str | None = None
    concept: str | None = None
    branches: list[tuple[str, "Draft | str"]] = field(default_factory=list)
    text: str = ""
    """Its content once it is closed, by which a loop is recognised."""


def draft(text: str, notes: list[str], *, variables: bool) -> Draft | None:
    """Return the outermost node, or None if there is none. Raise Fault if it nests too deeply.

    >>> notes = []
    >>> draft("( see-01 :ARG0 I :ARG1", notes, variables=False).branches, notes
    ([(':ARG0', 'I')], ['dropped a role with no value', 'added a missing ")"'])
    """
    tokens = _tokens(text, notes, variables)
    if len(tokens) > 1 and tokens[0][0] == "word" and tokens[1][0] in ("role", "/"):
        notes.append('added a missing "("')
        tokens.insert(0, ("(", "("))
    start = next((i for i, (kind, _) in enumerate(tokens) if kind == "("), None)
    if start is None:
        return None
    if start:
        notes.append("dropped text before the graph")
    nesting = _Nesting(notes, variables)
    for kind, token in tokens[start + 1 :]:
        nesting.take(kind, token)
    return nesting.finish()


def _tokens(text: str, notes: list[str], variables: bool) -> list[tuple[str, str]]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or "junk"
        token = match[kind]
        if kind == "bracket":
            tokens.append((token, token))
        elif kind in ("role", "word"):
            tokens.append((kind, "".join(token.split())))
        elif kind == "string":
            inside, _, suffix = token[1:].rpartition('"')
            trimmed = inside if inside.rstrip().endswith("\\") else inside.strip(" ")
            tokens.append(("word", f'"{trimmed}"' + ("" if variables else suffix.strip())))
        elif kind in ("loose", "unquoted") and token.strip():
            notes.append("mended the quotes of a string")
            tokens.append(("word", quote(token.strip())))
        elif kind != "alignment":
            notes.append("dropped a stray token")
    return tokens


class _Nesting:
    """A stack of open nodes. The root never leaves it, so that a ")" too many loses nothing."""

    def __init__(self, notes: list[str], variables: bool) -> None:
        self.notes = notes
        self.variables = variables
        self.stack = [Draft()]
        self.role: str | None = None
        self.after_slash = False
        self.root_closed = False
        self.doubled = 0

    def take(self, kind: str, token: str) -> None:
        node = self.stack[-1]
        after_slash, self.after_slash = self.after_slash, False
        at_head = not node.branches and self.role is None and node.concept is None and not self.root_closed
        if kind == "role":
            self._drop_role()
            self.role = token
            if self.root_closed and len(self.stack) == 1:
                self.notes.append('dropped a ")" too many')
                self.root_closed = False
        elif kind == "(":
            self._open(node)
        elif kind == ")":
            self._close()
        elif kind == "/" and at_head and self.variables:
            self.after_slash = True
        elif kind == "word" and self.role:
            node.branches.append((self.role, token))
            self.role = None
        elif kind == "word" and after_slash:
            node.concept = token
        elif kind == "word" and at_head and node.name is None:
            node.name = token
        else:
            self.notes.append("dropped a stray token")

    def finish(self) -> Draft:
        while len(self.stack) > 1 or not self.root_closed:
            self._close()
            self.notes.append('added a missing ")"')
        self._drop_repeats(self.stack[0])
        return self.stack[0]

    def _open(self, parent: Draft) -> None:
        if len(self.stack) + self.doubled >= MAX_DEPTH:
            raise too_deep()
        if self.role is None and parent.name is None and parent.concept is None and not parent.branches:
            self.notes.append('dropped a "(" too many')
            self.doubled += 1
            return
        child = Draft()
        if self.role:
            parent.branches.append((self.role, child))
        else:
            self.notes.append("dropped a node with no role")
        self.role = None
        self.stack.append(child)

    def _close(self) -> None:
        self._drop_role()
        if len(self.stack) > 1:
            self._drop_repeats(self.stack.pop())
        elif self.root_closed:
            self.notes.append('dropped a ")" too many')
        else:
            self.root_closed = True

    def _drop_role(self) -> None:
        if self.role:
            self.notes.append("dropped a role with no value")
        self.role = None

    def _drop_repeats(self, node: Draft) -> None:
        distinct: dict[str, tuple[str, Draft | str]] = {}
        for role, target in node.branches:
            distinct.setdefault(
                f"{role} {target if isinstance(target, str) else target.text}", (role, target)
            )
        if len(distinct) < len(node.branches):
            self.notes.append("dropped a repeated branch")
        node.branches = list(distinct.values())
        node.text = f"({node.name} {node.concept} {' '.join(distinct)})"
