import pytest

from amr2text.amr.reader import decode
from amr2text.amr.smatch.fine_grained import fine_grained
from amr2text.amr.smatch.score import Score

GOLD = """(w / want-01 :polarity -
    :ARG0 (p / person :wiki - :name (n / name :op1 "Ada"))
    :ARG1 (v / visit-01 :ARG0 p :ARG1 (c / city :wiki "Elm" :name (m / name :op1 "Elm"))))"""
TEST = """(w / want-02
    :ARG0 (p / person :wiki - :name (n / name :op1 "Eve"))
    :ARG1 (v / visit-01 :polarity - :ARG0 p :location (c / town :name (m / name :op1 "Elm"))))"""


def test_all_nine_on_a_worked_example():
    # Gold: the top, 6 concepts, 5 constants and 6 edges. Test lacks one :wiki.
    assert fine_grained(decode(TEST), decode(GOLD)) == {
        "smatch": Score(4 + 2 + 5, 17, 18),
        "unlabeled": Score(4 + 2 + 6, 17, 18),
        "no_wsd": Score(1 + 5 + 2 + 5, 17, 18),
        "concepts": Score(4, 6, 6),
        "named_entities": Score(1, 2, 2),
        "negations": Score(0, 1, 1),
        "wikification": Score(1, 1, 2),
        "reentrancies": Score(2 + 2, 1 + 3 + 2, 1 + 3 + 2),
        "srl": Score(2 + 3, 1 + 3 + 3, 1 + 4 + 4),
    }


@pytest.mark.parametrize(
    ("name", "test", "gold", "counts"),
    [
        ("smatch", "(c / cat)", "(d / dog)", (0, 2, 2)),
        ("smatch", "(a / ant :mod (b / big))", "(a / ant :domain-of (b / big))", (3, 4, 4)),
        ("smatch", "(a / army :consist-of (b / ant))", "(b / ant :consist (a / army))", (3, 4, 4)),
        ("unlabeled", "(a / ant :ARG0-of (b / bite-01))", "(a / ant :mod (b / bite-01))", (4, 4, 4)),
        ("unlabeled", "(w / wash-01 :ARG0 (c / cat) :ARG1 c)", "(w / wash-01 :ARG2 (c / cat))", (4, 5, 4)),
        ("no_wsd", "(r / run-02 :quant 1-2)", "(r / run-13 :quant 1-3)", (2, 3, 3)),
        ("no_wsd", "(r / run)", "(r / run-01)", (0, 2, 2)),
        ("negations", "(g / go-02 :polarity (a / amr-unknown))", "(g / go-02 :polarity -)", (1, 1, 1)),
        ("reentrancies", "(a / ant :ARG0-of (b / bite-01) :ARG0-of (r / run-02))", "(a / ant)", (0, 6, 0)),
        (
            "srl",
            "(a / ant :ARG0-of (b / bite-01))",
            "(b / bite-01 :ARG0 (a / ant) :time (n / now))",
            (4, 4, 4),
        ),
        ("srl", "(s / score-01 :ARG1 3)", "(s / score-01 :ARG1 4)", (2, 3, 3)),
        ("wikification", "(a / ant)", "(a / ant)", (0, 0, 0)),
    ],
)
def test_definitions(name, test, gold, counts):
    assert fine_grained(decode(test), decode(gold))[name] == Score(*counts)


def test_a_graph_scores_one_against_itself_and_a_failed_parse_zero():
    gold = decode(GOLD)
    failed = fine_grained(None, gold)
    for name, score in fine_grained(gold, gold).items():
        assert score.f1 == 1
        assert failed[name] == Score(0, 0, score.gold_triples)
