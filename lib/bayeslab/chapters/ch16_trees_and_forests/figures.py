"""The figures in the text of chapter 16."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit as sigmoid

from bayeslab import kernels
from bayeslab.chapters.ch16_trees_and_forests import panels
from bayeslab.chapters.ch16_trees_and_forests.known_classes import TYPICAL
from bayeslab.chapters.ch16_trees_and_forests.labs.boosting_steps import boosting_steps
from bayeslab.chapters.ch16_trees_and_forests.labs.grow_a_tree import grow_a_tree, grown, rectangles
from bayeslab.chapters.ch16_trees_and_forests.labs.many_trees import many_trees
from bayeslab.plots import style
from bayeslab.plots.wording import percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian


def tennis_tree() -> Figure:
    figure = Figure((6.6, 2.9), layout="constrained")
    ax = figure.subplots()
    ax.set(xlim=(-0.7, 6.7), ylim=(2.4, -0.3))
    ax.set_axis_off()
    questions: dict[tuple[int, int], tuple[str, dict[str, int]]] = {
        (3, 0): ("outlook?", {"sunny": 1, "overcast": 3, "rain": 5}),
        (1, 1): ("humidity?", {"high": 0, "normal": 2}),
        (5, 1): ("wind?", {"strong": 4, "weak": 6}),
    }
    middle: dict[str, Any] = {"ha": "center", "va": "center"}
    for (x, y), (question, answers) in questions.items():
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": style.INK}
        ax.text(x, y, question, bbox=box, **middle)
        for answer, to in answers.items():
            ax.plot([x, to], [y, y + 1], color=style.GREY, linewidth=1.2)
            clear = {"facecolor": "white", "linewidth": 0, "pad": 1}
            ax.text((x + to) / 2, y + 0.46, answer, size=11, style="italic", bbox=clear, **middle)
    for x, y, k, days in [(3, 1, 1, 4), (0, 2, 0, 3), (2, 2, 1, 2), (4, 2, 0, 2), (6, 2, 1, 3)]:
        leaf = {"facecolor": "white", "edgecolor": style.colour(k), "linewidth": 2}
        words = f"{['no', 'yes'][k]}, {days} days"
        ax.text(x, y, words, color=style.dark(k), bbox=leaf, **middle)
    return figure


def three_impurities() -> Figure:
    figure = Figure((5.2, 2.8), layout="constrained")
    ax, p = figure.subplots(), np.linspace(0, 1, 401)
    counts = np.column_stack([1 - p, p])
    curves = {
        "entropy": (kernels.entropy(counts), 1.05),
        "Gini impurity": (kernels.gini(counts), 0.56),
        "training error": (counts.min(axis=1), 0.18),
    }
    for i, (name, (heights, place)) in enumerate(curves.items()):
        colour = [style.INK, style.dark(2), style.dark(3)][i]
        ax.plot(p, heights, color=colour, linestyle=style.dashes(i))
        ax.text(0.5, place, name, color=colour, ha="center")
    ax.set(xlabel="share of ω₂ in the node", ylim=(0, 1.2), xlim=(0, 1), yticks=[0, 0.5, 1])
    return figure


def greedy_on_xor() -> Figure:
    figure = Figure((7.2, 3.4), layout="constrained")
    roots = {"the root with the largest gain": None, "the root x₁ ≤ 0": (0, 0.0)}
    for ax, (name, root) in zip(figure.subplots(1, 2), roots.items(), strict=True):
        tree = grown("XOR", TYPICAL, "entropy", root)
        panels.points_panel(ax, f"{name}\ntrue error {percent(tree.errors[3, 1], 1)}")
        rectangles(ax, tree, tree.order[:3])
        panels.backdrop(ax, "XOR", TYPICAL)
        ax.label_outer()
    return figure


def three_samples() -> Figure:
    figure = Figure((7.6, 2.4), layout="compressed")
    for sample, ax in enumerate(figure.subplots(1, 3), 1):
        tree = grown("arches", sample, "entropy")
        panels.points_panel(ax, f"true error {percent(tree.errors[-1, 1], 1)}")
        panels.rule(ax, tree.mosaic.regions(tree.mosaic.rules(tree.nodes)[0]))
        panels.backdrop(ax, "arches", sample, 3)
        ax.label_outer()
    return figure


def leaf_estimates() -> Figure:
    from sklearn.tree import DecisionTreeClassifier

    X, y = BayesClassifier([Gaussian(-1, 1), Gaussian(1, 1)]).sample(300, 1)
    x, figure = np.linspace(-3, 3, 3000), Figure((7.2, 2.7), layout="constrained")
    titles = {1: "fully grown", 30: "at least 30 points in each leaf"}
    for ax, (least, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        tree = DecisionTreeClassifier(min_samples_leaf=least, random_state=0).fit(X, y)
        ax.plot(x, tree.predict_proba(x[:, None])[:, 1], color=style.INK, linewidth=1)
        ax.plot(x, sigmoid(2 * x), **style.REFERENCE | {"color": style.dark(2), "linewidth": 2.2})
        ax.set(title=title, xlabel="x", ylabel="P(ω₂ | x)", yticks=[0, 0.5, 1])
        ax.label_outer()
    ax.text(-0.5, 0.6, "true posterior", color=style.dark(2), ha="right")
    return figure


def six_points() -> Figure:
    x, y = np.arange(1, 7), np.array([1, 1, -1, -1, -1, 1])
    above = np.where(x > np.arange(6)[:, None] + 0.5, 1, -1)
    votes = np.vstack([above, -above])
    chosen, alphas, weights = kernels.adaboost(votes, y, 3)
    figure = Figure((6.4, 4.2), layout="constrained")
    *rows, total = figure.subplots(4, 1, sharex=True, height_ratios=[1, 1, 1, 1.7])
    for b, ax in enumerate(rows):
        for place, label, vote, weight in zip(x, y, votes[chosen[b]], weights[b], strict=True):
            k, decided = int(label > 0), int(vote > 0)
            ax.axvspan(place - 0.5, place + 0.5, facecolor=style.tint(decided), linewidth=0)
            ax.plot(place, 0, style.marker(k), color=style.colour(k), ms=36 * weight**0.5)
            if k != decided:
                ax.plot(place, 0, "x", color=style.INK, ms=9, mew=2)
        ax.set(yticks=[], xlim=(0.5, 6.5))
        ax.set_ylabel(f"round {b + 1}\nα = {alphas[b]:.2f}", rotation=0, ha="right", va="center")
    scores = alphas @ votes[chosen]
    total.stairs(scores, np.arange(7) + 0.5, baseline=None, color=style.INK, linewidth=2)
    total.axhline(0, **style.PROBE)
    for k in range(2):
        own = (y > 0) == k
        total.plot(x[own], scores[own], style.marker(k), color=style.colour(k), ms=9)
    total.set(xlabel="x", ylim=(-1.2, 1.2), yticks=[-1, 0, 1])
    total.set_ylabel("score F", rotation=0, ha="right", va="center")
    return figure


def three_questions() -> Any:
    return grow_a_tree("Three questions")


def best_root() -> Any:
    return grow_a_tree("Your split")


def fully_grown() -> Any:
    return grow_a_tree("Fully grown")


def bagged() -> Any:
    return many_trees("Bagging")


def twenty_stumps() -> Any:
    return boosting_steps("Twenty stumps")


def stumps_on_xor() -> Any:
    return boosting_steps("XOR")
