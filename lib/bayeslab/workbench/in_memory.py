"""Data that are already in Python, as a table whose columns can be chosen. Nothing is parsed."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayeslab.data import limits
from bayeslab.data.columns import Column
from bayeslab.data.table import Table
from bayeslab.data.wording import quoted
from bayeslab.numerics.categories import as_table
from bayeslab.numerics.labels import as_labels


class _HeldColumn(Column):
    """Its cells are the caller's own values."""

    def texts(self, keep: NDArray[np.bool_]) -> list[str]:
        return list(map(str, self.cells[keep].tolist()))

    def labels(self, keep: NDArray[np.bool_]) -> list[Any]:
        return self.cells[keep].tolist() if self.kind == "numbers" else self.texts(keep)


def table_of(frame: pd.DataFrame) -> Table:
    """Columns that have numbers for names are called x1, x2, … if they count from 0."""
    if len(frame) > limits.MOST_ROWS or frame.shape[1] > limits.MOST_COLUMNS:
        raise ValueError(
            f"the workbench takes up to {limits.MOST_ROWS:,} rows and {limits.MOST_COLUMNS} "
            f"columns, but these data have shape {frame.shape}; compare takes any number"
        )
    names = [f"x{j + 1}" if name == j else str(name) for j, name in enumerate(frame.columns)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"Two columns are called {quoted(twice[0])}. Rename one of them.")
    columns = [_column(name, own) for name, (_, own) in zip(names, frame.items(), strict=True)]
    if sum(column.kind != "empty" for column in columns) < 2:
        raise ValueError("The table needs two columns with values: a label and a feature.")
    return Table(columns, np.arange(len(frame)), [])


def joined(X: Any, y: Any) -> pd.DataFrame:
    """Put y last, row for row, under a name that no column of X has."""
    if not isinstance(X, pd.DataFrame):
        rows = np.asarray(X, dtype=object) if isinstance(X, list | tuple) else X
        as_table(np.where(pd.isna(rows), 0, rows) if isinstance(rows, np.ndarray) else rows, None)
        X = pd.DataFrame(rows)
    label = str(getattr(y, "name", None) or "class")
    while label in X.columns:
        label += " (y)"
    return X.assign(**{label: as_labels(y, len(X))})


def _column(name: str, given: pd.Series) -> Column:
    missing, cells = given.isna().to_numpy(), given.to_numpy(dtype=object)
    numbers = np.full(len(cells), np.nan)
    is_number = np.array([pd.api.types.is_number(cell) for cell in cells], bool) & ~missing
    numbers[is_number] = cells[is_number]
    if not is_number.any():
        return _HeldColumn(name, "empty" if missing.all() else "text", cells, missing, numbers)
    problem = ""
    if len(strays := np.flatnonzero(~np.isfinite(numbers) & ~missing)):
        problem = (
            f"Column {quoted(name)} has {cells[strays[0]]!r} among its numbers, in row "
            f"{strays[0]} (from 0). Correct it, or make it NaN if the value is missing."
        )
    return _HeldColumn(name, "numbers", cells, missing, numbers, problem)
