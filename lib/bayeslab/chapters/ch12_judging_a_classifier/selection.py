"""Searches on pure noise, scored with the choice made outside the folds and inside them.

Rows alternate between the classes, and the classifier names the class whose mean is nearer.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bayeslab.numerics.checks import Array, Indices

FOLDS = 5


def folds(n: int) -> Indices:
    """Rows are dealt in pairs, so that every fold holds as many of one class as of the other."""
    return np.arange(n) // 2 % FOLDS


def held_out_votes(X: Array) -> Array:
    """Give each feature's term in each row's score for ω₂, learnt from the other folds."""
    votes, fold = np.empty_like(X), folds(len(X))
    for k in range(FOLDS):
        training = X[fold != k]
        first, second = training[::2].mean(axis=0), training[1::2].mean(axis=0)
        votes[fold == k] = (X[fold == k] - (first + second) / 2) * (second - first)
    return votes


def accuracy_alone(X: Array) -> Array:
    """Give the cross-validated accuracy of each feature by itself.

    A tie goes to the earlier one.
    """
    right = (held_out_votes(X) > 0) == np.arange(len(X))[:, None] % 2
    return right.mean(axis=0) - 1e-9 * np.arange(X.shape[1])


def gap_between_means(X: Array) -> Array:
    return np.abs(X[1::2].mean(axis=0) - X[::2].mean(axis=0))


@dataclass(frozen=True)
class Searches:
    """These are many data sets, prepared so that a search of any length is quick."""

    votes: Array  # data set, row, feature
    merits: Array  # data set, rows seen (all, then all but each fold), feature

    @classmethod
    def on_noise(cls, merit: Any, n: int, features: int, repeats: int) -> "Searches":
        votes: Any = np.empty((repeats, n, features), np.float32)
        merits, fold = np.empty((repeats, 1 + FOLDS, features)), folds(n)
        for seed in range(repeats):
            X = np.random.default_rng(seed).standard_normal((n, features))
            votes[seed] = held_out_votes(X)
            merits[seed] = [merit(X[fold != k]) for k in range(-1, FOLDS)]
        return cls(votes, merits)

    def errors(self, tried: int, kept: int) -> Array:
        """For each data set, give the cross-validated error of the best `kept` among the first
        `tried` features: chosen outside the folds in row 0, and inside them in row 1.
        """
        kept, n = min(kept, tried), self.votes.shape[1]
        best = np.argpartition(-self.merits[..., :tried], kept - 1)[..., :kept]
        scores = [
            np.take_along_axis(self.votes, chosen, axis=2).sum(axis=2)
            for chosen in (best[:, :1], best[:, 1 + folds(n)])
        ]
        return ((np.array(scores) > 0) != np.arange(n) % 2).mean(axis=2)
