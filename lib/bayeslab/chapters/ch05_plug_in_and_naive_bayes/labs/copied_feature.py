"""The lab “A copied feature”."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.lab_parts.handles import lift_prior, peak_handle
from bayeslab.lab_parts.panels import fit_peaks, line_panel, two_normals
from bayeslab.live import Readout, handle, keep, lab, slider
from bayeslab.plots import line, marks, style
from bayeslab.plots.wording import given, percent, small
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian


def _posterior_and_error_panels(figure: Figure) -> Any:
    above, below = figure.subplots(2, 1, sharex=True, height_ratios=[1, 1.45])
    above.set(ylim=(-0.08, 1.08), yticks=[0, 0.5, 1], ylabel="P(ω₂ | x)")
    line_panel(below, (-3, 4))
    marks.curve(above, [-3, 4], [0.5, 0.5], color=style.GREY, linewidth=0.6)
    return above, below


@lab(
    "A copied feature",
    presets={
        "One copy": {},
        "Five copies": {"copies": 5},
        "ω₂ is rare": {"copies": 5, "prior": 0.8},
    },
    panels=_posterior_and_error_panels,
    size=(640, 470),
    repeatable=True,
    reuse_axes=True,
)
def copied_feature(
    axes: Any,
    copies: int = slider("copies of x", 1, 1, 12),
    prior: float = slider("prior P(ω₁)", 0.5, 0.1, 0.9, 0.01),
    probe: float = slider("probe x", 1.35, -3, 4, 0.05),
) -> Readout:
    """Above, the true posterior of the second class as a gentle dashed curve, and that of naive
    Bayes, which steepens with each copy of the feature. Below, the two weighted densities, the two
    rules' thresholds, and the error of naive Bayes hatched.
    """
    above, below = axes
    truth = two_normals(prior, 0, 1, 1, 1)
    naive = with_copies(truth, copies)
    fit_peaks(below, truth)
    keep(below, _classes, prior)
    line.error_areas(below, truth, naive)
    line.regions(below, naive, ["decide ω₁", "decide ω₂"])
    line.thresholds(below, naive)
    marks.curve(below, np.repeat(truth.thresholds(), 2), [0, 1], **style.REFERENCE)

    x, at_probe = line.x_values(above), []
    for rule, name, look in ((naive, "naive", style.BOUNDARY), (truth, "true", style.REFERENCE)):
        look = {**look, "gid": style.ANSWER if rule is naive else None}
        posteriors = rule.predict_proba(x)[:, 1]
        at_probe.append(rule.predict_proba(probe)[0, 1])
        marks.curve(above, x, posteriors, label=f"posterior {name}", **look)
        marks.curve(above, [probe], at_probe[-1:], marker="o", ms=7, **look)
        _name_posterior(above, x[np.abs(posteriors - 0.68).argmin()], name, look)
    marks.uprights(above, probe, **style.PROBE)
    handle(above, probe, 0.0, "probe x", lambda x, y: {"probe": x}, "x", style.GREY)
    peak = line.peak(truth, 0)
    peak_handle(below, 0, peak, lift=lift_prior(truth, 0, peak[1]))

    said, true = at_probe
    return Readout(
        {
            "naive P(ω₂ | x)": small(said),
            "true P(ω₂ | x)": small(true),
            "naive: true error": percent(naive.error(truth)),
            "Bayes error": percent(truth.error()),
        },
        caption=(
            f"Posteriors are for the probe, x = {given(probe)}. "
            "Solid: naive Bayes with unlimited data. Dashed: the Bayes rule."
        ),
    )


def _classes(ax: Axes, prior: float) -> None:
    truth = two_normals(prior, 0, 1, 1, 1)
    line.weighted_densities(ax, truth)
    for k, (x, side) in enumerate([(-1.5, -1), (2.5, 1)]):  # on the flanks, clear of the hatching
        height = truth.priors[k] * truth.classes[k].pdf(x)[0]
        marks.label(ax, x, height, style.subscript("ω", k), (9 * side, 11), color=style.dark(k))


def _name_posterior(ax: Axes, x: float, name: str, look: dict[str, Any]) -> None:
    """Put one name above its curve and the other below, since the curves may coincide."""
    offset, side = ((-8, 7), "right") if name == "naive" else ((10, -9), "left")
    marks.label(ax, min(x, 3.2), 0.68, name, offset, ha=side, color=look["color"], gid=look["gid"])


def with_copies(truth: BayesClassifier, copies: int) -> BayesClassifier:
    """Make naive Bayes on so many copies of one feature, for classes of equal variance.

    It uses p(x|ω) to the power `copies`, which is a constant times the same Gaussian with its
    variance divided by `copies`. With equal variances the constant is the same for every class.
    """
    return BayesClassifier([Gaussian(g.mean, g.cov / copies) for g in truth.classes], truth.priors)
