"""Risk on the ROC square, against the prior, and for each decision."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, style
from bayeslab.plots.wording import number


def equal_risk_line(ax: Axes, confusion: Array, stakes: Array) -> None:
    """Draw the points of the ROC square with the same risk. `stakes` are λ₁₂P(ω₁) and λ₂₁P(ω₂)."""
    if stakes.any():
        along = 2 * stakes[::-1] / np.hypot(*stakes)
        x, y = np.array([confusion[:, 1] - along, confusion[:, 1] + along]).T
        marks.curve(ax, x, y, label="equal risk", gid=style.ANSWER, **style.PROBE)


def least_risk_curve(ax: Axes, priors: Array, risks: Array) -> None:
    """Draw the Bayes risk of every prior, with its summit marked."""
    x, y = np.r_[0, priors, 1], np.r_[0, risks, 0]
    marks.shape(ax, marks.between(x, 0, y), facecolor=(style.INK, 0.06))
    marks.curve(ax, x, y, label="least risk", **style.REFERENCE)
    worst_prior, summit = x[y.argmax()], y.max()
    look: dict[str, Any] = {"color": style.GREY, "gid": style.ANSWER}
    marks.curve(ax, [worst_prior], [summit], marker="*", ms=15, label="minimax", **look)
    marks.label(ax, worst_prior, summit, "minimax", (0, -17), **look)
    if summit > 0.17 * ax.get_ylim()[1]:
        marks.label(ax, 0.5, 0, "no rule has so low a risk", (0, 13), color=style.GREY)


def fixed_rule_line(ax: Axes, class_risks: Array) -> None:
    """Draw r = P(ω₁) r₁ + (1 − P(ω₁)) r₂, from r₂ on the left to r₁ on the right."""
    r1, r2 = class_risks
    marks.curve(ax, [0, 1], [r2, r1], label="fixed rule", gid=style.ANSWER, **style.BOUNDARY)
    for k, x, align, shift in ((0, 1, "right", 2), (1, 0, "left", 9)):
        name = f"{style.subscript('r', k)} = {number(class_risks[k], 2)}"
        if not marks.beyond(ax, [x], [class_risks[k]], name, color=style.dark(k), gid=style.ANSWER):
            marks.dots(ax, [x], [class_risks[k]], k, 10, clip_on=False, gid=style.ANSWER)
            look: dict[str, Any] = {"ha": align, "color": style.dark(k), "gid": style.ANSWER}
            marks.label(ax, x, class_risks[k], style.subscript("r", k), (shift, 17), **look)


def decision_prices(ax: Axes, risks: Array, chosen: int, names: Sequence[str]) -> None:
    """Draw a bar for the conditional risk of each decision, the cheapest in bold. One past the
    last class is reject. The bars are scaled to the tallest, so each carries its number."""
    heights = risks / (risks.max() or 1)
    width = 1 / len(risks)
    for i, (risk, height) in enumerate(zip(risks, heights, strict=True)):
        middle, best = (i + 0.5) * width, i == chosen
        colour = style.REJECT if names[i] == "reject" else style.colour(i)
        bar = marks.between([middle - 0.36 * width, middle + 0.36 * width], 0, height)
        look = {"facecolor": (colour, 0.9 if best else 0.3), "edgecolor": style.INK}
        marks.shape(ax, bar, linewidth=2 * best, label=f"price {i}", gid=style.ANSWER, **look)
        text: dict[str, Any] = {"halo": False, "size": 11, "weight": "bold" if best else "normal"}
        value = number(risk, 2 if risk < 9.995 else 0)
        marks.label(ax, middle, height, value, (0, 9), gid=style.ANSWER, **text)
        marks.label(ax, middle, 0, names[i], (0, -12), halo=False, size=11)
