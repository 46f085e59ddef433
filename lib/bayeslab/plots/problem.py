"""The picture of any problem with one or two features, and of any rule against it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from bayeslab.numerics import integrals
from bayeslab.numerics.checks import Array
from bayeslab.plots import lattice, line, marks, plane, style
from bayeslab.plots.contours import grid_over, region_outlines
from bayeslab.plots.wording import distinct_names, printable
from bayeslab.theory.any_rule import AnyRule
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.densities import Categorical, Mixture
from bayeslab.theory.scoring import Rule

_MOST_BARS, _LETTER_PX = 70, 8.5


def class_names(truth: BayesClassifier) -> list[str]:
    """Name the classes as a figure can print them."""
    usual = [style.subscript("ω", k) for k in range(truth.class_count)]
    return distinct_names(truth.names or usual, usual, 20)


def decision_names(truth: BayesClassifier, classes: Sequence[str] = ()) -> list[str]:
    """Name the actions, or else the classes, as a figure can print them."""
    usual = [style.subscript("a", i) for i in range(len(truth.actions or ()))]
    return distinct_names(truth.actions or (), usual, 20) or [*classes] or class_names(truth)


def feature_names(truth: BayesClassifier) -> list[str]:
    """Name the features as a figure can print them."""
    usual = [style.subscript("x", j) for j in range(truth.dim)] if truth.dim > 1 else ["x"]
    return distinct_names(truth.features or usual, usual, 44)


def seen_in(truth: BayesClassifier, columns: Sequence[int]) -> BayesClassifier:
    """Give the problem that is left when only these features are measured."""
    return truth.altered(features=feature_names(truth)).marginal(columns)


def values_in(truth: BayesClassifier) -> Any:
    """Give the values of a discrete feature that are worth a bar. Text keeps the order it was given
    in.
    """
    if truth.densities[0].text:
        return np.array(
            [*dict.fromkeys(v for each in truth.densities for v in each.table[0])], object
        )
    X, masses = integrals.weighted_points(truth.densities)
    if all(isinstance(density, Categorical) for density in truth.densities):
        return X[:, 0].astype(float)
    worth = np.flatnonzero((masses > masses.max(axis=0) / 300).any(axis=1))
    return X[worth[0] : worth[-1] + 1, 0].astype(float)


def view_of(truth: BayesClassifier) -> Array:
    """Give limits for each axis, shape (d, 2), that hold the bulk of every class."""
    if lattice.is_needed(truth):
        return np.vstack([view_of(truth.marginal(j)) for j in range(truth.dim)])
    if truth.densities[0].discrete:
        values = values_in(truth)
        x = np.arange(len(values)) if truth.densities[0].text else values
        gap = np.diff(x).min() if len(x) > 1 else 1
        return np.array([[x[0] - 0.7 * gap, x[-1] + 0.7 * gap]], dtype=float)
    return padded(np.concatenate([_bulk(density) for density in truth.densities]), 0.06)


def view_for(truth: BayesClassifier, usual: Array) -> Array:
    """Keep the `usual` limits while they show enough of every class, and else fit the classes."""
    if lattice.is_needed(truth):
        return view_of(truth)
    if truth.densities[0].text:
        return usual
    for density in truth.densities:
        for low, high in _bulk(density).reshape(-1, 2, truth.dim):
            inside = np.minimum(high, usual[:, 1]) - np.maximum(low, usual[:, 0])
            centred = (usual[:, 0] <= (low + high) / 2) & ((low + high) / 2 <= usual[:, 1])
            if not (centred & (inside >= (high - low) / 3)).all():
                return view_of(truth)
    return usual


@lru_cache(maxsize=32)
def _bulk(density: Any) -> Array:
    """Give two opposite corners.

    Heavy tails are cut at a few times the width of the middle half.
    """
    if isinstance(density, Mixture):
        return np.concatenate([_bulk(part) for part in density.components])
    if density.normals():
        reach = 3.3 if density.dim == 1 else 2.9
        return density.mean + np.outer([-reach, reach], np.sqrt(density.cov.diagonal()))
    low, first, third, high = np.quantile(density.sample(4000), [0.001, 0.25, 0.75, 0.999], axis=0)
    return np.array([np.fmax(low, 4 * first - 3 * third), np.fmin(high, 4 * third - 3 * first)])


def padded(points: Array, share: float) -> Array:
    """Give limits for each axis round these points, even if a feature is constant."""
    low, high = points.min(axis=0), points.max(axis=0)
    constant = high - low <= 1e-12 * np.abs(high)
    margin = np.where(constant, np.maximum(1, np.abs(high) / 10), share * (high - low))
    return np.column_stack([low - margin, high + margin])


def set_view(ax: Axes, view: Array) -> None:
    moved = not np.array_equal([ax.get_xlim(), ax.get_ylim()][: len(view)], view)
    if moved or ax.get_autoscalex_on():
        ax.set_xlim(view[0])
        if len(view) == 2:
            ax.set_ylim(view[1])
            alike = 0.5 < np.divide(*np.ptp(view, axis=1)) < 2
            ax.set_aspect("equal" if alike else "auto")  # so that a round class looks round


def frame(
    ax: Axes, view: Array, features: Sequence[str], truth: BayesClassifier | None = None
) -> None:
    """Set the limits, ticks and labels. With one feature, `line.leave_room_for_regions` sets the
    height.
    """
    set_view(ax, view)
    ax.set_xlabel(features[0], parse_math=False)
    discrete = truth is not None and truth.densities[0].discrete
    ax.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=discrete))
    ax.ticklabel_format(axis="x", scilimits=(-3, 6), useOffset=False)
    if len(view) == 2:
        ax.set_ylabel(features[1], parse_math=False)
        ax.ticklabel_format(axis="y", scilimits=(-3, 6), useOffset=False)
        ax.spines[:].set_visible(True)
        if truth is not None and truth.dim == 2 and lattice.is_needed(truth):
            lattice.set_ticks(ax, truth)
    elif truth is not None:
        ax.set_ylabel("P(ω) P(x | ω)" if discrete else "P(ω) p(x | ω)")
        ax.locator_params(axis="y", nbins=7, steps=[1, 2, 5, 10])
        ax.ticklabel_format(axis="y", scilimits=(-3, 4))
        if truth.densities[0].text:
            words = [printable(str(v), f"#{i + 1}", 20) for i, v in enumerate(values_in(truth))]
            crowded = _LETTER_PX * len(words) * max(map(len, words)) > ax.bbox.width
            look: Any = (
                {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
            )
            ax.set_xticks(range(len(words)), words, parse_math=False, **look)
        elif isinstance(truth.densities[0], Categorical) and len(values := values_in(truth)) <= 12:
            ax.set_xticks(values, [f"{value:g}" for value in values])


def bar_places(ax: Axes, truth: BayesClassifier) -> tuple[Any, Array]:
    """Give the values of a discrete feature that are in view, and where each stands on the axis."""
    if truth.densities[0].text:
        return (values := values_in(truth)), np.arange(len(values), dtype=float)
    x = integrals.weighted_points(truth.densities)[0][:, 0].astype(float)
    low, high = ax.get_xlim()
    x = x[(low < x) & (x < high)]
    return (x, x) if len(x) else (np.array([(low + high) / 2]),) * 2


def tallest(ax: Axes, truth: BayesClassifier) -> list[tuple[float, float]]:
    """Give the top of each weighted class, with one feature."""
    if not truth.densities[0].discrete:
        return [line.peak(truth, k) for k in range(truth.class_count)]
    shown, places = bar_places(ax, truth)
    peaks = []
    for k, shift in enumerate(_bar_shifts(places, truth.class_count)[0]):
        values, masses = truth.densities[k].table
        mode = values[masses.argmax()]
        x = shown.tolist().index(mode) if truth.densities[k].text else mode
        peaks.append((x + shift, truth.priors[k] * masses.max()))
    return peaks


def _bar_shifts(x: Array, count: int) -> tuple[Array, float]:
    width = 0.8 * (np.diff(x).min() if len(x) > 1 else 1) / count
    return (np.arange(count) - (count - 1) / 2) * width, width


def stretches(ax: Axes, truth: BayesClassifier, rule: Rule) -> line.Stretches:
    """Find the rule's regions. Those of a Bayes rule are whole, on the chart and off it."""
    first = truth.densities[0]
    if not first.discrete or (rule is truth and not first.text):
        return line.Stretches(*rule.partition(truth.densities), truth.classes_decided)
    values, x = bar_places(ax, truth)
    decided = rule.predict(values[:, None])
    turns = np.flatnonzero(np.diff(decided))
    return line.Stretches(
        (x[turns] + x[turns + 1]) / 2, decided[np.r_[0, turns + 1]], truth.classes_decided
    )


def on_a_line(ax: Axes, truth: BayesClassifier, rule: Rule, strip: Sequence[str] = ()) -> Any:
    """Draw weighted densities or bars, the rule's thresholds and regions, and its error hatched."""
    cuts = stretches(ax, truth, rule)
    if truth.densities[0].discrete:
        _bars(ax, truth, rule)
    else:
        line.error_areas(ax, truth, cuts)
        line.weighted_densities(ax, truth)
    line.regions(ax, cuts, decision_names(truth, strip))
    line.thresholds(ax, cuts, **{"linewidth": 1.2} if len(cuts.thresholds()) > 2 else {})
    return cuts


def _bars(ax: Axes, truth: BayesClassifier, rule: Rule) -> None:
    values, x = bar_places(ax, truth)
    heights, decided = np.exp(truth.discriminants(values)), rule.predict(values[:, None])
    shifts, width = _bar_shifts(x, truth.class_count)
    for k, column in enumerate(heights.T):
        wrong = (decided != k) & (decided < truth.classes_decided)
        hatched = {"gid": style.ANSWER, "label": f"error {k}", **marks.hatched(k)}
        if len(x) > _MOST_BARS:
            marks.curve(ax, x, column, color=style.colour(k), ls=style.dashes(k))
            marks.shape(ax, marks.between(x, 0, column * wrong), **hatched)
            continue
        across = (x + shifts[k])[:, None] + width * np.array([-0.45, -0.45, 0.45, 0.45])
        boxes = np.stack([across, column[:, None] * [0, 1, 1, 0]], axis=2)
        look = {
            "facecolor": (style.colour(k), 0.08),
            "edgecolor": style.colour(k),
            "linewidth": 1.5,
        }
        marks.shape(ax, Path.make_compound_path_from_polys(boxes), **look)
        marks.shape(ax, Path.make_compound_path_from_polys(boxes[wrong]), **hatched)
        marks.dots(ax, x + shifts[k], column, k, 6)


def outlines(
    ax: Axes, rule: Rule, truth: BayesClassifier | None = None, coarse: bool = False
) -> plane.Outlines:
    """A rule that gives only decisions may have small regions, so it gets a finer grid."""
    scores = rule.scores
    # The scores of independent features jump, where a class ends or between two counts.
    if truth is not None and any(each.factors for each in truth.densities):
        scores = lattice.scores_on_chart(truth, rule)
    elif not isinstance(rule, AnyRule):
        return plane.outlines(ax, scores)
    return region_outlines(grid_over(ax, 40 if coarse else 120), scores, smooth=False)


def tint_regions(
    ax: Axes, found: plane.Outlines, truth: BayesClassifier | None, show_error: bool = True
) -> None:
    """Draw regions and, if the truth is known, the density of the error or the actions' names."""
    plane.regions(ax, found, reject=truth.classes_decided if truth else None)
    if truth is not None and truth.actions:
        plane.name_regions(ax, found, [*decision_names(truth), "reject"])
    elif truth is not None and show_error and not lattice.is_needed(truth):
        plane.error_density(ax, truth, found)


def in_the_plane(
    ax: Axes, found: plane.Outlines, truth: BayesClassifier | None, **look: Any
) -> None:
    """Draw the tinted regions with their boundaries."""
    tint_regions(ax, found, truth)
    plane.boundaries(ax, found, **look)


def plane_classes(ax: Axes, truth: BayesClassifier, **look: Any) -> None:
    """Draw an ellipse for each Gaussian, or else a contour, and each class's name at its centre."""
    if lattice.is_needed(truth):
        lattice.cases(ax, truth, class_names(truth))
        return
    for k, (density, name) in enumerate(zip(truth.densities, class_names(truth), strict=True)):
        if parts := density.normals():
            for _, normal in parts:
                plane.ellipse(ax, normal, k, **look)
            centres = np.array([normal.mean for _, normal in sorted(parts, key=lambda p: -p[0])])
        else:
            draws, grid = density.sample(1000), grid_over(ax, 60)
            # A little lower, so that a level density lies above it.
            level = np.quantile(density.log_pdf(draws), 0.135) - 1e-6
            ring = grid.above(density.log_pdf(grid.points).clip(min=level - 10), [level])
            marks.shape(ax, ring[0], fill=False, edgecolor=style.colour(k), linewidth=2, zorder=3.5)
            centres = np.median(draws, axis=0)[None]
        marks.dots(ax, centres[:, 0], centres[:, 1], k, **style.class_mean(k))
        if ax.viewLim.contains(*centres[0]):
            side = -17 if k % 2 == 0 else 17
            marks.label(
                ax,
                centres[0, 0],
                centres[0, 1],
                name,
                (0, side),
                color=style.dark(k),
                weight="bold",
            )
