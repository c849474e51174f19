"""A backbone's tokeniser, with AMR roles as tokens of their own."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from tokenizers import AddedToken, Tokenizer

_WORD = re.compile(r'"(?:[^"\\]|\\.)*"\S*|\S+')  # a quoted string is one word, whatever it holds
_ROLE = re.compile(r":[A-Za-z][\w-]*")


def roles_in(graphs: Iterable[str]) -> list[str]:
    """List the roles of linearised graphs, and `:root`.

    >>> roles_in(['(s / say-01 :ARG1-of (t / text :value "a :b c") :value :-)'])
    [':ARG1-of', ':root', ':value']
    """
    words = {word for graph in graphs for word in _WORD.findall(graph) if word[0] == ":"}
    return sorted({":root", *filter(_ROLE.fullmatch, words)})


def add_tokens(tokenizer: Any, tokens: Iterable[str]) -> dict[int, list[int]]:
    """Add tokens, and map each new id to the old ids that spell it."""
    known = tokenizer.get_vocab()
    spellings = {
        token: tokenizer.encode(
            " " + " ".join(re.findall(r"[A-Za-z]+|\d+|[^-]", token)), add_special_tokens=False
        )
        for token in tokens
        if token not in known
    }
    tokenizer.add_tokens(
        [AddedToken(token, lstrip=True, special=True, normalized=False) for token in spellings],
        special_tokens=True,
    )
    return {tokenizer.convert_tokens_to_ids(token): pieces for token, pieces in spellings.items()}


class Vocabulary:
    """Encodes sentences as plain text, and graphs with whole roles as single tokens.

    Text that spells a role or a special token stays text.
    """

    def __init__(self, tokenizer: Any) -> None:
        self._text = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._text.encode_special_tokens = True
        self._text.no_truncation()
        self._text.no_padding()
        added = {id_: token for id_, token in self._text.get_added_tokens_decoder().items() if token.special}
        self.special = set(added)
        self.roles = {token.content: id_ for id_, token in added.items() if _ROLE.fullmatch(token.content)}
        self._role_names = {id_: role for role, id_ in self.roles.items()}
        self.size: int = self._text.get_vocab_size()

    def frame(self) -> tuple[list[int], list[int]]:
        """The tokens that the backbone expects before and after a text."""
        framed, bare = self._text.encode("a").ids, self._text.encode("a", add_special_tokens=False).ids
        start = framed.index(bare[0])
        return framed[:start], framed[start + len(bare) :]

    def encode_text(self, text: str) -> list[int]:
        # With a space in front, the first word has the same token as it has elsewhere.
        return list(self._text.encode(" " + text, add_special_tokens=False).ids)

    def encode_graph(self, graph: str) -> list[int]:
        ids: list[int] = []
        for are_roles, run in groupby(_WORD.findall(graph), self.roles.__contains__):
            words = list(run)
            ids += map(self.roles.__getitem__, words) if are_roles else self.encode_text(" ".join(words))
        return ids

    def decode(self, ids: Sequence[int]) -> str:
        """Give the text of a sentence or a graph, on one line."""
        parts: list[str] = []
        for are_roles, run in groupby(ids, self._role_names.__contains__):
            tokens = list(run)
            parts += map(self._role_names.__getitem__, tokens) if are_roles else [self._text.decode(tokens)]
        return " ".join(" ".join(parts).split())
