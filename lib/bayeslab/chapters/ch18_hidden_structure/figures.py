"""The figures in the text of chapter 18."""

from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit as sigmoid
from scipy.stats import norm
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

from bayeslab import kernels
from bayeslab.chapters.ch18_hidden_structure import runs
from bayeslab.chapters.ch18_hidden_structure.labs.em_steps import LAST, em_steps
from bayeslab.chapters.ch18_hidden_structure.labs.variance_or_separation import (
    variance_or_separation,
)
from bayeslab.data.bundled import load_dataset
from bayeslab.lab_parts import clusters
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.numerics.checks import Array
from bayeslab.plots import plane, style
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.densities import Mixture
from bayeslab.theory.gaussian import Gaussian

_FIVE, _FIVE_STARTS = np.array([[0.0], [1], [2], [5], [7]]), np.array([[0.0], [3]])
ARCHES = clusters.clustered(clusters.ARCHES, 0.16)


def _pen(j: int) -> dict[str, Any]:
    return {"color": style.colour(j), "linestyle": style.dashes(j)}


def _weighted_densities(x: Array, weights: Array, means: Array, covs: Array) -> Array:
    return weights[:, None] * norm.pdf(x, means, np.sqrt(covs[:, 0]))


def _flippers(ax: Axes) -> Array:
    X = load_dataset("penguins", ["flipper_length_mm"]).X
    ax.hist(X[:, 0], np.arange(168.5, 236, 3).tolist(), density=True, color="#d9d9d9", ec="white")
    ax.set(xlabel="flipper length, mm", ylabel="density", xlim=(165, 240), ylim=(0, 0.045))
    ax.set_yticks([0, 0.02, 0.04])
    return X


def one_gaussian() -> Figure:
    figure, x = Figure((6.4, 2.6), layout="constrained"), np.linspace(165, 240, 300)
    X = _flippers(ax := figure.subplots())
    ax.plot(x, norm.pdf(x, X.mean(), X.std()), color=style.INK)
    ax.text(202, 0.031, "one Gaussian")
    return figure


def two_components() -> Figure:
    figure, x = Figure((6.4, 2.6), layout="constrained"), np.linspace(165, 240, 300)
    fit = GaussianMixture(2, tol=1e-9, random_state=0).fit(_flippers(ax := figure.subplots()))
    heights = _weighted_densities(x, fit.weights_, fit.means_, fit.covariances_)
    ax.plot(x, heights.sum(axis=0), color=style.INK, linewidth=1.2, zorder=3)
    for j, (i, place) in enumerate(zip(fit.means_[:, 0].argsort(), (166, 221), strict=True)):
        ax.plot(x, heights[i], **_pen(j), linewidth=2.8)
        ax.text(place, 0.036 - 0.011 * j, f"component {j + 1}", color=style.dark(j))
    return figure


def five_points() -> Figure:
    figure, x = Figure((7.2, 2.7), layout="constrained"), np.linspace(-2.5, 10, 300)
    states = list(islice(runs.em(_FIVE, _FIVE_STARTS), 1, 22, 2))
    titles = {0: "the start", 1: "after 1 iteration", 10: "after 10 iterations"}
    for (top, below), (i, title) in zip(
        figure.subplots(2, 3, sharex=True, sharey="row", height_ratios=[2.2, 1]).T,
        titles.items(),
        strict=True,
    ):
        weights, means, covs = states[i][:3]
        shares = kernels.e_step(_FIVE, weights, means, covs)[0]
        for j, heights in enumerate(_weighted_densities(x, weights, means, covs)):
            top.plot(x, heights, **_pen(j))
            top.text(means[j, 0], heights.max() + 0.02, j + 1, color=style.dark(j), ha="center")
            look = {"color": style.colour(j), "hatch": "////" * j, "ec": "white", "linewidth": 0}
            below.bar(_FIVE[:, 0], shares[:, j], 0.75, bottom=j * shares[:, 0], **look)
        top.set(title=title, ylim=(0, 0.38), yticks=[0, 0.2], ylabel="π p(x)")
        below.set(xticks=_FIVE[:, 0], yticks=[0, 1], xlabel="x", ylabel="γ")
        top.label_outer()
        below.label_outer()
    return figure


def lower_bound() -> Figure:
    """Only the second mean varies, from a start at which the bound is visibly loose."""
    x, old, places = _FIVE[:, 0], 8.0, np.linspace(1.5, 9, 301)

    def weighted(mean: float) -> Array:
        return 0.5 * norm.pdf(x, [[0], [mean]], 2.5)

    gamma = weighted(old) / weighted(old).sum(axis=0)
    likelihood = np.array([np.log(weighted(m).sum(axis=0)).sum() for m in places])
    bound = np.array([(gamma * np.log(weighted(m) / gamma)).sum() for m in places])
    start, best = int(np.abs(places - old).argmin()), int(bound.argmax())

    figure = Figure((6.4, 3.2), layout="constrained")
    ax = figure.subplots()
    ax.plot(places, likelihood, color=style.INK)
    ax.plot(places, bound, color=style.dark(2), linestyle=style.dashes(1))
    ax.vlines(places[best], bound[best], likelihood[best], **style.PROBE)
    stops = [(start, bound, (8, 4)), (best, bound, (-4, -18)), (best, likelihood, (-4, 8))]
    for name, (i, heights, offset) in zip("123", stops, strict=True):
        ax.plot(places[i], heights[i], "o", color=style.INK)
        ax.annotate(
            name, (places[i], heights[i]), offset, textcoords="offset points", weight="bold"
        )
    for i, heights, name, colour, offset in [
        (50, likelihood, "log likelihood L", style.INK, (-85, 14)),
        (85, bound, "bound B", style.dark(2), (10, -10)),
    ]:
        ax.annotate(name, (places[i], heights[i]), offset, textcoords="offset points", color=colour)
    ax.set(xlabel="mean of component 2", ylim=(bound[start] - 1, likelihood.max() + 0.4), yticks=[])
    return figure


def harder_and_harder() -> Figure:
    figure, x = Figure((6.4, 2.6), layout="constrained"), np.linspace(-2, 5, 500)
    ax = figure.subplots()
    for j, variance in enumerate((0.1, 1, 4)):
        look = {"color": style.INK, "linestyle": style.dashes(j), "label": f"σ² = {variance}"}
        ax.plot(x, sigmoid((3 * x - 4.5) / variance), **look)
    ax.set(xlabel="x", ylabel="responsibility\nof component 2", yticks=[0, 0.5, 1])
    ax.legend(loc="upper left")
    return figure


def one_three_eight() -> Figure:
    figure, (X, y) = Figure((7.2, 2.9), layout="constrained"), ARCHES.sample(80, 2)
    for ax, count in zip(figure.subplots(1, 3), (1, 3, 8), strict=True):
        plane_panel(ax, (-3, 3), (-2.5, 2.5)).set_title(f"K = {count}")
        classes = []
        for k in (0, 1):
            fit = GaussianMixture(count, reg_covar=0.01, random_state=0).fit(X[y == k])
            parts = list(map(Gaussian, fit.means_, fit.covariances_))
            classes.append(Mixture(parts, fit.weights_))
            for part in parts:
                plane.ellipse(ax, part, k, linewidth=0.8, linestyle="-", alpha=0.45)
        plane.points(ax, X, y, 3.5, mew=0.3)
        plane.boundaries(ax, plane.outlines(ax, ARCHES.scores), **style.REFERENCE)
        fitted = BayesClassifier(classes, np.bincount(y) / len(y))
        plane.boundaries(ax, plane.outlines(ax, fitted.scores, 150))
        ax.label_outer()
    return figure


def four_points() -> Figure:
    figure, X = Figure((7.2, 3.5), layout="constrained"), np.array([(1, 2), (3, 6), (5, 4), (7, 8)])
    mean = X.mean(axis=0)
    for ax, along in zip(figure.subplots(1, 2), [(1, 0), (1, 1)], strict=True):
        v = np.divide(along, np.hypot(*along))
        z = (X - mean) @ v
        feet = mean + np.outer(z, v)
        lost = ((X - feet) ** 2).sum(axis=1).mean()
        plane_panel(ax, (0, 8), (1, 9)).set_title(f"variance kept {z.var():.0f}, lost {lost:.0f}")
        ax.axline(mean, mean + v, color=style.dark(2), linewidth=1.6)
        ax.plot(*np.stack([X, feet]).transpose(2, 0, 1), **style.PROBE)
        ax.plot(*feet.T, "o", ms=11, mfc="white", mec=style.dark(2), mew=1.5)
        ax.plot(*X.T, "o", ms=6, color=style.INK)
        ax.label_outer()
    return figure


def rebuilt_digits() -> Figure:
    X = load_digits().data
    pca, counts = PCA(svd_solver="full").fit(X), (2, 5, 21, 64)
    figure = Figure((7.2, 3.1), layout="constrained")
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=[1, 1.1])[0]
    ax, kept = left.subplots(), 100 * pca.explained_variance_ratio_.cumsum()
    ax.plot(range(65), [0, *kept], color=style.INK)
    ax.plot([0, 21, 21], [kept[20], kept[20], 0], **style.PROBE)
    ax.set(xlabel="components kept, m", ylabel="variance kept, %", xlim=(0, 64), ylim=(0, 102))
    ax.set(xticks=[0, 21, 40, 64], yticks=[0, 50, 90])
    grid = right.subplots(3, len(counts))
    for row, image in zip(grid, X[[3, 4, 6]], strict=True):
        for ax, m in zip(row, counts, strict=True):
            V = pca.components_[:m]
            rebuilt = pca.mean_ + (image - pca.mean_) @ V.T @ V
            ax.imshow(rebuilt.reshape(8, 8), cmap="gray_r", vmin=0, vmax=16)
            ax.set_axis_off()
    for ax, m in zip(grid[0], counts, strict=True):
        ax.set_title(f"m = {m}")
    return figure


def finished() -> Any:
    return em_steps("Finished")


def local_maximum() -> Any:
    return em_steps("Two on the left", step=LAST)


def collapsed() -> Any:
    return em_steps("Stray point", step=LAST)


def cut_across() -> Any:
    return em_steps("k-means", step=LAST)


def side_by_side() -> Any:
    return variance_or_separation("Side by side")
