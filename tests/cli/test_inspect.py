import io
import json
import sys

import pytest

from amr2text.amr.reader import read, scan
from amr2text.cli.inspect import inspect
from amr2text.errors import UserError


def test_json_from_standard_input(cases, capsys, monkeypatch):
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO((cases / "alignment-markers.a.amr").read_bytes()))
    )
    inspect(as_json=True)
    out, err = capsys.readouterr()
    assert json.loads(out) == {
        "id": "stdin.1",
        "sentence": None,
        "nodes": 2,
        "graph": "(m / melt-01 :ARG1 (s / snow))",
    }
    assert err == "stdin: 1 valid graph\n"


def test_each_object_is_one_line(cases, capsys):
    inspect(cases / "unicode-line-break.amr", form="nodes", as_json=True)
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(row["sentence"], row["graph"]) for row in rows] == [
        ("The kettle\x85boiled.", "boil kettle"),
        ("The lamp\u2028flickered.", "flicker lamp"),
    ]


def test_plain_output_is_an_amr_file(cases, capsys):
    inspect(cases / "unicode-line-break.amr")
    shown = list(scan(capsys.readouterr().out.splitlines(), "out"))
    assert [entry.sentence for entry in shown] == ["The kettle boiled.", "The lamp flickered."]
    assert [entry.tree for entry in shown] == [entry.tree for entry in read(cases / "unicode-line-break.amr")]


def test_skipped_graphs_are_named_and_counted(cases, capsys):
    inspect(cases / "stray-quote.amr", form="dfs", skip_invalid=True)
    out, err = capsys.readouterr()
    assert out == "# ::id r04b\n:root rain\n\n"
    assert "graph r04a" in err
    assert err.endswith("1 valid graph, 1 skipped\n")


@pytest.mark.parametrize(
    ("text", "form", "message"),
    [
        ("(r / rain-01)\n(s / snow-01", None, "f.amr:2: graph f.2"),
        ("# nothing\n", None, "no valid graph"),
        ("(r / rain-01)", "bfs", "Choose one of penman, compact"),
    ],
)
def test_a_refusal_shows_nothing(tmp_path, capsys, text, form, message):
    (tmp_path / "f.amr").write_text(text)
    with pytest.raises(UserError, match=message):
        inspect(tmp_path / "f.amr", form=form)
    assert capsys.readouterr().out == ""
