"""The total density of M classes, and the names of their posterior bars."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayeslab.plots import line, marks, style
from bayeslab.theory.bayes import BayesClassifier


def total_and_winner(ax: Axes, truth: BayesClassifier) -> None:
    """Draw p(x) over the highest weighted density. The gap between them has the area P_e."""
    x = line.x_values(ax, 200)
    x = np.union1d(x, np.clip(truth.thresholds(), x[0], x[-1]))
    weighted = np.exp(truth.discriminants(x))
    total, winner = weighted.sum(axis=1), weighted.max(axis=1)
    gap = marks.between(x, winner, total)
    marks.shape(ax, gap, facecolor=(style.INK, 0.35), gid=style.ANSWER, label="gap")
    marks.curve(ax, x, total, color=style.INK, linewidth=1.4)

    top = total.argmax()
    marks.label(ax, x[top], total[top], "p(x)", (0, 10))
    key: dict[str, Any] = {"transform": ax.transAxes, "ha": "right", "size": 11}
    marks.label(ax, 1, 0.9, "shaded: Pₑ", halo=False, gid=style.ANSWER, **key)


def bar_names(ax: Axes, count: int) -> None:
    for k in range(count):
        marks.label(ax, 0, k, style.subscript("ω", k), (-4, 0), False, ha="right")
