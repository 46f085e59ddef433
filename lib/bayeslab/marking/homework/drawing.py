"""Drawing each student's own problems: their right answers, and their two notebooks."""

import hmac
import os
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from math import ceil
from multiprocessing import get_context
from pathlib import Path

from bayeslab.marking import bank, stored
from bayeslab.marking.guard import LIBRARIES
from bayeslab.marking.homework import key as keys
from bayeslab.marking.homework.key import FOLDERS, Key, KeyPart, Student
from bayeslab.marking.homework.notebooks import labelled, notebooks
from bayeslab.marking.problem import Maker, Problem, draw

_WORTH_A_PROCESS, _MOST_PROCESSES = 15, 8  # students; a process takes seconds to start


def makers_of(asked_for: Sequence[str]) -> dict[str, Maker]:
    makers: dict[str, Maker] = {}
    for each in asked_for:
        with _naming_the_line(each):
            makers |= bank.problems(each)
    return makers


def drawn_for(
    students: list[Student], key: Key, asked_for: Sequence[str], folder: Path
) -> list[Student]:
    """Give the students with their parts of the key, and write their notebooks in `folder`."""
    for name in FOLDERS:
        (folder / name).mkdir()
    draw_some = partial(_drawn_in_turn, key, asked_for, folder)
    processes = min(os.cpu_count() or 1, _MOST_PROCESSES, len(students) // _WORTH_A_PROCESS)
    if processes < 2:
        return draw_some(students)
    # The pictures take most of the time, and matplotlib draws on one thread only.
    share = ceil(len(students) / processes)
    shares = [students[start : start + share] for start in range(0, len(students), share)]
    with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
        return [student for some in pool.map(draw_some, shares) for student in some]


def secret(key: Key, student: str, purpose: str) -> str:
    """It depends on no other student, so a late one changes nobody's numbers."""
    return hmac.new(key.seed.encode(), f"{student}\n{purpose}".encode(), "sha256").hexdigest()


def _drawn_in_turn(
    key: Key, asked_for: Sequence[str], folder: Path, students: list[Student]
) -> list[Student]:
    makers, drawn = makers_of(asked_for), []
    for student in students:
        problems = []
        for name in key.problems:
            with _naming_the_line(name):
                problems.append(draw(makers[name], int(secret(key, student.id, name), 16)))
        drawn.append(replace(student, parts=_key_parts(key, problems)))
        with _naming_the_line("a picture"):
            files = notebooks(key.title, drawn[-1], problems)
        for path, content in zip(student.notebook_paths, files, strict=True):
            (folder / path).write_bytes(content)
    return drawn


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
