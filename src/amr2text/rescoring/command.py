"""An external program as a parser: one sentence a line in, one PENMAN graph for each out."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from amr2text.amr.blocks import blocks
from amr2text.amr.files import read_lines
from amr2text.amr.restore import Parse, restore_penman
from amr2text.errors import UserError
from amr2text.settings.rescoring import CommandParser
from amr2text.text.sentence import letters_of

MAX_BYTES_A_SENTENCE = 1_000_000
"""A program that writes more than this, its messages included, is taken to be looping."""

_POLL_SECONDS = 0.2
_QUOTED_BYTES = 1000


@dataclass(frozen=True)
class _Answer:
    """What the program wrote for one sentence."""

    sentence: str | None
    text: str

    @property
    def excerpt(self) -> str:
        return self.text.partition("\n")[0][:80]


class Command:
    """Runs the program once for each call of `parse`."""

    def __init__(self, settings: CommandParser) -> None:
        self._settings = settings
        self._name = f"The parser `{shlex.join(settings.command)}`"
        if shutil.which(settings.command[0]) is None:
            raise UserError(
                f'{self._name} cannot start: "{settings.command[0]}" is not an executable program. '
                "Check its path, and give each argument as its own item of the list."
            )

    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        """Give one parse a sentence, or raise UserError if graphs and sentences might not correspond."""
        if not sentences:
            return []
        lines = [" ".join(sentence.split()) for sentence in sentences]
        with tempfile.TemporaryDirectory(prefix="amr2text-parser-") as folder:
            output = self._run(lines, Path(folder))
            try:
                answers = _split(list(read_lines(output)))
            except UserError as error:
                raise UserError(f"{self._name} left output that cannot be read. {error}") from error
        self._check(answers, lines)
        return [_restore(answer) for answer in answers]

    def _run(self, lines: Sequence[str], folder: Path) -> Path:
        """Run the program to its end, and return the file of graphs."""
        # Files rather than pipes: they cannot fill up, nor be held open by a child of the program.
        source, target, messages = folder / "sentences.txt", folder / "graphs.txt", folder / "messages.txt"
        source.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        command = self._settings.command
        arguments = [
            word.replace("{input}", str(source)).replace("{output}", str(target)) for word in command
        ]
        printed = messages if any("{output}" in word for word in command) else target
        with source.open("rb") as stdin, printed.open("ab") as stdout, messages.open("ab") as stderr:
            try:
                process = subprocess.Popen(
                    arguments, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
                )
            except (OSError, ValueError) as error:
                raise UserError(f"{self._name} cannot start: {error}. Check that it runs by hand.") from error
        try:
            fault = self._wait(process, [target, messages], len(lines) * MAX_BYTES_A_SENTENCE)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)  # its own group: the program and what it started
            process.wait()
        if fault:
            raise UserError(f"{self._name} {fault}{_last_words(messages)}")
        return target

    def _wait(self, process: subprocess.Popen[bytes], files: Sequence[Path], max_bytes: int) -> str:
        """Wait for the program, and say what went wrong, if anything."""
        timeout = self._settings.timeout
        deadline = time.monotonic() + timeout
        while process.poll() is None:
            if time.monotonic() > deadline:
                return f"was stopped after {timeout:g} seconds. If it is only slow, raise `timeout`."
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
            if sum(file.stat().st_size for file in files if file.exists()) > max_bytes:
                return f"wrote more than {MAX_BYTES_A_SENTENCE:,} bytes a sentence. Check it for a loop."
        if process.returncode < 0:
            return f"was killed by signal {-process.returncode}. Check that it has enough memory."
        if process.returncode > 0:
            return f"failed with exit status {process.returncode}. Check that it runs by hand."
        return ""

    def _check(self, answers: Sequence[_Answer], lines: Sequence[str]) -> None:
        """Refuse output that would pair a sentence with another's graph."""
        if len(answers) != len(lines):
            text = next((answer.excerpt for answer in answers if answer.text[:1] not in ("", "(")), None)
            counted = f', counting text such as "{text}"' if text else ""
            raise UserError(
                f"{self._name} gave {len(answers)} graphs for {len(lines)} sentences{counted}. It must write "
                "one graph a sentence, () where it fails, and its messages to standard error."
            )
        for answer in answers:  # a message, counted as a graph, could make up for one that was lost
            if answer.text[:1] not in ("", "(") and not (answer.sentence or _is_failure(answer.text)):
                raise UserError(
                    f'{self._name} wrote "{answer.excerpt}" among its graphs. It must write () where it '
                    "fails, and its messages to standard error."
                )
        # Parsers may tokenise the sentence that they echo, so only another sentence's echo proves a shift.
        sent = {letters_of(line) for line in lines}
        for number, (answer, line) in enumerate(zip(answers, lines, strict=True), 1):
            if answer.sentence and (echo := letters_of(answer.sentence)) != letters_of(line) and echo in sent:
                raise UserError(
                    f'{self._name} gave the graph of "{answer.sentence}" for sentence {number}, "{line}". '
                    "It must keep the order of its input."
                )


def _split(lines: Sequence[str]) -> list[_Answer]:
    """Cut the output as the reader does, but keep all the text of a faulty graph, so as to repair it."""
    found = list(blocks(lines))
    starts = [0, *(block.start for block in found), len(lines) + 1]
    answers = []
    for block, previous, following in zip(found, starts, starts[2:], strict=False):
        graphs = ["\n".join(line.text for line in block.lines)]
        if block.fault and previous != block.start:  # Else its first line holds the graph before it too.
            written = lines[block.start - 1 : following - 1]
            kept = [line for line in written if line.strip()[:1] not in ("", "#")]
            one_a_line = kept and all(line.startswith("(") or _is_failure(line) for line in kept)
            graphs = kept if one_a_line else ["\n".join(kept).strip()]
        answers.append(_Answer(block.metadata.get("snt"), graphs[0]))
        answers += [_Answer(None, graph) for graph in graphs[1:]]
    return answers


def _is_failure(text: str) -> bool:
    return text.strip().lower() in ("none", "null", "nan", "failed", "error")


def _restore(answer: _Answer) -> Parse:
    if answer.text.startswith("("):
        return restore_penman(answer.text)
    wrote = f'"{answer.excerpt}" in place of a graph' if answer.text else "no graph"
    return Parse(status="failed", tree=None, reason=f"the parser wrote {wrote}")


def _last_words(messages: Path) -> str:
    with messages.open("rb") as file:
        file.seek(max(0, messages.stat().st_size - _QUOTED_BYTES))
        text = file.read().decode(errors="replace").strip()
    return f" Its last messages:\n{text}" if text else ""
