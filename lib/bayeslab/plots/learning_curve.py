"""Error against the number of training points."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator, PercentFormatter

from bayeslab.plots import marks, style


def panel(ax: Axes, xlim: tuple[float, float], ticks: Sequence[int], top: float) -> Axes:
    """Make axes with n on a log scale, where each doubling is one step."""
    ax.set(xscale="log", xlim=xlim, ylim=(0, top), xlabel="training points n")
    ax.set_xticks(ticks, [str(tick) for tick in ticks])
    ax.xaxis.set_minor_locator(NullLocator())
    ax.locator_params(axis="y", nbins=5, steps=[1, 5, 10])
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return ax


def bayes_level(ax: Axes, error: float, above: bool = False) -> None:
    """Draw the floor that no true error can go below, named at the left, where
    no curve is near it.
    """
    marks.curve(ax, ax.get_xlim(), [error, error], label="Bayes error", **style.REFERENCE)
    offset = 5, 9 if above else -10
    marks.label(ax, ax.get_xlim()[0], error, "Bayes", offset, ha="left", color=style.GREY)


def curve(
    ax: Axes, sizes: Sequence[int], errors: Any, name: str, at: int, above: bool, **look: Any
) -> None:
    """Draw a curve, named to the right of its point number `at`, above it or below."""
    look = {"color": style.INK, "gid": style.ANSWER, **look}
    marks.curve(ax, sizes, errors, label=name, **look)
    offset, text = (6, 11 if above else -11), {key: look[key] for key in ("color", "gid")}
    marks.label(ax, sizes[at], errors[at], name, offset, ha="left", **text)
