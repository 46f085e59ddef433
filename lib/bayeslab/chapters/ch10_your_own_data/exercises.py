"""Your own data."""

from math import comb, sqrt
from typing import Any

import numpy as np

from bayeslab.learning.qda import QDA
from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.numerics.checks import Array, Indices
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian


def _scaled(rows: Array, by: Array) -> Array:
    return (rows - by.mean(axis=0)) / by.std(axis=0)


class _NearestMean:
    """This is a classifier quick enough to be fitted many hundreds of times in one check."""

    def fit(self, X: Array, y: Indices) -> "_NearestMean":
        self.classes_ = np.unique(y)
        self.means_ = np.array([X[y == k].mean(axis=0) for k in self.classes_])
        return self

    def predict(self, X: Array) -> Any:
        return self.classes_[((X[:, None] - self.means_) ** 2).sum(axis=2).argmin(axis=1)]

    def __repr__(self) -> str:
        return "a nearest-mean classifier"


def _deal(y: Indices, K: int) -> Any:
    return np.argsort(np.argsort(y, kind="stable")) % K


def _decisions(model: Any, X: Array, y: Indices, fold: Indices) -> Any:
    by_fit = [model.fit(X[fold != f], y[fold != f]).predict(X) for f in range(fold.max() + 1)]
    return np.array(by_fit)[fold, np.arange(len(y))]


def _wrong(model: Any, X: Array, y: Indices, K: int) -> Any:
    return _decisions(model, X, y, _deal(y, K)) != y


def _mean_of_folds(model: Any, X: Array, y: Indices, K: int) -> Any:
    fold = _deal(y, K)
    return np.mean(np.bincount(fold, _wrong(model, X, y, K)) / np.bincount(fold))


def _case(rng: np.random.Generator) -> tuple[Any, Array, Indices, int]:
    y = rng.permutation(rng.integers(15, 30)) % rng.integers(2, 4)
    return _NearestMean(), rng.normal(size=(len(y), 2)) + y[:, None] / 2, y, int(rng.integers(2, 6))


def _dealt_case(rng: np.random.Generator) -> tuple[Any, ...]:
    model, X, y, K = _case(rng)
    return model, X, y, _deal(y, K)


def _at_most(heads: int, tosses: int) -> float:
    return sum(comb(tosses, j) for j in range(heads + 1)) * 0.5**tosses


_OVERLAPPING = BayesClassifier(
    [Gaussian([-0.7, 0], [[1, 0.4], [0.4, 1]]), Gaussian([0.9, 0], [[1.5, -0.6], [-0.6, 1.5]])]
)
_TRAINING = np.array([[1.0, 200.0], [2.0, 260.0], [4.0, 190.0], [5.0, 350.0]])
_HELD_OUT = np.array([[3.5, 400.0], [9.0, 220.0], [0.5, 310.0]])

EXERCISES = {
    "10.1": Exercise(
        right=sqrt(0.08 * 0.92 / 200),
        hint="Pool the folds to estimate Pₑ, and use √(Pₑ(1 − Pₑ)/n), with n the held-out rows.",
        mistakes={
            "That is the error itself. The question asks for its standard error.": 0.08,
            "Every row was held out once, so n is 200, not one fold's 40.": sqrt(0.08 * 0.92 / 40),
            "n counts the held-out decisions, 200, not the training rows.": sqrt(0.08 * 0.92 / 160),
            "That is the variance. Take its square root.": 0.08 * 0.92 / 200,
            "That uses how much the five folds differ, which is a noisy guide. Pool the rows.": (
                np.std([2, 5, 3, 4, 2], ddof=1) / 40 / sqrt(5)
            ),
        },
    ),
    "10.2": Exercise(
        right=lambda training, held_out: _scaled(held_out, training),
        trials=[(_TRAINING, _HELD_OUT), (_HELD_OUT, _TRAINING)],
        random=lambda rng: (rng.normal(3, 2, (6, 3)), rng.normal(1, 4, (rng.integers(2, 5), 3))),
        hint="Subtract training.mean(axis=0), then divide by training.std(axis=0).",
        mistakes={
            "You standardised the held-out rows by themselves. Use the training rows.": (
                lambda _, held_out: _scaled(held_out, held_out)
            ),
            "You standardised by all the rows, so the held-out ones leak in.": (
                lambda training, held_out: _scaled(held_out, np.vstack([training, held_out]))
            ),
            "Each column needs its own mean and standard deviation: pass axis=0.": (
                lambda training, held_out: (held_out - training.mean()) / training.std()
            ),
            "Divide by the standard deviation, not by the variance.": (
                lambda training, held_out: _scaled(held_out, training) / training.std(axis=0)
            ),
        },
    ),
    "10.3": Exercise(
        right=(12 * 1 + 4 * 20) / 200,
        hint="Multiply each count by the loss in the same place, add, and divide by all the rows.",
        mistakes={
            "Rows are the truth: the 4 faulty parts that were accepted cost 20 each.": (12 * 20 + 4)
            / 200,
            "That is the error. Weight each mistake by its loss.": 16 / 200,
            "That is the total loss. The risk is the loss for each part.": 92.0,
            "You added the two class risks. Weight each by its class's share.": 12 / 160 + 80 / 40,
        },
    ),
    "10.4": Exercise(
        right=30 / 1000,
        hint="The rule names the commoner class every time. Which payments does it get wrong?",
        mistakes={
            "That is a coin toss. Knowing the priors, you can do far better.": 0.5,
            "That is the share that it gets right.": 0.97,
            "That is guessing in proportion to the priors. Always name the commoner class.": (
                2 * 0.03 * 0.97
            ),
        },
    ),
    "10.mcnemar": Exercise(
        right=2 * _at_most(1, 9),
        hint="Count the rows that only one gets wrong, and ask how often a coin splits them so.",
        mistakes={
            "That is one tail. The split could have gone either way: double it.": _at_most(1, 9),
            "That is the chance of exactly this split. Add the more uneven ones.": 18 / 512,
            "Leave out the twenty mistakes that the two share.": 2 * _at_most(21, 49),
        },
    ),
    "10.derive": Exercise(
        right=sqrt(40 - 20**2 / 100) / 100,
        hint="Find the variance of one dᵢ, divide it by n, and take the square root.",
        mistakes={
            "That is the variance. Take its square root.": 0.0036,
            "That is the standard deviation of one dᵢ. Their mean has 1/√n of it.": 0.6,
            "The variance is the mean of dᵢ², less the square of the mean.": sqrt(40) / 100,
            "That adds two variances, as if the classifiers had met different rows.": sqrt(0.003),
        },
    ),
    "10.build-folds": Exercise(
        right=_deal,
        random=lambda rng: _case(rng)[2:],
        hint="Listed class by class, the rows get the folds 0, 1, …, K − 1, 0, 1, and so on.",
        mistakes={
            "That ignores the classes, so the folds are not stratified.": (
                lambda y, K: np.arange(len(y)) % K
            ),
            "Number the folds from 0.": lambda y, K: _deal(y, K) + 1,
        },
    ),
    "10.build-decisions": Exercise(
        right=_decisions,
        random=_dealt_case,
        hint="Fit to the rows outside the fold, and classify the rows inside it.",
        mistakes={
            "That is a leak: the fit has seen the rows that it classifies.": (
                lambda model, X, y, _: model.fit(X, y).predict(X)
            ),
        },
    ),
    "10.build": Exercise(
        right=lambda model, X, y, K: _wrong(model, X, y, K).mean(),
        random=_case,
        hint="Deal the folds, collect the held-out decisions, and take the share that is wrong.",
        mistakes={
            "That is the training error: the fit has seen the rows that it classifies.": (
                lambda model, X, y, _: np.mean(model.fit(X, y).predict(X) != y)
            ),
            "That is the accuracy, the share that is right.": lambda *c: 1 - _wrong(*c).mean(),
            "That is the number of mistakes. Divide it by n.": lambda *c: _wrong(*c).sum(),
            "That is the mean of the folds' errors. They differ in size, so pool the rows.": (
                _mean_of_folds
            ),
        },
        showing=Showing(
            _OVERLAPPING,
            library=QDA(),
            reports={"estimate in %": lambda answer, _, X, y: 100 * answer(QDA(), X, y, 5)},
            settings={"n": 30, "sample": 10},
        ),
    ),
    "10.data": Exercise(
        right=(1, 4, 2 * _at_most(1, 5), "no"),
        hint="Count the rows where one is wrong and the other right, then use McNemar's formula.",
        mistakes={
            "The numbers are right. Would a fair coin seldom do that?": (1, 4, 0.375, "yes"),
            "That p is one tail. Double it.": (1, 4, 0.1875, "no"),
            "Give the count for LDA first.": (4, 1, 0.375, "no"),
        },
    ),
}
