"""Every classifier on points that the reader places."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.explore.source import models_source
from bayeslab.lab_parts.points import arrays, fit_points
from bayeslab.live import ImpossibleSetting, Points, Readout, lab
from bayeslab.live.controls import Point
from bayeslab.live.decorator import Lab
from bayeslab.live.view import Opening
from bayeslab.numerics.checks import Array
from bayeslab.workbench import regions

Models = Mapping[str, Any] | None
CLASSES = ("ω₁", "ω₂", "ω₃")
FEATURES = ("x₁", "x₂")
_VIEW = np.array([[-5.0, 5.0], [-4.0, 4.0]])


def _labelled(*clouds: Array) -> tuple[Point, ...]:
    inside = [np.clip(cloud, *(0.93 * _VIEW.T)).round(1) + 0.0 for cloud in clouds]
    return tuple((x, y, k) for k, cloud in enumerate(inside) for x, y in cloud.tolist())


def _cloud(seed: int, n: int, x: float, y: float, spread: float) -> Array:
    return np.random.default_rng(seed).normal((x, y), spread, (n, 2))


def _ring(n: int) -> Array:
    angles = np.linspace(0, 2 * np.pi, n, endpoint=False)
    return 3 * np.column_stack([np.cos(angles), np.sin(angles)]) + _cloud(3, n, 0, 0, 0.3)


def _corners(seed: int, tilt: int) -> Array:
    return np.vstack([_cloud(seed + s, 10, 2.2 * s, 1.8 * s * tilt, 0.7) for s in (-1, 1)])


_TWO_CLOUDS = _labelled(_cloud(1, 20, -1.5, -0.7, 1.3), _cloud(2, 20, 1.5, 0.7, 1.3))
_PRESETS = {
    "Ring": _labelled(_cloud(4, 20, 0, 0, 0.8), _ring(20)),
    "Four corners": _labelled(_corners(11, 1), _corners(21, -1)),
    "Three classes": _labelled(
        _cloud(5, 14, -2.5, -1.3, 1), _cloud(6, 14, 2.5, -1.3, 1), _cloud(7, 14, 0, 1.7, 1)
    ),
    "Tiny class": _labelled(_cloud(1, 20, -1.5, -0.7, 1.3), np.array([[2.0, 2.0], [3.0, 0.5]])),
}
_NOISE = _labelled(*np.random.default_rng(8).uniform((-4.5, -3.6), (4.5, 3.6), (2, 20, 2)))


def _panels(figure: Figure, models: Models) -> Any:
    axes = regions.panels(figure, CLASSES, models)
    axes[0].set(xlabel=FEATURES[0], ylabel=FEATURES[1])
    return axes


def lab_for(models: Models) -> Lab:
    @lru_cache(maxsize=4)
    def scene_of(points: tuple[Point, ...], *view: float) -> regions.Scene:
        X, y = arrays(points)
        classes = CLASSES[: y.max(initial=1) + 1]
        return regions.Scene(X, y, classes, FEATURES, np.reshape(view, (2, 2)), models)

    noise = {"points": _NOISE} | ({} if models else {"bins": 10, "enlarge": "categorical NB"})

    @lab(
        "Side by side",
        description=regions.DESCRIPTION,
        controls=lambda: {**regions.controls(models), "points": Points(_TWO_CLOUDS, CLASSES)},
        presets={
            "Two clouds": {},
            **{name: {"points": points} for name, points in _PRESETS.items()},
            "Pure noise": noise,
        },
        panels=partial(_panels, models=models),
        size=regions.size(CLASSES),
        repeatable=not models,
        reuse_axes=True,
    )
    def side_by_side(
        axes: Sequence[Axes], points: tuple[Point, ...], enlarge: str, **settings: Any
    ) -> Readout:
        scene = scene_of(points, *fit_points(axes[0], arrays(points)[0], _VIEW).ravel())
        if len(set(scene.y)) < 2:
            regions.dots(axes[0], scene, large=True)
            raise ImpossibleSetting("Click in the large panel to place points of two classes.")
        return regions.show(axes, scene, enlarge, **settings)

    return side_by_side


def _with_models(models: Any) -> tuple[Lab, Opening]:
    checked = regions.checked(models) or {}
    return lab_for(checked), lambda imports: (
        "side_by_side",
        [f"models={models_source(checked, imports)}"],
    )


side_by_side = replace(lab_for(None), variant=_with_models)
