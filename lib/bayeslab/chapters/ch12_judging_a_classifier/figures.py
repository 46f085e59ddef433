"""The figures in the text of chapter 12."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from scipy.special import expit, logit
from sklearn.model_selection import cross_val_predict

from bayeslab.chapters.ch12_judging_a_classifier.labs.every_measure import every_measure
from bayeslab.chapters.ch12_judging_a_classifier.labs.lucky_winner import lucky_winner
from bayeslab.chapters.ch12_judging_a_classifier.labs.trust_ninety import trust_ninety
from bayeslab.chapters.ch12_judging_a_classifier.measures import rates_above, sample_roc
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.plots import roc, style
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}


def _box(ax: Axes, x: float, y: float, width: float, text: str, fill: Any) -> None:
    ax.add_patch(Rectangle((x, y), width, 1, facecolor=fill, edgecolor=style.GREY))
    ax.text(x + width / 2, y + 0.5, text, **_CENTRED)


def four_counts() -> Figure:
    figure = Figure((7.2, 2.6), layout="constrained")
    counts = {(0, 1): "TN\n810", (1, 1): "FP\n90", (0, 0): "FN\n40", (1, 0): "TP\n60"}
    panels = {  # the cell that is counted, then the corner, width and height of its total
        "recall\n60 / 100": ((1, 0), (0, 0), 2, 1),
        "false-alarm rate\n90 / 900": ((1, 1), (0, 1), 2, 1),
        "precision\n60 / 150": ((1, 0), (1, 0), 1, 2),
    }
    axes = figure.subplots(1, 3, sharey=True)
    for ax, (title, (counted, corner, width, height)) in zip(axes, panels.items(), strict=True):
        for cell, text in counts.items():
            _box(ax, *cell, 1, text, (style.colour(5), 0.7) if cell == counted else "white")
        ax.add_patch(Rectangle(corner, width, height, fill=False, ec=style.INK, linewidth=3.5))
        ax.set(title=title, xlim=(-0.06, 2.06), ylim=(-0.06, 2.06))
        ax.set_xticks([0.5, 1.5], ["passed", "flagged"])
        ax.set_yticks([0.5, 1.5], ["fraud", "honest"])
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
    return figure


def staircase() -> Figure:
    figure = Figure((7, 3.6), layout="constrained")
    cases, ax = figure.subplots(1, 2, width_ratios=[1, 1.3])
    scores, y = np.array([9.0, 8, 6, 5, 3, 1]), np.array([1, 1, 0, 1, 0, 0])
    points = sample_roc(scores, y).T
    roc.roc_panel(ax).set(ylabel="recall b", xlabel="false-alarm rate a", title="")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(np.arange(4) / 3, ["0", "1/3", "2/3", "1"])
    ax.grid(color=style.GREY, linewidth=0.6)
    ax.fill_between(*points.T, color=style.colour(5), alpha=0.25)
    cases.set(xlim=(0, 1), ylim=(5.8, -0.6), title="sorted by score")
    cases.set_axis_off()
    for i, (score, k) in enumerate(zip(scores, y, strict=True)):
        step = "positive: up ↑" if k else "negative: right →"
        cases.text(0.12, i, f"{score:.0f}    {step}", color=style.dark(k), va="center")
        ends = points[i : i + 2]
        ax.plot(*ends.T, color=style.colour(k), linewidth=4, clip_on=False, zorder=3)
        across, up = ends.mean(axis=0) + ((0.06, 0) if k else (0, -0.07))
        ax.text(across, up, f"{score:.0f}", color=style.dark(k), weight="bold", **_CENTRED)
    ax.plot(*points.T, "o", color=style.INK, clip_on=False, zorder=4)
    return figure


def threshold_search() -> Figure:
    figure = Figure((6.4, 3), layout="constrained")
    X, y = BayesClassifier([Gaussian(0, 1), Gaussian(2, 1)], [0.95, 0.05]).sample(2000, seed=5)
    q = cross_val_predict(LogisticRegression(), X, y, cv=5, method="predict_proba")[:, 1]
    ax, cuts = figure.subplots(), np.arange(1, 100) / 100
    a, b = rates_above(q, y, cuts)
    balanced, accuracy = (b + 1 - a) / 2, y.mean() * b + (1 - y.mean()) * (1 - a)
    best = cuts[balanced.argmax()]
    ax.plot(cuts, accuracy, color=style.dark(3), linestyle=style.dashes(1))
    ax.plot(cuts, balanced, color=style.dark(2))
    ax.plot(best, balanced.max(), "o", color=style.dark(2))
    ax.vlines([best, 0.5], 0.45, 1, **style.PROBE)
    ax.text(0.98, 0.89, "accuracy", color=style.dark(3), ha="right")
    ax.text(0.98, 0.66, "balanced accuracy", color=style.dark(2), ha="right")
    ax.set(xlabel="threshold on q", ylabel="held-out result", xlim=(0, 1), ylim=(0.45, 1))
    ax.set_xticks(
        [best, 0.25, 0.5, 0.75, 1], [f"{best}\ntuned", "0.25", "0.5\ndefault", "0.75", "1"]
    )
    return figure


def rebalanced() -> Figure:
    figure = Figure((6.4, 3), layout="constrained")
    ax, x = figure.subplots(), np.linspace(-2, 5, 300)
    log_ratio = 2 * x - 2  # of N(2, 1) to N(0, 1)
    ax.plot(x, expit(log_ratio), color=style.dark(3), ls=style.dashes(1), label="rebalanced")
    ax.plot(x, expit(log_ratio + logit(0.05)), color=style.dark(2), label="true posterior")
    ax.vlines(1, 0, 0.5, **style.PROBE)
    ax.hlines([0.05, 0.5], -2, 1, **style.PROBE)
    ax.plot([1, 1], [0.05, 0.5], "o", color=style.INK)
    ax.set(xlabel="x", ylabel="probability of fraud", xlim=(-2, 5), ylim=(0, 1.02))
    ax.set_yticks([0.05, 0.5, 1], ["0.05", "0.5", "1"])
    ax.legend(loc="upper left")
    return figure


def nested_folds() -> Figure:
    figure = Figure((7, 3), layout="constrained")
    ax = figure.subplots()
    _box(ax, 0, 5.6, 4, "rows for the search", "white")
    _box(ax, 4, 5.6, 1, "judge", (style.colour(1), 0.5))
    for row in range(4):
        for part in range(4):
            text, fill = ("choose", (style.colour(5), 0.6)) if part == row else ("fit", "white")
            _box(ax, part, 3.3 - 1.1 * row, 1, text, fill)
    ax.annotate("", (2, 4.4), (2, 5.5), arrowprops={"arrowstyle": "->"})
    corner = {"arrowstyle": "->", "connectionstyle": "angle,angleA=0,angleB=90"}
    ax.annotate("", (4.5, 5.5), (4.05, 2.15), arrowprops=corner)
    ax.text(4.58, 3.6, "refit the\nwinner, and\ntest it once", va="center")
    ax.text(-0.1, 6.1, "outer", ha="right", va="center")
    ax.text(-0.1, 2.15, "inner", ha="right", va="center")
    ax.set(xlim=(-0.7, 5.7), ylim=(-0.1, 6.7))
    ax.set_axis_off()
    return figure


def rare_positives() -> Any:
    return every_measure("Rare positives")


def five_copies() -> Any:
    return trust_ninety("Five copies")


def tumours() -> Any:
    return trust_ninety()


def thousand_models() -> Any:
    return lucky_winner("1,000 models")
