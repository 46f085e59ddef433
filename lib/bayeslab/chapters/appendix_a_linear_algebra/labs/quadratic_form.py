"""A symmetric matrix, seen through its quadratic form and its eigenvectors."""

from math import atan2, degrees
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.lab_parts.panels import plane_panel
from bayeslab.live import Readout, Table, handle, keep, lab, slider
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, style
from bayeslab.plots.wording import given, number, numbers, significant

_VIEW = (-3.2, 3.2)
_ANGLES = np.linspace(0, 360, 721)
_UNITS = np.array([np.cos(np.radians(_ANGLES)), np.sin(np.radians(_ANGLES))])
# By the signs of the smaller and the larger eigenvalue.
_SHAPES = {
    (1, 1): "a bowl: A is positive definite",
    (0, 1): "a trough: A is positive semidefinite, and singular",
    (-1, 1): "a saddle: A is indefinite",
    (-1, 0): "a ridge: A is negative semidefinite, and singular",
    (-1, -1): "a dome: A is negative definite",
    (0, 0): "zero everywhere",
}


def _panels(figure: Figure) -> Any:
    main, side = figure.subplots(1, 2, width_ratios=[1.7, 1])
    side.set(xlim=(0, 360), ylim=(-4.6, 4.6), xticks=[0, 180, 360], box_aspect=1.6)
    side.set(xlabel="angle of x (°)", title="xᵀAx")
    return plane_panel(main, _VIEW, _VIEW), side


def _round_the_circle(a: float, b: float, c: float) -> Array:
    return (_UNITS * (np.array([[a, b], [b, c]]) @ _UNITS)).sum(axis=0)


def _contours(ax: Axes, a: float, b: float, c: float) -> None:
    """Along each ray the form grows as r², which gives the r at which it reaches a level."""
    heights = _round_the_circle(a, b, c)
    marks.curve(ax, *plane.CIRCLE, **style.PROBE)
    for level in (1, 4, -1, -4):
        k = int(level < 0)
        squares = level / np.where(heights / level > 1e-4, heights, np.nan)
        x, y = np.sqrt(squares) * _UNITS
        if np.isfinite(x).any():
            marks.curve(ax, x, y, color=style.colour(k), linestyle=style.dashes(k), linewidth=1.5)


def _arrow(ax: Axes, tip: Array, name: str, side: int, colour: str) -> None:
    """Its name stands to one `side`, so that two arrows that line up can both be read."""
    length = np.hypot(*tip)
    along = tip / length if length > 1e-9 else np.array([1.0, 0.0])
    across, head = np.array([-along[1], along[0]]), min(0.22, length)
    barbs = tip - head * along + np.outer([0.4, -0.4], head * across)
    x, y = np.array([(0, 0), tip, barbs[0], tip, barbs[1]]).T
    marks.curve(ax, x, y, color=colour, linewidth=2.4, zorder=5)
    if not marks.beyond(ax, tip[:1], tip[1:], name, color=colour):
        marks.label(
            ax, tip[0], tip[1], name, tuple(18 * side * across), color=colour, weight="bold"
        )


@lab(
    "A quadratic form",
    presets={
        "Bowl": {},
        "Eigenvector": {"angle": 45},
        "Trough": {"b": 1},
        "Saddle": {"b": 1.5},
        "Diagonal": {"a": 2, "b": 0, "c": 0.5, "angle": 45},
    },
    panels=_panels,
    size=(660, 420),
    repeatable=True,
    reuse_axes=True,
)
def quadratic_form(
    axes: Any,
    b: float = slider("b = A₁₂ = A₂₁", 0.5, -2, 2, 0.05),
    a: float = slider("a = A₁₁", 1.0, -2, 2, 0.05),
    c: float = slider("c = A₂₂", 1.0, -2, 2, 0.05),
    angle: float = slider("angle of x (°)", 90.0, 0, 360),
) -> Readout:
    """The contours of the quadratic form of a symmetric 2 × 2 matrix A, with its eigenvectors as
    grey lines, a unit vector x to drag, and the vector Ax. Beside them, the form against the
    direction of x, which swings between the two eigenvalues.
    """
    main, side = axes
    A = np.array([[a, b], [b, c]], dtype=float)
    x = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    values, vectors = np.linalg.eigh(A)
    values[np.abs(values) <= 1e-12 * np.abs(values).max()] = 0
    equal = a == c and b == 0

    keep(main, _contours, a, b, c)
    for v in [] if equal else vectors.T:
        plane.straight_line(main, v, 0, color=style.GREY, linewidth=1, zorder=2, gid=style.ANSWER)
    _arrow(main, A @ x, "Ax", -1, style.dark(2))
    _arrow(main, x, "x", 1, style.INK)
    handle(main, x[0], x[1], "x", lambda u, v: {"angle": degrees(atan2(v, u)) % 360})

    marks.curve(side, [0, 360], [0, 0], color=style.INK, linewidth=0.6)
    for value, name, lift in zip(values, ["smaller λ", "larger λ"], [-9, 9], strict=True):
        marks.curve(side, [0, 360], [value] * 2, gid=style.ANSWER, **style.PROBE)
        marks.label(side, 355, value, name, (0, lift), ha="right", size=11, gid=style.ANSWER)
    marks.curve(side, _ANGLES, _round_the_circle(a, b, c), color=style.colour(0), gid=style.ANSWER)
    marks.spot(side, angle, x @ A @ x, "x", marker="o", ms=8, color=style.INK, zorder=6)

    directions = np.degrees(np.arctan2(vectors[1], vectors[0])).round(1) % 180
    return Readout(
        {
            "xᵀAx": number(x @ A @ x, 2),
            "eigenvalues λ": ", ".join(significant(value) for value in values),
            "their directions (°)": "any" if equal else numbers(directions, 1),
            "determinant": significant(values.prod()),
        },
        caption=(
            f"The form is {_SHAPES[tuple(np.sign(values))]}.\n"
            "Contours: solid at 1 and 4, dashed at −1 and −4. Grey lines: the eigenvectors."
        ),
        table=Table("A", ["x₁", "x₂"], ["x₁", "x₂"], [[given(v) for v in row] for row in A]),
    )
