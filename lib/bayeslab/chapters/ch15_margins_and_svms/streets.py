"""The widest street between a few points, hard or soft. The labels y are −1 and +1.

scikit-learn's `SVC` has no hard margin, and with a large C it can take seconds on points that
no line separates. A hand can drag the points anywhere, so the lab needs a fit of steady cost.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from bayeslab.numerics.checks import Array

ROUNDING = 1e-4  # a margin as near as this to 1 is on the edge


class Street(NamedTuple):
    w: Array
    w0: float

    def margins(self, X: Array, y: Array) -> Array:
        return y * (X @ self.w + self.w0)


def hard(X: Array, y: Array) -> Street | None:
    """Give the widest empty street, or None if no line separates the classes.

    It is as wide as the shortest arrow from a weighted mean of one class to a weighted mean of
    the other. Such arrows are the weighted means of the differences between their points.
    """
    differences = (X[y > 0][:, None] - X[y < 0]).reshape(-1, X.shape[1])
    scale = np.abs(differences).max() or 1.0
    system = np.vstack([differences.T / scale, np.ones(len(differences))])
    shares = nnls(system, np.eye(len(system))[-1])[0]
    arrow = shares @ differences / shares.sum()
    if np.linalg.norm(arrow) < 1e-5 * scale:
        return None
    return _with_intercept(2 * arrow / (arrow @ arrow), X, y)


def soft(X: Array, y: Array, C: float) -> Street:
    """Minimise ½‖w‖² + C Σ max(0, 1 − m), by an interior-point method.

    At the minimum, w = Σ β y x, Σ β y = 0 and m = 1 − slack + spare for each point, where both
    β × spare and (C − β) × slack are 0. Each Newton step aims at a tenth of those products' mean.
    """
    centred = X - X.mean(axis=0)
    scale = np.abs(centred).max() or 1.0
    Z = y[:, None] * np.column_stack([centred / scale, np.ones(len(X))])
    # This is the penalty after dividing the objective by C, so that each β lies in (0, 1).
    penalty = np.diag([1 / (C * scale**2)] * X.shape[1] + [0])
    v, state = np.zeros(Z.shape[1]), np.outer([0.5, 0.5, 1, 2], np.ones(len(X)))
    for _ in range(100):
        beta, rest, spare, slack = state
        if (aim := (beta @ spare + rest @ slack) / (20 * len(X))) < 1e-14:
            break
        give = spare / beta + slack / rest
        lack = 1 - Z @ v + aim / beta - aim / rest
        system = penalty + (Z.T / give) @ Z
        step = np.linalg.lstsq(system, Z.T @ (beta + lack / give) - penalty @ v, 1e-15)[0]
        rise = (lack - Z @ step) / give
        change = np.array(
            [rise, -rise, (aim - spare * rise) / beta - spare, (aim + slack * rise) / rest - slack]
        )
        share = 1 / max(1, (-change / state).max() / 0.99)  # all four must stay positive
        v, state = v + share * step, state + share * change
    return _with_intercept(v[:-1] / scale, X, y)


def _with_intercept(w: Array, X: Array, y: Array) -> Street:
    """Find the w₀ with the least hinge loss, or the middle of them if there are many.

    The loss's slope starts at minus the number of positive points, and rises by 1 at each w₀
    that puts a point on its edge.
    """
    corners, positives = np.sort(y - X @ w), (y > 0).sum()
    return Street(w, float(corners[positives - 1 : positives + 1].mean()))
