"""`amr2text init` and `amr2text run`, in this environment and from a built package."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
import yaml
from experiments import CAPTURED, ROOT, tiny_demo

from amr2text.cli.init import init


def test_init_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "config.yaml").write_text("mine")
    init(tmp_path)
    assert (tmp_path / "config.yaml").read_text() == "mine"
    assert f"Kept {tmp_path / 'config.yaml'}" in capsys.readouterr().err
    for name in ("slurm/site.yaml", "slurm/config.yaml", "workflow/experiments/open-best.yaml"):
        assert (tmp_path / name).read_bytes() == (ROOT / name).read_bytes()


def run(*command, **options):
    done = subprocess.run(command, **CAPTURED, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_package_runs_an_experiment_elsewhere(source, backbone, tmp_path):
    """The new environment borrows this one's libraries, but cannot see the checkout."""
    copy, environment, folder = tmp_path / "source", tmp_path / "new env", tmp_path / "my study"
    shutil.copytree(
        ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "store", "results", "logs")
    )
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    (packages,) = environment.glob("lib/*/site-packages")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, copy)
        (package,) = tmp_path.glob("*.whl")
    else:
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=t", "-c", "user.email=t@t", "commit", "-m", "t"],
        ):
            run("git", *step, cwd=copy)
        package = f"git+{copy.as_uri()}"
    run(*pip, "--python", environment / "bin" / "python", "install", "--no-deps", package)
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree(copy)

    outside = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    program = environment / "bin" / "amr2text"
    run(program, "init", folder, env=outside)
    assert (folder / "docs" / "settings.md").is_file()
    config = yaml.safe_load((folder / "config.yaml").read_text())
    changes = tiny_demo(backbone, epochs=1, batch_size=32) | {
        "extends": "config.yaml",
        "systems": {name: {"decode": {"beam": 2, "max_length": 6}} for name in config["systems"]},
        "run": ["seq2seq" if source == "wheel" else "graph"],
        "splits": ["test"],
        "evaluate": {"parser": None},
    }
    (folder / "tiny one.yaml").write_text(yaml.safe_dump(changes))
    run(program, "run", "--configfile", "tiny one.yaml", cwd=folder, env=outside)
    assert "\tbleu\t" in (folder / "results/demo/scores.tsv").read_text()
    assert (folder / "results/demo/report.html").stat().st_size > 10_000
    assert "amr2text" in run(program, "--version") and (packages / "amr2text" / "py.typed").is_file()
