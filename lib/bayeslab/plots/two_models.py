"""The errors of two models on one Axes. Colours belong to classes, so the two differ in form."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes

from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, style
from bayeslab.plots.wording import percent

_BOTH = {"color": style.INK, "linewidth": 1.8, "ms": 7}
LOOKS: list[dict[str, Any]] = [
    {"linestyle": "-", "marker": "o", "mfc": style.INK, **_BOTH},
    {"linestyle": (0, (1, 1)), "marker": "D", "mfc": "white", **_BOTH},
]


def curves(ax: Axes, x: Sequence[float], errors: Mapping[str, Array]) -> None:
    """Draw both curves, with a legend at the top right, since they may cross or coincide."""
    looks = dict(zip(errors, LOOKS, strict=True))
    for name, y in errors.items():
        marks.curve(
            ax, x, y, gid=style.ANSWER, label=f"curve {name}", **looks[name] | {"marker": ""}
        )
    marks.legend(ax, looks, (1, 1), left=1.05)


def dots(ax: Axes, x: float, errors: Mapping[str, float]) -> None:
    """Draw a mark for each. Those that are off the scale share one arrowhead, with their values."""
    low, high = ax.get_ylim()
    away = [f"{name} {percent(y, 1)}" for name, y in errors.items() if y > high or y < low]
    for (name, y), look in zip(errors.items(), LOOKS, strict=True):
        usual = {"zorder": 5, "gid": style.ANSWER, "label": f"mark {name}"}
        marks.spot(ax, x, y, ", ".join(away), **usual, **look)
        away = [] if y > high or y < low else away
