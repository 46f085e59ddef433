"""Bayes' rule for two classes from any of the usual families."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from bayeslab.lab_parts.handles import peak_handle, slide_by
from bayeslab.lab_parts.panels import fit_top, line_panel, prior_slider
from bayeslab.live import Readout, choice, lab, slider
from bayeslab.numerics.density import Density
from bayeslab.plots import line, marks, problem, style
from bayeslab.plots.wording import given, numbers, percent, small
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.densities import Mixture
from bayeslab.theory.from_scipy import as_densities
from bayeslab.theory.gaussian import Gaussian

_VIEW = (-6, 10)
_FAR = 100
# Each from its centre c and scale s, with what s means.
_FAMILIES: dict[str, tuple[Callable[[float, float], Any], str]] = {
    "Gaussian": (lambda c, s: Gaussian(c, s**2), "σ"),
    "uniform": (lambda c, s: stats.uniform(c - s, 2 * s), "half the width"),
    "triangular": (lambda c, s: stats.triang(0.5, c - s, 2 * s), "half the base"),
    "Laplace": (stats.laplace, "the mean distance from the centre"),
    "Cauchy": (stats.cauchy, "half the width at half the height"),
    "two bumps": (
        lambda c, s: Mixture([Gaussian(c + way * s, (s / 4) ** 2) for way in (-1, 1)]),
        "the distance from the centre to each bump",
    ),
}


@lru_cache(maxsize=4)
def _density(family: str, centre: float, scale: float) -> tuple[Density, tuple[float, float]]:
    """Make the density and find its summit.

    A drag moves one class, so the other is not made again.
    """
    density = as_densities([_FAMILIES[family][0](centre, scale)], "classes", 1)[0]
    return density, line.summit(density)


def _panels(figure: Figure) -> Any:
    above, below = figure.subplots(2, 1, sharex=True, height_ratios=[2, 1])
    line_panel(above, _VIEW, xlabel="")
    below.set(ylim=(-0.08, 1.08), yticks=[0, 0.5, 1], xlabel="x", ylabel="P(ω | x)")
    marks.curve(below, _VIEW, [0.5, 0.5], color=style.GREY, linewidth=0.6)
    return above, below


def _both(family: str) -> dict[str, Any]:
    return {"family1": family, "family2": family}


@lab(
    "Any two densities",
    controls=lambda: {
        "prior": prior_slider(),
        "family1": choice("ω₁ is", list(_FAMILIES)),
        "centre1": slider("centre c₁", 0.0, -3, 7, 0.1, limits=_VIEW),
        "scale1": slider("scale s₁", 0.5, 0.3, 3, 0.05, limits=(0.1, 10)),
        "family2": choice("ω₂ is", list(_FAMILIES)),
        "centre2": slider("centre c₂", 2.0, -3, 7, 0.1, limits=_VIEW),
        "scale2": slider("scale s₂", 0.5, 0.3, 3, 0.05, limits=(0.1, 10)),
    },
    presets={
        "Gaussian": {},
        "Cauchy": _both("Cauchy"),
        "Laplace": _both("Laplace"),
        "Triangle and box": {"family1": "triangular", "centre1": 2.0, "scale1": 2.0}
        | {"family2": "uniform", "centre2": 4.0, "scale2": 2.0},
        "Two bumps": {"family1": "two bumps", "scale1": 2.0, "centre2": 0.0, "scale2": 1.0},
    },
    panels=_panels,
    size=(640, 450),
    repeatable=True,
    reuse_axes=True,
)
def any_two_densities(axes: Any, prior: float, **own: Any) -> Readout:
    """Above, two weighted densities, each Gaussian, uniform, triangular, Laplace, Cauchy or a
    mixture of two bumps, with the thresholds, the regions and the error hatched. Below, the two
    posteriors, which are left out wherever neither class can occur.
    """
    above, below = axes
    chosen = [[own[f"{name}{k}"] for name in ("family", "centre", "scale")] for k in (1, 2)]
    densities, summits = zip(*(_density(*each) for each in chosen), strict=True)
    bayes = BayesClassifier(densities, [prior, 1 - prior])
    peaks = [(x, share * y) for (x, y), share in zip(summits, bayes.priors, strict=True)]

    fit_top(above, max(height for _, height in peaks))
    cuts = problem.on_a_line(above, bayes, bayes, ["decide ω₁", "decide ω₂"]).thresholds()
    line.name_two_peaks(above, peaks, ["ω₁", "ω₂"], cuts)
    line.posteriors(below, bayes)
    line.thresholds(below, bayes, linewidth=1.2)
    marks.beyond(below, cuts, np.full(len(cuts), 0.5), "threshold", gid=style.ANSWER)
    for k, peak in enumerate(peaks):
        peak_handle(above, k, peak, slide_by(f"centre{k + 1}", chosen[k][1]))

    meanings = {family: _FAMILIES[family][1] for family, _, _ in chosen}
    return Readout(
        {
            "error Pₑ": percent(bayes.error()),
            "thresholds": numbers(cuts, 2),
            **{f"P(ω₂ | x = {given(x)})": _posterior(bayes, x) for x in (2, _FAR)},
        },
        caption=" ".join(f"For “{name}”, s is {words}." for name, words in meanings.items()),
    )


def _posterior(bayes: BayesClassifier, x: float) -> str:
    possible = np.isfinite(bayes.discriminants([x])).any()
    return small(bayes.predict_proba([x])[0, 1]) if possible else "x cannot occur"
