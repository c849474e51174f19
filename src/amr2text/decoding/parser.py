"""Sentences to graphs, with a model that has `task: parse`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from penman import Tree

from amr2text.amr.linearise import bracketed
from amr2text.amr.restore import Parse, restore
from amr2text.amr.syntax import STRING
from amr2text.decoding.batching import decode
from amr2text.decoding.forcing import log_probs
from amr2text.decoding.generator import as_trained
from amr2text.decoding.packed import load_for_decoding
from amr2text.models.base import Model, Source
from amr2text.models.manifest import read_manifest
from amr2text.settings.decoding import GREEDY
from amr2text.text.respell import restorer


@dataclass(frozen=True)
class ModelParser:
    model: Model

    @classmethod
    def load(cls, folder: Path, device: str | None = None) -> Self:
        manifest = read_manifest(folder, "parse")
        return cls(load_for_decoding(folder, manifest, device).directions()[-1])

    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        """Give one parse a sentence, in order. A parse that fails says why."""
        parses: dict[int, Parse] = {}
        sources: dict[int, Source] = {}
        for index, sentence in enumerate(sentences):
            source = self.model.encode_source(as_trained(self.model, sentence))
            if not sentence.strip():
                parses[index] = Parse("failed", None, "the sentence is empty")
            elif not self.model.fits(len(source)):
                parses[index] = Parse("failed", None, f"its {len(source)} tokens pass the parser's window")
            else:
                sources[index] = source
        found = decode(self.model, list(sources.values()), GREEDY, self.model.decode_target, 1)
        for index, outputs in zip(sources, found, strict=True):
            parses[index] = parse = restore(self._respelled_back(outputs[0].text, sentences[index]))
            if not outputs[0].finished:
                reason = "; ".join(filter(None, ["ended by the length limit", parse.reason]))
                parses[index] = Parse("repaired" if parse.tree else "failed", parse.tree, reason)
        return [parses[index] for index in range(len(sentences))]

    def _respelled_back(self, output: str, sentence: str) -> str:
        """Only names and other strings are copied from the sentence."""
        original = restorer(as_trained(self.model, sentence), self.model.respell)
        return re.sub(STRING, lambda string: original(string[0]), output)

    def log_probs(self, pairs: Sequence[tuple[str, Tree]]) -> list[float | None]:
        """Give log p(graph | sentence) for each pair, or None for a sentence past the parser's window."""
        sources = [self.model.encode_source(as_trained(self.model, sentence)) for sentence, _ in pairs]
        return log_probs(self.model, sources, [bracketed(graph) for _, graph in pairs])
