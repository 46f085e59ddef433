"""How good a decision rule is: P_e, r_k and r all follow from its confusion matrix."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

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
from bayeslab.theory import summary
from bayeslab.theory.problem import Problem


@dataclass(frozen=True, repr=False)
class Simulation:
    """These are Monte Carlo estimates, with standard errors. With actions, the error is None."""

    error: float | None
    error_se: float | None
    risk: float
    risk_se: float
    confusion: Array = field(compare=False)  # shares of each row; NaN for a class never drawn

    def __repr__(self) -> str:
        numbers = (f"{name}={v}" for name, v in vars(self).items() if isinstance(v, float))
        return f"Simulation({', '.join(numbers)})"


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
    actions: tuple[Any, ...] | None = None  # what it decides among, if not the classes
    size_limit: float | None = None  # of a Neyman–Pearson rule: the false alarms that it may make
    is_minimax = False
    _reject: float | None = None

    @abstractmethod
    def predict(self, X: ArrayLike) -> Indices:
        """Give the decision for each row of X, shape (n,)."""

    def confusion(self, under: Problem | None = None) -> Array:
        """Give P(decide i | truth k) = ∫ p(x|ω_k) dx over the region R_i: row k, column i."""
        truth = self._truth(under)
        count = self.losses(truth).shape[1]
        found = self._confusion(truth.densities, count)
        # A rule may never use the last of the truth's actions.
        found = np.pad(found, [(0, 0), (0, count - found.shape[1])]) if truth.actions else found
        return integrals.whole(found, truth.densities)

    def error(self, under: Problem | None = None) -> float:
        """Give P_e = Σ_k P(ω_k) Σ_{i≠k} P(decide i | truth k). A rejection is no error."""
        if (truth := self._truth(under)).actions:
            raise ValueError("the actions are not the classes, so there is no error; use risk()")
        return kernels.error_probability(self.confusion(under), truth.priors)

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
        losses = self.losses(truth)
        decisions = within(self.predict(X), losses.shape[1])
        counts = np.zeros(losses.shape)
        np.add.at(counts, (y, decisions), 1)
        drawn = counts.sum(axis=1, keepdims=True)

        def estimate(values: Array) -> tuple[float, float]:
            return float(values.mean()), float(values.std(ddof=1) / np.sqrt(n))

        wrong = (decisions != y) & (decisions < truth.class_count)
        error, error_se = (None, None) if truth.actions else estimate(wrong)
        shares = counts / np.where(drawn > 0, drawn, np.nan)
        return Simulation(error, error_se, *estimate(losses[y, decisions]), shares)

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

    def _confusion(self, densities: Sequence[Density], count: int) -> Array:
        if densities[0].discrete:
            return integrals.over_points(self.predict, count, densities)
        parts = integrals.normal_parts(densities)
        if parts and (matrix := self._normal_confusion(parts[0])) is not None:
            return parts[1] @ matrix
        if densities[0].dim == 1:
            return integrals.between_thresholds(*self.partition(densities), count, densities)
        if not parts and integrals.can_be_spread_evenly(densities):
            power = 18 if densities[0].text else 20  # words are slow, and need fewer points
            return integrals.over_points(self.predict, count, densities, power)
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

    def _repr_html_(self) -> str | None:
        return None if self.size_limit is None else summary.of_test(self)

    def _checked(self, X: ArrayLike) -> ArrayLike:
        check_places(getattr(X, "columns", None), self.features, "X")
        return X

    def _truth(self, under: Problem | None) -> Any:
        truth = self.problem if under is None else under
        if not isinstance(truth, Problem):
            raise TypeError("under must be a BayesClassifier that holds the true classes")
        # A rule that knows no classes, such as a threshold, just numbers the truth's actions.
        numbers_actions = truth.actions and not (self.labels or isinstance(self, Problem))
        if (
            self.class_count > truth.loss.shape[1]
            if numbers_actions
            else self.actions != truth.actions
        ):
            raise ValueError(
                f"under decides among {list(truth.actions or ()) or 'its classes'}, but the rule "
                f"among {list(self.actions or ()) or f'{self.class_count} classes'}"
            )
        own_count = 0 if numbers_actions else self.class_count
        if (truth.class_count, truth.dim) != (
            own_count or truth.class_count,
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
        priors, loss = truth.priors[order], truth.loss[order]
        loss = loss if truth.actions else loss[:, order]
        return truth.altered(classes=classes, names=self.labels, priors=priors, loss=loss)
