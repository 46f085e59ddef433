"""The rows of a text file, divided by a separator or lined up with spaces or tabs."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bayeslab.data import limits

_SEPARATORS = "\t;,|"  # where two would do, the earlier: a comma may be a decimal comma
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_SPACED_NUMBERS = re.compile(r"(?m)^ *[-+\d.]+ +[-+\d.]+ +[-+\d.]+\s")
_STRAY_QUOTE = re.compile(r'(?m)(?:^|\t)"(?!(?:[^"\n]|"")*+" *(?:\t|\r?$))')


def separator_of(text: str) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    sample = _typical_lines(text)
    top = [line for line in text[:200_000].splitlines()[:200] if line.strip()]
    # After spaced numbers, a tab or comma is only in a name at the end.
    if not (_SPACED_NUMBERS.match(sample) or all(map(_has_only_decimal_commas, top))):
        with suppress(csv.Error):
            return sniffer.sniff(sample, _SEPARATORS).delimiter
    width, count = Counter(len(re.findall(r'"[^"]*"|\S+', line)) for line in top).most_common()[0]
    if width < 2 or count < 0.7 * len(top):
        raise ValueError(
            "The file is not a table of two or more columns: no comma, semicolon, tab or space "
            "divides its rows evenly. Save a label column and at least one feature as CSV."
        )
    return " "


def _has_only_decimal_commas(line: str) -> bool:
    cells = [cell for cell in line.split(" ") if cell]
    marked = (cell for cell in cells if {*cell} & {*_SEPARATORS})
    return len(cells) > 1 and all(re.fullmatch(r"[-+−]?\d+,\d+", cell) for cell in marked)


def _typical_lines(text: str) -> str:
    """Give a short sample with no title, footnote or damaged row, any of which
    defeats the sniffer.
    """
    top = text[:200_000].splitlines()[:200]
    lines = [line for line in top if line.strip(_SEPARATORS + " ") and {*line} & {*_SEPARATORS}]
    lines.sort(key=lambda line: sum(map(line.count, _SEPARATORS)))
    either_side = len(lines) // 5
    middle = lines[len(lines) // 2 - either_side :][: 2 * either_side + 1]
    step = 1 + sum(map(len, middle)) // 4000
    return "\n".join(middle[::step])[:8000]


def rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Give each row's cells, with the number of the line on which it starts."""
    quoting: Any = csv.QUOTE_MINIMAL
    if separator == " ":
        text = text.replace("\t", " ")
    elif separator == "\t":
        single = re.sub("\t\t+", "\t", text)
        text = single if not _is_even(text) and _is_even(single) else text
        quoting = csv.QUOTE_NONE if _STRAY_QUOTE.search(text) and _is_even(text) else quoting
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, quoting=quoting)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and _swallowed_rows(cells, separator):
                raise csv.Error("it runs on into the rows below")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f'Row {line} cannot be read ({error}). Look for a quotation mark " that is not closed.'
        ) from None


def _is_even(text: str) -> bool:
    return len({line[0].count("\t") for line in _LINE.finditer(text) if line[0].strip()}) == 1


def _lines(text: str) -> Iterator[str]:
    for number, line in enumerate(_LINE.finditer(text), 1):
        if line.end() - line.start() > limits.LONGEST_LINE:
            raise ValueError(
                f"Row {number} is longer than the limit of {limits.LONGEST_LINE:,} characters. "
                f"A table may have at most {limits.MOST_COLUMNS} columns."
            )
        yield line[0]


def _swallowed_rows(cells: list[str], separator: str) -> bool:
    """A cell may hold line breaks, but not further lines that are as wide as its own row."""
    later = [line for cell in cells for line in cell.splitlines()[1:] if line]
    least = max(1, len(cells) - 1)
    return bool(later) and all(line.count(separator) >= least for line in later[:-1] or later)
