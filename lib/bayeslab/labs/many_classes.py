"""Chapter 3: M classes."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab import kernels
from bayeslab.data.bundled import load_dataset
from bayeslab.labs import _ellipses
from bayeslab.labs._ellipses import VIEW, Ellipse
from bayeslab.labs._parts import fit_peaks, line_panel, plane_panel, plane_probe
from bayeslab.live import ImpossibleSetting, Readout, Table, choice, handle, keep, lab, slider
from bayeslab.live.layers import steady_top
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import classes as pictures
from bayeslab.plots import line, plane, problem, style
from bayeslab.plots.wording import numbers, percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_MOST = 6
_Settings = Mapping[str, Any]


def _class_pickers() -> dict[str, widgets.Widget]:
    return {"classes": slider("classes M", 3, 2, _MOST), "editing": slider("edit class", 2, 1, 3)}


def _editable(settings: _Settings) -> dict[str, tuple[float, float]]:
    return {"editing": (1, settings["classes"])}


def _others(settings: _Settings) -> list[int]:
    return [k for k in range(_MOST) if k + 1 != settings["editing"]]


def _weight_slider(k: int) -> dict[str, widgets.Widget]:
    return {f"weight{k + 1}": slider(f"weight of {style.subscript('ω', k)}", 1.0, 0.05, 4, 0.05)}


def _each(settings: _Settings, name: str, count: int) -> Array:
    return np.array([settings[f"{name}{k + 1}"] for k in range(count)])


def _confusion_table(bayes: BayesClassifier) -> Table:
    def cells() -> list[list[str]]:
        return [[f"{100 * share:.1f}" for share in row] for row in bayes.confusion()]

    names = [style.subscript("ω", k) for k in range(len(bayes.classes))]
    title = "confusion (%): row = truth, column = decision"
    return Table(title, names, names, cells() if bayes.classes[0].dim == 1 else cells)


def _line_controls() -> dict[str, widgets.Widget]:
    controls = _class_pickers()
    for k, mean in enumerate([-2.0, 0.0, 2.0, 4.0, -4.0, 6.0]):
        controls[f"mean{k + 1}"] = slider(style.subscript("mean μ", k), mean, -6, 6, 0.1)
        controls[f"sigma{k + 1}"] = slider(style.subscript("spread σ", k), 1.0, 0.6, 3, 0.05)
        controls |= _weight_slider(k)
    return controls


def _line_panels(figure: Figure) -> Any:
    above, below = figure.subplots(2, 1, sharex=True, height_ratios=[2, 1])
    line_panel(above, (-8, 8), xlabel="")
    line_panel(below, (-8, 8)).set(ylabel="total")
    below.locator_params(axis="y", nbins=3)
    return above, below


@lab(
    "On a line",
    description=(
        "Above, two to six bell curves, each a class's density times its prior. A strip along the "
        "axis names the region where each is highest, and the rest of each is hatched as error. "
        "Below, their sum p(x), with the gap between it and the highest curve shaded."
    ),
    controls=_line_controls,
    presets={
        "Three classes": {},
        "Rare middle": {"weight2": 0.1},
        "Wide middle": {"sigma2": 2.5, "mean1": -2.5, "mean3": 2.5},
        "Six classes": {"classes": 6} | {f"mean{k + 1}": 2.0 * k - 5 for k in range(6)},
    },
    panels=_line_panels,
    size=(640, 470),
    hidden=lambda s: [f"{n}{k + 1}" for k in _others(s) for n in ("mean", "sigma", "weight")],
    ranges=_editable,
)
def on_a_line(axes: Any, classes: int, editing: int, **settings: float) -> Readout:
    above, below = axes
    means, sigmas, weights = (_each(settings, n, classes) for n in ("mean", "sigma", "weight"))
    bayes = BayesClassifier(list(map(Gaussian, means, sigmas**2)), weights / weights.sum())
    fit_peaks(above, bayes)
    total = np.exp(bayes.discriminants(line.x_values(below))).sum(axis=1)
    below.set_ylim(0, steady_top(below, line.round_top(total.max())))
    problem.on_a_line(above, bayes, bayes, [style.subscript("R", k) for k in range(classes)])
    pictures.total_and_winner(below, bayes)

    peaks = [line.peak(bayes, k) for k in range(classes)]
    pictures.name_peaks(
        above, peaks, [style.subscript("ω", k) for k in range(classes)], bold=editing - 1
    )
    for k, peak in enumerate(peaks):
        _peak_handle(above, peak, k, weights)

    unused = [style.subscript("ω", k) for k in range(classes) if k not in bayes.decisions()]
    return Readout(
        {"error Pₑ": percent(bayes.error()), "never chosen": ", ".join(unused) or "none"},
        caption=f"Priors: {numbers(bayes.priors, 2)}\nThresholds: {numbers(bayes.thresholds(), 2)}",
        table=_confusion_table(bayes),
    )


def _peak_handle(ax: Axes, peak: tuple[float, float], k: int, weights: Array) -> None:
    def move(x: float, y: float) -> dict[str, float]:
        prior = min(weights[k] / weights.sum() * y / peak[1], 0.999)
        weight = (weights.sum() - weights[k]) * prior / (1 - prior)
        return {"editing": k + 1, f"mean{k + 1}": x, f"weight{k + 1}": float(weight)}

    handle(ax, *peak, f"peak of {style.subscript('ω', k)}", move, color=style.colour(k))


_MEANS = [(-2.0, -1.5), (2.0, -1.5), (0.0, 2.0), (-3.5, 2.5), (3.5, 2.5), (0.0, -4.0)]


def _plane_controls() -> dict[str, widgets.Widget]:
    controls = _class_pickers()
    for k, mean in enumerate(_MEANS):
        controls |= _ellipses.sliders(k, Ellipse(*mean)) | _weight_slider(k)
    return controls | {
        "probe_x1": slider("probe across", 0.8, *VIEW, 0.1),
        "probe_x2": slider("probe up", 0.0, *VIEW, 0.1),
    }


def _plane_hidden(settings: _Settings) -> list[str]:
    resting = [n for k in _others(settings) for n in (*_ellipses.names(k), f"weight{k + 1}")]
    return [*resting, "probe_x1", "probe_x2"]


def _plane_panels(figure: Figure) -> Any:
    main, bars = figure.subplots(1, 2, width_ratios=[3.5, 1], gridspec_kw={"wspace": 0.1})
    bars.set(xlim=(0, 1.03), xticks=[0, 0.5, 1], yticks=[])
    bars.set(xlabel="P(ω | x)", xticklabels=["0", "½", "1"], title="at the probe")
    return plane_panel(main, VIEW, VIEW), bars


def _shaped(*shapes: tuple[float, float, int]) -> dict[str, float]:
    return _ellipses.preset(*(Ellipse._make(_MEANS[k] + shape) for k, shape in enumerate(shapes)))


@lab(
    "In the plane",
    description=(
        "Two to six Gaussian classes in the plane, each drawn as its ellipse. The regions are "
        "tinted and outlined, and shaded darker where mistakes are more common. Beside them, bars "
        "show the posterior of each class at a movable probe."
    ),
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
    ranges=_editable,
)
def in_the_plane(
    axes: Any, classes: int, editing: int, probe_x1: float, probe_x2: float, **settings: float
) -> Readout:
    main, bars = axes
    ellipses = tuple(Ellipse.read(settings, k) for k in range(classes))
    bayes = keep(main, _bayes_regions, ellipses, tuple(_each(settings, "weight", classes)))
    for k, ellipse in enumerate(ellipses):
        _ellipses.draw(main, ellipse, k, editing == k + 1)

    probe = [[probe_x1, probe_x2]]
    posteriors = bayes.predict_proba(probe)[0]
    plane_probe(main, probe_x1, probe_x2, (0, 15))
    bars.set_ylim(classes - 0.5, -0.5)
    keep(bars, pictures.bar_names, classes)
    pictures.posterior_bars(bars, posteriors)

    distances = [np.sqrt(density.squared_mahalanobis(probe)[0]) for density in bayes.classes]
    return Readout(
        {
            "error Pₑ": lambda: percent(bayes.error()),
            "decision at the probe": style.subscript("ω", int(posteriors.argmax())),
        },
        caption=f"Probe's distances Δ: {numbers(distances, 2)}\nPriors: {numbers(bayes.priors, 2)}",
        table=_confusion_table(bayes),
    )


def _bayes_regions(
    ax: Axes, ellipses: tuple[Ellipse, ...], weights: tuple[float, ...]
) -> BayesClassifier:
    priors = np.divide(weights, sum(weights))
    bayes = BayesClassifier([_ellipses.gaussian(ellipse) for ellipse in ellipses], priors)
    problem.in_the_plane(ax, problem.outlines(ax, bayes), bayes)
    return bayes


_SPECIES = ["Adelie", "Chinstrap", "Gentoo"]
_MEASURES = {
    "flipper length": ("flipper_length_mm", "mm", (165, 240)),
    "body mass": ("body_mass_g", "g", (2300, 6700)),
    "bill length": ("bill_length_mm", "mm", (29, 62)),
    "bill depth": ("bill_depth_mm", "mm", (12, 23)),
}


@cache
def _birds(across: str, up: str) -> tuple[Array, Indices]:
    penguins = load_dataset("penguins", [column for column, _, _ in _MEASURES.values()])
    columns = [list(_MEASURES).index(name) for name in (across, up)]
    return penguins.X[:, columns], np.searchsorted(_SPECIES, penguins.y)


def _measured(ax: Axes, across: str, up: str) -> None:
    plane.points(ax, *_birds(across, up), size=5.5)


def _fitted(ax: Axes, across: str, up: str) -> list[Gaussian]:
    X, y = _birds(across, up)
    densities = [Gaussian(*kernels.mean_and_covariance(X[y == k])) for k in range(3)]
    for k, density in enumerate(densities):
        plane.ellipse(ax, density, k)
    pictures.name_clouds(ax, X, densities, _SPECIES)
    return densities


@lab(
    "Three penguins",
    description=(
        "Penguins of three species plotted by two measurements, each species with the ellipse of "
        "its fitted Gaussian. The regions of the Bayes rule are tinted, and the birds that it "
        "misnames are crossed."
    ),
    controls=lambda: {
        "across": choice("across", list(_MEASURES)),
        "up": choice("up", list(_MEASURES), "body mass"),
        "prior": slider("P(Chinstrap)", 0.2, 0.01, 0.99, 0.01),
    },
    presets={
        "Flipper and mass": {},
        "Flipper and bill": {"up": "bill length"},
        "Bill shape": {"across": "bill depth", "up": "bill length"},
        "Chinstrap colony": {"up": "bill length", "prior": 0.9},
    },
    size=(640, 470),
)
def three_penguins(ax: Axes, across: str, up: str, prior: float) -> Readout:
    (_, x_unit, xlim), (_, y_unit, ylim) = _MEASURES[across], _MEASURES[up]
    ax.set(xlim=xlim, ylim=ylim, xlabel=f"{across} ({x_unit})", ylabel=f"{up} ({y_unit})")
    keep(ax, _measured, across, up)
    if across == up:
        raise ImpossibleSetting(
            "One measurement taken twice puts every bird on a line, so the ellipses have no "
            "width. Choose two different measurements."
        )
    X, y = _birds(across, up)
    adelies, _, gentoos = counts = np.bincount(y)
    rest = (1 - prior) / (adelies + gentoos)
    bayes = BayesClassifier(keep(ax, _fitted, across, up), [rest * adelies, prior, rest * gentoos])
    problem.in_the_plane(ax, problem.outlines(ax, bayes), None)
    decisions = bayes.predict(X)
    plane.mistakes(ax, X[decisions != y], size=5)

    tally = [[str(n) for n in np.bincount(decisions[y == k], minlength=3)] for k in range(3)]
    return Readout(
        {
            "birds misnamed": f"{(decisions != y).sum()} of {counts.sum()}",
            "error Pₑ of the model": lambda: percent(bayes.error()),
        },
        caption=f"Crosses mark the misnamed birds. Priors: {numbers(bayes.priors, 2)}",
        table=Table("birds: row = truth, column = decision", _SPECIES, _SPECIES, tally),
    )
