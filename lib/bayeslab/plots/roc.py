"""Pictures of risk: the ROC curve, risk against the prior, and the price of each decision."""

from typing import Any

from matplotlib.axes import Axes

from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, style


def roc_panel(ax: Axes) -> Axes:
    ax.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], aspect="equal")
    ax.set(title="ROC curve", xlabel="false-alarm rate", ylabel="detection rate")
    ax.spines[:].set_visible(True)
    return ax


def roc_curve(ax: Axes, false_alarms: Array, detections: Array, **look: Any) -> None:
    marks.curve(ax, [0, 1], [0, 1], color=style.GREY, linewidth=0.6)
    marks.label(ax, 0.5, 0.5, "guessing", (7, -7), rotation=45, color=style.GREY, size=11)
    marks.curve(ax, false_alarms, detections, color=style.INK, label="roc", clip_on=False, **look)


def operating_point(ax: Axes, confusion: Array, reference: bool = False) -> None:
    """Mark where a rule sits on the ROC curve. That of the `reference` rule is a hollow diamond."""
    x, y = confusion[:, 1:]
    look = {"zorder": 5, "clip_on": False, "gid": style.ANSWER}
    if reference:
        marks.curve(ax, x, y, marker="D", ms=9, mfc="white", mec=style.GREY, mew=1.8, **look)
    else:
        marks.curve(ax, x, y, marker="o", ms=9, color=style.INK, label="operating point", **look)
