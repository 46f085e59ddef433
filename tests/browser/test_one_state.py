"""Whatever happens to the link or the kernel, a lab tells the truth, and catches up if it can."""

import math
import random
import time

import numpy as np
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


def edit_points(lab, rng, wait):
    """Clicks, drags and keys, aimed at where the points were when the hand last paused."""
    mouse, keyboard = lab.page.mouse, lab.page.keyboard

    def tool(name):
        lab.root.locator(".bayeslab-points button", has_text=name).first.click()

    for _ in range(3):
        points = lab.at_rest().root.locator(".bayeslab-point").all()
        places = [web.centre(each) for each in points]
        # Where two overlap, a second click would rightly reach the one beneath.
        alone = [p for p in places if sum(math.dist(p, q) < 30 for q in places) == 1]
        for x, y in rng.sample(alone, min(3, len(alone))):
            kind = rng.choice(["remove", "relabel", "drag", "keys", "keys"])
            tool(kind if kind in ("remove", "relabel") else "add")
            mouse.click(x, y)
            wait()
            if kind == "drag":
                mouse.down()
                mouse.move(x + rng.randint(-9, 9), y + rng.randint(5, 9), steps=5)
                mouse.up()
            elif kind == "keys":
                break
            else:
                mouse.click(x, y)
            wait()
        for key in ["a", *rng.choices(["a", "l", "n", "Delete", "ArrowUp", "ArrowLeft"], k=7)]:
            keyboard.press(key)
            wait()
        tool("add")
        box = lab.figure.bounding_box()
        place = box["x"] + rng.uniform(100, 250), box["y"] + rng.uniform(60, 250)
        for _ in range(2):
            mouse.click(*place)
            wait()


def write_an_eight(lab, rng, wait):
    lab.click("Blank")
    mouse, box = lab.page.mouse, lab.figure.bounding_box()
    x, y = box["x"] + 0.26 * box["width"], box["y"] + 0.5 * box["height"]
    mouse.move(x, y)
    mouse.down()
    for t in np.linspace(0, 2 * np.pi, 25):
        mouse.move(x + 60 * np.sin(2 * t) + rng.uniform(-2, 2), y - 135 * np.sin(t))
    mouse.up()
    wait()
    before = lab.pixels()
    mouse.click(x + 115, y)
    assert lab.at_rest().pixels() != before


@pytest.mark.parametrize(
    ("call", "hand", "setting"),
    [
        ("step_by_step('Wide gap')", edit_points, "points"),
        ("draw_a_digit()", write_an_eight, "ink"),
    ],
    ids=["points", "ink"],
)
def test_gestures_mean_the_same_with_and_without_delay(browser, server, call, hand, setting):
    file, results = server.write(f"{setting}.ipynb", OPEN.format(call)), []
    for delay in (0, 200):
        with (
            relayed(server, delay) as link,
            web.notebook(web.new_page(browser), link.server, file) as page,
        ):
            lab = web.run_all(page)[0].show()
            opening = in_kernel(page, f"lab.settings[{setting!r}]")
            hand(lab, random.Random(4), (lambda: None) if delay else lab.at_rest)
            results.append(in_kernel(lab.at_rest().page, f"lab.settings[{setting!r}]"))
    assert results[0] == results[1] != opening


SLOW = """
import time
from bayeslab import live
drawn = []
@live.lab("Slow", description="A ring.")
def slow(ax, x=live.slider("x", 0.1, 0, 1, 0.001)):
    drawn.append(x)
    time.sleep(0.5 * (x > 0.3))
    ax.set(xlim=(0, 1), ylim=(0, 1))
    live.handle(ax, x, 0.5, "ring", lambda x, y: {"x": min(x, 0.6)}, along="x")
slow()"""


def test_a_ring_stays_under_the_pointer_and_nothing_queues_when_a_lab_turns_slow(browser, server):
    with (
        relayed(server, 200) as link,
        web.notebook(web.new_page(browser), link.server, server.write("slow.ipynb", SLOW)) as page,
    ):
        lab = web.run_all(page)[0].show().at_rest()
        lab.after(lambda: lab.sliders.first.press("ArrowRight"))  # it learns how slow the link is
        ring, width = lab.handles.first, lab.figure.bounding_box()["width"]
        x, y = web.centre(ring)
        page.mouse.move(x, y)
        page.mouse.down()
        started = time.monotonic()
        page.mouse.move(x + 0.7 * width, y + 30, steps=50)
        seconds = time.monotonic() - started
        assert web.centre(ring) == pytest.approx((x + 0.7 * width, y), abs=1.5)
        page.mouse.up()
        assert lab.at_rest().boxes() == ["0.600"] and web.centre(ring)[0] < x + 0.55 * width
        assert int(in_kernel(page, "sum(x > 0.3 for x in drawn)")) <= 2 + seconds / 0.5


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
        expect(words).to_contain_text("Run All")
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


BUILD = """
from bayeslab import labs
cut = 54
def classify(x, density1, density2, prior1):
    return (x > cut).astype(int)
labs.your_classifier("1.build", classify)"""


def test_frames_of_the_readers_classifier_are_forgotten_when_a_cell_runs(browser, server):
    with web.notebook(web.new_page(browser), server, server.write("own.ipynb", BUILD)) as page:
        lab = web.run_all(page)[0].show()
        slider = lab.at_rest().sliders.first
        lab.after(lambda: slider.press("ArrowRight"))
        shown = lab.pixels()
        assert slider.evaluate(PRESS, "ArrowLeft")[1] != shown  # a kept frame
        shown = lab.at_rest().pixels()
        slider.blur()
        in_kernel(page, "1")  # what was asked ahead has now come
        page.evaluate(
            """jupyterapp.shell.currentWidget.sessionContext.session.kernel
            .requestExecute({ code: "cut = 70" }).done.then(() => null)"""
        )
        assert slider.evaluate(PRESS, "ArrowRight")[1] == shown != lab.at_rest().pixels()


def test_a_lab_that_another_tab_has_run_again_says_so(browser, server):
    file = server.write("tabs.ipynb", OPEN.format("two_gaussians()"))
    with web.notebook(web.new_page(browser), server, file) as page:
        for _ in range(2):
            web.run_all(page)[0].at_rest()
        expect(page.get_by_text("This lab was closed")).to_have_count(0)
        other = web.new_page(browser)
        other.goto(f"{server.url}/lab/workspaces/second/tree/{file}?token={server.token}")
        web.wait_for_kernel(other)
        web.run_all(other)
        other.context.close()
        expect(page.get_by_text("This lab was closed")).to_be_visible()
        web.run_all(page)[0].at_rest()
        expect(page.get_by_text("This lab was closed")).to_have_count(0)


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
