"""One column, read as numbers or as text."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bayeslab.data import _numbers, limits
from bayeslab.data._grid import Cells, is_missing, tidy
from bayeslab.data.wording import quoted, rows

_ID_NAME = re.compile(
    r"(?i:(.*[\s_.])?(id|index|no|nr|row)\.?|id[\s_.].*|patient|subject|record)|.*[a-z]I[dD]"
)


@dataclass(frozen=True, eq=False)
class Column:
    """A column of numbers with a `problem` cannot be a feature, but does no harm unless chosen."""

    name: str
    kind: Literal["numbers", "text", "empty"]
    cells: Cells  # as in the file
    missing: NDArray[np.bool_]
    numbers: NDArray[np.float64]  # NaN where there is none
    problem: str = ""
    note: str = ""

    @cached_property
    def distinct(self) -> int:
        return len(set(self.cells[~self.missing].tolist()))

    @property
    def may_be_label(self) -> bool:
        return 2 <= self.distinct <= limits.MOST_CLASSES and self.distinct < (~self.missing).sum()

    @cached_property
    def is_identifier(self) -> bool:
        """Look for whole numbers that are named so, or so close together that measurements would
        recur.
        """
        numbers = self.numbers[~self.missing]
        if not ((numbers % 1 == 0) & (np.abs(numbers) < 2**62)).all() or self.kind != "numbers":
            return False
        n, steps = len(numbers), np.diff(np.sort(numbers)).astype(np.int64)
        dense = (
            n >= 10 and steps.all() and steps.sum() / np.gcd.reduce(steps) < n * max(1.1, n / 10)
        )
        return bool(dense or (_ID_NAME.fullmatch(self.name) and self.distinct >= 0.9 * n))

    @property
    def role(self) -> str:
        return "identifier" if self.is_identifier else self.kind

    def texts(self, keep: NDArray[np.bool_]) -> list[str]:
        cells = self.cells[keep].tolist()
        tidied = {cell: tidy(cell) for cell in set(cells)}
        return [tidied[cell] for cell in cells]

    def labels(self, keep: NDArray[np.bool_]) -> list[Any]:
        """They are numbers only if that loses nothing. It would of 01, or 1.1 beside 1.10."""
        texts, numbers = self.texts(keep), self.numbers[keep]
        written = {re.sub(r"^\+|[.,]0+$", "", text) for text in set(texts)}
        plain = all(_numbers.marks_that_fit(t) and not re.match(r"0\d|\d{16}", t) for t in written)
        if (
            self.problem
            or self.kind != "numbers"
            or not plain
            or len(written) > len(np.unique(numbers))
        ):
            return texts
        return (numbers.astype(int) if (np.mod(numbers, 1) == 0).all() else numbers).tolist()


def read_columns(
    named: dict[str, Cells], row_numbers: NDArray[np.intp], separator: str | None
) -> list[Column]:
    bare = {name: _numbers.without_unit(np.strings.strip(raw)) for name, raw in named.items()}
    proofs = {name: _numbers.proven_mark(cells) for name, (cells, _) in bare.items()}
    in_file = {mark for mark in proofs.values() if mark}
    columns = []
    for name, (cells, unit) in bare.items():
        mark = _decimal_mark(cells, proofs[name], in_file, separator)
        column = _column(name, named[name], cells, mark, row_numbers)
        columns.append(replace(column, numbers=column.numbers / 100) if unit == "%" else column)
    return columns


def _decimal_mark(
    cells: Cells, proven: str | None, in_file: set[str], separator: str | None
) -> str | None:
    """Take the column's own mark, else the file's, else what its separator implies. None if in
    doubt.
    """
    used = {mark for mark in ".," if _numbers.holding(cells, mark).any()}
    if proven or not used:
        return proven or "."
    if len(in_file) == 1:
        return next(iter(in_file))
    # A tab or a space implies nothing, and 950 beside 3.100 suggests thousands.
    if separator not in (",", ";", None) and np.strings.isdigit(cells).any():
        return None
    usual = "," if separator == ";" else "."
    return usual if used == {usual} else None


def _column(
    name: str, raw: Cells, cells: Cells, mark: str | None, row_numbers: NDArray[np.intp]
) -> Column:
    missing = is_missing(cells)
    numbers = np.full(len(cells), np.nan)
    if missing.all():
        return Column(name, "empty", raw, missing, numbers)
    numbers[~missing] = _numbers.values(cells[~missing], mark or ".")
    is_number = ~np.isnan(numbers)
    strays = np.flatnonzero(~missing & ~is_number)

    def place(i: int) -> str:
        return f"Column {quoted(name)} has {quoted(cells[i])} in row {row_numbers[i]}"

    words = [cell for cell in cells[strays].tolist() if not _numbers.marks_that_fit(cell)]
    codes = sum(bool(re.search(r"\d", word)) for word in words)
    many = len(strays) > is_number.sum() or len(words) >= max(3, len(cells) / 5)
    if many or codes >= max(2, len(cells) / 50):
        mixed = f"{place(strays[0])} and more cells that are not numbers, so it counts as text."
        return Column(name, "text", raw, missing, numbers, note=mixed if is_number.any() else "")

    problem = note = ""
    marked = _numbers.holding(cells, ",") if mark != "," else _numbers.holding(cells, ".")
    if mark is None:
        marked |= _numbers.holding(cells, ".")
    grouped = np.flatnonzero(marked & is_number)
    if len(strays):
        more = f" Look also at {rows(row_numbers[strays[1:]])}." if len(strays) > 1 else ""
        problem = f"{place(strays[0])}, {_advice(cells[strays[0]])}{more}"
    elif len(grouped) and mark is None:
        problem = (
            f"{place(grouped[0])}, which is ambiguous: the mark could be a decimal mark or a "
            "thousands separator. Save the file as xlsx, or with decimal points, commas between "
            "the cells and no thousands separators."
        )
    elif len(grouped):
        note = f"{place(grouped[0])}, read as {numbers[grouped[0]]:.15g}, with a thousands mark."
    return Column(name, "numbers", raw, missing, numbers, problem, note)


def _advice(stray: str) -> str:
    if len(_numbers.marks_that_fit(stray)) == 1:
        return "but its other numbers have another decimal mark. Use a point or a comma throughout."
    return "which is not a number. Correct it, or write NA if the value is missing."
