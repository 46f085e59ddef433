"""What chapter 5's labs draw and say, against closed forms and scikit-learn."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB as TheirGaussianNB

from bayeslab import GaussianNB, labs
from bayeslab.chapters.ch05_plug_in_and_naive_bayes.labs.learn_from_n_points import SAMPLES, TRUTH
from bayeslab.chapters.ch05_plug_in_and_naive_bayes.many_boundaries import log_odds
from bayeslab.chapters.ch05_plug_in_and_naive_bayes.weather import DAYS, PLAYED
from bayeslab.learning.learning_curves import training_set
from bayeslab.live.layers import artists_of
from tests import drawn
from tests.hand import drag
from tests.reference import CASES

THEIRS = {"full": QuadraticDiscriminantAnalysis(tol=0), "naive": TheirGaussianNB(var_smoothing=0)}


@pytest.fixture
def open_lab():
    opened = []

    def open_one(name, *preset, **settings):
        opened.append(getattr(labs, name)(*preset, **settings))
        return opened[-1]

    yield open_one
    for lab in opened:
        lab.close()


def said(lab, name):
    line = next(line for line in repr(lab).splitlines() if line.startswith(f"{name}: "))
    return drawn.as_number(line.removeprefix(f"{name}: "))


def true_error_by_grid(model):
    steps = np.arange(-6, 6, 0.04)
    grid = np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2)
    decisions = model.predict(grid)
    densities = [multivariate_normal(g.mean, g.cov).pdf(grid) for g in TRUTH.classes]
    return np.where(decisions, *densities).sum() / 2 * 0.04**2


@pytest.mark.parametrize("preset", ["Sixty points", "Ten points", "By hand", "Naive, two hundred"])
def test_the_learnt_rule_its_errors_and_its_shading(open_lab, preset):
    lab = open_lab("learn_from_n_points", preset)
    settings, ax = lab.settings, drawn.panel(lab)
    X, y = training_set(TRUTH, settings["n"], settings["sample"] - 1)
    if settings["by_hand"]:
        X, y = np.array(settings["points"])[:, :2], np.array(settings["points"])[:, 2].astype(int)
    theirs = THEIRS[settings["model"]].fit(X, y)
    assert said(lab, "true error") == pytest.approx(true_error_by_grid(theirs), abs=5e-4)
    assert said(lab, "training error") == pytest.approx(1 - theirs.score(X, y), abs=5e-4)
    assert said(lab, "Bayes error") == pytest.approx(norm.sf(1 / np.sqrt(0.75)), abs=5e-5)

    points = drawn.points_in_view(ax)
    decisions = theirs.predict(points)
    assert np.mean(drawn.region_at(ax, points) == decisions) > 0.995
    error = np.where(decisions, *(density.pdf(points) for density in TRUTH.classes)) / 2
    low, high = drawn.error_shading_bounds(ax, points)
    assert np.mean((low <= error) & (error <= high)) > 0.98


@pytest.mark.parametrize("model", THEIRS)
def test_the_cloud_is_the_boundaries_of_all_the_samples(open_lab, model):
    ax = drawn.panel(open_lab("learn_from_n_points", n=20, model=model))
    vertices = drawn.labelled(ax, "cloud")[""].get_xydata()
    vertices = vertices[np.isfinite(vertices).all(axis=1)]
    sets = [training_set(TRUTH, 20, seed) for seed in range(SAMPLES)]
    scores = np.array([np.diff(THEIRS[model].fit(*s).predict_log_proba(vertices)) for s in sets])
    quick = log_odds(np.array([X for X, _ in sets]), sets[0][1], vertices, model == "naive")
    np.testing.assert_allclose(quick, scores[..., 0], atol=1e-8)
    assert np.abs(scores).min(axis=0).max() < 0.1
    assert (np.abs(scores) < 0.1).sum(axis=1).min() > 20


def test_the_curves_are_the_means_over_the_samples(open_lab):
    lab = open_lab("learn_from_n_points", "Ten points")
    curves, mean = drawn.labelled(drawn.panel(lab, 1), ""), said(lab, "mean true error")
    errors = []
    for sample in range(1, SAMPLES + 1):
        lab.set(sample=sample)
        errors.append([said(lab, "true error"), said(lab, "training error")])
    at_ten = [np.interp(10, *curves[name].get_data()) for name in ("true", "training")]
    assert at_ten == pytest.approx(np.mean(errors, axis=0), abs=1e-4)
    assert mean == pytest.approx(at_ten[0], abs=5e-4)


def test_too_few_points_are_explained(open_lab):
    lab = open_lab("learn_from_n_points", "By hand")
    lab.set(points=lab.settings["points"][3:])
    assert "needs three points" in repr(lab)


@pytest.mark.parametrize(
    ("preset", "bayes", "naive"),
    [
        ("Independent", norm.sf(1), norm.sf(1)),
        ("Correlated", norm.sf(1 / np.sqrt(0.19)), norm.sf(1)),
        ("Along the tilt", norm.sf(2 / np.sqrt(3.8)), norm.sf(2 / np.sqrt(3.8))),
        ("Crossed", np.arccos(0.9) / np.pi, 0.5),
    ],
)
def test_what_correlation_costs_naive_bayes(open_lab, preset, bayes, naive):
    lab = open_lab("break_naive_bayes", preset)
    assert said(lab, "Bayes error") == pytest.approx(bayes, abs=5e-5)
    assert said(lab, "naive, unlimited data") == pytest.approx(naive, abs=5e-5)
    assert said(lab, "naive: true error") == pytest.approx(naive, abs=0.01)


def test_each_panel_tints_its_own_rule(open_lab):
    lab = open_lab("break_naive_bayes", "Correlated")
    left, right = drawn.panel(lab, 0), drawn.panel(lab, 1)
    points = drawn.points_in_view(left)
    assert (drawn.region_at(left, points) == (points @ [1, -0.9] > 1)).all()
    lines = [artist for artist in artists_of(right) if hasattr(artist, "get_marker")]
    clouds = [line.get_xydata() for line in lines if line.get_marker() in ("o", "s")]
    theirs = THEIRS["naive"].fit(np.vstack(clouds), np.repeat([0, 1], 100))
    assert np.mean(drawn.region_at(right, points) == theirs.predict(points)) > 0.995


def test_five_copies_turn_seven_tenths_into_near_certainty(open_lab):
    lab = open_lab("copied_feature", "Five copies")
    assert said(lab, "true P(ω₂ | x)") == pytest.approx(0.70, abs=0.002)
    assert said(lab, "naive P(ω₂ | x)") == 0.986
    assert said(lab, "naive: true error") == said(lab, "Bayes error")


@pytest.mark.parametrize(("copies", "prior"), [(1, 0.3), (5, 0.8), (12, 0.1)])
def test_the_copied_feature_is_what_the_model_would_learn(open_lab, copies, prior):
    lab = open_lab("copied_feature", copies=copies, prior=prior)
    x, posteriors = drawn.labelled(drawn.panel(lab), "posterior")["naive"].get_data()
    exact_moments = np.tile([[-1], [1], [0], [2]], copies)
    model = GaussianNB(priors=[prior, 1 - prior]).fit(exact_moments, [0, 0, 1, 1])
    np.testing.assert_allclose(posteriors, model.predict_proba(np.tile(x, (copies, 1)).T)[:, 1])

    cut = 0.5 + np.log(prior / (1 - prior)) / copies
    error = prior * norm.sf(cut) + (1 - prior) * norm.cdf(cut - 1)
    assert said(lab, "naive: true error") == pytest.approx(error, abs=5e-5)
    assert drawn.shaded_area(drawn.panel(lab, 1)) == pytest.approx(error, abs=0.002)


def test_the_tennis_table_is_mitchells():
    published = [[word.lower() for word in row] for row in CASES["playtennis"]["setup"]["rows"]]
    assert [[*day, played] for day, played in zip(DAYS, PLAYED, strict=True)] == published


def bar_lengths(lab, panel, label):
    corners = drawn.labelled(drawn.panel(lab, panel), label)[""].get_path().vertices
    return np.ptp(corners.reshape(-1, 5, 2)[:, :4, 0], axis=1)


@pytest.mark.parametrize(
    ("preset", "no", "yes"),
    [
        ("Sunny", [3 / 5, 1 / 5, 4 / 5, 3 / 5], [2 / 9, 3 / 9, 3 / 9, 3 / 9]),
        ("Overcast", [0, 2 / 5, 4 / 5, 3 / 5], [4 / 9, 2 / 9, 3 / 9, 3 / 9]),
        ("Add one", [1 / 8, 3 / 8, 5 / 7, 4 / 7], [5 / 12, 3 / 12, 4 / 11, 4 / 11]),
        ("Snow", [1, 2 / 8, 5 / 7, 4 / 7], [1, 4 / 12, 4 / 11, 4 / 11]),
    ],
)
def test_the_bars_are_the_factors_and_their_running_product(open_lab, preset, no, yes):
    lab, factors = open_lab("counts", preset), np.array([[5 / 14, *no], [9 / 14, *yes]])
    for k, row in enumerate(factors):
        assert bar_lengths(lab, k, "factor bars") == pytest.approx(row[row < 1])
    products = factors.cumprod(axis=1)
    so_far = products[0] / products.sum(axis=0)
    assert bar_lengths(lab, 2, "posterior 0") == pytest.approx(so_far)
    assert said(lab, "P(no | today)") == pytest.approx(so_far[-1], abs=5e-4)


def test_the_empty_bar_follows_the_hand(open_lab):
    lab = open_lab("counts", "Overcast")
    for share, smoothing in [(1 / 8, 1), (0.9, 10), (-0.3, 0)]:
        drag(lab, "smoothing", share, 1)
        assert lab.settings["smoothing"] == smoothing
