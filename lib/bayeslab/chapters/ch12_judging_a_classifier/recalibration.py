"""Held-out log odds of ω₂, as a model gives them and after Platt scaling."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bayeslab.learning.cross_validation import stratified_folds
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.numerics.checks import Array, Indices

Scorer = Callable[[Array, Indices, Array], Array]  # training rows, their labels, rows to score
_FOLDS = 5


def log_odds_of(model: Any) -> Scorer:
    """The features are standardised by the training rows."""

    def score(X: Array, y: Indices, new: Array) -> Array:
        mean, spread = X.mean(axis=0), X.std(axis=0)
        return np.diff(model.fit((X - mean) / spread, y).scores((new - mean) / spread))[:, 0]

    return score


def held_out(scorer: Scorer, X: Array, y: Indices) -> Array:
    scores, fold = np.empty(len(y)), stratified_folds(y, _FOLDS, 0)
    for k in range(_FOLDS):
        scores[fold == k] = scorer(X[fold != k], y[fold != k], X[fold == k])
    return scores


def platt(scores: Array, y: Indices) -> Array:
    """Give the slope and intercept that turn scores into log odds."""
    fitted = LogisticRegression().fit(scores, y)
    return np.append(fitted.coef_, fitted.intercept_)


def recalibrated(scorer: Scorer) -> Scorer:
    """The scaling is learnt on folds of the training rows, so it never sees the rows to score."""

    def score(X: Array, y: Indices, new: Array) -> Array:
        slope, intercept = platt(held_out(scorer, X, y), y)
        return slope * scorer(X, y, new) + intercept

    return score
