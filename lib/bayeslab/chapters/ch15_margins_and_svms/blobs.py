"""Two round Gaussian classes that barely overlap, so that a line separates most small samples."""

import numpy as np

from bayeslab.lab_parts.points import Point
from bayeslab.numerics.checks import Array
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.rules import LinearRule

TRUTH = BayesClassifier([Gaussian([mean, mean], 0.75**2 * np.eye(2)) for mean in (1.5, 3.5)])
_X, _Y = TRUTH.sample(20, 37)
SAMPLE: tuple[Point, ...] = tuple(
    (a, b, k) for (a, b), k in zip(_X.round(2).tolist(), _Y.tolist(), strict=True)
)


def true_error(w: Array, w0: float) -> float:
    """Give the error of the rule that decides ω₂ where xᵀw + w₀ is above 0."""
    return LinearRule(w, w0).error(TRUTH)
