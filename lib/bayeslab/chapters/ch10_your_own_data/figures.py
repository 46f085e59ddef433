"""The figures in the text of chapter 10."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import binom

from bayeslab.data.bundled import load_dataset
from bayeslab.learning import lineup
from bayeslab.plots import style
from bayeslab.workbench.by_hand import side_by_side


def noise_training_errors(samples: int = 200) -> dict[str, float]:
    """Give mean training errors on samples like that of the preset Pure noise."""
    models, y = lineup.lineup(bins=10), np.repeat([0, 1], 20)
    noise = np.random.default_rng(0).uniform(-1, 1, (samples, 40, 2))
    return {
        name: float(
            np.mean([lineup.fit(models[name], X, y, None)[0].predict(X) != y for X in noise])
        )
        for name in ["LDA", "Gaussian NB", "QDA", "perceptron", "categorical NB"]
    }


def training_on_noise() -> Figure:
    figure = Figure((6.4, 2.8), layout="constrained")
    ax, errors = figure.subplots(), noise_training_errors()
    bars = ax.barh(list(errors), [100 * e for e in errors.values()], color=style.colour(5))
    ax.bar_label(bars, fmt="{:.0f} %", padding=4)
    ax.axvline(50, **style.REFERENCE)
    ax.text(51, 2, "true\nerror", va="center")
    ax.set(xlabel="mean training error, %", xlim=(0, 58))
    ax.invert_yaxis()
    return figure


def three_folds() -> Figure:
    figure = Figure((6.8, 3), layout="constrained")
    ax, x = figure.subplots(), np.array([[1, 3, 5], [6, 8, 10]])
    for f in range(3):
        threshold = np.delete(x, f, axis=1).mean()
        for k, span in enumerate([(0, threshold), (threshold, 11)]):
            ax.fill_between(span, f - 0.4, f + 0.4, facecolor=style.tint(k))
            look: dict[str, Any] = {"color": style.colour(k), "ms": 11, "mew": 2}
            ax.plot(np.delete(x[k], f), [f, f], style.marker(k), **look)
            ax.plot(x[k, f], f, style.marker(k), mfc="white", **look)
            if (x[k, f] > threshold) != k:
                ax.text(x[k, f] + 0.1 - 0.2 * k, f + 0.33, "wrong", ha="center", size=10)
        ax.vlines(threshold, f - 0.4, f + 0.4, **style.BOUNDARY)
    for k, place in enumerate([3, 8]):
        ax.text(place, -0.5, f"decide {style.subscript('ω', k)}", ha="center", color=style.dark(k))
    ax.set(xlabel="x", xlim=(0, 11), ylim=(2.5, -0.8), xticks=range(1, 11))
    ax.set_yticks(range(3), ["first fit", "second fit", "third fit"])
    return figure


def coin_tosses() -> Figure:
    figure = Figure((6.8, 2.8), layout="constrained")
    ax, heads = figure.subplots(), np.arange(18)
    colours = [style.colour(1 if min(j, 17 - j) <= 3 else 5) for j in heads]
    ax.bar(heads, binom.pmf(heads, 17, 0.5), color=colours)
    for middle, words in [(1.5, "3 or fewer"), (15.5, "14 or more")]:
        ax.axvspan(middle - 2, middle + 2, facecolor=style.tint(1), zorder=0)
        ax.text(middle, 0.1, words, ha="center", color=style.dark(1))
    ax.set(xlabel="heads in 17 tosses", ylabel="probability", xticks=heads, xlim=(-0.5, 17.5))
    return figure


def bill_depth() -> Figure:
    figure = Figure((7.2, 3.4), layout="constrained")
    penguins = load_dataset("penguins", ["flipper_length_mm", "bill_length_mm", "bill_depth_mm"])
    axes = figure.subplots(1, 2)
    for column, name in [(1, "bill length, mm"), (2, "bill depth, mm")]:
        ax = axes[column - 1]
        for k, species in enumerate(np.unique(penguins.y)):
            own = penguins.X[penguins.y == species]
            ax.plot(own[:, column], own[:, 0], style.marker(k), ms=3.5, label=species)
        ax.set(xlabel=name, ylabel="flipper length, mm")
    figure.legend(handles=axes[0].lines, loc="outside upper center", ncols=3, markerscale=2)
    return figure


def four_corners() -> Any:
    return side_by_side("Four corners")


def pure_noise() -> Any:
    return side_by_side("Pure noise")
