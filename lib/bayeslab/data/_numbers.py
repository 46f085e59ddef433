"""Numbers as people write them: 1234.5, 1234,5, 1,234.5 and 1 234,5."""

import re
from collections import Counter
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from bayeslab.data._grid import Cells, tidy

OTHER_MARK = {".": ",", ",": "."}
UNIT = (
    r"[%€$£¥]|°\w?|years?|days?|min|h|in|ft|lbs?|mmHg|bpm|ppm"
    r"|[kcmµμnd]?(?:m|g|s|l|L|Hz|Pa|V|W|mol)[23²³]?(?:/\S+)?"
)
_WITH_UNIT = re.compile(rf"(?:([€$£¥])\s?)?([-+−]?\d[\d.,\s'’]*?)\s?({UNIT})?")
_GAPS = " \u00a0\u202f'’"


def _pattern(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{OTHER_MARK[mark]}{_GAPS}]\d{{3}})+"
    return re.compile(rf"[-+−]?(?:(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?")


_NUMBER = {mark: _pattern(mark) for mark in OTHER_MARK}
_PLAIN = {
    mark: str.maketrans({mark: ".", "−": "-", **dict.fromkeys(other + _GAPS)})
    for mark, other in OTHER_MARK.items()
}


def value(text: str, mark: str) -> float:
    """Give the number that `text` is when `mark` is the decimal mark, or NaN."""
    return float(text.translate(_PLAIN[mark])) if _NUMBER[mark].fullmatch(text) else np.nan


def marks_that_fit(text: str) -> list[str]:
    return [mark for mark, number in _NUMBER.items() if number.fullmatch(text)]


def proven_mark(cells: Cells) -> str | None:
    """Give the decimal mark of most cells that can be read only one way: 1,5 can, but not 1,500."""
    sample = cells[:: 1 + len(cells) // 500].tolist()
    proofs = Counter(fits[0] for fits in map(marks_that_fit, sample) if len(fits) == 1)
    return max(proofs, key=proofs.__getitem__, default=None)


def without_unit(cells: Cells) -> tuple[Cells, str]:
    """Take off the unit, as in 12 % or $5, if the numbers all have the same one."""
    found = (_WITH_UNIT.fullmatch(cell) for cell in cells[:: 1 + len(cells) // 500].tolist())
    units = {each[1] or each[3] or "" for each in found if each}
    unit = units.pop() if len(units) == 1 else ""
    return np.strings.strip(np.strings.replace(cells, unit, "")) if unit else cells, unit


def holding(cells: Cells, character: str) -> NDArray[np.bool_]:
    return np.strings.find(cells, character) >= 0


def values(cells: Cells, mark: str) -> NDArray[np.float64]:
    """Give `value` for each cell. What is not a finite number becomes NaN."""
    numbers = _converted(cells, mark)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _converted(cells: Cells, mark: str) -> NDArray[np.float64]:
    # numpy is far quicker on a column of plain numbers, but would take 1_2 for 12.
    if not (holding(cells, OTHER_MARK[mark]) | holding(cells, "_")).any():
        with suppress(ValueError):
            return (cells if mark == "." else np.strings.replace(cells, ",", ".")).astype(float)
    texts = cells.tolist()
    known = {text: value(tidy(text), mark) for text in set(texts)}
    return np.array([known[text] for text in texts], dtype=float)
