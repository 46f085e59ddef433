"""What a reader has beyond a chapter's own checks."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.formatters import DisplayFormatter
from nbformat.v4 import new_code_cell, new_notebook, new_output, writes

from bayeslab import Exercise, check, practice, progress
from bayeslab.marking import bank, factor, stored, terms, tex
from bayeslab.marking.comparing import agree
from tests.chapters.problems import numbers
from tests.marking.homework.classroom import SUMS
from tests.reference import ROOT


@pytest.mark.parametrize(("answer", "is_right"), [(15 / 19, True), (0.3, False), (..., False)])
def test_a_verdict_is_true_only_if_right_and_adds_nothing_to_a_cell(answer, is_right, capsys):
    verdict = check("1.1", answer)
    assert bool(verdict) is is_right
    assert capsys.readouterr().out == f"{verdict.text}\n"
    formatter = DisplayFormatter()
    formatter.ipython_display_formatter.enabled = True  # as it is in a kernel
    assert formatter.format(verdict) == ({}, {})


def test_practice_is_fresh_each_time_and_takes_the_problems_in_turn():
    tasks = [practice(1) for _ in range(8)]
    assert {task.id for task in tasks[:4]} == set(bank.problems(1))
    assert len({task.call for task in tasks}) == 8
    assert repr(eval(tasks[0].call)) == repr(tasks[0])


def test_practice_checks_each_part_and_folds_its_help_away(capsys):
    task = practice(SUMS, seed=2)
    a, b = numbers(task.problem.statement)
    assert check(task["a"], a / b) and not check(task["a"], b / a)
    assert capsys.readouterr().out.endswith("sums.ratio (a): not yet. That is upside down.\n")
    shown = task._repr_markdown_()
    in_the_open = re.sub("(?s)<details>.*?</details>", "", shown) + repr(task)
    assert shown.count("SECRET") == 3 and "SECRET" not in in_the_open
    assert 'Which is larger? Answer `"a"` or `"b"`.' in in_the_open


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: practice(0), "a chapter from 1 to "),
        (lambda: practice("four"), "a chapter from 1 to "),
        (lambda: practice(1, seed=-1), "whole number"),
        (lambda: practice(1, seed="x"), "whole number"),
        (lambda: practice(1)["z"], r"no part 'z', only \['a', 'b'"),
        (lambda: check(practice(1), 0.5), r'Choose a part, as in task\["a"\]'),
        (lambda: progress("nowhere"), "no folder"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def saved(path, *checks):
    cells = [
        new_code_cell(
            f'check("{name}", x)', outputs=[new_output("stream", text=f"Exercise {name}: {said}\n")]
        )
        for name, said in checks
    ]
    path.write_text(writes(new_notebook(cells=cells)), "utf-8")


def test_progress_reads_every_saved_copy(tmp_path):
    saved(tmp_path / "10.ipynb", ("10.1", "correct."), ("A.1", "not yet. It is not correct."))
    saved(tmp_path / "02.ipynb", ("2.1", "not yet."), ("2.2", "not yet."))
    saved(tmp_path / "my copy.ipynb", ("2.1", "correct."))
    (tmp_path / "<b>.ipynb").write_text("{")
    found = progress(tmp_path)
    assert (found.passed, found.to_do) == (["2.1", "10.1"], ["2.2", "A.1"])
    assert (
        "2 of 4 checks" in repr(found) and "&lt;b&gt;.ipynb cannot be read" in found._repr_html_()
    )


@pytest.mark.parametrize("commit", ["d0ed78d", "2edd61d"])
def test_progress_reads_what_earlier_releases_saved(commit, tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored" / commit, tmp_path / "course")
    text = "".join(path.read_text(encoding="utf-8") for path in folder.glob("*.ipynb"))
    assert set(progress(folder).passed) == set(re.findall(r"Exercise (\S+): correct", text))
    assert progress(folder).to_do and not progress(folder).unreadable


def test_a_fresh_course_has_everything_to_do():
    found = progress(ROOT / "notebooks")
    assert found.passed == [] and {"1.1", "14.build", "A.rows"} <= set(found.to_do)


@pytest.mark.parametrize(
    "value",
    [
        3,
        0.1,
        "ω",
        True,
        [1, 2.5],
        (1, "a"),
        {1, 2},
        {"a": [1], 2: (3,)},
        np.eye(2),
        np.arange(3),
        np.nan,
        pd.Series({"a": 1.5}),
        pd.DataFrame({"a": [1, 2], "b": [3.5, 4]}, index=["x", "y"]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_stored_value_comes_back_as_it_was(value):
    back = stored.decoded(json.loads(stored.dumps(value)))
    assert type(back) is type(value) and repr(back) == repr(value)
    assert Exercise(value, "").verdict(back) == "correct."


@given(st.floats(1e-11, 1e9), st.sampled_from([-1, 1]))
def test_a_typeset_number_reads_back_to_four_digits(size, sign):
    assert agree(numbers(tex(sign * size))[0], sign * size, 6e-4)
    assert factor(-size).startswith("(")


@given(st.lists(st.integers(-3, 3), min_size=3, max_size=3))
def test_a_typeset_sum_has_its_value(weights):
    written = re.sub(r"(\d)([xy])", r"\1*\2", terms(weights, "xy"))
    assert eval(written, {"x": 10, "y": 100}) == np.dot(weights, [10, 100, 1])
