"""A network's training, step by step, beside the truth that it is trying to learn."""

from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit as sigmoid

from bayeslab import kernels
from bayeslab.chapters.ch17_neural_network import training, truths
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.live import Readout, Stepper, Table, choice, handle, keep, lab, slider
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, probability, style
from bayeslab.plots.contours import Grid, grid_over, region_outlines
from bayeslab.plots.wording import number, percent

STEPS = 100  # few enough that a whole run fits in one frame
_REACH, _CELLS, _TOP = 3, 44, 1.3
_MEASURED = (*range(0, 40, 5), *range(40, STEPS, 10))  # the steps on the chart of the losses
_ACROSS = np.linspace(-_REACH, _REACH, 121)
_TRAINING: dict[str, Any] = {"color": style.dark(2), "linestyle": style.dashes(2)}
_TRUE: dict[str, Any] = {"color": style.INK}
_BOUNDARY: dict[str, Any] = style.BOUNDARY | {"gid": style.ANSWER, "zorder": 3, "fill": False}
_UNIT: dict[str, Any] = {"color": style.dark(3), "linewidth": 1.1, "zorder": 2}
_MOST_DRAWN = 300
# The number of training points, and how many of them each step uses.
_DATA = {
    "80, all in each step": (80, None),
    "80, batches of 20": (80, 20),
    "2000, batches of 200": (2000, 200),
}
_END = {"step": STEPS}
_WIDE = _END | {"units": 12, "alpha": 0.0}


class Recipe(NamedTuple):
    """This is all that a training run depends on."""

    classes: str = "XOR"
    n: int = 80
    sample: int = 28
    units: int = 4
    start: int = 1
    size: float = 0.5
    alpha: float = 0.1
    rate: float = 1.0
    batch: int | None = None

    @property
    def points(self) -> tuple[Array, Array]:
        return truths.sample(self.classes, self.n, self.sample)


@lru_cache(maxsize=64)
def run(recipe: Recipe) -> list[training.Network]:
    start = training.random_start(recipe.units, recipe.start, recipe.size)
    return training.descend(start, *recipe.points, recipe.alpha, recipe.rate, STEPS, recipe.batch)


@lru_cache(maxsize=4096)
def losses(recipe: Recipe, step: int) -> tuple[float, float]:
    """Give the training loss, as a mean and without the penalty, and the true loss."""
    score, (X, t) = partial(training.scores, run(recipe)[step]), recipe.points
    mean = training.cross_entropy(score(X.astype(np.float32)), t).mean()
    return float(mean), truths.true_loss(score, recipe.classes)


def _panels(figure: Figure) -> Any:
    axes = figure.subplot_mosaic("ab;ac", width_ratios=[1.5, 1])
    plane_panel(axes["a"], (-_REACH, _REACH), (-_REACH, _REACH))
    axes["b"].set(xlim=(-2, STEPS + 2), ylim=(0, _TOP), yticks=[0, 0.5, 1])
    axes["b"].set(xlabel="step", ylabel="mean loss")
    axes["c"].set(xlim=(-_REACH, _REACH), ylim=(-0.05, 1.42), yticks=[0, 0.5, 1])
    axes["c"].set(xlabel="x₁, on the dotted line", ylabel="P(ω₂ | x)")
    return axes["a"], axes["b"], axes["c"]


@cache
def _bayes_outlines(classes: str) -> plane.Outlines:
    grid = Grid((-_REACH, _REACH), (-_REACH, _REACH), 71)
    return region_outlines(grid, truths.TRUTHS[classes].scores)


def _backdrop(ax: Axes, classes: str, n: int, sample: int) -> None:
    plane.boundaries(ax, _bayes_outlines(classes), gid=None, **style.REFERENCE)
    X, t = (each[:_MOST_DRAWN] for each in truths.sample(classes, n, sample))
    plane.points(ax, X[:, 1:], t, 6 if n < _MOST_DRAWN else 4, mew=0.3)


def _unit_lines(ax: Axes, network: training.Network) -> None:
    """Draw each line v_jᵀx = 0. The penalty can switch a unit off, and then its line is faint."""
    V, w = network
    for faint in (False, True):
        drawn = V[((np.abs(w[1:]) < 0.1) == faint) & V[:, 1:].any(axis=1)]
        v0, v1, v2 = (drawn / np.hypot(drawn[:, 1:2], drawn[:, 2:])).T
        along = np.array([[-2 * _REACH], [2 * _REACH], [np.nan]])  # a gap after each line
        x, y = (-v0 * v1 - along * v2).T.ravel(), (-v0 * v2 + along * v1).T.ravel()
        look = _UNIT | {"alpha": 0.25 if faint else 1, "label": f"units {'off' if faint else 'on'}"}
        marks.curve(ax, x, y, gid=style.ANSWER, **look)


def _loss_key(ax: Axes, classes: str) -> None:
    marks.curve(ax, ax.get_xlim(), [truths.least(classes)[1]] * 2, **style.REFERENCE)
    marks.legend(ax, {"true": _TRUE, "training": _TRAINING}, (0.06, 1.04))
    marks.legend(ax, {"Bayes": style.REFERENCE}, (0.56, 1.04))


def _along(height: float) -> Array:
    return np.column_stack([_ACROSS, np.full_like(_ACROSS, height)])


def _true_posterior(ax: Axes, classes: str, height: float) -> None:
    posterior = sigmoid(truths.log_odds(classes, _along(height)))
    marks.curve(ax, _ACROSS, posterior, label="posterior", **style.REFERENCE)
    marks.legend(ax, {"network": _TRUE, "true posterior": style.REFERENCE}, (0.03, 1.06))


@lab(
    "Watch it learn",
    presets={
        "Trained": _END,
        "Untrained": {},
        "Ring": _END | {"classes": "ring"},
        "Arches": _END | {"classes": "arches"},
        "Mini-batches": _END | {"data": "80, batches of 20"},
        "Smaller steps": _END | {"data": "80, batches of 20", "rate": 0.3},
        "All zero": _END | {"size": 0.0},
        "Good start": _END | {"units": 2, "start": 9},
        "Local minimum": _END | {"units": 2},
        "Overfitting": _WIDE,
        "Stopped early": _WIDE | {"step": 20},
        "Weight decay": _WIDE | {"alpha": 0.3},
        "Much data": _END | {"units": 8, "data": "2000, batches of 200", "rate": 0.5},
    },
    panels=_panels,
    size=(700, 420),
    hidden=lambda settings: ["height"],
    repeatable=True,
    reuse_axes=True,
)
def watch_it_learn(
    axes: Any,
    step: int = Stepper("step", STEPS, 0, 120),
    units: int = slider("hidden units", 4, 1, 12),
    start: int = slider("start number", 1, 1, 20),
    size: float = slider("starting size", 0.5, 0, 5, 0.5),
    alpha: float = slider("penalty α", 0.1, 0, 3, 0.1),
    rate: float = slider("learning rate η", 1.0, 0.1, 3, 0.1),
    sample: int = slider("sample number", 28, 1, 50),
    data: str = choice("points", list(_DATA)),
    classes: str = choice("classes", ["XOR", "ring", "arches"]),
    height: float = slider("dotted line's x₂", 0.5, -2.5, 2.5, 0.1),
) -> Readout:
    """On the left, the training points, a thin line for each hidden unit, the network's boundary
    and the dashed Bayes boundary. On the right, the training loss and the true loss up to this
    step, and the network's output beside the true posterior along a line that can be dragged.
    """
    (left, chart, cut), (n, batch) = axes, _DATA[data]
    recipe = Recipe(classes, n, sample, units, start, size, alpha, rate, batch)
    network = run(recipe)[step]
    score = partial(training.scores, network)

    grid = grid_over(left, _CELLS)
    on_grid = score(kernels.with_ones(grid.points))
    probability.bands(left, lambda _: on_grid, _CELLS)
    marks.shape(left, grid.above(on_grid, [0])[0], **_BOUNDARY)
    _unit_lines(left, network)
    keep(left, _backdrop, classes, n, sample)
    marks.curve(left, [-_REACH, _REACH], [height] * 2, **style.PROBE | {"color": style.INK})
    handle(left, 2.75, height, "dotted line", lambda _, y: {"height": y}, "y")

    steps = [*(each for each in _MEASURED if each < step), step]
    history = np.array([losses(recipe, each) for each in steps])
    keep(chart, _loss_key, classes)
    for heights, pen in zip(history.T, (_TRAINING, _TRUE), strict=True):
        marks.curve(chart, steps, heights, gid=style.ANSWER, **pen)
        marks.spot(chart, step, heights[-1], "", marker="o", color=pen["color"], gid=style.ANSWER)

    keep(cut, _true_posterior, classes, height)
    output = sigmoid(score(kernels.with_ones(_along(height))))
    marks.curve(cut, _ACROSS, output, label="output", gid=style.ANSWER, **_TRUE)

    X, t = recipe.points
    mistakes = float(np.mean((score(X.astype(np.float32)) > 0) != t))
    errors = mistakes, truths.true_error(score, classes), truths.least(classes)[0]
    means = *history[-1], truths.least(classes)[1]
    cells = [[percent(e, 1), number(loss, 2)] for e, loss in zip(errors, means, strict=True)]
    caption = "Each thin line is a hidden unit, faint if its output weight is near 0."
    if n > _MOST_DRAWN:
        caption += f" Only {_MOST_DRAWN} of the points are drawn."
    table = Table("", ["training", "true", "Bayes"], ["error", "mean loss"], cells)
    return Readout(caption=caption, table=table)
