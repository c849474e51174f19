"""A trained model, loaded."""

import logging
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import penman
import torch
from pydantic import ValidationError

from amr2text.amr.restore import Parse
from amr2text.api import inputs
from amr2text.api.inputs import Graph
from amr2text.decoding.generator import generate
from amr2text.decoding.packed import load_for_decoding
from amr2text.decoding.parser import ModelParser
from amr2text.errors import UserError
from amr2text.models.hub import folder_of
from amr2text.models.manifest import read_manifest
from amr2text.rescoring import mix
from amr2text.rescoring.parsers import Channel, Parser
from amr2text.rescoring.tuned import read_tuned
from amr2text.settings.decoding import DecodeSettings
from amr2text.settings.rescoring import CYCLE, FROM_PARSER, Weights
from amr2text.text.markup import clean

_LOADING = threading.Lock()
"""transformers patches torch while it loads."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Candidate:
    """One of a graph's sentences."""

    sentence: str
    log_prob: float
    score: float
    """`log_prob` plus the length reward."""
    finished: bool
    """False if the length limit ended the sentence."""
    shortened: str
    """How the graph was made to fit the model's window. Empty if it fitted."""
    parse: Parse | None = None
    smatch: float | None = None
    """F1 of the parse against the graph, from 0 to 1. Both are None unless the choice used them."""
    scores: Mapping[str, float] = field(default_factory=dict)
    """The scores that chose among the candidates, by name, and their weighted `total`."""


def load(folder: str | Path, device: str | None = None, *, revision: str | None = None) -> "LoadedModel":
    """Load a model folder, or a Hugging Face repository such as `owner/model`, at a `revision` of it.

    By default it runs on the GPU where there is one.
    """
    return LoadedModel(folder_of(folder, revision), device)


class LoadedModel:
    """A trained generator or parser. Several threads may call it at once."""

    def __init__(self, folder: Path, device: str | None = None) -> None:
        self.folder = folder
        self._manifest = read_manifest(folder)
        self._tuned = read_tuned(folder)
        with _LOADING, torch.random.fork_rng(devices=[]):  # a network starts out with random weights
            self._model = load_for_decoding(folder, self._manifest, device)

    def generate(
        self, graphs: Iterable[Graph], *, parser: Parser | None = None, rescore: bool = True, **decode: Any
    ) -> list[str]:
        """Give one sentence a graph.

        A beam is rescored with the weights that were tuned for the model, if it has any. Else a `parser`
        chooses the candidate whose parse matches best.

        `decode` takes a system's settings, such as `beam=10` or `top_p=0.9`.
        """
        if "n_best" in decode:
            raise UserError("`generate` gives one sentence a graph. For several, call `candidates`.")
        best = [found[0] for found in self.candidates(graphs, 1, parser=parser, rescore=rescore, **decode)]
        for number, candidate in enumerate(best, 1):
            for notice in notices(candidate):
                log.warning("graph %d: %s", number, notice)
        return [candidate.sentence for candidate in best]

    def candidates(
        self,
        graphs: Iterable[Graph],
        n_best: int,
        *,
        parser: Parser | None = None,
        rescore: bool = True,
        **decode: Any,
    ) -> list[list[Candidate]]:
        """Give up to `n_best` distinct sentences a graph, best first."""
        self._require("generate")
        if isinstance(parser, str | Path):
            raise UserError(f'parser: load it first, as in parser=amr2text.load("{parser}").')
        settings = self._decoding(n_best, decode, rescored=parser is not None)
        as_tuned = rescore and settings.beam > 1 and decode.get("length_reward") is None
        weights, parser = self._rescoring(as_tuned, parser)
        trees = inputs.trees(graphs)
        found = [
            [
                {"sentence": h.text, "log_prob": h.log_prob, "score": h.score, "finished": h.finished}
                | {"shortened": each.shortened}
                for h in each.hypotheses
            ]
            for each in generate(self._model, trees, settings, None if weights else n_best)
        ]
        mix.add_scores(trees, found, weights, parser)
        return [[_candidate(row, weights) for row in mix.ranked(rows, weights)[:n_best]] for rows in found]

    def _rescoring(self, as_tuned: bool, parser: Parser | None) -> tuple[Weights, Parser | None]:
        """Give the weights that are not zero, and the parser that they need."""
        if self._tuned is None or not as_tuned:
            return CYCLE if parser else {}, parser
        if parser is None and self._manifest.model.does("parse"):
            parser = self
        tuned = self._tuned.weights if parser else self._tuned.without_parser
        weights = {name: weight for name, weight in tuned.items() if weight}
        if parser is None or parser is self:
            return weights, parser
        suits = FROM_PARSER.intersection(tuned) and ("channel" not in weights or isinstance(parser, Channel))
        return weights if suits else CYCLE, parser

    def parse(self, sentences: Iterable[str]) -> list[Parse]:
        """Give one parse a sentence: its status, its `penman.Tree` unless it failed, and the reason."""
        return self._parser().parse([clean(sentence) for sentence in inputs.texts(sentences)])

    def log_probs(self, pairs: Sequence[tuple[str, penman.Tree]]) -> list[float | None]:
        """Give a parser's log p(graph | sentence) for each pair, or None past its window."""
        return self._parser().log_probs(pairs)

    def _parser(self) -> ModelParser:
        self._require("parse")
        return ModelParser(self._model.directions()[-1])

    def _require(self, task: Literal["generate", "parse"]) -> None:
        if not self._manifest.model.does(task):
            raise UserError(
                f"{self.folder}: this model's task is to {self._manifest.model.task}, not to {task}."
            )

    def _decoding(self, n_best: int, given: dict[str, Any], *, rescored: bool) -> DecodeSettings:
        """The folder's defaults with the caller's changes, wide enough for `n_best`."""
        defaults = (self._tuned or self._manifest).decode.model_dump()
        if given.get("top_p") is None:
            defaults["beam"] = max(defaults["beam"], n_best)
        else:
            samples = max(defaults["beam"], n_best) if rescored else n_best
            defaults |= {"beam": 1, "length_reward": None, "samples": samples}
        try:
            settings = DecodeSettings.model_validate(defaults | given)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault["msg"].removeprefix("Value error, ")
            raise UserError(": ".join([*map(str, fault["loc"]), f"{cause}."])) from None
        if not 1 <= n_best <= settings.width:
            raise UserError(f"n-best is {n_best}. It must be from 1 to the search's width, {settings.width}.")
        return settings


def notices(candidate: Candidate) -> list[str]:
    """What the reader of a sentence should know about how it came about."""
    return [
        *([f"shortened to fit the model's window: {candidate.shortened}."] if candidate.shortened else []),
        *([] if candidate.finished else ["the sentence was ended by the length limit."]),
    ]


def _candidate(row: mix.Scored, weights: Weights) -> Candidate:
    scores = {name: row[name] for name in weights} | {"total": mix.total(row, weights)} if weights else {}
    return Candidate(
        **{name: value for name, value in row.items() if name in Candidate.__match_args__}, scores=scores
    )
