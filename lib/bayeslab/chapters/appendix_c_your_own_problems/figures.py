"""The figures in the text of appendix C."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit
from scipy.stats import norm, poisson

from bayeslab.learning.logistic import LogisticRegression
from bayeslab.plots import style
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian


def two_crossings() -> Figure:
    figure = Figure((6.6, 3.2), layout="constrained")
    ax, x = figure.subplots(), np.linspace(0, 90, 400)
    for k, (name, mean, sd) in enumerate([("salmon", 48, 6), ("sea bass", 60, 8)]):
        heights = norm.logpdf(x, mean, sd)
        ax.plot(x, heights, color=style.colour(k), linestyle=style.dashes(k), label=name)
    cuts = BayesClassifier([Gaussian(48, 36), Gaussian(60, 64)]).thresholds()
    ax.vlines(cuts, -36, norm.logpdf(cuts, 48, 6), **style.PROBE)
    ax.plot(cuts, norm.logpdf(cuts, 48, 6), "o", color=style.INK)
    ax.set(xlabel="length, cm", ylabel="ln p(x | ω)", xlim=(0, 90), ylim=(-36, 0))
    ax.set_xticks([0, cuts[0], 30, cuts[1], 70, 90], ["0", "10.9", "30", "54.3", "70", "90"])
    ax.legend(loc="upper left")
    return figure


def weighted_clicks() -> Figure:
    figure = Figure((7.2, 3.4), layout="constrained")
    clicks, axes = np.arange(14), figure.subplots(1, 2, sharey=True)
    titles = {1: "equal losses:\nalarm if k ≥ 8", 20: "a miss costs 20:\nalarm if k ≥ 5"}
    for ax, (loss, title) in zip(axes, titles.items(), strict=True):
        bars = 0.9 * poisson.pmf(clicks, 3), loss * 0.1 * poisson.pmf(clicks, 8)
        for k, name in enumerate(["background", "source"]):
            look: dict[str, Any] = {
                "facecolor": style.colour(k),
                "hatch": "///" * k,
                "edgecolor": "white",
            }
            ax.bar(clicks + 0.4 * k - 0.2, bars[k], 0.4, label=name, linewidth=0, **look)
        ax.axvline((bars[1] > bars[0]).argmax() - 0.5, **style.BOUNDARY)
        ax.set(title=title, xlabel="clicks k", xticks=clicks[::2], ylim=(0, 0.3))
    axes[0].set_ylabel("loss × P(ω) × P(k | ω)")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def newton_step() -> Figure:
    figure = Figure((6.6, 3.2), layout="constrained")
    ax, x = figure.subplots(), np.linspace(-0.5, 4.5, 200)
    hours, grew = np.arange(5), np.array([0, 1, 0, 1, 1])
    path = LogisticRegression(start=[-1, 0.5]).fit(hours, grew).path_
    curves = [
        ("given weights", path[0], style.PROBE),
        ("after one step", path[1], style.BOUNDARY),
        ("best fit", path[-1], style.REFERENCE),
    ]
    for name, (w0, w1), look in curves:
        ax.plot(x, expit(w0 + w1 * x), label=name, **look)
    for k in range(2):
        ax.plot(hours[grew == k], grew[grew == k], style.marker(k), color=style.colour(k))
    ax.set(xlabel="hours of soaking x", ylabel="P(grows | x)", xlim=(-0.5, 4.5))
    ax.legend(loc="lower right")
    return figure
