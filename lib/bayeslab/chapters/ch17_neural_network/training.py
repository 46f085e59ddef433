"""Training a network by gradient descent with momentum, keeping the weights after every step."""

from functools import lru_cache
from typing import Any

import numpy as np

from bayeslab import kernels
from bayeslab.numerics.checks import Array

MOMENTUM = 0.9
Network = tuple[Array, Array]  # V and w


def random_start(units: int, seed: int, size: float = 0.5) -> Network:
    """Draw the weights of a network for two measurements, each from N(0, size²)."""
    rng = np.random.default_rng(seed)
    return rng.normal(0, size, (units, 3)), rng.normal(0, size, units + 1)


def descend(
    start: Network,
    X: Array,
    t: Array,
    alpha: float,
    rate: float,
    steps: int,
    batch: int | None = None,
    *,
    momentum: float = MOMENTUM,
) -> list[Network]:
    """Descend on E/n, and give the network at the start and after each step.

    X has a first column of ones. A step uses all its rows, or a mini-batch of `batch` of them.
    """
    (V, w), path, n = start, [start], len(t)
    weights, move = np.append(V, w), np.zeros(V.size + w.size)  # one vector is quicker to update
    for rows in _batches(n, batch or n, steps):
        labels = t[rows]
        gradient = np.concatenate(kernels.network_gradient(V, w, X[rows], labels), axis=None)
        move = momentum * move - rate / len(labels) * gradient - rate * alpha / n * weights
        weights = weights + move
        V, w = weights[: V.size].reshape(V.shape), weights[V.size :]
        path.append((V, w))
    return path


@lru_cache(maxsize=4)
def _batches(n: int, batch: int, steps: int) -> list[Any]:
    """Give the rows for each step. They are shuffled again for each epoch."""
    if batch >= n:
        return [slice(None)] * steps
    epochs = np.tile(np.arange(n), (steps * batch // n + 1, 1))
    order = np.random.default_rng(0).permuted(epochs, axis=1).ravel()
    return list(order[: steps * batch].reshape(steps, batch))


def scores(network: Network, X: Array) -> Array:
    """Give the score of each row of X, as precisely as X is stored."""
    V, w = (each.astype(X.dtype) for each in network)
    return kernels.network_forward(V, w, X)[1]


def cross_entropy(a: Array, t: Array | float) -> Array:
    """Give −t ln s(a) − (1 − t) ln s(−a), in a form that cannot overflow."""
    return np.log1p(np.exp(-np.abs(a))) + np.maximum(a, 0) - t * a
