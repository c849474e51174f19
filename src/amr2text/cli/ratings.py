"""`amr2text ratings`: human evaluation."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from amr2text.errors import UserError

ratings = typer.Typer(
    help="Have people rate the systems' sentences, blind.", no_args_is_help=True, rich_markup_mode=None
)


@ratings.command("export")
def export_sheets(
    results: Annotated[Path, typer.Argument(help="An experiment's folder, such as results/demo.")],
    folder: Annotated[Path, typer.Argument(help="A new folder, for the sheets and their key.")],
    split: Annotated[str, typer.Option(help="The split to draw from.")] = "test",
    system: Annotated[
        list[str] | None,
        typer.Option(help="A system to rate, as NAME or NAME@SEED. Repeat it. Default: all."),
    ] = None,
    sentences: Annotated[
        int | None, typer.Option(min=1, help="How many graphs to draw. Default: 51, or all if fewer.")
    ] = None,
    raters: Annotated[int, typer.Option(min=1, max=1000, help="How many sheets to write.")] = 3,
    seed: Annotated[int, typer.Option(help="Decides the draw and the order of the rows.")] = 0,
    tokenize: Annotated[
        bool,
        typer.Option("--tokenize", help="Show lower-cased JAMR tokens, so that no format betrays a system."),
    ] = False,
) -> None:
    """Write blind, shuffled sheets on which to rate sentences from 0 to 5.

    \b
    Examples:
      amr2text ratings export results/demo study
      amr2text ratings export results/demo study --system graph --system gpt-too --raters 2
    """
    from amr2text.evaluation.ratings.export import export
    from amr2text.evaluation.ratings.key import KEY, SHEETS

    key = export(
        results,
        folder,
        split=split,
        systems=system or (),
        sentences=sentences,
        raters=raters,
        seed=seed,
        tokenized=tokenize,
    )
    print(
        f"Each sheet in {folder / SHEETS} has {len(key.texts)} rows, from {', '.join(key.systems)}.\n"
        f"Give each rater one sheet and instructions.txt. Keep {folder / KEY} to yourself.",
        file=sys.stderr,
    )


@ratings.command("import")
def import_sheets(
    folder: Annotated[Path, typer.Argument(help="The folder that `ratings export` wrote.")],
    sheets: Annotated[
        list[Path] | None, typer.Argument(help="The filled sheets. Default: those in FOLDER/sheets.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(help="The system to test the others against. Default: the first.")
    ] = None,
    partial: Annotated[bool, typer.Option("--partial", help="Accept sheets that are not finished.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Read filled sheets, and give each system's average, P45 and significance, and the raters' agreement.

    \b
    Examples:
      amr2text ratings import study
      amr2text ratings import study ana.csv ben.csv --baseline graph --json
    """
    from amr2text.evaluation.ratings.key import SHEETS, read_key
    from amr2text.evaluation.ratings.sheets import read_ratings, sheets_in
    from amr2text.evaluation.ratings.summary import as_table, summarise

    key = read_key(folder)
    if not (paths := sheets or sheets_in(folder / SHEETS)):
        raise UserError(f"{folder / SHEETS}: holds no CSV file. Put the filled sheets there, or name them.")
    summary = summarise(key, read_ratings(key, paths, partial=partial), baseline)
    print(json.dumps(asdict(summary)) if as_json else as_table(summary))
