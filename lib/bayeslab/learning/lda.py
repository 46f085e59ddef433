"""Linear discriminant analysis: one Gaussian for each class, all with the same covariance."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from bayeslab import kernels
from bayeslab.learning.model import LinearModel
from bayeslab.learning.plug_in import PlugIn
from bayeslab.numerics.checks import Array, Indices


class LDA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, PlugIn, LinearModel):
    """This is the Bayes rule for estimated Gaussians that share the pooled covariance
    `covariance_`.

    For two classes `coef_` is w, shape (d,), and `intercept_` is w₀; a positive score favours
    `classes_[1]`. For M classes they are (M, d) and (M,), and the posterior is their softmax.

    >>> model = LDA().fit([0, 2, 4, 6], ["low", "low", "high", "high"])
    >>> model.predict([2.9, 3.1]).tolist()
    ['low', 'high']
    """

    def _fit(self, X: Array, y: Indices) -> None:
        moments, M = self._estimate(X, y), len(self.classes_)
        pooled = kernels.pooled_covariance(moments.covs, moments.shares)
        self.covariance_ = self._adjusted(pooled, len(y), M, moments)
        self.columns_ = used = moments.informative_columns()
        moments.check_pooled(self._covariance(0), used)

        # The kernel gets the means from their centre, so that a large offset costs no digits.
        centre, W = self.priors_ @ self.means_, np.zeros(self.means_.shape)
        centred = (self.means_ - centre)[:, used]
        W[:, used], w0 = kernels.lda_weights(centred, self._covariance(0), self.priors_)
        w0 -= W @ centre
        self.coef_, self.intercept_ = (W[1] - W[0], float(w0[1] - w0[0])) if M == 2 else (W, w0)
        self._n_features_out = min(M - 1, self.n_features_in_)

    def transform(self, X: ArrayLike) -> Array:
        """Give each row's place along Fisher's directions, with shape (n, min(M − 1, d))."""
        centred = (self._checked(X) - self.priors_ @ self.means_)[:, self.columns_]
        means = self.means_[:, self.columns_]
        directions = kernels.fisher_directions(means, self._covariance(0), self.priors_)
        # Each is turned so that the last class lies beyond the first.
        places = centred @ directions * np.where((means[-1] - means[0]) @ directions < 0, -1, 1)
        return np.pad(places, [(0, 0), (0, self._n_features_out - places.shape[1])])

    def _covariance(self, k: int) -> Array:
        return self.covariance_[np.ix_(self.columns_, self.columns_)]
