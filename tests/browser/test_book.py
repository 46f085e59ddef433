"""The book and the exported files, with no kernel and no network."""

import subprocess
import sys
from io import BytesIO

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image
from playwright.sync_api import expect

from bayeslab import labs
from bayeslab.app import course
from bayeslab.live.readout import as_json
from tests.reference import ROOT
from tools import browser as web

pytestmark = pytest.mark.slow
HOSTILE = "<img src=x onerror=alert(1)> </script> $5"
SEARCHES = {
    "minimax": "Loss and risk",
    "Neyman-Pearson": "Judging a classifier",
    "naïve": "naive Bayes",
    "regularization": "Logistic regression",
    "nearest neighbors": "bell curve",
}
OWN_LAB = f"""
from bayeslab.live import Readout, lab, slider

def controls():
    return {{"slope": slider("slope", 1, 0, 4), "height": slider("height", 0, 0, 2)}}

@lab({HOSTILE!r}, description="A line.", controls=controls, presets={{"Steep": {{"slope": 3}}}})
def line(ax, slope, height):
    ax.plot([0, 1], [height, height + slope])
    return Readout({{"at one": str(height + slope)}})

line()"""


def export(source, target, *flags):
    command = [*web.BAYESLAB, "export", source, "-o", target, *flags]
    return subprocess.run(command, capture_output=True, text=True, encoding="utf-8")


def woken(holder):
    holder.scroll_into_view_if_needed()
    lab = web.LabOnPage(holder.locator(".bayeslab-lab")).at_rest()
    assert lab.root.get_attribute("data-state") == "recorded"
    return lab


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    site = tmp_path_factory.mktemp("book")
    command = [sys.executable, "-m", "tools.book", site, "--seconds", "0.1"]
    built = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (built.returncode, built.stderr) == (0, "")
    return site


@pytest.mark.parametrize("name", [path.stem for path in course.notebooks()])
def test_every_lab_of_the_book_plays(page, book, name):
    path = book / f"{name}.html"
    assert path.stat().st_size < 500_000
    page.goto(path.as_uri())
    page.wait_for_function("() => !window.MathJax || document.body.dataset.formulas")
    assert "$" not in " ".join(page.locator(".bayeslab-prose > p").all_text_contents())
    assert page.locator("math :is(merror, [mathcolor=red])").all_text_contents() == []
    assert "Run All" not in page.inner_text("article")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.set_viewport_size({"width": 1280, "height": 720})
    for link in page.eval_on_selector_all("a[href*='.html']", "all => all.map(a => a.pathname)"):
        assert (book / link.rpartition("/")[2]).exists()
    for holder in page.locator(".recorded").all():
        lab = woken(holder)
        for preset in lab.presets.all()[:2]:
            lab.after(preset.click)
        assert len(lab.image().getcolors(1 << 24)) > 20, lab.title()


def test_recorded_numbers_are_the_live_labs_and_other_sliders_go_back(page, book):
    page.goto((book / "01_two_class_bayes.html").as_uri())
    lab = woken(page.locator(".recorded", has_text="Two Gaussians").first)
    names, opening = ["prior", "mean1", "mean2", "sigma1", "sigma2", "probe"], lab.boxes()
    for slider in lab.sliders.all():
        lab.after(lambda slider=slider: slider.press("ArrowRight"))
        boxes = lab.boxes()
        assert sum(a != b for a, b in zip(boxes, opening, strict=True)) == 1
        values = [float(box.replace("−", "-")) for box in boxes]
        live = labs.two_gaussians(**dict(zip(names, values, strict=True)))
        assert all(shown in lab.numbers() for _, shown in as_json(live._frame.readout)["numbers"])
    before = lab.numbers()
    lab.drag(lab.handles.first, -120, 0)
    assert lab.numbers() != before
    lab.click("Hide answer")
    assert "%" not in lab.numbers()


def test_what_needs_python_says_so(page, book):
    page.goto((book / "07_perceptron.html").as_uri())
    lab = woken(page.locator(".recorded").first)
    before = lab.pixels()
    lab.figure.click(position={"x": 200, "y": 100})
    expect(lab.root).to_contain_text("uv run bayeslab")
    assert lab.pixels() == before


def test_the_book_is_searched_and_read_on_a_phone_with_scripts_off(page, browser, book):
    page.goto((book / "index.html").as_uri())
    for words, hit in SEARCHES.items():
        page.get_by_label("Search").fill("zzzz")
        expect(page.get_by_role("status")).to_have_text("Nothing found.")
        page.get_by_label("Search").fill(words)
        expect(page.locator("#found")).to_contain_text(hit)
    phone = web.new_page(browser, 390, 800, java_script_enabled=False)
    phone.goto((book / "01_two_class_bayes.html").as_uri())
    expect(phone.locator(".still img").first).to_be_visible()
    expect(phone.locator(".still table").first).to_contain_text("%")
    assert phone.locator("article").bounding_box()["width"] <= 390
    phone.goto((book / "reference.html").as_uri())
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
    phone.context.close()


def test_the_workbenchs_table_belongs_to_the_settings_shown(page, book):
    page.goto((book / "10_your_own_data.html").as_uri())
    holder = page.locator(".recorded", has_text="cross-validation on").first
    lab, table = woken(holder), holder.locator("> .output")
    shown = set()
    for preset in ["Cautious", "↺ Reset"]:
        lab.click(preset)
        live = eval(lab.root.locator(".bayeslab-code").input_value().split("; ")[-1])
        error = f"{100 * live.results['logistic'].error:.1f}"
        expect(table.locator("tr", has_text="logistic").locator("td").first).to_contain_text(error)
        shown.add(error)
        live.close()
    assert len(shown) == 2
    lab.click("Hide answer")
    expect(table).to_have_text("")


@pytest.mark.parametrize("form", ["page", "slides", "handout"])
def test_a_notebook_of_ones_own_in_each_form(page, tmp_path, form):
    question = f"# Mine\n\nWhy $x^2$?\n\n<details>SECRET</details>\n\n`{HOSTILE}`"
    notes = new_markdown_cell("FOR ME", metadata={"slideshow": {"slide_type": "notes"}})
    cells = new_markdown_cell(question), notes, new_code_cell(OWN_LAB)
    notebook = web.write_notebook(tmp_path / "é.ipynb", *cells)
    target = tmp_path / "out.html"
    assert export(notebook, target, "--as", form).returncode == 0
    assert ("SECRET" in target.read_text(encoding="utf-8")) == (form != "handout")
    assert "FOR ME" not in target.read_text(encoding="utf-8")
    if form == "slides":
        shown = ".bayeslab-screen:not([hidden])"
        texts = [page.inner_text(shown) for _ in web.screens(page, target.as_uri())]
        assert HOSTILE in texts[-1]
        assert "at one" in texts[-1]
        return
    page.goto(target.as_uri())
    expect(page.locator("math")).to_have_count(1)
    if form == "handout":
        expect(page.locator(".still")).to_contain_text(HOSTILE)
        assert page.locator(".room").count() == 1
        return
    lab = woken(page.locator(".recorded"))
    assert lab.title() == HOSTILE
    lab.click("Steep")
    lab.after(lambda: lab.sliders.last.press("End"))
    assert lab.numbers().split()[-1] == "5"
    assert lab.boxes() == ["3", "2"]


def test_the_chapter_with_most_curves_is_under_10_mb_and_they_arrive_whole(page, tmp_path):
    target = tmp_path / "3.html"
    assert export("3", target).returncode == 0
    assert target.stat().st_size < 10e6
    page.goto(target.as_uri())
    played = woken(page.locator(".recorded").nth(1))
    played.reveal()
    drawn = Image.open(BytesIO(labs.in_the_plane().picture())).convert("RGB")
    small = [np.array(each.resize((120, 80)), int) for each in (played.image(), drawn)]
    assert np.abs(small[0] - small[1]).mean() < 2


def test_a_chapters_handout_holds_no_solution(tmp_path):
    assert export("1", tmp_path / "1.html", "--as", "handout").returncode == 0
    html = (tmp_path / "1.html").read_text(encoding="utf-8")
    assert "Exercise" in html
    text = html.partition("<article")[2].partition("</article>")[0]
    assert not any(word in text for word in ("<details", "Solution", "Hint 1", "not answered"))


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("x / 0", ["x / 0", "ZeroDivisionError"]),
        (OWN_LAB.replace('{"slope": 3}', '{"slop": 3}'), ["no setting 'slop'"]),
    ],
    ids=["raised", "mistyped preset"],
)
def test_a_failing_cell_is_named_and_the_old_file_is_kept(tmp_path, code, said):
    notebook = web.write_notebook(
        tmp_path / "bad.ipynb", new_code_cell("x = 1"), new_code_cell(code)
    )
    target = tmp_path / "out.html"
    target.write_text("old")
    failed = export(notebook, target)
    assert failed.returncode != 0
    assert all(part in failed.stderr for part in ["cell 2", *said])
    assert target.read_text() == "old"
