"""The lab “Penguin flippers”."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes

from bayeslab.chapters.ch01_two_class_bayes.two_classes import draw_rule
from bayeslab.data.bundled import load_dataset
from bayeslab.lab_parts.handles import lift_prior, peak_handle
from bayeslab.lab_parts.panels import fit_peaks, line_panel, prior_slider
from bayeslab.live import Readout, choice, lab
from bayeslab.numerics.checks import Array
from bayeslab.plots import line, marks, style
from bayeslab.plots.wording import numbers, percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian


@cache
def _flippers(species: str) -> Array:
    penguins = load_dataset("penguins", ["flipper_length_mm"])
    return penguins.X[penguins.y == species, 0]


def _histograms(ax: Axes, rival: str, prior: float) -> None:
    edges = np.arange(169.5, 236, 3)
    for k, (species, share) in enumerate([("Adelie", prior), (rival, 1 - prior)]):
        heights = share * np.histogram(_flippers(species), edges, density=True)[0]
        bars = marks.between(np.repeat(edges, 2)[1:-1], 0, np.repeat(heights, 2))
        colour = style.colour(k)
        marks.shape(ax, bars, facecolor=(colour, 0.08), edgecolor=(colour, 0.5), linewidth=0.8)


@lab(
    "Penguin flippers",
    presets={
        "Adelie or Gentoo": {},
        "Adelie colony": {"prior": 0.98},
        "Adelie or Chinstrap": {"rival": "Chinstrap", "prior": 0.69},
    },
    panels=lambda figure: line_panel(figure.subplots(), (165, 240), "flipper length (mm)"),
    repeatable=True,
    reuse_axes=True,
)
def penguin_flippers(
    ax: Axes,
    rival: str = choice("ω₂ is", ["Gentoo", "Chinstrap"]),
    prior: float = prior_slider(0.55, "prior P(Adelie)"),
) -> Readout:
    """Histograms of flipper length for Adelie penguins and one other species, each scaled by its
    prior, under fitted bell curves. The threshold stands where the curves cross, and the error is
    hatched.
    """
    names = ["Adelie", rival]
    samples = [_flippers(species) for species in names]
    bayes = BayesClassifier([Gaussian(x.mean(), x.var()) for x in samples], [prior, 1 - prior])
    fit_peaks(ax, bayes, 1.1)  # the bars stand a little higher
    _histograms(ax, rival, prior)
    draw_rule(ax, bayes, names, [f"decide {species}" for species in names])
    for k in range(2):
        peak = line.peak(bayes, k)
        peak_handle(ax, k, peak, lift=lift_prior(bayes, k, peak[1]))

    wrong = [int((bayes.predict(x) != k).sum()) for k, x in enumerate(samples)]
    in_view = [low for low, _, _ in line.intervals(ax, bayes)][1:]
    return Readout(
        {
            "error Pₑ of the model": percent(bayes.error()),
            "threshold in view (mm)": numbers(in_view, 1),
            f"Adelies called {rival}": f"{wrong[0]} of {len(samples[0])}",
            f"{rival}s called Adelie": f"{wrong[1]} of {len(samples[1])}",
        },
        caption="Bars: the measured birds. Curves: one Gaussian fitted to each species.",
    )
