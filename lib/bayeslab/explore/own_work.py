"""The classifier that the reader has built, beside the library's and the Bayes rule."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import is_
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayeslab.explore.explorer import Explorer
from bayeslab.explore.setup import BAYES, Contender, Setup, contender
from bayeslab.explore.source import called
from bayeslab.live.cells import after_each_cell
from bayeslab.marking.checking import find
from bayeslab.marking.exercise import CORRECT, UNANSWERED, Exercise, Showing
from bayeslab.marking.guard import Failed, guarded
from bayeslab.plots import marks, style
from bayeslab.plots.wording import significant
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.scoring import Rule

YOURS, LIBRARY = "yours", "library"


def your_classifier(
    exercise: str | Exercise, answer: Any, *, hide_answer: bool = False, **settings: Any
) -> Explorer:
    """Show the answer to a "build" exercise in a lab, right or wrong, with its true error.

    >>> def classify(x, density1, density2, prior1):
    ...     return (density2(x) * (1 - prior1) > density1(x) * prior1).astype(int)
    >>> numbers = labs.your_classifier("1.build", classify).numbers
    >>> numbers["true error, yours"] == numbers["Bayes error"]
    True
    """
    found = find(exercise)
    if (showing := found.showing) is None:
        raise ValueError(f"exercise {exercise!r} builds no classifier, so it has no lab")
    setup = OwnWork(found, showing, answer)

    def opening(_: set[str]) -> tuple[str, list[str]]:
        name = repr(exercise) if isinstance(exercise, str) else called(exercise, "exercise")
        return "your_classifier", [name, called(answer, "answer")]

    return _OwnWorkLab(setup, {**showing.settings, **settings}, hide_answer, opening)


class _OwnWorkLab(Explorer):
    """Its frames are kept only until a cell runs, which may change the reader's code."""

    def __init__(self, *arguments: Any) -> None:
        self._stop_listening: Callable[[], None] = lambda: None
        super().__init__(*arguments)
        self._stop_listening = after_each_cell(self._forget_frames)

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            self._stop_listening()
        super().close()


class OwnWork(Setup):
    """This is a problem with the reader's answer in it, and the verdict on that answer as it now
    runs.
    """

    shows_equation = False  # the reader may be working it out

    def __init__(self, exercise: Exercise, showing: Showing, answer: Any) -> None:
        self._exercise, self._showing, self._answer = exercise, showing, answer
        self._mark()
        self._answered = self._verdict != UNANSWERED
        contenders = [] if showing.library is None else [contender(LIBRARY, showing.library)]
        if showing.classifier is not None and self._answered:
            own = partial(showing.classifier, answer)
            contenders.insert(0, Contender(YOURS, own, learns=showing.library is not None))
        super().__init__(showing.problem, contenders)
        self.title = "Your classifier"
        self.repeatable = True  # until a cell runs

    def current_contenders(self) -> list[Contender]:
        """The answer may call a step that the reader has since rewritten. Then all is done anew."""
        now = _notebook_of(self._answer)
        same = len(now) == len(self._notebook) and all(map(is_, now, self._notebook))
        if self._answered and not same:
            self._mark()
            self.contenders = [replace(each) for each in self.contenders]  # which no cache knows
        return self.contenders

    def remark(
        self, ax: Axes, truth: BayesClassifier, made: dict[str, Rule | str], sample: Any
    ) -> tuple[dict[str, Any], str]:
        numbers: dict[str, Any] = {}
        for name, report in self._showing.reports.items():
            for whose, work in [(YOURS, self._answer), (LIBRARY, self._exercise.right)]:
                ready = whose == LIBRARY or self._verdict != UNANSWERED
                slow = partial(_reported, report, work, truth, sample)
                numbers[f"{name}, {whose}"] = slow if ready else "not written"
        if self._verdict == UNANSWERED:
            return numbers, "Yours appears here once you have finished it and run this cell again."
        if isinstance(yours := made.get(YOURS), str):
            why = yours if self._verdict == CORRECT else self._verdict.removeprefix("not yet. ")
            return numbers, f"Yours cannot be drawn: {why}"
        if self._verdict == CORRECT:
            return numbers, f"Yours passes its check. {super().remark(ax, truth, made, sample)[1]}"
        case = _first_difference(ax, self, truth, made) if yours else ""
        return numbers, f"{case}The check says: {self._verdict}"

    def _mark(self) -> None:
        self._verdict = self._exercise.verdict(self._answer)
        self._notebook = _notebook_of(self._answer)


def _notebook_of(answer: Any) -> list[Any]:
    """List the values of all the global names that the answer, or its methods, can see."""
    functions = vars(answer).values() if isinstance(answer, type) else [answer]
    seen: dict[str, Any] = next(
        (each.__globals__ for each in functions if hasattr(each, "__globals__")), {}
    )
    return list(seen.values())


def _reported(report: Any, work: Any, truth: BayesClassifier, sample: Any) -> str:
    try:
        value = guarded(lambda: float(report(work, truth, *map(np.copy, sample))))
        return significant(value, 4 if abs(value) < 1 else 2)
    except Failed:
        return "failed"


def _first_difference(ax: Axes, setup: Setup, truth: BayesClassifier, made: Any) -> str:
    """Among cases drawn from the classes, give the first that the library decides otherwise."""
    right, X = made.get(LIBRARY, truth), truth.sample(2000, seed=1)[0]
    if isinstance(right, str) or truth.dim > 2:
        return ""
    low, high = np.transpose([ax.get_xlim(), ax.get_ylim()][: truth.dim])
    X = X[((low < X) & (high > X)).all(axis=1)]
    if (
        not len(X)
        or not (differs := (yours := made[YOURS].predict(X)) != (theirs := right.predict(X))).any()
    ):
        return ""
    i, names = differs.argmax(), [*setup.names, "reject"]
    x, y = X[i] if truth.dim == 2 else (X[i, 0], 0.3 * ax.get_ylim()[1])
    marks.curve(
        ax, [x], [y], marker="X", ms=13, color=style.INK, mec="white", zorder=8, gid=style.ANSWER
    )
    place = ", ".join(significant(value) for value in X[i])
    source = "the library" if LIBRARY in made else BAYES
    decided = f"yours decides {names[yours[i]]}, and {source} {names[theirs[i]]}"
    return f"The black cross is the first wrong case: at x = {place} {decided}. "
