"""Input checks, kept here so that the formulas elsewhere read as formulas."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayeslab.numerics.errors import NotNumbers

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Seed = int | np.random.Generator | None


def as_numbers(values: ArrayLike, name: str) -> Array:
    """Give finite real numbers, or a ValueError that says where the first bad one is."""
    if hasattr(values, "toarray"):
        raise NotNumbers(f"{name} is a sparse matrix; pass {name}.toarray()")
    try:
        if np.iscomplexobj(values := np.asarray(values)):
            raise TypeError("Complex data not supported")
        numbers = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise NotNumbers(f"{name} must hold real numbers in rows of one length: {error}") from None
    if not np.isfinite(numbers).all():
        index = np.argwhere(~np.isfinite(np.atleast_1d(numbers)))[0]
        words = ["row", "column"] if numbers.ndim == 2 else ["row"]
        place = ", ".join(f"{word} {i}" for word, i in zip(words, index, strict=False))
        bad = np.atleast_1d(numbers)[tuple(index)]
        raise ValueError(f"{name} has {'NaN' if np.isnan(bad) else bad} at {place} (from 0)")
    return numbers


def as_points(X: ArrayLike, d: int | None = None) -> Array:
    """Give X as an (n, d) array. A flat X is n values of one feature."""
    points = as_numbers(X, "X")
    if points.ndim > 2:
        raise ValueError(f"X must be (n, d), one row per point, but has shape {points.shape}")
    was_flat = points.ndim < 2
    if was_flat:
        points = points.reshape(-1, 1)
    if len(points) == 0:
        raise ValueError("X has no rows")
    if points.shape[1] == 0:
        lack = f"0 feature(s) (shape={points.shape}) while a minimum of 1 is required."
        raise ValueError(f"X has no columns: {lack}")
    if d is not None and points.shape[1] != d:
        advice = "; write a single point as [[x1, x2, ...]]" if was_flat else ""
        raise ValueError(f"X has {points.shape[1]} column(s), but the model has {d}{advice}")
    return points


def as_mean(mean: ArrayLike) -> Array:
    vector = np.atleast_1d(as_numbers(mean, "mean"))
    if vector.ndim != 1 or vector.size == 0:
        raise ValueError(f"mean must be a number or a flat list, but has shape {vector.shape}")
    return frozen(vector)


def as_covariance(cov: ArrayLike, d: int) -> Array:
    matrix = as_numbers(cov, "cov")
    if d == 1 and matrix.size == 1:
        matrix = matrix.reshape(1, 1)
    if matrix.shape != (d, d):
        raise ValueError(f"cov must have shape ({d}, {d}) to match mean, not {matrix.shape}")
    variances = matrix.diagonal()
    if variances.min() <= 0:
        raise ValueError(f"cov is not positive definite: it has a variance of {variances.min():g}")
    # Correlations have no units, so neither do the two tolerances.
    spreads = np.sqrt(variances)
    correlation = matrix / spreads / spreads[:, None]
    if np.abs(correlation - correlation.T).max() > 1e-9:
        raise ValueError("cov is not symmetric")
    if d > 1 and np.linalg.eigvalsh(correlation)[0] <= 4 * d * np.finfo(float).eps:
        raise ValueError("cov is not positive definite: some direction has no positive variance")
    return frozen((matrix + matrix.T) / 2)


def as_names(names: Any, count: int, argument: str, of: str) -> tuple[Any, ...] | None:
    if names is None:
        return None
    given = (names,) if isinstance(names, str) else tuple(names)
    if len(given) != count:
        raise ValueError(f"{argument} has {len(given)} entries, but there are {count} {of}")
    if len(set(given)) < count:
        raise ValueError(f"{argument} must differ, but are {list(given)}")
    return given


def as_nonnegative(value: float, name: str) -> float:
    number = as_numbers(value, name)
    if number.ndim != 0:
        raise ValueError(f"{name} must be one number, but has shape {number.shape}")
    if number < 0:
        raise ValueError(f"{name} must not be negative, but is {number:g}")
    return float(number)


def as_count(value: Any, name: str, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def frozen(values: Array) -> Array:
    """Give a read-only copy: results are cached, so what they came from must not change."""
    copy = values.copy()
    copy.flags.writeable = False
    return copy
