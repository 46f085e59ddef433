"""The unlabelled points of the EM lab, and the true groups that they come from."""

from functools import cache
from itertools import permutations

import numpy as np

from bayeslab import kernels
from bayeslab.chapters.ch18_hidden_structure.runs import State
from bayeslab.numerics.checks import Array
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian, covariance

COMPACT, STRAY, LONG = "compact groups", "with a stray point", "long groups"
_COMPACT = BayesClassifier(
    [
        Gaussian([-3, -1], covariance(1.1, 0.7, 60)),
        Gaussian([1.5, 2], covariance(1.1, 0.6, -20)),
        Gaussian([2.5, -1.2], covariance(1, 0.7, 30)),
    ]
)
_LONG = BayesClassifier([Gaussian([0, up], covariance(2.1, 0.4, 15)) for up in (-2, 0, 2)])
TRUTHS = {COMPACT: _COMPACT, STRAY: _COMPACT, LONG: _LONG}
STRAY_POINT = (-4.5, 3.5)
_CELL = 0.1


@cache
def points(data: str, seed: int = 5) -> Array:
    X = TRUTHS[data].sample(150, seed)[0]
    return np.vstack([X, STRAY_POINT]) if data == STRAY else X


@cache
def bayes_error(data: str) -> float:
    return TRUTHS[data].error()


def true_error(state: State, data: str) -> float:
    """Give the error of deciding by the components, once they are best paired with the groups."""
    cells, masses = _grid(data)
    components = zip(state.means, state.covs, strict=True)
    log_densities = np.array([kernels.gaussian_log_density(cells, *each) for each in components])
    # The components of k-means are equal and round, so there this chooses the nearest mean.
    decided = kernels.discriminants(log_densities.T, state.weights).argmax(axis=1)
    joint = np.array([np.bincount(decided, each, minlength=3) for each in masses])
    return float(joint.sum() - max(joint[range(3), p].sum() for p in permutations(range(3))))


@cache
def _grid(data: str) -> tuple[Array, Array]:
    """Give the midpoints of small squares, and each group's probability in each square."""
    side = np.arange(-10, 10, _CELL) + _CELL / 2
    cells = np.array([each.ravel() for each in np.meshgrid(side, side)]).T
    # Turn the grid, or a level boundary would misplace a whole row of squares in the same way.
    cells = cells @ [[np.cos(1), np.sin(1)], [-np.sin(1), np.cos(1)]]
    masses = np.exp(TRUTHS[data].discriminants(cells)) * _CELL**2
    kept = masses.sum(axis=1) > 3e-7
    return cells[kept], masses[kept].T.copy()
