"""The lab “In the plane”."""

from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch03_m_classes import pictures
from bayeslab.chapters.ch03_m_classes.editing import (
    Settings,
    class_pickers,
    class_settings,
    confusion_table,
    editable,
    other_classes,
    weight_slider,
)
from bayeslab.lab_parts import ellipses
from bayeslab.lab_parts.ellipses import VIEW, Ellipse
from bayeslab.lab_parts.handles import plane_probe
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.live import Readout, keep, lab, slider
from bayeslab.plots import problem, style
from bayeslab.plots.classes import posterior_bars
from bayeslab.plots.wording import numbers, percent
from bayeslab.theory.bayes import BayesClassifier

_MEANS = [(-2.0, -1.5), (2.0, -1.5), (0.0, 2.0), (-3.5, 2.5), (3.5, 2.5), (0.0, -4.0)]


def _plane_controls() -> dict[str, widgets.Widget]:
    controls = class_pickers()
    for k, mean in enumerate(_MEANS):
        controls |= ellipses.sliders(k, Ellipse(*mean)) | weight_slider(k)
    return controls | {
        "probe_x1": slider("probe across", 0.8, *VIEW, 0.1),
        "probe_x2": slider("probe up", 0.0, *VIEW, 0.1),
    }


def _plane_hidden(settings: Settings) -> list[str]:
    resting = [n for k in other_classes(settings) for n in (*ellipses.names(k), f"weight{k + 1}")]
    return [*resting, "probe_x1", "probe_x2"]


def _plane_panels(figure: Figure) -> Any:
    main, bars = figure.subplots(1, 2, width_ratios=[3.5, 1], gridspec_kw={"wspace": 0.1})
    bars.set(xlim=(0, 1.03), xticks=[0, 0.5, 1], yticks=[])
    bars.set(xlabel="P(ω | x)", xticklabels=["0", "½", "1"], title="at the probe")
    return plane_panel(main, VIEW, VIEW), bars


def _shaped(*shapes: tuple[float, float, int]) -> dict[str, float]:
    return ellipses.preset(*(Ellipse._make(_MEANS[k] + shape) for k, shape in enumerate(shapes)))


@lab(
    "In the plane",
    controls=_plane_controls,
    presets={
        "Round": {},
        "Tilted": _shaped(*[(1.8, 0.6, 25)] * 3),
        "Own shapes": _shaped((1.6, 0.6, 60), (0.8, 0.8, 0), (1.8, 0.7, -15)),
        "One wide class": _shaped((0.6, 0.6, 0), (0.6, 0.6, 0), (2.0, 2.0, -45)) | {"editing": 3},
        "Six classes": {"classes": 6}
        | _shaped((1.1, 0.6, 40), (0.8, 0.8, 0), (1.1, 0.7, 90), (1, 0.6, 50), (1, 0.6, -40))
        | {"length6": 1.4, "width6": 0.6},
    },
    panels=_plane_panels,
    size=(640, 490),
    hidden=_plane_hidden,
    ranges=editable,
    repeatable=True,
    reuse_axes=True,
)
def in_the_plane(
    axes: Any, classes: int, editing: int, probe_x1: float, probe_x2: float, **settings: float
) -> Readout:
    """Two to six Gaussian classes in the plane, each drawn as its ellipse. The regions are tinted
    and outlined, and shaded darker where mistakes are more common. Beside them, bars show the
    posterior of each class at a movable probe.
    """
    main, bars = axes
    shapes = tuple(Ellipse.read(settings, k) for k in range(classes))
    bayes = keep(main, _bayes_regions, shapes, tuple(class_settings(settings, "weight", classes)))
    for k, ellipse in enumerate(shapes):
        ellipses.draw(main, ellipse, k, editing == k + 1)

    probe = [[probe_x1, probe_x2]]
    posteriors = bayes.predict_proba(probe)[0]
    plane_probe(main, probe_x1, probe_x2, (0, 15))
    bars.set_ylim(classes - 0.5, -0.5)
    keep(bars, pictures.bar_names, classes)
    posterior_bars(bars, posteriors)

    distances = [np.sqrt(density.squared_mahalanobis(probe)[0]) for density in bayes.classes]
    return Readout(
        {
            "error Pₑ": lambda: percent(bayes.error()),
            "decision at the probe": style.subscript("ω", int(posteriors.argmax())),
        },
        caption=f"Probe's distances Δ: {numbers(distances, 2)}\nPriors: {numbers(bayes.priors, 2)}",
        table=confusion_table(bayes),
    )


def _bayes_regions(
    ax: Axes, shapes: tuple[Ellipse, ...], weights: tuple[float, ...]
) -> BayesClassifier:
    priors = np.divide(weights, sum(weights))
    bayes = BayesClassifier([ellipses.gaussian(ellipse) for ellipse in shapes], priors)
    problem.in_the_plane(ax, problem.outlines(ax, bayes), bayes)
    return bayes
