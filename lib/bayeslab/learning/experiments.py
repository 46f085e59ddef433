"""Many fits at once: what the choice and the size of a training set do to a model."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bayeslab import kernels
from bayeslab.learning.model import Model
from bayeslab.numerics.checks import Array, Indices
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.sampling import training_set


def learning_curve(
    model: Model, truth: BayesClassifier, sizes: Sequence[int], repeats: int
) -> tuple[Array, Array]:
    """Mean exact true error, and mean training error, at each size. It refits `model`.

    Every size uses the seeds 0 … repeats − 1, which makes the curves smooth.
    """
    errors = np.empty((2, len(sizes), repeats))
    for seed in range(repeats):
        X, y = training_set(truth, max(sizes), seed)
        for i, n in enumerate(sizes):
            model.fit(X[:n], y[:n])
            errors[:, i, seed] = model.error(truth), 1 - model.score(X[:n], y[:n])
    true, training = errors.mean(axis=2)
    return true, training


def training_rows(y: Indices, per_class: int, seed: int) -> NDArray[np.bool_]:
    """A mask of so many rows from each class. For one seed, a larger choice holds a smaller one."""
    order = np.random.default_rng(seed).permutation(len(y))
    chosen = np.zeros(len(y), dtype=bool)
    for k in np.unique(y):
        chosen[order[y[order] == k][:per_class]] = True
    return chosen


def log_odds(sets: Array, y: Indices, points: Array, naive: bool) -> Array:
    """ln P(ω₂|x)/P(ω₁|x) at `points`, as QDA or GaussianNB fitted to each set would give it.

    `sets` is (R, n, 2), all with the labels y in {0, 1}. The result is (R, len(points)).
    """
    u, v = points.T
    powers = np.array([u * u, 2 * u * v, v * v, u, v, np.ones(len(u))])
    shares, found = kernels.class_priors(y), []
    for X in sets:
        each = [kernels.mean_and_covariance(X[y == k]) for k in range(2)]
        means, covs = map(np.array, zip(*each, strict=True))
        terms = kernels.qda_terms(means, covs * np.eye(2) if naive else covs, shares)
        A, w, w0 = (second - first for first, second in terms)
        found.append([A[0, 0], A[0, 1], A[1, 1], *w, w0])
    return np.array(found) @ powers
