"""The chapter's known classes, and a network's true error and true loss on them."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from bayeslab import kernels
from bayeslab.chapters.ch17_neural_network.training import cross_entropy
from bayeslab.lab_parts import clusters
from bayeslab.numerics.checks import Array
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

Score = Callable[[Array], Array]  # from rows (1, x₁, x₂) to their scores
CORNERS = clusters.XOR.reshape(4, 2)  # two of ω₁, and then two of ω₂
TRUTHS = {
    "XOR": clusters.clustered(clusters.XOR, 0.5**2),
    "ring": BayesClassifier([Gaussian([0, 0], sigma**2 * np.eye(2)) for sigma in (0.4, 1.2)]),
    "arches": clusters.clustered(clusters.ARCHES, 0.4**2),
    "tight XOR": clusters.clustered(clusters.XOR, 0.3**2),
}


def log_odds(classes: str, points: Array) -> Array:
    return TRUTHS[classes].discriminants(points) @ [-1.0, 1.0]


@cache
def _cells(classes: str, count: int) -> tuple[Any, Any]:
    """Cut the plane into count × count cells, which are wider far out, where points are rare.

    Give their centres after a 1, and each class's probability in each. Single precision is enough
    for these sums, and makes tanh several times quicker.
    """
    even = (np.arange(count) + 0.5) * 4 / count - 2
    axis, widths = 1.5 * np.sinh(even), 1.5 * np.cosh(even) * 4 / count
    centres = np.array([each.ravel() for each in np.meshgrid(axis, axis)]).T
    masses = np.exp(TRUTHS[classes].discriminants(centres)).T * np.outer(widths, widths).ravel()
    masses = np.maximum(masses, 1e-20)  # numbers near the smallest that can be stored are slow
    return np.asfortranarray(kernels.with_ones(centres), np.float32), masses.astype(np.float32)


def true_error(score: Score, classes: str, count: int = 110) -> float:
    """A cell on the boundary is shared between the two decisions, by the slope of the score."""
    X, (first, second) = _cells(classes, count)
    a = score(X).reshape(count, count)
    down, across = np.gradient(a)
    share = np.clip(0.5 + a / (np.sqrt(down**2 + across**2) + 1e-20), 0, 1).ravel()
    return float(first @ share + second @ (1 - share))


def true_loss(score: Score, classes: str) -> float:
    """The loss has no jump at the boundary, so wider cells are enough."""
    X, (first, second) = _cells(classes, 44)
    a = score(X)
    return float((first + second) @ cross_entropy(a, 0) - second @ a)


@cache
def least(classes: str) -> tuple[float, float]:
    """Give the error and the loss of the true posterior, which no classifier can beat."""

    def score(X: Array) -> Array:
        return log_odds(classes, X[:, 1:])

    return true_error(score, classes, 200), true_loss(score, classes)


@cache
def sample(classes: str, n: int, seed: int) -> tuple[Array, Array]:
    """Give n rows (1, x₁, x₂), and their labels 0 and 1."""
    X, t = TRUTHS[classes].sample(n, seed)
    return kernels.with_ones(X), t.astype(float)
