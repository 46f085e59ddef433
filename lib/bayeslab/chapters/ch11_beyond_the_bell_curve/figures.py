"""The figures in the text of chapter 11."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from scipy import stats

from bayeslab.chapters.ch11_beyond_the_bell_curve.exercises import MOONS
from bayeslab.chapters.ch11_beyond_the_bell_curve.labs.any_two_densities import any_two_densities
from bayeslab.chapters.ch11_beyond_the_bell_curve.labs.neighbours import TRUTH, neighbours
from bayeslab.plots import style
from bayeslab.theory.densities import Mixture
from bayeslab.theory.gaussian import Gaussian


def families() -> Figure:
    figure, x = Figure((7.2, 2.2), layout="constrained"), np.linspace(-5, 5, 1001)
    densities: dict[str, Any] = {
        "uniform": stats.uniform(-1, 2),
        "triangular": stats.triang(0.5, -1, 2),
        "Laplace": stats.laplace,
        "Cauchy": stats.cauchy,
    }
    axes = figure.subplots(1, 4)
    for ax, (name, density) in zip(axes, densities.items(), strict=True):
        ax.plot(x, stats.norm.pdf(x), **style.REFERENCE | {"linewidth": 1.2})
        ax.plot(x, density.pdf(x), color=style.colour(0), linewidth=1.8)
        ax.set(title=name, xlabel="x", xticks=[-4, 0, 4], ylim=(0, None))
    axes[0].set(ylabel="density")
    return figure


def triangle_and_box() -> Figure:
    figure = Figure((6.4, 2.8), layout="constrained")
    ax = figure.subplots()
    ax.plot([0, 2, 4], [0, 1 / 4, 0], color=style.colour(0))
    ax.plot([2, 2, 6, 6], [0, 1 / 8, 1 / 8, 0], color=style.colour(1), linestyle=style.dashes(1))
    for k, x, heights, area in [
        (1, [2, 3], [1 / 8, 1 / 8], "1/8"),
        (0, [3, 4], [1 / 8, 0], "1/16"),
    ]:
        ax.fill_between(
            x, heights, facecolor="none", edgecolor=style.colour(k), hatch=style.hatch(k)
        )
        white = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        ax.text(x[0] + 0.35 + 0.15 * k, 0.025, area, ha="center", bbox=white)
    ax.vlines(3, 0, 0.25, **style.BOUNDARY)
    ax.text(3.08, 0.23, "threshold")
    ax.text(0.9, 0.16, "ω₁", color=style.dark(0))
    ax.text(5, 0.14, "ω₂", color=style.dark(1))
    ax.set(xlabel="x", ylabel="weighted density", ylim=(0, 0.28))
    ax.set_yticks([0, 1 / 8, 1 / 4], ["0", "1/8", "1/4"])
    return figure


def five_points() -> Figure:
    figure = Figure((7.2, 2.6), layout="constrained")
    bins, boxes, bells = axes = figure.subplots(1, 3, sharey=True)
    points, x = np.array([1, 2, 2.5, 3.5, 5]), np.arange(-0.5, 6.5, 0.01) + 0.005
    look: dict[str, Any] = {"color": style.colour(0), "linewidth": 1.8}
    bins.hist(
        points,
        np.arange(0.25, 7, 1.5).tolist(),
        density=True,
        fill=False,
        ec=style.colour(0),
        lw=1.8,
    )
    boxes.plot(x, (np.abs(x[:, None] - points) < 0.75).mean(axis=1) / 1.5, **look)
    bumps = stats.norm.pdf(x[:, None], points, 0.5) / 5
    bells.plot(x, bumps, color=style.GREY, linewidth=0.9)
    bells.plot(x, bumps.sum(axis=1), **look)
    at_two = [2 / 7.5, 2 / 7.5, stats.norm.pdf(2, points, 0.5).mean()]
    titles = ["histogram", "boxes, h = 1.5", "Gaussians, h = 0.5"]
    for ax, title, height in zip(axes, titles, at_two, strict=True):
        ax.plot(points, np.full(5, -0.025), "^", color=style.INK, ms=6)
        ax.plot(2, height, "o", color=style.colour(1))
        ax.set(title=title, xlabel="x", xticks=range(7), xlim=(-0.5, 6.5), ylim=(-0.05, 0.33))
    bins.set(ylabel="density")
    return figure


def six_neighbours() -> Figure:
    figure = Figure((7.2, 2.8), layout="constrained")
    X = np.array([(1, 0), (-1, 1), (0, -2), (2, 1), (2, -2), (-3, -2)])  # nearest first
    y = np.array([1, 0, 0, 1, 1, 0])
    for ax, k in zip(figure.subplots(1, 3, sharey=True), [1, 3, 5], strict=True):
        radius = float(np.linalg.norm(X[k - 1]))
        ax.add_patch(Circle((0, 0), radius, facecolor=(style.GREY, 0.12), edgecolor=style.GREY))
        for label in range(2):
            ax.plot(*X[y == label].T, style.marker(label), color=style.colour(label), ms=8)
        ax.plot(0, 0, "x", color=style.INK, ms=8, mew=2)
        winner = style.subscript("ω", int(y[:k].mean() > 0.5))
        ax.set(title=f"k = {k}: decide {winner}", xlim=(-3.5, 3.3), ylim=(-3.2, 3.2), aspect=1)
        ax.set(xlabel="x₁", ylabel="x₂" if k == 1 else "", xticks=[-2, 0, 2])
    return figure


def arcs() -> Figure:
    figure = Figure((5.6, 3.2), layout="constrained")
    ax, (X, y) = figure.subplots(), MOONS.sample(400, seed=0)
    turn = np.linspace(0, np.pi, 100)
    arc = np.array([2 * np.cos(turn) - 1, 2 * np.sin(turn) - 0.5])
    for k, name in enumerate(["left", "right"]):
        ax.plot(*X[y == k].T, style.marker(k), color=style.colour(k), ms=2.5, label=name)
        ax.plot(*(-1) ** k * arc, color=style.colour(k), linewidth=16, alpha=0.25, zorder=1)
    ax.set(xlabel="x₁", ylabel="x₂", aspect=1)
    figure.legend(loc="outside right center", markerscale=3, handletextpad=0)
    return figure


def cauchy() -> Any:
    return any_two_densities("Cauchy")


def far_apart() -> Figure:
    figure, delta = Figure((6.4, 2.9), layout="constrained"), np.linspace(0, 6, 100)
    ax = figure.subplots()
    ax.semilogy(delta, 50 * np.exp(-(delta**2) / 8), color=style.INK, label="bound")
    ax.semilogy(delta, 100 * stats.norm.cdf(-delta / 2), **style.REFERENCE, label="error")
    ax.set(xlabel="distance between the means, Δ", xlim=(0, 6))
    ax.set_yticks([0.1, 1, 10, 50], ["0.1 %", "1 %", "10 %", "50 %"])
    ax.legend()
    return figure


def one_neighbour() -> Any:
    return neighbours("One neighbour")


def six_clusters() -> Figure:
    figure, (X, y) = Figure((7.2, 3.2), layout="constrained"), TRUTH.sample(400, seed=0)
    left, right = figure.subplots(1, 2, sharex=True, sharey=True)
    mesh = np.meshgrid(np.linspace(-4, 4, 200), np.linspace(-3, 3.5, 200))
    posterior = TRUTH.predict_proba(np.reshape(mesh, (2, -1)).T)[:, 1].reshape(200, 200)
    right.contourf(*mesh, posterior, [-1, 0.5, 2], colors=[*map(style.colour, (0, 1))], alpha=0.2)
    right.contour(*mesh, posterior, [0.5], colors=style.INK)
    places = [[(-2.3, -1.3), (0, 1.8), (2.3, -1.3)], [(-2.3, 1.3), (0, -0.7), (2.3, 1.3)]]
    for k in range(2):
        left.plot(*X[y == k].T, style.marker(k), color=style.colour(k), ms=3.5)
        for place in places[k]:
            right.text(*place, style.subscript("ω", k), ha="center", va="center", size=14)
    left.set(title="400 points: ● ω₁, ■ ω₂", xlabel="x₁", ylabel="x₂", xlim=(-4, 4), ylim=(-3, 3.5))
    right.set(title="the Bayes rule", xlabel="x₁")
    return figure


def three_bandwidths() -> Figure:
    figure, x = Figure((7.2, 2.5), layout="constrained"), np.linspace(-5, 5, 400)
    two_bumps = Mixture([Gaussian(-2, 0.25), Gaussian(2, 0.25)])
    axes = figure.subplots(1, 3, sharey=True)
    for ax, h in zip(axes, [0.04, 0.25, 1.5], strict=True):
        for seed in range(5):
            windows = stats.norm.pdf(x, two_bumps.sample(100, seed).reshape(-1, 1), h)
            ax.plot(x, windows.mean(axis=0), color=style.colour(0), linewidth=0.8)
        ax.plot(x, two_bumps.pdf(x[:, None]), **style.REFERENCE)
        ax.set(title=f"h = {h}", xlabel="x")
    axes[0].set(ylabel="density")
    return figure
