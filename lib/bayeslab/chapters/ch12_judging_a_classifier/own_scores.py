"""`every_measure` on the reader's own scores and labels."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from bayeslab.chapters.ch12_judging_a_classifier.measures import (
    MEASURES,
    measures,
    precision,
    rates_above,
    sample_roc,
)
from bayeslab.live import Readout, Table, handle, lab, slider
from bayeslab.numerics.checks import Array, as_numbers
from bayeslab.numerics.labels import as_labels
from bayeslab.plots import marks, plane, problem, roc, style
from bayeslab.plots.wording import distinct_names, number, percent

_MOST_MODELS, _MOST_CASES, _MOST_DRAWN = 4, 100_000, 300


def own_scores(scores: Any, y: Any) -> tuple[Any, Callable[[set[str]], Any]]:
    if scores is None or y is None:
        raise ValueError("give both scores and y, the true label of each score")
    is_named = isinstance(scores, Mapping) or hasattr(scores, "columns")
    given = dict(scores.items()) if is_named else {"your scores": scores}
    columns = {str(name): as_numbers(own, f"scores ({name})") for name, own in given.items()}
    if not 1 <= len(columns) <= _MOST_MODELS:
        raise ValueError(f"scores must hold 1 to {_MOST_MODELS} models, not {len(columns)}")
    for name, own in columns.items():
        if own.shape != (len(y),):
            raise ValueError(
                f"{name} must be {len(y)} numbers, one for each label, not {own.shape}"
            )
    if len(y) > _MOST_CASES:
        raise ValueError(f"the lab takes up to {_MOST_CASES:,} scores, not {len(y):,}")
    labels = as_labels(y, len(y))
    if len(classes := np.unique(labels)) != 2:
        raise ValueError(f"y must have two classes, but it has {classes.tolist()[:9]}")

    def opening(imports: set[str]) -> tuple[str, list[str]]:
        listed = {name: own.tolist() for name, own in columns.items()}
        return "every_measure", [f"scores={listed}", f"y={labels.tolist()}"]

    return _lab(columns, (labels == classes[1]).astype(np.intp), [*map(str, classes)]), opening


def _lab(columns: dict[str, Array], y: Any, classes: list[str]) -> Any:
    every = np.concatenate([*columns.values()])
    [[low, high]] = problem.padded(every[:, None], 0.08).tolist()
    step = 10.0 ** np.floor(np.log10((high - low) / 50))
    ends = (np.floor(low / step) * step, np.ceil(high / step) * step)
    are_probabilities = every.min() >= 0 and every.max() <= 1
    usual = 0.5 if are_probabilities else 0.0
    start = usual if low < usual < high else float(np.round(np.median(every) / step) * step)
    names = distinct_names([*columns], [f"model {i + 1}" for i in range(len(columns))], 14)
    shown = distinct_names(classes, ["ω₁", "ω₂"], 14)
    pens = [{"color": style.dark(i + 2), "linestyle": style.dashes(i)} for i in range(len(names))]
    curves, share = [sample_roc(own, y) for own in columns.values()], float(y.mean())
    drawn = np.random.default_rng(0).permutation(len(y))[:_MOST_DRAWN]

    def panels(figure: Figure) -> Any:
        axes = figure.subplot_mosaic("DR;DP", width_ratios=[2, 1])
        axes["D"].set(xlim=ends, ylim=(len(names) - 0.4, -0.7), yticks=[], xlabel="score")
        roc.roc_panel(axes["R"]).set(ylabel="recall")
        roc.roc_panel(axes["P"]).set(title="", xlabel="recall", ylabel="precision")
        return axes["D"], axes["R"], axes["P"]

    @lab("Your scores, every measure", panels=panels, size=(640, 470), reuse_axes=True)
    @style.coloured_as(classes)
    def every_measure(axes: Any, cut: float = slider("threshold t", start, *ends, step)) -> Readout:
        """On the left, each model's scores for the two classes, with a threshold to drag. On the
        right, each model's ROC and precision–recall curves, with a dot for the threshold.
        """
        cases, roc_axes, precision_axes = axes
        marks.curve(roc_axes, [0, 1], [0, 1], color=style.GREY, linewidth=0.6)
        marks.curve(precision_axes, [0, 1], [share] * 2, color=style.GREY, linewidth=0.6)
        marks.uprights(cases, cut, **style.BOUNDARY)
        handle(cases, cut, -0.6, "threshold", lambda x, y: {"cut": x}, "x")
        cells = []
        for row, (own, pen, curve) in enumerate(zip(columns.values(), pens, curves, strict=True)):
            plane.points(cases, np.c_[own, row + 0.1 - 0.2 * y][drawn], y[drawn])
            marks.label(
                cases, ends[0], row - 0.3, names[row], (4, 0), ha="left", color=pen["color"]
            )
            look: dict[str, Any] = {"clip_on": False, "gid": style.ANSWER}
            marks.curve(roc_axes, curve[0], curve[1], **pen, **look)
            marks.curve(
                precision_axes,
                curve[1, 1:],
                precision(curve[0], curve[1], share)[1:],
                **pen,
                **look,
            )
            false_alarm, recall = rates_above(own, y, cut)
            values = measures(false_alarm, recall, share)
            for ax, place in [(roc_axes, (false_alarm, recall)), (precision_axes, values[1::2])]:
                if np.isfinite(place).all():
                    marks.curve(
                        ax, [place[0]], [place[1]], marker="o", ms=9, color=pen["color"], **look
                    )
            auc = number(float(np.trapezoid(curve[1], curve[0])))
            cells.append([*("none" if np.isnan(v) else percent(v) for v in values), auc])
        for k, name in enumerate(shown):
            where: dict[str, Any] = {"transform": cases.transAxes, "color": style.dark(k)}
            marks.label(
                cases, 0.25 + 0.5 * k, 0.03, f"{['circles', 'squares'][k]}: {name}", **where
            )
        caption = f"A score above t is flagged as {classes[1]}, the positive class. "
        caption += f"{y.sum():,} of the {len(y):,} cases are positive. Grey lines: guessing."
        if len(y) > _MOST_DRAWN:
            caption += f" The left panel shows {_MOST_DRAWN} of them."
        table = Table("", [*MEASURES, "AUC"], [*columns], list(zip(*cells, strict=True)))
        return Readout(caption=caption, table=table)

    return every_measure
