"""Frees what no run, job or published experiment needs."""

import re
import shutil
from pathlib import Path

from amr2text.errors import UserError
from amr2text.pipeline.claims import gate, live_claims, published_keys
from amr2text.pipeline.store import shared_with_group

_STAGES = sorted(path.stem for path in (Path(__file__).parent / "stages").glob("[a-z]*.py"))
_FOLDER = re.compile(r"[0-9a-f]{20}(\.work|\.pruned)?")


def prune(store: Path, *, delete: bool) -> dict[Path, int]:
    """Give each unneeded folder with the bytes that it alone holds. With `delete`, remove them."""
    if not (store / "claims").is_dir():
        raise UserError(f"{store}: no run has used this as its store. Name the config's `store`.")
    with shared_with_group(store), gate(store):
        needed = published_keys(store).union(*(claim.keys for claim in live_claims(store)))
        folders = (path for stage in _STAGES for path in sorted((store / stage).glob("*")))
        unneeded = [path for path in folders if _FOLDER.fullmatch(path.name) and path.stem not in needed]
        sizes = {folder: _size(folder) for folder in unneeded}
        for folder in unneeded if delete else ():
            if folder.exists():
                # Renamed first, so that what a kill leaves is neither a result nor a checkpoint.
                shutil.rmtree(doomed := folder.with_suffix(".pruned"), ignore_errors=True)
                if folder != doomed:
                    shutil.rmtree(folder.rename(doomed))
    return sizes


def _size(folder: Path) -> int:
    stats = (path.stat() for path in folder.rglob("*") if path.is_file())
    return sum(stat.st_size for stat in stats if stat.st_nlink == 1)
