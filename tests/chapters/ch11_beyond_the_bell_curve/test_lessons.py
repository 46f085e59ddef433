"""The general statements of chapter 11, tried on many samples and against closed forms."""

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.neighbors import KNeighborsClassifier

from bayeslab import LDA, QDA, BayesClassifier, Gaussian
from bayeslab.chapters.ch11_beyond_the_bell_curve.exercises import MOONS
from bayeslab.chapters.ch11_beyond_the_bell_curve.labs.neighbours import TRUTH

pytestmark = pytest.mark.slow
CENTRES = np.array([(-2, -1), (0, 1.5), (2, -1), (-2, 1), (0, -0.5), (2, 1)])
GRID = np.mgrid[-5:5:0.15, -4:4.5:0.15].reshape(2, -1).T
EACH = np.exp(-cdist(GRID, CENTRES, "sqeuclidean") / 0.8)
MASS = EACH.reshape(-1, 2, 3).sum(axis=2) / EACH.sum()


def true_error(model, n, seed):
    return MASS[np.arange(len(GRID)), 1 - model.fit(*TRUTH.sample(n, seed)).predict(GRID)].sum()


def mean_error(k, n, samples):
    return np.mean([true_error(KNeighborsClassifier(k), n, seed) for seed in range(samples)])


def two_bumps(rng, shape):
    return rng.normal(rng.choice([-2, 2], shape), 0.5)


def test_the_tails_decide_the_posterior_far_away():
    for family, ratio in [(stats.norm, 792), (stats.laplace, 4), (stats.cauchy, np.log(1.04))]:
        found = family.logpdf(100, 2, 0.5) - family.logpdf(100, 0, 0.5)
        assert found == pytest.approx(ratio, abs=2e-3)
    x = np.array([2, 5, 100])
    level = expit(stats.laplace.logpdf(x, 2, 0.5) - stats.laplace.logpdf(x, 0, 0.5))
    assert level == pytest.approx(0.982, abs=5e-4)


def test_the_looms_worked_by_hand():
    assert stats.poisson.pmf(4, [2, 6]) == pytest.approx([0.090, 0.134], abs=5e-4)
    x = np.arange(3, 7)
    assert 0.8 * stats.poisson.pmf(x, 2) == pytest.approx([0.144, 0.072, 0.029, 0.010], abs=5e-4)
    assert 0.2 * stats.poisson.pmf(x, 6) == pytest.approx([0.018, 0.027, 0.032, 0.032], abs=5e-4)
    prior = np.array([0.8, 0.65, 0.6, 0.59])
    threshold = (4 + np.log(prior / (1 - prior))) / np.log(3)
    assert threshold[:2] == pytest.approx([4.90, 4.20], abs=5e-3)
    assert threshold[2] > 4 > threshold[3]


def test_neither_lda_nor_qda_can_follow_the_clusters():
    assert MASS.min(axis=1).sum() == pytest.approx(0.114, abs=1e-3)
    assert min(true_error(model, 5000, 0) for model in [LDA(), QDA()]) > 0.25


def test_the_bound_for_equal_variances_grows_looser_as_the_classes_part():
    ratios = []
    for delta in [1, 2, 4, 6]:
        overlap = integrate.quad(
            lambda x, d=delta: np.sqrt(stats.norm.pdf(x) * stats.norm.pdf(x - d)), -12, 18
        )[0]
        assert overlap == pytest.approx(np.exp(-(delta**2) / 8))
        ratios.append(overlap / 2 / stats.norm.cdf(-delta / 2))
    assert ratios == sorted(ratios)
    assert [np.exp(-0.5) / 2, stats.norm.cdf(-1)] == pytest.approx([0.303, 0.159], abs=5e-4)


def test_the_quoted_bound_holds_with_correlations_and_unequal_priors():
    rng = np.random.default_rng(0)
    for prior in [0.5, 0.8, 0.95]:
        roots, gap = rng.normal(size=(2, 4, 8)), rng.normal(size=4)
        covs = roots @ roots.transpose(0, 2, 1)
        mean, dets = covs.mean(axis=0), np.linalg.det(covs)
        B = (
            gap @ np.linalg.solve(mean, gap) / 8
            + np.log(np.linalg.det(mean) / dets.prod() ** 0.5) / 2
        )
        pair = BayesClassifier(
            [Gaussian(0 * gap, covs[0]), Gaussian(gap, covs[1])], [prior, 1 - prior]
        )
        assert pair.bhattacharyya_bound() == pytest.approx(
            (prior * (1 - prior)) ** 0.5 * np.exp(-B)
        )
        X, y = pair.sample(20_000, seed=0)
        assert np.mean(pair.predict(X) != y) < pair.chernoff_bound() <= 1 - prior + 1e-9


def test_the_error_with_fifty_features_is_less_than_a_third_of_its_bound():
    # The rule decides ω₂ outside a sphere about −μ₂, so each class's error is a noncentral χ².
    squared_radius = 25 + 100 * np.log(2)
    error = (
        stats.ncx2.sf(squared_radius, 50, 12.5) + stats.ncx2.cdf(squared_radius / 2, 50, 25)
    ) / 2
    assert error == pytest.approx(0.012, abs=5e-4)
    assert 3 * error < np.exp(-12.5 / 12 - 25 * np.log(1.5 / 2**0.5)) / 2


def test_the_five_points_worked_by_hand():
    points = np.array([1, 2, 2.5, 3.5, 5])
    heights = stats.norm.pdf((2 - points) / 0.5)
    assert heights == pytest.approx([0.054, 0.399, 0.242, 0.004, 0], abs=5e-4)
    assert heights.sum() == pytest.approx(0.699, abs=6e-4)
    assert np.histogram(points, [1.75, 3.25])[0] == 2
    assert np.histogram(points, [1.25, 2.75])[0] == 2
    assert np.histogram(points, [1, 2.5])[0] == 3
    assert stats.norm.pdf(0, 0, 0.5) == pytest.approx(0.798, abs=5e-4)


@pytest.mark.parametrize("h", [0.04, 0.25, 1.5])
def test_a_window_adds_its_variance_and_more_data_reduce_only_the_noise(h):
    rng, expected = (
        np.random.default_rng(0),
        stats.norm.pdf(2, [-2, 2], (0.25 + h**2) ** 0.5).mean(),
    )
    few, many = (stats.norm.pdf(2, two_bumps(rng, (500, n)), h).mean(axis=1) for n in (100, 900))
    assert [few.mean(), many.mean()] == pytest.approx([expected] * 2, rel=0.05)
    assert few.std() / many.std() == pytest.approx(3, rel=0.15)


def test_one_neighbour_overfits_and_too_many_blur_on_average():
    one, nine, too_many = (mean_error(k, 200, 25) for k in (1, 9, 65))
    assert [one, nine] == pytest.approx([0.17, 0.13], abs=0.006)
    assert too_many > 0.25


def test_with_ten_points_three_neighbours_reach_the_other_classs_clusters():
    assert mean_error(3, 10, 40) > mean_error(1, 10, 40) + 0.05 > 0.25
    adjacent = cdist(CENTRES, CENTRES).argsort(axis=1)[:, 1:3]
    assert (adjacent // 3 != np.arange(6)[:, None] // 3).all()


def test_one_neighbour_tends_to_its_limit_under_the_bound():
    e, weights = MASS.min(axis=1) / MASS.sum(axis=1), MASS.sum(axis=1)
    bayes, limit = weights @ e, weights @ (2 * e * (1 - e))
    assert bayes < limit < 2 * bayes * (1 - bayes)
    assert mean_error(1, 6400, 5) == pytest.approx(limit, abs=0.006)


def test_independent_noise_harms_neighbours_but_near_copies_do_not():
    rng = np.random.default_rng(0)
    for seed in range(5):
        X, y = TRUTH.sample(2200, seed)
        noise = rng.normal(size=(2200, 50))
        noisy, copies = (
            1 - KNeighborsClassifier(9).fit(Z[:200], y[:200]).score(Z[200:], y[200:])
            for Z in [np.hstack([X, noise[:, 2:]]), np.tile(X, 25) + 0.1 * noise]
        )
        assert noisy > 0.4
        assert copies < 0.16


def test_lda_needs_far_less_data_where_its_assumption_holds():
    rng, y, errors = np.random.default_rng(0), np.arange(3000) % 2, []
    for _ in range(5):
        X = rng.normal(size=(3000, 20)) + np.outer(y, 2 * np.eye(20)[0])
        fits = [LDA().fit(X[:200], y[:200]), KNeighborsClassifier(9).fit(X[:1000], y[:1000])]
        errors.append([np.mean(fit.predict(X[1000:]) != y[1000:]) for fit in fits])
    lda, neighbours = np.mean(errors, axis=0)
    assert lda < neighbours


def test_the_harm_comes_from_useless_features_whether_independent_or_not():
    rng = np.random.default_rng(0)
    for seed in range(3):
        X, y = TRUTH.sample(2200, seed)
        noise = rng.normal(size=(2200, 49))
        alone, useless_copies, useful_and_independent = (
            1 - KNeighborsClassifier(9).fit(Z[:200], y[:200]).score(Z[200:], y[200:])
            for Z in [
                X,
                np.hstack([X, noise[:, :1] + 0.1 * noise[:, 1:]]),
                np.hstack([X, noise[:, 1:] + 0.7 * y[:, None]]),
            ]
        )
        assert useful_and_independent < alone < useless_copies / 2


def test_a_feature_with_the_same_density_in_both_classes_cancels_only_if_independent():
    tilted = [Gaussian([0, 0], [[1, r], [r, 1]]) for r in (0.9, -0.9)]
    assert BayesClassifier(tilted).error() == pytest.approx(np.arccos(0.9) / np.pi, abs=1e-3)


def test_the_larger_training_set_is_a_little_better_on_average():
    assert 0.002 < mean_error(9, 200, 20) - mean_error(9, 5000, 5) < 0.015


def test_the_bound_stays_exact_for_boxes_and_the_best_power_matters_for_unequal_variances():
    x = np.arange(-30, 30, 0.01) + 0.005
    for gap in [1, 3, 6]:
        a, b = stats.uniform.pdf(x, [[0], [gap]], 7)
        assert np.sqrt(a * b).sum() == pytest.approx(np.minimum(a, b).sum())
    a, b = stats.norm.pdf(x, 0, [[0.1], [5]])
    assert (a**0.2 * b**0.8).sum() < np.sqrt(a * b).sum() / 1.3


def test_a_wide_window_does_not_harm_the_decisions_between_two_like_gaussians():
    rng, x, errors = np.random.default_rng(0), np.arange(-5, 7, 0.05), []
    for _ in range(30):
        one, two = (stats.norm.pdf(x, rng.normal(m, 1, (100, 1)), 5).sum(axis=0) for m in (0, 2))
        errors.append(np.where(two > one, *stats.norm.pdf(x, [[0], [2]])).sum() * 0.05 / 2)
    assert np.mean(errors) == pytest.approx(stats.norm.cdf(-1), abs=0.005)


def test_the_vote_uses_the_class_proportions_of_the_training_set():
    rng, y = np.random.default_rng(0), np.arange(20_000) % 2
    for chosen, prior in [(y, 0.5), (rng.random(20_000) < 0.1, 0.1)]:
        model = KNeighborsClassifier(801).fit(rng.normal(2 * chosen)[:, None], chosen)
        assert model.predict_proba([[1]])[0, 1] == pytest.approx(prior, abs=0.05)


def test_five_neighbours_improve_on_the_arcs_but_stay_above_the_bayes_error():
    X, y = MOONS.sample(5000, seed=99)
    posterior = MOONS.predict_proba(X)

    def excess(n, seed):
        votes = KNeighborsClassifier(5).fit(*MOONS.sample(n, seed)).predict_proba(X)
        return np.mean(posterior.max(axis=1) - posterior[np.arange(len(y)), votes.argmax(axis=1)])

    few, more, huge = (np.mean([excess(n, s) for s in range(4)]) for n in (50, 200, 20_000))
    assert few > more
    assert huge > 0.007


def test_the_table_beside_the_cover_hart_bound():
    least, e = MASS.min(axis=1).sum(), MASS.min(axis=1) / MASS.sum(axis=1)
    terms = [least, MASS.sum(axis=1) @ (2 * e * (1 - e)), 2 * least * (1 - least)]
    assert 100 * np.array(terms) == pytest.approx([11.4, 16.6, 20.2], abs=0.06)
    fine = np.mgrid[-5:5:0.06, -4:4.5:0.06].reshape(2, -1).T  # one neighbour's regions are ragged
    mass = 100 * np.exp(TRUTH.discriminants(fine)) * 0.06**2

    def error(k, n, seed):
        decisions = KNeighborsClassifier(k).fit(*TRUTH.sample(n, seed)).predict(fine)
        return np.where(decisions == 1, *mass.T).sum()

    for n, k, samples, quoted in [
        (10, 3, 40, [31.9, 43.5]),
        (400, 21, 10, [17.0, 12.1]),
        (6400, 81, 3, [16.5, 11.5]),
    ]:
        found = [np.mean([error(each, n, seed) for seed in range(samples)]) for each in (1, k)]
        assert found == pytest.approx(quoted, abs=0.1)


@pytest.mark.parametrize(
    ("n", "quoted"), [(200, [12.3, 19.6, 31.1, 39.4, 46.5]), (5000, [12.6, 14.0, 16.1, 25.1, 37.2])]
)
def test_the_table_of_useless_features(n, quoted):
    (points, y), found = TRUTH.sample(n + 4000, seed=1), []
    for d in [2, 5, 10, 20, 50]:
        X = np.hstack([points, np.random.default_rng(0).normal(size=(len(y), d - 2))])
        model = KNeighborsClassifier(9, algorithm="brute").fit(X[:n], y[:n])
        found.append(100 - 100 * model.score(X[n:], y[n:]))
    assert found == pytest.approx(quoted, abs=0.051)
