"""Rules that the reader picks, to be scored against the Bayes rule."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from bayeslab import kernels
from bayeslab.numerics import integrals
from bayeslab.numerics.checks import Array, Indices, as_numbers, as_points, frozen
from bayeslab.numerics.density import Density, Normal
from bayeslab.numerics.regions import gaussians
from bayeslab.numerics.regions.least_risk import roc_levels
from bayeslab.theory.densities import marginal
from bayeslab.theory.scoring import Rule


class ThresholdRule(Rule):
    """Cut one feature at `thresholds`, and give each interval one of `decisions`.

    By default the decisions go 0, 1, 0, … from the left. `class_count` is M, if it is more than
    the decisions show. A point on a threshold goes to the lower of the two classes.

    >>> truth = BayesClassifier([Gaussian(0, 1), Gaussian(2, 1)])
    >>> round(ThresholdRule(1.5).error(under=truth), 4)
    0.1877
    """

    def __init__(
        self,
        thresholds: ArrayLike,
        decisions: ArrayLike | None = None,
        class_count: int | None = None,
    ) -> None:
        cuts = np.atleast_1d(as_numbers(thresholds, "thresholds"))
        if cuts.ndim != 1 or (np.diff(cuts) < 0).any():
            raise ValueError("thresholds must be a flat list in ascending order")
        chosen = np.arange(len(cuts) + 1) % 2 if decisions is None else np.atleast_1d(decisions)
        if chosen.shape != (len(cuts) + 1,):
            raise ValueError(
                f"decisions needs {len(cuts) + 1} entries, one for each interval, not {chosen.size}"
            )
        if chosen.dtype.kind not in "iu" or chosen.min() < 0:
            raise ValueError("decisions must be class numbers 0, 1, …")
        self.dim = 1
        self.class_count = max(2, int(chosen.max()) + 1) if class_count is None else class_count
        if chosen.max() >= self.class_count:
            raise ValueError(f"decisions names class {chosen.max()}, beyond class_count")
        self._cuts, self._chosen = frozen(cuts), chosen.astype(np.intp)

    def thresholds(self) -> Array:
        """Give the cuts, ascending."""
        return self._cuts.copy()

    def decisions(self) -> Indices:
        """Give the decision in each interval, from left to right."""
        return self._chosen.copy()

    def predict(self, X: ArrayLike) -> Indices:
        """Give the decision for each x, shape (n,)."""
        x = as_points(X, 1)[:, 0]
        from_left = self._chosen[np.searchsorted(self._cuts, x, side="left")]
        from_right = self._chosen[np.searchsorted(self._cuts, x, side="right")]
        return np.minimum(from_left, from_right)

    def ranking(self, X: ArrayLike) -> Array:
        """With one threshold, give how far x lies on the side of the second class."""
        if len(self._cuts) != 1:
            raise ValueError("an ROC curve needs a score, which only a single threshold has")
        return (as_points(X, 1)[:, 0] - self._cuts) * np.diff(self._chosen)

    def partition(self, densities: Sequence[Density]) -> tuple[Array, Indices]:
        return self._cuts, self._chosen

    def __repr__(self) -> str:
        return f"ThresholdRule({self._cuts.tolist()}, {self._chosen.tolist()})"


class LinearRule(Rule):
    """Decide by the linear score xᵀw + w₀.

    With `w` of shape (d,), a positive score decides the second class. With `w` of shape (M, d)
    and `w0` of shape (M,), the largest of the M scores decides.

    >>> LinearRule([1, 1], -3).predict([[1, 1], [2, 2]])
    array([0, 1])
    """

    def __init__(self, w: ArrayLike, w0: ArrayLike = 0.0) -> None:
        weights, offsets = np.atleast_1d(as_numbers(w, "w")), as_numbers(w0, "w0")
        if weights.ndim > 2 or weights.size == 0 or (weights.ndim == 2 and len(weights) < 2):
            raise ValueError(f"w must have shape (d,) or (M, d), not {weights.shape}")
        if offsets.shape not in ((), weights.shape[:-1]):
            raise ValueError(f"w0 must have shape {weights.shape[:-1]}, not {offsets.shape}")
        if weights.ndim == 1:
            weights, offsets = np.array([0 * weights, weights]), np.array([0, offsets])
        self.class_count, self.dim = weights.shape
        self._w, self._w0 = frozen(weights), np.zeros(len(weights)) + offsets

    def predict(self, X: ArrayLike) -> Indices:
        """Give the class of the largest score, shape (n,). Ties go low."""
        return self.scores(X).argmax(axis=1)

    def predict_proba(self, X: ArrayLike) -> Array:
        """Take the scores for log odds, as logistic regression does; shape (n, M)."""
        return kernels.softmax(self.scores(X))

    def scores(self, X: ArrayLike) -> Array:
        return as_points(self._checked(X), self.dim) @ self._w.T + self._w0

    def _auc(self, pair: Sequence[Density]) -> float:
        """For Gaussians the score is normal in each class, and so is the gap between two."""
        if (moments := self._moments(pair)) is None:
            return super()._auc(pair)
        means, spreads = moments
        return float(ndtr((means[1] - means[0]) / np.hypot(*spreads)))

    def _roc(self, pair: Sequence[Density], points: int) -> tuple[Array, Array]:
        if (moments := self._moments(pair)) is None:
            return super()._roc(pair, points)
        means, spreads = moments[:, :, None]
        quantiles = (means + spreads * ndtri(np.linspace(0, 1, 4 * points)[1:-1])).ravel()
        levels = roc_levels(quantiles, points)
        false_alarms, detections = ndtr((means - levels) / spreads)
        return np.r_[0, false_alarms, 1], np.r_[0, detections, 1]

    def _moments(self, pair: Sequence[Any]) -> Array | None:
        """Give the score's mean in each class, and its spread, if it is normal."""
        w = self._w[1] - self._w[0]
        if not (w.any() and integrals.all_normal(pair)):
            return None
        w = w / np.abs(w).max()
        return np.transpose([kernels.projection(w, g.mean, g.cov) for g in pair])

    def partition(self, densities: Sequence[Density]) -> tuple[Array, Indices]:
        return gaussians.linear_partition(self._w[:, 0], self._w0)

    def _normal_confusion(self, normals: Sequence[Normal]) -> Array:
        return gaussians.linear_confusion(self._w, self._w0, normals)

    def __repr__(self) -> str:
        return f"LinearRule({self._w.tolist()}, {self._w0.tolist()})"


class OnColumns(Rule):
    """This is a rule that looks at only some of the `dim` features, and has no truth of its own."""

    def __init__(self, rule: Rule, columns: Indices, dim: int) -> None:
        self._rule, self._columns, self.dim, self.class_count = rule, columns, dim, rule.class_count

    def predict(self, X: ArrayLike) -> Indices:
        return self._rule.predict(as_points(self._checked(X), self.dim)[:, self._columns])

    def scores(self, X: ArrayLike) -> Array:
        return self._rule.scores(as_points(self._checked(X), self.dim)[:, self._columns])

    def partition(self, densities: Sequence[Density]) -> tuple[Array, Indices]:
        return self._rule.partition(densities)

    def _confusion(self, densities: Sequence[Density], count: int) -> Array:
        return self._rule._confusion(self._seen(densities), count)

    def _roc(self, pair: Sequence[Density], points: int) -> tuple[Array, Array]:
        return self._rule._roc(self._seen(pair), points)

    def _auc(self, pair: Sequence[Density]) -> float:
        return self._rule._auc(self._seen(pair))

    def _seen(self, densities: Sequence[Density]) -> Sequence[Density]:
        whole = len(self._columns) == self.dim
        return densities if whole else [marginal(each, self._columns) for each in densities]
