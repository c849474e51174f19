"""Who needs which of a store's folders: runs and jobs while they live, and results while they exist."""

import getpass
import platform
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from amr2text.pipeline.store import is_locked, key_of, read_json, shared_with_group, write_json


@dataclass(frozen=True)
class Claim:
    lock: Path
    """Held for as long as the claim's process lives, however it ends."""
    who: str
    keys: frozenset[str]


def gate(store: Path) -> FileLock:
    """The lock under which claims are made and read, and folders removed."""
    return FileLock(store / "claims" / "gate")


@contextmanager
def claim(store: Path, folders: Iterable[Path]) -> Iterator[list[Claim]]:
    """Keep folders from being pruned, and give the live claims that were there first."""
    lock = store / "claims" / f"{uuid.uuid4().hex}.lock"
    content = {"who": f"{getpass.getuser()}@{platform.node()}", "keys": [folder.name for folder in folders]}
    with ExitStack() as held:
        held.callback(_drop, lock)
        with shared_with_group(store), gate(store):
            earlier = live_claims(store)
            held.enter_context(FileLock(lock))
            write_json(lock.with_suffix(".json"), content)
        yield earlier


def live_claims(store: Path) -> list[Claim]:
    """Call this under the `gate`. It drops the claims of processes that were killed."""
    claims = []
    for path in (store / "claims").glob("*.json"):
        lock = path.with_suffix(".lock")
        try:
            content = read_json(path)
        except FileNotFoundError:  # its process has just ended
            continue
        if is_locked(lock):
            claims.append(Claim(lock, content["who"], frozenset(content["keys"])))
        else:
            _drop(lock)
    return claims


def _drop(lock: Path) -> None:
    lock.with_suffix(".json").unlink(missing_ok=True)
    lock.unlink(missing_ok=True)


def note_published(store: Path, run_file: Path, folders: Iterable[Path]) -> None:
    """Note the folders of an experiment's latest plan, finished or not."""
    content = {"run": str(run_file), "keys": sorted({folder.name for folder in folders})}
    write_json(store / "published" / f"{key_of(str(run_file.resolve()))}.json", content)


def published_keys(store: Path) -> set[str]:
    """The keys of every experiment whose results are not known to be deleted."""
    keys = set()
    for note in map(read_json, (store / "published").glob("*.json")):
        try:
            Path(note["run"]).stat()
        except FileNotFoundError:
            continue
        except OSError:  # a colleague's private folder
            pass
        keys.update(note["keys"])
    return keys
