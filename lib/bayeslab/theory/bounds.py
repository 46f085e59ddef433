"""Upper bounds on the Bayes error of two classes, from min(a, b) ≤ a^β b^(1 − β)."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bayeslab import kernels
from bayeslab.numerics import integrals
from bayeslab.numerics.checks import Array
from bayeslab.numerics.errors import NoExactMethod


def bound(pair: Sequence[Any], priors: Array) -> Callable[[float], float]:
    """P_e ≤ P(ω₁)^β P(ω₂)^(1 − β) ∫ p(x|ω₁)^β p(x|ω₂)^(1 − β) dx, for any β from 0 to 1."""
    overlap = _overlap(pair)
    return lambda beta: float(priors[0] ** beta * priors[1] ** (1 - beta) * overlap(beta))


def bhattacharyya(pair: Sequence[Any], priors: Array) -> float:
    """Give the bound at β = ½."""
    return bound(pair, priors)(0.5)


def chernoff(pair: Sequence[Any], priors: Array) -> float:
    """Give the bound at the best β. Its logarithm is convex, so it has one minimum."""
    from scipy.optimize import minimize_scalar  # slow to import, and seldom needed

    at = bound(pair, priors)
    best = minimize_scalar(at, bounds=(0, 1), options={"xatol": 1e-10}).x
    return min(map(at, (1e-14, best, 0.5, 1 - 1e-14)))


def _overlap(pair: Sequence[Any]) -> Callable[[float], float]:
    if integrals.all_normal(pair):
        means, covs = np.array([g.mean for g in pair]), np.array([g.cov for g in pair])
        return lambda beta: kernels.gaussian_overlap(beta, means, covs)
    if pair[0].dim > 1:
        raise NoExactMethod("the bounds of classes that are not Gaussian, with several features")
    first, second = integrals.weighted_points(pair)[1].T
    return lambda beta: first**beta @ second ** (1 - beta)
