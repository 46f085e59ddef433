"""Two losses move one threshold, and with it a point on the ROC curve."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch04_loss_and_risk import pictures
from bayeslab.chapters.ch04_loss_and_risk.thresholds import implied_loss
from bayeslab.lab_parts.handles import peak_handle
from bayeslab.lab_parts.panels import fit_peaks, line_panel
from bayeslab.live import Readout, handle, keep, lab, slider
from bayeslab.plots import line, roc
from bayeslab.plots.wording import number, numbers, percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian


def _panels(figure: Figure) -> Any:
    curves, square = figure.subplots(1, 2, width_ratios=[1.12, 1])
    line_panel(curves, (-2.5, 4)).set(ylabel="λ P(ω) p(x | ω)", xticks=range(-2, 5))
    return curves, roc.roc_panel(square)


@lru_cache(maxsize=8)
def _least_error(prior: float, mean2: float) -> BayesClassifier:
    return BayesClassifier([Gaussian(0, 0.5), Gaussian(mean2, 0.5)], [prior, 1 - prior])


def _roc(ax: Axes, mean2: float) -> None:
    roc.roc_curve(ax, *_least_error(0.5, mean2).roc(81))


def _loss_handle(ax: Axes, bayes: BayesClassifier, k: int, setting: str) -> None:
    """Lifting a peak raises the price of mistaking its class."""
    x, height = line.peak(bayes, k)
    top = bayes.loss[k, 1 - k] * height
    peak_handle(ax, k, (x, top), lift=lambda new: {setting: new / height})


@lab(
    "Costly mistakes",
    presets={
        "Equal costs": {},
        "Cheap alarms": {"loss12": 0.5},
        "Both doubled": {"loss21": 2.0},
        "Rare but costly": {"prior": 0.8, "loss12": 0.5, "loss21": 2.0},
        "Better sensor": {"loss12": 0.5, "mean2": 2.0},
    },
    panels=_panels,
    size=(690, 390),
    repeatable=True,
    reuse_axes=True,
)
def costly_mistakes(
    axes: Any,
    loss12: float = slider("false alarm λ₁₂", 1.0, 0, 2, 0.02, limits=(0, 1000)),
    loss21: float = slider("miss λ₂₁", 1.0, 0, 2, 0.02, limits=(0, 1000)),
    prior: float = slider("prior P(ω₁)", 0.5, 0.05, 0.95, 0.01),
    mean2: float = slider("mean μ₂", 1.0, 0.2, 2, 0.05, limits=(0.05, 3.5)),
) -> Readout:
    """On the left, two weighted densities, each scaled by the loss for misclassifying it. The
    threshold is where they cross, the hatched area is the risk, and the threshold of least
    error is dashed. On the right, both rules are points on the ROC curve.
    """
    curves, square = axes
    plain, losses = _least_error(prior, mean2), np.array([loss12, loss21])
    bayes = BayesClassifier(plain.classes, plain.priors, [[0, loss12], [loss21, 0]])

    top = fit_peaks(curves, bayes, losses)
    line.error_areas(curves, bayes, bayes, losses=True)
    line.weighted_densities(curves, bayes, losses)
    line.regions(curves, bayes, ["run on", "stop"])
    line.reference_thresholds(curves, plain)
    line.thresholds(curves, bayes)
    peaks = [line.peak(bayes, k) for k in range(2)]
    scaled = [(x, loss * height) for (x, height), loss in zip(peaks, losses, strict=True)]
    line.name_two_peaks(curves, scaled, ["ω₁", "ω₂"], bayes.thresholds())

    def cross_at(x: float, y: float) -> dict[str, float]:
        return {"loss12": loss21 * implied_loss(plain.predict_proba(x)[0, 0])}

    for threshold in bayes.thresholds():
        handle(curves, threshold, 0.93 * top, "threshold", cross_at, "x", answer=True)
    _loss_handle(curves, bayes, 0, "loss12")
    _loss_handle(curves, bayes, 1, "loss21")

    confusion = bayes.confusion()
    keep(square, _roc, mean2)
    pictures.equal_risk_line(square, confusion, losses * bayes.priors)
    roc.operating_point(square, plain.confusion(), reference=True)
    roc.operating_point(square, confusion)

    return Readout(
        {
            "risk r": number(bayes.risk(), 4),
            "threshold": numbers(bayes.thresholds(), 4),
            "error Pₑ": percent(bayes.error()),
            "false-alarm rate": percent(confusion[0, 1], 1),
            "detection rate": percent(confusion[1, 1], 1),
        },
        caption=(
            "Solid line and dot: the rule of least risk.\n"
            "Dashed line and diamond: the rule of least error,\n"
            f"which has Pₑ = {percent(plain.error())} and r = {number(plain.risk(under=bayes), 4)}."
        ),
    )
