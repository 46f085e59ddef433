"""One small made-up file of each kind that courses pass round."""

from pathlib import Path

import openpyxl
import pytest

from bayeslab import load_dataset, read_dataset

FILES = Path(__file__).with_name("files")
# Rows, label and features, as the workbench should take them.
RIGHT = {
    "spaces.txt": (4, "yc", ["xs", "ys"]),
    "double_tab.txt": (6, "column 3", ["column 1", "column 2"]),
    "fruit.arff": (6, "kind", ["mass", "width"]),
    "fruit.ods": (4, "kind", ["mass"]),
    "orange.tab": (6, "kind", ["mass", "width"]),
    "units_row.csv": (6, "kind", ["length", "width"]),
    "open_quote.tsv": (5, "column 1", ["column 2"]),
    "mixed_codes.csv": (8, "survived", ["fare"]),
    "three_plus.csv": (6, "loan", ["income"]),
    "shuffled_id.csv": (8, "kind", ["mass"]),
    "remarks.csv": (6, "kind", ["mass", "width"]),
}
NOTES = {
    "units_row.csv": "row 2: units",
    "mixed_codes.csv": "Left out 'ticket'",
    "three_plus.csv": "Left out 'children'",
    "remarks.csv": "'remarks', is mostly empty",
}


@pytest.mark.parametrize("name", sorted(RIGHT.keys() - {"open_quote.tsv"}))
def test_it_reads_with_no_arguments(name):
    data = read_dataset(FILES / name)
    assert (len(data.y), data.label, data.features) == RIGHT[name]
    assert NOTES.get(name, "") in " ".join(data.notes)


def test_text_is_usable_when_named():
    assert read_dataset(FILES / "three_plus.csv", features=["children"]).X[2, 0] == "3+"
    assert read_dataset(FILES / "open_quote.tsv", "column 1", ["column 2"]).X[1, 0][0] == '"'


def test_an_identifier_stays_if_it_is_named():
    assert read_dataset(FILES / "shuffled_id.csv", features=["Id"]).features == ["Id"]


def test_arff_with_long_comments_quoted_names_and_gaps(tmp_path):
    head = (
        "% a, b; c\n" * 300 + "@relation r\n@attribute 'leaf size' real\n@attribute y {a,'b c'}\n"
    )
    (path := tmp_path / "t.arff").write_text(head + "@data\n1.234,a\n?,a\n% note\n2,'b c'\n3,a\n")
    data = read_dataset(path)
    assert (data.features, data.X.ravel().tolist()) == (["leaf size"], [1.234, 2, 3])
    assert "row 306" in " ".join(data.notes)
    path.write_text(head + "@data\n1,a\n2,d\n")
    with pytest.raises(ValueError, match="line 306"):
        read_dataset(path)


def test_orange_marks_a_class_that_is_not_last(tmp_path):
    (path := tmp_path / "t.tab").write_text("y\tx\nd\tc\nclass\t\na\t1\na\t2\nb\t3\nb\t5\n")
    assert read_dataset(path).label == "y"


def test_single_letters_are_not_taken_for_units(tmp_path):
    (path := tmp_path / "t.csv").write_text("cap,y\n" + "s,g\nc,m\n" * 5)
    assert len(read_dataset(path, features=["cap"]).y) == 10


def test_one_far_cell_in_a_workbook_is_refused_at_once(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(ValueError, match="limit"):
        read_dataset(tmp_path / "far.xlsx")


def test_changing_a_bundled_data_set_does_not_change_the_next_copy():
    first = load_dataset("iris", ["sepal_length"])
    first.X[:], first.y[:] = 0, "x"
    second = load_dataset("iris", ["sepal_length"])
    assert (second.X[0, 0], second.y[0]) == (5.1, "setosa")
