"""The chapter's two problems. Within each cluster the features are independent, so the probability
of a rectangle is known exactly, and with it the true error of any tree.
"""

from functools import cache, lru_cache

import numpy as np
from scipy.special import ndtr

from bayeslab.lab_parts import clusters
from bayeslab.numerics.checks import Array, Indices
from bayeslab.theory.bayes import BayesClassifier

POINTS, SAMPLES = 150, 50
TYPICAL = 41  # the sample that the labs open on: its errors are near the means of all
_SIGMA = 0.5
# The centres of the clusters, by class. All the clusters of a problem are equally likely.
CENTRES = {"arches": clusters.ARCHES, "XOR": clusters.XOR}


@cache
def truth(name: str) -> BayesClassifier:
    return clusters.clustered(CENTRES[name], _SIGMA**2)


@cache
def bayes_error(name: str) -> float:
    return truth(name).error()


@lru_cache(maxsize=4)
def training_set(name: str, seed: int) -> tuple[Array, Indices]:
    return truth(name).sample(POINTS, seed)


def cell_masses(name: str, across: Array, up: Array) -> Array:
    """Give P(ω_k and x in the cell) for the cells between these edges, as [k][row][column]."""
    centres = CENTRES[name]
    columns, rows = (
        np.diff(ndtr((edges - centres[..., j, None]) / _SIGMA))
        for j, edges in enumerate([across, up])
    )
    return rows.transpose(0, 2, 1) @ columns / (2 * centres.shape[1])
