"""Chapter 9: the Laplace approximation, a Gaussian N(ŵ, Σ) at the peak of the posterior.

The peak ŵ comes from `logistic_newton`. X is (n, d), with w₀ folded into w. Σ is passed as a
`root` R with Σ = R Rᵀ, which keeps a small variance accurate beside a huge one.
"""

import numpy as np
from scipy.special import expit as sigmoid

from bayeslab.kernels.arrays import Array
from bayeslab.kernels.logistic import logistic_hessian


def laplace_precision(w: Array, X: Array, penalty: Array) -> Array:
    """Give Σ⁻¹ = A = αI + Σ s_i (1 − s_i) x_i x_iᵀ, the curvature of E at its minimum w."""
    return penalty + logistic_hessian(w, X)


def laplace_log_evidence(least: float, alphas: Array, root: Array) -> float:
    """Give ln p(D) ≈ ln [p(D|ŵ) p(ŵ)] + ln [(2π)^(d/2) √|Σ|]: a height, times a volume.

    `least` is E(ŵ), and `alphas` holds the α of each weight that has a prior. If all of them do,
    this is −E(ŵ) − ½ ln(|A| / αᵈ). The root must be triangular.
    """
    log_height = -least + np.log(alphas / (2 * np.pi)).sum() / 2
    log_volume = np.log(np.sqrt(2 * np.pi) * np.abs(root.diagonal())).sum()
    return float(log_height + log_volume)


def score_moments(X: Array, w: Array, root: Array) -> tuple[Array, Array]:
    """Give the posterior mean μ = xᵀŵ and variance σ² = xᵀΣx of each row's score, both (n,)."""
    return X @ w, ((X @ root) ** 2).sum(axis=1)


def predictive_log_odds(mean: Array, variance: Array) -> Array:
    """Give μ / √(1 + πσ²/8). Its sigmoid is close to the mean of s(a) for a ~ N(μ, σ²)."""
    return mean / np.sqrt(1 + np.pi * variance / 8)


def sampled_predictive(X: Array, draws: Array) -> Array:
    """Average s(xᵀw) over weights drawn from the posterior, one to a row. The result is (n,)."""
    return sigmoid(X @ draws.T).mean(axis=1)
