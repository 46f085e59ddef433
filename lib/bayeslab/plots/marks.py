"""Lines, areas, dots and labels, several times cheaper than `plot` and `fill_between`.

They leave the axis limits alone, which also keeps the axes still during a drag.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import BboxTransformTo, ScaledTranslation
from numpy.typing import ArrayLike

from bayeslab.plots import style
from bayeslab.plots._deferred import DeferredLine, DeferredShape, DeferredText

_LABEL = {"ha": "center", "va": "center", "clip_on": False, "parse_math": False}


def curve(ax: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> Artist:
    return DeferredLine(ax, Path(np.column_stack([x, y])), look).added()


def uprights(ax: Axes, x: ArrayLike, **look: Any) -> Artist:
    """Draw vertical lines of the Axes' full height, as one artist."""
    places = np.atleast_1d(x)
    heights = np.tile([0, 1, np.nan], len(places))
    return curve(ax, np.repeat(places, 3), heights, transform=ax.get_xaxis_transform(), **look)


def shape(ax: Axes, path: Path, **look: Any) -> Artist:
    """Draw a filled path, with no outline unless `linewidth` asks for one."""
    return DeferredShape(ax, path, {"linewidth": 0, **look}).added()


class Shades(Artist):
    """These are nested outlines filled with one translucent colour, so that the
    innermost is darkest.
    """

    zorder = 0.7

    def __init__(self, paths: Sequence[Path], colour: Any) -> None:
        super().__init__()
        self.paths, self._colour = paths, to_rgba(colour)

    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        gc, transform = renderer.new_gc(), self.get_transform()
        gc.set_linewidth(0)
        gc.set_clip_rectangle(self.get_clip_box())
        gc.set_clip_path(self.get_clip_path())
        paths = [path for path in self.paths if len(path)]
        if hasattr(renderer, "draw_shades"):
            renderer.draw_shades(gc, paths, transform, self._colour)
        else:
            for path in paths:
                renderer.draw_path(gc, path, transform, self._colour)
        gc.restore()


def shades(
    ax: Axes, paths: Sequence[Path], colour: Any, within: Path | None = None, **look: Any
) -> Shades:
    """Draw filled contours from `Grid.above`, cut to the outline `within`. They are an answer."""
    artist = Shades(paths, colour)
    artist.update({"gid": style.ANSWER, **look})
    artist.set_clip_box(ax.bbox)
    if within is not None:
        artist.set_clip_path(within, ax.transData)  # first, or `add_artist` slowly makes its own
    ax.add_artist(artist)
    return artist


def polygon(x: ArrayLike, y: ArrayLike) -> Path:
    corners = np.column_stack([x, y])
    return Path(np.vstack([corners, corners[:1]]), closed=True)


def between(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> Path:
    """Give the outline of the area between two curves."""
    x, low, high = np.broadcast_arrays(x, low, high)
    return polygon(np.concatenate([x, x[::-1]]), np.concatenate([high, low[::-1]]))


def hatched(k: int, alpha: float = 0.3) -> dict[str, Any]:
    """Give the look of an area that belongs to class k."""
    colour = style.colour(k)
    return {"facecolor": (colour, alpha), "edgecolor": colour, "hatch": style.hatch(k)}


def dots(ax: Axes, x: ArrayLike, y: ArrayLike, k: int, size: float = 7, **look: Any) -> Artist:
    """Draw points of class k."""
    size *= 1.25 if style.marker(k) in "^v<>*" else 1  # these look smaller than they are
    usual = {"marker": style.marker(k), "color": style.colour(k), "mec": "white", "mew": 0.6}
    if look.get("clip_on", True):
        beyond(ax, x, y, color=style.colour(k), gid=look.get("gid"))
    return curve(ax, x, y, **{"linestyle": "none", "ms": size, "zorder": 4, **usual, **look})


def beyond(ax: Axes, x: ArrayLike, y: ArrayLike, name: str = "", **look: Any) -> bool:
    """Announce points that are off the chart, by an open arrowhead at its edge. Were there any?"""
    points, (low, high) = np.column_stack([x, y]), np.sort(ax.viewLim.get_points(), axis=0)
    outside = points[((points < low) | (points > high)).any(axis=1)]
    if not len(outside):
        return False
    shares = (ax.transScale + ax.transLimits).transform(outside)
    ways = np.c_[-shares, shares - 1].argmax(axis=1)
    look = {"color": style.INK, "transform": ax.transAxes, **look}
    heads = {"linestyle": "none", "ms": 9, "mfc": "white", "mew": 1.4, "zorder": 7}
    for way in np.unique(ways):
        u, v = shares[ways == way].clip(0.02, 0.98).T
        curve(ax, u, v, marker="<v>^"[way], clip_on=False, label="beyond", **heads, **look)
    if name:
        side, lift = (1 if u[0] < 0.5 else -1), (0 if 0.1 < v[0] < 0.9 else 6 - 12 * v[0])
        align = "left" if side > 0 else "right"
        label(ax, u[0], v[0], name, (9 * side, lift), ha=align, size=11, **look)
    return True


def spot(ax: Axes, x: float, y: float, name: str, **look: Any) -> None:
    """Draw one marker. If it is off the chart, an arrowhead with `name` points to it instead."""
    if not beyond(ax, [x], [y], name, color=look.get("color", style.INK), gid=look.get("gid")):
        curve(ax, [x], [y], clip_on=False, **look)


def label(
    ax: Axes,
    x: float,
    y: float,
    text: str,
    offset: tuple[float, float] = (0, 0),
    halo: bool = True,
    **look: Any,
) -> Artist:
    """Draw plain text, never mathtext, `offset` points from (x, y).

    A white halo clears lines away.
    """
    return DeferredText(ax, (x, y), text, offset, halo, {**_LABEL, **look}).added()


def excess_height(ax: Axes, x: float, least: float, reached: float) -> None:
    """Draw a bar from the least possible value up to the one reached."""
    look = {"color": (style.INK, 0.62), "linewidth": 5, "solid_capstyle": "butt"}
    curve(ax, [x, x], [least, reached], label="gap", gid=style.ANSWER, **look)


def legend(
    ax: Axes,
    looks: Mapping[str, Mapping[str, Any]],
    corner: tuple[float, float],
    left: float = 0,
    **both: Any,
) -> None:
    """List a sample of each curve's look beside its name, for curves that cross or coincide.

    The list begins `left` inches to the left of `corner`, which is in shares of the Axes. `both`
    applies to the samples and to the names.
    """
    inches = ax.figure.dpi_scale_trans + ScaledTranslation(*corner, BboxTransformTo(ax.bbox))
    for row, (name, look) in enumerate(looks.items()):
        height, marked = -0.12 - 0.22 * row, {"markevery": [1]} if look.get("marker") else {}
        sample = np.array([0, 0.2, 0.4]) - left
        curve(ax, sample, [height] * 3, transform=inches, **look, **marked, **both)
        label(ax, 0.47 - left, height, name, ha="left", size=11, transform=inches, **both)
