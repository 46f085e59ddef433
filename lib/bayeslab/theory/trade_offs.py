"""Two classes: trading one kind of mistake for the other, by a threshold, a prior or a loss."""

from collections.abc import Callable

import numpy as np

from bayeslab.numerics import search
from bayeslab.numerics.checks import as_nonnegative
from bayeslab.theory.problem import Problem
from bayeslab.theory.rules import ThresholdRule
from bayeslab.theory.scoring import Rule

_FAR = 600  # log odds as large as this do not yet overflow


def neyman_pearson(problem: Problem, rule: Callable[[float], Rule], false_alarm: float) -> Rule:
    """`rule(t)` decides ω₂ where ln p(x|ω₂)/p(x|ω₁) > t. Find the lowest t that is allowed."""
    if as_nonnegative(false_alarm, "false_alarm") > 1:
        raise ValueError(f"false_alarm is a probability, so at most 1, not {false_alarm:g}")

    def too_many(candidate: Rule) -> bool:
        return candidate.confusion(problem)[0, 1] > false_alarm * (1 + 1e-13)

    def bracket(low: float, high: float, precision: float) -> tuple[float, float]:
        return search.turning_point(lambda t: too_many(rule(t)), low, high, precision)

    # Roughly at first: where the ratio is level, a t within rounding of it would decide at random.
    lax, strict = map(rule, rough := bracket(-_FAR, _FAR, 1e-9))
    if not too_many(lax):
        return lax
    unspent, truth = false_alarm - strict.confusion()[0, 1], problem.densities
    if unspent < 1e-7 or problem.dim > 1 or truth[0].discrete:
        return rule(bracket(*rough, 1e-13)[1])

    # The ratio is level over a stretch. Take as much of that as the false alarms allow.
    def part(share: float, way: int) -> ThresholdRule:
        start = np.interp(share, np.linspace(0, 1, len(x)), x[::way])
        left, right = (strict.partition(truth), lax.partition(truth))[::way]
        found = ThresholdRule(*search.spliced(left, start, right))
        found.problem = problem
        return found

    def from_end(way: int) -> ThresholdRule:
        return part(search.turning_point(lambda share: too_many(part(share, way)), 0, 1)[1], way)

    x = search.knots(truth, 1)
    return min(map(from_end, (1, -1)), key=lambda found: len(found.thresholds()))


def least_favourable(rule: Callable[[float], Rule], scale: float) -> float:
    """Find the prior, as log odds of ω₁, whose Bayes rule `rule(log_odds)` has the largest risk.

    That risk is concave in P(ω₁), with slope r₁ − r₂. `scale` is the size of the losses.
    """

    def slope(log_odds: float) -> float:
        return -float(np.diff(rule(log_odds).class_risks())[0])

    if slope(0) == 0:
        return 0
    for end in (-_FAR, _FAR):
        if end * slope(end) > 0:  # one class has the larger risk whatever is decided
            return end  # a prior of exactly 0 would give up the other class for nothing
    summit = search.turning_point(lambda log_odds: slope(log_odds) > 0, -_FAR, _FAR)[1]
    if abs(slope(summit)) > 1e-4 * scale:
        raise ValueError(
            "the class risks jump past each other as the prior moves, so only a rule that tosses "
            "a coin makes them equal"
        )
    return summit
