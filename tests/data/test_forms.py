"""One small table, saved in every way that people save it, must always read the same."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from bayeslab import load_dataset, read_dataset
from bayeslab.data.bundled import FILES, LABELS

HEAD = ["length", "mass", "kind"]
X = [[1.5, 30], [2.25, 1234.5], [-0.5, 41], [3.125, 38], [4, 52.75], [0.75, 47]]
Y = ["niño", "niño", "None", "None", "niño", "None"]
ROWS = [[*x, y] for x, y in zip(X, Y, strict=True)]


def text(rows=ROWS, head=HEAD, separator=",", mark=".", end="\n"):
    lines = [head, *rows] if head else rows
    return "".join(separator.join(str(c).replace(".", mark) for c in row) + end for row in lines)


def workbook(*sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read_content(content, *arguments, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(path, *arguments, **options)

    return read_content


def assert_clean(data, features=HEAD[:2]):
    assert (data.X.tolist(), data.y.tolist(), data.features) == (X, Y, features)


FRAME = pd.DataFrame(ROWS, columns=HEAD)
FORMS = {
    "clean": text(),
    "tabs": text(separator="\t"),
    "semicolons": text(separator=";"),
    "semicolons and decimal commas": text(separator=";", mark=","),
    "tabs and decimal commas": text(separator="\t", mark=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "everything quoted": FRAME.to_csv(index=False, quoting=1),
    "byte-order mark": text().encode("utf-8-sig"),
    "UTF-16": text(separator="\t").encode("utf-16"),
    "Windows-1252": text().encode("cp1252"),
    "accents stored apart": text().replace("ñ", "n\u0303", 1),
    "Windows line ends": text(end="\r\n"),
    "old Mac line ends": text(end="\r"),
    "no last line end": text().strip(),
    "title": "Survey, second week\n\n" + text(),
    "long title": "Survey\nof the\nsecond\nweek\nin May\n" + text(),
    "title with many commas": "Survey, week two, north, south, east\n" + text(),
    "padded title": "Survey,,\n,,\n" + text(),
    "export details": "Exported:,2024-01-02\nRows:,6\n" + text(),
    "group names": "size,,class\n" + text(),
    "separator line": "sep=;\n" + text(separator=";"),
    "footnote": text() + "\nSource: our own survey\n",
    "empty rows": text([ROWS[0], [], ["", "", ""], ["  "], *ROWS[1:], [], []]),
    "empty columns": text([["", a, "", b, c, ""] for a, b, c in [HEAD, *ROWS]], head=None),
    "separators after the data only": text([[*row, ""] for row in ROWS]),
    "spaces round cells": text(separator=" , ", end=" \n"),
    "index of pandas": FRAME.to_csv(),
    "index of pandas, saved twice": pd.read_csv(
        io.StringIO(FRAME.to_csv()), keep_default_na=False
    ).to_csv(),
    "R's write.csv": text([[f'"{i}"', *row] for i, row in enumerate(ROWS, 1)], ['""', *HEAD]),
    "R's write.table": text([[i, *row] for i, row in enumerate(ROWS, 1)], separator="\t"),
    "thousands mark": text().replace("1234.5", '"1,234.5"'),
    "German thousands mark": text(separator=";", mark=",").replace("1234", "1.234"),
    "real minus": text().replace("-", "−"),
    "xlsx": workbook([HEAD, *ROWS]),
    "xlsx with a cover sheet, title and margin": workbook(
        [["About"]], [["Survey"], [], *([None, *row] for row in [HEAD, *ROWS])]
    ),
    "xlsx with numbers as text": workbook(
        [HEAD, *([str(cell).replace(".", ",") for cell in row] for row in ROWS)]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_it_reads_as_the_clean_file(read, form):
    assert_clean(read(FORMS[form]))


@given(
    dialect=st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ",")]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.sampled_from([[], [["Survey"]], [["Survey", "", ""], []]]),
    index=st.booleans(),
    gap=st.sampled_from(["", " "]),
    margin=st.sampled_from([[], [""]]),
)
def test_several_forms_at_once(tmp_path_factory, dialect, encoding, end, title, index, gap, margin):
    rows = [[i or ""] * index + row + margin for i, row in enumerate([HEAD, *ROWS])]
    content = text([*title, *rows, []], None, gap + dialect[0] + gap, dialect[1], end)
    path = tmp_path_factory.getbasetemp() / "several.csv"
    path.write_bytes(content.encode(encoding))
    assert_clean(read_dataset(path, "KIND"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("label", ["é", "ÉTÉ", "€5", "°C", "½"])
def test_short_labels_and_symbols_keep_their_letters(read, label, encoding):
    assert read(("x,y\n" + f"1.5,{label}\n2,b\n" * 3).encode(encoding)).y[0] == label


@pytest.mark.parametrize("title", ["", "Survey\n", "Survey, 2007\n"])
@pytest.mark.parametrize("dialect", [(",", "."), (";", ",")])
def test_without_a_header_the_first_row_is_kept(read, title, dialect):
    data = read(title + text(ROWS, None, *dialect))
    assert_clean(data, ["column 1", "column 2"])
    assert "no header" in data.notes[-1]


def test_two_rows_without_a_header_are_both_data(read):
    assert read("1,2,a\n3,4,b\n").X.tolist() == [[1, 2], [3, 4]]


def test_a_table_of_numbers_alone_needs_no_header(read):
    data = read("5,2.5,0\n6,1.5,1\n7,0.5,1\n4,3,0\n")
    assert (data.X[0].tolist(), data.y.tolist()) == ([5, 2.5], [0, 1, 1, 0])


@pytest.mark.parametrize("head", [["2019", "2020", "kind"], ["0", "1", "2"]])
def test_numbers_may_be_names(read, head):
    assert_clean(read(text(head=head)), head[:2])


@pytest.mark.parametrize("missing", ["NA", "?", "", "n/a", "NaN"])
def test_only_rows_that_lack_a_chosen_column_are_left_out(read, missing):
    content = text([*ROWS, [9, missing, "niño"], [8, 7, missing]])
    assert_clean(data := read(content))
    assert "2 rows (rows 8, 9)" in data.notes[0]
    assert read(content, features=["length"]).X[-1] == 9


def test_columns_are_found_whatever_their_case_and_come_in_the_order_asked(read):
    data = read(text(head=["Bill Length", "mass", "Kind "]), "kind", ["MASS", "bill_length"])
    assert (data.label, data.features, data.X[0].tolist()) == (
        "Kind",
        ["mass", "Bill Length"],
        [30, 1.5],
    )


def test_text_is_a_feature_only_when_named(read):
    content = "x,place,y\n1,north,a\n2,south,b\n3,north,b\n4,south,a\n"
    assert "'place': text" in read(content).notes[0]
    assert read(content, features=["x", "place"]).X[1].tolist() == [2, "south"]


def test_a_table_of_text_alone_has_its_header_found(read):
    rows = "red,big,yes\nblue,big,no\nred,small,no\nblue,small,yes\n"
    assert len(read("colour,size,buy\n" + rows, features=["colour"]).y) == 4
    assert len(read(rows, features=["column 1"]).y) == 4


def test_labels_that_differ_only_in_case_or_spaces_are_pointed_out(read):
    data = read("x,y\n1,sea lion\n2,Sea Lion\n3,sealion\n4,seal \n5,seal\n")
    assert data.y.tolist() == ["sea lion", "Sea Lion", "sealion", "seal", "seal"]
    assert "spaces round them" in data.notes[0]
    assert "'sea lion' (row 2) and 'Sea Lion' (row 3) and 'sealion' (row 4)" in data.notes[1]


def test_whole_number_labels_are_numbers(read):
    assert read("x,y\n1,2.0\n2,10\n3,2\n").y.tolist() == [2, 10, 2]


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("Id", [7, 91, 15, 230, 4, 88]),
        ("patient", [1000, 1003, 1004, 1020, 1021, 1090]),
        ("n", range(1000, 1036, 3)),
        ("n", 1000 + np.cumsum([1, 2, 3, 5] * 15)),
    ],
)
def test_an_identifier_is_left_out_unless_it_is_named(read, name, numbers):
    content = text([[n, i % 5 / 2, i // 3 % 2] for i, n in enumerate(numbers)], [name, "x", "y"])
    assert (data := read(content)).features == ["x"]
    assert f"'{name}': it looks like an identifier" in data.notes[0]
    assert read(content, features=[name, "x"]).X[:, 0].tolist() == list(numbers)


def test_a_file_that_is_sorted_by_a_measurement_keeps_it(read):
    incomes = np.unique(np.random.default_rng(0).integers(20_000, 90_000, 60))
    assert read(text([[n, n % 2] for n in incomes], ["income", "y"])).features == ["income"]


@pytest.mark.parametrize(
    "labels",
    [["1.1", "1.10", "1.2"], ["01", "001", "1"], ["01", "02"], ["5 %", "10 %"], ["1e3", "1000"]],
)
def test_labels_stay_as_they_were_written(read, labels):
    assert read(text([[0.5, label] for label in labels * 2], ["x", "y"])).y.tolist() == labels * 2


@pytest.mark.parametrize("rows", [3, 400])
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", "délka váha druh kočka pes"),
        ("cp1250", "długość waga gatunek żółw kot"),
        ("cp1251", "длина масса вид кошка собака"),
        ("cp1252", "largo peso clase niño adulto"),
        ("cp1252", "longueur âge espèce été hiver"),
        ("cp1252", "Länge Größe Art groß klein"),
        ("cp1253", "μήκος βάρος είδος γάτα σκύλος"),
        ("shift_jis", "長さ 重さ 種類 猫 犬"),
        ("gbk", "长度 重量 种类 猫 狗"),
    ],
)
def test_a_file_in_a_national_encoding_keeps_its_letters(read, encoding, words, rows):
    *head, first, second = words.split()
    body = [[i / 4, 2.5, label] for i in range(rows) for label in (first, second)]
    data = read(text(body, head).encode(encoding))
    assert ([*data.features, data.label], data.y[:2].tolist()) == (head, [first, second])
    assert "CSV UTF-8" in data.notes[0]


@pytest.mark.parametrize(
    ("form", "scale"), [("{} %", 0.01), ("{}%", 0.01), ("${}", 1), ("{} €", 1), ("{} kg", 1)]
)
def test_numbers_that_share_a_unit_are_numbers(read, form, scale):
    rows = [[form.format(n), label] for n, label in [(12, "a"), (13.5, "a"), (40, "b"), (7, "b")]]
    assert read(text(rows, ["x", "y"])).X.ravel() == pytest.approx(
        np.multiply([12, 13.5, 40, 7], scale)
    )


def test_numbers_in_different_units_are_not_mixed(read):
    content = text([[0.5, mass, "ab"[i % 2]] for i, mass in enumerate(["2 kg", "500 g"] * 3)])
    assert read(content).features == ["length"]


@pytest.mark.parametrize("first", ["s,m,x", "d,c,s", "s,m,g"])
def test_a_first_row_of_letters_is_not_taken_for_units(read, first):
    data = read(f"cap,stem,y\n{first}\n" + "a,b,x\nb,a,z\n" * 3, features=["cap"])
    assert data.X[:, 0].tolist() == [first[0], *"ababab"]


def test_a_cell_may_hold_separators_and_line_breaks(read):
    data = read('x,remark,y\n1,"wet, cold\nand late",a\n2,fine,b\n3,,a\n')
    assert data.y.tolist() == ["a", "b", "a"]


def test_a_number_in_a_workbook_is_never_taken_for_thousands(read):
    data = read(workbook([HEAD, ["1,5", 1.234, "a"], ["2,5", 2.345, "b"]]))
    assert data.X.tolist() == [[1.5, 1.234], [2.5, 2.345]]


@pytest.mark.parametrize("name", LABELS)
def test_bundled_data_are_what_pandas_reads(name):
    data, table = load_dataset(name), pd.read_csv(FILES / f"{name}.csv")
    numbers = table.drop(columns=LABELS[name]).select_dtypes("number").dropna()
    assert np.array_equal(data.X, numbers)
    assert data.y.tolist() == table.loc[numbers.index, LABELS[name]].tolist()


def test_changing_a_loaded_data_set_does_not_change_the_next():
    load_dataset("iris").X[:] = 0
    assert load_dataset("iris").X[0, 0] == 5.1


@pytest.mark.parametrize("head", [HEAD, None])
def test_columns_lined_up_with_spaces_may_have_decimal_commas(read, head):
    data = read(text(head=head, separator="  ", mark=","))
    assert (data.X.tolist(), data.y.tolist()) == (X, Y)


def test_an_arff_integer_keeps_its_decimals(read):
    head = "@relation r\n@attribute length INTEGER\n@attribute mass integer\n"
    assert_clean(read(head + "@attribute kind {niño,None}\n@data\n" + text(head=None)))
