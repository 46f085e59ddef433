"""The figures in the text of appendix A."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike
from scipy.stats import norm

from bayeslab.chapters.appendix_a_linear_algebra.labs.quadratic_form import quadratic_form
from bayeslab.numerics.checks import Array
from bayeslab.plots import style

_MEAN, _COV = np.array([4, 5]), np.array([[5, 4], [4, 5]])
_DOTS: dict[str, Any] = {"marker": ".", "linestyle": "none", "ms": 4, "alpha": 0.6}


def _arrow(ax: Axes, start: ArrayLike, tip: ArrayLike, colour: str = style.INK) -> None:
    look = {"arrowstyle": "-|>", "color": colour, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(np.asarray(tip)), tuple(np.asarray(start)), arrowprops=look)


def _cloud(count: int) -> Array:
    return np.random.default_rng(0).multivariate_normal(_MEAN, _COV, count, method="cholesky")


def projection() -> Figure:
    figure = Figure((5.2, 3.8), layout="constrained")
    ax, x, u = figure.subplots(), np.array([2, 1]), np.array([0.6, 0.8])
    foot, across = (x @ u) * u, np.array([0.8, -0.6])
    ax.plot(*np.transpose([(0, 0), foot]), color=style.colour(4), lw=9, solid_capstyle="butt")
    ax.plot(*np.transpose([x, foot]), **style.REFERENCE)
    corner = foot + 0.2 * np.array([-u, across - u, across])
    ax.plot(*corner.T, color=style.GREY, linewidth=1)
    _arrow(ax, (0, 0), 5 * u)
    _arrow(ax, (0, 0), x, style.dark(0))
    ax.text(3.1, 3.9, "w = (3, 4)")
    ax.text(2.1, 0.9, "x = (2, 1)", color=style.dark(0))
    ax.text(0.45, 0.95, "projection\n= 2", ha="right", color=style.dark(4))
    ax.text(0.62, 0.47, "θ")
    ax.set(xlim=(-1.2, 4.6), ylim=(-0.3, 4.3), aspect="equal", xlabel="x₁", ylabel="x₂")
    return figure


def covariance() -> Figure:
    figure = Figure((5.2, 3.9), layout="constrained")
    ax = figure.subplots()
    for point in np.array([[1, 2], [3, 6], [5, 4], [7, 8]]):
        across, up = point - _MEAN
        colour = style.colour(int(across * up < 0))
        ax.add_patch(Rectangle((4, 5), across, up, facecolor=(colour, 0.25), edgecolor=colour))
        product = f"{across * up:+}".replace("-", "−")
        x, y = (point + _MEAN) / 2
        ax.text(x, y, product, ha="center", va="center")
        ax.plot(*point, "o", color=style.INK, ms=8)
    ax.axvline(4, **style.PROBE)
    ax.axhline(5, **style.PROBE)
    ax.text(0.1, 5.15, "mean of x₂", color=style.GREY, size=11)
    ax.text(4.15, 1.2, "mean of x₁", color=style.GREY, size=11)
    ax.set(xlim=(0, 8), ylim=(1, 9), aspect="equal", xlabel="x₁", ylabel="x₂")
    return figure


def correlations() -> Figure:
    figure = Figure((7.2, 2.2), layout="constrained")
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    clouds = [(rho, rho * x + np.sqrt(1 - rho**2) * noise) for rho in (-0.8, 0, 0.8)]
    clouds.append((0, 0.8 * x**2 - 1.8 + 0.25 * noise))
    for ax, (rho, y) in zip(figure.subplots(1, 4), clouds, strict=True):
        ax.plot(x, y, **_DOTS)
        ax.set(xlim=(-3.3, 3.3), ylim=(-3.3, 3.3), xticks=[], yticks=[], aspect="equal")
        ax.set(title=f"correlation {rho}".replace("-", "−"), xlabel="x₁", ylabel="x₂")
        ax.label_outer()
    return figure


def three_forms() -> Figure:
    figure = Figure((7.2, 2.7), layout="constrained")
    x1, x2 = np.meshgrid(np.linspace(-1, 1, 15), np.linspace(-1, 1, 15))
    forms = {"bowl: x₁² + x₂²": 1, "trough: x₁²": 0, "saddle: x₁² − x₂²": -1}
    axes = figure.subplots(1, 3, subplot_kw={"projection": "3d"})
    for ax, (title, c) in zip(axes, forms.items(), strict=True):
        look = {"color": style.colour(5), "edgecolor": style.dark(0), "linewidth": 0.3}
        ax.plot_surface(x1, x2, x1**2 + c * x2**2, alpha=0.6, shade=False, **look)
        ax.set(title=title, xticks=[], yticks=[], zticks=[])
        ax.set_xlabel("x₁", labelpad=-12)
        ax.set_ylabel("x₂", labelpad=-12)
        ax.view_init(24, -68)
    return figure


def turned_cloud() -> Figure:
    figure = Figure((7.2, 3.5), layout="constrained")
    vectors, reach = np.array([[1, -1], [1, 1]]) / np.sqrt(2), np.array([6, 2])
    Z, angle = (_cloud(300) - _MEAN) @ vectors, np.linspace(0, 2 * np.pi, 100)
    ellipse = reach * np.column_stack([np.cos(angle), np.sin(angle)])
    measured, turned = figure.subplots(1, 2)
    for ax, centre, axes in [(measured, _MEAN, vectors), (turned, np.zeros(2), np.eye(2))]:
        ax.plot(*(centre + Z @ axes.T).T, **_DOTS, color=style.colour(5))
        ax.plot(*(centre + ellipse @ axes.T).T, color=style.GREY, linewidth=1.3)
        for j, v in enumerate(axes.T):
            _arrow(ax, centre, centre + reach[j] * v)
            x, y = centre + (reach[j] + 1.1) * v
            ax.text(x, y, style.subscript("v", j), ha="center", va="center", weight="bold")
        ax.set(
            xlim=centre[0] + np.array([-8, 8]), ylim=centre[1] + np.array([-8, 8]), aspect="equal"
        )
    measured.set(title="as measured", xlabel="x₁", ylabel="x₂")
    turned.set(title="on the new axes", xlabel="z₁", ylabel="z₂")
    return figure


def weighted_sum() -> Figure:
    figure = Figure((7.2, 3.2), layout="constrained")
    (cloud, counts), X = figure.subplots(1, 2), _cloud(20_000)
    sums, edges = X @ [1, -1], np.arange(-6, 4.1, 0.5)
    for k, side in enumerate([sums <= 0, sums > 0]):
        cloud.plot(*X[side][: side.sum() // 40].T, **_DOTS, color=style.colour(k))
        shares = np.full(side.sum(), 1 / (0.5 * len(X)))
        counts.hist(sums[side], edges.tolist(), weights=shares, color=(style.colour(k), 0.45))
    cloud.axline((0, 0), slope=1, **style.BOUNDARY)
    cloud.text(6, 0, "x₁ > x₂", color=style.dark(1))
    cloud.set(xlim=(-3, 12), ylim=(-3, 12), aspect="equal", xlabel="x₁", ylabel="x₂")
    along = np.linspace(-6, 4, 200)
    counts.plot(along, norm.pdf(along, -1, np.sqrt(2)), color=style.INK)
    counts.axvline(0, **style.BOUNDARY)
    counts.text(1.5, 0.1, "area 0.24", color=style.dark(1))
    counts.set(xlabel="x₁ − x₂", ylabel="density")
    return figure


def gradient() -> Figure:
    figure = Figure((6.4, 3.8), layout="constrained")
    ax, H, start = figure.subplots(), np.array([[2, 1], [1, 4]]), np.array([2.0, 1])
    w1, w2 = np.meshgrid(np.linspace(-1.5, 3.6, 200), np.linspace(-1, 2.1, 200))
    heights = w1**2 + w1 * w2 + 2 * w2**2
    ax.contour(w1, w2, heights, [0.5, 2, 4.5, 8], colors=style.GREY, linewidths=0.8)
    path = [start]
    for _ in range(25):
        path.append(path[-1] - 0.1 * H @ path[-1])
    ax.plot(*np.transpose(path), "o-", color=style.dark(0), ms=5, linewidth=1.3)
    _arrow(ax, start, start + H @ start / 8)
    _arrow(ax, start, (0, 0), style.dark(1))
    white = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    ax.text(2.65, 1.75, "gradient")
    ax.text(2.12, 0.92, "(2, 1)", va="top", bbox=white)
    ax.text(0.9, 0.62, "Newton", color=style.dark(1), ha="right", bbox=white)
    ax.text(1.3, -0.05, "gradient descent", color=style.dark(0), bbox=white)
    ax.set(aspect="equal", xlabel="w₁", ylabel="w₂")
    return figure


def eigenvector() -> Any:
    return quadratic_form("Eigenvector")
