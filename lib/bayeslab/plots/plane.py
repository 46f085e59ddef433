"""Pictures of classes with two features. Set both limits first."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from bayeslab.numerics.checks import Array
from bayeslab.numerics.density import Normal
from bayeslab.plots import marks, style
from bayeslab.plots.contours import Scores, grid_over, region_outlines
from bayeslab.theory.bayes import BayesClassifier

Outlines = Mapping[int, Path]
RADIUS = 2  # of every ellipse; at distance 1, the handles of a narrow class would cover one another
CIRCLE = np.array([np.cos(angles := np.linspace(0, 2 * np.pi, 61)), np.sin(angles)])
# Error density times the area in view, doubling from one shade to the next.
_ERROR_LEVELS = 0.08 * 2.0 ** np.arange(7)


def outlines(ax: Axes, scores: Scores, count: int = 72) -> Outlines:
    """Give the regions of a rule, given its `_scores`, traced on count × count cells."""
    return region_outlines(grid_over(ax, count), scores)


def regions(ax: Axes, found: Outlines, reject: int | None = None, **look: Any) -> None:
    """Tint each region in its class's colour. Decisions from `reject` on are no classes: grey."""
    for i, path in found.items():
        tint: dict[str, Any] = {"facecolor": style.tint(i)}
        if reject is not None and i >= reject:
            depth, hatch = style.action(i - reject)
            tint = {"facecolor": (style.REJECT, depth / 2), "edgecolor": style.REJECT}
            tint["hatch"] = hatch
        usual = {"gid": style.ANSWER, "label": f"region {i}", "zorder": 0.5}
        marks.shape(ax, path, **{**usual, **tint, **look})


def name_regions(ax: Axes, found: Outlines, names: Sequence[str]) -> None:
    """Write each region's name where it is farthest from its edges."""
    places = grid_over(ax, 30).points
    shares = (places - ax.viewLim.p0) / ax.viewLim.size
    for i, path in found.items():
        # A place is inside if an odd number of the region's outlines go round it.
        rings = [Path(ring).contains_points(places) for ring in path.to_polygons()]
        inside = np.sum(rings, axis=0) % 2 == 1
        if inside.any():
            room = cdist(shares[inside], shares[~inside]).min(axis=1, initial=1)
            room = np.minimum(room, 2 * (0.5 - np.abs(shares[inside] - 0.5)).min(axis=1))
            x, y = places[inside][room.argmax()]
            marks.label(ax, x, y, names[i], style="italic", gid=style.ANSWER)


def boundaries(ax: Axes, found: Outlines, **look: Any) -> None:
    """Draw the borders of the regions. With `**style.REFERENCE` they are dashed, for comparison."""
    paths = list(found.values())[:-1]
    if not paths:
        return
    border = Path.make_compound_path(*paths)
    if "linestyle" in look and len(paths) > 1:
        border = _without_repeats(paths)
    usual = {"gid": style.ANSWER, "zorder": 3, "fill": False, "joinstyle": "round"}
    marks.shape(ax, border, **{**usual, **style.BOUNDARY, **look})


def _without_repeats(paths: Sequence[Path]) -> Path:
    """Neighbours share a border, and two dashed lines on one border look solid."""
    parts = [paths[0]]
    for path in paths[1:]:
        vertices = np.asarray(path.vertices)
        earlier = np.concatenate([np.asarray(part.vertices) for part in parts])
        scale = np.ptp(np.vstack([vertices, earlier]), axis=0) / 1000 + 1e-300
        shared = np.isin(*((each / scale).round() @ [1, 1j] for each in (vertices, earlier)))
        codes = np.where(np.asarray(path.codes) == Path.MOVETO, Path.MOVETO, Path.LINETO)
        codes[shared & np.roll(shared, 1)] = Path.MOVETO
        parts.append(Path(vertices, codes))
    return Path.make_compound_path(*parts)


def error_levels(ax: Axes) -> Array:
    return _ERROR_LEVELS / abs(ax.viewLim.width * ax.viewLim.height)


def error_density(ax: Axes, truth: BayesClassifier, found: Outlines, losses: bool = False) -> None:
    """Shade Σ_{k≠i} P(ω_k) p(x|ω_k) inside each region i. Its integral is P_e.

    With `losses`, each class is weighted by λ_ki, and the integral is the risk.
    """
    grid = grid_over(ax, 48)
    weights = truth.costs(losses)
    joint = np.exp(np.maximum(truth.discriminants(grid.points), -600))
    levels = np.log(error_levels(ax))
    for i, region in found.items():
        # The log of a Gaussian is a parabola, which a coarse grid follows closely.
        log_density = np.log(joint @ weights[:, i] + 1e-300)
        shades = grid.above(log_density, levels[levels < log_density.max()])
        if shades:
            marks.shades(ax, shades, (style.INK, 0.09), region, label=f"error in {i}")


def ellipse(ax: Axes, density: Normal, k: int, **look: Any) -> None:
    """Draw the points at Mahalanobis distance `RADIUS` from the mean."""
    x, y = density.mean[:, None] + RADIUS * density.root @ CIRCLE
    usual = {"color": style.colour(k), "linestyle": style.dashes(k), "linewidth": 2, "zorder": 3.5}
    marks.curve(ax, x, y, **{**usual, **look})


def true_classes(ax: Axes, truth: BayesClassifier) -> None:
    """Draw thin ellipses, to stand behind a sample and the rule that was learnt from it."""
    for k, density in enumerate(truth.classes):
        ellipse(ax, density, k, linewidth=1.2, zorder=2.5)


def points(ax: Axes, X: Array, y: ArrayLike, size: float = 7, **look: Any) -> None:
    """Draw labelled points, with y in 0 … M − 1."""
    labels = np.asarray(y)
    for k in np.unique(labels):
        marks.dots(ax, X[labels == k, 0], X[labels == k, 1], int(k), size, **look)


def mistakes(ax: Axes, X: Array, size: float = 7, **look: Any) -> None:
    """Cross out misclassified points that were drawn at this size."""
    cross = {"marker": "x", "ms": size + 2, "mew": (size + 2) / 6.5, "color": style.INK}
    usual = {"linestyle": "none", "zorder": 5, "gid": style.ANSWER, "label": "wrong"}
    marks.curve(ax, X[:, 0], X[:, 1], **{**cross, **usual, **look})


def straight_line(ax: Axes, w: ArrayLike, w0: float, **look: Any) -> None:
    """Draw the line xᵀw + w₀ = 0, if there is one."""
    size, centre = ax.viewLim.size, ax.viewLim.get_points().mean(axis=0)
    normal = np.asarray(w) * size  # in view units, where the two axes are comparable
    if (length := np.hypot(*normal)) > 0:
        foot = -(centre @ np.asarray(w) + w0) / length * normal / length
        along = np.array([-normal[1], normal[0]]) / length
        x, y = (centre + size * np.array([foot - along, foot + along])).T
        marks.curve(ax, x, y, **{"gid": style.ANSWER, "zorder": 3, **style.BOUNDARY, **look})


def named_line(ax: Axes, w: Array, name: str, along: float, **look: Any) -> None:
    """Draw the line of w = (w₀, w₁, w₂), named at the share `along` of the way
    from its upper left.
    """
    straight_line(ax, w[1:], w[0], **look)
    free = int(abs(w[1]) > 0.5 * abs(w[2]))  # the coordinate that runs along the line
    if w[2 - free] == 0:
        return
    low, high = ax.viewLim.get_points()
    spots = np.linspace(low, high, 200)
    spots[:, 1 - free] = -(w[0] + w[1 + free] * spots[:, free]) / w[2 - free]
    direction = np.abs(w[:0:-1]) / np.hypot(*w[1:])
    room = (high - low) * (0.035 + 0.014 * len(name) * direction)
    spots = spots[((spots > low + room) & (spots < high - room)).all(axis=1)]
    if len(spots):
        x, y = spots[np.argsort(spots @ [1, -0.9])[round(along * (len(spots) - 1))]]
        # Along its own line, a name cannot be taken for that of a neighbour that it crosses.
        slope = 2 * round((np.degrees(np.arctan2(-w[1], w[2])) + 90) % 180 / 2) - 90
        text = {"color": look["color"], "gid": look.get("gid", style.ANSWER), "size": 11}
        marks.label(ax, x, y, name, rotation=slope, rotation_mode="anchor", **text)
