"""The Bayes rule: decide what costs least on average, given x."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from bayeslab.numerics.by_name import as_loss, as_priors
from bayeslab.numerics.checks import Array, Indices, Seed, as_names, as_nonnegative, log
from bayeslab.numerics.density import Density, Normal
from bayeslab.numerics.least_risk import LeastRisk, log_likelihoods
from bayeslab.theory import bounds, summary, trade_offs
from bayeslab.theory.densities import draw
from bayeslab.theory.from_scipy import as_densities
from bayeslab.theory.scoring import Rule


def posterior(likelihoods: Array, priors: Array) -> Array:
    """Bayes' rule: P(ω_k|x) = p(x|ω_k) P(ω_k) / p(x), where p(x) is the sum of the numerators."""
    joint = likelihoods * priors
    return joint / joint.sum()


class BayesClassifier(Rule):
    """The rule of least risk for known classes.

    `classes` is a list of densities, or a dict from name to density. A density is a `Gaussian`,
    a `Mixture`, a `Categorical` or a distribution from `scipy.stats`. `priors` default to equal.
    `loss[k][i]` is the cost of deciding i when the truth is k: 1 for every mistake by default,
    and negative for a reward. `reject` is the cost of not deciding. Labelled priors and losses
    are matched to the classes by name. `names` and `features` label pictures and tables.

    >>> fish = BayesClassifier({"salmon": Gaussian(48, 36), "sea bass": Gaussian(60, 36)})
    >>> fish.thresholds(), round(fish.error(), 4)
    (array([54.]), 0.1587)
    """

    def discriminants(self, X: ArrayLike) -> Array:
        """g_k(x) = ln p(x|ω_k) + ln P(ω_k), shape (n, M)."""
        return (self.log_likelihoods(X) + log(self.priors)[:, None]).T

    def predict_proba(self, X: ArrayLike) -> Array:
        """P(ω_k|x) = exp g_k / Σ exp g_j, shape (n, M). Where no class has mass, the priors."""
        g = self.discriminants(X)
        g[np.isneginf(g).all(axis=1)] = log(self.priors)
        return softmax(g, axis=1)

    def conditional_risks(self, X: ArrayLike) -> Array:
        """Σ_k λ_ki P(ω_k|x) for each decision i, shape (n, M), or (n, M + 1) with reject."""
        return self.predict_proba(X) @ self.losses(self)

    def predict(self, X: ArrayLike) -> Indices:
        """The decision of least conditional risk: 0 … M − 1, or M for reject. Ties go low."""
        return self._solver.decide(self._checked(X))

    def thresholds(self) -> Array:
        """With one feature: the points where the decision changes, ascending."""
        return self._solver.own_partition[0].copy()

    def decisions(self) -> Indices:
        """With one feature: the decision between each two thresholds, from left to right."""
        return self._solver.own_partition[1].copy()

    def sample(self, n: int, seed: Seed = 0) -> tuple[Any, Indices]:
        """n labelled draws (X, y): a class by its prior, then x from that class."""
        return draw(self.densities, self.priors, n, seed)

    def ranking(self, X: ArrayLike) -> Array:
        """Two classes: the log likelihood ratio, ln p(x|ω₂) − ln p(x|ω₁)."""
        first, second = np.maximum(self.log_likelihoods(X), -1e300)
        return second - first

    def minimax(self) -> BayesClassifier:
        """Two classes: the Bayes rule whose risk is least under the worst possible prior."""
        self.pair("minimax")
        return trade_offs.minimax(self)

    def neyman_pearson(self, false_alarm: float) -> Rule:
        """Two classes: the rule that decides 1 most often, with P(decide 1 | class 0) ≤ this."""
        self.pair("neyman_pearson")
        return trade_offs.neyman_pearson(self, false_alarm)

    def bhattacharyya_bound(self) -> float:
        """Two classes: an upper bound on the least error, √(P(ω₁) P(ω₂)) ∫ √(p₁ p₂) dx."""
        return bounds.bhattacharyya(self.pair("bhattacharyya_bound"), self.priors)

    def chernoff_bound(self) -> float:
        """Two classes: the tightest bound of that family, with powers β and 1 − β for the roots."""
        return bounds.chernoff(self.pair("chernoff_bound"), self.priors)

    # That is all the theory. What follows holds the problem, and hands it to the numerics.

    def __init__(
        self,
        classes: Sequence[Any] | Mapping[Any, Any],
        priors: Any = None,
        loss: Any = None,
        reject: float | None = None,
        *,
        names: Sequence[Any] | None = None,
        features: Sequence[str] | None = None,
    ) -> None:
        if isinstance(classes, Mapping):
            if names is not None:
                raise ValueError("classes is a dict, whose keys are the names; leave names out")
            names, classes = list(classes), list(classes.values())
        self._classes = tuple(classes) if np.iterable(classes) else (classes,)
        self.densities = as_densities(self._classes, "classes", least=2)
        self.class_count, self.dim = len(self.densities), self.densities[0].dim
        self.names = self.labels = as_names(names, self.class_count, "names", "classes")
        self.features = as_names(features, self.dim, "features", "feature(s)")
        self._priors = as_priors(priors, self.names or range(self.class_count))
        self._loss = as_loss(loss, self.names or range(self.class_count))
        self._reject = None if reject is None else as_nonnegative(reject, "reject")

    @property
    def classes(self) -> tuple[Any, ...]:
        """The densities p(x|ω_k), as they were given."""
        return self._classes

    @property
    def priors(self) -> Array:
        """P(ω_k), shape (M,)."""
        return self._priors

    @property
    def loss(self) -> Array:
        """λ_ki, shape (M, M): row = truth, column = decision."""
        return self._loss

    @property
    def reject(self) -> float | None:
        """The cost of not deciding, or None if the rule must decide."""
        return self._reject

    def altered(self, **changes: Any) -> BayesClassifier:
        """The same problem with some of its arguments replaced."""
        kept = {
            name: getattr(self, name) for name in ("priors", "loss", "reject", "names", "features")
        }
        return BayesClassifier(**{"classes": self.densities, **kept, **changes})

    def pair(self, method: str) -> tuple[Any, ...]:
        if self.class_count != 2:
            raise ValueError(f"{method} needs two classes, but there are {self.class_count}")
        return self.densities

    def costs(self, losses: bool) -> Array:
        """What decision i adds under class k: to the risk with `losses`, and else to P_e."""
        M = self.class_count
        return self.losses(self) if losses else np.c_[1 - np.eye(M), np.zeros(M)]

    def log_likelihoods(self, X: ArrayLike) -> Array:
        """ln p(x|ω_k), shape (M, n)."""
        return log_likelihoods(self.densities, self._checked(X))

    def scores(self, X: ArrayLike) -> Array:
        """In the order of −conditional_risks, but safe in the tails."""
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

    def _truth(self, under: BayesClassifier | None) -> BayesClassifier:
        return super()._truth((self.problem or self) if under is None else under)

    def _repr_html_(self) -> str:
        return summary.of_problem(self)

    def __repr__(self) -> str:
        classes: Any = dict(zip(self.names, self.densities, strict=True)) if self.names else None
        given = [repr(classes or list(self.densities)), f"priors={self.priors.round(6).tolist()}"]
        if not np.array_equal(self.loss, 1 - np.eye(self.class_count)):
            given.append(f"loss={self.loss.tolist()}")
        given += [f"reject={self.reject:g}"] if self.reject is not None else []
        given += [f"features={list(self.features)}"] if self.features else []
        return f"BayesClassifier({', '.join(given)})"
