"""Where the table starts: under any title, and with or without a row of names."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from bayeslab.data import limits
from bayeslab.data._grid import MISSING, Grid, tidy
from bayeslab.data._numbers import UNIT, marks_that_fit, value
from bayeslab.data.wording import names, rows

_SAMPLE, _SHORT = 200, 10
# Orange writes each column's type under its name, and its role under that.
_ORANGE = re.compile(r"continuous|discrete|string|class|meta|ignore")
_ABOUT = re.compile(rf"[cdst]|{_ORANGE.pattern}|[(\[].*[)\]]|[-–—]|{UNIT}")


class Start(NamedTuple):
    row: int  # in the grid
    is_header: bool


class _Look(NamedTuple):
    """It says how one row compares with the columns below it."""

    filled: int
    words: int  # in columns of numbers
    numbers: list[float]  # in columns of numbers
    familiar: bool  # in columns of categories, most of its values come again
    novel: bool  # there are such columns, and none of its values comes again


def without_units(grid: Grid, notes: list[str]) -> tuple[Grid, str | None]:
    """Remove the rows between the names and the data, and give any name they mark as the class."""
    top = [[tidy(cell) for cell in row] for row in grid.cells[:_SAMPLE].tolist()]

    def is_about(i: int) -> bool:
        """Letters such as s and m are units only over numbers, or beside one of Orange's words."""
        said = [(j, cell) for j, cell in enumerate(top[i]) if cell]
        known = [j for j, cell in said if _ABOUT.fullmatch(cell) and cell not in below(i + 1, j)]
        meant = any(marks_that_fit(cell) for j in known for cell in below(i, j))
        meant |= any(map(_ORANGE.fullmatch, top[i] + top[i + 1]))
        return meant and 2 * len(known) > len(said) and not any(map(marks_that_fit, top[i]))

    def below(i: int, j: int) -> list[str]:
        return [row[j] for row in top[i + 1 :]]

    for i, row in enumerate(top[: min(limits.MOST_TITLE_ROWS, len(top) - 3)]):
        if any(map(marks_that_fit, row)):
            break
        if sum(map(bool, row)) >= max(2, sum(map(bool, top[i + 1]))) and is_about(i + 1):
            gone = [i + 1, i + 2] if is_about(i + 2) else [i + 1]
            notes.append(f"Left out {rows(grid.row_numbers[gone])}: units or types, not data.")
            kept = (np.delete(a, gone, 0) for a in (grid.cells, grid.row_numbers, grid.lengths))
            marked = dict(zip(top[gone[-1]], row, strict=True)).get("class")
            return Grid(next(kept), next(kept), next(kept), grid.separator), marked
    return grid, None


def find_start(grid: Grid) -> Start:
    looks = _looks(grid)
    usual = int(np.median([look.filled for look in looks[len(looks) // 2 :]]))
    has_numbers = any(look.numbers for look in looks)
    wide = [i for i, look in enumerate(looks) if look.filled >= max(2, usual / 2)] or [0]

    def is_data(look: _Look) -> bool:
        if look.words:
            return look.familiar and bool(look.numbers)
        return look.familiar or (bool(look.numbers) and look.filled >= usual)

    def may_be_names(look: _Look) -> bool:
        is_dated_title = look.numbers and look.filled < usual and not _rises(look.numbers)
        return look.words > 0 and not is_dated_title

    def merit(i: int) -> tuple[int, ...]:
        return looks[i].words, not looks[i].familiar, min(looks[i].filled, usual), i

    first = next((i for i in wide if is_data(looks[i])), len(looks))
    above = [i for i in wide if i < first and i <= limits.MOST_TITLE_ROWS]
    if worded := [i for i in above if may_be_names(looks[i])]:
        row = max(worded, key=merit)
        _refuse_if_in_doubt(grid, row, looks[row])
        return Start(row, True)
    if above and not has_numbers:
        return Start(max(above, key=lambda i: looks[i].filled), True)
    row = next((i for i in wide if not looks[i].words or i == first), wide[0])
    return Start(row, _has_numbers_for_names(grid, row, looks[row]))


def _has_numbers_for_names(grid: Grid, row: int, look: _Look) -> bool:
    """Recognise pandas' 0, 1, 2, or years or wavelengths, beside a word that is no class."""
    cells = [cell.strip() for cell in grid.cells[row].tolist() if cell.strip()]
    if len(cells) > 2 and cells == [str(j) for j in range(len(cells))]:
        return True
    # In a very short table, it is no surprise that the first row's class does not come again.
    surprising = len(grid.cells) > _SHORT or min(look.numbers, default=0) >= 1000
    return look.novel and _rises(look.numbers) and surprising


def _rises(numbers: list[float]) -> bool:
    return len(numbers) > 1 and bool((np.diff(numbers) > 0).all())


def _refuse_if_in_doubt(grid: Grid, row: int, look: _Look) -> None:
    if len(look.numbers) > look.words and not look.novel and not _rises(look.numbers):
        cells = [cell for cell in grid.cells[row].tolist() if cell.strip()]
        raise ValueError(
            f"Row {grid.row_numbers[row]} ({names(cells)}) could be the header, or data with a "
            "word among its numbers. Start the table with a row of names that are not numbers."
        )


def _looks(grid: Grid) -> list[_Look]:
    top = [[tidy(cell) for cell in row] for row in grid.cells[:_SAMPLE].tolist()]
    numeric, categories = [], {}
    for j in range(len(top[0])):
        below = [row[j] for row in top[len(top) // 2 :] if row[j] not in MISSING]
        if below and 2 * sum(bool(marks_that_fit(cell)) for cell in below) >= len(below):
            numeric.append(j)
        elif below:
            counts = Counter(map(str.strip, grid.cells[:, j].tolist()))
            if 3 * (len(counts) - 1) <= 2 * len(grid.cells):
                categories[j] = Counter({tidy(text): n for text, n in counts.items() if n > 1})

    def look(row: list[str]) -> _Look:
        cells = [row[j] for j in numeric if row[j] not in MISSING]
        numbers = [value(cell, fits[0]) for cell in cells if (fits := marks_that_fit(cell))]
        again = [row[j] in common for j, common in categories.items() if row[j]]
        familiar, novel = 2 * sum(again) > len(again), bool(again) and not any(again)
        return _Look(sum(map(bool, row)), len(cells) - len(numbers), numbers, familiar, novel)

    return [look(row) for row in top[: 2 * limits.MOST_TITLE_ROWS]]
