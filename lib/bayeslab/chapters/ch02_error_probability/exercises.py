"""The error probability."""

from functools import partial
from math import log
from typing import Any

import numpy as np
from scipy.special import ndtr

from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_RESISTORS = BayesClassifier(
    {"good": Gaussian(100, 4), "faulty": Gaussian(102, 49)}, [0.7, 0.3], features=["resistance, Ω"]
)


def _inspector(cut: float, prior: float = 0.75, sigma: float = 2) -> float:
    return float(prior * ndtr((10 - cut) / sigma) + (1 - prior) * ndtr((cut - 14) / sigma))


def _pushed(push: float) -> float:
    """Take Δ = 1.5 and P(ω₁) = 0.8, with the threshold this far past the midpoint."""
    return float(0.8 * ndtr(-0.75 - push) + 0.2 * ndtr(-0.75 + push))


def _integral(rule: Any, means: Any, sigmas: Any, priors: Any, grid: Any) -> float:
    return sum(
        priors[k]
        * np.trapezoid(Gaussian(means[k], sigmas[k] ** 2).pdf(grid) * (rule(grid) != k), grid)
        for k in (0, 1)
    )


def _draw(means: Any, sigmas: Any, priors: Any, n: int, rng: Any) -> Any:
    y = rng.choice(2, size=n, p=priors)
    return rng.normal(means[y], sigmas[y]), y


def _two_ways(rule: Any, means: Any, sigmas: Any, priors: Any, grid: Any, n: int, rng: Any) -> Any:
    exact, (x, y) = (
        _integral(rule, means, sigmas, priors, grid),
        _draw(means, sigmas, priors, n, rng),
    )
    return np.array([exact, np.count_nonzero(rule(x) != y) / n, ((exact - exact**2) / n) ** 0.5])


def _altered(change: Any) -> Any:
    return lambda *given: change(*_two_ways(*given), given[5])


def _classes(rng: np.random.Generator) -> tuple[Any, ...]:
    return rng.uniform(-2, 2, 2), rng.uniform(0.5, 2, 2), rng.dirichlet([4, 4])


def _scoring(rng: np.random.Generator) -> tuple[Any, ...]:
    """Give a rule with up to three thresholds, the classes, and a grid."""
    cuts = np.sort(rng.uniform(-2, 2, rng.integers(1, 4)))
    grid = np.linspace(-16, 16, rng.integers(1500, 2500))
    return lambda x: np.searchsorted(cuts, x) % 2, *_classes(rng), grid


def _simulating(rng: np.random.Generator) -> tuple[Any, ...]:
    return int(rng.integers(20, 60)), rng


def _report(part: int, answer: Any, problem: BayesClassifier, *_: Any) -> float:
    classes: Any = problem.classes
    means = np.ravel([each.mean for each in classes])
    sigmas = np.sqrt(np.ravel([each.cov for each in classes]))
    grid = np.linspace((means - 6 * sigmas).min(), (means + 6 * sigmas).max(), 50_001)
    rule = problem.altered(reject=None).predict  # the reader's function knows two decisions
    return answer(rule, means, sigmas, problem.priors, grid, 1000, np.random.default_rng(0))[part]


EXERCISES = {
    "2.2": Exercise(
        right=lambda p1, p2, prior: np.minimum(prior * p1, (1 - prior) * p2).sum(),
        trials=[
            (np.array([0.6, 0.3, 0.1]), np.array([0.1, 0.2, 0.7]), 0.7),
            (np.array([0.1, 0.4, 0.3, 0.2]), np.array([0.5, 0.1, 0.1, 0.3]), 0.35),
        ],
        random=lambda rng: (*rng.dirichlet(np.ones(rng.integers(2, 7)), 2), rng.uniform(0.1, 0.9)),
        hint="Weight each array by its prior, keep the smaller at each value, and sum.",
        mistakes={
            "You left out the priors.": lambda p1, p2, _: np.minimum(p1, p2).sum(),
            "That holds for equal priors only.": lambda p1, p2, _: np.minimum(p1, p2).sum() / 2,
            "That is the chance of being right. The class that you do not choose is the smaller.": (
                lambda p1, p2, prior: np.maximum(prior * p1, (1 - prior) * p2).sum()
            ),
            "The priors are swapped: `prior` is P(ω₁).": (
                lambda p1, p2, prior: np.minimum((1 - prior) * p1, prior * p2).sum()
            ),
            "That ignores x. Take the minimum at each value, with np.minimum, and then sum.": (
                lambda p1, p2, prior: min(prior, 1 - prior)
            ),
        },
    ),
    "2.4": Exercise(
        right=1.96**2 * 0.1 * 0.9 / 0.01**2,
        hint="Set 1.96 √(Pₑ(1 − Pₑ)/n) equal to 0.01, and solve for n.",
        mistakes={
            "That makes one standard error 0.01. You need 1.96 of them to be.": 900.0,
            "Square the 1.96 as well.": 1.96 * 900,
            "The variance of one case is Pₑ(1 − Pₑ), not Pₑ.": 1.96**2 * 1000,
            "Nearly: you took 2 standard errors. For 95 %, take 1.96.": 3600.0,
            "That is √n. Square it.": 1.96 * 30,
        },
    ),
    "2.inspector": Exercise(
        right=_inspector(11),
        hint="Take the tail of each class beyond 11, weight it by its prior, and add the two.",
        mistakes={
            "That is the Bayes error. The inspector uses the threshold 11.": _inspector(
                12 + log(3)
            ),
            "Weight each tail by its prior before you add them.": 2 * _inspector(11, 0.5),
            "The priors are not equal: three machines in four are good.": _inspector(11, 0.5),
            "Divide the distances by σ = 2, not by the variance 4.": _inspector(11, sigma=4),
            "That is the chance of being right.": 1 - _inspector(11),
        },
    ),
    "2.average": Exercise(
        right=ndtr(-2.25),
        hint="Find the new σ, then Δ = |μ₂ − μ₁|/σ, then Φ(−Δ/2).",
        mistakes={
            "That is the error of a single reading. Averaging shrinks σ.": ndtr(-0.75),
            "That is Φ(−Δ) for a single reading. Shrink σ, and take Φ(−Δ/2).": ndtr(-1.5),
            "The threshold is only half of Δ from each mean: Φ(−Δ/2).": ndtr(-4.5),
            "The variance is divided by 9, so σ is divided by 3.": ndtr(-6.75),
            "Divide the distance by the new σ, not by the new variance.": ndtr(-3.375),
            "The 4 in N(10, 4) is the variance: one reading has σ = 2.": ndtr(-1.125),
            "Each tail is weighted by its prior of ½, so the two make one Φ(−Δ/2).": 2
            * ndtr(-2.25),
        },
    ),
    "2.derive": Exercise(
        right=_pushed(log(4) / 1.5),
        hint="Find the threshold for N(0, 1) against N(Δ, 1), then weight the two tails.",
        mistakes={
            "That is the error of the midpoint. The priors move the threshold.": _pushed(0),
            "The threshold moves away from the more common class.": _pushed(-log(4) / 1.5),
            "The shift from the priors is L/Δ, not L.": _pushed(log(4)),
            "Use the natural logarithm, np.log.": _pushed(np.log10(4) / 1.5),
        },
    ),
    "2.build-integral": Exercise(
        right=_integral,
        random=_scoring,
        tolerance=1e-4,
        hint="Sum f2 where the rule says 0 and f1 where it says 1, times the width of a strip.",
        mistakes={
            "That is the chance of being right.": lambda *given: 1 - _integral(*given),
            "Multiply the heights by the width of a strip.": (
                lambda *given: _integral(*given) / (given[4][1] - given[4][0])
            ),
            "Your strips are a little narrow: n points have only n − 1 gaps between them.": (
                lambda *given: _integral(*given) * (1 - 1 / len(given[4]))
            ),
            "You left out the priors.": lambda r, m, s, _, grid: _integral(r, m, s, [1, 1], grid),
            "That is the Bayes error. Score the rule that you are given.": (
                lambda _, m, s, p, grid: np.trapezoid(
                    np.minimum(*(p[k] * Gaussian(m[k], s[k] ** 2).pdf(grid) for k in (0, 1))), grid
                )
            ),
        },
    ),
    "2.build-draw": Exercise(
        right=_draw,
        random=lambda rng: (*_classes(rng), *_simulating(rng)),
        hint="Each x is its own class's mean, plus z times its own class's σ.",
        mistakes={
            "Multiply z by σ.": lambda means, _, *rest: _draw(means, np.ones(2), *rest),
            "Multiply z by σ, not by the variance.": lambda m, s, *rest: _draw(m, s**2, *rest),
            "Pick the classes with the priors as their probabilities.": (
                lambda m, s, _, *rest: _draw(m, s, [0.5, 0.5], *rest)
            ),
        },
    ),
    "2.build": Exercise(
        right=_two_ways,
        random=lambda rng: (*_scoring(rng), *_simulating(rng)),
        tolerance=1e-4,
        hint="Return the integral, the share of mistakes, and √(Pₑ(1 − Pₑ)/n).",
        mistakes={
            "Your integral is the chance of being right. Go back to step 1.": (
                _altered(lambda p, s, se, n: (1 - p, s, se))
            ),
            "That is the share that is right.": _altered(lambda p, s, se, n: (p, 1 - s, se)),
            "Divide the number of mistakes by n.": _altered(lambda p, s, se, n: (p, n * s, se)),
            "That is the variance of the share. Take its square root.": (
                _altered(lambda p, s, se, n: (p, s, se**2))
            ),
            "Here Pₑ is known, so put the integral into the standard error, not the share.": (
                _altered(lambda p, s, se, n: (p, s, (s * (1 - s) / n) ** 0.5))
            ),
        },
        showing=Showing(
            _RESISTORS, reports={"integral": partial(_report, 0), "count": partial(_report, 1)}
        ),
    ),
    "2.data": Exercise(
        right=(26, 32, "perimeter"),
        hint="Give the two numbers of wrong decisions on the test set, then one of the four words.",
        mistakes={
            "Those are the shares. Return the numbers of mistakes.": (
                (26 / 284, 32 / 284, "perimeter")
            ),
            'You have the right feature. Write it as "perimeter".': (26, 32, "worst_perimeter"),
            "The counts are right. Find each gap in standard errors: one is well over 2.": (
                (26, 32, "neither")
            ),
            "The counts are right. Find each gap in standard errors: one is under 2.": (
                (26, 32, "both")
            ),
            "The counts are right. Which share is farther from its model's error?": (
                (26, 32, "concave points")
            ),
        },
    ),
    "2.swap": Exercise(
        right=(25, 14, "perimeter"),
        hint="Train on the odd rows and test on the even rows. Give two counts, then a feature.",
        mistakes={
            "Those are the counts of step 1. Exchange `train` and `test`.": (
                (26, 32, "concave points")
            ),
            "Give the count for concave points first.": (14, 25, "perimeter"),
            'You have the right feature. Write it as "perimeter".': (25, 14, "worst_perimeter"),
            "The counts are right. Which feature has the smaller one?": (25, 14, "concave points"),
        },
    ),
}
