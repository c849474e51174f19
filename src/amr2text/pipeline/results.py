"""The results folder: it shows those of one plan's outputs that are finished, and no others."""

import contextlib
import filecmp
import hashlib
import logging
import shutil
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from amr2text.disk import write_whole
from amr2text.pipeline.store import read_json, write_json

RUN = "run.json"
"""Lists the published files with their sources, the plan's jobs, and what each finished one recorded."""
_MADE = "sha256:"

Content = Path | bytes
"""A file of the store, or the bytes of one that sums the others up."""

log = logging.getLogger(__name__)


def last_run(results: Path) -> Any:
    with contextlib.suppress(FileNotFoundError, ValueError):
        return read_json(results / RUN)
    return {"key": None, "complete": False, "files": {}, "planned": {}, "jobs": {}}


def holds(results: Path, key: str) -> bool:
    """Whether the folder has all the outputs of the plan with this key."""
    last = last_run(results)
    return last["key"] == key and last["complete"] and all((results / n).is_file() for n in last["files"])


def replace(results: Path, files: Mapping[str, Content], run: Mapping[str, Any]) -> None:
    """Put these files in place of those that were published last. Files that the user added stay."""
    listed = {name: _source(content) for name, content in files.items()}
    for left_by_a_kill in results.glob(".*.partial"):
        left_by_a_kill.unlink()
    standing = _withdraw(results, listed)
    # Listed before they are written, so that the next run can withdraw what an interrupted one left.
    write_json(results / RUN, {**run, "complete": False, "files": listed})
    for name, content in files.items():
        if name not in standing:
            _place(content, results / name)
    write_json(results / RUN, {**run, "files": listed})


def _source(content: Content) -> str:
    return _MADE + hashlib.sha256(content).hexdigest() if isinstance(content, bytes) else str(content)


def _withdraw(results: Path, coming: Mapping[str, str]) -> set[str]:
    """Clear the way, and give the files that can stay. What the store cannot give back goes to `previous`."""
    listed = last_run(results)["files"]
    present = [name for name in dict.fromkeys([*listed, *coming]) if _is_file_in(results, name)]
    if kept := [name for name in present if not _is_restorable(results / name, listed.get(name))]:
        previous = results / "previous" / datetime.now().strftime("%Y-%m-%d_%H-%M-%S.%f")
        log.warning("Files that you made or edited, or that the store no longer has, moved to %s", previous)
        folders = {Path(name).parent for name in kept}
        made = (name for name in present if listed.get(name, "").startswith(_MADE))
        summaries = [name for name in made if not name.startswith("models/") or Path(name).parent in folders]
        kept = list(dict.fromkeys([*kept, *summaries, *([RUN] if listed else [])]))
        for name in kept:
            (previous / name).parent.mkdir(parents=True, exist_ok=True)
            (results / name).replace(previous / name)
    standing = {name for name in set(present).difference(kept) if listed[name] == coming.get(name)}
    for name in set(present) - standing:
        (results / name).unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # not empty
            (results / name).parent.rmdir()
    return standing


def _is_file_in(results: Path, name: str) -> bool:
    return ".." not in Path(name).parts and not Path(name).is_absolute() and (results / name).is_file()


def _is_restorable(published: Path, source: str | None) -> bool:
    if source is not None and source.startswith(_MADE):
        return _source(published.read_bytes()) == source
    if source is None or not Path(source).is_file():
        return False
    return published.samefile(source) or filecmp.cmp(published, source, shallow=False)


def _place(content: Content, target: Path) -> None:
    """Link weights, which are large and read-only. Copy the rest, which the user may edit."""
    if isinstance(content, bytes):
        write_whole(target, content)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    if content.suffix == ".safetensors":
        with contextlib.suppress(OSError):  # another file system, or another owner
            target.hardlink_to(content)
            return
    partial = target.with_name(f".{target.name}.partial")
    shutil.copyfile(content, partial)
    partial.replace(target)
