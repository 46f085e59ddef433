"""Measures of a two-class rule in which ω₂ is the positive class, exact and from a sample."""

from typing import Any

import numpy as np
from scipy.special import expit, logit, ndtr

from bayeslab.numerics.checks import Array, Indices

MEASURES = ("accuracy", "recall", "false alarms", "precision", "F₁")


def precision(false_alarms: Any, detections: Any, prevalence: float) -> Any:
    """Give P(ω₂ | flagged), by Bayes' rule. It is nan where nothing is flagged."""
    found = prevalence * np.asarray(detections)
    with np.errstate(invalid="ignore"):
        return found / (found + (1 - prevalence) * false_alarms)


def measures(false_alarm: float, detection: float, prevalence: float) -> list[float]:
    """In the order of `MEASURES`."""
    found, false = prevalence * detection, (1 - prevalence) * false_alarm
    accuracy, f1 = found + 1 - prevalence - false, 2 * found / (found + false + prevalence)
    return [accuracy, detection, false_alarm, precision(false_alarm, detection, prevalence), f1]


def rates_above(scores: Array, y: Indices, cuts: Any) -> Array:
    """Give the share of each class that scores above each cut: false alarms, then detections."""
    ordered = (np.sort(scores[y == k]) for k in range(2))
    return np.array([1 - np.searchsorted(own, cuts, "right") / len(own) for own in ordered])


def sample_roc(scores: Array, y: Indices) -> Array:
    """Give the curve from (0, 0) to (1, 1), with one more point for each distinct score."""
    return rates_above(scores, y, np.append(np.unique(scores)[::-1], -np.inf))


def reliability(q: Array, y: Indices, bins: int) -> tuple[Array, Indices, Indices]:
    """For each bin of equal width that holds a case, give its mean claim, positives and cases."""
    place = np.minimum((q * bins).astype(int), bins - 1)
    claims, positives, cases = (np.bincount(place, w, bins) for w in (q, y, None))
    held = cases > 0
    return claims[held] / cases[held], positives[held], cases[held]


def log_loss_and_brier(log_odds: Array, y: Indices) -> tuple[float, float]:
    """Work from log odds, since a probability that rounds to 1 would give an infinite loss."""
    losses = np.logaddexp(0, (1 - 2 * y) * log_odds), (expit(log_odds) - y) ** 2
    log_loss, brier = np.mean(losses, axis=1)
    return float(log_loss), float(brier)


def right_when_sure(slope: float, intercept: float, means: Array, claim: float) -> float:
    """Say how often log odds of slope·x + intercept are right, where they give either class `claim`
    or more. The classes are equally common Gaussians of variance 1, and the slope is positive."""
    low, high = (np.array([-1, 1]) * logit(claim) - intercept) / slope
    below, above = ndtr(low - means), ndtr(means - high)
    return float((below[0] + above[1]) / (below + above).sum())
