"""A question with its right answer and its usual wrong ones, and how an answer is tried."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import CodeType
from typing import Any

import numpy as np

from bayeslab.marking.guard import Failed, guarded, limited_output
from bayeslab.marking.scheme import Scheme

CORRECT = "correct."
UNANSWERED = "not answered yet. Replace the ... with your answer and run the cell again."
_NOT_RUN = "Is the name spelt right, and has the cell that defines it been run?"
_RANDOM_TRIALS = 30


@dataclass(frozen=True)
class Showing:
    """Say how `labs.your_classifier` shows an answer: on `problem`, beside the model `library`.

    `classifier(answer, problem, X, y)` turns the answer into a function of X, or a fitted model.
    Each of `reports` takes the same arguments, and gives a number to set beside the right one's.

    >>> problem = BayesClassifier([Gaussian(0, 1), Gaussian(2, 1)])
    >>> showing = Showing(problem, lambda cut, problem, X, y: lambda X: X[:, 0] > cut)
    >>> exercise = Exercise(1.0, "Halfway.", showing=showing)
    >>> labs.your_classifier(exercise, 1.0).numbers["true error, yours"]
    '15.87\\xa0%'
    """

    problem: Any
    classifier: Callable[..., Any] | None = None
    library: Any = None
    reports: Mapping[str, Callable[..., float]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Exercise:
    """This is a question that `check` can mark. `right` is a value, or a function to try answers
    against.

    A function is tried on each tuple of arguments in `trials`, and on 30 from `random(rng)`. If
    the answer is not simply called, as a class is not, `use(answer, *arguments)` gives its result.
    `mistakes` maps what to tell the reader to the value, or function, that earns it, and `hint` is
    for any other wrong answer. A value needs three significant digits and a function's results
    six, and a whole number must be exact, unless a relative `tolerance` is given. Words match in
    any letter case, and dicts, Series and DataFrames by key.

    >>> area = Exercise(lambda r: 3.14159265 * r**2, "Use πr².", trials=[(1,), (2,)])
    >>> verdict = check(area, lambda r: 3.14159265 * r)
    Exercise: not yet. Use πr². With r = 2 it should give 12.57, but gives 6.283.
    """

    right: Any
    hint: str
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    trials: Sequence[tuple[Any, ...]] = ()
    random: Callable[[np.random.Generator], tuple[Any, ...]] | None = None
    use: Callable[..., Any] | None = None
    tolerance: float | None = None
    showing: Showing | None = None
    name: str = ""

    def __post_init__(self) -> None:
        if inspect.isfunction(self.right) and not (self.trials or self.random):
            raise ValueError("a function needs arguments to be tried on, as in trials=[(1,), (2,)]")
        if not all(isinstance(advice, str) for advice in self.mistakes):
            raise ValueError(
                'mistakes maps the advice to the wrong answer, as in {"Halve it.": 10}'
            )

    @limited_output()
    def verdict(self, answer: Any) -> str:
        if answer is None or is_blank(answer):
            return UNANSWERED
        if self._cases and not callable(answer):
            return "give the function itself, with no brackets after its name."
        given, bare = [], self._bare_scheme
        for case, right in zip(self._cases or [()], bare.right, strict=True):
            try:
                given.append(self._result(answer, case))
            except Failed as reason:
                advice = _NOT_RUN if isinstance(reason.__cause__, NameError) else self.hint
                said = f"not yet. {bare.describe(case)}{reason} {advice}"
                return UNANSWERED if with_blanks(answer) else said
            if is_blank(given[-1]) or (given[-1] is None and with_blanks(answer)):
                return UNANSWERED
            if given[-1] is None and right is not None:
                return f"not yet. {bare.describe(case)}it returns nothing. Is a `return` missing?"
        if (bare if self._cases else self.scheme).accepts(given):
            return CORRECT
        if self._cases and with_blanks(answer):
            return UNANSWERED
        return f"not yet. {self.scheme.mistake(given) or self._diagnosis(answer, given)}"

    @cached_property
    def scheme(self) -> Scheme:
        """Work out what the right answer and each mistake give."""
        mistakes = {}
        for advice, mistake in self.mistakes.items():
            with suppress(Failed):
                mistakes[advice] = self._results(mistake)
        return replace(self._bare_scheme, mistakes=mistakes)

    @cached_property
    def _bare_scheme(self) -> Scheme:
        """This leaves out the mistakes, which a right function need not wait for."""
        called = inspect.signature(self.use or self.right).parameters if self._cases else {}
        arguments = list(called)[bool(self.use) :]
        return Scheme(self._results(self.right), self.hint, self.tolerance, arguments, self._cases)

    @cached_property
    def _cases(self) -> list[tuple[Any, ...]]:
        drawn = (
            [self.random(np.random.default_rng(s)) for s in range(_RANDOM_TRIALS)]
            if self.random
            else []
        )
        return [each if isinstance(each, tuple) else (each,) for each in [*self.trials, *drawn]]

    def _results(self, answer: Any) -> list[Any]:
        return [self._result(answer, case) for case in self._cases or [()]]

    def _result(self, answer: Any, case: tuple[Any, ...], strict: bool = False) -> Any:
        if not self._cases:
            return answer
        call = (self.use, answer) if self.use else (answer,)
        return guarded(*call, *deepcopy(case), strict=strict)

    def _diagnosis(self, answer: Any, given: list[Any]) -> str:
        case, _, _ = self.scheme.first_wrong(given)
        try:
            self._result(answer, case, strict=True)  # an overflow matters only if it does harm
        except Failed as reason:
            return f"{self.scheme.describe(case)}{reason} {self.hint}"
        return self.scheme.diagnosis(given)


def is_blank(answer: Any) -> bool:
    if isinstance(answer, np.ndarray) and answer.dtype == object:
        answer = answer.tolist()
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    return any(map(is_blank, answer)) if isinstance(answer, list | tuple) else answer is Ellipsis


def with_blanks(answer: Any, seen: frozenset[Any] = frozenset()) -> Any:
    """Give this function or class if a `...` stands in it, or else one of the reader's that it
    calls.
    """
    if inspect.isclass(answer):
        methods = filter(inspect.isfunction, vars(answer).values())
        return answer if any(with_blanks(each, seen) for each in methods) else None
    if not inspect.isfunction(answer) or answer in seen:
        return None

    def codes(code: CodeType) -> list[CodeType]:
        return [
            code,
            *(c for inner in code.co_consts if inspect.iscode(inner) for c in codes(inner)),
        ]

    own = codes(answer.__code__)
    called = [answer.__globals__.get(name) for code in own for name in code.co_names]
    near = [each for each in called if getattr(each, "__module__", "") == answer.__module__]
    blank = any(constant is Ellipsis for code in own for constant in code.co_consts)
    further = (with_blanks(each, seen | {answer}) for each in near)
    return answer if blank else next(filter(None, further), None)
