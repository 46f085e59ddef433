"""Marking a class: which file is whose, which one counts, and what the instructor should see."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

import numpy as np

from bayeslab.data.roster import squashed
from bayeslab.data.wording import quoted, some
from bayeslab.marking import stored
from bayeslab.marking.comparing import as_array
from bayeslab.marking.homework.handed_in import File
from bayeslab.marking.homework.key import Key, Student
from bayeslab.marking.homework.scoring import Script, score
from bayeslab.marking.homework.submission import read_submission, ticket_in

_SHORTEST_TELLING_ID = 4  # a shorter one may be in a file's name by chance, as in "week 3 (1)"
_LEAST_COPIED = 3


@dataclass
class Result:
    student: Student
    script: Script | None = None  # None if there is nothing to mark, which is not a zero
    notes: list[str] = field(default_factory=list)  # for the instructor


@dataclass
class ClassResult:
    key: Key
    results: list[Result]
    strays: list[str]  # a line for each file that is nobody's

    @property
    def scripts(self) -> list[Script]:
        return [result.script for result in self.results if result.script]


def mark_class(key: Key, files: Iterable[File]) -> ClassResult:
    results = {student.ticket: Result(student) for student in key.students}
    owners = _Owners(key.students)
    strays: list[str] = []
    handed_in: dict[str, list[tuple[bool, Script]]] = defaultdict(list)
    for file in files:
        named = owners.named_by(file.name)
        try:
            if file.trouble:
                raise ValueError(file.trouble)
            submission = read_submission(file.content)
            if (result := results.get(submission.ticket)) is None:
                named = named or owners.with_id(submission.about.get("student"))
                raise ValueError(_why_not_ours(submission.ticket, submission.about, key))
        except ValueError as trouble:
            inside = ticket_in(file.content)
            tickets = [inside] if inside in results else named
            lines = results[tickets[0]].notes if len(tickets) == 1 else strays
            lines.append(f"{file.name} {trouble}.")
            continue
        is_in_own_name = not named or submission.ticket in named
        if not is_in_own_name:
            others = some([results[ticket].student for ticket in named])
            result.notes.append(
                f"Their notebook was handed in under the name of {others}: {file.name}."
            )
            for ticket in named:
                results[ticket].notes.append(f"{file.name} is the notebook of {result.student}.")
        if submission.about.get("solutions"):
            result.notes.append(f"{file.name} is the notebook from the solutions folder.")
        script = score(file.name, submission, result.student)
        handed_in[submission.ticket].append((is_in_own_name, script))

    for ticket, result in results.items():
        _choose(result, handed_in[ticket])
    _note_copying(list(results.values()))
    return ClassResult(key, list(results.values()), strays)


class _Owners:
    """It guesses whose a file is from its name. That is for the report, and never for marks."""

    def __init__(self, students: list[Student]) -> None:
        self._ids = {student.id: student.ticket for student in students}
        self._files = {student.file.casefold(): student.ticket for student in students}
        self._signs: dict[str, list[str]] = defaultdict(list)
        for student in students:
            words = _words(student.name)
            turned = ("".join(words[i:] + words[:i]) for i in range(len(words)))
            for sign in {squashed(student.id), *(turned if len(words) > 1 else [])}:
                if len(sign) >= _SHORTEST_TELLING_ID:
                    self._signs[sign].append(student.ticket)

    def named_by(self, path: str) -> list[str]:
        """Give the tickets for the first name or ID in it, where a course site puts the sender."""
        words = _words(path)
        for start in range(len(words)):
            for end in range(min(start + 6, len(words)), start, -1):
                if found := self._signs.get("".join(words[start:end])):
                    return found
        stem = path.rpartition("/")[2].rpartition(".")[0].casefold()
        return [self._files[stem]] if stem in self._files else []

    def with_id(self, student: object) -> list[str]:
        return [self._ids[student]] if isinstance(student, str) and student in self._ids else []


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", normalize("NFC", text).casefold())


def _why_not_ours(ticket: str, about: dict[str, Any], key: Key) -> str:
    if not ticket:
        return "is a notebook, but not a homework from `bayeslab assign`"
    title = about.get("homework")
    if title == key.title:
        return f"belongs to another homework of the same name, {quoted(title)}, with another key"
    return f"belongs to another homework{f', {quoted(title)}' if title else ''}"


def _choose(result: Result, handed_in: list[tuple[bool, Script]]) -> None:
    """Take the best of a student's own files, since a course site keeps no reliable dates."""
    if not handed_in:
        said = "Nothing could be marked." if result.notes else "Nothing was handed in."
        result.notes.append(said)
        return
    best = max(handed_in, key=lambda each: (each[0], each[1].is_markable, each[1].total))[1]
    if others := [script for _, script in handed_in if script is not best]:
        listed = some([f"{each.file} ({each.total})" for each in others])
        result.notes.append(
            f"There are duplicates. {best.file} ({best.total} in total) counts, and not {listed}."
        )
    doubts: dict[str, list[str]] = defaultdict(list)
    for each in best.parts:
        if each.doubt:
            doubts[each.doubt].append(each.part.label)
    result.notes += [
        f"Check {', '.join(labels)} in {best.file}: {why}." for why, labels in doubts.items()
    ]
    if not best.is_markable:
        result.notes.append("No answer was stored, so there are no marks.")
        return
    if all(each.results is None for each in best.parts):
        result.notes.append(f"{best.file} is blank: no part is answered.")
    result.script = best


def _note_copying(results: list[Result]) -> None:
    """Note where most of a student's wrong numbers are right for one other student."""
    right_for: dict[tuple[str, str], list[int]] = defaultdict(list)
    for i, result in enumerate(results):
        for part in result.student.parts:
            for digits in _digits(stored.decoded(part.scheme["right"])):
                right_for[part.label, digits].append(i)
    for i, result in enumerate(results):
        parts = result.script.parts if result.script else []
        wrong = [(p.part.label, d) for p in parts if not p.earned for d in _digits(p.results)]
        matches = Counter(j for each in wrong for j in right_for.get(each, []) if j != i)
        least = max(min(_LEAST_COPIED, max(2, len(parts))), 2 * len(wrong) / 3)
        most = max(matches.values(), default=0)
        if most >= least:
            sources = some([results[j].student for j, count in matches.items() if count == most])
            result.notes.append(
                f"{most} of their wrong answers are right for the numbers of {sources}. "
                "They may have been copied."
            )


def _digits(results: list[Any] | None) -> Iterator[str]:
    """Give a value's numbers to three digits. A word or a function's results give nothing."""
    if results and len(results) == 1 and (numbers := as_array(results[0])) is not None:
        yield " ".join(f"{number:.3g}" for number in np.ravel(numbers))
