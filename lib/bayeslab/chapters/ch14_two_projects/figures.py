"""The figures in the text of chapter 14."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from bayeslab.chapters.ch14_two_projects.labs.draw_a_digit import draw_a_digit, training_digits
from bayeslab.chapters.ch14_two_projects.labs.spam_filter import spam_filter, training_mail
from bayeslab.learning.lda import LDA
from bayeslab.learning.qda import QDA
from bayeslab.numerics.checks import Array
from bayeslab.plots import style


def plan() -> Figure:
    figure = Figure((7.2, 2.6), layout="constrained")
    ax = figure.subplots()
    for turn, fold in np.ndindex(5, 5):
        held = turn == fold
        colour = (style.colour(4), 0.6) if held else (style.colour(5), 0.25)
        ax.barh(turn, 0.96, 0.85, left=fold, color=colour)
        ax.text(fold + 0.48, turn, "held out" if held else "fit", ha="center", va="center")
    ax.barh(2, 5 / 3, 4.85, left=5.3, color=(style.GREY, 0.2))
    ax.text(5.3 + 5 / 6, 2, "closed until\nthe end", ha="center", va="center")
    ax.set_yticks(range(5), [f"round {turn}" for turn in range(1, 6)])
    ax.set_xticks([2.5, 5.3 + 5 / 6], ["training set, in five folds", "test set"])
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.set(xlim=(-0.05, 7), ylim=(4.5, -0.5))
    ax.spines[:].set_visible(False)
    return figure


def logarithm() -> Figure:
    figure = Figure((7.2, 2.7), layout="constrained")
    counts, curve = figure.subplots(1, 2)
    X, _, names = training_mail()
    counts.hist(X[:, names.index("free")], np.arange(0, 20.1, 0.25).tolist(), color=style.colour(0))
    counts.set(xlabel="x, the percentage of “free”", xlim=(-0.5, 20.5))
    counts.set(ylabel="messages (log scale)", yscale="log", ylim=(0.5, 4000))
    counts.yaxis.set_major_formatter("{x:g}")
    x, marked = np.linspace(0, 20, 500), np.array([0, 1, 19, 20])
    curve.plot(x, np.log(x + 0.1), color=style.INK)
    curve.plot(marked, np.log(marked + 0.1), "o", color=style.colour(1))
    curve.text(1.8, -1.3, "from 0 to 1: +2.4")
    curve.text(20.5, 1.5, "from 19 to 20: +0.05", ha="right")
    curve.set(xlabel="x", ylabel="ln(x + 0.1)")
    return figure


def six_messages() -> Figure:
    figure = Figure((6.8, 3), layout="constrained")
    ax = figure.subplots()
    odds, spam = np.array([5, 12, 20, 35, 50, 70]), np.array([0, 1, 0, 1, 1, 1], dtype=bool)
    edges = np.r_[-2, odds, 80]
    paid = [9 * (odds[~spam] > t).sum() + (odds[spam] <= t).sum() for t in edges[:-1]]
    ax.stairs(paid, edges, baseline=None, color=style.colour(2), linewidth=2)
    for k, name in enumerate(["good message", "spam"]):
        at = odds[spam == k]
        ax.plot(at, np.full(len(at), -2), style.marker(k), color=style.colour(k), label=name)
    ax.axvline(np.log(9), label="the formula's threshold", **style.REFERENCE)
    ax.text(27.5, 2, "lowest", ha="center")
    ax.set(xlabel="threshold t on the log odds", ylabel="total cost", xlim=(-2, 80))
    ax.set(ylim=(-4, 20), xticks=odds, yticks=[0, 9, 18])
    ax.legend(loc="upper right")
    return figure


def nine_to_one() -> Any:
    return spam_filter("Nine to one")


def moved_over() -> Any:
    return draw_a_digit("Moved over")


def letter_h() -> Any:
    return draw_a_digit("Letter H")


def _along_fishers_directions() -> tuple[Array, Array]:
    pixels, digits = training_digits()
    return LDA().fit(pixels, digits).transform(pixels), digits


def fishers_plane() -> Figure:
    figure, (Z, digits) = Figure((7.2, 3.4), layout="constrained"), _along_fishers_directions()
    ax = figure.subplots()
    for k in range(10):
        look: dict[str, Any] = {"marker": f"${k}$", "s": 60, "color": style.dark(k)}
        ax.scatter(*Z[digits == k, :2][:45].T, linewidths=0.3, **look)
    ax.set(xlabel="Fisher's first direction", ylabel="second direction")
    return figure


def simulated_tests() -> tuple[float, Array]:
    """Give the true error of LDA among Gaussian digits, and its errors on 200 test sets, in %."""
    Z, digits = _along_fishers_directions()
    world = QDA().fit(Z, digits).bayes_
    model = LDA().fit(*world.sample(len(Z), seed=0))

    def error(n: int, seed: int) -> float:
        return 100 * (1 - model.score(*world.sample(n, seed)))

    return error(100_000, 1), np.array([error(450, 2 + i) for i in range(200)])


def many_test_sets() -> Figure:
    figure, (true, tests) = Figure((7, 2.6), layout="constrained"), simulated_tests()
    ax = figure.subplots()
    ax.hist(tests, ((np.arange(22) - 0.5) / 4.5).tolist(), color=style.colour(5), edgecolor="white")
    ax.axvline(true, **style.REFERENCE)
    ax.set(xlabel="error on a test set of 450 (%)", ylabel="test sets", ymargin=0.15)
    ax.text(true + 0.05, 0.93, "true error", transform=ax.get_xaxis_transform())
    return figure
