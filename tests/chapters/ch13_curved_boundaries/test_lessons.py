"""The general statements of chapter 13, tried on many samples and against exact methods."""

from itertools import combinations_with_replacement
from math import comb

import numpy as np
import pytest
from scipy import integrate, optimize, stats
from scipy.special import expit as s
from scipy.special import logsumexp, softmax
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from bayeslab import (
    BayesClassifier,
    Gaussian,
    LaplaceLogistic,
    LinearRule,
    LogisticRegression,
    kernels,
)
from bayeslab.chapters.ch13_curved_boundaries import polynomial
from bayeslab.chapters.ch13_curved_boundaries.labs import too_flexible

pytestmark = pytest.mark.slow
SAMPLES = range(1, 51)


def errors(degree, alpha):
    """Give the training, cross-validated and true errors of the lab's samples, in per cent."""
    return 100 * np.transpose([too_flexible._trial(degree, alpha, n).errors for n in SAMPLES])


def fitted(degree, alpha, seed, n=80):
    """Give a fit, and its standardised features multiplied by the labels ±1."""
    X, y = too_flexible.TRUTH.sample(n, seed)
    Phi = polynomial.monomials(X, degree)
    fit = polynomial.fit(Phi, y, alpha)
    return fit, Phi @ fit.scaling * (2 * y - 1)[:, None]


def loss(W, Z):
    return np.logaddexp(0, -W @ Z.T).sum(axis=1)


def weighted_draws(fit, Z, count):
    """Sample the cubic's exact posterior by importance sampling, which needs no random walk."""
    rng, mean, covariance = np.random.default_rng(0), fit.w, fit.root @ fit.root.T
    for size in (2000, count):
        proposal = stats.multivariate_t(mean, covariance, df=7, seed=rng)
        W = proposal.rvs(size)
        shares = softmax(-loss(W, Z) - 0.05 * (W**2).sum(axis=1) - proposal.logpdf(W))
        mean, covariance = shares @ W, np.cov(W.T, aweights=shares)
    assert 1 / (shares @ shares) > count / 10
    return W, shares


def test_the_examples_worked_by_hand():
    bumps = np.exp(-((np.array([[0], [2]]) - [-2, 0, 2]) ** 2) / 2)
    assert bumps[0, 0] == pytest.approx(0.135, abs=5e-4)
    assert bumps @ [2, -3, 2] == pytest.approx([-2.5, 1.6], abs=0.05)
    powers = np.exp([2, 1, 0])
    assert [*powers, powers.sum()] == pytest.approx([7.39, 2.72, 1.00, 11.11], abs=5e-3)
    p = powers / powers.sum()
    assert p - [0, 1, 0] == pytest.approx([0.665, -0.755, 0.090], abs=5e-4)
    assert -np.log(p[1]) == pytest.approx(1.41, abs=5e-3)
    W = np.array([[0.0, 1], [1, 0], [0, 0]])
    slopes = optimize.approx_fprime(
        W.ravel(), lambda w: -np.log(softmax(w.reshape(3, 2) @ [1, 2])[1])
    )
    assert slopes == pytest.approx([0.67, 1.33, -0.76, -1.51, 0.09, 0.18], abs=5e-3)


@pytest.mark.parametrize(("d", "q", "count"), [(2, 3, 10), (2, 9, 55), (10, 9, 92_378)])
def test_a_binomial_coefficient_counts_the_products(d, q, count):
    assert len(list(combinations_with_replacement(range(d + 1), q))) == comb(d + q, q) == count


def test_the_cubic_usually_wins_but_by_less_than_in_the_opening_sample():
    line, cubic, ninth = (errors(degree, 0.0001)[2] for degree in (1, 3, 9))
    assert np.mean([line, cubic, ninth], axis=1) == pytest.approx([19.9, 12.4, 15.5], abs=0.05)
    gap = ninth - cubic
    assert [(gap > 0).sum(), round(gap.mean()), round(gap[SAMPLES.index(39)])] == [43, 3, 7]


def test_more_data_cure_variance_but_not_bias():
    grid, bayes = too_flexible._exact()
    for degree, least, most in [(1, 0.18, 0.2), (9, bayes, bayes + 0.015)]:
        fit = fitted(degree, 0.0001, 0, n=2000)[0]
        assert least < grid.error(polynomial.monomials(grid.points, degree) @ fit.weights) < most


def test_cross_validation_is_right_on_average_but_noisy():
    training, held_out, true = errors(9, 0.0001)
    assert np.mean([training, held_out, true], axis=1).round().tolist() == [1, 16, 16]
    assert round(np.abs(held_out - true).mean()) == 4


def test_a_penalty_makes_degree_nine_as_good_as_the_cubic_and_both_methods_find_one():
    assert errors(9, 0.1)[2].mean() == pytest.approx(12.6, abs=0.05)
    alphas = too_flexible._ALPHAS
    training, held_out, true = np.stack([errors(9, alpha) for alpha in alphas], axis=2)
    evidence = np.array(
        [[too_flexible._trial(9, alpha, n).fit.log_evidence for alpha in alphas] for n in SAMPLES]
    )
    means = [
        true[range(50), by.argmin(axis=1)].mean() for by in (training, held_out, -evidence, true)
    ]
    assert means == pytest.approx([15.2, 13.4, 13.0, 12.1], abs=0.05)


def hamiltonian_step(W, Z, alpha, size, rng):
    """Take one step of Hamiltonian Monte Carlo in each row, and say how many were accepted."""
    p = s(W @ Z.T)
    precision = alpha * np.eye(W.shape[1]) + (Z.T * (p * (1 - p)).mean(axis=0)) @ Z
    root = np.linalg.inv(np.linalg.cholesky(precision).T)

    def energy(U, speed):
        return loss(U, Z) + (alpha * U**2 + speed**2).sum(axis=1) / 2

    U, speed, h = W, rng.normal(size=W.shape), size * rng.uniform(0.3, 1.5, (len(W), 1))
    before = energy(U, speed)
    for _ in range(12):
        U = U + h / 2 * speed @ root.T
        speed = speed - h * ((alpha * U - s(-U @ Z.T) @ Z) @ root)
        U = U + h / 2 * speed @ root.T
    accepted = np.log(rng.random(len(W))) < before - energy(U, speed)
    return np.where(accepted[:, None], U, W), accepted.mean()


def test_laplace_underestimates_the_evidence_of_a_weak_prior():
    """The slope of ln p(D) against −ln α is the posterior mean of ½ Σ m s(−m), for margins m."""
    rng, Z, alphas = np.random.default_rng(0), fitted(9, 1, 39)[1], np.logspace(4, -4, 49)
    prior = rng.normal(size=(5000, 55)) / 100
    W, size, slopes = prior[:100], 0.3, np.zeros((49, 6))
    for i, j in np.ndindex(slopes.shape):
        W, accepted = hamiltonian_step(W, Z, alphas[i], size, rng)
        size *= np.exp(accepted - 0.7)
        slopes[i, j] = (W @ Z.T * s(-W @ Z.T)).sum(axis=1).mean() / 2
    rise = integrate.cumulative_trapezoid(slopes[:, 2:].mean(axis=1), -np.log(alphas), initial=0)
    exact = logsumexp(-loss(prior, Z), b=1 / len(prior)) + rise
    quoted = [48, 36, 30, 24, 12]  # α = 0.0001, 0.01, 0.1, 1 and 100
    assert exact[quoted] == pytest.approx([-34, -30, -30, -33, -49], abs=0.8)
    laplace = [fitted(9, alpha, 39)[0].log_evidence for alpha in alphas[quoted]]
    assert laplace == pytest.approx([-37.0, -31.1, -29.1, -32.9, -48.6], abs=0.05)


def test_the_cubics_that_fit_agree_where_laplace_is_in_doubt():
    fit, Z = fitted(3, 0.1, 39)
    W, shares = weighted_draws(fit, Z, 40_000)
    points = np.array([(0, 0), (1, -1), (4, -4), (400, -400), (0, 400)], dtype=float)
    new = polynomial.monomials(points, 3) @ fit.scaling
    assert s(new @ W.T) @ shares == pytest.approx([0.74, 0.99, 0.96, 0.96, 0.23], abs=0.012)
    mu, sigma = new[2] @ fit.w, np.linalg.norm(new[2] @ fit.root)
    assert [round(mu), round(sigma)] == [155, 203]
    assert stats.norm.cdf(0, mu, sigma) == pytest.approx(0.22, abs=5e-3)
    assert shares @ (W @ new[2] < 0) == pytest.approx(0.04, abs=5e-3)
    assert shares @ (W @ new[2] > mu) > 0.7


def test_on_other_samples_too_laplace_is_less_sure_in_most_directions():
    angles = np.linspace(0, 2 * np.pi, 36, endpoint=False)
    far = polynomial.monomials(400 * np.column_stack([np.cos(angles), np.sin(angles)]), 3)
    for seed in range(1, 11):
        fit, Z = fitted(3, 0.1, seed)
        W, shares = weighted_draws(fit, Z, 5000)
        exact, laplace = s(far @ fit.scaling @ W.T) @ shares, s(fit.predictive_log_odds(far))
        assert (np.abs(exact - 0.5) > np.abs(laplace - 0.5)).mean() > 0.75
        assert np.median(np.abs(laplace - 0.5)) > 0.2


def test_the_penalty_selects_weight_vectors_that_add_up_to_zero():
    """A general minimiser finds them too, from a start whose sum is not zero."""
    rng = np.random.default_rng(0)
    Phi, y = rng.normal(1, 1, (30, 2)), rng.choice(3, 30, p=[0.6, 0.3, 0.1])

    def E(w):
        return kernels.cross_entropy(Phi @ w.reshape(3, 2).T, y) + w @ w / 2

    W = optimize.minimize(E, np.ones(6)).x.reshape(3, 2)
    assert W.sum(axis=0) == pytest.approx(0, abs=1e-4)
    assert LogisticRegression(1, fit_intercept=False).fit(Phi, y).coef_ == pytest.approx(
        W, abs=1e-4
    )


@pytest.mark.parametrize("seed", range(3))
def test_one_against_the_rest_keeps_too_narrow_a_middle_however_many_points(seed):
    row = BayesClassifier([Gaussian([mean, 0], 0.36 * np.eye(2)) for mean in (-2, 0, 2)])
    X, y = row.sample(30_000, seed)
    apart = [LogisticRegression(0.1).fit(X, y == k) for k in range(3)]
    highest = LinearRule([each.coef_ for each in apart], [each.intercept_ for each in apart])
    edge = 1 - 0.18 * np.log(2)  # where an outer class's true probability is a third
    tails = stats.norm.cdf([-edge, edge - 2], scale=0.6).sum()
    assert highest.error(row) == pytest.approx(2 / 3 * tails, abs=2e-3)
    assert LogisticRegression(0.1).fit(X, y).error(row) == pytest.approx(row.error(), abs=3e-4)
    third = np.array([each.predict_proba([[2, 0]])[0, 1] for each in apart])
    assert third[2] / third.sum() == pytest.approx(0.75, abs=0.01)
    assert row.predict_proba([[2, 0]])[0, 2] > 0.99


def test_a_rare_middle_class_makes_one_against_the_rest_worse():
    rng = np.random.default_rng(0)
    y = rng.choice(3, 30_000, p=[0.45, 0.1, 0.45])
    x = rng.normal(2 * y - 2, 0.6)[:, None]
    apart = [LogisticRegression(0.1).fit(x, y == k).decision_function(x) for k in range(3)]
    joint = LogisticRegression(0.1).fit(x, y).predict(x)
    ratio = (np.argmax(apart, axis=0) != y).sum() / (joint != y).sum()
    assert ratio == pytest.approx(1.5, abs=0.15)


def test_the_sum_of_squares_is_enough_only_if_the_centre_is_the_origin():
    y = np.resize([0, 1], 4000)
    X = np.random.default_rng(0).normal(size=(4000, 2)) * np.where(y, 1.2, 0.4)[:, None]
    centred, moved = ((points**2).sum(axis=1, keepdims=True) for points in (X, X + 2))
    best, alone, tilted = (
        np.mean(LogisticRegression(0.1).fit(rows, y).predict(rows) != y)
        for rows in (centred, moved, np.column_stack([X + 2, moved]))
    )
    assert alone > 2 * best
    assert tilted == pytest.approx(best, abs=0.01)


def test_with_many_features_and_a_weak_penalty_newton_needs_its_steps_halved():
    failures = 0
    for seed in range(1, 16):
        (fit, Z), w = fitted(9, 0.0001, seed), np.zeros(55)
        for _ in range(50):
            p = s(-Z @ w)
            hessian = (Z.T * p * (1 - p)) @ Z + 0.0001 * np.eye(55)
            w = w - np.linalg.solve(hessian, 0.0001 * w - p @ Z)
        failures += np.abs(w - fit.w).max() > 1
    assert failures >= 2


def test_the_evidence_chooses_the_degree_well_only_with_a_sensible_penalty():
    grid, alone, together = too_flexible._exact()[0], [], []
    for seed in SAMPLES:
        (X, y), fits = too_flexible.TRUTH.sample(80, seed), {}
        for degree in (1, 3, 9):
            Phi, start = polynomial.monomials(X, degree), None
            for alpha in too_flexible._ALPHAS:
                fits[degree, alpha] = polynomial.fit(Phi, y, alpha, start)
                start = fits[degree, alpha].w
        for chosen, keys in [(alone, [(q, 0.0001) for q in (1, 3, 9)]), (together, list(fits))]:
            degree, alpha = keys[np.argmax([fits[key].log_evidence for key in keys])]
            chosen.append((degree, fits[degree, alpha].weights))
    assert [degree for degree, _ in alone].count(1) == 20
    features = {degree: polynomial.monomials(grid.points, degree) for degree in (1, 3, 9)}
    means = [np.mean([grid.error(features[q] @ w) for q, w in by]) for by in (alone, together)]
    assert means == pytest.approx([0.164, 0.124], abs=5e-4)


def in_a_pipeline(degree, alpha):
    """Give the three errors in per cent, and the evidence, for the sample of the text."""
    X, y = too_flexible.TRUTH.sample(80, seed=39)
    classifier = LaplaceLogistic(alpha, penalize_intercept=True)
    model = make_pipeline(
        PolynomialFeatures(degree, include_bias=False), StandardScaler(), classifier
    )
    squares = np.mgrid[-3.984:4:0.032, -3.984:4:0.032].reshape(2, -1).T
    mass = np.exp(too_flexible.TRUTH.discriminants(squares)) * 0.032**2
    held_out = np.mean(cross_val_predict(model, X, y, cv=KFold(5)) != y)
    true = np.where(model.fit(X, y).predict(squares) == 1, *mass.T).sum()
    return 100 - 100 * model.score(X, y), 100 * held_out, 100 * true, classifier.log_evidence_


@pytest.mark.parametrize(
    ("degree", "quoted"),
    [
        (1, [18.8, 20.0, 19.2]),
        (2, [18.8, 21.2, 19.3]),
        (3, [3.8, 11.2, 10.0]),
        (5, [1.2, 13.8, 17.2]),
        (9, [0.0, 13.8, 16.9]),
    ],
)
def test_the_table_of_degrees(degree, quoted):
    assert in_a_pipeline(degree, 0.0001)[:3] == pytest.approx(quoted, abs=0.051)


@pytest.mark.parametrize(
    ("alpha", "quoted"),
    [
        (0.0001, [13.8, 16.9, -37.0]),
        (0.001, [12.5, 14.4, -34.3]),
        (0.01, [10.0, 14.3, -31.1]),
        (0.1, [12.5, 10.8, -29.1]),
        (1, [13.8, 12.7, -32.9]),
        (10, [16.2, 15.4, -40.0]),
        (100, [25.0, 19.2, -48.6]),
    ],
)
def test_the_table_of_penalties(alpha, quoted):
    assert in_a_pipeline(9, alpha)[1:] == pytest.approx(quoted, abs=0.051)
