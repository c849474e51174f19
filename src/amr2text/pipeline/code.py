"""Digests of the code that a stage runs."""

import ast
import hashlib
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


class Code:
    """The package's modules, named as in `models.causal`. Each is read once, when first asked for."""

    def __init__(self, package: Path = PACKAGE) -> None:
        self._package = package
        self._read: dict[str, tuple[str, set[str]]] = {}

    @cached_property
    def _paths(self) -> dict[str, Path]:
        paths = self._package.rglob("*.py")
        return {".".join(path.relative_to(self._package).with_suffix("").parts): path for path in paths}

    def digests(self, roots: Iterable[str], without: Collection[str] = ()) -> dict[str, str]:
        """Give a digest for each root and all that it imports, lazily or not.

        A module or folder in `without` is left out, and so is what only it leads to.
        """
        found: dict[str, str] = {}
        waiting = list(roots)
        while waiting:
            name = waiting.pop()
            if name not in found and name not in without and name.partition(".")[0] not in without:
                found[name], imports = self._module(name)
                waiting += imports
        return dict(sorted(found.items()))

    def digest(self, name: str) -> str:
        """Give one module's digest. Comments, docstrings and layout play no part in it."""
        return self._module(name)[0]

    def _module(self, name: str) -> tuple[str, set[str]]:
        if name not in self._read:
            tree = ast.parse(self._paths[name].read_bytes(), self._paths[name])
            imported = set()
            for node in ast.walk(tree):
                if isinstance(node, ast.Import):
                    imported |= {alias.name for alias in node.names}
                elif isinstance(node, ast.ImportFrom):
                    imported |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
                elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                    node.body = [statement for statement in node.body if not _is_docstring(statement)]
            ours = {module.removeprefix("amr2text.") for module in imported if module.startswith("amr2text.")}
            digest = hashlib.sha256(repr(_outline(tree)).encode()).hexdigest()[:16]
            self._read[name] = digest, ours & self._paths.keys()
        return self._read[name]


def _outline(node: object) -> object:
    """A syntax tree as plain lists. `ast.dump` and `ast.unparse` differ between Python versions."""
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if isinstance(node, ast.JoinedStr):
        return ["f", *(part for part in map(_outline, node.values) if part != repr(""))]
    if isinstance(node, ast.AST):
        fields = ((name, _outline(value)) for name, value in ast.iter_fields(node) if value not in (None, []))
        return [type(node).__name__, *fields]
    return list(map(_outline, node)) if isinstance(node, list) else node


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
