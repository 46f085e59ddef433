"""What chapter 8's labs draw and say, against independent mathematics."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import multivariate_normal, norm

from bayeslab import BayesClassifier, Gaussian, labs
from bayeslab.chapters.ch08_logistic_regression import pictures
from bayeslab.chapters.ch08_logistic_regression.log_loss import true_log_loss
from bayeslab.plots import probability
from bayeslab.plots.plane import error_levels
from tests.drawn import artists_of, as_number, inside, labelled, panel, points_in_view
from tests.reference import CASES, sklearn_logistic

HOURS, PASSED = np.array(CASES["wikipedia_hours"]["setup"]["rows"]).T


@pytest.fixture
def opened():
    made = []
    yield lambda lab, *preset, **settings: made.append(lab(*preset, **settings)) or made[-1]
    for lab in made:
        lab.close()


def hours_loss(w, w0):
    chances = expit(np.multiply.outer(w, HOURS) + np.expand_dims(w0, -1))
    return -np.log(np.where(PASSED, chances, 1 - chances)).sum(axis=-1)


def depth(shades, points):
    return sum(inside(path, points).astype(int) for path in shades.paths if len(path))


def table(lab):
    cells = lab._frame.readout.table
    return {name: row[0] for name, row in zip(cells.rows, cells.cells, strict=True)}


def test_the_curve_the_stalks_and_the_loss_are_those_of_the_weights(opened):
    lab = opened(labs.fit_by_hand, w=2.0, w0=-4.5)
    x, height = labelled(panel(lab), "sigmoid")[""].get_data()
    assert height == pytest.approx(expit(2 * x - 4.5))
    ends = np.concatenate([line.get_ydata() for line in labelled(panel(lab), "stalks").values()])
    wrong = np.abs(ends[::3] - ends[1::3])
    assert -np.log(1 - wrong).sum() == pytest.approx(hours_loss(2, -4.5))
    assert as_number(lab.numbers["loss L"]) == pytest.approx(hours_loss(2, -4.5), abs=5e-4)


def test_the_contours_and_the_star_are_those_of_the_loss(opened):
    ax, expected = panel(opened(labs.fit_by_hand), 1), CASES["wikipedia_hours"]["expected"]
    assert labelled(ax, "lowest")[""].get_xydata()[0, ::-1] == pytest.approx(expected["weights"])
    spots = points_in_view(ax)
    excess = (hours_loss(*spots.T) + expected["log_likelihood"])[:, None]
    clear = (np.abs(excess / pictures.EXCESS_LEVELS - 1) > 0.1).all(axis=1)
    found = depth(labelled(ax, "surface")[""], spots)
    assert (found == (excess < pictures.EXCESS_LEVELS).sum(axis=1))[clear].all()


def test_descent_creeps_at_a_small_rate_and_bounces_at_a_large_one(opened):
    lab = opened(labs.fit_by_hand, "Descent")
    trail = labelled(panel(lab, 1), "trail")[""].get_xydata()
    assert trail[1] == pytest.approx([0.03 * (PASSED - 0.5) @ HOURS, 0])
    assert (np.diff(hours_loss(*trail.T)) < 0).all()
    lab.set(rate=0.11)
    trail = labelled(panel(lab, 1), "trail")[""].get_xydata()
    assert np.abs(np.diff(trail[-20:, 0])).min() > 0.2


@pytest.mark.parametrize("w", [-1, 0, 4.5])
@pytest.mark.parametrize("w0", [-12, 0, 3])
def test_newton_arrives_from_every_corner(opened, w, w0):
    lab = opened(labs.fit_by_hand, "Newton", step=12, w=w, w0=w0)
    assert lab.numbers["w₀, w now"] == "−4.078, 1.505"


@pytest.mark.parametrize(("preset", "slope"), [("Far pass", "1.505"), ("Far fail", "0.024")])
def test_the_far_student(opened, preset, slope):
    assert opened(labs.fit_by_hand, preset).numbers["w₀, w now"].endswith(slope)


def test_bands_errors_and_shading_are_those_of_the_fit(opened):
    lab = opened(labs.separable_data, "Penalised")
    ax, points = panel(lab), np.array(lab.settings["points"])
    oracle = sklearn_logistic(0.5, fit_intercept=False, tol=1e-10)
    w = oracle.fit(np.c_[np.ones(20), points[:, :2]], points[:, 2]).coef_[0]
    spots = points_in_view(ax)
    chances = oracle.predict_proba(np.c_[np.ones(len(spots)), spots])
    for k, shades in labelled(ax, "probability").items():
        expected = (chances[:, [int(k)]] > probability.LEVELS).sum(axis=1)
        assert (depth(shades, spots) == expected).all()

    error = norm.cdf((np.array([w[0], -w[0]]) - w[1:].sum()) / np.hypot(*w[1:])).mean()
    assert as_number(table(lab)["true error"]) == pytest.approx(error, abs=5e-4)
    first, second = (multivariate_normal([m, m]).pdf(spots) / 2 for m in (-1, 1))
    density = np.where(chances[:, 1] > 0.5, first, second)
    shades = labelled(ax, "error in")
    count = np.choose(chances.argmax(axis=1), [depth(shades[k], spots) for k in "01"])
    low, high = np.r_[0, error_levels(ax), np.inf][[count, count + 1]]
    assert ((0.95 * low <= density) & (density <= 1.05 * high)).all()


def test_zero_weights_tie_everywhere_and_so_get_one_class_wrong(opened):
    assert opened(labs.fit_by_hand, "Descent", step=0).numbers["misclassified"] == "10 of 20"
    errors = table(opened(labs.separable_data, step=0))
    assert as_number(errors["training error"]) == as_number(errors["true error"]) == 0.5


@pytest.mark.parametrize(
    ("name", "preset", "place"),
    [("separable_data", "Two steps", 0), ("weight_space", "True error", 1)],
)
def test_the_true_classes_are_drawn_at_distance_two(opened, name, preset, place):
    ax = panel(opened(getattr(labs, name), preset), place)
    curves = [a.get_xydata() for a in artists_of(ax) if hasattr(a, "get_xydata")]
    for mean in (-1, 1):
        assert any(len(xy) > 20 and np.allclose(np.hypot(*(xy - mean).T), 2) for xy in curves)


def test_bands_traced_on_a_grid_match_the_exact_ones(opened):
    ax = panel(opened(labs.separable_data))
    spots, w = points_in_view(ax), np.array([1.3, -0.7])
    probability.linear_bands(ax, w, 0.4)
    exact = [depth(shades, spots) for shades in labelled(ax, "probability").values()]
    probability.bands(ax, lambda X: X @ w + 0.4)
    assert np.array_equal([depth(s, spots) for s in labelled(ax, "probability").values()], exact)


@pytest.mark.parametrize(
    ("preset", "ending", "grows"),
    [
        ("Keep going", ": complete separation", True),
        ("On the line", ": quasi-complete separation", True),
        ("Nearly separable", "converges", False),
        ("Penalised", "converges", False),
    ],
)
def test_the_weights_grow_exactly_when_it_names_separation(opened, preset, ending, grows):
    lab = opened(labs.separable_data, preset)
    lengths = labelled(panel(lab, 1), "trail")[""].get_ydata()
    assert ending in repr(lab)
    assert np.diff(lengths)[-5:] == pytest.approx([3 * grows] * 5, abs=0.15)


@pytest.mark.parametrize("length", [0, 0.01, 1, 40, 1e4])
def test_true_loss_against_adaptive_quadrature(length):
    truth = BayesClassifier([Gaussian(-1, 4), Gaussian(2, 0.25)], [0.3, 0.7])

    def integrand(x):
        a = length * x + 0.2
        first, second = 0.3 * np.exp(-((x + 1) ** 2) / 8) / 2, 0.7 * np.exp(-2 * (x - 2) ** 2) * 2
        return (first * np.logaddexp(0, a) + second * np.logaddexp(0, -a)) / np.sqrt(2 * np.pi)

    expected = quad(integrand, -25, 25, points=[-0.01, 0, 0.01, 2], limit=200, epsrel=1e-11)[0]
    assert true_log_loss(np.array([length]), 0.2, truth) == pytest.approx(expected, rel=1e-8)


def test_the_o_rings_give_the_published_fit(opened):
    lab, case = opened(labs.o_rings), CASES["challenger"]
    assert lab.numbers["w₀, w"] == "15.0429, −0.2322"
    drawn = [line.get_xydata() for line in labelled(panel(lab), "class").values()]
    assert len(np.unique(np.concatenate(drawn), axis=0)) == 23
    for (x,), chance in zip(
        case["setup"]["points"], case["expected"]["probabilities"], strict=True
    ):
        lab.set(temperature=x)
        assert as_number(lab.numbers["P(damage | x)"]) == pytest.approx(chance, abs=5e-5)
