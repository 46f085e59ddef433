"""Training sets drawn from known classes."""

import numpy as np

from bayeslab.numerics.checks import Array, Indices
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_POOL = 2000


def training_set(truth: BayesClassifier, n: int, seed: int) -> tuple[Array, Indices]:
    """Give n labelled points, shared among the classes as the priors say, so that none goes
    missing.

    For one seed, a larger set begins with the smaller one.
    """
    due = (np.arange(n)[:, None] + 0.5) / np.maximum(truth.priors, 1e-300)
    y = np.argsort(due.ravel(), kind="stable")[:n] % len(truth.classes)
    X = np.random.default_rng(seed).standard_normal((n, truth.dim))
    X = X.astype(object) if truth.densities[0].text else X
    for k, density in enumerate(truth.densities):
        if isinstance(density, Gaussian):
            X[y == k] = density.mean + X[y == k] @ density.root.T
        else:  # from a pool of one size, which a larger n only reads further
            pool = density.sample(max(n, _POOL), np.random.default_rng([seed, k]))
            X[y == k] = pool[: (y == k).sum()]
    return X, y
