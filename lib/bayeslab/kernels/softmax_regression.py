"""Chapters 8 and 13: logistic regression for M classes, p_k = e^(a_k) / Σ_j e^(a_j).

The scores are a_k = xᵀw_k. W is (M, d), with one w_k in each row and w₀ folded in. X is (n, d),
and y holds the classes 0 … M − 1. `penalty` is (d, d), as in `logistic_newton`.
"""

from itertools import combinations

import numpy as np

from bayeslab.kernels.arrays import Array, weighted_outer_sum
from bayeslab.kernels.bayes import softmax
from bayeslab.kernels.descent import TOLERANCE, downhill, newton_step


def cross_entropy(scores: Array, y: Array) -> float:
    """Give −Σ_i ln P(y_i|x_i) from the scores, which have shape (n, M).

    It takes scores, not probabilities, which can round to 0. For two classes it equals
    `logistic_loss`. Each term is ln(1 + Σ e^(a_k − a_y)), summed over the wrong classes k.
    """
    rows = np.arange(len(y))
    gaps = scores - scores[rows, y][:, None]  # a_k − a_y
    gaps[rows, y] = -np.inf  # this leaves the right class out of the sum
    largest = gaps.max(axis=1)  # it is taken out of the sum, so that exp cannot overflow
    log_sum = largest + np.log(np.exp(gaps - largest[:, None]).sum(axis=1))
    return float(np.logaddexp(0, log_sum).sum())  # ln(1 + the sum)


def softmax_gradient(W: Array, X: Array, y: Array) -> Array:
    """Give the gradient, whose row k is Σ_i (p_ik − t_ik) x_i. t_ik is 1 if y_i = k, and else 0."""
    rows, errors = np.arange(len(y)), softmax((W @ X.T).T)
    # For the right class, p − 1 is minus the sum of the other p, which does not round to 0.
    errors[rows, y] = 0
    errors[rows, y] = -errors.sum(axis=1)
    return errors.T @ X


def softmax_hessian(W: Array, X: Array) -> Array:
    """Give the Hessian, whose block (k, j) is Σ_i p_ik (δ_kj − p_ij) x_i x_iᵀ.

    Since 1 − p_k is the sum of the other p_j, each pair of classes adds a two-class Hessian.
    The shape is (M, d, M, d).
    """
    P, H = softmax((W @ X.T).T), np.zeros(W.shape + W.shape)
    for k, j in combinations(range(len(W)), 2):
        pair = weighted_outer_sum(X, P[:, k] * P[:, j])
        H[k, :, k] += pair
        H[j, :, j] += pair
        H[k, :, j] = H[j, :, k] = -pair
    return H


def softmax_newton(
    X: Array, y: Array, W: Array, penalty: Array, steps: int, enough: float = 0
) -> tuple[Array, Array]:
    """Minimise the cross-entropy plus ½ Σ_k w_kᵀ·penalty·w_k, as `logistic_newton` does.

    Adding one vector to every w_k changes no probability, so the loss is flat that way and H has
    no inverse. We add some curvature in that direction, which keeps Σ_k w_k at 0.
    """

    def E(W: Array) -> float:
        return cross_entropy((W @ X.T).T, y) + float((W @ penalty * W).sum()) / 2

    M, path, heights = len(W), [W], [E(W)]
    while len(path) <= steps and heights[-1] > enough:
        g = (softmax_gradient(W, X, y) + W @ penalty).ravel()
        H = softmax_hessian(W, X)
        together = np.kron(np.ones((M, M)), H.trace(axis1=0, axis2=2) / M**2)
        step = newton_step(g, H.reshape(W.size, W.size) + np.kron(np.eye(M), penalty) + together)
        gain = -g @ step
        W, height = downhill(E, W, heights[-1], step.reshape(W.shape), gain)
        if (path[-1] == W).all():
            break
        path.append(W)
        heights.append(height)
        if gain <= TOLERANCE * height:
            break
    return np.array(path), np.array(heights)
