"""Turn Abstract Meaning Representation graphs into English.

`amr2text.load(folder).generate(graphs)` gives one sentence a graph.
"""

from typing import TYPE_CHECKING, Any

from amr2text.errors import UserError

if TYPE_CHECKING:
    from amr2text.api import load

__all__ = ["UserError", "load"]


def __getattr__(name: str) -> Any:
    """Import the API when it is first used, so that importing any other module stays quick."""
    if name == "load":
        from amr2text.api import load

        return load
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
