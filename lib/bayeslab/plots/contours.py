"""Smooth outlines of decision regions and of level sets, from values on a coarse grid."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.path import Path

from bayeslab.numerics.checks import Array

Scores = Callable[[Array], Array]  # (n, 2) points → (n, K) scores; the largest decides
_HUGE = 1e100
_HALVINGS = 3


class Grid:
    """These are points over the view and a little beyond, so that outlines close out of sight."""

    def __init__(self, xlim: tuple[float, float], ylim: tuple[float, float], count: int) -> None:
        steps = np.arange(-2, count + 3) / count
        self.x, self.y = (low + (high - low) * steps for low, high in (xlim, ylim))
        self.cell = np.array([self.x[1] - self.x[0], self.y[1] - self.y[0]])
        self._mesh = np.meshgrid(self.x, self.y)

    @cached_property
    def points(self) -> Array:
        return np.array([axis.ravel() for axis in self._mesh]).T

    def above(self, values: Array, levels: Any) -> list[Path]:
        """For each level, give the outline of where `values`, given at `points`, exceed it."""
        z = values.reshape(self._mesh[0].shape)
        tracer = contour_generator(*self._mesh, z, fill_type="ChunkCombinedCode")
        outlines: list[Any] = [tracer.filled(level, np.inf) for level in levels]
        return [_path(vertices[0], codes[0]) for vertices, codes in outlines]


def grid_over(ax: Axes, count: int = 72) -> Grid:
    return _grid(ax.get_xlim(), ax.get_ylim(), count)


@lru_cache(maxsize=16)
def _grid(xlim: tuple[float, float], ylim: tuple[float, float], count: int) -> Grid:
    return Grid(xlim, ylim, count)


def _path(vertices: Any, codes: Any) -> Path:
    return Path(np.empty((0, 2))) if vertices is None else Path(vertices, codes)


def region_outlines(grid: Grid, scores: Scores, smooth: bool = True) -> dict[int, Path]:
    """Give the outline of each decision's region in view.

    Scores of only 0 and 1 are not `smooth`.
    """

    def finite(X: Array) -> Array:
        return np.maximum(scores(X).T, -_HUGE, order="C")

    values = finite(grid.points)
    winners = np.flatnonzero(np.bincount(values.argmax(axis=0)))
    outlines = {}
    for i in winners.tolist():
        lead = values[i] - np.delete(values, i, axis=0).max(axis=0)
        outlines[i] = grid.above(np.where(lead == 0, 1e-300, lead), [0])[0]
    if len(winners) == 1:
        return outlines
    if not smooth:
        return _without_steps(grid, finite, values.argmax(axis=0), outlines)
    return _with_corners(grid, finite, outlines) if len(winners) > 2 else outlines


def _without_steps(
    grid: Grid, scores: Scores, decided: Any, outlines: dict[int, Path]
) -> dict[int, Path]:
    """Decisions alone put each vertex in the middle of a cell's side, which makes a staircase.

    Halve that side a few times, and move the vertex to where the rule changes. `decided` has its
    decisions at the grid's points.
    """
    vertices = np.concatenate([np.asarray(path.vertices) for path in outlines.values()])
    owner = np.repeat(list(outlines), [len(path) for path in outlines.values()])
    # Neighbouring regions share their vertices, so each is asked about only once.
    in_cells = np.round((vertices - grid.points[0]) / grid.cell, 6)
    places, of_vertex = np.unique(in_cells, axis=0, return_inverse=True)
    start, side = np.floor(places), np.ceil(places) - np.floor(places)
    column, row = start.astype(int).T
    at_start, unchanged = decided[row * len(grid.x) + column], np.full(len(start), 0.5)
    for halving in range(_HALVINGS):
        asked = grid.points[0] + (start + unchanged[:, None] * side) * grid.cell
        unchanged += np.where(scores(asked).argmax(axis=0) == at_start, 1, -1) / 2 ** (halving + 2)
    moved = grid.points[0] + (start + unchanged[:, None] * side)[of_vertex.ravel()] * grid.cell
    return {i: Path(moved[owner == i], path.codes) for i, path in outlines.items()}


def _with_corners(grid: Grid, scores: Scores, outlines: dict[int, Path]) -> dict[int, Path]:
    """Where three regions meet, the grid cuts each corner off. Put the true corner back."""
    vertices = np.concatenate([np.asarray(path.vertices) for path in outlines.values()])
    codes = np.concatenate([np.asarray(path.codes) for path in outlines.values()])
    owner = np.repeat(list(outlines), [len(path) for path in outlines.values()])
    values = scores(vertices)
    values[owner, np.arange(len(owner))] = -np.inf
    rival = values.argmax(axis=0)
    low, high = grid.points[0] + grid.cell / 2, grid.points[-1] - grid.cell / 2
    inner = (((vertices - low) * (high - vertices)) > 0).all(axis=1)
    turns = (rival[:-1] != rival[1:]) & inner[:-1] & inner[1:] & (codes[1:] != Path.MOVETO)
    at = np.flatnonzero(turns)
    if len(at) == 0:
        return outlines

    trios = np.array([owner[at], rival[at], rival[at + 1]])
    corners = _meeting_points(grid, scores, (vertices[at] + vertices[at + 1]) / 2, trios)
    distance = np.abs((corners - vertices[at]) / grid.cell).max(axis=1)
    for index, corner in zip(at[distance < 6], corners[distance < 6], strict=True):
        near = np.abs((vertices - corner) / grid.cell).max(axis=1) < 1.2
        near[index : index + 2] = True
        ring = np.cumsum(codes == Path.MOVETO)
        vertices[near & (ring == ring[index])] = corner
    return {i: Path(vertices[owner == i], codes[owner == i]) for i in outlines}


def _meeting_points(grid: Grid, scores: Scores, start: Array, trios: Any) -> Array:
    """Use Newton's method to find where three scores are equal, with slopes by differences."""
    probes, each = np.array([[0, 0], [1, 0], [0, 1]]) * grid.cell / 8, np.arange(len(start))
    points = start
    for _ in range(2):
        values = scores((points + probes[:, None]).reshape(-1, 2)).reshape(-1, 3, len(start))
        first, second, third = values[trios, :, each].transpose(0, 2, 1)
        (f, fx, fy), (g, gx, gy) = (
            (h[0], *(h[1:] - h[0])) for h in (first - second, first - third)
        )
        determinant = fx * gy - fy * gx
        step = np.array([fy * g - gy * f, gx * f - fx * g])
        step /= np.where(determinant == 0, np.inf, determinant)
        points = points + np.clip(step.T / 8, -8, 8) * grid.cell
    return points
