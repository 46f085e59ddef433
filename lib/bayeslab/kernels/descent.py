"""Chapter 8: two ways down a convex function E(w), such as a loss with its penalty."""

from collections.abc import Callable

import numpy as np

from bayeslab.kernels.arrays import Array

TOLERANCE = 1e-12  # Newton's method stops when it expects to gain less than this share of E
ROUNDING = 1e-8  # the share of E that rounding can hide when the weights are huge


def gradient_descent(
    gradient: Callable[[Array], Array],
    w: Array,
    rate: float,
    steps: int,
    stop: Callable[[Array], bool],
) -> Array:
    """Repeat w ← w − η ∇E(w), up to `steps` times or until `stop(∇E)` is true.

    For example, `stop` may ask whether the gradient is nearly 0. It gives w at the start and
    after each step, one to a row.
    """
    path = [w]
    while len(path) <= steps and not stop(g := gradient(w)):
        w = w - rate * g
        path.append(w)
    return np.array(path)


def newton_step(g: Array, H: Array) -> Array:
    """Give −H⁻¹g, the step to the lowest point of the parabola with slope g and curvature H.

    This is `-solve(H, g)`, with two precautions. Row i and column i of H are divided by √H_ii,
    which takes the features' units out of H, and the answer is scaled back. And 1e-14 is added
    to the diagonal, so that there is an answer even if a curvature has rounded to 0. Such a step
    can be enormous, and `downhill` then shortens it.
    """
    scale = np.sqrt(H.diagonal() + 1e-100)  # the 1e-100 prevents a division by 0
    unit_H = H / scale / scale[:, None] + 1e-14 * np.eye(len(g))
    return -np.linalg.solve(unit_H, g / scale) / scale


def downhill(
    E: Callable[[Array], float], w: Array, height: float, step: Array, gain: float
) -> tuple[Array, float]:
    """Take the first of step, step/2, step/4, … that lowers E, and give the new w and E(w).

    Far from the minimum the parabola is a poor guide, and a whole step can overshoot. `height` is
    E(w), and `gain` is −gᵀstep, the fall that the slope promises. The whole step is taken if it
    lowers E at all. A shortened one must deliver a hundredth of its promise, because steps that
    gain almost nothing might never reach the minimum.
    Next to the minimum the fall is smaller than the rounding error in E. There, and only there,
    a step is taken even if E seems to rise by that much.
    """
    rounding = ROUNDING * height if gain <= TOLERANCE * height else 0
    required = 0.0
    while (w + step != w).any():
        if (lower := E(w + step)) < height + rounding - required:
            return w + step, lower
        step, gain = step / 2, gain / 2
        required = gain / 100
    return w, height
