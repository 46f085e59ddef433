"""Reliability diagrams, on real data and on classes whose true curve is known."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit, logit

from bayeslab import kernels
from bayeslab.chapters.ch12_judging_a_classifier.measures import (
    log_loss_and_brier,
    reliability,
    right_when_sure,
)
from bayeslab.chapters.ch12_judging_a_classifier.recalibration import (
    held_out,
    log_odds_of,
    platt,
    recalibrated,
)
from bayeslab.data.bundled import load_dataset
from bayeslab.learning.gaussian_nb import GaussianNB
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.live import Readout, Table, choice, handle, keep, lab, slider, toggle
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, style
from bayeslab.plots.wording import number, percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.sampling import training_set

_CANCER, _COPIES = "breast cancer", "five copies"
_MEANS = np.array([0.0, 1.0])
_TRUTH = BayesClassifier([Gaussian(mean, 1) for mean in _MEANS])
_LOG_ODDS = np.array([1.0, -0.5])  # the true ones, as a slope and an intercept in x
_FITTED_TO = 1000
_ROWS = ["cases that sure", "mean predicted", "right, counted", "log loss", "Brier score"]


def _panels(figure: Figure) -> Any:
    axes = figure.subplots(2, 2, sharex=True, sharey="row", height_ratios=[3.6, 1])
    for (main, below), title in zip(axes.T, ["naive Bayes", "logistic regression"], strict=True):
        main.set(title=title, xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), yticks=[0, 0.5, 1])
        below.set(xlabel="predicted P(ω₂ | x)", xticks=[0, 0.5, 1], ylim=(0, 0.7), yticks=[0, 0.5])
        marks.curve(main, [0, 1], [0, 1], color=style.GREY, linewidth=0.8)
    axes[0, 0].set_ylabel("share that are ω₂")
    axes[1, 0].set_ylabel("share of\ncases")
    return axes


@cache
def _cancer(recalibrate: bool) -> tuple[list[Array], Indices]:
    lumps = load_dataset("wdbc")
    y = (lumps.y == "malignant").astype(np.intp)
    scorers = map(log_odds_of, [GaussianNB(), LogisticRegression(1)])
    return [held_out(recalibrated(s) if recalibrate else s, lumps.X, y) for s in scorers], y


@cache
def _lines(recalibrate: bool) -> list[Array]:
    """Give each model's log odds as a slope and an intercept. Naive Bayes knows each copy's
    density.
    """
    X, y = training_set(_TRUTH, _FITTED_TO, 101)
    lines = [5 * _LOG_ODDS, platt(X[:, 0], y)]
    if not recalibrate:
        return lines
    X, y = training_set(_TRUTH, _FITTED_TO, 102)
    scalings = [platt(np.polyval(each, X[:, 0]), y) for each in lines]
    return [a * each + [0, b] for (a, b), each in zip(scalings, lines, strict=True)]


@lru_cache(maxsize=2)
def _claims(data: str, recalibrate: bool, n: int, sample: int) -> tuple[list[Array], Indices]:
    if data == _CANCER:
        return _cancer(recalibrate)
    X, y = training_set(_TRUTH, n, sample)
    return [a * X[:, 0] + b for a, b in _lines(recalibrate)], y


def _exact_curve(ax: Axes, slope: float, intercept: float) -> None:
    claimed = np.linspace(-30, 30, 301)
    true = np.polyval(_LOG_ODDS, (claimed - intercept) / slope)
    marks.curve(ax, expit(claimed), expit(true), gid=style.ANSWER, **style.BOUNDARY)


def _diagram(main: Axes, below: Axes, q: Array, y: Indices, bins: int, k: int) -> None:
    claims, positives, cases = reliability(q, y, bins)
    ends = np.c_[*kernels.wilson_interval(positives, cases), np.full(len(cases), np.nan)].ravel()
    look: dict[str, Any] = {"color": style.colour(k), "gid": style.ANSWER}
    marks.curve(main, np.repeat(claims, 3), ends, linewidth=1.2, **look)
    marks.dots(main, claims, positives / cases, k, 8, gid=style.ANSWER)
    counts, edges = np.histogram(q, bins, (0, 1))
    bars = marks.between(np.repeat(edges, 2)[1:-1], 0, np.repeat(counts / len(q), 2))
    marks.shape(below, bars, facecolor=(style.colour(k), 0.6))


def _column(log_odds: Array, y: Indices, claim: float) -> list[str]:
    sure = np.abs(log_odds) >= logit(claim)
    shares = expit(np.abs(log_odds[sure])), ((log_odds > 0) == y)[sure]
    said = [percent(each.mean(), 1) if sure.any() else "none" for each in shares]
    return [f"{sure.sum():,}", *said, *map(number, log_loss_and_brier(log_odds, y))]


@lab(
    "Can you trust 90 %?",
    presets={
        "Breast cancer": {},
        "Recalibrated": {"recalibrate": True},
        "Five copies": {"data": _COPIES, "bins": 10},
        "Copies recalibrated": {"data": _COPIES, "bins": 10, "recalibrate": True},
    },
    panels=_panels,
    size=(640, 430),
    hidden=lambda settings: ("n", "sample") if settings["data"] == _CANCER else (),
    repeatable=True,
    reuse_axes=True,
)
def trust_ninety(
    axes: Any,
    claim: float = slider("at least this sure", 0.9, 0.5, 0.995, 0.005, limits=(0.5, 0.9999)),
    bins: int = slider("bins", 5, 4, 20),
    data: str = choice("data", [_CANCER, _COPIES]),
    recalibrate: bool = toggle("recalibrate"),
    n: int = slider("test cases n", 2000, 100, 5000, 100),
    sample: int = slider("sample number", 1, 1, 50),
) -> Readout:
    """Reliability diagrams for naive Bayes and logistic regression. Each mark is a bin of held-out
    cases: its mean prediction across, and the share that are truly ω₂ upwards, with an interval.
    A calibrated model lies on the diagonal. Below, the share of cases in each bin.
    """
    scores, y = _claims(data, recalibrate, n, sample)
    rows, columns = list(_ROWS), [_column(each, y, claim) for each in scores]
    for k, (main, below) in enumerate(axes.T):
        for ends in ([0, 1 - claim], [claim, 1]):
            marks.shape(main, marks.between(ends, 0, 1), facecolor=(style.INK, 0.08))
        _diagram(main, below, expit(scores[k]), y, bins, k + 2)
    handle(axes[0, 0], claim, 0.05, "sure", lambda x, y: {"claim": x}, "x", style.GREY)

    caption = "Shaded: the predictions that are at least this sure. Bars: 95 % intervals.\n"
    if data == _CANCER:
        caption += f"ω₂ is malignant. Each of the {len(y)} tumours is scored while it is held out."
    else:
        caption += "The thick curve is the exact one, which the marks estimate."
        rows.insert(3, "right, exact")
        for main, column, (a, b) in zip(axes[0], columns, _lines(recalibrate), strict=True):
            keep(main, _exact_curve, a, b)
            column.insert(3, percent(right_when_sure(a, b, _MEANS, claim), 1))
    cells = list(zip(*columns, strict=True))
    return Readout(caption=caption, table=Table("", rows, ["naive", "logistic"], cells))
