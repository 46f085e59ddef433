"""A rule built for one prior and used under another."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.chapters.ch04_loss_and_risk import pictures
from bayeslab.lab_parts.panels import prior_slider
from bayeslab.live import Readout, handle, keep, lab, slider, toggle
from bayeslab.numerics.checks import Array
from bayeslab.numerics.regions import gaussians
from bayeslab.plots import marks, style
from bayeslab.plots.wording import number, numbers
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.problem import Problem

_TOP = 0.9


def _panel(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(0, 1), ylim=(0, _TOP), xlabel="true prior P(ω₁)", ylabel="risk r")
    ax.set_yticks([0, 0.2, 0.4, 0.6, 0.8])
    return ax


@lru_cache(maxsize=8)
def _bayes(prior: float, loss21: float, mean2: float) -> BayesClassifier:
    classes = [Gaussian(0, 1), Gaussian(mean2, 1)]
    return BayesClassifier(classes, [prior, 1 - prior], [[0.0, 1.0], [loss21, 0.0]])


@lru_cache(maxsize=8)
def _minimax(loss21: float, mean2: float) -> BayesClassifier:
    return _bayes(0.5, loss21, mean2).minimax()


def _arch(ax: Axes, loss21: float, mean2: float) -> None:
    priors = np.linspace(0, 1, 501)[1:-1]
    pictures.least_risk_curve(ax, priors, least_risk_by_prior(_bayes(0.5, loss21, mean2), priors))


@lab(
    "The wrong prior",
    presets={
        "Right prior": {},
        "Slightly off": {"true_prior": 0.85},
        "Far off": {"true_prior": 0.3},
        "Minimax": {"true_prior": 0.3, "minimax": True},
    },
    panels=_panel,
    hidden=lambda settings: ["assumed_prior"] if settings["minimax"] else [],
    repeatable=True,
    reuse_axes=True,
)
def wrong_prior(
    ax: Axes,
    true_prior: float = prior_slider(0.9, "true P(ω₁)"),
    assumed_prior: float = prior_slider(0.9, "assumed P(ω₁)"),
    loss21: float = slider("miss λ₂₁", 2.0, 0.5, 4, 0.1),
    mean2: float = slider("mean μ₂", 2.0, 1, 3, 0.1),
    minimax: bool = toggle("use the minimax rule"),
) -> Readout:
    """Risk against the true prior. A dashed arch is the least risk that each prior allows. A rule
    built for one prior is a straight line that touches the arch there and lies above it elsewhere.
    The line is horizontal when it touches the top, the minimax point.
    """
    truth = _bayes(true_prior, loss21, mean2)
    rule = _minimax(loss21, mean2) if minimax else _bayes(assumed_prior, loss21, mean2)
    built_for, class_risks = rule.priors[0], rule.class_risks()
    paid, least = rule.risk(under=truth), truth.risk()

    keep(ax, _arch, loss21, mean2)
    pictures.fixed_rule_line(ax, class_risks)
    marks.uprights(ax, true_prior, **style.PROBE)
    marks.excess_height(ax, true_prior, least, paid)
    marks.beyond(ax, [true_prior], [paid], gid=style.ANSWER)
    marks.label(
        ax, true_prior, 0.86, "true", (-27 if true_prior > 0.5 else 27, 0), color=style.GREY
    )
    marks.curve(ax, [built_for], [rule.risk()], marker="o", ms=7, color=style.INK, zorder=4)
    marks.label(ax, np.clip(built_for, 0.1, 0.9), rule.risk(), "assumed", (0, 28))

    def assume(x: float, y: float) -> dict[str, float]:
        return {"assumed_prior": x, "minimax": False}

    handle(ax, built_for, rule.risk(), "assumed prior", assume, "x")
    handle(ax, true_prior, 0.86, "true prior", lambda x, y: {"true_prior": x}, "x", style.GREY)

    return Readout(
        {
            "risk r of the rule": number(paid),
            "least possible risk": number(least),
            "r₁, r₂": numbers(class_risks),
            "worst case of the rule": number(class_risks.max()),
        },
        caption=(
            f"The rule is built for P(ω₁) = {built_for:.3g} and its threshold is "
            f"{numbers(rule.thresholds(), 2)}.\nThe dark bar is the extra risk."
        ),
    )


def least_risk_by_prior(truth: Problem, priors: Array) -> Array:
    """For each P(ω₁) strictly between 0 and 1, give the Bayes risk, if right decisions are free."""
    first, second = truth.loss[0, 1] * priors, truth.loss[1, 0] * (1 - priors)
    false_alarms, detections = gaussians.ratio_above(
        truth.classes, np.log(first / second), truth.classes
    ).T
    return first * false_alarms + second * (1 - detections)
