"""The street of a support vector machine: its edges, where the score is ±1, and support vectors.

A scikit-learn model is known by the name of its class, so that scikit-learn is not imported.
"""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.path import Path

from bayeslab.numerics.checks import Array
from bayeslab.plots import line, marks, style
from bayeslab.plots.contours import Grid, grid_over
from bayeslab.theory.any_rule import as_rule

EDGE: dict[str, Any] = {"color": style.INK, "linewidth": 1.2, "linestyle": (0, (1, 1.6))}
RING: dict[str, Any] = {"linestyle": "none", "marker": "o", "mfc": "none", "mec": style.INK}
_MACHINES = {"SVC", "NuSVC", "LinearSVC"}
_CROWD = 150
_ON_THE_EDGE = 1.002  # scikit-learn's fit stops once the margins are right to about 0.001


def edges(ax: Axes, grid: Grid, scores: Array) -> None:
    """Draw the curves on which the score, given at the grid's points, is −1 or +1."""
    path = Path.make_compound_path(*(grid.above(sign * scores, [1])[0] for sign in (-1, 1)))
    if len(path):
        marks.shape(ax, path, fill=False, zorder=3, gid=style.ANSWER, label="edges", **EDGE)


def rings(ax: Axes, places: Array, size: float = 7, **look: Any) -> Artist:
    """Ring points that were drawn at this size. A crowd gets fine rings, or it would be a blot."""
    usual = {"ms": 1.5 * size + 3.5, "mew": 1, "zorder": 4.5, "gid": style.ANSWER, "label": "rings"}
    if len(places) > _CROWD:
        usual |= {"ms": size + 3, "mew": 0.3}
    return marks.curve(ax, places[:, 0], places[:, 1], **{**RING, **usual, **look})


def of_model(
    ax: Axes, rule: Any, X: Any, y: Any, places: Any, size: float, dim: int
) -> dict[str, Artist]:
    """Draw the street, if the rule is a fitted machine's, and give the entries for a legend.

    The points X, of the classes y, were drawn at `places`. Either may be None.
    """
    before, machine = _taken_apart(getattr(rule, "source", None))
    if machine is None:
        return {}
    key, two = {}, len(machine.classes_) == 2
    if two:  # with more classes there are several machines, and no one street
        if dim == 1:
            _edges_on_a_line(ax, rule)
        else:
            edges(ax, grid := grid_over(ax, 120), rule.ranking(grid.points))
        key["score ±1"] = marks.curve(ax, [], [], gid=style.ANSWER, **EDGE)

    near = None
    if two and X is not None and y is not None:
        near = (2 * y - 1) * rule.ranking(X) <= _ON_THE_EDGE
    if _was_fitted_to(X, rule, machine):
        listed = np.isin(np.arange(len(X)), machine.support_)
        if near is not None and machine.kernel == "linear":
            listed |= near  # of several points on a straight edge, a fit may list only some
        key["support vectors"] = rings(ax, places[listed], size)
    elif (own := _as_measured(rule, before, machine, dim)) is not None:
        own = own if dim == 2 else np.column_stack([own, np.zeros(len(own))])
        key["support vectors"] = rings(ax, own, size)
    elif near is not None:  # these are the support vectors only if X is the training set
        key["margin ≤ 1"] = rings(ax, places[near], size)
    return key


def _taken_apart(model: Any) -> tuple[list[Any], Any]:
    """Give the steps of a pipeline before its machine, and the machine or None."""
    model = getattr(model, "best_estimator_", model)
    if hasattr(model, "named_steps"):
        *first, last = (step for _, step in model.steps)
        before, machine = _taken_apart(last)
        return [step for step in first if step not in (None, "passthrough")] + before, machine
    kinds = {kind.__name__ for kind in type(model).__mro__ if "sklearn.svm" in kind.__module__}
    return [], model if kinds & _MACHINES else None


def _edges_on_a_line(ax: Axes, rule: Any) -> None:
    x = line.x_values(ax, 4000)
    sides = np.digitize(rule.ranking(x[:, None]), [-1, 1])
    turns = np.flatnonzero(np.diff(sides))
    marks.uprights(ax, (x[turns] + x[turns + 1]) / 2, gid=style.ANSWER, label="edges", **EDGE)


def _stored(machine: Any) -> Array:
    """Give the support vectors as the machine got them. Some machines keep none."""
    kept: Any = getattr(machine, "support_vectors_", [])
    return np.asarray(kept.toarray() if hasattr(kept, "toarray") else kept)


def _are_its_vectors(X: Array, rule: Any, machine: Any) -> bool:
    """Do these points, sent through the whole pipeline, score as the stored vectors do?"""
    return np.allclose(rule.ranking(X), as_rule(machine).ranking(_stored(machine)))


def _was_fitted_to(X: Any, rule: Any, machine: Any) -> bool:
    if X is None or not _stored(machine).size or len(X) != machine.shape_fit_[0]:
        return False
    return _are_its_vectors(X[machine.support_], rule, machine)


def _as_measured(rule: Any, before: list[Any], machine: Any, dim: int) -> Array | None:
    """Take the stored vectors back through the pipeline, if each step can be undone."""
    vectors = _stored(machine)
    undoable = all(hasattr(step, "inverse_transform") for step in before)
    if not (vectors.size and undoable and vectors.shape[1] == dim):
        return None
    for step in reversed(before):
        vectors = np.asarray(step.inverse_transform(vectors))
    return vectors if _are_its_vectors(vectors, rule, machine) else None
