from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats
from sklearn.metrics import confusion_matrix

from bayeslab import labs, load_dataset
from bayeslab.live.layers import artists_of
from bayeslab.live.styling import course_style
from bayeslab.theory.gaussian import covariance
from tests import drawn
from tests.ellipses import normal_of, plane_integral
from tests.hand import drag


def table_of(lab):
    cells = lab._frame.readout.table.cells
    return np.array(cells() if callable(cells) else cells, dtype=float)


def priors_of(settings):
    weights = np.array([settings[f"weight{k + 1}"] for k in range(settings["classes"])])
    return weights / weights.sum()


@given(st.floats(0.4, 3), st.floats(0.4, 3), st.integers(-180, 180))
def test_an_ellipse_has_its_axes_as_eigenvectors(length, width, angle):
    cov = covariance(length, width, angle)
    along = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    assert cov @ along == pytest.approx(length**2 * along, abs=1e-12)
    assert np.linalg.eigvalsh(cov) == pytest.approx(sorted([length**2, width**2]))


@pytest.mark.parametrize("preset", labs.on_a_line.presets)
def test_on_a_line_both_shadings_are_the_error(preset):
    lab = labs.on_a_line(preset)
    s, priors = lab.settings, priors_of(lab.settings)
    means, sigmas = ([s[f"{n}{k + 1}"] for k in range(len(priors))] for n in ("mean", "sigma"))

    def errors(low, high):
        x = np.linspace(low, high, 20_001)
        weighted = priors * stats.norm.pdf(x[:, None], means, sigmas)
        return integrate.trapezoid(weighted.sum(axis=1) - weighted.max(axis=1), x)

    assert drawn.as_number(lab.numbers["error Pₑ"]) == pytest.approx(errors(-20, 20), abs=6e-5)
    assert drawn.shaded_area(drawn.panel(lab)) == pytest.approx(errors(-8, 8), abs=3e-4)
    assert drawn.shaded_area(drawn.panel(lab, 1), "gap") == pytest.approx(errors(-8, 8), abs=3e-4)
    assert 1 - priors @ table_of(lab).diagonal() / 100 == pytest.approx(errors(-20, 20), abs=5e-4)
    x = drawn.points_in_view(drawn.panel(lab))[:, 0]
    highest = (priors * stats.norm.pdf(x[:, None], means, sigmas)).argmax(axis=1)
    assert (drawn.region_at(drawn.panel(lab), x) == highest).all()


def test_the_middle_class_loses_its_region_at_a_weight_of_e_to_the_minus_two():
    lab = labs.on_a_line(weight2=0.15)
    assert lab.numbers["never chosen"] == "none"
    lab.set(weight2=0.1)
    assert lab.numbers["never chosen"] == "ω₂"
    assert (table_of(lab)[:, 1] == 0).all()


def test_a_dragged_peak_lands_under_the_hand_and_brings_up_its_sliders():
    lab = labs.on_a_line()
    drag(lab, "peak of ω₃", 4, 0.2)
    assert lab._gestures.handles["peak of ω₃"].point == pytest.approx((4, 0.2), abs=2e-3)
    shown = set(lab.settings) - lab._panel.hidden
    assert shown == {"classes", "editing", "mean3", "sigma3", "weight3"}
    lab.set(classes=2)
    assert lab.settings["editing"] == 2


@pytest.mark.parametrize("preset", labs.in_the_plane.presets)
def test_in_the_plane_regions_shadow_bars_and_numbers(preset):
    lab = labs.in_the_plane(preset, weight1=2.0)
    s, ax, priors = lab.settings, drawn.panel(lab), priors_of(lab.settings)

    def weighted(X):
        return np.array([p * normal_of(s, k).pdf(X) for k, p in enumerate(priors)])

    def mistaken(X):
        joint = weighted(X)
        return joint.sum(axis=0) - joint.max(axis=0)

    error = drawn.as_number(lab.numbers["error Pₑ"])
    assert error == pytest.approx(plane_integral(mistaken), abs=1e-4)
    assert 1 - priors @ table_of(lab).diagonal() / 100 == pytest.approx(error, abs=6e-4)
    X = drawn.points_in_view(ax)
    assert (drawn.region_at(ax, X) == weighted(X).argmax(axis=0)).mean() > 0.998
    least, most = drawn.error_shading_bounds(ax, X)
    assert ((0.9 * least <= mistaken(X)) & (mistaken(X) <= 1.1 * most)).mean() > 0.995

    joint = weighted([s["probe_x1"], s["probe_x2"]])
    bars = drawn.labelled(drawn.panel(lab, 1), "posterior").values()
    assert [bar.get_path().vertices[:, 0].max() for bar in bars] == pytest.approx(
        joint / sum(joint)
    )


@pytest.mark.parametrize("handle", ["length of ω₂", "width of ω₂"])
def test_an_axis_handle_follows_the_hand_all_the_way_round(handle):
    lab = labs.in_the_plane()
    for place in [(5, 1), (-1, 1), (-0.5, -4), (3, -5)]:
        drag(lab, handle, *place)
        assert lab._gestures.handles[handle].point == pytest.approx(place, abs=0.07)
        density = normal_of(lab.settings, 1)
        assert density.logpdf(density.mean) - density.logpdf(place) == pytest.approx(2, abs=0.1)


def test_dragging_a_mean_picks_its_class():
    lab = labs.in_the_plane()
    drag(lab, "mean of ω₁", -3, 1)
    assert [lab.settings[name] for name in ("editing", "mean1_x", "mean1_y")] == [1, -3, 1]
    assert "length of ω₁" in lab._gestures.handles
    assert "length of ω₂" not in lab._gestures.handles


def test_the_penguin_tally_and_regions():
    lab, birds = labs.three_penguins("Flipper and bill"), load_dataset("penguins")
    X = birds.X[:, [birds.features.index(n) for n in ("flipper_length_mm", "bill_length_mm")]]
    y = np.unique(birds.y, return_inverse=True)[1]
    fits = [stats.multivariate_normal.fit(X[y == k]) for k in range(3)]
    priors = [0.8 * 151 / 274, 0.2, 0.8 * 123 / 274]

    def decide(points):
        densities = np.array([stats.multivariate_normal(*fit).pdf(points) for fit in fits])
        return (densities.T * priors).argmax(axis=1)

    assert (table_of(lab) == confusion_matrix(y, decide(X))).all()
    points = drawn.points_in_view(drawn.panel(lab))
    assert (drawn.region_at(drawn.panel(lab), points) == decide(points)).mean() > 0.998


def test_species_names_stay_apart_for_every_pair_of_measurements():
    lab = labs.three_penguins()
    for across, up in permutations(lab._panel.controls["up"].options, 2):
        lab.set(across=across, up=up)
        with course_style():
            names = [a for a in artists_of(drawn.panel(lab)) if hasattr(a, "get_text")]
            boxes = [name.get_window_extent(lab._figure._recorder) for name in names]
        assert len(boxes) == 3
        assert not any(a.overlaps(b) for a, b in permutations(boxes, 2)), (across, up)


def test_one_measurement_twice_is_explained():
    assert "two different measurements" in repr(labs.three_penguins(up="flipper length"))
