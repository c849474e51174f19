import json

import pytest
from typer import Typer
from typer.testing import CliRunner

from amr2text.cli.score import score
from amr2text.cli.tokenize import tokenize
from amr2text.errors import UserError


def run(command, *arguments, stdin=None, stream="stdout"):
    app = Typer()
    app.command()(command)
    result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == 0
    return getattr(result, stream)


def test_tokenize_goes_line_for_line(tmp_path):
    saved = "\ufeffIt's late.\r\n\r\nGo\x85home!".encode()
    (tmp_path / "in.txt").write_bytes(saved)
    assert run(tokenize, tmp_path / "in.txt") == run(tokenize, stdin=saved) == "It 's late .\n\nGo home !\n"


def test_the_bleu_tokenisation_case(cases):
    table = run(score, cases / "bleu-tokenisation.hyp.txt", cases / "bleu-tokenisation.ref.txt")
    rows = {metric: rest for metric, *rest in map(str.split, table.splitlines())}
    assert rows["bleu/cased"][0] == "54.1"
    assert rows["bleu/lowercased"][0] == "68.4"
    assert rows["bleu"][1].startswith("protocol:jamr-lowercased|")


def test_references_score_100_against_themselves(cases):
    references = cases / "bleu-tokenisation.ref.txt"
    (line,) = run(score, references, references, "--json").splitlines()
    scores = json.loads(line)
    assert {result["value"] for result in scores.values()} == {100}
    assert "nw:2" in scores["chrf++"]["signature"]


@pytest.fixture
def files(tmp_path):
    graphs = "(s / sleep-01 :polarity - :ARG0 (c / cat))", "(r / rain-01)"
    (tmp_path / "hyp").write_text("The well-fed cat sleeps.\nIt rains.\n")
    (tmp_path / "snt").write_text("# ::snt No cat sleeps.\n{}\n\n# ::snt It rains.\n{}\n".format(*graphs))
    tokens = "# ::tok The well @-@ fed cat sleeps .\n{}\n\n# ::tok It rains .\n{}\n"
    (tmp_path / "tok").write_text(tokens.format(*graphs))
    return {name: tmp_path / name for name in ("hyp", "snt", "tok")}


def scores(*arguments):
    return json.loads(run(score, *arguments, "--json"))


def test_an_amr_file_adds_fidelity(files):
    assert scores(files["hyp"], files["snt"])["flagged"]["value"] == 50
    assert "flagged" not in scores(files["hyp"], files["hyp"])
    listed = run(score, files["hyp"], files["snt"], "--flags", stream="stderr")
    assert listed == f"{files['hyp']}:1: lost negation: sleep-01\n"


def test_another_protocol_takes_the_plain_names(files):
    found = scores(files["hyp"], files["tok"], "--protocol", "graph-reconstruction")
    assert found["bleu"]["signature"].startswith("protocol:graph-reconstruction|")
    assert (
        found["bleu"]["value"]
        == found["bleu/jamr-lowercased"]["value"]
        == found["bleu/cased"]["value"]
        == 100
    )


def test_costly_metrics_are_added_on_request(files, trained, tmp_path):
    from encoders import make_encoder  # imports torch

    encoder = "--bertscore-model", make_encoder(tmp_path / "encoder"), "--bertscore-layer", 1
    found = scores(files["hyp"], files["tok"], *encoder, "--parser", trained("t5", "parse"))
    assert found["bertscore"]["value"] == pytest.approx(100, abs=1e-3)
    assert found["smatch"]["signature"].startswith("parser:model|wiki:no|align:exact")
    assert "smatch.reentrancies" in found


@pytest.mark.parametrize(
    ("ref", "options", "message"),
    [
        ("snt", "--protocol graph-reconstruction", "::tok lines and no ::snt"),
        ("hyp", "--flags", "has no graphs"),
        ("snt", "--metric smatch", "Add --parser"),
        ("snt", "--bertscore-model mine", "Add --bertscore-layer"),
        ("snt", "--meteor-jar gone.jar", "gone.jar: there is no such file"),
    ],
)
def test_an_option_that_cannot_be_met_says_why(files, ref, options, message):
    with pytest.raises(UserError, match=message):
        run(score, files["hyp"], files[ref], *options.split())
