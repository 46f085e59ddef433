"""The lab “Break naive Bayes”."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.lab_parts.panels import plane_panel
from bayeslab.learning.gaussian_nb import GaussianNB
from bayeslab.live import Readout, handle, lab, slider, toggle
from bayeslab.plots import marks, plane, style
from bayeslab.plots.plane import RADIUS
from bayeslab.plots.wording import percent
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.sampling import training_set


def _truth_and_belief_panels(figure: Figure) -> Any:
    axes = figure.subplots(1, 2)
    for ax, title in zip(axes, ["the true classes", "what naive Bayes learns"], strict=True):
        plane_panel(ax, (-3.2, 5.2), (-3.8, 5.2)).set(title=title, xticks=[-2, 0, 2, 4])
    axes[1].set(ylabel="", yticks=[])
    return axes


@lab(
    "Break naive Bayes",
    presets={
        "Independent": {},
        "Correlated": {"correlation": 0.9},
        "Along the tilt": {"correlation": 0.9, "shift2": 2.0},
        "Crossed": {"correlation": 0.9, "shift1": 0.0, "opposite": True},
    },
    panels=_truth_and_belief_panels,
    size=(700, 420),
    repeatable=True,
    reuse_axes=True,
)
def break_naive_bayes(
    axes: Any,
    correlation: float = slider("correlation ρ", 0.0, -0.95, 0.95, 0.05),
    shift1: float = slider("shift along x₁", 2.0, -0.5, 2.5, 0.1),
    shift2: float = slider("shift along x₂", 0.0, -1, 2, 0.1),
    n: int = slider("points n", 200, 10, 400, 10),
    opposite: bool = toggle("give ω₂ the opposite correlation"),
) -> Readout:
    """Two panels of the same plane. On the left, two Gaussian classes whose ellipses tilt with the
    correlation, the Bayes boundary and its error. On the right, the training points, the untilted
    ellipses that naive Bayes fits to them, its boundary and its true error.
    """
    left, right = axes
    means = [(0.0, 0.0), (shift1, shift2)]
    tilts = [correlation, -correlation if opposite else correlation]
    truth = BayesClassifier(
        [Gaussian(mean, [[1, rho], [rho, 1]]) for mean, rho in zip(means, tilts, strict=True)]
    )
    X, y = training_set(truth, n, seed=4)
    naive = GaussianNB().fit(X, y)

    best = _rule_and_error(left, truth, truth)
    found = _rule_and_error(right, naive.bayes_, truth)
    for ax in axes:
        plane.boundaries(ax, best, **style.REFERENCE)
    plane.boundaries(right, found)
    plane.points(right, X, y, size=3.5, mew=0.3)
    _names(left, truth)

    def shift(x: float, y: float) -> dict[str, float]:
        return {"shift1": x, "shift2": y}

    def tilt(x: float, y: float) -> dict[str, float]:
        return {"correlation": -y / RADIUS}

    handle(left, shift1, shift2, "mean of ω₂", shift, color=style.colour(1))
    handle(left, -RADIUS, -RADIUS * correlation, "tilt", tilt, "y", style.colour(0))
    return Readout(
        {
            "Bayes error": percent(truth.error()),
            "naive: true error": percent(naive.error(truth)),
            "naive: training error": percent(1 - naive.score(X, y), 1),
            "naive, unlimited data": lambda: percent(without_correlations(truth).error(truth)),
        },
        caption=(
            "Dashed boundary: Bayes. Solid boundary: naive Bayes.\n"
            "Shaded: the true error of Bayes (left) and naive Bayes (right)."
        ),
    )


def _rule_and_error(ax: Axes, rule: BayesClassifier, truth: BayesClassifier) -> plane.Outlines:
    found = plane.outlines(ax, rule.scores, count=48)
    plane.regions(ax, found)
    plane.error_density(ax, truth, found)
    for k, density in enumerate(rule.classes):
        plane.ellipse(ax, density, k, zorder=4.5)
    return found


def _names(ax: Axes, truth: BayesClassifier) -> None:
    """Put one name under the lowest point of its ellipse, and the other over the highest."""
    for k, (density, side) in enumerate(zip(truth.classes, (-1, 1), strict=True)):
        x, y = density.mean + side * RADIUS * density.cov[1]
        marks.label(ax, x, y, style.subscript("ω", k), (0, 16 * side), color=style.dark(k))


def without_correlations(truth: BayesClassifier) -> BayesClassifier:
    """Give the Bayes rule for classes with the true means and variances, but
    independent features.
    """
    classes = [Gaussian(g.mean, np.diag(g.cov.diagonal())) for g in truth.classes]
    return BayesClassifier(classes, truth.priors)
