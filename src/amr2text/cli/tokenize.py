"""`amr2text tokenize`."""

from pathlib import Path
from typing import Annotated

import typer


def tokenize(
    file: Annotated[
        Path | None, typer.Argument(help="Sentences, one a line. Default: standard input.")
    ] = None,
) -> None:
    """Print JAMR's tokens, line for line.

    \b
    Examples:
      amr2text tokenize sentences.txt
      echo "It doesn't rain." | amr2text tokenize
    """
    from amr2text.amr.files import read_lines
    from amr2text.text import jamr

    for line in read_lines(file):
        print(jamr.tokenize(line))
