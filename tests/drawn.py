"""Reading a lab's picture back, to hold it against the mathematics."""

import numpy as np
from matplotlib.path import Path

from bayeslab.live.layers import artists_of
from bayeslab.plots.plane import error_levels


def panel(lab, index=0):
    return lab._figure.panel(index)


def labelled(ax, prefix):
    """The artists whose label starts so, by the rest of their label."""
    named = [(str(artist.get_label()).lstrip("_"), artist) for artist in artists_of(ax)]
    return {name[len(prefix) :].strip(): a for name, a in named if name.startswith(prefix)}


def area(path):
    """By the shoelace formula; a hole runs the other way round and counts against."""
    rings = [ring.T for ring in path.to_polygons()]
    return abs(sum(x @ np.roll(y, -1) - y @ np.roll(x, -1) for x, y in rings)) / 2


def shaded_area(ax, prefix="error"):
    paths = [patch.get_path() for patch in labelled(ax, prefix).values()]
    return sum(area(Path(ring)) for path in paths for ring in _rings(path))


def _rings(path):
    starts = np.flatnonzero(path.codes == Path.MOVETO)[1:]
    return np.split(path.vertices, starts)


def inside(path, points):
    crossings = sum(Path(ring).contains_points(points).astype(int) for ring in _rings(path))
    return crossings % 2 == 1


def region_at(ax, points):
    """The class whose tint covers each point of the plane, or each x of the strip; else −1."""
    points = np.asarray(points, dtype=float)
    if points.ndim == 1:
        points = np.c_[points, np.full(len(points), 0.05)]
    found = np.full(len(points), -1)
    for artist in artists_of(ax):
        if (name := str(artist.get_label()).lstrip("_")).startswith("region "):
            found[inside(artist.get_path(), points)] = int(name.split()[1])
    return found


def points_in_view(ax, n=2000, seed=0):
    low, high = ax.viewLim.get_points()
    return np.random.default_rng(seed).uniform(low, high, (n, 2))


def error_shading_bounds(ax, points):
    """The least and most error density that the shade at each point stands for."""
    count = np.zeros(len(points), dtype=int)
    regions = region_at(ax, points)
    for i, shades in labelled(ax, "error in").items():
        for path in filter(len, shades.paths):
            count += inside(path, points) & (regions == int(i))
    levels = np.r_[0, error_levels(ax), np.inf]
    return levels[count], levels[count + 1]


def as_number(text):
    """A number as a lab prints it; a percentage becomes a fraction."""
    value = float(text.replace("−", "-").split()[0])
    return value / 100 if "%" in text else value
