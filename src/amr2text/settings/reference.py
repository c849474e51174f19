"""Writes docs/settings.md from the typed config: `make docs`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

import yaml
from pydantic_core import to_jsonable_python

from amr2text.settings.base import Settings
from amr2text.settings.experiment import Experiment

Kinds = list[tuple[str, type[Settings]]]
"""The classes that can stand at one place, each with the family that it belongs to, if any."""

_HEAD = """# Settings

Every setting of a [config](configuration.md), generated from the typed config by `make docs`. NAME is a name
of your choice, with letters, digits and `. _ + -`. Where the required settings of a table belong to different
kinds, such as `ldc` and `train`, give those of one kind.
"""


def reference() -> str:
    return "\n".join([_HEAD, *_sections("", [("", Experiment)], {})])


def _sections(place: str, kinds: Kinds, shown: dict[Any, str]) -> Iterator[str]:
    yield f"## `{place}`\n" if place else "## Top level\n"
    if (first := shown.setdefault(frozenset(kinds), place)) != place:
        yield f"As for `{first}`.\n"
        return
    names = dict.fromkeys(name for _, kind in kinds for name in kind.model_fields)
    yield "| Setting | Default | Means |\n|---|---|---|"
    yield from (f"| `{name}` | {_defaults(name, kinds)} | {_meaning(name, kinds)} |" for name in names)
    yield ""
    for name in names:
        below: defaultdict[str, Kinds] = defaultdict(list)
        for family, kind in _having(name, kinds):
            for suffix, inner in _nested(kind.model_fields[name].annotation):
                own = inner.model_fields.get("family")
                below[suffix].append((get_args(own.annotation)[0] if own else family, inner))
        for suffix, inner_kinds in below.items():
            yield from _sections(f"{place}.{name}{suffix}".lstrip("."), inner_kinds, shown)


def _having(name: str, kinds: Kinds) -> Kinds:
    return [(family, kind) for family, kind in kinds if name in kind.model_fields]


def _nested(annotation: Any, suffix: str = "") -> Iterator[tuple[str, type[Settings]]]:
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        yield suffix, annotation
    for argument in get_args(annotation):
        yield from _nested(argument, suffix + ".NAME" * (get_origin(annotation) is dict))


def _defaults(name: str, kinds: Kinds) -> str:
    families: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for family, kind in _having(name, kinds):
        field = kind.model_fields[name]
        if field.is_required():
            shown = "required"
        elif field.default_factory or field.default is None or isinstance(field.default, Settings):
            shown = "see below" if isinstance(field.default, Settings) else "none"
        else:
            written = yaml.safe_dump([to_jsonable_python(field.default)], default_flow_style=True)
            shown = f"`{written.strip()[1:-1]}`"
        families[shown][family] = None
    everyone = {family for family, _ in kinds}
    return "; ".join(
        shown if set(some) == everyone else f"{shown} for {' and '.join(some)}"
        for shown, some in families.items()
    )


def _meaning(name: str, kinds: Kinds) -> str:
    """The first description that a class or its parents give, and the choices that it does not name."""
    having = [kind for _, kind in _having(name, kinds)]
    fields = (getattr(parent, "model_fields", {}).get(name) for kind in having for parent in kind.__mro__)
    text = " ".join(next(field.description for field in fields if field and field.description).split())
    annotation = having[0].model_fields[name].annotation
    choices = [f"`{choice}`" for choice in get_args(annotation)] if get_origin(annotation) is Literal else []
    return text if all(choice in text for choice in choices) else f"{text} One of {', '.join(choices)}."


if __name__ == "__main__":
    print(reference(), end="")
