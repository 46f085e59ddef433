"""The figures in the text of chapter 13."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit as sigmoid
from scipy.special import logit
from scipy.stats import norm

from bayeslab import kernels
from bayeslab.chapters.ch13_curved_boundaries import polynomial
from bayeslab.chapters.ch13_curved_boundaries.labs.lift_it import lift_it
from bayeslab.chapters.ch13_curved_boundaries.labs.three_lines import three_lines
from bayeslab.chapters.ch13_curved_boundaries.labs.too_flexible import TRUTH, too_flexible
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.numerics.checks import Array
from bayeslab.plots import plane, probability, style
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian


def three_bumps() -> Figure:
    figure = Figure((7.2, 2.7), layout="constrained")
    apart, together = figure.subplots(1, 2)
    x, centres = np.linspace(-6, 6, 400), np.array([-2, 0, 2])
    bumps = np.exp(-((x[:, None] - centres) ** 2) / 2)
    for j, bump in enumerate(bumps.T):
        apart.plot(x, bump, color=style.INK, linewidth=1.6, linestyle=style.dashes(j))
        apart.text(centres[j], 1.05, style.subscript("φ", j), ha="center")
    apart.set(title="three bumps", xlabel="x", ylim=(0, 1.25), xticks=range(-6, 7, 2))
    score = bumps @ [2, -3, 2]
    together.plot(x, score, color=style.INK)
    together.axhline(0, color=style.GREY, linewidth=1)
    for k, side in enumerate([np.minimum(score, 0), np.maximum(score, 0)]):
        together.fill_between(x, side, color=style.colour(k), alpha=0.3, linewidth=0)
    for place, height, k in [(-2.3, 0.4, 1), (0, -0.8, 0), (2.3, 0.4, 1)]:
        together.text(place, height, style.subscript("ω", k), ha="center")
    together.set(title="the score 2φ₁ − 3φ₂ + 2φ₃", xlabel="x", xticks=range(-6, 7, 2))
    return figure


def ten_samples() -> Figure:
    figure = Figure((7.2, 2.9), layout="constrained")
    axis = np.linspace(-3, 3, 200)
    for ax, degree in zip(figure.subplots(1, 3), (1, 3, 9), strict=True):
        plane_panel(ax, (-3, 3), (-2.5, 2.5)).set_title(f"degree {degree}")
        for seed in range(1, 11):
            X, y = TRUTH.sample(80, seed)
            fit = polynomial.fit(polynomial.monomials(X, degree), y, 0.0001)
            scores = polynomial.over_square(fit.weights, degree, axis)
            ax.contour(axis, axis, scores, [0], colors=[style.colour(2)], linewidths=0.8)
        look = style.REFERENCE | {"color": style.INK}
        plane.boundaries(ax, plane.outlines(ax, TRUTH.scores), **look)
        ax.label_outer()
    return figure


def _two_scores(log_odds: Callable[[Array], Array], points: Array) -> Array:
    return np.outer(log_odds(points), [0, 1])


def exact_and_laplace() -> Figure:
    X, y = TRUTH.sample(80, 39)
    fit = polynomial.fit(Phi := polynomial.monomials(X, 3), y, 0.1)
    Z, star = Phi @ fit.scaling, np.array([[4.0, -4.0]])

    def E(W: Array) -> Array:
        return kernels.logistic_loss(W, Z, 2 * y - 1) + 0.1 / 2 * (W**2).sum(axis=1)

    starts, rng = np.tile(fit.w, (40, 1)), np.random.default_rng(0)
    draws = kernels.metropolis(E, starts, 0.7 * fit.root, 3000, rng)[600::10].reshape(-1, 10)

    def phi(points: Array) -> Array:
        return polynomial.monomials(points, 3) @ fit.scaling

    def laplace(points: Array) -> Array:
        return fit.predictive_log_odds(polynomial.monomials(points, 3))

    def exact(points: Array) -> Array:
        parts = [
            kernels.sampled_predictive(part, draws) for part in np.array_split(phi(points), 20)
        ]
        return logit(np.concatenate(parts).clip(1e-6, 1 - 1e-6))

    figure = Figure((7.2, 5.8), layout="constrained")
    axes = figure.subplot_mosaic("ab;cc", height_ratios=[2, 1])
    for key, title, log_odds in [("a", "Laplace", laplace), ("b", "exact posterior", exact)]:
        ax = plane_panel(axes[key], (-6, 6), (-6, 6))
        ax.set_title(title)
        probability.bands(ax, log_odds, 100)
        found = plane.outlines(ax, partial(_two_scores, log_odds))
        plane.boundaries(ax, found, linewidth=1.2)
        plane.points(ax, X, y, 3.5, mew=0.3)
        ax.plot(*star.T, "*", color=style.INK, ms=12)

    ax, scores = axes["c"], np.linspace(-500, 1100, 300)
    mean, variance = kernels.score_moments(phi(star), fit.w, fit.root)
    bins = np.arange(-500, 1101, 50).tolist()
    ax.hist(draws @ phi(star)[0], bins, density=True, color=style.tint(2), label="exact")
    heights = norm.pdf(scores, mean, np.sqrt(variance))
    ax.plot(scores, heights, color=style.dark(3), linestyle=style.dashes(1), label="Laplace")
    ax.axvline(0, **style.PROBE)
    ax.set(xlabel="score at (4, −4)", ylabel="density", yticks=[])
    ax.legend()
    return figure


def along_the_row() -> Figure:
    row = BayesClassifier([Gaussian([mean, 0], 0.36 * np.eye(2)) for mean in (-2, 0, 2)])
    (X, y), x = row.sample(10_000, 1), np.linspace(-3, 3, 300)
    along = np.column_stack([x, np.zeros_like(x)])
    apart = [LogisticRegression(0.1).fit(X, y == k).decision_function(along) for k in range(3)]
    curves = {
        "softmax": LogisticRegression(0.1).fit(X, y).predict_proba(along).T,
        "one against the rest": sigmoid(apart),
    }
    figure = Figure((7.2, 2.8), layout="constrained")
    for ax, (title, three) in zip(figure.subplots(1, 2, sharey=True), curves.items(), strict=True):
        for k, (heights, place) in enumerate(zip(three, (-2.4, 0, 2.4), strict=True)):
            ax.plot(x, heights, color=style.colour(k), linestyle=style.dashes(k))
            height, name = np.interp(place, x, heights) + 0.05, style.subscript("ω", k)
            ax.text(place, height, name, color=style.dark(k), ha="center")
        ax.vlines([-1, 1], 0, 1.15, **style.PROBE)
        ax.set(title=title, xlabel="x₁", ylabel="probability", ylim=(-0.02, 1.18))
        ax.label_outer()
    return figure


def lifted() -> Any:
    return lift_it("Lifted")


def degree_nine() -> Any:
    return too_flexible("Degree 9")


def firmer_penalty() -> Any:
    return too_flexible("Firmer penalty")


def far_averaged() -> Any:
    return too_flexible("Far away, averaged")


def in_a_row() -> Any:
    return three_lines("In a row")
