"""The widest margin that any line has, and the bound that it sets on the perceptron."""

import numpy as np
from scipy.optimize import nnls

from bayeslab import kernels
from bayeslab.numerics.checks import Array, Indices


def signed_rows(X: Array, y: Indices) -> Array:
    """Give z = ±(1, x) for each row, with the sign of its label: class 0 is −1, and 1 is +1."""
    return kernels.with_ones(X) * (2 * y - 1)[:, None]


def widest_margin(Z: Array) -> float:
    """Give γ: the most that min zᵀu can be for a unit vector u, or 0 if no line separates the
    classes.

    The rows of Z are y·(1, x). The best u points at the nearest point of their convex hull.
    """
    shares = nnls(np.vstack([Z.T, np.ones(len(Z))]), np.r_[np.zeros(Z.shape[1]), 1])[0]
    nearest = shares @ Z
    least = (Z @ nearest).min()
    return float(least / np.linalg.norm(nearest)) if least > 0 else 0.0


def update_bound(Z: Array) -> float:
    """Give Novikoff's (R/γ)², which is infinite if no line separates the classes."""
    gamma = widest_margin(Z)
    return float((Z**2).sum(axis=1).max() / gamma**2) if gamma > 0 else np.inf
