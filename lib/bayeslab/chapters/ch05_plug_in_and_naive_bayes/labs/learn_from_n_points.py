"""A plug-in rule learnt from a sample, and how far it falls short of the Bayes rule."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch05_plug_in_and_naive_bayes import many_boundaries
from bayeslab.chapters.ch05_plug_in_and_naive_bayes.many_boundaries import log_odds
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.lab_parts.points import UNKNOWN, arrays, fit_points
from bayeslab.learning.gaussian_nb import GaussianNB
from bayeslab.learning.learning_curves import learning_curve
from bayeslab.learning.plug_in import PlugIn
from bayeslab.learning.qda import QDA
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
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import learning_curve as curves
from bayeslab.plots import marks, plane, problem, style
from bayeslab.plots.wording import percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.sampling import training_set

_COV = [[1, 0.5], [0.5, 1]]
TRUTH = BayesClassifier([Gaussian([-1, 0], _COV), Gaussian([1, 0], _COV)])
SAMPLES = 20
SIZES = (6, 10, 16, 28, 60, 200)
_MODELS: dict[str, type[PlugIn]] = {"full": QDA, "naive": GaussianNB}
_HAND_PLACED = [
    *((x, y, 0) for x, y in [(-2.0, 0.2), (-1.4, 0.9), (-1.2, -0.5), (-0.7, 0.5), (-0.2, -0.6)]),
    *((x, y, 1) for x, y in [(0.6, -1.3), (0.4, 1.0), (1.5, 1.6), (1.7, -0.7), (2.6, 0.5)]),
]
_TOP = 0.5


@cache
def _training_sets() -> tuple[Array, Indices]:
    sets = [training_set(TRUTH, SIZES[-1], seed) for seed in range(SAMPLES)]
    return np.array([X for X, _ in sets]), sets[0][1]


@lru_cache(maxsize=256)
def _mean_errors(model: str, n: int) -> tuple[float, float]:
    true, training = learning_curve(_MODELS[model](), TRUTH, [n], SAMPLES)
    return true[0], training[0]


def _panels(figure: Figure) -> Any:
    left, right = figure.subplots(1, 2, width_ratios=[1.45, 1])
    plane_panel(left, (-3.6, 3.6), (-3.8, 3.8)).locator_params(nbins=4)
    left.set_title("one sample and its rule")
    curves.panel(right, (5, 240), [6, 20, 60, 200], _TOP).set_title(f"mean of {SAMPLES} samples")
    return left, right


def _hidden(settings: Mapping[str, Any]) -> list[str]:
    return ["n", "sample", "others"] if settings["by_hand"] else ["points", "truth"]


@lab(
    "Learn from n points",
    presets={
        "Sixty points": {},
        "Ten points": {"n": 10},
        "Two hundred": {"n": 200},
        "By hand": {"by_hand": True},
        "Naive, six": {"n": 6, "model": "naive"},
        "Naive, two hundred": {"n": 200, "model": "naive"},
    },
    panels=_panels,
    size=(700, 430),
    hidden=_hidden,
    implied={"points": {"truth": False, "by_hand": True}},
    repeatable=True,
    reuse_axes=True,
)
def learn_from_n_points(
    axes: Any,
    n: int = slider("points n", 60, SIZES[0], SIZES[-1], 2),
    sample: int = slider("sample number", 12, 1, SAMPLES),
    model: str = choice("model", list(_MODELS)),
    others: bool = toggle("show the other samples' rules", True),
    by_hand: bool = toggle("place the points by hand"),
    truth: bool = toggle("true classes", True),
    points: Any = Points(_HAND_PLACED),
) -> Readout:
    """On the left, training points from two Gaussian classes, the boundary learnt from them with
    its error shaded, the dashed Bayes boundary, and many faint boundaries learnt from other
    samples. On the right, as n grows, the true error falls towards the Bayes error and the training
    error rises towards it.
    """
    left, right = axes
    truth = truth or not by_hand
    fit_points(left, arrays(points if by_hand else [])[0], [(-3.6, 3.6), (-3.8, 3.8)])
    if by_hand:
        X, y = arrays(points)
        if truth:
            keep(left, plane.true_classes, TRUTH)
    else:
        sets, labels = _training_sets()
        X, y = sets[sample - 1, :n], labels[:n]
        handle(right, n, 0.96 * _TOP, "points n", lambda x, y: {"n": x}, "x", style.GREY)
        if others:
            keep(left, _cloud, n, model)
    right.set_visible(truth)
    if truth:
        keep(left, _bayes_boundary)
        keep(right, _curves, model)
    plane.points(left, X, y, size=7 if len(X) < 40 else 5.5 if len(X) < 100 else 4.5)

    fitted = _fitted(model, X, y)
    problem.in_the_plane(
        left, plane.outlines(left, fitted.scores), TRUTH if truth else None, linewidth=2.2
    )

    true, wrong = fitted.error(TRUTH), int((fitted.predict(X) != y).sum())
    _this_sample(right, len(X), true, wrong / len(X))
    numbers: dict[str, Any] = {
        "true error": percent(true),
        "training error": f"{percent(wrong / len(X), 1)} ({wrong} of {len(X)})",
        "Bayes error": percent(TRUTH.error()),
    }
    if not truth:
        return Readout(
            numbers | dict.fromkeys(["true error", "Bayes error"], UNKNOWN), "Solid: this rule."
        )
    caption = "Solid: this rule. Shaded: its true error. "
    if by_hand:
        caption += "Ellipses: true classes."
    else:
        numbers["mean true error"] = lambda: percent(_mean_errors(model, n)[0], 1)
        caption += "Faint: other samples." if others else ""
    return Readout(numbers, f"{caption}\nDiamonds: this sample's true (filled) and training error.")


def _fitted(model: str, X: Array, y: Indices) -> PlugIn:
    try:
        return _MODELS[model]().fit(X, y)
    except ValueError:
        need = {
            "full": "A covariance needs three points of its class that are not in one line.",
            "naive": "Each class needs two points that differ in both x₁ and x₂.",
        }
        raise ImpossibleSetting(f"{need[model]} Add or move some points.") from None


def _bayes_boundary(ax: Axes) -> None:
    found = plane.outlines(ax, TRUTH.scores)
    plane.boundaries(ax, found, gid=None, color="white", linewidth=4.5, zorder=2.5)
    plane.boundaries(ax, found, gid=None, label="Bayes boundary", **style.REFERENCE)
    marks.label(ax, 1.6, 3.2, "Bayes", (8, 0), ha="left", color=style.GREY)
    for k, x in enumerate([-3.1, 3.1]):
        marks.label(ax, x, -0.6 * x, style.subscript("ω", k), color=style.dark(k), weight="bold")


def _cloud(ax: Axes, n: int, model: str) -> None:
    sets, labels = _training_sets()
    many_boundaries.boundaries(
        ax, lambda grid: log_odds(sets[:, :n], labels[:n], grid, model == "naive")
    )


def _curves(ax: Axes, model: str) -> None:
    true, training = np.transpose([_mean_errors(model, n) for n in SIZES])
    curves.bayes_level(ax, TRUTH.error(), above=True)
    curves.curve(ax, SIZES, true, "true", at=2, above=True)
    curves.curve(ax, SIZES, training, "training", at=2, above=False, ls=style.dashes(2))
    if model == "naive":
        full = [_mean_errors("full", n)[0] for n in SIZES]
        look: dict[str, Any] = {"color": style.GREY, "linewidth": 1.1}
        curves.curve(ax, SIZES, full, "true, full model", at=0, above=True, **look)


def _this_sample(ax: Axes, n: int, true: float, training: float) -> None:
    marks.uprights(ax, n, **style.PROBE)
    look: dict[str, Any] = {"marker": "D", "ms": 7, "color": style.INK, "gid": style.ANSWER}
    marks.spot(ax, n, training, "", mfc="white", zorder=7, **look)
    marks.spot(ax, n, true, percent(true, 1), zorder=7, **look)
