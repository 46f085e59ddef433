"""A rule's excess over the Bayes error, and a running count of its mistakes."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path

from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, style
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.rules import ThresholdRule


def running_estimate(ax: Axes, n: Indices, share: Array, low: Array, high: Array) -> None:
    """Draw the share of mistakes among the first n cases, inside its confidence band."""
    marks.shape(ax, marks.between(n, low, high), facecolor=(style.INK, 0.13), label="band")
    marks.curve(ax, n, share, label="estimate", **style.BOUNDARY)
    marks.curve(ax, n[[-1, -1]], [low[-1], high[-1]], marker="_", ms=9, mew=1.8, **style.BOUNDARY)


def exact_value(ax: Axes, error: float) -> None:
    left, right = ax.get_xlim()
    marks.curve(ax, [left, right], [error, error], gid=style.ANSWER, **style.REFERENCE)
    marks.label(
        ax, right, error, "exact Pₑ", (0, 15), ha="right", color=style.GREY, gid=style.ANSWER
    )


def excess_area(ax: Axes, bayes: BayesClassifier, rule: ThresholdRule) -> None:
    """Darken the gap between the two curves wherever the rules disagree: the extra error."""
    left, right = ax.get_xlim()
    edges = np.unique(np.clip([left, *bayes.thresholds(), *rule.thresholds(), right], left, right))
    middles = (edges[:-1] + edges[1:]) / 2
    disagree = bayes.predict(middles) != rule.predict(middles)
    spans = [np.linspace(*ends, 60) for ends, d in zip(pairwise(edges), disagree, strict=True) if d]
    if spans:
        areas = [marks.between(x, *np.exp(bayes.discriminants(x)).T) for x in spans]
        look = {"facecolor": (style.INK, 0.62), "zorder": 1.5, "gid": style.ANSWER}
        marks.shape(ax, Path.make_compound_path(*areas), label="excess", **look)


def error_curve(ax: Axes, thresholds: Array, errors: Array, least: float) -> None:
    """Draw P_e against the threshold, over the floor that the Bayes rule sets."""
    left, right = ax.get_xlim()
    gap = marks.between(thresholds, least, errors)
    marks.shape(ax, gap, facecolor=(style.INK, 0.06), gid=style.ANSWER)
    marks.curve(ax, thresholds, errors, color=style.INK, label="error curve", gid=style.ANSWER)
    marks.curve(ax, [left, right], [least, least], gid=style.ANSWER, **style.REFERENCE)
    side = -1 if least > 0.15 * ax.get_ylim()[1] else 1
    look: dict[str, Any] = {"ha": "left", "color": style.GREY, "gid": style.ANSWER}
    marks.label(ax, left, least, "Bayes error", (6, 9 * side), **look)
