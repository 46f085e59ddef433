"""A reader's copies of the notebooks: corrections reach them, and no work is lost."""

import json
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from bayeslab._saving import write_whole
from bayeslab.app import course
from bayeslab.app.course import CourseError

RECORD, EARLIER = ".bayeslab.json", "earlier_editions"
# The `cells_digest` of each notebook from before the record held them.
_UNRECORDED = Path(__file__).with_name("unrecorded_editions.txt")


class Copies:
    """It brings one folder up to date, and notes what it did."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.written: list[str] = []
        self.updated: list[str] = []  # those that had been opened, and are kept in EARLIER
        self.beside: dict[str, str] = {}  # a notebook with work in it, and its new edition
        # By name, the digests of what we wrote: of the whole file, and of its cells' sources.
        self._files, self._cells = _recorded(folder)

    def bring(self, original: Path, is_readers: bool) -> None:
        """If the original itself `is_readers` work, so is its copy, which is never replaced."""
        fresh = original.read_bytes()
        later = (f"_new_edition{f'_{n}' if n > 1 else ''}" for n in count(1))
        name = original.name
        while self._holds_older_work(name, fresh):
            name = f"{original.stem}{next(later)}.ipynb"
        target = self._folder / name
        present = target.read_bytes() if target.exists() else None
        was_written = self._files.get(name) == _digest(fresh)
        if present is None:
            if name != original.name and self._cells.get(name) == cells_digest(fresh):
                return  # the reader has had this edition, and has deleted or renamed it
        elif present != fresh and (was_written or not self._is_unworked(name, present)):
            return
        if present != fresh:
            if present is not None and _digest(present) != self._files.get(name):
                self._keep(target, present)
            write_whole(target, fresh)
            self.written.append(name)
            if name != original.name:
                self.beside[original.name] = name
        self._files[name], self._cells[name] = _digest(fresh), cells_digest(fresh)
        if is_readers:
            del self._files[name], self._cells[name]

    def write_record(self) -> None:
        if (self._files, self._cells) != _recorded(self._folder):
            record = {"sha256": self._files, "cells": self._cells}
            write_whole(self._folder / RECORD, json.dumps(record, indent=1).encode())

    def _holds_older_work(self, name: str, fresh: bytes) -> bool:
        if not (path := self._folder / name).exists():
            return False
        present, text = path.read_bytes(), cells_digest(fresh)
        began_as_fresh = self._files.get(name) == _digest(fresh) or self._cells.get(name) == text
        return not (
            began_as_fresh or cells_digest(present) == text or self._is_unworked(name, present)
        )

    def _is_unworked(self, name: str, present: bytes) -> bool:
        """Say whether no cell's source has changed since we wrote it."""
        ours = [self._cells[name]] if name in self._cells else _UNRECORDED.read_text().split()
        return _digest(present) == self._files.get(name) or cells_digest(present) in ours

    def _keep(self, path: Path, content: bytes) -> None:
        (self._folder / EARLIER).mkdir(exist_ok=True)
        write_whole(self._folder / EARLIER / f"{path.stem}_{_digest(content)[:8]}.ipynb", content)
        self.updated.append(path.name)


def copy_to(folder: Path) -> Copies:
    changed = course.changed_originals()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        copies = Copies(folder)
        try:
            for original in course.notebooks():
                copies.bring(original, original.name in changed)
        finally:  # what was written before a failure must not pass for the reader's work
            copies.write_record()
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise CourseError(
            f"cannot write the notebooks to {folder}: {reason}. Choose another folder."
        ) from None
    return copies


def cells_digest(content: bytes) -> str:
    """Running and saving leave this the same, as does the empty cell that Jupyter adds."""
    with suppress(ValueError, LookupError, TypeError):  # if it is no notebook, all of it counts
        cells = [(c["cell_type"], "".join(c["source"])) for c in json.loads(content)["cells"]]
        content = json.dumps([cell for cell in cells if cell[1].strip()]).encode()
    return _digest(content)[:16]


def _recorded(folder: Path) -> tuple[dict[str, str], dict[str, str]]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        return dict(record["sha256"]), dict(record.get("cells", {}))
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}, {}


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
