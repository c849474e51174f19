"""The search on tiny known distributions, against enumeration."""

import functools
import itertools
import math
import random
from collections import Counter

import pytest
import torch

from amr2text.decoding.sampling import NucleusSampling
from amr2text.decoding.search import BeamSearch, Goal
from amr2text.errors import UserError

END, A, B, C = range(4)


class TableDecoder:
    """Steps functions from a prefix to the next token's probabilities, one an input."""

    def __init__(self, tables):
        self.tables, self.prefixes, self.steps = tables, [[()] for _ in tables], 0

    def start(self):
        rows = [
            [table(prefix) for prefix in row] for table, row in zip(self.tables, self.prefixes, strict=True)
        ]
        return torch.tensor(rows).log() + 3.0  # logits are not normalised

    def step(self, tokens, parents):
        self.steps += 1
        self.prefixes = [
            [(*row[parent], token) for token, parent in zip(new, old, strict=True)]
            for row, new, old in zip(self.prefixes, tokens.tolist(), parents.tolist(), strict=True)
        ]
        return self.start()

    def keep(self, inputs):
        self.tables = [self.tables[i] for i in inputs]
        self.prefixes = [self.prefixes[i] for i in inputs]


def random_table(seed):
    @functools.cache
    def table(prefix):
        rng = random.Random(f"{seed}{prefix}")
        weights = [rng.random() ** 2 + 0.01 for _ in range(4)]
        return [weight / sum(weights) for weight in weights]

    return table


def fixed_table(known):
    return lambda prefix: known.get(prefix, [1.0, 0.0, 0.0, 0.0])


def spell(tokens, _input=None):
    return "".join(" abc"[token] for token in tokens)


def goal(limits, **changes):
    return Goal(**{"end": END, "banned": [], "render": spell, "limits": limits, "expected": limits} | changes)


def enumerate_outputs(table, limit, reward=0.0, expected=0, tokens=(A, B, C)):
    """Every output with its score, best first."""
    scored = {}
    for length in range(1, limit + 1):
        for output in itertools.product(tokens, repeat=length):
            log_prob = sum(math.log(table(output[:i])[token]) for i, token in enumerate((*output, END)))
            scored[spell(output)] = log_prob + reward * min(length, expected) * (length < limit)
    return sorted(scored.items(), key=lambda item: -item[1])


def beam(tables, width, n_best=None, limit=4, **changes):
    search = BeamSearch(goal([limit] * len(tables), **changes), width, n_best or width)
    return search.run(TableDecoder(tables))


def assert_same(found, wanted):
    assert [hypothesis.text for hypothesis in found] == [text for text, _ in wanted]
    assert [hypothesis.score for hypothesis in found] == pytest.approx([s for _, s in wanted], abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("reward", "expected"), [(0.0, 4), (1.2, 4), (2.0, 2)])
@pytest.mark.parametrize("n_best", [1, 7])
def test_a_wide_beam_equals_brute_force(seed, reward, expected, n_best):
    table = random_table(seed)
    (found,) = beam([table], 108, n_best, reward=reward, expected=[expected])
    assert_same(found, enumerate_outputs(table, 4, reward, expected)[:n_best])


@pytest.mark.parametrize("seed", range(12))
def test_a_narrow_beam_gives_k_distinct_outputs_with_true_scores(seed):
    table = random_table(seed)
    (found,) = beam([table], 3)
    chosen = {hypothesis.text for hypothesis in found}
    assert len(chosen) == 3
    assert_same(found, [pair for pair in enumerate_outputs(table, 4) if pair[0] in chosen])


@pytest.mark.parametrize("seed", range(12))
def test_a_beam_of_one_is_greedy(seed):
    table, output = random_table(seed), ()
    while len(output) < 6:
        token = max(range(0 if output else 1, 4), key=table(output).__getitem__)
        if token == END:
            break
        output += (token,)
    assert beam([table], 1, limit=6)[0][0].text == spell(output)


GARDEN_PATH = fixed_table({(): [0, 0.6, 0.4, 0], (A,): [0.4, 0.3, 0.3, 0], (B,): [0.9, 0.1, 0, 0]})


def test_a_beam_finds_what_greedy_misses():
    assert_same(beam([GARDEN_PATH], 1)[0], [("a", math.log(0.24))])
    assert_same(beam([GARDEN_PATH], 2)[0], [("b", math.log(0.36)), ("a", math.log(0.24))])


def test_the_reward_buys_length_and_leaves_the_log_probability_alone():
    best = beam([GARDEN_PATH], 4, reward=1.0)[0][0]
    assert (best.tokens, best.log_prob) == (2, pytest.approx(math.log(0.18)))


def test_a_loop_gains_nothing_past_the_expected_length():
    best = beam([lambda _: [0.3, 0.7, 0, 0]], 2, limit=50, reward=2.0, expected=[3])[0][0]
    assert best.text == "aaa"


def test_the_search_stops_once_nothing_can_win():
    decoder = TableDecoder([lambda prefix: [0.9, 0.1, 0, 0] if prefix else [0, 1.0, 0, 0]])
    BeamSearch(goal([1000]), 2, 2).run(decoder)
    assert decoder.steps == 2


def test_outputs_with_one_text_count_once():
    table = random_table(3)
    (found,) = beam([table], 108, 5, render=lambda tokens, _: spell(tokens).replace("b", "a"))
    best = {}
    for text, score in enumerate_outputs(table, 4):
        best.setdefault(text.replace("b", "a"), score)
    assert_same(found, list(best.items())[:5])


def test_banned_tokens_never_appear():
    table = random_table(5)
    assert_same(beam([table], 108, 6, banned=[B])[0], enumerate_outputs(table, 4, tokens=(A, C))[:6])


def test_an_output_that_the_limit_ended_says_so():
    (found,) = beam([lambda _: [0.01, 0.99, 0, 0]], 1, limit=5)
    assert [(h.text, h.finished) for h in found] == [("aaaaa", False)]


def test_there_may_be_fewer_outputs_than_beams():
    assert [h.text for h in beam([fixed_table({(): [0, 0.7, 0.3, 0]})], 9)[0]] == ["a", "b"]


@pytest.mark.parametrize("width", [1, 2, 5])
def test_batching_changes_no_result(width):
    tables, limits = [random_table(seed) for seed in range(9)], [3, 9, 1, 5, 2, 8, 8, 4, 6]
    together = BeamSearch(goal(limits, reward=0.9), width, width).run(TableDecoder(tables))
    for table, limit, found in zip(tables, limits, together, strict=True):
        assert_same(found, [(h.text, h.score) for h in beam([table], width, limit=limit, reward=0.9)[0]])


def test_scores_that_are_not_numbers_stop_the_search():
    with pytest.raises(UserError, match="not numbers"):
        beam([lambda _: [math.nan] * 4], 2)


def sample(tables, top_p, samples, temperature=1.0, seeds=None):
    seeds = seeds or [[index] for index in range(len(tables))]
    return NucleusSampling(goal([4] * len(tables)), top_p, temperature, samples, seeds).run(
        TableDecoder(tables)
    )


@pytest.mark.parametrize(
    ("top_p", "temperature", "shares"),
    [
        (1.0, 1.0, {"a": 0.5, "b": 0.3, "c": 0.2}),
        (0.7, 1.0, {"a": 0.625, "b": 0.375}),
        (0.4, 1.0, {"a": 1.0}),
        (1.0, 0.5, {"a": 25 / 38, "b": 9 / 38, "c": 4 / 38}),
    ],
)
def test_samples_follow_the_nucleus(top_p, temperature, shares):
    (found,) = sample([fixed_table({(): [0, 0.5, 0.3, 0.2]})], top_p, 4000, temperature)
    counts = Counter(hypothesis.text for hypothesis in found)
    assert {text: count / 4000 for text, count in counts.items()} == pytest.approx(shares, abs=0.025)


def test_a_sample_has_the_models_log_probability_whatever_the_batch():
    tables = [random_table(seed) for seed in range(5)]
    for index, found in enumerate(sample(tables, 0.9, 6)):
        true = dict(enumerate_outputs(tables[index], 4))
        (alone,) = sample([tables[index]], 0.9, 6, seeds=[[index]])
        assert len(found) == 6
        assert_same(found, [(hypothesis.text, true[hypothesis.text]) for hypothesis in alone])
