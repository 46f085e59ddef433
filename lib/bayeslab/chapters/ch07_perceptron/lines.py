"""The true classes, and the errors of a line, as both labs show them."""

from matplotlib.axes import Axes

from bayeslab.lab_parts.diagonal import BAYES, TRUTH
from bayeslab.live import Table
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, style
from bayeslab.plots.wording import percent
from bayeslab.theory.rules import LinearRule


def true_classes(ax: Axes) -> None:
    plane.true_classes(ax, TRUTH)
    for k, density in enumerate(TRUTH.classes):
        x, y = density.mean * [3.35, 1.9]
        marks.label(ax, x, y, style.subscript("ω", k), color=style.dark(k))
    plane.named_line(ax, BAYES, "Bayes", 0, gid=None, **style.REFERENCE)


def shade_regions(ax: Axes, w: Array, truth: bool) -> None:
    found = plane.outlines(ax, LinearRule(w[1:], w[0]).scores, count=8)
    plane.regions(ax, found)
    if truth:
        plane.error_density(ax, TRUTH, found)


def true_error(w: Array) -> float:
    return LinearRule(w[1:], w[0]).error(TRUTH)


def error_table(rules: dict[str, Array], Z: Array, truth: bool = True) -> Table:
    rules = rules | {"Bayes": BAYES} if truth else rules
    cells = [
        [f"{(Z @ w <= 0).sum()} of {len(Z)}"] + ([percent(true_error(w), 1)] if truth else [])
        for w in rules.values()
    ]
    return Table("error", list(rules), ["training", "true"][: 1 + truth], cells)
