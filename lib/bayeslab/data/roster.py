"""A class list, as a spreadsheet or a course site saves it. Every cell stays text."""

import csv
import re
from dataclasses import dataclass

from bayeslab.data import limits
from bayeslab.data._grid import read_grid, tidy
from bayeslab.data.wording import names, quoted

MOST_STUDENTS = 5000
# Headings without their spaces and signs, in lower case. The surest comes first.
_ID_HEADINGS = [
    r"(student|candidate|matric\w*?|matrikel|registration|roll|enrol\w*?)(id|number|nummer|num|no|nr)",
    r"id|sid|uid|idnumber|idno",
    r"(sis|org|user|net|login|campus|uni|person|member)\w*id",
    r"user(name)?|login|identifier",
    r"e?mail(address)?",
]
_NAME_HEADINGS = [
    r"(full|student|display)?name|student",
    r"(first|given|fore|vor)names?|first",
    r"(last|family|sur|nach)name|last",
]
_FOOTERS = {"", "total", "sum", "count", "average", "mean"}  # under the last student
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    cells: dict[str, str]  # by heading


@dataclass(frozen=True)
class Roster:
    columns: list[str]
    id_column: str
    entries: list[Entry]


def read_roster(content: bytes, id_column: str | None, notes: list[str]) -> Roster:
    grid = read_grid(content, notes, _separator_of)
    # Some sites write ="007", so that a spreadsheet keeps the zeros.
    rows = [
        [re.sub(r'^="(.*)"$', r"\1", tidy(cell)) for cell in row] for row in grid.cells.tolist()
    ]
    top = _header_row(rows, id_column)
    used = [j for j, column in enumerate(zip(*rows[top:], strict=True)) if any(column)]
    columns = _distinct([rows[top][j] for j in used])
    table = {
        int(number): dict(zip(columns, (row[j] for j in used), strict=True))
        for number, row in zip(grid.row_numbers[top + 1 :], rows[top + 1 :], strict=True)
        if row != rows[top]  # two lists, one pasted under the other
    }
    if not table:
        raise ValueError("it has a row of headings, but no students under it")
    if len(table) > MOST_STUDENTS:
        raise ValueError(f"it has {len(table):,} students, and the limit is {MOST_STUDENTS:,}")
    chosen = _id_column(columns, list(table.values()), id_column)
    return Roster(columns, chosen, _entries(table, chosen, notes))


def squashed(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _separator_of(text: str) -> str:
    """Take the one that the headings use. Unlike a table of data, a list may have one column."""
    lines = text[:100_000].splitlines()[: limits.MOST_TITLE_ROWS]

    def merit(separator: str) -> tuple[bool, int]:
        rows = [next(csv.reader([line[:10_000]], delimiter=separator), []) for line in lines]
        split = [row for row in rows if len(row) > 1]
        return any(_is_heading(cell) for row in split for cell in row), len(split)

    return max("\t;,|", key=merit)


def _is_heading(cell: str) -> bool:
    return any(re.fullmatch(each, squashed(cell)) for each in [*_ID_HEADINGS, *_NAME_HEADINGS])


def _header_row(rows: list[list[str]], id_column: str | None) -> int:
    """Pass over any title, which is narrower than the table."""
    top = rows[: limits.MOST_TITLE_ROWS + 1]
    widths = [sum(map(bool, row)) for row in top]
    wide = [i for i, width in enumerate(widths) if width >= min(2, max(widths))]
    for i in wide:
        named = id_column and squashed(id_column) in map(squashed, top[i])
        if named or any(map(_is_heading, top[i])):
            return i
    first = widths.index(max(widths))
    if any(re.search(r"\d{3}|@", cell) for cell in top[first]):
        raise ValueError(
            f"its first row, {names(top[first])}, looks like a student. "
            "Put a row of headings above it, such as ID and Name"
        )
    return first


def _distinct(headings: list[str]) -> list[str]:
    columns: list[str] = []
    for heading in headings:
        columns.append(f"{heading} ({len(columns) + 1})" if heading in columns else heading)
    return columns


def _id_column(columns: list[str], table: list[dict[str, str]], asked_for: str | None) -> str:
    filled = [name for name in columns if 2 * sum(bool(row[name]) for row in table) >= len(table)]
    if asked_for is not None:
        found = [name for name in columns if name == asked_for]
        found += [name for name in columns if squashed(name) == squashed(asked_for)]
        if not found:
            raise ValueError(f"it has no column {quoted(asked_for)}, only {names(columns, 20)}")
        return found[0]
    found = [n for pattern in _ID_HEADINGS for n in filled if re.fullmatch(pattern, squashed(n))]
    if found or len(columns) == 1:
        return (found or columns)[0]
    raise ValueError(
        f"it is not clear which column identifies a student. Choose one of {names(columns, 20)} "
        "with --id"
    )


def _entries(table: dict[int, dict[str, str]], id_column: str, notes: list[str]) -> list[Entry]:
    found: dict[str, tuple[int, Entry]] = {}
    for number, cells in table.items():
        entry = Entry(cells[id_column], _name(cells), cells)
        if not entry.id or (not entry.name and squashed(entry.id) in _FOOTERS):
            said = names([cell for cell in cells.values() if cell], 2)
            notes.append(f"Row {number} ({said}) has no {quoted(id_column)}, so it is left out.")
        elif _ROUNDED.fullmatch(entry.id):
            raise ValueError(
                f"a spreadsheet has rounded the ID in row {number} to {entry.id}. Export the list "
                "again, or choose another column with --id"
            )
        elif entry.id not in found:
            found[entry.id] = number, entry
        else:
            first, earlier = found[entry.id]
            same = f"have the same {quoted(id_column)}, {quoted(entry.id)}"
            if earlier.name != entry.name or (not entry.name and earlier.cells != cells):
                raise ValueError(
                    f"rows {first} and {number} differ, but {same}. Correct one, or choose "
                    "another column with --id"
                )
            if entry.id == entry.name:
                raise ValueError(
                    f"rows {first} and {number} {same}, and may be two students of one name. "
                    "Add a column of IDs, or remove one row"
                )
            notes.append(
                f"Row {number} repeats {quoted(entry.id)} from row {first}, so it is left out."
            )
    if not found:
        raise ValueError(f"its column {quoted(id_column)} is empty")
    return [entry for _, entry in found.values()]


def _name(cells: dict[str, str]) -> str:
    whole, first, last = (
        next((cell for heading, cell in cells.items() if re.fullmatch(each, squashed(heading))), "")
        for each in _NAME_HEADINGS
    )
    return " ".join((f"{first} {last or whole}" if first else whole or last).split())
