"""Comparing what an answer gave with the right result, and with the usual wrong ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bayeslab.marking.comparing import SHOWN, agree, as_array, brief, has_keys, is_rounded, is_whole
from bayeslab.numerics.checks import Array

Case = tuple[Any, ...]


@dataclass(frozen=True)
class Scheme:
    """This is an exercise with its code already run, so it can be kept in a homework's key.

    Results are lists: one value, or what a function gives for each of `cases`.
    """

    right: list[Any]
    hint: str
    tolerance: float | None
    arguments: Sequence[str]  # the function's, by name
    cases: Sequence[Case]
    mistakes: Mapping[str, list[Any]] = field(default_factory=dict)

    def accepts(self, given: list[Any]) -> bool:
        return self.matches(given, self.right) and not self.mistake(given)

    def matches(self, given: list[Any], wanted: list[Any]) -> bool:
        tolerance = self.tolerance or (1e-6 if self.cases else None)
        return all(
            agree(a, b, tolerance, not self.tolerance) for a, b in zip(given, wanted, strict=True)
        )

    def mistake(self, given: list[Any]) -> str:
        """Give the advice that these results earn, if any.

        A value that is near both a mistake and the right one is taken for the nearer.
        """
        yours, right, also_right = given[0], self.right[0], self.matches(given, self.right)
        in_doubt = not self.cases and isinstance(yours, float) and isinstance(right, float)
        if also_right and (not in_doubt or is_rounded(yours, right)):
            return ""
        for advice, made in self.mistakes.items():
            if self.matches(given, made) and not (
                also_right and abs(yours - right) <= abs(yours - made[0])
            ):
                return advice
        return ""

    def first_wrong(self, given: list[Any]) -> tuple[Case, Any, Any]:
        """Give the case, the answer's result and the right one."""
        trios = zip(self.cases or [()], given, self.right, strict=True)
        return next(trio for trio in trios if not self.matches([trio[1]], [trio[2]]))

    def diagnosis(self, given: list[Any]) -> str:
        """Say what is wrong in the first case that is, and give only advice that applies."""
        case, yours, right = self.first_wrong(given)
        if _is_number_as_text(yours, right):
            return "That is text. Give a number, with no quotation marks round it."
        if has_keys(right) and not self.cases and not _has_keys_of(yours, right):
            return f"Expected the keys {list(right.keys())}. {self.hint}"
        wanted, numbers = as_array(right), as_array(yours)
        comparable = wanted is not None and numbers is not None and not has_keys(yours, right)
        if comparable and (slip := self._slip(case, given, np.asarray(numbers), right)):
            return slip
        if not self.cases:
            return self.hint
        outcome = f"it should give {brief(right)}, but gives {brief(yours)}."
        return f"{self.hint} {self.describe(case)}{outcome}"

    def describe(self, case: Case) -> str:
        return described(self.arguments, case)

    def _slip(self, case: Case, given: list[Any], yours: Array, right: Any) -> str:
        """Name a slip that any exercise with numbers for its answer invites, if this is one."""
        wanted = np.asarray(as_array(right))
        if wanted.ndim == 2 and self.matches(given, [np.transpose(r) for r in self.right]):
            return "Rows and columns are swapped."
        if yours.squeeze().shape != wanted.squeeze().shape:
            expected = f"shape {wanted.shape}" if wanted.shape else "one number"
            said = f"Expected {expected}, but this has shape {yours.shape}. {self.hint}"
            return f"{said} {self.describe(case)}it goes wrong." if self.cases else said
        counted = is_whole(right) and not self.tolerance
        if not counted and np.abs(wanted).max() <= 1 and agree(yours, 100 * wanted, 5e-3):
            return "That looks like a percentage; give a fraction of 1."
        if not self.cases and agree(yours, wanted, 0.05):
            if not counted:
                digits = "more" if self.tolerance else "three significant"
                return f"Close: keep {digits} digits, and check the method. {self.hint}"
            if (yours % 1).any():
                return f"The answer is a whole number. {self.hint}"
        if self.cases and wanted.size > SHOWN:  # the difference may be in what is left out
            yours = yours.reshape(wanted.shape)
            at = np.unravel_index(np.argmax(~np.isclose(yours, wanted)), wanted.shape)
            outcome = f"entry {[*map(int, at)]} should be {wanted[at]:.4g}, but is {yours[at]:.4g}."
            return f"{self.hint} {self.describe(case)}{outcome}"
        return ""


def described(arguments: Sequence[str], case: Case) -> str:
    """Begin a sentence about what a function does in this case."""
    return f"With {', '.join(f'{n} = {brief(v)}' for n, v in zip(arguments, case, strict=False))} "


def _has_keys_of(answer: Any, right: Any) -> bool:
    return has_keys(answer) and set(answer.keys()) == set(right.keys())


def _is_number_as_text(answer: Any, right: Any) -> bool:
    if isinstance(answer, str):
        return as_array(right) is not None and any(map(str.isdigit, answer))
    if isinstance(answer, list | tuple) and isinstance(right, list | tuple | np.ndarray):
        return np.iterable(right) and any(map(_is_number_as_text, answer, right))
    return False
