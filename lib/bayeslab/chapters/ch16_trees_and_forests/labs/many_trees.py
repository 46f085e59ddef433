"""Trees grown on bootstrap samples: the newest one, the vote of all, and its true error."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch16_trees_and_forests import growing, panels
from bayeslab.chapters.ch16_trees_and_forests.known_classes import (
    CENTRES,
    POINTS,
    SAMPLES,
    TYPICAL,
    bayes_error,
    training_set,
)
from bayeslab.chapters.ch16_trees_and_forests.mosaic import Mosaic
from bayeslab.live import Readout, choice, keep, lab, slider
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, plane, style
from bayeslab.plots.wording import percent

TREES = 25
METHODS = BAGGING, FOREST, COPIES = "bagging", "random forest", "no bootstrap"
_ERRORS_SHOWN = {"arches": (0.14, 0.29), "XOR": (0.04, 0.26)}
_SINGLE = {"color": style.dark(3), "linestyle": "none", "marker": "v", "ms": 5}


class Forest(NamedTuple):
    mosaic: Mosaic
    repeats: Indices  # of each point in each tree's sample
    rules: Any  # of each tree
    votes: Any  # of the first tree, the first two, and so on
    errors: Array  # true, of each rule and of each vote


@lru_cache(maxsize=4)
def forest(classes: str, sample: int, method: str, trees: int = TREES) -> Forest:
    rng = np.random.default_rng([sample, 1])  # not the stream that drew the sample
    repeats = growing.bootstrap(POINTS, trees, rng)
    repeats = np.ones_like(repeats) if method == COPIES else repeats
    X, y = training_set(classes, sample)
    # Copies need to be grown only once.
    distinct = repeats[:1] if method == COPIES else repeats
    nodes = growing.grow(X, y, distinct, rng=rng if method == FOREST else None)
    mosaic = Mosaic(classes, nodes.feature, nodes.threshold)
    rules = np.broadcast_to(mosaic.rules(nodes), (trees, *mosaic.shape))
    tally, votes = np.zeros(mosaic.shape, dtype=np.uint8), []
    for b, rule in enumerate(rules, 1):
        tally += rule
        votes.append(tally > b // 2)
    errors = np.array([[mosaic.error(rule) for rule in each] for each in (rules, votes)])
    return Forest(mosaic, repeats, rules, votes, errors)


def out_of_bag_error(grown: Forest, X: Array, y: Indices, trees: int) -> float:
    """Let each point be classified by the trees that did not see it, if there are any."""
    rows, columns = grown.mosaic.at(X)
    unseen = grown.repeats[:trees] == 0
    voters, second = unseen.sum(axis=0), (grown.rules[:trees, rows, columns] & unseen).sum(axis=0)
    return float(((2 * second > voters) != y)[voters > 0].mean())


def _panels(figure: Figure, classes: str) -> Any:
    axes = figure.subplot_mosaic("ab;cc", height_ratios=[2, 1])
    chart = panels.error_panel(axes["c"], *_ERRORS_SHOWN[classes], "number of trees")
    chart.set(xlim=(0.5, TREES + 7), xticks=[1, 5, 10, 15, 20, 25], ylabel="true error")
    one = panels.points_panel(axes["a"], "the newest tree")
    return one, panels.points_panel(axes["b"], "the vote of all so far"), chart


def _chart(ax: Axes, classes: str, sample: int, method: str) -> None:
    single, voted = forest(classes, sample, method).errors
    curves = {"each tree": (single, _SINGLE), "the vote": (voted, panels.TRUE)}
    panels.error_curves(ax, classes, np.arange(1, TREES + 1), curves)


@lab(
    "Many trees",
    presets={
        "One tree": {},
        "Bagging": {"trees": TREES},
        "No bootstrap": {"trees": TREES, "method": COPIES},
        "Random forest": {"trees": TREES, "method": FOREST},
    },
    panels=_panels,
    size=(720, 450),
    arrangement=lambda settings: settings["classes"],
    repeatable=True,
    reuse_axes=True,
)
def many_trees(
    axes: Any,
    trees: int = slider("trees", 1, 1, TREES),
    method: str = choice("method", METHODS),
    classes: str = choice("classes", list(CENTRES)),
    sample: int = slider("sample number", TYPICAL, 1, SAMPLES),
) -> Readout:
    """On the left, the jagged regions of the newest tree, with the points that it did not see
    drawn hollow. On the right, the regions of the majority vote of all the trees so far. Both have
    the dashed Bayes boundary. Below, the true error of each tree and of the vote.
    """
    (one, together, chart), grown = axes, forest(classes, sample, method)
    (X, y), newest = training_set(classes, sample), trees - 1
    keep(one, panels.bayes_boundary, classes)
    panels.rule(one, grown.mosaic.regions(grown.rules[newest]), gid=None)
    seen = grown.repeats[newest] > 0
    plane.points(one, X[seen], y[seen], 4.5, mew=0.3)
    for k in np.unique(y[~seen]).tolist():
        x1, x2 = X[~seen & (y == k)].T
        marks.dots(one, x1, x2, k, 4, mfc="white", mec=style.colour(k), mew=0.8)
    keep(together, panels.backdrop, classes, sample)
    panels.rule(together, grown.mosaic.regions(grown.votes[newest]))

    single, voted = grown.errors
    keep(chart, _chart, classes, sample, method)
    panels.error_now(chart, trees, voted[newest], panels.TRUE)
    numbers = {
        "true error, vote": percent(voted[newest], 1),
        "true error, newest tree": percent(single[newest], 1),
        "true error, average tree": percent(single[:trees].mean(), 1),
        "out-of-bag error": (
            "none" if method == COPIES else percent(out_of_bag_error(grown, X, y, trees), 1)
        ),
        "Bayes error": percent(bayes_error(classes), 1),
    }
    return Readout(numbers, "Hollow points are not in the newest tree's sample. Ties go to ω₁.")
