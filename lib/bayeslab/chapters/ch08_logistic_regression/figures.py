"""The figures in the text of chapter 8."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit as sigmoid

from bayeslab import kernels
from bayeslab.chapters.ch08_logistic_regression.labs.fit_by_hand import fit_by_hand
from bayeslab.chapters.ch08_logistic_regression.labs.o_rings import o_rings
from bayeslab.chapters.ch08_logistic_regression.labs.separable_data import separable_data
from bayeslab.plots import style

_SECOND: dict[str, Any] = {"color": style.dark(3), "linestyle": style.dashes(1)}
_THIRD: dict[str, Any] = {"color": style.dark(2), "linestyle": style.dashes(3)}


def sigmoids() -> Figure:
    figure = Figure((7.2, 3.2), layout="constrained")
    axes, x, hours = figure.subplots(1, 2, sharey=True), np.linspace(0, 6, 200), np.array([1, 3, 5])
    others = {"w₀ = −4, w₁ = 1": (-4, 1, _SECOND), "w₀ = −9, w₁ = 3": (-9, 3, _THIRD)}
    for ax, (name, (w0, w1, look)) in zip(axes, others.items(), strict=True):
        ax.axhline(0.5, **style.PROBE)
        ax.plot(x, sigmoid(x - 3), color=style.INK, label="w₀ = −3, w₁ = 1")
        ax.plot(hours, sigmoid(hours - 3), "o", color=style.INK)
        ax.plot(x, sigmoid(w0 + w1 * x), **look, label=name)
        ax.set(xlabel="hours of study x", yticks=[0, 0.5, 1])
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), borderaxespad=0)
    axes[0].set(ylabel="P(pass | x)")
    return figure


def three_losses() -> Figure:
    figure = Figure((6.8, 2.9), layout="constrained")
    ax, m = figure.subplots(), np.linspace(-4, 4, 201)
    ax.plot(m, -np.log(sigmoid(m)), color=style.INK, label="logistic")
    ax.plot(m, (1 - m) ** 2, **_SECOND, label="squared")
    ax.plot(m, np.maximum(0, -m), **_THIRD, label="perceptron")
    ax.set(xlabel="margin m", ylabel="loss of one point", ylim=(-0.2, 4))
    figure.legend(loc="outside right center")
    return figure


def newton_parabola() -> Figure:
    figure = Figure((6.4, 3), layout="constrained")
    X, y = np.array([[-1.0], [1], [2]]), np.array([-1, -1, 1])
    ax, w, start = figure.subplots(), np.linspace(-0.5, 2.2, 200), np.zeros(1)
    height = kernels.logistic_loss(start, X, y)
    slope = kernels.logistic_gradient(start, X, y)[0]
    curvature = kernels.logistic_hessian(start, X)[0, 0]
    step = -slope / curvature
    lowest = height + slope * step / 2
    ax.plot(w, kernels.logistic_loss(w[:, None], X, y), color=style.INK, label="the loss L")
    ax.plot(w, height + slope * w + curvature * w**2 / 2, **_SECOND, label="the parabola")
    ax.vlines([0, step], 1.5, [height, lowest], **style.PROBE)
    ax.plot([0, step], [height, lowest], "o", color=style.INK)
    ax.text(0.05, float(height) + 0.03, "start")
    ax.text(step, lowest + 0.07, "after\none step", ha="center")
    ax.set(xlabel="w", ylabel="loss", ylim=(1.5, 2.8), xticks=[0, round(step, 2), 1, 2])
    ax.legend(loc="upper center")
    return figure


def penalised_loss() -> Figure:
    figure = Figure((6.8, 2.9), layout="constrained")
    X, y = np.array([[-2.0], [-1], [1], [2]]), np.array([-1, -1, 1, 1])
    ax, w = figure.subplots(), np.linspace(-0.5, 4, 400)
    L = kernels.logistic_loss(w[:, None], X, y)
    E = L + w**2 / 2
    ax.plot(w, L, **_THIRD, label="loss L")
    ax.plot(w, w**2 / 2, **_SECOND, label="penalty")
    ax.plot(w, E, color=style.INK, label="their sum E")
    ax.plot(w[E.argmin()], E.min(), "o", color=style.INK)
    ax.text(w[E.argmin()], E.min() + 0.3, "MAP", ha="center")
    ax.set(xlabel="w", ylim=(-0.15, 5))
    figure.legend(loc="outside right center")
    return figure


def steep() -> Any:
    return fit_by_hand("Steep")


def descent() -> Any:
    return fit_by_hand("Descent")


def far_fail() -> Any:
    return fit_by_hand("Far fail")


def keep_going() -> Any:
    return separable_data("Keep going")


def penalised() -> Any:
    return separable_data("Penalised")


def launch_day() -> Any:
    return o_rings("Launch day")
