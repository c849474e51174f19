import fcntl
import sys

import pytest
from cycle_order import choose

from amr2text.amr.linearise import encode
from amr2text.amr.reader import decode
from amr2text.errors import UserError
from amr2text.rescoring.cycle import rescore
from amr2text.rescoring.parsers import open_parser
from amr2text.settings.rescoring import CommandParser

A, B, C = "(a / ant)", "(b / bee :mod (o / old))", "(c / cat)"
SENTENCES = ["An ant.", "An old bee.", "A cat."]

# Takes the last word for the concept, and "not" for a negation.
TOY = """
import sys
source, target = sys.argv[1:] or (0, 1)
with open(target, "w", encoding="utf-8") as graphs:
    for line in open(source, encoding="utf-8"):
        words = line.split()
        graphs.write(f"# ::snt {line}(x / {words[-1]}" + "\\n   :polarity -" * ("not" in words) + ")\\n\\n")
"""


def python(code, *arguments, **settings):
    return open_parser(CommandParser(command=[sys.executable, "-S", "-c", code, *arguments], **settings))


def printing(text):
    return python(f"import sys; sys.stdout.buffer.write({text.encode()!r})")


def shown(parses):
    return [parse.tree and encode(parse.tree) for parse in parses]


@pytest.mark.parametrize(
    "parser",
    [(TOY,), ("print('Loading...')" + TOY, "{input}", "{output}")],
    ids=["standard streams", "files"],
)
def test_rescoring_through_a_command(parser):
    graphs = [decode("(r / rain :polarity -)"), decode("(ł / łąka)")]
    candidates = [["it will rain", "it will not\nrain", ""], ["a field", "a\u2028łąka", "it will rain"]]
    rescored = rescore(graphs, candidates, python(*parser))
    assert [[candidate.smatch for candidate in row] for row in rescored] == [[0.8, 1, 0], [0.5, 1, 0.5]]
    assert [choose(row) for row in rescored] == [1, 1]


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}\n{C}",
        f"{A} {B} {C}\n",
        f"\ufeff{A}\r\n\r\n(b / bee\r\n    :mod (o / old))\r\n\r\n\r\n{C}\r\n",
        f"# a header\n\n# ::snt an ant .\n{A}\n# ::snt an old bee .\n{B}\n\n# ::id 3\n(c / cat~e.1)\n",
    ],
)
def test_layouts(text):
    parses = printing(text).parse(SENTENCES)
    assert shown(parses) == [A, B, C]
    assert {parse.status for parse in parses} == {"ok"}


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("middle", "status"),
    [
        ("()", "failed"),
        ("None", "failed"),
        ("(b / bee :mod (o / old)", "repaired"),
        ("(b / bee :mod", "repaired"),
        ("(b / bee))", "repaired"),
        ('(b / bee :name (n / name :op1 "Buzz))', "repaired"),
        ("(b / bee :mod (b / big))", "repaired"),
        ("".join(f"(b{i} / bee :mod " for i in range(2000)), "failed"),
    ],
    ids=lambda value: value[:25],
)
def test_an_unreadable_graph_costs_only_its_own_sentence(gap, middle, status):
    parses = printing(gap.join([A, middle, C])).parse(SENTENCES)
    assert [parse.status for parse in parses] == ["ok", status, "ok"]
    assert shown(parses)[::2] == [A, C]
    assert parses[1].reason


def test_a_header_without_a_graph_is_a_failure():
    text = f"# ::snt An ant.\n{A}\n\n# ::snt An old bee.\n\n# ::snt A cat.\n{C}\n"
    assert shown(printing(text).parse(SENTENCES)) == [A, None, C]


def test_a_faulty_graph_never_takes_the_graph_before_it_on_its_line():
    assert shown(printing(f"{A} (b / bee\n\n{C}").parse(SENTENCES)) == [A, "(b / bee)", C]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "0 graphs for 3 sentences"),
        (f"{A}\n\n{C}\n", "2 graphs for 3 sentences"),
        (f"{A}\n{B}\n{B}\n{C}\n", "4 graphs for 3 sentences"),
        (f"Loading...\n{A}\n{B}\n", 'wrote "Loading..." among its graphs'),
        (f"Loading...\n{A}\n{B}\n{C}\n", 'counting text such as "Loading..."'),
        (f"{A}\n# ::snt a cat .\n{C}\n# ::snt an old bee .\n{B}\n", 'graph of "a cat ." for sentence 2'),
    ],
)
def test_output_that_would_shift_the_list_is_an_error(text, message):
    with pytest.raises(UserError, match=message):
        printing(text).parse(SENTENCES)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (f"print('{A}\\n' * 3); raise SystemExit('no checkpoint')", r"(?s)exit status 1.*:\nno checkpoint$"),
        ("import os; os.kill(os.getpid(), 9)", "killed by signal 9"),
        ("import os; os.write(1, b'(c / caf\\xe9)')", "not UTF-8"),
        ("import time; print('(a / ant)' * 500_000, flush=True); time.sleep(60)", "Check it for a loop"),
    ],
)
def test_a_crash_is_an_error(code, message):
    with pytest.raises(UserError, match=message):
        python(code).parse(SENTENCES)


def test_a_hang_stops_the_program_and_its_children(tmp_path):
    lock = tmp_path / "lock"
    code = (
        "import fcntl, os, sys, time; f = open(sys.argv[1], 'w'); fcntl.flock(f, fcntl.LOCK_EX); "
        "os.fork(); time.sleep(3600)"
    )
    with pytest.raises(UserError, match="stopped after 1 seconds"):
        python(code, str(lock), timeout=1).parse(SENTENCES)
    with lock.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # free only once both processes are gone


def test_a_missing_program_is_an_error_before_any_parsing():
    with pytest.raises(UserError, match=r'"python parse\.py" is not an executable'):
        open_parser(CommandParser(command=["python parse.py"]))


def test_no_shell_reads_the_arguments():
    parser = python("""import sys; print(f'(n / name :op1 "{sys.argv[1]}")')""", "$HOME; *")
    assert shown(parser.parse(["Hello."])) == ['(n / name :op1 "$HOME; *")']


def test_failures_in_a_row_each_keep_their_place():
    assert shown(printing(f"None\nNone\n{C}\n").parse(SENTENCES)) == [None, None, C]
