"""A backbone's tokeniser, with AMR roles as tokens of their own."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from tokenizers import AddedToken, Tokenizer

from amr2text.text.respell import respell

_WORD = re.compile(r'"(?:[^"\\]|\\.)*"\S*|\S+')  # a quoted string is one word, whatever it holds
ROLE = re.compile(r":[A-Za-z0-9][\w-]*")
POINTER = re.compile(r"<R[0-9]+>")
_WHOLE = re.compile(f"{ROLE.pattern}|{POINTER.pattern}")

words_of = _WORD.findall


def roles_in(graphs: Iterable[str]) -> list[str]:
    """List the roles and pointers of linearised graphs, and `:root`.

    >>> roles_in(['(s / say-01 :ARG1-of (t / text :value "a :b c") :value :-)'])
    [':ARG1-of', ':root', ':value']
    """
    words = {word for graph in graphs for word in _WORD.findall(graph) if word[0] in ":<"}
    return sorted({":root", *filter(_WHOLE.fullmatch, words)})


def add_tokens(tokenizer: Any, tokens: Iterable[str]) -> dict[int, list[int]]:
    """Add tokens, and map each new id to the old ids that spell it."""
    known = tokenizer.get_vocab()
    spellings = {token: _spelling(tokenizer, token) for token in tokens if token not in known}
    tokenizer.add_tokens(
        [
            AddedToken(token, lstrip=True, single_word=True, special=True, normalized=False)
            for token in spellings
        ],
        special_tokens=True,
    )
    return {tokenizer.convert_tokens_to_ids(token): pieces for token, pieces in spellings.items()}


def _spelling(tokenizer: Any, token: str) -> list[int]:
    """The ids of a token's words. T5 also has one for a bare space, which would make all roles alike."""
    ids = tokenizer.encode(" " + " ".join(re.findall(r"[A-Za-z]+|\d+|[^-]", token)), add_special_tokens=False)
    return [id_ for id_ in ids if tokenizer.decode([id_]).strip()] or ids


class Vocabulary:
    """Encodes sentences as plain text, and graphs with whole roles and pointers as single tokens.

    Text that spells a role or a special token stays text.
    """

    def __init__(self, tokenizer: Any) -> None:
        self._text = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._text.encode_special_tokens = True
        self._text.no_truncation()
        self._text.no_padding()
        added = {id_: token for id_, token in self._text.get_added_tokens_decoder().items() if token.special}
        self.special = set(added)
        self.roles = {token.content: id_ for id_, token in added.items() if _WHOLE.fullmatch(token.content)}
        self._role_names = {id_: role for role, id_ in self.roles.items()}
        self.size: int = self._text.get_vocab_size()
        self._knows = cache(self._round_trips)

    def _round_trips(self, character: str) -> bool:
        ids = self._text.encode(character, add_special_tokens=False).ids
        return character.isspace() or self._text.decode(ids).strip().lower() == character.lower()

    def respell(self, text: str) -> str:
        """Give a text in the characters that the tokeniser has."""
        return respell(text, self._knows)

    def frame(self) -> tuple[list[int], list[int]]:
        """The tokens that the backbone expects before and after a text."""
        framed, bare = self._text.encode("a").ids, self._text.encode("a", add_special_tokens=False).ids
        start = framed.index(bare[0])
        return framed[:start], framed[start + len(bare) :]

    def encode_text(self, text: str) -> list[int]:
        # With a space in front, the first word has the same token as it has elsewhere.
        return list(self._text.encode(" " + self.respell(text), add_special_tokens=False).ids)

    def encode_graph(self, graph: str) -> list[int]:
        ids: list[int] = []
        for are_roles, run in groupby(_WORD.findall(graph), self.roles.__contains__):
            words = list(run)
            ids += map(self.roles.__getitem__, words) if are_roles else self.encode_text(" ".join(words))
        return ids

    def word_ends(self, graph: str) -> list[int]:
        """The position of each word's last token in `encode_graph`."""
        ends: list[int] = []
        for _, run in groupby(_WORD.findall(graph), self.roles.__contains__):
            words, before = list(run), ends[-1] if ends else -1
            ends += [before + len(self.encode_graph(" ".join(words[: n + 1]))) for n in range(len(words))]
        return ends

    def decode(self, ids: Sequence[int]) -> str:
        """Give the text of a sentence or a graph, on one line."""
        parts: list[str] = []
        for are_roles, run in groupby(ids, self._role_names.__contains__):
            tokens = list(run)
            parts += map(self._role_names.__getitem__, tokens) if are_roles else [self._text.decode(tokens)]
        return " ".join(" ".join(parts).split())
