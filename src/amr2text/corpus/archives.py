"""Take chosen files out of a tar or zip archive, trusting nothing that it says about paths."""

import lzma
import shutil
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, cast

from amr2text.errors import UserError

MAX_BYTES = 2 * 1024**3

# RuntimeError is how zipfile reports a password, or a compression method that it lacks.
_FAULTS = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)

Chooser = Callable[[list[PurePath]], Mapping[PurePath, PurePath]]


@dataclass(frozen=True)
class _Member:
    size: int
    is_plain: bool
    open: Callable[[], IO[bytes]]


def unpack(archive: Path, folder: Path, choose: Chooser) -> None:
    """Create `folder`, whole or not at all, from some members of an archive.

    `choose` gets the names of all members, and maps those that it wants to paths within `folder`.
    Nothing else decides where a file lands, and no link, owner or permission is carried over.
    """
    try:
        with _members(archive) as members:
            chosen = choose(list(members))
            _check(archive, {name: members[name] for name in chosen})
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".unpacking-") as scratch:
                draft = Path(scratch) / folder.name
                for name, member in members.items():  # in the archive's order: gzip cannot seek back
                    if name in chosen:
                        _copy(member, draft / chosen[name])
                _publish(draft, folder)
    except _FAULTS as error:
        raise UserError(
            f"{archive}: could not be unpacked into {folder.parent}: {error}. "
            "If it is damaged or incomplete, download it again; or unpack it yourself and name the folder."
        ) from error


@contextmanager
def _members(archive: Path) -> Iterator[dict[PurePath, _Member]]:
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            members: dict[PurePath, _Member] = {
                _name(info.name): _Member(info.size, info.isfile(), partial(_open_in_tar, tar, info))
                for info in tar
                if not info.isdir()
            }
            while tar.fileobj.read(1 << 20):  # gzip checks its CRC only at the very end
                pass
            yield members
    elif zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            yield {
                _name(info.filename): _Member(
                    info.file_size, not stat.S_ISLNK(info.external_attr >> 16), partial(zipped.open, info)
                )
                for info in zipped.infolist()
                if not info.is_dir()
            }
    else:
        raise UserError(
            f"{archive}: this is not a whole tar or zip archive. Name the release's archive or its folder; "
            "files of graphs go in corpus: {train: ..., dev: ..., test: ...}."
        )


def _name(written: str) -> PurePath:
    return PurePosixPath(written.replace("\\", "/"))  # as some Windows tools write zip files


def _open_in_tar(tar: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    return cast("IO[bytes]", tar.extractfile(info))  # None only for what is not a plain file


def _check(archive: Path, members: Mapping[PurePath, _Member]) -> None:
    remedy = "If you trust the archive, unpack it yourself and name the folder."
    for name, member in members.items():
        if not member.is_plain:
            raise UserError(f"{archive}: {name} is a link or a device, not a plain file. {remedy}")
    if (size := sum(member.size for member in members.values())) > MAX_BYTES:
        raise UserError(f"{archive}: its data take {size:,} bytes, and the limit is {MAX_BYTES:,}. {remedy}")


def _copy(member: _Member, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with member.open() as packed, target.open("wb") as unpacked:
        shutil.copyfileobj(packed, unpacked)


def _publish(draft: Path, folder: Path) -> None:
    try:
        draft.rename(folder)
    except OSError:
        if not folder.is_dir():  # otherwise another run finished first, with the same files
            raise
