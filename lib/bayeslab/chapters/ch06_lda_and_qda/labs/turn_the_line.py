"""Fisher's criterion: how far apart two classes look along one direction."""

from functools import lru_cache
from math import atan, atan2, degrees
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab import kernels
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.live import Readout, handle, keep, lab, slider
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, style
from bayeslab.plots.wording import number

_EACH, _HANDLE, _VIEW = 40, 3.3, (-3.8, 3.8)
_LABELS = np.repeat([0, 1], _EACH)
_MEANS = np.array([[-1.0, 0.0], [1.0, 0.0]])
_EDGES, _TALLEST = np.linspace(-4.4, 4.4, 23), 24
_ANGLES = np.linspace(-90, 90, 181)


@lru_cache(maxsize=4)
def _points(correlation: float) -> Array:
    """Each class has exactly its mean, variances of 1 and this correlation."""
    root = np.linalg.cholesky(_covariance(correlation))
    clouds = []
    for mean, cloud in zip(
        _MEANS, np.random.default_rng(3).normal(size=(2, _EACH, 2)), strict=True
    ):
        white = np.linalg.qr(cloud - cloud.mean(axis=0))[0] * np.sqrt(_EACH)
        clouds.append(mean + white @ root.T)
    return np.vstack(clouds)


def _unit(angle: Any) -> Array:
    return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])


def _covariance(correlation: float) -> Array:
    return np.array([[1, correlation], [correlation, 1]])


def _panels(figure: Figure) -> Any:
    axes = figure.subplot_mosaic("PH;PJ", width_ratios=[1.6, 1])
    axes["H"].set(xlim=_EDGES[[0, -1]], ylim=(-_TALLEST, _TALLEST), yticks=[])
    axes["H"].set(xticks=[-4, -2, 0, 2, 4], xlabel="position along w")
    axes["H"].spines["left"].set_visible(False)
    axes["J"].set(xlim=(-90, 90), ylim=(0, 24), xticks=[-90, -45, 0, 45, 90])
    axes["J"].set(xlabel="angle of w (°)", ylabel="criterion J")
    return plane_panel(axes["P"], _VIEW, _VIEW), axes["H"], axes["J"]


def _classes(ax: Axes, correlation: float) -> None:
    plane.points(ax, _points(correlation), _LABELS, 5.5)
    for k, (x, y) in enumerate(_MEANS):
        marks.dots(ax, [x], [y], k, 11, mec=style.INK, mew=1.5, zorder=6)


def _ratios(ax: Axes, correlation: float) -> None:
    ratios = kernels.fisher_ratio(_unit(_ANGLES).T, _MEANS, _covariance(correlation))
    marks.curve(ax, _ANGLES, ratios, color=style.GREY, gid=style.ANSWER)


def _shadows(main: Axes, side: Axes, X: Array, w: Array) -> None:
    """Draw each point dropped on to the line, and the two histograms of where they land."""
    for k, rows in enumerate(np.split(X, 2)):
        feet, way = np.outer(rows @ w, w), 1 - 2 * k
        x, y = np.stack([rows, feet, np.full_like(rows, np.nan)], axis=1).reshape(-1, 2).T
        marks.curve(main, x, y, color=style.colour(k), linewidth=0.5, alpha=0.35, zorder=1)
        marks.dots(main, feet[:, 0], feet[:, 1], k, 3.5, mew=0)
        counts = way * np.histogram(rows @ w, _EDGES)[0]
        bars = marks.between(np.repeat(_EDGES, 2)[1:-1], 0, np.repeat(counts, 2))
        marks.shape(side, bars, linewidth=1, **marks.hatched(k))
        marks.label(side, -3.6 * way, 17 * way, style.subscript("ω", k), color=style.dark(k))
    marks.uprights(side, 0, **style.PROBE)


@lab(
    "Turn the line",
    presets={
        "Through the means": {},
        "Narrowest": {"angle": -45},
        "Fisher's direction": {"angle": round(-degrees(atan(0.8)), 1)},
        "Round classes": {"correlation": 0},
    },
    panels=_panels,
    size=(680, 430),
    repeatable=True,
    reuse_axes=True,
)
def turn_the_line(
    axes: Any,
    angle: float = slider("angle of w (°)", 0.0, -90, 90),
    correlation: float = slider("correlation", 0.8, -0.9, 0.9, 0.05),
) -> Readout:
    """Two classes of points in the plane, and a line to turn, on which every point is projected.
    Beside them, a histogram of each class's projections, and Fisher's criterion against the
    direction of the line.
    """
    main, side, below = axes
    X, w = _points(correlation), _unit(angle)
    gap, spread = kernels.projection(w, _MEANS[1] - _MEANS[0], _covariance(correlation))
    ratio = float(kernels.fisher_ratio(w, _MEANS, _covariance(correlation)))

    keep(main, _classes, correlation)
    plane.straight_line(main, [-w[1], w[0]], 0, linewidth=1.2, gid=None)
    _shadows(main, side, X, w)
    x, y = _HANDLE * w
    marks.label(main, x, y, "w", (-16 * w[1], 16 * w[0]), weight="bold")
    handle(main, x, y, "direction w", lambda u, v: {"angle": degrees(atan2(v, max(u, 0)))})

    keep(below, _ratios, correlation)
    marks.spot(below, angle, ratio, "J", marker="o", ms=8, color=style.INK, zorder=6)
    wrong = np.count_nonzero((X @ w > 0) != _LABELS)
    return Readout(
        {
            "J = (gap / spread)²": number(ratio, 2),
            "gap between the means": number(gap, 2),
            "spread within a class": number(spread, 2),
            "on the wrong side": f"{wrong} of {len(X)}",
        },
        caption=(
            "Drag the ring to turn the line. The two large marks are the means.\n"
            "The histograms count the projections. The dotted line is the threshold.\n"
            "The spread is the standard deviation of one class's projections."
        ),
    )
