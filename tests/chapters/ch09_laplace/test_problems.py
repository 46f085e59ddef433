"""Each problem solved from its text, by finite differences, by quadrature or with scipy."""

import numpy as np
from scipy import stats
from scipy.integrate import quad
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, ndtr, ndtri
from statsmodels.tools.numdiff import approx_hess3

from tests.chapters.problems import solves


@solves("9.skewed_posterior")
def test_skewed_posterior(text):
    scale, power, rate = text.read(r"f(w) = #\,w^# \exp(-#w")
    degree = 2 if "w^2)" in text else 1

    def f(w):
        return scale * w**power * np.exp(-rate * w**degree) if w > 0 else 0

    peak = minimize_scalar(lambda w: -np.log(f(w)), bounds=(0.1, 15), options={"xatol": 1e-9}).x
    variance = 1 / approx_hess3(np.array([peak]), lambda w: -np.log(f(w[0])))[0, 0]
    area, _ = quad(lambda step: f(peak) * np.exp(-(step**2) / (2 * variance)), -np.inf, np.inf)
    return [peak, variance], area, lambda here, proposed: min(f(proposed), f(here)) / f(here)


@solves("9.error_bars")
def test_error_bars(text):
    x, grown = text.table()[1:, 1:].astype(float)
    n, alpha, w = text.read("sows #"), text.read(r"\alpha = #"), text.read("(w_0, w_1) = (#, #)")

    def E(w):
        p = expit(w[0] + w[1] * x)
        return -grown @ np.log(p) - (n - grown) @ np.log(1 - p) + alpha * w @ w / 2

    assert np.allclose(minimize(E, w).x, w, atol=0.051)
    A = approx_hess3(w, E, 5e-4)
    Sigma = np.linalg.inv(A)
    return A, Sigma[1, 1] ** 0.5, Sigma[0, 1] / Sigma.diagonal().prod() ** 0.5


@solves("9.averaged_prediction")
def test_averaged_prediction(text):
    w, x = text.read(r"\hat w = (#, #)"), text.read("point x = (#, #)")
    # Four equally likely weights with the posterior's mean and covariance.
    corners = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    scores = (w + corners @ np.linalg.cholesky(text.matrix()).T) @ x
    slope = np.sqrt(2 * np.pi) / 4

    def probit(r):
        """Average Φ in the sigmoid's place, and then change back to a sigmoid."""

        def averaged(z):
            return ndtr(slope * r * (scores.mean() + scores.std() * z)) * np.exp(-z * z / 2)

        return expit(ndtri(quad(averaged, -9, 9)[0] / np.sqrt(2 * np.pi)) / slope)

    # Far away, each weight is certain, and the average is the share that chooses ω₂.
    share = stats.norm.sf(0, scores.mean(), scores.std())
    return [scores.mean(), scores.var()], probit(1), expit(ndtri(share) / slope)


@solves("9.extra_feature")
def test_extra_feature(text):
    alpha = text.read(r"\alpha = #")
    w, loss, A = text.read(r"\hat w = #, \quad L = #, \quad A = #")
    *pair, pair_loss = text.read(r"\hat w = (#, #), \quad L = #")
    occam, evidence = [], []
    for peak, L, precision in [([w], loss, [[A]]), (pair, pair_loss, text.matrix())]:
        origin = np.zeros(len(peak))
        prior_top, prior = stats.multivariate_normal.pdf([origin, peak], origin, 1 / alpha)
        posterior = stats.multivariate_normal.pdf(peak, peak, np.linalg.inv(precision))
        occam.append(prior_top / posterior)
        evidence.append(np.exp(-L) * prior / posterior)  # Bayes' rule
    return occam, np.log(evidence), evidence[1] / evidence[0]
