"""The general statements of chapter 15, tried on many samples or against an exact method."""

from itertools import combinations_with_replacement

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from bayeslab import (
    LDA,
    BayesClassifier,
    Gaussian,
    LogisticRegression,
    Perceptron,
    kernels,
    load_dataset,
)
from bayeslab.chapters.ch15_margins_and_svms import arches, blobs, pictures, streets
from bayeslab.lab_parts.points import arrays
from bayeslab.marking.checking import find

LINE = BayesClassifier([Gaussian(-1, 1), Gaussian(1, 1)])


def hinge(m):
    return np.maximum(0, 1 - m)


def test_the_seven_points():
    X, classes = arrays(pictures.SEVEN)
    y = 2 * classes - 1
    w, w0 = streets.hard(X, y)
    assert [*w, w0] == approx([-2, 2, 1])
    assert [1 / np.hypot(*w), 2 / np.hypot(*w)] == approx([0.354, 0.707], abs=5e-4)
    beta = np.array([0, 4, 0, 0, 3, 1, 0])
    assert (beta * y) @ X == approx(w) and beta @ y == 0
    assert beta.sum() - w @ w / 2 == approx(w @ w / 2), "the dual meets the primal: it is best"


def test_the_two_streets_on_a_line():
    x, y = np.array([0, 3, 4, 6]), np.array([-1, -1, 1, 1])
    for w, w0, values in [(2, -7, [2, 2, 2]), (0.5, -1, [0.125, 0.275, 15.125])]:
        assert w**2 / 2 + np.array([0, 0.1, 10]) * hinge(y * (w * x + w0)).sum() == approx(values)


@pytest.mark.slow
def test_the_widest_street_beside_the_perceptron_lda_and_the_soft_street():
    errors, supports = [], set()
    for seed in range(500):
        X, classes = blobs.TRUTH.sample(20, seed)
        y = 2 * classes - 1
        if (found := streets.hard(X, y)) is None:
            continue
        lines = []
        for origin in (0, 2.5):
            (model := Perceptron(max_updates=5000, pocket=True)).learn(X - origin, classes)
            lines.append((model.coef_, model.intercept_ - origin * model.coef_.sum()))
        lda = LDA().fit(X, y)
        lines += [found, (np.ravel(lda.coef_), np.ravel(lda.intercept_)[0]), streets.soft(X, y, 1)]
        errors.append([blobs.true_error(*line) for line in lines])
        kept = found.margins(X, y) < 1 + 1e-7
        supports.add(kept.sum())
        assert streets.hard(X[kept], y[kept]).w == approx(found.w)
    assert len(errors) == 470 and supports == {2, 3}
    assert 100 * np.mean(errors, axis=0) == approx([7.6, 5.5, 5.3, 4.0, 4.4], abs=0.05)
    assert 0.5 < np.mean([soft < hard - 1e-6 for _, _, hard, _, soft in errors]) < 0.6


def test_a_smaller_c_gives_a_wider_street():
    for seed in range(8):
        X, classes = arches.sample(seed)
        lengths = [np.hypot(*streets.soft(X, 2 * classes - 1, C).w) for C in (0.01, 0.1, 1, 10)]
        assert (np.diff(lengths) > -1e-6).all()


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_multiplier_is_0_outside_the_street_and_c_past_the_edge(kernel):
    for seed in range(5):
        X, classes = arches.sample(seed)
        model, y = SVC(kernel=kernel, C=2, tol=1e-6).fit(X, classes), 2 * classes - 1
        beta, m = np.zeros(len(y)), y * model.decision_function(X)
        beta[model.support_] = np.abs(model.dual_coef_[0])
        assert not beta[m > 1.001].any() and beta[m < 0.999] == approx(2)
        assert beta @ y == approx(0, abs=1e-9)


def test_the_kernel_of_degree_two_learns_the_product_from_xor():
    corners, new = [[1, 1], [-1, -1], [1, -1], [-1, 1]], arches.sample(1)[0]
    model = SVC(kernel="poly", degree=2, gamma=1, coef0=1, tol=1e-9).fit(corners, [1, 1, -1, -1])
    assert model.decision_function(new) == approx(new.prod(axis=1), abs=1e-6)
    assert sum(1 for _ in combinations_with_replacement(range(11), 9)) == 92_378


@pytest.mark.slow
@pytest.mark.parametrize(
    ("C", "width", "means"),
    [
        (1, 0.5, [7, 11, 42]),
        (1, 0.1, [1, 27, 78]),
        (1, 5, [23, 24, 57]),
        (0.01, 0.5, [42, 47, 74]),
        (1000, 0.5, [1, 17, 22]),
        (1, 2, [18, 20, 45]),
        (100, 2, [8, 12, 26]),
    ],
)
def test_the_table_of_means_and_that_the_labs_sample_is_typical(C, width, means):
    trials = [arches.trial(C, width, seed) for seed in range(1, 51)]
    rows = [(100 * t.training_error, 100 * t.true_error, len(t.machine.vectors)) for t in trials]
    assert np.mean(rows, axis=0) == approx(means, abs=0.51)
    assert rows[1][1] == approx(means[1], abs=3.2)


def test_narrow_or_low_bumps_leave_the_decision_to_the_intercept():
    axis = np.linspace(-3, 3, 60)
    narrow, low = arches.trial(1, 0.1, 2).machine, arches.trial(0.01, 0.5, 2).machine
    assert narrow.w0 > 0 and np.mean(np.abs(narrow.over(axis, axis) - narrow.w0) < 0.1) > 0.8
    assert arches.sample(2)[1].mean() > 0.5 and (low.over(axis, axis) > 0).all()


@pytest.mark.parametrize("q", [0.05, 0.22, 0.4, 0.6, 0.8, 0.99])
def test_the_best_score_for_each_loss(q):
    def best(loss, weight=1):
        return minimize_scalar(lambda a: weight * q * loss(a) + (1 - q) * loss(-a)).x

    assert best(hinge) == approx(np.sign(q - 0.5), abs=1e-5)
    assert best(hinge, 4) == approx(np.sign(q - 0.2), abs=1e-5)
    assert best(lambda m: (1 - m) ** 2) == approx(2 * q - 1, abs=1e-5)
    assert best(lambda m: np.logaddexp(0, -m)) == approx(logit(q), abs=1e-5)


@pytest.mark.slow
def test_a_fitted_score_levels_off_and_platt_scaling_only_helps():
    places, new = np.array([[0.5], [1], [2]]), np.array([[-2.5], [-2], [-1.5], [1.5], [2], [2.5]])
    for seed in range(1, 6):
        X, y = LINE.sample(1000, seed)
        model = SVC().fit(X, y)
        platt = CalibratedClassifierCV(SVC(), ensemble=False).fit(X, y)
        assert model.decision_function(places) == approx(1, abs=0.35)
        assert np.ptp(platt.predict_proba(places)[::2, 1]) < 0.12  # the truth rises by 0.25
        guesses = [platt.predict_proba(new)[:, 1], expit(model.decision_function(new))]
        scaled, raw = np.abs(guesses - expit(2 * new[:, 0])).mean(axis=1)
        assert scaled < 0.6 * raw
    x = np.linspace(-6, 6, 3001)[:, None]
    wrong = 1 - SVC().fit(*LINE.sample(1000, 1)).predict(x)
    error = np.exp(LINE.discriminants(x))[np.arange(len(x)), wrong].sum() * 0.004
    assert [100 * error, 100 * LINE.error()] == approx([15.9, 15.9], abs=0.05)


@pytest.mark.slow
def test_a_weighted_machine_finds_the_threshold_of_least_risk():
    x = np.linspace(-2, 1, 301)
    models = [SVC(class_weight={1: 4}).fit(*LINE.sample(1000, seed)) for seed in range(5)]
    cuts = [x[model.predict(x[:, None]).argmax()] for model in models]
    assert np.mean(cuts) == approx(logit(0.2) / 2, abs=0.15)


@pytest.mark.slow
def test_the_tumours():
    data = load_dataset("wdbc")
    models = [SVC(), *(make_pipeline(StandardScaler(), m) for m in (SVC(), LogisticRegression(1)))]

    def decided(model, seed):
        return cross_val_predict(
            model, data.X, data.y, cv=KFold(5, shuffle=True, random_state=seed)
        )

    errors = np.array([[np.mean(decided(m, s) != data.y) for m in models] for s in range(10)])
    assert errors[0, :2] == approx([0.08, 0.02], abs=0.005)
    assert errors[:, :2].mean(axis=0) == approx([0.08, 0.02], abs=0.008)
    assert (errors[:, 2] < errors[:, 1]).sum() >= 4
    assert np.mean(decided(SVC(C=1000), 0) != data.y) == approx(0.05, abs=0.005)
    variances = np.sort(data.X.var(axis=0))
    assert variances[-2:].sum() / variances.sum() == approx(0.99, abs=0.005)
    assert np.sqrt(variances[[0, -1]]) == approx([0.003, 569], rel=0.001, abs=5e-4)
    narrow = make_pipeline(StandardScaler(), SVC(gamma=1))
    assert np.mean(decided(narrow, 0) == "benign") > 0.98
    assert narrow.fit(data.X, data.y).score(data.X, data.y) == 1


@pytest.mark.slow
@pytest.mark.parametrize("n", [30, 100, 1000])
def test_subgradient_descent_almost_reaches_the_minimum(n):
    build, excess = find("15.build"), []
    for seed in range(10):
        X, classes = build.showing.problem.sample(n, seed)
        y = 2 * classes - 1
        best = streets.soft(X, y, 1)
        W = np.array([build.right(X, y, 1, 4 / n, 150), [best.w0, *best.w]])
        E = (W[:, 1:] ** 2).sum(axis=1) / 2 + hinge(
            kernels.margins(W, kernels.with_ones(X), y)
        ).sum(1)
        excess.append(E[0] / E[1] - 1)
    assert 0 <= min(excess) <= max(excess) < 0.01


@pytest.mark.slow
def test_a_small_c_fails_only_if_one_class_is_larger():
    assert arches.sample(2)[1].sum() == 44 and arches.trial(0.01, 0.5, 2).machine.w0 > 0.9
    new, labels = arches.TRUTH.sample(2000, 0)
    for seed in range(1, 6):
        X, y = arches.TRUTH.sample(200, seed)
        for squares, error in [(40, 0.12), (44, 0.5)]:
            rows = np.r_[np.flatnonzero(y)[:squares], np.flatnonzero(1 - y)[: 80 - squares]]
            model = SVC(C=0.01, gamma=2).fit(X[rows], y[rows])
            assert 1 - model.score(new, labels) == approx(error, abs=0.05)
            assert model.intercept_[0] == approx(float(squares > 40), abs=0.1)


@pytest.mark.slow
def test_platt_scaling_is_almost_exact_for_a_linear_machine_and_lost_beyond_the_bumps():
    for seed in range(1, 5):
        linear, bumps = (
            CalibratedClassifierCV(SVC(kernel=kernel), ensemble=False)
            .fit(*LINE.sample(1000, seed))
            .predict_proba([[0.5], [2], [10]])[:, 1]
            for kernel in ("linear", "rbf")
        )
        assert linear == approx(expit([1, 4, 20]), abs=0.05)
        assert seed > 1 or linear[:2] == approx([0.72, 0.98], abs=0.005)
        assert bumps[2] == approx(0.5, abs=0.12)


@pytest.mark.slow
def test_linear_svc_penalises_the_intercept():
    def error(model, shift):
        fits = (model.fit(X + shift, y) for X, y in samples)
        return np.mean(
            [blobs.true_error(m.coef_[0], m.intercept_[0] + shift * m.coef_.sum()) for m in fits]
        )

    samples = [blobs.TRUTH.sample(100, seed) for seed in range(10)]
    usual = error(SVC(kernel="linear"), 100)
    assert error(LinearSVC(), -2.5) == approx(usual, abs=0.005)
    assert error(LinearSVC(), 100) > 5 * usual


def test_the_default_width_for_standardised_features():
    data = load_dataset("wdbc")
    for d in (2, 30):
        X = StandardScaler().fit_transform(data.X[:, :d])
        squared_width = d / 2
        default, explicit = (
            model.fit(X, data.y).decision_function(X)
            for model in (SVC(), SVC(C=1, gamma=1 / (2 * squared_width)))
        )
        assert default == approx(explicit, abs=0.01)
