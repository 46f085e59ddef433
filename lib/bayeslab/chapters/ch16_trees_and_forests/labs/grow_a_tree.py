"""One tree, a split at a time: its rectangles, its diagram, and the reader's split against the
best.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab import kernels
from bayeslab.chapters.ch16_trees_and_forests import growing, panels
from bayeslab.chapters.ch16_trees_and_forests.diagram import MOST_LABELLED, diagram, diagram_panel
from bayeslab.chapters.ch16_trees_and_forests.known_classes import (
    CENTRES,
    POINTS,
    SAMPLES,
    TYPICAL,
    bayes_error,
    training_set,
)
from bayeslab.chapters.ch16_trees_and_forests.mosaic import Mosaic
from bayeslab.chapters.ch16_trees_and_forests.panels import FEATURES, VIEW
from bayeslab.live import Readout, Stepper, Table, choice, handle, keep, lab, slider, toggle
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, plane, style
from bayeslab.plots.wording import number, percent

_IMPURITIES = {"entropy": kernels.entropy, "Gini": kernels.gini}
_NO_CHART, _GAINS, _ERRORS = "none", "gain", "error"
_MOST_SPLITS = 45
_PENS = [{"color": style.INK}, {"color": style.dark(2), "linestyle": style.dashes(4)}]
_KEY = "The left branch is yes. A leaf has the marker of its decision"


class Tree(NamedTuple):
    nodes: growing.Nodes
    order: list[int]  # of its splits
    mosaic: Mosaic
    errors: Array  # training and true, after 0, 1, 2, … splits


@lru_cache(maxsize=16)
def grown(classes: str, sample: int, impurity: str, root: tuple[int, float] | None = None) -> Tree:
    once = np.ones((1, POINTS), dtype=int)
    nodes = growing.grow(*training_set(classes, sample), once, _IMPURITIES[impurity], root=root)
    order, mosaic = growing.best_first(nodes), Mosaic(classes, nodes.feature, nodes.threshold)
    # What each node would add to the two errors if it were a leaf. A split swaps it for two others.
    as_leaf = np.column_stack([nodes.counts.min(axis=1) / POINTS, mosaic.errors_in(nodes)])
    changes = as_leaf[nodes.left[order]] + as_leaf[nodes.left[order] + 1] - as_leaf[order]
    return Tree(nodes, order, mosaic, np.vstack([as_leaf[0], changes]).cumsum(axis=0).round(12))


def _tree_of(settings: Mapping[str, Any]) -> Tree:
    own = settings["own_root"] and settings["chart"] == _GAINS
    root = (FEATURES.index(settings["feature"]), settings["threshold"]) if own else None
    return grown(settings["classes"], settings["sample"], settings["impurity"], root)


def _panels(figure: Figure, chart: str) -> Any:
    layout, heights = (
        ("pd", [1]) if chart == _NO_CHART else ("pd;cc", [2.2 if chart == _GAINS else 1.6, 1])
    )
    axes = figure.subplot_mosaic(layout, width_ratios=[1.3, 1], height_ratios=heights)
    if chart == _GAINS:
        axes["c"].set(
            xlim=VIEW[0], ylim=(-0.06, 1.35), yticks=[0], xlabel="threshold", ylabel="gain"
        )
    elif chart == _ERRORS:
        panels.error_panel(axes["c"], 0, 0.53, "splits").set(xlim=(-1, _MOST_SPLITS + 4))
    if chart == _NO_CHART:
        axes["d"].set_box_aspect(1)
    return panels.points_panel(axes["p"]), diagram_panel(axes["d"]), axes.get("c")


def rectangles(ax: Axes, tree: Tree, made: list[int]) -> None:
    nodes = tree.nodes
    rule = tree.mosaic.rules(nodes, growing.leaves_after(nodes, made))[0]
    plane.regions(ax, tree.mosaic.regions(rule))
    if made:
        ends = [panels.cut(nodes.box[i], nodes.feature[i], nodes.threshold[i]) for i in made]
        x, y = np.dstack([ends, np.full((len(made), 2, 1), np.nan)]).transpose(1, 0, 2)
        look = {"color": style.INK, "linewidth": 1.3, "gid": style.ANSWER, "label": "splits"}
        marks.curve(ax, x.ravel(), y.ravel(), zorder=3, **look)


def _gain_curves(ax: Axes, X: Array, y: Indices, impurity: str) -> tuple[int, float, float]:
    """Draw the gain of every split of these points. Give the best's feature, threshold and gain."""
    found, curves = [], []
    for j in range(2):
        order = X[:, j].argsort()
        values, counts = X[order, j], np.eye(2)[y[order]].T
        _, places, gains = growing.cuts(values, counts, np.zeros_like(y), _IMPURITIES[impurity])
        curves.append((values.repeat(2), np.r_[0, gains.repeat(2), 0]))
        best = gains.round(10).argmax()
        found.append((j, float(places[best]), float(gains[best])))
    feature, threshold, gain = max(found, key=lambda split: round(split[2], 10))

    # Gains differ a hundredfold between nodes, so they are drawn as shares of the best.
    for j, (x, heights) in enumerate(curves):
        look = {"linewidth": 1.5, "gid": style.ANSWER, "label": f"gain {j}", **_PENS[j]}
        marks.curve(ax, x, heights / (gain or 1), **look)
    marks.legend(ax, dict(zip(FEATURES, _PENS, strict=True)), (1, 1), 0.7)
    star = {"marker": "*", "ms": 14, "color": style.INK, "mec": "white", "mew": 0.5}
    marks.spot(ax, threshold, 1, "", gid=style.ANSWER, **star)
    marks.label(ax, threshold, 1, number(gain), (0, 14), size=11, gid=style.ANSWER)
    return feature, threshold, gain


def _try_a_split(
    axes: Any, X: Array, y: Indices, box: Array, impurity: str, feature: int, threshold: float
) -> tuple[dict[str, str], Table]:
    """Set the reader's split of the points in `box` beside the best one."""
    left, _, chart = axes
    inside = ((box[:, 0] < X) & (box[:, 1] >= X)).all(axis=1)
    X, y = X[inside], y[inside]
    best_feature, best_threshold, best_gain = _gain_curves(chart, X, y, impurity)
    branches = np.bincount(2 * (X[:, feature] > threshold) + y, minlength=4).reshape(2, 2)
    filled = branches[branches.any(axis=1)].astype(float)
    gain = float(kernels.impurity_gain(filled, _IMPURITIES[impurity]))

    frame, colour = panels.rectangle(box), panels.NEW_SPLIT["color"]
    marks.shape(left, frame, fill=False, edgecolor=(colour, 0.45), linewidth=5, zorder=3.5)
    best = {"color": style.INK, "linestyle": style.dashes(2), "gid": style.ANSWER, "zorder": 5}
    marks.curve(left, *panels.cut(box, best_feature, best_threshold), label="best", **best)
    ends = panels.cut(box, feature, threshold)
    marks.curve(left, *ends, label="yours", **panels.NEW_SPLIT)
    marks.uprights(chart, threshold, color=colour, linewidth=1.3)
    marks.spot(
        chart,
        threshold,
        gain / (best_gain or 1),
        "",
        marker="o",
        ms=7,
        color=colour,
        gid=style.ANSWER,
    )
    x, height = panels.in_view(ends) @ [0.9, 0.1]
    along: Any = "xy"[feature]
    handle(left, x, height, "your split", lambda *to: {"threshold": to[feature]}, along, colour)

    numbers = {
        "your gain": number(gain),
        "best gain": number(best_gain),
        "best split": f"{FEATURES[best_feature]} ≤ {number(best_threshold, 2)}",
    }
    return numbers, Table("your split", ["yes", "no"], ["ω₁", "ω₂"], branches.astype(str).tolist())


@lab(
    "Grow a tree",
    presets={
        "One question": {"splits": 1},
        "Three questions": {"splits": 3},
        "Your split": {"splits": 0, "chart": _GAINS},
        "Fully grown": {"splits": 28, "chart": _ERRORS},
        "XOR": {"classes": "XOR", "splits": 0, "chart": _GAINS, "threshold": 0.0},
        "XOR, your root": {
            "classes": "XOR",
            "splits": 3,
            "chart": _GAINS,
            "threshold": 0.0,
            "own_root": True,
        },
    },
    panels=_panels,
    size=(720, 450),
    arrangement=lambda settings: settings["chart"],
    hidden=lambda settings: (
        [] if settings["chart"] == _GAINS else ["feature", "threshold", "own_root"]
    ),
    ranges=lambda settings: {"splits": (0, len(_tree_of(settings).order))},
    repeatable=True,
    reuse_axes=True,
)
def grow_a_tree(
    axes: Any,
    splits: int = Stepper("splits", _MOST_SPLITS, 1),
    chart: str = choice("chart", [_NO_CHART, _GAINS, _ERRORS]),
    feature: str = choice("your feature", FEATURES),
    threshold: float = slider("your threshold", 1.0, -3, 3, 0.01),
    own_root: bool = toggle("make yours the root"),
    impurity: str = choice("impurity", list(_IMPURITIES)),
    classes: str = choice("classes", list(CENTRES)),
    sample: int = slider("sample number", TYPICAL, 1, SAMPLES),
) -> Readout:
    """On the left, 150 points of two classes, the dashed Bayes boundary, and the rectangles into
    which a tree cuts the plane. On the right, the same tree as a diagram. A chart below it shows
    the gain of every possible next split, or the training and true errors as the tree grows.
    """
    left, top, bottom = axes
    problem = {"classes": classes, "sample": sample, "impurity": impurity, "chart": chart}
    tree = _tree_of(problem | {"feature": feature, "threshold": threshold, "own_root": own_root})
    made = tree.order[:splits]
    training, true = tree.errors[len(made)]
    keep(left, panels.backdrop, classes, sample)
    rectangles(left, tree, made)
    places = diagram(top, tree.nodes, made, gid=style.ANSWER)

    numbers: dict[str, str] = {}
    table = None
    caption = f"{_KEY}, and its counts ω₁ : ω₂." if len(made) < MOST_LABELLED else f"{_KEY}."
    if chart == _ERRORS:
        curves = {
            "training": (tree.errors[:, 0], panels.TRAINING),
            "true": (tree.errors[:, 1], panels.TRUE),
        }
        panels.error_curves(bottom, classes, np.arange(len(tree.errors)), curves)
        panels.error_now(bottom, len(made), training, panels.TRAINING)
        panels.error_now(bottom, len(made), true, panels.TRUE)
    elif chart == _GAINS:
        # The next leaf to be split, or else the last that was.
        node = 0 if own_root else tree.order[min(splits, len(tree.order) - 1)]
        points, box, j = (
            training_set(classes, sample),
            tree.nodes.box[node],
            FEATURES.index(feature),
        )
        numbers, table = _try_a_split(axes, *points, box, impurity, j, threshold)
        if node not in made:
            ring = {"marker": "o", "ms": 16, "mfc": "none", "mec": panels.NEW_SPLIT["color"]}
            marks.spot(top, *places[node], "", mew=1.6, gid=style.ANSWER, **ring)
        caption += " Purple: your split of the framed rectangle. Dotted: the best."
    errors = {"training error": training, "true error": true, "Bayes error": bayes_error(classes)}
    return Readout(numbers | {k: percent(e, 1) for k, e in errors.items()}, caption, table)
