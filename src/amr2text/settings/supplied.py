"""What a preset leaves to its user. It writes `$ldc`, `$glove` and `$parser` where these belong."""

from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter

from amr2text.errors import UserError
from amr2text.settings.base import UserPath

_WANTED = {
    "ldc": "the LDC release's archive or folder",
    "glove": "glove.840B.300d.zip",
    "parser": "the folder of an amrlib or amr2text parser",
}


def filled(config: dict[str, Any]) -> dict[str, Any]:
    """Put the config's `ldc`, `glove` and `parser` in their places, or say which of them are missing.

    >>> filled({"corpus": {"ldc": "$ldc"}, "ldc": "amr.tgz"})["corpus"]
    {'ldc': 'amr.tgz'}
    """
    given = {name: config[name] for name in _WANTED if config.get(name)}
    if isinstance(folder := given.get("parser"), str) and folder not in (config.get("models") or ()):
        given["parser"] = _parser_at(folder)
    asked: set[str] = set()

    def fill(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: fill(item) for key, item in value.items()}
        if isinstance(value, str) and value.startswith("$") and (name := value[1:]) in _WANTED:
            asked.add(name)
            return given.get(name)
        return value

    result: dict[str, Any] = fill(config)
    if missing := [name for name in _WANTED if name in asked and name not in given]:
        lines = "".join(f"\n  {name}: {_WANTED[name]}" for name in missing)
        words = " ".join(f"{name}=PATH" for name in _WANTED if name in asked)
        raise UserError(
            f"This preset needs more from you:{lines}\n"
            f"Add `--config {words}`: with make, inside ARGS='...'. See docs/papers.md."
        )
    if given and not asked:
        name = next(iter(given))
        raise UserError(
            f"{name}: at the top level, this only fills in a preset's ${name}, and this config has none. "
            "Check its indentation, and see docs/settings.md."
        )
    return result


def _parser_at(folder: str) -> dict[str, str]:
    is_amrlib = (TypeAdapter(UserPath).validate_python(folder) / "amrlib_meta.json").is_file()
    return {"amrlib" if is_amrlib else "folder": folder}
