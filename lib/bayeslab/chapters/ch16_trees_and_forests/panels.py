"""What the chapter's labs and figures all draw: the plane, a rule on it, and a chart of errors."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path

from bayeslab.chapters.ch16_trees_and_forests.known_classes import bayes_error, training_set, truth
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, plane, style
from bayeslab.plots.contours import Grid, region_outlines
from bayeslab.plots.wording import percent

VIEW = (-3.5, 3.5), (-2.5, 2.5)
FEATURES = ("x₁", "x₂")
TRAINING: dict[str, Any] = {"color": style.dark(2), "linestyle": style.dashes(2), "linewidth": 1.6}
TRUE: dict[str, Any] = {"color": style.INK, "linestyle": "-", "linewidth": 1.8}
# Of a split that is being tried, or has just been added.
NEW_SPLIT: dict[str, Any] = {"color": style.dark(3), "linewidth": 2.6, "zorder": 5}


def points_panel(ax: Axes, title: str = "") -> Axes:
    plane_panel(ax, *VIEW).set(xticks=[-2, 0, 2], yticks=[-2, 0, 2], title=title)
    ax.yaxis.labelpad = ax.xaxis.labelpad = 0
    return ax


def error_panel(ax: Axes, low: float, high: float, xlabel: str) -> Axes:
    step = 0.05 if high - low < 0.2 else 0.1 if high - low < 0.45 else 0.2
    ax.set(yticks=np.arange(0, high, step), xlabel=xlabel, ylabel="error")
    ax.set_ylim(low - 0.06 * (high - low), high)
    ax.yaxis.set_major_formatter(lambda share, _: percent(share, 0))
    return ax


def rectangle(box: Any) -> Path:
    (left, right), (low, high) = in_view(box)
    return marks.polygon([left, right, right, left], [low, low, high, high])


def in_view(box: Any) -> Any:
    return np.clip(box, *np.transpose(VIEW)[:, :, None])


@cache
def _bayes_regions(classes: str) -> plane.Outlines:
    return region_outlines(Grid(*VIEW, 72), truth(classes).scores)


def bayes_boundary(ax: Axes, classes: str) -> None:
    plane.boundaries(ax, _bayes_regions(classes), gid=None, **style.REFERENCE)


def backdrop(ax: Axes, classes: str, sample: int, size: float = 4.5) -> None:
    bayes_boundary(ax, classes)
    plane.points(ax, *training_set(classes, sample), size, mew=0.3)


def rule(ax: Axes, regions: plane.Outlines, **look: Any) -> None:
    plane.regions(ax, regions, **look)
    plane.boundaries(ax, regions, linewidth=1.2, **look)


def cut(box: Any, feature: int, threshold: float) -> Any:
    """Give the x and the y of both ends of a split, inside its node's box."""
    ends = in_view(box)
    ends[feature] = threshold
    return ends


def error_curves(
    ax: Axes,
    classes: str,
    places: Array | Indices,
    curves: Mapping[str, tuple[Array, Mapping[str, Any]]],
) -> None:
    """Draw each named curve with its look, the Bayes error, and a key on the right."""
    marks.curve(ax, places[[0, -1]], [bayes_error(classes)] * 2, **style.REFERENCE)
    for name, (errors, look) in curves.items():
        marks.curve(ax, places, errors, gid=style.ANSWER, label=name, **look)
        marks.beyond(ax, places, errors, color=look["color"], gid=style.ANSWER)
    looks = {name: look for name, (_, look) in curves.items()}
    marks.legend(ax, looks | {"Bayes": style.REFERENCE}, (1, 1), 1.25)


def error_now(ax: Axes, place: float, error: float, look: Mapping[str, Any]) -> None:
    dot = {"marker": "o", "ms": 8, "mec": "white", "color": look["color"], "zorder": 4}
    marks.spot(ax, place, error, "", gid=style.ANSWER, **dot)
