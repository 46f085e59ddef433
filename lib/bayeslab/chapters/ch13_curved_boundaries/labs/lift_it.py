"""A third feature lifts the points off the floor, where a flat boundary can part them."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch13_curved_boundaries.error_grid import ErrorGrid
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.live import Readout, choice, keep, lab, slider
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, plane, style
from bayeslab.plots.contours import Grid
from bayeslab.plots.wording import number, percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.densities import Mixture
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.sampling import training_set

_REACH, _TILT = 2.8, np.radians(10)
_PRODUCT, _SQUARES, _BUMP = "x₁x₂", "x₁² + x₂²", "bump"
# Each feature, and the range of it that the box holds.
_FEATURES: dict[str, tuple[Callable[[Array], Array], tuple[float, float]]] = {
    _PRODUCT: (lambda X: X[:, 0] * X[:, 1], (-4, 4)),
    _SQUARES: (lambda X: (X**2).sum(axis=1), (-0.5, 10)),
    _BUMP: (lambda X: np.exp(-(X**2).sum(axis=1) / 2), (-0.05, 1.05)),
}
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_EDGES = np.array([(a, b) for a, b in combinations(_CORNERS, 2) if (a != b).sum() == 1])


@cache
def _problem(classes: str) -> tuple[BayesClassifier, Array, Indices]:
    truth = BayesClassifier([Gaussian([0, 0], s**2 * np.eye(2)) for s in (0.4, 1.2)])
    if classes == "XOR":
        pairs = [[(-1, 1), (1, -1)], [(1, 1), (-1, -1)]]
        truth = BayesClassifier([Mixture([Gaussian(m, np.eye(2) / 4) for m in p]) for p in pairs])
    return truth, *training_set(truth, 80, 33)


@cache
def _exact(classes: str) -> tuple[ErrorGrid, float]:
    truth = _problem(classes)[0]
    return ErrorGrid(truth, 6, 600), truth.error()


def _lifted(X: Array, feature: str, lift: float) -> Array:
    return np.column_stack([X, lift * _FEATURES[feature][0](X)])


@lru_cache(maxsize=4)
def _fitted(classes: str, feature: str, lift: float) -> LogisticRegression:
    _, X, y = _problem(classes)
    return LogisticRegression(alpha=0.1, penalize_intercept=True).fit(_lifted(X, feature, lift), y)


def _seen(cube: Array, turn: float) -> Array:
    """Give points of the cube [−1, 1]³ on the page, as two rows."""
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    x, y, z = cube.T
    return np.array([cos * x + sin * y, np.cos(_TILT) * z + np.sin(_TILT) * (cos * y - sin * x)])


def _section(normal: Array, offset: float, turn: float) -> Array:
    """Give the polygon in which a plane cuts the cube, on the page."""
    first, second = (_EDGES @ normal + offset).T
    cut = (first > 0) != (second > 0)
    shares = (first[cut] / (first[cut] - second[cut]))[:, None]
    x, y = corners = _seen(_EDGES[cut, 0] * (1 - shares) + _EDGES[cut, 1] * shares, turn)
    return corners[:, np.argsort(np.arctan2(y - y.mean(), x - x.mean()))] if cut.any() else corners


def _box(ax: Axes, turn: float) -> None:
    strokes = np.concatenate([_EDGES, np.full((12, 1, 3), np.nan)], axis=1).reshape(-1, 3)
    marks.curve(ax, *_seen(strokes, turn), color="#cccccc", linewidth=1, zorder=1)
    for name, place in [("x₁", (0, -1.1, -1.1)), ("x₂", (1.1, 0, -1.1)), ("z", (-1.1, -1.1, 0))]:
        x, y = _seen(np.array(place), turn)
        marks.label(ax, x, y, name)


def _bayes(ax: Axes, classes: str) -> None:
    plane.boundaries(ax, plane.outlines(ax, _problem(classes)[0].scores), **style.REFERENCE)


def _panels(figure: Figure) -> Any:
    flat, space = figure.subplots(1, 2, width_ratios=[1, 1.2])
    plane_panel(flat, (-_REACH, _REACH), (-_REACH, _REACH)).set_title("as measured")
    space.set(xlim=(-1.65, 1.65), ylim=(-1.5, 1.4), aspect="equal", title="lifted by z")
    space.set_axis_off()
    return flat, space


@lab(
    "Lift it",
    presets={
        "Flat": {},
        "Lifted": {"lift": 1.0},
        "Wrong feature": {"lift": 1.0, "feature": _SQUARES},
        "Bowl": {"lift": 1.0, "feature": _SQUARES, "classes": "same centre"},
        "Bump": {"lift": 1.0, "feature": _BUMP, "classes": "same centre"},
    },
    panels=_panels,
    size=(700, 380),
    repeatable=True,
    reuse_axes=True,
)
def lift_it(
    axes: Any,
    lift: float = slider("lift", 0.0, 0, 1, 0.01),
    turn: int = slider("turn the box, °", 25, 0, 90),
    feature: str = choice("z = lift ×", list(_FEATURES)),
    classes: str = choice("classes", ["XOR", "same centre"]),
) -> Readout:
    """On the left, points of two classes, the fitted boundary and the dashed Bayes boundary. On the
    right, the same points in a box, raised by a third feature z, with the fitted plane. The curve
    on that plane is the boundary on the left, raised in the same way.
    """
    (flat, space), (_, X, y) = axes, _problem(classes)
    model, (low, high) = _fitted(classes, feature, lift), _FEATURES[feature][1]
    centre, half = np.array([0, 0, (low + high) / 2]), np.array([_REACH, _REACH, (high - low) / 2])

    def score(points: Array) -> Array:
        return _lifted(points, feature, lift) @ model.coef_ + model.intercept_

    def in_cube(points: Array) -> Array:
        return (_lifted(points, feature, lift) - centre) / half

    found = plane.outlines(flat, lambda points: np.outer(score(points), [0, 1]))
    plane.regions(flat, found)
    plane.boundaries(flat, found)
    keep(flat, _bayes, classes)
    plane.points(flat, X, y, 6)

    keep(space, _box, turn)
    plane.points(space, _seen(in_cube(X), turn).T, y, 6)
    cut = _section(model.coef_ * half, model.coef_ @ centre + model.intercept_, turn)
    if cut.size:
        look = {"facecolor": (style.GREY, 0.22), "edgecolor": style.GREY, "linewidth": 1}
        marks.shape(space, marks.polygon(*cut), gid=style.ANSWER, zorder=2, **look)
    grid = Grid(flat.get_xlim(), flat.get_ylim(), 72)
    for ring in grid.above(score(grid.points), [0])[0].to_polygons():
        curve = in_cube(np.asarray(ring))
        curve[(np.abs(curve) > 1).any(axis=1)] = np.nan
        marks.curve(space, *_seen(curve, turn), gid=style.ANSWER, zorder=5, **style.BOUNDARY)

    def true_error() -> str:
        exact = _exact(classes)[0]
        return percent(exact.error(score(exact.points)), 1)

    return Readout(
        {
            "training error": percent(((score(X) > 0) != y).mean(), 1),
            "true error": true_error,
            "Bayes error": lambda: percent(_exact(classes)[1], 1),
            "weight of z": number(model.coef_[2], 2),
        },
        caption="The grey plane and the black curve are one boundary. Dashed: Bayes.",
    )
