"""Chapters 9 and 13: draws from the exact posterior, whose density is proportional to e^(−E(w))."""

from collections.abc import Callable

import numpy as np

from bayeslab.kernels.arrays import Array


def metropolis(
    E: Callable[[Array], Array], W: Array, root: Array, steps: int, rng: np.random.Generator
) -> Array:
    """Propose w' = w + a Gaussian jump, and accept it with probability min(1, e^(E(w) − E(w'))).

    Each row of W starts one walk, and E gives one number for each row. The jump's covariance is
    R Rᵀ, where R is `root`. The result has every walk after every step: (steps, walks, d).
    """
    heights, visited = E(W), []
    for _ in range(steps):
        proposed = W + rng.normal(size=W.shape) @ root.T
        proposed_heights = E(proposed)
        accepted = np.log1p(-rng.random(len(W))) <= heights - proposed_heights
        W = np.where(accepted[:, None], proposed, W)
        heights = np.where(accepted, proposed_heights, heights)
        visited.append(W)
    return np.array(visited)
