"""What a job reads from outside the store: backbones, word vectors and parsers."""

import os
import re
import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from amr2text.errors import UserError
from amr2text.models.manifest import read_manifest
from amr2text.pipeline.backbones import describe, locked
from amr2text.pipeline.needs import graph_parameters
from amr2text.pipeline.store import content_hash
from amr2text.settings.backbones import BackboneSettings
from amr2text.settings.graph import BackboneVectors, GraphSettings
from amr2text.settings.rescoring import AmrlibParser, CommandParser, FolderParser

Values = dict[str, Any]


class OutsideInputs:
    """Checks one job's outside inputs, and identifies them by their content."""

    def __init__(self, store: Path, results: Path) -> None:
        self._store, self._results = store, results
        self.hashes: dict[Path, str] = {}
        self.commits: dict[str, str] = {}
        self.parameters = 0

    def model(self, settings: BackboneSettings | GraphSettings) -> tuple[Values, Values]:
        """Give a model's settings twice: for its job, and for its key, where hashes stand for paths."""
        values = settings.model_dump(mode="json")
        if isinstance(settings, BackboneSettings):
            for_job, for_key = self.backbone(settings)
            return values | for_job, values | for_key
        self.parameters = graph_parameters(settings)
        if (vectors := settings.vectors) is None:
            return values, values
        if isinstance(vectors, BackboneVectors):
            for_job, for_key = self.backbone(vectors)
        else:
            for_job, for_key = {"glove": str(vectors.glove.absolute())}, {"glove": self.hash(vectors.glove)}
        return values | {"vectors": for_job}, values | {"vectors": for_key}

    def backbone(self, settings: BackboneSettings | BackboneVectors) -> tuple[Values, Values]:
        name = settings.backbone
        if (folder := Path(os.path.expanduser(name)).absolute()).is_dir():  # noqa: PTH111 (which can raise)
            entry = describe(folder)
            for_job, for_key = {"backbone": str(folder)}, {"backbone": self.hash(folder)}
        else:
            entry = locked(name, settings.revision)
            self.commits[name] = entry["commit"]
            for_job = for_key = {"backbone": name, "revision": entry["commit"]}
        if not isinstance(settings, BackboneSettings):
            return for_job, for_key
        self.parameters = entry["parameters"]
        right = {True: "seq2seq", False: "causal", None: settings.family}[entry.get("encoder_decoder")]
        if settings.family != right:
            raise UserError(
                f"backbone: {name} is a {entry['architecture']} model, which needs `family: {right}`. "
                "Change `backbone` or `family`."
            )
        return for_job, for_key

    def parser(self, parser: FolderParser | AmrlibParser | CommandParser) -> tuple[Any, str | None]:
        """Give what identifies a parser that the workflow does not train, and its family if it has one."""
        if isinstance(parser, FolderParser):
            family = read_manifest(parser.folder, "parse").model.family
            return self.hash(parser.folder), family
        if isinstance(parser, AmrlibParser):
            if not (parser.amrlib / "amrlib_meta.json").is_file():
                raise UserError(
                    f"{parser.amrlib}: it has no amrlib_meta.json. Name an unpacked amrlib model."
                )
            if find_spec("amrlib") is None:
                raise UserError("An amrlib parser needs amrlib: install amr2text's extra `amrlib`.")
            return self.hash(parser.amrlib), None
        if (program := shutil.which(parser.command[0])) is None:
            raise UserError(f"parser.command: there is no program {parser.command[0]}. Correct it.")
        paths = [Path(program), *_named(parser.command[1:])] if parser.depends is None else parser.depends
        return {
            "command": parser.command,
            "files": {str(n): self.hash(p) for n, p in enumerate(paths)},
        }, None

    def hash(self, path: Path) -> str:
        if not (path.is_file() or path.is_dir()):
            raise UserError(f"There is no file or folder {path.absolute()}. Correct the path in the config.")
        if path.resolve().is_relative_to(self._results.resolve()):
            raise UserError(
                f"{path} is among the results that this run replaces. Copy it elsewhere, or give the "
                "experiment another name."
            )
        return self.hashes.setdefault(path.absolute(), content_hash(self._store, path))


def _named(arguments: list[str]) -> list[Path]:
    """The scripts, files and folders in a command's arguments, also as in `--model=PATH`."""
    words = [word if os.path.exists(word) else word.partition("=")[2] or word for word in arguments]  # noqa: PTH110
    return [
        Path(word)
        for word in words
        if word.strip("./")
        and not word.startswith("/dev/")
        and (os.path.isfile(word) or os.path.isdir(word) or re.fullmatch(r"\S+\.(py|sh)", word))  # noqa: PTH112, PTH113
    ]
