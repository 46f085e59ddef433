"""M classes."""

from math import exp, log, sqrt
from typing import Any

import numpy as np

from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.numerics.checks import Array
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_CONFUSION = np.array([[0.9, 0.1, 0.0], [0.2, 0.7, 0.1], [0.1, 0.4, 0.5]])
_PRIORS = np.array([0.6, 0.3, 0.1])
_CLASSIFYING = [
    (np.array([[0.5, 0.3, 0.1], [0.1, 0.2, 0.9], [0.3, 0.8, 0.2], [0.2, 0.1, 1.5]]), _PRIORS),
    (np.array([[0.4, 0.3], [1.1, 0.2], [0.1, 0.6]]), np.array([0.25, 0.75])),
    (np.array([[0.5, 0.25], [0.25, 0.25]]), np.array([0.5, 0.5])),  # a tie
]
_FRUIT = BayesClassifier(
    {
        "mandarin": Gaussian([5.6, 4.9], [[0.2, 0.08], [0.08, 0.15]]),
        "lemon": Gaussian([5.8, 7.8], [[0.3, 0.33], [0.33, 0.8]]),
        "orange": Gaussian([8.4, 8.3], [[0.16, 0.1], [0.1, 0.16]]),
        "apple": Gaussian([7.7, 6.6], [[1.0, 0.25], [0.25, 0.9]]),
    },
    [0.2, 0.2, 0.25, 0.35],
    features=["width, cm", "height, cm"],
)
# A tie, and a point so far out that both densities round to 0.
_EDGES = (
    np.array([[0.0, 1.0], [60.0, 0.0], [-1.0, 0.0]]),
    np.array([[-1.0, 0.0], [1.0, 0.0]]),
    np.array([np.eye(2)] * 2),
    np.array([0.5, 0.5]),
)


def _distance(x: Array, mean: Array, cov: Array) -> float:
    return sqrt(Gaussian(mean, cov).squared_mahalanobis([x])[0])


def _squared(X: Array, mean: Array, cov: Array) -> Array:
    return Gaussian(mean, cov).squared_mahalanobis(X)


def _score(X: Array, mean: Array, cov: Array, prior: float) -> Array:
    return Gaussian(mean, cov).log_pdf(X) + len(mean) / 2 * log(2 * np.pi) + log(prior)


def _classify(X: Array, means: Array, covs: Array, priors: Array) -> Any:
    return _best(_score, X, means, covs, priors)


def _best(score: Any, X: Array, *classes: Array) -> Any:
    return np.argmax([score(X, *each) for each in zip(*classes, strict=True)], axis=0)


def _without_size(X: Array, mean: Array, cov: Array, prior: float) -> Array:
    return log(prior) - _squared(X, mean, cov) / 2


def _gaussians(rng: np.random.Generator) -> tuple[Any, ...]:
    d, M = int(rng.integers(2, 5)), int(rng.integers(2, 6))
    roots = rng.normal(size=(M, d, d))
    covs = roots @ roots.transpose(0, 2, 1) + 0.3 * np.eye(d)
    return rng.normal(0, 2, (12, d)), rng.normal(size=(M, d)), covs, rng.dirichlet(np.full(M, 2))


def _one_class(rng: np.random.Generator) -> tuple[Any, ...]:
    X, means, covs, priors = _gaussians(rng)
    return X, means[0], covs[0], priors[0]


def _one_point(rng: np.random.Generator) -> tuple[Any, ...]:
    """Make a case where `1 / cov` leaves something to take the root of, so that
    it gets its advice.
    """
    while True:
        X, mean, cov, _ = _one_class(rng)
        if (X[0] - mean) @ (1 / cov) @ (X[0] - mean) > 0:
            return X[0], mean, cov


def _on_problem(answer: Any, problem: BayesClassifier, *_: Any) -> Any:
    classes: Any = problem.classes
    means, covs = np.array([c.mean for c in classes]), np.array([c.cov for c in classes])
    return lambda X: answer(X, means, covs, problem.priors)


def _radius(d: int, variance: float) -> float:
    return sqrt(d * log(variance) / (1 - 1 / variance))


EXERCISES = {
    "3.1": Exercise(
        right=1 - _PRIORS @ _CONFUSION.diagonal(),
        hint="The diagonal holds each class's probability of being right. Weight by the priors.",
        mistakes={
            "That is the probability of being right. Subtract it from 1.": _PRIORS
            @ _CONFUSION.diagonal(),
            "You weighted the rows equally. Use the priors.": 1 - _CONFUSION.diagonal().mean(),
            "Each prior weights a row, the truth. You weighted the columns.": (
                (_CONFUSION.sum(axis=0) - _CONFUSION.diagonal()) @ _PRIORS
            ),
        },
    ),
    "3.2": Exercise(
        right=lambda likelihoods, priors: (likelihoods * priors).argmax(axis=1),
        trials=_CLASSIFYING,
        random=lambda rng: (
            rng.uniform(0, 2, (7, M := rng.integers(2, 6))),
            rng.dirichlet(np.ones(M)),
        ),
        hint="Weight each column by its prior, then take the arg max of each row.",
        mistakes={
            "You left out the priors.": lambda likelihoods, _: likelihoods.argmax(axis=1),
            "Multiply by the priors. Only their logarithms are added.": (
                lambda likelihoods, priors: (likelihoods + priors).argmax(axis=1)
            ),
            "That is the largest value. Return its position, with argmax.": (
                lambda likelihoods, priors: (likelihoods * priors).max(axis=1)
            ),
            "That picks a point for each class. Compare along each row, with axis=1.": (
                lambda likelihoods, priors: (likelihoods * priors).argmax(axis=0)
            ),
            "In code the classes are numbered from 0.": (
                lambda likelihoods, priors: (likelihoods * priors).argmax(axis=1) + 1
            ),
        },
    ),
    "3.3": Exercise(
        right=_distance,
        trials=[
            (np.array([1.0, 2.2]), np.array([3.0, 3.0]), np.array([[1.1, 0.3], [0.3, 1.9]])),
            (np.array([2.0, 0.0, 1.0]), np.array([0.5, 1.0, 0.0]), np.eye(3) + 2),
        ],
        random=_one_point,
        hint="np.linalg.solve(cov, x - mean) is Σ⁻¹(x − μ). Take its dot product with x − μ.",
        mistakes={
            "That is Δ². Take its square root.": lambda *given: _distance(*given) ** 2,
            "That is the Euclidean distance, which does not use Σ.": (
                lambda x, mean, _: np.linalg.norm(x - mean)
            ),
            "You multiplied by Σ. The formula has its inverse.": (
                lambda x, mean, cov: sqrt((x - mean) @ cov @ (x - mean))
            ),
            "1 / cov inverts each entry, not the matrix. Use np.linalg.solve.": (
                lambda x, mean, cov: sqrt((x - mean) @ (1 / cov) @ (x - mean))
            ),
            "That is Δ for independent features. The entries off the diagonal matter too.": (
                lambda x, mean, cov: _distance(x, mean, np.diag(cov.diagonal()))
            ),
        },
    ),
    "3.4": Exercise(
        right=1 / (1 + 2 * exp(2)),
        hint="Make the weighted densities equal at x = 0. Each outer class has prior (1 − P)/2.",
        mistakes={
            "That is its weight if the other two weights are 1. Divide by the total.": exp(-2),
            "There are two outer classes, so each has the prior (1 − P)/2.": 1 / (1 + exp(2)),
            "The exponent of a Gaussian has a ½ in it.": 1 / (1 + 2 * exp(4)),
        },
    ),
    "3.derive": Exercise(
        right=_radius(3, 4),
        hint="Set the two discriminants equal, and solve for the distance from the mean.",
        mistakes={
            "That is the square of the radius.": _radius(3, 4) ** 2,
            "That is the radius for d = 1. The determinant of σ²I is σ² to the power d.": _radius(
                1, 4
            ),
            "The 4 is the variance: σ = 2.": _radius(3, 16),
            "Both Δ² and ln|Σ| have a factor of ½.": _radius(6, 4),
        },
    ),
    "3.build-distance": Exercise(
        right=_squared,
        random=lambda rng: _one_class(rng)[:3],
        hint="For each row, take the dot product of x − μ with Σ⁻¹(x − μ).",
        mistakes={
            "That is Δ. Here leave it squared.": lambda *given: np.sqrt(_squared(*given)),
            "You multiplied by Σ. The formula has its inverse.": (
                lambda X, mean, cov: _squared(X, mean, np.linalg.inv(cov))
            ),
            "That pairs every row with every other. You need only its diagonal.": (
                lambda X, mean, cov: (X - mean) @ np.linalg.solve(cov, (X - mean).T)
            ),
        },
    ),
    "3.build-score": Exercise(
        right=_score,
        random=_one_class,
        hint="The three terms are −½Δ², −½ ln|Σ| and ln P(ω).",
        mistakes={
            "The term −½ ln|Σ| is missing.": _without_size,
            "The term in ln|Σ| needs its factor of ½.": (
                lambda *given: 2 * _score(*given) - _without_size(*given)
            ),
            "The term ln P(ω) is missing.": lambda X, mean, cov, _: _score(X, mean, cov, 1),
            "Add the logarithm of the prior, not the prior.": (
                lambda X, mean, cov, prior: _score(X, mean, cov, 1) + prior
            ),
            "That gives the same decisions, but leave out the shared term in 2π.": (
                lambda X, mean, cov, prior: Gaussian(mean, cov).log_pdf(X) + log(prior)
            ),
        },
    ),
    "3.build": Exercise(
        right=_classify,
        trials=[_EDGES],
        random=_gaussians,
        hint="Fill column k with the discriminant of class k, and take the arg max of each row.",
        mistakes={
            "These decisions ignore the priors.": lambda X, m, c, p: _classify(X, m, c, p**0),
            "These decisions ignore the term −½ ln|Σ|.": lambda *given: _best(
                _without_size, *given
            ),
            "In code the classes are numbered from 0.": lambda *given: _classify(*given) + 1,
        },
        showing=Showing(_FRUIT, _on_problem),
    ),
    "3.data": Exercise(
        right=(29, 16, "hue"),
        hint="Fit each cultivar's mean and covariance (ddof=0), and count the wrong decisions.",
        mistakes={
            "The counts are right. Which pair misclassifies fewer wines?": (
                29,
                16,
                "total_phenols",
            ),
            "Give the count for total phenols first.": (16, 29, "hue"),
        },
    ),
}
