"""Features freed of their units and of redundancy, so that neither can decide a fit."""

from dataclasses import dataclass

import numpy as np

from bayeslab.numerics.checks import Array, Indices

FLAT = 1e-13  # for each feature: the least variance, as a share, that a direction may have
_REDUNDANT = 1e-12  # the share of a column's variance that earlier columns leave unexplained


def varying(X: Array) -> Indices:
    """Give the columns that are not constant, rounding aside."""
    low, high = X.min(axis=0), X.max(axis=0)
    return np.flatnonzero(high - low > 4 * np.spacing(np.maximum(np.abs(low), np.abs(high))))


def independent(gram: Array) -> Indices:
    """From XᵀX or a covariance, give the columns that are no combination of earlier ones."""
    residual, kept = gram.copy(), []
    for j in range(len(gram)):
        if residual[j, j] > _REDUNDANT * gram[j, j]:
            kept.append(j)
            residual -= np.outer(residual[j], residual[j] / residual[j, j])
    return np.array(kept, dtype=np.intp)


def too_few_rows(X: Array, columns: Indices, rank: int) -> bool:
    """Say whether any further column would be a combination of `rank` others by accident."""
    # Some rows are enough to show that there are more distinct ones than columns.
    samples = (X[: 4 * len(columns)], X)
    return all(len(np.unique(rows[:, columns], axis=0)) <= rank + 1 for rows in samples)


def without_copies(X: Array, columns: Indices, gram: Array) -> Indices:
    """With so few rows, only a copy of an earlier column is known to be redundant."""
    if len(np.unique(X[:, columns], axis=0)) == 2:
        return columns[np.sort(np.unique(X[:, columns], axis=1, return_index=True)[1])]
    alike = 1 - np.abs(correlation(gram[np.ix_(columns, columns)])) < FLAT
    return columns[~np.tril(alike, k=-1).any(axis=1)]


def correlation(cov: Array) -> Array:
    spreads = np.sqrt(cov.diagonal())
    return cov / spreads / spreads[:, None]


@dataclass(frozen=True)
class Standardised:
    """Z = (X[:, kept] − centre) / scale, with no constant or redundant column."""

    Z: Array
    kept: Indices
    centre: Array
    scale: Array
    width: int

    def in_original_units(self, w: Array, w0: Array) -> tuple[Array, Array]:
        """Give weights on Z, of shape (kept,) or (M, kept), as weights on X.

        Dropped columns get 0.
        """
        weights = np.zeros((*w.shape[:-1], self.width))
        weights[..., self.kept] = w / self.scale
        return weights, w0 - (w / self.scale) @ self.centre


def standardise(X: Array, centred: bool = True) -> Standardised:
    """Without `centred`, for a model with no w₀, columns are only scaled and constants stay."""
    columns = varying(X) if centred else np.arange(X.shape[1])
    Z = X.take(columns, axis=1)
    centre = Z.mean(axis=0) if centred else np.zeros(len(columns))
    Z -= centre
    gram = Z.T @ Z
    kept = independent(gram)
    if len(kept) < len(columns) and too_few_rows(X, columns, len(kept) - (not centred)):
        kept = without_copies(Z, np.flatnonzero(gram.diagonal()), gram)
    scale = np.sqrt(gram.diagonal()[kept] / len(X))
    Z = Z if len(kept) == len(columns) else Z.take(kept, axis=1)
    Z /= scale
    return Standardised(Z, columns[kept], centre[kept], scale, X.shape[1])
