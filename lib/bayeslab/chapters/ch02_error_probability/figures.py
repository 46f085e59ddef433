"""The figures in the text of chapter 2."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from scipy.stats import binom, norm

from bayeslab import kernels
from bayeslab.chapters.ch02_error_probability.labs.beat_bayes import beat_bayes
from bayeslab.chapters.ch02_error_probability.labs.count_the_mistakes import count_the_mistakes
from bayeslab.data.bundled import load_dataset
from bayeslab.numerics.checks import Indices
from bayeslab.plots import marks, style
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_ARROW: dict[str, Any] = {"arrowstyle": "->", "color": style.GREY}


def _curve(k: int) -> dict[str, Any]:
    return {"color": style.colour(k), "linestyle": style.dashes(k)}


def two_mistakes() -> Figure:
    figure = Figure((7.2, 2.8), layout="constrained")
    x, axes = np.linspace(-3, 5, 321), figure.subplots(1, 2, sharey=True)
    titles = ["ω₁, with prior 0.9", "ω₂, with prior 0.1"]
    for k, (ax, side) in enumerate(zip(axes, (1, -1), strict=True)):
        tail = 1 + side * np.linspace(0, 4, 100)
        ax.plot(x, norm.pdf(x, 2 * k), **_curve(k))
        ax.fill_between(tail, norm.pdf(tail, 2 * k), **marks.hatched(k))
        ax.axvline(1, **style.BOUNDARY)
        area, place = f"area {norm.cdf(-1):.3f}", (1 + 2.3 * side, 0.2)
        ax.annotate(area, (1 + 0.5 * side, 0.07), place, ha="center", arrowprops=_ARROW)
        ax.text(0.8, 0.44, "decide ω₁", ha="right", size=11)
        ax.text(1.2, 0.44, "decide ω₂", size=11)
        ax.set(title=titles[k], xlabel="x", ylim=(0, 0.5), xticks=range(-2, 5))
    axes[0].set(ylabel="density")
    return figure


def phi() -> Figure:
    figure = Figure((7.2, 2.8), layout="constrained")
    (bell, rising), z = figure.subplots(1, 2), np.linspace(-3.5, 3.5, 300)
    bell.plot(z, norm.pdf(z), color=style.INK)
    for side in (-1, 1):
        tail = side * np.linspace(1, 3.5, 100)
        bell.fill_between(tail, norm.pdf(tail), color=style.colour(5), alpha=0.5)
        bell.annotate(
            "Φ(−1)", (1.4 * side, 0.06), (2.6 * side, 0.22), ha="center", arrowprops=_ARROW
        )
    bell.set(title="the standard Gaussian", xlabel="z", ylim=(0, 0.44), xticks=range(-3, 4))
    height = norm.cdf(-1)
    rising.plot(z, norm.cdf(z), color=style.INK)
    rising.plot([-3.5, -1, -1], [height, height, 0], **style.PROBE)
    rising.plot(-1, height, "o", color=style.dark(5))
    rising.text(-0.6, height, f"Φ(−1) = {height:.3f}", va="center")
    rising.set(title="Φ(z)", xlabel="z", xlim=(-3.5, 3.5), ylim=(0, 1.05), xticks=range(-3, 4))
    return figure


def excess() -> Figure:
    figure = Figure((7.2, 2.7), layout="constrained")
    x, axes = np.linspace(-2.5, 4.5, 281), figure.subplots(1, 3, sharey=True)
    curves = norm.pdf(x, [[0], [2]]) / 2
    for ax, x0 in zip(axes, (1, 0.5, 0), strict=True):
        for k in range(2):
            ax.plot(x, curves[k], **_curve(k))
        ax.fill_between(x, curves.min(axis=0), facecolor="none", edgecolor=style.GREY, hatch="///")
        gap = np.linspace(x0, 1, 50)
        ax.fill_between(gap, norm.pdf(gap) / 2, norm.pdf(gap, 2) / 2, facecolor=(style.INK, 0.62))
        ax.axvline(x0, **style.BOUNDARY)
        extra = (norm.cdf(-x0) + norm.cdf(x0 - 2)) / 2 - norm.cdf(-1)
        ax.set(
            title=f"x₀ = {x0}: excess {100 * extra:.1f} %", xlabel="x", ylim=(0, 0.22), yticks=[]
        )
    axes[0].set(ylabel="weighted density")
    return figure


def counts() -> Figure:
    figure = Figure((6.4, 2.8), layout="constrained")
    ax, mistakes = figure.subplots(), np.arange(33)
    heights = binom.pmf(mistakes, 100, norm.cdf(-1))
    ax.bar(mistakes, heights, color=[style.INK if m == 21 else style.colour(5) for m in mistakes])
    ax.annotate("our count, 21", (21, heights[21]), (23, 0.075), arrowprops=_ARROW)
    ax.set(xlabel="mistakes in 100 test cases", ylabel="probability")
    return figure


def wilson() -> Figure:
    figure = Figure((7.2, 3.1), layout="constrained")
    ax, share = figure.subplots(), np.linspace(0, 0.45, 451)
    ends = np.array(kernels.wilson_interval(21, 100))
    for end, tail in zip(ends, (share >= 0.21, share <= 0.21), strict=True):
        heights = norm.pdf(share, end, np.sqrt(end * (1 - end) / 100))
        ax.plot(share, heights, color=style.GREY)
        ax.fill_between(share[tail], heights[tail], color=style.colour(5), alpha=0.7)
        ax.vlines(end, -1.3, heights.max(), **style.PROBE)
        ax.text(end, heights.max() + 0.5, f"if Pₑ = {100 * end:.1f} %", ha="center")
    ax.vlines(0.21, 0, 13.5, **style.BOUNDARY)
    ax.text(0.21, 13.9, "counted: 21 %", ha="center")
    ax.plot(ends, [-1.3, -1.3], color=style.dark(2), marker="|", ms=12, mew=2)
    ax.text(ends[1] + 0.008, -1.3, "the interval", color=style.dark(2), va="center")
    ax.set(xlabel="share of mistakes in 100 test cases", yticks=[], ylim=(-2.6, 15.5))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.spines["left"].set_visible(False)
    return figure


def random_halves() -> Figure:
    tumours = load_dataset("wdbc", ["worst_perimeter"])
    x, y = tumours.X[:, 0], (tumours.y == "malignant").astype(int)

    def errors(train: Indices, test: Indices) -> tuple[float, float]:
        parts = [x[train][y[train] == k] for k in range(2)]
        classes = [Gaussian(part.mean(), part.var()) for part in parts]
        model = BayesClassifier(classes, kernels.class_priors(y[train]))
        return 100 * model.error(), 100 * float(np.mean(model.predict(x[test]) != y[test]))

    figure = Figure((6.4, 3.8), layout="constrained")
    ax, rng = figure.subplots(), np.random.default_rng(0)
    splits = [errors(*np.split(rng.permutation(len(y)), [285])) for _ in range(500)]
    ax.plot(*np.transpose(splits), "o", ms=3.5, mew=0, color=style.colour(0), alpha=0.4)
    ax.axline((8, 8), slope=1, **style.REFERENCE)
    even, odd = np.arange(0, len(y), 2), np.arange(1, len(y), 2)
    for name, halves, side in (("step 1", (even, odd), -1), ("step 2", (odd, even), 1)):
        model_error, test_error = errors(*halves)
        ax.plot(model_error, test_error, "D", color=style.dark(1))
        ax.text(model_error + 0.5 * side, test_error, name, ha="center", va="center")
    ax.set(xlabel="model's error (%)", ylabel="test error (%)", xlim=(4.5, 11.5), ylim=(4, 13))
    return figure


def midpoint() -> Any:
    return beat_bayes("Midpoint")


def same_centre() -> Any:
    return beat_bayes("Same centre")


def many_cases() -> Any:
    return count_the_mistakes("10,000 cases")
