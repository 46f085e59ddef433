"""The winner of a search on pure noise, scored outside the folds and inside them."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bayeslab.chapters.ch12_judging_a_classifier.selection import (
    Searches,
    accuracy_alone,
    gap_between_means,
)
from bayeslab.live import Readout, choice, handle, keep, lab, log_slider
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, style
from bayeslab.plots.wording import percent

_MODEL, _FEATURES = "the best model", "the best 10 features"
_SEARCHES = {_MODEL: (accuracy_alone, 1), _FEATURES: (gap_between_means, 10)}
_TRIED = np.unique(np.logspace(0, 3, 19).round().astype(int))
_REPEATS = 40
_PLACES = ("outside", "inside")
_LOOKS = (1, 0)  # the classes whose colours and markers they borrow


def _panels(figure: Figure) -> Any:
    curves, dots = figure.subplots(1, 2, sharey=True, width_ratios=[2, 1])
    curves.set(xscale="log", xlim=(0.85, 1200), ylim=(0, 0.8), xlabel="candidates tried")
    curves.set(ylabel="cross-validated error", title=f"mean of {_REPEATS} data sets")
    curves.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1,000"])
    curves.minorticks_off()
    curves.yaxis.set_major_formatter(PercentFormatter(1, 0))
    dots.set(xlim=(-0.6, 1.6), title="each data set", xlabel="the folds")
    dots.set_xticks([0, 1], _PLACES)
    for ax in (curves, dots):
        marks.curve(ax, ax.get_xlim(), [0.5, 0.5], **style.REFERENCE)
    return curves, dots


@lru_cache(maxsize=1)
def _searches(choose: str, n: int) -> Searches:
    return Searches.on_noise(_SEARCHES[choose][0], n, _TRIED[-1], _REPEATS)


def _errors(choose: str, n: int, tried: int) -> Array:
    return _searches(choose, n).errors(tried, _SEARCHES[choose][1])


@cache
def _means(choose: str, n: int) -> Array:
    return np.transpose([_errors(choose, n, tried).mean(axis=1) for tried in _TRIED])


def _curves(ax: Axes, choose: str, n: int) -> None:
    for place, k, means, lift in zip(_PLACES, _LOOKS, _means(choose, n), (-14, 22), strict=True):
        marks.curve(ax, _TRIED, means, color=style.colour(k), gid=style.ANSWER)
        look: dict[str, Any] = {"ha": "right", "color": style.dark(k), "gid": style.ANSWER}
        marks.label(ax, _TRIED[-1], means[-1], f"chosen {place}", (-8, lift), **look)
    marks.label(ax, 1, 0.5, "true error", (4, 22), ha="left", color=style.GREY)


@lab(
    "The lucky winner",
    presets={
        "One model": {},
        "1,000 models": {"tried": 1000},
        "1,000 features": {"tried": 1000, "choose": _FEATURES},
        "More rows": {"tried": 1000, "n": 200},
    },
    panels=_panels,
    size=(660, 420),
    repeatable=True,
    reuse_axes=True,
)
def lucky_winner(
    axes: Any,
    tried: float = log_slider("candidates", 1, (0, 3), 0.1, ".0f"),
    choose: str = choice("choose", list(_SEARCHES)),
    n: int = choice("rows n", [50, 100, 200]),
) -> Readout:
    """Cross-validated error on pure noise against the number of candidates tried, with the true 50
    % dashed. One curve is for a choice made outside the folds, and one for a choice made afresh
    inside each. Beside them, both errors for each of forty data sets.
    """
    (curves, dots), count = axes, round(tried)
    errors = _errors(choose, n, count)
    keep(curves, _curves, choose, n)
    marks.uprights(curves, count, **style.PROBE)
    handle(curves, count, 0.03, "candidates", lambda x, y: {"tried": x}, "x", style.GREY)
    for place, (k, own) in enumerate(zip(_LOOKS, errors, strict=True)):
        marks.dots(curves, [count], [own.mean()], k, 10, gid=style.ANSWER)
        marks.dots(dots, place + np.linspace(-0.35, 0.35, _REPEATS), own, k, 6, gid=style.ANSWER)

    outside, inside = errors.mean(axis=1)
    candidate = "a classifier on one feature" if choose == _MODEL else "a feature"
    return Readout(
        {
            "chosen outside the folds": percent(outside, 1),
            "chosen inside the folds": percent(inside, 1),
            "true error of the winner": percent(0.5, 1),
        },
        caption=f"Each candidate is {candidate} of pure noise. The nearer class mean decides.",
    )
