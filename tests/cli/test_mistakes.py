"""Every command, with each kind of wrong argument: a message that names the cause, and no traceback."""

import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from amr2text.cli.main import app, main

PROGRAM = Path(sys.executable).with_name("amr2text")
GRAPH = "# ::snt The dog sleeps.\n(s / sleep-01 :ARG0 (d / dog))\n\n"
MISSING, BINARY = "none: cannot be read", "binary:1: this is not UTF-8"


@pytest.fixture
def here(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("generator").symlink_to(trained("graph"))
    Path("parser").symlink_to(trained("t5", "parse"))
    Path("graphs").write_text(GRAPH)
    Path("text").write_text("The dog sleeps.\n")
    Path("bare").write_text("(r / rain-01)\n")
    Path("empty").touch()
    Path("binary").write_bytes(b"\x1f\x8b\x08\x00\xff\xfe" * 9)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("generate generator none", MISSING),
        ("generate generator empty", "holds no valid graph"),
        ("generate generator binary", BINARY),
        ("generate generator text", "text:1"),
        ("generate parser graphs", "task is to parse"),
        ("generate graphs generator", "graphs: not a model, as it is a file"),
        ("generate none graphs", "no such folder"),
        ("generate generator graphs --parser text", "not a folder"),
        ("parse parser none", MISSING),
        ("parse parser empty", "holds no sentence"),
        ("parse parser binary", BINARY),
        ("parse parser graphs", "graphs:1: this is an AMR file"),
        ("parse generator text", "task is to generate"),
        ("parse text parser", "text: not a model, as it is a file"),
        ("score none text", MISSING),
        ("score text empty", "no references"),
        ("score empty text", "counts differ"),
        ("score binary text", BINARY),
        ("score graphs text", "Name the hypotheses first"),
        ("score text graphs --parser generator", "task is to generate"),
        ("smatch graphs none", MISSING),
        ("smatch empty graphs", "empty"),
        ("smatch binary graphs", BINARY),
        ("smatch text graphs", "text:1"),
        ("inspect none", MISSING),
        ("inspect empty", "no valid graph"),
        ("inspect binary", BINARY),
        ("inspect generator", "Is a directory"),
        ("tokenize none", MISSING),
        ("tokenize binary", BINARY),
        ("init text", "text is a file"),
        ("init text/below", "text/below: Not a directory"),
        ("generate generator text --skip-invalid", "holds no valid graph"),
        ("parse parser bare", "bare:1: this is an AMR file"),
        ("score bare text", "Name the hypotheses first"),
        ("score text text --protocol graph-reconstruction", "alignment file"),
        ("run", "There is no config.yaml here"),
        *[
            (f"run {option} {file}", file)
            for option in ("--configfile", "-n --configfile")
            for file in ("none", "binary", "generator")
        ],
        ("run -n none.yaml", "none.yaml: No such file"),
        ("status graphs --config x", "name=value"),
        *[(f"{command} none", "none") for command in ("status", "prune")],
        *[
            (f"{command} {file}", file)
            for command in ("status", "prune")
            for file in ("empty", "binary", "graphs")
        ],
        *[
            (f"ratings export {results} study", results)
            for results in ("none", "empty", "binary", "generator")
        ],
        *[(f"ratings import {study}", study) for study in ("none", "empty", "binary", "generator")],
    ],
)
def test_a_mistake_is_named(here, line, cause, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["amr2text", *line.split()])
    monkeypatch.setattr("amr2text.cli.main.reuse_memory", lambda: None)
    with pytest.raises(SystemExit) as ended:
        main()
    assert cause in str(ended.value.code)


def test_every_command_shows_an_example():
    commands = [*app.registered_commands, *app.registered_groups[0].typer_instance.registered_commands]
    assert len(commands) == 12
    assert [each.callback.__name__ for each in commands if "  amr2text " not in each.callback.__doc__] == []


def test_commands_without_a_model_import_no_torch(here):
    program = (
        "import sys; from amr2text.cli.main import main\ntry: main()\nfinally: print('torch' in sys.modules)"
    )
    for line in (
        "--version",
        "inspect graphs",
        "tokenize text",
        "score text graphs",
        "smatch graphs graphs",
        "init new",
    ):
        run = subprocess.run([sys.executable, "-c", program, *line.split()], capture_output=True, text=True)
        assert (run.returncode, run.stdout.splitlines()[-1]) == (0, "False"), run.stderr
        assert line != "--version" or run.stdout.startswith(f"amr2text {version('amr2text')}\n")


@pytest.mark.parametrize("lines", [1, 50_000])
def test_a_closed_pipe_ends_a_command_quietly(lines, tmp_path):
    (tmp_path / "text").write_text("It rains.\n" * lines)
    with subprocess.Popen(
        [PROGRAM, "tokenize", tmp_path / "text"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 128 + signal.SIGPIPE)


def test_a_dash_is_standard_input(here):
    run = subprocess.run([PROGRAM, "score", "-", "text"], input=b"The dog sleeps.", capture_output=True)
    assert run.stdout.split()[:2] == [b"bleu", b"100.0"]


def test_ctrl_c_ends_a_command_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([PROGRAM, "tokenize"], **pipes) as run:
        run.stdin.write(b"It rains.\n" * 2000)
        run.stdin.flush()
        run.stdout.readline()
        run.send_signal(signal.SIGINT)
        assert run.wait() == 130
        assert run.stderr.read() == b""
