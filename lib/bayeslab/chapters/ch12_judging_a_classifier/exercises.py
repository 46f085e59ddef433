"""Judging a classifier."""

from math import log
from typing import Any, Self

import numpy as np
from scipy.special import expit, ndtr, ndtri

from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_LIMIT = 0.1
# With these priors the Bayes rule is the Neyman–Pearson rule, so the lab shows what is aimed at.
_SOUND = float(expit(2 * ndtri(1 - _LIMIT) - 2))
_BEARINGS = BayesClassifier(
    {"sound": Gaussian(10, 4), "worn": Gaussian(14, 4)},
    [_SOUND, 1 - _SOUND],
    features=["vibration, mm/s"],
)
_LUCKY = 21_700 / 2**20  # 15 or more heads in 20 tosses


def _rates(scores: Any, y: Any, cuts: Any, above: Any = np.greater) -> Any:
    return np.array([above.outer(scores[y == k], cuts).mean(axis=0) for k in range(2)])


def _roc(scores: Any, y: Any, above: Any = np.greater) -> Any:
    cuts = np.array([*sorted(set(scores), reverse=True), -np.inf])
    return np.vstack([cuts, _rates(scores, y, cuts, above)])


def _roc_over_all_cases(scores: Any, y: Any) -> Any:
    return _roc(scores, y) * [[1], [1 - y.mean()], [y.mean()]]


def _auc(scores: Any, y: Any, tie: float = 0.5) -> float:
    """Find the area by counting pairs, where the reader adds up trapezoids."""
    return float(np.heaviside(np.subtract.outer(scores[y == 1], scores[y == 0]), tie).mean())


def _cut(scores: Any, y: Any, limit: float) -> float:
    """Give the highest negative that may not be flagged."""
    negatives = np.append(np.sort(scores[y == 0])[::-1], -np.inf)
    shares = np.arange(len(negatives)) / (len(negatives) - 1)
    return float(negatives[(shares <= limit).sum() - 1])


def _scored(rng: np.random.Generator) -> tuple[Any, ...]:
    """Give whole scores, so that some tie, in classes of unequal size."""
    y = rng.permutation(np.repeat([0, 1], [rng.integers(6, 12), rng.integers(2, 6)]))
    return (2 * rng.normal(y)).round() + 0, y


def _limited(rng: np.random.Generator) -> tuple[Any, ...]:
    return *_scored(rng), round(rng.uniform(0.05, 0.6), 3)


class _Detector:
    def fit(self, X: Any, y: Any) -> Self:
        self.cut = _cut(X[:, 0], y, _LIMIT)
        return self

    def predict(self, X: Any) -> Any:
        return (X[:, 0] > self.cut).astype(int)


def _on_problem(answer: Any, _: BayesClassifier, X: Any, y: Any) -> Any:
    cut = float(answer(X[:, 0], y, _LIMIT))
    return lambda new: (new[:, 0] > cut).astype(int)


def _true_false_alarms(answer: Any, problem: BayesClassifier, X: Any, y: Any) -> float:
    cut = float(answer(X[:, 0], y, _LIMIT))
    return 100 * float(problem.densities[0].tails(np.array([cut]))[1][0])


_SMALL = np.array([1.0, 2.0, 4.0, 6.0, 3.0, 4.0, 7.0]), np.array([0, 0, 0, 0, 1, 1, 1])

EXERCISES = {
    "12.counts": Exercise(
        right=(0.25, 0.75, 0.375),
        hint="Find TP, FP and FN first. Precision divides by the flagged, recall by the frauds.",
        mistakes={
            "Precision and recall are swapped: precision divides by the flagged.": (
                (0.75, 0.25, 0.375)
            ),
            "F₁ is the harmonic mean of the two, not the ordinary one.": (0.25, 0.75, 0.5),
            "F₁ has a factor of 2 on top.": (0.25, 0.75, 0.1875),
            "The 120 flagged include the 30 frauds, so FP is 90.": (0.2, 0.75, 6 / 19),
        },
    ),
    "12.pairs": Exercise(
        right=8.5 / 12,
        hint="There are 3 × 4 pairs. Count those that the positive wins, and half of each tie.",
        mistakes={
            "A tie counts one half, not nothing.": 8 / 12,
            "A tie counts one half, not a whole win.": 9 / 12,
            "That is the share of pairs that the negative wins.": 3.5 / 12,
            "That is the number of wins. Divide it by the number of pairs.": 8.5,
        },
    ),
    "12.limit": Exercise(
        right=float(ndtr(1.5 - ndtri(0.95))),
        hint="Find the threshold from the sound machines alone, then the share of worn above it.",
        mistakes={
            "That is the share missed. The question asks for the share detected.": float(
                ndtr(ndtri(0.95) - 1.5)
            ),
            "That is the threshold. What share of worn machines lies above it?": float(
                10 + 2 * ndtri(0.95)
            ),
            "The 4 in N(10, 4) is the variance: σ = 2.": float(ndtr(0.75 - ndtri(0.95))),
            "All 5 % lie in the upper tail, so use 1.645 and not 1.96.": float(
                ndtr(1.5 - ndtri(0.975))
            ),
        },
    ),
    "12.scores": Exercise(
        right=(-log(0.9 * 0.4 * 0.8) / 3, 0.41 / 3),
        hint="The forecaster gave 0.9, 0.4 and 0.8 to what happened. Average over the three days.",
        mistakes={
            "Both are means: divide by the three days.": (-log(0.9 * 0.4 * 0.8), 0.41),
            "On a dry day, take the log of the probability given to staying dry.": (
                (-log(0.9 * 0.6 * 0.2) / 3, 0.41 / 3)
            ),
            "Use the natural logarithm, np.log.": (-log(0.9 * 0.4 * 0.8, 10) / 3, 0.41 / 3),
            "That log loss is in bits. Use the natural logarithm, np.log.": (
                (-log(0.9 * 0.4 * 0.8, 2) / 3, 0.41 / 3)
            ),
            "The log loss has a minus sign in front.": (log(0.9 * 0.4 * 0.8) / 3, 0.41 / 3),
            "The Brier score squares each difference.": (-log(0.9 * 0.4 * 0.8) / 3, 0.3),
        },
    ),
    "12.balanced": Exercise(
        right=(0.675, 0.8),
        hint="For each threshold, find the recall and the specificity, and take their mean.",
        mistakes={
            "Those are accuracies. Give both classes the same weight.": (0.895, 0.76),
            "Use the share of negatives that are passed, not the share flagged.": (0.225, 0.55),
            "Those are the recalls. Average each with its specificity.": (0.4, 0.85),
            "Give the result for the threshold 0.5 first.": (0.8, 0.675),
        },
    ),
    "12.correction": Exercise(
        right=27 / 76,
        hint="Multiply the model's odds by the real prior odds, and divide by those in training.",
        mistakes={
            "Those are the odds. The probability is odds / (1 + odds).": 27 / 49,
            "The training classes were not equal: divide by their odds, 25/75, too.": 9 / 58,
            "Correct the odds, not the probability.": 0.9 * 0.02 / 0.25,
            "The prior odds are 2/98 and 25/75, not the shares 0.02 and 0.25.": 0.72 / 1.72,
            "That corrects in the wrong direction. Positives are rarer in use.": 147 / 148,
        },
    ),
    "12.luck": Exercise(
        right=1 - (1 - _LUCKY) ** 40,
        hint="Find the chance that one guesser falls short, then that all 40 do.",
        mistakes={
            "That is the chance for one guesser. There are 40.": _LUCKY,
            "That is the expected number who get there, not the chance of any.": 40 * _LUCKY,
            "That is the chance that none gets there.": (1 - _LUCKY) ** 40,
            "Exactly 15 right counts too.": 1 - (1 - 6196 / 2**20) ** 40,
            "More than 15 right counts too.": 1 - (1 - 15_504 / 2**20) ** 40,
        },
    ),
    "12.derive": Exercise(
        right=float(ndtr(3 / 13**0.5)),
        hint="The difference of the two scores is Gaussian. How likely is it to be positive?",
        mistakes={
            "Variances add, not standard deviations.": float(ndtr(3 / 5)),
            "Divide by the standard deviation of the difference, not its variance.": float(
                ndtr(3 / 13)
            ),
            "The variances add, even for a difference.": float(ndtr(3 / 5**0.5)),
            "The 4 and the 9 are already variances.": float(ndtr(3 / 97**0.5)),
            "That is the chance that the negative scores higher.": float(ndtr(-3 / 13**0.5)),
        },
    ),
    "12.build-roc": Exercise(
        right=lambda scores, y: tuple(_roc(scores, y)),
        trials=[_SMALL],
        random=_scored,
        hint="For each cut, take the share of each class whose score is above it.",
        mistakes={
            "A score equal to the cut is not flagged: use >.": lambda scores, y: _roc(
                scores, y, np.greater_equal
            ),
            "The two rates are swapped: false alarms are among y == 0.": lambda scores, y: _roc(
                scores, 1 - y
            ),
            "Divide by the size of each class, not by all the cases.": _roc_over_all_cases,
            "Those are counts. Divide each by the size of its class.": lambda scores, y: (
                _roc_over_all_cases(scores, y) * [[1], [len(y)], [len(y)]]
            ),
        },
    ),
    "12.build-auc": Exercise(
        right=lambda scores, y: _auc(scores, y),
        trials=[_SMALL],
        random=_scored,
        hint="A strip's width is the step in false alarms. Its height is the mean of its two ends.",
        mistakes={
            "You took each strip's left end. A tie makes a slope: average both ends.": (
                lambda scores, y: _auc(scores, y, 0)
            ),
            "You took each strip's right end. A tie makes a slope: average both ends.": (
                lambda scores, y: _auc(scores, y, 1)
            ),
            "That is the area above the curve.": lambda scores, y: 1 - _auc(scores, y),
            "The height is the mean of the two ends: halve their sum.": (
                lambda scores, y: 2 * _auc(scores, y)
            ),
        },
    ),
    "12.build": Exercise(
        right=_cut,
        trials=[(*_SMALL, limit) for limit in (0.3, 0.25, 0.5, 0.01, 1.0)],
        random=_limited,
        hint="Keep the cuts whose false-alarm rate is at most the limit, and take the lowest.",
        mistakes={
            "The highest allowed cut flags nothing. Take the lowest.": (
                lambda scores, y, limit: scores.max()
            ),
            "A rate that equals the limit is allowed: use <=.": (
                lambda scores, y, limit: _cut(scores, y, limit - 1e-9)
            ),
            "The limit is on the false alarms, not on the detections.": (
                lambda scores, y, limit: _cut(scores, 1 - y, limit)
            ),
        },
        showing=Showing(
            _BEARINGS,
            _on_problem,
            _Detector(),
            {"false alarms in %": _true_false_alarms},
            {"sample": 2},
        ),
    ),
    "12.data": Exercise(
        right=(33, 121, "area_error"),
        hint="Among the points with a false-alarm rate of at most 0.01, take the best detection.",
        mistakes={
            "The counts are right. The clinic works at one point of the curve, not on its area.": (
                (33, 121, "mean_concavity")
            ),
            "Give the count for mean_concavity first.": (121, 33, "area_error"),
            "Those are detection rates. Multiply by the number of cancers.": (
                (33 / 212, 121 / 212, "area_error")
            ),
        },
    ),
}
