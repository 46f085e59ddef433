"""What a lab shows is true: nothing is rounded to a step, misplaced, or given away."""

import io
import shutil
import subprocess
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image, ImageFilter
from scipy.stats import norm

from bayeslab import LDA, labs
from bayeslab.chapters.ch06_lda_and_qda.labs.penguins_and_wine import _Split
from bayeslab.live.layers import artists_of
from bayeslab.plots.style import ANSWER
from tests import drawn
from tests.programs import require


def texts(ax):
    return [artist.get_text() for artist in artists_of(ax) if hasattr(artist, "get_text")]


def test_a_setting_between_steps_is_used_as_given():
    lab = labs.two_gaussians(prior=0.333, mean2=2.04, sigma1=1.02)
    x = np.linspace(-12, 14, 200_001)
    error = np.trapezoid(np.minimum(0.333 * norm.pdf(x, 0, 1.02), 0.667 * norm.pdf(x, 2.04)), x)
    assert drawn.as_number(lab.numbers["error Pₑ"]) == pytest.approx(error, abs=5e-5)
    assert labs.line_to_conic(angle1=67.5).settings["angle1"] == 67.5

    X, y, training = _Split("wine", True, 15, 1).rows()
    fitted = LDA(shrinkage=0.024).fit(X[training], y[training])
    belief = fitted.predict_proba(X)[np.arange(len(y)), y][~training].mean()
    lab = labs.penguins_and_wine(data="wine", all_features=True, shrinkage=0.024)
    assert lab.numbers["held-out mean P(truth | x)"] == f"{belief:.3f}"


def test_the_losses_of_the_exercises_are_in_range():
    lab = labs.costly_mistakes(loss12=2, loss21=30, prior=0.75)
    assert drawn.as_number(lab.numbers["threshold"]) == pytest.approx(0.5 + np.log(0.2) / 2, 1e-3)
    assert labs.edit_the_loss(reject=True, reject_cost=40).numbers["rejected"].startswith("0.00")


@pytest.mark.parametrize("lab", [labs.costly_mistakes, labs.cancer_diagnosis])
def test_no_handle_marks_a_hidden_threshold(lab):
    assert "threshold" in lab()._gestures.handles
    assert "threshold" not in lab(hide_answer=True)._gestures.handles


def test_a_fitted_curve_is_hidden_but_the_readers_own_is_not():
    for preset, gid in [("Far fail", ANSWER), ("Gentle", None)]:
        assert drawn.labelled(drawn.panel(labs.fit_by_hand(preset)), "sigmoid")[""].get_gid() == gid


def test_each_piled_point_has_its_handle_on_it():
    lab = labs.o_rings()
    dots = np.vstack([a.get_xydata() for a in drawn.labelled(drawn.panel(lab), "class").values()])
    handles = {each.point for each in lab._gestures.handles.values() if each.index is not None}
    assert handles == set(map(tuple, dots))
    assert len(handles) == 23


def test_what_is_off_the_chart_is_announced_and_not_misplaced():
    chart = drawn.panel(labs.lda_or_qda(n=8, sample=3), 2)
    assert list(drawn.labelled(chart, "mark")) == ["LDA"]
    assert "QDA 40.7\u00a0%" in texts(chart)
    steep = labs.fit_by_hand(points=[(1, 0, 0), (2, 0, 0), (2.2, 0, 0), (2.1, 1, 1), (2.3, 1, 1)])
    assert "off the map" in repr(steep)
    assert "least L" in texts(drawn.panel(steep, 1))


def test_a_conic_keeps_the_digits_of_its_small_terms():
    lab = labs.line_to_conic("Circle", length1=2.9, width1=2.9, length2=3, width2=3)
    assert f"{(2.9**-2 - 3**-2) / 2:.4f}\u00a0x₁²" in repr(lab)


def test_the_parts_of_an_error_add_up_as_shown():
    lab = labs.beat_bayes()
    for threshold in np.arange(-2, 4, 0.15):
        lab.set(threshold=threshold)
        total, first, second, least, excess = map(drawn.as_number, lab.numbers.values())
        assert first + second == pytest.approx(total) == least + excess


@pytest.mark.parametrize(
    "name", ["two_gaussians", "penguin_flippers", "beat_bayes", "on_a_line", "costly_mistakes"]
)
def test_curves_fill_their_panel(name):
    lab = getattr(labs, name)
    for preset in lab.presets:
        ax = drawn.panel(lab(preset))
        lines = [a.get_xydata() for a in artists_of(ax) if hasattr(a, "get_xydata")]
        highest = max(line[:, 1].max() for line in lines if len(line) > 100)
        assert 0.55 < highest / ax.get_ylim()[1] < 0.9, preset


def test_a_still_says_that_it_is_one():
    lab = labs.base_rates()
    still = lab._repr_mimebundle_()[0]["image/png"]
    picture = Image.open(io.BytesIO(b64decode(still)))
    band = np.asarray(picture.convert("L"))[round(1.5 * lab._lab.size[1]) :]
    assert band.size
    assert band.min() < 100


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [name for name in labs.__all__ if hasattr(getattr(labs, name), "presets")]
)
@pytest.mark.parametrize(
    ("kind", "command"),
    [
        ("svg", ["rsvg-convert", "-b", "white", "-z", "3.125"]),
        ("pdf", ["pdftoppm", "-png", "-r", "300"]),
    ],
)
def test_svg_and_pdf_render_as_the_png(name, kind, command):
    require(shutil.which(command[0]), command[0])
    lab = getattr(labs, name)()
    rendered = subprocess.run(command, input=lab.picture(kind), capture_output=True, check=True)
    size = lab._lab.size
    pictures = [
        Image.open(io.BytesIO(file)).convert("L") for file in (rendered.stdout, lab.picture())
    ]
    # Hatches need not fall in the same places, so compare how much ink each neighbourhood has.
    blurred = [p.resize(size, Image.BOX).filter(ImageFilter.GaussianBlur(7)) for p in pictures]
    assert np.abs(np.subtract(*blurred, dtype=float)).max() < 12
