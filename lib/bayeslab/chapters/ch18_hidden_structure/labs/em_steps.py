"""EM and k-means, half an iteration at a time, from means that the reader places."""

from collections.abc import Mapping
from functools import lru_cache, partial
from itertools import islice
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch18_hidden_structure import groups, runs
from bayeslab.chapters.ch18_hidden_structure.room import first_free
from bayeslab.chapters.ch18_hidden_structure.runs import State
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.live import Readout, Stepper, choice, handle, lab, slider, toggle
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, style
from bayeslab.plots.wording import number, numbers, percent

EM, K_MEANS = "EM", "k-means"
LAST, FLOOR = 60, 0.05
_FAR = 20  # outside the picture
_SURE = 0.9  # a point with a smaller largest responsibility is drawn as shared
_STARTS = [(f"start{j}_x", f"start{j}_y") for j in (1, 2, 3)]
_OPENING = (-1.0, 3.0), (0.0, 0.0), (1.0, -3.0)
_AROUND = np.vstack([radius * plane.CIRCLE.T[:-1:3] for radius in (0.7, 0.9, 1.1, 1.3, 1.5)])


def _starting_at(*places: tuple[float, float]) -> dict[str, float]:
    pairs = zip(_STARTS, places, strict=True)
    return {name: v for names, place in pairs for name, v in zip(names, place, strict=True)}


def _start_sliders() -> dict[str, widgets.Widget]:
    sliders = {}
    for j, ((across, up), (x, y)) in enumerate(zip(_STARTS, _OPENING, strict=True)):
        sliders[across] = slider(f"start {j + 1} across", x, -5.5, 5.5, 0.1)
        sliders[up] = slider(f"start {j + 1} up", y, -4, 4, 0.1)
    return sliders


@lru_cache(maxsize=16)
def _run(data: str, method: str, floor: bool, starts: tuple[Any, ...]) -> list[State]:
    X, means = groups.points(data), np.array(starts, dtype=float)
    states = runs.em(X, means, FLOOR * floor) if method == EM else runs.k_means(X, means)
    return list(islice(states, LAST + 1))


@lru_cache(maxsize=16)
def _number_places(data: str, method: str, floor: bool, starts: tuple[Any, ...]) -> Array:
    """Find room for each start's number. It suits the whole run, so it stays still during Play."""
    run = _run(data, method, floor, starts)
    means = np.array([each.means for each in run[::2]])
    paths = np.linspace(means[:3][:-1], means[:3][1:], 8)  # the first steps are the long ones
    taken = np.vstack([groups.points(data), means.reshape(-1, 2), paths.reshape(-1, 2)])
    if (j := run[-1].collapsed) is not None:
        taken = np.vstack([taken, means[-1, j] + 0.4 * plane.CIRCLE.T[::6]])
    for start in means[0]:
        places = start + _AROUND
        in_view = (np.abs(places) < (5.7, 4.1)).all(axis=1)
        taken = np.vstack([taken, first_free(places[in_view], taken, np.array([0.32, 0.4]))])
    return taken[-3:]


def _panels(figure: Figure, method: Any) -> Any:
    main, side = figure.subplots(1, 2, width_ratios=[2.5, 1])
    side.set(xlim=(-0.6, LAST / 2 + 1), xlabel="iteration", box_aspect=1.85)
    if method == EM:
        side.set(ylim=(-660, -500), yticks=range(-650, -499, 50), title="log likelihood")
    else:
        side.set(ylim=(0, 900), yticks=range(0, 901, 300), title="sum of squares")
    return plane_panel(main, (-6, 6), (-4.5, 4.5)), side


def _hidden(settings: Mapping[str, Any]) -> list[str]:
    return ["floor"] if settings["method"] == K_MEANS else []


def _points(ax: Axes, X: Array, responsibilities: Array | None) -> None:
    if responsibilities is None:
        marks.curve(ax, *X.T, linestyle="none", marker="o", ms=3.5, color=style.GREY)
        return
    owners, sure = responsibilities.argmax(axis=1), responsibilities.max(axis=1) > _SURE
    for j in range(3):
        x, y = X[(owners == j) & sure].T
        marks.dots(ax, x, y, j, 5.5, zorder=2)
        x, y = X[(owners == j) & ~sure].T
        marks.dots(ax, x, y, j, 4.5, zorder=2, mfc="white", mec=style.colour(j), mew=1)


def _ellipses(ax: Axes, state: State) -> None:
    variances, axes = np.linalg.eigh(state.covs)
    roots = axes * np.sqrt(variances.clip(0))[:, None]  # a collapsed one has no Cholesky factor
    for j, (mean, root) in enumerate(zip(state.means, roots, strict=True)):
        x, y = mean[:, None] + plane.RADIUS * root @ plane.CIRCLE
        marks.curve(ax, x, y, color=style.dark(j), linestyle=style.dashes(j), linewidth=1.8)


def _borders(ax: Axes, means: Array) -> None:
    """Draw the line halfway between each two means, except where the third mean is nearer."""
    for first, second, third in (means, means[[1, 2, 0]], means[[2, 0, 1]]):
        if not (gap := second - first).any():
            continue
        middle, along = (first + second) / 2, np.array([-gap[1], gap[0]]) / np.hypot(*gap)
        # At middle + t × along, the third mean is further away if lead > t × rate.
        lead = ((middle - third) ** 2).sum() - ((middle - first) ** 2).sum()
        rate = 2 * along @ (third - first)
        if abs(rate) > 1e-9:
            ends = np.clip([lead / rate, -np.sign(rate) * _FAR], -_FAR, _FAR)
        else:  # the three means are in a row
            ends = np.array([-_FAR, _FAR]) * (lead >= 0)
        x, y = (middle + np.outer(ends, along)).T
        marks.curve(ax, x, y, zorder=3, label="border", **style.BOUNDARY)


def _dragged(j: int, x: float, y: float) -> dict[str, float]:
    return dict(zip(_STARTS[j], (x, y), strict=True))


def _means(ax: Axes, so_far: list[State], number_places: Array) -> None:
    """Draw each mean's path, with a handle and a number at its start."""
    for j, path in enumerate(np.array([each.means for each in so_far[::2]]).transpose(1, 0, 2)):
        (x, y), colour = path[0], style.dark(j)
        marks.curve(ax, path[:, 0], path[:, 1], color=colour, linewidth=1.1, zorder=5)
        marks.curve(ax, path[-1:, 0], path[-1:, 1], zorder=6, **style.class_mean(j))
        marks.curve(ax, [x], [y], marker="o", ms=4, color=colour, zorder=6)
        across, up = number_places[j]
        marks.label(ax, across, up, str(j + 1), color=colour, weight="bold", zorder=6)
        handle(ax, x, y, f"start {j + 1}", partial(_dragged, j), color=style.colour(j))


def _progress(ax: Axes, so_far: list[State]) -> None:
    heights = [each.score for each in so_far[::2] if each.collapsed is None]
    last, look = len(heights) - 1, {"color": style.INK, "gid": style.ANSWER}
    marks.curve(ax, range(last + 1), heights, linewidth=1.8, **look)
    if so_far[-1].collapsed is None:
        marks.spot(ax, last, heights[-1], number(heights[-1], 0), marker="o", ms=7, **look)
    else:
        top = ax.get_ylim()[1]
        marks.curve(ax, [last, last + 1], [heights[-1], top], linestyle=style.dashes(2), **look)
        marks.beyond(ax, [last + 1], [top + 1], "no limit", gid=style.ANSWER)


def _stage(step: int, method: str) -> str:
    if step == 0:
        return "the start"
    names = ("M step", "E step") if method == EM else ("means moved", "points assigned")
    return f"iteration {(step + 1) // 2}, {names[step % 2]}"


def _collapse(ax: Axes, state: State, j: int) -> Readout:
    x, y = state.means[j]
    marks.curve(ax, [x], [y], marker="o", ms=20, mfc="none", mew=2, color=style.INK, zorder=7)
    marks.label(ax, x, y, "collapsed", (0, -22 if y > -3 else 22), weight="bold")
    return Readout(
        {"log likelihood": "has no upper limit", "weights": numbers(state.weights, 2)},
        caption=(
            f"Component {j + 1} has collapsed: nearly all its responsibility is on one or two "
            "points, so its variance in some direction has gone to 0. Its density there grows "
            "without limit, and EM cannot go on. Tick variance floor, or move a start."
        ),
    )


_NEAR_THE_STRAY = {
    "data": groups.STRAY,
    **_starting_at(groups.STRAY_POINT, (-3.0, 0.0), (2.0, 0.0)),
}


@lab(
    "EM, step by step",
    controls=_start_sliders,
    presets={
        "Start": {},
        "Finished": {"step": LAST},
        "Two on the left": _starting_at((-3.0, -2.0), (-3.0, 0.0), (2.0, 0.0)),
        "Stray point": _NEAR_THE_STRAY,
        "With a floor": _NEAR_THE_STRAY | {"floor": True, "step": LAST},
        "Long groups": {"data": groups.LONG, "step": LAST},
        "k-means": {
            "data": groups.LONG,
            "method": K_MEANS,
            **_starting_at((0.0, 2.0), (0.0, 0.0), (0.0, -2.0)),
        },
    },
    panels=_panels,
    size=(720, 400),
    hidden=_hidden,
    arrangement=lambda settings: settings["method"],
    repeatable=True,
    reuse_axes=True,
)
def em_steps(
    axes: Any,
    step: int = Stepper("steps", LAST, interval_ms=350),
    data: str = choice("points", list(groups.TRUTHS)),
    method: str = choice("method", [EM, K_MEANS]),
    floor: bool = toggle("variance floor"),
    **places: float,
) -> Readout:
    """On the left, points with no labels, and three components that move from their starting
    means as EM or k-means runs. Each point has the mark of its most responsible component. On the
    right, the log likelihood, or the sum of squares, after each iteration so far.
    """
    (main, side), starts = axes, tuple((places[x], places[y]) for x, y in _STARTS)
    so_far = _run(data, method, floor, starts)[: step + 1]
    state = so_far[-1]

    _points(main, groups.points(data), state.responsibilities)
    _means(main, so_far, _number_places(data, method, floor, starts))
    _progress(side, so_far)
    if method == EM:
        _ellipses(main, state)
    else:
        _borders(main, state.means)
    stage = _stage(len(so_far) - 1, method)
    marks.label(main, 0.5, 1, stage, (0, 11), transform=main.transAxes)
    if state.collapsed is not None:
        return _collapse(main, state, state.collapsed)

    if method == EM:
        found = {"log likelihood": number(state.score, 1), "weights": numbers(state.weights, 2)}
        key = f"An open mark is shared: none of its posteriors is above {_SURE}."
    else:
        found = {"sum of squares": number(state.score, 1)}
        key = "The black lines are halfway between the means."
    error = groups.true_error(state, data)
    errors = {
        # The grid is less accurate where a boundary runs through the middle of a group.
        "true error": percent(error, 1 if error < 0.05 else 0),
        "Bayes error": percent(groups.bayes_error(data), 1),
    }
    return Readout(
        found | errors,
        caption=f"Drag a ring to move a start. A thin line leads from it to the mean, +.\n{key}",
    )
