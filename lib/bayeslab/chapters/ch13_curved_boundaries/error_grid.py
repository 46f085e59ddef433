"""The true error of many two-class rules in the plane, as sums over one grid."""

import numpy as np

from bayeslab.numerics.checks import Array
from bayeslab.theory.bayes import BayesClassifier


class ErrorGrid:
    """These are the midpoints of square cells within `reach` of 0, less those that hold no
    probability.
    """

    def __init__(self, truth: BayesClassifier, reach: float, count: int) -> None:
        width = 2 * reach / count
        self.axis = axis = (np.arange(count) + 0.5) * width - reach
        points = np.array([each.ravel() for each in np.meshgrid(axis, axis)]).T
        masses = np.exp(truth.discriminants(points)) * width**2
        self.kept = kept = masses.sum(axis=1) > 1e-9
        self.points, self._masses = points[kept], masses[kept].T.copy()

    def error(self, scores: Array) -> float:
        """Give the error of the rule that decides ω₂ where its score at `points` is above 0."""
        return float(np.where(scores > 0, *self._masses).sum())
