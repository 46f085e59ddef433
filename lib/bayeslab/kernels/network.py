"""Chapter 17: a network with one hidden layer of J units, for two classes.

X is (n, d), with a first column of ones: see `with_ones`. V is (J, d), with one hidden unit's
weights in each row. w is (J + 1,), with w₀ first. The labels t are 0 and 1, with shape (n,).
"""

import numpy as np
from scipy.special import expit as sigmoid

from bayeslab.kernels.arrays import Array


def network_forward(V: Array, w: Array, X: Array) -> tuple[Array, Array]:
    """Give the hidden units' values h_j = tanh(v_jᵀx), and the score a = w₀ + Σ_j w_j h_j.

    The predicted probability of t = 1 is s(a). Shapes: (n, J) and (n,).
    """
    hidden = np.tanh(X @ V.T)
    return hidden, w[0] + hidden @ w[1:]


def network_gradient(V: Array, w: Array, X: Array, t: Array) -> tuple[Array, Array]:
    """Give the gradients of the total cross-entropy for V and for w, by backpropagation."""
    hidden, scores = network_forward(V, w, X)
    delta = sigmoid(scores) - t  # δ, the derivative of each point's loss with respect to a
    unit_deltas = delta[:, None] * w[1:] * (1 - hidden**2)  # δ_j = δ w_j (1 − h_j²)
    return unit_deltas.T @ X, np.concatenate([[delta.sum()], delta @ hidden])
