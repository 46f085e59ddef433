"""Linear algebra and numpy."""

from math import sqrt
from typing import Any

import numpy as np

from bayeslab.marking.exercise import Exercise
from bayeslab.numerics.checks import Array

_LARGER, _SMALLER = (9 + sqrt(61)) / 2, (9 - sqrt(61)) / 2  # the roots of λ² − 9λ + 5


def _normalised(weighted: Array) -> Array:
    return np.array([row / sum(row) for row in weighted])


def _form(step: Array, matrix: Any) -> float:
    return float(step @ matrix @ step)


def _squared_distance(x: Array, mean: Array, cov: Array) -> float:
    return _form(x - mean, np.linalg.inv(cov))


def _point_and_class(rng: np.random.Generator) -> tuple[Any, ...]:
    d = int(rng.integers(2, 5))
    root = rng.normal(size=(d, d))
    return rng.normal(size=d), rng.normal(size=d), root @ root.T + np.eye(d)


EXERCISES = {
    "A.projection": Exercise(
        right=47 / 13,
        hint="Take the dot product of x with the unit vector w/‖w‖.",
        mistakes={
            "That is the dot product. Divide it by the length of w.": 47.0,
            "You divided by wᵀw. The length of w is its square root.": 47 / 169,
            "That is the projection of w on x. Divide by the length of w.": 47 / sqrt(50),
            "That is the cosine of the angle. Only w should have length 1.": 47 / 13 / sqrt(50),
        },
    ),
    "A.rows": Exercise(
        right=_normalised,
        # Square, so that sums which line up with the columns give a wrong result and no error.
        trials=[(np.array([[1.0, 3.0], [2.0, 8.0]]),)],
        random=lambda rng: (rng.uniform(0.1, 2, rng.integers(1, 5, 2)),),
        hint="Sum along axis 1, and give the sums the shape (n, 1) with [:, None].",
        mistakes={
            "Your columns sum to 1. For the rows, sum along axis 1.": lambda a: a / a.sum(axis=0),
            "You divided by the sum of the whole table. Give sum an axis.": lambda a: a / a.sum(),
        },
    ),
    "A.form": Exercise(
        right=48,
        hint="Work out wᵀΣw, with w = (3, 2).",
        mistakes={
            "You left out the covariance.": 72,
            "The covariance appears twice in Σ, so the cross term is 2 × 3 × 2 × (−2).": 60,
            "The covariance is negative, so the cross term lowers the variance.": 96,
            "That is the standard deviation. The question asks for its square.": sqrt(48),
            "The weight 3 goes with the variance 4, and the weight 2 with 9.": 73,
        },
    ),
    "A.eigen": Exercise(
        right=sqrt(_LARGER),
        hint="Take the square root of the larger eigenvalue.",
        mistakes={
            "That is the variance along that direction. Take its square root.": _LARGER,
            "That is along the first feature. The class is tilted, and wider still.": sqrt(7),
            "That is the narrowest direction: eigh puts the smallest first.": sqrt(_SMALLER),
        },
    ),
    "A.solve": Exercise(
        right=_squared_distance,
        random=_point_and_class,
        hint="Take the dot product of x − mean with np.linalg.solve(cov, x − mean).",
        mistakes={
            "You multiplied by Σ. The formula has its inverse.": lambda x, m, c: _form(x - m, c),
            "1 / cov is not the inverse. Use np.linalg.solve.": lambda x, m, c: _form(x - m, 1 / c),
            "That is the distance. Leave it squared.": lambda *a: sqrt(_squared_distance(*a)),
            "Measure from the mean.": lambda x, m, c: _squared_distance(x, 0 * m, c),
        },
    ),
    "A.newton": Exercise(
        right=np.array([-1.0, 3.0]),
        hint="Solve Hs = −∇f for the step s, and add it to (1, 1).",
        mistakes={
            "That is the step. Add it to the starting point.": [-2, 2],
            "The step has a minus sign: it is −H⁻¹∇f.": [3, -1],
            "That is a step of gradient descent. Newton multiplies the gradient by H⁻¹.": [-3, 9],
            "H has 2 off its diagonal, from the term 2w₁w₂.": [0, 7 / 3],
            "Your H is half what it should be: the second derivative of 2w₁² is 4.": [-3, 5],
        },
    ),
}
