"""The figure that both labs show: one small panel for each classifier, and one of them enlarged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.path import Path

from bayeslab.learning import lineup
from bayeslab.learning.categorical_nb import CategoricalNB
from bayeslab.learning.cross_validation import checked_models, compare
from bayeslab.learning.lineup import CannotFit, Features
from bayeslab.learning.model import LinearModel
from bayeslab.live import Readout, Table, choice, keep, log_slider, slider
from bayeslab.marking.guard import Failed, guarded
from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.labels import as_decisions
from bayeslab.plots import marks, plane, style
from bayeslab.plots.contours import Grid, region_outlines
from bayeslab.plots.wording import percent, printable
from bayeslab.workbench import gallery

WIDTH, HEIGHT, KEY_ROW = 680, 430, 20
FOLDS = 5
DESCRIPTION = (
    "Eight small panels show the same labelled points, each with the decision regions of one "
    "classifier and a cross on every point that it gets wrong. A large panel repeats one of them "
    "with its axes. A classifier that cannot fit the points says why in its panel."
)
_NAMES = list(lineup.lineup())
_SETTINGS = {
    **{name: ["shrinkage"] for name in ("LDA", "QDA", "Gaussian NB")},
    **{name: ["alpha"] for name in ("logistic", "Laplace")},
    "categorical NB": ["bins"],
}
_PLACES = [(0, 2), (0, 3), (1, 2), (1, 3), (2, 0), (2, 1), (2, 2), (2, 3)]


@dataclass(frozen=True, eq=False)
class Outcome:
    """This is what one classifier makes of a scene. It has either regions or a reason for none."""

    regions: dict[int, Path]
    border: Path | None
    wrong: Any
    reason: str


@dataclass(eq=False)
class Scene:
    """These are the labelled points in view. With one feature the second coordinate spreads them
    out.
    """

    points: Array
    y: Indices
    classes: Sequence[str]
    features: Sequence[str]
    view: Array  # the limits of each axis
    models: Mapping[str, Any] | None = None  # in place of the course's line-up
    _latest: dict[str, tuple[Any, Outcome]] = field(default_factory=dict)

    @property
    def X(self) -> Array:
        return self.points[:, : len(self.features)]

    def outcome(self, name: str, **settings: Any) -> Outcome:
        """Fit a model anew only if one of its own settings has changed."""
        own = [settings[each] for each in _SETTINGS.get(name, ())] if not self.models else []
        if name not in self._latest or self._latest[name][0] != own:
            try:
                if self.models:
                    found = guarded(self._outcome, self.models[name], None)
                else:
                    ours = Features(self.X, list(map(repr, self.features)))
                    found = self._outcome(lineup.lineup(**settings)[name], ours)
            except (Failed, CannotFit) as reason:
                said = reason.__cause__ if isinstance(reason.__cause__, CannotFit) else reason
                found = Outcome({}, None, None, f"Cannot fit: {str(said).rstrip('.')}.")
            self._latest[name] = own, found
        return self._latest[name][1]

    def _outcome(self, model: Any, ours: Features | None) -> Outcome:
        labels = np.array(self.classes)
        if ours is not None:
            lineup.check_classes(model, len(np.unique(self.y)), len(labels))
        # Ours get the names, for their messages. The reader's may want numbers.
        fitted = lineup.fit(model, self.X, labels[self.y] if ours else self.y, ours)[0]
        last, d = lineup.last_step(fitted), len(self.features)

        def scores(points: Array) -> Array:
            """Give −∞ to a class that has no points."""
            rows, found = points[:, :d], np.full((len(points), len(labels)), -np.inf)
            if ours is None:
                decided = as_decisions(np.asarray(fitted.predict(rows)), len(rows), None)
                return np.eye(len(labels))[decided]
            rows = rows if last is fitted else fitted[0].transform(rows)
            # Laplace's predictive has the boundary of its MAP weights.
            own = LinearModel.scores(last, rows) if linear else last.scores(rows)
            found[:, [self.classes.index(name) for name in last.classes_]] = own
            return found

        linear = ours is not None and isinstance(last, LinearModel)
        wrong = scores(self.X).argmax(axis=1) != self.y
        if ours is not None and isinstance(last, CategoricalNB):
            edges = [*fitted[0].edges_.values(), np.empty(0)][:2]
            return Outcome(*gallery.tiles(self.view, edges, scores), wrong, "")
        if linear:
            present = np.unique(self.y)
            lines = gallery.polygons(self.view, lambda points: scores(points)[:, present])
            found = {int(present[k]): region for k, region in lines.items()}
        else:
            grid = Grid(tuple(self.view[0]), tuple(self.view[1]), 48 if ours else 110)
            found = region_outlines(grid, scores, smooth=ours is not None)
        return Outcome(found, Path.make_compound_path(*list(found.values())[:-1]), wrong, "")


def checked(models: Any) -> dict[str, Any] | None:
    if models is not None and not 0 < len(models := checked_models(models)) <= len(_PLACES):
        raise ValueError(
            f"there are panels for 1 to {len(_PLACES)} models; compare takes any number"
        )
    return models


def controls(models: Mapping[str, Any] | None) -> dict[str, widgets.Widget]:
    if models:
        return {"enlarge": choice("enlarge", list(models))}
    return {
        "shrinkage": slider("shrinkage", 0.0, 0, 1, 0.05),
        "alpha": log_slider("penalty α", 1, (-2, 3), 0.25),
        "bins": slider("bins", 5, 2, 12),
        "enlarge": choice("enlarge", list(_NAMES), "QDA"),
    }


def size(classes: Sequence[str]) -> tuple[int, int]:
    return WIDTH, HEIGHT + KEY_ROW * gallery.key_shape(classes)[0]


def panels(figure: Figure, classes: Sequence[str], models: Mapping[str, Any] | None) -> list[Axes]:
    """Give the large panel, a small one for each classifier, and the key."""
    key_height = KEY_ROW * gallery.key_shape(classes)[0]
    width, height = size(classes)

    def panel(left: float, top: float, across: float, down: float) -> Axes:
        box = left / width, 1 - (top + down) / height, across / width, down / height
        ax = figure.add_subplot()
        ax.set_position(box)
        ax.spines[:].set_visible(True)
        return ax

    # Placed by hand, in pixels: the large panel's ticks would push a whole column of a grid aside.
    axes = [panel(54, 24, 274, 214)]
    axes[0].locator_params(nbins=4, steps=[1, 2, 5, 10])
    axes[0].tick_params("y", labelrotation=90)  # so that long numbers fit too
    for tick in axes[0].get_yticklabels():
        tick.set_verticalalignment("center")
    for name, (row, column) in zip(models or _NAMES, _PLACES, strict=False):
        ax = panel(6 + 169 * column, 24 + 142 * row, 161, 116)
        ax.set_title(printable(name, "model", 18), size=11, pad=4, parse_math=False)
        ax.xaxis.set_visible(False)
        ax.yaxis.set_visible(False)
        axes.append(ax)
    return [*axes, gallery.key_panel(panel(6, HEIGHT - 2, width - 12, key_height), classes)]


def show(axes: Sequence[Axes], scene: Scene, enlarge: str, **settings: Any) -> Readout:
    """Draw every panel, and set each model's training error beside its cross-validated one."""
    large, *small, key = axes
    keep(key, gallery.key, tuple(scene.classes))
    outcomes = {name: scene.outcome(name, **settings) for name in scene.models or _NAMES}
    for ax in [large, *small]:
        if not np.array_equal([ax.get_xlim(), ax.get_ylim()], scene.view):
            ax.set(xlim=scene.view[0], ylim=scene.view[1])
    if large.get_title() != (title := printable(enlarge, "model", 26)):
        large.set_title(title, weight="bold", pad=4, parse_math=False)
    for ax, name in [(large, enlarge), *zip(small, outcomes, strict=True)]:
        keep(ax, _panel, scene, outcomes[name], ax is large)

    def errors() -> list[list[str]]:
        results = compare(
            scene.X, scene.y, folds=min(FOLDS, len(scene.y)), models=scene.models, **settings
        )
        return [
            [
                "no fit" if outcome.reason else percent(outcome.wrong.mean(), 1),
                percent(results[name].error, 1) if name in results else "no fit",
            ]
            for name, outcome in outcomes.items()
        ]

    caption = f"{len(scene.y)} points."
    if not scene.models:
        caption = "{} points; shrinkage {shrinkage:g}, α = {alpha:.3g}, {bins} bins.".format(
            len(scene.y), **settings
        )
    if reason := outcomes[enlarge].reason:
        caption += f" {enlarge} {reason[0].lower()}{reason[1:]}"
    title = f"Error on {'these two features' if len(scene.features) == 2 else 'this feature'}"
    return Readout({}, caption, Table(title, list(outcomes), ["training", "held out"], errors))


def dots(ax: Axes, scene: Scene, large: bool) -> float:
    """Draw the points, smaller when they are many, and return their size."""
    size = (7 if large else 4.5) * (1 if len(scene.y) <= 100 else 0.65)
    plane.points(ax, scene.points, scene.y, size, mew=0.6 if large else 0.2)
    return size


def _panel(ax: Axes, scene: Scene, outcome: Outcome, large: bool) -> None:
    if outcome.reason:
        if large:
            dots(ax, scene, large)
        else:
            gallery.show_reason(ax, outcome.reason)
        return
    size = dots(ax, scene, large)
    plane.regions(ax, outcome.regions)
    if outcome.border:
        look = style.BOUNDARY | ({} if large else {"linewidth": 1.1})
        marks.shape(ax, outcome.border, fill=False, zorder=3, gid=style.ANSWER, **look)
    plane.mistakes(ax, scene.points[outcome.wrong], size)
