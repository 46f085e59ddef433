"""Three classes in the plane, under any loss matrix and with the option to reject."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch04_loss_and_risk import pictures
from bayeslab.lab_parts.handles import plane_probe
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.live import Matrix, Readout, keep, lab, slider, toggle
from bayeslab.plots import marks, plane, style
from bayeslab.plots.wording import number, numbers, percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

Loss = tuple[tuple[float, ...], ...]

_NAMES = ["ω₁", "ω₂", "ω₃"]
_REJECT = len(_NAMES)
_XLIM, _YLIM = (-2.5, 4.5), (-2.5, 4.15)
_LEAST_ERROR = BayesClassifier(
    [
        Gaussian([0, 0], [[1, 0.3], [0.3, 1]]),
        Gaussian([2.5, 0.5], [[0.5, -0.2], [-0.2, 1.5]]),
        Gaussian([1, 2.5], [[2, 0.6], [0.6, 0.6]]),
    ],
    priors=[0.5, 0.3, 0.2],
)


def _panels(figure: Figure) -> Any:
    regions, bars = figure.subplots(1, 2, width_ratios=[2.15, 1])
    plane_panel(regions, _XLIM, _YLIM)
    bars.set(xlim=(0, 1), ylim=(0, 1.1), xticks=[], yticks=[])
    bars.set(title="expected loss\nat the probe", xlabel="\ndecision")
    bars.spines["left"].set_visible(False)
    return regions, bars


def _hidden(settings: Mapping[str, Any]) -> list[str]:
    return ["probe_x1", "probe_x2", *([] if settings["reject"] else ["reject_cost"])]


@lru_cache(maxsize=8)
def _least_risk(loss: Loss, stakes: float, reject: float | None) -> BayesClassifier:
    scaled = np.array(loss) * [[1], [1], [stakes]]
    return BayesClassifier(_LEAST_ERROR.classes, _LEAST_ERROR.priors, scaled, reject)


def _classes(ax: Axes) -> None:
    plane.boundaries(ax, plane.outlines(ax, _LEAST_ERROR.scores), zorder=2.9, **style.REFERENCE)
    for k, density in enumerate(_LEAST_ERROR.classes):
        # Thin, so that a dashed ellipse does not pass for the dashed boundary.
        plane.ellipse(ax, density, k, linewidth=1.2, zorder=2.8, label=f"ring {k}")
        x, y = density.mean
        marks.dots(ax, [x], [y], k)
        marks.label(ax, x, y, _NAMES[k], (0, 14), color=style.dark(k), weight="bold")


def _decisions(ax: Axes, bayes: BayesClassifier, shade: bool) -> None:
    found = plane.outlines(ax, bayes.scores)
    plane.regions(ax, found, reject=_REJECT)
    if shade:
        plane.error_density(ax, bayes, found, losses=True)
    plane.boundaries(ax, found)


@lab(
    "Edit the loss matrix",
    presets={
        "0-1 loss": {},
        "Costly ω₃": {"loss": ((0, 1, 1), (1, 0, 1), (10, 10, 0))},
        "Safe middle": {"loss": ((0, 1, 8), (1, 0, 1), (8, 1, 0))},
        "All different": {"loss": ((0, 1, 2), (4, 0, 1), (10, 3, 0)), "shade_loss": True},
        "Reject": {"reject": True},
        "Dear reject": {"reject": True, "reject_cost": 0.55},
    },
    panels=_panels,
    hidden=_hidden,
    size=(660, 450),
    repeatable=True,
    reuse_axes=True,
)
def edit_the_loss(
    axes: Any,
    loss: Loss = Matrix(
        "loss λ",
        (1 - np.eye(3)).tolist(),
        rows=[f"truth {name}" for name in _NAMES],
        columns=[f"decide {name}" for name in _NAMES],
        high=100,
    ),
    stakes: float = slider("row ω₃ times", 1.0, 0, 10, 0.25),
    shade_loss: bool = toggle("shade the loss"),
    reject: bool = toggle("allow “reject”"),
    reject_cost: float = slider("reject cost c", 0.2, 0, 1, 0.01, limits=(0, 1000)),
    probe_x1: float = slider("probe x₁", -0.4, *_XLIM, 0.05),
    probe_x2: float = slider("probe x₂", 1.35, *_YLIM, 0.05),
) -> Readout:
    """Three Gaussian classes in the plane, with the regions of least risk tinted and the boundaries
    of least error dashed. A reject region is dotted. Beside them, bars give the expected loss of
    each decision at a probe that you can drag.
    """
    regions, bars = axes
    bayes = _least_risk(loss, stakes, reject_cost if reject else None)
    keep(regions, _classes)
    keep(regions, _decisions, bayes, shade_loss)

    probe = [[probe_x1, probe_x2]]
    prices, chosen = bayes.conditional_risks(probe)[0], int(bayes.predict(probe)[0])
    pictures.decision_prices(bars, prices, chosen, [*_NAMES, "reject"])
    plane_probe(regions, probe_x1, probe_x2, (-16, -16))

    exact = {
        "risk r": lambda: number(bayes.risk(), 4),
        "r₁, r₂, r₃": lambda: numbers(bayes.class_risks()),
        "error Pₑ": lambda: percent(bayes.error()),
        "r of dashed rule": lambda: number(_LEAST_ERROR.risk(under=bayes), 4),
    }
    if reject:
        exact["rejected"] = lambda: percent(float(bayes.priors @ bayes.confusion()[:, _REJECT]))
    return Readout(
        exact,
        caption=(
            f"Posteriors at the probe: {numbers(bayes.predict_proba(probe)[0])}.\n"
            "Dashed: the rule of least error. Solid: the rule of least risk."
        ),
    )
