"""`bayeslab assign`: who gets a notebook, and a key that only ever grows."""

import re
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bayeslab._saving import write_whole
from bayeslab.data import limits
from bayeslab.data.roster import Entry, Roster, read_roster
from bayeslab.data.wording import counted, quoted, some
from bayeslab.marking.homework import key as keys
from bayeslab.marking.homework.drawing import drawn_for, makers_of, secret
from bayeslab.marking.homework.key import FOLDERS, Key, Student

_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST_FILE_NAME = 60


def assign(
    asked_for: Sequence[str], roster: Path, folder: Path, id_column: str | None = None
) -> list[str]:
    """Write the homework, or add the roster's new students to it. Returns what to tell the user."""
    notes: list[str] = []
    problems = list(makers_of(asked_for))
    before = _existing(folder, problems)
    listed = _read(roster, id_column or (before.id_column if before else None), notes)
    title, seed = folder.resolve().name, secrets.token_hex(16)
    key = before or Key(title, seed, problems, [], listed.id_column, [])
    taken = {student.file.casefold() for student in key.students}
    new = [
        Student(
            e.id, e.name, _file_name(e.id, taken), secret(key, e.id, "ticket")[:16], e.cells, []
        )
        for e in _newcomers(listed, key, notes)
    ]
    lacking = [
        s for s in key.students if not all((folder / each).exists() for each in s.notebook_paths)
    ]

    # All is made in a scratch folder first, so that a faulty problem leaves nothing behind.
    with TemporaryDirectory() as scratch:
        drawn = drawn_for([*new, *lacking], replace(key, students=[]), asked_for, Path(scratch))
        ready = added = drawn[: len(new)]
        if added:
            if _existing(folder, problems) != before:
                raise ValueError(f"another command changed {folder} meanwhile. Run this one again")
            folder.mkdir(parents=True, exist_ok=True)
            columns = list(dict.fromkeys([*key.columns, *listed.columns]))
            keys.write_key(replace(key, columns=columns, students=[*key.students, *added]), folder)
        for student, again in zip(lacking, drawn[len(new) :], strict=True):
            if again == student:
                ready = [*ready, student]
                notes.append(f"A notebook of {student} was missing, and is written again.")
            else:
                notes.append(
                    f"A notebook of {student} is missing, and cannot be written again: the "
                    "problems have changed since the key was made."
                )
        for file in (file for student in ready for file in student.notebook_paths):
            (folder / file).parent.mkdir(exist_ok=True)
            if not (folder / file).exists():
                write_whole(folder / file, Path(scratch, file).read_bytes())
    return [*notes, _summary(folder, key, added)]


def _existing(folder: Path, problems: list[str]) -> Key | None:
    if not (folder / keys.FILE).exists():
        if any(any((folder / name).glob("*.ipynb")) for name in FOLDERS):
            raise ValueError(
                f"{folder} has notebooks but no {keys.FILE}, and a new key could not mark them. "
                "Put the key back, or choose another folder"
            )
        return None
    key = keys.read_key(folder)
    if set(key.problems) != set(problems):
        raise ValueError(
            f"{folder} already has a key, for other problems. Choose another folder. "
            f"To add students to this one, ask for the same problems: {' '.join(key.problems)}"
        )
    return key


def _read(path: Path, id_column: str | None, notes: list[str]) -> Roster:
    try:
        limits.check_size(path.stat().st_size)
        return read_roster(path.read_bytes(), id_column, notes)
    except ValueError as error:
        raise ValueError(f"cannot use the roster {path}: {error}") from None


def _newcomers(roster: Roster, key: Key, notes: list[str]) -> Iterator[Entry]:
    if roster.id_column != key.id_column:
        raise ValueError(
            f"this homework knows its students by {quoted(key.id_column)}. Leave out --id"
        )
    known, listed = {each.id for each in key.students}, {entry.id for entry in roster.entries}
    # A spreadsheet drops the zeros from 00123 when it saves the list again.
    gone = {each.id.lstrip("0").casefold(): each for each in key.students if each.id not in listed}
    for entry in roster.entries:
        if entry.id in known:
            continue
        if (same := gone.get(entry.id.lstrip("0").casefold())) and same.name == entry.name:
            notes.append(f"{quoted(entry.id)} is taken for {same}, who already has a notebook.")
        else:
            yield entry


def _file_name(student: str, taken: set[str]) -> str:
    """Make a name that is safe on any system, and new even where letter case does not count."""
    stem = re.sub(r"[^\w.@+-]", "_", student)[:_LONGEST_FILE_NAME].strip("._-") or "student"
    name = stem = f"_{stem}" if _RESERVED_ON_WINDOWS.match(stem) else stem
    copies = 1
    while name.casefold() in taken:
        copies += 1
        name = f"{stem}_{copies}"
    taken.add(name.casefold())
    return name


def _summary(folder: Path, key: Key, added: list[Student]) -> str:
    if not added:
        return f"Everyone in the roster already has a notebook in {folder}. The key is unchanged."
    if key.students:
        return f"Added {some(added)} to {folder}. Nobody else's numbers have changed."
    return (
        f"Set {counted(len(key.problems), 'problem')} for {counted(len(added), 'student')}, "
        f"with the column {quoted(key.id_column)} as the ID. Give each student their own file from "
        f"{folder / 'students'}. Keep the rest secret, and keep a copy of {folder / keys.FILE}: "
        "marking needs it."
    )
