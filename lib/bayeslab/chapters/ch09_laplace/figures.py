"""The figures in the text of chapter 9."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit as sigmoid
from scipy.stats import norm

from bayeslab import kernels
from bayeslab.chapters.ch09_laplace.labs.cold_launch import cold_launch as cold_launch_lab
from bayeslab.chapters.ch09_laplace.labs.one_weight import one_weight
from bayeslab.chapters.ch09_laplace.labs.weight_space import weight_space
from bayeslab.numerics.checks import Array
from bayeslab.plots import style

_X, _Y = np.array([[-2.0], [-1], [1], [2]]), np.array([-1, -1, 1, 1])
_EXACT: dict[str, Any] = {"color": style.dark(2)}  # the colours of the labs
_LAPLACE: dict[str, Any] = {"color": style.dark(3), "linestyle": style.dashes(1)}


def _E(W: Array, alpha: float) -> Array:
    """Give the penalised loss of the four points, for one weight in each row of W."""
    return kernels.logistic_loss(W, _X, _Y) + alpha * W[:, 0] ** 2 / 2


def _posterior(w: Array, alpha: float) -> Array:
    heights = np.exp(-_E(w[:, None], alpha))
    return heights / np.trapezoid(heights, w)


def _laplace(alpha: float) -> tuple[float, float]:
    """Give the MAP weight of the four points, and the standard deviation of Laplace's Gaussian."""
    penalty = np.array([[alpha]])
    peak = kernels.logistic_newton(_X, _Y, np.zeros(1), penalty, 50)[0][-1]
    return peak[0], kernels.laplace_precision(peak, _X, penalty)[0, 0] ** -0.5


def posterior_by_hand() -> Figure:
    figure = Figure((7.2, 2.5), layout="constrained")
    w, whole = np.linspace(-2, 4, 300), np.arange(-1.0, 4)

    def likelihood(w: Array) -> Array:
        return np.exp(-_E(w[:, None], 0))

    def product(w: Array) -> Array:
        return likelihood(w) * norm.pdf(w)

    axes = figure.subplots(1, 3)
    curves = {"likelihood": likelihood, "× prior": norm.pdf, "= numerator": product}
    for ax, (title, curve) in zip(axes, curves.items(), strict=True):
        ax.plot(w, curve(w), color=style.INK)
        ax.plot(whole, curve(whole), "o", color=style.INK)
        ax.set(title=title, xlabel="w", ylim=(0, 1.1 * curve(w).max()), xticks=whole)
    axes[2].bar(whole, product(whole), 1, color=style.colour(5), alpha=0.4, edgecolor=style.GREY)
    return figure


def parabola() -> Figure:
    figure = Figure((7.2, 2.9), layout="constrained")
    valley, bell = figure.subplots(1, 2)
    w, (peak, sd) = np.linspace(-1.5, 4, 400), _laplace(1)
    lowest = _E(np.array([[peak]]), 1)
    valley.plot(w, _E(w[:, None], 1), **_EXACT, label="E(w)")
    valley.plot(w, lowest + (w - peak) ** 2 / (2 * sd**2), **_LAPLACE, label="parabola")
    valley.set(title="minus the logarithm", xlabel="w", ylim=(0, 8))
    valley.legend(loc="upper center", handlelength=1.5)
    bell.plot(w, _posterior(w, 1), **_EXACT, label="exact")
    bell.plot(w, norm.pdf(w, peak, sd), **_LAPLACE, label="Laplace")
    bell.set(title="the posterior density", xlabel="w", ylim=(0, 0.7))
    bell.legend(loc="upper right", handlelength=1.5, borderaxespad=0)
    return figure


def uncertain_score() -> Figure:
    figure = Figure((6.4, 2.9), layout="constrained")
    ax, a, scores = figure.subplots(), np.linspace(-4, 8, 300), np.array([0, 2, 4])
    ax.plot(a, sigmoid(a), color=style.INK)
    ax.vlines(scores, 0, sigmoid(scores), **style.PROBE)
    ax.plot(scores, sigmoid(scores), "o", color=style.INK)
    for score in scores:
        ax.text(score - 0.15, sigmoid(score) + 0.04, f"{sigmoid(score):.2f}", ha="right")
    average = sigmoid(scores).mean()
    ax.hlines(average, -4, 8, **style.REFERENCE)
    ax.text(8, average - 0.04, f"their average, {average:.2f}", ha="right", va="top")
    ax.set(xlabel="score a", ylabel="s(a)", ylim=(0, 1.15), xlim=(-4, 8))
    return figure


def metropolis_walk() -> Figure:
    figure = Figure((7.2, 3), layout="constrained")
    walk, counts = figure.subplots(1, 2)
    (peak, sd), w = _laplace(0.01), np.linspace(-12, 40, 600)
    start, jump, rng = np.array([[peak]]), np.array([[8.0]]), np.random.default_rng(0)
    visited = kernels.metropolis(lambda W: _E(W, 0.01), start, jump, 20_000, rng).ravel()
    walk.plot(visited[:150], color=style.colour(0), linewidth=1.3)
    walk.set(title="the first 150 steps", xlabel="step", ylabel="w")
    counts.hist(
        visited, np.arange(-12, 41).tolist(), density=True, color=style.colour(5), alpha=0.5
    )
    counts.plot(w, _posterior(w, 0.01), **_EXACT, label="exact")
    counts.plot(w, norm.pdf(w, peak, sd), **_LAPLACE, label="Laplace")
    counts.set(title="all 20,000 steps", xlabel="w", ylabel="density")
    counts.legend(handlelength=1.5, borderaxespad=0)
    return figure


def separable() -> Any:
    return one_weight("Separable")


def averaged() -> Any:
    return weight_space("Averaged")


def cold_launch() -> Any:
    return cold_launch_lab("31 °F")


def raw_temperature() -> Any:
    return cold_launch_lab("Raw °F")
