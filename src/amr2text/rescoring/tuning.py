"""The weights of a mix, by minimum risk training on dev (Smith and Eisner 2006).

The objective is the BLEU of the statistics that are expected when each graph's candidate is drawn by
the softmax of its weighted scores. It is smooth, so a few hundred sentences do not overfit it.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from amr2text.metrics.pooled import pooled
from amr2text.rescoring.mix import Scored
from amr2text.settings.rescoring import ScoreName, Weights

FLAG_COST = 0.5
"""The BLEU that is given for one flagged sentence less in a hundred, if `fidelity` is in the mix."""
_SHRINKAGE = 0.005
"""The BLEU that a weight costs, for each square of its score's spread among a graph's candidates."""


def tune(
    candidates: Sequence[Sequence[Scored]], statistics: NDArray[np.float64], names: Sequence[ScoreName]
) -> Weights:
    """Weigh the named scores, none but `length` below 0. `statistics` has BLEU's for every candidate."""
    if not names:
        return {}
    sizes = np.array([len(each) for each in candidates])
    starts, graph = sizes.cumsum() - sizes, np.arange(len(sizes)).repeat(sizes)
    rows = [candidate for each in candidates for candidate in each]
    scores = np.array([[row[name] for name in names] for row in rows], dtype=float)  # [N, scores]
    scores -= (np.add.reduceat(scores, starts) / sizes[:, None])[graph]
    spread = np.where(scores.std(0) > 1e-9, scores.std(0), 1)
    flagged = np.array(["fidelity" in names and row["fidelity"] < 0 for row in rows])

    def risk(weights: NDArray[np.float64]) -> float:
        totals = scores @ (weights / spread)
        odds = np.exp(totals - np.maximum.reduceat(totals, starts)[graph])
        chances = odds / np.add.reduceat(odds, starts)[graph]
        costs = FLAG_COST * 100 * (chances @ flagged) / len(sizes) + _SHRINKAGE * (weights @ weights)
        return float(costs - pooled("bleu", chances @ statistics))

    bounds = [(None if name == "length" else 0, None) for name in names]
    best = minimize(risk, [float(name != "length") for name in names], bounds=bounds).x / spread
    return {name: round(float(weight), 4) for name, weight in zip(names, best, strict=True)}
