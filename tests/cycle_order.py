"""The order in which GPT-too's rescoring puts one graph's results."""

from amr2text.rescoring.mix import ranked
from amr2text.settings.rescoring import CYCLE


def ranking(results):
    rows = [{"rank": rank, "smatch": result.smatch} for rank, result in enumerate(results)]
    return [row["rank"] for row in ranked(rows, CYCLE)]


def choose(results):
    return ranking(results)[0]
