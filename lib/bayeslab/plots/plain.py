"""The course's pictures as plain matplotlib, for homework and papers."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from bayeslab.numerics.by_name import check_places
from bayeslab.numerics.checks import Array, Indices, as_points
from bayeslab.numerics.density import Density
from bayeslab.numerics.labels import as_decisions, as_labels
from bayeslab.plots import cases, classes, lattice, line, marks, plane, problem, street, style
from bayeslab.plots.wording import distinct_names
from bayeslab.theory import summary
from bayeslab.theory.any_rule import as_rule
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.from_scipy import as_densities
from bayeslab.theory.scoring import Rule


class _Drawn(NamedTuple):
    """This says where the points were drawn, at what size, and what the legend must list."""

    places: Array | None
    size: float
    key: dict[str, Artist]


def plot(
    thing: Any,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    under: BayesClassifier | None = None,
    ax: Axes | None = None,
    hide_answer: bool = False,
) -> Axes:
    """Draw a `BayesClassifier`, a rule, a fitted model, a function of X or one density.

    X and y add points, with a cross on each mistake. `under` adds the true classes, and shades
    the error. There must be one or two features; a `BayesClassifier` with more shows its first two.
    `hide_answer` leaves out the regions, boundaries and error, for a problem sheet. A fitted
    scikit-learn SVM also gets rings on its support vectors and, with two classes, dotted curves
    where its score is ±1.

    >>> from matplotlib.figure import Figure
    >>> fish = BayesClassifier([Gaussian(48, 36), Gaussian(60, 64)], features=["length, cm"])
    >>> plot(fish, ax=Figure().subplots()).get_xlabel()
    'length, cm'
    """
    if isinstance(thing, Density) or hasattr(thing, "logpdf") or hasattr(thing, "logpmf"):
        return _density(as_densities([thing], "density", 1)[0], X, ax)
    rule = as_rule(thing)
    truth: Any = under or (rule if isinstance(rule, BayesClassifier) else rule.problem)
    if truth is None and X is None:
        raise ValueError(
            "to know where to draw, plot needs the data X, or the true classes as under="
        )
    truth = truth and rule._truth(truth)
    check_places(getattr(X, "columns", None), (truth and truth.features) or rule.features, "X")
    words = truth is not None and truth.densities[0].text
    points = None if X is None or words else as_points(X, (truth or rule).dim or None)
    title = "" if hide_answer else summary.headline(rule)
    if truth is not None and truth is rule and truth.dim > 2:
        title = f"the best rule for 2 of the {truth.dim} features"
        rule = truth = problem.seen_in(thing, [0, 1])
        points = None if points is None else points[:, :2]
    corners = [] if truth is None else [problem.view_of(truth).T]
    corners += [] if points is None else [problem.padded(points, 0.07).T]
    view = problem.padded(np.concatenate(corners), 0)
    if (dim := len(view)) > 2:
        raise ValueError(f"plot draws one or two features, not {dim}: fit the model to two")

    ax = ax or _new_axes()
    usual = ["x"] if dim == 1 else ["x₁", "x₂"]
    named = [str(name) for name in getattr(X, "columns", usual)]
    features = problem.feature_names(truth) if truth and truth.features else named
    problem.frame(ax, view, features, truth)
    ax.set_title(title or ax.get_title())
    labels = rule.labels or (truth and truth.names)
    names = (
        problem.class_names(truth) if truth and (truth.names or not labels) else _names(labels, y)
    )
    numbers = None if points is None or y is None else _numbers(y, len(points), labels, rule)
    with style.coloured_as(names):
        places, size, key = (_line if dim == 1 else _plane)(ax, rule, truth, points, numbers, names)
    extra = {} if hide_answer else street.of_model(ax, rule, points, numbers, places, size, dim)
    _legend(ax, key | extra, outside=bool(extra))
    if hide_answer:
        for artist in ax.findobj(lambda each: each.get_gid() == style.ANSWER):
            artist.remove()
    return ax


def _new_axes() -> Axes:
    from matplotlib import pyplot  # only now, since it picks a backend

    return pyplot.figure(layout="constrained").subplots()


def _legend(ax: Axes, key: dict[str, Artist], outside: bool) -> None:
    """A long legend stands beside the Axes, where it hides no point."""
    if key:
        place: Any = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if outside else {}
        for text in ax.legend(key.values(), key.keys(), **place).get_texts():
            text.set_parse_math(False)


def _density(density: Density, X: ArrayLike | None, ax: Axes | None) -> Axes:
    """Draw p(x) by itself, with any points X as marks."""
    if density.dim > 2:
        raise ValueError(f"plot draws one or two features, not {density.dim}")
    alone = BayesClassifier([density, density], [1, 0])  # the pictures are made for problems
    ax, view = ax or _new_axes(), problem.view_of(alone)
    points = None if X is None or density.text else as_points(X, density.dim)
    if points is not None:
        view = problem.padded(np.vstack([view.T, problem.padded(points, 0.07).T]), 0)
    problem.frame(ax, view, problem.feature_names(alone), alone)
    if lattice.is_needed(alone):
        lattice.cases(ax, alone, [])
    elif density.dim == 2:
        x, y = np.meshgrid(*(np.linspace(low, high, 150) for low, high in view))
        heights = density.pdf(np.c_[x.ravel(), y.ravel()]).reshape(x.shape)
        ax.figure.colorbar(ax.contourf(x, y, heights, cmap="Blues"), ax=ax, label="p(x)")
    else:
        ax.set_ylabel("P(x)" if density.discrete else "p(x)")
        ax.set_ylim(0, line.round_top(problem.tallest(ax, alone)[0][1]))
        if density.discrete:
            values, places = problem.bar_places(ax, alone)
            width = 0.6 * np.diff(places).min(initial=np.ptp(view) / 2)
            ax.bar(places, density.pdf(values), width, color=style.colour(0))
        else:
            x, heights = line.curve_of(density, line.x_values(ax), 1)
            marks.shape(ax, marks.between(x, 0, heights), facecolor=(style.colour(0), 0.12))
            marks.curve(ax, x, heights, color=style.colour(0))
    if points is not None:
        heights = points[:, 1] if density.dim == 2 else np.zeros(len(points))
        look: dict[str, Any] = {"marker": "." if density.dim == 2 else "|", "ms": 10}
        marks.curve(ax, points[:, 0], heights, ls="none", color=style.INK, clip_on=False, **look)
    return ax


def _names(labels: Any, y: Any) -> list[str]:
    known = labels if labels is not None else range(20) if y is None else np.unique(y)
    return distinct_names(list(known), [style.subscript("ω", k) for k in range(len(known))], 20)


def _numbers(y: Any, rows: int, labels: Any, rule: Rule) -> Indices:
    """Read y as the rule's labels, or else as the class numbers that `sample` gives."""
    given = as_labels(y, rows)
    fitted = rule.labels and not isinstance(rule, BayesClassifier)
    if given.dtype.kind in "biu" and not fitted and not set(given.tolist()) <= set(labels or ()):
        return as_decisions(given, rows, None)
    return as_decisions(given, rows, labels or np.unique(given))


def _is_right(rule: Rule, truth: Any, X: Any, y: Indices) -> Any:
    """An action is never a mistake, since it names no class."""
    return (rule.predict(X) == y) | bool(truth and truth.actions)


def _line(ax: Axes, rule: Any, truth: Any, X: Any, y: Any, names: list[str]) -> _Drawn:
    if truth is not None:
        peaks = problem.tallest(ax, truth)
        line.leave_room_for_regions(ax, line.round_top(max(height for _, height in peaks)))
        problem.on_a_line(ax, truth, rule, names)
        classes.name_peaks(ax, peaks, names)
        ax.set_yticks([tick for tick in ax.get_yticks() if 0 <= tick <= ax.get_ylim()[1]])
    else:
        x = line.x_values(ax, 4000)
        decided = rule.predict(x[:, None])
        turns = np.flatnonzero(np.diff(decided))
        cuts = line.Stretches(x[turns], decided[np.r_[0, turns + 1]], len(names))
        line.leave_room_for_regions(ax, 1)
        line.regions(ax, cuts, names)
        line.thresholds(ax, cuts)
        ax.set_yticks([])
    if X is None:
        return _Drawn(None, 5, {})
    y, right = np.zeros(len(X), int) if y is None else y, y is None or _is_right(rule, truth, X, y)
    places, count = cases.in_rows(X[:, 0], y), y.max() + 1
    places[:, 1] = (places[:, 1] + 0.6) / count * (0.2 if truth else 0.9) * ax.get_ylim()[1]
    plane.points(ax, places, y, 5)
    plane.mistakes(ax, places[~np.broadcast_to(right, len(X))], 5)
    return _Drawn(places, 5, {})


def _plane(ax: Axes, rule: Any, truth: Any, X: Any, y: Any, names: list[str]) -> _Drawn:
    problem.in_the_plane(ax, problem.outlines(ax, rule, truth), truth)
    if truth is not None:
        problem.plane_classes(ax, truth)
    if X is None:
        return _Drawn(None, 5, {})
    size = 7 if len(X) < 100 else 4.5
    if y is None:
        marks.curve(ax, X[:, 0], X[:, 1], ls="none", marker=".", color=style.INK, zorder=4)
        return _Drawn(X, size, {})
    dots = {k: marks.dots(ax, X[y == k, 0], X[y == k, 1], k, size) for k in np.unique(y)}
    plane.mistakes(ax, X[~_is_right(rule, truth, X, y)], size)
    return _Drawn(X, size, {names[k]: dot for k, dot in dots.items()} if truth is None else {})
