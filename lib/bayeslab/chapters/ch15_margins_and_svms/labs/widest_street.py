"""Points to drag, and the widest street between their classes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab import kernels
from bayeslab.chapters.ch15_margins_and_svms import blobs, pictures, streets
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.lab_parts.points import ONE_CLASS, OWN_POINTS, Point, arrays, fit_points
from bayeslab.live import ImpossibleSetting, Points, Readout, keep, lab, log_slider, toggle
from bayeslab.plots import plane, style
from bayeslab.plots.wording import number, numbers, percent, significant

_VIEW = ((-0.7, 5.7), (-0.7, 5.7))
_SEVEN = pictures.SEVEN
_STRAY = {"truth": True, "points": (*blobs.SAMPLE, (2.2, 2.8, 0))}
_NO_LINE = (
    "No line separates these points, so there is no empty street. Move a point, or tick "
    "“soft margin”."
)


def _panel(figure: Figure) -> Axes:
    return plane_panel(figure.subplots(), *_VIEW)


def _bayes(ax: Axes) -> None:
    plane.boundaries(ax, plane.outlines(ax, blobs.TRUTH.scores, 8), gid=None, **style.REFERENCE)


@lab(
    "The widest street",
    presets={
        "Seven points": {},
        "Far point moved": {"points": (*_SEVEN[:3], (0, 5, 1), *_SEVEN[4:])},
        "Near point moved": {"points": (_SEVEN[0], (1, 0.5, 1), *_SEVEN[2:])},
        "A sample": {"truth": True, "points": blobs.SAMPLE},
        "One stray point": _STRAY,
        "Soft street": _STRAY | {"soft": True},
        "No line": {"truth": True, "points": (*blobs.SAMPLE, (3.9, 2.6, 0)), "soft": True},
    },
    panels=_panel,
    size=(520, 420),
    hidden=lambda settings: {"truth"} if settings["soft"] else {"truth", "C"},
    implied=OWN_POINTS,
    repeatable=True,
    reuse_axes=True,
)
def widest_street(
    ax: Axes,
    soft: bool = toggle("soft margin"),
    C: float = log_slider("C", 1.0, (-2, 3), 0.1),
    truth: bool = toggle("true classes known"),  # only a preset sets it, with its points
    points: tuple[Point, ...] = Points(_SEVEN),
) -> Readout:
    """Points of two classes that can be dragged, and the widest street between them. Its middle
    line is the boundary, its edges are dotted, and the support vectors have rings. With a soft
    margin, a thin line joins each point that is past its own edge to that edge.
    """
    X, classes = arrays(points)
    fit_points(ax, X, _VIEW)
    if truth:
        keep(ax, _bayes)
    plane.points(ax, X, classes)
    if len(set(classes)) < 2:
        raise ImpossibleSetting(ONE_CLASS)
    y = 2.0 * classes - 1
    if (found := streets.soft(X, y, C) if soft else streets.hard(X, y)) is None:
        raise ImpossibleSetting(_NO_LINE)
    if np.ptp(X @ found.w) < streets.ROUNDING:
        raise ImpossibleSetting(
            "The best weights are w = 0, or very nearly, so every point gets the same score and "
            "there is no street. Move a point, or add one."
        )

    pictures.street_between(ax, found, X, y)
    m = kernels.margins(np.r_[found.w0, found.w], kernels.with_ones(X), y)
    shown: dict[str, Any] = {
        "half-width 1/‖w‖": significant(1 / np.hypot(*found.w), 3),
        "support vectors": f"{(m <= 1 + streets.ROUNDING).sum()} of {len(y)}",
        "w₀, w₁, w₂": numbers([found.w0, *found.w], 2),
    }
    caption = "Solid: the boundary. Dotted: the street's edges. Black rings: support vectors."
    if soft:
        shown["total hinge loss"] = number(np.maximum(0, 1 - m).sum(), 2)
        caption += " Thin lines: how far a point is past its edge."
    if truth:
        shown["true error"] = percent(blobs.true_error(*found), 1)
        shown["Bayes error"] = lambda: percent(blobs.TRUTH.error(), 1)
        caption += " Dashed: Bayes."
    return Readout(shown, caption)
