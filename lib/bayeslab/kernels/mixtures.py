"""Chapter 18: the two steps of EM, which fits a mixture of K Gaussians.

X is (n, d). The components have `weights` (K,), `means` (K, d) and `covs` (K, d, d).
"""

import numpy as np
from scipy.special import logsumexp

from bayeslab.kernels.arrays import Array
from bayeslab.kernels.bayes import discriminants, softmax
from bayeslab.kernels.gaussian import gaussian_log_density


def e_step(X: Array, weights: Array, means: Array, covs: Array) -> tuple[Array, float]:
    """Give the responsibilities γ_ik = P(component k|x_i), and the log likelihood Σ ln p(x_i).

    This is Bayes' rule, with the components as the classes. γ has shape (n, K).
    """
    log_densities = [gaussian_log_density(X, *each) for each in zip(means, covs, strict=True)]
    g = discriminants(np.transpose(log_densities), weights)
    return softmax(g), float(logsumexp(g, axis=1).sum())


def m_step(X: Array, responsibilities: Array) -> tuple[Array, Array, Array]:
    """Give the new weights, means and covariances.

    These are chapter 5's estimates, where point i counts γ_ik times in component k.
    """
    sizes = responsibilities.sum(axis=0)
    shares = (responsibilities / sizes).T  # each component's row adds up to 1
    means = shares @ X
    deviations = X - means[:, None]
    return sizes / len(X), means, np.einsum("kn,kni,knj->kij", shares, deviations, deviations)
