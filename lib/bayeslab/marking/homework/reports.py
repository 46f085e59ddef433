"""`bayeslab mark`: the table of marks, each student's feedback, and the instructor's report."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from io import StringIO
from itertools import chain, count
from pathlib import Path
from statistics import median

from bayeslab._saving import write_whole
from bayeslab.data.wording import counted
from bayeslab.marking.comparing import brief
from bayeslab.marking.homework.handed_in import files_in
from bayeslab.marking.homework.key import read_key
from bayeslab.marking.homework.scoring import Marked
from bayeslab.marking.homework.whole_class import ClassResult, Result, mark_class

REPORT = "report.html"
_MISTAKES_PRINTED, _MISTAKES_IN_REPORT = 5, 20
_LONGEST_SOURCE = 2000
_FORMULA = re.compile(r"(?![-+]?\d+([.,]\d+)?$)\s*[-+=@]")
_STYLE = """
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60em; margin: auto; padding: 1em; }
body { overflow-wrap: break-word; }
h1, h2, h3 { line-height: 1.2; } h2, h3 { margin: 1.6em 0 0.4em; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: 0.35em 0.7em 0.35em 0; }
td { border-top: 1px solid #8886; }
.parts { table-layout: fixed; } .parts th { width: 18%; }
.parts th:nth-child(2) { width: 9%; } .parts th:last-child { width: auto; }
pre { background: #8882; padding: 0.5em; white-space: pre-wrap; }
@media (max-width: 600px) { body { font-size: 14px; } .parts th:nth-child(2) { width: 14%; } }
"""


def mark(folder: Path, submissions: Sequence[Path], target: Path) -> list[str]:
    """Mark the class and write all three. Returns what to tell the user."""
    if target.suffix.lower() != ".csv" or not target.absolute().parent.is_dir() or target.is_dir():
        raise ValueError(
            f"cannot write {target}: give a file that ends in .csv, in a folder that exists"
        )
    key = read_key(folder)
    marked = mark_class(key, chain.from_iterable([files_in(path) for path in submissions]))

    (folder / "feedback").mkdir(exist_ok=True)
    for result in marked.results:
        write_whole(
            folder / "feedback" / f"{result.student.file}.html", _feedback(key.title, result)
        )
    write_whole(folder / REPORT, _report(marked))
    kept = _write_keeping_the_old(target, _marks_table(marked))

    lines = [f"{r.student}: {' '.join(r.notes)}" for r in marked.results if r.notes] + marked.strays
    if mistakes := _commonest_mistakes(marked)[:_MISTAKES_PRINTED]:
        lines += ["", "The commonest mistakes:"]
        lines += [f"{students:>5}  {where}: {advice}" for students, where, advice in mistakes]
    wrote = f"Wrote {target}, {folder / REPORT} and the pages in {folder / 'feedback'}."
    return [*lines, "", _summary(marked), wrote, *kept]


def _marks_table(marked: ClassResult) -> bytes:
    key = marked.key
    ours = [*key.problems, "total", "out of"]
    rows = [[*(f"{name} (roster)" if name in ours else name for name in key.columns), *ours]]
    for result in marked.results:
        student, script = result.student, result.script
        marks = [""] * (len(key.problems) + 1)
        if script:
            earned = (
                sum(p.earned for p in script.parts if p.part.problem == name)
                for name in key.problems
            )
            marks = [*map(str, earned), str(script.total)]
        own = [student.cells.get(name, "") for name in key.columns]
        rows.append([*own, *marks, str(student.out_of)])
    # The apostrophe stops a spreadsheet from running a name as a formula.
    csv.writer(text := StringIO()).writerows(
        [f"'{c}" if _FORMULA.match(c) else c for c in row] for row in rows
    )
    # Excel needs the byte order mark to read accents, and some course sites trip over it.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _write_keeping_the_old(target: Path, content: bytes) -> list[str]:
    """The instructor may have corrected marks in the old file."""
    if not target.exists() or target.read_bytes() == content:
        write_whole(target, content)
        return []
    names = (target.with_stem(f"{target.stem}.old{n}") for n in count(1))
    write_whole(old := next(name for name in names if not name.exists()), target.read_bytes())
    write_whole(target, content)
    return [f"The earlier {target.name} was different, and is kept as {old}."]


def _summary(marked: ClassResult) -> str:
    totals = [script.total for script in marked.scripts]
    said = f"Marked {len(totals):,} of {counted(len(marked.results), 'student')}."
    if totals:
        out_of = max(result.student.out_of for result in marked.results if result.script)
        said += f" The median is {median(totals):g} out of {out_of}."
    if len(totals) < len(marked.results):
        said += " The others' marks are left empty."
    return said


def _commonest_mistakes(marked: ClassResult) -> list[tuple[int, str, str]]:
    parts = (each for script in marked.scripts for each in script.parts if each.mistake)
    counts = Counter((f"{each.part.label}, {each.part.title}", each.mistake) for each in parts)
    return [(students, where, advice) for (where, advice), students in counts.most_common()]


def _feedback(title: str, result: Result) -> bytes:
    """The notes are left out, since they may name other students."""
    student, script = result.student, result.script
    heading = f"{title}: {student}"
    if script is None:
        said = "No notebook with your stored answers was found, so there are no marks yet."
        return _page(heading, _tag("p", f"{said} Please ask your instructor."))
    body = f"<p><strong>You have {script.total} out of {student.out_of}.</strong></p>"
    for number, problem in enumerate(dict.fromkeys(part.problem for part in student.parts), 1):
        parts = [each for each in script.parts if each.part.problem == problem]
        head = ["part", "marks", "your answer", "right answer", "comment"]
        body += _tag("h2", f"{number}. {parts[0].part.title}") + _table(
            head, map(_feedback_row, parts), "parts"
        )
    return _page(heading, body)


def _feedback_row(marked: Marked) -> list[str]:
    part = marked.part
    label, marks = f"{part.label}, {part.name}", f"{marked.earned} of {part.marks}"
    comment = f"Likely mistake: {marked.comment}" if marked.mistake else marked.comment
    return [label, marks, *_given_and_right(marked), comment]


def _given_and_right(marked: Marked) -> tuple[str, str]:
    """For a function, show the first case in which it is wrong, or else the first of all."""
    scheme, results = marked.part.decoded_scheme(), marked.results
    case, given, right = next(iter(scheme.cases), ()), results and results[0], scheme.right[0]
    if results and not scheme.matches(results, scheme.right):
        case, given, right = scheme.first_wrong(results)
    inputs = f" {scheme.describe(case).replace('With', 'with', 1).rstrip()}" if case else ""
    if results is None:
        return "none", brief(right) + inputs
    return brief(given) + inputs, brief(right)


def _report(marked: ClassResult) -> bytes:
    body = _tag("p", _summary(marked)) + _tag("h2", "The commonest mistakes")
    mistakes = _commonest_mistakes(marked)[:_MISTAKES_IN_REPORT]
    head = ["students", "part", "what they were told"]
    body += _table(head, mistakes) if mistakes else _tag("p", "Nobody made a known mistake.")

    outcomes: dict[str, Counter[str]] = {}
    for each in (each for script in marked.scripts for each in script.parts):
        outcome = "right" if each.earned else "no answer" if each.results is None else "wrong"
        outcomes.setdefault(f"{each.part.label}, {each.part.title}", Counter())[outcome] += 1
    kinds = ["right", "wrong", "no answer"]
    rows = ([where, *(counts[kind] for kind in kinds)] for where, counts in outcomes.items())
    body += _tag("h2", "Each part") + _table(["part", *kinds], rows)

    to_check = "".join(_to_check(result) for result in marked.results if result.notes)
    if marked.strays:
        to_check += _tag("h3", "Files whose owner is not known") + _list(marked.strays)
    body += _tag("h2", "To check") + (to_check or _tag("p", "Nothing."))
    return _page(f"{marked.key.title}: the class", body)


def _to_check(result: Result) -> str:
    html = _tag("h3", result.student) + _list(result.notes)
    for each in result.script.parts if result.script else []:
        if each.source:
            given, right = _given_and_right(each)
            answers = f"the stored answer is {given}, and the right one is {right}"
            html += _tag("p", f"{each.part.label}: {answers}. The cell says:")
            html += _tag("pre", each.source[:_LONGEST_SOURCE])
    return html


def _tag(name: str, text: object) -> str:
    return f"<{name}>{escape(str(text))}</{name}>"


def _list(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(_tag('li', line) for line in lines)}</ul>"


def _table(head: Iterable[str], rows: Iterable[Iterable[object]], kind: str = "") -> str:
    lines = ["".join(_tag("th", cell) for cell in head)]
    lines += ["".join(_tag("td", cell) for cell in row) for row in rows]
    return f'<table class="{kind}">{"".join(f"<tr>{line}</tr>" for line in lines)}</table>'


def _page(title: str, body: str) -> bytes:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{_tag('title', title)}<style>{_STYLE}</style>"
        f"<body>{_tag('h1', title)}{body}</body></html>"
    ).encode(errors="replace")  # a file's name need not be valid text
