"""What nbval cannot see: the prose, the stored pictures, the screens and the exercises."""

import re
from pathlib import Path

import pytest

from bayeslab import kernels, labs
from bayeslab._saving import WIDGET_VIEW
from bayeslab.live.decorator import Lab
from bayeslab.marking.checking import find
from bayeslab.marking.exercise import CORRECT, UNANSWERED
from tests.hand import gesture
from tests.notebooks.course import (
    CHECK,
    LAB_CALL,
    NOTEBOOKS,
    every_chapter,
    every_notebook,
    run,
    sources,
    with_exercises,
    worked,
)

DECIMAL = re.compile(r"(?<![\w.])\d+\.\d+(?![\w]|\.\d)")
OWN_WORK = "labs.your_classifier("
KERNELS = "The formulas in the library"


def labs_in(code):
    called = [getattr(labs, lab) for lab in set(LAB_CALL.findall(code))]
    return [lab for lab in called if isinstance(lab, Lab)]


def slide_type(cell):
    return cell.metadata["slideshow"]["slide_type"]


@every_notebook
def test_labs_are_stored_as_pictures_and_nothing_is_on_stderr(name):
    assert "widgets" not in NOTEBOOKS[name].metadata
    for cell in NOTEBOOKS[name].cells:
        for output in cell.get("outputs", []):
            assert output.get("name") != "stderr"
            assert WIDGET_VIEW not in output.get("data", {})
        if cell.cell_type == "code" and LAB_CALL.search(cell.source):
            assert "image/png" in cell.outputs[-1].data
            assert re.search(r"^from bayeslab import .*\blabs\b", cell.source, re.MULTILINE), (
                "a lab's cell must run by itself"
            )


@every_chapter
def test_it_has_the_shape_of_a_chapter(name):
    prose, code = "\n".join(sources(name, "markdown")), sources(name, "code")
    sections = re.findall(r"^## (.*)", prose, re.MULTILINE)
    assert sections[-5:] == ["Summary", "Exercises", KERNELS, "Further reading", "Practice"]
    assert f"practice({int(name[:2])})" in code[-2]
    named = re.findall(r"`(?:kernels\.)(\w+)", prose.partition(f"## {KERNELS}")[2])
    assert named and set(named) <= set(kernels.__all__)
    assert ("In scikit-learn" in sections) or not 5 <= int(name[:2]) <= 10
    cells = NOTEBOOKS[name].cells
    places = [i for i, c in enumerate(cells) if c.cell_type == "code" and LAB_CALL.search(c.source)]
    for i in places:
        if OWN_WORK not in cells[i].source:
            assert "**Predict.**" in cells[i - 1].source
            assert cells[i + 1].source.startswith("<details><summary>Answer</summary>")
    assert not re.search("ipywidgets|from bayeslab\\.(?!live )", "\n".join(code))

    found, chapter = worked(name)[0], int(name[:2])
    assert {f"{chapter}.{kind}" for kind in ("derive", "build", "data")} <= set(found)
    summary = next(i for i, cell in enumerate(cells) if cell.source.startswith("## Summary"))
    assert sum(each.cell < summary for each in found.values()) >= 3, "checks after the main ideas"
    assert all(
        "<summary>Hint 1</summary>" in cells[each.cell + 1].source for each in found.values()
    )


@every_chapter
def test_it_makes_few_screens_each_with_its_question_and_answer(name):
    cells = NOTEBOOKS[name].cells
    assert 10 <= [slide_type(cell) for cell in cells].count("slide") <= 24
    for i, cell in enumerate(cells):
        if cell.cell_type == "code" and LAB_CALL.search(cell.source) and slide_type(cell) != "skip":
            assert list(map(slide_type, cells[i - 1 : i + 2])) == ["slide", "-", "fragment"]
            question = cells[i - 1].source.partition("**Predict.**")[2]
            answer = cells[i + 1].source.split("\n\n")[1]
            assert max(len(question.split()), len(answer.split())) <= 60, question
        elif cell.cell_type == "markdown" and slide_type(cell) != "skip":
            assert "brief" in cell.metadata["tags"]


@every_notebook
def test_presets_and_links_in_the_prose_exist(name):
    prose = "\n".join(sources(name, "markdown"))
    presets = {
        preset for lab in labs_in("\n".join(sources(name, "code"))) for preset in lab.presets
    }
    assert set(re.findall(r"presets? \*\*(.+?)\*\*", prose)) <= presets
    assert set(re.findall(r"\]\((\w+)\.ipynb", prose)) <= set(NOTEBOOKS)


def test_every_lab_is_in_a_notebook():
    used = {lab for name in NOTEBOOKS for lab in LAB_CALL.findall("\n".join(sources(name, "code")))}
    assert used == set(labs.__all__)


def given_by(cell):
    """Every number in a code cell, in its output, and in its lab under each preset."""
    texts = [
        cell.source,
        *(output.get("text") or output.data["text/plain"] for output in cell.outputs),
    ]
    for lab in labs_in(cell.source):
        opened = lab()
        for preset in lab.presets:
            gesture(opened, "preset", name=preset)
            texts += [
                repr(opened),
                repr({k: v for k, v in opened.settings.items() if k != "points"}),
            ]
        opened.close()
    return " ".join(texts)


@pytest.mark.slow
@every_notebook
def test_numbers_in_the_prose_are_computed_beside_them(name):
    """A decimal of three or more digits must come from its own section or the one before.

    In a solution it must come from that exercise. The summary may quote any section. Anywhere,
    it may be a number that the chapter's test_lessons.py checks.
    """
    folder = f"ch{name[:2]}_*" if name[0].isdigit() else f"appendix_{name[0].lower()}_*"
    lessons = Path(__file__).parents[1].glob(f"chapters/{folder}/test_lessons.py")
    tested = " ".join(path.read_text(encoding="utf-8") for path in lessons)
    cells, sections = NOTEBOOKS[name].cells, []
    solutions = {each.cell + 1: each for each in worked(name)[0].values()}
    for cell in cells:
        if not sections or re.search("^## ", cell.source, re.MULTILINE):
            sections.append("")
        sections[-1] += f" {given_by(cell)}" if cell.cell_type == "code" else ""
        cell.section = len(sections) - 1

    unfounded = []
    for i, cell in enumerate(cells):
        if cell.cell_type != "markdown" or cell.source.startswith("## Further reading"):
            continue
        basis = " ".join(sections[max(cell.section - 1, 0) : cell.section + 1])
        if cell.source.startswith("## Summary"):
            basis = " ".join(sections)
        if each := solutions.get(i) or solutions.get(i + 2):  # a solution, or its question
            basis = f"{each.solution} {each.solved} {each.values} {basis * (i not in solutions)}"
        known = {float(n) for n in re.findall(r"\d+\.?\d*(?:e-?\d+)?", f"{basis} {tested}")}
        known |= {scale * n for n in known for scale in (100, 0.01)}
        prose = re.sub(r"(Check |[Ee]xercises? |[Ss]ections? |Example )\d+\.\d+", "", cell.source)
        for text in DECIMAL.findall(prose):
            slack = 0.5001 * 10.0 ** -len(text.partition(".")[2])
            precise = len(text.replace(".", "").lstrip("0")) >= 3
            if precise and not any(abs(float(text) - value) <= slack for value in known):
                unfounded.append((text, cell.source[:40]))
    assert unfounded == []


@with_exercises
def test_exercises_start_unanswered_and_their_solutions_are_correct(name):
    for number, each in worked(name)[0].items():
        assert each.as_set.strip().endswith(f"Exercise {number}: {UNANSWERED}")
        assert each.solved.strip().endswith(f"Exercise {number}: {CORRECT}")


@with_exercises
def test_each_likely_mistake_gets_its_own_advice(name):
    for number in worked(name)[0]:
        exercise = find(number)
        assert exercise.mistakes, number
        assert exercise.random or not exercise.trials, f"{number} needs random trials"
        for advice, mistake in exercise.mistakes.items():
            assert exercise.verdict(mistake) == f"not yet. {advice}"


@every_chapter
def test_the_solved_build_runs_in_its_lab_and_matches_the_library(name):
    calls = [code for code in sources(name, "code") if OWN_WORK in code]
    assert calls
    for code in calls:
        lab = eval(code[code.index(OWN_WORK) :], worked(name)[1] | {"labs": labs})
        numbers = lab.numbers
        assert "Yours passes its check." in repr(lab)
        yours = [key for key in numbers if key.endswith(", yours")]
        assert yours
        for key in yours:
            usual = numbers.get(
                "Bayes risk" if key.startswith("risk") else "Bayes error",
                numbers.get("Bayes rule's error"),
            )
            ours, theirs = (
                float(text.strip("≈ %\u00a0").replace("−", "-"))
                for text in (numbers[key], numbers.get(key.replace("yours", "library"), usual))
            )
            assert ours == pytest.approx(theirs, rel=0.02), key
        lab.close()


@every_chapter
def test_the_lecture_plan_finds_each_lab_on_the_screens_that_it_names(name):
    plans = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")
    plan = plans.partition(f"\n### {int(name[:2])}. ")[2].partition("\n### ")[0]
    screens, screen = {}, 0
    for cell in NOTEBOOKS[name].cells:
        screen += slide_type(cell) in ("slide", "subslide")
        said = cell.outputs[-1].get("data", {}).get("text/plain", "") if cell.get("outputs") else ""
        if (title := re.match("Lab: (.*)", said)) and slide_type(cell) != "skip":
            screens.setdefault(title[1], set()).add(screen)
    rows = re.findall(r"^\| [^|]+ \| (\d[^|]*) \|", plan, re.MULTILINE)
    assert rows
    covered = set()
    for row in rows:
        spans = re.findall(r"(\d+)(?:–(\d+))?", re.match(r"(?:[\d–, ]|and )+", row)[0])
        named = {n for first, last in spans for n in range(int(first), int(last or first) + 1)}
        assert max(named) <= screen, row
        for title in filter(row.endswith, screens):
            assert named & screens[title], row
            covered.add(title)
    rest = " ".join(line for line in plan.splitlines() if not line.startswith("|"))
    left_out = [title for title in screens.keys() - covered if title not in rest]
    assert left_out == [], "a plan names each lab by its title, in a row or as optional"


@pytest.mark.slow
@every_notebook
def test_a_worked_cell_prints_the_same_when_it_is_run_again_after_run_all(name):
    names, printed = {"__name__": "notebook"}, {}
    for source in sources(name, "code"):
        code = source[: opens.start() if (opens := LAB_CALL.search(source)) else None]
        printed[code] = run(code, names)
    for code in printed:
        assert CHECK.search(code) or run(code, dict(names)) == printed[code], code
