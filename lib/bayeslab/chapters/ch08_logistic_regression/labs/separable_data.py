"""What Newton's method does when a line separates the points, and what a penalty changes."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab import kernels
from bayeslab.chapters.ch08_logistic_regression import pictures
from bayeslab.chapters.ch08_logistic_regression.fitting import fitted, folded, misclassified
from bayeslab.chapters.ch08_logistic_regression.log_loss import true_log_loss
from bayeslab.lab_parts.diagonal import BAYES, TRUTH, drawn
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.lab_parts.points import ONE_CLASS, OWN_POINTS, Point, arrays, fit_points
from bayeslab.live import (
    ImpossibleSetting,
    Points,
    Readout,
    Stepper,
    Table,
    keep,
    lab,
    slider,
    toggle,
)
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, probability, style
from bayeslab.plots.wording import number, percent, small
from bayeslab.theory.rules import LinearRule

_STEPS, _VIEW = 20, ((-3.8, 3.8), (-3.8, 3.8))
_SEPARABLE, _NEARLY = drawn(84, 10), drawn(596, 10)


@lru_cache(maxsize=8)
def _run(points: tuple[Point, ...], alpha: float) -> tuple[Array, str]:
    """Give the weights after each step, and how it ends.

    Unlike `fit`, this never gives up early.
    """
    X, y = arrays(points)
    path = kernels.logistic_newton(*folded(X, y), np.zeros(3), alpha * np.eye(3), _STEPS)[0]
    model, warning = fitted(X, y, alpha)
    ending = warning or f"Newton's method converges in {len(model.path_) - 1} steps."
    return np.pad(path, [(0, _STEPS + 1 - len(path)), (0, 0)], mode="edge"), ending


def _true_classes(ax: Axes) -> None:
    plane.true_classes(ax, TRUTH)
    plane.named_line(ax, BAYES, "Bayes", 0.9, gid=None, **style.REFERENCE)


def _plane_and_growth_panels(figure: Figure) -> Any:
    left, right = figure.subplots(1, 2, width_ratios=[1.9, 1])
    plane_panel(left, *_VIEW)
    right.set(xlim=(-1, _STEPS + 1), ylim=(0, 56), xticks=range(0, _STEPS + 1, 5))
    right.set(xlabel="Newton steps", title="length ‖w‖", box_aspect=1.6)
    return left, right


def _true_length(right: Axes) -> None:
    length = float(np.linalg.norm(BAYES))
    marks.curve(right, [-1, _STEPS + 1], [length] * 2, **style.REFERENCE)
    marks.label(right, _STEPS, length, "Bayes", (-14, 11), size=11, color=style.GREY)


@lab(
    "Separable data",
    presets={
        "Two steps": {},
        "Keep going": {"step": _STEPS},
        "On the line": {"step": _STEPS, "points": (*_SEPARABLE, (0.1, 0.0, 0), (0.1, 0.0, 1))},
        "Nearly separable": {"step": _STEPS, "points": _NEARLY},
        "Penalised": {"step": _STEPS, "alpha": 0.5},
        "Heavy penalty": {"step": _STEPS, "alpha": 3.0},
    },
    panels=_plane_and_growth_panels,
    size=(680, 420),
    implied=OWN_POINTS,
    repeatable=True,
    reuse_axes=True,
)
def separable_data(
    axes: Any,
    step: int = Stepper("Newton steps", _STEPS, 2),
    alpha: float = slider("penalty α", 0.0, 0, 3, 0.01),
    shade_error: bool = toggle("shade the error", True),
    truth: bool = toggle("true classes", True),
    points: tuple[Point, ...] = Points(_SEPARABLE),
) -> Readout:
    """On the left, points of two classes, the fitted line and the dashed Bayes line. Each side is
    tinted more deeply where the model is surer, and the true error is shaded. On the right, the
    length of w after each step of Newton's method.
    """
    ax, progress = axes
    X, y = arrays(points)
    fit_points(ax, X, _VIEW)
    if truth:
        keep(ax, _true_classes)
        keep(progress, _true_length)
    plane.points(ax, X, y, 8)
    if len(set(y)) < 2:
        raise ImpossibleSetting(ONE_CLASS)

    path, ending = _run(points, alpha)
    w, lengths = path[step], np.linalg.norm(path[: step + 1], axis=1)
    probability.linear_bands(ax, w[1:], w[0])
    plane.straight_line(ax, w[1:], w[0])
    if shade_error and truth:
        plane.error_density(ax, TRUTH, plane.outlines(ax, LinearRule(w[1:], w[0]).scores, count=8))
    rows, signs = folded(X, y)
    plane.mistakes(ax, X[misclassified(w, rows, signs)])
    pictures.trail(progress, np.arange(step + 1.0), lengths)

    scores = [_measures(weights, rows, signs) for weights in (w, BAYES)]
    ending = ending if step == _STEPS else f"Go on to step {_STEPS} to see how it ends."
    names = ["training error", "true error", "training loss", "true loss"]
    table = Table("average per point", names, ["fit", "Bayes"], list(zip(*scores, strict=True)))
    if not truth:
        table = Table(table.title, names[::2], ["fit"], [[each] for each in scores[0][::2]])
    return Readout(
        {"length ‖w‖": number(lengths[-1], 1)},
        caption=f"{probability.KEY}\n{ending}",
        table=table,
    )


def _measures(w: Array, rows: Array, signs: Array) -> list[str]:
    return [
        percent(misclassified(w, rows, signs).mean(), 1),
        percent(LinearRule(w[1:], w[0]).error(TRUTH), 1),
        small(float(kernels.logistic_loss(w, rows, signs)) / len(rows)),
        number(true_log_loss(w[1:], w[0], TRUTH)),
    ]
