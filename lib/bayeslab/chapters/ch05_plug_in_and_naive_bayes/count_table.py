"""Categorical naive Bayes for two classes: its tables as bars, and its product factor by factor.

Every panel has one row for each category, counted downwards, and a first row for the prior.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from numpy.typing import ArrayLike

from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, style
from bayeslab.plots.wording import number

_GAP = 0.45  # between one feature's rows and the next's
_HALF = 0.38


def rows_of(sizes: Sequence[int]) -> list[Array]:
    """Give the height of each row, for groups of these sizes."""
    starts = np.cumsum([0, *(size + _GAP for size in sizes)])
    return [start + np.arange(size) for start, size in zip(starts, sizes, strict=False)]


def rules(ax: Axes, rows: Sequence[Array]) -> None:
    """Draw a thin line between each two features."""
    heights = np.repeat([group[0] - (1 + _GAP) / 2 for group in rows[1:]], 3)
    x = np.tile([*ax.get_xlim(), np.nan], len(rows) - 1)
    marks.curve(ax, x, heights, color=style.GREY, linewidth=0.5)


def raw_counts(ax: Axes, rows: ArrayLike, counts: Sequence[str]) -> None:
    """Draw the raw counts, in a column to the left of the bars."""
    for row, count in zip(np.ravel(rows), counts, strict=True):
        marks.label(ax, 0, row, count, (-9, -1), halo=False, ha="right", size=11)


def factors(ax: Axes, k: int, rows: Array, shares: Array, chosen: Array) -> None:
    """Draw class k's estimates as bars.

    Those that enter the product are hatched and written out.
    """
    used = np.isin(rows, chosen)
    faint = {"facecolor": (style.colour(k), 0.18)}
    for which, look, name in ((~used, faint, "idle"), (used, marks.hatched(k), "factor")):
        outline = _bars(0, shares[which], rows[which])
        marks.shape(ax, outline, label=f"{name} bars", linewidth=float(name == "factor"), **look)
    for row, share in zip(rows[used], shares[used], strict=True):
        look = {"ha": "left", "size": 11, "color": style.dark(k), "weight": "bold"}
        marks.label(ax, share, row, number(share, 2) if share else "0", (10, -1), False, **look)


def running_posterior(ax: Axes, rows: Array, first: Array) -> None:
    """At each of `rows`, draw a bar split where the first class's share has got to."""
    for k, (left, right) in enumerate([(0 * first, first), (first, np.ones_like(first))]):
        look: dict[str, Any] = {"facecolor": (style.colour(k), [0.6, 0.2][k]), "gid": style.ANSWER}
        marks.shape(ax, _bars(left, right, rows), label=f"posterior {k}", **look)
    for row, share in zip(rows, first, strict=True):
        text = number(share, 2) if share else "0"
        marks.label(ax, 1, row, text, (5, -1), False, ha="left", size=11, gid=style.ANSWER)


def _bars(left: ArrayLike, right: ArrayLike, rows: Array) -> Path:
    left, right, rows = np.broadcast_arrays(left, right, rows)
    x, y = np.array([left, right, right, left]).T, rows[:, None] + _HALF * np.array([-1, -1, 1, 1])
    return Path.make_compound_path_from_polys(np.stack([x, y], axis=2))
