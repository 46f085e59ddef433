"""What cannot be read for certain, or is too large, gets a message that names the cause."""

import io
import tracemalloc
import zipfile

import pytest

from bayeslab import read_dataset
from bayeslab.data import limits
from bayeslab.data.reader import choose
from bayeslab.data.table import read_table
from tests.data.test_forms import HEAD, ROWS, text, workbook


def read(content, label=None, features=None):
    table = read_table(content.encode() if isinstance(content, str) else content)
    return choose(table, label, features)


def with_cell(row, cell):
    return [[a, cell if i == row else b, c] for i, (a, b, c) in enumerate(ROWS)]


@pytest.mark.parametrize("row", [0, 3, 5])
@pytest.mark.parametrize("word", ["heavy", "12 g", "inf", "1_2", "1e999", "#DIV/0!", "None"])
def test_a_stray_word_is_reported_with_its_row(row, word):
    content = "Survey\n\n" + text(with_cell(row, word))
    with pytest.raises(ValueError, match=f"'mass' has '{word}' in row {row + 4}.*write NA"):
        read(content)
    assert len(read(content, features=["length"]).y) == 6


REFUSED = {
    "empty": (b"", "empty"),
    "blank": (b" \n\n", "empty"),
    "header only": ("a,b,c\n", "no rows of data"),
    "one column": ("a\n1\n2\n", "two or more columns"),
    "a picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "neither a workbook nor text"),
    "a broken xls": (b"\xd0\xcf\x11\xe0" + bytes(100), "damaged"),
    "cut workbook": (workbook([HEAD, *ROWS])[:900], "damaged"),
    "stray word in a workbook": (workbook([HEAD, *with_cell(2, "x")]), "'x' in row 4"),
    "stray word in the first row": ("x,y\nabc,a\n1,b\n2,a\n3,b\n", "'abc' in row 2"),
    "stray word, no header": (text(with_cell(0, "abc"), None), "'abc' in row 1"),
    "header or stray word": ("5,abc,0\n1,2,1\n3,4,0\n5,6,1\n", "Row 1 .* could be the header"),
    "header repeated": (text() + text(), "'length' in row 8"),
    "long row": (text(with_cell(2, "4,1")), "Row 4 has 4 cells"),
    "short row": (text([*ROWS[:2], [1, "niño"], *ROWS[2:]]), "Row 4 has 2 cells"),
    "open quotation": (text().replace("41,", '41,"'), "Row 4 .*quotation mark"),
    "thousands or decimals": ('x,y\n"1,234",a\n"2,345",b\n', "'1,234' in row 2.*ambiguous"),
    "decimals or thousands": ("x;y\n1.234;a\n2.345;b\n", "'1.234' in row 2.*ambiguous"),
    "the same with tabs": ("x\ty\n950\ta\n3.100\tb\n4.125\ta\n", "'3.100' in row 3.*ambiguous"),
    "a class with no whole row": (
        "x,y\n1,a\n2,b\nNA,c\n?,c\n4,a\n",
        "class 'c' has a missing.*'x'",
    ),
    "only an identifier": ("id,y\n1,a\n2,b\n3,a\n", "identifier. To use one of 'id', name"),
    "two decimal marks": ("x;y\n1,5;a\n2.5;b\n3,5;a\n", "'2.5' in row 3.*decimal mark"),
    "one name twice": (text(head=["x", "x", "y"]), "Two columns are called 'x'"),
    "one class": ("x,y\n1,a\n2,a\n", "only one class"),
    "no numbers": ("x,y\nu,a\nv,b\nu,b\nv,a\n", "no column of numbers.*'x'"),
    "no complete row": ("u,v,y\n1,NA,a\nNA,2,b\n", "Every row has a missing value"),
    "a measurement as label": (text([[1, i / 7] for i in range(300)], ["x", "y"]), "300 different"),
    "an essay as label": (f"x,y\n1,{'a' * 200}\n2,b\n", "longer than the limit"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_the_message_names_the_cause(case):
    content, message = REFUSED[case]
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("label", "features", "message"),
    [
        ("class", None, "no column 'class'. Choose from 'length', 'mass', 'kind'"),
        ("kind", ["kind"], "is the label"),
        ("kind", ["mass", "MASS"], "twice"),
        ("kind", [], "at least one"),
    ],
)
def test_a_wrong_choice_of_columns(label, features, message):
    with pytest.raises(ValueError, match=message):
        read(text(), label, features)


def test_a_large_file_is_refused_unread(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    tracemalloc.start()
    with pytest.raises(ValueError, match="limit is 50 MB"):
        read_dataset(tmp_path / "large.csv")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < limits.MEGABYTE


def test_a_workbook_is_refused_by_the_size_that_it_unpacks_to(monkeypatch):
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", limits.MEGABYTE)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(3 * limits.MEGABYTE))
    with pytest.raises(ValueError, match="unpacks to 3 MB"):
        read(file.getvalue())


def test_the_limit_on_rows_is_exact():
    full = "x,y\n" + "1,a\n2,b\n" * (limits.MOST_ROWS // 2)
    assert len(read(full).y) == limits.MOST_ROWS
    with pytest.raises(ValueError, match="more than 200,000 rows"):
        read(full + "3,a\n")


@pytest.mark.parametrize("save", [lambda rows: text(rows, None), workbook])
def test_the_limit_on_columns_is_exact(save):
    def table(width):
        return save([[f"x{j}" for j in range(width)], [1] * width, [2] * width])

    assert read(table(200)).X.shape == (2, 199)
    for width in (201, 3000):
        with pytest.raises(ValueError, match="more than 200 columns"):
            read(table(width))
