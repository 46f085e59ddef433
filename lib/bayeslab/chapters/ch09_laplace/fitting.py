"""What the labs of chapter 9 share."""

from typing import Any

import ipywidgets as widgets
from scipy.special import expit

from bayeslab.chapters.ch09_laplace.exact_posterior import ExactPosterior
from bayeslab.lab_parts.points import ONE_CLASS
from bayeslab.learning.laplace import LaplaceLogistic
from bayeslab.live import ImpossibleSetting, log_slider
from bayeslab.numerics.checks import Array
from bayeslab.plots.wording import number

Fit = tuple[LaplaceLogistic, ExactPosterior]


def alpha_slider(value: float, low: int, high: int) -> widgets.Widget:
    return log_slider("prior's α", value, (low, high), 0.1)


def fitted(model: LaplaceLogistic, X: Array, y: Any) -> Fit:
    if len(set(y)) < 2:
        raise ImpossibleSetting(ONE_CLASS)
    return model.fit(X, y), ExactPosterior(model, X, y)


def three_answers(model: LaplaceLogistic, exact: ExactPosterior, x: Array) -> dict[str, Any]:
    return {
        "MAP alone": number(expit(model.decision_function([x])[0]), 4),
        "Laplace predictive": number(model.predict_proba([x])[0, 1]),
        "exact predictive": lambda: number(exact.predict_proba([x])[0, 1]),
    }
