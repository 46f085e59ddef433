"""How good a linear model's probabilities are, on average over new points."""

import numpy as np
from scipy.special import ndtr

from bayeslab import kernels
from bayeslab.numerics.checks import Array
from bayeslab.theory.bayes import BayesClassifier

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(64)


def true_log_loss(w: Array, w0: float, truth: BayesClassifier) -> float:
    """Give the mean of −ln s(y·(xᵀw + w₀)) over two Gaussian classes, in which the margin is
    normal.
    """
    (first, sd1), (second, sd2) = (kernels.projection(w, g.mean, g.cov) for g in truth.classes)
    return float(truth.priors @ [_mean_loss(-(first + w0), sd1), _mean_loss(second + w0, sd2)])


def _mean_loss(mean: float, spread: float) -> float:
    """The loss is max(−m, 0), whose mean has a closed form, plus a bump round m = 0."""
    if spread == 0:
        return np.logaddexp(0, -mean)
    kink = -mean / spread
    total = spread * _bell(kink) - mean * ndtr(kink)
    for side in (-40, 40):
        start, end = np.clip([kink, kink + side / spread], -9, 9)
        z = start + (end - start) * (_NODES + 1) / 2
        bump = np.log1p(np.exp(-np.abs(mean + spread * z)))
        total += abs(end - start) / 2 * _WEIGHTS @ (bump * _bell(z))
    return total


def _bell(z: Array | float) -> Array:
    return np.exp(-np.square(z) / 2) / np.sqrt(2 * np.pi)
