"""Anything that predicts, as a rule with a true error."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayeslab import kernels
from bayeslab.numerics import integrals, search
from bayeslab.numerics.batches import in_batches
from bayeslab.numerics.by_name import as_loss, is_labelled
from bayeslab.numerics.checks import Array, Indices, as_points
from bayeslab.numerics.density import Density
from bayeslab.numerics.labels import as_decisions
from bayeslab.theory.problem import Problem
from bayeslab.theory.scoring import Rule


def as_rule(model_or_function: Any, loss: Any = None) -> Rule:
    """Give any classifier `confusion`, `error`, `risk`, `simulate` and, with a score, `roc`.

    It is a fitted object with `predict`, whose `classes_` are the true classes' names or
    numbers, or a function from X (n, d) to class numbers. With `loss` it decides for least
    risk from `predict_proba`. With one feature the error is right to 10⁻⁶, though a region that
    holds less than 10⁻⁴ of a class can be missed; with two it is right to 10⁻⁴.

    >>> truth = BayesClassifier([Gaussian(0, 1), Gaussian(2, 1)])
    >>> round(as_rule(lambda X: X[:, 0] > 1.5).error(under=truth), 4)
    0.1877
    """
    if loss is None and isinstance(model_or_function, Rule):
        return model_or_function
    if loss is None and hasattr(model_or_function, "exact_rule"):
        return model_or_function.exact_rule()
    return AnyRule(model_or_function, loss)


class AnyRule(Rule):
    """Nothing is known of its regions, so they are found by asking it at 2 ** `power` points."""

    def __init__(self, source: Any, loss: Any = None, power: int = 20) -> None:
        if isinstance(source, type) or not (hasattr(source, "predict") or callable(source)):
            raise TypeError(f"as_rule needs a fitted model or a function of X, not {source!r}")
        if loss is not None and not hasattr(source, "predict_proba"):
            raise ValueError("to decide by a loss, the model needs predict_proba")
        self.source, self._power = source, power
        self._predicted = getattr(source, "classes_", None)  # None if it predicts class numbers
        if isinstance(source, Rule):
            self.labels, self.features = source.labels, source.features
            self.actions = source.actions
        else:
            self.labels = None if self._predicted is None else np.asarray(self._predicted).tolist()
            self.features = getattr(source, "feature_names_in_", None)
        # 0 where it does not say: then it fits any truth.
        self.dim = getattr(source, "n_features_in_", getattr(source, "dim", 0))
        self.class_count = len(self.labels or ())
        self._loss = None if loss is None else as_loss(loss, self.labels or range(len(loss)))
        self._loss_by_position = loss is not None and not is_labelled(loss)
        self._reject = getattr(source, "reject", None)  # if it may decide M, the cost of that
        self._latest: tuple[Sequence[Density], Array] | None = None

    def predict(self, X: ArrayLike) -> Indices:
        """Give the number of the class that it decides for each row of X."""
        if self._loss is not None:
            return kernels.least_risk(self._ask("predict_proba", X), self._loss)
        return as_decisions(self._ask("predict", X), len(np.atleast_1d(X)), self._predicted)

    def scores(self, X: ArrayLike) -> Array:
        decisions = self.predict(X)
        return np.eye(max(self.class_count, decisions.max() + 1, 2))[decisions]

    def ranking(self, X: ArrayLike) -> Array:
        for method in ("ranking", "decision_function", "predict_proba"):
            if hasattr(self.source, method):
                score = self._ask(method, X)
                return score if score.ndim == 1 else score[:, -1]
        raise ValueError("an ROC curve needs a score: decision_function or predict_proba")

    def partition(self, densities: Sequence[Density]) -> tuple[Array, Indices]:
        def judge(x: Array) -> tuple[Indices, Array]:
            return in_batches(self.predict, x), np.ones(len(x))

        return search.partition(judge, densities, parts=2 ** max(self._power - 12, 1))

    def _ask(self, method: str, X: Any) -> Any:
        X = self._checked(X)
        rows = X if np.asarray(X).dtype.kind in "OU" else as_points(X, self.dim or None)
        if self.features is not None and hasattr(self.source, "feature_names_in_"):
            from pandas import DataFrame  # it was fitted to one, and warns if it gets an array

            rows = DataFrame(rows, columns=self.features)
        return np.asarray(getattr(self.source, method, self.source)(rows))

    def _confusion(self, densities: Sequence[Density], count: int) -> Array:
        if self._latest is None or self._latest[0] is not densities:
            if densities[0].dim == 1:
                matrix = super()._confusion(densities, count)
            else:
                matrix = integrals.over_points(self.predict, count, densities, self._power)
            self._latest = densities, matrix
        return self._latest[1].copy()

    def _truth(self, under: Problem | None) -> Any:
        """Refuse the truth's own loss array where the model has the classes in another order."""
        truth = super()._truth(under)
        if self._loss_by_position and self._loss is not None and under is not None:
            copied, meant = (np.array_equal(self._loss, each.loss) for each in (under, truth))
            if copied and not meant:
                raise ValueError(
                    f"loss is in the order of the true classes, {list(under.names or ())}, but the "
                    f"model's classes are {self.labels}. Give it labels, as in "
                    "pd.DataFrame(truth.loss, index=truth.names)"
                )
        return truth

    def __repr__(self) -> str:
        return f"as_rule({getattr(self.source, '__name__', None) or repr(self.source)})"
