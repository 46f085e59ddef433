"""Pictures of linear rules as they are learnt: named lines, losses and the perceptron's updates."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, plane, style

SECOND_RULE: dict[str, Any] = {"color": style.dark(2), "linewidth": 2.2, "ls": style.dashes(3)}
_UPDATE = style.dark(3)
NEXT_RULE: dict[str, Any] = {"color": _UPDATE, "linewidth": 1.8, "ls": style.dashes(2)}
MARGINS, TOP_LOSS = (-2.0, 4.0), 4.0


def loss_curves(ax: Axes) -> None:
    """Draw the squared loss and the perceptron's, against the margin."""
    m = np.linspace(*MARGINS, 61)
    marks.shape(ax, marks.between([MARGINS[0], 0], -1, TOP_LOSS), facecolor=(style.GREY, 0.12))
    marks.curve(ax, m, (1 - m) ** 2, **style.BOUNDARY)
    marks.curve(ax, m, np.maximum(0, -m), **SECOND_RULE)
    marks.label(ax, 1, 3.45, "least\nsquares", size=11)
    marks.label(ax, 3.9, -0.27, "perceptron", size=11, ha="right", color=SECOND_RULE["color"])
    marks.label(ax, -1, -0.27, "wrong", size=11, color=style.GREY, halo=False)


def on_loss_curves(ax: Axes, y: Indices, squares: Array, perceptron: Array) -> None:
    """Draw each point at its margin under either rule. The last is ringed."""
    spots = np.c_[np.r_[squares, perceptron], np.r_[(1 - squares) ** 2, np.maximum(0, -perceptron)]]
    plane.points(ax, spots, np.r_[y, y], 6, gid=style.ANSWER)
    rings(ax, spots[[len(y) - 1, -1]], 13, gid=style.ANSWER)


def rings(ax: Axes, X: Array, size: float = 26, **look: Any) -> None:
    ring = {
        "marker": "o",
        "ms": size,
        "mfc": "none",
        "mec": style.INK,
        "mew": size / 11,
        "zorder": 5,
    }
    marks.curve(ax, X[:, 0], X[:, 1], linestyle="none", **ring, **look)


def arrow(ax: Axes, start: Array, end: Array, **look: Any) -> None:
    if (length := np.hypot(*(end - start))) > 0:
        back = (start - end) / length * min(length, ax.viewLim.width / 18)
        side = 0.45 * np.array([-back[1], back[0]])
        x, y = np.array([start, end, end * np.nan, end + back + side, end, end + back - side]).T
        marks.curve(ax, x, y, zorder=4.5, **look)


def change_in_w(ax: Axes, history: Array, step: int, name: str) -> None:
    """Draw the arrow (w₁, w₂), its trail, and from its tip the update `name` that is about to come.

    The whole run is fitted into Axes that reach a little beyond ±1.
    """
    low, high = history.min(axis=0), history.max(axis=0)
    trail = (history - (low + high) / 2) / ((high - low).max() / 2 or 1)
    origin, w, following = trail[0], trail[step], trail[min(step + 1, len(trail) - 1)]
    cross = [[-2, 2, np.nan, origin[0], origin[0]], [origin[1], origin[1], np.nan, -2, 2]]
    marks.curve(ax, cross[0], cross[1], color=style.GREY, linewidth=0.6)
    marks.curve(
        ax,
        *trail[: step + 1].T,
        color=style.GREY,
        lw=0.8,
        alpha=0.5,
        marker="o",
        ms=2.5,
        gid=style.ANSWER,
    )
    # Each name goes on the side of its arrow that faces away from the other arrow.
    outwards = 1 if np.linalg.det([w - origin, following - w]) > -1e-9 else -1
    for text, start, end, colour in ("w", origin, w, style.INK), (name, w, following, _UPDATE):
        if (length := np.hypot(*(run := end - start))) > 0:
            arrow(
                ax, start, end, color=colour, linewidth=2.2, label=f"arrow {text}", gid=style.ANSWER
            )
            offset = outwards * np.array([run[1], -run[0]]) / length * [6 + 3.5 * len(text), 10]
            x, y = start + run / 2
            marks.label(
                ax, x, y, text, tuple(offset), color=colour, weight="bold", gid=style.ANSWER
            )


def mistakes_so_far(ax: Axes, shares: Array, pocket: bool) -> None:
    """Draw the training error after each update up to the present one."""
    steps = np.arange(len(shares))
    look: dict[str, Any] = {"gid": style.ANSWER}
    marks.curve(ax, steps, shares, color=style.INK, linewidth=1.3, label="mistakes", **look)
    marks.curve(ax, steps[-1:], shares[-1:], marker="o", ms=7, color=style.INK, **look)
    if pocket:
        best = np.minimum.accumulate(shares)
        marks.curve(ax, steps.repeat(2)[1:], best.repeat(2)[:-1], **SECOND_RULE, **look)
        look |= {"ha": "left", "size": 11, "color": SECOND_RULE["color"]}
        marks.label(ax, 0, -0.08, "pocket", halo=False, **look)
