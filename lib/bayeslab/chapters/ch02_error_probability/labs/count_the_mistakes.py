"""The lab “Count the mistakes”."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bayeslab import kernels
from bayeslab.chapters.ch02_error_probability import pictures
from bayeslab.lab_parts.panels import two_normals
from bayeslab.live import Readout, handle, keep, lab, log_slider, slider
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import cases, line, marks
from bayeslab.plots.wording import percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.rules import ThresholdRule

_MOST_CASES, _MOST_SHOWN = 100_000, 300


def _cases_and_count_panels(figure: Figure) -> Any:
    above, below = figure.subplots(2, 1, height_ratios=[1, 1.25])
    above.set(xlim=(-3.5, 8.5), xlabel="x", ylabel="truth")
    cases.leave_room_for_rows(above, ["ω₁", "ω₂"])
    below.set(xscale="log", xlim=(8, 1.25 * _MOST_CASES), xlabel="cases counted, n")
    below.set(ylim=(0, 0.5), yticks=[0, 0.2, 0.4], ylabel="share wrong")
    ticks = [10**power for power in range(1, 6)]
    below.set_xticks(ticks, [f"{n:,}" for n in ticks])
    below.minorticks_off()
    below.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return above, below


@lru_cache(maxsize=2)
def _trial(bayes: BayesClassifier, seed: int) -> tuple[Array, Indices, Any, Indices]:
    """Give one long run, of which the lab counts the start, so a larger n only adds cases."""
    X, y = bayes.sample(_MOST_CASES, seed)
    wrong = ThresholdRule(bayes.thresholds()).predict(X) != y
    return cases.in_rows(X[:_MOST_SHOWN, 0], y[:_MOST_SHOWN]), y, wrong, np.cumsum(wrong)


def _first_cases(ax: Axes, bayes: BayesClassifier, seed: int, shown: int) -> None:
    places, y, wrong, _ = _trial(bayes, seed)
    cases.cases(ax, places[:shown], y[:shown], size=6)
    cases.mistakes(ax, places[:shown][wrong[:shown]], size=6)
    line.thresholds(ax, bayes)
    cases.sides(ax, bayes.thresholds()[0], ["decide ω₁", "decide ω₂"])


@lab(
    "Count the mistakes",
    presets={
        "100 cases": {},
        "10,000 cases": {"n": 10_000.0},
        "Lucky sample": {"seed": 19},
        "No mistakes": {"distance": 5.0},
    },
    panels=_cases_and_count_panels,
    size=(640, 470),
    repeatable=True,
    reuse_axes=True,
)
def count_the_mistakes(
    axes: Any,
    n: float = log_slider("cases n", 100, (1, 5), 0.1, ",.0f"),
    distance: float = slider("distance Δ", 2.0, 1, 5, 0.1),
    seed: int = slider("sample number", 1, 1, 40),
) -> Readout:
    """Above, simulated cases in a row for each true class, with a cross on those that fall on the
    wrong side of the threshold. Below, the share of mistakes against the number of cases, inside a
    confidence band that narrows round the exact error.
    """
    above, below = axes
    bayes, n = two_normals(0.5, 0, distance, 1, 1), round(n)
    sizes = np.unique(np.geomspace(10, _MOST_CASES, 241).round().astype(int).clip(max=n))
    counts = _trial(bayes, seed)[3][sizes - 1]
    low, high = kernels.wilson_interval(counts, sizes)
    exact = bayes.error()

    keep(above, _first_cases, bayes, seed, min(n, _MOST_SHOWN))
    keep(below, pictures.exact_value, exact)
    pictures.running_estimate(below, sizes, counts / sizes, low, high)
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
