"""Chapter 17: a network with one hidden layer of H units, for two classes.

X is (n, d), with a first column of ones: see `with_ones`. V is (H, d), with one hidden unit's
weights in each row. w is (H + 1,), with w₀ first. The labels y are −1 and +1, with shape (n,).
"""

import numpy as np
from scipy.special import expit as sigmoid

from bayeslab.kernels.arrays import Array, with_ones


def network_forward(V: Array, w: Array, X: Array) -> tuple[Array, Array]:
    """Give the hidden units' values h = tanh(Vx), and the score a = w₀ + Σ_j w_j h_j.

    The predicted probability of y = +1 is σ(a). Shapes: (n, H) and (n,).
    """
    hidden = np.tanh(X @ V.T)
    return hidden, w[0] + hidden @ w[1:]


def network_gradient(V: Array, w: Array, X: Array, y: Array) -> tuple[Array, Array]:
    """Give the gradients of the loss Σ ln(1 + e^(−y a)) for V and for w, by backpropagation."""
    hidden, scores = network_forward(V, w, X)
    by_score = -y * sigmoid(-y * scores)  # δ, the derivative of the loss with respect to a
    by_unit = np.outer(by_score, w[1:]) * (1 - hidden**2)  # δ_j = δ w_j tanh′, and tanh′ = 1 − h²
    return by_unit.T @ X, by_score @ with_ones(hidden)
