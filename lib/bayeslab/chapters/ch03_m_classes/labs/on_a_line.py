"""The lab “On a line”."""

from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from bayeslab.chapters.ch03_m_classes import pictures
from bayeslab.chapters.ch03_m_classes.editing import (
    class_pickers,
    class_settings,
    confusion_table,
    editable,
    other_classes,
    weight_slider,
)
from bayeslab.lab_parts.handles import lift_weight, peak_handle, slide_by
from bayeslab.lab_parts.panels import fit_peaks, line_panel
from bayeslab.live import Readout, lab, slider, steady_top
from bayeslab.plots import line, problem, style
from bayeslab.plots.classes import name_peaks
from bayeslab.plots.wording import numbers, percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian


def _line_controls() -> dict[str, widgets.Widget]:
    controls = class_pickers()
    for k, mean in enumerate([-2.0, 0.0, 2.0, 4.0, -4.0, 6.0]):
        controls[f"mean{k + 1}"] = slider(style.subscript("mean μ", k), mean, -6, 6, 0.1)
        controls[f"sigma{k + 1}"] = slider(style.subscript("std. dev. σ", k), 1.0, 0.6, 3, 0.05)
        controls |= weight_slider(k)
    return controls


def _line_panels(figure: Figure) -> Any:
    above, below = figure.subplots(2, 1, sharex=True, height_ratios=[2, 1])
    line_panel(above, (-8, 8), xlabel="")
    line_panel(below, (-8, 8)).set(ylabel="total")
    below.locator_params(axis="y", nbins=3)
    return above, below


@lab(
    "On a line",
    controls=_line_controls,
    presets={
        "Three classes": {},
        "Rare middle": {"weight2": 0.1},
        "Wide middle": {"sigma2": 2.5, "mean1": -2.5, "mean3": 2.5},
        "Six classes": {"classes": 6} | {f"mean{k + 1}": 2.0 * k - 5 for k in range(6)},
    },
    panels=_line_panels,
    size=(640, 470),
    hidden=lambda s: [f"{n}{k + 1}" for k in other_classes(s) for n in ("mean", "sigma", "weight")],
    ranges=editable,
    repeatable=True,
    reuse_axes=True,
)
def on_a_line(axes: Any, classes: int, editing: int, **settings: float) -> Readout:
    """Above, two to six Gaussians, each a class's density times its prior. A strip along the axis
    names the region where each is highest, and the rest of each is hatched as error. Below, their
    sum p(x), with the gap between it and the highest curve shaded.
    """
    above, below = axes
    means, sigmas, weights = (
        class_settings(settings, n, classes) for n in ("mean", "sigma", "weight")
    )
    bayes = BayesClassifier(list(map(Gaussian, means, sigmas**2)), weights / weights.sum())
    fit_peaks(above, bayes)
    total = np.exp(bayes.discriminants(line.x_values(below))).sum(axis=1)
    below.set_ylim(0, steady_top(below, line.round_top(total.max())))
    problem.on_a_line(above, bayes, bayes, [style.subscript("R", k) for k in range(classes)])
    pictures.total_and_winner(below, bayes)

    peaks = [line.peak(bayes, k) for k in range(classes)]
    name_peaks(above, peaks, [style.subscript("ω", k) for k in range(classes)], bold=editing - 1)
    for k, peak in enumerate(peaks):
        lift = lift_weight(f"weight{k + 1}", weights[k], weights.sum() - weights[k], peak[1])
        peak_handle(above, k, peak, slide_by(f"mean{k + 1}", peak[0], editing=k + 1), lift)

    unused = [style.subscript("ω", k) for k in range(classes) if k not in bayes.decisions()]
    return Readout(
        {"error Pₑ": percent(bayes.error()), "never chosen": ", ".join(unused) or "none"},
        caption=f"Priors: {numbers(bayes.priors, 2)}\nThresholds: {numbers(bayes.thresholds(), 2)}",
        table=confusion_table(bayes),
    )
