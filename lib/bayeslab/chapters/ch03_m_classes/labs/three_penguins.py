"""The lab “Three penguins”."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes

from bayeslab import kernels
from bayeslab.data.bundled import load_dataset
from bayeslab.live import ImpossibleSetting, Readout, Table, choice, keep, lab, slider
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import plane, problem
from bayeslab.plots.classes import name_clouds
from bayeslab.plots.wording import numbers, percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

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
    name_clouds(ax, X, densities, _SPECIES)
    return densities


@lab(
    "Three penguins",
    presets={
        "Flipper and mass": {},
        "Flipper and bill": {"up": "bill length"},
        "Bill shape": {"across": "bill depth", "up": "bill length"},
        "Chinstrap colony": {"up": "bill length", "prior": 0.9},
    },
    size=(640, 470),
    repeatable=True,
    reuse_axes=True,
)
def three_penguins(
    ax: Axes,
    across: str = choice("across", list(_MEASURES)),
    up: str = choice("up", list(_MEASURES), "body mass"),
    prior: float = slider("P(Chinstrap)", 0.2, 0.01, 0.99, 0.01),
) -> Readout:
    """Penguins of three species plotted by two measurements, each species with the ellipse of its
    fitted Gaussian. The regions of the Bayes rule are tinted, and a cross marks each
    misclassified bird.
    """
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

    table = [[str(n) for n in np.bincount(decisions[y == k], minlength=3)] for k in range(3)]
    return Readout(
        {
            "birds misnamed": f"{(decisions != y).sum()} of {counts.sum()}",
            "error Pₑ of the model": lambda: percent(bayes.error()),
        },
        caption=f"Crosses mark the misclassified birds. Priors: {numbers(bayes.priors, 2)}",
        table=Table("birds: row = truth, column = decision", _SPECIES, _SPECIES, table),
    )
