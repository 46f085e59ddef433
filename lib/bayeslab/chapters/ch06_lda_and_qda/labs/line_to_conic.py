"""The boundary between two known Gaussians."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch06_lda_and_qda import pictures
from bayeslab.chapters.ch06_lda_and_qda.log_odds import (
    LogOdds,
    conic_name,
    log_odds,
    pooled,
    projected,
)
from bayeslab.lab_parts import ellipses
from bayeslab.lab_parts.ellipses import VIEW, Ellipse
from bayeslab.lab_parts.panels import fit_peaks, line_panel, plane_panel, prior_slider
from bayeslab.live import Readout, lab, slider, toggle
from bayeslab.plots import line, marks, plane, problem, style
from bayeslab.plots.wording import numbers, percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.rules import LinearRule, ThresholdRule


def _panels(figure: Figure) -> Any:
    main, side = figure.subplots(1, 2, width_ratios=[1.9, 1])
    line_panel(side, VIEW, xlabel="position along w")
    side.set(title="projected on w", ylabel="", yticks=[], xticks=[-4, 0, 4], box_aspect=1.7)
    side.spines["left"].set_visible(False)
    return plane_panel(main, VIEW, VIEW), side


def _controls() -> dict[str, widgets.Widget]:
    pair = [ellipses.sliders(k, Ellipse(x, 0.0, 1.8, 0.8, 50)) for k, x in enumerate([-1.4, 1.4])]
    # Interleaved, so that the rows keep their order when ω₂ borrows the sliders of Σ₁.
    rows = zip(pair[0].items(), pair[1].items(), strict=True)
    return {
        "prior": prior_slider(),
        "shared": toggle("share one covariance, Σ₂ = Σ₁", True),
        "editing": slider("edit class", 2, 1, 2),
        **{name: control for row in rows for name, control in row},
    }


def _hidden(settings: Mapping[str, Any]) -> set[str]:
    shown = ellipses.names(settings["editing"] - 1, 0 if settings["shared"] else None)
    return {*ellipses.names(0), *ellipses.names(1)} - set(shown)


def _apart(first: Ellipse, second: Ellipse) -> dict[str, Any]:
    return {"shared": False, **ellipses.preset(first, second)}


@lab(
    "From line to conic",
    controls=_controls,
    presets={
        "Line": {},
        "ω₁ is common": {"prior": 0.95},
        "Circle": _apart(Ellipse(-1.5, 0.0, 0.8, 0.8), Ellipse(1.5, 0.0, 1.6, 1.6, -45)),
        "Ellipse": _apart(Ellipse(-1.8, 0.0, 1.1, 0.6, 60), Ellipse(1.2, 0.0, 1.7, 1.7, -45)),
        "Parabola": _apart(Ellipse(0.0, 1.5, 0.7, 1.0), Ellipse(0.0, -1.5, 2.0, 1.0, 180)),
        "Hyperbola": _apart(Ellipse(-1.5, 0.0, 2.0, 0.7, 90), Ellipse(1.2, 0.0, 1.6, 0.9)),
        "Two lines": _apart(Ellipse(-1.5, 0.0, 2.0, 0.8, -45), Ellipse(1.5, 0.0, 2.0, 0.8, 45)),
    },
    panels=_panels,
    size=(660, 430),
    hidden=_hidden,
    repeatable=True,
    reuse_axes=True,
)
def line_to_conic(
    axes: Any, prior: float, shared: bool, editing: int, **settings: float
) -> Readout:
    """Two Gaussian classes in the plane, drawn as ellipses, with the Bayes boundary between them
    and its error shaded. An arrow shows the direction w of the LDA line. Beside it, the classes
    projected on w are two Gaussian densities, with the line's error hatched.
    """
    main, side = axes
    shape_of = 0 if shared else None
    shapes = [Ellipse.read(settings, k, shape_of) for k in range(2)]
    bayes = BayesClassifier([ellipses.gaussian(each) for each in shapes], [prior, 1 - prior])
    odds, linear = log_odds(bayes), log_odds(pooled(bayes))
    kind = conic_name(odds)

    # Heavier than the ellipses that it may resemble.
    problem.in_the_plane(main, problem.outlines(main, bayes), bayes, linewidth=2.8)
    for k, ellipse in enumerate(shapes):
        ellipses.draw(main, ellipse, k, editing == k + 1, shape_of)
    if linear.w.any():
        _project(main, side, bayes, linear, name_line=kind != "line")
    else:
        marks.label(side, 0.5, 0.5, "equal means:\nw = 0", transform=side.transAxes)

    return Readout(
        {
            "boundary": kind,
            "Bayes error": lambda: percent(bayes.error()),
            "LDA error": percent(LinearRule(linear.w, linear.w0).error(bayes)),
            "LDA w; w₀": f"{numbers(linear.w, 2)}; {numbers([linear.w0], 2)}",
        },
        caption=f"Log odds of ω₂, which are 0 on the boundary:\n{pictures.polynomial(odds)}",
    )


def _project(
    main: Axes, side: Axes, bayes: BayesClassifier, linear: LogOdds, name_line: bool
) -> None:
    middle = (bayes.classes[0].mean + bayes.classes[1].mean) / 2
    length = np.hypot(*linear.w)
    direction, cut = linear.w / length, -(middle @ linear.w + linear.w0) / length
    pictures.axis(main, middle, direction, "w")
    if name_line:
        plane.straight_line(main, linear.w, linear.w0, linewidth=0.8, label="LDA line")
        pictures.name_line(main, middle + cut * direction, direction, "LDA")

    shadows, rule = projected(bayes, direction, middle), ThresholdRule(cut)
    fit_peaks(side, shadows)
    line.error_areas(side, shadows, rule)
    line.weighted_densities(side, shadows)
    line.regions(side, rule)
    line.thresholds(side, rule, linewidth=0.8 if name_line else style.BOUNDARY["linewidth"])
    line.name_two_peaks(side, [line.peak(shadows, k) for k in range(2)], ["ω₁", "ω₂"])
