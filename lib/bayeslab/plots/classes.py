"""Pictures that keep several classes apart: names, ellipses, posterior bars, the total density."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, style
from bayeslab.theory.gaussian import Gaussian


def name_peaks(
    ax: Axes, peaks: Sequence[tuple[float, float]], names: Sequence[str], bold: int | None = None
) -> None:
    """Draw each class's name over its peak, stepping aside where an earlier name is in the way."""
    (left, right), height = ax.get_xlim(), ax.viewLim.height / 12
    letter = (right - left) / ax.bbox.width * 10.5
    placed: list[tuple[float, float, float]] = []
    for k, ((x, y), name) in enumerate(zip(peaks, names, strict=False)):
        if marks.beyond(ax, [x], [y], name, color=style.dark(k)):
            continue
        y, half = min(y + height, ax.get_ylim()[1] - height / 2), letter * (len(name) + 1) / 2
        tries = np.clip(
            x + letter * np.outer(range(40), [1, -1]).ravel(), left + half, right - half
        )
        clear = (
            u
            for u in tries
            if all(abs(u - v) > half + h or abs(y - w) > height for v, w, h in placed)
        )
        placed.append((next(clear, x), y, half))
        weight = "bold" if k == bold else "normal"
        marks.label(ax, placed[-1][0], y, name, color=style.dark(k), weight=weight)


def named_ellipse(ax: Axes, density: Gaussian, k: int, spokes: Array | None = None) -> None:
    """Draw class k's ellipse, mean and name. `spokes` are its semi-axes at distance 1, as rows."""
    plane.ellipse(ax, density, k, linewidth=1.5 if spokes is None else 2.4)
    away = np.array([0.0, -1.0])
    if spokes is not None:
        x, y = (density.mean + plane.RADIUS * np.array([spokes[0], (0, 0), spokes[1]])).T
        marks.curve(ax, x, y, color=style.colour(k), linewidth=1, zorder=3.5)
        away = -(spokes / np.hypot(*spokes.T)[:, None]).sum(axis=0) / np.sqrt(2)
    x, y = density.mean
    marks.dots(ax, [x], [y], k)
    marks.label(ax, x, y, style.subscript("ω", k), tuple(17 * away), color=style.dark(k))


def posterior_bars(ax: Axes, posteriors: Array) -> None:
    """Draw one bar for each class, at y = 0, 1, …, with the longest outlined."""
    for k, share in enumerate(posteriors):
        bar = marks.between([0, share], k - 0.25, k + 0.25)
        look = marks.hatched(k) | {"linewidth": 2 if k == posteriors.argmax() else 0.6}
        marks.shape(ax, bar, gid=style.ANSWER, label=f"posterior {k}", **look)


def name_clouds(ax: Axes, X: Array, densities: Sequence[Gaussian], names: Sequence[str]) -> None:
    """Draw each name just outside its class's ellipse, where the points X leave the most room."""
    corner, size = ax.viewLim.p0, ax.viewLim.size
    half_a_name = np.array([0.1, 0.035])  # as a share of the Axes
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    taken = (X - corner) / size
    for k, (density, name) in enumerate(zip(densities, names, strict=True)):
        ring = (density.mean + 2.1 * circle @ density.root.T - corner) / size
        outwards = np.linalg.solve(density.root.T, circle.T).T * size
        places = ring + half_a_name * outwards / np.hypot(*outwards.T)[:, None]
        places = np.clip(places, half_a_name, 1 - half_a_name)
        crowding = (np.abs(places[:, None] - taken) < 1.2 * half_a_name).all(axis=2).sum(axis=1)
        others = [other for other in densities if other is not density]
        remoteness = np.min([g.squared_mahalanobis(corner + places * size) for g in others], axis=0)
        place = places[np.argmax(np.sqrt(remoteness) - crowding / 2)]
        taken = np.vstack([taken, np.linspace(place - half_a_name, place + half_a_name, 50)])
        x, y = corner + place * size
        marks.label(ax, x, y, name, color=style.dark(k), weight="bold")
