"""Plug-in and naive Bayes."""

from math import log
from typing import Any

import numpy as np
from scipy.special import softmax

from bayeslab.learning.gaussian_nb import GaussianNB
from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.numerics.checks import Array
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_MACHINES = BayesClassifier(
    {
        "sound": Gaussian([4, 60], [[0.6, 1.6], [1.6, 9]]),
        "worn": Gaussian([5.5, 62], [[3, -5], [-5, 40]]),
    },
    [0.65, 0.35],
    features=["vibration, mm/s", "temperature, °C"],
)


def _share(first: float, second: float) -> float:
    return first / (first + second)


def _log_joint(factors: Array, priors: Array) -> Array:
    return np.log(priors) + np.log(factors).sum(axis=1)


def _estimates(X: Array, y: Any, ddof: int = 0) -> tuple[Array, Array, Array]:
    member = y == np.unique(y)[:, None]
    counts = member.sum(axis=1, keepdims=True)
    means = member @ X / counts
    return counts[:, 0] / len(y), means, (member @ X**2 - counts * means**2) / (counts - ddof)


def _log_score(X: Array, prior: float, mean: Array, variance: Array) -> Array:
    return log(prior) + Gaussian(mean, np.diag(variance)).log_pdf(X)


def _naive_bayes(priors: bool = True, labels: bool = True, pick: Any = np.argmax) -> type:
    """Give the right class, or one with a mistake in it."""

    class NaiveBayes:
        def fit(self, X: Array, y: Any) -> None:
            self.labels, self.classes = np.unique(y), list(zip(*_estimates(X, y), strict=True))

        def predict(self, X: Array) -> Any:
            best = pick([_log_score(X, p if priors else 1, *g) for p, *g in self.classes], axis=0)
            return self.labels[best] if labels else best

    return NaiveBayes


def _fitted(answer: Any, X: Array, y: Any) -> Any:
    model = answer()
    model.fit(X, y)
    return model


def _labelled(rng: np.random.Generator) -> tuple[Array, Any]:
    """Give classes of unequal size and variance, shuffled, whose labels are not positions."""
    M, d = rng.integers(2, 5, 2)
    k = rng.permutation(np.repeat(np.arange(M), rng.integers(3, 12, M)))
    return rng.normal(rng.normal(size=(M, d))[k], rng.uniform(0.5, 2, (M, d))[k]), 2 * k + 1


def _with_new_rows(rng: np.random.Generator) -> tuple[Any, ...]:
    X, y = _labelled(rng)
    return X, y, rng.normal(0, 2, (20, X.shape[1]))


def _one_class(rng: np.random.Generator) -> tuple[Any, ...]:
    d = rng.integers(2, 5)
    return (
        rng.normal(0, 2, (5, d)),
        rng.uniform(0.1, 0.9),
        rng.normal(size=d),
        rng.uniform(0.3, 4, d),
    )


_TIE_AND_FAR = (
    np.array([[-3.0, -1], [-1, 1], [1, -1], [3, 1]]),
    np.array([1, 1, 3, 3]),
    np.array([[0.0, 0], [90, 0], [-90, 0]]),
)

EXERCISES = {
    "5.1": Exercise(
        right=lambda X: np.cov(X.T, ddof=0),
        trials=[
            (np.array([[1.0, 2], [3, 1], [2, 6], [6, 7]]),),
            (np.array([[0.0, 1, 4], [2, 0, 3], [5, 5, 1], [1, 2, 2], [4, 0, 7]]),),
        ],
        random=lambda rng: (rng.normal(1, 2, (rng.integers(5, 9), rng.integers(2, 5))),),
        hint="Subtract the mean row from every row. Then deviations.T @ deviations is d × d.",
        mistakes={
            "You divided by n − 1, as np.cov does. This exercise asks for n.": lambda X: np.cov(
                X.T
            ),
            "Subtract the mean from the points first.": lambda X: X.T @ X / len(X),
            "That is the sum over the points. Divide it by their number.": (
                lambda X: len(X) * np.cov(X.T, ddof=0)
            ),
            "Each feature has its own mean: use points.mean(axis=0).": (
                lambda X: (X - X.mean()).T @ (X - X.mean()) / len(X)
            ),
            "That pairs the points, not the features. Transpose: it must be d × d.": (
                lambda X: np.cov(X, ddof=0)
            ),
            "That has the variances but not the covariances.": lambda X: np.diag(X.var(axis=0)),
        },
    ),
    "5.2": Exercise(
        right=3 * 20 * 19 // 2,
        hint="Naive Bayes keeps the means and variances. Count the pairs of different features.",
        mistakes={
            "That is the saving for one class, and there are three.": 190,
            "Σ is symmetric, so each pair of features counts once.": 3 * 380,
            "Naive Bayes still needs the variances on the diagonal.": 3 * 210,
            "That is the full model's total. Subtract the total of naive Bayes.": 3 * 230,
            "That is how many means and variances naive Bayes keeps.": 3 * 40,
        },
    ),
    "5.3": Exercise(
        right=_share(0.2 * 7 / 12 * 1 / 12, 0.8 * 3 / 42 * 11 / 42),
        hint="Each word is present or absent, so K = 2. Multiply each prior by its two factors.",
        mistakes={
            "With smoothing no factor is 0, so the answer cannot be 0.": 0.0,
            "Smooth the probabilities of the words, but not the priors.": (
                _share(11 * 7 / 12 * 1 / 12, 41 * 3 / 42 * 11 / 42)
            ),
            "Add K = 2 to each total: one for present and one for absent.": (
                _share(0.2 * 7 / 11 * 1 / 11, 0.8 * 3 / 41 * 11 / 41)
            ),
            "The totals grow too, by K = 2, or the probabilities would not sum to 1.": (
                _share(0.2 * 7 / 10 * 1 / 10, 0.8 * 3 / 40 * 11 / 40)
            ),
            "You left out the priors.": _share(7 / 12 * 1 / 12, 3 / 42 * 11 / 42),
            "That is the probability of the other class.": (
                _share(0.8 * 3 / 42 * 11 / 42, 0.2 * 7 / 12 * 1 / 12)
            ),
            "That is spam's product. Divide it by the sum of both.": 0.2 * 7 / 12 * 1 / 12,
        },
    ),
    "5.5": Exercise(
        right=lambda factors, priors: softmax(_log_joint(factors, priors)),
        trials=[
            (np.array([[0.6, 0.2, 0.8], [0.2, 0.3, 0.3]]), np.array([0.3, 0.7])),
            (np.array([[0.1] * 999 + [0.3], [0.1] * 1000]), np.array([0.4, 0.6])),
            (np.array([[0.9] * 1000, [0.1] * 1000]), np.array([0.5, 0.5])),
        ],
        random=lambda rng: (
            rng.uniform(0.05, 1, (M := rng.integers(2, 5), rng.choice([5, 2000]))),
            rng.dirichlet(np.ones(M)),
        ),
        hint="Add up the logs, subtract the largest total, and only then take np.exp.",
        mistakes={
            "You left out the priors.": lambda factors, _: softmax(np.log(factors).sum(axis=1)),
            "Those are the logs of the products. Turn them into posteriors.": _log_joint,
            "You divided the logs by their sum. Take np.exp first, and then divide.": (
                lambda *given: _log_joint(*given) / _log_joint(*given).sum()
            ),
            "Nearly: now divide by the sum.": (
                lambda *given: np.exp(_log_joint(*given) - _log_joint(*given).max())
            ),
        },
    ),
    "5.copies": Exercise(
        right=_share(3**4, 5),
        hint="Multiply the prior odds by the likelihood ratio, once for each copy.",
        mistakes={
            "That is the true posterior. Naive Bayes counts all four copies.": _share(3, 5),
            "The prior is counted only once.": _share(3**4, 5**4),
            "You left out the prior.": _share(3**4, 1),
            "That leaves out both the prior and the copies.": _share(3, 1),
            "The factors multiply: raise the ratio to the fourth power.": _share(3 * 4, 5),
            "One in six is odds of 1 to 5, not 1 to 6.": _share(3**4, 6),
            "Those are the odds. The probability is odds / (1 + odds).": 3**4 / 5,
        },
    ),
    "5.derive": Exercise(
        right=4 * log(6),
        hint="Each μ is estimated by its class's average. Equate the weighted densities' logs.",
        mistakes={
            "You left out the priors, which are 3/5 and 2/5.": 4 * log(4),
            "The priors are swapped: ω₁ has three of the five points.": 4 * log(8 / 3),
            "Each density has the factor 1/μ in front.": 4 * log(1.5),
            "That is the midpoint of the means, but these classes are not Gaussian.": 7.5,
        },
    ),
    "5.build-estimates": Exercise(
        right=lambda X, y: _estimates(X, y),
        random=_labelled,
        hint="A prior is a fraction of the rows. Take means and variances with axis=0.",
        mistakes={
            "Divide the variances by n, not n − 1.": lambda X, y: _estimates(X, y, 1),
            "Those are standard deviations. Return the variances.": (
                lambda X, y: (*_estimates(X, y)[:2], _estimates(X, y)[2] ** 0.5)
            ),
            "Those are counts. Divide them by the number of rows to get priors.": (
                lambda X, y: (_estimates(X, y)[0] * len(y), *_estimates(X, y)[1:])
            ),
        },
    ),
    "5.build-score": Exercise(
        right=_log_score,
        trials=[(np.array([[1.0, 2], [90, 0]]), 0.3, np.array([0.0, 1]), np.array([2.0, 0.5]))],
        random=_one_class,
        hint="Write the log of each Gaussian density directly, sum each row, and add ln(prior).",
        mistakes={
            "You left out the prior.": lambda X, _, m, v: _log_score(X, 1, m, v),
            "Add the logarithm of the prior.": lambda X, p, m, v: p + _log_score(X, 1, m, v),
            "The prior counts once, not once for each feature.": (
                lambda X, p, m, v: _log_score(X, p ** len(m), m, v)
            ),
            "`variance` is already σ².": lambda X, p, m, v: _log_score(X, p, m, v**2),
            "The constant is under a square root, so its log is −½ ln(2πσ²).": (
                lambda X, p, m, v: _log_score(X, p, m, v) - np.log(2 * np.pi * v).sum() / 2
            ),
            "You dropped −½ ln(2π) for each feature. No decision needs it, but keep it here.": (
                lambda X, p, m, v: _log_score(X, p, m, v) + len(m) * log(2 * np.pi) / 2
            ),
            "Keep the term −½ ln(2πσ²): it differs between classes.": (
                lambda X, p, m, v: _log_score(X, p, m, v) + np.log(2 * np.pi * v).sum() / 2
            ),
        },
    ),
    "5.build": Exercise(
        right=_naive_bayes(),
        trials=[_TIE_AND_FAR],
        random=_with_new_rows,
        use=lambda answer, X, y, new: _fitted(answer, X, y).predict(new),
        hint="For each row of X, return the label of the best score. Classes run along axis 0.",
        mistakes={
            "Those are positions. Look them up in labels.": _naive_bayes(labels=False),
            "You left out the priors.": _naive_bayes(priors=False),
            "The largest score wins, not the smallest.": _naive_bayes(pick=np.argmin),
        },
        showing=Showing(_MACHINES, lambda answer, _, X, y: _fitted(answer, X, y), GaussianNB()),
    ),
    "5.data": Exercise(
        right=(2, 12, "naive", "no"),
        hint=(
            "Give each model's number of mistakes on the rows in `~train`, "
            'then "naive" or "full", then "yes" or "no".'
        ),
        mistakes={
            "The counts are right, but neither judgement is. Fewer mistakes are better.": (
                (2, 12, "full", "yes")
            ),
            "The counts are right. Choose the model with fewer test mistakes.": (
                2,
                12,
                "full",
                "no",
            ),
            "The counts are right. Now count each model's mistakes on the training rows.": (
                (2, 12, "naive", "yes")
            ),
        },
    ),
}
