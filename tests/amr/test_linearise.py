import penman
import pytest
from amr_strategies import trees
from hypothesis import given

from amr2text.amr.linearise import FORMS, encode, strip_sense, without_wiki
from amr2text.amr.reader import decode

GRAPH = (
    '(w / want-01 :ARG1 (g / go-02 :ARG0 b :polarity - :ARG4 (c / city :wiki "Port_Elm" '
    ':name (n / name :op1 "Ki-moon"))) :ARG0 (b / boy :poss (b2 / boy) :quant -5))'
)
EXPECTED = {
    "penman": GRAPH,
    "compact": '( want :1 ( go :0 boy :polarity - :4 city "Ki-moon" ) :0 ( boy :poss boy :quant -5 ) )',
    "pointers": "( <R0> want-01 :ARG1 ( <R1> go-02 :ARG0 <R4> :polarity - :ARG4 ( <R2> city "
    ':name ( <R3> name :op1 "Ki-moon" ) ) ) :ARG0 ( <R4> boy :poss ( <R5> boy ) :quant -5 ) )',
    "no-edges": '(w / want-01 (g / go-02 b - (c / city "Port_Elm" (n / name "Ki-moon"))) '
    "(b / boy (b2 / boy) -5))",
    "dfs": ":root want :ARG1 go :polarity - :ARG0 boy :quant -5 :ARG4 city :wiki Port Elm "
    ":name name :op1 Ki-moon :ARG0 boy :quant -5 :poss boy",
    "nodes": "want go - boy -5 city Port Elm name Ki-moon boy -5 boy",
    "bracketed": "( want-01 :ARG1 ( go-02 :ARG0 boy :polarity - :ARG4 ( city "
    ':name ( name :op1 "Ki-moon" ) ) ) :ARG0 ( boy :poss boy_1 :quant -5 ) )',
}


@pytest.mark.parametrize("form", FORMS)
def test_known_forms(form):
    assert FORMS[form](decode(GRAPH)) == EXPECTED[form]


@pytest.mark.parametrize(
    ("concept", "stripped"),
    [
        ("have-org-role-91", "have-org-role"),
        ("image-101", "image"),
        ("-12", "-12"),
        ("3-15", "3-15"),
        ("b-2", "b-2"),
    ],
)
def test_only_senses_are_stripped(concept, stripped):
    assert strip_sense(concept) == stripped


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        ("(r / rain-01)", "( rain-01 )"),
        ("(a / x :mode expressive :mod (e / expressive))", "( x :mode expressive :mod expressive )"),
        ("(a / x :mode (e / expressive) :mod (n / 7))", "( x :mode ( expressive ) :mod ( 7 ) )"),
        ("(a / x :op1 (b / x) :op2 (c / x_1))", "( x :op1 x_1 :op2 x_1_0 )"),
        ("(n / name :op1 Elm)", '( name :op1 "Elm" )'),
        ("(a / x :ARG1 (c / city :wiki -) :ARG1 c)", "( x :ARG1 city )"),
    ],
)
def test_bracketed_is_short_and_unambiguous(graph, expected):
    assert FORMS["bracketed"](decode(graph)) == expected


def test_without_wiki_leaves_its_argument_alone():
    tree = decode(GRAPH)
    assert encode(without_wiki(tree)) == GRAPH.replace(' :wiki "Port_Elm"', "")
    assert encode(tree) == GRAPH


@given(trees())
def test_encode_equals_penman(tree):
    assert encode(tree) == penman.format(tree, indent=None)


def test_a_shared_name_node_names_both():
    graph = '(a / and :op1 (p / person :name (n / name :op1 "Jo")) :op2 (c / city :name n))'
    assert FORMS["compact"](decode(graph)) == '( and :op1 person "Jo" :op2 city "Jo" )'
