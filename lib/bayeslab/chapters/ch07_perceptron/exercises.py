"""Least squares and the perceptron."""

from typing import Any

import numpy as np

from bayeslab.learning.perceptron import Perceptron
from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.numerics.checks import Array
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.rules import LinearRule

_LIMIT = 200
_OVERLAP = BayesClassifier(
    [Gaussian(mean, [[1, 0.3], [0.3, 1]]) for mean in ([-1, 0.3], [1, -0.3])]
)


def _step(w: Array, x: Array, y: int) -> Array:
    return w + y * x if y * (x @ w) <= 0 else w


def _count(w: Array, X: Array, y: Array) -> int:
    return int(np.count_nonzero(np.sign(X @ w) != y))


def _run(X: Array, y: Array, limit: int, restart: bool = False) -> list[Array]:
    """It jumps to the next mistake. With `restart`, wrongly, it looks from the first row."""
    path, row = [np.zeros(X.shape[1])], -1
    while len(path) <= limit and len(wrong := np.flatnonzero(np.sign(X @ path[-1]) != y)):
        row = wrong[0] if restart or wrong[-1] <= row else wrong[wrong > row][0]
        path.append(path[-1] + y[row] * X[row])
    return path[1:]


def _pocket(X: Array, y: Array, limit: int, order: int = 1) -> Array:
    return min(_run(X, y, limit)[::order], key=lambda w: _count(w, X, y))


def _points(rng: np.random.Generator) -> tuple[Array, Array, int]:
    """Give whole numbers, so that margins of exactly 0 occur and rounding decides nothing."""
    n, d = rng.integers(5, 10), rng.integers(2, 4)
    y = rng.permutation(np.resize([-1, 1], n))
    X = rng.integers(-3, 4, (n, d)) + y[:, None] * rng.integers(0, 3)
    return np.column_stack([np.ones(n), X]), y, int(rng.integers(5, 25))


def _weights_and_points(rng: np.random.Generator) -> tuple[Any, ...]:
    X, y, _ = _points(rng)
    return rng.integers(-4, 5, X.shape[1]) / 4, X, y


def _signed(X: Array, y: Array) -> tuple[Array, Array]:
    return np.column_stack([np.ones(len(X)), X]), 2 * y - 1


def _line(answer: Any, _: BayesClassifier, X: Array, y: Array) -> LinearRule:
    w = answer(*_signed(X, y), _LIMIT)
    return LinearRule(w[1:], w[0])


_X = np.array([1.0, 2, -1])
_THREE = (np.array([[1.0, 3, 3], [1, 4, 3], [1, 1, 1]]), np.array([1, 1, -1]))
_XOR = (np.array([[1.0, -1, -1], [1, -1, 1], [1, 1, -1], [1, 1, 1]]), np.array([-1, 1, 1, -1]))

EXERCISES = {
    "7.1": Exercise(
        right=[(1 - 4) ** 2, 0.0],
        hint="The margin is y times the score. Put it into (1 − m)², then into max(0, −m).",
        mistakes={
            "The margin is y times the score, which is +4: the point is right.": [25.0, 4.0],
            "The squared loss is (1 − m)². It measures from the target, not from 0.": [16.0, 0.0],
            "Least squares charges for overshooting its target too.": [0.0, 0.0],
            "The perceptron charges nothing for a positive margin.": [9.0, 4.0],
            "A loss is never negative: the perceptron charges −m only for a mistake.": [9.0, -4.0],
            "Least squares charges the square of the miss.": [3.0, 0.0],
            "The two losses are swapped. Least squares comes first.": [0.0, 9.0],
            "The label is −1, so the score misses it by 3, not by 5.": [25.0, 0.0],
        },
    ),
    "7.2": Exercise(
        right=_step,
        trials=[
            (np.array([0.5, 1, 1]), _X, 1),
            (np.array([0.5, 1, 1]), _X, -1),
            (np.array([0.5, -1, 1]), _X, 1),
            (np.array([0.5, -1, 1]), _X, -1),
            (np.zeros(3), _X, -1),
            (np.zeros(3), _X, 1),
            (np.array([0.01, 0, 0]), _X, 1),
        ],
        random=lambda rng: (rng.normal(size=3), np.r_[1, rng.normal(size=2)], rng.choice([-1, 1])),
        hint="Return w + y * x if the margin y * (x @ w) is at most 0, and otherwise w.",
        mistakes={
            "A margin of exactly 0 is a mistake too, or w = 0 would be perfect.": (
                lambda w, x, y: w + y * x if y * (x @ w) < 0 else w
            ),
            "A positive margin is right, however small. Compare it with 0, not 1.": (
                lambda w, x, y: w + y * x if y * (x @ w) < 1 else w
            ),
            "You update on every point. Leave w alone if the point is right.": (
                lambda w, x, y: w + y * x
            ),
            "Add y times x, so that a point labelled −1 is subtracted.": (
                lambda w, x, y: w + x if y * (x @ w) <= 0 else w
            ),
            "That steps up the loss. The gradient is −yx, and we go against it.": (
                lambda w, x, y: w - y * x if y * (x @ w) <= 0 else w
            ),
        },
    ),
    "7.3": Exercise(
        right=(1 + 2**2 + 2**2) / 0.25**2,
        hint="R is the length of the longest (1, x). The bound is (R/γ)².",
        mistakes={
            "That is R/γ. The bound is its square.": 3 / 0.25,
            "The constant 1 that carries w₀ counts towards the length.": 8 / 0.25**2,
            "Square γ as well as R.": 9 / 0.25,
            "The number of points plays no part in the bound.": 1000 * 9 / 0.25**2,
        },
    ),
    "7.4": Exercise(
        right=(-2 - 1 + 1 + 12) / 4,
        hint="The mean label is 0, and a least-squares line passes through the two means.",
        mistakes={
            "That would separate the points, but the far point drags least squares away.": 0.0,
            "The score is 0 at x = −w₀/w₁. Mind the sign.": -2.5,
        },
    ),
    "7.derive": Exercise(
        right=(5**2 + 2) / 0.5**2,
        hint="Expand ‖w + yx‖², and bound its middle term by what is true at an update.",
        mistakes={
            "That is the plain perceptron's bound. The middle term can now be positive.": 100.0,
            "The middle term is twice the margin, so it can reach 2.": 104.0,
            "Square γ: the inequality is t²γ² ≤ t(R² + 2).": 54.0,
            "The 2 is added to R², not to R.": 196.0,
        },
    ),
    "7.build-count": Exercise(
        right=_count,
        trials=[(np.zeros(3), *_THREE)],
        random=_weights_and_points,
        hint="The margins are y * (X @ w). Count those that are at most 0.",
        mistakes={
            "A margin of exactly 0 is a mistake too.": lambda w, X, y: np.sum(y * (X @ w) < 0),
            "Multiply each score by its label.": lambda w, X, _: np.sum(X @ w <= 0),
            "Those are the points that are right.": lambda w, X, y: len(y) - _count(w, X, y),
            "That is the share of mistakes. Return their number.": (
                lambda w, X, y: _count(w, X, y) / len(y)
            ),
        },
    ),
    "7.build-run": Exercise(
        right=lambda X, y, limit: _run(X, y, limit),
        trials=[(*_THREE, 20), (*_XOR, 6), (_THREE[0] / 8, _THREE[1], 20)],
        random=_points,
        hint=(
            "A margin is label times score, and a mistake adds y[i] * X[i]. "
            "The row after len(X) − 1 is row 0."
        ),
        mistakes={
            "Every entry is the same array, changed in place. Write w = w + …, not w += ….": (
                lambda *given: [_run(*given)[-1]] * len(_run(*given))
            ),
            "After an update, go on to the next row, not back to the first.": (
                lambda X, y, limit: _run(X, y, limit, restart=True)
            ),
        },
    ),
    "7.build": Exercise(
        right=lambda X, y, limit: _pocket(X, y, limit),
        trials=[(*_THREE, 20), (*_XOR, 7)],
        random=_points,
        hint="Count the mistakes of each w in the run, and return the first w with the fewest.",
        mistakes={
            "That is the last w of the run, not the best.": lambda *given: _run(*given)[-1],
            "Those weights make the most mistakes. Keep those that make the fewest.": (
                lambda X, y, limit: max(_run(X, y, limit), key=lambda w: _count(w, X, y))
            ),
            "On a tie, keep the weights that are already in the pocket.": (
                lambda X, y, limit: _pocket(X, y, limit, -1)
            ),
        },
        showing=Showing(
            _OVERLAP, _line, Perceptron(pocket=True, max_updates=_LIMIT), settings={"n": 100}
        ),
    ),
    "7.data": Exercise(
        right=(16, 15, "no"),
        hint="Fit on the rows in `train`, and count the wrong predictions on the rows in `~train`.",
        mistakes={
            "The counts are right, but they differ by one tumour in 284.": (16, 15, "yes"),
            "Those are the training mistakes. Count on the other rows.": (7, 0, "yes"),
            "Those counts are for the training rows. Use ~train.": (7, 0, "no"),
        },
    ),
}
