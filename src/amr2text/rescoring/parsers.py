"""The parsers that rescoring can use."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from penman import Tree

from amr2text.amr.restore import Parse
from amr2text.errors import UserError
from amr2text.models.hub import folder_of
from amr2text.models.manifest import MANIFEST, read_manifest
from amr2text.rescoring.amrlib_folder import AmrlibModel
from amr2text.rescoring.command import Command
from amr2text.settings.rescoring import AmrlibParser, CommandParser, FolderParser


class Parser(Protocol):
    """Anything that turns sentences into graphs."""

    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        """Give one parse a sentence, in order. A sentence that cannot be parsed gets a failed one."""


@runtime_checkable
class Channel(Protocol):
    """A parser that can also say how likely a graph is."""

    def log_probs(self, pairs: Sequence[tuple[str, Tree]]) -> list[float | None]:
        """Give log p(graph | sentence) for each pair, or None for a sentence that it cannot read."""


def open_parser(parser: FolderParser | AmrlibParser | CommandParser) -> Parser:
    """Load the parser that the settings describe."""
    if isinstance(parser, CommandParser):
        return Command(parser)
    if isinstance(parser, AmrlibParser):
        return AmrlibModel(parser.amrlib)
    from amr2text.decoding.parser import ModelParser  # imports torch

    return ModelParser.load(parser.folder)


def parser_at(name: str | Path) -> Parser:
    """Load the parser in a folder, be it ours or amrlib's, or in a Hugging Face repository."""
    return open_parser(parser_settings(name))


def parser_settings(name: str | Path) -> FolderParser | AmrlibParser:
    if ((folder := folder_of(name)) / MANIFEST).is_file():
        read_manifest(folder, "parse")
        return FolderParser(folder=folder)
    if (folder / "amrlib_meta.json").is_file():
        return AmrlibParser(amrlib=folder)
    fault = f"holds neither {MANIFEST} nor amrlib_meta.json" if folder.is_dir() else "is not a folder"
    raise UserError(f"{folder} {fault}. Name the folder of an amr2text parser or of an unpacked amrlib one.")
