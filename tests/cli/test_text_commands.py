import json

from typer import Typer
from typer.testing import CliRunner

from amr2text.cli.score import score
from amr2text.cli.tokenize import tokenize


def run(command, *arguments, stdin=None):
    app = Typer()
    app.command()(command)
    result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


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
