import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import make_tokenizer, starter_rows

from amr2text.models.vocabulary import Vocabulary, add_tokens, roles_in


@pytest.fixture(scope="module")
def vocabulary():
    tokenizer = make_tokenizer()
    add_tokens(tokenizer, ["<|text|>", ":ARG1", ":ARG0", ":ARG0-of", ":mod", ":op1"])
    return Vocabulary(tokenizer)


def test_a_known_role_is_one_token(vocabulary):
    roles = [id_ for id_ in vocabulary.encode_graph("( a :ARG0-of b :ARG0 c )") if id_ in vocabulary.special]
    assert roles == [vocabulary.roles[":ARG0-of"], vocabulary.roles[":ARG0"]]


@pytest.mark.parametrize("graph", ["a :ARG1-of b", "a :mode b", "a :op10 b", '"the :mod role"', "<|text|>"])
def test_only_whole_roles_match(vocabulary, graph):
    assert not vocabulary.special.intersection(vocabulary.encode_graph(graph))


@given(
    st.lists(st.sampled_from([":mod", "<|text|>", "</s>", "<s>", "Łąkowo", "1204.75", "a", "."]), min_size=1)
)
def test_a_sentence_stays_text(vocabulary, words):
    ids = vocabulary.encode_text(" ".join(words))
    assert not vocabulary.special.intersection(ids)
    assert vocabulary.decode(ids) == " ".join(words)


@pytest.mark.parametrize("form", ["penman", "dfs", "no-edges", "nodes", "bracketed"])
def test_graphs_go_there_and_back(vocabulary, form):
    graphs = [row[form] for row in starter_rows("dev")]
    assert [vocabulary.decode(vocabulary.encode_graph(graph)) for graph in graphs] == graphs


def test_roles_come_from_the_graphs_that_are_given():
    assert roles_in([":root want :ARG0 boy", ":root go :ARG4 town"]) == [":ARG0", ":ARG4", ":root"]
