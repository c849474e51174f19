import pickle
import re

import penman
import pytest
from amr_strategies import chain, trees
from hypothesis import given, settings
from hypothesis import strategies as st

from amr2text.amr.linearise import FORMS, encode
from amr2text.amr.reader import Entry, Invalid, decode, read, scan
from amr2text.amr.syntax import MAX_CHARACTERS, MAX_DEPTH
from amr2text.errors import UserError

WANT = '(w / want-01 :polarity - :ARG0 (c / city :name (n / name :op1 "Port Elm")) :ARG1 c)'
RAIN = "(r / rain-01)"
CLEAN = f"""# ::id a
# ::snt Port Elm does not want itself.
(w / want-01 :polarity -
   :ARG0 (c / city
      :name (n / name :op1 "Port Elm"))
   :ARG1 c)

# ::id b
# ::snt It rains.
{RAIN}
"""


def items(text):
    return list(scan(text.split("\n"), "f.amr"))


def outline(text):
    """Each graph as PENMAN, or None in the place of a bad one."""
    return [encode(item.tree) if isinstance(item, Entry) else None for item in items(text)]


def test_case_colons_in_sentence(cases):
    (entry,) = read(cases / "colons-in-sentence.amr")
    assert entry.sentence == "Type std::sort now."
    assert ':value "std::sort"' in encode(entry.tree)


def test_case_unicode_line_break(cases):
    sentences = [entry.sentence for entry in read(cases / "unicode-line-break.amr")]
    assert sentences == ["The kettle\x85boiled.", "The lamp\u2028flickered."]


def test_case_stray_quote(cases):
    bad, good = read(cases / "stray-quote.amr", skip_invalid=True)
    assert re.search(r"stray-quote.amr:3: graph r04a: a quotation mark", str(bad))
    assert (good.id, encode(good.tree)) == ("r04b", RAIN)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("variable-declared-twice", 'variable-declared-twice.amr:1: .* variable "p" is declared twice'),
        ("stray-quote", "stray-quote.amr:3: graph r04a"),
        ("runaway-nesting", f"runaway-nesting.amr:1: .* limit of {MAX_DEPTH} levels"),
    ],
)
def test_refused_cases(cases, case, message):
    with pytest.raises(UserError, match=message):
        list(read(cases / f"{case}.amr"))


@pytest.mark.parametrize(
    ("case", "graph"),
    [
        ("curly-quotes", '(c / city :name (n / name :op1 "Port Elm"))'),
        ("node-without-concept", "(w / wash-01 :ARG0 (c / cat) :ARG1 c)"),
        ("alignment-markers.a", "(m / melt-01 :ARG1 (s / snow))"),
        ("repeated-edge", "(r / ring-01 :ARG1 (b / bell) :ARG1 b)"),
    ],
)
def test_accepted_cases(cases, case, graph):
    (entry,) = read(cases / f"{case}.amr")
    assert (entry.id, entry.sentence, encode(entry.tree)) == (f"{case}.1", None, graph)


SAVED = {
    "clean": CLEAN,
    "release header": "# AMR release; corpus: x; number of AMRs: 2 (generated on Mon at 21:45)\n\n" + CLEAN,
    "no blank line": CLEAN.replace("\n\n", "\n"),
    "padded blank lines": "\n \n" + CLEAN.replace("\n\n", "\n \t\n\xa0\n\n"),
    "double spaced": CLEAN.replace("\n", "\n\n"),
    "trailing spaces": CLEAN.replace("\n", " \t\n"),
    "all indented": "  " + CLEAN.replace("\n", "\n  "),
    "none indented": re.sub(r"\n +", "\n", CLEAN),
    "tabs": CLEAN.replace("   ", "\t").replace(" / ", "\t/\t").replace("::id ", "::id\t"),
    "no-break spaces": CLEAN.replace("   ", "\xa0").replace(" / ", "\xa0/\u200b").replace("# ", "#\xa0"),
    "tight": CLEAN.replace(" / ", "/").replace(" (", "(").replace(' "', '"').replace("# ", "#"),
    "node below its role": CLEAN.replace(":name (", ":name\n("),
    "comment line inside": CLEAN.replace("   :ARG1", '   # a 5" bracket: (\n   :ARG1'),
    "comments at line ends": CLEAN.replace("city", "city # :-)").replace("c)", 'c) # "checked'),
    "word processor": CLEAN.replace('"Port Elm"', "“Port Elm”").replace(" -\n", " –\n"),
    "german quotes": CLEAN.replace('"Port Elm"', "„Port Elm“"),
    "mixed quotes": CLEAN.replace('"Port Elm"', '“Port Elm"'),
    "alignments": CLEAN.replace("city", "city~e.1,2").replace('m"', 'm"~3').replace("1 c", "1~e.4 c~e.0"),
    "joined by cat": CLEAN.replace("c)\n\n", "c)"),
    "joined by cat with marks": "\ufeff" + CLEAN.replace("c)\n\n", "c)\ufeff"),
    "joined by copy": CLEAN + "\x1a",
    "keys on one line": CLEAN.replace("\n# ::snt", " ::preferred ::snt"),
    "other keys": CLEAN.replace("# ::snt", "# ::snt-type body\n# ::snt-alt1 No.\n# ::snt"),
    "metadata below": re.sub(r"(#.*\n#.*\n)((?:[( ].*\n)+)", r"\2\1", CLEAN),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_file_reads_the_same_however_it_was_typed(saved):
    assert [(item.id, item.sentence, encode(item.tree)) for item in items(SAVED[saved])] == [
        ("a", "Port Elm does not want itself.", WANT),
        ("b", "It rains.", RAIN),
    ]


@pytest.mark.parametrize("between", ["\n", " ", "", "\n\n\n", "\n  "])
def test_graphs_without_metadata_are_numbered(between):
    found = items(between.join([WANT, RAIN, WANT]))
    assert [(item.id, encode(item.tree)) for item in found] == [("f.1", WANT), ("f.2", RAIN), ("f.3", WANT)]


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("# ::snt a :: b ::c d::e", ("f.1", "a :: b ::c d::e", None)),
        ("# ::snt Use ::id to name a graph.", ("f.1", "Use ::id to name a graph.", None)),
        ("# ::snt ::date is a key", ("f.1", "::date is a key", None)),
        ('# ::snt # (a "b', ("f.1", '# (a "b', None)),
        ("# ::snt Rain. ::id x ::date 2012-12-19", ("x", "Rain.", None)),
        ("# ::snt Rain. ::tok Rain . ::alignments 0-1", ("f.1", "Rain.", "Rain .")),
        ("# ::id std::x ::annotator y", ("std::x", None, None)),
        ("# ::id\n# ::snt", ("f.1", "", None)),
        ("# each graph has an ::id line", ("f.1", None, None)),
    ],
)
def test_metadata(comment, expected):
    (entry,) = items(f"{comment}\n{RAIN}")
    assert (entry.id, entry.sentence, entry.tokens) == expected


def test_metadata_at_the_end_of_a_graph_line():
    found = items(f"{RAIN} # ::snt One. \n{WANT}\t# ::snt Two.")
    assert [item.sentence for item in found] == ["One.", "Two."]


@pytest.mark.parametrize(
    "string",
    ['":-)"', '"(a"', '"#1 ~e.2"', '"a\x85b\u2028c\xa0–"', '"“x”"', r'"5\" nail"', '""', '"a / b :c"'],
)
def test_strings_hold_any_character(string):
    assert decode(f"(s / thing :value {string} :mod (x / y))").node[1][1] == (":value", string)


def test_accents_saved_apart_are_composed():
    (entry,) = items('# ::snt cafe\u0301\n(n / name :op1 "cafe\u0301")')
    assert (entry.sentence, encode(entry.tree)) == ("café", '(n / name :op1 "café")')


def test_a_string_may_end_in_a_backslash():
    assert decode(r'(s / thing :op1 ":-\" :op2 "x")').node[1][1:] == [(":op1", r'":-\\"'), (":op2", '"x"')]


def test_branches_written_apart_from_their_node_are_gathered():
    tree = decode("(s / see-01 :ARG0 (c :mod (b / black)) :ARG1 (c / cat :quant 1))")
    assert encode(tree) == "(s / see-01 :ARG0 (c / cat :mod (b / black) :quant 1) :ARG1 c)"


BAD = [  # text, the line of its fault, what the message says
    ("(a / b\n   :ARG0 (c / d)", 1, r'never closed. Add 1 more "\)"'),
    ("(a / b :ARG0", 1, "never closed"),
    ("(a / b\n   :ARG0 (c / d)))", 2, r'"\)" too many'),
    ("(a / b\n   :ARG0 (c / d))\n   :ARG1\n      (e / f))", 3, r'"\)" too many'),
    ("a / b\n   :ARG0 (c / d))", 1, r'expected "\(" to start a graph'),
    ("(a / b\n   (c / d))", 2, "expected a role"),
    ('(a / b\n   :op1 "x)', 2, "quotation mark"),
    ("(a / b :op1 “x)", 1, "quotation mark"),
    ("(a / b\n   :op1 Port Elm)", 2, 'expected a role, but found "Elm'),
    ("(a / b\n   :time 16:30)", 2, 'needs "quotes"'),
    ("(a / b :quant ~5)", 1, "no alignment marker"),
    ("(a / b\n   :ARG0\n   :ARG1 (c / d))", 2, 'role ":ARG0" has no value'),
    ("(a / b : ARG0 (c / d))", 1, "role has no name"),
    ("(a / b\n   :ARG0 (c / ))", 2, "no concept follows"),
    ("(a / b\n   :ARG0 (cat))", 2, 'node "cat" has no concept'),
    ("(a / (c / d))", 1, "no concept follows"),
    ("(a / b\n   :ARG0 (c /", 1, "never closed"),
    ("(a / b\n   :ARG0 (", 1, "never closed"),
    ("(a / b :ARG0) (c / d))", 1, "follows the end"),
    (")a / b)", 1, "to start a graph"),
    ("(a / \x1b[1mb\x1b[0m)", 1, "colour codes"),
    ("(/ b)", 1, "expected a variable"),
    ("()", 1, "empty"),
    ("(a / b\n   :ARG0 c2)", 2, 'variable "c2" is never declared'),
    ("(a / b\n   :ARG0 (c / d)\n   :ARG1 (c / d))", 3, 'variable "c" is declared twice'),
    ("(a / b) and so on", 1, '"and so on" follows the end'),
    ("FAILED", 1, 'found "FAILED"'),
]


@pytest.mark.parametrize(("bad", "line", "message"), BAD)
@pytest.mark.parametrize("between", ["\n", "\n\n", "\n# ::id x\n", "\n\n# ::id x\n"])
def test_a_bad_graph_is_named_and_costs_no_neighbour(bad, line, message, between, caplog):
    text = between.join([RAIN, bad, WANT, RAIN])
    assert outline(text) == [RAIN, None, WANT, RAIN]
    invalid = items(text)[1]
    assert invalid.where == f"f.amr:{between.count(chr(10)) + line}"
    assert re.search(message, str(invalid))
    assert not caplog.records


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_metadata_with_no_graph_keeps_its_place(between):
    text = between.join(["# ::id a\n# ::snt One.", f"# ::id b\n# ::snt Two.\n{RAIN}", "# ::id c"])
    assert [(type(item), item.id, item.sentence) for item in items(text)] == [
        (Invalid, "a", "One."),
        (Entry, "b", "Two."),
        (Invalid, "c", None),
    ]


def test_a_lost_graph_does_not_lend_its_id():
    lost, found = items(f"# ::id a\n# ::snt One.\n\n# ::snt Two.\n{RAIN}")
    assert "f.amr:1: graph a: this metadata has no graph" in str(lost)
    assert (found.id, found.sentence) == ("f.2", "Two.")


def test_a_wrapped_sentence_is_one_bad_graph_and_never_half_a_sentence():
    assert outline(f"# ::snt It rains\nall day.\n{RAIN}\n{WANT}") == [None, WANT]


def test_all_bad_graphs_are_listed_at_once(tmp_path):
    (tmp_path / "f.amr").write_text(f"(a / b\n{RAIN}\n(c)\n")
    with pytest.raises(UserError, match=r"(?s)f.amr:1: graph f.1.*f.amr:3: graph f.3.*2 graphs are invalid"):
        list(read(tmp_path / "f.amr"))


def test_reading_streams():
    lines = iter([RAIN] * 100)
    next(scan(lines, "f"))
    assert len(list(lines)) == 98


@pytest.mark.parametrize(("text", "count"), [("", 0), ("# a comment", 0), (RAIN + RAIN, 2)])
def test_decode_takes_exactly_one_graph(text, count):
    with pytest.raises(UserError, match=f"found {count}"):
        decode(text)


def test_a_graph_at_the_nesting_limit_is_safe_to_recurse_over():
    tree = decode(chain(MAX_DEPTH))
    assert pickle.loads(pickle.dumps(tree)) == penman.parse(penman.format(tree))
    assert len(penman.interpret(tree).instances()) == MAX_DEPTH
    assert all(form(tree).count("sum-of") == MAX_DEPTH for form in FORMS.values())


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (chain(MAX_DEPTH + 1), "levels"),
        ("(" * 100_000, "levels"),
        ("(\n" * 100_000, "levels"),
        (
            "(r / x :op1 (v0 / y)" + "".join(f" :op1 (v{i} :op1 (v{i + 1} / y))" for i in range(200)) + ")",
            "levels",
        ),
        (f'(a / b :value "{"x" * MAX_CHARACTERS}")', "characters"),
        (f'(a / b :value "{"x" * 5000}"{" :mod a" * 5000})', "characters"),
    ],
    ids=["chain", "brackets", "bracket lines", "gathered", "string", "repeats"],
)
def test_limits(text, limit):
    bad, good = items(f"{text}\n\n{RAIN}")
    assert re.search(f"limit of [0-9,]+ {limit}", str(bad))
    assert encode(good.tree) == RAIN


@given(st.lists(trees(), min_size=1, max_size=3), st.sampled_from([None, -1, 0, 3]), st.booleans())
def test_what_penman_writes_is_read_back(written, indent, blank):
    text = ("\n\n" if blank else "\n").join(penman.format(tree, indent=indent) for tree in written)
    assert [item.tree for item in items(text)] == written


@given(trees(), st.data())
def test_any_space_may_part_any_tokens(tree, data):
    tokens = re.findall(r'"(?:[^"\\]|\\.)*"|[()]|[^\s()]+', penman.format(tree))
    spaces = st.sampled_from([" ", "\t", "\n", "\n\n", "\n   ", "\xa0", "\n# note\n"])
    assert decode("".join(token + data.draw(spaces) for token in tokens)) == tree


@given(trees(), st.data())
def test_one_slip_of_the_hand_spares_the_neighbours(tree, data):
    text = penman.format(tree)
    at = data.draw(st.integers(0, len(text) - 1))
    slipped = text[:at] + data.draw(st.sampled_from(["", "(", ")", '"', ":", "/"])) + text[at + 1 :]
    found = items(f"# ::id a\n{RAIN}\n# ::id b\n{slipped}\n# ::id c\n{WANT}")
    assert [(item.id, encode(item.tree)) for item in (found[0], found[-1])] == [("a", RAIN), ("c", WANT)]


PIECES = [
    *'()/:"“”\\#~ \n\ufeff',
    "(a / b",
    "(c / d",
    " :op1 ",
    "a",
    "~e.1",
    "\n\n",
    "# ::id x\n",
    "# ::snt y\n",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_valid_graphs_or_located_faults(text):
    for item in items(text):
        assert 1 <= int(item.where.removeprefix("f.amr:")) <= text.count("\n") + 1
        if isinstance(item, Entry):
            assert penman.parse(encode(item.tree)) == item.tree == decode(encode(item.tree))
