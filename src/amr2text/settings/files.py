"""Config files as nested mappings: reading them, `extends`, and where each value stands."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from amr2text.errors import UserError

MOST_BYTES = 1_000_000
MOST_VALUES = 100_000
"""Counted with aliases written out."""
DEEPEST = 20

Place = tuple[str, ...]

_KINDS = {"ldc", "train", "dev", "test", "graphs", "text", "folder", "amrlib", "command", "glove", "backbone"}
"""The keys that tell which kind of corpus, parser or vectors a mapping is."""


@dataclass
class Document:
    values: dict[str, Any] = field(default_factory=dict)
    """Every scalar is a string or None. The typed config decides what `no`, `1e-4` and `1.10` are."""
    lines: dict[Place, str] = field(default_factory=dict)
    """The `file:line` of each key."""

    def updated(self, changes: "Document") -> "Document":
        return Document(merge(self.values, changes.values), self.lines | changes.lines)


def merge(base: dict[str, Any], changes: dict[str, Any], place: Place = ()) -> dict[str, Any]:
    """Lay changes over a config. Mappings merge, all else replaces, and None removes a key.

    >>> merge({"a": {"x": 1, "y": 2}, "b": [1], "c": 3}, {"a": {"y": 5}, "b": [2], "c": None})
    {'a': {'x': 1, 'y': 5}, 'b': [2]}

    A model of another family, or a corpus or parser of another kind, inherits nothing.

    >>> merge({"corpus": {"ldc": "amr.tgz"}}, {"corpus": {"train": "t.txt"}})
    {'corpus': {'train': 't.txt'}}
    """
    merged = dict(base)
    for key, new in changes.items():
        old = base.get(key)
        if new is None and key in base:
            del merged[key]
        elif isinstance(new, dict):
            inherited = old if isinstance(old, dict) and _same_kind((*place, key), old, new) else {}
            merged[key] = merge(inherited, new, (*place, key))
        else:
            merged[key] = new
    return merged


def _same_kind(place: Place, old: dict[str, Any], new: dict[str, Any]) -> bool:
    is_corpus = place == ("corpus",) or place[:-1] == ("corpora",)
    if is_corpus or (place[-1] in ("parser", "vectors") and place[:-1] not in (("models",), ("systems",))):
        return not (telling := new.keys() & _KINDS) or bool(old.keys() & telling)
    return "family" not in old or new.get("family", old["family"]) == old["family"]


def read_document(path: Path, children: tuple[Path, ...] = ()) -> Document:
    """Read a config file, laid over the file that it extends."""
    document = _parse(path)
    parent = document.values.pop("extends", None)
    if parent is None:
        return document
    where = document.lines["extends",]
    if not isinstance(parent, str):
        raise UserError(f"{where}: extends takes one path. That file can extend another.")
    places = [path.parent / Path(parent).expanduser(), Path(parent)]
    others = [place for place in places if place.is_file() and not place.samefile(path)]
    if not others:
        raise UserError(
            f"{where}: extends: there is no other file {parent} beside this one or in the working "
            "directory. Correct the path."
        )
    if any(others[0].samefile(child) for child in children):
        raise UserError(f"{where}: extends: {parent} leads back to this file. Remove one `extends`.")
    return read_document(others[0], (*children, path)).updated(document)


def _parse(path: Path) -> Document:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise UserError(f"{path}: a config has at most {MOST_BYTES:,} bytes. Is this the right file?")
        root = _compose(path)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}. Name a YAML config file.") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(
            f"{path}:{line}: not YAML: {error.problem}. On this line and the one before, indent with spaces "
            "and not tabs, put a plain space and not a no-break one after each colon, leave out ``` fences, "
            "and put a value with backslashes or YAML's own signs in single quotes."
        ) from error
    except yaml.YAMLError as error:
        raise UserError(f"{path}: not UTF-8 text. Save it as UTF-8. {error}") from error
    if not isinstance(root, yaml.MappingNode):
        raise UserError(f"{path}:1: a config is lines of `key: value`, with a space after the colon.")
    reader = _Reader(path)
    return Document(reader.value(root, ()), reader.lines)


def _compose(path: Path) -> Any:
    """Read with libyaml, which takes tabs wherever YAML allows them. Its composer can overflow the stack."""
    content, depth = path.read_bytes(), 0
    for event in yaml.parse(content, Loader=yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST:
            raise UserError(f"{path}: a config nests at most {DEEPEST} deep. Is this the right file?")
    return yaml.compose(content, Loader=yaml.CSafeLoader)


class _Reader:
    """Turns YAML nodes into values. PyYAML itself would let a repeated key replace the first in silence."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: dict[Place, str] = {}
        self.count = 0

    def value(self, node: yaml.Node, place: Place) -> Any:
        self.count += 1
        if self.count > MOST_VALUES or len(place) > DEEPEST:
            raise UserError(
                f"{self.where(node)}: a config has at most {MOST_VALUES:,} values, {DEEPEST} deep. "
                "Check its aliases."
            )
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node, place)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*place, str(index))) for index, item in enumerate(node.value)]
        if node.tag.endswith(":null") and not node.value:
            return {}  # a key whose lines are commented out changes nothing; only a written null removes
        return None if node.tag.endswith(":null") else node.value

    def mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        own: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key = str(key_node.value)
            if key in own:
                first = self.lines[*place, key]
                raise UserError(f"{self.where(key_node)}: {key} is also set at {first}. Keep one of them.")
            self.lines[*place, key] = self.where(key_node)
            value = self.value(value_node, (*place, key))
            parents = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(parent, dict) for parent in parents):
                for parent in parents:
                    inherited = parent | inherited
            else:
                own[key] = value
        return inherited | own

    def where(self, node: yaml.Node) -> str:
        return f"{self.path}:{node.start_mark.line + 1}"
