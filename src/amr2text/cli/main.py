"""The `amr2text` command."""

import io
import logging
import sys

import typer

from amr2text.cli.generate import generate
from amr2text.cli.inspect import inspect
from amr2text.cli.parse import parse
from amr2text.cli.prune import prune
from amr2text.cli.score import score
from amr2text.cli.smatch import smatch
from amr2text.cli.status import status
from amr2text.cli.tokenize import tokenize
from amr2text.errors import UserError
from amr2text.process import bound_kernel_cache, quiet_libraries, reuse_memory

app = typer.Typer(
    help="Turn Abstract Meaning Representation graphs into English.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (generate, parse, score, smatch, inspect, tokenize, status, prune):
    app.command()(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as our readers expect, whatever the locale
    logging.basicConfig(format="%(message)s")
    quiet_libraries()
    bound_kernel_cache()
    reuse_memory()
    try:
        app()
    except (UserError, OSError) as error:
        sys.exit(str(error))
