"""Chapters 5 and 6: the estimates that a plug-in classifier puts in place of the true classes.

They maximise the likelihood, so they divide by the number of rows, and not by one less.
"""

import numpy as np

from bayeslab.kernels.arrays import Array


def class_priors(y: Array) -> Array:
    """Estimate P(ω_k) by n_k / n, from the labels 0 … M − 1. Shapes: (n,) gives (M,)."""
    return np.bincount(y) / len(y)


def mean_and_covariance(X: Array) -> tuple[Array, Array]:
    """Estimate μ = (1/n) Σ x and Σ = (1/n) Σ (x − μ)(x − μ)ᵀ from the rows of one class.

    Shapes: (n, d) gives (d,) and (d, d).
    """
    mean = X.mean(axis=0)
    deviations = X - mean
    return mean, deviations.T @ deviations / len(X)


def mean_and_variances(X: Array) -> tuple[Array, Array]:
    """Estimate μ and only the diagonal of Σ, which is all that naive Bayes needs.

    Shapes: (n, d) gives (d,) and (d,).
    """
    mean = X.mean(axis=0)
    deviations = X - mean
    return mean, np.einsum("nd,nd->d", deviations, deviations) / len(X)


def pooled_covariance(covs: Array, shares: Array) -> Array:
    """Average the classes' covariances by their shares of the rows: Σ̂ = (n₁/n) Σ̂₁ + (n₂/n) Σ̂₂ + ….

    It takes covariances, not points. Shapes: (M, d, d) and (M,) give (d, d).
    """
    return np.einsum("k,kij->ij", shares, covs)


def between_covariance(means: Array, shares: Array) -> Array:
    """Give Σ_k (n_k / n)(μ_k − μ)(μ_k − μ)ᵀ, where μ is the mean of all rows. This is S_B / n.

    Added to the pooled covariance, it gives the covariance of all rows. Shapes: (M, d) and (M,).
    """
    apart = means - shares @ means
    return (apart.T * shares) @ apart


def shrink(cov: Array, D: Array, s: float) -> Array:
    """Move a covariance the share s of the way to the diagonal matrix D: (1 − s) Σ + s D.

    LDA and QDA put each feature's variance over all the training points on the diagonal of D.
    """
    return (1 - s) * cov + s * D
