"""The `amr2text` command."""

import io
import logging
import os
import signal
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from amr2text.cli.generate import generate
from amr2text.cli.init import init
from amr2text.cli.inspect import inspect
from amr2text.cli.parse import parse
from amr2text.cli.prune import prune
from amr2text.cli.ratings import ratings
from amr2text.cli.run import PASSES_ARGUMENTS_ON, run
from amr2text.cli.score import score
from amr2text.cli.smatch import smatch
from amr2text.cli.status import status
from amr2text.cli.tokenize import tokenize
from amr2text.errors import UserError
from amr2text.process import bound_kernel_cache, quiet_libraries, reuse_memory


class _Commands(TyperGroup):
    def invoke(self, context: Any) -> None:
        """End as other programs do when the reader of a pipe leaves. typer would exit as for bad input."""
        try:
            super().invoke(context)
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more at exit
            sys.exit(128 + signal.SIGPIPE)


app = typer.Typer(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (generate, parse, score, smatch, inspect, tokenize, init):
    app.command()(command)
app.command(context_settings=PASSES_ARGUMENTS_ON)(run)
app.command()(status)
app.command()(prune)
app.add_typer(ratings, name="ratings")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"amr2text {version('amr2text')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Turn Abstract Meaning Representation graphs into English.

    \b
    Examples:
      amr2text init study && cd study && amr2text run
      echo '(r / rain-01)' | amr2text generate results/demo/models/seq2seq
    """
    if context.invoked_subcommand != "run":  # whose jobs choose for themselves
        quiet_libraries()
        bound_kernel_cache()
        reuse_memory()


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as our readers expect, whatever the locale
    logging.basicConfig(format="%(message)s")
    try:
        app()
    except UserError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
