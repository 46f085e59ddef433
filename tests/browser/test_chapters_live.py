import numpy as np
import pytest
from playwright.sync_api import expect

from bayeslab.app import course
from tools import browser as web

pytestmark = pytest.mark.slow
STOPS = """(root) => [...root.querySelectorAll("button, select, input")]
  .filter((e) => e.checkVisibility() && !e.disabled)
  .filter((e) => !e.matches(".bayeslab-point ~ .bayeslab-point"))"""


def stale_pixels(lab):
    """How many pixels change much when the whole canvas is painted afresh."""
    patched = lab.image()
    lab.figure.locator("canvas").dispatch_event("contextrestored")
    return (np.abs(np.subtract(patched, lab.image(), dtype=int)) > 100).any(axis=2).sum()


def missed_by_tab(lab):
    stops = lab.root.evaluate_handle(STOPS)
    stops.evaluate(
        "(all) => all.forEach((e) => e.addEventListener('focus', () => (e.reached = 1)))"
    )
    stops.evaluate("([first]) => { first.focus(); first.reached = true }")
    for _ in range(stops.evaluate("(all) => all.length + 8")):
        if lab.root.evaluate("(root) => root.contains(document.activeElement)"):
            lab.page.keyboard.press("Tab")
    return stops.evaluate("(all) => all.filter((e) => !e.reached).map((e) => e.outerHTML)")


@pytest.mark.parametrize("name", [p.name for p in course.notebooks() if p.name[0] != "B"])
def test_every_lab_follows_a_slider_and_a_drag(browser, server, name):
    with web.notebook(web.new_page(browser), server, name) as page:
        labs = web.run_all(page)
        assert labs
        assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
        room = page.locator(".jp-WindowedPanel-outer").first.bounding_box()
        titles = [lab.title() for lab in labs]
        # Each title once, and the reader's own classifier just on a line and in the plane.
        tried = [
            t for t in dict.fromkeys(titles) if t != "Your classifier" or name[:2] in ("01", "06")
        ]
        for lab in (labs[titles.index(title)] for title in tried):
            lab.reveal()
            box, title = lab.root.bounding_box(), lab.title()
            assert box["height"] <= room["height"], f"{title} does not fit 1280 × 720"
            assert lab.root.evaluate("(root) => root.scrollWidth <= root.clientWidth + 1"), title

            assert lab.sliders.count() or lab.handles.count(), title
            for slider in lab.sliders.all()[:1]:
                pixels, numbers = lab.pixels(), lab.numbers()
                lab.drag(slider, 45 * web.way_along(slider), 0, 3)
                assert lab.pixels() != pixels, title
                assert lab.numbers() != numbers, title

            if lab.handles.count():
                pixels, (x, y) = lab.pixels(), web.centre(lab.handles.last)
                middle_x, middle_y = web.centre(lab.figure)
                lab.drag(
                    lab.handles.last, 30 if x < middle_x else -30, 25 if y < middle_y else -25, 3
                )
                assert lab.pixels() != pixels, title
            assert "could not be drawn" not in lab.root.inner_text(), title
            assert stale_pixels(lab) == 0, title
            assert missed_by_tab(lab) == [], title


def test_widgets_work_after_anywidget_has_given_up_waiting_for_them(browser, server):
    name = server.write("slow.ipynb", "from bayeslab import labs\nlabs.your_data()")
    page = web.new_page(browser)
    page.add_init_script(
        """const { timeout } = AbortSignal;
        AbortSignal.timeout = (ms) => timeout.call(AbortSignal, ms === 2000 ? 0 : ms);"""
    )
    with web.notebook(page, server, name):
        lab = web.run_all(page)[0].show()
        numbers = lab.numbers()
        lab.drag(lab.sliders.first, 45, 0)
        assert lab.numbers() != numbers
        expect(page.locator(".bayeslab-workbench")).to_contain_text("5-fold cross-validation")
