"""The lab “Step by step”."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bayeslab.chapters.ch07_perceptron import pictures
from bayeslab.chapters.ch07_perceptron.lines import error_table, shade_regions, true_classes
from bayeslab.chapters.ch07_perceptron.margins import signed_rows, update_bound
from bayeslab.lab_parts.diagonal import drawn
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.lab_parts.points import ONE_CLASS, OWN_POINTS, Point, arrays, fit_points
from bayeslab.learning.perceptron import Perceptron
from bayeslab.live import ImpossibleSetting, Points, Readout, Stepper, keep, lab, toggle
from bayeslab.numerics.checks import Array
from bayeslab.plots import plane, style
from bayeslab.plots.wording import number, numbers

_VIEW = ((-4.4, 4.4), (-4.4, 4.4))
_LIMIT = 60  # updates in a run that can be played


@lru_cache(maxsize=8)
def _run(points: tuple[Point, ...], batch: bool) -> Perceptron | None:
    X, y = arrays(points)
    if len(set(y)) < 2:
        return None
    model = Perceptron(batch=batch, max_updates=_LIMIT)
    model.learn(X, y)
    return model


def _steps(settings: Any) -> dict[str, tuple[float, float]]:
    run = _run(settings["points"], settings["batch"])
    return {"step": (0, run.n_updates_ if run else _LIMIT)}


def _make_room(progress: Axes, count: int) -> None:
    """Make room for a run of so many updates.

    There are few widths, so that the axis seldom moves.
    """
    end = next(end for end in (12, 30, _LIMIT) if count <= end)
    if progress.get_xlim() != (view := (-0.04 * end, 1.06 * end)):
        progress.set(xticks=range(0, end + 1, end // 3), xlim=view)


def _plane_and_progress_panels(figure: Figure) -> Any:
    grid = figure.add_gridspec(2, 2, width_ratios=[1.9, 1], height_ratios=[1.5, 1])
    ax, weights, progress = (figure.add_subplot(grid[at]) for at in (np.s_[:, 0], 1, 3))
    plane_panel(ax, *_VIEW)
    plane_panel(weights, (-1.3, 1.3), (-1.3, 1.3))
    weights.set(xticks=[], yticks=[], xlabel="w₁", ylabel="w₂")
    progress.set(xlabel="updates", title="training error", ylim=(-0.22, 1.05), yticks=[0, 0.5, 1])
    _make_room(progress, _LIMIT)
    progress.yaxis.set_major_formatter(PercentFormatter(1))
    return ax, weights, progress


_THREE_POINTS = ((3.0, 3.0, 1), (4.0, 3.0, 1), (1.0, 1.0, 0))
_XOR = ((-2.0, -2.0, 0), (-2.0, 2.0, 1), (2.0, 2.0, 0), (2.0, -2.0, 1))


@lab(
    "Step by step",
    presets={
        "Wide gap": {},
        "Three points": {"points": _THREE_POINTS, "truth": False},
        "Narrow gap": {"points": drawn(1596)},
        "XOR": {"points": _XOR, "truth": False},
        "Overlap": {"points": drawn(1183)},
        "Pocket": {"points": drawn(1183), "pocket": True, "step": _LIMIT},
    },
    panels=_plane_and_progress_panels,
    ranges=_steps,
    size=(690, 430),
    implied=OWN_POINTS,
    repeatable=True,
    reuse_axes=True,
)
def step_by_step(
    axes: Any,
    step: int = Stepper("updates", _LIMIT, 1, interval_ms=500),
    batch: bool = toggle("batch updates"),
    pocket: bool = toggle("keep a pocket"),
    truth: bool = toggle("true classes", True),
    points: tuple[Point, ...] = Points(drawn(3226)),
) -> Readout:
    """On the left, points of two classes and the perceptron's line. The next point to be corrected
    is ringed, and a dotted line shows where that will put the boundary. On the right, w is an arrow
    with the coming update added to its tip, above a chart of the training error after each update
    so far.
    """
    ax, weights, progress = axes
    X, y = arrays(points)
    fit_points(ax, X, _VIEW)
    if truth:
        keep(ax, true_classes)
    plane.points(ax, X, y, 8)
    if (run := _run(points, batch)) is None:
        raise ImpossibleSetting(ONE_CLASS)

    Z, history = signed_rows(X, y), run.history_
    w, wrong = history[step], history[: step + 1] @ Z.T <= 0
    rules = {"this line": w}
    kept = wrong.sum(axis=1).argmin() if pocket else step  # what stopping now would hand over
    shade_regions(ax, history[kept], truth)
    plane.straight_line(ax, w[1:], w[0])
    plane.mistakes(ax, X[wrong[kept]])
    _make_room(progress, run.n_updates_)
    pictures.mistakes_so_far(progress, wrong.mean(axis=1), pocket)
    if pocket:
        rules["pocket"] = history[kept]
        plane.named_line(ax, rules["pocket"], "pocket", 0.85, **pictures.SECOND_RULE)

    pictures.change_in_w(weights, history[:, 1:], step, "Σ yx" if batch else "yx")
    if step < run.n_updates_:
        pictures.rings(
            ax,
            X[wrong[-1] if batch else run.updated_rows_[[step]]],
            label="offending",
            gid=style.ANSWER,
        )
        plane.named_line(ax, history[step + 1], "next", 1, **pictures.NEXT_RULE)

    bound = update_bound(Z)
    return Readout(
        {
            "w₀, w₁, w₂": numbers(w, 1),
            "single-point bound" if batch else "bound (R/γ)²": f"{bound:,.0f}"
            if np.isfinite(bound)
            else "none",
        },
        caption=_commentary(run, step, Z, bound)
        + (" Shading and crosses are the pocket's." if pocket else ""),
        table=error_table(rules, Z, truth),
    )


def _commentary(run: Perceptron, step: int, Z: Array, bound: float) -> str:
    if step == run.n_updates_:
        if run.converged_:
            return f"Every margin is positive, so it stops. Updates made: {step}."
        outlook = (
            "A line exists, and it would find one."
            if np.isfinite(bound)
            else ("No line separates these points, so it would go on for ever.")
        )
        return f"Stopped at the lab's limit of {step} updates without converging. {outlook}"
    w, following = run.history_[step : step + 2]
    change = f"({numbers(following - w, 1)})"
    if run.batch:
        return f"Next: add y·(1, x) for every mistake at once, {change} in all."
    z = Z[run.updated_rows_[step]]
    return (
        f"Next: the point in the large ring has margin {number(z @ w, 1)}.\n"
        f"Adding its y·(1, x) = {change} raises that to {number(z @ following, 1)}."
    )
