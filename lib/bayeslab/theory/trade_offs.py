"""Two classes: trading one kind of mistake for the other, by a threshold, a prior or a loss."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit

from bayeslab.numerics import gaussian_regions, search
from bayeslab.numerics.checks import Array, as_nonnegative
from bayeslab.theory.rules import ThresholdRule
from bayeslab.theory.scoring import Rule

if TYPE_CHECKING:
    from bayeslab.theory.bayes import BayesClassifier


def neyman_pearson(problem: BayesClassifier, false_alarm: float) -> Rule:
    """Decide ω₂ where ln p(x|ω₂)/p(x|ω₁) > t, with the lowest t that keeps to the false alarms."""
    if as_nonnegative(false_alarm, "false_alarm") > 1:
        raise ValueError(f"false_alarm is a probability, so at most 1, not {false_alarm:g}")
    priors = problem.priors if problem.priors.all() else np.full(2, 0.5)

    def rule(t: float) -> BayesClassifier:
        """That is the Bayes rule when a false alarm costs e^t P(ω₂)/P(ω₁) misses."""
        loss = [[0, np.exp(t) * priors[1] / priors[0]], [1, 0]]
        found = problem.altered(priors=priors, loss=loss, reject=None)
        found.problem = problem  # that loss is only a device, so the risk is the problem's own
        return found

    def too_many(candidate: Rule) -> bool:
        return candidate.confusion(problem)[0, 1] > false_alarm * (1 + 1e-13)

    def bracket(low: float, high: float, precision: float) -> tuple[float, float]:
        return search.turning_point(lambda t: too_many(rule(t)), low, high, precision)

    # Roughly at first: where the ratio is level, a t within rounding of it would decide at random.
    lax, strict = map(rule, rough := bracket(-600, 600, 1e-9))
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


def minimax(problem: BayesClassifier) -> BayesClassifier:
    """The Bayes risk is concave in P(ω₁), with slope r₁ − r₂. At its summit the two are equal."""

    def rule(log_odds: float) -> BayesClassifier:
        return problem.altered(priors=expit([log_odds, -log_odds]))

    def slope(log_odds: float) -> float:
        return -float(np.diff(rule(log_odds).class_risks())[0])

    if slope(0) == 0:
        return rule(0)
    for end in (-1, 1):
        if end * slope(end * 600) > 0:  # one class has the larger risk whatever is decided
            return rule(end * 600)  # a prior of exactly 0 would give up the other class for nothing
    summit = search.turning_point(lambda log_odds: slope(log_odds) > 0, -600, 600)[1]
    if abs(slope(summit)) > 1e-4 * np.ptp(problem.loss):
        raise ValueError(
            "the class risks jump past each other as the prior moves, so only a rule that tosses "
            "a coin makes them equal"
        )
    return rule(summit)


def error_by_threshold(truth: BayesClassifier, thresholds: Array, other: float = -np.inf) -> Array:
    """For each threshold, P_e of the rule that decides ω₁ between it and `other`."""
    first, second = (
        np.abs(p.tails(thresholds)[0] - p.tails(np.array(other))[0]) for p in truth.densities
    )
    return truth.priors[0] * (1 - first) + truth.priors[1] * second


def least_risk_by_prior(truth: BayesClassifier, priors: Array) -> Array:
    """For each P(ω₁) strictly between 0 and 1, the Bayes risk, if right decisions are free."""
    first, second = truth.loss[0, 1] * priors, truth.loss[1, 0] * (1 - priors)
    false_alarms, detections = gaussian_regions.ratio_above(
        truth.classes, np.log(first / second), truth.classes
    ).T
    return first * false_alarms + second * (1 - detections)


def posterior_cut(loss21: float) -> float:
    """With λ₁₂ = 1: decide ω₂ once P(ω₂|x) passes this."""
    return 1 / (1 + loss21)


def implied_loss(cut: float) -> float:
    """If it is best to name a class once its posterior passes `cut`, then overlooking that
    class costs this many times as much as naming it wrongly."""
    return (1 - cut) / cut
