"""From config files to a validated experiment, or to messages that say what to fix."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from amr2text.errors import UserError
from amr2text.settings.base import Settings
from amr2text.settings.experiment import Experiment
from amr2text.settings.files import Document, Place, read_document
from amr2text.settings.site import Site

S = TypeVar("S", bound=Settings)


def load_experiment(files: Sequence[Path], overrides: Mapping[str, Any] | None = None) -> Experiment:
    """Read config files, each laid over the one before, and then single values from the command line."""
    documents = [read_document(path) for path in files]
    if overrides:
        values = _with_nulls(overrides)
        documents.append(Document(values, dict.fromkeys(_places(values), "--config")))
    document = reduce(Document.updated, documents)
    experiment = _validated(Experiment, document, files[-1])
    if faults := list(experiment.wrong_names()):
        raise _refusal(faults, document, files[-1])
    return experiment


def load_site(file: Path) -> Site:
    return _validated(Site, read_document(file), file)


def _validated(kind: type[S], document: Document, file: Path) -> S:
    try:
        return kind.model_validate(document.values)
    except ValidationError as error:
        faults = [_explain(details, document.values) for details in error.errors()]
    raise _refusal(faults, document, file)


def _refusal(faults: Sequence[tuple[Place, str]], document: Document, file: Path) -> UserError:
    return UserError(
        "\n".join(f"{_line(document, at) or file}: {'.'.join(at)}: {why}." for at, why in faults)
    )


def _with_nulls(value: Any) -> Any:
    """Snakemake hands over the `null` of `--config` as a string."""
    if isinstance(value, Mapping):
        return {str(key): _with_nulls(item) for key, item in value.items()}
    return None if value in ("null", "~") else value


def _places(values: Mapping[str, Any]) -> Iterator[Place]:
    for key, value in values.items():
        yield (key,)
        if isinstance(value, Mapping):
            yield from ((key, *place) for place in _places(value))


def _line(document: Document, place: Place) -> str | None:
    """Where a key stands, or else the nearest key above it."""
    above = (place[:length] for length in range(len(place), 0, -1))
    return next((document.lines[known] for known in above if known in document.lines), None)


def _explain(error: ErrorDetails, values: Any) -> tuple[Place, str]:
    place: Place = ()
    for step in map(str, error["loc"]):  # pydantic adds steps of its own, such as the family's name
        if isinstance(values, dict) and step in values:
            place, values = (*place, step), values[step]
    key, given = str(error["loc"][-1]), error["input"]
    if given in (None, {}) and error["type"] not in ("extra_forbidden", "missing"):
        return place, "has no value. Give one, or remove the key"
    match error["type"]:
        case "extra_forbidden":
            return place, _unknown(key)
        case "missing":
            return (*place, key), "this setting is required. Add it"
        case "union_tag_not_found":
            return (*place, "family"), "this setting is required. Add it"
        case "union_tag_invalid":
            return (
                *place,
                "family",
            ), f"there is no such family. Choose from: {error['ctx']['expected_tags']}"
        case "value_error":
            return place, str(error["ctx"]["error"])
        case "model_type" | "dict_type" | "model_attributes_type":
            return place, f"should be `key: value` pairs, not {given!r}"
        case "list_type" | "tuple_type":
            return place, f"should be a list, as in [{given}]"
    shown = f" (given: {given!r})" if isinstance(given, str) and repr(given) not in error["msg"] else ""
    return place, error["msg"].removeprefix("Input ") + shown


def _unknown(key: str) -> str:
    known = {"extends", *_setting_names(Settings)}
    if key in known and f"{key}s" in known:
        return f"this setting does not belong here. Perhaps you meant `{key}s`, or check its indentation"
    if key in known:
        return "this setting does not belong here. Check its indentation, and see docs/settings.md"
    if ":" in key:
        return "unknown setting. Put a space after the colon"
    if key != key.strip():
        return "the indentation holds no-break spaces. Type it again with plain ones"
    close = difflib.get_close_matches(key.lower(), known, n=1)
    return "unknown setting. " + (f"Perhaps you meant `{close[0]}`" if close else "See docs/settings.md")


def _setting_names(kind: type[Settings]) -> set[str]:
    return set(kind.model_fields).union(*map(_setting_names, kind.__subclasses__()))
