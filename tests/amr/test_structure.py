import pytest
from amr_strategies import trees
from hypothesis import given
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path

from amr2text.amr.reader import decode, read
from amr2text.amr.structure import MOST_MEASURED, structure


def edges(text):
    graph = structure(decode(text))
    return graph["labels"], list(zip(graph["sources"], graph["roles"], graph["targets"], strict=True))


def test_a_reentrancy_is_one_node_and_roles_stay_as_written():
    assert edges("(a / and :op1 c :op2 (c / cat :ARG0-of (w / wash-01 :ARG1 c :ARG1 c)))") == (
        ["and", "cat", "wash"],
        [(0, ":op1", 1), (0, ":op2", 1), (1, ":ARG0-of", 2), (2, ":ARG1", 1)],
    )


def test_equal_constants_share_a_node_except_under_polarity_and_mode():
    assert edges("(a / a :quant 2 :polarity - :mod (b / b :quant 2 :polarity -))") == (
        ["a", "b", "2", "-", "-"],
        [(0, ":quant", 2), (0, ":polarity", 3), (0, ":mod", 1), (1, ":quant", 2), (1, ":polarity", 4)],
    )


def test_names_stay_and_wiki_goes():
    assert edges('(c / city :wiki "Port_Elm" :name (n / name :op1 "Port-01"))')[0] == [
        "city",
        "name",
        "Port-01",
    ]


def assert_distances_equal_scipys(tree):
    graph = structure(tree)
    count, ends = len(graph["labels"]), (graph["sources"], graph["targets"])
    adjacent = coo_array(([1] * len(ends[0]), ends), shape=(count, count)).toarray()
    assert graph["distances"] == shortest_path(adjacent, directed=False, unweighted=True).tolist()


@given(trees())
def test_distances_equal_scipys(tree):
    assert_distances_equal_scipys(tree)


@pytest.mark.data
def test_distances_equal_scipys_on_real_graphs(data):
    entries = list(read(data / "bio" / "dev.txt"))
    assert len(entries) == 500
    for entry in entries:
        assert_distances_equal_scipys(entry.tree)


def test_a_huge_graph_gets_no_distances():
    star = structure(decode("(a / and " + " ".join(f":op1 {i}" for i in range(MOST_MEASURED)) + ")"))
    assert len(star["labels"]) == MOST_MEASURED + 1 and star["distances"] is None
