"""Points that the reader places, as arrays and in view."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayeslab.live import steady_view
from bayeslab.live.controls import Point as Point
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import problem

# Points that are passed to a lab do not come from its own classes.
OWN_POINTS = {"points": {"truth": False}}


UNKNOWN = "unknown"


ONE_CLASS = "A fit needs points of both classes. Choose a class, and click in the figure."


def fit_points(ax: Axes, X: Array, usual: Any) -> Array:
    """Keep the `usual` limits of each axis while the points suit them, and else fit the points."""
    view = usual = np.array(usual, dtype=float)
    X, spans = X[:, : len(usual)], np.ptp(usual, axis=1)
    tiny = len(np.unique(X, axis=0)) > 4 and (np.ptp(X, axis=0) < spans / 20).all()
    if tiny or (usual[:, 0] > X).any() or (usual[:, 1] < X).any():
        view = problem.padded(X, 0.12)
        if ax.get_aspect() == 1:  # one scale for both features
            view = (
                view.mean(axis=1)[:, None]
                + np.outer(spans, [-0.5, 0.5]) * (np.ptp(view, axis=1) / spans).max()
            )
    view = np.array(steady_view(ax, tuple(map(tuple, view.tolist()))))
    if tuple(view[0]) != ax.get_xlim():
        ax.set_xlim(view[0])
    if len(view) == 2 and tuple(view[1]) != ax.get_ylim():
        ax.set_ylim(view[1])
    return view


def arrays(points: Sequence[Point]) -> tuple[Array, Indices]:
    """Give the value of a `Points` control as X and y."""
    table = np.reshape(points, (-1, 3))
    return table[:, :2], table[:, 2].astype(np.intp)
