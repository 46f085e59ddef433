"""The figures in the text of chapter 3."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import norm

from bayeslab import kernels
from bayeslab.chapters.ch03_m_classes.labs.in_the_plane import in_the_plane
from bayeslab.chapters.ch03_m_classes.labs.on_a_line import on_a_line
from bayeslab.chapters.ch03_m_classes.labs.three_penguins import three_penguins
from bayeslab.numerics.checks import Array
from bayeslab.plots import style

_ANGLES = np.linspace(0, 2 * np.pi, 200)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_WHITE = {"facecolor": "white", "edgecolor": "none", "pad": 1}


def _correlated(rho: float) -> Array:
    return np.array([[1, rho], [rho, 1]])


def _shaped(round_points: Array, cov: Array) -> Array:
    """Turn points whose covariance is the identity into points whose covariance is `cov`."""
    return round_points @ np.linalg.cholesky(cov).T


def _square(ax: Axes, reach: float, xlabel: str, ylabel: str) -> None:
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), xlabel=xlabel, aspect="equal")
    ax.set(xticks=[-2, 0, 2], yticks=[-2, 0, 2])
    ax.set_ylabel(ylabel, rotation=0, labelpad=2)


def three_eggs() -> Figure:
    figure = Figure((6.8, 2.9), layout="constrained")
    ax, x = figure.subplots(), np.linspace(-5, 5, 400)
    for k, (name, mean, prior) in enumerate(
        [("small", -2, 0.2), ("medium", 0, 0.5), ("large", 2, 0.3)]
    ):
        ax.plot(x, prior * norm.pdf(x, mean), color=style.colour(k), linestyle=style.dashes(k))
        ax.plot(1.2, prior * norm.pdf(1.2, mean), style.marker(k), color=style.dark(k), ms=7)
        ax.text(1.1 * mean, prior * 0.4 + 0.008, name, ha="center", color=style.dark(k))
    ax.vlines(1.2, 0, 0.2, **style.PROBE)
    ax.text(1.3, 0.19, "x = 1.2")
    ax.set(xlabel="reading x", ylabel="weighted density", xlim=(-5, 5), ylim=(-0.006, 0.23))
    return figure


def hill_and_contours() -> Figure:
    figure = Figure((7.2, 3.1), layout="constrained")
    hill: Any = figure.add_subplot(1, 2, 1, projection="3d")
    x1, x2 = np.meshgrid(np.linspace(-6, 6, 49), np.linspace(-4, 4, 33))
    height = norm.pdf(x1, 0, 2) * norm.pdf(x2)
    hill.plot_surface(x1, x2, height, color=style.colour(5), edgecolor=style.dark(0), lw=0.2)
    hill.set(xlabel="x₁", ylabel="x₂", xticks=[-4, 0, 4], yticks=[-3, 0, 3], zticks=[])
    hill.set_title("the density p(x)")
    hill.set_box_aspect((3, 2, 1.5), zoom=1.1)

    ax = figure.add_subplot(1, 2, 2)
    for distance in (1, 2):
        ax.plot(*(distance * _CIRCLE * [2, 1]).T, color=style.colour(0))
        ax.text(0, -distance, f"Δ = {distance}", ha="center", va="center", size=10, bbox=_WHITE)
    ax.plot(0, 0, **style.class_mean(0))
    for name, point, offset in [("S", (2, 0), (6, -4)), ("T", (0, 2), (-4, 7))]:
        ax.plot(*point, "o", color=style.INK)
        ax.annotate(name, point, offset, textcoords="offset points")
    ax.set(xlim=(-4.6, 4.6), ylim=(-3.2, 3.2), xlabel="x₁", ylabel="x₂", aspect="equal")
    ax.set(title="its contours, seen from above", xticks=[-4, -2, 0, 2, 4], yticks=[-2, 0, 2])
    return figure


def three_correlations() -> Figure:
    figure = Figure((7.2, 2.7), layout="constrained")
    points = np.random.default_rng(0).normal(size=(200, 2))
    for ax, rho in zip(figure.subplots(1, 3), (-0.8, 0, 0.8), strict=True):
        ax.axhline(0, color=style.GREY, linewidth=0.6)
        ax.axvline(0, color=style.GREY, linewidth=0.6)
        ax.plot(*_shaped(points, _correlated(rho)).T, ".", color=style.colour(0), ms=4, alpha=0.6)
        ax.plot(*_shaped(2 * _CIRCLE, _correlated(rho)).T, color=style.dark(0), linewidth=1.6)
        _square(ax, 3.5, "x₁", "x₂")
        ax.set_title(f"ρ = {rho}".replace("-", "−"))
    return figure


def turn_and_rescale() -> Figure:
    figure = Figure((7.2, 2.8), layout="constrained")
    axes = figure.subplots(1, 3)
    turn = np.array([[1, -1], [1, 1]]) / np.sqrt(2)  # its columns are the directions of u and v
    stages = [
        ("as measured", np.eye(2), "x₁", "x₂"),
        ("rotated", turn, "u", "v"),
        ("rotated and rescaled", turn / np.sqrt([1.8, 0.2]), "u / √1.8", "v / √0.2"),
    ]
    for ax, (title, change, xlabel, ylabel) in zip(axes, stages, strict=True):
        for distance in (1, 2):
            contour = _shaped(distance * _CIRCLE, _correlated(0.8)) @ change
            ax.plot(*contour.T, color=style.colour(0), linewidth=1.4)
        for name, point in {"A": [1, 1], "B": [1, -1]}.items():
            x, y = point @ change
            ax.plot([0, x], [0, y], "o-", color=style.INK, linewidth=1.2, ms=5, markevery=[1])
            ax.text(x + 0.2, y, name, va="center")
        _square(ax, 3.6, xlabel, ylabel)
        ax.set_title(title)
    axes[2].yaxis.label.set_rotation(90)
    for name, direction in zip("uv", turn.T, strict=True):
        arrow = {"arrowstyle": "<-", "color": style.GREY, "shrinkB": 0}
        axes[0].annotate(name, (0, 0), 4.1 * direction, ha="center", va="center", arrowprops=arrow)
    return figure


def nearer_mean() -> Figure:
    figure = Figure((5.2, 4), layout="constrained")
    ax, point = figure.subplots(), np.array([1, 2.2])
    cov = np.array([[1.1, 0.3], [0.3, 1.9]])
    for k, mean in enumerate(np.array([[0.0, 0], [3, 3]])):
        distance = np.sqrt(kernels.squared_mahalanobis(point, mean, cov)[0])
        contour = mean + _shaped(distance * _CIRCLE, cov)
        ax.plot(*contour.T, color=style.colour(k), linestyle=style.dashes(k))
        ax.plot(*np.array([mean, point]).T, **style.PROBE)
        ax.plot(*mean, **style.class_mean(k))
        words = f"{style.subscript('μ', k)}\nΔ = {distance:.2f}"
        ax.text(mean[0], mean[1] - 0.3, words, ha="center", va="top", color=style.dark(k))
    ax.plot(*point, "o", color=style.INK)
    ax.text(0.8, 2.7, "x = (1, 2.2)", ha="right")
    ax.set(xlabel="x₁", ylabel="x₂", aspect="equal", xlim=(-3, 6))
    return figure


def rare_middle() -> Any:
    return on_a_line("Rare middle")


def tilted() -> Any:
    return in_the_plane("Tilted")


def one_wide_class() -> Any:
    return in_the_plane("One wide class")


def flipper_and_bill() -> Any:
    return three_penguins("Flipper and bill")
