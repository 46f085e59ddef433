"""The figures in the text of chapter 7."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab import kernels
from bayeslab.chapters.ch07_perceptron.labs.one_outlier import one_outlier
from bayeslab.chapters.ch07_perceptron.labs.step_by_step import step_by_step
from bayeslab.data.bundled import load_dataset
from bayeslab.numerics.checks import Array
from bayeslab.plots import style

_THREE, _LABELS = np.array([[1.0, 3, 3], [1, 4, 3], [1, 1, 1]]), np.array([1, 1, -1])


def _points(ax: Axes, spots: Array, y: Array) -> None:
    for k, label in enumerate((-1, 1)):
        ax.plot(*spots[y == label].T, style.marker(k), color=style.colour(k), markersize=9)


def _crosses(ax: Axes, spots: Array) -> None:
    ax.plot(*spots.T, "x", color=style.INK, markersize=12, markeredgewidth=1.5)


def _regions(ax: Axes, w: Array, low: float, high: float) -> None:
    side = np.linspace(low, high, 50)
    scores = w[0] + w[1] * side + w[2] * side[:, None]
    ax.contourf(side, side, scores, [-1e3, 0, 1e3], colors=[style.tint(0), style.tint(1)])
    if scores.min() < 0 < scores.max():
        ax.contour(side, side, scores, [0], colors=style.INK)
    ax.set(aspect="equal")


def _run() -> Array:
    """Give the perceptron's weights on the three points, from the start to the last update."""
    return kernels.perceptron(_THREE, _LABELS, np.zeros(3), 1, 10)[0]


def four_margins() -> Figure:
    figure = Figure((5.2, 3.9), layout="constrained")
    ax, w = figure.subplots(), np.array([-3.0, 1, 1])
    spots, y = np.array([[3.0, 3], [1, 1], [1, 3], [1, 0]]), np.array([1, -1, -1, 1])
    _regions(ax, w, -0.9, 4.4)
    for name, spot, label in zip("ABCD", spots, y, strict=True):
        score = w[0] + spot @ w[1:]
        ax.plot(*np.c_[spot, spot - score * w[1:] / 2], **style.PROBE)
        text = f"{name}: m = {label * score:.0f}".replace("-", "−")
        across, up = spot + 0.36 * np.sign(score)
        ax.text(across, up, text, ha="center", va="center")
    _points(ax, spots, y)
    ax.annotate("", (3.8, 1.2), (2.8, 0.2), arrowprops={"arrowstyle": "->", "linewidth": 2})
    ax.text(3.5, 0.45, "w", weight="bold")
    ax.set(xlabel="x₁", ylabel="x₂", xticks=range(5), yticks=range(5))
    return figure


def squares_by_hand() -> Figure:
    figure = Figure((7.2, 2.8), layout="constrained")
    axes, y = figure.subplots(1, 2, sharey=True, width_ratios=[1, 1.8]), np.array([-1, -1, 1, 1])
    for ax, last in zip(axes, (3, 9), strict=True):
        x, ends = np.array([0.0, 1, 2, last]), np.array([-0.5, last + 0.5])
        w0, w1 = kernels.least_squares(kernels.with_ones(x[:, None]), y)
        ax.axhline(0, color=style.GREY, linewidth=0.6)
        ax.plot(ends, w0 + w1 * ends, **style.BOUNDARY)
        ax.vlines(x, y, w0 + w1 * x, **style.PROBE)
        ax.axvline(-w0 / w1, **style.REFERENCE)
        _points(ax, np.c_[x, y], y)
        _crosses(ax, np.c_[x, y][y * (w0 + w1 * x) <= 0])
        ax.set(title=f"threshold at {-w0 / w1:.2g}", xlabel="x", xticks=range(last + 1))
    axes[0].set(ylabel="label and score", yticks=[-1, 0, 1])
    return figure


def masking() -> Figure:
    figure = Figure((7.2, 3.2), layout="constrained")
    iris, ends = load_dataset("iris", features=["petal_length"]), np.array([[1.0], [7]])
    axes, names = figure.subplots(1, 2, sharey=True), np.unique(iris.y)
    for ax, outer in zip(axes, (50, 30), strict=True):
        rows = np.r_[:outer, 50 : 100 + outer]
        x, species = iris.X[rows].reshape(-1, 1), iris.y[rows]
        W = kernels.least_squares(kernels.with_ones(x), 1.0 * (species[:, None] == names))
        for k, name in enumerate(names):
            scores, own = kernels.with_ones(ends) @ W[:, k], x[species == name]
            ax.plot(ends, scores, color=style.colour(k), linestyle=style.dashes(k), label=name)
            ax.plot(own, np.full(len(own), -0.7 - 0.06 * k), "|", color=style.colour(k))
        ax.set(title=f"{outer}, 50 and {outer} flowers", xlabel="petal length (cm)")
    axes[0].set(ylabel="score")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def seven_updates() -> Figure:
    figure = Figure((7.2, 4.4), layout="constrained")
    for t, w in enumerate(_run()[1:], 1):
        ax, margins = figure.add_subplot(2, 4, t), kernels.margins(w, _THREE, _LABELS)
        _regions(ax, w, -1.5, 5)
        _points(ax, _THREE[:, 1:], _LABELS)
        _crosses(ax, _THREE[margins <= 0, 1:])
        loss = abs(margins[margins <= 0].sum())
        ax.set(title=f"update {t}: L = {loss:.0f}", xticks=[0, 2, 4], yticks=[0, 2, 4])
    return figure


def two_bounds() -> Figure:
    figure = Figure((7.2, 3.2), layout="constrained")
    whole, start = figure.subplots(1, 2)
    u, run = np.array([-4, 1, 1]) / np.sqrt(18), _run()
    gamma, R = kernels.margins(u, _THREE, _LABELS).min(), np.linalg.norm(_THREE, axis=1).max()
    for ax, end, title in (whole, 150, "the two limits"), (start, 7.3, "the real run, enlarged"):
        t = np.linspace(0, end, 600)
        lower, upper = t * gamma, np.sqrt(t) * R
        ax.fill_between(t, lower, upper, where=lower <= upper, color=style.GREY, alpha=0.15)
        ax.plot(t, upper, **style.BOUNDARY, label="√t R")
        ax.plot(t, lower, **style.REFERENCE, label="t γ")
        ax.set(title=title, xlabel="updates t")
    whole.vlines((R / gamma) ** 2, 0, R**2 / gamma, **style.PROBE)
    whole.set(xticks=[0, 50, round((R / gamma) ** 2), 150], ylim=(0, None))
    lengths = np.linalg.norm(run, axis=1)
    start.plot(lengths, "o", ms=11, mfc="none", color=style.dark(2), label="length of w")
    start.plot(run @ u, "v", color=style.dark(3), label="component along u")
    figure.legend(*start.get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure


def far_but_right() -> Any:
    return one_outlier("Far but right")


def wide_gap() -> Any:
    return step_by_step(step=6)


def narrow_gap() -> Any:
    return step_by_step("Narrow gap", step=38)


def overlap() -> Any:
    return step_by_step("Overlap", step=60)
