import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import LinearRegression

from bayeslab import labs
from bayeslab.live.layers import artists_of
from tests import drawn
from tests.reference import CASES


def true_error(w):
    """For unit Gaussians at ±(1, 1), from the normal tails of the score."""
    reach, length = w[1] + w[2], np.hypot(w[1], w[2])
    return stats.norm.sf((reach + np.array([1, -1]) * w[0]) / length).mean()


def row(lab, name):
    return next(line for line in repr(lab).splitlines() if line.startswith(name)).split(" | ")[1:]


def weights(lab):
    return np.array([drawn.as_number(text) for text in lab.numbers["w₀, w₁, w₂"].split(", ")])


@pytest.mark.parametrize("preset", labs.one_outlier.presets)
def test_the_tint_shading_and_errors_are_those_of_least_squares(preset):
    lab = labs.one_outlier(preset)
    s, ax = lab.settings, drawn.panel(lab)
    table = np.array([*s["points"], (s["outlier_x1"], s["outlier_x2"], 1)])
    X, y = table[:, :2], 2 * table[:, 2] - 1
    oracle = LinearRegression().fit(X, y)
    training, true = row(lab, "least squares")
    assert training == f"{(y * oracle.predict(X) <= 0).sum()} of 13"
    expected = true_error([oracle.intercept_, *oracle.coef_])
    assert drawn.as_number(true) == pytest.approx(expected, abs=5e-4)
    assert drawn.as_number(row(lab, "Bayes")[1]) == pytest.approx(stats.norm.sf(2**0.5), abs=5e-4)

    spots = drawn.points_in_view(ax)
    second = oracle.predict(spots) > 0
    assert (drawn.region_at(ax, spots) == second).all()
    density = stats.norm.pdf(spots, np.where(second, -1, 1)[:, None]).prod(axis=1) / 2
    low, high = drawn.error_shading_bounds(ax, spots)
    assert ((0.9 * low <= density) & (density <= 1.1 * high)).all()


def test_a_far_correct_point_spoils_only_least_squares():
    near, far = labs.one_outlier(), labs.one_outlier("Far but right")
    assert row(near, "perceptron") == row(far, "perceptron")
    assert (row(near, "least squares")[0], row(far, "least squares")[0]) == ("0 of 13", "2 of 13")
    assert "did not converge" in repr(labs.one_outlier("On the wrong side"))


def test_three_points_replays_li_hang():
    lab, expected = labs.step_by_step("Three points"), CASES["li_hang_perceptron"]["expected"]
    points = np.array(CASES["li_hang_perceptron"]["setup"]["X"])
    for step, index in enumerate(expected["updated_rows_from_0"]):
        lab.set(step=step)
        ring = drawn.labelled(drawn.panel(lab), "offending")[""]
        assert ring.get_xydata().tolist() == [points[index].tolist()]
        start, end = drawn.labelled(drawn.panel(lab, 1), "arrow")["yx"].get_xydata()[:2]
        assert np.sign(end - start).tolist() == [-1 if index == 2 else 1] * 2
        lab.set(step=step + 1)
        assert weights(lab).tolist() == expected["weights_after_each_update"][step]
    assert "so it stops" in repr(lab)


@pytest.mark.parametrize(("preset", "updates"), [("Wide gap", 6), ("Narrow gap", 38)])
def test_a_run_ends_within_the_bound_of_the_widest_margin(preset, updates):
    lab = labs.step_by_step(preset, step=updates)
    table = np.array(lab.settings["points"])
    Z = (2 * table[:, 2:] - 1) * np.c_[np.ones(12), table[:, :2]]
    w = weights(lab)
    assert (Z @ w > 0).all()
    assert drawn.as_number(row(lab, "this line")[1]) == pytest.approx(true_error(w), abs=5e-4)
    # The shortest w with every margin at least 1 has length 1/γ.
    margins = optimize.LinearConstraint(Z, lb=1)
    shortest = optimize.minimize(lambda v: v @ v, w, jac=lambda v: 2 * v, constraints=margins).fun
    bound = float(lab.numbers["bound (R/γ)²"].replace(",", ""))
    assert updates <= bound == pytest.approx((Z**2).sum(axis=1).max() * shortest, abs=0.51)


def test_xor_comes_back_to_zero_and_the_limit_is_explained():
    assert not weights(labs.step_by_step("XOR", step=4)).any()
    lab = labs.step_by_step("XOR", step=60)
    assert lab.numbers["bound (R/γ)²"] == "none"
    assert "No line separates" in repr(lab)


def test_the_pocket_is_the_lowest_point_of_the_curve():
    lab = labs.step_by_step("Pocket")
    shares = drawn.labelled(drawn.panel(lab, 2), "mistakes")[""].get_ydata()
    assert row(lab, "pocket")[0] == f"{12 * shares.min():.0f} of 12"
    assert row(lab, "this line")[0] == f"{12 * shares[-1]:.0f} of 12"


@pytest.mark.parametrize(("pocket", "name"), [(False, "this line"), (True, "pocket")])
def test_the_shading_is_the_error_of_the_rule_handed_over(pocket, name):
    lab = labs.step_by_step("Pocket", pocket=pocket)
    ax = drawn.panel(lab)
    steps = np.arange(-4.38, 4.4, 0.08)
    spots = np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2)
    second = drawn.region_at(ax, spots) == 1
    density = stats.norm.pdf(spots, np.where(second, -1, 1)[:, None]).prod(axis=1) / 2
    assert density.sum() * 0.08**2 == pytest.approx(drawn.as_number(row(lab, name)[1]), abs=2e-3)
    low, high = drawn.error_shading_bounds(ax, spots)
    assert ((0.9 * low <= density) & (density <= 1.1 * high)).all()


@pytest.mark.parametrize("lab", [labs.one_outlier, labs.step_by_step])
def test_the_true_classes_are_drawn_at_distance_two(lab):
    curves = [a.get_xydata() for a in artists_of(drawn.panel(lab())) if hasattr(a, "get_xydata")]
    for mean in (-1, 1):
        assert any(len(xy) > 20 and np.allclose(np.hypot(*(xy - mean).T), 2) for xy in curves)
