"""What every model shares, so that each one's own file holds only its formula."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import ThreadpoolController

from bayeslab import kernels
from bayeslab.numerics.checks import Array, Indices, Seed, as_points
from bayeslab.numerics.labels import as_labels, encode
from bayeslab.theory import summary
from bayeslab.theory.any_rule import AnyRule
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.rules import LinearRule
from bayeslab.theory.scoring import Rule, Simulation


class Model(ClassifierMixin, BaseEstimator, ABC):
    """This is a scikit-learn classifier that also knows its true error.

    `under` holds the true classes. The labels in `classes_` are their names or their numbers.
    """

    classes_: NDArray[Any]
    feature_names_in_: NDArray[Any]
    two_classes_only: ClassVar[bool] = False

    @abstractmethod
    def _fit(self, X: Any, y: Indices) -> None:
        """Learn from checked rows, and labels that index `classes_`."""

    @abstractmethod
    def scores(self, X: Any) -> Array:
        """Give (n, M) scores for checked rows. The largest decides."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from the rows of X and their labels y. A failed fit changes nothing."""
        rows = self._rows(X)
        classes, labels = encode(y, rows.shape[0])
        if self.two_classes_only and len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported. {type(self).__name__} handles only "
                f"two classes, but y has {len(classes)}"
            )
        before = dict(vars(self))
        try:
            self.classes_, self.n_features_in_ = classes, rows.shape[1]
            self._columns = list(getattr(X, "columns", []))
            if "feature_names_in_" in before:
                del self.feature_names_in_
            if self._columns and all(isinstance(name, str) for name in self._columns):
                self.feature_names_in_ = np.array(self._columns, dtype=object)
            with _few_threads(rows):
                self._fit(rows, labels)
        except BaseException:
            self.__dict__ = before
            raise
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Give the decision for each row, in the labels that `fit` was given."""
        best = self.scores(self._checked(X)).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Give the share of rows that are classified correctly."""
        decisions = self.predict(X)
        right = decisions == as_labels(y, len(decisions), like=self.classes_)
        return float(np.average(right, weights=sample_weight))  # type: ignore[arg-type]

    def confusion(self, under: BayesClassifier) -> Array:
        """Give P(decide i | truth k) for new points from `under`."""
        return self.exact_rule().confusion(under)

    def error(self, under: BayesClassifier) -> float:
        """Give P_e for new points from `under`."""
        return self.exact_rule().error(under)

    def risk(self, under: BayesClassifier) -> float:
        """Give the risk for new points from `under`, with its loss matrix."""
        return self.exact_rule().risk(under)

    def roc(self, points: int = 201, under: BayesClassifier | None = None) -> tuple[Array, Array]:
        """With two classes, give the true ROC curve of the model's score."""
        return self._ranking_rule().roc(points, under)

    def auc(self, under: BayesClassifier | None = None) -> float:
        """With two classes, give the area under that curve."""
        return self._ranking_rule().auc(under)

    def simulate(
        self, n: int = 100_000, seed: Seed = 0, under: BayesClassifier | None = None
    ) -> Simulation:
        """Estimate P_e and the risk by classifying n fresh draws. Works for any classes."""
        return self.exact_rule().simulate(n, seed, under)

    def exact_rule(self) -> Rule:
        """Give the fitted rule, deciding class numbers, in the form whose error is best known."""
        check_is_fitted(self)
        rule = self._rule()
        rule.labels, rule.features = self.classes_.tolist(), self._columns
        return rule

    def _rule(self) -> Rule:
        return AnyRule(self)

    def _ranking_rule(self) -> Rule:
        return self.exact_rule()

    def _rows(self, X: ArrayLike) -> Any:
        return as_points(X)

    def _checked(self, X: ArrayLike) -> Any:
        if not hasattr(self, "classes_"):  # asked first, since scikit-learn's own test is slow
            check_is_fitted(self)
        rows, columns = self._rows(X), list(getattr(X, "columns", []))
        if rows.shape[1] != self.n_features_in_:
            flat = ". Reshape your data: one point is [[x1, x2, ...]]" if np.ndim(X) == 1 else ""
            raise ValueError(
                f"X has {rows.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input{flat}"
            )
        if columns and self._columns and columns != self._columns:
            raise ValueError(f"X has columns {columns}, but fit was given {self._columns}")
        return rows

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        fitted = {"text/html": summary.of_model(self)} if hasattr(self, "classes_") else {}
        return {"text/plain": repr(self), **fitted}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = not self.two_classes_only
        return tags


class Probabilistic(Model):
    """This is a model whose scores are ln P(ω_k|x), give or take what all classes share."""

    def predict_proba(self, X: ArrayLike) -> Array:
        """Give the estimated P(ω_k|x), shape (n, M), in the order of `classes_`."""
        return kernels.softmax(self.scores(self._checked(X)))


class LinearModel(Model):
    """It decides by xᵀw + w₀. `coef_` is (d,) for two classes, positive favouring `classes_[1]`."""

    coef_: Array
    intercept_: Any  # a float for two classes, else (M,)

    def decision_function(self, X: ArrayLike) -> Array:
        """Give xᵀw + w₀, shape (n,) for two classes and (n, M) for more."""
        return self._checked(X) @ self.coef_.T + self.intercept_

    def scores(self, X: Array) -> Array:
        linear = X @ self.coef_.T + self.intercept_
        return np.column_stack([np.zeros(len(X)), linear]) if linear.ndim == 1 else linear

    def _rule(self) -> Rule:
        return LinearRule(self.coef_, self.intercept_)


def _few_threads(rows: Any) -> AbstractContextManager[Any]:
    """On a matrix of middling size, the threads of BLAS mostly wait for one another."""
    is_middling = 10_000 < np.prod(rows.shape) < 1_000_000
    return _thread_pools().limit(limits=1, user_api="blas") if is_middling else nullcontext()


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
