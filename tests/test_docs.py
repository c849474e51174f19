"""The manual's links lead somewhere, its configs are valid, and its commands run on a tiny demo."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from experiments import CAPTURED, ROOT, checkout, pairs, plan, run_here, tiny_demo
from tiny import starter_rows

from amr2text.settings.experiment import Experiment
from amr2text.settings.load import load_experiment

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
OURS = re.compile(r"(^|\| *)(\.venv/bin/)?amr2text ")


def blocks(page):
    return FENCE.findall(page.read_text("utf-8").replace("|\n  ", "| "))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCE.sub("", page.read_text("utf-8"))
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_configs_are_valid_over_the_demos(page, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    for config in (yaml.safe_load(text) for kind, text in blocks(page) if kind == "yaml"):
        if "extends" in config or config.keys() <= Experiment.model_fields.keys():
            (tmp_path / "shown.yaml").write_text(yaml.safe_dump({"extends": "config.yaml"} | config))
            assert load_experiment([tmp_path / "shown.yaml"]).running


@pytest.fixture(scope="module")
def demo(backbone, tmp_path_factory):
    folder = checkout(tmp_path_factory.mktemp("demo"), tiny_demo(backbone) | {"experiment": "demo"})
    for split, count in {"train": 24, "dev": 2, "test": 3}.items():
        (folder / f"{split}.txt").write_text(pairs(starter_rows(split, count)), "utf-8")
    shutil.copy(folder / "test.txt", folder / "graphs.txt")
    (folder / "sentences.txt").write_text("It rains.\n")
    (folder / "tests").symlink_to(ROOT / "tests")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        run_here(plan())
    return folder


def runnable(page):
    """A `$` command comes with the output that it must start with, up to any `...`."""
    for kind, text in blocks(page):
        if kind == "python":
            yield [sys.executable, "-c", text], ""
        elif kind == "yaml" and "experiment: mine" in text and "extends" in text:
            yield ["sh", "-c", 'printf %s "$0" > mine.yaml', text], ""
        elif text.startswith("$ "):
            for shown in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                line, _, output = shown.partition("\n")
                yield ["sh", "-c", line], output.partition("...")[0]
        elif kind == "sh":
            for line in filter(OURS.search, text.splitlines()):
                yield ["sh", "-c", line.replace(".venv/bin/", "")], ""


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if any(runnable(page))])
def test_commands_run(name, demo, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "copy", symlinks=True)
    path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for command, expected in runnable(PAGES[name]):
        if "ratings import" in command[2]:
            rate(folder / "study" / "sheets")
        run = subprocess.run(command, cwd=folder, env=os.environ | path, **CAPTURED)
        assert run.returncode == 0, (command, run.stdout)
        assert " ".join(run.stdout.split()).startswith(" ".join(expected.split()))


def rate(sheets):
    for sheet in sheets.glob("*.csv"):
        table = pd.read_csv(sheet, encoding="utf-8-sig")
        table["rating"] = table.index % 6
        table.to_csv(sheet, index=False)
