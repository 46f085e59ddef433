"""The files that students handed in, from folders and zip files. Nothing is unpacked to disk."""

import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from bayeslab.data.limits import MEGABYTE

MOST_FILE_BYTES = 30 * MEGABYTE  # one student's notebook, or all that their own zip file holds
MOST_UNPACKED_BYTES = 500 * MEGABYTE  # a whole class's zip file
MOST_FILES = 20_000
_DEEPEST = 2  # zip files, one inside another, within the class's
_LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".ipynb_checkpoints"}
# What zipfile raises for a damaged file, or for one with a password.
_UNREADABLE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class File(NamedTuple):
    name: str  # its path within what was given
    content: bytes = b""
    trouble: str = ""  # why there is no content


def files_in(path: Path) -> Iterator[File]:
    """Read a folder, a zip file or one notebook. An oversized zip is refused before any is read."""
    if path.is_dir():
        found = sorted(each for each in path.rglob("*") if each.is_file())
        named = {each.relative_to(path).as_posix(): each for each in found}
        return (
            f for name, each in named.items() if not _is_litter(name) for f in _on_disk(name, each)
        )
    if not path.is_file():
        raise ValueError(f"there is no folder or file {path}")
    if path.suffix.lower() != ".zip":
        return _on_disk(path.name, path)
    try:
        return _unzipped("", _opened(path, MOST_UNPACKED_BYTES), 0)
    except ValueError as error:
        raise ValueError(f"{path} {error}. Unpack it yourself, and give the folder") from None


def _on_disk(name: str, path: Path) -> Iterator[File]:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_FILE_BYTES + 1)
    except OSError as error:
        yield File(name, trouble=f"cannot be read: {error.strerror}")
    else:
        yield from _one_or_many(name, content, 0)


def _one_or_many(name: str, content: bytes, depth: int) -> Iterator[File]:
    if len(content) > MOST_FILE_BYTES:
        yield File(name, trouble=f"is larger than the limit of {MOST_FILE_BYTES // MEGABYTE} MB")
    elif not name.lower().endswith(".zip"):
        yield File(name, content)
    elif depth >= _DEEPEST:
        yield File(name, trouble="is inside too many other zip files")
    else:
        try:
            archive = _opened(BytesIO(content), MOST_FILE_BYTES)
        except ValueError as error:
            yield File(name, trouble=str(error))
        else:
            yield from _unzipped(f"{name}/", archive, depth + 1)


def _opened(source: Path | IO[bytes], most_bytes: int) -> ZipFile:
    try:
        archive = ZipFile(source)
    except _UNREADABLE:
        raise ValueError("is damaged, or is not a zip file") from None
    size, count = sum(entry.file_size for entry in archive.infolist()), len(archive.infolist())
    if size <= most_bytes and count <= MOST_FILES:
        return archive
    archive.close()
    raise ValueError(
        f"is too large: it unpacks to {size // MEGABYTE:,} MB in {count:,} files, and the limits "
        f"are {most_bytes // MEGABYTE} MB and {MOST_FILES:,} files"
    )


def _unzipped(prefix: str, archive: ZipFile, depth: int) -> Iterator[File]:
    with archive:
        entries = [e for e in archive.infolist() if not (e.is_dir() or _is_litter(e.filename))]
        if prefix and not entries:
            yield File(prefix.rstrip("/"), trouble="is empty")
        for entry in entries:
            name = prefix + entry.filename
            # With other methods zipfile unpacks a whole block, however little is asked for.
            if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                yield File(name, trouble="is compressed in an unusual way; unpack it yourself")
                continue
            try:
                with archive.open(entry) as file:
                    content = file.read(MOST_FILE_BYTES + 1)
            except _UNREADABLE:
                yield File(name, trouble="cannot be unpacked: it is damaged, or has a password")
            else:
                yield from _one_or_many(name, content, depth)


def _is_litter(name: str) -> bool:
    return any(part in _LITTER or part.startswith("._") for part in PurePosixPath(name).parts)
