"""Gaussians in the plane that follow both their sliders and the hand.

Every class has its own sliders, and the setting `editing` says whose are on show.
"""

from collections.abc import Mapping
from functools import lru_cache
from math import atan2, degrees, hypot
from typing import Any, NamedTuple

import ipywidgets as widgets
from matplotlib.axes import Axes

from bayeslab.live import handle, keep, slider
from bayeslab.plots import classes, style
from bayeslab.plots.plane import RADIUS
from bayeslab.theory.gaussian import Gaussian, covariance, semi_axes

VIEW = (-6.0, 6.0)


class Ellipse(NamedTuple):
    """This holds a class's mean, its spreads along and across its axis, and that axis's angle in
    degrees.
    """

    x: float
    y: float
    length: float = 1.0
    width: float = 1.0
    angle: float = 0.0

    @classmethod
    def read(cls, settings: Mapping[str, Any], k: int, shape_of: int | None = None) -> "Ellipse":
        return cls(*(settings[name] for name in names(k, shape_of)))

    def settings(self, k: int) -> dict[str, float]:
        return dict(zip(names(k), self, strict=True))


def names(k: int, shape_of: int | None = None) -> list[str]:
    """Give the settings of class k, which may borrow its covariance from class `shape_of`."""
    i, j = k + 1, (k if shape_of is None else shape_of) + 1
    return [f"mean{i}_x", f"mean{i}_y", f"length{j}", f"width{j}", f"angle{j}"]


def preset(*ellipses: Ellipse) -> dict[str, float]:
    return {name: v for k, each in enumerate(ellipses) for name, v in each.settings(k).items()}


def sliders(k: int, start: Ellipse) -> dict[str, widgets.Widget]:
    mean, cov = style.subscript("μ", k), style.subscript("Σ", k)
    controls = [
        slider(f"{mean} across", start.x, -5, 5, 0.1),
        slider(f"{mean} up", start.y, -5, 5, 0.1),
        slider(f"{cov} length", start.length, 0.4, 3, 0.05),
        slider(f"{cov} width", start.width, 0.4, 3, 0.05),
        slider(f"{cov} angle (°)", float(start.angle), -180, 180),
    ]
    return dict(zip(names(k), controls, strict=True))


@lru_cache(maxsize=32)
def gaussian(ellipse: Ellipse) -> Gaussian:
    return Gaussian(ellipse[:2], covariance(*ellipse[2:]))


def draw(ax: Axes, ellipse: Ellipse, k: int, editing: bool, shape_of: int | None = None) -> None:
    """Draw the class, with a handle on its mean. While it is being edited, its axes have handles
    too.
    """
    keep(ax, _outline, ellipse, k, editing)
    mean_x, mean_y, length, width, angle = names(k, shape_of)
    name, colour = style.subscript("ω", k), style.colour(k)

    def shift(x: float, y: float) -> dict[str, float]:
        return {"editing": k + 1, mean_x: x, mean_y: y}

    def stretch(x: float, y: float) -> dict[str, float]:
        dx, dy = x - ellipse.x, y - ellipse.y
        return {length: hypot(dx, dy) / RADIUS, angle: degrees(atan2(dy, dx))}

    def widen(x: float, y: float) -> dict[str, float]:
        dx, dy = x - ellipse.x, y - ellipse.y
        return {width: hypot(dx, dy) / RADIUS, angle: degrees(atan2(-dx, dy))}

    handle(ax, ellipse.x, ellipse.y, f"mean of {name}", shift, color=colour)
    if editing:
        along, across = gaussian(ellipse).mean + RADIUS * semi_axes(*ellipse[2:])
        handle(ax, along[0], along[1], f"length of {name}", stretch, color=colour)
        handle(ax, across[0], across[1], f"width of {name}", widen, color=colour)


def _outline(ax: Axes, ellipse: Ellipse, k: int, editing: bool) -> None:
    spokes = semi_axes(*ellipse[2:]) if editing else None
    classes.named_ellipse(ax, gaussian(ellipse), k, spokes)
