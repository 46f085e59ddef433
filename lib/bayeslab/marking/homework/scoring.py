"""The marks for one notebook."""

from dataclasses import dataclass
from typing import Any

from bayeslab.marking import stored
from bayeslab.marking.comparing import brief
from bayeslab.marking.homework.key import KeyPart, Student
from bayeslab.marking.homework.submission import AnswerCell, Submission


@dataclass(frozen=True)
class Marked:
    part: KeyPart
    results: list[Any] | None = None  # None if no answer counts
    earned: int = 0
    comment: str = ""  # for the student
    mistake: str = ""  # the advice, if it is one of the likely mistakes
    doubt: str = ""  # for the instructor, if the mark may not be fair
    source: str = ""  # of the cell as it was saved, where there is a doubt


@dataclass(frozen=True)
class Script:
    """This is one marked notebook."""

    file: str
    parts: list[Marked]

    @property
    def total(self) -> int:
        return sum(each.earned for each in self.parts)

    @property
    def is_markable(self) -> bool:
        """If there is work in it but nothing was stored, a zero would be unfair."""
        is_stored = any(each.results is not None for each in self.parts)
        return is_stored or not any(each.doubt for each in self.parts)


def score(file: str, submission: Submission, student: Student) -> Script:
    parts = [
        _marked(part, submission.cells.get(part.label, []), student.ticket)
        for part in student.parts
    ]
    return Script(file, parts)


def _marked(part: KeyPart, cells: list[AnswerCell], ticket: str) -> Marked:
    def unmarked(why: str, source: str = "") -> Marked:
        return Marked(part, comment=f"No answer counts: {why}.", doubt=why, source=source)

    if not cells:
        return unmarked("its cell is missing")
    # Of several cells for one part, an answer beats a blank, and the last to be run beats the rest.
    cell = max(
        reversed(cells), key=lambda each: (_has_results(each), not each.is_blank, each.run_as)
    )
    record = cell.record
    if record is None or (record.results is None and cell.was_edited):
        if cell.is_blank:
            return Marked(part, comment="Not answered.")
        why = (
            f"its cell failed with {cell.error[:40]}" if cell.error else "it was typed but not run"
        )
        return unmarked(why, cell.source)
    if record.results is None and not record.trouble:
        return Marked(part, comment="Not answered.")
    if record.ticket != ticket:
        return unmarked("it was stored by another notebook than this student's", cell.source)
    if record.results is None:
        return unmarked(f"it could not be stored ({record.trouble[:300].rstrip('.')})", cell.source)

    scheme = part.decoded_scheme()
    try:
        results = list(stored.decoded(record.results))
        is_right, mistake = scheme.accepts(results), scheme.mistake(results)
        comment = "Correct." if is_right else mistake or scheme.diagnosis(results)
        brief(results[0])  # the feedback will show it
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return unmarked("what its cell stored is damaged", cell.source)
    doubt = ""
    if cell.was_edited:
        doubt = "its cell was edited but not run again, so the earlier answer is marked"
    elif any(_has_results(c) and c.record and c.record.results != record.results for c in cells):
        doubt = "it has several different answers, so the last to be run is marked"
    comment += f" Note: {doubt}." if doubt else ""
    earned = part.marks if is_right else 0
    return Marked(part, results, earned, comment, mistake, doubt, cell.source if doubt else "")


def _has_results(cell: AnswerCell) -> bool:
    return cell.record is not None and cell.record.results is not None
