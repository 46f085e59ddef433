"""A population as a unit square, cut by the truth and by a yes-or-no test."""

from matplotlib.axes import Axes

from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, style

WELL, ILL = 0, 1


def population(ax: Axes, prevalence: float, positive_rates: Array) -> None:
    """Widths are priors and heights are likelihoods, so areas are joint probabilities."""
    for k, columns in ((ILL, [0, prevalence]), (WELL, [prevalence, 1])):
        rate = positive_rates[k]
        marks.shape(ax, marks.between(columns, rate, 1), facecolor=(style.colour(k), 0.1))
        positive = marks.between(columns, 0, rate)
        marks.shape(ax, positive, label=f"positive {k}", **marks.hatched(k, 0.55))
        marks.curve(ax, columns, [rate, rate], color=style.dark(k))
        width = columns[1] - columns[0]
        for text, y, height in (("test +", rate / 2, rate), ("test −", (1 + rate) / 2, 1 - rate)):
            if width > 0.2 and height > 0.09:
                box = {"facecolor": "white", "linewidth": 0, "pad": 2} if "+" in text else None
                marks.label(ax, sum(columns) / 2, y, text, bbox=box)
    marks.curve(ax, [prevalence] * 2, [0, 1], color=style.INK, linewidth=1)
    marks.label(ax, 0, 1, "ill", (0, 11), ha="left", color=style.dark(ILL), weight="bold")
    marks.label(ax, 1, 1, "well", (0, 11), ha="right", color=style.dark(WELL), weight="bold")


def positives(ax: Axes, share_ill: float) -> None:
    """Pour the two hatched areas into one column, so that heights are posteriors."""
    for k, low, high, name in ((ILL, 0, share_ill, "ill"), (WELL, share_ill, 1, "well")):
        column = marks.between([0, 1], low, high)
        marks.shape(ax, column, gid=style.ANSWER, label=f"share {k}", **marks.hatched(k, 0.55))
        if high - low > 0.07:
            box = {"facecolor": "white", "linewidth": 0, "pad": 2}
            marks.label(ax, 0.5, (low + high) / 2, name, bbox=box, gid=style.ANSWER)
