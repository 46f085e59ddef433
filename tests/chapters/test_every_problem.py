"""What holds for every problem. Each chapter's test_problems.py solves its own afresh."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from bayeslab import _folders
from bayeslab.marking import bank, markdown, stored
from bayeslab.marking.comparing import agree
from bayeslab.marking.exercise import CORRECT
from bayeslab.marking.problem import CODE_BLOCK, IMPORTS
from tests.chapters import arithmetic
from tests.chapters.problems import drawn, numbers, on_many_seeds
from tests.reference import ROOT

NAMES = [name for chapter in bank.chapters() for name in bank.problems(chapter)]
every_problem = pytest.mark.parametrize("name", NAMES)


def rounded(value):
    return np.vectorize(lambda number: float(f"{number:.3g}"))(value)


@pytest.mark.parametrize("chapter", bank.chapters(), ids="chapter{}".format)
def test_a_chapter_has_four_problems_each_solved_independently(chapter):
    names = set(bank.problems(chapter))
    tests = next(Path(__file__).parent.glob(f"ch{chapter:02}_*/test_problems.py"))
    assert len(names) >= 4
    assert set(re.findall(r'@solves\("(.*?)"\)', tests.read_text(encoding="utf-8"))) == names
    assert not names & set(_folders.chapter_module(str(chapter), "exercises").EXERCISES)
    assert any(part.is_function for name in names for part in drawn(name, 0).parts)


@every_problem
@on_many_seeds
def test_its_working_is_right_and_reaches_the_answer(name, seeds):
    for seed in seeds:
        for part in drawn(name, seed).parts:
            right = part.exercise.right
            assert [sides for sides, ok in arithmetic.equations(part.working) if not ok] == [], seed
            if part.is_function:
                exec(f"{IMPORTS}\n{part.code}", names := {})
                assert part.exercise.verdict(names[part.name]) == CORRECT, seed
            elif isinstance(right, str):
                assert part.choices and right in part.working, seed
            else:
                for number in np.ravel(right):
                    shown = numbers(part.working)
                    assert any(agree(n, number, None) for n in shown), (seed, number, part.working)


@every_problem
@on_many_seeds
def test_each_mistake_gets_its_own_advice_even_when_rounded(name, seeds):
    for seed in seeds:
        for part in drawn(name, seed).parts:
            exercise = part.exercise
            assert exercise.mistakes and exercise.hint
            if np.asarray(exercise.right).dtype == float:
                assert exercise.verdict(rounded(exercise.right)) == CORRECT, seed
            for advice, mistake in exercise.mistakes.items():
                assert exercise.verdict(mistake) == f"not yet. {advice}", seed
                if np.asarray(mistake).dtype == float:
                    assert exercise.verdict(rounded(mistake)) != CORRECT, seed


@every_problem
@on_many_seeds
def test_its_text_is_tidy_and_its_values_can_be_stored(name, seeds):
    for seed in seeds:
        problem = drawn(name, seed)
        assert len({part.name for part in problem.parts}) == len(problem.parts)
        for text in (
            problem.statement,
            *(t for p in problem.parts for t in (p.question, p.working)),
        ):
            prose = CODE_BLOCK.sub("", text)
            assert not re.search(r"\d\.\d{8}|np\.(float|int)\d|\bnan\b|\de-\d", text), (seed, text)
            assert not re.search(r"[-+] +-\d|\\times -|--\d|[\a-\t\v-\r]", prose), (seed, text)
            assert not re.search(r"(?m)^ {4}", prose) and prose.count("$") % 2 == 0, (seed, text)
        for part in problem.parts:
            scheme = part.exercise.scheme
            assert not re.search(r"[$\\]", " ".join([scheme.hint, *scheme.mistakes]))
            assert (
                not part.is_function
                or f"`{part.name}({', '.join(scheme.arguments)})`" in part.question
            )
            assert stored.dumps([scheme.right, scheme.cases, scheme.mistakes])


@every_problem
@pytest.mark.slow
def test_students_get_different_answers(name):
    problems = [drawn(name, seed) for seed in range(100)]
    answers = [
        [stored.dumps(part.exercise.scheme.right) for part in problem.parts] for problem in problems
    ]
    assert len({problem.statement for problem in problems}) >= 60
    assert len(set(map(tuple, answers))) >= 45
    for of_one_part in zip(*answers, strict=True):
        assert max(Counter(of_one_part).values()) <= 72, "one guess is right too often"


@every_problem
def test_its_pictures_are_drawn_and_have_captions(name):
    problem = drawn(name, 0)
    for picture in filter(None, [problem.picture, *(part.picture for part in problem.parts)]):
        assert len(picture.__doc__.split()) >= 8
        assert markdown.png(picture).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        (r"$x = \frac{1}{2 + 2} = 0.25$ and $3 \times (-2) = 6$", [True, False]),
        (
            r"$$0.5 \exp\left(-\frac{(3 - 1)^2}{4}\right) = 0.1839, \qquad \ln 2 = 0.7$$",
            [True, False],
        ),
        (r"$2x = 4$", []),
    ],
)
def test_the_check_on_arithmetic_sees_a_wrong_sum(text, verdicts):
    assert [ok for _, ok in arithmetic.equations(text)] == verdicts


def test_the_manual_lists_every_problem():
    manual = (ROOT / "docs/homework.md").read_text(encoding="utf-8")
    listed = re.findall(r"`(\d+\.\w+)`( \*ƒ\*)?(?=,| \|)", manual)
    has_function = {name: any(part.is_function for part in drawn(name, 0).parts) for name in NAMES}
    assert {name: bool(mark) for name, mark in listed} == has_function
