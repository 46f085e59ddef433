"""The probability of the second class, shaded over the plane or drawn along a line."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, style
from bayeslab.plots.contours import grid_over

LEVELS = np.array([0.5, 0.75, 0.9, 0.99])  # each class's tint deepens as it passes one of these
KEY = "The tint deepens where a class's probability passes 0.75, 0.9 and 0.99."
_TINT = 0.085
_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


def bands(ax: Axes, log_odds: Callable[[Array], Array], count: int = 48) -> None:
    """Shade by any ln P(ω₂|x)/P(ω₁|x), a function of (n, 2) points, traced on a grid."""
    grid = grid_over(ax, count)
    values = log_odds(grid.points)
    for k, sign in enumerate((-1, 1)):
        _tint(ax, k, grid.above(sign * values, logit(LEVELS)))


def linear_bands(ax: Axes, w: ArrayLike, w0: float) -> None:
    """Draw the same for log odds xᵀw + w₀: exact however steep they are, and with no grid."""
    corners = ax.viewLim.p0 + _CORNERS * ax.viewLim.size
    values = corners @ np.asarray(w) + w0
    for k, sign in enumerate((-1, 1)):
        _tint(ax, k, [_positive_part(corners, sign * values - level) for level in logit(LEVELS)])


def _tint(ax: Axes, k: int, paths: list[Path]) -> None:
    marks.shades(ax, paths, (style.colour(k), _TINT), label=f"probability {k}", zorder=0.5)


def _positive_part(corners: Array, values: Array) -> Path:
    """Find where a linear function, given at the corners of a convex polygon, is positive."""
    kept = []
    for i in range(len(corners)):
        here, before = values[i], values[i - 1]
        if (here > 0) != (before > 0):
            kept.append(corners[i] + (corners[i - 1] - corners[i]) * here / (here - before))
        if here > 0:
            kept.append(corners[i])
    return marks.polygon(*np.transpose(kept)) if kept else Path(np.empty((0, 2)))


def sigmoid_curve(ax: Axes, w: float, w0: float, **look: Any) -> None:
    """Draw s(w·x + w₀) across the view, with extra points where it is steep."""
    left, right = ax.get_xlim()
    x = np.linspace(left, right, 60)
    if w != 0:
        x = np.union1d(x, np.clip((np.linspace(-7, 7, 57) - w0) / w, left, right))
    usual = {"color": style.INK, "zorder": 3, "label": "sigmoid"}
    marks.curve(ax, x, expit(w * x + w0), **{**usual, **look})
