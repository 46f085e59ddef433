"""The rows of files whose cells know whether they are numbers: workbooks and ARFF."""

import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from operator import length_hint
from typing import Any
from zipfile import BadZipFile, ZipFile

import arff
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from bayeslab.data import limits
from bayeslab.data.wording import names, quoted

ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
ARFF = re.compile(r"(?i)(?:%.*+|\s)*+@relation\s")
# Calamine makes room for the whole rectangle round the cells, so one far cell could end the kernel.
_FAR = {
    limits.TOO_MANY_COLUMNS: re.compile(rb'c r="(?:[J-Z][A-Z]|[A-Z]{3})\d+"[^>/]*>'),
    limits.TOO_MANY_ROWS: re.compile(rb'c r="[A-Z]+(?:2[1-9]\d{4}|[3-9]\d{5}|\d{7})"[^>/]*>'),
}


def workbook_rows(content: bytes, notes: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Give the numbered rows of the first sheet that holds a table. Formulas give their saved
    values.
    """
    try:
        _check_sheet(content, 0)
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        for i, about in enumerate(book.sheets_metadata):
            _check_sheet(content, i + 1)
            sheet = book.get_sheet_by_index(i)
            top = sheet.to_python(nrows=limits.MOST_TITLE_ROWS + 2)
            wide = sum(len(row) - row.count("") > 1 for row in top)
            if about.visible == SheetVisibleEnum.Visible and wide > 1:
                break
        else:
            sheet = book.get_sheet_by_index(0)
    except (CalamineError, BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(
            f"The file is damaged, has a password, or is not a workbook ({error}). "
            "Save it again as xlsx or as CSV."
        ) from None
    if others := [name for name in book.sheet_names if name != sheet.name]:
        notes.append(f"Read the sheet {quoted(sheet.name)}, and left out {names(others)}.")
    for number, values in enumerate(sheet.iter_rows() if sheet.height else [], 1):
        yield number, list(map(_text, values))


def arff_rows(text: str) -> Iterator[tuple[int, list[str]]]:
    # To Weka an integer is any number, but the reader would cut off its decimals.
    lines = re.sub(r"(?im)^(\s*@attribute\s.*\s)integer(?=\s*$)", r"\1real", text).splitlines()
    unread = iter(lines)
    try:
        table = arff.load(unread, return_type=arff.DENSE_GEN)
        yield len(lines) - length_hint(unread), [name for name, _ in table["attributes"]]
        for values in table["data"]:
            yield len(lines) - length_hint(unread), list(map(_text, values))
    except arff.ArffException as error:
        error.line = len(lines) - length_hint(unread)
        raise ValueError(f"The ARFF file cannot be read. {error}") from None


def _text(value: Any) -> str:
    if not isinstance(value, float):
        return "" if value is None else str(value)
    text = str(value).removesuffix(".0")
    # The number 1.234 becomes 1.2340, which unlike typed text cannot be taken for 1234.
    return text + "0" if text[-4:-3] == "." else text


def _check_sheet(content: bytes, number: int) -> None:
    if not content.startswith(ZIP):
        return
    with ZipFile(BytesIO(content)) as archive:
        if (size := sum(p.file_size for p in archive.infolist())) > limits.MOST_UNPACKED_BYTES:
            raise ValueError(
                f"The workbook is too large: it unpacks to {size // limits.MEGABYTE:,} MB, and the "
                f"limit is {limits.MOST_UNPACKED_BYTES // limits.MEGABYTE} MB. Save a sheet as CSV."
            )
        part = f"xl/worksheets/sheet{number}.xml"
        cells = archive.read(part) if part in archive.namelist() else b""
    for refusal, far in _FAR.items():
        if far.search(cells):
            raise ValueError(refusal)
