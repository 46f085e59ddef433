"""Tables of categories, text or numbers, as places in a sorted list."""

from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayeslab.numerics.checks import Indices, as_numbers, as_points
from bayeslab.numerics.errors import NotNumbers


def as_table(X: ArrayLike, columns: int | None) -> NDArray[Any]:
    """Give X as an (n, d) array with nothing missing. A flat X is n values of one feature."""
    if hasattr(X, "toarray"):
        as_numbers(X, "X")  # which refuses it by name
    # numpy would turn the numbers, and any NaN, in a list with strings into text.
    table = np.asarray(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(X)
    as_points(np.zeros(table.shape, dtype=bool), columns)  # shapes are as for any model
    table = table.reshape(-1, 1) if table.ndim < 2 else table
    if table.dtype.kind in "fc":
        as_numbers(table, "X")
    elif table.dtype.kind not in "biuU":
        table = table.astype(object)
        _check_cells(table)
    return np.asfortranarray(table)


def as_values(values: ArrayLike | None, count: int) -> NDArray[Any]:
    """Give the values of a table of probabilities: floats, or objects if any is text."""
    column = np.arange(count) if values is None else as_table(values, 1)[:, 0]
    if len(set(column.tolist())) != count or len(column) != count:
        raise ValueError(f"values must be {count} different ones, one for each probability")
    return column.astype(object if any(isinstance(v, str) for v in column.tolist()) else float)


def _check_cells(table: NDArray[Any]) -> None:
    cells = table.ravel().tolist()
    kinds = set(map(type, cells))
    if any(issubclass(kind, list | tuple | np.ndarray) for kind in kinds):
        raise ValueError("X must be a table whose rows have one length, but their lengths differ")
    if all(kind.__hash__ for kind in kinds) and all(map(_usable, set(cells))):
        return
    row, column = divmod([_usable(cell) for cell in cells].index(False), table.shape[1])
    raise NotNumbers(
        f"X has a missing value, NaN or inf, or something other than text or a number "
        f"({table[row, column]!r}) at row {row}, column {column} (from 0)"
    )


def _usable(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return isfinite(value)
    return isinstance(value, str | int | np.integer | np.bool_)


def encode(column: NDArray[Any]) -> tuple[NDArray[Any], Indices]:
    """Give the sorted categories, numbers before text, and each row's place among them."""
    if column.dtype != object:
        categories = np.unique(column)
        return categories, np.searchsorted(categories, column)
    values = column.tolist()
    ordered = sorted(set(values), key=lambda value: (isinstance(value, str), value))
    place = {value: i for i, value in enumerate(ordered)}
    return np.array(ordered, dtype=object), np.array([place[value] for value in values])


def find(column: NDArray[Any], categories: NDArray[Any], j: int) -> Indices:
    """Give each row's place among `categories`, or −1 if it has none."""
    present, places = encode(column)
    known = {value: i for i, value in enumerate(categories.tolist())}
    # Else the text "1" would silently count as unseen where training had the number 1.
    text_only = all(isinstance(value, str) for value in known)
    if not {isinstance(v, str) for v in present.tolist()} & {isinstance(v, str) for v in known}:
        had, has = ("text", "numbers") if text_only else ("numbers", "text")
        spelt = {str(value) for value in known}
        if any(str(value) in spelt for value in present.tolist()):
            raise ValueError(f"column {j} (from 0) of X has {has}, but had {had} in training")
    return np.array([known.get(value, -1) for value in present.tolist()])[places]
