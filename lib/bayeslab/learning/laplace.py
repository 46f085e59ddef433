"""Bayesian logistic regression, with the posterior replaced by a Gaussian at its peak."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit as sigmoid
from sklearn.utils.validation import check_is_fitted

from bayeslab.learning.logistic import LogisticRegression
from bayeslab.numerics.checks import Array, Indices, Seed, as_count
from bayeslab.numerics.coordinates import covariance_root, weighted_gram, well_scaled
from bayeslab.theory.any_rule import AnyRule
from bayeslab.theory.scoring import Rule


class LaplaceLogistic(LogisticRegression):
    """Prior N(0, I/α), posterior about N(`mean_`, `covariance_`). Two classes.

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
        super()._fit(X, y)
        alphas, _ = self._checked_settings(X.shape[1])
        fitted = slice(0 if self.fit_intercept else 1, None)

        # The precision αI + Σ sᵢ(1 − sᵢ)·xᵢxᵢᵀ, in coordinates where units cannot spoil it.
        space = well_scaled(X, alphas, bool(self.fit_intercept))
        s = sigmoid(-np.abs(X @ self.coef_ + self.intercept_))  # the smaller of s and 1 − s
        precision = space.precision + weighted_gram(space.Z, s * (1 - s))

        self.mean_ = np.r_[self.intercept_, self.coef_][fitted]
        self.root_ = covariance_root(precision, space.to_weights[fitted])
        self.covariance_ = self.root_ @ self.root_.T
        self.alphas_ = alphas[fitted]
        self.log_evidence_ = self._log_evidence() if self.alpha > 0 else -np.inf

    def _log_evidence(self) -> float:
        """The height of likelihood × prior at the MAP, times the Gaussian's volume, in logs."""
        log_height = (
            -self.losses_[-1] + np.log(self.alphas_[self.alphas_ > 0] / 2 / np.pi).sum() / 2
        )
        log_volume = np.log(np.sqrt(2 * np.pi) * self.root_.diagonal()).sum()
        return float(log_height + log_volume)

    def score_moments(self, X: ArrayLike) -> tuple[Array, Array]:
        """The posterior mean xᵀŵ and variance xᵀΣx of each row's score, both of shape (n,)."""
        rows = self.folded(X)
        return rows @ self.mean_, ((rows @ self.root_) ** 2).sum(axis=1)

    def scores(self, X: Array) -> Array:
        """The probit approximation: the predictive log odds are μ / √(1 + πσ²/8)."""
        mean, variance = self.score_moments(X)
        return np.column_stack([np.zeros(len(X)), mean / np.sqrt(1 + np.pi * variance / 8)])

    def sample_weights(self, n: int, seed: Seed = 0) -> Array:
        """n draws from the Gaussian, one to a row, each laid out like `mean_`."""
        check_is_fitted(self)
        z = np.random.default_rng(seed).standard_normal((as_count(n, "n"), self.root_.shape[1]))
        return self.mean_ + z @ self.root_.T

    def predict_proba_sampled(self, X: ArrayLike, draws: int = 10_000, seed: Seed = 0) -> Array:
        """P(ω_k|x) as the mean of s(xᵀw) over sampled weights, shape (n, 2)."""
        rows = self.folded(X)
        weights = self.sample_weights(as_count(draws, "draws", least=1), seed)
        blocks = np.array_split(rows, 1 + len(rows) * draws // 1_000_000)  # to bound the memory
        second = np.concatenate([sigmoid(block @ weights.T).mean(axis=1) for block in blocks])
        return np.column_stack([1 - second, second])

    def ranking(self, X: ArrayLike) -> Array:
        """The predictive log odds."""
        return self.scores(self._checked(X))[:, 1]

    def _ranking_rule(self) -> Rule:
        """The predictive has the MAP's boundary, but it puts the points in another order."""
        return AnyRule(self)

    def folded(self, X: ArrayLike) -> Array:
        rows = self._checked(X)
        has_intercept = len(self.mean_) > rows.shape[1]
        return np.column_stack([np.ones(len(rows)), rows]) if has_intercept else rows
