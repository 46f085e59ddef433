"""How much of each class falls where: this module picks the method for each case."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from bayeslab.numerics import categories, search
from bayeslab.numerics.batches import in_batches
from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.density import Density, Normal
from bayeslab.numerics.errors import NoExactMethod
from bayeslab.numerics.labels import within

Densities = Sequence[Density]
Predict = Callable[[Any], Indices]
_SOBOL_AT_ONCE, _MOST_COMBINATIONS = 2**14, 2**20
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(3)


def all_normal(densities: Densities) -> bool:
    return all(isinstance(each, Normal) and each.normals() for each in densities)


def normal_parts(densities: Densities) -> tuple[list[Normal], Array] | None:
    """Give all the Gaussians that these are sums of, and the weight of each in each: (M, parts)."""
    found = [density.normals() for density in densities]
    if not all(found):
        return None
    parts = [(k, weight, normal) for k, own in enumerate(found) for weight, normal in own or ()]
    weights = np.zeros((len(densities), len(parts)))
    for j, (k, weight, _) in enumerate(parts):
        weights[k, j] = weight
    return [normal for _, _, normal in parts], weights


def whole(confusion: Array, densities: Densities) -> Array:
    """Some of scipy's distributions wrap round a circle, or lose values to rounding."""
    for total, density in zip(confusion.sum(axis=1), densities, strict=True):
        if density.dim == 1 and not abs(total - 1) < 1e-6:
            raise NoExactMethod(f"{density!r}, whose probabilities add up to {total:.6g}")
    return confusion


def between_thresholds(cuts: Array, decisions: Indices, count: int, densities: Densities) -> Array:
    edges = np.r_[-np.inf, cuts, np.inf]
    return np.array(
        [np.bincount(within(decisions, count), each.masses(edges), count) for each in densities]
    )


def over_points(predict: Predict, count: int, densities: Densities, power: int = 20) -> Array:
    """Give each class's mass by decision, summed over `weighted_points`."""
    if densities[0].dim == 1 or densities[0].discrete:
        X, masses = weighted_points(densities, power)
        decisions = within(in_batches(predict, X), count)
        return np.array([np.bincount(decisions, column, count) for column in masses.T])
    masses = np.zeros((len(densities), count))
    for X, shares in _sobol_batches(densities, power):
        masses += np.outer(shares, np.bincount(within(predict(X), count), minlength=count))
    return masses


def weighted_points(densities: Densities, power: int = 20) -> tuple[Any, Array]:
    """Give points X and (n, M) masses, such that a sum over them is an integral over each class.

    They are the values of discrete features, a quadrature along a line, or in the plane
    2 ** `power` scrambled Sobol points for each class.
    """
    if densities[0].discrete:
        X = _every_combination(densities)
        return X, np.column_stack([each.pdf(X) for each in densities])
    if densities[0].dim == 1:
        edges = search.knots(densities, 2 ** max(power - 16, 0))
        halves = np.diff(edges)[:, None] / 2
        X = (edges[:-1, None] + halves * (1 + _NODES)).reshape(-1, 1)
        heights = np.nan_to_num([each.pdf(X) for each in densities], posinf=0)
        masses = heights.T * (halves * _WEIGHTS).reshape(-1, 1)
        return X, masses / masses.sum(axis=0)
    places, shares = zip(*_sobol_batches(densities, power), strict=True)
    return np.concatenate(places), np.repeat(shares, [len(X) for X in places], axis=0)


def _every_combination(densities: Densities) -> Any:
    """Give each row of values that discrete features can take."""
    if densities[0].dim > 1 and not all(each.factors for each in densities):
        raise NoExactMethod("mixtures of several discrete features")
    kind = object if densities[0].text else float
    columns = [
        categories.encode(np.concatenate([each.table[0].astype(kind) for each in feature]))[0]
        for feature in zip(*(each.factors or [each] for each in densities), strict=True)
    ]
    if len(columns) > 1 and (rows := prod(map(len, columns))) > _MOST_COMBINATIONS:
        raise NoExactMethod(f"discrete features with {rows:,} combinations of values")
    places = np.indices([len(each) for each in columns], np.int32).reshape(len(columns), -1)
    return np.column_stack([values[i] for values, i in zip(columns, places, strict=True)])


def can_be_spread_evenly(densities: Densities) -> bool:
    """Say whether `_sobol_batches` can place its points in these classes."""
    return densities[0].dim == 2 and all(each.factors or each.normals() for each in densities)


def _sobol_batches(densities: Densities, power: int) -> Iterator[tuple[Array, Array]]:
    """Give points, and the mass that each of them has in each class."""
    if not can_be_spread_evenly(densities):
        raise NoExactMethod(f"this rule and these classes in {densities[0].dim} dimensions")
    for density, own in zip(densities, np.eye(len(densities)), strict=True):
        parts: list[tuple[float, Any]] = [*(density.normals() or [])] or [(1.0, None)]
        for weight, normal in parts:
            z = _sobol_normals(power)[: 2 ** max(power + int(np.ceil(np.log2(weight))), 6)]
            if normal is None:
                X = np.column_stack([*map(_quantiles, density.factors, ndtr(z.T))])
            else:
                X = normal.mean + z @ normal.root.T
            for batch in np.split(X, max(len(z) // _SOBOL_AT_ONCE, 1)):
                yield batch, own * weight / len(z)


def _quantiles(density: Density, shares: Array) -> Any:
    if density.discrete:
        values, masses = density.table
        return values[np.searchsorted(masses.cumsum(), shares).clip(max=len(values) - 1)]
    x = search.knots([density], 32)
    return np.interp(shares, density.tails(x)[0], x)


@lru_cache(maxsize=3)
def _sobol_normals(power: int) -> Array:
    from scipy.stats import qmc  # slow to import, and seldom needed

    return ndtri(qmc.Sobol(2, seed=0).random_base2(power) + 2.0**-31)


def ranked(scores: Array, masses: Array) -> tuple[Array, Array]:
    """Give each class's mass above a level that falls through the scores. Ties go in together."""
    order = np.argsort(-scores, kind="stable")
    ordered = np.clip(scores[order], -1e300, 1e300)
    last = np.r_[-np.diff(ordered) > 1e-13 * np.abs(ordered[1:]), True]
    totals = np.vstack([[0, 0], np.cumsum(masses[order], axis=0)[last]])
    first, second = (totals / totals[-1]).T
    return first, second


def thinned(x: Array, y: Array, points: int) -> tuple[Array, Array]:
    """Give at most so many points of a rising curve, spread along it and closer near its ends."""
    if len(x) <= points:
        return x, y
    marks = 1 - np.cos(np.linspace(0, np.pi, points // 2 + 1))
    at = np.searchsorted(x + y, marks[1:-1])
    # With the point before each, so that a straight stretch keeps both its corners.
    kept = np.unique(np.r_[0, at - 1, at, len(x) - 1].clip(0, len(x) - 1))
    return x[kept], y[kept]
