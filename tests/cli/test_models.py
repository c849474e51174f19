"""`amr2text generate` and `amr2text parse`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import amr2text
from amr2text.amr.linearise import encode
from amr2text.amr.reader import scan
from amr2text.cli.main import app
from amr2text.errors import UserError

GRAPHS = ["(s / sleep-01 :ARG0 (d / dog))", "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"]
SENTENCES = ["The dog sleeps.", "We did not go to the market."]


def invoke(*arguments, lines=()):
    return CliRunner().invoke(app, list(map(str, arguments)), input="\n".join(lines), catch_exceptions=False)


def command(*arguments, text=""):
    program = Path(sys.executable).with_name("amr2text")
    return subprocess.run([program, *arguments], input=text, capture_output=True, encoding="utf-8")


def test_the_installed_command_writes_sentences_and_nothing_else(trained):
    run = command("generate", trained("gpt2"), "--beam", "3", text="\n".join(GRAPHS))
    assert run.stdout.splitlines() == amr2text.load(trained("gpt2")).generate(GRAPHS, beam=3)
    assert (run.returncode, run.stderr) == (0, "")


def test_a_bad_graph_gives_its_line_and_no_traceback(trained, cases):
    run = command("generate", trained("gpt2"), cases / "stray-quote.amr")
    assert (run.returncode, run.stdout) == (1, "")
    assert "stray-quote.amr:3: graph r04a" in run.stderr and "Traceback" not in run.stderr


@pytest.mark.parametrize("n_best", [1, 3])
def test_a_skipped_graph_keeps_its_lines(trained, cases, n_best):
    run = invoke("generate", trained("gpt2"), cases / "stray-quote.amr", "--skip-invalid", "--n-best", n_best)
    assert [bool(line) for line in run.stdout.splitlines()] == [False] * n_best + [True] * n_best
    assert "1 of 2 graphs were skipped" in run.stderr


def test_a_long_graph_gets_a_sentence_and_a_notice(trained, cases):
    run = invoke("generate", trained("gpt2"), cases / "long-graph.amr")
    assert len(run.stdout.splitlines()) == 1 and run.stdout.strip()
    assert (
        "long-graph.amr:2: graph r18: shortened" in run.stderr
        and "1 of 1 graphs were shortened" in run.stderr
    )


def test_rescored_json_is_ordered_by_smatch_and_then_by_the_model(trained):
    parser = trained("t5", "parse")
    run = invoke("generate", trained("gpt2"), "--parser", parser, "--n-best", 5, "--json", lines=GRAPHS)
    objects = list(map(json.loads, run.stdout.splitlines()))
    assert [each["id"] for each in objects] == ["stdin.1", "stdin.2"]
    for each in objects:
        order = [(candidate["smatch"], candidate["score"]) for candidate in each["candidates"]]
        assert len(order) == 5 and order == sorted(order, reverse=True)
        assert each["sentence"] == each["candidates"][0]["sentence"]


def test_parses_can_be_read_back_and_a_failure_keeps_its_place(trained):
    parser, lines = trained("t5", "parse"), [SENTENCES[0], "qz " * 900, "", SENTENCES[1]]
    run = invoke("parse", parser, lines=lines)
    first, failed, last = scan(run.stdout.splitlines(), "out")
    assert [(item.id, item.sentence) for item in (first, last)] == list(zip("14", SENTENCES, strict=True))
    assert [first.tree, last.tree] == [parse.tree for parse in amr2text.load(parser).parse(SENTENCES)]
    assert failed.id == "2" and "stdin:2: not parsed" in run.stderr
    graphs = [
        json.loads(line)["graph"]
        for line in invoke("parse", parser, "--json", lines=lines).stdout.splitlines()
    ]
    assert graphs == [encode(first.tree), None, encode(last.tree)]


def test_the_wrong_model_or_an_empty_input_is_refused(trained):
    generator, parser = trained("gpt2"), trained("t5", "parse")
    for arguments, lines, message in [
        (["generate", parser], GRAPHS, "task is to parse"),
        (["parse", generator], SENTENCES, "task is to generate"),
        (["generate", generator, "--parser", generator], GRAPHS, "task is to generate"),
        (["generate", generator], [], "holds no valid graph"),
        (["parse", parser], [], "holds no sentence"),
    ]:
        with pytest.raises(UserError, match=message):
            invoke(*arguments, lines=lines)
