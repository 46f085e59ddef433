"""Whether one value is another: numbers nearly, words in any letter case, and tables by key."""

from collections.abc import Mapping, Set, Sized
from numbers import Number
from typing import Any

import numpy as np

from bayeslab.numerics.checks import Array

SHOWN = 8


def agree(given: Any, right: Any, tolerance: float | None, exact_counts: bool = True) -> bool:
    """With no tolerance, a number is right to one part in a thousand, or rounded to three digits.

    With `exact_counts`, a whole number such as a count or a class is never nearly right.
    """
    if isinstance(right, str) or (isinstance(given, str) and isinstance(right, bool | np.bool_)):
        return isinstance(given, str | bool | np.bool_) and as_word(given) == as_word(right)
    if isinstance(right, Set):
        return (
            _is_sequence(given)
            and len(given) == len(right)
            and all(any(agree(x, y, tolerance, exact_counts) for x in given) for y in right)
        )
    if has_keys(given, right):
        keys = list(right.keys())
        return (
            len(given.keys()) == len(keys)
            and all(key in given for key in keys)
            and all(agree(given[key], right[key], tolerance, exact_counts) for key in keys)
        )
    if isinstance(right, Mapping) or isinstance(given, Mapping):
        return False
    a, b = as_array(given), as_array(right)
    if b is None or (isinstance(right, tuple) and len({type(part) for part in right}) > 1):
        if not _is_sequence(right):
            return type(given) is type(right) and bool(given == right)
        if not _is_sequence(given) or len(given) != len(right):
            return False
        return all(agree(x, y, tolerance, exact_counts) for x, y in zip(given, right, strict=True))
    if a is None or (a := a.squeeze()).shape != (b := b.squeeze()).shape:
        return False
    if exact_counts and is_whole(right):
        tolerance = 1e-9
    slack = 1e-9 * (np.abs(b[np.isfinite(b)]).max(initial=0) or 1)
    near = np.isclose(a, b, tolerance or 1e-3, slack, equal_nan=True)
    far = zip(a[~near].tolist(), b[~near].tolist(), strict=True)
    return all(not tolerance and is_rounded(*pair) for pair in far)


def has_keys(*values: Any) -> bool:
    """Say whether each is a dict, a Series or a DataFrame."""
    return all(hasattr(each, "keys") and not isinstance(each, type) for each in values)


def as_array(value: Any) -> Array | None:
    """Return its numbers, or None if it holds anything else."""
    try:
        held = np.asarray(value)
        if held.dtype == object and all(_is_number(each) for each in held.flat):
            return np.array([_as_float(each) for each in held.flat]).reshape(held.shape)
        return held.astype(float) if held.dtype.kind in "biuf" else None
    except (TypeError, ValueError):
        return None


def is_whole(value: Any) -> bool:
    return np.asarray(value).dtype.kind in "biu"


def is_rounded(given: float, right: float) -> bool:
    """Say whether it is the right number, rounded up or down to three digits."""
    unit = 10.0 ** (np.floor(np.log10(abs(right))) - 2) if right and np.isfinite(right) else 0
    return float(f"{given:.3g}") == given and abs(given - right) < min(unit, 5e-3 * abs(right))


def brief(value: Any) -> str:
    """Write a value on part of one line."""
    if isinstance(value, tuple):
        return f"({', '.join(map(brief, value))})"
    if isinstance(value, list) and any(map(callable, value)):
        return f"{len(value)} functions"
    if callable(value):
        return "a function"
    if has_keys(value):
        pairs = [f"{key!r}: {brief(each)}" for key, each in list(value.items())[:SHOWN]]
        return f"{{{', '.join(pairs)}}}"
    if (numbers := as_array(value)) is None:
        return repr(value)[:60]
    look: Any = {"float_kind": lambda x: f"{x:.0f}" if 1e3 < abs(x) < 1e9 else f"{x:.4g}"}
    text = np.array2string(numbers, separator=", ", threshold=SHOWN, edgeitems=2, formatter=look)
    return " ".join(text.split())


def as_word(answer: str | bool | np.bool_) -> str:
    if isinstance(answer, str):
        return answer.strip().casefold()
    return "yes" if answer else "no"


def _is_sequence(value: Any) -> bool:
    return isinstance(value, Sized) and np.iterable(value) and not isinstance(value, str)


def _is_number(value: Any) -> bool:
    """A Fraction counts, and so does one of sympy's numbers."""
    return isinstance(value, Number) or hasattr(value, "__float__")


def _as_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:  # a whole number of more than 308 digits
        return np.inf if number > 0 else -np.inf
