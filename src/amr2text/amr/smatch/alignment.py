"""Find the best alignment of two graphs' variables: bound it first, and solve the ILP only if need be.

Every limit counts work, never time, so a result does not depend on the machine's speed.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linear_sum_assignment, milp
from scipy.sparse import coo_array

from amr2text.amr.smatch.problem import Indices, Problem, Weights, formulate, size
from amr2text.amr.smatch.triples import Triple, Triples

MAX_SIZE = 1_000_000
"""Past this `problem.size`, variables are only paired by concept."""

MAX_STEPS = 200
"""Subgradient steps before the ILP takes over."""

MAX_ILP_WORK = 50_000
"""Past this `_ilp_work`, the ILP is not tried."""

MAX_ILP_NODES = 500
"""Nodes of the ILP's branch-and-bound tree."""

_PATIENCE = 10  # steps without a better bound, after which the step length is halved
_FRANK_WOLFE_STEPS = 4
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Alignment:
    """Test variables mapped to gold ones, and how many triples then match."""

    mapping: dict[str, str]
    matched: int
    exact: bool
    """Whether no alignment matches more. If not, a work limit was reached."""


def align(test: Triples, gold: Triples) -> Alignment:
    """Align variables one to one, so that the most triples match."""
    if not test or not gold:
        return Alignment({}, 0, exact=True)
    ceiling = min(len(test), len(gold))
    if size(test, gold) > MAX_SIZE:
        mapping = _by_concept(test, gold)
        matched = len(test) - len(unmatched(test, gold, mapping))
        return Alignment(mapping, matched, exact=matched == ceiling)

    problem = formulate(test, gold)
    cells, matched, gap = _bound(problem, ceiling)
    exact = gap == 0
    if not exact and _ilp_work(problem, gap) <= MAX_ILP_WORK:
        solved, exact = _solve(problem)
        if problem.matched(solved) > matched:
            cells, matched = solved, problem.matched(solved)
    rows, columns = list(test.concepts), list(gold.concepts)
    mapping = {rows[cell // len(columns)]: columns[cell % len(columns)] for cell in cells.tolist()}
    return Alignment(mapping, matched, exact)


def unmatched(graph: Triples, other: Triples, mapping: dict[str, str]) -> list[Triple]:
    """List, as written, the triples of `graph` that `other` lacks once `mapping` renames the variables."""
    return [
        written
        for (variable, role, value), written in graph.attributes.items()
        if (mapping.get(variable), role, value) not in other.attributes
    ] + [
        written
        for (source, role, target), written in graph.relations.items()
        if (mapping.get(source), role, mapping.get(target)) not in other.relations
    ]


def _bound(problem: Problem, ceiling: int) -> tuple[Indices, int, int]:
    """Return the best cells that Lagrangian relaxation finds, their count, and how many more might match.

    Each claim gets a price, paid by its pairs of edges to its cell. What is left is a linear assignment:
    its value bounds the optimum from above, and its solution, counted truly, from below. Counts are whole
    numbers, so a gap under 1 is a proof. Subgradient steps move the prices to close the gap.
    """
    worth, claims, cell = problem.worth, problem.claims, problem.cell
    prices = np.full(len(cell), 0.5)
    best, lower, upper = np.empty(0, dtype=np.intp), 0, np.inf
    length, stalled = 1.0, 0
    recent = np.zeros(worth.size)  # a moving average of the solutions
    for step in range(1, MAX_STEPS + 1):
        gain = worth + np.bincount(cell, prices, worth.size).reshape(worth.shape)
        cells = _assignment(gain)
        surplus = 1 - prices[claims].sum(axis=0)  # [pairs]
        bound = gain.take(cells).sum() + np.maximum(surplus, 0).sum()
        for candidate in [cells] if step % _PATIENCE else [cells, *_rounded(problem, recent)]:
            if (matched := problem.matched(candidate)) > lower:
                best, lower = candidate, matched
        upper, stalled = (bound, 0) if bound < upper else (upper, stalled + 1)
        ceiling = min(ceiling, int(upper + _ROUNDING))
        if lower == ceiling:
            break
        if stalled == _PATIENCE:
            length, stalled = length / 2, 0

        x = np.zeros(worth.size)
        x[cells] = 1
        recent += (x - recent) / _PATIENCE
        granted = x[cell]  # [claims]
        # A pair that breaks even may take any y; the mean of its two cells gives the shortest subgradient.
        y = np.where(np.abs(surplus) < _ROUNDING, granted[claims].mean(axis=0), surplus > 0)
        slope = granted - np.bincount(claims.ravel(), np.tile(y, 2), len(cell))
        slope[(prices == 0) & (slope > 0)] = 0
        if not slope.any():
            break
        prices = np.maximum(prices - length * (bound - lower) / np.square(slope).sum() * slope, 0)
    return best, lower, ceiling - lower


def _assignment(gain: Weights) -> Indices:
    rows, columns = linear_sum_assignment(gain, maximize=True)
    cells: Indices = rows * gain.shape[1] + columns
    return cells


def _rounded(problem: Problem, x: Weights) -> Iterator[Indices]:
    """Give alignments near a fractional one, by Frank-Wolfe steps on the true count.

    On unrelated graphs the bound is soon tight, but none of its own solutions reaches it.
    """
    worth, ends = problem.worth, problem.cell[problem.claims]  # [2, pairs]
    for _ in range(_FRANK_WOLFE_STEPS):
        gain = worth + np.bincount(ends.ravel(), x[ends[::-1]].ravel(), worth.size).reshape(worth.shape)
        yield (cells := _assignment(gain))
        x = x / 2
        x[cells] += 0.5


def _ilp_work(problem: Problem, gap: int) -> float:
    """Estimate the ILP's cost beforehand, since HiGHS counts no work within its first node.

    It grows with the pairs of edges, with how many of them compete for a cell, and with the gap to close.
    """
    pairs: int = problem.claims.shape[1]
    return pairs * (pairs / problem.worth.size) * gap


def _solve(problem: Problem) -> tuple[Indices, bool]:
    """Return the best cells that HiGHS finds, and whether they are proven best."""
    height, width = problem.worth.shape
    useful = np.union1d(np.flatnonzero(problem.worth), problem.cell)  # the cells that can earn anything
    pairs, claims = problem.claims.shape[1], len(problem.cell)
    x, y = np.arange(len(useful)), len(useful) + np.arange(pairs)
    # One constraint a claim, then one a test variable, then one a gold variable.
    rows = [np.arange(claims), *problem.claims, claims + useful // width, claims + height + useful % width]
    columns = [np.searchsorted(useful, problem.cell), y, y, x, x]
    values = np.repeat([-1, 1], [claims, 2 * pairs + 2 * len(useful)])
    limits = np.repeat([0, 1], [claims, height + width])
    where = np.array([np.concatenate(rows), np.concatenate(columns)], dtype=np.int32)
    matrix = coo_array((values, tuple(where)), shape=(len(limits), len(useful) + pairs))
    result = milp(
        -np.concatenate([problem.worth.take(useful), np.ones(pairs)]),
        integrality=1,
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(matrix, ub=limits),
        options={"node_limit": MAX_ILP_NODES, "mip_rel_gap": 0},
    )
    return useful[:0] if result.x is None else useful[result.x[x] > 0.5], bool(result.success)


def _by_concept(test: Triples, gold: Triples) -> dict[str, str]:
    """Pair the variables of each concept in written order, in linear time."""
    waiting: dict[str, deque[str]] = defaultdict(deque)
    for variable, concept in gold.concepts.items():
        waiting[concept].append(variable)
    return {
        variable: waiting[concept].popleft()
        for variable, concept in test.concepts.items()
        if waiting[concept]
    }
