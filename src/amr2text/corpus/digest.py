"""Digests of a split's columns, so that a stage can depend on just the columns that it reads."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any


def digest(rows: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """Give each column the SHA-256 of its values in order, written as JSON Lines.

    >>> before = digest([{"id": "a", "sentence": "Hello."}])
    >>> after = digest([{"id": "b", "sentence": "Hello."}])
    >>> [column for column in before if before[column] != after[column]]
    ['id']
    """
    hashes: defaultdict[str, hashlib._Hash] = defaultdict(hashlib.sha256)
    for row in rows:
        for column, value in row.items():
            hashes[column].update(f"{json.dumps(value)}\n".encode())
    return {column: state.hexdigest() for column, state in hashes.items()}
