import pytest

from amr2text.corpus import examples as module
from amr2text.corpus.examples import examples
from amr2text.corpus.sources import Source
from amr2text.errors import UserError

GOOD = "# ::id good\n# ::snt Rain.\n(r / rain-01)\n\n"
TWICE = "# ::id twice\n# ::snt A cat's cat.\n(c / cat :poss (c / cat))\n\n"
SILENT = "# ::id silent\n(d / dog)\n\n"


def test_a_row(source_of):
    text = "# ::id a.1\n# ::snt <i>Tom</i> &amp; I left.\n(l / leave-11\n   :ARG0 (i / i)\n   :ARG1 i)\n"
    [row] = examples(source_of(text))
    assert row.pop("penman").count("leave") == row.pop("dfs").count("leave") == 1
    assert ":ARG0" not in row.pop("no-edges") + row.pop("nodes")
    assert row.pop("structure")["labels"] == ["leave", "i"]
    assert row == {
        "id": "a.1",
        "sentence": "Tom & I left.",
        "tokens": "Tom & I left .",
        "graph": "(l / leave-11 :ARG0 (i / i) :ARG1 i)",
        "node_count": 2,
        "compact": "( leave :0 i :1 i )",
        "pointers": "( <R0> leave-11 :ARG0 ( <R1> i ) :ARG1 <R1> )",
        "bracketed": "( leave-11 :ARG0 i :ARG1 i )",
        "error": None,
    }


def test_files_follow_each_other_and_name_their_graphs(source_of):
    files = [source_of("# ::snt Rain.\n(r / rain-01)\n" * 2, split).files[0] for split in ("test", "dev")]
    rows = examples(Source(split="train", files=files))
    assert [row["id"] for row in rows] == ["test.1", "test.2", "dev.1", "dev.2"]


def test_a_file_saved_on_windows_gives_the_same_rows(source_of):
    plain = list(examples(source_of(GOOD * 2)))
    assert list(examples(source_of("\ufeff" + (GOOD * 2).replace("\n", "\r\n")))) == plain


def test_a_sentence_stays_one_line(cases):
    rows = list(examples(Source(split="dev", files=[cases / "unicode-line-break.amr"])))
    assert [len(row[column].splitlines()) for row in rows for column in ("sentence", "tokens")] == [1] * 4


@pytest.mark.parametrize(
    ("header", "sentence", "tokens"),
    [
        ("# ::tok An <i> x </i> @-@ ray .", "An x-ray.", "An <i> x </i> @-@ ray ."),
        ("# ::snt An x-ray.\n# ::tok an x-ray .", "An x-ray.", "An x - ray ."),
    ],
)
def test_own_tokens_count_only_in_place_of_a_sentence(source_of, header, sentence, tokens):
    [row] = examples(source_of(f"{header}\n(x / x-ray~e.2)\n"))
    assert (row["sentence"], row["tokens"], row["graph"]) == (sentence, tokens, "(x / x-ray)")


def test_one_error_lists_the_bad_graphs_of_every_file(source_of):
    files = source_of(GOOD + TWICE).files + source_of(SILENT + "# ::snt <br/>\n(e / empty)", "dev").files
    with pytest.raises(UserError) as caught:
        list(examples(Source(split="train", files=files)))
    twice, silent, empty, verdict = str(caught.value).splitlines()
    assert twice.startswith(f"{files[0]}:7: graph twice: ")
    assert silent.startswith(f"{files[1]}:2: graph silent: it has no sentence")
    assert "only markup" in empty
    assert verdict.startswith("3 of the 4 graphs in the train split")
    assert "skip_invalid: true" in verdict


def test_a_very_long_list_ends_with_a_count(source_of, monkeypatch):
    monkeypatch.setattr(module, "MAX_LISTED", 2)
    with pytest.raises(UserError, match=r"\.\.\. and 3 more"):
        list(examples(source_of(SILENT * 5)))


def test_skipped_graphs_keep_their_place_and_are_counted(source_of, caplog):
    twice, silent, good = examples(source_of(TWICE + SILENT + GOOD, skip_invalid=True))
    assert (twice["id"], twice["sentence"], silent["sentence"]) == ("twice", "A cat's cat.", "")
    for row in twice, silent:
        assert {column for column in row if row[column] is not None} == {"id", "sentence", "tokens", "error"}
        assert list(row) == list(good)
    assert good["error"] is None
    assert "train: skipped 2 of 3 graphs" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "has no graphs"), ("# Only a header\n", "has no graphs"), (TWICE, "1 of the 1 graphs")],
)
def test_a_split_with_nothing_to_use_is_refused_even_when_skipping(source_of, text, message):
    with pytest.raises(UserError, match=message):
        list(examples(source_of(text, skip_invalid=True)))


@pytest.mark.data
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("bio/train", 838),
        ("bio/dev", 500),
        ("bio/test", 500),
        ("bio/dev-aligned", 500),
        ("massive/train", 1183),
        ("massive/dev", 214),
        ("massive/test", 288),
        ("examples/dictionary", 788),
        ("examples/guidelines", 256),
    ],
)
def test_open_corpora_are_read_whole(data, name, count):
    rows = list(examples(Source(split="train", files=[data / f"{name}.txt"])))
    assert len(rows) == count
    assert not [row["id"] for row in rows if "</" in row["sentence"] or "@-@" in row["sentence"]]
