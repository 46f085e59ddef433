"""Chapter 16: how a tree chooses its splits, and how AdaBoost adds up small trees."""

from collections.abc import Callable

import numpy as np
from scipy.special import entr

from bayeslab.kernels.arrays import Array


def entropy(counts: Array) -> Array:
    """Give H = −Σ_k p_k log₂ p_k, in bits, where p_k is class k's share of the counts.

    Shapes: (M,) gives one number, and (n, M) gives one for each row.
    """
    shares = counts / counts.sum(axis=-1, keepdims=True)
    return entr(shares).sum(axis=-1) / np.log(2)  # entr(p) is −p ln p, and 0 at p = 0


def gini(counts: Array) -> Array:
    """Give the Gini impurity 1 − Σ_k p_k². The shapes are as for `entropy`."""
    shares = counts / counts.sum(axis=-1, keepdims=True)
    return 1 - (shares**2).sum(axis=-1)


def impurity_gain(branches: Array, impurity: Callable[[Array], Array]) -> Array:
    """Give the impurity of a node, less the mean impurity of its branches, weighted by their sizes.

    `branches` has a row of class counts for each of B branches, and none may be empty. Shapes:
    (B, M) gives one number, and (n, B, M) gives one for each of n splits.
    """
    sizes = branches.sum(axis=-1)
    after = (sizes * impurity(branches)).sum(axis=-1) / sizes.sum(axis=-1)
    return impurity(branches.sum(axis=-2)) - after


def adaboost(votes: Array, y: Array, rounds: int) -> tuple[Array, Array, Array]:
    """Take the rule with the least weighted error ε, give its vote the size α = ½ ln((1 − ε)/ε),
    raise the weights of its mistakes, and repeat.

    `votes` has a row for each simple rule on offer, with its decisions on the n points. They and
    the labels y are −1 and +1, and each rule must make a mistake. It gives each round's rule and
    α, and the points' weights at the start and after each round, one to a row.
    """
    wrong, weights = (votes != y).astype(float), [np.full(len(y), 1 / len(y))]
    chosen, alphas = [], []
    for _ in range(rounds):
        errors = wrong @ weights[-1]
        best = errors.round(12).argmin()  # rounded, so that the first of equal errors wins
        alpha = np.log((1 - errors[best]) / errors[best]) / 2
        grown = weights[-1] * np.exp(-alpha * y * votes[best])
        chosen.append(best)
        alphas.append(alpha)
        weights.append(grown / grown.sum())
    return np.array(chosen, dtype=int), np.array(alphas), np.array(weights)
