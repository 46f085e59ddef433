"""Hidden structure: mixtures and principal components."""

from math import exp, sqrt
from typing import Any

import numpy as np

from bayeslab import kernels
from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.densities import Mixture
from bayeslab.theory.gaussian import Gaussian, covariance

# Four groups in a row, whose classes alternate. One Gaussian for each class cannot separate them.
_STRIPES = BayesClassifier(
    [
        Mixture([Gaussian([across, 0], covariance(0.9, 0.5, 75)) for across in places])
        for places in [(-3, 1), (-1, 3)]
    ]
)
_ITERATIONS, _EXTRA = 8, 0.01  # more iterations hardly change the fit, and slow the lab


def _e_step(X: Any, weights: Any, means: Any, covs: Any) -> Any:
    return kernels.e_step(X, weights, means, covs)[0]


def _m_step(X: Any, gamma: Any, extra: float) -> Any:
    weights, means, covs = kernels.m_step(X, gamma)
    return weights, means, covs + extra * np.eye(X.shape[1])


def _dividing_by_n(X: Any, gamma: Any, extra: float) -> Any:
    weights, means, covs = _m_step(X, gamma, 0)
    return weights, means, covs * weights[:, None, None] + extra * np.eye(X.shape[1])


def _fit_mixture(X: Any, starts: Any, iterations: int, extra: float) -> Any:
    count, d = starts.shape
    mixture = np.full(count, 1 / count), starts, np.tile(np.eye(d), (count, 1, 1))
    for _ in range(iterations):
        mixture = _m_step(X, _e_step(X, *mixture), extra)
    return mixture


def _in_a_row(answer: Any, *arguments: Any) -> Any:
    """The weights, means and covariances have three shapes, so compare them as one list."""
    result = answer(*arguments)
    if not isinstance(result, tuple | list):
        return result
    return np.concatenate([np.ravel(each) for each in result])


def _m_step_numbers(m_step: Any, X: Any, gamma: Any, extra: float) -> Any:
    return _in_a_row(m_step, X, gamma, extra)


def _fit_numbers(fit_mixture: Any, X: Any, starts: Any, iterations: int, extra: float) -> Any:
    return _in_a_row(fit_mixture, X, starts, iterations, extra)


def _points(rng: np.random.Generator) -> tuple[Any, int]:
    return rng.normal(size=(7, rng.integers(2, 4))), int(rng.integers(2, 4))


def _e_case(rng: np.random.Generator) -> tuple[Any, ...]:
    X, count = _points(rng)
    roots = rng.normal(0, 0.6, (count, X.shape[1], X.shape[1]))
    covs = roots @ roots.mT + 0.5 * np.eye(X.shape[1])
    return X, rng.dirichlet([3] * count), rng.normal(size=(count, X.shape[1])), covs


def _m_case(rng: np.random.Generator) -> tuple[Any, ...]:
    X, count = _points(rng)
    return X, rng.dirichlet([1] * count, len(X)), rng.uniform(0.05, 0.5)


def _fit_case(rng: np.random.Generator) -> tuple[Any, ...]:
    X, count = _points(rng)
    return X, X[:count] + 0.1, int(rng.integers(1, 4)), rng.uniform(0.05, 0.5)


def _on_sample(fit_mixture: Any, _: Any, X: Any, y: Any) -> Any:
    """Fit a mixture to each class, from its first point and the point furthest from that."""
    classes = []
    for own in (X[y == 0], X[y == 1]):
        starts = own[[0, ((own - own[0]) ** 2).sum(axis=1).argmax()]]
        weights, means, covs = fit_mixture(own, starts, _ITERATIONS, _EXTRA)
        classes.append(Mixture(list(map(Gaussian, means, covs)), weights))
    return BayesClassifier(classes, np.bincount(y) / len(y))


class _Library:
    """This is the same classifier, fitted by the two kernels."""

    def fit(self, X: Any, y: Any) -> None:
        self._model = _on_sample(_fit_mixture, None, X, y)

    def exact_rule(self) -> Any:
        """A rule with smooth scores is much quicker to draw than one that only decides."""
        return self._model


def _share(first: Any, second: Any) -> Any:
    return second / (first + second)


_COUNTS = np.array([0, 1, 4, 7])
# The Poisson probabilities of the means 1 and 4, without the factorial that they share.
_OF_SECOND = _share(exp(-1), exp(-4) * 4.0**_COUNTS)
_GAMMA = np.array([1 - _OF_SECOND, _OF_SECOND])

EXERCISES = {
    "18.responsibility": Exercise(
        right=_share(0.8 * exp(-2), 0.2 * exp(-1 / 8) / 2),
        hint="Multiply each component's density at 2 by its weight, and take the second's share.",
        mistakes={
            "That is the responsibility of component 1.": (
                _share(0.2 * exp(-1 / 8) / 2, 0.8 * exp(-2))
            ),
            "You left out the weights.": _share(exp(-2), exp(-1 / 8) / 2),
            "The factors 1/σ do not cancel here, because the variances differ.": (
                _share(0.8 * exp(-2), 0.2 * exp(-1 / 8))
            ),
            "The variance is 4, so σ is 2.": _share(0.8 * exp(-2), 0.2 * exp(-1 / 32) / 4),
        },
    ),
    "18.update": Exercise(
        right=(0.5, 2.2, 2.76),
        hint="The responsibilities add up to n₁. Divide both weighted sums by n₁.",
        mistakes={
            "Divide the weighted sum of squares by n₁, not by n.": (0.5, 2.2, 1.38),
            "Divide both weighted sums by n₁, not by n.": (0.5, 1.1, 1.985),
            "The weight is n₁ divided by n.": (2.0, 2.2, 2.76),
            "That is the standard deviation. Give the variance.": (0.5, 2.2, sqrt(2.76)),
        },
    ),
    "18.nearest": Exercise(
        right=(3.0, 11.0),
        hint="Assign, average, and repeat until no point changes its cluster.",
        mistakes={
            "Those are the means after one iteration. Keep going.": (1.0, 7.5),
            "Those are the means after two iterations. One more point will move.": (2.0, 9.0),
        },
    ),
    "18.variance": Exercise(
        right=(0.75, 4 / sqrt(2)),
        hint="Multiply the matrix by (1, 1) and by (1, −1). Project x − μ on a unit vector.",
        mistakes={
            "That is the share of one feature. Use the larger eigenvalue.": (0.5, 4 / sqrt(2)),
            "Subtract the mean before you project.": (0.75, 7 / sqrt(2)),
            "The direction must have length 1.": (0.75, 4.0),
        },
    ),
    "18.derive": Exercise(
        right=_GAMMA @ _COUNTS / _GAMMA.sum(axis=1),
        hint="The new mean of a component is the average of the counts, weighted by γ.",
        mistakes={
            "Divide by the sum of the responsibilities, not by n.": _GAMMA @ _COUNTS / 4,
            "That gives each count wholly to one component. Use the responsibilities.": (0.5, 5.5),
        },
    ),
    "18.build-e": Exercise(
        right=_e_step,
        trials=[
            (
                np.array([[900.0, 0], [1, 1]]),
                np.array([0.3, 0.7]),
                np.eye(2),
                np.array([np.eye(2)] * 2),
            )
        ],
        random=_e_case,
        hint="Add ln π to each log density, and take the softmax of each row.",
        mistakes={
            "You left out the weights.": (
                lambda X, weights, means, covs: _e_step(X, np.ones_like(weights), means, covs)
            ),
            "Give a row for each point and a column for each component.": (
                lambda X, weights, means, covs: _e_step(X, weights, means, covs).T
            ),
        },
    ),
    "18.build-m": Exercise(
        right=_m_step,
        use=_m_step_numbers,
        random=_m_case,
        hint="Return weights, means, covs. The check lists all their numbers in that order.",
        mistakes={
            "Add extra to the diagonal of each covariance.": (
                lambda X, gamma, _: _m_step(X, gamma, 0)
            ),
            "Divide each covariance by its own n_j, not by n.": _dividing_by_n,
        },
    ),
    "18.build": Exercise(
        right=_fit_mixture,
        use=_fit_numbers,
        random=_fit_case,
        hint=(
            "Steps 1 and 2 must pass first. Return weights, means, covs. "
            "The check lists all their numbers in that order."
        ),
        mistakes={
            "You take one iteration too few.": (
                lambda X, starts, iterations, extra: _fit_mixture(X, starts, iterations - 1, extra)
            ),
            "You take one iteration too many.": (
                lambda X, starts, iterations, extra: _fit_mixture(X, starts, iterations + 1, extra)
            ),
        },
        showing=Showing(_STRIPES, _on_sample, _Library(), settings={"n": 100}),
    ),
    "18.data": Exercise(
        right=(72, 35, 23, "no"),
        hint="Count the tumours whose cross-validated prediction differs from their label.",
        mistakes={
            "The counts are right. One component makes three times as many mistakes as all 30.": (
                (72, 35, 23, "yes")
            ),
            "Those are for standardised features. Use the raw ones, as your colleague did.": (
                (53, 30, 23, "no")
            ),
        },
    ),
}
