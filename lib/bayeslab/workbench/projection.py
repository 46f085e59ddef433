"""A lab that shows every classifier on any two features of one data set."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayeslab.data.dataset import Dataset
from bayeslab.learning.folds import stratified_folds
from bayeslab.learning.lineup import LARGEST
from bayeslab.live import ImpossibleSetting, Readout, choice, lab
from bayeslab.live.decorator import Lab
from bayeslab.numerics.checks import Indices
from bayeslab.plots import style
from bayeslab.plots.problem import padded
from bayeslab.plots.wording import distinct_names, stand_ins_explained
from bayeslab.workbench import regions

MOST_DRAWN = 600
_LEAST_OF_A_CLASS = 10


def lab_for(data: Dataset, models: Mapping[str, Any] | None) -> Lab:
    labels, y = np.unique(data.y, return_inverse=True)
    names = [str(label) for label in labels.tolist()]
    classes = distinct_names(names, [style.subscript("ω", k) for k in range(len(names))], 20)
    numeric = [
        f for f, cell in zip(data.features, data.X[0], strict=True) if not isinstance(cell, str)
    ]
    drawn = _thinned(y)
    remarks = stand_ins_explained(classes, names)
    if len(drawn) < len(y):
        remarks.append(
            f"The figure and its table use a sample of the {len(y):,} rows; "
            "the cross-validation below uses them all."
        )
    if np.not_equal(data.X, data.X).any():
        remarks.append("The figure leaves out rows that lack one of its two features.")

    @lru_cache(maxsize=2)
    def scene_of(across: str, up: str) -> regions.Scene:
        features = list(dict.fromkeys([across, up]))
        points = data.X[drawn][:, [data.features.index(name) for name in features]].astype(float)
        if not (whole := ~np.isnan(points).any(axis=1)).any():
            raise ImpossibleSetting("No row has both of these features. Choose another pair.")
        points, labels = points[whole], y[drawn][whole]
        if (largest := np.abs(points).max()) > LARGEST:
            raise ImpossibleSetting(f"These features hold {largest:g}, too large to draw.")
        if len(features) == 1:
            jitter = np.random.default_rng(0).uniform(-0.2, 0.2, len(labels))
            points = np.column_stack([points, labels + jitter])
        shown = distinct_names(features, ["x₁", "x₂"][: len(features)], 24)
        return regions.Scene(points, labels, classes, shown, padded(points, 0.07), models)

    def controls() -> dict[str, Any]:
        if not numeric:
            return regions.controls(models)
        second = numeric[min(1, len(numeric) - 1)]
        axes = {"across": choice("across", numeric), "up": choice("up", numeric, second)}
        return axes | regions.controls(models)

    @lab(
        "Your data",
        description=regions.DESCRIPTION,
        controls=controls,
        presets={}
        if models
        else {
            "Usual settings": {},
            "Cautious": {"shrinkage": 0.5, "alpha": 100.0, "bins": 3},
            "Flexible": {"alpha": 0.01, "bins": 12},
        },
        panels=style.coloured_as(names)(lambda figure: regions.panels(figure, classes, models)),
        size=regions.size(classes),
        repeatable=not models,
        reuse_axes=True,
    )
    @style.coloured_as(names)
    def your_data(axes: Sequence[Axes], across: str = "", up: str = "", **settings: Any) -> Readout:
        if not numeric:
            axes[0].set(xticks=[], yticks=[])
            raise ImpossibleSetting(
                "Regions need a feature that is a number. The models are scored below."
            )
        scene = scene_of(across, up)
        axes[0].set_xlabel(scene.features[0], parse_math=False)
        axes[0].set_ylabel(scene.features[-1], parse_math=False)
        axes[0].yaxis.set_visible(across != up)
        readout = regions.show(axes, scene, **settings)
        return Readout({}, " ".join([readout.caption, *remarks]), readout.table)

    return your_data


def _thinned(y: Indices) -> Indices:
    """Give the rows to draw: about the same share of each class, but enough of
    a rare one to fit.
    """
    if len(y) <= MOST_DRAWN:
        return np.arange(len(y))
    sample = stratified_folds(y, -(-len(y) // MOST_DRAWN), seed=0) == 0
    for k in np.flatnonzero(np.bincount(y, sample) < _LEAST_OF_A_CLASS):
        sample[np.flatnonzero(y == k)[:_LEAST_OF_A_CLASS]] = True
    return np.flatnonzero(sample)
