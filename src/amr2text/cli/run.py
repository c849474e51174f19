"""`amr2text run`."""

import argparse
import os
import sys
from pathlib import Path

import typer

from amr2text.errors import UserError

PASSES_ARGUMENTS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}
_CONFIG = Path("config.yaml")


def run(context: typer.Context) -> None:
    """Run the experiment in this folder. All arguments go to Snakemake.

    It reads config.yaml and takes all the local cores, unless the arguments say otherwise.

    \b
    Examples:
      amr2text run
      amr2text run mine.yaml --dry-run
      amr2text run --configfile workflow/experiments/little-prince.yaml
      amr2text run --profile slurm
    """
    from amr2text.pipeline.project import SNAKEFILE
    from amr2text.settings.files import read_document

    configs, arguments = _take_configs(context.args)
    moves = _has(arguments, "--directory", "-d")
    if not (configs or _CONFIG.exists() or moves or _has(arguments, "--version")):
        raise UserError(
            f"There is no {_CONFIG} here. Write one with `amr2text init .`, or give --configfile."
        )
    for config in configs:
        read_document(config)  # Snakemake would answer a bad file with a traceback
    named = [str(config.absolute() if moves else config) for config in configs] or [str(_CONFIG)]
    several = ["--configfile", *named] if named[1:] else []
    cores = [] if _has(arguments, "--cores", "-c", "--jobs", "-j", "--profile") else ["--cores", "all"]
    quiet = (
        []
        if _has(arguments, "--quiet", "-q", "--dry-run", "--dryrun", "-n")
        else ["--quiet", "rules", "host"]
    )
    options = [*quiet, *several, "--snakefile", str(SNAKEFILE), *cores, *arguments]
    command = [sys.executable, "-m", "snakemake", *options]
    os.execve(sys.executable, command, os.environ | {"AMR2TEXT_CONFIG": named[0]})


def _take_configs(arguments: list[str]) -> tuple[list[Path], list[str]]:
    """Give the configs, and the other arguments. Snakemake would take a bare config for a target."""
    parser = argparse.ArgumentParser(prog="amr2text run", add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", type=Path, default=[])
    given, others = parser.parse_known_args(arguments)
    for word in [] if given.configfile else others[:1] + others[-1:]:
        if word.endswith((".yaml", ".yml")) and "=" not in word:
            others.remove(word)
            return [Path(word)], others
    return given.configfile, others


def _has(arguments: list[str], *options: str) -> bool:
    return any(argument.startswith(options) for argument in arguments)
