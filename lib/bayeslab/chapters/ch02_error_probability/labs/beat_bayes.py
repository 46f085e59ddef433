"""The lab “Beat Bayes”."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bayeslab.chapters.ch02_error_probability import pictures
from bayeslab.lab_parts.panels import fit_peaks, line_panel, two_normals
from bayeslab.live import Readout, handle, keep, lab, slider, toggle
from bayeslab.numerics.checks import Array
from bayeslab.plots import line, marks, style
from bayeslab.plots.wording import number, parts, percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.problem import Problem
from bayeslab.theory.rules import ThresholdRule

_REGIONS = ["R₁: decide ω₁", "R₂: decide ω₂"]
_SAME_CENTRE = {"mean2": 0.0, "sigma2": 3.0, "threshold": 1.55}


def _density_and_error_panels(figure: Figure) -> Any:
    above, below = figure.subplots(2, 1, sharex=True, height_ratios=[1.4, 1])
    line_panel(above, (-6, 6), xlabel="")
    below.set(ylim=(0, 0.65), yticks=[0, 0.2, 0.4, 0.6], xlabel="your threshold", ylabel="error Pₑ")
    below.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return above, below


def _bayes_picture(ax: Axes, bayes: BayesClassifier) -> None:
    line.weighted_densities(ax, bayes)
    line.reference_thresholds(ax, bayes)
    line.name_two_peaks(ax, [line.peak(bayes, k) for k in range(2)], ["ω₁", "ω₂"])


def _error_curve(ax: Axes, bayes: BayesClassifier, other: float) -> None:
    x = line.x_values(ax, 241)
    pictures.error_curve(ax, x, error_by_threshold(bayes, x, other), bayes.error())
    line.reference_thresholds(ax, bayes)


@lab(
    "Beat Bayes",
    presets={
        "First try": {},
        "Midpoint": {"prior": 0.9, "threshold": 1.0},
        "Always ω₁": {"prior": 0.9, "threshold": 6.0},
        "Bayes' choice": {"prior": 0.9, "threshold": 2.1},
        "Same centre": _SAME_CENTRE,
        "Two thresholds": _SAME_CENTRE | {"two_thresholds": True, "second": -1.55},
    },
    panels=_density_and_error_panels,
    hidden=lambda settings: [] if settings["two_thresholds"] else ["second"],
    size=(640, 470),
    repeatable=True,
    reuse_axes=True,
)
def beat_bayes(
    axes: Any,
    threshold: float = slider("your threshold", 0.1, -6, 6, 0.05),
    prior: float = slider("prior P(ω₁)", 0.5, 0.05, 0.95, 0.01),
    mean2: float = slider("mean μ₂", 2.0, 0, 4, 0.1),
    sigma2: float = slider("std. dev. σ₂", 1.0, 1, 3, 0.05),
    two_thresholds: bool = toggle("use a second threshold"),
    second: float = slider("second one", -3.0, -6, 6, 0.05),
) -> Readout:
    """Above, two weighted densities cut by your threshold, with Bayes' threshold dashed. Each kind
    of mistake has its own hatching, and the part that Bayes avoids is dark. Below, the error of
    every threshold as a curve, which never falls below the Bayes error.
    """
    above, below = axes
    bayes = two_normals(prior, 0, mean2, 1, sigma2)
    yours = ThresholdRule(threshold)
    if two_thresholds:
        yours = ThresholdRule(sorted([second, threshold]), [1, 0, 1])
    error, least = yours.error(under=bayes), bayes.error()

    top = fit_peaks(above, bayes)
    keep(above, _bayes_picture, bayes)
    line.error_areas(above, bayes, yours)
    pictures.excess_area(above, bayes, yours)
    line.regions(above, yours, _REGIONS, gid=None)
    line.thresholds(above, yours, gid=None)
    keep(below, _error_curve, bayes, second if two_thresholds else -np.inf)
    marks.excess_height(below, threshold, least, error)
    look = {"marker": "o", "ms": 7, "color": style.INK, "zorder": 4, "gid": style.ANSWER}
    marks.spot(below, threshold, error, percent(error, 1), **look)

    if two_thresholds:
        handle(above, second, 0.92 * top, "second threshold", lambda x, y: {"second": x}, "x")
    handle(above, threshold, 0.92 * top, "your threshold", lambda x, y: {"threshold": x}, "x")

    kinds = bayes.priors * yours.confusion(under=bayes)[[0, 1], [1, 0]]
    false_alarms, misses = parts(kinds, error)
    # The difference of the two numbers as shown, unless it is all rounding.
    extra = round(error, 4) - round(least, 4) if error - least >= 5e-5 else 0
    in_view = [low for low, _, _ in line.intervals(above, bayes)][1:]
    cuts = " and ".join(number(x, 2) for x in in_view)
    return Readout(
        {
            "your error Pₑ": percent(error),
            "ω₁ taken for ω₂": false_alarms,
            "ω₂ taken for ω₁": misses,
            "Bayes error": percent(least),
            "your excess": percent(abs(extra)),
        },
        caption=(
            "Hatched: your mistakes. Dark: your excess over Bayes.\n"
            + (f"Dashed: Bayes rule, at {cuts}." if in_view else "Bayes has no threshold in view.")
        ),
    )


def error_by_threshold(truth: Problem, thresholds: Array, other: float = -np.inf) -> Array:
    """For each threshold, give P_e of the rule that decides ω₁ between it and `other`."""
    first, second = (
        np.abs(p.tails(thresholds)[0] - p.tails(np.array(other))[0]) for p in truth.densities
    )
    return truth.priors[0] * (1 - first) + truth.priors[1] * second
