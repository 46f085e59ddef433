"""The course's classifiers as scikit-learn pipelines, and the one way in which any model is fitted.

Medians for gaps, categories, means, scales and bins are all learnt from the training rows alone.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from bayeslab.learning.categorical_nb import CategoricalNB
from bayeslab.learning.gaussian_nb import GaussianNB
from bayeslab.learning.laplace import LaplaceLogistic
from bayeslab.learning.lda import LDA
from bayeslab.learning.least_squares import LeastSquares
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.learning.perceptron import Perceptron
from bayeslab.learning.qda import QDA
from bayeslab.numerics import categories
from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.errors import ConvergenceWarning, SeparationWarning, SingularCovariance

UPDATES = 200
MOST_CATEGORIES = 20
# Without the first category, since columns that sum to 1 would make every covariance singular.
ONE_HOT = {
    "drop": "first",
    "max_categories": MOST_CATEGORIES,
    "handle_unknown": "infrequent_if_exist",
    "sparse_output": False,
}
LARGEST = 1e100  # some programs write the largest float for a missing value


def lineup(
    shrinkage: float = 0, alpha: float = 1, bins: int = 5, text: Sequence[int] = ()
) -> dict[str, Any]:
    """Make every classifier of the course. `text` lists the columns that are not to be binned."""
    return {
        "LDA": LDA(shrinkage=shrinkage),
        "QDA": QDA(shrinkage=shrinkage),
        "Gaussian NB": GaussianNB(shrinkage=shrinkage),
        "categorical NB": make_pipeline(Bins(bins, text), CategoricalNB()),
        "least squares": LeastSquares(),
        "perceptron": make_pipeline(
            StandardScaler(), ShuffledPerceptron(pocket=True, max_updates=UPDATES)
        ),
        "logistic": make_pipeline(StandardScaler(), LogisticRegression(alpha)),
        "Laplace": make_pipeline(StandardScaler(), LaplaceLogistic(alpha)),
    }


class ShuffledPerceptron(Perceptron):
    """Files are often sorted by class, which is the worst order for the perceptron."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        order = np.random.default_rng(0).permutation(np.size(y))
        return super().fit(np.asarray(X)[order], np.asarray(y)[order])


class Bins(TransformerMixin, BaseEstimator):
    """It cuts each column into bins with about equally many rows, but for those in `text`."""

    def __init__(self, bins: int, text: Sequence[int] = ()) -> None:
        self.bins, self.text = bins, text

    def fit(self, X: Array, y: Any = None) -> Self:
        self.edges_ = {j: self._edges(own) for j, own in enumerate(X.T) if j not in self.text}
        return self

    def transform(self, X: Array) -> Indices:
        cut = {j: np.searchsorted(edges, X[:, j]) for j, edges in self.edges_.items()}
        return np.column_stack([cut.get(j, own) for j, own in enumerate(X.T)]).astype(np.intp)

    def _edges(self, column: Array) -> Array:
        """Cut halfway between two values, so that no bin is empty and equal values share one."""
        values, counts = np.unique(column, return_counts=True)
        middles = values[1:] / 2 + values[:-1] / 2
        if len(values) <= self.bins:
            return middles
        below, shares = np.cumsum(counts[:-1]) / len(column), np.arange(1, self.bins) / self.bins
        return middles[np.unique([np.abs(below - share).argmin() for share in shares])]


@dataclass(frozen=True)
class Features:
    """`X` has the columns of numbers first, and then those of text as the codes 0, 1, …"""

    X: Array
    names: Sequence[str]  # of the columns of numbers, as a message should call them
    words: Sequence[Sequence[str]] = ()  # likewise, for each code of each column of text

    @classmethod
    def of(cls, X: Any, names: Sequence[str] | None, with_gaps: bool) -> Self:
        with_gaps = with_gaps and np.not_equal(X, X).any()
        table = categories.as_table(np.where(np.equal(X, X), X, 0.0) if with_gaps else X, None)
        given = getattr(X, "columns", None) if names is None else names
        if given is not None and len(given) != table.shape[1]:
            raise ValueError(f"features has {len(given)} names, but X has {table.shape[1]} columns")
        usual = [f"X[:, {j}]" for j in range(table.shape[1])]
        called = usual if given is None else [repr(str(name)) for name in given]
        is_text = np.array([_is_text(*pair) for pair in zip(table.T, called, strict=True)])
        texts = {j: np.unique(table[:, j], return_inverse=True) for j in np.flatnonzero(is_text)}
        numbers = (X if with_gaps else table)[:, ~is_text].astype(float)
        return cls(
            np.column_stack([numbers, *(codes for _, codes in texts.values())]),
            [called[j] for j in np.flatnonzero(~is_text)],
            [[f"{called[j]} = {str(word)!r}" for word in own] for j, (own, _) in texts.items()],
        )

    @property
    def text(self) -> list[int]:
        return list(range(len(self.names), self.X.shape[1]))

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.X).any())

    def prepared(self, model: Any, one_hot: bool = True) -> Any:
        """Put steps before the model that fill gaps with medians and turn text into 0 and 1."""
        if not (self.has_gaps or (self.words and one_hot)):
            return model
        median = SimpleImputer(strategy="median", keep_empty_features=True)
        columns = [
            ("numbers", median, list(range(len(self.names)))),
            ("text", OneHotEncoder(**ONE_HOT) if one_hot else "passthrough", self.text),
        ]
        return Pipeline([("prepare", ColumnTransformer(columns)), ("model", model)])

    def name_of(self, column: int, model: Any) -> str:
        """Name a column as it was when it reached the last step of a `prepared` model."""
        if column < len(self.names):
            return self.names[column]
        encoded = model["prepare"].named_transformers_["text"].get_feature_names_out()
        j, code = encoded[column - len(self.names)][1:].split("_")[:2]
        return "a rare category" if code == "infrequent" else self.words[int(j)][int(float(code))]


def _is_text(column: Any, name: str) -> bool:
    if column.dtype != object:
        return column.dtype.kind == "U"
    words = np.array([isinstance(cell, str) for cell in column.tolist()])
    if words.any() and not words.all():
        row = words.argmax() if words.mean() <= 0.5 else words.argmin()
        raise ValueError(f"{name} mixes numbers and text: row {row} (from 0) has {column[row]!r}")
    return bool(words.all())


class CannotFit(ValueError):
    """One model cannot fit these rows. The message says why, in the reader's own names."""

    def __init__(self, reason: str, column: int | None = None, of_rows: bool = False) -> None:
        super().__init__(reason)
        self.column = column  # that made a covariance singular
        self.of_rows = of_rows  # the reason holds for these training rows, and maybe not for all


def fit(model: Any, X: Any, y: Any, ours: Features | None = None) -> tuple[Any, set[str]]:
    """Fit a copy of any model, and give it with a note on its first warning, if it gave one.

    For a model of the `lineup`, `ours` lets a message name the column at fault.
    """
    with (
        warnings.catch_warnings(record=True, action="always") as caught,
        config_context(skip_parameter_validation=ours is not None),
    ):
        try:
            fitted = clone(model, safe=False)
            fitted.fit(X, y)
        except Exception as error:  # the reader's model may fail in any way
            if ours is None or not isinstance(error, ValueError):
                raise CannotFit(failure(error)) from None
            if not isinstance(error, SingularCovariance):
                raise CannotFit(str(error)) from None
            reason = error.worded(lambda column: ours.name_of(column, fitted))
            raise CannotFit(reason, error.column, of_rows=True) from None
    return fitted, {_note(each, fitted, ours is not None) for each in caught[:1]}


def check_classes(model: Any, present: int, count: int) -> None:
    """Say plainly why a model of the `lineup` cannot take these classes."""
    if present < 2:
        raise CannotFit("the training rows hold only one class")
    if last_step(model).two_classes_only and count > 2:
        raise CannotFit(f"it takes only two classes, and there are {count}")


def last_step(model: Any) -> Any:
    return last_step(model[-1]) if isinstance(model, Pipeline) else model


def failure(error: Exception) -> str:
    return f"{type(error).__name__}: {first_line(error)}"


def first_line(message: object) -> str:
    return str(message).strip().partition("\n")[0].rstrip(".:")


def _note(warning: warnings.WarningMessage, model: Any, ours: bool) -> str:
    if ours and warning.category is SeparationWarning:
        return "the classes are separated, so its probabilities mean little: raise alpha"
    if warning.category is ConvergenceWarning and isinstance(last_step(model), ShuffledPerceptron):
        return f"found no separating line in {UPDATES} updates, and kept its best"
    return first_line(warning.message)
