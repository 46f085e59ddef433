"""The figures in the text of chapter 15."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit as sigmoid
from scipy.special import logit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.svm import SVC

from bayeslab.chapters.ch15_margins_and_svms import blobs, pictures, streets
from bayeslab.chapters.ch15_margins_and_svms.labs.c_and_width import c_and_width
from bayeslab.chapters.ch15_margins_and_svms.labs.widest_street import widest_street
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.lab_parts.points import arrays
from bayeslab.plots import plane, street, style
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_X, _CLASSES = arrays(pictures.SEVEN)
_Y = 2.0 * _CLASSES - 1
_PENS: dict[str, dict[str, Any]] = {
    "hinge": {"color": style.INK, "linewidth": 2.6},
    "logistic": {"color": style.dark(2), "linestyle": style.dashes(1)},
    "squared": {"color": style.dark(3), "linestyle": style.dashes(3)},
    "perceptron": {"color": style.GREY, "linestyle": style.dashes(2)},
}


def three_streets() -> Figure:
    figure = Figure((7.2, 2.9), layout="constrained")
    lines = {1: (-1, -3, 4), 2: (0.9, -1, 1), 3: (1, -2, 2)}
    for ax, (name, weights) in zip(figure.subplots(1, 3), lines.items(), strict=True):
        w0, w = weights[0], np.array(weights[1:])
        least = (_Y * (_X @ w + w0)).min()
        plane_panel(ax, (0.4, 4.8), (0.3, 4.7)).set(xticks=range(1, 5), yticks=range(1, 5))
        pictures.lanes(ax, streets.Street(w / least, w0 / least))
        plane.points(ax, _X, _CLASSES, 6)
        ax.set_title(f"line {name}")
        ax.label_outer()
    return figure


def parts_of_a_street() -> Figure:
    figure = Figure((6.6, 3.9), layout="constrained")
    ax = plane_panel(figure.subplots(), (0.5, 6.1), (0.5, 4.6))
    pictures.street_between(ax, streets.Street(np.array([-2.0, 2.0]), 1), _X, _Y)
    plane.points(ax, _X, _CLASSES)
    for score, text in [(1, "+1"), (0, "0"), (-1, "−1")]:
        ax.text(4.6 + (1 - score) / 2, 4.68, text, ha="center")
    ax.text(4.3, 4.68, "score:", ha="right")
    arrow = {"arrowstyle": "<->", "shrinkA": 0, "shrinkB": 0, "color": style.INK}
    ax.annotate("", (3, 3), (3.5, 2.5), arrowprops=arrow)
    ax.text(3.55, 2.42, "width 2/‖w‖", va="top")
    ax.annotate("", (1.3, 3.3), (1.9, 2.7), arrowprops=arrow | {"arrowstyle": "->"})
    ax.text(1.68, 3.05, "direction\nof w")
    ax.plot([2, 2.5], [2, 1.5], color=style.GREY, linewidth=1.2)
    ax.plot(2.5, 1.5, "*", color=style.INK, ms=11, zorder=6)
    ax.text(2.62, 1.38, "(2.5, 1.5)", va="top")
    return figure


def hard_and_soft() -> Figure:
    X, classes = arrays(widest_street.presets["One stray point"]["points"])
    y, figure = 2.0 * classes - 1, Figure((7.2, 3.6), layout="constrained")
    fits = {"hard margin": streets.hard(X, y), "soft margin, C = 1": streets.soft(X, y, 1)}
    for ax, (title, found) in zip(figure.subplots(1, 2), fits.items(), strict=True):
        assert found is not None
        plane_panel(ax, (0, 5.4), (0, 5.4)).set_title(title)
        pictures.lanes(ax, found)
        plane.boundaries(ax, plane.outlines(ax, blobs.TRUTH.scores), **style.REFERENCE)
        plane.points(ax, X, classes, 6)
        street.rings(ax, X[found.margins(X, y) <= 1 + streets.ROUNDING], 6)
        pointer = {"arrowstyle": "->", "shrinkB": 8, "color": style.INK}
        ax.annotate("stray", tuple(X[-1]), (3.1, 4), arrowprops=pointer)
        ax.label_outer()
    return figure


def four_losses() -> Figure:
    figure, m = Figure((6.4, 3.3), layout="constrained"), np.linspace(-2, 3, 501)
    ax = figure.subplots()
    for name, losses, place in [
        ("hinge", np.maximum(0, 1 - m), (-1.75, 2.85)),
        ("logistic", np.logaddexp(0, -m), (-1.75, 1.98)),
        ("squared", (1 - m) ** 2, (-0.5, 2.5)),
        ("perceptron", np.maximum(0, -m), (-1.75, 0.6)),
    ]:
        ax.plot(m, losses, **_PENS[name])
        ax.text(*place, name, color=_PENS[name]["color"])
    ax.set(xlim=(-2, 3), ylim=(-0.08, 3.2), yticks=range(4), xlabel="margin m", ylabel="loss")
    return figure


def best_scores() -> Figure:
    figure = Figure((7.2, 3.1), layout="constrained")
    left, right = figure.subplots(1, 2)
    a, q = np.linspace(-2, 3, 501), np.linspace(0.01, 0.99, 99)
    left.plot(a, 0.8 * np.maximum(0, 1 - a) + 0.2 * np.maximum(0, 1 + a), **_PENS["hinge"])
    left.plot(1, 0.4, "o", color=style.INK, ms=9)
    left.text(1, 0.14, "least", ha="center")
    left.set(title="where q = 0.8", xlabel="score a", ylabel="expected hinge loss", ylim=(0, 2.5))
    right.plot([0, 0.5, np.nan, 0.5, 1], [-1, -1, np.nan, 1, 1], **_PENS["hinge"])
    right.plot(q, logit(q), **_PENS["logistic"])
    right.plot(q, 2 * q - 1, **_PENS["squared"])
    labels = [("hinge", 0.5, 1.2), ("logistic", 0.6, 2.3), ("squared", 0.68, -0.15)]
    for name, x, height in labels:
        right.text(x, height, name, color=_PENS[name]["color"])
    right.set(title="for every q", xlabel="posterior q", ylabel="best score", ylim=(-3, 3))
    return figure


def score_and_posterior() -> Figure:
    X, y = BayesClassifier([Gaussian(-1, 1), Gaussian(1, 1)]).sample(1000, 1)
    x = np.linspace(-2.5, 2.5, 300)[:, None]
    scores = SVC().fit(X, y).decision_function(x)
    platt = CalibratedClassifierCV(SVC(), ensemble=False).fit(X, y).predict_proba(x)[:, 1]
    figure = Figure((7.2, 3.1), layout="constrained")
    left, right = figure.subplots(1, 2)
    left.plot(x, scores, color=style.INK, label="SVM's score")
    left.plot(x, 2 * x, **style.REFERENCE, label="true log odds")
    left.hlines([-1, 1], -2.5, 2.5, **style.PROBE)
    left.set(xlabel="x", ylabel="score", ylim=(-3, 4.4), yticks=[-2, -1, 0, 1, 2])
    right.plot(x, sigmoid(2 * x), **style.REFERENCE, label="true posterior")
    right.plot(x, sigmoid(scores), color=style.INK, label="sigmoid of the score")
    right.plot(x, platt, color=style.dark(2), linestyle=style.dashes(2), label="Platt scaling")
    right.set(xlabel="x", ylabel="P(ω₂ | x)", ylim=(0, 1.45), yticks=[0, 0.5, 1])
    for ax in (left, right):
        ax.legend(loc="upper left", fontsize=11, borderaxespad=0, labelspacing=0.2)
    return figure


def near_point_moved() -> Any:
    return widest_street("Near point moved")


def narrow_kernel() -> Any:
    return c_and_width("Narrow")
