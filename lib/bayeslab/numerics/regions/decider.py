"""A Bayes rule reduced to what decides: distinct densities, live options and their costs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.density import Normal

ROUNDING = 1e-14
_SMALLEST = 1e-300


@dataclass(frozen=True)
class Decider:
    """It picks one of `options` from the log densities of `classes`.

    If `costs` is None, option k wins where ln p_k + log_weights[k] is largest, and boundaries
    are conics. Otherwise option i wins where Σ_k costs[k, i] p_k is least.
    """

    classes: tuple[Normal, ...]
    rows: Indices  # where each of `classes` stands in the caller's list
    options: Indices
    count: int  # decisions in all, those that never win included
    log_weights: Array
    costs: Array | None = None

    @classmethod
    def of_least_risk(
        cls, classes: Sequence[Any], priors: Array, losses: Array, absent: Sequence[int]
    ) -> Decider:
        count = losses.shape[1]
        losses = losses - losses.min(axis=1, keepdims=True).clip(max=0)  # which changes no decision
        costs = np.zeros(losses.shape)
        for k, density in enumerate(classes):
            twin = next(j for j in range(k + 1) if j == k or _same(classes[j], density))
            costs[twin] += priors[k] * losses[k]

        # A class that cannot occur is the last choice among options that cost the same.
        preference = sorted(range(count), key=absent.__contains__)
        options = _undominated(costs, preference)
        costs = costs[:, options] - costs[:, options].min(axis=1, keepdims=True)
        rows = np.flatnonzero(costs.any(axis=1))
        if len(options) == 1:
            return cls((classes[0],), np.array([0]), options, count, np.zeros(1))

        costs = costs[rows]
        stakes, favourite = costs.max(axis=1), costs.argmin(axis=1)
        one_to_one = sorted(favourite) == list(range(len(options)))
        if one_to_one and ((costs == stakes[:, None]).sum(axis=1) == len(options) - 1).all():
            order = np.argsort(favourite)
            chosen = tuple(classes[int(k)] for k in rows[order])
            return cls(chosen, rows[order], options, count, np.log(stakes[order]))
        chosen = tuple(classes[int(k)] for k in rows)
        return cls(chosen, rows, options, count, np.log(stakes), costs / stakes[:, None])

    def scores(self, weighted: Array) -> Array:
        """Give (options, n) scores, largest best, from (classes, n) values of
        ln p + log_weights.
        """
        if self.costs is None:
            return weighted
        relative = np.exp(np.maximum(weighted - weighted.max(axis=0), np.log(_SMALLEST)))
        return -np.log(self.costs.T @ relative + _SMALLEST)

    def all_scores(self, log_likelihoods: Array) -> Array:
        """Give (count, n) scores from the log densities of all the caller's classes."""
        weighted = log_likelihoods[self.rows] + self.log_weights[:, None]
        scores = np.full((self.count, weighted.shape[1]), -np.inf)
        scores[self.options] = self.scores(weighted)
        return scores


def _same(a: Any, b: Any) -> bool:
    """Say if they are equal but for rounding. Between such twins a boundary would be all noise."""
    if not (isinstance(a, Normal) and isinstance(b, Normal)):
        return False
    if abs(a.mean[0] - b.mean[0]) > ROUNDING * (abs(a.mean[0]) + a.root[0, 0]):
        return False
    spreads = np.sqrt(a.cov.diagonal())
    return bool(
        (np.abs(a.mean - b.mean) <= 2 * np.spacing(np.abs(a.mean)) + ROUNDING * spreads).all()
        and (np.abs(a.cov - b.cov) <= ROUNDING * np.outer(spreads, spreads)).all()
        and a.normals()
        and b.normals()
    )


def _undominated(costs: Array, preference: list[int]) -> Indices:
    """Give the options that no other matches or beats under every class, ascending."""
    ranked = costs[:, preference]
    no_worse = (ranked[:, :, None] <= ranked[:, None, :] * (1 + ROUNDING)).all(axis=0)
    earlier = np.triu(np.ones_like(no_worse), k=1)
    beaten = (no_worse & (earlier | ~no_worse.T)).any(axis=0)
    return np.sort(np.array(preference)[~beaten])
