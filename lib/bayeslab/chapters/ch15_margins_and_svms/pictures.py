"""A straight street, as the first lab, the figures and the problems draw it."""

import numpy as np
from matplotlib.axes import Axes

from bayeslab.chapters.ch15_margins_and_svms.streets import ROUNDING, Street
from bayeslab.lab_parts.points import Point
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, street, style
from bayeslab.plots.contours import grid_over

# James, Witten, Hastie and Tibshirani, An Introduction to Statistical Learning, exercise 9.3.
SEVEN: tuple[Point, ...] = (
    *((3, 4, 1), (2, 2, 1), (4, 4, 1), (1, 4, 1)),
    *((2, 1, 0), (4, 3, 0), (4, 1, 0)),
)


def lanes(ax: Axes, found: Street) -> None:
    """Draw the boundary and both edges. The street is left white, between two tinted sides."""
    grid = grid_over(ax, 4)  # the score is linear, so a few cells trace it exactly
    scores = grid.points @ found.w + found.w0
    sides = {k: grid.above(sign * scores, [1])[0] for k, sign in enumerate((-1, 1))}
    plane.regions(ax, {k: path for k, path in sides.items() if len(path)})
    street.edges(ax, grid, scores)
    plane.straight_line(ax, *found)


def street_between(ax: Axes, found: Street, X: Array, y: Array) -> None:
    """Draw the street, ring its support vectors, and join each one that intrudes to its edge."""
    lanes(ax, found)
    m = found.margins(X, y)
    street.rings(ax, X[m <= 1 + ROUNDING], 9)
    past = m < 1 - ROUNDING
    feet = X[past] + np.outer((y * (1 - m))[past], found.w) / (found.w @ found.w)
    strokes = np.stack([X[past], feet, np.full_like(feet, np.nan)], axis=1).reshape(-1, 2)
    marks.curve(ax, *strokes.T, color=style.GREY, linewidth=1, gid=style.ANSWER, label="slack")
    plane.mistakes(ax, X[m <= 0])
