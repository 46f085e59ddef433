"""Two weights: the posterior beside the lines that it stands for."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch09_laplace import pictures
from bayeslab.chapters.ch09_laplace.fitting import Fit, alpha_slider, fitted, three_answers
from bayeslab.lab_parts.diagonal import BAYES, TRUTH, drawn
from bayeslab.lab_parts.handles import plane_probe
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.lab_parts.points import OWN_POINTS, Point, arrays, fit_points
from bayeslab.learning.laplace import LaplaceLogistic
from bayeslab.live import Points, Readout, Table, choice, keep, lab, slider, toggle
from bayeslab.plots import marks, plane, probability, style
from bayeslab.plots.wording import percent
from bayeslab.theory.rules import LinearRule


def _weight_and_data_panels(figure: Figure) -> Any:
    weights, data = figure.subplots(1, 2, width_ratios=[1, 1.12])
    plane_panel(weights, (-4.5, 9.5), (-4.5, 9.5))
    weights.set(xlabel="w₁", ylabel="w₂", title="weight space\nexact shaded, Laplace dashed")
    weights.set(xticks=range(-4, 9, 4), yticks=range(-4, 9, 4))
    marks.curve(weights, [-5, 10, np.nan, 0, 0], [0, 0, np.nan, -5, 10], color=style.GREY, lw=0.6)
    plane_panel(data, (-5, 5), (-5, 5)).set(title="data space")
    return weights, data


@lru_cache(maxsize=4)
def _plane_fit(points: tuple[Point, ...], alpha: float) -> Fit:
    return fitted(LaplaceLogistic(alpha, fit_intercept=False), *arrays(points))


def _contours(ax: Axes, fit: Fit) -> None:
    pictures.contours(ax, *fit)


def _shading(ax: Axes, fit: Fit, shade: str, truth: bool) -> None:
    model, exact = fit
    if shade == "MAP alone":
        probability.linear_bands(ax, model.coef_, 0)
    elif shade == "Laplace":
        probability.bands(ax, lambda X: model.scores(X)[:, 1], 36)
    elif shade == "exact":
        pictures.exact_predictive(ax, model, exact)
    else:
        found = plane.outlines(ax, LinearRule(model.coef_).scores, count=8)
        plane.regions(ax, found)
        if truth:
            plane.error_density(ax, TRUTH, found)
            plane.true_classes(ax, TRUTH)
    if truth:
        plane.named_line(ax, BAYES, "Bayes", 0, gid=None, **style.REFERENCE)
    plane.named_line(ax, np.r_[0, model.coef_], "MAP", 1, **style.BOUNDARY)


_LOPSIDED = ((-1.0, -1.0, 0), (1.0, 3.0, 1), (-1.0, -3.0, 0), (4.0, -1.5, 1))


@lab(
    "Weight space and data space",
    presets={
        "Most probable": {},
        "Averaged": {"shade": "Laplace"},
        "Exact": {"shade": "exact", "draws": 0},
        "Lopsided": {"shade": "exact", "draws": 0, "points": _LOPSIDED, "probe_x1": -1.0},
        "Sixty points": {"shade": "Laplace", "points": drawn(71, 30)},
        "True error": {"shade": "true error", "draws": 0},
    },
    panels=_weight_and_data_panels,
    hidden=lambda settings: ["probe_x1", "probe_x2"],
    size=(700, 400),
    implied=OWN_POINTS,
    repeatable=True,
    reuse_axes=True,
)
def weight_space(
    axes: Any,
    alpha: float = alpha_slider(0.1, -1, 1),
    draws: int = slider("lines drawn", 15, 0, 40),
    shade: str = choice("shading", ["MAP alone", "Laplace", "exact", "true error"]),
    probe_x1: float = slider("probe x₁", -2.5, -5, 5, 0.1, limits=(-1e6, 1e6)),
    probe_x2: float = slider("probe x₂", 4.5, -5, 5, 0.1, limits=(-1e6, 1e6)),
    truth: bool = toggle("true classes", True),
    points: tuple[Point, ...] = Points(drawn(71, 4), panel=1),
) -> Readout:
    """On the left, the exact posterior of two weights is shaded, under the dashed ellipses of its
    Laplace Gaussian and dots drawn from that. On the right, each dot is a line through the origin
    among the points, over shading that gives the probability of each class.
    """
    weights, data = axes
    X, y = arrays(points)
    fit_points(data, X, [(-5, 5), (-5, 5)])
    plane.points(data, X, y, 7 if len(X) < 30 else 5.5)
    model, exact = fit = _plane_fit(points, alpha)
    keep(weights, _contours, fit)
    keep(data, _shading, fit, shade, truth)
    W = model.sample_weights(draws)
    pictures.draws(weights, W)
    pictures.boundaries(data, W)
    probe = np.array([probe_x1, probe_x2])
    plane_probe(data, probe_x1, probe_x2, (27, 0))

    answers = three_answers(model, exact, probe)
    errors = [
        [f"{((X @ w > 0) != y).sum()} of {len(y)}", percent(LinearRule(w).error(TRUTH), 1)]
        for w in (model.coef_, BAYES[1:])
    ]
    meaning = probability.KEY
    if shade == "true error":
        meaning = "The shadow is the true error." if truth else ""
    return Readout(
        {f"P(ω₂ | probe), {name.split()[0]}": value for name, value in answers.items()},
        caption=f"Contours hold 50 % and 95 % of the posterior. {meaning}",
        table=Table("error", ["MAP", "Bayes"], ["training", "true"], errors)
        if truth
        else Table("error", ["MAP"], ["training"], [errors[0][:1]]),
    )
