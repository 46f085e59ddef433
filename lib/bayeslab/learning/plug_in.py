"""The plug-in classifier: the Bayes rule, with estimates in place of the true classes."""

from abc import abstractmethod
from typing import Any

from bayeslab.learning.model import Probabilistic
from bayeslab.numerics.by_name import as_priors
from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.scatter import Scatter, check_settings
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.rules import OnColumns
from bayeslab.theory.scoring import Rule


class PlugIn(Probabilistic):
    """What LDA, QDA and GaussianNB share. They differ only in how they estimate Σ_k."""

    columns_: Indices  # those of X that the rule uses
    _diagonal = False  # whether it needs no covariances between features

    def __init__(self, unbiased: bool = False, shrinkage: float = 0, priors: Any = None) -> None:
        """`unbiased` divides by n − 1 (pooled: n − M) in place of n.

        `shrinkage` s uses (1 − s) Σ + s · diag(each feature's variance over all rows).
        `priors` are a dict or Series by label, or stand in the order of `classes_`.
        """
        self.unbiased, self.shrinkage, self.priors = unbiased, shrinkage, priors

    def _fit(self, X: Array, y: Indices) -> None:
        """P(ω_k) = n_k / n, and μ_k is the mean of the class's rows."""
        check_settings(self.unbiased, self.shrinkage)
        rows = Scatter(X, y, self._diagonal)
        shares = rows.counts / len(y) if self.priors is None else self.priors
        self.priors_, self.means_ = as_priors(shares, self.classes_.tolist()), rows.means
        self._rows_seen = len(y)
        self._fit_spread(rows)
        self._made: list[BayesClassifier] = []  # when first asked for: a fit need not pay for it

    @property
    def bayes_(self) -> BayesClassifier:
        """The Bayes rule for the estimated classes, over the features in `columns_`."""
        if not self._made:
            means = self.means_[:, self.columns_]
            classes = [Gaussian(mean, self._covariance(k)) for k, mean in enumerate(means)]
            self._made.append(BayesClassifier(classes, self.priors_, names=self.classes_.tolist()))
        return self._made[0]

    def scores(self, X: Array) -> Array:
        """g_k(x) = ln p(x|ω_k) + ln P(ω_k), with the estimates."""
        return self.bayes_.discriminants(X[:, self.columns_])

    def _rule(self) -> Rule:
        return OnColumns(self.bayes_, self.columns_, self.n_features_in_)

    def _average(self, scatter: Array, rows: int, means: int = 1) -> Array:
        """A sum of squared deviations of so many rows from so many means, as a covariance."""
        return scatter / max(rows - means if self.unbiased else rows, 1)

    def _shrunk(self, cov: Array, total_scatter: Array) -> Array:
        target = self._average(total_scatter, self._rows_seen)
        return (1 - self.shrinkage) * cov + self.shrinkage * target

    @abstractmethod
    def _fit_spread(self, rows: Scatter) -> None:
        """Estimate the covariances, and choose `columns_`."""

    @abstractmethod
    def _covariance(self, k: int) -> Array:
        """Σ_k over `columns_`."""
