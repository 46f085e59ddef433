"""Every classifier of the course, each with the preparation of the features that it needs.

Medians for gaps, categories, means, spreads and bins all come from the training rows alone.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

from bayeslab.learning.categorical_nb import CategoricalNB
from bayeslab.learning.gaussian_nb import GaussianNB
from bayeslab.learning.laplace import LaplaceLogistic
from bayeslab.learning.lda import LDA
from bayeslab.learning.least_squares import LeastSquares
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.learning.model import Model
from bayeslab.learning.perceptron import Perceptron
from bayeslab.learning.qda import QDA
from bayeslab.numerics import categories
from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.columns import varying
from bayeslab.numerics.errors import SeparationWarning, SingularCovariance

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
Preparation = Callable[["Features"], Any]


@dataclass(frozen=True)
class Features:
    """Text is kept as codes, which are only names: nothing is learnt in giving them."""

    numbers: Array
    codes: Indices
    names: Sequence[str]  # of the columns of numbers, as a message should call them
    words: Sequence[Sequence[str]] = ()  # likewise, for each code of each column of text

    def __getitem__(self, rows: Any) -> Self:
        return replace(self, numbers=self.numbers[rows], codes=self.codes[rows])

    def __len__(self) -> int:
        return len(self.numbers)


def only_numbers(X: Array, names: Sequence[str] = ()) -> Features:
    return Features(X, np.empty((len(X), 0), dtype=np.intp), names)


def as_features(X: Any, names: Sequence[str] | None, with_gaps: bool = False) -> Features:
    with_gaps = with_gaps and np.not_equal(X, X).any()
    table = categories.as_table(np.where(np.equal(X, X), X, 0.0) if with_gaps else X, None)
    given = getattr(X, "columns", None) if names is None else names
    if given is not None and len(given) != table.shape[1]:
        raise ValueError(f"features has {len(given)} names, but X has {table.shape[1]} columns")
    usual = [f"X[:, {j}]" for j in range(table.shape[1])]
    called = usual if given is None else [repr(str(name)) for name in given]
    is_text = np.array([_is_text(*pair) for pair in zip(table.T, called, strict=True)])
    texts = {j: np.unique(table[:, j], return_inverse=True) for j in np.flatnonzero(is_text)}
    codes = np.array([own for _, own in texts.values()], dtype=np.intp)
    return Features(
        (X if with_gaps else table)[:, ~is_text].astype(float),
        codes.reshape(len(codes), len(table)).T,
        [called[j] for j in np.flatnonzero(~is_text)],
        [[f"{called[j]} = {str(word)!r}" for word in own] for j, (own, _) in texts.items()],
    )


def completing(training: Features, gappy: bool, one_hot: bool) -> Callable[[Features], Features]:
    """Fills each gap with its column's median, and turns text into columns of 0 and 1."""
    steps: list[Callable[[Features], Features]] = []
    if gappy:
        imputer = SimpleImputer(strategy="median", keep_empty_features=True).fit(training.numbers)
        steps.append(lambda rows: replace(rows, numbers=imputer.transform(rows.numbers)))
    if one_hot and training.codes.size:
        encoder = OneHotEncoder(**ONE_HOT).fit(training.codes)
        marks = (name[1:].split("_")[:2] for name in encoder.get_feature_names_out())
        names = [
            *training.names,
            *(
                training.words[int(j)][int(code)] if code.isdigit() else "a rare category"
                for j, code in marks
            ),
        ]

        def encoded(rows: Features) -> Features:
            return only_numbers(np.hstack([rows.numbers, encoder.transform(rows.codes)]), names)

        steps.append(encoded)
    return lambda rows: reduce(lambda so_far, step: step(so_far), steps, rows)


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

    def __init__(self, reason: str, of_rows: bool = False, column: int | None = None) -> None:
        super().__init__(reason)
        self.column = column  # that made a covariance singular
        self.of_rows = of_rows  # the reason holds for these training rows, and maybe not for all


class Entrant(NamedTuple):
    build: Callable[[Any], Model]  # from the value of its setting
    setting: str | None = None
    standardised: bool = False


LINEUP = {
    "LDA": Entrant(lambda s: LDA(shrinkage=s), "shrinkage"),
    "QDA": Entrant(lambda s: QDA(shrinkage=s), "shrinkage"),
    "Gaussian NB": Entrant(lambda s: GaussianNB(shrinkage=s), "shrinkage"),
    "categorical NB": Entrant(lambda _: CategoricalNB(), "bins"),
    "least squares": Entrant(lambda _: LeastSquares()),
    "perceptron": Entrant(lambda _: Perceptron(pocket=True, max_updates=UPDATES), None, True),
    "logistic": Entrant(lambda a: LogisticRegression(a), "alpha", True),
    "Laplace": Entrant(lambda a: LaplaceLogistic(a), "alpha", True),
}


@dataclass(frozen=True)
class Fitted:
    model: Any
    prepare: Preparation
    class_count: int
    remark: str

    def scores(self, X: Features) -> Array:
        """(n, M), with −∞ for a class that the training rows lacked. The largest decides."""
        scores = np.full((len(X), self.class_count), -np.inf)
        scores[:, self.model.classes_] = self.model.scores(self.prepare(X))
        return scores


def fit(name: str, setting: Any, X: Features, y: Indices, classes: Sequence[Any]) -> Fitted:
    """One model of the line-up, fitted to labels that index `classes`."""
    entrant = LINEUP[name]
    model = entrant.build(setting)
    if len(np.flatnonzero(np.bincount(y))) < 2:
        raise CannotFit("the training rows hold only one class")
    if model.two_classes_only and len(classes) > 2:
        raise CannotFit(f"it takes only two classes, and there are {len(classes)}")
    prepare: Preparation
    if entrant.setting == "bins":
        prepare = Binned(X, setting)
    else:
        prepare = _standardising(X) if entrant.standardised else lambda rows: rows.numbers
    # Files are often sorted by class, which is the worst order for the perceptron.
    order = np.random.default_rng(0).permutation(len(y)) if name == "perceptron" else slice(None)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            model.fit(prepare(X)[order], y[order])
        except SingularCovariance as error:  # it was given class numbers, and no text
            raise CannotFit(
                error.worded(X.names.__getitem__, classes), True, error.column
            ) from None
        except ValueError as error:
            raise CannotFit(str(error)) from None
    return Fitted(model, prepare, len(classes), _remark(name, caught[0]) if caught else "")


def check_numbers(X: Features) -> None:
    """What every model but categorical naive Bayes asks of all rows, held out or not."""
    if (sizes := np.abs(np.nan_to_num(X.numbers)).max(axis=0)).max(initial=0) > LARGEST:
        raise CannotFit(f"{X.names[sizes.argmax()]} has numbers too large to square")


def _standardising(training: Features) -> Preparation:
    X = training.numbers
    centre, scale, columns = X.mean(axis=0), np.ones(X.shape[1]), varying(X)
    scale[columns] = X.std(axis=0)[columns]
    return lambda rows: (rows.numbers - centre) / scale


class Binned:
    """Text as it is, and each column of numbers cut into bins with about equally many rows."""

    def __init__(self, training: Features, bins: int) -> None:
        self.edges = [_edges(column, bins) for column in training.numbers.T]

    def __call__(self, rows: Features) -> Indices:
        return np.column_stack([*map(np.searchsorted, self.edges, rows.numbers.T), rows.codes])


def _edges(column: Array, bins: int) -> Array:
    """Halfway between neighbouring values, so that no bin is empty and equal values share one."""
    values, counts = np.unique(column, return_counts=True)
    middles = values[1:] / 2 + values[:-1] / 2
    if len(values) <= bins:
        return middles
    below = np.cumsum(counts[:-1]) / len(column)
    return middles[np.unique([np.abs(below - k / bins).argmin() for k in range(1, bins)])]


def _remark(name: str, warning: warnings.WarningMessage) -> str:
    if name == "perceptron":
        return f"found no separating line in {UPDATES} updates, and kept its best"
    if warning.category is SeparationWarning:
        return "the classes are separated, so its probabilities mean little: raise alpha"
    return str(warning.message)
