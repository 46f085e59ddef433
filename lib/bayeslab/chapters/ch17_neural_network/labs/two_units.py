"""Two hidden units, placed by hand, and logistic regression on their two values."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab import kernels
from bayeslab.chapters.ch17_neural_network import truths
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.live import Readout, handle, keep, lab, slider, toggle
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, style
from bayeslab.plots.wording import percent

_CLASSES, _ALPHA = "tight XOR", 0.1
# There are 15 points in each cluster.
POINTS = truths.CORNERS.repeat(15, axis=0) + np.random.default_rng(7).normal(0, 0.3, (60, 2))
LABELS = np.repeat([0, 1], 30)
_VIEW = (-2.6, 2.6)
_RADIUS = 2.3  # a line's two handles are where it crosses this circle
_STRIP = {"angle1": 45, "offset1": -0.7, "angle2": 45, "offset2": 0.7}


def _panels(figure: Figure, bent: bool) -> Any:
    left, right = figure.subplots(1, 2)
    plane_panel(left, _VIEW, _VIEW).set(title="the measurements", yticks=range(-2, 3))
    left.set_xticks(range(-2, 3))
    reach, ticks = (1.2, [-1, 0, 1]) if bent else (12, [-10, 0, 10])
    plane_panel(right, (-reach, reach), (-reach, reach))
    right.set(title="the hidden units' values", xlabel="h₁", ylabel="h₂")
    right.set(xticks=ticks, yticks=ticks)
    return left, right


def _points(ax: Axes) -> None:
    plane.points(ax, POINTS, LABELS, 6)


def _direction(degrees: float) -> Array:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def _moved(j: int, side: int, other_end: float, x: float, y: float) -> dict[str, float]:
    """Give the line that keeps its other end, and has this end in the direction of (x, y)."""
    half = side * (np.degrees(np.arctan2(y, x)) - other_end) % 360 / 2
    angle = (other_end + side * half + 180) % 360 - 180
    return {f"angle{j + 1}": angle, f"offset{j + 1}": _RADIUS * np.cos(np.radians(half))}


def _unit(ax: Axes, j: int, angle: float, offset: float) -> None:
    """Draw a unit's line, with a handle at each end, and its name on its positive side."""
    normal, colour = _direction(angle), style.dark(2 + j)
    look = {"color": colour, "linestyle": style.dashes(1 + 2 * j), "linewidth": 2, "zorder": 3.5}
    plane.straight_line(ax, normal, -offset, gid=None, **look)
    half = np.degrees(np.arccos(offset / _RADIUS))
    for side, end in [(1, "first"), (-1, "second")]:
        x, y = _RADIUS * _direction(angle + side * half)
        move = partial(_moved, j, side, angle - side * half)
        handle(ax, x, y, f"{end} end of line {j + 1}", move, color=colour)
    foot = _RADIUS * _direction(angle + (-1) ** j * half)
    marks.curve(ax, *np.transpose([foot, foot + 0.28 * normal]), color=colour, linewidth=2)
    x, y = foot + 0.48 * normal
    marks.label(ax, x, y, style.subscript("h", j), color=colour, zorder=6)


@lab(
    "Two hidden units",
    presets={
        "On the axes": {},
        "A strip": _STRIP,
        "The other strip": _STRIP | {"angle1": 135, "angle2": 135},
        "No tanh": _STRIP | {"bent": False},
    },
    panels=_panels,
    size=(700, 370),
    arrangement=lambda settings: settings["bent"],
    repeatable=True,
    reuse_axes=True,
)
def two_units(
    axes: Any,
    angle1: int = slider("line 1: angle", 0, -180, 180),
    offset1: float = slider("line 1: offset", 0.0, -2, 2, 0.01),
    angle2: int = slider("line 2: angle", 90, -180, 180),
    offset2: float = slider("line 2: offset", 0.0, -2, 2, 0.01),
    steepness: float = slider("steepness", 2.0, 0.5, 3, 0.1),
    bent: bool = toggle("apply tanh", True),
) -> Readout:
    """On the left, the four clusters of XOR and the lines of two hidden units, whose ends can be
    dragged. On the right, the same points at the two units' values, and the straight boundary
    that logistic regression fits there. The same boundary is drawn on the left, where it curves.
    """
    left, right = axes
    lines = [(angle1, offset1), (angle2, offset2)]
    V = steepness * np.array([[-offset, *_direction(angle)] for angle, offset in lines])
    X, t = kernels.with_ones(POINTS), LABELS

    def hidden(rows: Array) -> Array:
        sums = rows @ V.T.astype(rows.dtype)  # the true error is summed in single precision
        return np.tanh(sums) if bent else sums

    Phi = kernels.with_ones(hidden(X))
    w = kernels.logistic_newton(Phi, 2 * t - 1, np.zeros(3), _ALPHA * np.eye(3), 20)[0][-1]
    wrong = (Phi @ w > 0) != t

    def score(rows: Array) -> Array:
        return hidden(rows) @ w[1:].astype(rows.dtype) + float(w[0])

    found = plane.outlines(left, lambda x: np.outer(score(kernels.with_ones(x)), [0, 1]), 56)
    plane.regions(left, found)
    plane.boundaries(left, found)
    keep(left, _points)
    plane.mistakes(left, X[wrong, 1:], 4)
    for j, line in enumerate(lines):
        _unit(left, j, *line)

    plane.regions(right, plane.outlines(right, lambda h: np.outer(w[0] + h @ w[1:], [0, 1]), 4))
    plane.straight_line(right, w[1:], w[0])
    plane.points(right, Phi[:, 1:], t, 6)

    return Readout(
        {
            "misclassified": f"{wrong.sum()} of {len(t)}",
            "true error": percent(truths.true_error(score, _CLASSES), 1),
            "Bayes error": percent(truths.least(_CLASSES)[0], 2),
        },
        caption="Each unit is positive on the side of its name. Crosses mark the mistakes.",
    )
