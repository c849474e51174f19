import json

import pytest
import typer
from typer.testing import CliRunner

from amr2text.amr.smatch import alignment
from amr2text.cli.smatch import smatch
from amr2text.errors import UserError

OPEN, CLOSE, RAIN = "(o / open-01 :ARG1 (g / gate))", "(c / close-01 :ARG1 (g / gate))", "(r / rain-01)"
BAD = "(a / and :op1 (p / pear) :op2 (p / plum))"


def invoke(*arguments):
    app = typer.Typer()
    app.command()(smatch)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def run(tmp_path):
    def run(tests, golds, *options):
        for name, graphs in ("test", tests), ("gold", golds):
            (tmp_path / f"{name}.amr").write_text("\n\n".join(graphs))
        return invoke(tmp_path / "test.amr", tmp_path / "gold.amr", *options)

    return run


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_json_pools_the_counts(run):
    (record,) = records(run([OPEN, RAIN], [CLOSE, "(r / rain-01 :polarity -)"], "--json"))
    expected = {"precision": 5 / 6, "recall": 5 / 7, "f1": 10 / 13, "matched": 5, "test_triples": 6}
    assert record.items() >= (expected | {"gold_triples": 7, "exact": True}).items()


def test_each_gives_one_object_a_pair(run):
    result = run([OPEN, RAIN], [CLOSE, f"# ::id wet\n{RAIN}"], "--each", "--json")
    assert [(record["id"], record["f1"]) for record in records(result)] == [("gold.1", 0.75), ("wet", 1)]


def test_text_gives_the_score_and_its_signature(run):
    first, second = run([OPEN], [CLOSE]).stdout.splitlines()
    assert first == "Smatch  F1 0.7500  precision 0.7500  recall 0.7500  (3 matched, 4 test, 4 gold)"
    assert "top:ignores-concept" in second


def test_differences(run):
    lines = run([OPEN], [CLOSE], "--diff").stdout.splitlines()
    assert lines[1:] == ["  missing  (c / close-01)", "  extra    (o / open-01)"]
    (record,) = records(run([OPEN], [CLOSE], "--diff", "--json"))
    assert (record["missing"], record["extra"]) == (["(c / close-01)"], ["(o / open-01)"])


def test_fine_grained_scores_are_pooled(run):
    (record,) = records(run([OPEN, RAIN], [CLOSE, RAIN], "--fine-grained", "--json"))
    assert len(record["fine_grained"]) == 9
    assert record["fine_grained"]["concepts"]["f1"] == 2 / 3
    assert "concepts        F1 0.6667" in run([OPEN, RAIN], [CLOSE, RAIN], "--fine-grained").stdout


def test_the_package_method(run):
    result = run(["(p / platform :mod 4)"], ["(p / platform :mod 9)"], "--method", "package", "--json")
    assert records(result)[0]["f1"] == 1
    assert "hill-climbing" in records(result)[0]["signature"]
    with pytest.raises(UserError, match="Leave out --method"):
        run([OPEN], [OPEN], "--method", "package", "--diff")


def test_unequal_counts_are_an_error_with_both(cases):
    with pytest.raises(UserError, match=r"a\.amr:3: .*a\.amr has 2 graphs and .*b\.amr has 1 graph\."):
        invoke(cases / "unequal-counts.a.amr", cases / "unequal-counts.b.amr")


def test_empty_files_are_an_error(run):
    with pytest.raises(UserError, match="no valid graph"):
        run([], [])


def test_bad_graphs_of_both_files_are_listed_at_once(run):
    with pytest.raises(UserError, match=r"(?s)test\.amr:1: .*gold\.amr:3: .*--skip-invalid"):
        run([BAD, RAIN], [RAIN, BAD])


def test_skipping_keeps_pairs_aligned_and_never_rewards_a_bad_parse(run):
    files = [BAD, RAIN, OPEN], [RAIN, BAD, OPEN]
    result = run(*files, "--skip-invalid", "--json")
    (whole,) = records(result)
    assert (whole["precision"], whole["recall"], whole["failed"], whole["skipped"]) == (1, 4 / 6, 1, 1)
    assert "Of 3 pairs, 1 scored 0" in result.stderr
    each = records(run(*files, "--skip-invalid", "--json", "--each"))
    assert [(record["f1"], record["skipped"]) for record in each] == [(0, 0), (0, 1), (1, 0)]


def test_files_in_different_orders_get_a_warning(run, caplog):
    graphs = [f"# ::id one\n{OPEN}", f"# ::id two\n{RAIN}"]
    run(graphs, graphs[::-1])
    assert "graph one is scored against graph two" in caplog.text


def test_a_lower_bound_is_marked(run, monkeypatch):
    monkeypatch.setattr(alignment, "MAX_SIZE", 0)
    result = run([OPEN, RAIN], [CLOSE, RAIN])
    assert "lower bound" in result.stdout
    assert "work limit on gold.1." in result.stderr
