"""The general statements of chapter 7, tried on many samples and against closed forms."""

import numpy as np
import pytest
from scipy.special import ndtr

from bayeslab import LDA, LeastSquares, Perceptron, kernels, load_dataset
from bayeslab.chapters.ch07_perceptron.margins import signed_rows, update_bound, widest_margin
from bayeslab.lab_parts.diagonal import drawn
from bayeslab.lab_parts.points import arrays

pytestmark = pytest.mark.slow
Y = np.resize([-1, 1], 12)
THREE, LABELS = np.array([[1.0, 3, 3], [1, 4, 3], [1, 1, 1]]), np.array([1, 1, -1])


def true_error(w):
    """The classes have means ±(1, 1) and the identity as covariance."""
    return ndtr(-(w[1] + w[2] + np.array([w[0], -w[0]])) / np.hypot(w[1], w[2])).mean()


def run(X, y, limit=5000):
    return kernels.perceptron(X, y, np.zeros(X.shape[1]), 1, limit)[0]


def lab_points(seed):
    X, classes = arrays(drawn(seed))
    return kernels.with_ones(X), 2 * classes - 1


@pytest.fixture(scope="module")
def samples():
    rng, found = np.random.default_rng(0), {"separable": [], "overlapping": []}
    for _ in range(2000):
        X = kernels.with_ones(rng.normal(size=(12, 2)) + Y[:, None])
        found["separable" if widest_margin(X * Y[:, None]) > 1e-9 else "overlapping"].append(X)
    return found


def test_least_squares_worked_by_hand():
    for last, weights in (3, [-1.2, 0.8]), (9, [-0.6, 0.2]):
        assert np.polyfit([0, 1, 2, last], [-1, -1, 1, 1], 1)[::-1] == pytest.approx(weights)


def test_a_distant_correct_point_usually_spoils_least_squares(samples):
    worse = [
        true_error(kernels.least_squares(np.vstack([X, [1, 9, 4]]), np.r_[Y, 1]))
        > true_error(kernels.least_squares(np.vstack([X, [1, 2, 1]]), np.r_[Y, 1]))
        for X in samples["separable"][:300]
    ]
    assert np.mean(worse) > 0.8


def test_the_perceptron_ignores_the_outlier_only_if_it_is_correct_when_met():
    (X, y), outlier = lab_points(1205), [1, 9, 4]
    alone = run(X, y)[-1]
    assert run(np.vstack([X, outlier]), np.r_[y, 1])[-1] == pytest.approx(alone)
    assert true_error(run(np.vstack([outlier, X]), np.r_[1, y])[-1]) != true_error(alone)


def test_without_an_outlier_least_squares_is_better_on_average(samples):
    perceptron = np.mean([true_error(run(X, Y)[-1]) for X in samples["separable"]])
    squares = np.mean([true_error(kernels.least_squares(X, Y)) for X in samples["separable"]])
    assert 0.11 < perceptron < 0.12
    assert squares == pytest.approx(0.10, abs=0.005)


@pytest.mark.parametrize("second", [20, 7])
def test_least_squares_is_parallel_to_lda_and_the_same_line_for_equal_classes(second):
    rng, y = np.random.default_rng(second), np.repeat([-1, 1], [20, second])
    X = (rng.exponential(size=(len(y), 3)) + y[:, None]) @ rng.normal(size=(3, 3)) + 5
    lda, squares = LDA().fit(X, y), LeastSquares().fit(X, y)
    ratios = lda.coef_ / squares.coef_
    assert ratios == pytest.approx(ratios[0])
    assert np.isclose(lda.intercept_, ratios[0] * squares.intercept_) == (second == 20)


def test_equal_class_sizes_mask_the_middle_class():
    rng, y = np.random.default_rng(0), np.repeat([0, 1, 2], 30)
    for _ in range(30):
        x = rng.normal(np.cumsum(rng.uniform(1, 9, 3))[y], 0.3)
        assert 1 not in LeastSquares().fit(x, y).predict(x)
    iris, rows = load_dataset("iris", features=["petal_length"]), np.r_[:30, 50:130]
    decisions = LeastSquares().fit(iris.X[rows], iris.y[rows]).predict(iris.X[50:100])
    assert (decisions == "versicolor").sum() == 49


def test_the_run_starts_at_the_least_loss_and_does_not_descend():
    losses = np.maximum(0, -LABELS * (run(THREE, LABELS) @ THREE.T)).sum(axis=1)
    assert losses.tolist() == [0, 7, 4, 1, 4, 5, 2, 0]


def test_neither_batch_nor_single_updates_are_always_quicker():
    for (X, y), counts in ((THREE, LABELS), [7, 12]), (lab_points(3226), [6, 2]):
        models = [Perceptron(batch=batch).fit(X[:, 1:], y) for batch in (False, True)]
        assert [model.n_updates_ for model in models] == counts


def test_the_bound_holds_and_is_usually_far_above_the_run(samples):
    assert update_bound(THREE * LABELS[:, None]) == pytest.approx(26 * 18 / 4)
    some = samples["separable"][:300]
    shares = [(len(run(X, Y)) - 1) / update_bound(X * Y[:, None]) for X in some]
    assert max(shares) <= 1 and np.median(shares) < 0.1


def test_the_gaps_of_the_labs_samples():
    gaps = [widest_margin(signed_rows(*arrays(drawn(seed)))) for seed in (3226, 1596)]
    assert gaps == pytest.approx([0.42, 0.064], rel=0.01)


def test_standardising_shortens_the_penguins_far_more_than_their_gap():
    penguins = load_dataset("penguins", features=["bill_depth_mm", "body_mass_g"])
    two = penguins.y != "Chinstrap"
    X, classes = penguins.X[two], 1 * (penguins.y[two] == "Gentoo")
    for features, expected in (X, [6300, 0.57]), ((X - X.mean(0)) / X.std(0), [2.7, 0.27]):
        Z = signed_rows(features, classes)
        found = [np.linalg.norm(Z, axis=1).max(), widest_margin(Z)]
        assert found == pytest.approx(expected, rel=0.02)


def test_xor_comes_back_to_zero_through_a_best_line():
    X, y = np.array([[1, -2, -2], [1, -2, 2], [1, 2, 2], [1, 2, -2]]), np.array([-1, 1, -1, 1])
    history = run(X, y, 4)[1:]
    assert history.tolist() == [[-1, 2, 2], [0, 0, 4], [-1, -2, 2], [0, 0, 0]]
    assert (y * (X @ history[2]) <= 0).sum() == 1


def test_the_pocket_avoids_very_bad_lines_but_often_loses_slightly(samples):
    def errors(X, y):
        history = run(X, y, 60)
        best = (y * (history @ X.T) <= 0).sum(axis=1).argmin()
        return true_error(history[-1]), true_error(history[best])

    assert errors(*lab_points(1183)) == pytest.approx([0.195, 0.089], abs=5e-4)
    last, pocket = np.array([errors(X, Y) for X in samples["overlapping"]]).T
    assert len(last) == pytest.approx(400, abs=20)
    assert [last.mean(), pocket.mean()] == pytest.approx([0.16, 0.13], abs=0.005)
    assert [np.mean(last > 0.25), np.mean(pocket > 0.25)] == pytest.approx([0.15, 0.03], abs=0.005)
    assert np.mean(pocket > last) == pytest.approx(0.45, abs=0.01)
    assert np.mean(last - pocket > 0.195 - 0.089) < 0.2
