"""LDA and QDA on measured data, judged on the rows that they were not shown."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from bayeslab.data.bundled import load_dataset
from bayeslab.learning.lda import LDA
from bayeslab.learning.plug_in import PlugIn
from bayeslab.learning.qda import QDA
from bayeslab.live import ImpossibleSetting, Readout, choice, handle, keep, lab, slider, toggle
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import classes, marks, plane, problem, style, two_models
from bayeslab.plots.wording import percent
from bayeslab.theory.gaussian import Gaussian

_MODELS = {"LDA": LDA, "QDA": QDA}
_SHRINKAGES = [step / 20 for step in range(21)]
_TOP = 0.4


class _Source(NamedTuple):
    features: list[str]  # the first two are the ones drawn
    names: list[str]
    axes: dict[str, Any]


_SOURCES = {
    "penguins": _Source(
        ["flipper_length_mm", "bill_length_mm"],
        ["Adelie", "Chinstrap", "Gentoo"],
        {"xlim": (165, 245), "ylim": (28, 64)}
        | {"xlabel": "flipper length (mm)", "ylabel": "bill length (mm)"},
    ),
    "wine": _Source(
        ["alcohol", "flavanoids"],
        ["grape 1", "grape 2", "grape 3"],
        {
            "xlim": (10.5, 15.8),
            "ylim": (-0.4, 5.4),
            "xlabel": "alcohol (%)",
            "ylabel": "flavanoids",
        },
    ),
}


@cache
def _table(data: str) -> tuple[Array, Indices]:
    """Give every measurement, with the two that are drawn in front."""
    table, drawn = load_dataset(data), _SOURCES[data].features
    features = drawn + [name for name in table.features if name not in (*drawn, "year")]
    columns = [table.features.index(name) for name in features]
    return table.X[:, columns], np.unique(table.y, return_inverse=True)[1]


class _Split(NamedTuple):
    data: str
    all_features: bool
    per_class: int
    sample: int

    def rows(self) -> tuple[Array, Indices, Any]:
        """Give X, y and which rows are for training."""
        X, y = _table(self.data)
        return (
            X if self.all_features else X[:, :2],
            y,
            training_rows(y, self.per_class, self.sample),
        )


@lru_cache(maxsize=128)
def _fit(split: _Split, model: str, shrinkage: float) -> tuple[PlugIn | None, float]:
    """Give the model and its held-out error, or None and NaN where its covariance is singular."""
    X, y, training = split.rows()
    try:
        fitted = _MODELS[model](shrinkage=shrinkage).fit(X[training], y[training])
    except ValueError:
        return None, np.nan
    return fitted, 1 - fitted.score(X[~training], y[~training])


def _panels(figure: Figure) -> Any:
    main, side = figure.subplots(1, 2, width_ratios=[1.8, 1])
    side.set(xlim=(-0.06, 1.06), ylim=(0, _TOP), xticks=[0, 0.5, 1], yticks=[0, 0.1, 0.2, 0.3, 0.4])
    side.set(xlabel="shrinkage s", title="held-out error")
    side.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return main, side


def _points(ax: Axes, split: _Split) -> None:
    X, y, training = split.rows()
    X = X[:, :2]
    plane.points(ax, X[~training], y[~training], size=4, alpha=0.55, mew=0)
    plane.points(ax, X[training], y[training], size=7, mec=style.INK, mew=0.8)
    clouds = [Gaussian(X[y == k].mean(axis=0), np.cov(X[y == k].T)) for k in range(3)]
    classes.name_clouds(ax, X, clouds, _SOURCES[split.data].names)


def _error_curves(ax: Axes, split: _Split) -> None:
    errors = {name: np.array([_fit(split, name, s)[1] for s in _SHRINKAGES]) for name in _MODELS}
    two_models.curves(ax, _SHRINKAGES, errors)


@lab(
    "Penguins and wine",
    presets={
        "Penguins, LDA": {},
        "Penguins, QDA": {"model": "QDA"},
        "Wine": {"data": "wine", "model": "QDA"},
        "All 13": {"data": "wine", "model": "QDA", "all_features": True},
        "Shrunk": {"data": "wine", "model": "QDA", "all_features": True, "shrinkage": 0.3},
        "Too few": {"data": "wine", "model": "QDA", "all_features": True, "per_class": 10},
    },
    panels=_panels,
    size=(680, 440),
    repeatable=True,
    reuse_axes=True,
)
def penguins_and_wine(
    axes: Any,
    shrinkage: float = slider("shrinkage s", 0.0, 0, 1, 0.05),
    model: str = choice("model shown", list(_MODELS)),
    data: str = choice("data", list(_SOURCES)),
    per_class: int = choice("rows per class", [3, 5, 10, 15, 20, 30, 40], 15),
    sample: int = choice("sample number", list(range(1, 11))),
    all_features: bool = toggle("use every measurement"),
) -> Readout:
    """Three classes of penguins or wines, plotted by two measurements. The training points are
    large, the held-out ones small, and mistakes are crossed. Beside them, the held-out error of LDA
    and of QDA against the shrinkage.
    """
    main, side = axes
    split = _Split(data, all_features, per_class, sample)
    X, y, training = split.rows()
    main.set(title=f"{model} on {X.shape[1]} measurements", **_SOURCES[data].axes)
    keep(main, _points, split)
    keep(side, _error_curves, split)
    errors = {name: _fit(split, name, shrinkage)[1] for name in _MODELS}
    marks.uprights(side, shrinkage, **style.PROBE)
    two_models.dots(side, shrinkage, errors)
    handle(side, shrinkage, 0.007, "shrinkage", lambda x, y: {"shrinkage": x}, "x", style.GREY)

    if (fitted := _fit(split, model, shrinkage)[0]) is None:
        raise ImpossibleSetting(
            f"With {per_class} rows a class and {X.shape[1]} measurements, {model} has a singular "
            "covariance: an ellipse with no width. Raise the shrinkage, or use more rows."
        )
    if not all_features:
        problem.in_the_plane(main, plane.outlines(main, fitted.scores), None)
    wrong = fitted.predict(X) != y
    plane.mistakes(main, X[wrong], size=4.5)

    held_out = {
        f"{name} held-out error": "no fit" if np.isnan(errors[name]) else percent(errors[name], 1)
        for name in sorted(errors, key=lambda name: name != model)
    }
    belief = fitted.predict_proba(X)[np.arange(len(y)), y]
    unseen = "\nOnly two of the measurements fit in the picture, so it has no regions."
    return Readout(
        {
            **held_out,
            f"{model} training error": percent(wrong[training].mean(), 1),
            "held-out mean P(truth | x)": f"{belief[~training].mean():.3f}",
        },
        caption=(
            f"Large: {training.sum()} training rows. Small: {(~training).sum()} held out. "
            f"Crosses: mistakes.{unseen if all_features else ''}"
        ),
    )


def training_rows(y: Indices, per_class: int, seed: int) -> NDArray[np.bool_]:
    """Give a mask of so many rows from each class. For one seed, a larger choice holds a smaller
    one.
    """
    order = np.random.default_rng(seed).permutation(len(y))
    chosen = np.zeros(len(y), dtype=bool)
    for k in np.unique(y):
        chosen[order[y[order] == k][:per_class]] = True
    return chosen
