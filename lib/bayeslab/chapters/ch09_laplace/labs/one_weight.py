"""The posterior of a single weight, exact and by Laplace."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.special import ndtr

from bayeslab.chapters.ch09_laplace import pictures
from bayeslab.chapters.ch09_laplace.fitting import alpha_slider, fitted
from bayeslab.lab_parts.points import Point, arrays, fit_points
from bayeslab.learning.laplace import LaplaceLogistic
from bayeslab.live import Points, Readout, Table, lab, slider, toggle
from bayeslab.plots import marks, plane, probability, style
from bayeslab.plots.wording import number, small


def _posterior_and_data_panels(figure: Figure) -> Any:
    grid = figure.add_gridspec(2, 2, width_ratios=[2.2, 1], height_ratios=[1.7, 1])
    above, below = figure.add_subplot(grid[0, 0]), figure.add_subplot(grid[1, 0])
    data = figure.add_subplot(grid[:, 1])
    above.set(ylim=(0, 1.08), yticks=[], ylabel="p(w | D)", title="the posterior")
    below.set(ylim=(-0.5, 6), yticks=[0, 2, 4, 6], xlabel="w", ylabel="E(w) − E(ŵ)")
    for ax in (above, below):
        marks.uprights(ax, 0, color=style.GREY, linewidth=0.6)
    data.set(xlim=(-3, 3), ylim=(-0.08, 1.08), yticks=[0, 0.5, 1])
    data.set(xlabel="x", title="the points, and s(ŵx)")
    return above, below, data


_SEPARABLE = ((-2.0, 0.0, 0), (-1.0, 0.0, 0), (1.0, 1.0, 1), (2.0, 1.0, 1))


@lab(
    "One weight",
    presets={
        "Overlap": {},
        "Separable": {"points": _SEPARABLE, "wide": True},
        "Ten copies": {"copies": 10},
        "Firm prior": {"points": _SEPARABLE, "alpha": 1.0},
    },
    panels=_posterior_and_data_panels,
    size=(690, 430),
    repeatable=True,
    reuse_axes=True,
)
def one_weight(
    axes: Any,
    alpha: float = alpha_slider(0.01, -2, 1),
    copies: int = slider("copies of data", 1, 1, 20),
    wide: bool = toggle("wide view"),
    points: Sequence[Point] = Points(
        [(-2, 0, 0), (-1, 0, 0), (1, 0, 0), (-0.5, 1, 1), (1, 1, 1), (2, 1, 1)],
        panel=2,
        on_line=True,
    ),
) -> Readout:
    """Top left, the exact posterior of one weight and its dashed Laplace Gaussian, each hatched
    where the weight is negative. Below, their negative logarithms: a valley and the parabola that
    touches it at the bottom. On the right, the points and the most probable sigmoid.
    """
    above, below, data = axes
    for ax in (above, below):
        ax.set_xlim((-13, 28) if wide else (-2.5, 5))
    X, y = arrays(points)
    fit_points(data, X, [(-3, 3)])
    plane.points(data, X, y, 8)
    model, exact = fitted(
        LaplaceLogistic(alpha, fit_intercept=False), np.tile(X[:, 0], copies), np.tile(y, copies)
    )
    pictures.densities(above, model, exact)
    pictures.valleys(below, model, exact)
    probability.sigmoid_curve(data, model.mean_[0], 0, gid=style.ANSWER)

    peak, spread = model.mean_[0], np.sqrt(model.covariance_[0, 0])
    cells = [
        [small(exact.probability_negative(), 4), small(ndtr(-peak / spread), 3)],
        [number(exact.mean()[0], 2), number(peak, 2)],
        [number(exact.log_evidence, 2), number(model.log_evidence_, 2)],
    ]
    return Readout(
        {"MAP ŵ": number(peak, 2)},
        caption="Hatched: the probability that w is negative. Each density has area 1.",
        table=Table("posterior", ["P(w < 0)", "mean", "ln p(D)"], ["exact", "Laplace"], cells),
    )
