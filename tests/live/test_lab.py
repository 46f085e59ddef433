import gc
import weakref

import ipywidgets as widgets
import matplotlib as mpl
import numpy as np
import pytest

from bayeslab import labs
from bayeslab._saving import WIDGET_VIEW
from bayeslab.live import (
    ImpossibleSetting,
    Matrix,
    Points,
    Readout,
    Stepper,
    handle,
    keep,
    lab,
    slider,
)
from tests import drawn
from tests.hand import ask, drag, gesture, message, watched


def make(draw, **options):
    options.setdefault("controls", lambda: {"a": slider("a", 1.0, 0, 2, 0.1)})
    return lab("Test", description="A test.", **options)(draw)


def slope(ax, a):
    ax.plot([0, 1], [0, a])
    ax.set(xlim=(0, 2), ylim=(0, 2))
    handle(ax, 1, a, "end", lambda x, y: {"a": y}, "y")
    if a == 0:
        raise ImpossibleSetting("A flat line has no inverse.")
    return {"inverse": 1 / a / (2 - a)}


def test_a_picture_says_why_a_setting_is_impossible():
    opened = make(slope)(a=0)
    assert b"A flat line has no inverse." in opened.picture("svg")
    opened.set(a=1)
    assert b"flat line" not in opened.picture("svg")


def test_two_copies_are_independent():
    first, second = labs.two_gaussians(), labs.two_gaussians()
    before = second._frame.strokes
    first.set(prior=0.9)
    assert (second.settings["prior"], second._frame.strokes) == (0.5, before)
    assert first.numbers != second.numbers


def test_closing_frees_every_widget_and_the_figure():
    def controls():
        grid = Matrix("m", [[1]], ["r"], ["c"])
        return {
            "a": slider("a", 1, 0, 2),
            "m": grid,
            "s": Stepper("s", 3),
            "p": Points([]),
            "w": widgets.IntText(),
        }

    before = set(widgets.widgets.widget._instances)
    opened = make(lambda ax, **_: None, controls=controls)()
    heavy = [weakref.ref(x) for x in (opened._figure.figure, opened._gestures)]
    opened._repr_mimebundle_()
    opened.close()
    gc.collect()
    assert set(widgets.widgets.widget._instances) <= before
    assert [part() for part in heavy] == [None] * 2
    assert opened.settings["a"] == 1
    with pytest.raises(ValueError, match="closed"):
        opened.set(a=2)


def test_an_impossible_setting_is_explained_and_the_lab_recovers():
    opened = make(slope)()
    sent = watched(opened)
    opened.set(a=0)
    assert sent[-1]["message"] == "A flat line has no inverse."
    assert sent[-1]["handles"]
    opened.set(a=0.5)
    assert sent[-1]["message"] == ""


def test_an_exception_is_shown_and_raised_and_the_lab_recovers():
    opened = make(slope)()
    sent = watched(opened)
    with pytest.raises(ZeroDivisionError):
        opened._panel.controls["a"].value = 2
    assert "division by zero" in sent[-1]["message"]
    opened.set(a=1)
    assert (sent[-1]["message"], opened.numbers) == ("", {"inverse": "1"})


def test_only_changed_strokes_are_sent_again():
    opened = make(slope)()
    sent = watched(opened)
    opened.set(a=1.5)
    assert len(sent[-1]["fresh"]) == 1 < len(sent[-1]["order"])


def test_many_settings_make_one_frame():
    opened = labs.two_gaussians()
    sent = watched(opened)
    gesture(opened, "preset", name="Swamped")
    assert [news["preset"] for news in sent] == ["Equal priors", "Swamped"]


def test_a_repeated_request_is_answered_again_but_acted_on_once():
    opened = make(slope)()
    sent = watched(opened)
    nudge = {"type": "nudge", "name": "end", "dx": 0, "dy": 4}
    for _ in range(3):
        opened._receive(message({"gesture": nudge}, page="other", n=1))
    assert opened.settings == {"a": 1.1}
    assert [news["answered"]["other"] for news in sent[1:]] == [1, 1, 1]


def test_a_drag_lands_on_the_sliders_steps_and_stays_in_its_range():
    opened = make(slope)()
    drag(opened, "end", 1, 0.72)
    assert opened._panel.controls["a"].value == 0.7
    drag(opened, "end", 1, -1000)
    assert opened.settings == {"a": 0}


def test_a_sideways_drag_of_a_handle_that_is_off_the_chart_keeps_its_height():
    def draw(ax, x, y):
        ax.set(xlim=(0, 1), ylim=(0, 1))
        handle(ax, x, y, "high", lambda x, y: {"x": x, "y": y})

    opened = make(draw, controls=lambda: {k: slider(k, 0.5, 0, 5, 0.1) for k in "xy"})(y=4)
    assert watched(opened)[-1]["handles"][0][6] is True  # away
    gesture(opened, "drag", name="high", dx=120, dy=0)
    assert opened.settings == {"x": 0.7, "y": 4}


def test_an_axis_holds_still_under_the_hand_and_is_refitted_after():
    opened, fresh = labs.two_gaussians(prior=0.9), labs.two_gaussians()
    before = drawn.panel(opened).get_ylim()
    ask(opened, set={"prior": 0.5}, held=True)
    assert drawn.panel(opened).get_ylim() == before != drawn.panel(fresh).get_ylim()
    ask(opened, rested=True, held=False)
    assert drawn.panel(opened).get_ylim() == drawn.panel(fresh).get_ylim()


def test_a_control_of_ours_reaches_the_browser_only_if_it_is_shown_by_itself():
    control = slider("a", 1.0, 0, 2)
    assert control.comm is None
    assert control._repr_mimebundle_()[WIDGET_VIEW]["model_id"] == control.comm.comm_id


def test_a_kept_layer_is_drawn_again_only_when_its_arguments_change():
    calls = []

    def layer(ax, height):
        calls.append(height)
        ax.axhline(height)
        return height

    def draw(ax, a):
        ax.set(xlim=(0, 1), ylim=(0, 1 + a))
        return {"kept": keep(ax, layer, int(a))}

    opened = make(draw)()
    opened.set(a=1.5)
    assert opened._frame.strokes == make(draw)(a=1.5)._frame.strokes
    opened.set(a=2)
    assert (calls, opened.numbers) == ([1, 1, 2], {"kept": "2"})


def test_a_slow_number_is_pending_until_the_hand_rests():
    opened = make(lambda ax, a: Readout({"slow": lambda: f"{a:g}"}))()
    sent = watched(opened)
    assert sent[-1]["readout"]["numbers"] == [["slow", "…"]]
    ask(opened, rested=True)
    assert sent[-1]["readout"]["numbers"] == [["slow", "1"]]


def test_ordinary_matplotlib_leaves_nothing_behind_from_frame_to_frame():
    def draw(ax, a):
        ax.plot([0, a], [0, 3 * a], label="line")
        ax.bar([0], [a])
        ax.legend()
        ax.set_title(f"a = {a}")

    def with_colour_bar(ax, a):
        ax.figure.colorbar(ax.imshow(a * np.eye(2)))

    for picture in (draw, with_colour_bar):
        opened = make(picture)(a=2)
        opened.set(a=1.5)
        opened.set(a=1.9)
        fresh = make(picture)(a=1.9)
        assert drawn.panel(opened).viewLim.bounds == drawn.panel(fresh).viewLim.bounds
        assert [s.style[:3] for s in opened._frame.strokes if s.kind == "path"] == [
            s.style[:3] for s in fresh._frame.strokes if s.kind == "path"
        ]


def test_the_readers_matplotlib_settings_are_left_alone():
    with mpl.rc_context({"font.size": 30}):
        styled = make(slope)()
        assert mpl.rcParams["font.size"] == 30
    assert styled._frame.strokes == make(slope)()._frame.strokes


def test_points_are_added_moved_relabelled_and_removed():
    def draw(ax, points):
        ax.set(xlim=(0, 10), ylim=(0, 10))

    opened = make(draw, controls=lambda: {"points": Points([(1, 1, 0)])})()

    def after(kind, at=(0, 0), **details):
        x, y = drawn.panel(opened).transData.transform(at)
        gesture(opened, kind, x=x, y=y, tool=0, **details)
        return opened.settings["points"]

    assert after("click", (4, 5)) == ((1, 1, 0), (4, 5, 0))
    assert after("click", (-3, 5)) == ((1, 1, 0), (4, 5, 0))
    drag(opened, "point 1", 2, 3)
    assert after("edit", name="point 2", action="relabel") == ((2, 3, 0), (4, 5, 1))
    assert after("edit", name="point 1", action="remove") == ((4, 5, 1),)
    assert after("drag", name="point 2", dx=9, dy=9) == ((4, 5, 1),)
    assert after("edit", action="remove") == ()
    assert after("edit", action="add") == ((5, 5, 0),)
    opened.set(points=[(1, 1, 0)] * 300)
    sent = watched(opened)
    assert len(after("click", (4, 5))) == 300
    assert sent[-1]["message"] == "A lab holds at most 300 points. Remove one first."


def test_a_slider_whose_end_depends_on_another_setting():
    opened = make(
        lambda ax, n, step: None,
        controls=lambda: {"n": slider("n", 5, 1, 50), "step": Stepper("step", 5)},
        ranges=lambda settings: {"step": (0, settings["n"])},
    )(step=40, n=45)
    assert opened.settings == {"n": 45, "step": 40}
    opened.set(n=10)
    assert opened.settings == {"n": 10, "step": 10}


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"prior": 2}, ValueError, "prior cannot be 2: it takes a number from 0.0001 to 0.9999"),
        ({"prior": "high"}, ValueError, "prior cannot be 'high'"),
        ({"prior": "0.9"}, ValueError, "prior cannot be '0.9'"),
        ({"prior": float("nan")}, ValueError, "prior cannot be nan"),
        ({"rival": "Emperor"}, ValueError, "choose from.*Gentoo"),
        ({"prio": 0.5}, TypeError, "no setting 'prio'.*prior"),
    ],
)
def test_a_bad_setting_is_refused_and_changes_nothing(settings, error, message):
    opened = labs.penguin_flippers("Adelie or Chinstrap")
    before = opened.settings
    with pytest.raises(error, match=message):
        opened.set(**{"rival": "Gentoo", **settings})
    assert opened.settings == before


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_a_download_does_not_disturb_the_next_frame(kind, start):
    opened = labs.two_gaussians()
    before = opened._frame.strokes
    assert opened.picture(kind).startswith(start)
    opened.set()
    assert opened._frame.strokes == before
