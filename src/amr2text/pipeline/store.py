"""The keyed store: `<store>/<stage>/<key>/` holds a job's outputs, and counts once it has its record."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from amr2text.disk import seal, sha256_of, write_whole
from amr2text.errors import UserError
from amr2text.models.manifest import CARD, MANIFEST, TUNED

RECORD = "_done.json"  # pandas passes over such names when it reads a folder of shards
MOST_FILES = 5000
_ALWAYS_HASHED = 8_000_000
"""Bytes up to which hashing a file is as quick as looking its hash up."""


def key_of(identity: Any) -> str:
    """Hash plain data. The order of a mapping's keys plays no part."""
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:20]


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def as_json(content: Any) -> bytes:
    return f"{json.dumps(content, indent=2, ensure_ascii=False)}\n".encode()


def write_json(path: Path, content: Any) -> None:
    write_whole(path, as_json(content))


@contextmanager
def shared_with_group(store: Path) -> Iterator[None]:
    """Whatever the user's umask, give the group the rights to new files that it has to the store."""
    own = os.umask(0o077)
    os.umask(own & ~(store.stat().st_mode & 0o070) if store.is_dir() else own)
    try:
        yield
    finally:
        os.umask(own)


def is_done(folder: Path) -> bool:
    return (folder / RECORD).is_file()


def scratch_of(folder: Path) -> Path:
    """Where a job keeps what the next try can go on from."""
    return folder.with_suffix(".work")


def lock_of(folder: Path) -> Path:
    return folder.with_suffix(".lock")


def is_locked(lock: Path) -> bool:
    """Whether a live process holds a lock."""
    try:
        with FileLock(lock, blocking=False) if lock.exists() else nullcontext():
            return False
    except Timeout:
        return True


def fill(folder: Path, work: Callable[[], dict[str, Any]]) -> None:
    """Run `work` in an empty folder and record what it returns, unless someone has done so already."""
    with FileLock(lock_of(folder), poll_interval=0.25):
        if not is_done(folder):
            if folder.exists():
                shutil.rmtree(folder)
            folder.mkdir()
            record = work()
            seal(folder)
            write_json(folder / RECORD, record)
        shutil.rmtree(scratch_of(folder), ignore_errors=True)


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

    stat = path.stat()
    if stat.st_size <= _ALWAYS_HASHED:
        return sha256_of(path)
    # A program can set mtime back, but not ctime.
    state = [str(path.resolve()), stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
    return str(remembered(store, "hashes", state, lambda: sha256_of(path)))


def _visible_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        published = (CARD, TUNED) if MANIFEST in names else ()  # these follow the systems, not the model
        files = (Path(parent, name) for name in names if not name.startswith(".") and name not in published)
        yield from filter(Path.is_file, files)
