"""A file as a rectangle of text, before anything is known of its header or its numbers."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import chardet
import numpy as np
from numpy.typing import NDArray

from bayeslab.data import _delimited, _typed_files, limits

Cells = NDArray[Any]
MISSING = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "?")
_TEXT = np.dtypes.StringDType()  # a quarter of the memory of Python's strings
_ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp932",
    "gbk",
]
_BATCH = 500  # rows that are held as Python's strings at one time
_WIDEST = limits.MOST_COLUMNS + limits.MOST_TITLE_ROWS  # room for an index and empty columns
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\ufeff"))


@dataclass(frozen=True)
class Grid:
    """It holds only the rows that hold something. `separator` is None for a workbook or ARFF."""

    cells: Cells
    row_numbers: NDArray[np.intp]  # as an editor or a spreadsheet counts them
    lengths: NDArray[np.intp]  # the cells that each row had before it was padded
    separator: str | None


def read_grid(
    content: bytes, notes: list[str], separator_of: Callable[[str], str] = _delimited.separator_of
) -> Grid:
    limits.check_size(len(content))
    if content.startswith((_typed_files.ZIP, _typed_files.XLS)):
        return _collect(_typed_files.workbook_rows(content, notes), None)
    # It is shown just the words in doubt: among thousands of digits it takes "niño" for Polish.
    words = [
        word for word in dict.fromkeys(re.findall(rb"[@-\xff]{2,}", content)) if max(word) > 127
    ]
    found = chardet.detect(
        b" ".join(words), include_encodings=_ENCODINGS, empty_input_encoding="cp1252"
    )
    encoding = found["encoding"] or "utf-8"
    text = content.decode(encoding, errors="replace")
    if not text.strip("\ufeff\0 \t\r\n"):
        raise ValueError("The file is empty.")
    if len(re.findall("[\0-\b\x0e-\x19]", text[:2000])) > 4 + len(text[:2000]) / 20:
        raise ValueError('The file is neither a workbook nor text. Save it as "CSV UTF-8" or xlsx.')
    if not text.isascii() and "utf" not in encoding.lower():
        notes.append(f'Read as {encoding}. If letters look wrong, save the file as "CSV UTF-8".')
    if _typed_files.ARFF.match(text):
        return _collect(_typed_files.arff_rows(text), None)
    separator = separator_of(text)
    return _collect(_delimited.rows(text, separator), separator)


def tidy(text: str) -> str:
    """Remove what cannot be seen: outer spaces, and accents stored apart from their letters."""
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def is_missing(cells: Cells) -> NDArray[np.bool_]:
    return np.logical_or.reduce([cells == word for word in MISSING])


def _collect(rows: Iterator[tuple[int, list[str]]], separator: str | None) -> Grid:
    filled = ((number, cells) for number, cells in rows if "".join(cells).strip())
    blocks: list[Cells] = []
    numbers: list[int] = []
    lengths: list[int] = []
    while batch := [(n, len(cells), _narrow(cells)) for n, cells in islice(filled, _BATCH)]:
        numbers += [number for number, _, _ in batch]
        lengths += [length for _, length, _ in batch]
        if len(numbers) > limits.MOST_ROWS + limits.MOST_TITLE_ROWS:
            raise ValueError(limits.TOO_MANY_ROWS)
        width = max(len(cells) for _, _, cells in batch)
        blocks.append(np.array([cells + [""] * (width - len(cells)) for *_, cells in batch], _TEXT))
    if not blocks:
        raise ValueError("The file is empty.")
    whole = np.zeros((len(numbers), max(block.shape[1] for block in blocks)), _TEXT)
    while blocks:
        block = blocks.pop()
        whole[len(blocks) * _BATCH :][: len(block), : block.shape[1]] = block
    return Grid(whole, np.array(numbers), np.array(lengths), separator)


def _narrow(cells: list[str]) -> list[str]:
    if len(cells) <= _WIDEST:
        return cells
    if "".join(cells[_WIDEST:]).strip():
        raise ValueError(limits.TOO_MANY_COLUMNS)
    return cells[:_WIDEST]
