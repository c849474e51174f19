import pytest
from amr_strategies import canonical, chain, trees
from hypothesis import given, settings
from hypothesis import strategies as st

from amr2text.amr.linearise import bracketed, encode
from amr2text.amr.reader import decode, read
from amr2text.amr.restore import Parse, restore, restore_penman
from amr2text.amr.syntax import MAX_CHARACTERS, MAX_DEPTH


@settings(max_examples=200)
@given(trees())
def test_both_forms_go_there_and_back(tree):
    parse = restore(bracketed(tree))
    assert (parse.status, parse.reason) == ("ok", "")
    assert canonical(parse.tree) == canonical(tree)
    assert restore_penman(encode(tree)) == Parse("ok", tree, "")


@pytest.mark.parametrize(
    "case", ["mode-word-as-concept", "names-and-numbers", "long-graph", "unstable-score.a"]
)
def test_cases_survive_the_bracketed_form(cases, case):
    for entry in read(cases / f"{case}.amr"):
        assert canonical(restore(bracketed(entry.tree)).tree) == canonical(entry.tree)


@pytest.mark.parametrize(
    "text",
    [
        '(go-02:ARG0boy:polarity-:quant5:ARG1-of(boy_1:op1"Port Elm"))',
        ' (  go -02 : ARG0 boy :polarity - :quant 5\n:ARG1 -of ( boy _1 :op1 " Port Elm " ) ) ',
    ],
)
def test_spacing_needs_no_repair(text):
    graph = '(g / go-02 :ARG0 (b / boy) :polarity - :quant 5 :ARG1-of (b2 / boy :op1 "Port Elm"))'
    assert restore(text) == Parse("ok", decode(graph), "")


@pytest.mark.parametrize(
    ("text", "graph", "reason"),
    [
        ("( go :ARG0 ( boy :mod", "(g / go :ARG0 (b / boy))", 'missing ")"'),
        ("( go :ARG0 boy ) ) :time now )", "(g / go :ARG0 (b / boy) :time (n / now))", "too many"),
        ("go :ARG0 boy )", "(g / go :ARG0 (b / boy))", 'missing "("'),
        ("( ( go ) )", "(g / go)", '"(" too many'),
        ("Graph ( go )", "(g / go)", "before the graph"),
        ("( go :ARG0 :ARG1 boy girl )", "(g / go :ARG1 (b / boy))", "stray token"),
        ("( go ) ( stay :ARG0 boy )", "(g / go)", "no role"),
        ("( go :ARG0 ( ) )", "(g / go)", "no concept"),
        ("( go :ARG0 ( :quant 2 ) )", "(g / go :ARG0 (t / thing :quant 2))", '"thing"'),
        ('( name :op1 "Port :op2 "Elm" )', '(n / name :op1 "Port" :op2 "Elm")', "quotes"),
        ('( name :op1 "Por', '(n / name :op1 "Por")', "quotes"),
        ("( date :time 16:30 )", '(d / date :time "16:30")', "quotes"),
        ("( and" + " :op1 ( boy :quant 2 )" * 50, "(a / and :op1 (b / boy :quant 2))", "repeated"),
        (
            "( and :op1 ( boy :quant 1 ) :op2 ( boy :quant 2 ) )",
            "(a / and :op1 (b / boy :quant 1) :op2 (b2 / boy :quant 2))",
            "one label",
        ),
    ],
)
def test_repairs_of_the_bracketed_form(text, graph, reason):
    parse = restore(text)
    assert (parse.status, encode(parse.tree)) == ("repaired", graph)
    assert reason in parse.reason


@pytest.mark.parametrize(
    ("text", "graph", "reason"),
    [
        ("# ::snt Go (now)\n(g / go~e.1 :ARG0 (b / boy", "(g / go :ARG0 (b / boy))", 'missing ")"'),
        ("(g / go :ARG0 (b / boy)) :ARG1 b)", "(g / go :ARG0 (b / boy) :ARG1 b)", "too many"),
        ("(g / go :ARG0 (b / boy) :ARG1 (b / boy))", "(g / go :ARG0 (b / boy) :ARG1 b)", "re-entrancy"),
        (
            "(p / pear :op1 (p / plum) :op2 (p2 / pie) :op3 p)",
            "(p / pear :op1 (p3 / plum) :op2 (p2 / pie) :op3 p)",
            'renamed variable "p"',
        ),
        ("(g / go :ARG0 x9 :polarity -)", "(g / go :polarity -)", "undeclared"),
        ("(g / go :ARG0 (boy))", "(g / go :ARG0 (b / boy))", "variable"),
        ("(g / go :ARG0 (x / :quant 2))", "(g / go :ARG0 (t / thing :quant 2))", '"thing"'),
        ("(g / go :quant 1/2)", '(g / go :quant "1/2")', "quotes"),
        ("(g / go : mod 5)", "(g / go :mod 5)", "role has no name"),
    ],
)
def test_repairs_of_penman(text, graph, reason):
    parse = restore_penman(text)
    assert (parse.status, encode(parse.tree)) == ("repaired", graph)
    assert reason in parse.reason


def test_case_variable_declared_twice(cases):
    parse = restore_penman((cases / "variable-declared-twice.amr").read_text())
    assert (parse.status, encode(parse.tree)) == ("repaired", "(a / and :op1 (p / pear) :op2 (p2 / plum))")


def test_case_runaway_nesting(cases):
    parse = restore_penman((cases / "runaway-nesting.amr").read_text())
    assert (parse.status, parse.tree) == ("failed", None)
    assert f"limit of {MAX_DEPTH}" in parse.reason


@pytest.mark.parametrize("function", [restore, restore_penman])
@pytest.mark.parametrize(
    "text",
    ["", "The boy went.", "( )", ") :ARG0", "(" * 5000, "( a / b :mod " * 5000, "(" + "x" * MAX_CHARACTERS],
    ids=lambda text: text[:14],
)
def test_failure_is_a_value_and_never_a_dummy(function, text):
    parse = function(text)
    assert (parse.status, parse.tree) == ("failed", None)
    assert parse.reason


def test_the_deepest_valid_graph_is_restored():
    tree = decode(chain(MAX_DEPTH))
    assert canonical(restore(bracketed(tree)).tree) == canonical(tree)


@given(trees(), st.data())
def test_output_cut_anywhere_after_its_first_concept_is_still_a_graph(tree, data):
    text = bracketed(tree)
    parse = restore(text[: data.draw(st.integers(len(tree.node[1][0][1]) + 2, len(text) - 1))])
    assert parse.status == "repaired"
    assert parse.tree.node[1][0] == tree.node[1][0]


TOKENS = [
    *'(()))/:"“\\#~ \n-5',
    "( a",
    "(a / b",
    "(c / d",
    ":op1",
    ":mode",
    "a",
    "c",
    "a_1",
    "_1",
    '"x"',
    "~e.1",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(TOKENS) | st.text(max_size=2), max_size=30), st.sampled_from(["", " "]))
def test_any_tokens_give_a_valid_graph_or_a_reason(tokens, space):
    for parse in restore(space.join(tokens)), restore_penman(space.join(tokens)):
        assert (parse.status == "ok") == (parse.reason == "")
        assert (parse.status == "failed") == (parse.tree is None)
        if parse.tree is not None:
            assert decode(encode(parse.tree)) == parse.tree
