"""The plug-in classifier: the Bayes rule, with estimates in place of the true classes."""

from abc import abstractmethod
from typing import Any

import numpy as np

from bayeslab import kernels
from bayeslab.learning.model import Probabilistic
from bayeslab.numerics.by_name import as_priors
from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.scatter import ClassMoments, check_settings
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.rules import OnColumns
from bayeslab.theory.scoring import Rule


class PlugIn(Probabilistic):
    """This is what LDA, QDA and GaussianNB share. They differ only in how they estimate Σ_k."""

    columns_: Indices  # those of X that the rule uses

    def __init__(self, unbiased: bool = False, shrinkage: float = 0, priors: Any = None) -> None:
        """`unbiased` divides by n − 1 (pooled: n − M) in place of n.

        `shrinkage` s uses (1 − s) Σ + s · diag(each feature's variance over all rows).
        `priors` are a dict or Series by label, or stand in the order of `classes_`.
        """
        self.unbiased, self.shrinkage, self.priors = unbiased, shrinkage, priors

    def _estimate(self, X: Array, y: Indices, diagonal: bool = False) -> ClassMoments:
        """Set `priors_` and `means_`, and give the classes' covariances for the model to use."""
        check_settings(self.unbiased, self.shrinkage)
        moments = ClassMoments(X, y, diagonal)
        shares = moments.shares if self.priors is None else self.priors
        self.priors_, self.means_ = as_priors(shares, self.classes_.tolist()), moments.means
        self._made: list[BayesClassifier] = []  # when first asked for: a fit need not pay for it
        return moments

    def _adjusted(self, cov: Array, rows: int, means: int, moments: ClassMoments) -> Array:
        """Apply `unbiased` and `shrinkage` to a covariance of so many rows about so many means."""
        D, n = moments.total_variances, moments.counts.sum()
        if self.unbiased:
            cov, D = cov * rows / max(rows - means, 1), D * n / (n - 1)
        return kernels.shrink(cov, np.diag(D) if cov.ndim == 2 else D, self.shrinkage)

    def _each_adjusted(self, moments: ClassMoments) -> Array:
        pairs = zip(moments.covs, moments.counts, strict=True)
        return np.array([self._adjusted(cov, rows, 1, moments) for cov, rows in pairs])

    @property
    def bayes_(self) -> BayesClassifier:
        """Give the Bayes rule for the estimated classes, over the features in `columns_`."""
        if not self._made:
            means = self.means_[:, self.columns_]
            classes = [Gaussian(mean, self._covariance(k)) for k, mean in enumerate(means)]
            self._made.append(BayesClassifier(classes, self.priors_, names=self.classes_.tolist()))
        return self._made[0]

    def scores(self, X: Array) -> Array:
        """Give g_k(x) = ln p(x|ω_k) + ln P(ω_k), with the estimates."""
        return self.bayes_.discriminants(X[:, self.columns_])

    def _rule(self) -> Rule:
        return OnColumns(self.bayes_, self.columns_, self.n_features_in_)

    @abstractmethod
    def _covariance(self, k: int) -> Array:
        """Give Σ_k over `columns_`."""
