"""The one search: a loop that steps a decoder, and beam search as its way to choose tokens.

B is the number of inputs still at work, K the outputs an input, V the vocabulary.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from amr2text.decoding.top import best_tokens
from amr2text.errors import UserError
from amr2text.models.base import Decoder


@dataclass(frozen=True, slots=True)
class Hypothesis:
    text: str
    log_prob: float
    """The model's, summed over the tokens and the end token."""
    score: float
    """`log_prob` plus the length reward, which an output that runs to the length limit does not get."""
    tokens: int
    finished: bool
    """False if the length limit ended it."""


@dataclass(frozen=True)
class Goal:
    """What the search needs to know besides the model's logits."""

    end: int
    banned: Sequence[int]
    render: Callable[[list[int], int], str]
    """Gives the text of tokens for an input, by its number. Outputs with the same text count as one."""
    limits: Sequence[int]
    """For each input, the most tokens in an output. At least 1."""
    expected: Sequence[int]
    """For each input, the length up to which tokens are rewarded."""
    reward: float = 0.0


class Search(ABC):
    """Steps a decoder until every input has its outputs. Subclasses choose the tokens."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.inputs = list(range(len(goal.limits)))  # which input each row of the batch holds
        self.length = 0

    @abstractmethod
    def choose(self, next_tokens: Tensor, so_far: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Record what ends here, and give tokens, parents and log-probabilities [B, K] of what goes on.

        `so_far` [B, K] has the log-probability of each output, and `next_tokens` [B, K, V] of what follows.
        A slot that holds no output has log-probability -inf.
        """

    @abstractmethod
    def results(self) -> list[list[Hypothesis]]:
        """Each input's outputs."""

    def is_settled(self, input_: int, best_unfinished: float) -> bool:
        """Whether going on cannot change this input's result."""
        return best_unfinished == -math.inf

    @torch.inference_mode()
    def run(self, decoder: Decoder) -> list[list[Hypothesis]]:
        logits = decoder.start()  # [B, 1, V]
        self.history = logits.new_zeros(len(logits), 1, 0, dtype=torch.long)  # [B, K, length]
        log_probs = logits.new_zeros(len(logits), 1, dtype=torch.float32)
        banned = self.history.new_tensor(self.goal.banned)
        while True:
            logits = logits.log_softmax(-1, dtype=torch.float32)
            if logits[..., 0].isnan().any():
                raise UserError(
                    "The model's scores are not numbers, so its weights are damaged. Train it again."
                )
            tokens, parents, log_probs = self.choose(self._restrict(logits, banned), log_probs)
            inherited = self.history.take_along_dim(parents[..., None], dim=1)
            self.history = torch.cat([inherited, tokens[..., None]], dim=2)
            self.length += 1

            best = log_probs.amax(1).tolist()
            rows = _fill_gaps([not self.is_settled(*pair) for pair in zip(self.inputs, best, strict=True)])
            if not rows:
                return self.results()
            if len(rows) < len(self.inputs):
                self.inputs = [self.inputs[row] for row in rows]
                tokens, parents, log_probs = tokens[rows], parents[rows], log_probs[rows]
                self.history = self.history[rows]
                decoder.keep(tokens.new_tensor(rows))
            logits = decoder.step(tokens, parents)

    def _restrict(self, logits: Tensor, banned: Tensor) -> Tensor:
        """No output is empty, holds a banned token or passes its limit."""
        end = self.goal.end
        logits.index_fill_(-1, banned, -math.inf)
        if self.length == 0:
            logits[..., end] = -math.inf
        if full := [row for row, i in enumerate(self.inputs) if self.length >= self.goal.limits[i]]:
            logits[full, :, :end] = logits[full, :, end + 1 :] = -math.inf
        return logits

    def ended(self, ends: Tensor, parents: Tensor, log_probs: Tensor) -> list[tuple[int, int, Hypothesis]]:
        """Give input, slot and hypothesis wherever `ends` is true. All three arguments are [B, slots]."""
        rows, slots = (ends & log_probs.isfinite()).nonzero(as_tuple=True)
        outputs = self.history[rows, parents[rows, slots]].tolist()
        ended = []
        for row, slot, tokens, log_prob in zip(
            rows.tolist(), slots.tolist(), outputs, log_probs[rows, slots].tolist(), strict=True
        ):
            input_ = self.inputs[row]
            finished = self.length < self.goal.limits[input_]
            score = log_prob + finished * self.goal.reward * min(self.length, self.goal.expected[input_])
            hypothesis = Hypothesis(self.goal.render(tokens, input_), log_prob, score, self.length, finished)
            ended.append((input_, slot, hypothesis))
        return ended


class BeamSearch(Search):
    """Finds the `n_best` outputs with distinct texts, best first. A beam of 1 is greedy.

    Finished outputs leave the beam. The length reward is bounded, so the search knows when no
    unfinished output can still win (Huang et al. 2017), and loops gain nothing past the bound.
    """

    def __init__(self, goal: Goal, beam: int, n_best: int) -> None:
        super().__init__(goal)
        self.beam, self.n_best = beam, n_best
        self._found: list[list[Hypothesis]] = [[] for _ in goal.limits]

    def choose(self, next_tokens: Tensor, so_far: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        # K go on, and each parent has one end token.
        log_probs, parents, tokens = best_tokens(next_tokens, so_far, 2 * self.beam)  # [B, 2K]
        ends = tokens == self.goal.end

        in_beam = slice(self.beam)
        for input_, _, new in self.ended(ends[:, in_beam], parents[:, in_beam], log_probs[:, in_beam]):
            ranked = sorted([*self._found[input_], new], key=lambda hypothesis: -hypothesis.score)
            self._found[input_] = distinct(ranked, self.n_best)

        log_probs, order = log_probs.masked_fill(ends, -math.inf).topk(min(self.beam, log_probs.shape[1]))
        return tokens.gather(1, order), parents.gather(1, order), log_probs

    def is_settled(self, input_: int, best_unfinished: float) -> bool:
        found = self._found[input_]
        to_beat = found[-1].score if len(found) == self.n_best else -math.inf
        return best_unfinished + self.goal.reward * self.goal.expected[input_] <= to_beat

    def results(self) -> list[list[Hypothesis]]:
        return self._found


def distinct(hypotheses: Sequence[Hypothesis], most: int) -> list[Hypothesis]:
    """Keep the first hypothesis of each text, up to `most` of them."""
    first: dict[str, Hypothesis] = {}
    for hypothesis in hypotheses:
        first.setdefault(hypothesis.text, hypothesis)
    return list(first.values())[:most]


def _fill_gaps(stays: Sequence[bool]) -> list[int]:
    """List the rows that stay, moving as few as possible: the last ones fill the gaps.

    >>> _fill_gaps([True, False, True, True, False, True])
    [0, 5, 2, 3]
    """
    count = sum(stays)
    last = (row for row in range(count, len(stays)) if stays[row])
    return [row if stays[row] else next(last) for row in range(count)]
