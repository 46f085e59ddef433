"""Naive Bayes for counts, such as those of the words in a message."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_array

from bayeslab import kernels
from bayeslab.learning.model import Probabilistic
from bayeslab.numerics.checks import Array, Indices, as_nonnegative, as_points


class MultinomialNB(Probabilistic):
    """Each word is drawn on its own: P(x|ω_k) ∝ Π_j θ_kj^x_j, where x_j counts word j.

    θ_kj = (count_kj + smoothing) / (Σ_j count_kj + smoothing · d) is in `likelihoods_`. X may be
    a sparse matrix. If without smoothing every class's product is 0, the classes with the fewest
    zeros share the posterior, as they do when the smoothing is tiny.

    >>> MultinomialNB().fit([[3, 0], [1, 2]], ["spam", "ham"]).predict_proba([[1, 0]]).round(3)
    array([[0.333, 0.667]])
    """

    def __init__(self, smoothing: float = 1) -> None:
        self.smoothing = smoothing

    def _fit(self, X: Any, y: Indices) -> None:
        self.priors_ = kernels.class_priors(y)
        self.counts_ = (X.T @ np.eye(len(self.classes_))[y]).T
        smoothing = as_nonnegative(self.smoothing, "smoothing")
        empty = ~self.counts_.any(axis=1, keepdims=True)  # a class with no words favours none
        self.likelihoods_ = kernels.smoothed_shares(self.counts_ + empty, smoothing)

    def scores(self, X: Any) -> Array:
        """Give ln P(ω_k) + Σ_j x_j ln θ_kj, which is linear in x."""
        unseen = self.likelihoods_ == 0
        # As the smoothing falls, a zero count's θ tends to smoothing / Σ_j count_kj.
        totals = np.maximum(self.counts_.sum(axis=1, keepdims=True), 1e-300)
        theta = np.where(unseen, 1 / totals, self.likelihoods_)
        scores = kernels.discriminants(kernels.multinomial_log_likelihoods(X, theta), self.priors_)
        zeros = X @ unseen.T.astype(float)
        return np.where(zeros == zeros.min(axis=1, keepdims=True), scores, -np.inf)

    def _rows(self, X: ArrayLike) -> Any:
        rows = check_array(X, "csr", dtype=float) if hasattr(X, "toarray") else as_points(X)
        if rows.min() < 0:
            raise ValueError(f"Negative values in data: X must hold counts, but has {rows.min():g}")
        return rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = tags.classifier_tags.poor_score = (
            True
        )
        return tags
