"""The type and the small steps that the other kernels share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def ln(p: Array) -> Array:
    """Take the logarithm of probabilities, with ln 0 = −∞."""
    return np.log(p, out=np.full(np.shape(p), -np.inf), where=p > 0)


def with_ones(X: Array) -> Array:
    """Put a 1 in front of each row, so that xᵀw + w₀ becomes one product, with w₀ first in w.

    Shapes: (n, d) gives (n, d + 1).
    """
    return np.column_stack([np.ones(len(X)), X])


def weighted_outer_sum(X: Array, weights: Array) -> Array:
    """Give Σ weight_i x_i x_iᵀ over the rows of X, for weights of 0 or more. The result is (d, d).

    It is BᵀB, where row i of B is √weight_i x_i. A block of rows fits in the processor's cache.
    """
    total = np.zeros((X.shape[1], X.shape[1]))
    for start in range(0, len(X), 2048):
        block = slice(start, start + 2048)
        B = X[block] * np.sqrt(weights[block, None])
        total += B.T @ B
    return total
