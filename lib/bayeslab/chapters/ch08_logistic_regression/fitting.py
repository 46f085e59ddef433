"""What the chapter's three labs share."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from bayeslab import kernels
from bayeslab.lab_parts.points import Point, arrays
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.live import Points
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots.outcomes import piled


def outcome_points(value: Sequence[Point], classes: Sequence[str]) -> Points:
    """Make points on a line, whose handles are piled up as `plots.outcomes` piles the points."""

    def places(points: Sequence[Point]) -> Array:
        X, y = arrays(points)
        return np.c_[X[:, 0], piled(X[:, 0], y)]

    return Points(value, classes, on_line=True, places=places)


def fitted(X: Array, y: Indices, alpha: float = 0) -> tuple[LogisticRegression, str]:
    """Give the model, and the opening words of its warning, if it gave one."""
    with warnings.catch_warnings(record=True, action="always"):
        model = LogisticRegression(alpha, penalize_intercept=True).fit(X, y)
    if model.separation_:
        return model, f"SeparationWarning: {model.separation_} separation. L has no minimum."
    return model, "" if model.converged_ else "ConvergenceWarning: no minimum was reached."


def folded(X: Array, y: Indices) -> tuple[Array, Array]:
    """Give the rows with a 1 in front for w₀, and the labels as ±1."""
    return kernels.with_ones(X), 2.0 * y - 1


def misclassified(w: Array, rows: Array, signs: Array) -> Any:
    """Say which of the folded rows are decided wrongly. A tie goes to ω₁, as in the true error."""
    return (rows @ w > 0) != (signs > 0)
