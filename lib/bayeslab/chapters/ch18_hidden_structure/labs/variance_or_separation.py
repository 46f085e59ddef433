"""The first principal component and Fisher's direction, with the true error along each."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab import kernels
from bayeslab.chapters.ch18_hidden_structure.room import first_free
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.live import Readout, Table, handle, lab, slider
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, style
from bayeslab.plots.wording import number, percent

_VIEW, _EACH = (-6.5, 6.5), 60
_NOISE = np.random.default_rng(4).normal(size=(2, _EACH, 2))
_POSITIONS = np.linspace(-3.6, 3.6, 145)  # in standard deviations of all the projections
_LEGEND = np.mgrid[-6:-3.9:0.5, 4.8:6.5:0.5].reshape(2, -1).T  # the corner that it covers
_PENS: dict[str, dict[str, Any]] = {
    "PCA": {"color": style.dark(2), "linestyle": "-", "linewidth": 2.2},
    "Fisher": {"color": style.dark(3), "linestyle": style.dashes(3), "linewidth": 2.2},
}


def _panels(figure: Figure) -> Any:
    axes = figure.subplot_mosaic("PA;PB", width_ratios=[1.45, 1])
    for key, title in [("A", "along PCA's direction"), ("B", "along Fisher's direction")]:
        axes[key].set(xlim=_POSITIONS[[0, -1]], ylim=(0, 1.3), yticks=[], title=title)
        axes[key].spines["left"].set_visible(False)
    axes["B"].set_xlabel("standardised projection")
    return plane_panel(axes["P"], _VIEW, _VIEW), axes["A"], axes["B"]


def _classes(ax: Axes, mean: Array, sds: Array) -> None:
    for k, centre in enumerate((-mean, mean)):
        x, y = (centre + _NOISE[k] * sds).T
        marks.dots(ax, x, y, k, 4.5, zorder=2)
        marks.curve(ax, centre[:1], centre[1:], zorder=6, **style.class_mean(k))
    key = {"linestyle": "none", "ms": 6}
    looks = [key | {"marker": style.marker(k), "color": style.colour(k)} for k in (0, 1)]
    marks.legend(ax, dict(zip(("ω₁", "ω₂"), looks, strict=True)), (0, 0.99))


def _lines(ax: Axes, directions: dict[str, Array], X: Array) -> None:
    """Draw each direction, with its name beside it, clear of the points and of the other line."""
    lines = [np.outer(np.linspace(-9, 9, 61), v) for v in directions.values()]
    taken = np.vstack([X.clip(-6.2, 6.2), _LEGEND, *lines])
    for (name, v), end in zip(directions.items(), (1, -1), strict=False):
        along = v * np.copysign(1, end * v @ (1, -0.9))  # the two names prefer opposite ends
        normal, reach = np.array([-along[1], along[0]]), np.array([0.17 * len(name) + 0.35, 0.5])
        aside = normal * (np.abs(normal) @ reach + 0.05)
        steps = np.outer([*np.arange(7, 2, -0.5), *np.arange(-7, -2, 0.5)], along)
        places = (steps[:, None] + np.outer([1, -1, 2, -2], aside)).reshape(-1, 2)
        x, y = first_free(places[(np.abs(places) + reach < _VIEW[1]).all(axis=1)], taken, reach)
        plane.straight_line(ax, normal, 0, **_PENS[name])
        marks.label(ax, x, y, name, color=_PENS[name]["color"], size=11, gid=style.ANSWER)
        taken = np.vstack([taken, (x, y) + reach * plane.CIRCLE.T[::5]])


def _projected(ax: Axes, centre: float, sd: float) -> None:
    """Draw the two classes' densities, with means ∓centre, and hatch the mistakes."""
    total = np.hypot(centre, sd)
    for k, side in enumerate((-1, 1)):
        peak = side * centre / total
        z = np.union1d(_POSITIONS, peak + _POSITIONS * sd / total)  # a narrow peak needs its own
        heights = np.exp(-(((z - peak) * total / sd) ** 2) / 2)
        look = {"color": style.colour(k), "linestyle": style.dashes(k), "gid": style.ANSWER}
        marks.curve(ax, z, heights, **look)
        wrong = side * z <= 1e-9
        tail = marks.between(z[wrong], 0, heights[wrong])
        marks.shape(ax, tail, gid=style.ANSWER, **marks.hatched(k))
        name = style.subscript("ω", k)
        marks.label(ax, peak, 1.13, name, (12 * side, 0), color=style.dark(k), gid=style.ANSWER)
    marks.uprights(ax, 0, **style.PROBE)


@lab(
    "Most variance or best separation?",
    presets={
        "Side by side": {},
        "End to end": {"mean_x": 2.4, "mean_y": 0, "length": 1.2},
        "Diagonal": {"mean_x": 2, "mean_y": 1},
        "Far apart": {"mean_y": 2},
        "Other units": {"scale": 2},
    },
    panels=_panels,
    size=(700, 420),
    repeatable=True,
    reuse_axes=True,
)
def variance_or_separation(
    axes: Any,
    mean_x: float = slider("μ₂ across", 0.0, -4, 4, 0.1),
    mean_y: float = slider("μ₂ up", 1.0, -2.5, 2.5, 0.1),
    length: float = slider("class σ across", 2.0, 0.5, 2.5, 0.1),
    scale: float = slider("multiply x₂ by", 1.0, 0.5, 2.5, 0.1),
) -> Readout:
    """On the left, two long Gaussian classes, with a line along the first principal component and
    another along Fisher's direction. On the right, the densities of the two classes when they are
    projected on each line, with the mistakes hatched.
    """
    main, *sides = axes
    mean, sds = np.array([mean_x, mean_y * scale]), np.array([length, 0.5 * scale])
    within = np.diag(sds**2)
    total = within + np.outer(mean, mean)

    _classes(main, mean, sds)
    x, y = mean
    handle(
        main, x, y, "mean of ω₂", lambda u, v: {"mean_x": u, "mean_y": v / scale}, "xy", style.INK
    )
    directions = {"PCA": np.linalg.eigh(total).eigenvectors[:, -1]}
    caption = "Drag the ring to move the means.\nBoth lines are directions, not boundaries."
    if mean.any():
        fisher = np.linalg.solve(within, mean)
        directions["Fisher"] = fisher / np.hypot(*fisher)
    else:
        caption = "The classes are the same, so no direction separates them, and Fisher has none."

    _lines(main, directions, np.vstack([_NOISE[0] * sds - mean, _NOISE[1] * sds + mean]))
    cells = []
    for v, side in zip(directions.values(), sides, strict=False):
        centre, sd = kernels.projection(v, mean, within)
        _projected(side, abs(centre), sd)
        error = kernels.gaussian_tails(0, abs(centre), sd)[0]
        cells.append([percent(v @ total @ v / np.trace(total), 0), percent(float(error), 1)])
    distance = np.sqrt(kernels.squared_mahalanobis(mean, -mean, within)[0])
    return Readout(
        {
            "Bayes error": percent(float(kernels.gaussian_tails(0, distance / 2, 1)[0]), 1),
            "variances of x₁, x₂": ", ".join(number(each, 2) for each in np.diag(total)),
        },
        caption=caption,
        table=Table("along", list(directions), ["variance kept", "true error"], cells),
    )
