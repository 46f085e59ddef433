"""How good a decision rule is: P_e, r_k and r all follow from its confusion matrix."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayeslab import kernels
from bayeslab.numerics import integrals, search
from bayeslab.numerics.batches import in_batches
from bayeslab.numerics.by_name import check_places, true_places
from bayeslab.numerics.checks import Array, Indices, Seed, as_count
from bayeslab.numerics.density import Density, Normal
from bayeslab.numerics.errors import NoExactMethod
from bayeslab.numerics.labels import within
from bayeslab.theory.problem import Problem


class Simulation(NamedTuple):
    """These are Monte Carlo estimates, each with its standard error."""

    error: float
    error_se: float
    risk: float
    risk_se: float


class Rule(ABC):
    """This is anything that turns x into a decision.

    `under` is the truth to score it against: a `BayesClassifier`, of which only the classes,
    the priors and the loss matter. The rule's classes are matched to it by `true_places`.
    """

    dim: int
    class_count: int
    problem: Problem | None = None  # the truth, if `under` is not given
    labels: Sequence[Any] | None = None  # what it calls its classes
    features: Any = None  # and the columns of X
    _reject: float | None = None

    @abstractmethod
    def predict(self, X: ArrayLike) -> Indices:
        """Give the decision for each row of X, shape (n,)."""

    def confusion(self, under: Problem | None = None) -> Array:
        """Give P(decide i | truth k) = ∫ p(x|ω_k) dx over the region R_i: row k, column i."""
        densities = self._truth(under).densities
        return integrals.whole(self._confusion(densities), densities)

    def error(self, under: Problem | None = None) -> float:
        """Give P_e = Σ_k P(ω_k) Σ_{i≠k} P(decide i | truth k). A rejection is no error."""
        priors = self._truth(under).priors
        return kernels.error_probability(self.confusion(under), priors)

    def class_risks(self, under: Problem | None = None) -> Array:
        """Give r_k = Σ_i λ_ki P(decide i | truth k), shape (M,)."""
        return kernels.class_risks(self.confusion(under), self.losses(self._truth(under)))

    def risk(self, under: Problem | None = None) -> float:
        """Give r = Σ_k P(ω_k) r_k."""
        truth = self._truth(under)
        return kernels.risk(self.confusion(under), self.losses(truth), truth.priors)

    def roc(self, points: int = 201, under: Problem | None = None) -> tuple[Array, Array]:
        """With two classes, give P(score > t | ω₁) and P(score > t | ω₂) as t
        falls, from 0 to 1.
        """
        return self._roc(self._truth(under).pair("roc"), as_count(points, "points", least=3))

    def auc(self, under: Problem | None = None) -> float:
        """Give the area under the ROC curve: the chance that a case of ω₂ outscores one of ω₁."""
        return self._auc(self._truth(under).pair("auc"))

    def simulate(
        self, n: int = 100_000, seed: Seed = 0, under: Problem | None = None
    ) -> Simulation:
        """Estimate P_e and r by classifying n fresh draws. Works for any classes."""
        truth = self._truth(under)
        X, y = truth.sample(as_count(n, "n", least=2), seed)
        decisions = within(self.predict(X), self.losses(truth).shape[1])
        wrong = (decisions != y) & (decisions < truth.class_count)
        paid = self.losses(truth)[y, decisions]
        return Simulation(
            error=float(wrong.mean()),
            error_se=float(wrong.std(ddof=1) / np.sqrt(n)),
            risk=float(paid.mean()),
            risk_se=float(paid.std(ddof=1) / np.sqrt(n)),
        )

    def losses(self, truth: Problem) -> Array:
        """Give λ, with one more column if this rule can reject."""
        if self._reject is None:
            return truth.loss
        cost = self._reject if truth.reject is None else truth.reject
        return kernels.with_reject(truth.loss, cost)

    def scores(self, X: ArrayLike) -> Array:
        """Give one column for each decision. The largest decides."""
        return np.eye(self.class_count)[self.predict(X)]

    def ranking(self, X: ArrayLike) -> Array:
        """With two classes, give the score that the ROC curve cuts, which is high for ω₂."""
        return np.diff(self.scores(X))[:, 0]

    # How the integrals are taken. A rule that has a closed form for Gaussians overrides these.

    def partition(self, densities: Sequence[Density]) -> tuple[Array, Indices]:
        """With one feature, give the thresholds where these classes have mass, and the decisions
        between.
        """
        return search.partition(lambda x: search.best_and_lead(self.scores(x)), densities)

    def _confusion(self, densities: Sequence[Density]) -> Array:
        count = len(densities) + (self._reject is not None)
        if densities[0].discrete:
            return integrals.over_points(self.predict, count, densities)
        parts = integrals.normal_parts(densities)
        if parts and (matrix := self._normal_confusion(parts[0])) is not None:
            return parts[1] @ matrix
        if densities[0].dim == 1:
            return integrals.between_thresholds(*self.partition(densities), count, densities)
        raise NoExactMethod(f"classes that are not Gaussian, in {densities[0].dim} dimensions")

    def _normal_confusion(self, normals: Sequence[Normal]) -> Array | None:
        return None

    def _roc(self, pair: Sequence[Density], points: int) -> tuple[Array, Array]:
        return integrals.thinned(*self._whole_roc(pair), points)

    def _auc(self, pair: Sequence[Density]) -> float:
        false_alarms, detections = self._whole_roc(pair)
        return float(np.trapezoid(detections, false_alarms))

    def _whole_roc(self, pair: Sequence[Density]) -> tuple[Array, Array]:
        X, masses = integrals.weighted_points(pair)
        return integrals.ranked(in_batches(self.ranking, X), masses)

    def _checked(self, X: ArrayLike) -> ArrayLike:
        check_places(getattr(X, "columns", None), self.features, "X")
        return X

    def _truth(self, under: Problem | None) -> Any:
        truth = self.problem if under is None else under
        if not isinstance(truth, Problem):
            raise TypeError("under must be a BayesClassifier that holds the true classes")
        if (truth.class_count, truth.dim) != (
            self.class_count or truth.class_count,
            self.dim or truth.dim,
        ):
            raise ValueError(
                f"under has {truth.class_count} classes and {truth.dim} feature(s), "
                f"but the rule has {self.class_count} classes and {self.dim} feature(s)"
            )
        check_places(truth.features, self.features, "under")
        order = true_places(self.labels, truth.names, truth.class_count)
        if order == sorted(order):
            return truth
        classes = [truth.densities[k] for k in order]
        priors, loss = truth.priors[order], truth.loss[np.ix_(order, order)]
        return truth.altered(classes=classes, names=self.labels, priors=priors, loss=loss)
