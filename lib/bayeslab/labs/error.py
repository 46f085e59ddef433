"""Chapter 2: the error probability."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bayeslab import kernels
from bayeslab.labs._parts import fit_peaks, line_panel, two_normals
from bayeslab.live import Readout, handle, keep, lab, slider, toggle
from bayeslab.live.controls import log_slider
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import excess, line, marks, style, tally
from bayeslab.plots.wording import number, parts, percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.rules import ThresholdRule
from bayeslab.theory.trade_offs import error_by_threshold

_REGIONS = ["R₁: decide ω₁", "R₂: decide ω₂"]
_SAME_CENTRE = {"mean2": 0.0, "sigma2": 3.0, "threshold": 1.55}
_MOST_CASES, _MOST_SHOWN = 100_000, 300

_classes = lru_cache(maxsize=8)(two_normals)


def _density_and_error_panels(figure: Figure) -> Any:
    above, below = figure.subplots(2, 1, sharex=True, height_ratios=[1.4, 1])
    line_panel(above, (-6, 6), xlabel="")
    below.set(ylim=(0, 0.65), yticks=[0, 0.2, 0.4, 0.6], xlabel="your threshold", ylabel="error Pₑ")
    below.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return above, below


def _bayes_picture(ax: Axes, bayes: BayesClassifier) -> None:
    line.weighted_densities(ax, bayes)
    excess.reference_thresholds(ax, bayes)
    line.name_two_peaks(ax, [line.peak(bayes, k) for k in range(2)], ["ω₁", "ω₂"])


def _error_curve(ax: Axes, bayes: BayesClassifier, other: float) -> None:
    x = line.x_values(ax, 241)
    excess.error_curve(ax, x, error_by_threshold(bayes, x, other), bayes.error())
    excess.reference_thresholds(ax, bayes)


@lab(
    "Beat Bayes",
    description=(
        "Above, two weighted densities cut by your threshold, with Bayes' threshold dashed. Each "
        "kind of mistake has its own hatching, and the part that Bayes avoids is dark. Below, the "
        "error of every threshold as a curve, which never falls below the Bayes error."
    ),
    controls=lambda: {
        "threshold": slider("your threshold", 0.1, -6, 6, 0.05),
        "prior": slider("prior P(ω₁)", 0.5, 0.05, 0.95, 0.01),
        "mean2": slider("mean μ₂", 2.0, 0, 4, 0.1),
        "sigma2": slider("spread σ₂", 1.0, 1, 3, 0.05),
        "two_thresholds": toggle("use a second threshold"),
        "second": slider("second one", -3.0, -6, 6, 0.05),
    },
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
)
def beat_bayes(
    axes: Any,
    threshold: float,
    prior: float,
    mean2: float,
    sigma2: float,
    two_thresholds: bool,
    second: float,
) -> Readout:
    above, below = axes
    bayes = _classes(prior, 0, mean2, 1, sigma2)
    yours = ThresholdRule(threshold)
    if two_thresholds:
        yours = ThresholdRule(sorted([second, threshold]), [1, 0, 1])
    error, least = yours.error(under=bayes), bayes.error()

    top = fit_peaks(above, bayes)
    keep(above, _bayes_picture, bayes)
    line.error_areas(above, bayes, yours)
    excess.excess_area(above, bayes, yours)
    line.regions(above, yours, _REGIONS, gid=None)
    line.thresholds(above, yours, gid=None)
    keep(below, _error_curve, bayes, second if two_thresholds else -np.inf)
    excess.excess_height(below, threshold, least, error)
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
            + (f"Dashed: Bayes cuts at {cuts}." if in_view else "Bayes has no threshold in view.")
        ),
    )


def _cases_and_count_panels(figure: Figure) -> Any:
    above, below = figure.subplots(2, 1, height_ratios=[1, 1.25])
    above.set(xlim=(-3.5, 8.5), xlabel="x", ylabel="truth")
    tally.leave_room_for_rows(above, ["ω₁", "ω₂"])
    below.set(xscale="log", xlim=(8, 1.25 * _MOST_CASES), xlabel="cases counted, n")
    below.set(ylim=(0, 0.5), yticks=[0, 0.2, 0.4], ylabel="share wrong")
    ticks = [10**power for power in range(1, 6)]
    below.set_xticks(ticks, [f"{n:,}" for n in ticks])
    below.minorticks_off()
    below.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return above, below


@lru_cache(maxsize=2)
def _trial(bayes: BayesClassifier, seed: int) -> tuple[Array, Indices, Any, Indices]:
    """One long run, of which the lab counts the start, so a larger n only adds cases."""
    X, y = bayes.sample(_MOST_CASES, seed)
    wrong = ThresholdRule(bayes.thresholds()).predict(X) != y
    return tally.in_rows(X[:_MOST_SHOWN, 0], y[:_MOST_SHOWN]), y, wrong, np.cumsum(wrong)


def _first_cases(ax: Axes, bayes: BayesClassifier, seed: int, shown: int) -> None:
    places, y, wrong, _ = _trial(bayes, seed)
    tally.cases(ax, places[:shown], y[:shown], size=6)
    tally.mistakes(ax, places[:shown][wrong[:shown]], size=6)
    line.thresholds(ax, bayes)
    tally.sides(ax, bayes.thresholds()[0], ["decide ω₁", "decide ω₂"])


@lab(
    "Count the mistakes",
    description=(
        "Above, simulated cases in a row for each true class, with a cross on those that fall on "
        "the wrong side of the threshold. Below, the share of mistakes against the number of "
        "cases, inside a confidence band that narrows round the exact error."
    ),
    controls=lambda: {
        "n": log_slider("cases n", 100, (1, 5), 0.1, ",.0f"),
        "distance": slider("distance Δ", 2.0, 1, 5, 0.1),
        "seed": slider("sample number", 1, 1, 40),
    },
    presets={
        "100 cases": {},
        "10,000 cases": {"n": 10_000.0},
        "Lucky sample": {"seed": 19},
        "No mistakes": {"distance": 5.0},
    },
    panels=_cases_and_count_panels,
    size=(640, 470),
)
def count_the_mistakes(axes: Any, n: float, distance: float, seed: int) -> Readout:
    above, below = axes
    bayes, n = _classes(0.5, 0, distance, 1, 1), round(n)
    sizes = np.unique(np.geomspace(10, _MOST_CASES, 241).round().astype(int).clip(max=n))
    counts = _trial(bayes, seed)[3][sizes - 1]
    low, high = kernels.wilson_interval(counts, sizes)
    exact = bayes.error()

    keep(above, _first_cases, bayes, seed, min(n, _MOST_SHOWN))
    keep(below, tally.exact_value, exact)
    tally.running_estimate(below, sizes, counts / sizes, low, high)
    marks.beyond(below, [n], [counts[-1] / n], percent(counts[-1] / n, 1))
    handle(below, n, counts[-1] / n, "cases n", lambda x, y: {"n": x}, "x")

    verdict = "holds" if low[-1] <= exact <= high[-1] else "misses"
    part = f" The first {_MOST_SHOWN} cases are drawn." if n > _MOST_SHOWN else ""
    return Readout(
        {
            "share wrong": percent(counts[-1] / n),
            "mistakes": f"{counts[-1]:,} of {n:,}",
            "95 % interval": f"{100 * low[-1]:.1f} to {percent(high[-1], 1)}",
            "exact Pₑ": percent(exact),
        },
        caption=f"Crosses are mistakes.{part}\nThe interval {verdict} the exact value.",
    )
