"""The log odds of two Gaussians as a polynomial in x, and what simpler models make of them."""

from typing import NamedTuple

import numpy as np

from bayeslab import kernels
from bayeslab.numerics.checks import Array
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.boundary import shape_name
from bayeslab.theory.gaussian import Gaussian


class LogOdds(NamedTuple):
    """ln P(ω₂|x)/P(ω₁|x) = xᵀAx + xᵀw + w₀."""

    A: Array
    w: Array
    w0: float


def log_odds(bayes: BayesClassifier) -> LogOdds:
    """g₂ − g₁, multiplied out."""
    A, W, c = kernels.qda_terms(*_means_and_covariances(bayes), bayes.priors)
    return LogOdds(A[1] - A[0], W[1] - W[0], c[1] - c[0])


def _means_and_covariances(bayes: BayesClassifier) -> tuple[Array, Array]:
    return np.array([g.mean for g in bayes.classes]), np.array([g.cov for g in bayes.classes])


def pooled(bayes: BayesClassifier) -> BayesClassifier:
    """Give what LDA learns from endless data: each class with the covariance Σ_k P(ω_k) Σ_k."""
    cov = kernels.pooled_covariance(_means_and_covariances(bayes)[1], bayes.priors)
    return BayesClassifier([Gaussian(density.mean, cov) for density in bayes.classes], bayes.priors)


def projected(bayes: BayesClassifier, direction: Array, origin: Array) -> BayesClassifier:
    """Give the classes of the one feature (x − origin)ᵀ direction."""
    moments = [kernels.projection(direction, g.mean - origin, g.cov) for g in bayes.classes]
    return BayesClassifier([Gaussian(mean, sd**2) for mean, sd in moments], bayes.priors)


def conic_name(odds: LogOdds) -> str:
    """Give the kind of boundary in the plane, for features whose spreads are of the order of 1."""
    return shape_name(*odds)
