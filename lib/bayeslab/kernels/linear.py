"""Chapter 7: least squares and the perceptron.

X is (n, d), with w₀ folded into w: see `with_ones`. The labels y are −1 and +1, with shape (n,).
"""

import numpy as np

from bayeslab.kernels.arrays import Array


def margins(w: Array, X: Array, y: Array) -> Array:
    """Give m_i = y_i x_iᵀw, which is positive where a point is on its own side of the line.

    With one w in each row of a matrix, the result has one row for each of them.
    """
    return y * (w @ X.T)


def least_squares(X: Array, y: Array) -> Array:
    """Find the w with the least Σ (y_i − x_iᵀw)², which solves XᵀX w = Xᵀy.

    `lstsq` solves these normal equations without forming XᵀX, which would lose digits. If y has
    a column of targets for each class, the result has a column of weights for each.
    """
    return np.linalg.lstsq(X, y)[0]


def perceptron_update(w: Array, X: Array, y: Array, rate: float) -> Array:
    """Give w + η Σ y_i x_i, where X and y hold the mistakes that are to be corrected."""
    return w + rate * (y @ X)


def perceptron(
    X: Array, y: Array, w: Array, rate: float, limit: int, row: int = 0
) -> tuple[Array, Array]:
    """Go round the rows in turn from `row`, and correct each mistake, until there is none.

    It makes at most `limit` updates. It gives w at the start and after each update, one to a row,
    and the number of the row that caused each update.
    """
    history, corrected = [w], list[int]()
    while len(corrected) < limit and len(mistake := _next_mistake(w, X, y, row)):
        w = perceptron_update(w, X[mistake], y[mistake], rate)
        history.append(w)
        corrected.append(mistake[0])
        row = mistake[0] + 1
    return np.array(history), np.array(corrected, dtype=int)


def batch_perceptron(X: Array, y: Array, w: Array, rate: float, limit: int) -> Array:
    """Correct all the mistakes at once, up to `limit` times. It gives each w, one to a row."""
    history = [w]
    while len(history) <= limit and (wrong := margins(w, X, y) <= 0).any():
        w = perceptron_update(w, X[wrong], y[wrong], rate)
        history.append(w)
    return np.array(history)


def _next_mistake(w: Array, X: Array, y: Array, row: int) -> Array:
    """Find the first row from `row` onwards whose margin is at most 0, going round at the end.

    The result holds that row's number, or nothing. numpy is slow one row at a time, so this
    looks at a block of rows, and doubles the block while it finds none.
    """
    seen, length = 0, 64
    while seen < len(X):
        start = (row + seen) % len(X)
        block = slice(start, start + length)
        if len(wrong := np.flatnonzero(margins(w, X[block], y[block]) <= 0)):
            break
        seen, length = seen + len(y[block]), 2 * length
    return start + wrong[:1]
