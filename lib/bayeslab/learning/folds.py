"""Dealing rows into folds, so that no model is tested on a copy of a row that it has seen."""

from typing import Any

import numpy as np

from bayeslab.numerics.checks import Indices, Seed

_FEW_VALUES = 10  # a column with no more than these holds categories
_COMMON = 0.1  # a row that makes up more of the table than this is a common value, such as 0


def stratified_folds(y: Indices, folds: int, seed: Seed) -> Indices:
    """Give each row's fold: shuffle each class, then deal the rows out like cards."""
    shuffled = np.random.default_rng(seed).permutation(len(y))
    fold = np.empty(len(y), dtype=np.intp)
    fold[shuffled[np.argsort(y[shuffled], kind="stable")]] = np.arange(len(y)) % folds
    return fold


def originals(X: Any, count: int) -> Indices:
    """For each row, give the number of the first row that it is a copy of, or else its own.

    Rows that are equal by chance are not copies. Chance also makes near misses, rows that differ
    by one step in one column, so equal rows count as copies only if they far outnumber those.
    """
    own = np.arange(count)
    columns = [_ranked(column) for column in _columns(X, count)]
    if not any(measured for _, _, measured in columns):
        return own
    # A random weighted sum of its ranks tells each row from every other one.
    weights = np.random.default_rng(0).integers(2**63, size=len(columns), dtype=np.uint64)
    keys = sum(
        ranks.astype(np.uint64) * w for (ranks, _, _), w in zip(columns, weights, strict=True)
    )
    distinct, first, kind, sizes = np.unique(keys, True, True, True)
    repeated = (sizes > 1) & (sizes <= _COMMON * count)
    if not repeated.any():
        return own
    near_misses = sum(
        np.isin(distinct[has_next[ranks[first]]] + weight, distinct).sum()
        for (ranks, has_next, _), weight in zip(columns, weights, strict=True)
    )
    return np.where(repeated[kind], first[kind], own) if repeated.sum() > 4 * near_misses else own


def _columns(X: Any, count: int) -> Any:
    """A sparse matrix, or rows of different lengths, have no columns of measurements."""
    table = np.asarray(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(X)
    return table.reshape(count, -1).T if table.ndim else []


def _ranked(column: Any) -> tuple[Indices, Any, bool]:
    """Give each cell's rank, which values have another one step above, and if it is measured."""
    try:
        values, ranks = np.unique(column.astype(float), return_inverse=True)
    except (TypeError, ValueError):
        values, ranks = np.unique(list(map(str, column)), return_inverse=True)
        return ranks, np.arange(len(values)) < len(values) - 1, False
    gaps = np.diff(values[np.isfinite(values)])
    has_next = np.zeros(len(values), dtype=bool)
    has_next[: len(gaps)] = gaps < 1.5 * gaps.min(initial=np.inf)
    return ranks, has_next, len(values) > _FEW_VALUES
