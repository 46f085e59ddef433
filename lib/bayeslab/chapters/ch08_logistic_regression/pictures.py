"""Pictures of a sigmoid being fitted: the data it answers to, its loss, and the way down."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from scipy.special import expit

from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, style
from bayeslab.plots.contours import grid_over

EXCESS_LEVELS = 0.5 * 2.0 ** np.arange(8)  # of the loss above its least value
TRAIL: dict[str, Any] = {"color": style.dark(2), "linewidth": 1.4, "marker": "o", "ms": 3.5}


def stalks(ax: Axes, x: Array, y: Indices, w: float, w0: float) -> None:
    """Join each point to the curve, to show the probability given to its wrong label."""
    for k in np.unique(y):
        own = x[y == k]
        ends = np.c_[np.full(len(own), k), expit(w * own + w0), np.full(len(own), np.nan)]
        look = {"color": style.colour(int(k)), "linewidth": 1.5, "gid": style.ANSWER}
        marks.curve(ax, np.repeat(own, 3), ends.ravel(), label=f"stalks {k}", **look)


def loss_surface(ax: Axes, excess: Callable[[Array], Array]) -> None:
    """Draw contours of the loss above its least value, a function of (n, 2) points of the view."""
    grid = grid_over(ax, 84)
    hollows = grid.above(-excess(grid.points), -EXCESS_LEVELS)
    marks.shades(ax, hollows, (style.GREY, 0.075), label="surface")
    look = {"fill": False, "linewidth": 0.5, "edgecolor": (style.GREY, 0.6), "gid": style.ANSWER}
    marks.shape(ax, Path.make_compound_path(*hollows), **look)


def lowest_point(ax: Axes, x: float, y: float) -> None:
    look = {"marker": "*", "ms": 15, "mfc": "white", "mec": style.INK, "zorder": 3}
    marks.spot(ax, x, y, "least L", gid=style.ANSWER, label="lowest", **look)


def trail(ax: Axes, x: Array, y: Array) -> None:
    """Draw an optimiser's steps so far, the latest as a larger dot."""
    marks.curve(ax, x, y, zorder=4, gid=style.ANSWER, label="trail", **TRAIL)
    latest = {**TRAIL, "ms": 9, "mec": "white"}
    marks.spot(ax, x[-1], y[-1], "off the chart", zorder=4.5, gid=style.ANSWER, **latest)
