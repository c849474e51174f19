import pytest

from amr2text.errors import UserError
from amr2text.metrics.files import read_pairs


@pytest.fixture
def pairs(tmp_path):
    def read(hypotheses, references):
        (tmp_path / "hyp").write_bytes(hypotheses.encode())
        (tmp_path / "ref").write_bytes(references.encode())
        found, references = read_pairs(tmp_path / "hyp", tmp_path / "ref")
        return found, references.sentences

    return read


@pytest.mark.parametrize("saved", ["a\nb", "\ufeffa\r\nb\r\n", "a\rb\r", "a\nb\n\n \n"])
def test_ways_of_saving_give_the_same_lines(pairs, saved):
    assert pairs(saved, "x\ny\n") == (["a", "b"], ["x", "y"])
    assert pairs("x\ny\n", saved) == (["x", "y"], ["a", "b"])


def test_decomposed_accents_are_composed(pairs):
    assert pairs("cafe\u0301", "# ::snt cafe\u0301\n(c / cafe)") == (["café"], ["café"])


def test_an_empty_hypothesis_keeps_its_place(pairs, caplog):
    assert pairs("\nb\n\n", "x\ny\nz\n")[0] == ["", "b", ""]
    assert "hyp:1: empty hypothesis, scored as such (2 in all)" in caplog.text


def test_a_unicode_line_break_does_not_end_a_line(pairs):
    assert pairs("a\x85b\u2028c\n", "x\n")[0] == ["a\x85b\u2028c"]


@pytest.mark.parametrize("line", ["(and/or so) he said", "# 1 fan :: me", "( w / o sugar ) please"])
def test_text_that_resembles_amr_is_text(pairs, line):
    assert pairs(line, line) == ([line], [line])


def test_references_come_from_an_amr_file(pairs):
    amr = "# header\n\n# ::snt <i>Tea</i> &amp; jam\n(t / tea)\n\n# ::tok X @-@ rays .\n(r / ray~e.2)\n"
    assert pairs("a\nb\n", amr)[1] == ["Tea & jam", "X-rays."]


def test_a_bad_graph_keeps_its_sentence(pairs, caplog):
    amr = "# ::id one\n# ::snt Tea\n(t / tea :mod (t / hot))\n\n# ::snt Jam\n(j / jam)\n"
    assert pairs("\nb\n", amr)[1] == ["Tea", "Jam"]
    assert "graph one is invalid" in caplog.text


@pytest.mark.parametrize(
    ("hypotheses", "references", "message"),
    [
        ("a\nb\n", "x\ny\nz\n", r"2 in \S+hyp, 3 in \S+ref"),
        ("a\n\nb\n", "x\ny\n\n", r"3 in \S+hyp, 2 in \S+ref"),
        ("", "x\n", r"0 in \S+hyp, 1 in \S+ref"),
        ("", "\n", "ref: there are no references"),
        ("a\nb\n", "# ::snt Tea\n(t / tea)\n\n(j / jam)\n", "ref:4: .* no sentence"),
        ("a\n", "(t / tea :mod (h / hot))\n", "ref:1: .* no sentence"),
        ("a\n", "# by me\n\n(t / tea\n  :mod (h / hot))\n", "ref:3: .* no sentence"),
        ("# ::snt Tea\n(t / tea)\n", "x\ny\n", "hyp:1: this is an AMR file"),
    ],
)
def test_refusals(pairs, hypotheses, references, message):
    with pytest.raises(UserError, match=message):
        pairs(hypotheses, references)


SENTENCES = ["Yes, it rains.", 'He said "no".', "Well, well.", "It is 5."]


def saved_as(row, title=None):
    rows = [row.format(n=n, text=text, cell=text.replace('"', '""')) for n, text in enumerate(SENTENCES, 1)]
    return "\r\n".join([*[title] * bool(title), *rows])


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (saved_as("{text}", "Hypothesis"), "hyp:1: 'Hypothesis' is a title row"),
        (saved_as("{text}", "Run of 3 May"), r"5 in \S+hyp, 4 in .* a title \('Run of 3 May'\)"),
        (saved_as("{text}\r\n"), r"hyp:2 is an empty row \(3 in all\)"),
        (saved_as("{n}\t{text}", "id\tsentence"), "separated by tabs"),
        (saved_as("doc.{n};{text}"), "a column of numbers or ids"),
        (saved_as("{n}. {text}"), "a column of numbers or ids"),
        (saved_as("{text};0,{n}", "sentence;score"), "a last column of numbers"),
        (saved_as("{text};;"), "or an empty one"),
        (saved_as('"{cell}"'), "quoted as in CSV"),
        (saved_as('{{"sentence": "{n}"}}'), "JSON"),
    ],
)
def test_a_table_is_refused_with_its_cause(pairs, saved, cause):
    with pytest.raises(UserError, match=cause):
        pairs(saved, "\n".join(SENTENCES))


@pytest.mark.parametrize(
    "lines",
    [
        SENTENCES,
        ["1,200 men came.", "2,000 left.", "3,500 stayed."],
        ['"Go."', '"Why?"', '"Now."'],
        ["Text me.", "It was May 3, 2001", "Or June 4, 2002"],
    ],
)
def test_sentences_that_resemble_a_table_are_text(pairs, lines):
    assert pairs("\n".join(lines), "\n".join(lines)) == (lines, lines)


@pytest.mark.parametrize(
    ("name", "line"),
    [("h.txt", '"It rains.","It pours."'), ("h.txt", 'a,"Yes, it rains."'), ("h.csv", "a;It rains.")],
)
def test_columns_of_text_are_refused(tmp_path, name, line):
    (tmp_path / name).write_text(f"{line}\n" * 3)
    (tmp_path / "r.txt").write_text("It rains.\n" * 3)
    with pytest.raises(UserError, match="the lines have columns"):
        read_pairs(tmp_path / name, tmp_path / "r.txt")


def test_ordinary_sentences_are_no_table_and_no_tokens(tmp_path):
    for line, is_tokenised in {
        "It opened on March 3, 2008": False,
        "It opened in 2008": True,
        '"It rains."': False,
        "It rains .": True,
        "It rains.": False,
    }.items():
        (file := tmp_path / "text.txt").write_text(f"{line}\n" * 3)
        hypotheses, references = read_pairs(file, file)
        assert hypotheses == [line] * 3 and bool(references.tokens) == is_tokenised
