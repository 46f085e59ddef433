"""LDA against QDA, on points from known Gaussians."""

from functools import cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.lab_parts.ellipses import Ellipse, gaussian
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.learning.lda import LDA
from bayeslab.learning.learning_curves import learning_curve
from bayeslab.learning.qda import QDA
from bayeslab.live import Readout, Table, choice, handle, keep, lab, slider
from bayeslab.numerics.checks import Array
from bayeslab.plots import learning_curve as curves
from bayeslab.plots import marks, plane, problem, style, two_models
from bayeslab.plots.wording import percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.sampling import training_set

_ANGLES = {"the same": (60, 60), "a little different": (85, 35), "very different": (90, 0)}
_SIZES = (8, 16, 32, 64, 128, 256)
_REPEATS = 16
_NAMES_AT = [(-3.2, 2.2), (4.6, 1.4)]


@cache
def _truth(shapes: str) -> BayesClassifier:
    pairs = zip((-1.1, 1.1), _ANGLES[shapes], strict=True)
    return BayesClassifier([gaussian(Ellipse(x, 0, 1.6, 0.75, angle)) for x, angle in pairs])


@cache
def _bayes_error(shapes: str) -> float:
    return _truth(shapes).error()


@cache
def _mean_errors(shapes: str) -> dict[str, Array]:
    models = {"LDA": LDA(), "QDA": QDA()}
    return {k: learning_curve(m, _truth(shapes), _SIZES, _REPEATS)[0] for k, m in models.items()}


def _panels(figure: Figure) -> Any:
    axes = figure.subplot_mosaic("LQ;CC", height_ratios=[1.2, 1])
    for key, title in [("L", "LDA"), ("Q", "QDA")]:
        plane_panel(axes[key], (-5.5, 5.5), (-4, 4))
        axes[key].set(title=title, xticks=[], yticks=[], xlabel="", ylabel="")
    curves.panel(axes["C"], (7, 290), _SIZES, top=0.3).set(ylabel="true error")
    return axes["L"], axes["Q"], axes["C"]


def _true_classes(ax: Axes, shapes: str) -> None:
    plane.true_classes(ax, _truth(shapes))
    for k, place in enumerate(_NAMES_AT):
        marks.label(ax, *place, style.subscript("ω", k), color=style.dark(k))
    plane.boundaries(ax, plane.outlines(ax, _truth(shapes).scores), gid=None, **style.REFERENCE)


def _learning_curves(ax: Axes, shapes: str) -> None:
    curves.bayes_level(ax, _bayes_error(shapes))
    two_models.curves(ax, _SIZES, _mean_errors(shapes))


@lab(
    "LDA or QDA?",
    presets={
        "Few points": {},
        "Many points": {"n": 256},
        "Same shapes": {"n": 32, "shapes": "the same"},
        "Very different": {"n": 32, "shapes": "very different"},
    },
    panels=_panels,
    size=(640, 500),
    repeatable=True,
    reuse_axes=True,
)
def lda_or_qda(
    axes: Any,
    n: int = slider("points n", 12, _SIZES[0], _SIZES[-1], 2),
    sample: int = slider("sample number", 1, 1, 50),
    shapes: str = choice("true shapes", list(_ANGLES), "a little different"),
) -> Readout:
    """Above, LDA's line and QDA's curve, fitted to the same points, each with its true error
    shaded, the true ellipses thin and the Bayes boundary dashed. Below, the average true error of
    each against the number of training points, with a mark for this sample.
    """
    *planes, below = axes
    truth = _truth(shapes)
    X, y = training_set(truth, n, sample)
    models = {"LDA": LDA().fit(X, y), "QDA": QDA().fit(X, y)}
    for ax, model in zip(planes, models.values(), strict=True):
        problem.in_the_plane(ax, plane.outlines(ax, model.scores, 56), truth)
        keep(ax, _true_classes, shapes)
        plane.points(ax, X, y, size=7 if n <= 64 else 3.5, mew=0.6 if n <= 64 else 0)

    errors = {name: model.error(truth) for name, model in models.items()}
    floor = _bayes_error(shapes) - 0.03
    below.set_ylim(floor, floor + 0.19)
    keep(below, _learning_curves, shapes)
    marks.uprights(below, n, **style.PROBE)
    two_models.dots(below, n, errors)
    handle(below, n, floor + 0.007, "points n", lambda x, y: {"n": x}, "x", style.GREY)

    cells = [[percent(1 - m.score(X, y), 1), percent(errors[name])] for name, m in models.items()]
    return Readout(
        {
            "better on this sample": min(errors, key=errors.__getitem__),
            "Bayes error": percent(_bayes_error(shapes)),
        },
        caption=(
            "Above: the true ellipses, Bayes dashed, and each fit's true error shaded.\n"
            f"Below: curves are the mean of {_REPEATS} samples, and marks are this sample."
        ),
        table=Table("", list(models), ["training error", "true error"], cells),
    )
