"""The handles that several labs put on a class's peak, or on a probe in the plane."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayeslab.live import handle
from bayeslab.plots import marks, style
from bayeslab.theory.bayes import BayesClassifier

Change = Callable[[float], Mapping[str, Any]]


def peak_handle(
    ax: Axes,
    k: int,
    peak: tuple[float, float],
    slide: Change | None = None,
    lift: Change | None = None,
    name: str = "",
) -> None:
    """Put a handle on the peak of class k.

    `slide(distance)` gives the settings that move it sideways, and `lift(height)` those that make
    it so tall.
    """

    def move(x: float, y: float) -> dict[str, Any]:
        return {**(slide(x - peak[0]) if slide else {}), **(lift(max(y, 0)) if lift else {})}

    along: Any = "xy" if slide and lift else "x" if slide else "y"
    handle(ax, *peak, f"peak of {name or style.subscript('ω', k)}", move, along, style.colour(k))


def slide_by(setting: str, value: float, **also: Any) -> Change:
    """A peak slides with this setting, which now has this value. `also` are set with it."""
    return lambda distance: {setting: value + distance, **also}


def lift_prior(truth: BayesClassifier, k: int, height: float) -> Change:
    """With two classes, a peak of this height rises with its prior. The setting is P(ω₁)."""

    def lift(new: float) -> dict[str, float]:
        share = truth.priors[k] * (new / height if height else 1)
        if np.isclose(share, truth.priors[k], 1e-9, 0):  # it was only moved sideways
            return {}
        share = float(np.clip(share, 0.01, 0.99))
        return {"prior": 1 - share if k else share}

    return lift


def lift_weight(setting: str, weight: float, others: float, height: float) -> Change:
    """A peak of this height rises with its share of some weights. The rest add up to `others`."""

    def lift(new: float) -> dict[str, float]:
        share = min(weight / (weight + others) * (new / height if height else 1), 0.99)
        return {setting: float(others * share / (1 - share))} if others else {}

    return lift


def plane_probe(ax: Axes, x: float, y: float, offset: tuple[float, float]) -> None:
    """Draw a handle for the settings probe_x1 and probe_x2. Near an edge its name changes sides."""
    place = ax.transLimits.transform((x, y))
    right, up = np.where(np.abs(place + np.divide(offset, 160) - 0.5) > 0.5, -1, 1) * offset
    marks.curve(ax, [x], [y], marker="+", ms=9, color=style.INK, zorder=7)
    marks.label(ax, x, y, "probe", (right, up), size=11)
    handle(ax, x, y, "probe", lambda x, y: {"probe_x1": x, "probe_x2": y})
