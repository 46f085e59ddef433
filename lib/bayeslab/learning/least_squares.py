"""Least squares on the labels: the linear score that comes closest to them."""

import numpy as np

from bayeslab import kernels
from bayeslab.learning.model import LinearModel
from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.columns import standardise


class LeastSquares(LinearModel):
    """It minimises Σ (xᵀw + w₀ − target)². It gives no probabilities.

    With two classes the targets are −1 and +1. With more, each class has a score of its own, whose
    target is 1 for its rows and 0 for the rest. A constant or redundant column gets weight 0.
    With more columns than rows it takes the shortest w that fits, in standardised units.

    >>> LeastSquares().fit([-2, -1, 1, 2], [0, 0, 1, 1]).coef_
    array([0.6])
    """

    def _fit(self, X: Array, y: Indices) -> None:
        M = len(self.classes_)
        targets = 2.0 * y - 1 if M == 2 else np.eye(M)[y]
        columns = standardise(X)
        # The columns are centred, so the best w₀ is the mean target, whatever w is.
        w0 = targets.mean(axis=0)
        w = kernels.least_squares(columns.Z, targets - w0).T
        self.coef_, intercept = columns.in_original_units(w, w0)
        self.intercept_ = float(intercept) if M == 2 else intercept
