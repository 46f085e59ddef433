"""Bayesian logistic regression, with the posterior replaced by a Gaussian at its peak."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from bayeslab import kernels
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.numerics.checks import Array, Indices, Seed, as_count
from bayeslab.numerics.coordinates import covariance_root
from bayeslab.theory.any_rule import AnyRule
from bayeslab.theory.scoring import Rule


class LaplaceLogistic(LogisticRegression):
    """For two classes, the prior N(0, I/α) gives a posterior of about N(`mean_`, `covariance_`).

    Both have w₀ first, if it is fitted. `mean_` is the MAP, as are `coef_` and `intercept_`.
    `predict_proba` and `log_loss` average over the posterior, by the probit approximation.

    A weight with no penalty has a flat prior. So has w₀, unless `penalize_intercept`. That prior
    has height 1, so compare `log_evidence_` only among models that treat w₀ alike. With `alpha=0`
    the covariance is that of maximum likelihood, separated classes have no posterior and give a
    `SeparationWarning`, and `log_evidence_` is its limit, −∞.

    >>> model = LaplaceLogistic(fit_intercept=False).fit([2, 2], [0, 1])
    >>> model.covariance_.round(4)
    array([[0.3333]])
    """

    two_classes_only = True

    def __init__(
        self, alpha: float = 1, fit_intercept: bool = True, penalize_intercept: bool = False
    ) -> None:
        super().__init__(alpha, fit_intercept, penalize_intercept)

    def _fit(self, X: Array, y: Indices) -> None:
        space, peak, alphas = self._fit_weights(X, y)
        fitted = slice(0 if self.fit_intercept else 1, None)

        # The kernel gets coordinates in which units cannot spoil the precision.
        precision = kernels.laplace_precision(peak, space.Z, space.precision)
        self.mean_ = np.r_[self.intercept_, self.coef_][fitted]
        self.root_ = covariance_root(precision, space.to_weights[fitted])
        self.covariance_ = self.root_ @ self.root_.T
        self.alphas_ = alphas[fitted]
        self.log_evidence_ = -np.inf
        if self.alpha > 0:
            priors = self.alphas_[self.alphas_ > 0]
            self.log_evidence_ = kernels.laplace_log_evidence(self.losses_[-1], priors, self.root_)

    def score_moments(self, X: ArrayLike) -> tuple[Array, Array]:
        """Give the posterior mean xᵀŵ and variance xᵀΣx of each row's score, both of shape (n,)."""
        return kernels.score_moments(self.folded(X), self.mean_, self.root_)

    def scores(self, X: Array) -> Array:
        """The probit approximation: the predictive log odds are μ / √(1 + πσ²/8)."""
        log_odds = kernels.predictive_log_odds(*self.score_moments(X))
        return np.column_stack([np.zeros(len(X)), log_odds])

    def sample_weights(self, n: int, seed: Seed = 0) -> Array:
        """Give n draws from the Gaussian, one to a row, each laid out like `mean_`."""
        check_is_fitted(self)
        z = np.random.default_rng(seed).standard_normal((as_count(n, "n"), self.root_.shape[1]))
        return self.mean_ + z @ self.root_.T

    def predict_proba_sampled(self, X: ArrayLike, draws: int = 10_000, seed: Seed = 0) -> Array:
        """Give P(ω_k|x) as the mean of s(xᵀw) over sampled weights, shape (n, 2)."""
        rows = self.folded(X)
        weights = self.sample_weights(as_count(draws, "draws", least=1), seed)
        blocks = np.array_split(rows, 1 + len(rows) * draws // 1_000_000)  # to bound the memory
        second = np.concatenate([kernels.sampled_predictive(block, weights) for block in blocks])
        return np.column_stack([1 - second, second])

    def ranking(self, X: ArrayLike) -> Array:
        """Give the predictive log odds."""
        return self.scores(self._checked(X))[:, 1]

    def _ranking_rule(self) -> Rule:
        """The predictive has the MAP's boundary, but it puts the points in another order."""
        return AnyRule(self)

    def folded(self, X: ArrayLike) -> Array:
        rows = self._checked(X)
        has_intercept = len(self.mean_) > rows.shape[1]
        return kernels.with_ones(rows) if has_intercept else rows
