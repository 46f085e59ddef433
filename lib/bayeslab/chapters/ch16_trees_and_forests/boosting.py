"""AdaBoost and gradient boosting of stumps, with every round kept for a lab to step through."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit as sigmoid

from bayeslab import kernels
from bayeslab.numerics.checks import Array, Indices


class Rounds(NamedTuple):
    """Each array has a row for each round."""

    feature: Indices
    threshold: Array
    steps: Array  # what is added to the score below the threshold, and above it
    weights: Array  # of the points as the round begins, with a last row for the end


def _stumps(X: Array) -> tuple[Indices, Array, Array]:
    """Give the feature and threshold of each stump, and a row with 1 for each point above it."""
    ordered = np.sort(X, axis=0)
    threshold = ((ordered[1:] + ordered[:-1]) / 2).T.ravel()
    feature = np.arange(X.shape[1]).repeat(len(X) - 1)
    return feature, threshold, (X.T[feature] > threshold[:, None]).astype(float)


def adaboost(X: Array, y: Indices, rounds: int) -> Rounds:
    feature, threshold, above = _stumps(X)
    votes = np.vstack([2 * above - 1, 1 - 2 * above])
    chosen, alphas, weights = kernels.adaboost(votes, 2.0 * y - 1, rounds)
    reversed_, stump = np.divmod(chosen, len(above))
    steps = np.outer(np.where(reversed_, -alphas, alphas), [-1, 1])
    return Rounds(feature[stump], threshold[stump], steps, weights)


def gradient_boosting(X: Array, y: Indices, rounds: int, rate: float) -> Rounds:
    """Fit each stump to the residuals by least squares. A weight is the size of a residual."""
    feature, threshold, above = _stumps(X)
    n, sizes = len(y), above.sum(axis=1)
    # The residuals' product with one of these rows, squared, is the squared error that it removes.
    contrasts = (above - sizes[:, None] / n) / np.sqrt(sizes * (n - sizes) / n)[:, None]
    scores, chosen, steps, residuals = np.zeros(n), [], [], [y - 0.5]
    for _ in range(rounds):
        best = np.abs(contrasts @ residuals[-1]).round(12).argmax()
        side = above[best].astype(int)
        step = rate * np.bincount(side, residuals[-1]) / (n - sizes[best], sizes[best])
        scores += step[side]
        chosen.append(best)
        steps.append(step)
        residuals.append(y - sigmoid(scores))
    weights = np.abs(residuals)
    weights /= weights.sum(axis=1, keepdims=True)
    return Rounds(feature[chosen], threshold[chosen], np.array(steps), weights)


def scores_on(edges: list[Array], rounds: Rounds) -> Array:
    """Give the score in each cell of a mosaic after each round. Shape: (rounds, rows, columns)."""
    parts = []
    for j in range(2):
        steps = np.where(edges[j][1:] > rounds.threshold[:, None], *rounds.steps.T[::-1, :, None])
        parts.append((steps * (rounds.feature == j)[:, None]).cumsum(axis=0))
    return parts[0][:, None, :] + parts[1][:, :, None]
