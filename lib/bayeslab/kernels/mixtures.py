"""Chapter 18: the two steps of EM, which fits a mixture of K Gaussians.

X is (n, d). The components have `weights` (K,), `means` (K, d) and `covs` (K, d, d).
"""

import numpy as np
from numpy.linalg import inv, slogdet

from bayeslab.kernels.arrays import Array
from bayeslab.kernels.bayes import discriminants


def e_step(X: Array, weights: Array, means: Array, covs: Array) -> tuple[Array, float]:
    """Give the responsibilities γ_ij = P(component j|x_i), and the log likelihood Σ ln p(x_i).

    This is Bayes' rule in logarithms, with the components as the classes. γ has shape (n, K).
    """
    deviations = X - means[:, None]  # (K, n, d), so that all the components are done at once
    squared_distances = np.einsum("jna,jna->nj", deviations @ inv(covs), deviations)
    log_densities = -(squared_distances + slogdet(2 * np.pi * covs).logabsdet) / 2
    g = discriminants(log_densities, weights)  # ln π_j p_j(x_i)
    log_totals = np.logaddexp.reduce(g, axis=1, keepdims=True)  # ln p(x_i)
    return np.exp(g - log_totals), float(log_totals.sum())


def m_step(X: Array, responsibilities: Array) -> tuple[Array, Array, Array]:
    """Give the new weights, means and covariances.

    These are chapter 5's estimates, where point i counts γ_ij times in component j.
    """
    sizes = responsibilities.sum(axis=0)
    shares = (responsibilities / sizes).T  # each component's row adds up to 1
    means = shares @ X
    deviations = X - means[:, None]
    return sizes / len(X), means, (shares[:, None] * deviations.mT) @ deviations
