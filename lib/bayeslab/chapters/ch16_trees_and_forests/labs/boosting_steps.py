"""Boosting, a round at a time: the points' weights, the stump that they choose, and the sum."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.path import Path

from bayeslab.chapters.ch16_trees_and_forests import boosting, panels
from bayeslab.chapters.ch16_trees_and_forests.known_classes import (
    CENTRES,
    SAMPLES,
    TYPICAL,
    bayes_error,
    training_set,
)
from bayeslab.chapters.ch16_trees_and_forests.mosaic import Mosaic
from bayeslab.chapters.ch16_trees_and_forests.panels import FEATURES, VIEW
from bayeslab.live import Readout, Stepper, choice, keep, lab, slider
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, plane, style
from bayeslab.plots.wording import number, percent

ROUNDS = 200
METHODS = ADABOOST, GRADIENT = "AdaBoost", "gradient boosting"
_TOTAL_AREA = 2.0  # of all the markers, in the units of the plane
# A disc and a square, each of area 1.
_SHAPES = [
    plane.CIRCLE.T[::5] / np.sqrt(3),
    np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2,
]


class Run(NamedTuple):
    rounds: boosting.Rounds
    mosaic: Mosaic
    rules: Any  # of the sum after each round
    errors: Array  # training and true, after each round


@lru_cache(maxsize=4)
def boosted(classes: str, sample: int, method: str, rate: float = 1.0) -> Run:
    X, y = training_set(classes, sample)
    if method == ADABOOST:
        rounds = boosting.adaboost(X, y, ROUNDS)
    else:
        rounds = boosting.gradient_boosting(X, y, ROUNDS, rate)
    mosaic = Mosaic(classes, rounds.feature, rounds.threshold)
    rules = boosting.scores_on(mosaic.edges, rounds) > 0
    rows, columns = mosaic.at(X)
    training = (rules[:, rows, columns] != y).mean(axis=1)
    return Run(rounds, mosaic, rules, np.array([training, [mosaic.error(each) for each in rules]]))


def _panels(figure: Figure, arrangement: tuple[str, str]) -> Any:
    classes, method = arrangement
    axes = figure.subplot_mosaic("ab;cc", height_ratios=[2, 1])
    chart = panels.error_panel(axes["c"], 0, 0.68 if classes == "XOR" else 0.39, "round")
    ticks = [1, 2, 5, 10, 20, 50, 100, 200]
    chart.set_xticks(np.log10(ticks), list(map(str, ticks)))
    chart.set_xlim(-0.05, 2.95)
    shown = "weights" if method == ADABOOST else "residuals"
    new = panels.points_panel(axes["a"], f"the {shown} and the new stump")
    return new, panels.points_panel(axes["b"], "the sum of all so far"), chart


def _weighted_points(ax: Axes, X: Array, y: Indices, weights: Array) -> None:
    """Give each point an area in proportion to its weight, but leave the lightest visible."""
    sizes = np.sqrt(_TOTAL_AREA * weights).clip(0.04)
    for k, shape in enumerate(_SHAPES):
        corners = X[y == k, None] + sizes[y == k, None, None] * shape
        codes = np.tile([Path.MOVETO] + [Path.LINETO] * (len(shape) - 1), len(corners))
        look = {"facecolor": (style.colour(k), 0.85), "zorder": 4, "label": f"weights {k}"}
        marks.shape(ax, Path(corners.reshape(-1, 2), codes), **look)
        marks.beyond(ax, X[y == k, 0], X[y == k, 1], color=style.colour(k))


def _stump(ax: Axes, feature: int, threshold: float, steps: Array) -> None:
    """Tint each side with the class that it favours."""
    for side, step in enumerate(steps):
        box = np.array(VIEW)
        box[feature, 1 - side] = threshold
        plane.regions(ax, {int(step > 0): panels.rectangle(box)})
    ends = panels.cut(VIEW, feature, threshold)
    marks.curve(ax, *ends, gid=style.ANSWER, label="stump", **panels.NEW_SPLIT)


def _chart(ax: Axes, classes: str, sample: int, method: str, rate: float) -> None:
    training, true = boosted(classes, sample, method, rate).errors
    curves = {"training": (training, panels.TRAINING), "true": (true, panels.TRUE)}
    panels.error_curves(ax, classes, np.log10(np.arange(1, ROUNDS + 1)), curves)


@lab(
    "Boosting, step by step",
    presets={
        "First stump": {},
        "Three stumps": {"rounds": 3},
        "Twenty stumps": {"rounds": 20},
        "200 stumps": {"rounds": ROUNDS},
        "Gradient": {"rounds": ROUNDS, "method": GRADIENT},
        "XOR": {"rounds": ROUNDS, "method": GRADIENT, "classes": "XOR"},
    },
    panels=_panels,
    size=(720, 450),
    arrangement=lambda settings: (settings["classes"], settings["method"]),
    hidden=lambda settings: ["rate"] if settings["method"] == ADABOOST else [],
    ranges=lambda _: {"rounds": (1, ROUNDS)},
    repeatable=True,
    reuse_axes=True,
)
def boosting_steps(
    axes: Any,
    rounds: int = Stepper("round", ROUNDS, 1),
    method: str = choice("method", METHODS),
    rate: float = slider("rate η", 1.0, 0.1, 4, 0.1),
    classes: str = choice("classes", list(CENTRES)),
    sample: int = slider("sample number", TYPICAL, 1, SAMPLES),
) -> Readout:
    """On the left, 150 points drawn larger the greater their weight or residual in this round, and
    the one straight cut that these choose. On the right, the regions of the sum of all the cuts so
    far, with the dashed Bayes boundary. Below, the training and true errors after each round.
    """
    (new, together, chart), run = axes, boosted(classes, sample, method, rate)
    (X, y), last = training_set(classes, sample), rounds - 1
    feature, threshold, steps, weights = (each[last] for each in run.rounds)
    _weighted_points(new, X, y, weights)
    _stump(new, feature, threshold, steps)
    keep(together, panels.backdrop, classes, sample)
    panels.rule(together, run.mosaic.regions(run.rules[last]))

    training, true = run.errors[:, last]
    keep(chart, _chart, classes, sample, method, rate)
    panels.error_now(chart, np.log10(rounds), training, panels.TRAINING)
    panels.error_now(chart, np.log10(rounds), true, panels.TRUE)

    numbers = {"new stump": f"{FEATURES[feature]} ≤ {number(threshold, 2)}"}
    if method == ADABOOST:
        wrong = (np.where(X[:, feature] > threshold, steps[1], steps[0]) > 0) != y
        numbers["its weighted error ε"] = number(weights[wrong].sum())
        numbers["its vote α"] = number(abs(steps[0]))
    else:
        numbers |= {"if yes, it adds": number(steps[0]), "if no, it adds": number(steps[1])}
    errors = {"training error": training, "true error": true, "Bayes error": bayes_error(classes)}
    shown = "weight" if method == ADABOOST else "residual, without its sign"
    caption = f"On the left, a point's area is in proportion to its {shown}."
    return Readout(numbers | {k: percent(e, 1) for k, e in errors.items()}, caption)
