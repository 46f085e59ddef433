"""Naive Bayes by counting, on the tennis table."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab import kernels
from bayeslab.chapters.ch05_plug_in_and_naive_bayes import count_table
from bayeslab.chapters.ch05_plug_in_and_naive_bayes.weather import DAYS, FEATURES, PLAYED
from bayeslab.learning.categorical_nb import CategoricalNB
from bayeslab.live import Readout, choice, handle, lab, slider
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, style
from bayeslab.plots.wording import number, small


@lru_cache(maxsize=4)
def _model(smoothing: float) -> CategoricalNB:
    return CategoricalNB(smoothing).fit(DAYS, PLAYED)


_VALUES = dict(zip(FEATURES, (values.tolist() for values in _model(0).categories_), strict=True))
_GROUPS = count_table.rows_of([1, *map(len, _VALUES.values())])
_ROWS, _MIDDLES = np.concatenate(_GROUPS), np.array([group.mean() for group in _GROUPS])
_HANDLES = -0.6  # where the handles that choose the weather stand, left of the counts


def _panels(figure: Figure) -> Any:
    axes = figure.subplots(1, 3, width_ratios=[2.12, 1.65, 2])
    for ax in axes:
        ax.set(ylim=(_ROWS[-1] + 0.6, -0.6), yticks=[])
        ax.set_xticks([0, 0.5, 1], ["0", "½", "1"])
        ax.spines["left"].set_visible(False)
        ax.spines["bottom"].set_bounds(0, 1)
    names = ["prior", *(value for values in _VALUES.values() for value in values)]
    axes[0].set_yticks(_ROWS, names)
    axes[0].tick_params(axis="y", length=0)

    model = _model(0)
    sizes = model.counts_[0].sum(axis=1)
    for k, (ax, label) in enumerate(zip(axes, model.classes_, strict=False)):
        ax.set(xlim=(-0.5 if k else -0.72, 1.15 if k else 1.4), xlabel=f"P(value | {label})")
        ax.set_title(f"tennis: {label}", color=style.dark(k), weight="bold")
        seen = [f"{count}/{sizes[k]}" for table in model.counts_ for count in table[k]]
        count_table.raw_counts(ax, _ROWS, [f"{sizes[k]}/{len(DAYS)}", *seen])
    axes[2].set(xlim=(-0.05, 1.45), title="the posterior so far", xlabel="P(no | features so far)")
    for row, name in zip(_MIDDLES[1:], FEATURES, strict=True):
        marks.label(axes[2], 0, row - 0.25, f"× {name}", (0, 9), False, ha="left", size=11)
    for ax in axes:
        count_table.rules(ax, _GROUPS)
    return axes


@lab(
    "Counts",
    controls=lambda: {
        "smoothing": slider("smoothing a", 0.0, 0, 10, 0.1),
        "outlook": choice("outlook", [*_VALUES["outlook"], "snow"], "sunny"),
        "temperature": choice("temperature", _VALUES["temperature"], "cool"),
        "humidity": choice("humidity", _VALUES["humidity"], "high"),
        "wind": choice("wind", _VALUES["wind"], "strong"),
    },
    presets={
        "Sunny": {},
        "Overcast": {"outlook": "overcast", "temperature": "hot"},
        "Add one": {"outlook": "overcast", "temperature": "hot", "smoothing": 1.0},
        "Add ten": {"outlook": "overcast", "temperature": "hot", "smoothing": 10.0},
        "Snow": {"outlook": "snow", "smoothing": 1.0},
    },
    panels=_panels,
    size=(700, 450),
    repeatable=True,
    reuse_axes=True,
)
def counts(axes: Any, smoothing: float, **today: str) -> Readout:
    """Two columns of bars, for days without and with tennis, give the fraction of days with each
    kind of weather. Today's weather is hatched. A third column shows the probability of no tennis
    as each hatched factor is multiplied in.
    """
    model, day = _model(smoothing), [today[name] for name in FEATURES]
    chosen = [_row_and_handle(axes[0], j, name, today[name]) for j, name in enumerate(FEATURES)]
    estimates = np.column_stack([model.priors_, *model.likelihoods_])
    for k in range(2):
        count_table.factors(axes[k], k, _ROWS, estimates[k], np.array([0, *chosen]))
    _smoothing_handle(axes[0], model)

    factors = np.vstack([model.priors_, model.factors(np.array([day]))[:, 0]])
    likelihoods = np.cumprod([np.ones(2), *factors[1:]], axis=0)
    so_far = np.array([kernels.posteriors(row, model.priors_)[0] for row in likelihoods])
    count_table.running_posterior(axes[2], _MIDDLES + np.array([0, 0.3, 0.3, 0.45, 0.45]), so_far)

    caption = [_product(label, factors[:, k]) for k, label in enumerate(model.classes_)]
    if smoothing:
        caption.append("The fractions are the raw counts. The bars are smoothed.")
    if np.isnan(chosen).any():
        caption.append("No day in the table had snow, so the outlook is left out.")
    return Readout(
        {
            "P(no | today)": small(so_far[-1]) if so_far[-1] else "0",
            "P(yes | today)": small(1 - so_far[-1]) if so_far[-1] else "1",
            "decision": str(model.predict([day])[0]),
        },
        caption="\n".join(caption),
    )


def _row_and_handle(ax: Axes, j: int, name: str, value: str) -> float:
    """Give the row of today's value of feature j, or NaN if it has none, and a
    handle to change it.
    """
    rows, values = _GROUPS[j + 1], _VALUES[name]
    if value not in values:
        return np.nan

    def choose(x: float, y: float) -> dict[str, str]:
        return {name: values[np.abs(rows - y).argmin()]}

    handle(ax, _HANDLES, row := rows[values.index(value)], f"today's {name}", choose, "y")
    return row


def _smoothing_handle(ax: Axes, model: CategoricalNB) -> None:
    """Pulling out the bar that has no days in it raises the smoothing."""
    counts, shares = model.counts_[0][0], model.likelihoods_[0][0]
    empty = counts.argmin()

    def pull(x: float, y: float) -> dict[str, float]:
        return {"smoothing": x * counts.sum() / max(1 - x * len(counts), 1e-9)}

    handle(ax, shares[empty], _GROUPS[1][empty], "smoothing", pull, "x", style.colour(0))


def _product(label: str, factors: Array) -> str:
    terms = " × ".join(number(factor) if factor % 1 else f"{factor:.0f}" for factor in factors)
    return f"{label}: {terms} = {small(factors.prod(), 4) if factors.all() else 0}"
