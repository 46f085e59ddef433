"""Your own file as a data set."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayeslab.data import limits
from bayeslab.data._labels import read_labels
from bayeslab.data.columns import Column
from bayeslab.data.dataset import Dataset
from bayeslab.data.table import Table, read_table
from bayeslab.data.wording import counted, names, quoted, rows

_LEFT_OUT = {
    "text": "text, not numbers",
    "empty": "no values",
    "identifier": "it looks like an identifier, which can give the label away",
}


def read_dataset(
    path: str | PathLike[str],
    label: str | None = None,
    features: Sequence[str] | None = None,
    *,
    keep_gaps: bool = False,
) -> Dataset:
    """Read a table with one row for each case.

    `label` names the column of classes, by default the last. `features` default to the other
    columns of numbers, less identifiers; if you name a column of text, `X` holds both floats and
    strings. Rows that lack a chosen column are left out, and `.notes` says so. With `keep_gaps`
    they stay, with NaN or the text "missing", and `compare` fills them inside its folds. What
    cannot be read for certain raises a ValueError that names the row, the value and the fix.

    >>> from bayeslab.data.bundled import FILES
    >>> read_dataset(FILES / "iris.csv", label="species").X.shape
    (150, 4)
    """
    return choose(table_at(path), label, features, keep_gaps)


def table_at(path: str | PathLike[str]) -> Table:
    file = Path(path).expanduser()
    limits.check_size(file.stat().st_size)
    with file.open("rb") as stream:
        return read_table(stream.read(limits.MOST_BYTES + 1))  # a pipe has no size


def choose(
    table: Table, label: str | None, features: Sequence[str] | None, keep_gaps: bool = False
) -> Dataset:
    """Give the data set that has these columns of the table as its label and features."""
    notes = list(table.notes)
    target, why = table.likely_label() if label is None else (table.column(label), "")
    if why:
        notes.append(f"The label is {quoted(target.name)}: {why}.")
    if features is None:
        chosen = _columns_of_numbers(table, target, notes)
    else:
        wanted = [features] if isinstance(features, str) else features
        chosen = [table.column(name) for name in wanted]
    _check_features(chosen, target)

    keep = _complete_rows(table, [] if keep_gaps else chosen, target, notes)
    y = read_labels(target, keep, table.row_numbers, notes)
    notes += [column.note for column in chosen if column.note]
    return Dataset(_matrix(chosen, keep), y, [c.name for c in chosen], target.name, notes)


def _columns_of_numbers(table: Table, target: Column, notes: list[str]) -> list[Column]:
    others = [column for column in table.columns if column is not target]
    for role, reason in _LEFT_OUT.items():
        if left_out := [column.name for column in others if column.role == role]:
            notes.append(f"Left out {names(left_out, 20)}: {reason}.")
    notes += [column.note for column in others if column.kind == "text" and column.note]
    if chosen := [column for column in others if column.role == "numbers"]:
        return chosen
    raise ValueError(
        f"There is no column of numbers besides the label {quoted(target.name)}, but for any "
        f"identifier. To use one of {names([c.name for c in others if c.kind != 'empty'])}, name "
        "it among the features."
    )


def _check_features(chosen: list[Column], target: Column) -> None:
    if not chosen:
        raise ValueError("Choose at least one feature.")
    for column in chosen:
        if column is target:
            raise ValueError(
                f"Column {quoted(column.name)} is the label, so it cannot be a feature."
            )
        if chosen.count(column) > 1:
            raise ValueError(f"Column {quoted(column.name)} is named twice among the features.")
        if column.problem:
            raise ValueError(column.problem)


def _complete_rows(
    table: Table, features: list[Column], target: Column, notes: list[str]
) -> NDArray[np.bool_]:
    columns = [*features, target]
    lacking = np.logical_or.reduce([column.missing for column in columns])
    culprits = names([column.name for column in columns if column.missing.any()])
    if lacking.all():
        raise ValueError(f"Every row has a missing value in one of {culprits}. Choose fewer.")
    if lacking.any():
        gone = sorted({*target.texts(lacking & ~target.missing)} - {*target.texts(~lacking)})
        if gone and target.distinct <= limits.MOST_CLASSES:
            raise ValueError(
                f"Every row of the class {names(gone)} has a missing value in one of {culprits}, "
                "so the class would vanish. Choose other features, or keep the gaps (keep_gaps)."
            )
        lost = table.row_numbers[lacking]
        notes.append(
            f"Left out {counted(len(lost), 'row')} ({rows(lost)}) with a missing value "
            f"(empty, NA or ?) in {culprits}."
        )
    return ~lacking


def _matrix(chosen: list[Column], keep: NDArray[np.bool_]) -> NDArray[Any]:
    has_text = any(column.kind == "text" for column in chosen)
    X = np.empty((keep.sum(), len(chosen)), dtype=object if has_text else float)
    for j, column in enumerate(chosen):
        X[:, j] = column.texts(keep) if column.kind == "text" else column.numbers[keep]
        X[column.missing[keep], j] = "missing" if column.kind == "text" else np.nan
    return X
