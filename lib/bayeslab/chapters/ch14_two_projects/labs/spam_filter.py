"""A spam filter's threshold, judged on held-out folds of the training set."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.base import clone
from sklearn.model_selection import train_test_split

from bayeslab.data.bundled import load_dataset
from bayeslab.learning.categorical_nb import CategoricalNB
from bayeslab.learning.cross_validation import stratified_folds
from bayeslab.learning.gaussian_nb import GaussianNB
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.live import Readout, choice, handle, keep, lab, log_slider, toggle
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, style
from bayeslab.plots.wording import number, percent

_MODELS: dict[str, tuple[Any, Any]] = {
    "logistic, logs": (
        LogisticRegression(alpha=1, penalize_intercept=True),
        lambda X: np.log(X + 0.1),
    ),
    "logistic, raw": (LogisticRegression(alpha=1, penalize_intercept=True), lambda X: X),
    # The last three columns measure runs of capitals, and are never 0.
    "present or absent": (CategoricalNB(), lambda X: X[:, :-3] > 0),
    "Gaussian naive Bayes": (GaussianNB(shrinkage=1e-6), lambda X: X),
}
_PERSONAL = ["george", "num650", "hp", "hpl"]
_REACH = 10
_TALLEST = 3.5  # the height at which the tallest bar is drawn, whatever its count
_EDGES = np.linspace(-_REACH, _REACH, 41)
_CUTS = np.linspace(-_REACH, _REACH, 201)


@cache
def training_mail() -> tuple[Array, Indices, list[str]]:
    """Give the chapter's training messages, their labels and the names of the features."""
    mail = load_dataset("spam")
    X, y = mail.X, (mail.y == "spam").astype(np.intp)
    first = np.sort(np.unique(np.c_[X, y], axis=0, return_index=True)[1])
    X, _, y, _ = train_test_split(X[first], y[first], stratify=y[first], random_state=0)
    return X, y, mail.features


@cache
def held_out_log_odds(model: str, personal: bool) -> tuple[Array, Array]:
    """Give the sorted log odds of the good messages and of the spam, each from the other four
    folds.
    """
    (X, y, names), (unfitted, features) = training_mail(), _MODELS[model]
    X = features(X[:, [personal or name not in _PERSONAL for name in names]])
    fold, odds = stratified_folds(y, 5, 0), np.empty(len(y))
    for held in (fold == f for f in range(5)):
        odds[held] = clone(unfitted).fit(X[~held], y[~held]).scores(X[held]) @ [-1, 1]
    return np.sort(odds[y == 0]), np.sort(odds[y == 1])


def mistakes(good: Array, spam: Array, cuts: Array) -> tuple[Indices, Indices]:
    """From sorted log odds, count the good messages lost and the spams missed at each cut."""
    lost = len(good) - np.searchsorted(good, cuts, "right")  # a tie is delivered
    return lost, np.searchsorted(spam, cuts, "right")


def _panels(figure: Figure) -> Any:
    above, below = figure.subplots(2, 1, sharex=True, height_ratios=[1.3, 1])
    above.set(xlim=(-_REACH - 0.3, _REACH + 0.3), ylim=(-3.7, 3.7), ylabel="messages", yticks=[])
    below.set(ylim=np.log10([0.04, 12]), ylabel="risk (log scale)")
    below.set_yticks([-1, 0, 1], ["0.1", "1", "10"])
    below.set_xticks([-10, -5, 0, 5, 10], ["≤ −10", "−5", "0", "5", "≥ 10"])
    below.set_xlabel("log odds of spam, and the threshold on them")
    return above, below


@cache
def _counts(model: str, personal: bool) -> Array:
    """Give the histograms of the good messages and of the spam, one in each row."""
    classes = held_out_log_odds(model, personal)
    return np.array([np.histogram(odds.clip(-_REACH, _REACH), _EDGES)[0] for odds in classes])


@cache
def _outline(model: str, personal: bool, k: int) -> tuple[Array, Array]:
    counts = _counts(model, personal)
    heights = _TALLEST * counts[k] / counts.max()  # linear, so that areas compare as counts do
    return np.repeat(_EDGES, 2)[1:-1], np.repeat(heights, 2) * (1 - 2 * k)


def _histograms(ax: Axes, model: str, personal: bool) -> None:
    for k, (name, x, y) in enumerate([("good mail", -6.5, 2.2), ("spam", 7.5, -2.2)]):
        outline = _outline(model, personal, k)
        look = {"facecolor": (style.colour(k), 0.15), "edgecolor": style.colour(k)}
        marks.shape(ax, marks.between(outline[0], 0, outline[1]), linewidth=1.4, **look)
        marks.label(ax, x, y, name, color=style.dark(k))
    counts = _counts(model, personal)
    row, bar = divmod(int(counts.argmax()), counts.shape[1])
    tip, left = (_TALLEST - 0.25) * (1 - 2 * row), _EDGES[bar] < 0
    text = f"← {counts.max():,} messages" if left else f"{counts.max():,} messages →"
    beside = _EDGES[bar + 1] + 0.2 if left else _EDGES[bar] - 0.2
    marks.label(ax, beside, tip, text, ha="left" if left else "right", size=11)


@lab(
    "A spam filter",
    presets={
        "Equal costs": {},
        "Nine to one": {"cost": 9},
        "Never lose mail": {"cost": 99},
        "Naive Bayes": {"model": "Gaussian naive Bayes"},
        "Naive, nine to one": {"model": "Gaussian naive Bayes", "cost": 9},
    },
    panels=_panels,
    size=(640, 450),
    repeatable=True,
    reuse_axes=True,
)
def spam_filter(
    axes: Any,
    cost: float = log_slider("cost of a lost message", 1, (0, 2), 0.05),
    model: str = choice("model", list(_MODELS)),
    personal: bool = toggle("use george, 650, hp, hpl", True),
) -> Readout:
    """Above, histograms of the held-out log odds of spam, with good mail upwards and spam
    downwards, a threshold, and the mistakes on each side of it hatched. Below, the risk that every
    threshold would give, with a dot at this one and a dashed line for no filter.
    """
    above, below = axes
    good, spam = held_out_log_odds(model, personal)
    n, cut = len(good) + len(spam), float(np.log(cost))
    lost, missed = mistakes(good, spam, np.append(_CUTS, cut))
    risks = (cost * lost + missed) / n

    keep(above, _histograms, model, personal)
    for k, wrong_side in enumerate([(cut, _REACH), (-_REACH, cut)]):
        x, height = _outline(model, personal, k)
        area = marks.between(x.clip(*wrong_side), 0, height)
        marks.shape(above, area, gid=style.ANSWER, **marks.hatched(k, 0.45))
    for ax in axes:
        marks.uprights(ax, cut, gid=style.ANSWER, **style.BOUNDARY)
    marks.label(above, cut, 2.8, "block →", (8, 0), ha="left", size=11, gid=style.ANSWER)
    marks.label(above, cut, -2.8, "← deliver", (-8, 0), ha="right", size=11, gid=style.ANSWER)
    handle(above, cut, 2.2, "threshold", lambda x, y: {"cost": float(np.exp(x))}, "x", answer=True)

    heights, unfiltered = np.log10(risks), np.log10(len(spam) / n)
    marks.curve(below, [-_REACH, _REACH], [unfiltered] * 2, **style.REFERENCE)
    marks.label(below, _REACH, unfiltered, "no filter", (0, 10), ha="right", size=11)
    marks.curve(below, _CUTS, heights[:-1], color=style.colour(2), gid=style.ANSWER)
    marks.beyond(below, _CUTS[:1], heights[:1], color=style.colour(2), gid=style.ANSWER)
    marks.spot(below, cut, heights[-1], "risk", marker="o", ms=9, color=style.INK, gid=style.ANSWER)
    return Readout(
        {
            "block if P(spam | x) >": number(cost / (1 + cost)),
            "good mail lost": f"{lost[-1]} ({percent(lost[-1] / len(good), 1)})",
            "spam let through": f"{missed[-1]} ({percent(missed[-1] / len(spam), 1)})",
            "error": percent((lost[-1] + missed[-1]) / n, 1),
            "risk": number(risks[-1]),
        },
        f"{n:,} training messages, each scored by a model fitted to the other four folds. "
        f"A spam let through costs 1, so with no filter the risk is {number(len(spam) / n)}.",
    )
