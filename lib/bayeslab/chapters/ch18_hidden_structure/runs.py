"""Runs of EM and of k-means, with the state after every half of an iteration."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bayeslab import kernels
from bayeslab.numerics.checks import Array

COLLAPSED = 1e-6  # a smaller variance, in any direction, ends a run


class State(NamedTuple):
    weights: Array
    means: Array
    covs: Array
    responsibilities: Array | None  # of the latest E step
    score: float  # the log likelihood, or for k-means the sum of squares; nan after a collapse
    collapsed: int | None = None  # the component that has no width


def em(X: Array, starts: Array, floor: float = 0) -> Iterator[State]:
    """Yield the start, and the state after each E step and each M step, until a collapse.

    No component's variance goes below `floor` in any direction. That M step is still the best
    that the floor allows, so the log likelihood still cannot fall.
    """
    weights, means, covs = _round_components(starts)
    responsibilities = None
    while True:
        following, score = kernels.e_step(X, weights, means, covs)
        yield State(weights, means, covs, responsibilities, score)
        responsibilities = following
        yield State(weights, means, covs, responsibilities, score)
        weights, means, covs = kernels.m_step(X, responsibilities)
        variances, axes = np.linalg.eigh(covs)
        if variances.min() < floor:
            variances = np.maximum(variances, floor)
            covs = axes * variances[:, None] @ axes.mT
        if variances.min() < COLLAPSED:
            thinnest = int(variances[:, 0].argmin())
            yield State(weights, means, covs, responsibilities, np.nan, thinnest)
            return


def k_means(X: Array, starts: Array) -> Iterator[State]:
    """Yield the same for k-means. A mean that is nearest to no point stays where it is."""
    weights, means, covs = _round_components(starts)
    members = None
    while True:
        squares = ((X[:, None] - means) ** 2).sum(axis=2)
        score = float(squares.min(axis=1).sum())
        yield State(weights, means, covs, members, score)
        members = np.eye(len(means))[squares.argmin(axis=1)]
        yield State(weights, means, covs, members, score)
        used, means = members.any(axis=0), means.copy()
        means[used] = kernels.m_step(X, members[:, used])[1]


def _round_components(means: Array) -> tuple[Array, Array, Array]:
    count, d = means.shape
    return np.full(count, 1 / count), means, np.tile(np.eye(d), (count, 1, 1))
