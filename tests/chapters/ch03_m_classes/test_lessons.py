"""The examples and general statements of chapter 3, against closed forms and scipy's densities."""

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import mahalanobis

from bayeslab import BayesClassifier, Gaussian, load_dataset
from bayeslab.marking.checking import find

pytestmark = pytest.mark.slow
MEANS = np.array([-2, 0, 2])
FLIPPER, MASS, BILL = "flipper_length_mm", "body_mass_g", "bill_length_mm"


def random_covariance(rng, d=2):
    root = rng.normal(size=(d, d))
    return root @ root.T + 0.2 * np.eye(d)


def data(name, *features):
    table = load_dataset(name, list(features))
    return table.X, np.unique(table.y, return_inverse=True)[1]


def decide(X, y, new):
    scores = [
        stats.multivariate_normal(X[y == k].mean(axis=0), np.cov(X[y == k].T, ddof=0)).logpdf(new)
        + np.log(np.mean(y == k))
        for k in range(3)
    ]
    return np.argmax(scores, axis=0)


def mistakes_by_pair(name, *features):
    X, y = data(name, *features)
    decisions = decide(X, y, X)
    return np.bincount((y + decisions)[y != decisions], minlength=4)[1:].tolist()


def test_the_eggs_worked_by_hand():
    densities = stats.norm.pdf(1.2, MEANS)
    weighted = densities * [0.2, 0.5, 0.3]
    assert densities == pytest.approx([0.0024, 0.1942, 0.2897], abs=5e-5)
    assert [*weighted, weighted.sum()] == pytest.approx([0.0005, 0.0971, 0.0869, 0.1845], abs=5e-5)
    assert np.log(weighted) == pytest.approx([-7.6, -2.3, -2.4], abs=0.05)
    confusion = np.diff(stats.norm.cdf([-np.inf, -1, 1, np.inf], MEANS[:, None]))
    assert confusion[:2].ravel() == pytest.approx(
        [0.841, 0.157, 0.001, 0.159, 0.683, 0.159], abs=5e-4
    )
    priors = np.array([1, 0.1, 1]) / 2.1
    assert [priors[0], stats.norm.pdf(0)] == pytest.approx([0.476, 0.399], abs=5e-4)
    assert priors * stats.norm.pdf(0, MEANS) == pytest.approx([0.026, 0.019, 0.026], abs=5e-4)


def test_the_distances_and_scores_worked_by_hand():
    five = np.array([[-2, -1, 0, 1, 2], [-1, -2, 0, 2, 1]])
    assert np.allclose(np.cov(five, ddof=0), [[2, 1.6], [1.6, 2]])
    hill = stats.multivariate_normal([0, 0], [4, 1])
    assert hill.pdf([[2, 0], [0, 2]]) == pytest.approx([0.048, 0.011], abs=5e-4)
    inverse = np.linalg.inv([[1, 0.8], [0.8, 1]])
    distances = [mahalanobis(x, [0, 0], inverse) for x in ([1, 1], [1, -1], [1, 0])]
    assert distances == pytest.approx([1.05, 3.16, 5 / 3], abs=5e-3)
    cov, steps = np.array([[1.1, 0.3], [0.3, 1.9]]), np.array([[1, 2.2], [-2, -0.8]])
    solved = steps @ np.linalg.inv(cov)
    assert np.allclose(solved, [[0.62, 1.06], [-1.78, -0.14]])
    assert (steps * solved).sum(axis=1) / 2 == pytest.approx([1.476, 1.836])
    assert [np.log(np.linalg.det(cov)) / 2, np.log(2)] == pytest.approx([0.347, 0.693], abs=5e-4)
    scores = stats.multivariate_normal([0, 0], cov).logpdf(steps) + np.log(2 * np.pi * 0.5)
    assert scores == pytest.approx([-2.516, -2.876], abs=5e-4)


def test_every_gaussian_is_a_product_of_independent_ones_along_its_own_axes():
    rng = np.random.default_rng(0)
    for d in [2, 3, 5] * 10:
        mean, cov, X = rng.normal(size=d), random_covariance(rng, d), rng.normal(size=(5, d))
        variances, axes = np.linalg.eigh(cov)
        product = stats.norm.logpdf((X - mean) @ axes, 0, np.sqrt(variances)).sum(axis=1)
        assert Gaussian(mean, cov).log_pdf(X) == pytest.approx(product)


def test_the_ellipse_at_distance_two_holds_less_than_the_interval_does():
    assert stats.chi2.cdf(4, [1, 2]) == pytest.approx([0.95, 0.86], abs=5e-3)


def test_a_shared_covariance_gives_straight_boundaries_whatever_the_priors():
    rng = np.random.default_rng(1)
    for _ in range(30):
        cov, means, X = random_covariance(rng), rng.normal(3, 2, (3, 2)), rng.normal(size=(20, 2))
        rule = BayesClassifier([Gaussian(m, cov) for m in means], rng.dirichlet([2, 2, 2]))
        gaps, design = np.diff(rule.discriminants(X)), np.column_stack([np.ones(20), X])
        assert np.allclose(design @ np.linalg.lstsq(design, gaps)[0], gaps)


def test_a_class_wins_everywhere_far_out_only_if_it_is_wider_in_every_direction():
    rng, angles = np.random.default_rng(2), np.linspace(0, 2 * np.pi, 100)
    far = 1e4 * np.column_stack([np.cos(angles), np.sin(angles)])
    for _ in range(30):
        cov, means = random_covariance(rng), rng.normal(0, 3, (2, 2))
        classes = [Gaussian(means[0], cov), Gaussian(means[1], cov + random_covariance(rng))]
        assert BayesClassifier(classes, [0.99, 0.01]).predict(far).all()
    crossed = [Gaussian([0, 0], np.diag([2, 0.1])), Gaussian([0, 0], np.diag([1, 9]))]
    assert set(BayesClassifier(crossed).predict(far)) == {0, 1}


def test_a_posterior_can_be_near_one_at_a_point_that_is_typical_of_no_class():
    classes = [Gaussian([x, -1.5], 0.36 * np.eye(2)) for x in (-2, 2)]
    rule = BayesClassifier([*classes, Gaussian([0, 2], 4 * np.eye(2))])
    assert rule.predict_proba([[-5, -5]])[0, 2] > 0.9999
    assert stats.chi2.sf((5**2 + 7**2) / 4, 2) == pytest.approx(1e-4, rel=0.1)


def test_a_feature_helps_by_separating_the_classes_that_are_still_confused():
    for features, counts in {
        (FLIPPER,): [55, 2, 7],
        (MASS,): [64, 25, 4],
        (BILL,): [4, 14, 64],
        (FLIPPER, MASS): [51, 3, 7],
        (FLIPPER, BILL): [9, 3, 3],
    }.items():
        assert mistakes_by_pair("penguins", *features) == counts
    added = [(), ("total_phenols",), ("hue",)]
    assert [mistakes_by_pair("wine", "flavanoids", *f)[2] for f in added] == [10, 11, 1]
    hue, y = data("wine", "hue")
    assert hue[y == 2].mean() < min(hue[y == k].mean() - 1.5 * hue[y == k].std() for k in (0, 1))


def test_a_weak_correlation_does_not_show_that_a_feature_will_help():
    candidates = ["total_phenols", "hue", "nonflavanoid_phenols"]
    correlations = np.corrcoef(data("wine", "flavanoids", *candidates)[0].T)[0, 1:]
    assert correlations == pytest.approx([0.86, 0.54, -0.54], abs=5e-3)
    assert [sum(mistakes_by_pair("wine", "flavanoids", f)) for f in candidates] == [29, 16, 29]


@pytest.mark.parametrize(
    ("name", "first", "better", "worse"),
    [("penguins", FLIPPER, BILL, MASS), ("wine", "flavanoids", "hue", "total_phenols")],
)
def test_on_new_cases_the_same_feature_wins_but_the_error_is_higher(name, first, better, worse):
    rng, errors = np.random.default_rng(3), []
    for second in (better, worse):
        X, y = data(name, first, second)
        for _ in range(200):
            seen = rng.random(len(y)) < 0.5
            wrong = decide(X[seen], y[seen], X) != y
            errors.append([wrong[seen].mean(), wrong[~seen].mean()])
    training, new = np.reshape(errors, (2, 200, 2)).mean(axis=1).T
    assert new[0] < 0.7 * new[1]
    assert (training < new).all()


def test_without_the_determinant_the_widest_fruit_gains_most():
    fruit = find("3.build").showing.problem
    X = np.random.default_rng(4).uniform([4, 3.5], [11, 11], (20_000, 2))
    scores = fruit.discriminants(X)
    sizes = np.log([np.linalg.det(each.cov) for each in fruit.classes]) / 2
    before, after = (np.bincount(g.argmax(axis=1), minlength=4) for g in (scores, scores + sizes))
    assert (after - before).argmax() == sizes.argmax() == 3


def test_the_ellipse_lies_at_45_degrees_only_if_the_standard_deviations_are_equal():
    rotation = np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
    equal, unequal = np.array([[1, 0.8], [0.8, 1]]), np.array([[4, 1.6], [1.6, 1]])
    assert np.allclose(rotation @ equal @ rotation.T, np.diag([1.8, 0.2]))
    assert (rotation @ unequal @ rotation.T)[0, 1] == pytest.approx((1 - 4) / 2)


def test_a_feature_of_random_numbers_often_lowers_the_count_on_the_training_set():
    rng, (flipper, y) = np.random.default_rng(0), data("penguins", FLIPPER)
    tables = [np.column_stack([flipper, rng.normal(size=len(y))]) for _ in range(300)]
    counts = np.array([(decide(X, y, X) != y).sum() for X in tables])
    assert np.mean(counts < 64) == pytest.approx(1 / 3, abs=0.08)
    assert np.mean(counts <= 61) > 0.05
    assert counts.min() > 50


def test_a_rule_made_from_fitted_densities_has_more_than_the_bayes_error():
    rng, y, grid = np.random.default_rng(0), np.repeat([0, 1, 2], 10), np.arange(-8, 8, 0.01)
    weighted = stats.norm.pdf(grid[:, None], MEANS) / 3
    for _ in range(20):
        decisions = decide(rng.normal(MEANS[y])[:, None], y, grid)
        error = 1 - 0.01 * weighted[np.arange(len(grid)), decisions].sum()
        assert error > 4 / 3 * stats.norm.cdf(-1)
