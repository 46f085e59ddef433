"""A file as named columns, from which a label and features can be chosen."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bayeslab.data import limits
from bayeslab.data._grid import Cells, Grid, read_grid, tidy
from bayeslab.data._header import Start, find_start, without_units
from bayeslab.data._numbers import marks_that_fit
from bayeslab.data.columns import Column, read_columns
from bayeslab.data.wording import counted, names, quoted, rows

_INDEX_NAME = re.compile(r"|Unnamed: 0(\.\d+)?|\.\.\.1")  # as pandas and R write it


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    row_numbers: NDArray[np.intp]
    notes: list[str]
    marked: str | None = None  # the name of the column that the file itself calls the class

    def likely_label(self) -> tuple[Column, str]:
        """Give the last column, unless there is a reason, which is then given."""
        *_, before, last = (column for column in self.columns if column.kind != "empty")
        if self.marked:
            return self.column(self.marked), "the file marks it as the class"
        if last.missing.mean() > 0.5 > before.missing.mean() and before.may_be_label:
            return before, f"the last column, {quoted(last.name)}, is mostly empty"
        return last, ""

    def column(self, name: object) -> Column:
        """Find a column by its exact name, or else whatever its letter case, spaces and
        underscores.
        """
        found = [column for column in self.columns if column.name == tidy(str(name))]
        found = found or [c for c in self.columns if _loosely(c.name) == _loosely(str(name))]
        if len(found) != 1:
            choices = names([column.name for column in found or self.columns], 30)
            fault = "More than one column is called" if found else "There is no column"
            raise ValueError(f"{fault} {quoted(name)}. Choose from {choices}.")
        if found[0].kind == "empty":
            raise ValueError(f"Column {quoted(found[0].name)} has no values.")
        return found[0]


def read_table(content: bytes) -> Table:
    notes: list[str] = []
    grid, marked = without_units(read_grid(content, notes), notes)
    start = find_start(grid)
    body = slice(start.row + start.is_header, _end(grid))
    cells, row_numbers = grid.cells[body], grid.row_numbers[body]
    if len(cells) == 0 or len(grid.cells) == 1:
        raise ValueError("The file has only a header or a single row, and no rows of data.")
    if len(cells) > limits.MOST_ROWS:
        raise ValueError(limits.TOO_MANY_ROWS)
    for where, part in [("above", slice(start.row)), ("below", slice(body.stop, None))]:
        if len(numbers := grid.row_numbers[part]):
            text = quoted(" ".join(grid.cells[part][0].tolist()).strip())
            notes.append(f"Left out {rows(numbers)}, {where} the table: {text}.")

    header = _header(grid, start, body, notes)
    named = _named(header, cells, start.is_header, notes)
    if len(named) > limits.MOST_COLUMNS:
        raise ValueError(limits.TOO_MANY_COLUMNS)
    columns = read_columns(named, row_numbers, grid.separator)
    if sum(column.kind != "empty" for column in columns) < 2:
        raise ValueError("The table needs two columns with values: a label and a feature.")
    return Table(columns, row_numbers, notes, marked)


def _loosely(name: str) -> str:
    return re.sub(r"[\s_]+", " ", tidy(name)).casefold()


def _end(grid: Grid) -> int:
    """Footnotes are last rows with one cell, which is not a number."""
    end = len(grid.cells)
    for row in grid.cells[: -limits.MOST_TITLE_ROWS : -1].tolist():
        filled = [cell.strip() for cell in row if cell.strip()]
        if len(filled) > 1 or marks_that_fit(filled[0]):
            break
        end -= 1
    return end


def _header(grid: Grid, start: Start, body: slice, notes: list[str]) -> list[str]:
    """Give a name for each column of the grid, "" where there is none."""
    cells, lengths, line = grid.cells[body], grid.lengths[body], grid.row_numbers[start.row]
    if start.is_header:
        header, width = list(map(tidy, grid.cells[start.row].tolist())), grid.lengths[start.row]
        needed = max(j for j, name in enumerate(header, 1) if name)
        if any(map(marks_that_fit, header)):
            notes.append(f"Took row {line} for the header, although it holds numbers.")
    else:
        header, width = [""] * cells.shape[1], np.bincount(lengths).argmax()
        needed = int(width)
        notes.append(
            f"Found no header: row {line} looks like data. The columns are called "
            "'column 1', 'column 2' and so on."
        )
    if grid.separator is None:
        return header

    spills = (np.strings.strip(cells[:, width:]) != "").any(axis=1)
    if (lengths == width + 1).all() and spills.any() and _all_differ(cells[:, 0]):
        return ["", *header[:-1]]  # R's write.table gives the row names no place in the header
    if len(uneven := np.flatnonzero(spills | (lengths < needed))):
        i = uneven[0]
        raise ValueError(
            f"Row {grid.row_numbers[body][i]} has {counted(lengths[i], 'cell')} "
            f"({names(cells[i, : lengths[i]].tolist())}), but the table has {width} columns. "
            f"Give it one cell for each, with quotation marks round any that holds "
            f"{grid.separator!r}."
        )
    return header


def _all_differ(cells: Cells) -> bool:
    return len(set(cells.tolist())) == len(cells)


def _named(header: list[str], cells: Cells, has_header: bool, notes: list[str]) -> dict[str, Cells]:
    pairs = zip(header, cells.T, strict=True)
    used = [(name, column) for name, column in pairs if name or np.strings.strip(column).any()]
    while has_header and used and _is_index(*used[0]):
        notes.append("Left out the unnamed first column: it is an index of the rows.")
        used.pop(0)
    named: dict[str, Cells] = {}
    for place, (name, column) in enumerate(used, 1):
        if name in named:
            raise ValueError(f"Two columns are called {quoted(name)}. Rename one of them.")
        if has_header and not name:
            notes.append(f"A column has no name in the header, so it is called 'column {place}'.")
        named[name or f"column {place}"] = column
    return named


def _is_index(name: str, cells: Cells) -> bool:
    if not _INDEX_NAME.fullmatch(name):
        return False
    return _all_differ(cells) or bool(np.strings.isdigit(np.strings.strip(cells)).all())
