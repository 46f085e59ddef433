"""The lab “Base rates”."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bayeslab import kernels
from bayeslab.chapters.ch01_two_class_bayes import screening
from bayeslab.live import Readout, handle, lab, slider
from bayeslab.plots import style
from bayeslab.plots.wording import percent


def _population_panels(figure: Figure) -> Any:
    square, column = figure.subplots(1, 2, width_ratios=[4, 1], gridspec_kw={"wspace": 0.08})
    square.set(xlim=(0, 1), ylim=(0, 1), title="everyone tested")
    square.set(xlabel="share of the population", ylabel="share of the column")
    square.xaxis.set_major_formatter(PercentFormatter(1))
    column.set(xlim=(0, 1), ylim=(0, 1), xticks=[], title="all who\ntest +")
    for ax in (square, column):
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    return square, column


@lab(
    "Base rates",
    presets={
        "Common disease": {},
        "Rare disease": {"prevalence": 0.01},
        "Never misses": {"prevalence": 0.01, "sensitivity": 1.0},
        "Few false alarms": {"prevalence": 0.01, "specificity": 0.995},
        "Coin toss": {"sensitivity": 0.5, "specificity": 0.5},
    },
    panels=_population_panels,
    repeatable=True,
    reuse_axes=True,
)
def base_rates(
    axes: Any,
    prevalence: float = slider("prevalence", 0.3, 0.005, 0.995, 0.005, limits=(1e-6, 0.999)),
    sensitivity: float = slider("sensitivity", 0.95, 0.05, 1.0, 0.005),
    specificity: float = slider("specificity", 0.95, 0.05, 1.0, 0.005),
) -> Readout:
    """A square stands for everyone tested, with a column for the ill and one for the well. The part
    of each column that tests positive is hatched. Beside it, the two hatched areas are stacked to
    show what share of the positives is ill.
    """
    square, column = axes
    priors, rates = np.array([1 - prevalence, prevalence]), np.array([1 - specificity, sensitivity])
    share_ill = kernels.posteriors(rates, priors)[screening.ILL]
    screening.population(square, prevalence, rates)
    screening.positives(column, share_ill)

    ill, well = style.colour(screening.ILL), style.colour(screening.WELL)
    handle(square, prevalence, 0.62, "prevalence", lambda x, y: {"prevalence": x}, "x")
    at_ill, at_well = (prevalence / 2, sensitivity), ((1 + prevalence) / 2, 1 - specificity)
    handle(square, *at_ill, "sensitivity", lambda x, y: {"sensitivity": y}, "y", ill)
    handle(square, *at_well, "specificity", lambda x, y: {"specificity": 1 - y}, "y", well)

    false_alarms, caught = 10_000 * priors * rates
    return Readout(
        {
            "P(ill | test +)": percent(share_ill, 1),
            "P(test +)": percent(priors @ rates, 1),
            "P(ill | test −)": percent(kernels.posteriors(1 - rates, priors)[screening.ILL]),
        },
        caption=(
            f"Of 10,000 people, about {caught:,.0f} are ill and test positive, "
            f"and {false_alarms:,.0f} are well and test positive too."
        ),
    )
