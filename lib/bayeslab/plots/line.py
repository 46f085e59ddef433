"""Pictures of classes with one feature. Set the x limits first."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from numpy.typing import ArrayLike

from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, style
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.rules import ThresholdRule

_STRIP = 0.1  # the share of the Axes' height that the regions take, under y = 0
_TOPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12)
_LETTER_PX = 11.5


class Stretches(NamedTuple):
    """These are any rule's regions along a line."""

    cuts: Array
    chosen: Indices
    class_count: int  # any decisions after so many are actions, or rejecting

    def thresholds(self) -> Array:
        return self.cuts

    def decisions(self) -> Indices:
        return self.chosen


LineRule = BayesClassifier | ThresholdRule | Stretches


def leave_room_for_regions(ax: Axes, top: float) -> None:
    if ax.get_ylim() != (view := (-top * _STRIP / (1 - _STRIP), top)):
        ax.set_ylim(view)


def round_top(height: float) -> float:
    """Give a round top for an axis, which a curve of this height fills with room for its name."""
    wanted = 1.24 * height or 1.0
    power = 10.0 ** np.floor(np.log10(wanted))
    # Just short of it: a tick at the very top would want a margin, and move the panel.
    return float(0.96 * power * next(top for top in _TOPS if top * power >= wanted))


def x_values(ax: Axes, count: int = 300) -> Array:
    return np.linspace(*ax.get_xlim(), count)


def intervals(ax: Axes, rule: LineRule) -> Iterator[tuple[float, float, int]]:
    """Give (left, right, decision) for each region in view."""
    left, right = ax.get_xlim()
    edges = np.clip([left, *rule.thresholds(), right], left, right)
    for low, high, decision in zip(edges[:-1], edges[1:], rule.decisions(), strict=True):
        if low < high:
            yield low, high, int(decision)


def peak(truth: BayesClassifier, k: int) -> tuple[float, float]:
    """Give the top of P(ω_k) p(x|ω_k)."""
    x, height = summit(truth.densities[k])
    return x, truth.priors[k] * height


def summit(density: Any) -> tuple[float, float]:
    """Give the top of a density: the middle of a level one, and a fair height
    for one with no top.
    """
    if isinstance(density, Gaussian):
        return density.mean[0], density.pdf(density.mean)[0]
    x = density.landmarks
    heights = density.pdf(x)
    below = density.tails(x)[0]
    if heights.max() > 20 * heights[(below > 0.03) & (below < 0.97)].max():
        heights = np.where(heights > 1.5 * heights[(below > 0.3) & (below < 0.7)].max(), 0, heights)
    level = x[heights >= (1 - 1e-12) * heights.max()]
    middle = (level[0] + level[-1]) / 2
    return middle if density.pdf([middle])[0] > 0.99 * heights.max() else level[0], heights.max()


def curve_of(density: Any, x: Array, scale: float) -> tuple[Array, Array]:
    """Give its heights at x, and at as many more places between as its kinks and spikes need."""
    if not isinstance(density, Gaussian) or density.root[0, 0] < 6 * (x[1] - x[0]):
        marked = density.landmarks
        marked = np.r_[
            marked[:: 1 + len(marked) // 300], marked[[0, -1]] + np.diff(x[:2]) * [-1e-6, 1e-6]
        ]
        x = np.union1d(x, marked[(x[0] < marked) & (marked < x[-1])])
    return x, scale * density.pdf(x).clip(max=1e30)


def weighted_densities(ax: Axes, truth: BayesClassifier, weights: Array | float = 1.0) -> None:
    """Draw the curves weights[k] · P(ω_k) p(x|ω_k)."""
    x = x_values(ax)
    for k, (density, scale) in enumerate(zip(truth.densities, truth.priors * weights, strict=True)):
        marks.curve(ax, *curve_of(density, x, scale), color=style.colour(k), ls=style.dashes(k))


def name_two_peaks(
    ax: Axes, peaks: Sequence[tuple[float, float]], names: Sequence[str], lines: ArrayLike = ()
) -> None:
    """Draw each name on the outer side of its peak, and beyond any of `lines` that would cut it."""
    left, right = ax.get_xlim()
    room, top = (right - left) / 55, 0.93 * ax.get_ylim()[1]
    for side, k in zip((-1, 1), np.argsort([x for x, _ in peaks], kind="stable"), strict=True):
        x, y = peaks[k]
        for upright in sorted(np.ravel(lines), key=lambda place: side * place):
            if room < side * (upright - x) < room * (len(names[k]) + 1.5):
                x = upright
        x = np.clip(x, left + room * len(names[k]), right - room * len(names[k]))
        align = "right" if side < 0 else "left"
        marks.label(ax, x, min(y, top), names[k], (9 * side, 11), ha=align, color=style.dark(k))


def error_areas(ax: Axes, truth: BayesClassifier, rule: LineRule, losses: bool = False) -> None:
    """Draw each class's weighted density, shaded where the rule mistakes it. The areas sum to P_e.

    With `losses`, each piece is scaled by its λ_ki, and the areas sum to the risk.
    """
    weights = truth.costs(losses)
    pieces = [(np.linspace(low, high, 90), i) for low, high, i in intervals(ax, rule)]
    for k, density in enumerate(truth.densities):
        scales = weights[k] * truth.priors[k]
        tops = [curve_of(density, x, scales[i]) for x, i in pieces if weights[k, i] > 0]
        areas = [marks.between(x, 0, heights) for x, heights in tops]
        if areas:
            path = Path.make_compound_path(*areas)
            marks.shape(ax, path, gid=style.ANSWER, label=f"error {k}", **marks.hatched(k))


def regions(
    ax: Axes, rule: LineRule, names: Sequence[str] = (), gid: str | None = style.ANSWER
) -> None:
    """Draw the decision regions as a named strip under the axis; see `leave_room_for_regions`."""
    left, right = ax.get_xlim()
    strip: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "gid": gid}
    for low, high, i in intervals(ax, rule):
        box = marks.between([low, high], 0, _STRIP)
        marks.shape(ax, box, facecolor=_wash(rule, i), label=f"region {i}", **strip)
        rejected = i >= max(rule.class_count, len(names))
        short = "?" if rejected else style.subscript("R", i)
        long = "reject" if rejected else names[i] if names else short
        letters = (high - low) / (right - left) * ax.bbox.width / _LETTER_PX
        if letters > len(short):
            text = long if letters > len(long) else short
            marks.label(ax, (low + high) / 2, _STRIP / 2, text, (0, -1), halo=False, **strip)


def _wash(rule: LineRule, i: int) -> tuple[str, float]:
    if i < rule.class_count:
        return style.colour(i), 0.3
    return style.REJECT, style.action(i - rule.class_count)[0]


def band(ax: Axes, rule: LineRule, row: int, names: Sequence[str]) -> None:
    """Draw the decision regions as one row of a panel that compares several rules."""
    for low, high, i in intervals(ax, rule):
        text = "reject" if i >= len(names) else names[i]
        look: dict[str, Any] = {"edgecolor": style.INK, "linewidth": 0.6, "gid": style.ANSWER}
        marks.shape(
            ax, marks.between([low, high], row - 0.42, row + 0.42), facecolor=_wash(rule, i), **look
        )
        if (high - low) / ax.viewLim.width * 55 > len(text) + 1:
            marks.label(ax, (low + high) / 2, row, text, halo=False, size=10, gid=style.ANSWER)


def thresholds(ax: Axes, rule: LineRule, **look: Any) -> None:
    marks.uprights(ax, rule.thresholds(), **{"gid": style.ANSWER, **style.BOUNDARY, **look})


def posteriors(ax: Axes, truth: BayesClassifier) -> None:
    """Draw the curves P(ω_k|x)."""
    x = x_values(ax)
    possible = np.isfinite(truth.discriminants(x)).any(axis=1)
    for k, y in enumerate(np.where(possible, truth.predict_proba(x).T, np.nan)):
        marks.curve(ax, x, y, color=style.colour(k), ls=style.dashes(k), gid=style.ANSWER)


def reference_thresholds(ax: Axes, bayes: BayesClassifier) -> None:
    """Draw Bayes' thresholds dashed, stopping short of the other rule's strip of regions."""
    cuts = bayes.thresholds()
    heights = np.tile([0, ax.get_ylim()[1], np.nan], len(cuts))
    marks.curve(ax, np.repeat(cuts, 3), heights, gid=style.ANSWER, **style.REFERENCE)
