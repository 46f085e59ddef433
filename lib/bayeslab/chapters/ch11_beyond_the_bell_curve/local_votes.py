"""Two classes decided by the training points nearby: k nearest neighbours, and Parzen windows.

A *lead* is the estimate of P(ω₂|x) − P(ω₁|x), so ω₂ is decided where it is positive. Each method
gives the leads for many values of its setting at once, since they share the distances.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from bayeslab.numerics import integrals
from bayeslab.numerics.checks import Array, Indices
from bayeslab.theory.bayes import BayesClassifier

Method = Callable[[Array, Array, Sequence[Any]], Array]
_DISTANCES_AT_ONCE = 2**17


def nearest(squared: Array, signs: Array, ks: Sequence[int]) -> Array:
    """Give (k₂ − k₁)/k among the k nearest, from squared distances (m, n) and labels ±1."""
    if len(ks) == 1:  # no need to sort them all
        near = squared <= np.partition(squared, ks[0] - 1, axis=1)[:, [ks[0] - 1]]
        return near @ signs[:, None] / ks[0]
    totals = signs[squared.argsort(axis=1)[:, : max(ks)]].cumsum(axis=1)
    return totals[:, np.subtract(ks, 1)] / ks


def parzen(squared: Array, signs: Array, widths: Sequence[float]) -> Array:
    """Every point votes, with the weight exp(−distance² / 2h²)."""
    # Measured from the nearest point, so that far from the data not every weight rounds to 0.
    excess = (squared - squared.min(axis=1, keepdims=True)).astype(np.float32)
    both = np.column_stack([signs, np.ones(len(signs))]).astype(np.float32)
    sums = [np.exp(np.maximum(excess / np.float32(-2 * h**2), -60)) @ both for h in widths]
    return np.column_stack([each[:, 0] / each[:, 1] for each in sums])


def leads(method: Method, values: Sequence[Any], X: Array, y: Indices, at: Array) -> Array:
    """Give the lead at each row of `at`, for each of the values: shape (len(at), len(values))."""
    batches = np.array_split(at, 1 + len(at) * len(X) // _DISTANCES_AT_ONCE)
    signs = 2.0 * y - 1
    return np.concatenate([method(cdist(b, X, "sqeuclidean"), signs, values) for b in batches])


def training_errors(method: Method, values: Sequence[Any], X: Array, y: Indices) -> Array:
    return ((leads(method, values, X, y, X) > 0) != y[:, None]).mean(axis=0)


def true_errors(
    method: Method, values: Sequence[Any], X: Array, y: Indices, truth: BayesClassifier, power: int
) -> Array:
    """Give the errors, summed over about 2 ** `power` Sobol points of each true class."""
    at, masses = integrals.weighted_points(truth.densities, power)
    first, second = (masses * truth.priors).T
    decides_second = leads(method, values, X, y, at) > 0
    return first @ decides_second + second @ ~decides_second
