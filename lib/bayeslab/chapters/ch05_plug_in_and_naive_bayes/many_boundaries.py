"""The boundaries of many rules at once, as one faint line."""

from collections.abc import Callable
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes

from bayeslab import kernels
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, style
from bayeslab.plots.contours import grid_over


def boundaries(ax: Axes, log_odds: Callable[[Array], Array], count: int = 36) -> None:
    """`log_odds` gives one row of values for each rule. Each boundary is where its row is 0."""
    grid = grid_over(ax, count)
    sheets = log_odds(grid.points).reshape(-1, len(grid.y), len(grid.x))
    # The rules' grids, stacked with a blank row after each, are traced in one call.
    stack = np.pad(sheets, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan)
    tracer = contour_generator(z=stack.reshape(-1, len(grid.x)), line_type="ChunkCombinedNan")
    found: Any = tracer.lines(0)
    if (cells := found[0][0]) is not None:
        cells[:, 1] -= (cells[:, 1] + 0.5) // stack.shape[1] * stack.shape[1]
        x, y = (grid.points[0] + cells * grid.cell).T
        look: dict[str, Any] = {"color": (style.INK, 0.38), "linewidth": 0.6, "zorder": 2}
        marks.curve(ax, x, y, gid=style.ANSWER, label="cloud", **look)


def log_odds(sets: Array, y: Indices, points: Array, naive: bool) -> Array:
    """Give ln P(ω₂|x)/P(ω₁|x) at `points`, as QDA or GaussianNB fitted to each set would give it.

    `sets` is (R, n, 2), all with the labels y in {0, 1}. The result is (R, len(points)).
    """
    u, v = points.T
    powers = np.array([u * u, 2 * u * v, v * v, u, v, np.ones(len(u))])
    shares, found = kernels.class_priors(y), []
    for X in sets:
        each = [kernels.mean_and_covariance(X[y == k]) for k in range(2)]
        means, covs = map(np.array, zip(*each, strict=True))
        terms = kernels.qda_terms(means, covs * np.eye(2) if naive else covs, shares)
        A, w, w0 = (second - first for first, second in terms)
        found.append([A[0, 0], A[0, 1], A[1, 1], *w, w0])
    return np.array(found) @ powers
