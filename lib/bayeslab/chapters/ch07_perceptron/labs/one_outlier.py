"""The lab “One outlier”."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from bayeslab.chapters.ch07_perceptron import pictures
from bayeslab.chapters.ch07_perceptron.lines import (
    error_table,
    shade_regions,
    true_classes,
    true_error,
)
from bayeslab.chapters.ch07_perceptron.margins import signed_rows
from bayeslab.lab_parts.diagonal import drawn
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.lab_parts.points import ONE_CLASS, OWN_POINTS, UNKNOWN, Point, arrays, fit_points
from bayeslab.learning.least_squares import LeastSquares
from bayeslab.learning.perceptron import Perceptron
from bayeslab.live import (
    ImpossibleSetting,
    Points,
    Readout,
    choice,
    handle,
    keep,
    lab,
    slider,
    toggle,
)
from bayeslab.plots import marks, plane, style
from bayeslab.plots.wording import number, percent

_VIEW = ((-4.3, 9.8), (-6.5, 6.5))


def _outlier_at(x: float, y: float) -> dict[str, float]:
    return {"outlier_x1": x, "outlier_x2": y}


def _plane_and_loss_panels(figure: Figure) -> Any:
    left, right = figure.subplots(1, 2, width_ratios=[2.05, 1])
    plane_panel(left, *_VIEW)
    right.set(xlim=pictures.MARGINS, ylim=(-0.5, pictures.TOP_LOSS + 0.1), xticks=[-2, 0, 1, 2, 4])
    right.set(yticks=range(5), xlabel="margin", ylabel="loss", box_aspect=1.8)
    pictures.loss_curves(right)
    return left, right


@lab(
    "One outlier",
    presets={
        "Among its own": {},
        "Far but right": {"outlier_x1": 9.0, "outlier_x2": 4.0},
        "On the wrong side": {"outlier_x1": -3.5, "outlier_x2": -4.0},
    },
    panels=_plane_and_loss_panels,
    size=(690, 410),
    implied=OWN_POINTS,
    repeatable=True,
    reuse_axes=True,
)
def one_outlier(
    axes: Any,
    outlier_x1: float = slider("outlier x₁", 2.0, -4, 9.5, 0.1),
    outlier_x2: float = slider("outlier x₂", 1.0, -6, 6, 0.1),
    shade: str = choice("shade error of", ["least squares", "perceptron"]),
    truth: bool = toggle("true classes", True),
    points: Sequence[Point] = Points(drawn(1205)),
) -> Readout:
    """On the left, two classes of points, one of them ringed as the outlier, with the lines of
    least squares, the perceptron and the Bayes rule. The true error of one line is shaded. On the
    right, each point sits at its margin on the parabola of the squared loss, and on the
    perceptron's loss, which is flat for every point on the right side.
    """
    ax, losses = axes
    X, y = arrays([*points, (outlier_x1, outlier_x2, 1)])
    fit_points(ax, X, _VIEW)
    if truth:
        keep(ax, true_classes)
    plane.points(ax, X, y)
    pictures.rings(ax, X[-1:], 15)
    side = 1 if outlier_x1 < 6 else -1
    marks.label(ax, outlier_x1, outlier_x2, "outlier", (32 * side, 0), size=11)
    handle(ax, outlier_x1, outlier_x2, "outlier", _outlier_at, color=style.colour(1))
    if y.all():
        raise ImpossibleSetting(ONE_CLASS)

    squares, perceptron = LeastSquares().fit(X, y), Perceptron(pocket=True, max_updates=150)
    separated = perceptron.learn(X, y)
    models = {"least squares": squares, "perceptron": perceptron}
    rules = {name: np.r_[model.intercept_, model.coef_] for name, model in models.items()}
    shade_regions(ax, rules[shade], truth)
    plane.named_line(ax, rules["least squares"], "least squares", 1, **style.BOUNDARY)
    plane.named_line(ax, rules["perceptron"], "perceptron", 0.7, **pictures.SECOND_RULE)

    Z = signed_rows(X, y)
    margins = [Z @ w for w in rules.values()]
    plane.mistakes(ax, X[Z @ rules[shade] <= 0])
    pictures.on_loss_curves(losses, y, *margins)
    return Readout(
        {
            "true error, shaded": percent(true_error(rules[shade]), 1) if truth else UNKNOWN,
            "outlier's margin": number(Z[-1] @ rules[shade], 2),
        },
        caption=(
            f"Solid: least squares. Dash-dot: perceptron. {'Dashed: Bayes. ' if truth else ''}"
            f"Shading and crosses: the {shade} line's errors. Arrowheads: off the chart."
            + ("" if separated else " The perceptron did not converge: this is its best line.")
        ),
        table=error_table(rules, Z, truth),
    )
