"""Single cases with one feature, and the count of those that a rule gets wrong."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, plane, style

_GOLDEN = (np.sqrt(5) - 1) / 2  # its multiples spread evenly, however many are taken
HEADROOM = -0.64  # the height above the rows at which labels and handles stand


def leave_room_for_rows(ax: Axes, names: list[str]) -> None:
    """Draw a row for each of two true classes, with room above them for `sides`."""
    ax.set_ylim(1.5, -0.85)
    ax.set_yticks([0, 1], names)
    ax.tick_params(axis="y", length=0)


def in_rows(x: Array, y: Indices) -> Array:
    """Give each case at its x, in the row of its class, shaken up and down so that few overlap."""
    return np.column_stack([x, y + 0.76 * (np.arange(len(x)) * _GOLDEN % 1 - 0.5)])


def cases(ax: Axes, places: Array, y: Indices, size: float) -> None:
    plane.points(ax, places, y, size, zorder=2)


def mistakes(ax: Axes, places: Array, size: float) -> None:
    look = {"marker": "x", "ms": size + 1, "mew": 1.1, "color": style.INK, "linestyle": "none"}
    x, y = places.T
    marks.curve(ax, x, y, zorder=5, gid=style.ANSWER, label="mistakes", **look)


def sides(ax: Axes, threshold: float, names: list[str]) -> None:
    """Name the decision on each side of the threshold, where there is room."""
    left, right = ax.get_xlim()
    x = min(max(threshold, left), right)
    for k, room, align in ((0, x - left, "right"), (1, right - x, "left")):
        if 48 * room / (right - left) > len(names[k]) + 2:
            look: dict[str, Any] = {"ha": align, "color": style.dark(k), "gid": style.ANSWER}
            marks.label(ax, x, HEADROOM, names[k], (12 if k else -12, 0), **look)
