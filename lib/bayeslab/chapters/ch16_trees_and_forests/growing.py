"""Trees for two features and two classes. All the trees of a forest grow together, a level at a
time, which is quick enough for a lab.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bayeslab import kernels
from bayeslab.numerics.checks import Array, Indices

Impurity = Callable[[Array], Array]
LEAF = -1


class Nodes(NamedTuple):
    """Each array has a row for each node. The roots come first, and then each level in turn."""

    tree: Indices
    counts: Array  # of the two classes
    box: Array  # [feature][low, high]
    feature: Indices  # or LEAF
    threshold: Array
    gain: Array
    left: Indices  # the right child is the next node


def cuts(
    values: Array, counts: Array, node: Indices, impurity: Impurity
) -> tuple[Indices, Array, Array]:
    """Give the node, threshold and gain of each cut between two neighbouring points of one node.

    The points are sorted by node, and then by their values, which all differ. `counts` has a row
    for each class, which says how often each point is in the sample.
    """
    so_far = np.zeros((2, len(node) + 1))
    so_far[:, 1:] = counts.cumsum(axis=1)
    starts = np.searchsorted(node, np.arange(node[-1] + 2))
    at = np.flatnonzero(node[1:] == node[:-1])
    own = node[at]
    marks = np.array([so_far.take(i, axis=1) for i in (starts[own], at + 1, starts[own + 1])])
    branches = np.diff(marks, axis=0).transpose(2, 0, 1)
    return own, (values[at] + values[at + 1]) / 2, kernels.impurity_gain(branches, impurity)


def grow(
    X: Array,
    y: Indices,
    repeats: Indices,
    impurity: Impurity = kernels.gini,
    rng: np.random.Generator | None = None,
    root: tuple[int, float] | None = None,
) -> Nodes:
    """Grow a tree for each row of `repeats`, which counts each point's copies, until it is pure.

    With `rng`, each node may use only one feature, drawn at random. `root` fixes the first split.
    """
    tree, box = np.arange(len(repeats)), np.tile([-np.inf, np.inf], (len(repeats), 2, 1))
    node, point = np.nonzero(repeats)
    ranks, made = X.argsort(axis=0).argsort(axis=0), 0
    levels: list[tuple[Any, ...]] = []
    counts = repeats[node, point] * (y[point] == np.arange(2)[:, None])
    while len(tree):
        # `node` and `point` list the points in each node of this level. Pure nodes drop out.
        totals = np.transpose([np.bincount(node, each, len(tree)) for each in counts])
        mixed = totals.min(axis=1)[node] > 0
        node, point, counts = node[mixed], point[mixed], counts[:, mixed]
        allowed = None if rng is None else rng.integers(2, size=len(tree))
        feature, (threshold, gain) = np.full(len(tree), LEAF), np.full((2, len(tree)), -1.0)
        for j in range(2):
            used = np.arange(len(node)) if allowed is None else np.flatnonzero(allowed[node] == j)
            if len(used):
                used = used[np.argsort(node[used] * len(X) + ranks[point[used], j])]
                found = cuts(X[point[used], j], counts[:, used], node[used], impurity)
                own, places, gains = _best_of_each(*found)
                wins = gains > gain[own]
                own = own[wins]
                feature[own], threshold[own], gain[own] = j, places[wins], gains[wins]
        if root is not None and not levels:
            feature[:], threshold[:] = root

        # Each split makes two nodes of the next level, which share its box and its points.
        splits, made = feature != LEAF, made + len(tree)
        left = 2 * (splits.cumsum() - 1)
        levels.append((tree, totals, box, feature, threshold, gain, made + left))
        node = left[node] + (X[point, feature[node]] > threshold[node])
        tree, box = tree[splits].repeat(2), box[splits].repeat(2, axis=0)
        for side in range(2):
            box[np.arange(side, len(box), 2), feature[splits], 1 - side] = threshold[splits]
    return Nodes(*map(np.concatenate, zip(*levels, strict=True)))


def _best_of_each(node: Indices, places: Array, gains: Array) -> tuple[Indices, Array, Array]:
    """Keep each node's best cut. Rounding lets the first of equal gains win on every machine."""
    gains, starts = gains.round(10), np.flatnonzero(np.diff(node, prepend=-1))
    tops = np.maximum.reduceat(gains, starts)
    best = np.flatnonzero(gains == tops.repeat(np.diff(starts, append=len(node))))
    first = best[np.searchsorted(best, starts)]
    return node[first], places[first], gains[first]


def best_first(nodes: Nodes) -> list[int]:
    """Order one tree's splits, so that each removes the most impurity that is then possible."""
    removed, order, leaves = nodes.gain * nodes.counts.sum(axis=1), [], [0]
    while leaves := [leaf for leaf in leaves if nodes.feature[leaf] != LEAF]:
        order.append(chosen := max(leaves, key=lambda leaf: removed[leaf]))
        leaves.remove(chosen)
        leaves += [int(nodes.left[chosen]), int(nodes.left[chosen]) + 1]
    return order


def leaves_after(nodes: Nodes, splits: list[int]) -> list[int]:
    """List the leaves of one tree from left to right, when only these splits are made."""
    leaves = [0]
    for node in splits:
        place = leaves.index(node)
        leaves[place : place + 1] = [int(nodes.left[node]), int(nodes.left[node]) + 1]
    return leaves


def bootstrap(n: int, trees: int, rng: np.random.Generator) -> Indices:
    """Count how often each of n points is drawn, in a bootstrap sample for each tree."""
    drawn = rng.integers(n, size=(trees, n)) + n * np.arange(trees)[:, None]
    return np.bincount(drawn.ravel(), minlength=trees * n).reshape(trees, n)
