"""The labs' numbers and pictures, against scikit-learn, linear programming and simulation."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog
from sklearn.svm import SVC

from bayeslab import labs
from bayeslab.chapters.ch15_margins_and_svms import arches, blobs, streets
from bayeslab.lab_parts.points import arrays
from bayeslab.theory.any_rule import AnyRule
from tests import drawn
from tests.hand import drag


def awkward_points(seed):
    """Whole numbers give ties, repeated points and points in a line."""
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 12)
    X = rng.integers(0, 4, (n, 2)) * 1.0 if seed % 2 else rng.normal(0, 2, (n, 2))
    return X, np.r_[1, -1, rng.choice([-1, 1], n - 2)], 10 ** rng.uniform(-2, 1.5)


def objective(found, X, y, C):
    return found.w @ found.w / 2 + C * np.maximum(0, 1 - found.margins(X, y)).sum()


def ringed(lab):
    return set(map(tuple, drawn.labelled(drawn.panel(lab), "rings")[""].get_xydata()))


def test_the_soft_street_is_scikit_learns():
    for X, y, C in map(awkward_points, range(30)):
        model, ours = SVC(kernel="linear", C=C, tol=1e-5).fit(X, y), streets.soft(X, y, C)
        theirs = streets.Street(model.coef_[0], model.intercept_[0])
        assert ours.w == approx(theirs.w, abs=5e-3)
        assert objective(ours, X, y, C) <= objective(theirs, X, y, C) + 1e-8


def test_there_is_a_hard_street_exactly_when_a_line_separates_and_a_large_c_gives_it():
    separable = []
    for X, y, _ in map(awkward_points, range(60)):
        rows = -y[:, None] * np.c_[X, np.ones(len(X))]
        separable.append(linprog([0] * 3, rows, -np.ones(len(X)), bounds=(None, None)).success)
        found = streets.hard(X, y)
        assert (found is not None) == separable[-1]
        if found is not None:
            assert found.margins(X, y).min() == approx(1)
            assert streets.soft(X, y, 2 * found.w @ found.w).w == approx(found.w, abs=1e-4)
    assert 10 < sum(separable) < 50


@pytest.mark.parametrize(("scale", "shift"), [(1e-3, 0), (1e3, 1e6)])
def test_units_and_origin_do_not_upset_either_fit(scale, shift):
    X, classes = arrays(blobs.SAMPLE)
    y, moved = 2 * classes - 1, scale * X + shift
    for usual, other in [
        (streets.hard(X, y), streets.hard(moved, y)),
        (streets.soft(X, y, 1), streets.soft(moved, y, scale**-2)),
    ]:
        assert other.margins(moved, y) == approx(usual.margins(X, y), abs=1e-5)


def test_only_a_support_vector_moves_the_street():
    lab = labs.widest_street()
    before = lab.numbers
    assert list(before.values()) == ["0.354", "4 of 7", "1.00, −2.00, 2.00"]
    assert ringed(lab) == {(2, 2), (4, 4), (2, 1), (4, 3)}
    drag(lab, "point 4", 0.5, 3)
    assert lab.numbers == before
    drag(lab, "point 2", 1, 0.5)
    assert lab.numbers["half-width 1/‖w‖"] < before["half-width 1/‖w‖"]


def test_the_street_is_white_and_each_side_has_its_tint():
    ax = drawn.panel(labs.widest_street())
    places = drawn.points_in_view(ax)
    scores = places @ [-2, 2] + 1
    assert (drawn.region_at(ax, places) == np.select([scores < -1, scores > 1], [0, 1], -1)).all()


def test_points_that_no_line_separates_are_explained_and_have_a_soft_street():
    lab = labs.widest_street("No line", soft=False)
    assert "No line separates" in repr(lab)
    lab.set(soft=True, C=3)
    X, y = arrays(lab.settings["points"])
    model = SVC(kernel="linear", C=3, tol=1e-7).fit(X, y)
    assert ringed(lab) == set(map(tuple, model.support_vectors_))
    new, labels = blobs.TRUTH.sample(200_000, 1)
    error = np.mean(model.predict(new) != labels)
    assert drawn.as_number(lab.numbers["true error"]) == approx(error, abs=0.002)


def test_xor_has_no_street_even_with_a_soft_margin():
    corners = [(1, 1, 0), (3, 3, 0), (1, 3, 1), (3, 1, 1)]
    assert "w = 0" in repr(labs.widest_street(points=corners, soft=True))


def test_markers_are_hollow_when_the_curves_are_for_another_setting():
    def face():
        return drawn.labelled(drawn.panel(lab).figure.axes[1], "true")[""].get_mfc()

    lab = labs.c_and_width("Wider, with a large C")
    assert face() == "none" and "for C = 100, but the curves are for C = 1." in repr(lab)
    lab.set(against="C")
    assert face() == "none" and "for h = 2, but the curves are for h = 0.5." in repr(lab)
    lab.set(width=10**-0.3)
    assert face() != "none" and "hollow" not in repr(lab)


def test_the_grid_gives_the_bayes_error():
    assert arches.bayes_error() == approx(arches.TRUTH.error(), abs=2e-4)


@pytest.mark.slow
@pytest.mark.parametrize("preset", labs.c_and_width.presets)
def test_c_and_width_shows_scikit_learns_machine_and_its_true_error(preset):
    lab, (X, y) = labs.c_and_width(preset), arches.sample(2)
    model = SVC(C=lab.settings["C"], gamma=0.5 / lab.settings["width"] ** 2).fit(X, y)
    shown = {name: drawn.as_number(text) for name, text in lab.numbers.items()}
    assert shown["training error"] == approx(1 - model.score(X, y), abs=6e-4)
    assert ringed(lab) == set(map(tuple, model.support_vectors_))
    assert shown["support vectors"] == len(model.support_)
    assert shown["true error"] == approx(AnyRule(model, power=15).error(arches.TRUTH), abs=0.002)
    places = drawn.points_in_view(ax := drawn.panel(lab))
    assert np.mean(drawn.region_at(ax, places) == model.predict(places)) > 0.99
