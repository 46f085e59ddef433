"""The regions of a rule of least risk: in closed form for Gaussians, and else by a search."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from bayeslab import kernels
from bayeslab.numerics import integrals, search
from bayeslab.numerics.checks import Array, Indices, as_points
from bayeslab.numerics.density import Density, Normal
from bayeslab.numerics.regions import gaussians
from bayeslab.numerics.regions.decider import Decider
from bayeslab.numerics.regions.quadratic_form import LogRatio

_HUGE = 1e300  # stands for ∞ where differences must be taken


def log_likelihoods(densities: Sequence[Density], X: ArrayLike) -> Array:
    """Give ln p(x|ω_k), shape (M, n)."""
    points = X if densities[0].text else as_points(X, densities[0].dim)
    return np.minimum([density.log_pdf(points) for density in densities], _HUGE)


class LeastRisk:
    def __init__(self, densities: Sequence[Any], priors: Array, losses: Array) -> None:
        self._densities, self._priors, self._losses = densities, priors, losses
        self._plain = integrals.all_normal(densities)
        self._absent = np.flatnonzero(priors == 0).tolist()
        self._decider = Decider.of_least_risk(densities, priors, losses, self._absent)
        self._latest: tuple[Sequence[Normal], Array] | None = None

    def scores(self, logs: Array) -> Array:
        return self._decider.all_scores(np.maximum(logs, -_HUGE)).T

    def in_doubt(self, posteriors: Array) -> Any:
        """Find the cases whose two least risks are too close for rounding to tell them apart."""
        risks = kernels.conditional_risks(posteriors, self._losses).T
        sizes = kernels.conditional_risks(posteriors, np.abs(self._losses)).T
        near = risks - risks.min(axis=0) <= 1e-9 * sizes + 1e-290 * np.abs(self._losses).max()
        unmoved = (np.abs(posteriors.T - self._priors[:, None]) < 1e-12).all(axis=0)
        return (near.sum(axis=0) > 1) | unmoved

    def decide(self, X: ArrayLike) -> Indices:
        """Where no class has mass, a number takes the decision of the nearest place that has."""
        if self._plain:
            return self.scores(log_likelihoods(self._densities, X)).argmax(axis=1)
        best = self._judge(X)[0]
        if (empty := best < 0).any():
            if self._densities[0].dim > 1 or self._densities[0].text:
                return np.where(empty, (self._priors @ self._losses).argmin(), best)
            cuts, decisions = self.own_partition
            best[empty] = decisions[np.searchsorted(cuts, as_points(X)[empty, 0])]
        return best

    def _judge(self, X: ArrayLike) -> tuple[Indices, Array]:
        logs = log_likelihoods(self._densities, X)
        best, lead = search.best_and_lead(self.scores(logs))
        return np.where((logs[self._priors > 0] > -np.inf).any(axis=0), best, -1), lead

    @cached_property
    def own_partition(self) -> tuple[Array, Indices]:
        first = self._densities[0]
        if first.dim != 1:
            raise ValueError(f"thresholds need one feature, but these classes have {first.dim}")
        if first.text:
            raise ValueError("thresholds need a feature that is a number; use predict(values)")
        if self._plain:
            return gaussians.partition_of_line(self._decider)
        if not first.discrete:
            return search.partition(self._judge, self._densities)
        x, masses = integrals.weighted_points(self._densities)
        x = x[masses @ self._priors > 0, 0]
        best = self._judge(x)[0]
        turns = np.flatnonzero(np.diff(best))
        return (x[turns] + x[turns + 1]) / 2, best[np.r_[0, turns + 1]]

    def partition(self, truth: Sequence[Density]) -> tuple[Array, Indices]:
        """Another truth may have mass where the rule's own classes have next to none."""
        if self._plain or self._densities[0].discrete or truth is self._densities:
            return self.own_partition
        both = [*self._densities, *truth]
        return search.partition(lambda x: (self.decide(x), self._judge(x)[1]), both)

    def normal_confusion(self, normals: Sequence[Normal]) -> Array | None:
        """A mixture's parts count as classes that share its row of the losses."""
        if normals[0].dim == 1 or not (parts := integrals.normal_parts(self._densities)):
            return None
        if self._latest is None or self._latest[0] != normals:
            own, weights = parts
            losses = self._losses[weights.argmax(axis=0)]
            decider = Decider.of_least_risk(own, self._priors @ weights, losses, self._absent)
            self._latest = normals, gaussians.confusion(decider, normals)
        return self._latest[1]

    def normal_roc(self, truth: Sequence[Any], points: int) -> tuple[Array, Array] | None:
        if not (self._plain and integrals.all_normal(truth)):
            return None
        # Quantiles of the ratio spread the points along the curve; each point is exact.
        if truth[0].dim == 1:
            z = ndtri(np.linspace(0, 1, 4 * points)[1:-1])[:, None]
            X = np.concatenate([density.mean + z * density.root for density in truth])
        else:
            X = np.concatenate([density.sample(10 * points) for density in truth])
        ratio = self._densities[1].log_pdf(X) - self._densities[0].log_pdf(X)
        levels = roc_levels(ratio, points)
        false_alarms, detections = gaussians.ratio_above(self._densities, levels, truth).T
        return np.r_[0, false_alarms, 1], np.r_[0, detections, 1]

    def normal_auc(self, truth: Sequence[Density]) -> float | None:
        if not (self._plain and (parts := integrals.normal_parts(truth))):
            return None
        ratios = [LogRatio(self._densities, normal) for normal in parts[0]]
        first, second = (
            [(w, r) for w, r in zip(row, ratios, strict=True) if w] for row in parts[1]
        )
        return float(sum(u * v * high.beats(low) for u, low in first for v, high in second))


def roc_levels(scores: Array, points: int) -> Array:
    """Give cuts for the inner points of a ROC curve, from high to low, and
    closest near its ends.
    """
    return np.quantile(scores, (1 + np.cos(np.linspace(0, np.pi, points - 2))) / 2)
