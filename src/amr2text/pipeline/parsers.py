"""The parser of a job."""

from amr2text.pipeline.spec import Spec
from amr2text.rescoring.parsers import Parser, open_parser
from amr2text.settings.rescoring import AnyParser, FolderParser


def parser_of(spec: Spec, parser: AnyParser) -> Parser:
    """Load a parser from outside, or the model that the job has as its input `parser`."""
    if isinstance(parser, str):
        parser = FolderParser(folder=spec.inputs["parser"] / "model")
    return open_parser(parser)
