"""A student's notebook, and the same one with its worked solutions."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from bayeslab.data.wording import counted
from bayeslab.marking import markdown, stored
from bayeslab.marking.comparing import as_array, has_keys
from bayeslab.marking.homework.answering import BY_DIMENSION, FUNCTION
from bayeslab.marking.homework.key import Student
from bayeslab.marking.problem import IMPORTS, Part, Problem

Cell = dict[str, Any]
_NOT_EXPORTED = "remove-cell"
# With the second tag, Run All goes on past an error, and so keeps the later answers.
_ANSWER_TAGS = ("answer", "raises-exception")
_ACCURACY = """\
Give at least three significant digits, and keep more while you work.
Give a probability as a number between 0 and 1."""
_HOW_TO_ANSWER = """\
Each student has their own numbers. Begin with **Run ▸ Run All Cells**. Then put each answer in
place of the dots in its cell, and run that cell with <kbd>Shift</kbd>+<kbd>Enter</kbd>. The cell
says what it has stored, but not whether it is right. **Only a stored answer is marked**, so run a
cell again whenever you change it.

You may type a formula, such as `np.log(3) / 2`, or `Phi(-1)` for the area under $N(0, 1)$ to the
left of −1. You may also add cells for your working. A function must be right to six digits, so
write its constants as formulas, and do not round them."""
_HANDING_IN = """\
## Before you hand in

Choose **Run ▸ Run All Cells** again. The next cell then says how many answers are stored. If it
says nothing, look above for a cell with an error, correct that cell, and run all again.

Save the notebook, and hand in this `.ipynb` file. You may rename it."""


def labelled(problems: Sequence[Problem]) -> Iterator[tuple[str, int, Part]]:
    """Give each part with its label, such as "2b", and the position of its problem."""
    for i, problem in enumerate(problems):
        for letter, part in problem.lettered.items():
            yield f"{i + 1}{letter}", i, part


def notebooks(title: str, student: Student, problems: Sequence[Problem]) -> tuple[bytes, bytes]:
    """Give the files for the student and for the solutions."""
    worth = counted(student.out_of, "mark")
    who = f"This is the homework of {_as_text(str(student))}. It is worth {worth}."
    opening = [
        _prose(f"{who} {_ACCURACY}"),
        _prose(_HOW_TO_ANSWER, _NOT_EXPORTED),
        _set_up(student.ticket, problems),
    ]
    heading = re.sub(r"[^\w.,-]|_", " ", title)
    blank, solved = ([_prose(f"# {heading}{end}"), *opening] for end in ("", ": solutions"))
    for number, problem in enumerate(problems, 1):
        statement = _prose(f"## {number}. {problem.title}\n\n{markdown.statement(problem)}")
        blank.append(statement)
        solved.append(statement)
        for letter, part in problem.lettered.items():
            asked = f"{markdown.question(letter, part)} *({counted(part.marks, 'mark')})*"
            question, label = _prose(asked, "question"), f"{number}{letter}"
            blank += [question, _answer(label, part, part.skeleton)]
            solved += [question, _working(part), _answer(label, part, _solution(part))]
    closing = [_prose(_HANDING_IN, _NOT_EXPORTED), _code("homework.review()", _NOT_EXPORTED)]
    about = {"homework": title, "student": student.id, "ticket": student.ticket}
    return _file(blank + closing, about), _file(solved + closing, about | {"solutions": True})


def _set_up(ticket: str, problems: Sequence[Problem]) -> Cell:
    parts = "".join(f"    {label!r}: {_asked(part)!r},\n" for label, _, part in labelled(problems))
    source = (
        "# Run this cell first, and do not change it.\n"
        f"{IMPORTS}\n\nfrom bayeslab import Homework\n\n"
        f'homework = Homework("{ticket}", {{\n{parts}}})'
    )
    cell = _code(source, _NOT_EXPORTED)
    cell["metadata"] |= {"editable": False, "jupyter": {"source_hidden": True}}
    return cell


def _asked(part: Part) -> dict[str, Any]:
    """Say what kind of answer is expected, and nothing of its value or its length."""
    scheme, right = part.exercise.scheme, part.exercise.right
    if part.is_function:
        cases = stored.dumps(scheme.cases)
        return {"expects": FUNCTION, "arguments": scheme.arguments, "cases": cases}
    if part.choices:
        return {"choices": list(part.choices)}
    numbers = None if isinstance(right, bool | np.bool_) or has_keys(right) else as_array(right)
    if numbers is None or numbers.ndim > 2:
        return {}
    return {"expects": BY_DIMENSION[numbers.ndim]}


def _answer(label: str, part: Part, code: str) -> Cell:
    gap = "\n\n\n" if part.is_function else "\n"
    return _code(f'{code}{gap}homework.answer("{label}", {part.name})', *_ANSWER_TAGS)


def _working(part: Part) -> Cell:
    """A function's code goes in the answer cell, so the working need not show it too."""
    text = markdown.working(part)
    code = f"```python\n{part.code}\n```"
    return _prose(text.replace(code, "") if part.is_function else text, "solution")


def _solution(part: Part) -> str:
    if part.is_function:
        return part.code

    def rounded(text: str) -> float:
        return float(text if part.exercise.tolerance else f"{float(text):.6g}")

    def plain(tagged: dict[str, Any]) -> Any:
        """Write an array as a list, and a table as a dict, which need no import."""
        [(tag, items)] = tagged.items()
        return {"array": list, "tuple": tuple, "set": set}.get(tag, dict)(items)

    value = json.loads(stored.dumps(part.exercise.right), parse_float=rounded, object_hook=plain)
    return f"{part.name} = {value!r}"


def _as_text(words: str) -> str:
    """Put it in a code span, where markdown, HTML and formulas mean nothing."""
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    return f"{fence} {' '.join(words.split())} {fence}"


def _prose(source: str, *tags: str) -> Cell:
    metadata = {"tags": list(tags), "deletable": False, "editable": False}
    return {"cell_type": "markdown", "metadata": metadata, "source": source}


def _code(source: str, *tags: str) -> Cell:
    cell: Cell = {"cell_type": "code", "execution_count": None, "outputs": [], "source": source}
    return cell | {"metadata": {"tags": list(tags), "deletable": False}}


def _file(cells: list[Cell], about: dict[str, Any]) -> bytes:
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    notebook = {
        "cells": [cell | {"id": f"cell-{i}"} for i, cell in enumerate(cells)],
        "metadata": {"bayeslab": about, "kernelspec": kernel, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()
