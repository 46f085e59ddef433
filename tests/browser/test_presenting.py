import re
import sys
import time

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

from tools import browser as web

pytestmark = pytest.mark.slow
# What reaches past the window, or has a scroll bar of its own.
CLIPPED = """() => [...document.querySelectorAll('.bayeslab-screen:not([hidden]) *')]
  .filter((e) => e.checkVisibility() && !e.closest('mjx-assistive-mml, mjx-math *'))
  .filter((e) => {
    const box = e.getBoundingClientRect();
    const outside = box.width && (box.left < 0 || box.top < 0
      || box.right > innerWidth || box.bottom > innerHeight);
    const scrolls = /auto|scroll/.test(getComputedStyle(e).overflow)
      && (e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 1);
    return outside || scrolls;
  }).map((e) => e.className || e.tagName)"""


# As on a machine so busy that ipywidgets' 4 s for the kernel's widgets run out, and its 2 s for
# finding one pass between two looks.
TOO_BUSY = """window.setTimeout = ((later) => (act, ms, ...rest) =>
  later(act, { 4000: 0, 100: 2500 }[ms] ?? ms, ...rest))(setTimeout)"""
SHOWN = ".bayeslab-screen:not([hidden])"
SIZE = "(screen) => screen.content.getBoundingClientRect().width / screen.content.offsetWidth"


# All the chapters would take a quarter of CI's time. These have every kind of screen.
@pytest.mark.parametrize("chapter", ["1", "4", "7", "10", "11"])
def test_a_clicker_steps_through_a_live_chapter_with_no_network(browser, chapter):
    with web.presenter(chapter) as server:
        settings = set(server.folder.parent.glob("config/**/*"))
        page, outside, texts = web.new_page(browser), [], []
        page.add_init_script(TOO_BUSY)
        page.on("request", lambda request: web.is_outside(request.url) and outside.append(request))
        for number in web.screens(page, server):
            screen = page.locator(SHOWN)
            texts.append(screen.inner_text())
            assert page.evaluate(CLIPPED) == [], f"screen {number}"
            assert screen.evaluate(SIZE) > 0.8, f"screen {number} had to shrink"
            if not screen.locator(".bayeslab-lab").count():
                words = screen.locator(".bayeslab-prose > :visible").all_inner_texts()
                assert texts[-1].strip()
                assert len(re.findall("[a-z]{3,}", " ".join(words))) < 80, number
        assert sum("Predict" in text and "Reset" in text for text in texts) >= 2
        assert not any(code in text for text in texts for code in ("$", "import ", "Run All"))
        page.keyboard.press("PageUp")
        assert page.inner_text(SHOWN) == texts[-2]
        assert outside == []
        page.context.close()
        assert set(server.folder.parent.glob("config/**/*")) == settings


def test_a_notebook_of_ones_own_with_slide_types_a_link_and_full_screen(browser, tmp_path):
    def cell(kind, source, slide):
        make = nbformat.v4.new_code_cell if kind == "code" else nbformat.v4.new_markdown_cell
        return make(source, metadata={"slideshow": {"slide_type": slide}})

    fish = "BayesClassifier({'salmon': Gaussian(48, 36), 'bass': Gaussian(60, 64)})"
    imports = "from bayeslab import BayesClassifier, Gaussian, labs, plot\n"
    books = {
        "my fish.ipynb": [
            cell(
                "code",
                f"{imports}labs.explore({fish}, hide_answer=True)",
                "slide",
            ),
            cell("text", "# Second", "subslide"),
            cell("text", "For my eyes", "notes"),
            cell("text", "[Onwards](next.ipynb)", "fragment"),
        ],
        "next.ipynb": [
            cell("text", "# One", ""),
            cell("text", "words\n\n<details>folded</details>", ""),
            cell("code", "1 / 0", ""),
            cell("text", "# Two", ""),
            cell("code", f"{imports}plot({fish})", ""),
        ],
    }
    for name, cells in books.items():
        web.write_notebook(tmp_path / name, *cells)
    with web.presenter(str(tmp_path / "my fish.ipynb")) as server:
        page = web.new_page(browser)
        next(web.screens(page, server))
        lab = web.LabOnPage(page.locator(".bayeslab-lab"))
        lab.after(lambda: lab.sliders.first.press("ArrowRight"))
        for count in (1, 0):
            page.keyboard.press("b")
            expect(page.locator(".blanked")).to_have_count(count)
        lab.root.get_by_role("button", name="Full screen").click()
        expect(page.locator(":fullscreen")).to_have_count(1)
        lab.after(lambda: page.keyboard.press("PageDown"))
        expect(lab.root.get_by_role("button", name="Hide answer")).to_be_visible()
        page.keyboard.press("PageDown")
        expect(page.locator(":fullscreen")).to_have_count(0)
        assert page.inner_text(SHOWN).split() == ["Second"]
        page.keyboard.press("PageDown")
        page.get_by_role("link", name="Onwards").click()
        expect(page.locator(SHOWN)).to_contain_text("words", timeout=web.PATIENCE_MS)
        expect(page.locator(".bayeslab-screen")).to_have_count(2)
        for shown in (False, True):
            assert ("folded" in page.inner_text(SHOWN)) == shown
            page.keyboard.press("PageDown")
        expect(page.locator(f"{SHOWN} img")).to_be_visible()
        assert page.inner_text(SHOWN).split() == ["Two"]
        page.context.close()


def test_printed_text_is_shown_whole_however_it_arrives(browser, tmp_path):
    pieces = ["one", "\n", "two", "\nthree ", "long " * 25]  # as a busy kernel cuts it
    source = f"for piece in {pieces}: print(piece, end='', flush=True)"
    book = web.write_notebook(tmp_path / "printed.ipynb", nbformat.v4.new_code_cell(source))
    with web.presenter(str(book)) as server:
        page = web.new_page(browser)
        next(web.screens(page, server))
        assert page.locator(f"{SHOWN} pre").all_inner_texts() == ["".join(pieces)]
        assert page.evaluate(CLIPPED) == []
        assert page.locator(f"{SHOWN} pre").evaluate("(e) => e.scrollWidth <= e.clientWidth")
        page.context.close()


@pytest.mark.parametrize(("words", "count"), [([], 0), (["present", "4"], 6)])
def test_the_command_opens_a_browser_on_the_course_even_if_that_is_slow(
    browser, tmp_path, words, count
):
    opened, port = tmp_path / "opened", web.free_port()
    (script := tmp_path / "browser.py").write_text(
        f"import pathlib, sys; pathlib.Path({str(opened)!r}).write_text(sys.argv[1])"
    )
    env = web.private_settings(tmp_path) | {"BROWSER": f"{sys.executable} {script} %s"}
    command = [*web.BAYESLAB, *words, "--dir", tmp_path / "course", f"--port={port}"]
    with web.serving(command, port, env, tmp_path / "log"):
        page, deadline = web.new_page(browser), time.monotonic() + 60
        while not opened.exists() and time.monotonic() < deadline:
            page.wait_for_timeout(300)
        if count:
            page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 8})
        page.goto(opened.read_text(), wait_until="commit")
        if count:
            expect(page.locator("#progress")).to_contain_text("…", timeout=web.PATIENCE_MS)
            page.locator("body[data-screen]").wait_for(timeout=240_000)
            expect(page.locator(".bayeslab-lab[data-state=live]")).to_have_count(
                page.locator("[data-lab]").count()
            )
            assert page.locator(".bayeslab-lab").count() >= 4
        else:
            expect(page.get_by_role("heading", name="Start here")).to_be_visible()
            page.wait_for_timeout(3000)
            assert "news" not in page.inner_text("body")
        page.context.close()


def test_a_reloaded_or_closed_page_ends_its_kernel_and_tables_can_be_read(browser, tmp_path):
    notebook = web.write_notebook(
        tmp_path / "own.ipynb",
        nbformat.v4.new_markdown_cell("Put formulas between `$$` signs.\n\n| a |\n| - |\n| 1 |"),
        nbformat.v4.new_code_cell("import pandas as pd\npd.DataFrame({'b': [2]})"),
    )
    with web.presenter(str(notebook)) as server:

        def kernels_come_to(count):
            deadline = time.monotonic() + 30
            while len(psutil.Process(server.process.pid).children()) != count:
                assert time.monotonic() < deadline, f"never {count} kernels"
                time.sleep(0.2)

        page = browser.new_context().new_page()  # the context outlives it, as a browser does a tab
        page.goto(f"{server.url}/?token={server.token}")
        for _ in range(2):
            page.locator("body[data-screen]").wait_for()
            page.reload()
        expect(page.locator(SHOWN)).to_contain_text("$$")
        sizes = page.eval_on_selector_all(
            "td", "all => all.map((c) => getComputedStyle(c).fontSize)"
        )
        assert len(sizes) == 2 and all(float(size.removesuffix("px")) >= 24 for size in sizes)
        kernels_come_to(1)
        page.close(run_before_unload=True)
        kernels_come_to(0)
        page.context.close()


def test_a_labs_table_of_measures_can_be_read(browser, tmp_path):
    cell = nbformat.v4.new_code_cell("from bayeslab import labs\nlabs.every_measure()")
    with web.presenter(str(web.write_notebook(tmp_path / "own.ipynb", cell))) as server:
        page = web.new_page(browser)
        next(web.screens(page, server))
        size = page.locator(".bayeslab-readout td").first.evaluate(
            """(cell) => parseFloat(getComputedStyle(cell).fontSize)
                 * cell.getBoundingClientRect().width / cell.offsetWidth"""
        )
        assert size >= 24 and page.evaluate(CLIPPED) == []
        page.context.close()
