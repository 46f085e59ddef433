"""The general statements of chapter 9, tried on many samples and against exact integrals."""

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.special import expit as s

from bayeslab import LaplaceLogistic, kernels, load_dataset
from bayeslab.lab_parts.diagonal import drawn

pytestmark = pytest.mark.slow
GRID = np.arange(-80, 80, 0.01) + 0.005


def numerator(x, y, alpha, w=GRID):
    return s(np.outer(w, y * x)).prod(axis=1) * stats.norm.pdf(w, 0, alpha**-0.5)


def exact(x, y, alpha):
    heights = numerator(x, y, alpha)
    return heights / heights.sum()


def laplace(x, y, alpha):
    return LaplaceLogistic(alpha, fit_intercept=False).fit(x, y)


def distance(x, y, alpha):
    """Give the probability that Laplace puts in the wrong place."""
    model = laplace(x, y, alpha)
    gaussian = stats.norm.pdf(GRID, model.mean_[0], model.covariance_[0, 0] ** 0.5) * 0.01
    return np.abs(gaussian - exact(x, y, alpha)).sum() / 2


def sample(rng, n, separable):
    y = np.resize([-1, 1], n)
    x = rng.normal(0.5 * y)
    return (y * np.abs(x) if separable else x), y


def test_the_four_points_worked_by_hand():
    x, y, w = np.array([-2, -1, 1, 2]), np.array([-1, -1, 1, 1]), np.arange(-1, 4)
    assert s(np.array([1, 2])) == pytest.approx([0.731, 0.881], abs=5e-4)
    likelihood = s(np.outer(w, y * x)).prod(axis=1)
    assert likelihood == pytest.approx([0.001, 0.063, 0.415, 0.748, 0.903], abs=6e-4)
    assert stats.norm.pdf(w) == pytest.approx([0.242, 0.399, 0.242, 0.054, 0.004], abs=5e-4)
    strips = numerator(x, y, 1, w)
    assert strips == pytest.approx([0, 0.025, 0.100, 0.040, 0.004], abs=5e-4)
    assert strips @ s(3 * w) / strips.sum() == pytest.approx(0.90, abs=0.01)
    model, masses = laplace(x, y, 1), exact(x, y, 1)
    assert [model.mean_[0], model.covariance_[0, 0] ** 0.5] == pytest.approx([1.01, 0.67], abs=5e-3)
    mean = masses @ GRID
    assert [mean, (masses @ (GRID - mean) ** 2) ** 0.5] == pytest.approx([1.13, 0.69], abs=5e-3)
    assert np.sqrt(2 * np.pi) == pytest.approx(2.51, abs=5e-3)
    weak = exact(x, y, 0.01)
    assert [weak @ GRID, laplace(x, y, 0.01).mean_[0]] == pytest.approx([8.84, 3.95], abs=5e-3)
    assert weak[GRID < 0].sum() == pytest.approx(0.0016, abs=5e-5)
    model = laplace(x, y, 0.01)
    negative = stats.norm.cdf(0, model.mean_[0], model.covariance_[0, 0] ** 0.5)
    assert negative == pytest.approx(0.188, abs=5e-4)


def test_the_probit_example():
    divisor = np.sqrt(1 + np.pi * 1.49**2 / 8)
    assert [divisor, 3.38 / divisor] == pytest.approx([1.37, 2.47], abs=5e-3)


def test_a_stronger_prior_or_many_overlapping_points_improve_the_gaussian():
    rng = np.random.default_rng(0)
    for _ in range(30):
        separable = sample(rng, 6, separable=True)
        poor = distance(*separable, 0.01)
        assert distance(*separable, 1) < poor / 2
        assert distance(*sample(rng, 100, separable=False), 0.01) < poor / 2


def test_on_small_separable_samples_laplace_is_usually_less_sure_than_the_exact_posterior():
    rng, axis = np.random.default_rng(1), np.linspace(-16, 16, 129)
    W = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    less_sure = []
    for _ in range(60):
        X, new = rng.normal(size=(8, 2)) * 1.5, rng.normal(size=(20, 2)) * 2
        y = np.sign(X @ rng.normal(size=2))
        if len(set(y)) == 2:
            masses = s(W @ X.T * y).prod(axis=1) * np.exp(-0.1 * (W**2).sum(axis=1) / 2)
            truth = s(new @ W.T) @ masses / masses.sum()
            ours = laplace(X, y, 0.1).predict_proba(new)[:, 1]
            less_sure.extend(abs(ours - 0.5) < abs(truth - 0.5))
    assert np.mean(less_sure) > 0.85


@pytest.mark.parametrize("mu", [0, 0.3, 2, 8])
@pytest.mark.parametrize("sigma", [0.2, 1, 5])
def test_averaging_over_a_gaussian_score_moves_towards_a_half_and_never_past_it(mu, sigma):
    average = integrate.quad(lambda z: s(mu + sigma * z) * stats.norm.pdf(z), -10, 10)[0]
    assert 0.5 - 1e-9 <= average <= s(mu) + 1e-9
    assert s(kernels.predictive_log_odds(mu, sigma**2)) == pytest.approx(average, abs=0.02)
    far = kernels.predictive_log_odds(1e6 * mu, (1e6 * sigma) ** 2)
    assert far == pytest.approx(mu / sigma * np.sqrt(8 / np.pi))


def test_a_prior_ten_times_wider_has_a_tenth_of_the_evidence_if_the_classes_overlap():
    rng = np.random.default_rng(2)
    for _ in range(20):
        x, y = sample(rng, 60, separable=False)
        narrow, wide = (numerator(x, y, sd**-2).sum() for sd in (5, 50))
        assert wide / narrow == pytest.approx(0.1, rel=0.15)


def test_the_gaussian_and_the_probit_formula_each_lower_the_cold_launch():
    flights = load_dataset("challenger")
    centre = flights.X.mean()
    model = LaplaceLogistic(1, penalize_intercept=True).fit(flights.X - centre, flights.y)
    x = np.array([1, 31 - centre])
    score = stats.norm(x @ model.mean_, np.sqrt(x @ model.covariance_ @ x))
    assert score.expect(s) == pytest.approx(0.96, abs=5e-3)
    without_prior = s(15.0429 - 0.2322 * 31)  # Dalal, Fowlkes and Hoadley's weights
    assert without_prior == pytest.approx(0.9996, abs=5e-5)


def test_most_of_laplaces_caution_about_the_tumours_is_approximation_error():
    tumours, rng = load_dataset("wdbc"), np.random.default_rng(0)
    Z = (tumours.X - tumours.X[::2].mean(axis=0)) / tumours.X[::2].std(axis=0)
    model = LaplaceLogistic(0.1, penalize_intercept=True).fit(Z[::2], tumours.y[::2])
    assert (model.predict(Z[::2]) == tumours.y[::2]).all(), "the training half is separable"
    X, y = kernels.with_ones(Z), np.where(tumours.y == model.classes_[1], 1, -1)

    def E(W):
        return np.logaddexp(0, -(W @ X[::2].T) * y[::2]).sum(axis=1) + 0.05 * (W**2).sum(axis=1)

    def accepted_and_wrong(draws):
        p = s(X[1::2] @ draws.T).mean(axis=1)
        accepted = np.maximum(p, 1 - p) > 0.99
        return accepted.sum(), (accepted & ((p > 0.5) != (y[1::2] > 0))).sum()

    root = np.linalg.cholesky(model.covariance_)
    walks = kernels.metropolis(E, np.tile(model.mean_, (40, 1)), 0.35 * root, 10_000, rng)
    # Hamiltonian Monte Carlo, an independent sampler, accepts 225 to 227, at a cost of about 258.
    assert accepted_and_wrong(walks[3000::20].reshape(-1, 31)) == (pytest.approx(226, abs=3), 2)
    gaussian = model.mean_ + rng.normal(size=(20_000, 31)) @ root.T
    assert accepted_and_wrong(gaussian) == (pytest.approx(140, abs=6), 0)


def test_separable_points_spoil_the_gaussian_only_if_the_prior_is_weak():
    x, y = np.array([-2, -1, 1, 2]), np.array([-1, -1, 1, 1])
    assert distance(x, y, 1) < 0.06 < 0.25 < distance(x, y, 0.01)


def test_with_no_intercept_the_doubt_grows_with_distance_from_the_origin_and_not_from_the_data():
    rng = np.random.default_rng(3)
    X = rng.normal(6, 1, (40, 2))
    model = laplace(X, rng.random(40) < s(2 * (X[:, 0] - X[:, 1])), 0.1)
    far_from_data, among_data = (x @ model.covariance_ @ x for x in np.array([[1, 1], [6, 6]]))
    assert far_from_data < among_data


def test_the_sixty_points_are_unusually_sure_about_the_probe():
    axis = np.linspace(-2, 6, 41)
    W = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)

    def at_probe(seed):
        points = np.array(drawn(seed, 30))
        margins = W @ points[:, :2].T * (2 * points[:, 2] - 1)
        masses = s(margins).prod(axis=1) * np.exp(-0.05 * (W**2).sum(axis=1))
        return s(W @ [-2.5, 4.5]) @ masses / masses.sum()

    others = [at_probe(seed) for seed in range(60)]
    assert 0.9 < np.median(others) < 0.95
    assert np.quantile(others, 0.85) < at_probe(71)


def test_far_from_the_flights_the_score_is_most_uncertain_but_the_probability_is_not():
    flights, temperatures = load_dataset("challenger"), np.arange(31, 82)
    centre = flights.X.mean()
    model = LaplaceLogistic(1, penalize_intercept=True).fit(flights.X - centre, flights.y)
    W = np.random.default_rng(0).multivariate_normal(model.mean_, model.covariance_, 20_000)
    scores = W[:, :1] + W[:, 1:] * (temperatures - centre)
    assert temperatures[scores.std(axis=0).argmax()] == 31
    for differences in (s(scores).std(axis=0), stats.iqr(s(scores), axis=0)):
        assert temperatures[differences.argmax()] == pytest.approx(60, abs=3)


def test_the_map_often_picks_mushrooms_better_than_laplace_and_separability_is_not_the_reason():
    rng, axis = np.random.default_rng(4), np.arange(-6, 6, 0.2) + 0.1
    G = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    poisonous, edible = (stats.norm.pdf(G - [mean, 0]).prod(axis=1) for mean in (-1.5, 1.5))
    y, results = np.resize([0, 1], 30), []
    for _ in range(200):
        X = rng.normal(np.outer(2 * y - 1, [1.5, 0]))
        model = LaplaceLogistic(0.1, penalize_intercept=True).fit(X, y)
        bold = s(model.decision_function(G)) > 0.9
        cautious = model.predict_proba(G)[:, 1] > 0.9
        assert not (cautious & ~bold).any()
        wins = (bold & ~cautious) @ (9 * poisonous - edible) > 0
        far = model.predict_proba([[100, 0], [3, 100], [3, -100]])[:, 1] > 0.9
        results.append([wins, (model.predict(X) == y).all(), *far])
    wins, separable, right, above, below = np.transpose(results)
    assert wins.mean() == pytest.approx(0.4, abs=0.07)
    assert wins[separable].mean() > wins[~separable].mean()
    assert right.mean() > 0.95
    assert max(above.mean(), below.mean()) < 0.1
