"""The keyed store: `<store>/<stage>/<key>/` holds a job's outputs, and counts once it has its record."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from filelock import FileLock

from amr2text.errors import UserError

RECORD = "_done.json"  # pandas passes over such names when it reads a folder of shards
MOST_FILES = 5000
_ALWAYS_HASHED = 8_000_000
"""Bytes up to which hashing a file is as quick as looking its hash up."""


def key_of(identity: Any) -> str:
    """Hash plain data. The order of a mapping's keys plays no part."""
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:20]


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, content: Any) -> None:
    """Write a file so that a reader finds all of it or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    partial.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    partial.replace(path)


def is_done(folder: Path) -> bool:
    return (folder / RECORD).is_file()


def fill(folder: Path, work: Callable[[], dict[str, Any]]) -> None:
    """Run `work` in an empty folder and record what it returns, unless someone has done so already."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not is_done(folder):
            if folder.exists():
                shutil.rmtree(folder)
            folder.mkdir()
            write_json(folder / RECORD, work())


def remembered(store: Path, kind: str, identity: Any, compute: Callable[[], Any]) -> Any:
    """Compute a small value once for each identity."""
    path = store / kind / f"{key_of(identity)}.json"
    if not path.is_file():
        write_json(path, compute())
    return read_json(path)


def content_hash(store: Path, path: Path) -> str:
    """Hash a file, or a folder with all that lies visibly below it."""
    if path.is_dir():
        files = list(islice(_visible_files(path), MOST_FILES + 1))
        if len(files) > MOST_FILES:
            raise UserError(
                f"{path} holds over {MOST_FILES:,} files, too many to watch for changes. Name a model's own "
                "folder. For a parser's command, list what it reads under `depends`."
            )
        return key_of({file.relative_to(path).as_posix(): content_hash(store, file) for file in files})

    def compute() -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    stat = path.stat()
    if stat.st_size <= _ALWAYS_HASHED:
        return compute()
    # A program can set mtime back, but not ctime.
    state = [str(path.resolve()), stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
    return str(remembered(store, "hashes", state, compute))


def _visible_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        files = (Path(parent, name) for name in names if not name.startswith("."))
        yield from filter(Path.is_file, files)
