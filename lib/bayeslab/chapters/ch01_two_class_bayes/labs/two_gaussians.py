"""The lab “Two Gaussians”."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from bayeslab.chapters.ch01_two_class_bayes.two_classes import draw_rule
from bayeslab.lab_parts.handles import lift_prior, peak_handle, slide_by
from bayeslab.lab_parts.panels import fit_peaks, line_panel, prior_slider, two_normals
from bayeslab.live import Readout, handle, lab, slider
from bayeslab.plots import line, marks, style
from bayeslab.plots.wording import given, numbers, percent, small


def _density_and_posterior_panels(figure: Figure) -> Any:
    above, below = figure.subplots(2, 1, sharex=True, height_ratios=[2.4, 1])
    line_panel(above, (-6, 8), xlabel="")
    below.set(ylim=(-0.08, 1.08), yticks=[0, 0.5, 1], xlabel="x", ylabel="P(ω | x)")
    marks.curve(below, [-6, 8], [0.5, 0.5], color=style.GREY, linewidth=0.6)
    return above, below


@lab(
    "Two Gaussians",
    presets={
        "Equal priors": {},
        "ω₁ is common": {"prior": 0.9},
        "Same centre": {"mean2": 0.0, "sigma2": 2.0, "probe": 3.0},
        "Swamped": {"prior": 0.9, "mean2": 0.0, "sigma1": 2.0, "probe": 0.0},
    },
    panels=_density_and_posterior_panels,
    size=(640, 470),
    repeatable=True,
    reuse_axes=True,
)
def two_gaussians(
    axes: Any,
    prior: float = prior_slider(),
    mean1: float = slider("mean μ₁", 0.0, -3, 5, 0.1, limits=(-6, 8)),
    mean2: float = slider("mean μ₂", 2.0, -3, 5, 0.1, limits=(-6, 8)),
    sigma1: float = slider("std. dev. σ₁", 1.0, 0.4, 3, 0.05, limits=(0.2, 10)),
    sigma2: float = slider("std. dev. σ₂", 1.0, 0.4, 3, 0.05, limits=(0.2, 10)),
    probe: float = slider("probe x", 1.5, -6, 8, 0.1),
) -> Readout:
    """Above, two bell curves, each a class's density times its prior. Vertical lines mark the
    thresholds where they cross, a strip along the axis names the regions, and the error is hatched
    under the lower curve. Below, the two posteriors cross one half at the thresholds.
    """
    above, below = axes
    bayes = two_normals(prior, mean1, mean2, sigma1, sigma2)
    fit_peaks(above, bayes)
    draw_rule(above, bayes, ["ω₁", "ω₂"], ["R₁: decide ω₁", "R₂: decide ω₂"])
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
    for k, mean in enumerate([mean1, mean2]):
        peak = line.peak(bayes, k)
        peak_handle(above, k, peak, slide_by(f"mean{k + 1}", mean), lift_prior(bayes, k, peak[1]))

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
