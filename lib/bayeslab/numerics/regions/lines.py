"""Decisions along many parallel lines at once. On a line, each class is a 1-D Gaussian."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.regions.decider import ROUNDING


class Bumps(NamedTuple):
    """Class k on line l has the log height peak[k, l] − ½((t − mean[k, l]) / spread[k])²."""

    mean: Array
    spread: Array
    peak: Array

    def heights(self, line: Indices, t: Array) -> Array:
        z = (t - self.mean.take(line, axis=1)) / self.spread[:, None]
        return self.peak.take(line, axis=1) - z * z / 2


class Pieces(NamedTuple):
    """These are intervals (low, high) that tile every line, in order, each with
    its winning option.
    """

    line: Indices
    low: Array
    high: Array
    option: Indices

    @classmethod
    def from_starts(cls, line: Indices, start: Array, option: Indices) -> "Pieces":
        """Join neighbours with one option. Each line's first start is −∞."""
        first = np.isneginf(start)
        keep = first | (option != np.roll(option, 1))
        low = start[keep]
        high = np.where(np.roll(first[keep], -1), np.inf, np.roll(low, -1))
        return cls(line[keep], low, high, option[keep])


@cache
def pairs(count: int) -> tuple[Indices, ...]:
    return np.triu_indices(count, k=1)


def pair_quadratics(bumps: Bumps) -> tuple[Array, ...]:
    """For each pair, give the height difference a z² + b z + c, where t = origin + unit · z.

    z is measured from the narrower class, which keeps the digits of its two close crossings.
    """
    i, j = pairs(len(bumps.spread))
    narrow = np.where(bumps.spread[i] <= bumps.spread[j], i, j)
    wide = i + j - narrow
    ratio = (bumps.spread[narrow] / bumps.spread[wide])[:, None]
    ratio = np.where(1 - ratio <= ROUNDING, 1, ratio)
    shift = (bumps.mean[narrow] - bumps.mean[wide]) / bumps.spread[wide, None]
    a = (ratio - 1) * (ratio + 1) / 2
    c = bumps.peak[narrow] - bumps.peak[wide] + shift * shift / 2
    return a, ratio * shift, c, bumps.mean[narrow], bumps.spread[narrow, None]


def crossings(bumps: Bumps, level: float = 0.0) -> Array:
    """Find where two classes' heights differ by `level`: shape (2 · pairs, lines), NaN for none."""
    a, b, c, origin, unit = pair_quadratics(bumps)
    c = c - level
    discriminant = b * b - 4 * a * c
    q = -(b + np.copysign(np.sqrt(np.where(discriminant > 0, discriminant, np.nan)), b)) / 2
    near, far = c / q, q / np.where(a == 0, np.nan, a)
    return np.concatenate([origin + unit * near, origin + unit * far])


def highest_bump(bumps: Bumps) -> Pieces:
    """Find who is highest where, in closed form."""
    cuts = np.sort(crossings(bumps).T, axis=1)
    edge = np.full((len(cuts), 1), np.inf)
    cuts = np.where(np.isnan(cuts), np.inf, cuts)
    low, high = np.hstack([-edge, cuts]), np.hstack([cuts, edge])
    line, slot = np.nonzero(low < high)
    low, high = low[line, slot], high[line, slot]

    # Probe near the classes: halfway to a remote crossing, the heights have no digits left.
    reach = bumps.spread.max()
    centre = bumps.mean[0].take(line) + reach / np.pi
    margin = np.minimum((high - low) / 2, reach + np.abs(np.clip(centre, low, high) - centre))
    probe = np.clip(centre, low + margin, high - margin)
    return Pieces.from_starts(line, low, bumps.heights(line, probe).argmax(axis=0))


def normal_mass(low: Array, high: Array) -> Array:
    """Give Φ(high) − Φ(low), taken in the nearer tail so that tiny masses keep their digits."""
    right = low > 0
    return ndtr(np.where(right, -low, high)) - ndtr(np.where(right, -high, low))


def option_masses(pieces: Pieces, truth: Bumps, options: int) -> Array:
    """Give P(option | true class, line), shape (lines, classes, options)."""
    classes, lines = truth.mean.shape
    mean, spread = truth.mean.take(pieces.line, axis=1), truth.spread[:, None]
    mass = normal_mass((pieces.low - mean) / spread, (pieces.high - mean) / spread)
    cell = (pieces.line * classes + np.arange(classes)[:, None]) * options + pieces.option
    total = np.bincount(cell.ravel(), mass.ravel(), minlength=lines * classes * options)
    return total.reshape(lines, classes, options).astype(float, copy=False)
