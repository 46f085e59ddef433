"""A direction in the plane, and the formula of a boundary."""

import numpy as np
from matplotlib.axes import Axes

from bayeslab.chapters.ch06_lda_and_qda.log_odds import LogOdds
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, style
from bayeslab.plots.wording import significant


def axis(ax: Axes, origin: Array, direction: Array, name: str) -> None:
    """Draw an arrow through `origin` along the unit vector `direction`, ending inside the view."""
    tip = origin + direction * _room(ax, origin, direction)
    tail = origin - direction * _room(ax, origin, -direction)
    back = direction * ax.viewLim.width / 28
    side = np.array([-back[1], back[0]]) / 2.5
    x, y = np.array([tail, tip, tip - back + side, tip, tip - back - side]).T
    marks.curve(
        ax, x, y, color=style.GREY, linewidth=1.2, zorder=2.5, label="axis", gid=style.ANSWER
    )
    x, y = tip - back / 2 + 3.5 * side
    marks.label(ax, x, y, name, weight="bold", gid=style.ANSWER)


def name_line(ax: Axes, through: Array, normal: Array, name: str) -> None:
    """Name a straight boundary near the edge of the view, if the point `through` is in view."""
    if ax.viewLim.contains(*through):
        along = np.array([normal[1], -normal[0]])
        x, y = through + along * _room(ax, through, along)
        marks.label(ax, x, y, name, size=11, gid=style.ANSWER)


def _room(ax: Axes, start: Array, direction: Array) -> float:
    """Say how far one can go before coming close to the edge."""
    low, high = ax.viewLim.expanded(0.86, 0.86).get_points()
    ahead = np.where(direction > 0, high - start, start - low)
    return max(float((ahead / np.maximum(np.abs(direction), 1e-9)).min()), 0.0)


def polynomial(odds: LogOdds) -> str:
    """Write it as "0.50 x₁² − 1.20 x₂ + 0.31", without the terms that are zero."""
    A, w, w0 = odds
    factors = [A[0, 0], 2 * A[0, 1], A[1, 1], *w, w0]
    powers = ["\u00a0x₁²", "\u00a0x₁x₂", "\u00a0x₂²", "\u00a0x₁", "\u00a0x₂", ""]
    terms = [
        f"{'−' if factor < 0 else '+'}\u00a0{significant(abs(factor))}{power}"
        for factor, power in zip(factors, powers, strict=True)
        if abs(factor) > 1e-9
    ]
    return " ".join(terms).removeprefix("+\u00a0") or "0"
