"""A tree drawn as a diagram, with its root at the top."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayeslab.chapters.ch16_trees_and_forests.growing import Nodes, leaves_after
from bayeslab.chapters.ch16_trees_and_forests.panels import FEATURES
from bayeslab.plots import marks, style
from bayeslab.plots.wording import number

MOST_LABELLED = 6  # leaves; beyond that the words would run into each other
_CLEARANCE = 0.06  # between the middle of a question and the ends of its branches


def diagram_panel(ax: Axes) -> Axes:
    ax.set(xlim=(0, 1), ylim=(1.17, -0.1))
    ax.set_axis_off()
    return ax


def diagram(
    ax: Axes, nodes: Nodes, splits: list[int], **look: Any
) -> dict[int, tuple[float, float]]:
    """Draw the tree that these splits make, and give the place of each node."""
    leaves, depth = leaves_after(nodes, splits), {0: 0}
    children = {node: (int(nodes.left[node]), int(nodes.left[node]) + 1) for node in splits}
    for node in splits:
        depth |= dict.fromkeys(children[node], depth[node] + 1)
    across = {leaf: (i + 0.5) / len(leaves) for i, leaf in enumerate(leaves)}
    for node in reversed(splits):
        across[node] = sum(across[child] for child in children[node]) / 2
    levels = max(3, *depth.values())
    place = {node: (across[node], depth[node] / levels) for node in depth}

    labelled = len(leaves) <= MOST_LABELLED

    def end(node: int, side: int) -> tuple[float, float]:
        """A branch stops above a question (side −1), and starts again below it (side 1)."""
        x, y = place[node]
        return x, y + side * _CLEARANCE * (labelled and node in children)

    if splits:
        gap = (np.nan, np.nan)
        forks = [(end(a, -1), end(node, 1), end(b, -1), gap) for node, (a, b) in children.items()]
        x, y = np.reshape(forks, (-1, 2)).T
        marks.curve(ax, x, y, color=style.GREY, linewidth=1.2, **look)
    for k in range(2):
        if own := [place[leaf] for leaf in leaves if nodes.counts[leaf].argmax() == k]:
            x, y = np.transpose(own)
            marks.dots(ax, x, y, k, 11 if labelled else 6, **look)
    for node in splits if labelled else []:
        question = f"{FEATURES[nodes.feature[node]]} ≤ {number(nodes.threshold[node], 2)}"
        marks.label(ax, *place[node], question, size=11, **look)
    colon = " : " if len(leaves) <= 4 else ":"
    for leaf in leaves if labelled else []:
        counts = colon.join(f"{count:.0f}" for count in nodes.counts[leaf])
        marks.label(ax, *place[leaf], counts, (0, -16), size=10, **look)
    return place
