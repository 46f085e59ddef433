"""Quadratic discriminant analysis: one Gaussian for each class, each with its own covariance."""

from typing import Any

import numpy as np

from bayeslab import kernels
from bayeslab.learning.plug_in import PlugIn
from bayeslab.numerics.checks import Array, Indices


class QDA(PlugIn):
    """The score is xᵀAx + xᵀw + w₀, with A in `quadratic_`, w in `linear_`, w₀ in `constant_`.

    For two classes it is the log odds of `classes_[1]`, with shapes (d, d), (d,) and a number.
    For M classes each term gains a first axis of length M, and the posterior is the softmax.

    >>> QDA().fit([-1, 1, -4, 4], ["narrow", "narrow", "wide", "wide"]).predict([-3, 0]).tolist()
    ['wide', 'narrow']
    """

    quadratic_: Array
    linear_: Array
    constant_: Any

    def _fit(self, X: Array, y: Indices) -> None:
        moments = self._estimate(X, y)
        self.covariances_ = self._each_adjusted(moments)
        self.columns_ = used = moments.informative_columns()
        covs = self.covariances_[:, used[:, None], used]
        for k, label in enumerate(self.classes_.tolist()):
            moments.check_class(covs[k], used, k, label)

        A, W = np.zeros(self.covariances_.shape), np.zeros(self.means_.shape)
        A[:, used[:, None], used], W[:, used], c = kernels.qda_terms(
            self.means_[:, used], covs, self.priors_
        )
        terms = (A[1] - A[0], W[1] - W[0], float(c[1] - c[0])) if len(c) == 2 else (A, W, c)
        self.quadratic_, self.linear_, self.constant_ = terms

    def _covariance(self, k: int) -> Array:
        return self.covariances_[k][np.ix_(self.columns_, self.columns_)]
