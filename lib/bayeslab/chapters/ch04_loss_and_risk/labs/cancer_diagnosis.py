"""The cost of a missed cancer, on the Wisconsin biopsies."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch04_loss_and_risk.thresholds import implied_loss, posterior_cut
from bayeslab.data.bundled import load_dataset
from bayeslab.live import Readout, handle, keep, lab, log_slider, slider
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import cases, line, marks, style
from bayeslab.plots.wording import number, numbers, percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_BENIGN, _MALIGNANT = 0, 1
_LEFT, _RIGHT = -0.005, 0.3
_DOT = 4.5


def _panels(figure: Figure) -> Any:
    above, below = figure.subplots(2, 1, sharex=True, height_ratios=[1.35, 1])
    cases.leave_room_for_rows(above, ["benign", "malignant"])
    below.set(xlim=(_LEFT, _RIGHT), xlabel="concave points, x")
    below.set(yscale="log", ylim=(0.0006, 1.5), ylabel="P(malignant | x)")
    below.set_yticks([0.001, 0.01, 0.1, 1], ["0.1%", "1%", "10%", "100%"])
    below.minorticks_off()
    return above, below


@cache
def _patients() -> tuple[Array, Indices]:
    data = load_dataset("wdbc", ["worst_concave_points"])
    return data.X[:, 0], (data.y == "malignant").astype(np.intp)


@lru_cache(maxsize=8)
def _fitted(prior: float) -> BayesClassifier:
    x, y = _patients()
    classes = [Gaussian(x[y == k].mean(), x[y == k].var()) for k in (_BENIGN, _MALIGNANT)]
    return BayesClassifier(classes, [1 - prior, prior])


def _everyone(ax: Axes) -> None:
    x, y = _patients()
    cases.cases(ax, cases.in_rows(x, y), y, _DOT)


def _posterior(ax: Axes, model: BayesClassifier) -> None:
    x = line.x_values(ax, 120)
    look = {"color": style.colour(_MALIGNANT), "gid": style.ANSWER}
    marks.curve(ax, x, model.predict_proba(x)[:, _MALIGNANT], **look)


def _cost_for(cut: float) -> dict[str, float]:
    return {"miss_cost": implied_loss(cut)}


@lab(
    "Cancer diagnosis",
    presets={
        "Equal costs": {},
        "Miss costs 10": {"miss_cost": 10.0},
        "Miss costs 100": {"miss_cost": 100.0},
        "Miss costs 1000": {"miss_cost": 1000.0},
        "Rarer cancer": {"miss_cost": 10.0, "prior": 0.05},
    },
    panels=_panels,
    size=(660, 470),
    repeatable=True,
    reuse_axes=True,
)
def cancer_diagnosis(
    axes: Any,
    miss_cost: float = log_slider("miss λ₂₁", 1, (0, 3), 0.05, ".1f"),
    prior: float = slider("P(malignant)", 0.37, 0.01, 0.9, 0.01),
) -> Readout:
    """Above, 569 biopsies along one measurement, in a row for the benign and a row for the
    malignant, with a cross on each wrong decision. Below, the posterior of malignancy. The
    threshold stands where it passes a level that falls as a missed cancer costs more.
    """
    above, below = axes
    (x, y), plain = _patients(), _fitted(prior)
    bayes = BayesClassifier(plain.classes, plain.priors, [[0.0, 1.0], [miss_cost, 0.0]])
    wrong, cut = bayes.predict(x) != y, posterior_cut(miss_cost)
    in_view = [low for low, _, _ in line.intervals(above, bayes)][1:]
    threshold = max(in_view, default=_LEFT)

    keep(above, _everyone)
    keep(below, _posterior, plain)
    cases.mistakes(above, cases.in_rows(x, y)[wrong], _DOT)
    cases.sides(above, threshold, ["send home", "investigate"])
    for dashed in plain.thresholds():  # stopping short of the names of the two sides
        marks.curve(above, [dashed, dashed], [1.5, -0.45], gid=style.ANSWER, **style.REFERENCE)
    line.thresholds(below, plain, **style.REFERENCE)
    for ax in axes:
        line.thresholds(ax, bayes)
    marks.curve(below, [_LEFT, _RIGHT], [cut, cut], **style.PROBE)
    side = -1 if cut > 0.01 else 1
    marks.label(below, _RIGHT, cut, "1 / (1 + λ₂₁)", (0, 14 * side), ha="right", color=style.GREY)

    def cut_at(x: float, y: float) -> dict[str, float]:
        return _cost_for(plain.predict_proba(x)[0, _MALIGNANT])

    handle(below, 0.22, cut, "level", lambda x, y: _cost_for(y), "y", style.GREY)
    handle(above, threshold, cases.HEADROOM, "threshold", cut_at, "x", answer=True)

    def count(k: int) -> str:
        return f"{wrong[y == k].sum()} of {(y == k).sum()}"

    return Readout(
        {
            "cancers missed": count(_MALIGNANT),
            "false alarms": count(_BENIGN),
            "threshold in view": numbers(in_view),
            "risk r of the model": number(bayes.risk()),
            "risk of the dashed rule": number(plain.risk(under=bayes)),
        },
        caption=(
            f"Investigate if P(malignant | x) is above {percent(cut)}.\n"
            "Crosses are mistakes. Dashed: the threshold of least error."
        ),
    )
