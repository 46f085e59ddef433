import json
import os
import shutil
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from hashlib import sha256
from pathlib import Path

import nbformat
import pytest

from bayeslab import read_dataset
from bayeslab.app import course
from bayeslab.app.cli import main
from tools import browser as web

FIRST, SECOND = "01_two_class_bayes.ipynb", "02_error_probability.ipynb"
BESIDE = "01_two_class_bayes_new_edition.ipynb"


@pytest.fixture
def release(tmp_path, monkeypatch):
    """The notebooks as shipped, free to be changed as an upgrade would change them."""
    monkeypatch.setattr(course, "ORIGINALS", shutil.copytree(course.ORIGINALS, tmp_path / "new"))
    return course.ORIGINALS


def edit(path, *, source=None, run=False):
    """Save it as JupyterLab would, perhaps with a changed cell or after a run."""
    notebook = json.loads(path.read_bytes())
    notebook["metadata"]["language_info"] = {"name": "python", "version": "3.12"}
    if source:
        notebook["cells"][1]["source"] = source
    if run:
        notebook["cells"].append(dict(nbformat.v4.new_code_cell("", execution_count=9)))
    path.write_text(json.dumps(notebook))
    return path.read_bytes()


def test_a_correction_reaches_untouched_opened_and_worked_notebooks(release, tmp_path, capsys):
    def start():
        main(["copy", str(folder)])
        return capsys.readouterr().out

    folder, third = tmp_path / "my course", "03_m_classes.ipynb"
    start()
    worked, opened = edit(folder / FIRST, source="mine"), edit(folder / SECOND, run=True)
    assert len(start().splitlines()) == 1 and (folder / SECOND).read_bytes() == opened
    new = {name: edit(release / name, source="corrected") for name in (FIRST, SECOND, third)}
    said = start()
    assert f"no cell in them: {SECOND}\n" in said and f"Its new edition is {BESIDE}." in said
    found = {name: (folder / name).read_bytes() for name in (FIRST, BESIDE, SECOND, third)}
    assert found == new | {FIRST: worked, BESIDE: new[FIRST]}
    assert [path.read_bytes() for path in folder.glob("earlier_editions/*")] == [opened]
    assert len(start().splitlines()) == 1

    # Work in the new edition is as safe, and one that the reader deletes stays deleted.
    more = edit(folder / BESIDE, source="mine too")
    assert len(start().splitlines()) == 1
    newest = edit(release / FIRST, source="corrected again")
    assert "new_edition_2.ipynb" in start() and (folder / BESIDE).read_bytes() == more
    (folder / BESIDE.replace(".", "_2.")).unlink()
    assert len(start().splitlines()) == 1 and (folder / FIRST).read_bytes() == worked
    (folder / FIRST).unlink()
    start()
    assert (folder / FIRST).read_bytes() == newest


def test_new_pictures_alone_update_an_opened_notebook_but_make_no_new_edition(release, tmp_path):
    main(["copy", str(folder := tmp_path / "course")])
    worked, _ = edit(folder / FIRST, source="mine"), edit(folder / SECOND, run=True)
    _, new = edit(release / FIRST), edit(release / SECOND)
    main(["copy", str(folder)])
    assert [(folder / name).read_bytes() for name in (FIRST, SECOND)] == [worked, new]
    assert not (folder / BESIDE).exists()


def test_a_failed_copy_leaves_no_partial_file(tmp_path, monkeypatch):
    def half(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(SystemExit, match="No space left"):
        main(["copy", str(tmp_path)])
    assert list(tmp_path.iterdir()) == []


def test_the_stored_record_is_understood(tmp_path):
    (tmp_path / FIRST).write_bytes(b"first edition")
    record = {"sha256": {FIRST: sha256(b"first edition").hexdigest()}}
    (tmp_path / ".bayeslab.json").write_text(json.dumps(record))
    main(["copy", str(tmp_path)])
    assert (tmp_path / FIRST).read_bytes() == (course.ORIGINALS / FIRST).read_bytes()


@pytest.mark.parametrize("record", [None, "", "[]", '{"sha256": 3}'])
def test_without_a_usable_record_nothing_is_overwritten(tmp_path, record):
    (tmp_path / FIRST).write_text("my notes")
    if record is not None:
        (tmp_path / ".bayeslab.json").write_text(record)
    main(["copy", str(tmp_path)])
    assert (tmp_path / FIRST).read_text() == "my notes"


@pytest.mark.parametrize("below", ["", "inside"])
def test_an_unwritable_folder_is_explained(tmp_path, below):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match=r"cannot write the notebooks to .*file"):
        main(["copy", str(tmp_path / "file" / below)])


@pytest.mark.parametrize("chapter", ["99", "four"])
def test_an_unknown_chapter_lists_the_chapters(chapter):
    with pytest.raises(SystemExit, match=f"(?s)no chapter '{chapter}'.*1  two_class_bayes"):
        main(["present", chapter])


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["--help"], 0, "present N"),
        (["--version"], 0, "bayeslab 0."),
        (["persent", "4"], 2, "no command 'persent'"),
        (["copy"], 2, "required: DIR"),
    ],
)
def test_help_and_usage(words, status, said, capsys):
    with pytest.raises(SystemExit) as stop:
        main(words)
    assert stop.value.code == status
    assert said in "".join(capsys.readouterr())


@pytest.fixture
def ctrl_c_heard():
    """A background job ignores Ctrl-C, and would hand that on to the programs that it starts."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.slow
@pytest.mark.usefixtures("ctrl_c_heard")
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one child")
@pytest.mark.parametrize(
    ("words", "api"),
    [
        ([], "api/contents"),
        (["present", "0"], "api/kernels/1-2-3-4-5"),
        (["present", "0"], "voila/files/a.png"),
    ],
)
def test_the_server_wants_a_token_and_stops_cleanly_on_ctrl_c(tmp_path, words, api):
    port, log = web.free_port(), tmp_path / "log"
    command = [
        *web.BAYESLAB,
        *words,
        "--dir",
        tmp_path / "course",
        "--no-browser",
        f"--port={port}",
    ]
    with web.serving(command, port, web.private_settings(tmp_path), log) as process:
        (tmp_path / "course/a.png").write_bytes(b"private")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
            direct.open(f"http://127.0.0.1:{port}/{api}")
        refusal.value.close()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert "?token=" in log.read_text(encoding="utf-8")
    assert "Warning" not in log.read_text(encoding="utf-8")
    assert len(log.read_text(encoding="utf-8").splitlines()) <= 7


def test_copies_made_at_once_in_a_folder_that_the_terminal_cannot_spell(tmp_path):
    command, env = [*web.BAYESLAB, "copy", tmp_path / "курс"], {"PYTHONIOENCODING": "cp1252"}
    copiers = [subprocess.Popen(command, env=os.environ | env) for _ in range(4)]
    assert [copier.wait() for copier in copiers] == [0] * 4
    assert len(list((tmp_path / "курс").iterdir())) == len(course.notebooks()) + 1


def test_work_saved_in_a_clone_is_brought_over_and_outlives_the_restored_originals(
    release, tmp_path, monkeypatch
):
    def git(*words):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *who, *words], cwd=release, check=True, capture_output=True)

    git("init")
    git("add", ".")
    git("commit", "-m", "first edition")
    (release / FIRST).write_text("my notes")
    (release / "mine.csv").write_text("my data")
    monkeypatch.setattr(course, "USUAL_FOLDER", folder := tmp_path / "course")
    monkeypatch.setattr("bayeslab.app.cli.open_course", lambda *_: None)
    main([])
    git("restore", ".")
    (release / SECOND).write_text("second edition")
    main([])
    found = [(folder / name).read_text() for name in (FIRST, "mine.csv", SECOND)]
    assert found == ["my notes", "my data", "second edition"]


@pytest.mark.parametrize("was_opened", [False, True])
@pytest.mark.parametrize("commit", ["d0ed78d", "2edd61d"])
def test_a_folder_stored_by_a_release_survives_an_upgrade(commit, was_opened, tmp_path):
    """Each has an untouched start page, a worked chapter and, if it could, an upload."""
    folder = shutil.copytree(Path(__file__).parents[1] / "stored" / commit, tmp_path / "course")
    work = {path: path.read_bytes() for path in [folder / FIRST, *folder.glob("uploads/*")]}
    opened = [edit(folder / course.START_PAGE, run=True)] if was_opened else []
    main(["copy", str(folder)])
    assert {path: path.read_bytes() for path in work} == work
    assert [path.read_bytes() for path in folder.glob("earlier_editions/*")] == opened
    assert (folder / BESIDE).read_bytes() == (course.ORIGINALS / FIRST).read_bytes()
    nbformat.validate(nbformat.read(folder / FIRST, as_version=4))
    for original in course.notebooks():
        assert (
            original.name == FIRST or (folder / original.name).read_bytes() == original.read_bytes()
        )
    for upload in folder.glob("uploads/*"):
        data = read_dataset(upload)
        assert (data.X.tolist(), data.y.tolist()) == (
            [[1.5], [2], [3.25], [4]],
            ["niño", "adulto"] * 2,
        )
