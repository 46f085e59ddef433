"""`bayeslab assign`: a notebook for each student, its solutions, and the key."""

import hmac
import re
import secrets
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bayeslab._saving import write_whole
from bayeslab.data import limits
from bayeslab.data.roster import Entry, Roster, read_roster
from bayeslab.data.wording import counted, quoted, some
from bayeslab.marking import bank, stored
from bayeslab.marking.guard import LIBRARIES
from bayeslab.marking.homework import key as keys
from bayeslab.marking.homework.key import Key, KeyPart, Student
from bayeslab.marking.homework.notebooks import labelled, notebooks
from bayeslab.marking.problem import Maker, Problem, draw

_FOLDERS = ("students", "solutions")
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST_FILE_NAME = 60


def assign(
    asked_for: Sequence[str], roster: Path, folder: Path, id_column: str | None = None
) -> list[str]:
    """Write the homework, or add the roster's new students to it. Returns what to tell the user."""
    makers: dict[str, Maker] = {}
    for each in asked_for:
        with _naming_the_line(each):
            makers |= bank.problems(each)
    notes: list[str] = []
    before = _existing(folder, list(makers))
    listed = _read(roster, id_column or (before.id_column if before else None), notes)
    key = before or Key(
        folder.resolve().name, secrets.token_hex(16), list(makers), [], listed.id_column, []
    )

    # All is drawn before anything is written, so that a faulty problem leaves nothing behind.
    drawn: dict[str, list[Problem]] = {}
    students, files = list(key.students), {student.file.casefold() for student in key.students}
    for entry in _newcomers(listed, key, notes):
        drawn[entry.id] = _drawn(key, entry.id, makers)
        ticket, file = _secret(key, entry.id, "ticket")[:16], _file_name(entry.id, files)
        parts = _key_parts(key, drawn[entry.id])
        students.append(Student(entry.id, entry.name, file, ticket, entry.cells, parts))
    added = students[len(key.students) :]
    if added:
        _notebooks(key, added[0], drawn[added[0].id])  # a picture may fail too
        if _existing(folder, key.problems) != before:
            raise ValueError(f"another command changed {folder} meanwhile. Run this one again")
        folder.mkdir(parents=True, exist_ok=True)
        columns = list(dict.fromkeys([*key.columns, *listed.columns]))
        keys.write_key(replace(key, columns=columns, students=students), folder)

    for student in students:
        paths = [folder / name / f"{student.file}.ipynb" for name in _FOLDERS]
        if student.id not in drawn and all(path.exists() for path in paths):
            continue
        problems = drawn.pop(student.id, None) or _drawn_again(key, student, makers, notes)
        for path, content in zip(
            paths, _notebooks(key, student, problems) if problems else [], strict=False
        ):
            path.parent.mkdir(exist_ok=True)
            if not path.exists():
                write_whole(path, content)
    return [*notes, _summary(folder, key, added)]


def _existing(folder: Path, problems: list[str]) -> Key | None:
    if not (folder / keys.FILE).exists():
        if any(any((folder / name).glob("*.ipynb")) for name in _FOLDERS):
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


def _secret(key: Key, student: str, purpose: str) -> str:
    """It depends on no other student, so a late one changes nobody's numbers."""
    return hmac.new(key.seed.encode(), f"{student}\n{purpose}".encode(), "sha256").hexdigest()


def _drawn(key: Key, student: str, makers: dict[str, Maker]) -> list[Problem]:
    problems = []
    for name in key.problems:
        with _naming_the_line(name):
            problems.append(draw(makers[name], int(_secret(key, student, name), 16)))
    return problems


def _drawn_again(
    key: Key, student: Student, makers: dict[str, Maker], notes: list[str]
) -> list[Problem]:
    problems = _drawn(key, student.id, makers)
    if _key_parts(key, problems) == student.parts:
        notes.append(f"A notebook of {student} was missing, and is written again.")
        return problems
    notes.append(
        f"A notebook of {student} is missing, and cannot be written again: the problems have "
        "changed since the key was made."
    )
    return []


def _key_parts(key: Key, problems: list[Problem]) -> list[KeyPart]:
    parts = []
    for label, i, part in labelled(problems):
        where = f"the part {part.name} of {key.problems[i]} cannot be set as homework"
        if part.exercise.use:
            raise ValueError(f"{where}: `use` would put the marker's code in the notebook")
        try:
            scheme = keys.encoded_scheme(part.exercise.scheme)
        except stored.Unstorable as kind:
            raise ValueError(f"{where}: an answer or a test input is {kind}") from None
        parts.append(
            KeyPart(label, key.problems[i], problems[i].title, part.name, part.marks, scheme)
        )
    return parts


def _notebooks(key: Key, student: Student, problems: list[Problem]) -> tuple[bytes, bytes]:
    with _naming_the_line("a picture"):
        return notebooks(key.title, student, problems)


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


@contextmanager
def _naming_the_line(what: str) -> Iterator[None]:
    """An instructor's own problem can fail in any way. Say where, in place of a traceback."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
        own = [frame for frame in frames if not frame.filename.startswith(LIBRARIES)]
        if not own and isinstance(error, ValueError):
            raise
        where = f" in line {own[-1].lineno} of {own[-1].filename}" if own else ""
        raise ValueError(f"{what} failed{where}, with {type(error).__name__}: {error}") from error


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
