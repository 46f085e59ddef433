"""The general statements of appendix A, tried on random matrices and by independent methods."""

import numpy as np
import pytest
from scipy import optimize, stats

pytestmark = pytest.mark.slow
X = np.array([[1, 2], [3, 6], [5, 4], [7, 8]])
COV = np.array([[5, 4], [4, 5]])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_four_points_worked_by_hand():
    assert np.cov(X.T, ddof=0) == pytest.approx(COV)
    assert [(X @ [3, 4]).mean(), (X @ [3, 4]).var(), [2, 1] @ COV @ [2, 1]] == [32, 221, 41]
    assert np.linalg.eigvalsh(COV) == pytest.approx([1, 9])
    assert [d @ np.linalg.inv(COV) @ d for d in ([3, 3], [3, 0])] == pytest.approx([2, 5])
    assert stats.norm.sf(0, -1, np.sqrt(2)) == pytest.approx(0.24, abs=5e-3)


def test_the_inverse_formula_needs_no_symmetry(rng):
    for a, b, c, d in rng.normal(size=(20, 4)):
        inverse = np.array([[d, -b], [-c, a]]) / (a * d - b * c)
        assert inverse == pytest.approx(np.linalg.inv([[a, b], [c, d]]))


def test_the_variance_of_a_weighted_sum_needs_no_gaussian(rng):
    for _ in range(20):
        points, w = rng.exponential(size=(30, 4)) @ rng.normal(size=(4, 4)), rng.normal(size=4)
        assert (points @ w).var() == pytest.approx(w @ np.cov(points.T, ddof=0) @ w)


def test_eigenvectors_remove_cross_terms_and_correlations(rng):
    for _ in range(20):
        points, x = rng.exponential(size=(30, 4)) @ rng.normal(size=(4, 4)), rng.normal(size=4)
        values, vectors = np.linalg.eigh(cov := np.cov(points.T))
        assert x @ cov @ x == pytest.approx(values @ (x @ vectors) ** 2)
        assert np.cov((points @ vectors).T) == pytest.approx(np.diag(values), abs=1e-10)
        assert np.linalg.det(cov) == pytest.approx(values.prod())


def test_eigh_is_silently_wrong_without_symmetry():
    assert np.linalg.eigh([[1, 4], [1, 1]])[0] == pytest.approx([0, 2])
    assert np.sort(np.linalg.eig([[1, 4], [1, 1]])[0]) == pytest.approx([-1, 3])


def test_no_more_points_than_features_give_a_singular_covariance(rng):
    ranks = [np.linalg.matrix_rank(np.cov(rng.normal(size=(5, n)))) for n in (4, 5, 6)]
    assert ranks == [3, 4, 5]


def test_a_weighted_sum_of_a_gaussians_entries_is_gaussian(rng):
    for d in range(2, 8):
        root, (mean, w) = rng.normal(size=(d, d)), rng.normal(size=(2, d))
        sums = rng.multivariate_normal(mean, cov := root @ root.T, 20_000) @ w
        assert stats.kstest(sums, stats.norm(w @ mean, np.sqrt(w @ cov @ w)).cdf).statistic < 0.015


def test_it_is_not_enough_that_each_entry_is_gaussian(rng):
    first = rng.normal(size=20_000)
    second = first * rng.choice([-1, 1], len(first))
    assert stats.kstest(second, "norm").statistic < 0.015
    assert (first + second == 0).mean() == pytest.approx(0.5, abs=0.015)


def test_the_rules_for_gradients_and_hessians(rng):
    (x, w), root = rng.normal(size=(2, 3)), rng.normal(size=(3, 3))
    A = root + root.T

    def gradient(w):
        return A @ w + np.cos(x @ w) * x

    slopes = optimize.approx_fprime(w, lambda w: w @ A @ w / 2 + np.sin(x @ w))
    assert slopes == pytest.approx(gradient(w), abs=1e-5)
    hessian = A - np.sin(x @ w) * np.outer(x, x)
    assert optimize.approx_fprime(w, gradient) == pytest.approx(hessian, abs=1e-5)


def test_the_steps_of_gradient_descent_and_newton_worked_by_hand():
    def f(w):
        return w[0] ** 2 + w[0] * w[1] + 2 * w[1] ** 2

    start = np.array([2.0, 1])
    slopes = optimize.approx_fprime(start, f)
    assert [f(start), *slopes, f(start - 0.1 * slopes)] == pytest.approx([8, 5, 6, 3.2], abs=0.05)
    assert np.linalg.solve([[2, 1], [1, 4]], slopes) == pytest.approx(start)
