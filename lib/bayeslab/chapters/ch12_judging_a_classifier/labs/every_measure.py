"""One threshold on two Gaussians, with every measure of it: exact, and from a test set."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtr

from bayeslab.chapters.ch12_judging_a_classifier.measures import (
    MEASURES,
    measures,
    precision,
    rates_above,
    sample_roc,
)
from bayeslab.chapters.ch12_judging_a_classifier.own_scores import own_scores
from bayeslab.lab_parts.panels import fit_peaks, line_panel, two_normals
from bayeslab.live import Readout, Table, handle, keep, lab, slider, toggle
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import line, marks, roc, style
from bayeslab.plots.wording import number, percent
from bayeslab.theory.rules import ThresholdRule

_CUTS = np.linspace(12, -5, 240)
_SAMPLE: dict[str, Any] = {"color": style.colour(2), "clip_on": False, "gid": style.ANSWER}


def _panels(figure: Figure) -> Any:
    axes = figure.subplot_mosaic("DR;DP", width_ratios=[2, 1])
    line_panel(axes["D"], (-4, 7), "score x")
    roc.roc_panel(axes["R"]).set(ylabel="recall")
    roc.roc_panel(axes["P"]).set(title="", xlabel="recall", ylabel="precision")
    return axes["D"], axes["R"], axes["P"]


@lru_cache(maxsize=2)
def _test_set(prevalence: float, gap: float, n: int, seed: int) -> tuple[Array, Indices]:
    """The classes have their due shares, and at least one case each."""
    y = (np.arange(n) < np.clip(round(prevalence * n), 1, n - 1)).astype(np.intp)
    return np.random.default_rng(seed).standard_normal(n) + gap * y, y


def _exact_roc(ax: Axes, gap: float) -> None:
    marks.curve(ax, [0, 1], [0, 1], color=style.GREY, linewidth=0.6)
    marks.curve(ax, ndtr(-_CUTS), ndtr(gap - _CUTS), color=style.INK, clip_on=False)


def _exact_precision(ax: Axes, gap: float, prevalence: float) -> None:
    false_alarms, detections = ndtr(-_CUTS), ndtr(gap - _CUTS)
    heights = precision(false_alarms, detections, prevalence)
    marks.curve(ax, [0, 1], [prevalence] * 2, color=style.GREY, linewidth=0.6)
    marks.curve(ax, detections, heights, color=style.INK, clip_on=False, gid=style.ANSWER)


def _mark(axes: Any, values: list[float], **look: Any) -> None:
    _, recall, false_alarm, share, _ = values
    for ax, x, y in zip(axes, (false_alarm, recall), (recall, share), strict=True):
        if np.isfinite(y):
            marks.curve(ax, [x], [y], mec="white", zorder=5, **look)


def _in_words(values: list[float], auc: float) -> list[str]:
    return [*("none" if np.isnan(value) else percent(value) for value in values), number(auc)]


@lab(
    "One threshold, every measure",
    presets={
        "Balanced": {},
        "Rare positives": {"prevalence": 0.01},
        "Hardly ever flag": {"prevalence": 0.01, "cut": 4.0},
        "Small test set": {"test_set": True},
        "Large test set": {"test_set": True, "n": 2000},
        "Large but rare": {"test_set": True, "n": 1000, "prevalence": 0.01},
        "25 % false alarms": {"cut": 0.6745},
    },
    panels=_panels,
    size=(640, 470),
    hidden=lambda settings: () if settings["test_set"] else ("n", "sample"),
    repeatable=True,
    reuse_axes=True,
    variant=own_scores,
)
def every_measure(
    axes: Any,
    cut: float = slider("threshold t", 0.5, -3, 6, 0.05, limits=(-4, 7)),
    prevalence: float = slider("prevalence P(ω₂)", 0.5, 0.01, 0.99, 0.01, limits=(0.0001, 0.9999)),
    gap: float = slider("mean μ₂", 1.0, 0, 4, 0.1),
    test_set: bool = toggle("draw a test set"),
    n: int = slider("test cases n", 100, 20, 2000, 20, limits=(2, 5000)),
    sample: int = slider("sample number", 1, 1, 50),
) -> Readout:
    """On the left, the weighted densities of the negatives and the positives, with a threshold to
    drag and its mistakes hatched. On the right, the exact ROC and precision–recall curves, each
    with a dot for the threshold. A test set adds its own jagged copy of each curve.
    """
    densities, roc, curve = axes
    truth, rule = two_normals(1 - prevalence, 0, gap, 1, 1), ThresholdRule([cut])
    top = fit_peaks(densities, truth)
    line.error_areas(densities, truth, rule)
    line.weighted_densities(densities, truth)
    line.regions(densities, rule, ["pass", "flag"], gid=None)
    line.thresholds(densities, rule, gid=None)
    line.name_two_peaks(densities, [line.peak(truth, k) for k in range(2)], ["ω₁", "ω₂"], [cut])
    handle(densities, cut, 0.92 * top, "threshold", lambda x, y: {"cut": x}, "x")

    keep(roc, _exact_roc, gap)
    keep(curve, _exact_precision, gap, prevalence)
    exact = measures(ndtr(-cut), ndtr(gap - cut), prevalence)
    _mark(axes[1:], exact, marker="o", ms=10, color=style.INK, clip_on=False, gid=style.ANSWER)
    columns = {"exact": _in_words(exact, ndtr(gap / np.sqrt(2)))}
    caption = f"The rule misses {percent(ndtr(cut - gap))} of the positives. Grey lines: guessing."
    if test_set:
        x, y = _test_set(prevalence, gap, n, sample)
        share, (false_alarms, detections) = float(y.mean()), sample_roc(x, y)
        heights = precision(false_alarms, detections, share)
        marks.curve(roc, false_alarms, detections, linewidth=1.4, **_SAMPLE)
        marks.curve(curve, detections[1:], heights[1:], linewidth=1.4, **_SAMPLE)
        false_alarm, detection = rates_above(x, y, cut)
        counted = measures(false_alarm, detection, share)
        _mark(axes[1:], counted, marker="^", ms=11, **_SAMPLE)
        columns["test set"] = _in_words(counted, float(np.trapezoid(detections, false_alarms)))
        caption = f"Smooth: exact. Jagged: {n:,} test cases, {y.sum():,} of them positive."
    cells = list(zip(*columns.values(), strict=True))
    return Readout(caption=caption, table=Table("", [*MEASURES, "AUC"], list(columns), cells))
