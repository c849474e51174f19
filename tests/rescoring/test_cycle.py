import pytest
from cycle_order import choose, ranking

from amr2text.amr.reader import decode
from amr2text.amr.restore import restore_penman
from amr2text.amr.smatch import alignment
from amr2text.errors import UserError
from amr2text.rescoring.cycle import rescore
from amr2text.rescoring.parsers import parser_at

RAIN, DRY = "(r / rain-01)", "(r / rain-01 :polarity -)"


class Echo:
    """A parser for sentences that are themselves graphs."""

    def __init__(self):
        self.seen = []

    def parse(self, sentences):
        self.seen += sentences
        return [restore_penman(sentence) for sentence in sentences]


def scores(rescored):
    return [[candidate.smatch for candidate in row] for row in rescored]


@pytest.mark.parametrize("method", ["exact", "package"])
def test_each_distinct_sentence_is_parsed_once_and_scored_against_its_own_graph(method):
    parser = Echo()
    graphs = [decode(DRY), decode(RAIN), decode(RAIN)]
    rescored = rescore(graphs, [[RAIN, DRY, RAIN], [], [RAIN, DRY]], parser, method)
    assert scores(rescored) == [[0.8, 1, 0.8], [], [1, 0.8]]
    assert parser.seen == [RAIN, DRY]


@pytest.mark.parametrize(
    ("candidates", "chosen"),
    [
        ([RAIN, DRY], 1),
        ([RAIN, DRY, "(x / rain-01 :polarity -)"], 1),
        (["()", "(c / cat)"], 1),
        (["()", ""], 0),
    ],
    ids=["highest", "tie", "failure last", "all failed"],
)
def test_choice(candidates, chosen):
    (row,) = rescore([decode(DRY)], [candidates], Echo())
    assert choose(row) == chosen


def test_ranking_keeps_the_models_order_among_equals():
    (row,) = rescore([decode(DRY)], [["()", RAIN, "(x / rain-01)", DRY]], Echo())
    assert ranking(row) == [3, 1, 2, 0]


def test_wiki_is_set_aside_on_both_sides():
    candidates = ["(c / city)", '(c / city :wiki "Oak")']
    assert scores(rescore([decode('(c / city :wiki "Elm")')], [candidates], Echo())) == [[1, 1]]


def test_a_blank_candidate_fails_without_reaching_the_parser():
    parser = Echo()
    (row,) = rescore([decode(RAIN)], [[" ", RAIN]], parser)
    assert [candidate.parse.status for candidate in row] == ["failed", "ok"]
    assert parser.seen == [RAIN]


def test_a_parser_that_loses_a_sentence_is_an_error():
    class Lossy(Echo):
        def parse(self, sentences):
            return super().parse(sentences[1:])

    with pytest.raises(UserError, match="1 parses for 2 sentences"):
        rescore([decode(RAIN)], [[RAIN, DRY]], Lossy())


def test_lower_bounds_are_counted(monkeypatch, caplog):
    monkeypatch.setattr(alignment, "MAX_SIZE", 0)
    rescore([decode(RAIN)], [[RAIN, "(c / cat)"]], Echo())
    assert "work limit on 1 candidates" in caplog.text


def test_a_folder_without_a_parser_is_an_error(tmp_path):
    with pytest.raises(UserError, match=r"neither amr2text\.json nor amrlib_meta\.json"):
        parser_at(tmp_path)
    with pytest.raises(UserError, match="is not a folder"):
        parser_at(tmp_path / "absent")
