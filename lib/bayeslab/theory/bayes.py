"""The Bayes rule: decide what costs least on average, given x."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from bayeslab import kernels
from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.density import Density, Normal
from bayeslab.numerics.regions.least_risk import LeastRisk, log_likelihoods
from bayeslab.theory import bounds, summary, trade_offs
from bayeslab.theory.boundary import Boundary, between
from bayeslab.theory.problem import Problem
from bayeslab.theory.scoring import Rule


class BayesClassifier(Problem, Rule):
    """This is the rule of least risk for known classes.

    `classes` is a list of densities, or a dict from name to density. A density is a `Gaussian`,
    a `Mixture`, a `Categorical`, `Independent`, a `Density` or a distribution from `scipy.stats`.
    `priors` default to equal. With K names in `actions`, the decisions number those.
    `loss[k][i]` is the cost of deciding i when the truth is k: 1 for every mistake by default,
    and negative for a reward. `reject` is the cost of not deciding. Labelled priors and losses
    are matched to the classes by name. `names` and `features` label pictures and tables.

    >>> fish = BayesClassifier({"salmon": Gaussian(48, 36), "sea bass": Gaussian(60, 36)})
    >>> fish.thresholds(), round(fish.error(), 4)
    (array([54.]), 0.1587)
    """

    def discriminants(self, X: ArrayLike) -> Array:
        """Give g_k(x) = ln p(x|ω_k) + ln P(ω_k), shape (n, M)."""
        return kernels.discriminants(self.log_likelihoods(X).T, self.priors)

    def predict_proba(self, X: ArrayLike) -> Array:
        """Give P(ω_k|x) = exp g_k / Σ exp g_j, shape (n, M).

        Where no class has mass, the priors.
        """
        g = self.discriminants(X)
        g[np.isneginf(g).all(axis=1)] = kernels.ln(self.priors)
        return kernels.softmax(g)

    def conditional_risks(self, X: ArrayLike) -> Array:
        """Give Σ_k λ_ki P(ω_k|x) for each decision i, shape (n, M), or (n, M + 1) with reject."""
        return kernels.conditional_risks(self.predict_proba(X), self.losses(self))

    def predict(self, X: ArrayLike) -> Indices:
        """Give the decision of least conditional risk: 0 … M − 1, or M for reject. Ties go low."""
        posteriors, loss = self.predict_proba(X), self.losses(self)
        decisions = kernels.least_risk(posteriors, loss)
        # Rounding must not settle a tie, and the posteriors say nothing where no class has mass.
        if (doubtful := self._solver.in_doubt(posteriors)).any():
            rows = np.asarray(X, dtype=object if self.densities[0].text else float)
            decisions[doubtful] = self._solver.decide(rows.reshape(len(doubtful), -1)[doubtful])
        return decisions

    def thresholds(self) -> Array:
        """With one feature, give the points where the decision changes, ascending."""
        return self._solver.own_partition[0].copy()

    def decisions(self) -> Indices:
        """With one feature, give the decision between each two thresholds, from left to right."""
        return self._solver.own_partition[1].copy()

    def boundary(self, i: Any = 0, j: Any = 1) -> Boundary:
        """Give the equation of the boundary, positive where j is preferred to i.

        With two classes, i and j are decisions, and the loss is included. With more they are
        classes, and it is g_j − g_i. They are given by number or by name.
        """
        classes = self.names or [f"class {k}" for k in range(self.class_count)]
        is_pair = self.class_count == 2
        names = self.decision_names(classes) if is_pair else list(map(str, classes))
        labels = (is_pair and self.actions) or self.names or ()
        known = {k: k for k in range(len(names))} | {name: k for k, name in enumerate(names)}
        known |= {label: k for k, label in enumerate(labels) if label not in known}
        if i not in known or j not in known or known[i] == known[j]:
            raise ValueError(f"i and j must be two of {names}, or their numbers, not {i!r}, {j!r}")
        i, j = known[i], known[j]
        if is_pair:
            losses, pair = self.losses(self), self.densities
            stakes = self.priors * (losses[:, i] - losses[:, j])
            meaning = f"{names[j]} is preferred to {names[i]}"
        else:
            stakes, pair = self.priors[[i, j]] * [-1, 1], (self.densities[i], self.densities[j])
            meaning = f"{names[j]} is more probable than {names[i]}"
            meaning += "; the loss is not included" if self.has_costs else ""
        meaning += ". “Yes” counts as 1, and “no” as 0" if pair[0].text else ""
        return between((pair[0], pair[1]), stakes, meaning, self.features)

    def ranking(self, X: ArrayLike) -> Array:
        """With two classes, give the log likelihood ratio, ln p(x|ω₂) − ln p(x|ω₁)."""
        first, second = np.maximum(self.log_likelihoods(X), -1e300)
        return second - first

    def minimax(self) -> BayesClassifier:
        """With two classes, give the Bayes rule whose risk is least under the
        worst possible prior.
        """
        self.pair("minimax")

        def for_prior(log_odds: float) -> BayesClassifier:
            return self.altered(priors=expit([log_odds, -log_odds]))

        rule = for_prior(trade_offs.least_favourable(for_prior, np.ptp(self.loss)))
        rule.is_minimax = True
        return rule

    def neyman_pearson(self, false_alarm: float) -> Rule:
        """With two classes, give the rule that decides 1 most often, with P(decide 1 | class 0) ≤
        this.
        """
        self.pair("neyman_pearson")
        if self.actions:
            return self.altered(actions=None, loss=None).neyman_pearson(false_alarm)
        priors = self.priors if self.priors.all() else np.full(2, 0.5)

        def cut_at(t: float) -> BayesClassifier:
            """The Bayes rule cuts the log ratio at t if a false alarm costs eᵗ P(ω₂)/P(ω₁)."""
            loss = [[0, np.exp(t) * priors[1] / priors[0]], [1, 0]]
            rule = self.altered(priors=priors, loss=loss, reject=None)
            rule.problem = self  # that loss is only a device, so the risk is the problem's own
            return rule

        found = trade_offs.neyman_pearson(self, cut_at, false_alarm)
        found.size_limit = float(false_alarm)
        return found

    def bhattacharyya_bound(self) -> float:
        """With two classes, give an upper bound on the least error, √(P(ω₁)
        P(ω₂)) ∫ √(p₁ p₂) dx.
        """
        return bounds.bhattacharyya(self.pair("bhattacharyya_bound"), self.priors)

    def chernoff_bound(self) -> float:
        """With two classes, give the tightest bound of that family, with powers β and 1 − β for the
        roots.
        """
        return bounds.chernoff(self.pair("chernoff_bound"), self.priors)

    # That is all the theory. What follows hands the problem to the numerics.

    def altered(self, **changes: Any) -> BayesClassifier:
        """Give the same problem with some of its arguments replaced."""
        arguments = ("priors", "loss", "reject", "names", "features", "actions")
        kept = {name: getattr(self, name) for name in arguments}
        return BayesClassifier(**{"classes": self.densities, **kept, **changes})

    def costs(self, losses: bool) -> Array:
        """Give what decision i adds under class k: to the risk with `losses`, and else to P_e."""
        mistakes = np.zeros(self.loss.shape) if self.actions else 1 - np.eye(self.class_count)
        return self.losses(self) if losses else kernels.with_reject(mistakes, 0)

    def log_likelihoods(self, X: ArrayLike) -> Array:
        """Give ln p(x|ω_k), shape (M, n)."""
        return log_likelihoods(self.densities, self._checked(X))

    def scores(self, X: ArrayLike) -> Array:
        """Give scores in the order of −conditional_risks, but safe in the tails."""
        return self._solver.scores(self.log_likelihoods(X))

    def partition(self, densities: Sequence[Density]) -> tuple[Array, Indices]:
        return self._solver.partition(densities)

    @cached_property
    def _solver(self) -> LeastRisk:
        return LeastRisk(self.densities, self.priors, self.losses(self))

    def _normal_confusion(self, normals: Sequence[Normal]) -> Array | None:
        return self._solver.normal_confusion(normals)

    def _roc(self, pair: Sequence[Density], points: int) -> tuple[Array, Array]:
        return self._solver.normal_roc(pair, points) or super()._roc(pair, points)

    def _auc(self, pair: Sequence[Density]) -> float:
        exact = self._solver.normal_auc(pair)
        return super()._auc(pair) if exact is None else exact

    def _truth(self, under: Problem | None) -> Any:
        return super()._truth((self.problem or self) if under is None else under)

    def _repr_html_(self) -> str:
        return super()._repr_html_() or summary.of_problem(self)

    def __repr__(self) -> str:
        classes: Any = dict(zip(self.names, self.densities, strict=True)) if self.names else None
        given = [repr(classes or list(self.densities)), f"priors={self.priors.round(6).tolist()}"]
        if self.actions or not np.array_equal(self.loss, 1 - np.eye(self.class_count)):
            given.append(f"loss={self.loss.tolist()}")
        if self.reject is not None:
            given.append(f"reject={self.reject:g}")
        if self.features:
            given.append(f"features={list(self.features)}")
        if self.actions:
            given.append(f"actions={list(self.actions)}")
        return f"BayesClassifier({', '.join(given)})"
