import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from reports import candidates, output, scored, spoilt, starter

from amr2text.evaluation.outputs import Output
from amr2text.report.charts import ticks
from amr2text.report.page import report
from amr2text.report.rescoring import rescoring_table
from amr2text.report.scores import score_tables
from amr2text.report.tables import Cell, Line, Table, latex, markdown
from amr2text.report.training import Training, curves

GRAPHS, REFERENCES = starter(40)
BAD, GOOD = spoilt(REFERENCES, 0.5), spoilt(REFERENCES, 0.1)


def split(**fields):
    outputs = [output("bad", BAD, REFERENCES), output("good", GOOD, REFERENCES, **fields)]
    return scored(GRAPHS, REFERENCES, outputs)


def test_the_same_inputs_give_the_same_bytes_and_the_files_agree():
    files = report("x", [split()])
    assert files == report("x", [split()])
    row = pd.read_csv(io.BytesIO(files["statistics.tsv"]), sep="\t").query("system == 'good'").iloc[0]
    assert row["mean"] == pytest.approx(split().outputs[1].scores["bleu"], abs=1e-4) and row.baseline == "bad"
    figure, interval = f"{row['mean']:.1f}", f"({row.low:.1f}–{row.high:.1f})"
    assert f"| good | **{figure}** ▲ {interval} |" in files["tables.md"].decode()
    assert rf"good & \textbf{{{figure}}} $\uparrow$" in files["tables.tex"].decode()
    assert f"<small>{interval}</small>" in files["report.html"].decode()
    groups = pd.read_csv(io.BytesIO(files["breakdown.tsv"]), sep="\t")
    assert set(groups.groupby(["system", "metric", "by"]).graphs.sum()) == {40}


def test_published_figures_stand_beneath_their_system_and_are_never_best():
    published = [{"metric": "chrf", "value": 99.25, "source": "Table 3"}]
    (table,) = score_tables(split(published=published))
    assert [line.full_label for line in table.lines] == ["bad (baseline)", "good", "published: Table 3"]
    assert [cell.text for cell in table.lines[2].cells] == ["", "99.25", ""]
    assert [line.cells[1].best for line in table.lines] == [False, True, False]


def test_the_references_have_a_row_and_a_parser_that_also_rescored_is_named():
    outputs = [
        Output("plain", "plain", {"bleu": 20.0, "smatch": 60.0}, {}),
        Output("cycle", "cycle", {"bleu": 21.0, "smatch": 70.0}, {}, same_parser=True),
        Output("references", "references", {"smatch": 80.0}, {}, kind="references"),
    ]
    files = report("x", [scored(GRAPHS, REFERENCES, outputs)])
    assert "| cycle (same parser) | **21.0** | **70.0** |" in files["tables.md"].decode()
    assert "| references (parsed back) | – | 80.0 |" in files["tables.md"].decode()
    assert b"also chose the sentences of cycle," in files["report.html"]
    assert b"also chose" not in report("x", [split()])["report.html"]


def test_fewer_flags_are_better():
    def flagged(name, share):
        segments = np.array([[index < 40 * share, 1] for index in range(40)], dtype=float)
        return Output(name, name, {"flagged": 100 * share}, {"flagged": segments})

    (table,) = score_tables(
        scored(GRAPHS, REFERENCES, [flagged("a", 0.5), flagged("b", 0.1), flagged("c", 0.9)])
    )
    assert [(line.cells[0].mark, line.cells[0].best) for line in table.lines] == [
        ("", False),
        ("▲", True),
        ("▼", False),
    ]


def test_a_run_in_which_only_the_references_finished_says_so():
    alone = output("references", REFERENCES, REFERENCES, kind="references")
    page = report("x", [scored(GRAPHS, REFERENCES, [alone], baseline="a")], unfinished=["a, test"])[
        "report.html"
    ]
    assert b"Not finished: a, test." in page and b"The baseline, a, has no output" in page


def test_rescoring_is_set_against_the_models_first_choices(tmp_path):
    firsts, seconds = ["?", "?", REFERENCES[2], *BAD[3:]], [*REFERENCES[:2], "?", *BAD[3:]]
    columns = {"smatch": [0.25, 0.75] * 40, "status": ["ok"] * 75 + ["repaired"] * 3 + ["failed"] * 2}
    lists = candidates(tmp_path / "k", zip(firsts, seconds, strict=True), [1] * 4 + [0] * 36, **columns)
    before, after = output("a", firsts, REFERENCES), output("b", seconds, REFERENCES, candidates=lists)
    (line,) = rescoring_table(scored(GRAPHS, REFERENCES, [before, after])).lines
    changes = [f"{before.scores[metric]:.1f} → {after.scores[metric]:.1f}" for metric in ("bleu", "chrf++")]
    assert [cell.text for cell in line.cells] == ["3", "2", "1", *changes, "25.0 → 30.0", "3", "2"]
    assert rescoring_table(split()) is None


def test_the_k_best_lists_keep_every_score_column_whatever_its_name(tmp_path):
    columns = {"new": [0.12345, float("-inf"), None], "parse": ["(a / a)"] * 3, "tokens": [1, 2, 3]}
    lists = candidates(tmp_path / "k", [["a", "b"], ["c"]], [1, 0], **columns)
    assert lists.columns == ["new", "tokens"] and lists.replaced() == {0: "a"}
    assert lists.lists(0, 9) == [[["a", "b"], 1, [0.123, None], [1, 2]], [["c"], 0, [None], [3]]]
    assert lists.lists(1, 2) == lists.lists(0, 9)[1:]


def test_curves_pass_over_epochs_without_a_dev_score_and_losses_that_diverged(tmp_path):
    (history := tmp_path / "h.tsv").write_text(
        "epoch\tseconds\ttarget_loss\tdev_bleu\n1\t9\t2.5\t\n2\t9\t1.5\t7\n3\t9\tnan\t6\n"
    )
    loss, dev = curves([Training("m", history, 2), Training("m", history, 3)])["m"]
    assert [series.points for series in loss.series] == [[(1, 2.5), (2, 1.5)]] * 2
    assert (dev.series[0].name, dev.series[0].points, dev.marks) == ("BLEU", [(2, 7), (3, 6)], [2, 3])
    assert dev.y(7) < dev.y(6) <= dev.bottom and dev.left < dev.x(1) < dev.x(3) < dev.width


@given(st.floats(-1e4, 1e4), st.floats(0, 1e4))
def test_a_few_ticks_span_any_range(low, span):
    found = ticks(low, low + span)
    assert 2 <= len(found) <= 7 and found[0] <= low + 1e-6 and found[-1] >= low + span - 1e-6


@given(st.text("a1 \\`*_[]<>|&~$#!()-;", min_size=1).map(lambda text: " ".join(text.split())))
def test_any_label_stays_text_in_markdown(label):
    text = markdown(Table("Title", ["System", "BLEU"], [Line(label, [Cell("1.0")])]))
    cells = [token.children for token in MarkdownIt("js-default").parse(text) if token.type == "inline"][3:]
    assert {child.type for cell in cells for child in cell} == {"text"}
    assert ["".join(child.content for child in cell) for cell in cells] == [label, "1.0"]


def test_latex_is_escaped_and_ascii():
    line = Line(r"[a_b] & 5% \input{x} #~^$", [Cell("1.0 → 2.0", "▼", "± 0.1 (1–2)", best=True)])
    assert (
        r"{[}a\_b] \& 5\% \textbackslash{}input\{x\} \#\textasciitilde{}\textasciicircum{}\$ & "
        r"\textbf{1.0 $\to$ 2.0} $\downarrow$ {\scriptsize $\pm$ 0.1 (1--2)} \\"
    ) in latex(Table("Title", ["System", "BLEU"], [line]))
    assert report("x", [split()])["tables.tex"].isascii()


def test_markup_in_notes_and_sources_is_escaped_and_the_page_links_only_to_itself():
    published = [{"metric": "bleu", "value": 1, "source": "<b>source"}]
    page = report("x", [split(published=published)], notes=["<b>note"])["report.html"].decode()
    assert "&lt;b&gt;note" in page and "<b>note" not in page and "<b>source" not in page
    assert set(re.findall(r'(?:href|src)="(.)', page)) == {"#"}
