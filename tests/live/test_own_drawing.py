"""A reader's own lab shows what matplotlib would draw, whatever came before."""

from threading import Thread

import ipywidgets as widgets
import matplotlib as mpl
import numpy as np
import pytest

from bayeslab import live
from bayeslab.live import lab, slider
from bayeslab.plots.style import RC
from tests.hand import watched

Z = np.arange(12.0).reshape(3, 4)


def opened(draw, projection=None, **settings):
    def panels(figure):
        return figure.add_subplot(projection=projection)

    def controls():
        return {"k": slider("k", 0, 0, 3)}

    return lab("Own", description="", controls=controls, panels=panels)(draw)(**settings)


@pytest.mark.parametrize(
    "change",
    [
        lambda ax, k: ax.invert_yaxis(),
        lambda ax, k: k == 1 and ax.set_yscale("log"),
        lambda ax, k: k == 1 and ax.grid(),
        lambda ax, k: ax.set_facecolor(["white", "pink", "wheat"][k]),
    ],
)
def test_a_frame_does_not_depend_on_the_frames_before_it(change):
    def draw(ax, k):
        ax.plot([1, 2], [1, 30])
        change(ax, k)

    moved, fresh = opened(draw), opened(draw, k=2)
    moved.set(k=1)
    moved.set(k=2)
    assert moved._frame.strokes == fresh._frame.strokes
    moved.close()
    fresh.close()


@pytest.mark.parametrize(
    ("projection", "picture"),
    [
        ("3d", lambda ax, k: ax.plot([0, 1], [0, k], [0, 1])),
        ("polar", lambda ax, k: ax.set_thetamax(90 + 30 * k)),
        (None, lambda ax, k: ax.pcolormesh(Z ** (k + 1))),
        (None, lambda ax, k: ax.pcolormesh(Z ** (k + 1), shading="gouraud")),
    ],
)
def test_what_strokes_cannot_draw_goes_as_an_image(projection, picture):
    def draw(ax, k):
        picture(ax, k)

    own = opened(draw, projection)
    before = own._frame.strokes
    own.set(k=1)
    assert [stroke.kind for stroke in own._frame.strokes] == ["image"]
    assert own._frame.strokes != before
    own.close()


def test_another_thread_keeps_the_readers_style_while_a_lab_draws():
    seen = []

    def draw(ax, k):
        other = Thread(target=lambda: seen.append(mpl.rcParams["font.size"]))
        other.start()
        other.join()
        seen.append(mpl.rcParams["font.size"])

    with mpl.rc_context({"font.size": 31}):
        opened(draw).close()
    assert seen[:2] == [31, RC["font.size"]]


def test_controls_may_stand_as_defaults_and_each_open_lab_has_its_own():
    @live.lab("Line", repeatable=True)
    def line(
        ax,
        slope=live.slider("slope", 1.0, 0, 2, 0.1, limits=(0, 9)),
        kind=widgets.Dropdown(options=[("solid", "-"), ("dotted", ":")], value=":"),
        height=widgets.FloatSlider(500, min=400, max=600),
        colour="k",
    ):
        """A line
        through the origin."""
        ax.plot([0, 1], [0, slope], kind, color=colour)

    first, second = line(), line(slope=7)
    first.set(kind="-")
    assert first.settings == {"slope": 1, "kind": "-", "height": 500}
    assert second.settings == {"slope": 7, "kind": ":", "height": 500}
    assert first.about["description"] == "A line through the origin."
    assert dict(first._panel.looks())["slope"]["track"] == (0, 2)
    assert watched(first)[-1]["repeatable"]
    with pytest.raises(TypeError, match="docstring"):
        live.lab("Bare")(lambda ax: None)
