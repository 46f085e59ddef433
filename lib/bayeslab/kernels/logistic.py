"""Chapter 8: logistic regression for two classes, P(y|x) = s(y xᵀw), with s(a) = 1 / (1 + e⁻ᵃ).

X is (n, d), with w₀ folded into w: see `with_ones`. The labels y are −1 and +1, with shape (n,).
The matrix `penalty` is `alpha * np.eye(d)` for the prior N(0, I/α). A 0 on its diagonal leaves
that weight free. The sigmoid s is scipy's `expit`, which does not overflow.
"""

import numpy as np
from scipy.special import expit as sigmoid

from bayeslab.kernels.arrays import Array, weighted_outer_sum
from bayeslab.kernels.descent import TOLERANCE, downhill, newton_step
from bayeslab.kernels.linear import margins


def logistic_loss(w: Array, X: Array, y: Array) -> Array:
    """Give the negative log likelihood, L(w) = Σ ln(1 + e^(−m_i)), where m_i is the margin.

    e^(−m) overflows if m is very negative, so we use ln(1 + e^(−m)) = ln(1 + e^(−|m|)) − min(m, 0).
    With one w in each row of a matrix, the result has one loss for each of them.
    """
    m = margins(w, X, y)
    return (np.log1p(np.exp(-np.abs(m))) - np.minimum(m, 0)).sum(axis=-1)


def logistic_gradient(w: Array, X: Array, y: Array) -> Array:
    """Give ∇L = −Σ s(−m_i) y_i x_i, with shape (d,).

    s(−m_i) is the probability that the model gives to the wrong label of point i. With labels
    t = (y + 1)/2, which are 0 and 1, the same gradient is Σ (s(x_iᵀw) − t_i) x_i.
    """
    return -(sigmoid(-margins(w, X, y)) * y) @ X


def logistic_hessian(w: Array, X: Array) -> Array:
    """Give H = Σ s_i (1 − s_i) x_i x_iᵀ, where s_i = s(x_iᵀw), with shape (d, d)."""
    smaller = sigmoid(-np.abs(X @ w))  # the smaller of s_i and 1 − s_i does not round to 1
    return weighted_outer_sum(X, smaller * (1 - smaller))


def logistic_newton(
    X: Array, y: Array, w: Array, penalty: Array, steps: int, enough: float = 0
) -> tuple[Array, Array]:
    """Minimise E(w) = L(w) + ½ wᵀ·penalty·w by Newton's method, w ← w − H⁻¹∇E, from this w.

    E is the penalised loss, and g and H are its gradient and Hessian. It stops at the minimum, or
    after `steps` steps, or once E is as low as `enough`. Separable data with no penalty have no
    minimum, so give them an `enough` such as 0.001. It gives each w on the way, one to a row,
    and E at each.
    """

    def E(w: Array) -> float:
        return float(logistic_loss(w, X, y) + w @ penalty @ w / 2)

    path, heights = [w], [E(w)]
    while len(path) <= steps and heights[-1] > enough:
        g = logistic_gradient(w, X, y) + penalty @ w
        H = logistic_hessian(w, X) + penalty
        step = newton_step(g, H)
        gain = -g @ step
        w, height = downhill(E, w, heights[-1], step, gain)
        if (w == path[-1]).all():  # no step is small enough to lower E
            break
        path.append(w)
        heights.append(height)
        if gain <= TOLERANCE * height:
            break
    return np.array(path), np.array(heights)
