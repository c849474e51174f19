"""The benchmark runs, and its contenders do the same work. Its times are not looked at."""

import subprocess
import sys

import pytest
from experiments import ROOT

from amr2text.corpus.sources import STARTER

pytestmark = pytest.mark.slow


def table(*options):
    command = [sys.executable, "-m", "benchmarks.bench", "--quick", "--short", STARTER, "--long", STARTER]
    run = subprocess.run([*command, *options], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    header, _, *rows = ([cell.strip() for cell in line.split("|")] for line in run.stdout.splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_peers_give_our_sentences_parses_and_scores(trained, tmp_path):
    models = {"causal": trained("gpt2"), "seq2seq": trained("t5"), "parser": trained("bart", "parse")}
    models |= {"bart": trained("bart"), "llama": trained("llama")}
    for name, folder in models.items():
        (tmp_path / name).symlink_to(folder)
    rows = table("--models", tmp_path, "--only", "decoding", "rescoring", "smatch")
    for peer in ("transformers.generate", "CTranslate2", "transformers.generate, smatch", "a plain ILP"):
        counts = [row["Agree"].split("/") for row in rows if row["Contender"] == peer]
        assert counts and all(same == total for same, total in counts), (peer, counts)


def test_the_gpu_mode_needs_no_network_and_no_trained_model(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    peers = [
        row["Contender"] for row in table("--gpu") if row["Ratio"] and "amr2text" not in row["Contender"]
    ]
    assert (
        peers == ["transformers.generate"] * 4 + ["Trainer", "Trainer, by length"] + ["one large product"] * 2
    )
