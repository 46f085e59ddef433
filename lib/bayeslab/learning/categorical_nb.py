"""Naive Bayes for features that each take one of a few values, text or numbers."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayeslab import kernels
from bayeslab.learning.model import Probabilistic
from bayeslab.numerics import categories
from bayeslab.numerics.checks import Array, Indices, as_nonnegative


class CategoricalNB(Probabilistic):
    """P(x|ω_k) = Π_j P(x_j|ω_k), each factor (count + smoothing) / (n_k + smoothing · K_j).

    K_j is the number of categories that feature j has in training. The priors are not smoothed.

    A category that no training row has says nothing about the class, so its factor is left out.
    If without smoothing every class's product is 0, the posterior is its limit as the smoothing
    falls to 0: the classes with the fewest zeros share it.

    >>> model = CategoricalNB().fit(["sunny", "sunny", "rain"], ["play", "play", "stay"])
    >>> model.predict_proba(["rain"]).round(3)
    array([[0.429, 0.571]])
    """

    priors_: Array  # (M,)
    categories_: list[NDArray[Any]]  # for each feature, its K_j values, sorted
    counts_: list[Indices]  # for each feature, (M, K_j)
    likelihoods_: list[Array]  # for each feature, P(x_j|ω_k), shape (M, K_j)

    def __init__(self, smoothing: float = 1) -> None:
        self.smoothing = smoothing

    def _fit(self, X: NDArray[Any], y: Indices) -> None:
        smoothing = as_nonnegative(self.smoothing, "smoothing")
        self.priors_ = kernels.class_priors(y)
        self.categories_, self.counts_, self.likelihoods_ = [], [], []
        for column in X.T:
            values, places = categories.encode(column)
            counts = kernels.category_counts(places, y, len(values), len(self.priors_))
            self.categories_.append(values)
            self.counts_.append(counts)
            self.likelihoods_.append(kernels.smoothed_shares(counts, smoothing))

    def scores(self, X: NDArray[Any]) -> Array:
        factors = self.factors(X)
        zeros = (factors == 0).sum(axis=0)
        # As the smoothing falls, a zero count's factor tends to smoothing / n_k.
        factors = np.where(factors == 0, 1 / self.counts_[0].sum(axis=1), factors)
        scores = kernels.discriminants(kernels.categorical_log_likelihoods(factors), self.priors_)
        return np.where(zeros == zeros.min(axis=1, keepdims=True), scores, -np.inf)

    def factors(self, X: NDArray[Any]) -> Array:
        """Give P(x_j|ω_k), shape (d, n, M), or 1 where the category is unseen."""
        factors = np.ones((X.shape[1], len(X), len(self.classes_)))
        seen = False
        for j, table in enumerate(self.likelihoods_):
            places = categories.find(X[:, j], self.categories_[j], j)
            factors[j, places >= 0] = table.T[places[places >= 0]]
            seen |= bool((places >= 0).any())
        if not seen:
            warnings.warn(
                "no value in X was seen in training, so the posteriors are just the priors. Each "
                "cell is one category: for text, count its words and use MultinomialNB",
                stacklevel=4,
            )
        return factors

    def _rows(self, X: ArrayLike) -> NDArray[Any]:
        return categories.as_table(X, None)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = True
        return tags
