"""What a student who reads alone needs of the text."""

import ast
import re
from itertools import pairwise

import pytest

from tests.notebooks.course import (
    CHECK,
    LAB_CALL,
    NOTEBOOKS,
    every_chapter,
    every_notebook,
    sources,
)

FIGURE = re.compile(r"!\[(.*?)\]\(attachment:(\w+\.png)\)(\n\n\*Figure\. .+\*)?")
FOLDED_HELP = re.compile(r"<details><summary>(Hint|Solution).*?</details>", re.DOTALL)


def minutes_to_read(name):
    """Allow 120 words a minute, and time for each formula, code cell, check and lab."""
    minutes = 0
    for cell in NOTEBOOKS[name].cells:
        if cell.source.startswith("## Exercises"):
            break
        if cell.cell_type == "markdown":
            text = FIGURE.sub(r"\3", FOLDED_HELP.sub("", cell.source))
            words = re.sub(r"\$\$.*?\$\$", "", text, flags=re.DOTALL).split()
            minutes += len(words) / 120 + text.count("$$") / 2
        elif LAB_CALL.search(cell.source) or "check(" in cell.source:
            minutes += 3
        elif "hide-input" not in cell.metadata.get("tags", []):
            minutes += 1
    return minutes


@every_chapter
def test_it_says_how_long_it_takes_and_where_to_pause(name):
    prose = sources(name, "markdown")
    stated = int(re.search(r"(\d+) minutes to read", prose[0])[1])
    assert stated == pytest.approx(minutes_to_read(name), abs=5)
    assert "good place to pause" in " ".join(prose)


@every_notebook
def test_headlines_are_not_in_the_reading_text(name):
    for source in sources(name, "markdown"):
        assert not re.search(r"(?m)(?<!.\n)^\*\*((?!\*\*).)+\*\*$", source), source


@every_notebook
def test_checks_are_not_numbered_since_their_ids_are_in_no_order(name):
    assert not re.findall(r"\b[Cc]hecks? (?:\d+|[A-C])\.\d", " ".join(sources(name, "markdown")))


@every_notebook
def test_each_figure_is_attached_with_alt_text_and_a_caption(name):
    for cell in NOTEBOOKS[name].cells:
        figures = FIGURE.findall(cell.source)
        assert {file for _, file, _ in figures} == set(cell.get("attachments", {}))
        for alt, file, caption in figures:
            assert len(alt.split()) >= 8 and caption, file


@every_notebook
def test_a_lab_that_is_stored_with_its_answer_hidden_has_it_shown_in_the_fold(name):
    cells = NOTEBOOKS[name].cells
    for cell, after in pairwise(cells):
        if LAB_CALL.search(cell.source) and "hide_answer=True" in cell.source:
            assert FIGURE.search(after.source.partition("</details>")[0]), cell.source


@every_chapter
def test_a_build_exercise_gives_a_signature_and_its_first_hint_gives_an_outline(name):
    builds = [
        (check[1], cell, after)
        for cell, after in pairwise(NOTEBOOKS[name].cells)
        if cell.cell_type == "code" and (check := CHECK.search(cell.source)) and "build" in check[1]
    ]
    assert builds
    for number, cell, after in builds:
        unfinished = [
            node
            for node in ast.parse(cell.source).body
            if isinstance(node, ast.FunctionDef) and "..." in ast.unparse(node)
        ]
        assert unfinished, number
        for function in unfinished:
            assert ast.get_docstring(function), number
            assert [ast.unparse(line) for line in function.body[1:]] == ["return ..."], number
        assert "```python" in after.source.partition("</details>")[0], number
