"""`bayeslab mark`, on notebooks that were run in a real kernel."""

import io
import json
import shutil
import zipfile
from copy import deepcopy

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from bayeslab._saving import ANSWER
from bayeslab.marking import bank
from bayeslab.marking.homework import handed_in
from bayeslab.marking.homework.handed_in import File
from bayeslab.marking.homework.key import read_key
from bayeslab.marking.homework.whole_class import mark_class
from tests.marking.homework import classroom
from tests.marking.homework.classroom import (
    answer_cells,
    as_bytes,
    assign,
    filled,
    hand_in,
    mark,
    opened,
    right_answers,
    solved,
)
from tests.reference import ROOT

RISKY = "=1+1 <script>alert(1)</script>"
ROSTER = f"ID,Name,total\n0071,Ada Lovelace,-3\n0072,Li Wei,\n0073,Li Wei,\n0074,{RISKY},@é\n"
ADA, LI, OTHER_LI, LAST = "0071", "0072", "0073", "0074"


@pytest.fixture(scope="module")
def run_all():
    with classroom.kernel() as run_all:
        yield run_all


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    assign(folder := tmp_path_factory.mktemp("class") / "week3", ROSTER)
    return folder


@pytest.fixture(scope="module")
def adas(week, run_all):
    return run_all(solved(week, ADA))


@pytest.fixture
def marked(week, tmp_path):
    """Gives a function that marks these files, and gives the totals and what was printed."""

    def marked(files):
        rows, said = mark(week, hand_in(tmp_path / "in", files))
        return {student: row["total"] for student, row in rows.items()}, said

    return marked


def page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return file.getvalue()


def shown(notebook, label):
    return answer_cells(notebook)[label].outputs[-1].data


def test_a_week_of_right_wrong_and_missing_work(week, adas, run_all, tmp_path):
    def upside_down(student, **more):
        right = right_answers(opened(week, student))
        return run_all(solved(week, student, a1=f"1 / ({right['1a']})", **more))

    c = right_answers(opened(week, LI))["2a"].removeprefix("x * ")
    files = {
        "Ada Lovelace_55_assignsubmission_file_/final (2).ipynb.txt": b"\xef\xbb\xbf"
        + as_bytes(adas),
        "weili_1_2_work.zip": zipped({"a/b.ipynb": upside_down(LI, a2=f"x + {c}")}),
        "x.ipynb": upside_down(LAST, c1="'<img src=x>'"),
        "__MACOSX/._x.ipynb": b"\0",
    }
    (archive := tmp_path / "all.zip").write_bytes(zipped(files))
    rows, said = mark(week, archive)
    assert list(rows[ADA]) == [
        "ID",
        "Name",
        "total (roster)",
        "sums.ratio",
        "sums.scaling",
        "total",
        "out of",
    ]
    assert [list(row.values())[1:] for row in rows.values()] == [
        ["Ada Lovelace", "-3", "3", "3", "6", "6"],
        ["Li Wei", "", "2", "1", "3", "6"],
        ["Li Wei", "", "", "", "", "6"],
        [f"'{RISKY}", "'@é", "1", "3", "4", "6"],
    ]
    assert said.startswith("0073 (Li Wei): Nothing was handed in.\n\nThe commonest mistakes:\n")
    assert "2  1a, A ratio: That is upside down.\n    1  2a, Scaling: That adds." in said
    feedback = [
        [td.text for td in tr.select("td")]
        for tr in page(week / f"feedback/{LI}.html").select("tr:has(td)")
    ]
    assert [row[1] for row in feedback] == ["0 of 1", "1 of 1", "1 of 1", "0 of 2", "1 of 1"]
    assert float(feedback[0][3]) == pytest.approx(eval(right_answers(opened(week, LI))["1a"]), 1e-3)
    assert "upside down" in feedback[0][4] and "with x = [" in feedback[3][2]
    last = page(week / f"feedback/{LAST}.html")
    assert RISKY in last.h1.text and "<img src=x>" in last.text and not last.select("script, img")
    assert "That is upside down." in page(week / "report.html").text


def test_the_solutions_earn_full_marks_and_only_the_key_is_needed(week, run_all, tmp_path):
    hand_in(tmp_path / "in", {"a.ipynb": run_all(opened(week, ADA, "solutions"))})
    (tmp_path / "moved").mkdir()
    shutil.copy(week / "key.json", tmp_path / "moved")
    rows, said = mark(tmp_path / "moved", tmp_path / "in")
    assert rows[ADA]["total"] == "6" and "from the solutions folder" in said


def test_no_code_is_run(week, marked, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    totals, said = marked({"a.ipynb": solved(week, ADA, a1=trap)})
    assert not (tmp_path / "ran").exists()
    assert (
        totals[ADA] == ""
        and "Check 1a, 1b, 1c, 2a, 2b in a.ipynb: it was typed but not run" in said
    )


def test_only_a_blank_notebook_is_a_zero(week, run_all, marked):
    totals, said = marked({"a.ipynb": opened(week, ADA), "b.ipynb": run_all(opened(week, LI))})
    assert list(totals.values()) == ["0", "0", "", ""]
    assert "a.ipynb is blank" in said and "b.ipynb is blank" in said


def test_an_answer_that_was_edited_but_not_run_is_reported(week, run_all, marked):
    notebook = run_all(solved(week, ADA, a1="-5", b2="..."))
    cells, right = answer_cells(notebook), right_answers(notebook)
    cells["1a"].source = cells["1a"].source.replace("-5", right["1a"])
    cells["2b"].source = cells["2b"].source.replace("...", right["2b"])
    cells["1b"].source = f"# my working\n{cells['1b'].source.replace(' + ', '+')}\n"
    totals, said = marked({"a.ipynb": notebook})
    assert totals[ADA] == "4" and "1b" not in said
    assert "Check 1a in a.ipynb: its cell was edited but not run again" in said
    assert "Check 2b in a.ipynb: it was typed but not run" in said
    assert right["1a"] in page(week / "report.html").pre.text


@pytest.mark.parametrize(
    ("change", "warning", "line"),
    [
        (
            {"a1": "object()"},
            "NOT stored, and would earn no marks. It is of type object",
            "could not be stored",
        ),
        ({"a1": "print(3)"}, "only printed", "could not be stored"),
        ({"a1": "np.zeros(10**6)"}, "the limit is 10,000", "could not be stored"),
        ({"a1": "'a' * 10**6"}, "far larger", "could not be stored"),
        ({"a1": "[]; quotient.append(quotient)"}, "contains itself", "could not be stored"),
        ({"a2": "x[7]"}, "it failed with IndexError", "IndexError"),
        ({"a2": ""}, "Is a `return` missing", "could not be stored"),
        ({"a1": "0,5"}, "decimal point", ""),
        ({"a1": "'0.5'"}, "no words or quotation marks", ""),
        ({"a1": "np.nan"}, "not a finite number", ""),
        ({"a1": "10**400"}, "not a finite number", ""),
        ({"b1": "3"}, "asks for a list of numbers", ""),
        ({"c1": "'the first'"}, "one of 'a', 'b'", ""),
    ],
    ids=str,
)
def test_a_student_is_warned_in_their_own_notebook(change, warning, line, week, run_all, marked):
    notebook, label = run_all(solved(week, ADA, **change)), next(iter(change))[::-1]
    assert (
        warning in shown(notebook, label)["text/plain"]
        and "alert" in shown(notebook, label)["text/html"]
    )
    assert (f"Still to do: {label}." in notebook.cells[-1].outputs[0].text) == bool(line)
    totals, said = marked({"a.ipynb": notebook})
    assert totals[ADA] == ("4" if label == "2a" else "5") and line in said


def test_an_answer_counts_in_any_of_its_usual_types(week, run_all, marked):
    right = right_answers(opened(week, ADA))
    fraction = f"__import__('fractions').Fraction({right['1a'].replace('/', ',')})"
    series = f"__import__('pandas').Series({right['1b']})"
    changes = {"a1": fraction, "b1": series, "c1": f"np.str_({right['1c']}).upper() + ' '"}
    changes |= {"a2": f"list({right['2a']})", "b2": f"np.array([[{right['2b']}]], 'float32')"}
    notebook = run_all(solved(week, ADA, **changes))
    assert marked({"a.ipynb": notebook})[0][ADA] == "6"
    assert not any("text/html" in shown(notebook, label) for label in right)


def test_cells_that_failed_went_missing_or_were_repeated(week, run_all, marked):
    notebook = solved(week, ADA, b1="undefined")
    notebook.cells.remove(answer_cells(notebook)["1c"])
    notebook.cells.insert(4, nbformat.v4.new_code_cell('homework.answer("1a", -1)'))
    totals, said = marked({"a.ipynb": run_all(notebook)})
    assert totals[ADA] == "4"
    for line in (
        "several different answers",
        "failed with NameError",
        "1c in a.ipynb: its cell is missing",
    ):
        assert line in said


def test_an_editor_may_drop_every_piece_of_metadata(adas, marked):
    notebook = deepcopy(adas)
    for each in (notebook, *notebook.cells):
        each.metadata = {}
    assert marked({"a.ipynb": notebook})[0][ADA] == "6"


def test_copied_numbers_are_wrong_and_are_noticed(week, run_all, marked):
    totals, said = marked(
        {"a.ipynb": run_all(filled(opened(week, LI), right_answers(opened(week, ADA))))}
    )
    assert totals[LI] in ("0", "1")  # the word may be right by chance
    assert "3 of their wrong answers are right for the numbers of 0071" in said
    assert "Ada" not in page(week / f"feedback/{LI}.html").text


def test_cells_pasted_with_their_outputs_do_not_count(week, adas, marked):
    notebook = opened(week, LI)
    notebook.cells = adas.cells
    totals, said = marked({"a.ipynb": notebook})
    assert (totals[ADA], totals[LI]) == ("", "") and "stored by another notebook" in said


def test_a_whole_notebook_under_another_name_changes_nothing_for_its_owner(
    week, adas, run_all, marked
):
    own = run_all(solved(week, ADA, a1="-1"))
    totals, said = marked({"lovelaceada_1_0071.ipynb": own, "0072_0071.ipynb": adas})
    assert (totals[ADA], totals[LI]) == ("5", "")
    assert "0072 (Li Wei): 0072_0071.ipynb is the notebook of 0071" in said


def test_of_duplicates_the_best_counts_and_the_rest_are_named(week, adas, marked):
    totals, said = marked({"a.ipynb": opened(week, ADA), "b.ipynb": adas, "c.ipynb": adas})
    assert totals[ADA] == "6"
    assert "b.ipynb (6 in total) counts, and not a.ipynb (0), c.ipynb (6)" in said


def test_each_bad_file_gets_a_line_and_stops_nothing(week, adas, marked, tmp_path):
    assign(earlier := tmp_path / "week2", ROSTER)
    whole = as_bytes(opened(week, LI))
    files = {
        "cut.ipynb": (whole[: len(whole) // 2], "0072 (Li Wei): cut.ipynb is a damaged notebook"),
        "old.ipynb": (
            opened(earlier, OTHER_LI),
            "0073 (Li Wei): old.ipynb belongs to another homework, 'week2'",
        ),
        "0074.pdf": (b"%PDF-1.7\xff", "): 0074.pdf is not a notebook"),
        "empty.ipynb": (b"", "empty.ipynb is empty"),
        "deep.ipynb": (b"[" * 100_000, "deep.ipynb is not a notebook"),
        "chapter.ipynb": (nbformat.v4.new_notebook(), "not a homework from `bayeslab assign`"),
        "bad.zip": (zipped({"a": whole})[:99], "bad.zip is damaged"),
        "flipped.zip": (
            zipped({"a": whole}, zipfile.ZIP_STORED).replace(b"cells", b"bells"),
            "flipped.zip/a cannot be unpacked",
        ),
        "none.zip": (zipped({}), "none.zip is empty"),
        "bz.zip": (
            zipped({"a": whole}, zipfile.ZIP_BZIP2),
            "bz.zip/a is compressed in an unusual way",
        ),
        "big.zip": (zipped({"a": bytes(31 * 2**20)}), "big.zip is too large"),
        "z.zip": (
            zipped({"z.zip": zipped({"z.zip": zipped({})})}),
            "inside too many other zip files",
        ),
        "e.zip": (zipped({"../\x1b[2J<b>": b"?"}), "e.zip/../ [2J<b> is not a notebook"),
    }
    totals, said = marked({name: content for name, (content, _) in files.items()} | {"ok": adas})
    assert list(totals.values()) == ["6", "", "", ""]
    assert [line for _, line in files.values() if line not in said] == []
    assert not page(week / "report.html").select("b, script")


def test_an_oversized_zip_is_refused_before_anything_is_read(week, tmp_path, monkeypatch):
    content = bytearray(zipped({"a.ipynb": b"{}"}))
    size = content.rindex(b"PK\x01\x02") + 24  # where the directory gives the unpacked size
    content[size : size + 4] = (2**30).to_bytes(4, "little")
    (tmp_path / "all.zip").write_bytes(content)
    monkeypatch.delattr(handed_in.ZipFile, "open")
    with pytest.raises(
        SystemExit, match="unpacks to 1,024 MB in 1 files, and the limits are 500 MB"
    ):
        mark(week, tmp_path / "all.zip")


def test_marks_that_were_corrected_by_hand_are_kept(tmp_path):
    assign(week := tmp_path / "week", ROSTER)
    (tmp_path / "marks.csv").write_text("my corrections")
    assert "marks.old1.csv" in mark(week, week / "students")[1]
    assert "marks.old" not in mark(week, week / "students")[1]
    assert (tmp_path / "marks.old1.csv").read_text() == "my corrections"


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["array", "tuple", "set", "dict", "series", "frame", "x"]),
            inner,
            max_size=1,
        )
    ),
)


@given(st.sampled_from(["1a", "1b", "1c", "2a"]), JSON | st.lists(JSON, min_size=1, max_size=1))
def test_whatever_one_cell_stores_the_other_parts_are_marked(week, adas, label, junk):
    notebook = deepcopy(adas)
    data = shown(notebook, label)
    data[ANSWER] = json.dumps(json.loads(data[ANSWER]) | {"results": junk})
    script = mark_class(read_key(week), [File("a", as_bytes(notebook))]).scripts[0]
    assert all(each.earned for each in script.parts if each.part.label != label)


def test_a_stored_key_and_its_submissions_get_the_same_marks(tmp_path):
    """They were made in JupyterLab, in format 1. Ada gave the midpoint, and a constant function."""
    stored = shutil.copytree(ROOT / "tests/stored/homework-1", tmp_path / "stored")
    rows, said = mark(stored / "week", stored / "handed_in")
    assert [row["total"] for row in rows.values()] == ["3", "6", "", "", "", ""]
    assert "That is the midpoint." in said


@pytest.mark.slow
def test_every_problem_in_the_bank_can_be_set_solved_and_marked(run_all, tmp_path):
    assign(week := tmp_path / "week", "id\n1\n2\n", problems=bank.chapters())
    files = {"a.ipynb": run_all(opened(week, 1, "solutions")), "b.ipynb": run_all(opened(week, 2))}
    assert not any(
        "text/html" in shown(nb, label) for nb in files.values() for label in answer_cells(nb)
    )
    rows, _ = mark(week, hand_in(tmp_path / "in", files))
    assert (rows["1"]["total"], rows["2"]["total"]) == (rows["1"]["out of"], "0")
