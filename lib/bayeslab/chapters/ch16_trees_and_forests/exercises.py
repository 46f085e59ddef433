"""Trees, forests and boosting."""

from collections.abc import Callable
from itertools import pairwise
from math import log, log2, sqrt
from typing import Any

import numpy as np

from bayeslab.chapters.ch16_trees_and_forests.known_classes import POINTS, truth
from bayeslab.marking.exercise import Exercise, Showing

_DEPTH = 3  # of the trees in the lab


def _entropy(*counts: int) -> float:
    return -sum(count / sum(counts) * log2(count / sum(counts)) for count in counts)


def _gini(y: Any) -> float:
    return float(2 * y.sum() * (len(y) - y.sum()) / len(y) ** 2)


def _ranked_splits(X: Any, y: Any, weighted: bool = True) -> list[tuple[float, int, float]]:
    """Give the impurity that each split leaves, with its feature and threshold, best first."""
    found = []
    for j, column in enumerate(X.T):
        for low, high in pairwise(sorted(set(column.tolist()))):
            parts = y[column <= low], y[column > low]
            left = sum(_gini(part) * (len(part) / len(y) if weighted else 0.5) for part in parts)
            found.append((left, j, (low + high) / 2))
    return sorted(found)


def _best_split(X: Any, y: Any) -> tuple[int, float]:
    return _ranked_splits(X, y)[0][1:]


def _grow(X: Any, y: Any, depth: int, tie: int = 0) -> Callable[[Any], Any]:
    if depth <= 0 or _gini(y) == 0:
        decision = tie if 2 * y.sum() == len(y) else np.bincount(y).argmax()
        return lambda new: np.full(len(new), decision)
    j, threshold = _best_split(X, y)
    sides = X[:, j] <= threshold, X[:, j] > threshold
    yes, no = (_grow(X[side], y[side], depth - 1, tie) for side in sides)
    return lambda new: np.where(new[:, j] <= threshold, yes(new), no(new))


def _has_no_tie(X: Any, y: Any, depth: int) -> bool:
    """Say whether each node down to this depth has one best split, so that the tree is unique."""
    if depth == 0 or _gini(y) == 0:
        return True
    ranked = _ranked_splits(X, y)
    if len(ranked) < 2 or ranked[1][0] - ranked[0][0] < 1e-6:
        return False
    left = X[:, ranked[0][1]] <= ranked[0][2]
    return all(_has_no_tie(X[side], y[side], depth - 1) for side in (left, ~left))


def _points(rng: np.random.Generator, n: int, depth: int) -> tuple[Any, Any]:
    """Draw points with repeated values, but no repeated row."""
    while True:
        X = np.unique(rng.integers(0, 9, (n, rng.integers(2, 4))), axis=0).astype(float)
        X, y = rng.permutation(X), rng.integers(0, 2, len(X))
        if _gini(y) > 0 and _has_no_tie(X, y, depth):
            return X, y


def _tree_case(rng: np.random.Generator) -> tuple[Any, ...]:
    depth = int(rng.integers(1, 4))
    X, y = _points(rng, 16, depth)
    return X, y, depth, rng.integers(0, 17, (20, X.shape[1])) / 2


def _decisions(grow: Any, X: Any, y: Any, depth: int, new: Any) -> Any:
    return grow(X, y, depth)(new)


class _Library:
    """This is scikit-learn's tree, which is loaded only when a lab asks for a fit."""

    def fit(self, X: Any, y: Any) -> None:
        from sklearn.tree import DecisionTreeClassifier

        self._model = DecisionTreeClassifier(max_depth=_DEPTH, random_state=0).fit(X, y)

    def predict(self, X: Any) -> Any:
        return self._model.predict(X)


_SUNNY = _entropy(3, 2)
_MILD_OR_NOT = 2 / 5 * _entropy(1, 1)
_LINE = np.array([[1.0, 0], [2, 0], [3, 0], [4, 0]])

EXERCISES = {
    "16.gain": Exercise(
        right=_SUNNY - _MILD_OR_NOT,
        hint="Start from the entropy of the five sunny days, and subtract the branches' mean.",
        mistakes={
            "That is the entropy that remains. Subtract it from the node's.": _MILD_OR_NOT,
            "Weight each branch by its share of the five days.": _SUNNY - 1 / 3,
            "Start from the entropy of the five sunny days, not of all fourteen.": (
                _entropy(5, 9) - _MILD_OR_NOT
            ),
            "Use logarithms to base 2.": (_SUNNY - _MILD_OR_NOT) * log(2),
        },
    ),
    "16.leaf": Exercise(
        right=(0.8, "deliver"),
        hint="Estimate the posterior by the leaf's share. Then compare the two decisions' risks.",
        mistakes={
            "The probability is right. But blocking has the risk 9 × 0.2, so compare again.": (
                0.8,
                "block",
            ),
            "That is the probability of good mail.": (0.2, "deliver"),
        },
    ),
    "16.average": Exercise(
        right=(0.2 * 0.3 + 0.2 * 0.7 / 10, 0.2 * 0.3),
        hint="Put σ², ρ and B into the formula. Which of its two terms depends on B?",
        mistakes={
            "That is for independent trees. These are correlated.": (0.02, 0.0),
            "The first is right. But the term ρσ² does not shrink as B grows.": (0.074, 0.0),
            "The second term has the factor 1 − ρ.": (0.08, 0.06),
            "0.2 is already the variance σ². Do not square it.": (0.0148, 0.012),
        },
    ),
    "16.reweight": Exercise(
        right=(log(7 / 3) / 2, 1 / 6),
        hint="Find ε first. After the update, the mistakes together hold half of the weight.",
        mistakes={
            "The weight is right. In this chapter α has a factor of ½.": (log(7 / 3), 1 / 6),
            "α is right. Now divide by the sum of all ten new weights.": (
                log(7 / 3) / 2,
                0.1 * sqrt(7 / 3),
            ),
            "α is right. That is the weight of a point that the stump got right.": (
                log(7 / 3) / 2,
                1 / 14,
            ),
            "α is right. That is the weight of the three mistakes together.": (log(7 / 3) / 2, 0.5),
        },
    ),
    "16.residual": Exercise(
        right=0.5 * (0.4 + 0.1 - 0.2) / 3,
        hint="A residual is the label minus the predicted probability. The leaf gives their mean.",
        mistakes={
            "That is the leaf's value. Multiply it by the rate.": 0.1,
            "The leaf predicts the mean of its residuals, not their sum.": 0.15,
            "The residual is t − s(F), not s(F) − t.": -0.05,
            "The third residual is negative.": 0.5 * 0.7 / 3,
        },
    ),
    "16.derive": Exercise(
        right=lambda error: 2 * np.sqrt(error * (1 - error)),
        random=lambda rng: (rng.uniform(0.02, 0.48),),
        hint="Z = (1 − ε)·exp(−α) + ε·exp(α). Put the best α into it.",
        mistakes={
            "That is one of two equal terms. Add the other.": (
                lambda error: np.sqrt(error * (1 - error))
            ),
            "That is the best α. Put it into Z.": lambda error: np.log((1 - error) / error) / 2,
            "That is Z squared.": lambda error: 4 * error * (1 - error),
        },
    ),
    "16.build-split": Exercise(
        right=_best_split,
        random=lambda rng: _points(rng, 10, 1),
        hint="Try each feature, and each midpoint between two neighbouring, different values.",
        mistakes={
            "Weight each branch's impurity by its number of points.": (
                lambda X, y: _ranked_splits(X, y, weighted=False)[0][1:]
            ),
            "That is the worst split. The largest gain leaves the least impurity.": (
                lambda X, y: _ranked_splits(X, y)[-1][1:]
            ),
            "You try only the first feature.": lambda X, y: _best_split(X[:, :1], y),
            "Give the feature first, and then the threshold.": lambda X, y: _best_split(X, y)[::-1],
        },
    ),
    "16.build": Exercise(
        right=_grow,
        use=_decisions,
        trials=[(_LINE, np.array([1, 0, 1, 0]), 0, _LINE), (_LINE, np.ones(4, int), 2, _LINE)],
        random=_tree_case,
        hint=(
            "Step 1 must pass first. Stop at depth 0 or in a pure node. A point exactly at a "
            "threshold goes left."
        ),
        mistakes={
            "Your tree is one level too deep. Depth 0 is a single leaf.": (
                lambda X, y, depth: _grow(X, y, depth + 1)
            ),
            "Your tree is one level too shallow. Depth 1 has one split.": (
                lambda X, y, depth: _grow(X, y, depth - 1)
            ),
            "A leaf with equal counts decides 0.": lambda X, y, depth: _grow(X, y, depth, tie=1),
        },
        showing=Showing(
            truth("arches"),
            lambda grow, _, X, y: grow(X, y, _DEPTH),
            _Library(),
            settings={"n": POINTS},
        ),
    ),
    "16.data": Exercise(
        right=(0.547, 0.235, 0.176, "large leaves"),
        tolerance=0.15,  # another seed breaks the trees' ties in another way
        hint="Pass the loss to compare, and read each result's risk.",
        mistakes={
            "Those are error rates. Pass the loss to compare, and read the risks.": (
                0.103,
                0.111,
                0.056,
                "fully grown",
            ),
            "The risks are right. The user pays the risk, so choose by that.": (
                0.547,
                0.235,
                0.176,
                "fully grown",
            ),
        },
    ),
}
