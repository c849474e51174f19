"""The families by name. Family `x` lives in `models/x.py`, where the store's keys look for its code."""

import pkgutil

from amr2text.models.base import Model

_CLASSES = {"causal": "CausalModel", "graph": "GraphModel", "seq2seq": "Seq2SeqModel"}


def family(name: str) -> type[Model]:
    """Import only the family that is asked for: transformers takes seconds, and not every one needs it."""
    return pkgutil.resolve_name(f"amr2text.models.{name}:{_CLASSES[name]}")  # type: ignore[no-any-return]
