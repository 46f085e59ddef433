"""Chapter 5: naive Bayes, which takes the features to be independent within each class.

Then p(x|ω_k) = Π_j p(x_j|ω_k). A product of many small factors rounds to 0, so these functions
add their logarithms. Pass the result to `discriminants`.
"""

import numpy as np

from bayeslab.kernels.arrays import Array


def naive_gaussian_log_likelihoods(X: Array, means: Array, variances: Array) -> Array:
    """Give Σ_j ln N(x_j | μ_kj, σ²_kj) for each row and class.

    Shapes: X is (n, d), and `means` and `variances` are (M, d). The result is (n, M).
    """
    columns = []
    for mean, variance in zip(means, variances, strict=True):
        each_feature = -((X - mean) ** 2 / variance + np.log(2 * np.pi * variance)) / 2
        columns.append(each_feature.sum(axis=1))
    return np.column_stack(columns)


def category_counts(x: Array, y: Array, K: int, M: int) -> Array:
    """Count how often each class has each value of one feature.

    Shapes: x holds the values 0 … K − 1 and y the classes 0 … M − 1, both (n,). It gives (M, K).
    """
    cell = y * K + x  # its place in the table, reading row by row
    return np.bincount(cell, minlength=M * K).reshape(M, K)


def smoothed_shares(counts: Array, a: float) -> Array:
    """Estimate P(value | ω_k) by (count + a) / (n_k + aK). Shapes: (M, K)."""
    return (counts + a) / (counts + a).sum(axis=1, keepdims=True)


def categorical_log_likelihoods(factors: Array) -> Array:
    """Give Σ_j ln P(x_j|ω_k), from the factor that each feature has looked up in its table.

    Shapes: (d, n, M) gives (n, M).
    """
    return np.log(factors).sum(axis=0)


def multinomial_log_likelihoods(X: Array, theta: Array) -> Array:
    """Give Σ_j x_j ln θ_kj, where word j occurs x_j times and has probability θ_kj in class k.

    A term that all classes share is left out. Shapes: (n, d) and (M, d) give (n, M).
    """
    return X @ np.log(theta).T
