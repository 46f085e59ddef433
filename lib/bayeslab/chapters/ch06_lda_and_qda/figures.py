"""The figures in the text of chapter 6."""

from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from bayeslab import kernels
from bayeslab.chapters.ch06_lda_and_qda.labs.lda_or_qda import lda_or_qda
from bayeslab.chapters.ch06_lda_and_qda.labs.line_to_conic import line_to_conic
from bayeslab.chapters.ch06_lda_and_qda.labs.penguins_and_wine import penguins_and_wine
from bayeslab.chapters.ch06_lda_and_qda.labs.turn_the_line import turn_the_line
from bayeslab.plots import plane, style
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_GALLERY: dict[str, tuple[list[float], float]] = {  # the two variances of ω₂, and its prior
    "ellipse": ([4, 2], 0.5),
    "hyperbola": ([4, 0.5], 0.5),
    "parabola": ([1, 4], 0.5),
    "line": ([1, 1], 0.5),
    "two parallel lines": ([4, 1], 0.5),
    "no boundary": ([4, 2], 0.95),
}


def _arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    ax.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": style.INK, "lw": 1.6})


def _classes(ax: Axes, means: ArrayLike, cov: ArrayLike) -> None:
    for k, mean in enumerate(np.asarray(means)):
        plane.ellipse(ax, Gaussian(mean, cov), k)
        ax.plot(*mean, **style.class_mean(k))


def level_lines() -> Figure:
    figure = Figure((6, 3.9), layout="constrained")
    ax, heights = figure.subplots(), np.array([-1.5, 5])
    ax.set(xlim=(-3, 10), ylim=heights, aspect="equal", xlabel="x₁", ylabel="x₂")
    _classes(ax, [[2, 2], [5, 2]], [[2, 1], [1, 1]])
    for level in (-9, -4.5, 0, 4.5, 9):
        across = heights + (level + 4.5) / 3
        ax.plot(across, heights, **(style.PROBE if level else style.BOUNDARY))
        ax.text(across[1], 5.15, f"{level:g}".replace("-", "−"), ha="center")
    ax.text(2.7, 5.15, "log odds:", ha="right")
    _arrow(ax, (3.5, 2), (6.5, -1))
    ax.text(6.7, -1, "w", weight="bold")
    ax.text(-0.6, 2.7, "ω₁", color=style.dark(0), weight="bold")
    ax.text(7.8, 2.2, "ω₂", color=style.dark(1), weight="bold")
    return figure


def conics() -> Figure:
    figure = Figure((7.2, 5.4), layout="constrained")
    panels = zip(figure.subplots(2, 3).flat, _GALLERY.items(), strict=True)
    for ax, (name, (variances, prior)) in panels:
        classes = [Gaussian([0, 0], np.eye(2)), Gaussian([3, 0], np.diag(variances))]
        rule = BayesClassifier(classes, [1 - prior, prior])
        eigenvalues = (1 - 1 / np.array(variances)) / 2
        first, second = (str(Fraction(a)).replace("-", "−") for a in eigenvalues)
        ax.set(xlim=(-6, 7.5), ylim=(-6, 6), aspect="equal", xticks=[], yticks=[])
        ax.set_title(f"{name}\na₁ = {first},  a₂ = {second}")
        ax.spines[:].set_visible(True)
        found = plane.outlines(ax, rule.scores)
        plane.regions(ax, found)
        plane.boundaries(ax, found)
        for k, density in enumerate(classes):
            plane.ellipse(ax, density, k, linewidth=1.5)
    return figure


def whitening() -> Figure:
    figure = Figure((7.2, 3.7), layout="constrained")
    before, after = figure.subplots(1, 2, width_ratios=[15, 11])
    means, sd = np.array([[-3, -1], [3, -1], [0, 2]]), np.array([2, 0.5])
    _classes(before, means, np.diag(sd**2))
    before.set(title="the three classes", xlabel="x₁", ylabel="x₂", xlim=(-7.5, 7.5))
    _classes(after, means / sd, np.eye(2))
    after.set(title="after whitening", xlabel="x₁ / 2", ylabel="x₂ / ½", xlim=(-4, 7))
    _arrow(after, (0, 0.4), (0, 3.4))
    after.text(2.2, 3.6, "first,\nJ = 8", va="center")
    _arrow(after, (0, 0.4), (3, 0.4))
    after.text(3.3, 0.4, "second,\nJ = 1.5", va="center")
    for ax in (before, after):
        ax.set(ylim=(-4.5, 6.5), aspect="equal", xticks=[-3, 0, 3])
    return figure


def shrinkage() -> Figure:
    figure = Figure((6.6, 3.7), layout="constrained")
    X, y = np.array([[0.0, 0], [2, 2], [4, 0], [6, 2]]), np.array([0, 0, 1, 1])
    for ax, s in zip(figure.subplots(2, 2).flat, (0, 0.1, 0.5, 1), strict=True):
        ax.set(xlim=(-4, 10), ylim=(-1.8, 3.8), aspect="equal", title=f"s = {s:g}")
        ax.set_xticks([0, 2, 4, 6])
        for k in range(2):
            mean, cov = kernels.mean_and_covariance(X[y == k])
            shrunk = kernels.shrink(cov, np.diag(X.var(axis=0)), max(s, 1e-6))  # 0 has no density
            plane.ellipse(ax, Gaussian(mean, shrunk), k)
        plane.points(ax, X, y)
    return figure


def common() -> Any:
    return line_to_conic("ω₁ is common")


def circle() -> Any:
    return line_to_conic("Circle")


def fishers_direction() -> Any:
    return turn_the_line("Fisher's direction")


def few_points() -> Any:
    return lda_or_qda("Few points")


def all_thirteen() -> Any:
    return penguins_and_wine("All 13")
