import pytest
from amr_strategies import trees
from hypothesis import given
from hypothesis import strategies as st

from amr2text.amr.linearise import encode
from amr2text.amr.reader import decode, read
from amr2text.amr.shorten import shorten

GRAPH = "(s / see-01 :ARG0 (c / city :wiki - :mod (o / old) :polarity -) :ARG1 o :quant 2 :polarity -)"


@pytest.mark.parametrize(
    ("room", "graph", "how"),
    [
        (93, GRAPH, ""),
        (92, GRAPH.replace(" :wiki -", ""), "dropped :wiki"),
        (
            84,
            "(s / see-01 :ARG0 (c / city :polarity -) :quant 2 :polarity -)",
            "dropped :wiki and the 1 deepest of 3 nodes",
        ),
        (40, "(s / see-01 :quant 2 :polarity -)", "dropped :wiki and the 2 deepest of 3 nodes"),
        (
            0,
            "(s / see-01 :polarity -)",
            "dropped :wiki and the 2 deepest of 3 nodes and 1 of the root's 1 constants",
        ),
    ],
)
def test_order_of_dropping(room, graph, how):
    short, said = shorten(decode(GRAPH), lambda tree: len(encode(tree)) <= room)
    assert (encode(short), said) == (graph, how)


def test_a_question_stays_a_question():
    tree = decode("(g / go-02 :ARG0 (b / boy) :polarity (a / amr-unknown))")
    assert encode(shorten(tree, lambda _: False)[0]) == "(g / go-02 :polarity (a / amr-unknown))"


def test_case_long_graph_keeps_its_negation_with_few_calls(cases):
    (entry,) = read(cases / "long-graph.amr")
    calls = []

    def fits(tree):
        calls.append(tree)
        return len(tree.nodes()) <= 30

    short, how = shorten(entry.tree, fits)
    assert how == "dropped the 53 deepest of 83 nodes"
    assert encode(short).endswith(":ARG1 (f / ferry) :polarity -)")
    assert len(calls) <= 8


@given(trees(), st.integers(1, 8))
def test_the_result_is_a_valid_part_that_keeps_negation(tree, room):
    whole = encode(tree)
    short, how = shorten(tree, lambda part: len(part.nodes()) <= room)
    assert encode(tree) == whole
    assert decode(encode(short)) == short
    assert (how == "") == (len(tree.nodes()) <= room)
    before = dict(tree.nodes())
    for variable, branches in short.nodes():
        assert branches[0] == before[variable][0]
        assert ((":polarity", "-") in branches) == ((":polarity", "-") in before[variable])
        assert {target for _, target in branches if isinstance(target, str)} & set(before) <= set(
            dict(short.nodes())
        )
    if ":polarity (" not in whole:
        assert len(short.nodes()) == min(room, len(before))
