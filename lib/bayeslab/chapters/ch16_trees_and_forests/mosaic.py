"""The plane, cut at every threshold of some trees. Their vote is constant in each cell, so its
outline and its true error are exact.
"""

from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.path import Path

from bayeslab.chapters.ch16_trees_and_forests.growing import LEAF, Nodes
from bayeslab.chapters.ch16_trees_and_forests.known_classes import cell_masses
from bayeslab.numerics.checks import Array, Indices

_OUT_OF_SIGHT = 9


class Mosaic:
    """A rule is an array with a row for each interval of x₂, which is True where it decides ω₂."""

    def __init__(self, classes: str, feature: Indices, threshold: Array) -> None:
        self.edges = [np.r_[-np.inf, np.unique(threshold[feature == j]), np.inf] for j in range(2)]
        first, second = self._masses = cell_masses(classes, *self.edges)
        self.shape, self._excess = first.shape, (first - second).ravel().astype(np.float32)

    def error(self, rule: Any) -> float:
        """Deciding ω₁ everywhere errs by ½. Each cell that is given to ω₂ changes that."""
        return 0.5 + float(self._excess @ rule.ravel().astype(np.float32))

    def errors_in(self, nodes: Nodes) -> Array:
        """Give the probability, in each node's box, of the class that it does not decide."""
        spans = [np.searchsorted(self.edges[j], nodes.box[:, j]) for j in range(2)]
        rows = np.column_stack([1 - nodes.counts.argmax(axis=1), *spans]).tolist()
        return np.array([self._masses[k, low:high, a:b].sum() for k, a, b, low, high in rows])

    def at(self, X: Array) -> tuple[Indices, Indices]:
        """Give the row and the column of each point's cell."""
        columns, rows = (np.searchsorted(self.edges[j], X[:, j]) - 1 for j in range(2))
        return rows, columns

    def rules(self, nodes: Nodes, leaves: Any = None) -> Any:
        """Give each tree's rule. `leaves` lists those of a tree that is not fully grown."""
        leaves = np.flatnonzero(nodes.feature == LEAF) if leaves is None else np.array(leaves)
        second = leaves[nodes.counts[leaves].argmax(axis=1) == 1]
        spans = [np.searchsorted(self.edges[j], nodes.box[second, j]) for j in range(2)]
        rules = np.zeros((nodes.tree.max() + 1, *self.shape), dtype=bool)
        for tree, left, right, low, high in np.column_stack([nodes.tree[second], *spans]).tolist():
            rules[tree, low:high, left:right] = True
        return rules

    def regions(self, rule: Any) -> dict[int, Path]:
        """Give each class's outline, as `plots.plane` takes them."""
        second = self._rings(rule)
        whole = _OUT_OF_SIGHT * np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
        # A ring that runs the other way round is a hole.
        rings = [[whole, *(ring[::-1] for ring in second)], second]
        return {
            k: Path.make_compound_path(*(Path(ring, closed=True) for ring in own))
            for k, own in enumerate(rings)
            if own
        }

    def _rings(self, rule: Any) -> list[Array]:
        """A contour crosses the middle of each side of a cell. Keep just the corners between."""
        kept = [
            np.flatnonzero(np.r_[True, (each[1:] != each[:-1]).any(axis=1)])
            for each in (rule.T, rule)
        ]
        x, y = (
            np.append(edges[own], np.inf).clip(-_OUT_OF_SIGHT, _OUT_OF_SIGHT)
            for edges, own in zip(self.edges, kept, strict=True)
        )
        heights = np.zeros((len(y) + 1, len(x) + 1))
        heights[1:-1, 1:-1] = rule[kept[1]][:, kept[0]]
        lines: Any = contour_generator(z=heights, line_type="Separate").lines(0.5)
        rings = []
        for line in lines:
            upright = line[:, :1] % 1 > 0
            turns = np.flatnonzero(upright[1:] != upright[:-1])
            turns = np.append(turns, turns[0])
            before, after = line[turns].astype(int), line[turns + 1].astype(int)
            i, j = np.where(upright[turns] == [True, False], before, after).T
            rings.append(np.column_stack([x[i], y[j]]))
        return rings
