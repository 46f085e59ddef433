"""Two classes that curve round each other, and machines with the RBF kernel fitted to them."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from bayeslab.lab_parts import clusters
from bayeslab.numerics.checks import Array, Indices

TRUTH = clusters.clustered(clusters.ARCHES, 0.16)
POINTS = 80
# The midpoints of the cells over which a true error is summed.
_CELL = 0.03
_ACROSS, _UP = np.arange(-3.3, 3.31, _CELL), np.arange(-2.7, 2.71, _CELL)


class Machine(NamedTuple):
    vectors: Array
    weights: Array  # β × y for each support vector
    w0: float
    width: float

    def over(self, across: Array, up: Array) -> Array:
        """Give the scores on a grid, with a row for each height.

        A bump is the product of one bump along each axis, so the grid costs one matrix product.
        """
        first, second = (
            # Numbers below e⁻³⁰ change nothing, and their products would be very slow.
            np.exp(-np.minimum((axis[:, None] - centres) ** 2 / (2 * self.width**2), 30))
            for axis, centres in zip((across, up), self.vectors.T, strict=True)
        )
        # With @, BLAS would start threads, which go on spinning and starve the browser.
        return np.einsum("ik,jk->ij", second * self.weights, first) + self.w0


class Trial(NamedTuple):
    machine: Machine
    training_error: float
    true_error: float


@lru_cache(maxsize=4)
def sample(seed: int) -> tuple[Array, Indices]:
    return TRUTH.sample(POINTS, seed)


@cache
def bayes_error() -> float:
    base, added = _masses()
    return base + float(added[added < 0].sum())


@cache
def _masses() -> tuple[float, Array]:
    """Give the error of always deciding ω₁, and what deciding ω₂ adds to it in each cell."""
    points = np.array([axis.ravel() for axis in np.meshgrid(_ACROSS, _UP)]).T
    first, second = np.exp(TRUTH.discriminants(points)).T * _CELL**2
    return float(second.sum()), first - second


@lru_cache(maxsize=1024)
def trial(C: float, width: float, seed: int) -> Trial:
    X, y = sample(seed)
    gram = np.exp(-_squared_distances(seed) / (2 * width**2))
    with config_context(assume_finite=True, skip_parameter_validation=True):
        model = SVC(C=C, kernel="precomputed", random_state=0).fit(gram, y)
    kept = model.support_
    machine = Machine(X[kept], model.dual_coef_[0], model.intercept_[0], width)
    wrong = (gram[:, kept] @ machine.weights + machine.w0 > 0) != y
    base, added = _masses()
    second = machine.over(_ACROSS, _UP).ravel() > 0
    return Trial(machine, wrong.mean(), base + float(added[second].sum()))


@lru_cache(maxsize=4)
def _squared_distances(seed: int) -> Array:
    X = sample(seed)[0]
    return ((X[:, None] - X) ** 2).sum(axis=2)
