"""The Chernoff and Bhattacharyya bounds, beside the error that they bound."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bayeslab.lab_parts.panels import fit_peaks, line_panel, prior_slider, two_normals
from bayeslab.live import Readout, handle, keep, lab, slider
from bayeslab.plots import line, marks, style
from bayeslab.plots.wording import percent, significant
from bayeslab.theory import bounds
from bayeslab.theory.bayes import BayesClassifier

_BETAS = np.linspace(0, 1, 25)


@lru_cache(maxsize=2)
def _chernoff(bayes: BayesClassifier) -> float:
    return bayes.chernoff_bound()


def _panels(figure: Figure) -> Any:
    left, right = figure.subplots(1, 2, width_ratios=[1.7, 1])
    line_panel(left, (-7, 7))
    right.set(xlim=(-0.04, 1.04), ylim=(0, 1), xticks=[0, 0.5, 1], xlabel="β", title="the bound")
    right.yaxis.set_major_formatter(PercentFormatter(1))
    return left, right


def _classes(ax: Axes, bayes: BayesClassifier) -> None:
    line.error_areas(ax, bayes, bayes)
    line.weighted_densities(ax, bayes)
    line.regions(ax, bayes)
    line.name_two_peaks(ax, [line.peak(bayes, k) for k in range(2)], ["ω₁", "ω₂"])


def _every_beta(ax: Axes, bayes: BayesClassifier) -> None:
    at, error = bounds.bound(bayes.densities, bayes.priors), bayes.error()
    marks.curve(ax, _BETAS, [at(beta) for beta in _BETAS], color=style.INK, gid=style.ANSWER)
    marks.curve(ax, [0, 1], [error, error], gid=style.ANSWER, **style.REFERENCE)
    if error > 0.08:
        marks.label(ax, 0, error, "error", (0, -10), ha="left", color=style.GREY, gid=style.ANSWER)


@lab(
    "How tight is the bound?",
    presets={
        "Much overlap": {},
        "Far apart": {"mean1": -3.0, "mean2": 3.0, "variance1": 1.0},
        "Rare class": {"prior": 0.95},
    },
    panels=_panels,
    size=(680, 400),
    repeatable=True,
    reuse_axes=True,
)
def how_tight(
    axes: Any,
    beta: float = slider("power β", 0.5, 0, 1, 0.01),
    prior: float = prior_slider(),
    mean1: float = slider("mean μ₁", -0.5, -4, 4, 0.1),
    mean2: float = slider("mean μ₂", 0.5, -4, 4, 0.1),
    variance1: float = slider("variance σ₁²", 3.0, 0.2, 6, 0.1, limits=(0.05, 50)),
    variance2: float = slider("variance σ₂²", 1.0, 0.2, 6, 0.1, limits=(0.05, 50)),
) -> Readout:
    """On the left, two weighted Gaussians with the error hatched under the lower one, and a black
    curve that runs between them, whose area is the bound. On the right, that area against the power
    β, above a dashed line at the exact error.
    """
    left, right = axes
    bayes = two_normals(prior, mean1, mean2, variance1**0.5, variance2**0.5)
    fit_peaks(left, bayes)
    keep(left, _classes, bayes)
    x = line.x_values(left)
    blend = np.exp(bayes.discriminants(x) @ [beta, 1 - beta])
    marks.shape(left, marks.between(x, 0, blend), facecolor=(style.INK, 0.12), zorder=0.5)
    marks.curve(left, x, blend, **style.BOUNDARY)

    at, error = bounds.bound(bayes.densities, bayes.priors), bayes.error()
    keep(right, _every_beta, bayes)
    marks.uprights(right, beta, **style.PROBE)
    marks.spot(right, beta, at(beta), "bound", marker="o", color=style.INK, gid=style.ANSWER)
    handle(right, beta, 0.96, "power β", lambda x, y: {"beta": x}, "x", style.GREY)
    return Readout(
        {
            "error Pₑ": percent(error),
            "bound at this β": percent(at(beta)),
            "Bhattacharyya (β = ½)": percent(at(0.5)),
            "Chernoff (best β)": lambda: percent(_chernoff(bayes)),
            "Chernoff / Pₑ": lambda: significant(_chernoff(bayes) / error),
        },
        caption="Hatched, and dashed on the right: the error. Under the black curve: the bound.",
    )
