"""What an exported file holds. tests/browser/test_export.py looks at how it shows."""

import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import nbformat
import pytest
from nbformat.v4 import new_notebook, new_output

from bayeslab.app.cli import main
from bayeslab.app.export import markup, pages, run
from tests.app.teaching_notebooks import HOMEWORK, LECTURE, code, teal, text, write


def exported(folder, *cells, form="page"):
    html, losses = pages.document(new_notebook(cells=list(cells)), folder / "a.ipynb", form)
    return markup.parsed(html[html.index("<article") : html.index("</article>")]), losses


def showing(data):
    cell = code("")
    cell.outputs = [new_output("display_data", data)]
    return cell


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("homework"), HOMEWORK)
    saved = nbformat.writes(run(path, 0))
    return lambda form: pages.document(nbformat.reads(saved, 4), path, form)


def test_a_handout_keeps_every_question_and_no_secret(homework):
    html, losses = homework("handout")
    assert re.findall(".{0,60}SECRET", html) == []
    assert set(map(int, re.findall(r"KEEP(\d+)", html))) == set(range(1, 27))
    assert 'Exercise 3: classify x = 2.5</pre><div class="room">' in html
    assert "correct" not in html.partition("<article")[2]
    assert "data:image/png" not in html
    number = HOMEWORK.index(next(c for c in HOMEWORK if c.source == "print(result)")) + 1
    assert f"Cell {number}: its output comes from a solution" in " ".join(losses)


def test_notes_are_the_solution_sheet(homework):
    page = markup.parsed(homework("notes")[0])
    assert page.select("details[open]") and not page.select("details:not([open])")
    assert "return 'SECRET'" in page.get_text()
    assert "Exercise 1.1: correct." in page.get_text()


def test_a_link_leads_to_its_heading_or_is_plain_text(tmp_path):
    page, _ = exported(tmp_path, *LECTURE)
    assert {link["href"] for link in page.select("a")} == {
        f"#{page.h2['id']}",
        "https://example.org/a_b_c",
    }


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        (text("![a fish](gone.png)"), "the picture gone.png is left out: No such file"),
        (text("![](attachment:gone.png)"), "the picture attachment:gone.png is left out"),
        (text("![](notes.txt)"), "it is not a picture"),
        (text('<iframe src="https://example.org/film"></iframe>'), "so it is a link"),
        (text("```mermaid\ngraph LR\n```"), "Mermaid"),
        (showing({"text/html": "<div></div><script>draw()</script>"}), "its script is left out"),
        (showing({"application/vnd.plotly.v1+json": {}}), "plotly"),
        (showing({"application/javascript": "draw()", "text/plain": "<JS>"}), "javascript"),
    ],
)
def test_what_cannot_be_exported_is_reported_with_its_cell(tmp_path, cell, said):
    (tmp_path / "notes.txt").write_text("private")
    _, (loss,) = exported(tmp_path, text("# First"), cell)
    assert loss.startswith("Cell 2: ") and said in loss


def test_a_cells_warning_is_kept_but_not_what_the_kernel_logs_as_it_ends(tmp_path, capfd):
    source = """import atexit, os, warnings
atexit.register(os.write, 2, b"Traceback")
warnings.warn("too few rows")"""
    (said,) = run(write(tmp_path, [code(source)]), 0).cells[0].outputs
    assert "too few rows" in said.text and capfd.readouterr().err == ""


def test_a_picture_on_the_web_is_taken_into_the_file(tmp_path):
    (tmp_path / "teal.png").write_bytes(teal())
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.handle_request).start()
        page, _ = exported(tmp_path, text(f"![](http://127.0.0.1:{server.server_port}/teal.png)"))
    assert page.img["src"].startswith("data:image/png;base64,iVBOR")


@pytest.mark.parametrize(
    ("flags", "language", "said"),
    [
        (["-o", "a.html"], "R", "is an R notebook"),
        (["-o", "a.docx"], "python", "must end in .html or .pdf"),
        (["-o", "a.pdf", "--as", "slides"], "python", "choose --as notes or --as handout"),
        (["-o", "a.pdf"], "python", "needs Chromium, Chrome or Edge"),
    ],
)
def test_what_cannot_work_is_refused_before_a_cell_runs(
    tmp_path, monkeypatch, flags, language, said
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("shutil.which", lambda name: None)
    kernel = {"name": "k", "display_name": "K", "language": language}
    nbformat.write(new_notebook(cells=[code("1 / 0")], metadata={"kernelspec": kernel}), "a.ipynb")
    with pytest.raises(SystemExit, match=said):
        main(["export", "a.ipynb", *flags])
