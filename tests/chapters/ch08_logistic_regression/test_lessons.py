"""The general statements of chapter 8, tried on many samples and against closed forms."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit as s
from scipy.special import ndtr, softmax

from bayeslab import LDA, LogisticRegression, kernels, load_dataset
from bayeslab.chapters.ch07_perceptron.margins import widest_margin
from bayeslab.chapters.ch08_logistic_regression.log_loss import true_log_loss
from bayeslab.lab_parts.diagonal import TRUTH

pytestmark = pytest.mark.slow
FAILED = [0.5, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5]
PASSED = [1.75, 2.25, 2.75, 3.25, 4, 4.25, 4.5, 4.75, 5, 5.5]
STUDENTS, Y = np.c_[np.ones(20), FAILED + PASSED], np.repeat([-1, 1], 10)
ROUND = np.ones(2), np.eye(2)


def losses(margins):
    return -np.log(s(np.asarray(margins)))


def newton(X, y, alpha=0, steps=30):
    k = X.shape[1]
    return kernels.logistic_newton(X, y, np.zeros(k), alpha * np.eye(k), steps)[0]


def true_error(w, mean, covariance):
    """The classes have the means ±mean."""
    margins = w[1:] @ mean + np.array([w[0], -w[0]])
    return ndtr(-margins / np.sqrt(w[1:] @ covariance @ w[1:])).mean()


def test_the_three_points_worked_by_hand():
    X, y, z = np.array([[-1.0], [1], [2]]), np.array([-1, -1, 1]), np.array([1, -1, 2])
    assert losses(z) == pytest.approx([0.31, 1.31, 0.13], abs=5e-3)
    assert s(z).prod() == pytest.approx(0.173, abs=5e-4)
    assert [losses(z).sum(), losses(2 * z).sum()] == pytest.approx([1.75, 2.27], abs=5e-3)
    assert 0.5 + 0.5 * s(-0.5 * z) @ z == pytest.approx(0.65, abs=5e-3)
    assert newton(X, y)[1:4, 0] == pytest.approx([0.667, 0.753, 0.756], abs=5e-4)
    assert minimize_scalar(lambda w: losses(w * z).sum()).x == pytest.approx(0.756, abs=5e-4)


def test_the_four_points_and_the_softmax_worked_by_hand():
    w = np.array([0, 1, 2, 4])
    L = losses(np.outer(w, [2, 1, 1, 2])).sum(axis=1)
    assert losses([2, 1]) == pytest.approx([0.127, 0.313], abs=5e-4)
    assert pytest.approx([2.77, 0.88, 0.29, 0.04], abs=5e-3) == L
    assert L + w**2 / 2 == pytest.approx([2.77, 1.38, 2.29, 8.04], abs=5e-3)
    assert np.exp([2, 1, 0]).sum() == pytest.approx(11.1, abs=0.05)
    assert softmax([2, 1, 0]) == pytest.approx([0.67, 0.24, 0.09], abs=5e-3)


def test_the_steep_curve_loses_more_on_four_students_than_it_gains_on_sixteen():
    for w, expected in ([-1.35, 0.5], [6.6, 3.5]), ([-10.8, 4], [1.2, 10.5]):
        m = Y * (STUDENTS @ w)
        assert [losses(m[m > 0]).sum(), losses(m[m < 0]).sum()] == pytest.approx(expected, abs=0.05)


def test_lda_is_a_little_better_on_gaussians_and_worse_on_skewed_features():
    rng, y, gains = np.random.default_rng(0), np.resize([-1, 1], 4000), []
    for n, skewed in (60, False), (200, True):
        errors = []
        for _ in range(60):
            X = rng.normal(size=(len(y), 4)) + 0.5 * y[:, None]
            X = np.exp(X) if skewed else X
            models = [kind.fit(X[:n], y[:n]) for kind in (LDA(), LogisticRegression(1e-6))]
            errors.append([np.mean(model.predict(X[n:]) != y[n:]) for model in models])
        gains.append(np.diff(errors).mean())
    assert 0 < gains[0] < 0.01 and gains[1] < -0.01


def test_the_curvatures_limit_the_rate_and_centring_evens_them():
    best = newton(STUDENTS, Y)[-1]
    p, centred = s(STUDENTS @ best), STUDENTS - [0, STUDENTS[:, 1].mean()]
    for X, expected in (STUDENTS, [0.29, 22.2]), (centred, [2.1, 3.0]):
        assert np.linalg.eigvalsh((X.T * p * (1 - p)) @ X) == pytest.approx(expected, rel=0.02)
    for rate, settles in (0.085, True), (0.095, False):
        w = np.zeros(2)
        for _ in range(3000):
            w = w - rate * STUDENTS.T @ (s(STUDENTS @ w) - (Y + 1) / 2)
        assert np.allclose(w, best) == settles


def test_separation_harms_the_probabilities_most_and_a_moderate_penalty_is_best():
    rng, y, fits = np.random.default_rng(0), np.resize([-1, 1], 20), []
    while len(fits) < 200:
        X = kernels.with_ones(rng.normal(size=(20, 2)) + y[:, None])
        if widest_margin(X * y[:, None]) > 1e-9:
            path = newton(X, y, steps=20)
            fits.append([path[2], path[-1], newton(X, y, 0.5)[-1], newton(X, y, 3)[-1]])
    errors = np.array([[true_error(w, *ROUND) for w in each[:2]] for each in fits])
    assert errors.mean(axis=0) == pytest.approx([0.09, 0.11], abs=0.005)
    assert np.mean(errors[:, 1] > errors[:, 0]) > 0.75
    early, late, moderate, heavy = np.array(
        [[true_log_loss(w[1:], w[0], TRUTH) for w in each] for each in fits]
    ).T
    assert all(late > early) and all(moderate < late) and all(moderate < heavy)


def test_a_heavy_penalty_turns_the_weights_to_the_difference_of_the_means():
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(20, 3)) + Y[:, None]) @ rng.normal(size=(3, 3)) + 2
    w = newton(kernels.with_ones(X), Y, 1e6)[-1]
    difference = np.r_[0, X[Y == 1].mean(axis=0) - X[Y == -1].mean(axis=0)]
    assert w / np.linalg.norm(w) == pytest.approx(difference / np.linalg.norm(difference), abs=1e-3)


def test_with_correlated_features_a_heavy_penalty_spoils_the_line():
    rng, errors = np.random.default_rng(0), []
    mean, covariance = np.array([np.sqrt(0.72), 0]), np.array([[1, -0.8], [-0.8, 1]])
    for _ in range(400):
        X = rng.normal(size=(20, 2)) @ np.linalg.cholesky(covariance).T + Y[:, None] * mean
        centre, sd = X.mean(axis=0), X.std(axis=0)
        fits = [newton(kernels.with_ones((X - centre) / sd), Y, alpha)[-1] for alpha in (0.5, 3)]
        raw = [np.r_[w[0] - w[1:] @ (centre / sd), w[1:] / sd] for w in fits]
        errors.append([true_error(w, mean, covariance) for w in raw])
    assert np.mean(errors, axis=0) == pytest.approx([0.10, 0.13], abs=0.007)


def test_without_the_cold_flights_the_data_say_nothing_about_the_launch():
    flights, launch = load_dataset("challenger"), np.array([1, 31])
    X, y = kernels.with_ones(flights.X.reshape(-1, 1)), 2 * flights.y - 1
    assert newton(X, y)[-1] == pytest.approx([15.04, -0.232], rel=1e-3)
    warm = X[:, 1] > 65
    w = newton(X[warm], y[warm])[-1]
    covariance = np.linalg.inv(kernels.logistic_hessian(w, X[warm]))
    assert [w[1], covariance[1, 1] ** 0.5] == pytest.approx([-0.02, 0.15], abs=5e-3)
    reach = 1.96 * np.sqrt(launch @ covariance @ launch)
    assert s(launch @ w + [-reach, reach]) == pytest.approx([0, 1], abs=1e-3)


def test_other_splits_of_the_tumours_agree_on_the_best_penalty_but_not_on_the_worst():
    rng, tumours, found = np.random.default_rng(0), load_dataset("wdbc"), []
    for _ in range(100):
        train, held = np.array_split(rng.permutation(len(tumours.y)), 2)
        Z = (tumours.X - tumours.X[train].mean(axis=0)) / tumours.X[train].std(axis=0)
        models = [LogisticRegression(alpha, penalize_intercept=True) for alpha in (0.01, 1, 100)]
        fitted = [model.fit(Z[train], tumours.y[train]) for model in models]
        found.append([model.log_loss(Z[held], tumours.y[held]) for model in fitted])
    assert np.mean(np.argmin(found, axis=1) == 1) > 0.97
    assert np.mean(np.argmax(found, axis=1) == 2) == pytest.approx(1 / 3, abs=0.1)
