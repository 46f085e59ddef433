"""Chapter 1: two-class Bayes."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bayeslab import kernels
from bayeslab.data.bundled import load_dataset
from bayeslab.labs._parts import fit_peaks, line_panel, prior_slider, two_normals
from bayeslab.live import Readout, choice, handle, lab, slider
from bayeslab.numerics.checks import Array
from bayeslab.plots import line, marks, problem, screening, style
from bayeslab.plots.wording import given, numbers, percent, small
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian


def _population_panels(figure: Figure) -> Any:
    square, column = figure.subplots(1, 2, width_ratios=[4, 1], gridspec_kw={"wspace": 0.08})
    square.set(xlim=(0, 1), ylim=(0, 1), title="everyone tested")
    square.set(xlabel="share of the population", ylabel="share of the column")
    square.xaxis.set_major_formatter(PercentFormatter(1))
    column.set(xlim=(0, 1), ylim=(0, 1), xticks=[], title="all who\ntest +")
    for ax in (square, column):
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    return square, column


@lab(
    "Base rates",
    description=(
        "A square stands for everyone tested, with a column for the ill and one for the well. "
        "The part of each column that tests positive is hatched. Beside it, the two hatched "
        "areas are stacked to show what share of the positives is ill."
    ),
    controls=lambda: {
        "prevalence": slider("prevalence", 0.3, 0.005, 0.995, 0.005, limits=(1e-6, 0.999)),
        "sensitivity": slider("sensitivity", 0.95, 0.05, 1.0, 0.005),
        "specificity": slider("specificity", 0.95, 0.05, 1.0, 0.005),
    },
    presets={
        "Common disease": {},
        "Rare disease": {"prevalence": 0.01},
        "Never misses": {"prevalence": 0.01, "sensitivity": 1.0},
        "Few false alarms": {"prevalence": 0.01, "specificity": 0.995},
        "Coin toss": {"sensitivity": 0.5, "specificity": 0.5},
    },
    panels=_population_panels,
)
def base_rates(axes: Any, prevalence: float, sensitivity: float, specificity: float) -> Readout:
    square, column = axes
    priors, rates = np.array([1 - prevalence, prevalence]), np.array([1 - specificity, sensitivity])
    share_ill = kernels.posteriors(rates, priors)[screening.ILL]
    screening.population(square, prevalence, rates)
    screening.positives(column, share_ill)

    ill, well = style.colour(screening.ILL), style.colour(screening.WELL)
    handle(square, prevalence, 0.62, "prevalence", lambda x, y: {"prevalence": x}, "x")
    at_ill, at_well = (prevalence / 2, sensitivity), ((1 + prevalence) / 2, 1 - specificity)
    handle(square, *at_ill, "sensitivity", lambda x, y: {"sensitivity": y}, "y", ill)
    handle(square, *at_well, "specificity", lambda x, y: {"specificity": 1 - y}, "y", well)

    false_alarms, caught = 10_000 * priors * rates
    return Readout(
        {
            "P(ill | test +)": percent(share_ill, 1),
            "P(test +)": percent(priors @ rates, 1),
            "P(ill | test −)": percent(kernels.posteriors(1 - rates, priors)[screening.ILL]),
        },
        caption=(
            f"Of 10,000 people, about {caught:,.0f} are ill and test positive, "
            f"and {false_alarms:,.0f} are well and test positive too."
        ),
    )


def _density_and_posterior_panels(figure: Figure) -> Any:
    above, below = figure.subplots(2, 1, sharex=True, height_ratios=[2.4, 1])
    line_panel(above, (-6, 8), xlabel="")
    below.set(ylim=(-0.08, 1.08), yticks=[0, 0.5, 1], xlabel="x", ylabel="P(ω | x)")
    marks.curve(below, [-6, 8], [0.5, 0.5], color=style.GREY, linewidth=0.6)
    return above, below


@lab(
    "Two Gaussians",
    description=(
        "Above, two bell curves, each a class's density times its prior. Vertical lines mark the "
        "thresholds where they cross, a strip along the axis names the regions, and the error is "
        "hatched under the lower curve. Below, the two posteriors cross one half at the thresholds."
    ),
    controls=lambda: {
        "prior": prior_slider(),
        "mean1": slider("mean μ₁", 0.0, -3, 5, 0.1, limits=(-6, 8)),
        "mean2": slider("mean μ₂", 2.0, -3, 5, 0.1, limits=(-6, 8)),
        "sigma1": slider("spread σ₁", 1.0, 0.4, 3, 0.05, limits=(0.2, 10)),
        "sigma2": slider("spread σ₂", 1.0, 0.4, 3, 0.05, limits=(0.2, 10)),
        "probe": slider("probe x", 1.5, -6, 8, 0.1),
    },
    presets={
        "Equal priors": {},
        "ω₁ is common": {"prior": 0.9},
        "Same centre": {"mean2": 0.0, "sigma2": 2.0, "probe": 3.0},
        "Swamped": {"prior": 0.9, "mean2": 0.0, "sigma1": 2.0, "probe": 0.0},
    },
    panels=_density_and_posterior_panels,
    size=(640, 470),
)
def two_gaussians(
    axes: Any, prior: float, mean1: float, mean2: float, sigma1: float, sigma2: float, probe: float
) -> Readout:
    above, below = axes
    bayes = two_normals(prior, mean1, mean2, sigma1, sigma2)
    fit_peaks(above, bayes)
    _draw_rule(above, bayes, ["ω₁", "ω₂"], ["R₁: decide ω₁", "R₂: decide ω₂"])
    line.posteriors(below, bayes)
    line.thresholds(below, bayes)

    likelihoods = np.array([density.pdf(probe)[0] for density in bayes.classes])
    joint, posteriors = likelihoods * bayes.priors, bayes.predict_proba(probe)[0]
    for ax, heights, gid in ((above, joint, None), (below, posteriors, style.ANSWER)):
        marks.uprights(ax, probe, **style.PROBE)
        for k, height in enumerate(heights):
            marks.dots(ax, [probe], [height], k, gid=gid)
    handle(
        above,
        probe,
        0.95 * above.get_ylim()[1],
        "probe x",
        lambda x, y: {"probe": x},
        "x",
        style.GREY,
    )
    for k in range(2):
        _peak_handle(above, bayes, k, mean=f"mean{k + 1}")

    return Readout(
        {
            "error Pₑ": percent(bayes.error()),
            "thresholds": numbers(bayes.thresholds(), 4),
            "P(ω₁ | x) at the probe": small(posteriors[0]),
            "decision at the probe": style.subscript("ω", bayes.predict(probe)[0]),
        },
        caption=(
            "P(ω₁ | x) = p(x | ω₁) × P(ω₁) / p(x)\n"
            f"At x = {given(probe)}, that is "
            f"{small(likelihoods[0], 4)} × {given(prior)} / {small(joint.sum(), 4)} = "
            f"{small(posteriors[0])}"
        ),
    )


def _draw_rule(ax: Axes, bayes: BayesClassifier, classes: list[str], regions: list[str]) -> None:
    problem.on_a_line(ax, bayes, bayes, regions)
    line.name_two_peaks(ax, [line.peak(bayes, k) for k in range(2)], classes, bayes.thresholds())


def _peak_handle(ax: Axes, bayes: BayesClassifier, k: int, mean: str | None = None) -> None:
    """Lifting a peak raises its prior. If `mean` names a setting, it slides sideways too."""
    x, height = line.peak(bayes, k)

    def move(x: float, y: float) -> dict[str, float]:
        prior = bayes.priors[k] * y / height
        return {"prior": 1 - prior if k else prior} | ({mean: x} if mean else {})

    name = f"peak of {style.subscript('ω', k)}"
    handle(ax, x, height, name, move, "xy" if mean else "y", style.colour(k))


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
    description=(
        "Histograms of flipper length for Adelie penguins and one other species, each scaled by "
        "its prior, under fitted bell curves. The threshold stands where the curves cross, and "
        "the error is hatched."
    ),
    controls=lambda: {
        "rival": choice("ω₂ is", ["Gentoo", "Chinstrap"]),
        "prior": prior_slider(0.55, "prior P(Adelie)"),
    },
    presets={
        "Adelie or Gentoo": {},
        "Adelie colony": {"prior": 0.98},
        "Adelie or Chinstrap": {"rival": "Chinstrap", "prior": 0.69},
    },
    panels=lambda figure: line_panel(figure.subplots(), (165, 240), "flipper length (mm)"),
)
def penguin_flippers(ax: Axes, rival: str, prior: float) -> Readout:
    names = ["Adelie", rival]
    samples = [_flippers(species) for species in names]
    bayes = BayesClassifier([Gaussian(x.mean(), x.var()) for x in samples], [prior, 1 - prior])
    fit_peaks(ax, bayes, 1.1)  # the bars stand a little higher
    _histograms(ax, rival, prior)
    _draw_rule(ax, bayes, names, [f"decide {species}" for species in names])
    for k in range(2):
        _peak_handle(ax, bayes, k)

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
