"""Softmax beside one-against-the-rest, on points that can be dragged."""

from functools import cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.lab_parts.panels import plane_panel
from bayeslab.lab_parts.points import UNKNOWN, Point, arrays, fit_points
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.live import ImpossibleSetting, Points, Readout, Table, choice, keep, lab, log_slider
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, plane, style
from bayeslab.plots.contours import grid_over
from bayeslab.plots.wording import percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.rules import LinearRule
from bayeslab.theory.sampling import training_set

_VIEW, _MOST_CLASSES = ((-4.2, 4.2), (-4.2, 4.2)), 4
_MEANS: dict[str, list[tuple[float, float]]] = {
    "triangle": [(-1.5, -1), (1.5, -1), (0, 1.5)],
    "in a row": [(-2, 0), (0, 0), (2, 0)],
    "surrounded": [(-2, -1.2), (2, -1.2), (0, 2.2), (0, 0)],
}


@cache
def _truth(name: str) -> BayesClassifier:
    return BayesClassifier([Gaussian(mean, 0.36 * np.eye(2)) for mean in _MEANS[name]])


def _drawn(name: str) -> tuple[Point, ...]:
    X, y = training_set(_truth(name), 15 * len(_MEANS[name]), 1)
    return tuple((a, b, k) for (a, b), k in zip(X.round(2).tolist(), y.tolist(), strict=True))


def _weights(X: Array, y: Indices, alpha: float) -> tuple[Array, Array]:
    """Fit softmax and one-against-the-rest: a row for each class that has points, w₀ first."""
    model = LogisticRegression(alpha)
    joint = model.fit(X, y).path_[-1]
    apart = [model.fit(X, y == k).path_[-1] for k in np.unique(y)]
    return joint if joint.ndim == 2 else np.outer([-0.5, 0.5], joint), np.array(apart)


def _rule(W: Array, y: Indices, count: int) -> LinearRule:
    """A class with no points is never decided."""
    full = np.tile([-1e12, 0.0, 0.0], (count, 1))
    full[np.unique(y)] = W
    return LinearRule(full[:, 1:], full[:, 0])


def _bayes(ax: Axes, name: str) -> None:
    plane.boundaries(ax, plane.outlines(ax, _truth(name).scores), gid=None, **style.REFERENCE)


def _claims(ax: Axes, W: Array, y: Indices) -> None:
    """Draw each class's own line, and hatching where the number of classes that
    say yes is not one.
    """
    for k, w in zip(np.unique(y).tolist(), W, strict=True):
        plane.straight_line(ax, w[1:], w[0], color=style.dark(k), linewidth=1.3)
    grid = grid_over(ax, 72)
    second, first = np.sort(grid.points @ W[:, 1:].T + W[:, 0], axis=1).T[-2:]
    for values, hatch in [(-first, "..."), (second, "xx")]:
        look = {"facecolor": "none", "edgecolor": style.GREY, "hatch": hatch, "zorder": 1}
        marks.shape(ax, grid.above(values, [0])[0], gid=style.ANSWER, **look)


def _panels(figure: Figure) -> Any:
    left, right = figure.subplots(1, 2)
    plane_panel(left, *_VIEW).set(title="softmax")
    plane_panel(right, *_VIEW).set(title="one against the rest", ylabel="")
    return left, right


@lab(
    "Three lines",
    presets={
        "Triangle": {},
        "In a row": {"truth": "in a row", "points": _drawn("in a row")},
        "Surrounded": {"truth": "surrounded", "points": _drawn("surrounded")},
    },
    panels=_panels,
    size=(700, 380),
    hidden=lambda _: {"truth"},  # it goes with the points, so only a preset changes it
    implied={"points": {"truth": UNKNOWN}},
    repeatable=True,
    reuse_axes=True,
)
def three_lines(
    axes: Any,
    alpha: float = log_slider("penalty α", 0.1, (-2, 2), 0.1),
    truth: str = choice("true classes", [*_MEANS, UNKNOWN]),
    points: tuple[Point, ...] = Points(
        _drawn("triangle"), [style.subscript("ω", k) for k in range(4)]
    ),
) -> Readout:
    """On the left, points of three or four classes that can be dragged, with the regions of softmax
    regression and the dashed Bayes boundary. On the right, one line for each class against the
    rest, with the places marked that no class claims, or that several do.
    """
    X, y = arrays(points)
    for ax in axes:
        fit_points(ax, X, _VIEW)
        plane.points(ax, X, y, 6)
    if truth != UNKNOWN:
        keep(axes[0], _bayes, truth)
    if len(set(y)) < 2:
        raise ImpossibleSetting("A fit needs two classes or more. Choose one, and click to add it.")

    weights = _weights(X, y, alpha)
    rules = [_rule(W, y, _MOST_CLASSES) for W in weights]
    for ax, rule in zip(axes, rules, strict=True):
        found = plane.outlines(ax, rule.scores, 40)
        plane.regions(ax, found)
        plane.boundaries(ax, found)
    _claims(axes[1], weights[1], y)

    claims = (X @ weights[1][:, 1:].T + weights[1][:, 0] > 0).sum(axis=1)
    numbers: dict[str, Any] = {"points with no claim": f"{(claims == 0).sum()} of {len(y)}"}
    known = truth != UNKNOWN and y.max() < len(_MEANS[truth])
    if known:
        numbers["Bayes error"] = partial(_bayes_error, truth)

    def cells() -> list[list[str]]:
        rows = [[percent((rule.predict(X) != y).mean(), 1)] for rule in rules]
        for row, W in zip(rows, weights, strict=True):
            exact = _rule(W, y, len(_MEANS[truth])).error(_truth(truth)) if known else None
            row.append(UNKNOWN if exact is None else percent(exact, 1))
        return rows

    return Readout(
        numbers,
        caption=(
            "Black: where the highest score changes. Dashed: Bayes. Coloured: one class against "
            "the rest.\nDotted: no class claims it. Crossed: several do."
        ),
        table=Table("error", ["softmax", "against the rest"], ["training", "true"], cells),
    )


@cache
def _bayes_error(name: str) -> str:
    return percent(_truth(name).error(), 1)
