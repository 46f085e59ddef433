"""Two features in the plane, when one or both take only certain values, such as counts or words."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from bayeslab.numerics import integrals
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, style
from bayeslab.plots.wording import printable
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.sampling import training_set
from bayeslab.theory.scoring import Rule

_MOST_TICKS, _CASES = 12, 240


def is_needed(truth: BayesClassifier | None) -> bool:
    if truth is None or truth.dim == 1:
        return False
    draw = truth.densities[0]
    return draw.discrete or draw.text or any(each.discrete for each in draw.factors)


def _axis(truth: BayesClassifier, j: int) -> tuple[Any, Array] | None:
    """Give the values of feature j and where each stands, unless it is continuous."""
    densities = truth.marginal(j).densities
    if not densities[0].discrete:
        return None
    if densities[0].text:
        words = [*dict.fromkeys(value for each in densities for value in each.table[0])]
        return np.array(words, object), np.arange(len(words), dtype=float)
    values = integrals.weighted_points(densities)[0][:, 0].astype(float)
    return values, values


def set_ticks(ax: Axes, truth: BayesClassifier) -> None:
    for j, axis in enumerate([ax.xaxis, ax.yaxis]):
        if (own := _axis(truth, j)) is None:
            axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
        elif own[0].dtype == object:
            words = [printable(str(v), f"#{i + 1}", 12) for i, v in enumerate(own[0])]
            axis.set_ticks(own[1], words, parse_math=False)
        elif len(own[0]) <= _MOST_TICKS:
            axis.set_ticks(own[1], [f"{value:g}" for value in own[0]])
        else:
            axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=True))


def scores_on_chart(truth: BayesClassifier, rule: Rule) -> Any:
    """Give a function that decides, at each place on the chart, as at the nearest values."""
    axes = [_axis(truth, j) for j in range(2)]

    def scores(places: Array) -> Array:
        X = places.astype(object if truth.densities[0].text else float)
        for j, own in enumerate(axes):
            if own is not None:
                X[:, j] = own[0][np.searchsorted((own[1][1:] + own[1][:-1]) / 2, places[:, j])]
        return np.eye(rule.losses(truth).shape[1])[rule.predict(X)]

    return scores


def cases(ax: Axes, truth: BayesClassifier, names: list[str]) -> None:
    """Show the classes by a sample of each, scattered within its cell so that all can be seen."""
    X, y = training_set(truth, _CASES, 0)
    places, rng = np.empty(X.shape), np.random.default_rng(0)
    for j in range(2):
        if (own := _axis(truth, j)) is None:
            places[:, j] = X[:, j]
            continue
        place_of = dict(zip(own[0].tolist(), own[1], strict=True))
        gap = np.diff(own[1]).min() if len(own[1]) > 1 else 1
        places[:, j] = [place_of[v] for v in X[:, j]] + gap * rng.uniform(-0.3, 0.3, len(X))
    plane.points(ax, places, y, 4.5, mew=0.3)
    for k, name in enumerate(names):
        where: dict[str, Any] = {"transform": ax.transAxes, "ha": "left", "weight": "bold"}
        marks.label(ax, 0.02, 0.96, name, (0, -15 * k), color=style.dark(k), **where)
