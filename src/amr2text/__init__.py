"""Turn Abstract Meaning Representation graphs into English.

`amr2text.load(folder).generate(graphs)` gives one sentence a graph.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from amr2text.errors import UserError

if TYPE_CHECKING:
    from amr2text.api.measures import score, smatch
    from amr2text.api.model import Candidate, LoadedModel, load

__all__ = ["Candidate", "LoadedModel", "UserError", "load", "score", "smatch"]


def __getattr__(name: str) -> Any:
    """Import the API when it is first used, so that importing any other module stays quick."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(
        import_module(f"amr2text.api.{'measures' if name in ('score', 'smatch') else 'model'}"), name
    )


def __dir__() -> list[str]:
    return __all__
