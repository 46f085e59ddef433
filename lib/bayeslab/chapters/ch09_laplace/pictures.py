"""Pictures of a posterior over weights, exact and by Laplace, and of what it predicts."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit, logit

from bayeslab.chapters.ch09_laplace.exact_posterior import ExactPosterior
from bayeslab.learning.laplace import LaplaceLogistic
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, probability, style
from bayeslab.plots.contours import Grid, grid_over
from bayeslab.theory.gaussian import Gaussian

EXACT: dict[str, Any] = {"color": style.dark(2), "linewidth": 2.2}
LAPLACE: dict[str, Any] = {"color": style.dark(3), "linewidth": 2.2, "linestyle": style.dashes(1)}
MAP: dict[str, Any] = {"color": style.INK, "linewidth": 2.2, "linestyle": style.dashes(2)}
SAMPLED: dict[str, Any] = {"color": style.dark(3), "linewidth": 0.8, "alpha": 0.45, "zorder": 2}
SHARES = np.array([0.5, 0.95])  # of the posterior, inside its two contours
_ANSWER: dict[str, Any] = {"gid": style.ANSWER}


def _name(ax: Axes, x: float, y: float, text: str, side: int, look: dict[str, Any]) -> None:
    align = "left" if side > 0 else "right"
    marks.label(ax, x, y, text, (7 * side, 3), ha=align, color=look["color"], **_ANSWER)


def _weights_in_view(ax: Axes, model: LaplaceLogistic) -> Array:
    """Give values of the one weight, 0 among them, and dense near the peak."""
    near = model.mean_[0] + model.root_[0, 0] * np.linspace(-5, 5, 81)
    return np.union1d(np.linspace(*ax.get_xlim(), 120), np.clip(np.r_[near, 0], *ax.get_xlim()))


def densities(ax: Axes, model: LaplaceLogistic, exact: ExactPosterior) -> None:
    """Draw both densities of one weight, on one scale whose top is 1, hatched where w < 0."""
    w, gaussian = _weights_in_view(ax, model), Gaussian(model.mean_, model.covariance_)
    heights = np.array([np.exp(exact.log_joint(w[:, None]) - exact.log_evidence), gaussian.pdf(w)])
    heights /= max(heights.max(), gaussian.pdf(model.mean_)[0])
    lean = 1 if model.mean_[0] >= 0 else -1  # the true posterior leans away from 0
    left, right = ax.get_xlim()
    for y, name, look, k, side in zip(
        heights, ("exact", "Laplace"), (EXACT, LAPLACE), (2, 3), (lean, -lean), strict=True
    ):
        marks.curve(ax, w, y, label=f"density {name}", **look, **_ANSWER)
        tail = marks.between(w[w <= 0], 0, y[w <= 0])
        marks.shape(ax, tail, label=f"negative {name}", **marks.hatched(k, 0.2), **_ANSWER)
        flank = np.flatnonzero(y >= 0.8 * y.max())[-1 if side > 0 else 0]
        x = np.clip(w[flank], left + (right - left) / 5, right - (right - left) / 5)
        _name(ax, x, y[flank], name, side, look)


def valleys(ax: Axes, model: LaplaceLogistic, exact: ExactPosterior) -> None:
    """Draw E(w) − E(ŵ), and the parabola with the same curvature at the bottom."""
    w = _weights_in_view(ax, model)[:, None]
    parabola = Gaussian(model.mean_, model.covariance_).squared_mahalanobis(w) / 2
    marks.curve(ax, w, exact.log_joint(model.mean_[None]) - exact.log_joint(w), **EXACT, **_ANSWER)
    marks.curve(ax, w, parabola, **LAPLACE, **_ANSWER)
    peak(ax, model.mean_[0], 0)


def peak(ax: Axes, x: float, y: float) -> None:
    marks.spot(ax, x, y, "MAP", marker="D", ms=6, color=style.INK, mec="white", zorder=5, **_ANSWER)


def contours(ax: Axes, model: LaplaceLogistic, exact: ExactPosterior) -> None:
    """For two weights, draw the regions that hold `SHARES` of the true posterior and of the
    Gaussian.
    """
    radii = np.sqrt(-2 * np.log(1 - SHARES))
    rings = [model.mean_[:, None] + radius * model.root_ @ plane.CIRCLE for radius in radii]
    x, y = np.hstack([rings[0], [[np.nan], [np.nan]], rings[1]])
    marks.curve(ax, x, y, label="ellipses", zorder=3, **LAPLACE, **_ANSWER)

    # A grid fitted to the posterior stays smooth however narrow that becomes.
    reach = 6 * np.sqrt(model.covariance_.diagonal())
    low, high = np.clip([model.mean_ - reach, model.mean_ + reach], *ax.viewLim.get_points())
    if (low < high).all():
        grid = Grid((low[0], high[0]), (low[1], high[1]), 36)
        regions = grid.above(exact.log_joint(grid.points), exact.levels(SHARES))
        marks.shades(ax, regions, (style.colour(2), 0.22), label="exact")
    peak(ax, *model.mean_)


def exact_predictive(ax: Axes, model: LaplaceLogistic, exact: ExactPosterior) -> None:
    """Shade the plane by the exact predictive probability, and draw the curve where it is ½."""
    grid = grid_over(ax, 20)
    log_odds = logit(exact.predict_proba(grid.points, rough=True)[:, 1].clip(1e-9, 1 - 1e-9))
    probability.bands(ax, lambda _: log_odds, 20)
    half = grid.above(log_odds, [0])[0]
    marks.shape(ax, half, fill=False, zorder=2.5, linestyle=style.dashes(3), **EXACT, **_ANSWER)
    if len(spots := np.asarray(half.vertices)):
        # Part of the way out, on the left, where neither the points nor other names usually are.
        off = np.abs(np.hypot(*spots.T) - 0.33 * ax.viewLim.width) + (spots[:, 0] > 0)
        x, y = spot = spots[off.argmin()]
        # Beside the curve, on the side away from the MAP line, which it must not seem to name.
        across = np.arctan2(*(np.copysign(1, spot @ model.coef_) * model.coef_)[::-1])
        aside = 24 * np.cos(across), 14 * np.sin(across)
        marks.label(ax, x, y, "exact", aside, size=11, color=EXACT["color"], **_ANSWER)


def draws(ax: Axes, W: Array) -> None:
    look = {"linestyle": "none", "marker": "o", "ms": 3.5, "color": SAMPLED["color"]}
    marks.curve(ax, W[:, 0], W[:, 1], label="draws", **look, **_ANSWER)
    marks.beyond(ax, W[:, 0], W[:, 1], color=SAMPLED["color"], **_ANSWER)


def boundaries(ax: Axes, W: Array) -> None:
    """Draw the line xᵀw = 0 of each row of W, as one artist."""
    along = W[:, ::-1] * [-1, 1] / np.hypot(*W.T)[:, None] * np.sum(ax.viewLim.size)
    ends = np.stack([-along, along, np.full_like(along, np.nan)], axis=1).reshape(-1, 2)
    marks.curve(ax, ends[:, 0], ends[:, 1], label="sampled", **SAMPLED, **_ANSWER)


def sigmoids(ax: Axes, x: Array, scores: Array) -> None:
    """Draw the curve s(score) over x for each row of `scores`, as one artist."""
    heights = np.c_[expit(scores), np.full(len(scores), np.nan)]
    across = np.tile(np.r_[x, np.nan], len(scores))
    marks.curve(ax, across, heights.ravel(), label="sampled", **SAMPLED, **_ANSWER)
