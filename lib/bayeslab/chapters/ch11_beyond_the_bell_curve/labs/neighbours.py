"""k nearest neighbours and Parzen windows, on mixtures whose Bayes error is known."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch11_beyond_the_bell_curve import local_votes
from bayeslab.chapters.ch11_beyond_the_bell_curve.own_points import own_points
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.live import Readout, choice, handle, is_dragged, keep, lab, slider
from bayeslab.numerics.checks import Array
from bayeslab.plots import learning_curve, marks, plane, style, two_models
from bayeslab.plots.wording import percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.densities import Mixture
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.sampling import training_set

_CENTRES = [[(-2, -1), (0, 1.5), (2, -1)], [(-2, 1), (0, -0.5), (2, 1)]]
TRUTH = BayesClassifier([Mixture([Gaussian(c, 0.4 * np.eye(2)) for c in own]) for own in _CENTRES])
_NEAREST, _PARZEN = "k nearest neighbours", "Parzen window"
_METHODS: dict[str, local_votes.Method] = {
    _NEAREST: local_votes.nearest,
    _PARZEN: local_votes.parzen,
}
# Both settings span two powers of ten, so one axis serves: h stands where k = h / _UNIT would.
_UNIT = 0.03
_TICKS = (1, 10 / 3, 10, 100 / 3, 100)
_LOOKS = dict(zip(["true", "training"], two_models.LOOKS, strict=True))

_sample = lru_cache(maxsize=4)(lambda n, seed: training_set(TRUTH, n, seed))
_bayes_error = cache(TRUTH.error)


@lru_cache(maxsize=8)
def _curves(method: str, n: int, seed: int) -> tuple[Array, dict[str, Array]]:
    nearest = method == _NEAREST
    places: Any = np.arange(1, 100, 2) if nearest else np.geomspace(1, 100, 15)
    given = _METHODS[method], (places.clip(max=n) if nearest else _UNIT * places).tolist()
    return places, {
        "true": local_votes.true_errors(*given, *_sample(n, seed), TRUTH, 12),
        "training": local_votes.training_errors(*given, *_sample(n, seed)),
    }


@lru_cache(maxsize=32)
def _true_error(method: str, value: float, n: int, seed: int) -> float:
    return local_votes.true_errors(_METHODS[method], [value], *_sample(n, seed), TRUTH, 16)[0]


def _panels(figure: Figure) -> Any:
    left, right = figure.subplots(1, 2, width_ratios=[1.35, 1])
    plane_panel(left, (-4, 4), (-3.6, 4)).set(xticks=[], yticks=[])
    learning_curve.panel(right, (0.85, 118), [], top=0.43).set(title="error")
    right.set_xlabel(" ", labelpad=22)  # room for the ticks, which change with the method
    return left, right


def _points(ax: Axes, n: int, seed: int) -> None:
    plane.boundaries(ax, plane.outlines(ax, TRUTH.scores), gid=None, **style.REFERENCE)
    plane.points(ax, *_sample(n, seed), size={50: 7, 200: 5.5}.get(n, 4.5), mew=0.4)


def _errors(ax: Axes, method: str, n: int, seed: int) -> None:
    marks.curve(ax, ax.get_xlim(), [_bayes_error()] * 2, **style.REFERENCE)
    marks.label(ax, 118, _bayes_error(), "Bayes", (0, -10), ha="right", color=style.GREY)
    places, errors = _curves(method, n, seed)
    for name, look in _LOOKS.items():
        marks.curve(ax, places, errors[name], gid=style.ANSWER, **look | {"marker": ""})
    marks.legend(ax, _LOOKS, (0.03, 0.85))
    leaves = np.flatnonzero(errors["true"] > ax.get_ylim()[1])[:1]
    marks.beyond(ax, places[leaves], errors["true"][leaves], gid=style.ANSWER)
    nearest = method == _NEAREST
    for tick in (1, 3, 10, 30, 100) if nearest else _TICKS:
        marks.curve(ax, [tick, tick], [0, 0.008], color=style.GREY, linewidth=0.8)
        marks.label(ax, tick, 0, f"{tick if nearest else _UNIT * tick:g}", (0, -12), size=11)
    marks.label(ax, 10, 0, "neighbours k" if nearest else "window width h", (0, -29))


@lab(
    "Neighbours",
    presets={
        "Nine neighbours": {},
        "One neighbour": {"k": 1},
        "Too many": {"k": 65},
        "Parzen window": {"method": _PARZEN},
        "More data": {"k": 21, "n": 400},
    },
    panels=_panels,
    size=(700, 400),
    hidden=lambda settings: ["width" if settings["method"] == _NEAREST else "k"],
    repeatable=True,
    reuse_axes=True,
    variant=own_points,
)
def neighbours(
    axes: Any,
    k: int = slider("neighbours k", 9, 1, 99, 2),
    width: float = slider("window width h", 0.4, 0.03, 3, 0.01),
    method: str = choice("method", list(_METHODS)),
    n: int = choice("points n", [50, 200, 400], 200),
    sample: int = slider("sample number", 1, 1, 50),
) -> Readout:
    """On the left, training points from two classes of three clusters each, with the regions of k
    nearest neighbours or of a Parzen window, and the Bayes boundary dashed. On the right, training
    error and true error against k or the width, beside the Bayes error.
    """
    left, right = axes
    nearest, (X, y) = method == _NEAREST, _sample(n, sample)
    value = min(k, n) if nearest else width

    def scores(at: Array) -> Array:
        # A tied vote goes to ω₁.
        return local_votes.leads(_METHODS[method], [value], X, y, at) * [0, 1] + [1e-9, 0]

    found = plane.outlines(left, scores, 56 if is_dragged(left) else 90 if n <= 200 else 64)
    plane.regions(left, found)
    plane.boundaries(left, found, linewidth=1.4)
    keep(left, _points, n, sample)

    def move(x: float, _: float) -> dict[str, float]:
        return {"k": x} if nearest else {"width": _UNIT * x}

    place = k if nearest else width / _UNIT
    training = local_votes.training_errors(_METHODS[method], [value], X, y)[0]
    places, errors = _curves(method, n, sample)
    true = np.interp(np.log(place), np.log(places), errors["true"])
    keep(right, _errors, method, n, sample)
    marks.curve(right, [place, place], [0, 0.38], **style.PROBE)
    two_models.dots(right, place, {"true": float(true), "training": training})
    handle(right, place, 0.38, "k" if nearest else "h", move, "x", style.GREY)
    return Readout(
        {
            "training error": percent(training, 1),
            "true error": lambda: percent(_true_error(method, value, n, sample), 1),
            "Bayes error": percent(_bayes_error(), 1),
        },
        caption="Solid: the boundary learnt from these points. Dashed: Bayes."
        + (f" There are only {n} points, so all of them vote." if nearest and k > n else ""),
    )
