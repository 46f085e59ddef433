"""Margins and support vector machines."""

from math import exp
from typing import Any

import numpy as np

from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.rules import LinearRule

_COV = [[1, 0.4], [0.4, 1]]
_OVERLAPPING = BayesClassifier([Gaussian([-0.8, 0.2], _COV), Gaussian([1.4, 0], _COV)])
_C, _STEPS = 1.0, 150


def _pull(w: Any, X: Any, y: Any, below: float = 1) -> Any:
    """Give Σ y x over the points whose margin is below this."""
    return (y * (y * (X @ w) < below)) @ X


def _subgradient(w: Any, X: Any, y: Any, C: float, below: float = 1) -> Any:
    slope = w - C * _pull(w, X, y, below)
    slope[0] -= w[0]
    return slope


def _train(X: Any, y: Any, C: float, rate: float, steps: int, power: float = 0.5) -> Any:
    X, w = np.insert(X, 0, 1, axis=1), np.zeros(X.shape[1] + 1)
    for size in rate / np.arange(1, steps + 1) ** power:
        w -= size * _subgradient(w, X, y, C)
    return w


def _labelled(rng: np.random.Generator) -> tuple[Any, Any]:
    return rng.normal(size=(7, rng.integers(1, 4))), rng.permutation([-1, 1] * 4)[:7]


def _subgradient_case(rng: np.random.Generator) -> tuple[Any, ...]:
    X, y = _labelled(rng)
    return rng.normal(size=X.shape[1] + 1), np.insert(X, 0, 1, axis=1), y, rng.uniform(0.2, 3)


def _training_case(rng: np.random.Generator) -> tuple[Any, ...]:
    return *_labelled(rng), rng.uniform(0.5, 3), rng.uniform(0.05, 0.3), int(rng.integers(2, 9))


def _on_sample(train: Any, _: BayesClassifier, X: Any, y: Any) -> LinearRule:
    # The subgradient is a sum over the points, so more points need a smaller rate.
    w = np.asarray(train(X, 2 * y - 1, _C, 4 / len(y), _STEPS))
    return LinearRule(w[1:], w[0])


class _Library:
    """This is scikit-learn's machine, as a line whose true error is exact. It loads scikit-learn
    only when a lab asks for a fit.
    """

    def fit(self, X: Any, y: Any) -> None:
        from sklearn.svm import SVC

        model = SVC(kernel="linear", C=_C).fit(X, y)
        self._rule = LinearRule(model.coef_[0], model.intercept_[0])

    def exact_rule(self) -> LinearRule:
        return self._rule


EXERCISES = {
    "15.distance": Exercise(
        right=0.4,
        hint="Find each point's margin, take the smallest, and divide it by the length of w.",
        mistakes={
            "That is the smallest margin. Divide it by the length of w.": 2.0,
            "The length of w leaves out w₀.": 2 / 125**0.5,
            "Divide by the length of w, not by its square.": 0.08,
            "That is 1/‖w‖, which is right only if the smallest margin is 1.": 0.2,
            "Take the nearest point, not the farthest.": 1.2,
        },
    ),
    "15.hinge": Exercise(
        right=[6.0, 3],
        hint="Add ½‖w‖² to C times the sum of max(0, 1 − m). Then count the margins of 1 or less.",
        mistakes={
            "Multiply the total hinge loss by C.": [3.5, 3],
            "The penalty is half of ‖w‖².": [7.0, 3],
            "A correct point inside the street has a hinge loss too.": [5.0, 3],
            "E is right. A point exactly on its edge is a support vector too.": [6.0, 2],
            "E is right. Points inside the street, or beyond it on the wrong side, count too.": [
                6.0,
                1,
            ],
        },
    ),
    "15.dual": Exercise(
        right=[0.5, 0.5, -2.0],
        hint="Use w = Σ β y x. Then choose w₀ so that the score of (3, 3) is +1.",
        mistakes={
            "Multiply each point by its label too.": [1.0, 1.0, -5.0],
            "w is right. A support vector's score is its label, not 0.": [0.5, 0.5, -3.0],
            "w is right. The point (1, 1) has the label −1, so its score is −1.": [0.5, 0.5, 0.0],
        },
    ),
    "15.kernel": Exercise(
        right=2 * exp(-0.5) - 2 * exp(-2) + 0.1,
        hint="The squared distances are 1 and 4. Add β y K for both support vectors, and w₀.",
        mistakes={
            "Add the intercept w₀.": 2 * exp(-0.5) - 2 * exp(-2),
            "Multiply each term by its label.": 2 * exp(-0.5) + 2 * exp(-2) + 0.1,
            "The exponent has 2h² under it, not h².": 2 * exp(-1) - 2 * exp(-4) + 0.1,
            "The exponent has the squared distance in it.": 2 * exp(-0.5) - 2 * exp(-1) + 0.1,
        },
    ),
    "15.best-score": Exercise(
        right=[-1.0, -1.0],
        hint="Between −1 and +1 the expected hinge loss is 1 + (1 − 2q)a. Which end is lower?",
        mistakes={
            "Those are the best scores for the squared loss, 2q − 1.": [-0.2, -0.9],
            "Those are the log odds, which are best for the logistic loss.": (
                np.log([0.4 / 0.6, 0.05 / 0.95])
            ),
            "q is the probability of the label +1, and here it is below ½.": [1.0, 1.0],
        },
    ),
    "15.derive": Exercise(
        right=[0.2, 1.4],
        hint="Between −1 and +1 the expected loss is 4q(1 − a) + (1 − q)(1 + a). Find its slope.",
        mistakes={
            "The weight 4 belongs to the positive points.": [0.8, 0.6],
            "Solve 4q = 1 − q, not 4q = 1.": [0.25, 1.4],
            "The threshold is right. At q = 0.3 the best score is +1, not −1.": [0.2, 2.4],
            "The threshold is right. At a = +1, a negative point's hinge loss is 2.": [0.2, 0.7],
        },
    ),
    "15.build-slope": Exercise(
        right=_subgradient,
        trials=[(np.array([-2.0, 1.0]), np.array([[1.0, 3], [1, 1.5]]), np.array([1, -1]), 2.0)],
        random=_subgradient_case,
        hint="It is (0, w₁, w₂, …), minus C times the sum of y x over the margins below 1.",
        mistakes={
            "The intercept w₀ has no penalty.": lambda w, X, y, C: w - C * _pull(w, X, y),
            "Use every margin below 1, not only the mistakes.": (
                lambda w, X, y, C: _subgradient(w, X, y, C, 0)
            ),
            "Leave out a point whose margin is exactly 1.": (
                lambda w, X, y, C: _subgradient(w, X, y, C, 1 + 1e-12)
            ),
            "Multiply the sum by C.": lambda w, X, y, _: _subgradient(w, X, y, 1),
            "The hinge loss falls as the margin rises, so the sum is subtracted.": (
                lambda w, X, y, C: _subgradient(w, X, y, -C)
            ),
        },
    ),
    "15.build": Exercise(
        right=_train,
        random=_training_case,
        hint=(
            "Step 1 must pass first. Put a column of ones before X, start from zeros, and at step "
            "t = 1, 2, … subtract rate / √t times the subgradient."
        ),
        mistakes={
            "The steps must shrink: divide the rate by √t.": (
                lambda X, y, C, rate, steps: _train(X, y, C, rate, steps, 0)
            ),
            "Divide the rate by √t, not by t.": (
                lambda X, y, C, rate, steps: _train(X, y, C, rate, steps, 1)
            ),
            "You take one step too few. The last has t = steps.": (
                lambda X, y, C, rate, steps: _train(X, y, C, rate, steps - 1)
            ),
        },
        showing=Showing(_OVERLAPPING, _on_sample, _Library(), settings={"n": 100}),
    ),
    "15.data": Exercise(
        right=(12, 210, 16, "logistic"),
        hint="Count the tumours whose cross-validated decision is wrong, using cv=folds.",
        mistakes={
            "Those are training errors. Use cross_val_predict.": (7, 0, 7, "narrow"),
            "The counts are right. But four tumours are too few to show that the SVM is better, "
            "and its score is not a probability.": (12, 210, 16, "svm"),
            "The counts are right, and the narrow kernel is by far the worst.": (
                (12, 210, 16, "narrow")
            ),
        },
    ),
}
