"""Chapters 1 to 3, 6 and 11: the Gaussian density, and the errors that it gives in closed form.

X has n rows and d columns. `mean` is μ, with shape (d,), and `cov` is Σ, with shape (d, d).
"""

import numpy as np
from numpy.linalg import cholesky, inv, slogdet, solve
from scipy.special import ndtr as Phi

from bayeslab.kernels.arrays import Array


def squared_mahalanobis(X: Array, mean: Array, cov: Array) -> Array:
    """Give Δ² = (x − μ)ᵀ Σ⁻¹ (x − μ) for each row of X, with shape (n,).

    `cholesky` finds a square root of Σ: a triangular U with Σ = UᵀU. Then z = (U⁻¹)ᵀ(x − μ) is x
    in units of the class's own standard deviations, and Δ² = zᵀz.
    """
    U = cholesky(cov).T
    Z = inv(U).T @ (np.atleast_2d(X).T - mean[:, None])  # one column for each x
    return np.einsum("dn,dn->n", Z, Z)  # the sum of the squares in each column


def gaussian_log_density(X: Array, mean: Array, cov: Array) -> Array:
    """Give ln p(x) = −½ Δ² − ½ ln |Σ| − (d/2) ln 2π for each row of X, with shape (n,)."""
    constant = slogdet(cov).logabsdet + len(mean) * np.log(2 * np.pi)
    return -(squared_mahalanobis(X, mean, cov) + constant) / 2


def gaussian_tails(x: Array | float, mean: Array | float, sd: Array | float) -> tuple[Array, Array]:
    """Give the probabilities below and above x, Φ((x − μ)/σ) and Φ((μ − x)/σ), for one feature.

    With x at a threshold, these are one class's row of the confusion matrix.
    """
    z = (x - mean) / sd
    return Phi(z), Phi(-z)


def projection(w: Array, mean: Array, cov: Array) -> tuple[float, float]:
    """Give the mean μᵀw and the standard deviation √(wᵀΣw) of the score xᵀw, which is Gaussian.

    So the error of a linear rule is that of a threshold on one feature: see `gaussian_tails`.
    For LDA with equal priors, that error comes to Φ(−Δ/2). `cholesky` gives an L with Σ = LLᵀ, so
    wᵀΣw is the squared length of wᵀL, which cannot round to a negative number.
    """
    return float(mean @ w), float(np.linalg.norm(w @ cholesky(cov)))


def gaussian_overlap(beta: float, means: Array, covs: Array) -> float:
    """Give ∫ p(x|ω₁)^β p(x|ω₂)^(1 − β) dx, the integral in Chernoff's bound on the error.

    It is e^(−k), where, with Σ = (1 − β) Σ₁ + β Σ₂,

        k = ½ β(1 − β) (μ₂ − μ₁)ᵀ Σ⁻¹ (μ₂ − μ₁) + ½ ln(|Σ| / (|Σ₁|^(1 − β) |Σ₂|^β)).

    Shapes: `means` is (2, d), and `covs` is (2, d, d).
    """
    blend, gap = (1 - beta) * covs[0] + beta * covs[1], means[1] - means[0]
    apart = beta * (1 - beta) * gap @ solve(blend, gap)
    unlike = slogdet(blend).logabsdet - slogdet(covs).logabsdet @ [1 - beta, beta]
    return float(np.exp(-(apart + unlike) / 2))
