"""Cases with one feature at the heights 0 and 1, under a sigmoid."""

import numpy as np
from matplotlib.axes import Axes

from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, style


def piled(x: Array, y: Indices) -> Array:
    """Give heights of 0 or 1. Points that coincide are piled up, away from the curve."""
    depth = np.tril((x[:, None] == x) & (y[:, None] == y), -1).sum(axis=1)
    return y + (2 * y - 1) * 0.04 * np.minimum(depth, 3)


def outcomes(ax: Axes, x: Array, y: Indices) -> None:
    heights = piled(x, y)
    for k in np.unique(y):
        marks.dots(ax, x[y == k], heights[y == k], int(k), 8, label=f"class {k}")


def flights(ax: Axes, temperatures: Array, damage: Indices) -> None:
    """Draw shuttle flights at height 0 or 1, and the range that is colder than all of them."""
    outcomes(ax, temperatures, damage)
    for k, (text, height) in enumerate([("intact", -0.11), ("damaged", 1.11)]):
        marks.label(
            ax, ax.get_xlim()[1], height, text, (-4, 0), ha="right", size=11, color=style.dark(k)
        )
    if len(temperatures):
        _unexplored(ax, temperatures.min(), "no flight this cold")


def _unexplored(ax: Axes, below: float, text: str) -> None:
    """Grey out the part of the axis to the left of all the data."""
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    area = marks.between([left, below], bottom, top)
    marks.shape(ax, area, facecolor=(style.GREY, 0.12), label="unexplored")
    if below - left > (right - left) / 3:
        marks.label(ax, 0.4 * left + 0.6 * below, bottom, text, (0, 12), color=style.GREY, size=11)
