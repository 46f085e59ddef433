"""The Axes that many labs begin with, and two Gaussians with a slider for their prior."""

from functools import lru_cache

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes

from bayeslab.live import slider, steady_top
from bayeslab.numerics.checks import Array
from bayeslab.plots import line
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian


def line_panel(ax: Axes, xlim: tuple[float, float], xlabel: str = "x") -> Axes:
    """Make axes for weighted densities. `fit_peaks` gives them their height."""
    ax.set(xlim=xlim, xlabel=xlabel, ylabel="P(ω) p(x | ω)")
    ax.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    # Of one width, so that a change of scale does not push the panel sideways.
    ax.yaxis.set_major_formatter(
        lambda y, _: f"{y:.2f}" if 0.04 < ax.get_ylim()[1] < 9 else f"{y:g}"
    )
    return ax


def fit_peaks(ax: Axes, truth: BayesClassifier, weights: Array | float = 1.0) -> float:
    """Scale the axis so that the weighted densities fill it, and return its top."""
    heights = np.multiply([line.peak(truth, k)[1] for k in range(len(truth.classes))], weights)
    return fit_top(ax, heights.max())


def fit_top(ax: Axes, height: float) -> float:
    top = steady_top(ax, line.round_top(height))
    line.leave_room_for_regions(ax, top)
    return top


def plane_panel(ax: Axes, xlim: tuple[float, float], ylim: tuple[float, float]) -> Axes:
    """Make axes for two features on one scale."""
    ax.set(xlim=xlim, ylim=ylim, xlabel="x₁", ylabel="x₂", aspect="equal")
    ax.spines[:].set_visible(True)
    return ax


def outcome_panel(ax: Axes, xlim: tuple[float, float], xlabel: str, ylabel: str) -> Axes:
    """Make axes for one feature and a probability, with room for points piled
    above 1 and below 0.
    """
    ax.set(xlim=xlim, ylim=(-0.16, 1.16), yticks=[0, 0.5, 1], xlabel=xlabel, ylabel=ylabel)
    return ax


def prior_slider(value: float = 0.5, label: str = "prior P(ω₁)") -> widgets.Widget:
    return slider(label, value, 0.01, 0.99, 0.01, limits=(0.0001, 0.9999))


@lru_cache(maxsize=8)
def two_normals(
    prior: float, mean1: float, mean2: float, sigma1: float, sigma2: float
) -> BayesClassifier:
    classes = [Gaussian(mean1, sigma1**2), Gaussian(mean2, sigma2**2)]
    return BayesClassifier(classes, [prior, 1 - prior])
