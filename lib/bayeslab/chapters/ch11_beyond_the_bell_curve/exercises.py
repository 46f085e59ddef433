"""Beyond the bell curve."""

from math import atan, exp, pi, sqrt
from typing import Any

import numpy as np

from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.densities import Mixture
from bayeslab.theory.gaussian import Gaussian

_K = 5


def _moon(way: int) -> Mixture:
    turns = np.linspace(pi, 0, 4)
    centres = way * np.column_stack([2 * np.cos(turns) - 1, 2 * np.sin(turns) - 0.5])
    return Mixture([Gaussian(centre, 0.2 * np.eye(2)) for centre in centres])


MOONS = BayesClassifier({"left": _moon(1), "right": _moon(-1)})


def _parzen(x: float, points: Any, h: float) -> float:
    return Mixture([Gaussian(point, h**2) for point in points]).pdf([x])[0]


def _distances(X: Any, X_train: Any) -> Any:
    return np.array([[np.linalg.norm(row - other) for other in X_train] for row in X])


def _ranked(X: Any, X_train: Any, y_train: Any) -> Any:
    return np.array([y_train[np.argsort(row)] for row in _distances(X, X_train)])


def _share(X: Any, X_train: Any, y_train: Any, k: int) -> Any:
    return np.count_nonzero(_ranked(X, X_train, y_train)[:, :k], axis=1) / k


def _classify(X: Any, X_train: Any, y_train: Any, k: int) -> Any:
    return np.array([np.bincount(row[:k]).argmax() for row in _ranked(X, X_train, y_train)])


def _points(rng: np.random.Generator) -> tuple[Any, ...]:
    d = rng.integers(2, 5)
    return rng.normal(size=(5, d)), rng.normal(size=(12, d))


def _election(rng: np.random.Generator) -> tuple[Any, ...]:
    return *_points(rng), rng.permutation(np.arange(12) % 2), int(rng.integers(1, 9))


_TIE = (np.array([[0.0], [3.0]]), np.array([[1.0], [2.5], [9.0]]), np.array([1, 0, 1]), 2)


class _Neighbours:
    """This is scikit-learn's, which is slow to import and so is loaded only for the lab."""

    def fit(self, X: Any, y: Any) -> None:
        from sklearn.neighbors import KNeighborsClassifier

        self.predict = KNeighborsClassifier(min(_K, len(y))).fit(X, y).predict


def _on_problem(answer: Any, _: BayesClassifier, X_train: Any, y_train: Any) -> Any:
    def decide(X: Any) -> Any:
        # In batches: the reader's code holds every difference at once.
        batches = np.array_split(X, 1 + len(X) * len(X_train) // 2**17)
        return np.concatenate([answer(b, X_train, y_train, min(_K, len(y_train))) for b in batches])

    return decide


EXERCISES = {
    "11.boxes": Exercise(
        right=0.3 / 2.5 * 1.5,
        hint="Sketch both weighted densities, and take the area under the lower one.",
        mistakes={
            "That is the error for equal priors. Weight the heights by 0.7 and 0.3.": 0.5 / 4 * 1.5,
            "That rule gives the overlap to ω₂. Which weighted density is higher there?": 0.7
            / 4
            * 1.5,
            "Only one class is misclassified in the overlap, not both.": 0.295 * 1.5,
            "That is the lower height. Multiply it by the width of the overlap.": 0.3 / 2.5,
            "That is the share of ω₂ that is misclassified. Multiply it by P(ω₂).": 0.6,
            "That is P(ω₂), but only part of ω₂ lies in the overlap.": 0.3,
        },
    ),
    "11.table": Exercise(
        right=0.65 * 0.2 + 0.35 * 0.2 + 0.35 * 0.1,
        hint="Multiply each row by its new prior, and add the smaller entry of each column.",
        mistakes={
            "That is the error of the old rule. With new priors, a rattle changes sides.": (
                0.65 * 0.5 + 0.35 * 0.1
            ),
            "That is the error for equal priors.": 0.25,
            "That is the error in the first factory. Use the new priors.": 0.18,
            "The priors are swapped: 0.35 belongs to the sound looms.": 0.24,
            "You left out the priors.": 0.5,
            "That is the chance of being right. Add the smaller entries.": 0.765,
        },
    ),
    "11.bound": Exercise(
        right=0.4 * exp(-36 / 32),
        hint="The bound is √(P(ω₁)P(ω₂)) exp(−Δ²/8), with Δ the distance between the means over σ.",
        mistakes={
            "The factor in front is ½ only for equal priors.": 0.5 * exp(-36 / 32),
            "Take the square root of the product of the priors.": 0.16 * exp(-36 / 32),
            "You left out the factor √(P(ω₁)P(ω₂)).": exp(-36 / 32),
            "That is the distance B. Put it into √(P(ω₁)P(ω₂)) exp(−B).": 36 / 32,
            "The 4 is the variance: σ = 2.": 0.4 * exp(-36 / 128),
            "Divide the distance between the means by σ.": 0.4 * exp(-36 / 8),
        },
    ),
    "11.parzen": Exercise(
        right=_parzen,
        random=lambda rng: (rng.normal(), rng.normal(size=rng.integers(2, 9)), rng.uniform(0.3, 2)),
        hint="Average, over the points, a Gaussian density with that point as mean and h as σ.",
        mistakes={
            "Average the bumps; their sum has area n.": lambda x, p, h: len(p) * _parzen(x, p, h),
            "Divide by h, so that each bump has area 1.": lambda x, p, h: h * _parzen(x, p, h),
            "h is the standard deviation, not the variance.": lambda x, p, h: _parzen(x, p, h**0.5),
        },
    ),
    "11.floor": Exercise(
        right=(1 - sqrt(1 - 2 * 0.32)) / 2,
        hint="Solve 2P(1 − P) = 0.32 for P, and take the root below ½.",
        mistakes={
            "That comes from the looser bound 2P. Use 2P(1 − P).": 0.16,
            "That is the most that the Bayes error can be.": 0.32,
            "Take the other root: the Bayes error of two classes is at most ½.": 0.8,
            "The 0.32 is the error of the nearest neighbour, not of Bayes.": 2 * 0.32 * 0.68,
        },
    ),
    "11.derive": Exercise(
        right=0.5 - atan(5 / 6) / pi,
        hint="The threshold is the midpoint. Integrate one density from there outwards.",
        mistakes={
            "The threshold is half the distance from each centre.": 0.5 - atan(5 / 3) / pi,
            "Measure the distance in units of the scale s.": 0.5 - atan(5 / 2) / pi,
            "Each of the two tails is weighted by its prior, ½.": 1 - 2 * atan(5 / 6) / pi,
            "That is only one class's part of the error.": 0.25 - atan(5 / 6) / pi / 2,
            "That is the chance of being right.": 0.5 + atan(5 / 6) / pi,
        },
    ),
    "11.build-distances": Exercise(
        right=_distances,
        random=_points,
        hint="Square the differences, add them along the last axis, and take the square root.",
        mistakes={
            "These are squared distances. Take the root.": lambda X, T: _distances(X, T) ** 2,
            "That adds absolute differences. Square them, add, and take the root.": (
                lambda X, T: np.abs(X[:, None] - T).sum(axis=2)
            ),
        },
    ),
    "11.build-share": Exercise(
        right=_share,
        trials=[_TIE],
        random=_election,
        hint="Sort each row of distances, keep the first k places, and average the labels there.",
        mistakes={
            "That is the share of ω₁.": lambda *given: 1 - _share(*given),
            "That is the number of votes. Divide it by k.": lambda *given: (
                given[3] * _share(*given)
            ),
            "Those are the k farthest points. argsort puts the smallest first.": (
                lambda X, T, y, k: _ranked(X, T, y)[:, -k:].mean(axis=1)
            ),
        },
    ),
    "11.build": Exercise(
        right=_classify,
        trials=[_TIE],
        random=_election,
        hint="Decide 1 where more than half of the k neighbours belong to ω₂.",
        mistakes={
            "A tied vote goes to ω₁, which is class 0.": lambda *given: _share(*given) >= 0.5,
            "The classes are swapped: ω₂ is class 1.": lambda *given: _share(*given) < 0.5,
            "Only the nearest point votes. Pass k on.": lambda X, T, y, _: _classify(X, T, y, 1),
        },
        showing=Showing(MOONS, _on_problem, _Neighbours(), settings={"n": 50}),
    ),
    "11.data": Exercise(
        right=(52, 6, "units"),
        hint="Count the misclassified wines with 5 neighbours, first raw and then standardised.",
        mistakes={
            "The counts are right. Did standardising change the number of features?": (
                (52, 6, "dimension")
            ),
            "Give the count for the raw features first.": (6, 52, "units"),
        },
    ),
}
