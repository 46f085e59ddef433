"""Gaussian naive Bayes: within a class, the features are taken to be independent."""

import numpy as np

from bayeslab import kernels
from bayeslab.learning.plug_in import PlugIn
from bayeslab.numerics.checks import Array, Indices


class GaussianNB(PlugIn):
    """p(x|ω_k) = Π_j p(x_j|ω_k), with a mean and a variance for each class and feature.

    >>> GaussianNB().fit([[0, 1], [2, 5], [4, 0], [8, 2]], [0, 0, 1, 1]).variances_
    array([[1., 4.],
           [4., 1.]])
    """

    def _fit(self, X: Array, y: Indices) -> None:
        moments = self._estimate(X, y, diagonal=True)
        self.variances_, self.columns_ = self._each_adjusted(moments), moments.varying_columns()
        for k, label in enumerate(self.classes_.tolist()):
            moments.check_class(self.variances_[k, self.columns_], self.columns_, k, label)

    def scores(self, X: Array) -> Array:
        used = (each[:, self.columns_] for each in (X, self.means_, self.variances_))
        return kernels.discriminants(kernels.naive_gaussian_log_likelihoods(*used), self.priors_)

    def _covariance(self, k: int) -> Array:
        return np.diag(self.variances_[k, self.columns_])
