"""A change of weights that leaves the model as it is and keeps Newton's equations well posed."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr

from bayeslab.numerics.checks import Array
from bayeslab.numerics.columns import independent, standardise, too_few_rows, varying

_BLOCK = 4096  # rows that stay in the processor's cache


@dataclass(frozen=True)
class Coordinates:
    """Weights u on the columns of Z stand for (w₀, w) = `to_weights` @ u on those of X.

    The penalty is ½ uᵀ·precision·u. `resolution` is the size of X's rounding errors in Z.
    """

    Z: Array
    to_weights: Array
    precision: Array
    resolution: float


def well_scaled(X: Array, alphas: Array, fit_intercept: bool) -> Coordinates:
    """`alphas` has the penalty on w₀, then on each weight. With none, redundant columns go."""
    n, d = X.shape
    # A median, because one wild value would drag a mean far from all the other rows.
    sample = np.sort(X[:: 1 + n // 500], axis=0)
    centre = sample[len(sample) // 2] if fit_intercept else np.zeros(d)
    Z = np.empty((n, d + 1), order="F")
    Z[:, 0] = fit_intercept
    for start in range(0, n, _BLOCK):
        Z[start : start + _BLOCK, 1:] = X[start : start + _BLOCK] - centre
    to_weights = np.eye(d + 1)
    to_weights[0, 1:] = -centre

    if alphas.any():
        kept = np.arange(0 if fit_intercept else 1, d + 1)
        squares = np.einsum("ij,ij->j", Z, Z)
    else:
        if fit_intercept:
            extremes = np.array([Z.min(axis=0), Z.max(axis=0)])[:, 1:] + centre
            Z[:, 1 + np.setdiff1d(np.arange(d), varying(extremes), assume_unique=True)] = 0
        gram = Z.T @ Z
        kept, squares = independent(gram), gram.diagonal()
        if len(kept) < np.count_nonzero(squares) and too_few_rows(X, np.arange(d), len(kept) - 1):
            return _row_space(X, fit_intercept)
    scale = np.sqrt(np.where(squares > 0, squares / n, 1))[kept]
    Z = Z if len(kept) == d + 1 else Z[:, kept]
    Z /= scale
    to_weights = to_weights[:, kept] / scale
    resolution = np.finfo(float).eps * (1 + np.abs(to_weights[0]).max(initial=0))
    if not alphas.any():
        return Coordinates(Z, to_weights, np.zeros((len(kept), len(kept))), resolution)

    # In these units the penalty can outweigh the data by 10²⁴ in one direction. QR evens it out.
    penalty_root = np.sqrt(alphas / n)[:, None] * to_weights
    stack = np.vstack([penalty_root, np.eye(len(kept))])
    largest_first = np.argsort(-np.abs(stack).max(axis=1))  # so that small rows keep their digits
    Q, R, order = qr(stack[largest_first], mode="economic", pivoting=True)
    # On its own axes, a strong penalty's rounding errors cannot swamp a weak one.
    _, strengths, axes = np.linalg.svd(Q[largest_first <= d], full_matrices=False)
    # Not solve_triangular, which sets a second core spinning for 0.1 s, however small R is.
    turn = np.linalg.solve(R, axes.T)[np.argsort(order)]
    for start in range(0, n, _BLOCK):
        Z[start : start + _BLOCK] = (turn.T @ Z[start : start + _BLOCK].T).T
    return Coordinates(Z, to_weights @ turn, np.diag(n * strengths**2), resolution)


def _row_space(X: Array, fit_intercept: bool) -> Coordinates:
    """With more columns than rows, many weights fit alike. These span the shortest of them."""
    columns = standardise(X, centred=fit_intercept)
    U, sizes, axes = np.linalg.svd(columns.Z, full_matrices=False)
    kept, unit = sizes > 1e-9 * sizes[0], np.sqrt(len(X))
    w, w0 = columns.in_original_units(unit * axes[kept] / sizes[kept, None], np.zeros(kept.sum()))
    Z, to_weights = unit * U[:, kept], np.vstack([w0, w.T])
    if fit_intercept:
        Z, to_weights = np.c_[np.ones(len(X)), Z], np.c_[np.eye(len(to_weights), 1), to_weights]
    resolution = np.finfo(float).eps * (sizes[0] / sizes[kept][-1] + np.abs(w0).max())
    return Coordinates(Z, to_weights, np.zeros((Z.shape[1],) * 2), resolution)


def covariance_root(precision: Array, to_weights: Array) -> Array:
    """Give the lower triangular L with L Lᵀ = T·precision⁻¹·Tᵀ, where T is `to_weights`.

    Of all square roots this one is unique, so seeded draws are the same on every machine, and
    move smoothly when the data do.
    """
    scale = np.sqrt(np.maximum(precision.diagonal(), 1e-100))
    curvatures, directions = np.linalg.eigh(precision / scale / scale[:, None])
    # Along a direction that separates the classes, the curvature can be lost in rounding.
    spreads = 1 / np.sqrt(np.maximum(curvatures, np.finfo(float).eps))
    R = np.linalg.qr((to_weights / scale @ directions * spreads).T).R
    return R.T * np.where(R.diagonal() < 0, -1, 1)
