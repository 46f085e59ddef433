"""A sigmoid fitted by hand, by gradient descent and by Newton's method."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab import kernels
from bayeslab.chapters.ch08_logistic_regression import pictures
from bayeslab.chapters.ch08_logistic_regression.fitting import (
    fitted,
    folded,
    misclassified,
    outcome_points,
)
from bayeslab.lab_parts.panels import outcome_panel
from bayeslab.lab_parts.points import ONE_CLASS, Point, arrays, fit_points
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.live import (
    ImpossibleSetting,
    Readout,
    Stepper,
    choice,
    handle,
    keep,
    lab,
    slider,
    toggle,
)
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, outcomes, probability, style
from bayeslab.plots.wording import number, numbers, small

# The hours of study in Wikipedia's article "Logistic regression".
_FAILED = (0.5, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5)
_PASSED = (1.75, 2.25, 2.75, 3.25, 4, 4.25, 4.5, 4.75, 5, 5.5)
_STUDENTS = tuple((x, k, k) for k, hours in enumerate((_FAILED, _PASSED)) for x in hours)
_MOST_STEPS = {"hand": 150, "descent": 150, "Newton": 12}
_W, _W0 = (-1.0, 4.5), (-12.0, 3.0)
_USUAL_HOURS, _ALL_HOURS = 6.0, 21.0


def _students(points: tuple[Point, ...]) -> tuple[Array, Indices]:
    X, y = arrays(points)
    return X[:, 0], y


@lru_cache(maxsize=8)
def _best(points: tuple[Point, ...]) -> tuple[LogisticRegression, str]:
    return fitted(*_students(points))


@lru_cache(maxsize=8)
def _run(points: tuple[Point, ...], method: str, w: float, w0: float, rate: float) -> Array:
    X, y = folded(*_students(points))
    start, limit = np.array([w0, w]), _MOST_STEPS[method]
    if method == "Newton":
        return kernels.logistic_newton(X, y, start, np.zeros((2, 2)), limit)[0]
    gradient = partial(kernels.logistic_gradient, X=X, y=y)
    return kernels.gradient_descent(gradient, start, rate, limit, stop=lambda g: not g.any())


def _surface(ax: Axes, points: tuple[Point, ...]) -> None:
    model, warning = _best(points)
    X, y = folded(*_students(points))
    losses = partial(kernels.logistic_loss, X=X, y=y)
    pictures.loss_surface(ax, lambda spots: losses(spots[:, ::-1]) - model.losses_[-1])
    if not warning:
        pictures.lowest_point(ax, model.coef_[0], model.intercept_)


def _data_and_surface_panels(figure: Figure) -> Any:
    left, right = figure.subplots(1, 2, width_ratios=[1.15, 1])
    outcome_panel(left, (0, _USUAL_HOURS), "hours of study x", "P(pass | x)")
    left.set(title="the students")
    right.set(xlim=_W, ylim=_W0, xlabel="w", ylabel="w₀", title="the loss L")
    right.set(xticks=range(-1, 5), yticks=range(-12, 4, 3))
    right.spines[:].set_visible(True)
    return left, right


def _hidden(settings: Any) -> list[str]:
    return {"hand": ["step", "rate"], "descent": [], "Newton": ["rate"]}[settings["method"]]


_FROM_ZERO = {"w": 0.0, "w0": 0.0}
_FAR = {"method": "Newton", "step": _MOST_STEPS["Newton"], "wide": True, **_FROM_ZERO}
_KEY = "Each stalk is the probability given to the wrong label."
_CONTOURS = "The contours lie 0.5, 1, 2, 4, … above the least L"


@lab(
    "Fit it by hand",
    presets={
        "Gentle": {},
        "Steep": {"w": 4.0, "w0": -10.8},
        "Descent": {"method": "descent", "step": 150, **_FROM_ZERO},
        "Newton": {"method": "Newton", "step": 4, **_FROM_ZERO},
        "Far pass": {**_FAR, "points": (*_STUDENTS, (20, 1, 1))},
        "Far fail": {**_FAR, "w": 1.5, "w0": -4.08, "points": (*_STUDENTS, (20, 0, 0))},
    },
    panels=_data_and_surface_panels,
    hidden=_hidden,
    ranges=lambda settings: {"step": (0, _MOST_STEPS[settings["method"]])},
    size=(690, 420),
    repeatable=True,
    reuse_axes=True,
)
def fit_by_hand(
    axes: Any,
    method: str = choice("fit by", list(_MOST_STEPS)),
    step: int = Stepper("steps", _MOST_STEPS["descent"], interval_ms=250),
    w: float = slider("weight w", 0.5, *_W, 0.01),
    w0: float = slider("intercept w₀", -1.35, *_W0, 0.01),
    rate: float = slider("rate η", 0.03, 0.005, 0.15, 0.005),
    wide: bool = toggle("show 20 hours"),
    points: tuple[Point, ...] = outcome_points(_STUDENTS, ("fail", "pass")),
) -> Readout:
    """On the left, students who failed lie at height 0 and those who passed at height 1, each
    joined by a stalk to a sigmoid curve. On the right, contours of the loss over w and w₀ form a
    long, slanting valley with a star at its lowest point. A handle marks your weights, and a trail
    of dots shows an optimiser's steps from there.
    """
    data, surface = axes
    x, y = _students(points)
    fit_points(data, x[:, None], [(0, _ALL_HOURS if wide else _USUAL_HOURS)])
    keep(data, _points, points)
    if len(set(y)) < 2:
        raise ImpossibleSetting(ONE_CLASS)

    path = np.array([[w0, w]])
    if method != "hand":
        path = _run(points, method, w, w0, rate)[: step + 1]
    pictures.trail(surface, path[:, 1], path[:, 0])
    intercept, slope = path[-1]
    pictures.stalks(data, x, y, slope, intercept)
    probability.sigmoid_curve(
        data, slope, intercept, gid=None if method == "hand" else style.ANSWER
    )
    keep(surface, _surface, points)
    handle(surface, w, w0, "your weights", lambda x, y: {"w": x, "w0": y})
    if method == "hand":
        _curve_handles(data, w, w0)
    name = "you" if method == "hand" else "start"
    marks.label(surface, w, w0, name, (0, 17 if w0 < 2 else -17), size=11)

    model, warning = _best(points)
    rows, signs = folded(x, y)
    loss = float(kernels.logistic_loss(path[-1], rows, signs))
    shown = {
        "loss L": small(loss),
        "least possible L": "none" if warning else number(model.losses_[-1]),
        "misclassified": f"{misclassified(path[-1], rows, signs).sum()} of {len(y)}",
    }
    if method != "hand":
        shown["w₀, w now"] = numbers([intercept, slope])
    least = (
        "at the star" if surface.viewLim.contains(*model.coef_, model.intercept_) else "off the map"
    )
    return Readout(shown, caption=f"{_KEY} {warning or f'{_CONTOURS}, which is {least}.'}")


def _points(ax: Axes, points: tuple[Point, ...]) -> None:
    outcomes.outcomes(ax, *_students(points))
    for k, (text, height) in enumerate([("failed", 0.03), ("passed", 0.97)]):
        look: dict[str, Any] = {"ha": "left" if k else "right", "size": 11, "color": style.dark(k)}
        marks.label(ax, 0.02 if k else 0.98, height, text, transform=ax.transAxes, **look)


def _curve_handles(ax: Axes, w: float, w0: float) -> None:
    """The middle slides the curve along. The shoulder, at height ¾, tilts it about the middle."""
    if w == 0:
        return
    middle, rise = -w0 / w, np.log(3)

    def tilt(x: float, y: float) -> dict[str, float]:
        run = np.sign(w) * max(np.sign(w) * (x - middle), 1e-3)
        steepness = float(np.clip(rise / run, *_W))
        return {"w": steepness, "w0": -steepness * middle}

    if ax.viewLim.containsx(middle):
        handle(ax, middle, 0.5, "middle of the curve", lambda x, y: {"w0": -w * x}, "x")
        if ax.viewLim.containsx(middle + rise / w):
            handle(ax, middle + rise / w, 0.75, "shoulder of the curve", tilt, "x")
