"""The two settings of a machine with the RBF kernel, against its errors and its size."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch15_margins_and_svms import arches
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.live import Readout, choice, keep, lab, log_slider
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, street, style
from bayeslab.plots.contours import grid_over
from bayeslab.plots.wording import given, percent

_WIDTH, _C = "width h", "C"
_TICKS = {_WIDTH: (0.1, 0.2, 0.5, 1, 2, 5), _C: (0.01, 0.1, 1, 10, 100, 1000)}
_SAMPLE = 2  # its errors are close to the means over many samples
# Each curve keeps the other setting at its first value, so that a frame needs only one fit.
_FIRST_C, _FIRST_WIDTH = 1.0, 0.5
_HELD = {_WIDTH: f"C = {given(_FIRST_C)}", _C: f"h = {given(_FIRST_WIDTH)}"}
_PENS: dict[str, dict[str, Any]] = {
    "training": {"color": style.dark(2), "linestyle": style.dashes(2), "marker": "v", "ms": 12},
    "true": {"color": style.INK, "linestyle": "-", "marker": "o", "ms": 7},
    "count": {"color": style.dark(3), "linestyle": "-", "marker": "D", "ms": 8},
}


def _panels(figure: Figure, against: str) -> Any:
    axes = figure.subplot_mosaic("pe;pc", width_ratios=[1.55, 1], height_ratios=[2.4, 1])
    plane_panel(axes["p"], (-3.2, 3.2), (-3, 3))
    places = np.log10(_TICKS[against])
    for key in "ec":
        axes[key].set_xlim(places[0] - np.ptp(places) / 16, places[-1] + np.ptp(places) / 16)
        axes[key].set_xticks(places, [given(each) * (key == "c") for each in _TICKS[against]])
    axes["e"].set(
        ylim=(-0.025, 0.58), yticks=np.arange(6) / 10, title=f"error (curves: {_HELD[against]})"
    )
    axes["e"].yaxis.set_major_formatter(lambda share, _: percent(share, 0))
    axes["c"].set(ylim=(0, 90), yticks=[0, 40, 80], title="support vectors", xlabel=against)
    return axes["p"], axes["e"], axes["c"]


def _backdrop(ax: Axes) -> None:
    plane.boundaries(ax, plane.outlines(ax, arches.TRUTH.scores), gid=None, **style.REFERENCE)
    plane.points(ax, *arches.sample(_SAMPLE), 5.5)


def _key(ax: Axes) -> None:
    marks.curve(ax, ax.get_xlim(), [arches.bayes_error()] * 2, **style.REFERENCE)
    plain = {name: _PENS[name] | {"marker": ""} for name in ("training", "true")}
    marks.legend(ax, plain | {"Bayes": style.REFERENCE}, (0.4, 1))


def _measures(C: float, width: float) -> dict[str, float]:
    machine, training, true = arches.trial(C, width, _SAMPLE)
    return {"training": training, "true": true, "count": len(machine.vectors)}


@cache
def _curves(against: str) -> tuple[Array, dict[str, list[float]]]:
    """Give the measures at each tick and halfway between, with the places as powers of ten."""
    places = np.interp(np.arange(11) / 2, range(6), np.log10(_TICKS[against]))
    rows = [
        _measures(_FIRST_C, each) if against == _WIDTH else _measures(each, _FIRST_WIDTH)
        for each in (10**places).tolist()
    ]
    return places, {name: [row[name] for row in rows] for name in _PENS}


@lab(
    "C and the width",
    presets={
        "A good width": {},
        "Narrow": {"width": 0.1},
        "Wide": {"width": 5.0},
        "Small C": {"C": 0.01, "against": _C},
        "Large C": {"C": 1000.0, "against": _C},
        "Wider, with a large C": {"C": 100.0, "width": 2.0},
    },
    panels=_panels,
    size=(720, 410),
    arrangement=lambda settings: settings["against"],
    repeatable=True,
    reuse_axes=True,
)
def c_and_width(
    axes: Any,
    width: float = log_slider("width h", _FIRST_WIDTH, (-1, 0.7), 0.05),
    C: float = log_slider("C", _FIRST_C, (-2, 3), 0.1, ".4g"),
    against: str = choice("curves against", [_WIDTH, _C]),
) -> Readout:
    """On the left, 80 points, the boundary of a support vector machine with the RBF kernel, its
    dotted edges, its ringed support vectors and the dashed Bayes boundary. On the right, the
    training error, the true error and the number of support vectors, against the width or C.
    """
    (left, errors, counts), now = axes, arches.trial(C, width, _SAMPLE)
    grid = grid_over(left, 80)
    scores = now.machine.over(grid.x, grid.y).ravel()
    sides = {k: grid.above(sign * scores, [0])[0] for k, sign in enumerate((-1, 1))}
    found = {k: path for k, path in sides.items() if len(path)}
    plane.regions(left, found)
    plane.boundaries(left, found)
    street.edges(left, grid, scores)
    street.rings(left, now.machine.vectors, 4.5, mew=0.7)
    keep(left, _backdrop)

    (places, curves), here = _curves(against), np.log10(width if against == _WIDTH else C)
    other, held = (C, _FIRST_C) if against == _WIDTH else (width, _FIRST_WIDTH)
    apart = abs(other / held - 1) > 0.01  # a slider's steps come only this near to the first value
    keep(errors, _key)
    for name, height in _measures(C, width).items():
        ax, look = counts if name == "count" else errors, _PENS[name] | {"gid": style.ANSWER}
        marks.curve(ax, places, curves[name], **look | {"marker": ""})
        face, rim = ("none", look["color"]) if apart else (look["color"], "white")
        marks.curve(ax, [here], [height], mfc=face, mec=rim, label=name, zorder=4, **look)

    right = f"On the right, the markers show this fit, and the curves are for {_HELD[against]}."
    if apart:
        present = f"{'C' if against == _WIDTH else 'h'} = {given(float(f'{other:.3g}'))}"
        right = f"The hollow markers are for {present}, but the curves are for {_HELD[against]}."

    return Readout(
        {
            "true error": percent(now.true_error, 1),
            "training error": percent(now.training_error, 1),
            "Bayes error": percent(arches.bayes_error(), 1),
            "support vectors": f"{len(now.machine.vectors)} of {arches.POINTS}",
        },
        caption=(
            "Solid: the boundary. Dotted: scores of ±1. Rings: support vectors. Dashed: Bayes. "
            + right
        ),
    )
