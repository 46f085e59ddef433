"""Comparing an answer with the right one, and with the usual wrong ones."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType
from typing import Any

import numpy as np

from bayeslab.marking.comparing import SHOWN, agree, as_array, brief, has_keys, is_rounded, is_whole
from bayeslab.marking.guard import Failed, guarded, limited_output
from bayeslab.numerics.checks import Array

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
    >>> check(area, lambda r: 3.14159265 * r)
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
        if answer is None or _is_blank(answer):
            return UNANSWERED
        if self._cases and not callable(answer):
            return "give the function itself, with no brackets after its name."
        given = []
        for case, right in zip(self._cases or [()], self._right, strict=True):
            try:
                given.append(self._result(answer, case))
            except Failed as reason:
                advice = _NOT_RUN if isinstance(reason.__cause__, NameError) else self.hint
                said = f"not yet. {self._case(case)}{reason} {advice}"
                return UNANSWERED if with_blanks(answer) else said
            if _is_blank(given[-1]) or (given[-1] is None and with_blanks(answer)):
                return UNANSWERED
            if given[-1] is None and right is not None:
                return f"not yet. {self._case(case)}it returns nothing. Is a `return` missing?"
        mistake = self._mistake(given)
        if self._matches(given, self._right) and not mistake:
            return CORRECT
        if self._cases and with_blanks(answer):
            return UNANSWERED
        return f"not yet. {mistake or self._diagnosis(answer, given)}"

    @cached_property
    def _cases(self) -> list[tuple[Any, ...]]:
        drawn = (
            [self.random(np.random.default_rng(s)) for s in range(_RANDOM_TRIALS)]
            if self.random
            else []
        )
        return [each if isinstance(each, tuple) else (each,) for each in [*self.trials, *drawn]]

    @cached_property
    def _right(self) -> list[Any]:
        return [self._result(self.right, case) for case in self._cases or [()]]

    def _result(self, answer: Any, case: tuple[Any, ...], strict: bool = False) -> Any:
        if not self._cases:
            return answer
        call = (self.use, answer) if self.use else (answer,)
        return guarded(*call, *deepcopy(case), strict=strict)

    def _matches(self, given: list[Any], wanted: list[Any]) -> bool:
        tolerance = self.tolerance or (1e-6 if self._cases else None)
        return all(
            agree(a, b, tolerance, not self.tolerance) for a, b in zip(given, wanted, strict=True)
        )

    def _mistake(self, given: list[Any]) -> str:
        """A value that is near both a mistake and the right one is taken for the nearer."""
        also_right = self._matches(given, self._right)
        in_doubt = isinstance(given[0], float) and isinstance(self.right, float)
        if also_right and (not in_doubt or is_rounded(given[0], self.right)):
            return ""
        for advice, mistake in self.mistakes.items():
            try:
                made = [self._result(mistake, case) for case in self._cases or [()]]
            except Failed:
                continue
            if self._matches(given, made) and not (
                also_right and abs(given[0] - self.right) <= abs(given[0] - mistake)
            ):
                return advice
        return ""

    def _diagnosis(self, answer: Any, given: list[Any]) -> str:
        """Say what is wrong in the first case that is, and give only advice that applies."""
        trios = zip(self._cases or [()], given, self._right, strict=True)
        case, yours, right = next(t for t in trios if not self._matches([t[1]], [t[2]]))
        try:
            self._result(answer, case, strict=True)  # an overflow matters only if it does harm
        except Failed as reason:
            return f"{self._case(case)}{reason} {self.hint}"
        if _is_number_as_text(yours, right):
            return "That is text. Give a number, with no quotation marks round it."
        if has_keys(right) and not self._cases and not _has_keys_of(yours, right):
            return f"Expected the keys {list(right.keys())}. {self.hint}"
        wanted, numbers = as_array(right), as_array(yours)
        comparable = wanted is not None and numbers is not None and not has_keys(yours, right)
        if comparable and (slip := self._slip(case, given, np.asarray(numbers), right)):
            return slip
        if not self._cases:
            return self.hint
        outcome = f"it should give {brief(right)}, but gives {brief(yours)}."
        return f"{self.hint} {self._case(case)}{outcome}"

    def _slip(self, case: tuple[Any, ...], given: list[Any], yours: Array, right: Any) -> str:
        """Name a slip that any exercise with numbers for its answer invites, if this is one."""
        wanted = np.asarray(as_array(right))
        if wanted.ndim == 2 and self._matches(given, [np.transpose(r) for r in self._right]):
            return "Rows and columns are swapped."
        if yours.squeeze().shape != wanted.squeeze().shape:
            expected = f"shape {wanted.shape}" if wanted.shape else "one number"
            said = f"Expected {expected}, but this has shape {yours.shape}. {self.hint}"
            return f"{said} {self._case(case)}it goes wrong." if self._cases else said
        counted = is_whole(right) and not self.tolerance
        if not counted and np.abs(wanted).max() <= 1 and agree(yours, 100 * wanted, 5e-3):
            return "That looks like a percentage; give a fraction of 1."
        if not self._cases and agree(yours, wanted, 0.05):
            if not counted:
                digits = "more" if self.tolerance else "three significant"
                return f"Close: keep {digits} digits, and check the method. {self.hint}"
            if (yours % 1).any():
                return f"The answer is a whole number. {self.hint}"
        if self._cases and wanted.size > SHOWN:  # the difference may be in what is left out
            yours = yours.reshape(wanted.shape)
            at = np.unravel_index(np.argmax(~np.isclose(yours, wanted)), wanted.shape)
            outcome = f"entry {[*map(int, at)]} should be {wanted[at]:.4g}, but is {yours[at]:.4g}."
            return f"{self.hint} {self._case(case)}{outcome}"
        return ""

    def _case(self, case: tuple[Any, ...]) -> str:
        names = list(inspect.signature(self.use or self.right).parameters)[bool(self.use) :]
        return f"With {', '.join(f'{n} = {brief(v)}' for n, v in zip(names, case, strict=False))} "


def _has_keys_of(answer: Any, right: Any) -> bool:
    return has_keys(answer) and set(answer.keys()) == set(right.keys())


def _is_number_as_text(answer: Any, right: Any) -> bool:
    if isinstance(answer, str):
        return as_array(right) is not None and any(map(str.isdigit, answer))
    if isinstance(answer, list | tuple) and isinstance(right, list | tuple | np.ndarray):
        return np.iterable(right) and any(map(_is_number_as_text, answer, right))
    return False


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, np.ndarray) and answer.dtype == object:
        answer = answer.tolist()
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    return any(map(_is_blank, answer)) if isinstance(answer, list | tuple) else answer is Ellipsis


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
