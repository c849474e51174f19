"""Sentences to graphs, with a model that has `task: parse`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from amr2text.amr.restore import Parse, restore
from amr2text.decoding.batching import decode
from amr2text.decoding.packed import load_for_decoding
from amr2text.models.base import Model, Source
from amr2text.models.manifest import read_manifest
from amr2text.settings.decoding import GREEDY, DecodeSettings
from amr2text.text.jamr import tokenize


@dataclass(frozen=True)
class ModelParser:
    model: Model
    settings: DecodeSettings = GREEDY

    @classmethod
    def load(cls, folder: Path, device: str | None = None) -> Self:
        manifest = read_manifest(folder, "parse")
        return cls(load_for_decoding(folder, manifest, device), manifest.decode)

    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        """Give one parse a sentence, in order. A parse that fails says why."""
        parses: dict[int, Parse] = {}
        sources: dict[int, Source] = {}
        for index, sentence in enumerate(sentences):
            source = self.model.encode_source(self._as_trained(sentence))
            if not sentence.strip():
                parses[index] = Parse("failed", None, "the sentence is empty")
            elif not self.model.fits(len(source)):
                parses[index] = Parse("failed", None, f"its {len(source)} tokens pass the parser's window")
            else:
                sources[index] = source
        found = decode(self.model, list(sources.values()), self.settings, self.model.decode_target, 1)
        parses |= {index: restore(outputs[0].text) for index, outputs in zip(sources, found, strict=True)}
        return [parses[index] for index in range(len(sentences))]

    def _as_trained(self, sentence: str) -> str:
        settings = self.model.settings
        text = tokenize(sentence) if settings.targets == "tokenised" else sentence.strip()
        return text if settings.cased else text.lower()
