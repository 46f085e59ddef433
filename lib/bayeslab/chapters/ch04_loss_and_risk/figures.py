"""The figures in the text of chapter 4."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit
from scipy.stats import norm

from bayeslab.chapters.ch04_loss_and_risk.labs.cancer_diagnosis import cancer_diagnosis
from bayeslab.chapters.ch04_loss_and_risk.labs.costly_mistakes import costly_mistakes
from bayeslab.chapters.ch04_loss_and_risk.labs.edit_the_loss import edit_the_loss
from bayeslab.chapters.ch04_loss_and_risk.labs.wrong_prior import wrong_prior
from bayeslab.numerics.checks import Array
from bayeslab.plots import style

_MACHINES = [norm(0, np.sqrt(0.5)), norm(1, np.sqrt(0.5))]
_LEAST: dict[str, Any] = {"color": style.INK, "alpha": 0.18, "linewidth": 9}


def _look(k: int) -> dict[str, Any]:
    return {"color": style.colour(k), "linestyle": style.dashes(k)}


def _rates(threshold: Array | float) -> tuple[Any, Any]:
    """Give the false-alarm rate and the detection rate of a threshold on the machines' readings."""
    return _MACHINES[0].sf(threshold), _MACHINES[1].sf(threshold)


def _roc(ax: Axes) -> None:
    ax.plot(*_rates(np.linspace(-3, 4, 300)), color=style.INK)
    ax.set(xlim=(0, 1), ylim=(0, 1.02), aspect="equal", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    ax.set(xlabel="false-alarm rate a", ylabel="detection rate b")


def two_expected_losses() -> Figure:
    figure = Figure((6.4, 3.1), layout="constrained")
    ax, q = figure.subplots(), np.linspace(0, 1, 301)
    ax.plot(q, np.minimum(q, (1 - q) / 2), **_LEAST)
    ax.plot(q, q, **_look(0))
    ax.plot(q, (1 - q) / 2, **_look(1))
    ax.text(0.74, 0.8, "run on: q", ha="right", color=style.dark(0))
    ax.text(0.74, 0.19, "stop: ½ (1 − q)", color=style.dark(1))
    ax.vlines(1 / 3, 0, 1 / 3, **style.PROBE)
    ax.plot([0.4, 0.4], [0.4, 0.3], "o", color=style.INK)
    ax.text(0.39, 0.45, "0.4", ha="center")
    ax.text(0.4, 0.19, "0.3", ha="center")
    ax.set(xlabel="q = P(worn | x)", ylabel="average cost", xlim=(0, 1), ylim=(0, 1))
    ax.set_xticks([0, 1 / 3, 0.4, 1], ["0", "⅓", "0.4", "1"])
    return figure


def roc_by_hand() -> Figure:
    figure = Figure((7.2, 3.8), layout="constrained")
    axes = figure.subplot_mosaic("AR;BR;CR", width_ratios=[1, 1.05])
    x, square = np.linspace(-2.5, 3.5, 601), axes["R"]
    _roc(square)
    square.plot([0, 1], [0, 1], color=style.GREY, linewidth=1)
    square.text(0.55, 0.47, "guessing", rotation=45, ha="center", va="center", color=style.GREY)
    for name, threshold in {"A": 1, "B": 0.5, "C": 0}.items():
        ax, above = axes[name], x[x >= threshold]
        for k, machine in enumerate(_MACHINES):
            ax.plot(x, machine.pdf(x), **_look(k), linewidth=1.6)
            hatching: dict[str, Any] = {"hatch": style.hatch(k), "edgecolor": style.colour(k)}
            ax.fill_between(above, machine.pdf(above), facecolor=style.tint(k), lw=0, **hatching)
        ax.axvline(threshold, **style.BOUNDARY)
        ax.text(-2.4, 0.5, name, weight="bold")
        ax.set(xlim=(-2.5, 3.5), ylim=(0, 0.65), yticks=[], xticks=range(-2, 4))
        ax.tick_params(labelbottom=name == "C")
        square.plot(*_rates(threshold), "o", color=style.INK, ms=8)
        square.annotate(
            name, _rates(threshold), (8, -14), textcoords="offset points", weight="bold"
        )
    axes["A"].text(-1, 0.25, "sound", ha="right", color=style.dark(0))
    axes["A"].text(2, 0.25, "worn", color=style.dark(1))
    axes["C"].set_xlabel("reading x")
    return figure


def equal_risk_lines() -> Figure:
    figure = Figure((5, 3.8), layout="constrained")
    ax, a = figure.subplots(), np.array([0, 1])
    _roc(ax)
    best = _rates(0.5 + np.log(0.5) / 2)
    for risk in (0.08, best[0] / 4 + (1 - best[1]) / 2, 0.25, 0.35):
        ax.plot(a, 1 - 2 * risk + a / 2, color=style.colour(0), linestyle=style.dashes(1), lw=1.4)
        look: dict[str, Any] = {"color": style.dark(0), "size": 11, "rotation": 26.6}
        start = 0.02 if risk < 0.2 else 0.4
        height = 1 - 2 * risk + start / 2 + 0.02
        ax.text(start, height, f"r = {risk:.2f}", rotation_mode="anchor", **look)
    ax.plot(*best, "o", color=style.INK, ms=8)
    return figure


def reject_band() -> Figure:
    figure = Figure((7.2, 3), layout="constrained")
    losses, readings = figure.subplots(1, 2)
    q, x = np.linspace(0, 1, 301), np.linspace(-2, 3, 300)
    losses.plot(q, np.minimum(np.minimum(q, 1 - q), 0.2), **_LEAST)
    losses.plot(q, q, **_look(0))
    losses.plot(q, 1 - q, **_look(1))
    losses.axhline(0.2, color=style.INK, linewidth=1.4)
    losses.text(0.82, 0.88, "run on", ha="right", color=style.dark(0))
    losses.text(0.18, 0.88, "stop", color=style.dark(1))
    losses.text(0.5, 0.07, "reject", ha="center")
    losses.set(xlabel="q = P(worn | x)", ylabel="expected loss", xlim=(0, 1), ylim=(0, 1))
    losses.set_xticks([0, 0.2, 0.8, 1])

    readings.axvspan(0.5 - np.log(2), 0.5 + np.log(2), color=style.REJECT, alpha=0.25, lw=0)
    readings.plot(x, expit(2 * x - 1), color=style.INK)
    readings.hlines([0.2, 0.8], -2, 3, **style.PROBE)
    for middle, words in [(-1.1, "run on"), (0.5, "reject"), (2.1, "stop")]:
        readings.text(middle, 1.05, words, ha="center")
    readings.set(xlabel="reading x", ylabel="q", xlim=(-2, 3), ylim=(0, 1.17))
    readings.set_yticks([0, 0.2, 0.8, 1])
    return figure


def arch_with_corners() -> Figure:
    figure = Figure((6.4, 3), layout="constrained")
    ax, prior = figure.subplots(), np.linspace(0, 1, 401)
    risks = [prior, 0.1 * prior + 0.3 * (1 - prior), 1 - prior]
    ax.plot(prior, np.min(risks, axis=0), **_LEAST)
    for k, risk in enumerate(risks):
        ax.plot(prior, risk, **_look(k))
    ax.axhline(0.25, color=style.INK, linewidth=1.2)
    ax.text(0.38, 0.41, "always stop", ha="right", color=style.dark(0))
    ax.text(0.5, 0.13, "follow the light", ha="center", color=style.dark(1))
    ax.text(0.62, 0.41, "never stop", color=style.dark(2))
    ax.text(1, 0.265, "minimax", ha="right")
    ax.set(xlabel="true prior P(ω₁)", ylabel="risk r", xlim=(0, 1), ylim=(0, 0.5))
    return figure


def cheap_alarms() -> Any:
    return costly_mistakes("Cheap alarms")


def rare_but_costly() -> Any:
    return costly_mistakes("Rare but costly")


def expensive_reject() -> Any:
    return edit_the_loss("Dear reject")


def miss_costs_100() -> Any:
    return cancer_diagnosis("Miss costs 100")


def safe_middle() -> Any:
    return edit_the_loss("Safe middle")


def far_off() -> Any:
    return wrong_prior("Far off")
