"""Degree and α against three errors, of which only the true one is beyond a learner's sight."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch13_curved_boundaries import polynomial
from bayeslab.chapters.ch13_curved_boundaries.error_grid import ErrorGrid
from bayeslab.lab_parts import clusters
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.live import Readout, Table, choice, keep, lab, log_slider, slider, toggle
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, probability, style
from bayeslab.plots.wording import given, percent

TRUTH = clusters.clustered(clusters.ARCHES, 0.16)
_POINTS, _DEGREES, _TOP = 80, range(1, 10), 0.42
_ALPHAS = (100, 10, 1, 0.1, 0.01, 0.001, 0.0001)  # falling, so that a tie goes to the firmer prior
_PENS: dict[str, dict[str, Any]] = {
    "training": {"color": style.dark(2), "linestyle": style.dashes(2), "marker": "v"},
    "cross-validated": {"color": style.dark(3), "linestyle": style.dashes(1), "marker": "s"},
    "true": {"color": style.INK, "linestyle": "-", "marker": "o"},
}


class _Trial(NamedTuple):
    fit: polynomial.Fit
    errors: tuple[float, float, float]  # in the order of _PENS


@cache
def _exact() -> tuple[ErrorGrid, float]:
    return ErrorGrid(TRUTH, 4, 250), TRUTH.error()


@lru_cache(maxsize=2)
def _sample(seed: int) -> tuple[Any, Any]:
    return TRUTH.sample(_POINTS, seed)


@lru_cache(maxsize=256)
def _trial(degree: int, alpha: float, sample: int) -> _Trial:
    (X, y), grid = _sample(sample), _exact()[0]
    Phi = polynomial.monomials(X, degree)
    fit = polynomial.fit(Phi, y, alpha)
    training = float(((Phi @ fit.weights > 0) != y).mean())
    true = grid.error(polynomial.over_square(fit.weights, degree, grid.axis).ravel()[grid.kept])
    return _Trial(fit, (training, polynomial.cross_validated_error(Phi, y, alpha, fit.w), true))


def _choices(degree: int, sample: int) -> list[list[str]]:
    trials = [_trial(degree, alpha, sample) for alpha in _ALPHAS]
    costs = [(each.errors[1], -each.fit.log_evidence, each.errors[2]) for each in trials]
    return [[given(_ALPHAS[i]), percent(trials[i].errors[2], 1)] for i in np.argmin(costs, axis=0)]


def _panels(figure: Figure, arrangement: Any) -> Any:
    (against, far), (left, right) = arrangement, figure.subplots(1, 2, width_ratios=[1.2, 1])
    reach = 9 if far else 3
    plane_panel(left, (-reach, reach), (-reach, reach))
    right.set(ylim=(-0.015, _TOP), yticks=np.arange(5) / 10, title="error", box_aspect=1.2)
    right.yaxis.set_major_formatter(lambda share, _: percent(share, 0))
    if against == "degree":
        right.set(xlim=(0.6, 9.4), xticks=_DEGREES, xlabel="degree")
    else:
        right.set(xlim=(-4.3, 2.3), xlabel="penalty α")
        right.set_xticks([-4, -2, 0, 2], ["0.0001", "0.01", "1", "100"])
    return left, right


def _backdrop(ax: Axes, sample: int) -> None:
    plane.boundaries(ax, plane.outlines(ax, TRUTH.scores), gid=None, **style.REFERENCE)
    plane.points(ax, *_sample(sample), 6 if ax.get_xlim()[1] < 5 else 3.5, mew=0.3)


def _key(ax: Axes) -> None:
    marks.curve(ax, ax.get_xlim(), [_exact()[1]] * 2, **style.REFERENCE)
    plain = {name: pen | {"marker": ""} for name, pen in _PENS.items()}
    marks.legend(ax, plain | {"Bayes": style.REFERENCE}, (0.14, 1))


@lab(
    "Too flexible",
    presets={
        "A line": {},
        "Cubic": {"degree": 3},
        "Degree 9": {"degree": 9},
        "Weak penalty": {"degree": 9, "against": "α"},
        "Firmer penalty": {"degree": 9, "alpha": 0.1, "against": "α"},
        "Far away": {"degree": 3, "alpha": 0.1, "far": True},
        "Far away, averaged": {"degree": 3, "alpha": 0.1, "far": True, "predictive": True},
    },
    panels=_panels,
    size=(700, 400),
    arrangement=lambda settings: [settings["against"], settings["far"]],
    repeatable=True,
    reuse_axes=True,
)
def too_flexible(
    axes: Any,
    degree: int = slider("degree", 1, _DEGREES[0], _DEGREES[-1]),
    alpha: float = log_slider("penalty α", 0.0001, (-4, 2), 0.1),
    sample: int = slider("sample number", 39, 1, 50),
    against: str = choice("error against", ["degree", "α"]),
    predictive: bool = toggle("Laplace predictive"),
    far: bool = toggle("zoom out"),
) -> Readout:
    """On the left, 80 points, a polynomial boundary fitted to them and the dashed Bayes boundary,
    tinted more deeply where the model is surer. On the right, the training, cross-validated and
    true error against the degree or against the penalty.
    """
    (left, right), (fit, errors) = axes, _trial(degree, alpha, sample)

    def log_odds(X: Array, averaged: bool = predictive) -> Array:
        Phi = polynomial.monomials(X, degree)
        return fit.predictive_log_odds(Phi) if averaged else Phi @ fit.weights

    probability.bands(left, log_odds, 64)
    plane.boundaries(left, plane.outlines(left, lambda X: np.outer(log_odds(X), [0, 1]), 64))
    keep(left, _backdrop, sample)

    if against == "degree":
        places, here = np.array(_DEGREES, dtype=float), float(degree)
        trials = [_trial(each, alpha, sample) for each in _DEGREES]
    else:
        places, here = np.log10(_ALPHAS), np.log10(alpha)
        trials = [_trial(degree, each, sample) for each in _ALPHAS]
    keep(right, _key)
    marks.curve(right, [here] * 2, [-1, 0.29], **style.PROBE)
    for i, (name, pen) in enumerate(_PENS.items()):
        look, heights = {**pen, "gid": style.ANSWER}, [each.errors[i] for each in trials]
        marks.curve(right, places, heights, **look | {"marker": ""})
        marks.beyond(right, places, heights, color=pen["color"], gid=style.ANSWER)
        marks.spot(right, here, errors[i], "", ms=8, mec="white", label=name, **look)

    numbers = {f"{name} error": percent(e, 1) for name, e in zip(_PENS, errors, strict=True)}
    rows, columns = ["cross-validation", "the evidence", "the truth"], ["α", "true error"]
    table = Table("α chosen by", rows, columns, lambda: _choices(degree, sample))
    return Readout(
        numbers | {"Bayes error": percent(_exact()[1], 1)},
        caption=probability.KEY,
        table=table if against == "α" else None,
    )
