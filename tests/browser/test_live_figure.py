"""The parts of a lab that only a real page can show."""

import io
import re

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from bayeslab import labs
from bayeslab._saving import WIDGET_VIEW
from tests.reference import ROOT
from tools import browser as web

pytestmark = pytest.mark.slow
TWO_GAUSSIANS = "from bayeslab import labs\nlabs.two_gaussians()"
EVERY_KIND_OF_STROKE = r"""
import ipywidgets as widgets
import numpy as np
from matplotlib.patches import Circle
from bayeslab.live import Points, lab, slider

def controls():
    voice = widgets.ToggleButtons(options=["soft", "loud"])
    return {"a": widgets.IntSlider(1, 0, 3), "points": Points([]), "voice": voice}

@lab("Strokes", description="", controls=controls)
def strokes(ax, a, points, voice):
    ax.set(xlim=(0, 4), ylim=(0, 4), xlabel=r"$\sqrt{x_1}$", ylabel="turned")
    picture = ax.imshow([[0, 1], [2, 3]], extent=(0, 2, 2, 4), aspect="auto")
    picture.set_clip_path(Circle((1, 3), 0.9, transform=ax.transData))
    ax.plot([-1, 5], [0, 2], "--", lw=5)
    ax.fill_between([2, 4], 2.5, 3.5, hatch="//", alpha=0.4)
    ax.scatter([1, 2, 3], [1.6, 0.4, 2], c=[0, 1, 2], s=[200, 400, 600], marker="^")
    return {"<b>inverse</b>": 1 / (2 - a), "count": len(points), "voice": voice}

strokes()
"""


@pytest.fixture(scope="module")
def opened(browser, server):
    manual = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n([^`]*@lab.*?)```", manual, re.DOTALL)[1]
    name = server.write(
        "figure.ipynb",
        TWO_GAUSSIANS,
        EVERY_KIND_OF_STROKE,
        example,
        "labs.step_by_step()",
        "labs.o_rings()",
    )
    page = web.new_page(browser, device_scale_factor=2, has_touch=True)
    with web.notebook(page, server, name):
        yield web.run_all(page)


@pytest.fixture
def lab(opened):
    opened[0].show().click("↺ Reset")
    return opened[0]


def test_the_canvas_matches_aggs_picture_and_is_sharp(opened):
    names = {}
    exec(EVERY_KIND_OF_STROKE, names)
    for shown, twin in zip(opened, [labs.two_gaussians(), names["strokes"]()], strict=False):
        shown.show().click("↺ Reset")
        painted = shown.image()
        assert painted.width == pytest.approx(2 * shown.figure.bounding_box()["width"], abs=1)
        agg = Image.open(io.BytesIO(twin.picture())).resize(painted.size, Image.LANCZOS)
        blurred = [p.convert("RGB").filter(ImageFilter.GaussianBlur(4)) for p in (painted, agg)]
        difference = np.abs(np.subtract(*blurred, dtype=float))
        assert difference.mean() < 1
        assert difference.max() < 45


def test_a_long_drag_ends_on_the_last_value_and_the_page_holds_still(lab):
    box = lab.root.bounding_box()
    lab.drag(lab.sliders.first, 200, 0, steps=60)
    assert lab.boxes()[0] == "0.99"
    assert "× 0.99 /" in lab.numbers()
    assert lab.root.bounding_box() == box


def test_frames_leave_the_kernel_idle_but_a_cell_still_makes_it_busy(lab):
    lab.page.evaluate(
        """() => { window.statuses = [];
        jupyterapp.shell.currentWidget.sessionContext.statusChanged.connect(
          (_, status) => statuses.push(status)); }"""
    )
    lab.drag(lab.sliders.first, 40, 0)
    lab.drag(lab.handles.first, -40, 0)
    assert lab.page.evaluate("statuses") == []
    lab.page.evaluate(
        """async () => { const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
        await kernel.requestExecute({ code: "1" }).done; }"""
    )
    assert lab.page.evaluate("statuses") == ["busy", "idle"]


def test_a_handle_follows_the_keyboard_and_a_finger_in_step_with_its_slider(lab):
    probe = lab.root.get_by_role("button", name="probe x")
    lab.after(lambda: probe.press("ArrowRight"))
    assert lab.boxes()[-1] == "1.6"

    (x, y), touch = web.centre(probe), lab.page.context.new_cdp_session(lab.page)

    def swipe():
        for kind, dx in [("touchStart", 0), ("touchMove", -30), ("touchMove", -60)]:
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x + dx, "y": y}]}
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    lab.after(swipe)
    assert web.centre(probe)[0] == pytest.approx(x - 60, abs=3)
    assert float(lab.boxes()[-1].replace("−", "-")) < 0.5


def test_points_by_mouse_and_keyboard(opened):
    lab = opened[1].show()
    lab.after(lambda: lab.page.mouse.click(*web.centre(lab.figure)))
    lab.after(lambda: lab.page.keyboard.press("a"))
    expect(lab.handles).to_have_count(2)
    lab.after(lambda: lab.page.keyboard.press("Delete"))
    lab.root.get_by_role("button", name="remove", exact=True).click()
    lab.after(lab.handles.first.click)
    expect(lab.handles).to_have_count(0)
    lab.after(lambda: lab.page.keyboard.press("a"))
    expect(lab.handles).to_be_focused()


def test_a_stroke_on_the_pad_starts_wherever_it_is_pressed(browser, server):
    file = server.write("pad.ipynb", "from bayeslab import labs\nlabs.draw_a_digit('Blank')")
    with web.notebook(web.new_page(browser), server, file) as page:
        lab = web.run_all(page)[0].show()
        box = lab.figure.bounding_box()
        x, top, bottom = (
            box["x"] + 0.27 * box["width"],
            box["y"] + 55,
            box["y"] + 0.85 * box["height"],
        )
        page.mouse.move(x, top)
        page.mouse.down()
        page.mouse.move(x, bottom, steps=8)
        page.mouse.up()
        assert "most probable\n1, at" in lab.numbers()
        assert web.centre(lab.handles.first) == pytest.approx((x, bottom), abs=5)


def test_a_key_moves_a_logarithmic_slider_among_small_whole_numbers(browser, server):
    file = server.write("lucky.ipynb", "from bayeslab import labs\nlabs.lucky_winner()")
    with web.notebook(web.new_page(browser), server, file) as page:
        lab = web.run_all(page)[0].show()
        for key, tried in [("Right", "2"), ("Right", "3"), ("Left", "2"), ("Left", "1")]:
            lab.sliders.first.press(f"Arrow{key}")
            assert lab.at_rest().boxes() == [tried]


def test_a_click_takes_the_nearest_point(opened):
    lab = opened[4].show()
    lab.root.get_by_role("button", name="remove", exact=True).click()
    lab.after(lambda: lab.page.mouse.click(*web.centre(lab.handles.first)))
    first = labs.o_rings().settings["points"]
    assert repr(first[1:]) in lab.root.locator(".bayeslab-code").input_value()


def test_a_typed_value_is_taken_as_it_is_or_refused_beside_its_box(lab):
    box, row = lab.root.get_by_role("textbox", name="prior"), lab.root.locator("fieldset").first
    box.click()
    box.press_sequentially("1/3")
    lab.after(lambda: box.press("Enter"))
    numbers = lab.numbers()
    assert labs.two_gaussians(prior=1 / 3).numbers["thresholds"] in numbers
    box.fill("9")
    box.press("Tab")
    expect(row.get_by_role("alert")).to_contain_text("“9” is outside the range")
    assert (lab.boxes()[0], lab.numbers()) == ("0.333333", numbers)


def test_a_widget_that_the_view_does_not_know_is_shown_as_itself(opened):
    lab = opened[1].show()
    lab.after(lab.root.get_by_role("button", name="loud").click)
    assert "loud" in lab.numbers()


def test_an_exception_shows_in_the_lab_which_recovers(opened):
    lab = opened[1].show()
    lab.after(lambda: lab.sliders.first.press("ArrowRight"))
    expect(lab.root.locator(".bayeslab-message")).to_contain_text("division by zero")
    lab.after(lambda: lab.sliders.first.press("ArrowRight"))
    expect(lab.root.locator(".bayeslab-message")).to_be_hidden()
    assert "<b>inverse</b>" in lab.numbers()


def test_the_lab_in_the_teaching_guide_works(opened):
    lab = opened[2].show()
    numbers = lab.numbers()
    lab.drag(lab.handles.first, 40, 0)
    assert lab.numbers() != numbers


def test_play_runs_the_perceptron_to_its_end_and_back_steps_once(opened):
    lab = opened[3].show()
    lab.root.get_by_role("button", name="Play").click()
    expect(lab.root.locator(".bayeslab-caption")).to_contain_text("Every margin is positive")
    last = int(lab.boxes()[0])
    lab.click("‹ Back")
    assert int(lab.boxes()[0]) == last - 1
    assert "Next:" in lab.numbers()
    assert lab.root.get_by_role("slider", name="updates").count() == 1
    lab.click("Narrow gap")
    lab.root.get_by_role("button", name="Play").click()
    lab.root.get_by_role("button", name="Reset").click()
    lab.page.wait_for_timeout(1200)
    assert lab.at_rest().boxes() == ["1"]


def test_hide_the_answer_and_take_the_line_of_python(lab):
    lab.after(lambda: lab.sliders.first.press("ArrowRight"))
    pixels = lab.pixels()
    lab.click("Hide answer")
    assert not re.search(r"\d", lab.numbers())
    assert lab.pixels() != pixels
    lab.root.get_by_role("button", name="Python").click()
    line = "from bayeslab import labs; labs.two_gaussians(prior=0.51, hide_answer=True)"
    expect(lab.root.locator(".bayeslab-code")).to_have_value(line)
    lab.click("Show answer")
    expect(lab.root.locator(".bayeslab-code")).to_have_value(re.compile(r"0\.51\)$"))
    lab.root.get_by_role("button", name="Python").click()
    assert lab.pixels() == pixels


@pytest.mark.parametrize(
    ("kind", "start"), [("PNG", b"\x89PNG"), ("SVG", b"<?xml"), ("PDF", b"%PDF")]
)
def test_downloads(lab, kind, start):
    with lab.page.expect_download() as download:
        lab.root.get_by_role("button", name=kind).click()
    assert download.value.suggested_filename == f"two_gaussians.{kind.lower()}"
    assert download.value.path().read_bytes().startswith(start)


def test_full_screen_magnifies_the_lab_and_it_stays_live(lab):
    width = lab.figure.bounding_box()["width"]
    lab.root.get_by_role("button", name="Full screen").click()
    expect(lab.root).to_have_class(re.compile("bayeslab-magnified"))
    assert lab.figure.bounding_box()["width"] > 1.2 * width
    probe = lab.root.get_by_role("button", name="probe x")
    x = web.centre(probe)[0]
    lab.drag(probe, -100, 0)
    assert web.centre(probe)[0] == pytest.approx(x - 100, abs=4)
    lab.root.get_by_role("button", name="Full screen").click()
    expect(lab.root).not_to_have_class(re.compile("bayeslab-magnified"))


def test_a_narrow_window_stacks_the_lab(lab):
    lab.page.set_viewport_size({"width": 820, "height": 720})
    figure, slider = lab.show().figure.bounding_box(), lab.sliders.first.bounding_box()
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    assert slider["y"] > figure["y"] + figure["height"]
    assert figure["x"] + figure["width"] <= 820


def test_rerunning_leaks_no_widget_and_a_saved_lab_reopens_as_its_picture(browser, server):
    count = "import ipywidgets\nprint(len(ipywidgets.widgets.widget._instances))"
    name = server.write("saved.ipynb", TWO_GAUSSIANS, count)
    with web.notebook(web.new_page(browser), server, name) as page:
        counts = set()
        for _ in range(3):
            web.run_all(page)
            counts.add(page.locator(".jp-RenderedText").last.inner_text())
        assert len(counts) == 1
        web.command(page, "docmanager:save")
    assert WIDGET_VIEW not in (server.folder / name).read_text(encoding="utf-8")
    with web.notebook(web.new_page(browser), server, name) as page:
        expect(page.locator(".jp-RenderedImage img")).to_be_visible()
        assert "model not found" not in page.inner_text("body")
