"""One feature, any densities: where a decision changes, found by looking where the mass is."""

from collections.abc import Callable, Sequence

import numpy as np

from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.density import Density
from bayeslab.numerics.errors import NoExactMethod

# For each x: the decision, or −1 where it does not matter, and its lead over the next best.
Judge = Callable[[Array], tuple[Indices, Array]]
Partition = tuple[Array, Indices]  # thresholds, and the decisions between them
_MOST_CHANGES = 50_000
_NO_MASS = 1e-13


def knots(densities: Sequence[Density], parts: int) -> Array:
    """Give all their landmarks, with each stretch between two cut into so many parts."""
    x = np.unique(np.concatenate([density.landmarks for density in densities]))
    return np.unique(_between(x[:-1], x[1:], parts))


def best_and_lead(scores: Array) -> tuple[Indices, Array]:
    """Find the best of (n, K) scores and its lead. A tie within rounding goes low, with no lead."""
    second, top = np.sort(scores, axis=1)[:, -2:].T
    rounding = 1e-13 * (1 + np.abs(top))
    best = (scores >= (top - rounding)[:, None]).argmax(axis=1)
    return best, np.where(second >= top - rounding, 0, top - second)


def partition(judge: Judge, densities: Sequence[Density], parts: int = 2) -> tuple[Array, Indices]:
    """Give the thresholds, and the decisions between them.

    One in a gap stands at the gap's middle.
    """
    x = knots(densities, parts)
    decision, lead = judge(x)
    # Far out in heavy tails, classes that differ look alike to floating point.
    core = np.array([density.landmarks[[14, -15]] for density in densities])
    sure = (lead > 0) | ((core.min() <= x) & (x <= core.max()))
    x, decision = _with_near_misses(judge, x[sure], decision[sure], lead[sure])
    cuts, after = _changes(judge, x, decision)

    edges, chosen = np.r_[-np.inf, cuts, np.inf], np.r_[decision[0], after]
    mass = np.max([density.masses(edges) for density in densities], axis=0)
    kept = np.flatnonzero((chosen >= 0) & (mass > _NO_MASS))
    turns = chosen[kept[1:]] != chosen[kept[:-1]]
    middles = edges[kept[:-1] + 1] / 2 + edges[kept[1:]] / 2
    return middles[turns], chosen[kept[np.r_[True, turns]]]


def turning_point(
    holds: Callable[[float], bool], low: float, high: float, precision: float = 1e-13
) -> tuple[float, float]:
    """Give the last place where it holds and the first where it does not, by halving."""
    while high - low > precision * max(1, abs(low)):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low, high


def spliced(left: Partition, at: float, right: Partition) -> Partition:
    """Give the first partition up to `at`, and the second from there on."""
    i, j = np.searchsorted(left[0], at), np.searchsorted(right[0], at, side="right")
    cuts, decisions = np.r_[left[0][:i], at, right[0][j:]], np.r_[left[1][: i + 1], right[1][j:]]
    turns = np.diff(decisions) != 0
    return cuts[turns], decisions[np.r_[True, turns]]


def _between(low: Array, high: Array, parts: int) -> Array:
    """Give a row for each stretch, with both its ends."""
    places = low[:, None] + (high - low)[:, None] * np.linspace(0, 1, parts + 1)
    places[:, -1] = high
    return places


def _with_near_misses(judge: Judge, x: Array, best: Indices, lead: Array) -> tuple[Array, Indices]:
    """Look closer wherever a rival nearly wins: it may do so between two of the places."""
    for _ in range(9):
        here, before, after = lead[1:-1], lead[:-2], lead[2:]
        dips = (here > 0) & (here <= np.minimum(before, after))
        dips &= (here < 0.9 * np.maximum(before, after)) & (here < 1)
        dips &= (best[:-2] == best[1:-1]) & (best[2:] == best[1:-1])
        at = np.flatnonzero(dips)[np.argsort(here[dips])[:200]]
        if not len(at):
            break
        fresh = _between(x[at], x[at + 2], 13).ravel()
        x, order = np.unique(np.r_[x, fresh], return_index=True)
        best, lead = (
            np.r_[old, new][order] for old, new in zip((best, lead), judge(fresh), strict=True)
        )
    return x, best


def _changes(judge: Judge, x: Array, decision: Indices) -> tuple[Array, Indices]:
    """Narrow down each change, and any others that it hides. Gives the decision after each too."""
    at = np.flatnonzero(np.diff(decision))
    low, high, before, after = x[at], x[at + 1], decision[at], decision[at + 1]
    slack = 1e-9 * (high - low)
    for _ in range(9 if len(at) else 0):
        if len(low) > _MOST_CHANGES:
            raise NoExactMethod(f"a rule that changes its mind over {_MOST_CHANGES:,} times")
        places = _between(low, high, 32)
        inner = judge(places[:, 1:-1].ravel())[0].reshape(len(low), -1)
        seen = np.column_stack([before, inner, after])
        row, step = np.nonzero(np.diff(seen))
        low, high, slack = places[row, step], places[row, step + 1], slack[row]
        before, after = seen[row, step], seen[row, step + 1]
    cuts = low / 2 + high / 2
    # A threshold of 1 should not read 0.99999999999997.
    neat = np.array([float(f"{cut:.10g}") for cut in cuts]) * (np.abs(cuts) > slack)
    return np.maximum.accumulate(np.where(np.abs(neat - cuts) <= slack, neat, cuts)), after
