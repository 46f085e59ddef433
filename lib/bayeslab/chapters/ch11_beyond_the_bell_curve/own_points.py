"""`neighbours` on the reader's own points, with a probe that shows who votes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial.distance import cdist

from bayeslab.lab_parts.handles import plane_probe
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.lab_parts.points import ONE_CLASS, Point, arrays, fit_points
from bayeslab.live import ImpossibleSetting, Points, Readout, Table, lab, slider
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, problem, style
from bayeslab.plots.contours import grid_over, region_outlines
from bayeslab.plots.wording import percent, significant

_MOST_CLASSES, _MOST_LISTED = 6, 7


def own_points(points: Any) -> tuple[Any, Callable[[set[str]], Any]]:
    points = [*map(tuple, getattr(points, "values", points))]
    count = int(np.clip(len({point[-1] for point in points if point}), 2, _MOST_CLASSES))
    classes = [style.subscript("ω", k) for k in range(count)]
    try:
        X = np.array([(x, y) for x, y, _ in points], dtype=float).reshape(-1, 2)
    except (TypeError, ValueError):
        raise ValueError("points must be a list of (x, y, label), with two features") from None
    if not len(X) or not np.isfinite(X).all():
        raise ValueError("points must be one or more (x, y, label), with finite x and y")
    view = problem.padded(X, 0.25)
    # One scale for both features, since distances are what the lab is about.
    view = view.mean(axis=1)[:, None] + np.ptp(view, axis=1).max() * np.array([-0.5, 0.5])
    step = 10.0 ** np.floor(np.log10(np.ptp(view[0]) / 50))

    def probe_slider(label: str, own: Array) -> Any:
        low, middle, high = (np.round([own[0], own.mean(), own[1]] / step) * step).tolist()
        far = 100 * (high - low)
        return slider(label, middle, low, high, step, limits=(low - far, high + far))

    @lab(
        "Neighbours of your points",
        controls=lambda: {
            "probe_x1": probe_slider("probe x₁", view[0]),
            "probe_x2": probe_slider("probe x₂", view[1]),
            "points": Points([], classes),
        },
        panels=lambda figure: plane_panel(figure.subplots(), *map(tuple, view)),
        size=(520, 430),
        repeatable=True,
    )
    def neighbours(
        ax: Axes,
        points: tuple[Point, ...],
        probe_x1: float,
        probe_x2: float,
        k: int = slider("neighbours k", 1, 1, min(max(len(X), 9), 99), limits=(1, 300)),
    ) -> Readout:
        """Your points, with the regions of k nearest neighbours. A probe can be dragged, and a line
        joins it to each point that votes on it.
        """
        (X, y), probe = arrays(points), np.array([[probe_x1, probe_x2]])
        fit_points(ax, np.vstack([X, probe]), view)
        plane.points(ax, X, y, 9 if len(X) < 30 else 6)
        plane_probe(ax, probe_x1, probe_x2, (0, 15))
        if len(set(y)) < 2:
            raise ImpossibleSetting(ONE_CLASS)
        names = [style.class_name(i) for i in range(count)]

        def voters(at: Array) -> Any:
            return cdist(at, X).argsort(axis=1, kind="stable")[:, :k]

        def votes(at: Array) -> Array:
            return np.eye(count)[y[voters(at)]].sum(axis=1)

        def scores(at: Array) -> Array:
            return np.eye(count)[votes(at).argmax(axis=1)]

        found = region_outlines(grid_over(ax, 120 if len(X) < 60 else 64), scores, smooth=False)
        plane.regions(ax, found)
        plane.boundaries(ax, found, linewidth=1.4)
        [nearest], [cast], [distances] = voters(probe), votes(probe), cdist(probe, X)
        for i in nearest:
            marks.curve(ax, *np.c_[probe[0], X[i]], gid=style.ANSWER, **style.PROBE)
        numbers = {f"votes for {name}": f"{n:g}" for name, n in zip(names, cast, strict=True)}
        numbers["decision at the probe"] = names[cast.argmax()]
        numbers["training error"] = percent(float((votes(X).argmax(axis=1) != y).mean()), 1)
        listed = distances.argsort(kind="stable")[:_MOST_LISTED]
        table = Table(
            "nearest to the probe",
            [f"({X[i, 0]:.4g}, {X[i, 1]:.4g})" for i in listed],
            ["distance", "class"],
            [[significant(distances[i], 3), names[y[i]]] for i in listed],
        )
        caption = (
            "A tied vote goes to the class listed first, a tied distance to the earlier point."
        )
        caption += f" There are only {len(X)} points, so all of them vote." if k > len(X) else ""
        return Readout(numbers, caption, table)

    return neighbours, lambda imports: ("neighbours", [])
