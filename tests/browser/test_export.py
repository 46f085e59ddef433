"""An instructor's own notebook, exported, against the same notebook in JupyterLab."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from bayeslab.app.cli import main
from tests.app.teaching_notebooks import LECTURE, PRACTICAL, code, text, write
from tests.programs import require
from tools import browser as web

pytestmark = pytest.mark.slow
# What a reader gets from these elements. A formula is compared by its MathML, which is also what
# a screen reader gets.
CONTENT = """(roots) => {
  const every = (css) => roots.flatMap((root) => [...root.querySelectorAll(css)]);
  const words = (node) => {
    const copy = node.cloneNode(true);
    for (const n of copy.querySelectorAll("mjx-container, style, a[class*=nchor]")) n.remove();
    return copy.textContent.replace(/\\s/g, "");
  };
  const tree = (node) => {  // versions of MathJax differ in how they wrap things
    const inside = node.data?.trim() ?? [...node.childNodes].map(tree).join("");
    if (node.localName === "mo" && inside === "\\u2061") return "";  // it cannot be seen
    return /^(#text|mtext|mstyle|mrow)$/.test(node.nodeName) ? inside
      : `${node.localName}(${inside})`;
  };
  return {
    text: roots.map(words).filter(Boolean),
    formulas: every("mjx-assistive-mml > math").map(tree),
    marks: every("h1, h2, li, strong, em, del, blockquote, hr, center").map((n) => n.localName),
    cells: every("th, td").map(words),
    tints: every("td[id]").map((cell) => getComputedStyle(cell).backgroundColor),
    pictures: every("img").map((img) => img.naturalWidth / img.naturalHeight),
    drawings: every("svg circle").length,
  };
}"""
IN_JUPYTER = ".jp-Notebook :is(.jp-MarkdownOutput, .jp-OutputArea-output)"
IN_EXPORT = ".bayeslab-cell > :is(.bayeslab-prose, .output, .printed)"


def exported(notebook, form, ending=".html"):
    target = notebook.with_name(form + ending)
    main(["export", str(notebook), "-o", str(target), "--as", form])
    return target


def test_every_form_shows_what_jupyterlab_shows(browser, server, page):
    notebook = write(server.folder, [*LECTURE, *PRACTICAL])
    with web.notebook(web.new_page(browser, 1280, 9000), server, notebook.name) as jupyter:
        web.command(jupyter, "notebook:run-all-cells")
        expect(jupyter.locator(IN_JUPYTER).last).to_contain_text("Exercise 3")
        expect(jupyter.locator(".jp-RenderedLatex mjx-container")).to_have_count(2)
        jupyter.wait_for_function("[...document.images].every((image) => image.complete)")
        macro = jupyter.locator("mjx-assistive-mml mi", has_text="sgn")
        if not macro.count():  # JupyterLab sets cells in no fixed order, and an edit sets one again
            jupyter.evaluate(
                """jupyterapp.shell.currentWidget.model.sharedModel.cells
                   .find((cell) => cell.source.startsWith("Decide by")).updateSource(0, 0, " ")"""
            )
        expect(macro).to_have_count(1)
        expected = jupyter.eval_on_selector_all(IN_JUPYTER, CONTENT)
    assert len(expected["formulas"]) > 30 and len(expected["pictures"]) == 9
    for form in ("page", "slides", "notes", "handout"):
        page.goto(exported(notebook, form).as_uri())
        page.locator("body[data-formulas]").wait_for()
        shown = page.eval_on_selector_all(IN_EXPORT, CONTENT)
        for kind in expected:
            assert shown[kind] == expected[kind], (form, kind)


def test_widgets_and_animations_are_shown_as_they_stand(page, tmp_path, capsys):
    cells = [
        *PRACTICAL[3:6],
        code("HTML(film.to_jshtml())"),
        code(
            "from ipywidgets import HBox, interact\n\n@interact(gap=(0.0, 3.0))\n"
            "def half(gap=1.0):\n    print(gap / 2)\n    plt.plot([0, gap])"
        ),
        code("from bayeslab import labs\nHBox([labs.base_rates()])"),
        code("1 / 0", "raises-exception"),
    ]
    page.goto(exported(write(tmp_path, cells), "page").as_uri())
    losses = capsys.readouterr().err
    assert "Cell 4: its animation" in losses and "Cell 5: its controls" in losses
    film, interacting, boxed, failing = page.locator(".bayeslab-cell").all()[3:]
    assert film.locator("img").evaluate("(image) => image.naturalWidth") > 100
    assert interacting.locator(".printed").all_inner_texts() == ["gap 1", "0.5"]
    expect(interacting.locator("img")).to_have_count(1)
    boxed.scroll_into_view_if_needed()
    assert "%" in web.LabOnPage(boxed.locator(".bayeslab-lab")).numbers()
    assert "ZeroDivisionError" in failing.inner_text() and "\x1b" not in failing.inner_text()


def test_no_script_of_a_notebook_runs(page, tmp_path):
    tries = (
        "<script>window.ran = 1</script><svg onload='window.ran = 1'><script>ran = 1</script></svg>"
        "<a href='javascript:window.ran = 1'>link</a><b onclick='window.ran = 1'>bold</b>"
        "<div class='recorded' data-src='data:text/javascript,window.ran = 1'>holder</div>"
        r" $\href{javascript:window.ran = 1}{x}$"
    )
    cells = [text(tries), code(f"from IPython.display import HTML\nHTML({tries!r})")]
    page.goto(exported(write(tmp_path, cells), "page").as_uri())
    page.locator("body[data-formulas]").wait_for()
    page.eval_on_selector_all(
        "article :is(a, b)", "all => all.forEach((n) => n.dispatchEvent(new MouseEvent('click')))"
    )
    page.wait_for_timeout(300)
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("form", ["notes", "handout"])
def test_a_pdf_has_set_formulas_and_whole_pictures(browser, tmp_path, form):
    require(shutil.which("pdftotext"), "poppler")
    lab = code("from bayeslab import labs\nlabs.base_rates(hide_answer=True)")
    cells = [*LECTURE[:8], text("<details>Salmon it is</details>"), *(lab.copy() for _ in range(5))]
    for i, cell in enumerate(cells):
        cell.id = f"cell{i}"
    target = exported(write(tmp_path, cells), form, ".pdf")

    def read(*command):
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout

    words = read("pdftotext", target, "-")
    assert "what we want" in words and not {"$", "\\"} & set(words)
    assert ("Salmon it is" in words) == (form == "notes")
    # A picture that is cut by a page break is listed once for each page.
    assert len(read("pdfimages", "-list", target).splitlines()[2:]) == 5
    assert {path.name for path in tmp_path.iterdir()} == {"own.ipynb", "teal.png", target.name}
