"""Pictures for many small panels of the same points, under names that may be anything."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path

from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane
from bayeslab.plots.contours import Scores

_KEY_WIDTH = 74  # characters in a line of the key
_MISTAKE = "misclassified"


def key_shape(names: Sequence[str]) -> tuple[int, int]:
    """Give the rows and columns that `key` needs."""
    columns = _KEY_WIDTH // (max(map(len, [*names, _MISTAKE])) + 4)
    return -(-(len(names) + 1) // columns), columns


def key_panel(ax: Axes, names: Sequence[str]) -> Axes:
    """Make axes with room for a `key` of up to these names."""
    rows, columns = key_shape(names)
    ax.set(xlim=(-0.08, columns), ylim=(rows - 0.5, -0.5))
    ax.set_axis_off()
    return ax


def key(ax: Axes, names: Sequence[str]) -> None:
    """Draw each class's marker and name, and the cross of a mistake."""
    columns = round(ax.get_xlim()[1])
    for k, name in enumerate([*names, _MISTAKE]):
        y, x = divmod(k, columns)
        if k < len(names):
            marks.dots(ax, [x], [y], k, 8, clip_on=False)
        else:
            plane.mistakes(ax, np.array([[x, y]]), 5, gid=None, clip_on=False)
        marks.label(ax, x, y, name, (9, 0), False, ha="left", size=11)


def tiles(view: Array, edges: Sequence[Array], scores: Scores) -> tuple[dict[int, Path], Path]:
    """Give the exact regions, and their borders, of a rule that is constant between these edges."""
    x, y = (np.r_[low, cuts, high] for (low, high), cuts in zip(view, edges, strict=True))
    centres = np.meshgrid((x[1:] + x[:-1]) / 2, (y[1:] + y[:-1]) / 2, indexing="ij")
    points = np.column_stack([axis.ravel() for axis in centres])
    winner = scores(points).argmax(axis=1).reshape(centres[0].shape)

    def joined(xs: list[Array], ys: list[Array]) -> Path:
        codes = [Path.MOVETO] + [Path.LINETO] * (len(xs) - 1)
        return Path(np.array([xs, ys]).T.reshape(-1, 2), np.tile(codes, len(xs[0])))

    regions = {}
    for k in np.unique(winner).tolist():
        i, j = np.nonzero(winner == k)
        regions[k] = joined(
            [x[i], x[i + 1], x[i + 1], x[i], x[i]], [y[j], y[j], y[j + 1], y[j + 1], y[j]]
        )
    i, j = np.nonzero(winner[1:] != winner[:-1])
    u, v = np.nonzero(winner[:, 1:] != winner[:, :-1])
    xs = [np.r_[x[i + 1], x[u]], np.r_[x[i + 1], x[u + 1]]]
    return regions, joined(xs, [np.r_[y[j], y[v + 1]], np.r_[y[j + 1], y[v + 1]]])


def polygons(view: Array, scores: Scores) -> dict[int, Path]:
    """Give the exact regions of a rule with linear scores: the view, cut by a
    line for each rival.
    """
    (left, right), (bottom, top) = view + np.diff(view) * [-0.05, 0.05]
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    box = np.column_stack([corners, scores(corners)])  # scores are interpolated with the places
    regions = {}
    for i in range(2, box.shape[1]):
        ring = list(box)
        for rival in range(2, box.shape[1]):
            ring = ring if rival == i else _cut(ring, i, rival)
        if len(ring) > 2:
            regions[i - 2] = Path([point[:2] for point in [*ring, ring[0]]], closed=True)
    return regions


def _cut(ring: list[Array], i: int, rival: int) -> list[Array]:
    """Give the part of a convex polygon where entry i beats the rival's. Ties go to the lower."""
    leads = [point[i] - point[rival] for point in ring]
    wins = [lead > 0 or (lead == 0 and i < rival) for lead in leads]
    kept = []
    for b in range(len(ring)):
        if wins[b - 1] != wins[b]:
            kept.append(ring[b] + (ring[b - 1] - ring[b]) * leads[b] / (leads[b] - leads[b - 1]))
        if wins[b]:
            kept.append(ring[b])
    return kept


def show_reason(ax: Axes, reason: str) -> None:
    """Say why a small panel has no regions."""
    letters, size = (17, 11) if len(reason) < 65 else (22, 9)
    text = textwrap.fill(reason, letters, max_lines=7, placeholder=" …")
    marks.label(ax, 0.5, 0.5, text, halo=False, transform=ax.transAxes, size=size, linespacing=1)
