"""The figures in the text of chapter 5."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch05_plug_in_and_naive_bayes.labs.break_naive_bayes import break_naive_bayes
from bayeslab.chapters.ch05_plug_in_and_naive_bayes.labs.copied_feature import copied_feature
from bayeslab.chapters.ch05_plug_in_and_naive_bayes.labs.counts import counts
from bayeslab.chapters.ch05_plug_in_and_naive_bayes.labs.learn_from_n_points import (
    SIZES,
    TRUTH,
    learn_from_n_points,
)
from bayeslab.learning.gaussian_nb import GaussianNB
from bayeslab.learning.qda import QDA
from bayeslab.plots import plane, style
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.sampling import training_set

_X = np.array([[0.0, 1], [2, 1], [2, 3], [4, 3], [3, 1], [5, 1], [5, 3], [7, 3]])
_Y = np.repeat([0, 1], 4)


def _boundary(ax: Axes, rule: BayesClassifier, **look: Any) -> None:
    plane.boundaries(ax, plane.outlines(ax, rule.scores), **look)


def _ellipses(ax: Axes, rule: BayesClassifier, **look: Any) -> None:
    for k, density in enumerate(rule.classes):
        plane.ellipse(ax, density, k, **look)


def _name(ax: Axes, k: int, x: float, y: float) -> None:
    ax.text(x, y, style.subscript("ω", k), color=style.dark(k), ha="center", weight="bold")


def _eight_points(ax: Axes, rule: BayesClassifier) -> None:
    ax.set(xlim=(-1.5, 8.5), ylim=(-1, 5.2), aspect="equal", xlabel="x₁", ylabel="x₂")
    _ellipses(ax, rule)
    _boundary(ax, rule)
    plane.points(ax, _X, _Y)
    ax.plot(4, 4, "*", color=style.INK, ms=15, mec="white", zorder=8)
    _name(ax, 0, -0.3, 4)
    _name(ax, 1, 7.4, -0.4)


def eight_points() -> Figure:
    figure = Figure((5.2, 3.3), layout="constrained")
    _eight_points(figure.subplots(), QDA().fit(_X, _Y).bayes_)
    return figure


def full_and_naive() -> Figure:
    figure = Figure((7.2, 2.8), layout="constrained")
    models = {"the full model": QDA(), "naive Bayes": GaussianNB()}
    for ax, (title, model) in zip(figure.subplots(1, 2), models.items(), strict=True):
        _eight_points(ax, model.fit(_X, _Y).bayes_)
        ax.set_title(title)
    return figure


def overfitting() -> Figure:
    figure = Figure((7.2, 3.3), layout="constrained")
    X, y = training_set(TRUTH, SIZES[-1], 11)  # the sample that the lab opens on
    for ax, n in zip(figure.subplots(1, 3), (10, 60, 200), strict=True):
        fitted = QDA().fit(X[:n], y[:n])
        training, true = 1 - fitted.score(X[:n], y[:n]), fitted.error(TRUTH)
        ax.set(xlim=(-3.8, 3.8), ylim=(-3.6, 3.6), aspect="equal", xticks=[], yticks=[])
        ax.set_title(f"{n} points")
        ax.set_xlabel(f"training error {100 * training:.0f} %\ntrue error {100 * true:.0f} %")
        _ellipses(ax, TRUTH, color=style.GREY, linestyle="-", linewidth=0.7)
        _ellipses(ax, fitted.bayes_)
        _boundary(ax, TRUTH, **style.REFERENCE)
        _boundary(ax, fitted.bayes_)
        plane.points(ax, X[:n], y[:n], size=6 if n < 60 else 3.5, mew=0.3)
    return figure


def copies_turn_the_line() -> Figure:
    figure = Figure((6.4, 3.6), layout="constrained")
    means = [[0, 0], [1, 2]]
    truth = BayesClassifier([Gaussian(mean, np.eye(2)) for mean in means])
    titles = {1: "one copy of x₁", 5: "five copies of x₁"}
    for ax, (copies, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        # A Gaussian factor to the power c is a Gaussian with its variance divided by c.
        naive = BayesClassifier([Gaussian(mean, np.diag([1 / copies, 1])) for mean in means])
        ax.set(xlim=(-3, 4), ylim=(-2.5, 4.5), aspect="equal", xlabel="x₁", ylabel="x₂")
        ax.set_title(f"{title}: error {100 * naive.error(truth):.1f} %")
        _ellipses(ax, truth)
        _boundary(ax, truth, **style.REFERENCE)
        _boundary(ax, naive)
        _name(ax, 0, -0.6, -0.9)
        _name(ax, 1, 1.6, 2.6)
    return figure


def ten_points() -> Any:
    return learn_from_n_points("Ten points")


def naive_two_hundred() -> Any:
    return learn_from_n_points("Naive, two hundred")


def correlated() -> Any:
    return break_naive_bayes("Correlated")


def five_copies() -> Any:
    return copied_feature("Five copies")


def overcast() -> Any:
    return counts("Overcast")
