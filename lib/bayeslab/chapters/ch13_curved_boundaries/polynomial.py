"""Logistic regression on standardised monomials of two features, quick enough for a lab.

It gives what PolynomialFeatures, StandardScaler and LaplaceLogistic give in a pipeline.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bayeslab import kernels
from bayeslab.numerics.checks import Array, Indices


def monomials(X: Array, degree: int) -> Array:
    """Give 1, x₁, x₂, x₁², x₁x₂, x₂², … up to `degree`, as columns."""
    first, second = (np.vander(column, degree + 1, increasing=True).T.copy() for column in X.T)
    return np.array([first[d - j] * second[j] for d in range(degree + 1) for j in range(d + 1)]).T


def over_square(weights: Array, degree: int, axis: Array) -> Array:
    """Give monomials(X, degree) @ weights for every pair from `axis`, x₂ by row, with no such
    table.
    """
    coefficients = np.zeros((degree + 1, degree + 1))
    total, second = np.tril_indices(degree + 1)
    coefficients[second, total - second] = weights
    powers = np.vander(axis, degree + 1, increasing=True)
    return powers @ coefficients @ powers.T


@dataclass(frozen=True, eq=False)
class Fit:
    """`w` and `root` belong to the standardised columns, `Phi @ scaling`."""

    w: Array
    root: Array  # of the covariance
    scaling: Array
    log_evidence: float

    @property
    def weights(self) -> Array:
        """Give the weights of the monomials as they are."""
        return self.scaling @ self.w

    def predictive_log_odds(self, Phi: Array) -> Array:
        moments = kernels.score_moments(Phi, self.weights, self.scaling @ self.root)
        return kernels.predictive_log_odds(*moments)


def fit(Phi: Array, y: Indices, alpha: float, start: Array | None = None) -> Fit:
    """The first column of Phi is the constant. `start` is the `w` of a similar fit."""
    count, spreads = Phi.shape[1], Phi[:, 1:].std(axis=0)
    scaling = np.diag(np.r_[1, 1 / spreads])
    scaling[0, 1:] = -Phi[:, 1:].mean(axis=0) / spreads
    Z, penalty, w = (
        Phi @ scaling,
        alpha * np.eye(count),
        np.zeros(count) if start is None else start,
    )
    path, losses = kernels.logistic_newton(Z, 2.0 * y - 1, w, penalty, 200)
    root: Any = np.linalg.inv(np.linalg.cholesky(kernels.laplace_precision(path[-1], Z, penalty)).T)
    evidence = kernels.laplace_log_evidence(losses[-1], penalty.diagonal(), root)
    return Fit(path[-1], root, scaling, evidence)


def cross_validated_error(Phi: Array, y: Indices, alpha: float, start: Array) -> float:
    """Use five folds of consecutive rows, each standardised by its own training rows."""
    fold, wrong = np.arange(len(y)) * 5 // len(y), 0
    for k in range(5):
        held = fold == k
        weights = fit(Phi[~held], y[~held], alpha, start).weights
        wrong += int(((Phi[held] @ weights > 0) != y[held]).sum())
    return wrong / len(y)
