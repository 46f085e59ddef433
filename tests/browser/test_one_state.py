"""Whatever happens to the link or the kernel, a lab tells the truth, and catches up if it can."""

import random

import pytest
from playwright.sync_api import expect

from bayeslab import labs
from tools import browser as web
from tools.relay import relayed

OPEN = "from bayeslab import labs\nlab = labs.{}\nlab"
pytestmark = pytest.mark.slow


def page_that_may_be_cut(browser):
    """Whenever one of its polls fails, JupyterLab covers the page with a dialog. Close it."""
    page = web.new_page(browser)
    dialog = page.locator(".jp-Dialog", has_text="Server Connection Error")
    page.add_locator_handler(dialog, lambda: dialog.locator(".jp-Dialog-button").click())
    return page


def in_kernel(page, expression):
    return page.evaluate(
        """async (asked) => {
        const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
        const request = { code: "", user_expressions: { asked } };
        const { content } = await kernel.requestExecute(request).done;
        return content.user_expressions.asked.data["text/plain"]; }""",
        expression,
    )


def assert_true_to_the_kernel(lab, name):
    """The page against a lab that is opened afresh at the kernel's settings."""
    shown = lab.numbers()
    fresh = getattr(labs, name)(**eval(in_kernel(lab.page, "lab.settings")))
    assert lab.root.locator("dd").all_inner_texts() == [*fresh.numbers.values()]
    assert (
        fresh._frame.readout.caption.split()
        == lab.root.locator(".bayeslab-caption").inner_text().split()
    )
    values = [look["value"] for _, look in fresh._panel.looks() if "track" in look]
    assert [float(box.replace("−", "-")) for box in lab.boxes()] == pytest.approx(values)
    places = lab.handles.evaluate_all("(all) => all.map((g) => [g.dataset.name, g.place])")
    wanted = {name: {"x": x, "y": y} for name, x, y, *_ in fresh._gestures.places()}
    assert dict(places) == {name: pytest.approx(at, abs=1) for name, at in wanted.items()}
    assert lab.numbers() == shown


def random_gesture(lab, rng):
    mouse, pick = lab.page.mouse, lambda things: things.nth(rng.randrange(things.count()))
    kind = rng.choice(["key", "preset", "slide", "drag", "click", "button", "tick"])
    if kind == "key":
        pick(lab.sliders).press(rng.choice(["ArrowLeft", "ArrowRight", "End", "Home"]))
    elif kind == "preset":
        pick(lab.presets).click()
    elif kind in ("slide", "drag"):
        # All in one step, since a frame may replace them at any moment.
        things = lab.sliders if kind == "slide" else lab.handles
        box = rng.choice(things.evaluate_all("(all) => all.map((e) => e.getBoundingClientRect())"))
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        mouse.move(x, y)
        mouse.down()
        mouse.move(x + rng.uniform(-60, 60), y + rng.uniform(-40, 40), steps=4)
        mouse.up()
    elif kind == "click":
        lab.figure.click(
            position={"x": rng.uniform(80, 250), "y": rng.uniform(80, 250)}, force=True
        )
    else:
        things = lab.root.locator(
            ".bayeslab-stepper button" if kind == "button" else "[type=checkbox]"
        )
        if things.count():
            pick(things).click()


@pytest.mark.parametrize(
    ("name", "seed"), [("two_gaussians", 1), ("step_by_step", 2), ("in_the_plane", 3)]
)
def test_random_gestures_over_a_slow_link_that_is_cut(browser, server, name, seed):
    rng, file = random.Random(seed), server.write(f"{name}.ipynb", OPEN.format(f"{name}()"))
    with (
        relayed(server, 150) as link,
        web.notebook(page_that_may_be_cut(browser), link.server, file) as page,
    ):
        lab = web.run_all(page)[0].show()
        for trouble in (None, link.cut, lambda: setattr(link, "lossy", True)):
            for _ in range(10):
                random_gesture(lab, rng)
            if trouble:
                trouble()
                for _ in range(4):
                    random_gesture(lab, rng)
                lab.presets.first.click()
                expect(lab.root.locator(".bayeslab-trouble")).to_be_visible()
                expect(lab.root).not_to_have_attribute("data-state", "live")
                link.mend()
            expect(lab.root.get_by_role("button", name="Pause")).to_have_count(0, timeout=60_000)
            assert_true_to_the_kernel(lab, name)


def test_a_long_cell_a_second_tab_a_moved_cell_and_a_restart(browser, server):
    file = server.write("life.ipynb", OPEN.format("two_gaussians()"), "1", "lab")
    with web.notebook(web.new_page(browser), server, file) as page:
        lab = web.run_all(page)[0].show()
        words = lab.root.locator(".bayeslab-trouble")
        page.evaluate(
            """void jupyterapp.shell.currentWidget.sessionContext.session.kernel
            .requestExecute({ code: "import time; time.sleep(4); lab.set(mean1=-1)" })"""
        )
        lab.sliders.first.press("ArrowRight")
        expect(words).to_contain_text("busy with a cell")
        assert lab.at_rest().boxes()[:2] == ["0.51", "−1.0"]

        other = web.new_page(browser)
        other.goto(f"{server.url}/lab/workspaces/other/tree/{file}?token={server.token}")
        web.wait_for_kernel(other)
        other.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 2")
        web.command(other, "notebook:run-cell")
        twin = web.LabOnPage(other.locator(".bayeslab-lab")).show()
        lab.after(lambda: twin.click("Swamped"))
        twin.after(lambda: lab.sliders.first.press("ArrowLeft"))
        assert (twin.numbers(), twin.boxes()) == (lab.numbers(), lab.boxes())
        other.context.close()

        page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 0")
        for step in ("cut-cell", "undo-cell-action", "move-cursor-down", "run-cell"):
            web.command(page, f"notebook:{step}")
        lab.show().click("Same centre")
        assert_true_to_the_kernel(lab, "two_gaussians")

        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(lab.root).to_have_attribute("data-state", "offline")
        expect(words).to_contain_text("Run its cell again")
        web.wait_for_kernel(page)
        assert "0.5" in web.run_all(page)[0].at_rest().boxes()[0]


OWN = """
from bayeslab import live
@live.lab("Own", description="A line.", controls=lambda: {"a": live.slider("a", 1, 0, 9)})
def own(ax, a):
    return {"product": a * factor}
factor = 2
own()"""
# Returns what is shown at once, in the very task of the key press: no kernel can have answered.
PRESS = """(slider, key) => {
    slider.dispatchEvent(new KeyboardEvent("keydown", { key }));
    const root = slider.closest(".bayeslab-lab");
    return [root.querySelector("dd").textContent, root.querySelector("canvas").toDataURL()]; }"""


def test_the_page_shows_the_next_step_by_itself_but_never_for_a_readers_own_lab(browser, server):
    file = server.write("ahead.ipynb", OPEN.format("two_gaussians()"), OWN)
    with web.notebook(web.new_page(browser), server, file) as page:
        stock, own = web.run_all(page)
        slider, opening = stock.show().sliders.first, stock.at_rest().pixels()
        page.evaluate(
            """jupyterapp.shell.currentWidget.sessionContext.session.kernel.iopubMessage.connect(
            (_, { content }) => content.data?.content?.ahead && (window.ahead = -~window.ahead))"""
        )
        slider.focus()
        page.wait_for_function("window.ahead == 5")
        assert in_kernel(page, "lab.settings['prior']") == "0.5"
        frame = int(stock.figure.get_attribute("data-frame"))
        number, pixels = slider.evaluate(PRESS, "ArrowRight")
        assert number == next(iter(labs.two_gaussians(prior=0.51).numbers.values()))
        assert opening != pixels == stock.at_rest().pixels()
        assert int(stock.figure.get_attribute("data-frame")) == frame + 1
        assert_true_to_the_kernel(stock, "two_gaussians")

        own.show().after(lambda: own.sliders.first.press("ArrowRight"))
        in_kernel(page, "(factor := 10)")
        assert own.sliders.first.evaluate(PRESS, "ArrowLeft")[0] == "4"
        assert own.at_rest().root.locator("dd").inner_text() == "10"


def test_an_upload_outlives_a_cut(browser, server, tmp_path):
    rows = (f"{i % 13},{i % 17},{'padding ' * 40},{'ab'[i % 2]}\n" for i in range(9000))
    (path := tmp_path / "large.csv").write_text("u,v,remark,y\n" + "".join(rows))
    file = server.write("cut.ipynb", OPEN.format("your_data('iris')"))
    with (
        relayed(server, 200) as link,
        web.notebook(page_that_may_be_cut(browser), link.server, file) as page,
    ):
        web.run_all(page)
        page.locator("[type=file]").set_input_files(path)
        expect(page.locator(".bayeslab-chooser")).to_contain_text("Uploading")
        link.cut()
        expect(page.locator(".bayeslab-chooser")).to_contain_text("connection to Jupyter is lost")
        link.mend()
        expect(page.locator(".bayeslab-notes")).to_contain_text(
            "9,000 rows", timeout=web.PATIENCE_MS
        )
