from contextlib import suppress
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from bayeslab import check
from bayeslab.marking.exercise import Exercise

MATRIX = Exercise(np.array([[0.9, 0.1], [0.3, 0.7]]), "A hint.")
DOUBLE = Exercise(lambda x: 2 * x, "A hint.", trials=[(np.arange(3.0),)])
MOMENTS = Exercise({"mean": 1, "var": 2}, "A hint.")
TABLE = pd.DataFrame([[0.9, 0.1], [0.3, 0.7]], index=["a", "b"], columns=["a", "b"])


def unfinished(x):
    return ...


def catches_everything(x):
    while True:
        with suppress(BaseException):
            x = x + 1


def never_stops(x):
    while True:
        x = x + 1


@pytest.mark.parametrize(
    ("exercise", "answer", "verdict"),
    [
        (MATRIX, [[0.9, 0.1], [0.3, 0.7]], "correct"),
        (MATRIX, [[0.9, 0.3], [0.1, 0.7]], "swapped"),
        (MATRIX, [[90, 10], [30, 70]], "percentage"),
        (Exercise(0.02275, "A hint."), 0.023, "three significant digits"),
        (MATRIX, [0.9, 0.7], "shape (2, 2)"),
        (MATRIX, [[..., ...], [..., ...]], "not answered"),
        (MATRIX, [[1], [2, 3]], "not yet"),
        (MATRIX, "no idea", "not yet"),
        (Exercise(343, "A hint."), 342, "A hint."),
        (DOUBLE, lambda x: x + x, "correct"),
        (DOUBLE, lambda x: x[7], "IndexError"),
        (DOUBLE, lambda x: 1 / x, "divide by zero"),
        (DOUBLE, 4, "function itself"),
        (DOUBLE, lambda x: ..., "not answered"),
        (DOUBLE, lambda x: 2 * unfinished(x), "not answered"),
        (DOUBLE, lambda x: None, "Is a `return` missing?"),
        (
            DOUBLE,
            lambda x: x**2,
            "With x = [0, 1, 2] it should give [0, 2, 4], but gives [0, 1, 4]",
        ),
        (DOUBLE, never_stops, "a loop that never ends"),
        (Exercise(10.3906, "A hint."), 10.4, "correct"),
        (Exercise(10.3906, "A hint."), 10.44, "Close"),
        (Exercise(0.12720, "A hint.", {"That is Bayes.": 0.12711}), 0.12711, "That is Bayes."),
        (Exercise((3, "no"), "A hint."), [3, " No"], "correct"),
        (Exercise((3, "no"), "A hint."), [3, "yes"], "A hint."),
        (Exercise((3, "no"), "A hint."), [3, False], "correct"),
        (Exercise((3, "no"), "A hint."), [3, np.True_], "A hint."),
        (Exercise(True, "A hint."), "Yes", "correct"),
        (MOMENTS, {"var": 2, "mean": 1}, "correct"),
        (MOMENTS, pd.Series({"var": 2, "mean": 1}), "correct"),
        (MOMENTS, {"mean": 5, "var": 7}, "not yet. A hint."),
        (MOMENTS, {"mean": 1}, "Expected the keys ['mean', 'var']"),
        (MOMENTS, ["mean", "var"], "Expected the keys"),
        (MOMENTS, {"mean": 1, "var": ...}, "not answered"),
        (
            Exercise(pd.Series({"a": 0.2, "b": 0.8}), "h"),
            pd.Series({"b": 0.2, "a": 0.8}),
            "not yet",
        ),
        (
            Exercise(pd.Series({"a": 0.2, "b": 0.8}), "h"),
            pd.Series({"b": 0.8, "a": 0.2}),
            "correct",
        ),
        (Exercise(TABLE, "A hint."), TABLE.iloc[::-1, ::-1], "correct"),
        (Exercise(TABLE, "A hint."), TABLE.set_axis(["b", "a"]), "not yet"),
        (
            Exercise(lambda x: {"twice": 2 * x}, "h", trials=[3]),
            lambda x: {"twice": x},
            "{'twice': 6}",
        ),
        (Exercise({1, 2}, "A hint."), {2, 3}, "not yet"),
        (Exercise({1, 2}, "A hint."), [2, 1], "correct"),
        (Exercise(50, "A hint.", tolerance=0.01), 49.9, "correct"),
        (Exercise(570, "A hint."), 570.285, "whole number"),
        (Exercise(570, "A hint."), 57000, "not yet. A hint."),
        (Exercise(0.789, "A hint."), "0.789", "That is text"),
        (Exercise((0.789, 2.0), "A hint."), ["0.789", 2], "That is text"),
        (Exercise(0.789, "A hint."), 10**400, "not yet. A hint."),
        (Exercise(0.75, "A hint."), Fraction(3, 4), "correct"),
        (DOUBLE, eval("lambda x: exec('while True: pass')"), "a loop that never ends"),
        (DOUBLE, catches_everything, "a loop that never ends"),
    ],
)
def test_verdicts(exercise, answer, verdict, monkeypatch):
    monkeypatch.setattr("bayeslab.marking.guard.SECONDS", 0.3)
    assert verdict in exercise.verdict(answer)


@pytest.mark.parametrize("number", ["1.99", "77.1", "one", "2.1", "2.3", "5.4", "9.1"])
def test_an_unknown_exercise_is_named(number):
    with pytest.raises(ValueError, match=f"{number}.*puts its new edition beside it"):
        check(number, 1)


def test_a_step_that_waits_for_an_earlier_one_says_which(capsys):
    check(DOUBLE, lambda x: 2 * unfinished(x))
    assert "It uses unfinished, which still has" in capsys.readouterr().out
    assert "has the cell that defines it been run" in DOUBLE.verdict(eval("lambda x: earlier(x)"))


def test_an_instructors_slips_in_writing_an_exercise():
    assert (
        Exercise(lambda x: 2 * x, "A hint.", trials=[1, 2]).verdict(lambda x: x + x) == "correct."
    )
    with pytest.raises(ValueError, match="needs arguments"):
        Exercise(lambda x: 2 * x, "A hint.")
    with pytest.raises(ValueError, match="maps the advice"):
        Exercise(5, "A hint.", mistakes={10: "Halve it."})


@pytest.mark.parametrize("line", ["again\n", "no line end"])
def test_a_flood_of_output_is_cut_to_a_few_lines(line, capsys, monkeypatch):
    def floods(x):
        while True:
            print(line, end="")

    monkeypatch.setattr("bayeslab.marking.guard.SECONDS", 0.3)
    check(DOUBLE, floods)
    printed = capsys.readouterr().out
    assert printed.startswith(line) and "is left out" in printed and "never ends" in printed
    assert len(printed.splitlines()) <= 12 and len(printed) < 1300


def test_an_overflow_that_does_no_harm_is_no_mistake(capsys):
    check("13.build-softmax", lambda a: 1 / np.exp(a[:, None, :] - a[:, :, None]).sum(axis=2))
    assert "correct" in capsys.readouterr().out


def test_a_perceptron_step_must_move_a_positive_point_that_is_on_the_line(capsys):
    check("7.2", lambda w, x, y: w + y * x if (1 if w @ x >= 0 else -1) != y else w)
    assert "not yet" in capsys.readouterr().out
