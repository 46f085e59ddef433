"""The figures in the text of chapter 1."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import norm

from bayeslab.chapters.ch01_two_class_bayes.labs.base_rates import base_rates
from bayeslab.chapters.ch01_two_class_bayes.labs.penguin_flippers import penguin_flippers
from bayeslab.chapters.ch01_two_class_bayes.labs.two_gaussians import two_gaussians
from bayeslab.chapters.ch01_two_class_bayes.screening import ILL, WELL
from bayeslab.plots import marks, style


def _curve(k: int) -> dict[str, Any]:
    return {"color": style.colour(k), "linestyle": style.dashes(k)}


def tree_of_counts() -> Figure:
    figure = Figure((7.2, 3.3), layout="constrained")
    ax = figure.subplots()
    ax.set(xlim=(0, 8), ylim=(-0.4, 2.3))
    ax.set_axis_off()

    def box(x: float, y: float, text: str, **look: Any) -> None:
        ax.fill_between([x - 0.9, x + 0.9], y - 0.27, y + 0.27, **look)
        ax.text(x, y, text, ha="center", va="center", bbox={"color": "white", "pad": 1.5})

    def branch(start: float, end: float, y: float, share: float) -> None:
        ax.plot([start, end], [y - 0.27, y - 0.73], color=style.GREY, linewidth=1.2)
        side = "right" if end < start else "left"
        ax.text((start + 2 * end) / 3, y - 0.52, f"  × {share:.2f}  ", ha=side)

    box(4, 2, "10,000 people", facecolor="white", edgecolor=style.INK)
    for k, x, name, prior, rate in ((ILL, 2, "ill", 0.3, 0.95), (WELL, 6, "well", 0.7, 0.05)):
        people, plain = 10_000 * prior, {"facecolor": "white", "edgecolor": style.colour(k)}
        branch(4, x, 2, prior)
        box(x, 1, f"{people:,.0f} {name}", **plain)
        branch(x, x - 1, 1, rate)
        box(x - 1, 0, f"{people * rate:,.0f} positive", **marks.hatched(k))
        branch(x, x + 1, 1, 1 - rate)
        box(x + 1, 0, f"{people * (1 - rate):,.0f} negative", **plain)
    return figure


def density() -> Figure:
    figure = Figure((7.2, 2.8), layout="constrained")
    wide, narrow = figure.subplots(1, 2, sharey=True)
    x = np.linspace(-3.5, 3.5, 300)
    for ax, ends in ((wide, (-1, 1)), (narrow, (0.85, 1.15))):
        ax.plot(x, norm.pdf(x), color=style.colour(0))
        inside = np.linspace(ends[0], ends[1], 60)
        ax.fill_between(inside, norm.pdf(inside), color=style.colour(0), alpha=0.3)
        ax.set(ylim=(0, 0.44), yticks=[])
    wide.set(title="an area is a probability", ylabel="density")
    wide.set_xticks([-1, 0, 1], ["μ − σ", "μ", "μ + σ"])
    wide.text(0, 0.13, "68 %", ha="center")
    narrow.set(title="a narrow strip")
    narrow.set_xticks([1], ["x"])
    arrow = {"arrowstyle": "->", "color": style.GREY}
    narrow.annotate("height\np(x | ω)", (1.03, norm.pdf(1)), (1.8, 0.29), arrowprops=arrow)
    narrow.annotate("width dx", (0.87, 0.05), (-1.6, 0.04), arrowprops=arrow)
    return figure


def weighting() -> Figure:
    figure = Figure((7.2, 2.9), layout="constrained")
    x, axes = np.linspace(-3, 5, 300), figure.subplots(1, 2)
    panels = {"the densities": (1, 1), "times the priors, 0.9 and 0.1": (0.9, 0.1)}
    for ax, (title, weights) in zip(axes, panels.items(), strict=True):
        ax.axvline(2, **style.PROBE)
        for k, (mean, weight) in enumerate(zip((0, 2), weights, strict=True)):
            ax.plot(x, weight * norm.pdf(x, mean), **_curve(k))
            height = weight * norm.pdf(2, mean)
            ax.plot(2, height, style.marker(k), color=style.dark(k), ms=5)
            text = f"{style.subscript('ω', k)}: {height:.3f}"
            line = {"arrowstyle": "-", "color": style.dark(k), "linewidth": 0.8, "relpos": (0, 0.5)}
            place = (3.7, 0.41 if height > 0.3 else 0.17 - 0.08 * k)
            ax.annotate(text, (2, height), place, color=style.dark(k), arrowprops=line, size=11)
        ax.set(title=title, xlabel="x", ylim=(0, 0.46), xlim=(-3, 6.6))
    return figure


def parabolas() -> Figure:
    figure = Figure((7.2, 2.9), layout="constrained")
    x, axes = np.linspace(-4, 4, 300), figure.subplots(1, 2, sharey=True)
    panels = {
        "equal priors: two thresholds": [("narrow", 0.5, 1), ("wide", 0.5, 2)],
        "Swamped: no threshold": [("wide", 0.9, 2), ("narrow", 0.1, 1)],
    }
    for ax, (title, classes) in zip(axes, panels.items(), strict=True):
        for k, (name, prior, sigma) in enumerate(classes):
            label = f"{style.subscript('ω', k)}, {name}"
            ax.plot(x, np.log(prior) + norm.logpdf(x, 0, sigma), **_curve(k), label=label)
        ax.set(title=title, xlabel="x", ylim=(-8, -1))
        ax.legend(loc="lower center", handlelength=1.4, fontsize=10, borderaxespad=0)
    crossings = np.array([-1, 1]) * np.sqrt(8 / 3 * np.log(2))
    axes[0].plot(crossings, np.log(0.5) + norm.logpdf(crossings), "o", color=style.INK)
    axes[0].set(ylabel="ln of weighted density")
    return figure


def rare_disease() -> Any:
    return base_rates("Rare disease")


def common_class() -> Any:
    return two_gaussians("ω₁ is common")


def same_centre() -> Any:
    return two_gaussians("Same centre")


def adelie_colony() -> Any:
    return penguin_flippers("Adelie colony")


def chinstrap() -> Any:
    return penguin_flippers("Adelie or Chinstrap")
