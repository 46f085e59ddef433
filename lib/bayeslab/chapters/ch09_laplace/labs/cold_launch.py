"""The Challenger O-rings, with their uncertainty."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit

from bayeslab.chapters.ch09_laplace import pictures
from bayeslab.chapters.ch09_laplace.fitting import Fit, alpha_slider, fitted, three_answers
from bayeslab.data.bundled import load_dataset
from bayeslab.lab_parts.panels import outcome_panel
from bayeslab.learning.laplace import LaplaceLogistic
from bayeslab.live import Readout, choice, handle, keep, lab, slider, toggle
from bayeslab.numerics.checks import Array
from bayeslab.plots import line, marks, outcomes, style
from bayeslab.plots.wording import number


@cache
def _flights() -> tuple[Array, Any]:
    flights = load_dataset("challenger")
    return flights.X[:, 0], flights.y


def _flight_panel(figure: Figure) -> Axes:
    ax = outcome_panel(figure.subplots(), (25, 85), "temperature at launch (°F)", "P(damage | x)")
    outcomes.flights(ax, *_flights())
    return ax


@lru_cache(maxsize=4)
def _flight_fit(alpha: float, zero: float, free_intercept: bool) -> Fit:
    temperatures, damage = _flights()
    model = LaplaceLogistic(alpha, penalize_intercept=not free_intercept)
    return fitted(model, temperatures - zero, damage)


def _damage_curves(ax: Axes, fit: Fit, zero: float, draws: int) -> None:
    model, exact = fit
    t = line.x_values(ax, 81)
    pictures.sigmoids(ax, t, model.sample_weights(draws, seed=1) @ [np.ones_like(t), t - zero])
    curves = {
        "MAP alone": (expit(model.decision_function(t - zero)), pictures.MAP),
        "exact": (exact.predict_proba(t - zero, rough=True)[:, 1], pictures.EXACT),
        "Laplace": (model.predict_proba(t - zero)[:, 1], pictures.LAPLACE),
    }
    # The curves often coincide, so a name on one of them would seem to belong to all three.
    for name, (p, look) in curves.items():
        marks.curve(ax, t, p, label=f"curve {name}", zorder=3, gid=style.ANSWER, **look)
    looks = {name: look for name, (_, look) in curves.items()}
    marks.legend(ax, looks, (0.76, 0.84), gid=style.ANSWER)


@lab(
    "Cold launch",
    presets={
        "Mild day": {},
        "31 °F": {"temperature": 31},
        "Raw °F": {"temperature": 31, "feature": "raw °F"},
        "Free intercept": {"temperature": 31, "feature": "raw °F", "free_intercept": True},
    },
    panels=_flight_panel,
    repeatable=True,
    reuse_axes=True,
)
def cold_launch(
    ax: Axes,
    temperature: float = slider("launch at (°F)", 65.0, 25, 85),
    alpha: float = alpha_slider(1.0, -3, 2),
    draws: int = slider("curves drawn", 20, 0, 40),
    feature: str = choice("feature", ["centred °F", "raw °F"]),
    free_intercept: bool = toggle("no prior on w₀"),
) -> Readout:
    """The probability of O-ring damage against launch temperature, with the 23 earlier flights at 0
    or 1. Thin curves are drawn from the Laplace posterior. Three thick ones are the MAP curve, and
    the predictive probability by Laplace and exactly.
    """
    zero = float(_flights()[0].mean()) if feature == "centred °F" else 0.0
    model, exact = fit = _flight_fit(alpha, zero, free_intercept)
    keep(ax, _damage_curves, fit, zero, draws)
    marks.uprights(ax, temperature, **style.PROBE)
    handle(ax, temperature, -0.1, "launch", lambda x, y: {"temperature": x}, "x", style.GREY)

    x = np.array([temperature - zero])
    mean, variance = model.score_moments(x)
    low, high = expit(mean + 1.96 * np.sqrt(variance) * [-1, 1])
    # A flat prior has no natural height, so its evidence cannot be set beside the others.
    evidence = "needs a prior" if free_intercept else number(model.log_evidence_, 2)
    return Readout(
        three_answers(model, exact, x) | {"ln p(D), Laplace": evidence},
        caption=(
            f"The first three numbers are P(damage) at {temperature:g} °F, where 95 % of the "
            f"Laplace posterior's curves lie between {number(low, 2)} and {number(high, 2)}."
        ),
    )
