"""Chapter 6: the discriminants of Gaussian classes multiplied out, and Fisher's directions.

Shapes: `means` is (M, d) and `priors` is (M,). A shared `cov` is (d, d), and `covs` is (M, d, d).
For two classes, the log odds g₂ − g₁ have the second class's terms minus the first's.
"""

import numpy as np
from numpy.linalg import slogdet
from scipy.linalg import cho_factor, cho_solve, eigh

from bayeslab.kernels.arrays import Array, ln
from bayeslab.kernels.estimates import between_covariance


def lda_weights(means: Array, cov: Array, priors: Array) -> tuple[Array, Array]:
    """With one shared Σ, the term xᵀΣ⁻¹x is the same in every class, and can be dropped.

    What is left is the linear score xᵀw_k + w_k0, where

        w_k = Σ⁻¹μ_k        w_k0 = −½ μ_kᵀw_k + ln P(ω_k).

    It gives W, with one w_k in each row, and the w_k0. Their shapes are (M, d) and (M,).
    For two classes, the boundary's w = Σ⁻¹(μ₂ − μ₁) is W[1] − W[0], and likewise for w₀.
    """
    W = _inverse_times(cov, means.T).T
    return W, -(means * W).sum(axis=1) / 2 + ln(priors)


def qda_terms(means: Array, covs: Array, priors: Array) -> tuple[Array, Array, Array]:
    """With a Σ_k for each class, the discriminant is g_k(x) = xᵀA_k x + xᵀw_k + c_k, where

        A_k = −½ Σ_k⁻¹        w_k = Σ_k⁻¹μ_k        c_k = −½ μ_kᵀw_k − ½ ln |Σ_k| + ln P(ω_k).

    It gives the A_k, the w_k and the c_k. Their shapes are (M, d, d), (M, d) and (M,).
    """
    inverses = np.array([_inverse_times(cov, np.eye(len(cov))) for cov in covs])
    W = np.array([inverse @ mean for inverse, mean in zip(inverses, means, strict=True)])
    c = -(means * W).sum(axis=1) / 2 - slogdet(covs).logabsdet / 2 + ln(priors)
    return -inverses / 2, W, c


def fisher_ratio(w: Array, means: Array, cov: Array) -> Array:
    """For two classes, give J(w) = ((μ₂ − μ₁)ᵀw)² / wᵀΣw.

    That is the squared gap between the projected means, over the variance within a class.
    `w` is one direction, with shape (d,), or has one in each row.
    """
    gap = w @ (means[1] - means[0])
    variance = (w @ cov * w).sum(axis=-1)
    return gap**2 / variance


def fisher_directions(means: Array, cov: Array, shares: Array) -> Array:
    """Find the directions w with the largest J(w) = wᵀS_B w / wᵀS_W w, the best one first.

    They solve S_B w = J S_W w. Both matrices are divided by n here, so S_W is the pooled Σ.
    There are at most M − 1 of them, and they are the columns of the result. Each has wᵀΣw = 1.
    The sign of each is arbitrary. For two classes the only one is a multiple of Σ⁻¹(μ₂ − μ₁), the
    direction of LDA, and this J is `fisher_ratio` times n₁n₂/n². `shares` holds the n_k / n.
    """
    _, directions = eigh(between_covariance(means, shares), cov)  # by rising J
    return directions[:, ::-1][:, : len(means) - 1]


def _inverse_times(cov: Array, B: Array) -> Array:
    """Give Σ⁻¹B, as `solve(cov, B)` does, but with an accuracy that does not depend on units."""
    return cho_solve(cho_factor(cov), B)
