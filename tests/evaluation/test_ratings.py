"""Every rating here is made up for the test."""

import csv
import io
import json
import shutil

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from typer.testing import CliRunner

from amr2text.cli.ratings import ratings
from amr2text.errors import UserError

SYSTEMS = {"zeta": "Plain {}.", "alpha@7": 'Née "{}"; so, yes.', "alpha@10": "Other seed {}."}


def run(*arguments):
    result = CliRunner().invoke(ratings, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def make_results(folder, systems, references):
    (folder / "references").mkdir(parents=True)
    graphs = ["(x / thing)" if reference else None for reference in references]
    table = pa.table({"id": [f"g{n}" for n in range(len(graphs))], "graph": graphs, "sentence": references})
    pq.write_table(table, folder / "references" / "test.parquet")
    scores = "system\tseed\tsplit\n"
    for name, lines in systems.items():
        (folder / name).mkdir()
        (folder / name / "test.txt").write_text("".join(f"{line}\n" for line in lines), "utf-8")
        scores += "\t".join([*name.split("@"), "42"][:2]) + "\ttest\n"
    (folder / "scores.tsv").write_text(scores)
    return folder


def rows_of(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def saved(rows, separator=",", end="\n"):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue()


def made_up(rater, graph, is_zeta):
    return (graph * 7 + rater * (graph % 3)) % 9 / 2 + (not is_zeta) * (graph % 3 > 0)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    systems = {name: [pattern.format(n) for n in range(60)] for name, pattern in SYSTEMS.items()}
    references = [f"Reference {n}" if n else "" for n in range(60)]
    return make_results(tmp_path_factory.mktemp("results"), systems, references)


@pytest.fixture(scope="module")
def filled(results, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    run("export", results, folder)
    for rater, sheet in enumerate(sorted(folder.glob("sheets/*.csv"))):
        header, *rows = rows_of(sheet)
        for row in rows:
            row[3] = f"{made_up(rater, int(row[1].split()[1]), 'Plain' in row[2]):g}"
        sheet.write_text(saved([header, *rows]), "utf-8")
    return folder


@pytest.fixture
def study(filled, tmp_path):
    return shutil.copytree(filled, tmp_path / "study")


def summary(*arguments):
    return json.loads(run("import", *arguments, "--json"))


def test_sheets_are_blind_shuffled_and_repeatable(results, tmp_path):
    for name, seed in [("a", 0), ("b", 0), ("c", 1)]:
        run("export", results, tmp_path / name, "--seed", seed)
    a, b, c = ([rows_of(path)[1:] for path in sorted(tmp_path.glob(f"{n}/sheets/*.csv"))] for n in "abc")
    assert a == b != c
    orders = [tuple(row[2] for row in sheet) for sheet in a]
    assert len(set(orders)) == 3 and len(set(map(frozenset, orders))) == 1
    for sheet in a:
        assert len(sheet) == 102 and len({row[1] for row in sheet} - {""}) == 51
        assert 15 < sum("Plain" in row[2] for row in sheet[::2]) < 36
        assert [row[0] for row in sheet] == sorted(row[0] for row in sheet)
        assert {row[3] for row in sheet} == {""}
    handed_out = "".join(path.read_text("utf-8") for path in tmp_path.glob("a/sheets/*"))
    assert not any(word in handed_out for word in ("zeta", "alpha", "Other seed"))


def test_the_figures_equal_those_worked_out_from_the_ratings(filled):
    graphs = sorted({int(row[1].split()[1]) for row in rows_of(filled / "sheets/rater-1.csv")[1:]})
    zeta, alpha = ([[made_up(r, g, is_zeta) for g in graphs] for r in range(3)] for is_zeta in (True, False))
    found = summary(filled)
    assert (found["sentences"], found["ratings"], found["baseline"]) == (51, 153, "zeta")
    for row, name, table in zip(found["systems"], ("zeta", "alpha@7"), (zeta, alpha), strict=True):
        flat = [rating for rater in table for rating in rater]
        assert (row["system"], row["average"]) == (name, pytest.approx(sum(flat) / 153))
        assert row["p45"] == pytest.approx(100 * sum(rating >= 4 for rating in flat) / 153)
    p = stats.ttest_rel(np.mean(alpha, axis=0), np.mean(zeta, axis=0)).pvalue
    assert [row["p_value"] for row in found["systems"]] == [None, pytest.approx(p, abs=0, rel=1e-6)]
    pairs = [stats.pearsonr(zeta[a] + alpha[a], zeta[b] + alpha[b])[0] for a, b in [(0, 1), (0, 2), (1, 2)]]
    assert [pair["pearson"] for pair in found["pairs"]] == pytest.approx(pairs)
    assert found["pearson"] == pytest.approx(sum(pairs) / 3)
    table = [line.split() for line in run("import", filled, "--baseline", "alpha").splitlines()]
    first = found["systems"][0]
    assert table[1] == ["zeta", f"{first['average']:.2f}", f"{first['p45']:.1f}%", "<0.0001"]
    assert table[2][-1] == "baseline"


def test_formulas_stay_text_and_equal_sentences_are_rated_once(tmp_path):
    lines = ["=1+1", "+1", "-1 then", "@home", "\t=A1", "a;=A1", ""]
    results = make_results(tmp_path / "results", {"a": lines, "b": lines}, ["=B2"] * 7)
    run("export", results, tmp_path / "study", "--sentences", 7, "--raters", 1)
    header, *rows = rows_of(sheet := tmp_path / "study/sheets/rater-1.csv")
    assert sorted(row[2] for row in rows) == sorted(
        ["'=1+1", "'+1", "'-1 then", "'@home", "'=A1", "a;=A1", ""]
    )
    assert {row[1] for row in rows} == {"'=B2"} and '"a;=A1"' in sheet.read_text("utf-8")
    sheet.write_text(saved([header, *([*row[:3], "4"] for row in rows)]))
    found = summary(tmp_path / "study")
    assert found["systems"][1] == {"system": "b", "average": 4, "p45": 100, "p_value": 1}
    assert found["pearson"] is None


def test_tokenising_hides_a_system_s_format(tmp_path):
    results = make_results(tmp_path / "results", {"a": ["It's here."], "b": ["it 's here ."]}, ["Here!"])
    run("export", results, tmp_path / "study", "--sentences", 1, "--tokenize")
    assert [row[1:3] for row in rows_of(tmp_path / "study/sheets/rater-1.csv")[1:]] == [
        ["here !", "it 's here ."]
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sentences", 60], "only 59 graphs"),
        (["--split", "dev"], "Set --split to one of: test"),
        (["--system", "beta"], "Choose from: alpha, alpha@10, alpha@7, zeta"),
    ],
)
def test_a_refused_export_writes_nothing(results, tmp_path, options, message):
    with pytest.raises(UserError, match=message):
        run("export", results, tmp_path / "study", *options)
    assert not (tmp_path / "study").exists()


def test_an_output_of_the_wrong_length_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"test\.txt: 1 lines for 2 graphs"):
        run("export", make_results(tmp_path / "results", {"a": ["x"]}, ["x", "y"]), tmp_path / "study")


def test_export_overwrites_nothing(results, filled, study):
    with pytest.raises(UserError, match="exists already"):
        run("export", results, study)
    assert summary(study) == summary(filled)


@given(st.sampled_from(",;\t|"), st.sampled_from(["\n", "\r\n", "\r"]), st.randoms(use_true_random=True))
def test_a_sheet_reads_the_same_however_it_was_saved(filled, tmp_path_factory, separator, end, rng):
    original = filled / "sheets/rater-1.csv"
    header, *rows = rows_of(original)
    for row in rows:
        row[3] = rng.choice([row[3], f" {row[3]} ", f"{float(row[3]):.2E}"]).replace(".", rng.choice(".,"))
        row[4] = rng.choice(["", "odd, but fine", f"two{end}lines", "5 at most"])
    rows += [[name.title() for name in header], [""] * 5, ["Mean", "", "", "2.7", ""]]
    rng.shuffle(rows)
    order = rng.sample(range(5), 5)
    rows = [["Ratings, by item; Ana"], [], *([row[column] for column in order] for row in rows)]
    path = tmp_path_factory.mktemp("saved") / "ana.csv"
    path.write_bytes(saved(rows, separator, end).encode(rng.choice(["utf-8", "utf-8-sig"])))
    assert summary(filled, path) == summary(filled, original)


def with_cell(column, value):
    return lambda rows: saved([*rows[:2], [*rows[2][:column], value, *rows[2][column + 1 :]], *rows[3:]])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        *(
            (with_cell(3, bad), ":3: the rating .* is not a number")
            for bad in ("6", "-1", "good", "nan", "3/4")
        ),
        (with_cell(3, ""), ":3: there is no rating"),
        (with_cell(0, ""), ':3: the key has no item ""'),
        (lambda rows: with_cell(3, "X")(rows).replace(",X,", ",3,5,"), ':3: "3,5" may be one rating'),
        (lambda rows: with_cell(3, "X")(rows).replace(",X,", ",3,5"), ':3: "3,5" may be one rating'),
        (lambda rows: with_cell(2, rows[5][2])(rows), ":3: the sentence is not item"),
        (lambda rows: saved([*rows, rows[1]]), ":104: item .* is also at .*:2"),
        (lambda rows: saved(rows[:-2]), ": lacks 2 of the rows of rater-1.csv"),
        (lambda rows: saved(rows[1:]), ":1: no row names the columns"),
        (lambda rows: saved([[*row, row[3]] for row in rows]), ":1: two columns"),
        (lambda rows: saved([rows[0], ["s00000-1-001", "", "", "3"]]), ": none of its items is in the key"),
        (lambda rows: saved(rows) + '"' + "x" * 200_000, ":104: .*Close the quote"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(study, edit, message):
    sheet = study / "sheets/rater-1.csv"
    sheet.write_text(edit(rows_of(sheet)), "utf-8")
    with pytest.raises(UserError, match=rf"rater-1\.csv{message}"):
        summary(study)


def test_a_workbook_is_not_passed_over(study):
    (study / "sheets/rater-2.csv").rename(study / "sheets/rater-2.xlsx")
    with pytest.raises(UserError, match=r"rater-2\.xlsx: .*CSV UTF-8"):
        summary(study)


def test_a_workbook_beside_its_blank_sheet_is_not_passed_over(study):
    sheet = study / "sheets/rater-2.csv"
    sheet.with_suffix(".xlsx").touch()
    assert summary(study)
    header, *rows = rows_of(sheet)
    sheet.write_text(saved([header, *([*row[:3], "", ""] for row in rows)]), "utf-8")
    with pytest.raises(UserError, match=r"rater-2\.xlsx: .*CSV UTF-8"):
        summary(study, "--partial")


def test_an_unfinished_graph_counts_for_no_system(study):
    sheet = study / "sheets/rater-1.csv"
    rows = rows_of(sheet)
    sheet.write_text(with_cell(3, "")(rows), "utf-8")
    found = summary(study, sheet, "--partial")
    assert (found["sentences"], found["ratings"]) == (50, 50)
    expected = [sum(float(row[3]) for row in rows[3:] if word in row[2]) / 50 for word in ("Plain", "Née")]
    assert [row["average"] for row in found["systems"]] == pytest.approx(expected)
    assert summary(study, "--partial")["ratings"] == 152


@pytest.mark.parametrize(("key", "message"), [('{"format": 2}', "Upgrade"), ('{"format": 1}', "damaged")])
def test_a_key_that_cannot_be_read_is_refused(study, key, message):
    (study / "key.json").write_text(key)
    with pytest.raises(UserError, match=message):
        summary(study)
