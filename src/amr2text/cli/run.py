"""`amr2text run`."""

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
      amr2text run --dry-run
      amr2text run --configfile workflow/experiments/little-prince.yaml
      amr2text run --profile slurm
    """
    from amr2text.pipeline.project import SNAKEFILE

    arguments, config = context.args, _CONFIG
    if arguments[:1] and arguments[0].endswith((".yaml", ".yml")):  # Snakemake would take it for a target
        config, arguments = Path(arguments[0]), arguments[1:]
    elif not (_CONFIG.exists() or _has(arguments, "--configfile", "--directory", "-d", "--version")):
        raise UserError(
            f"There is no {_CONFIG} here. Write one with `amr2text init .`, or give --configfile."
        )
    cores = [] if _has(arguments, "--cores", "-c", "--jobs", "-j", "--profile") else ["--cores", "all"]
    quiet = (
        []
        if _has(arguments, "--quiet", "-q", "--dry-run", "--dryrun", "-n")
        else ["--quiet", "rules", "host"]
    )
    command = [sys.executable, "-m", "snakemake", *quiet, "--snakefile", str(SNAKEFILE), *cores, *arguments]
    os.execve(sys.executable, command, os.environ | {"AMR2TEXT_CONFIG": str(config)})


def _has(arguments: list[str], *options: str) -> bool:
    return any(argument.startswith(options) for argument in arguments)
