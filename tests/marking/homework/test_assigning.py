"""`bayeslab assign`: rosters as people save them, the key, and an instructor's own problems."""

import io
import json
import re
import shutil

import nbformat
import openpyxl
import pytest

from bayeslab.app.export import pages, run
from bayeslab.data.roster import read_roster
from tests.marking.homework.classroom import SUMS, assign, command, opened, right_answers
from tests.reference import ROOT

ROSTER = "ID,Name\n007,Ada Lovelace\n008,Li Wei\n009,Li Wei\n"
CLASS = [("007", "Zoë Müller"), ("008", "Li Wei"), ("009", "Li Wei")]


def files(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def lines(head, row, encoding="utf-8", end="\n"):
    rows = (
        row.format(id=i, name=name, first=name.split()[0], last=name.split()[1])
        for i, name in CLASS
    )
    return end.join([head, *rows, ""]).encode(encoding)


@pytest.mark.parametrize(
    "content",
    [
        lines("id,name", "{id},{name}"),
        lines("Name;Student No.;Mark", "{name};{id};1,5", "cp1252", "\r\n"),
        lines(
            "Last Name\tFirst Name\tUsername\tStudent ID", "{last}\t{first}\tu{id}\t{id}", "utf-16"
        ),
        lines(
            "First name,Surname,ID number,Email address",
            "{first},{last},{id},{id}@x.org",
            "utf-8-sig",
        ),
        lines("Class list, spring\n\n,Name,SID,", ',{name} ,="{id}",'),
        lines('Student,ID,SIS User ID,Quiz\n"    Points Possible",,,10', '"{name}",{id},,3'),
        lines("Vorname;Nachname;Matrikelnummer", "{first};{last};{id}"),
        lines("id,name\n007,Zoë Müller\nid,name", "{id},{name}"),
        workbook([["Week 3"], [], ["Name", "Student ID"], *((name, i) for i, name in CLASS)]),
    ],
    ids=range(9),
)
def test_a_roster_reads_the_same_however_it_was_saved(content):
    assert [(each.id, each.name) for each in read_roster(content, None, []).entries] == CLASS


@pytest.mark.parametrize(
    ("content", "column", "ids"),
    [
        ("ID\n007\n008\n", None, ["007", "008"]),
        ('Name\nAda Lovelace\n"Wei, Li"\n', None, ["Ada Lovelace", "Wei, Li"]),
        ("id,name\n7,Ada\n07,Bo\nNA,Cy\n", None, ["7", "07", "NA"]),
        ("Name,ID number,Email\nAda,,a@x.org\nBo,,b@x.org\n", None, ["a@x.org", "b@x.org"]),
        ("Kennung,Wer,ID\nk1,Ada,1\nk2,Bo,1\n", "kennung", ["k1", "k2"]),
    ],
)
def test_the_id_column_is_found_or_named(content, column, ids):
    assert [each.id for each in read_roster(content.encode(), column, []).entries] == ids


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("id,name\n1,Ada\n2,Bo\n1,Cy\n", "rows 2 and 4 differ, but have the same 'id'"),
        ("name\nLi Wei\nAda\nLi Wei\n", "rows 2 and 4 .* two students of one name"),
        ("who,group\nAda,1\nBo,1\n", "Choose one of 'who', 'group' with --id"),
        ("00123,Ada\n00124,Bo\n", "looks like a student"),
        ("id,name\n1.23457E+11,Ada\n", "a spreadsheet has rounded"),
        ("id,name\n", "no students"),
        ("", "empty"),
        ("id\n" + "\n".join(map(str, range(5001))), "the limit is 5,000"),
    ],
    ids=range(8),
)
def test_a_roster_in_doubt_is_refused_and_nothing_is_written(roster, message, tmp_path):
    with pytest.raises(SystemExit, match=message):
        assign(tmp_path / "week", roster)
    assert not (tmp_path / "week").exists()


def test_a_row_that_is_left_out_gets_a_line(tmp_path):
    said = assign(tmp_path / "week", "id,name\n1,Ada\n,Bo\n1,Ada\nTotal,\n")
    assert "Row 5 ('Total')" in said and "for 1 student," in said
    assert "Row 3 ('Bo') has no 'id'" in said and "Row 4 repeats '1' from row 2" in said


def test_any_id_gives_a_file_of_its_own_inside_the_folder(tmp_path):
    ids = ["../../up", "a/b", "a_b", "A_B", "CON", "..", "#12", "x" * 300, "李"]
    assign(tmp_path / "week", "\n".join(["id,name", *(f"{each},A" for each in ids)]))
    names = [path.stem for path in (tmp_path / "week/students").iterdir()]
    assert set(names) == {"up", "a_b", "a_b_2", "A_B_3", "_CON", "student", "12", "x" * 60, "李"}
    assert {path.name for path in tmp_path.iterdir()} == {"week", "class.csv"}


def test_notebooks_are_valid_differ_and_give_nothing_away(tmp_path):
    assign(week := tmp_path / "week", ROSTER)
    seed, answers = json.loads((week / "key.json").read_bytes())["seed"], set()
    for student in ("007", "008", "009"):
        nbformat.validate(opened(week, student, "solutions"))
        nbformat.validate(notebook := opened(week, student))
        text, right = nbformat.writes(notebook), right_answers(notebook)
        assert seed not in text and "SECRET" not in text and "upside down" not in text
        assert not any(
            str(eval(right[label]))[:7] in text
            for label in ("1a", "2b")
            if len(str(eval(right[label]))) > 7
        )
        answers.add(str(right))
    assert len(answers) == 3


def test_each_homework_has_a_secret_of_its_own(tmp_path):
    (roster := tmp_path / "class.csv").write_text(ROSTER)
    for name in "ab":
        command("assign", SUMS, "--roster", roster, "-o", tmp_path / name / "week")
    first, second = (right_answers(opened(tmp_path / name / "week", "007")) for name in "ab")
    assert first != second


def test_a_late_student_changes_nothing_else(tmp_path):
    assign(week := tmp_path / "week", ROSTER)
    before = files(week)
    assert "The key is unchanged" in assign(week, ROSTER) and files(week) == before
    # The list was sorted, saved by a spreadsheet, and lost a student who left.
    said = assign(week, "Name,ID,Group\nBo,1,B\nLi Wei,9,A\nAda Lovelace,7,A\n")
    assert "Added 1 (Bo)" in said and "'7' is taken for 007" in said
    after = files(week)
    old, new = (json.loads(each.pop("key.json")) for each in (before, after))
    assert (new["seed"], new["students"][:3]) == (old["seed"], old["students"])
    assert before.items() <= after.items()
    assert after.keys() - before.keys() == {"students/1.ipynb", "solutions/1.ipynb"}


@pytest.mark.slow
def test_a_class_that_is_shared_between_processes_gets_the_same_notebooks(tmp_path):
    for name, size in [("small", 2), ("large", 31)]:
        (tmp_path / name).mkdir()
        assign(tmp_path / name / "week", "\n".join(["id", *map(str, range(31 - size, 31))]))
    small, large = (files(tmp_path / name / "week") for name in ("small", "large"))
    students = [json.loads(each.pop("key.json"))["students"] for each in (small, large)]
    assert small.items() <= large.items() and len(large) == 62 and students[0] == students[1][-2:]


def test_a_lost_notebook_is_written_again_unless_its_problem_has_changed(tmp_path):
    own = shutil.copy(SUMS, tmp_path / "sums.py")
    assign(week := tmp_path / "week", ROSTER, problems=[own])
    (week / "solutions/008.ipynb").write_text("the instructor's own edits")
    before = files(week)
    (week / "students/008.ipynb").unlink()
    assign(week, ROSTER, problems=[own])
    assert files(week) == before
    (week / "students/008.ipynb").unlink()
    own.write_text(own.read_text(encoding="utf-8").replace("a / b,", "a / b + 9,"), "utf-8")
    assert "cannot be written again" in assign(week, ROSTER, problems=[own])
    assert not (week / "students/008.ipynb").exists()


@pytest.mark.parametrize(
    ("key", "message"),
    [
        (..., "already has a key"),
        (b"{", "damaged"),
        (b'{"version": 2}', "later release"),
        (None, "no key.json"),
    ],
)
def test_a_key_is_never_replaced(key, message, tmp_path):
    assign(week := tmp_path / "week", ROSTER)
    if key is None:
        (week / "key.json").unlink()
    elif key is not ...:
        (week / "key.json").write_bytes(key)
    before = files(week)
    with pytest.raises(SystemExit, match=message):
        assign(week, ROSTER, problems=["1.positive_test"])
    assert files(week) == before


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("1 / 0", r"own.mine failed in line 3 of .*own.py, with ZeroDivisionError"),
        ("(", "SyntaxError"),
        ("None", "none of 500 draws of mine"),
        ("5", "must return a Problem"),
        (
            "one(Exercise(1.0, 'h', {'Near.': 1.001}))",
            "the mistake 'Near.' is too near the right answer",
        ),
        ("one(Exercise(float('nan'), 'h'))", "not finite"),
        ("one(Exercise(1j, 'h'))", "an answer or a test input is of type complex"),
        ("one(Exercise(lambda x: x, 'h', trials=[1]))", "must define f in a"),
        ("one(Exercise(lambda x: x, 'h', trials=[1]), CODE % '-x')", "own code is marked"),
        ("one(Exercise(lambda x: 1, 'h', trials=[abs]), CODE % '1')", "test input is a function"),
        ("one(Exercise(1, 'h'), picture=lambda ax: ax.nothing)", "a picture failed in line 3"),
    ],
)
def test_a_fault_in_an_instructors_problem_is_named_and_nothing_is_written(body, message, tmp_path):
    (tmp_path / "own.py").write_text(
        f"from bayeslab.marking import *\ndef mine(rng):\n    return {body}\nPROBLEMS = [mine]\n"
        "CODE = '```python\\ndef f(x): return %s\\n```'\n"
        "def one(e, w='', **more): return Problem('T', 'S', [Part('f', 'Q', e, w, **more)])"
    )
    with pytest.raises(SystemExit, match=message):
        assign(tmp_path / "week", ROSTER, problems=[tmp_path / "own.py"])
    assert not (tmp_path / "week").exists()


@pytest.mark.parametrize(
    ("asked", "message"),
    [("99", "chapter from 1 to"), ("1.1", "Chapter 1 has 1.positive_test"), ("no.py", "no file")],
)
def test_problems_that_do_not_exist_are_refused(asked, message, tmp_path):
    with pytest.raises(SystemExit, match=message):
        assign(tmp_path / "week", ROSTER, problems=[asked])


def test_the_problem_in_the_manual_can_be_set(tmp_path):
    manual = (ROOT / "docs/homework.md").read_text(encoding="utf-8")
    code = next(c for c in re.findall(r"(?s)```python\n(.*?)```", manual) if "PROBLEMS" in c)
    (tmp_path / "mine.py").write_text(code, "utf-8")
    assert "for 3 students" in assign(tmp_path / "week", ROSTER, problems=[tmp_path / "mine.py"])


@pytest.mark.slow
def test_the_notebooks_print_as_a_paper_and_its_solutions(tmp_path):
    assign(week := tmp_path / "week", "id,name\n1,<b>$x$ `*Ada*`</b>\n")

    def printed(kind, form):
        path = week / kind / "1.ipynb"
        html, losses = pages.document(run(path, 0), path, form)
        assert losses == []
        return html[html.index("<article") : html.index("</article>")]

    paper, sheet = printed("students", "handout"), printed("solutions", "notes")
    assert paper.count('class="room"') == 5 and sheet.count("SECRET") == 5
    assert "<code>1 (&lt;b&gt;$x$ `*Ada*`&lt;/b&gt;)</code>" in paper
    assert not re.search(
        "SECRET|quotient|Run All|Homework|stored", paper + printed("solutions", "handout")
    )
