"""Exact probabilities of the regions that Gaussians make, under Gaussians."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from bayeslab import kernels
from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.density import Normal
from bayeslab.numerics.errors import NoExactMethod
from bayeslab.numerics.integrals import between_thresholds
from bayeslab.numerics.regions import plane
from bayeslab.numerics.regions.bracketing import cheapest_everywhere
from bayeslab.numerics.regions.decider import Decider
from bayeslab.numerics.regions.lines import Bumps, highest_bump, option_masses, pairs
from bayeslab.numerics.regions.quadratic_form import LogRatio, linear_split

_MOST_ON_A_LINE, _MOST_IN_THE_PLANE = 300, 40  # the work grows as the cube of their number


def partition_of_line(decider: Decider) -> tuple[Array, Indices]:
    """In one dimension, give the thresholds, and the decisions between them."""
    if len(decider.classes) > _MOST_ON_A_LINE:
        raise NoExactMethod(f"more than {_MOST_ON_A_LINE} Gaussians on a line")
    origin = decider.classes[0].mean[0]
    bumps = _bumps(decider.classes, decider.log_weights[:, None], origin)
    pieces = highest_bump(bumps) if decider.costs is None else cheapest_everywhere(decider, bumps)
    return origin + pieces.low[1:], decider.options[pieces.option]


def confusion(decider: Decider, classes: Sequence[Normal]) -> Array:
    dim = classes[0].dim
    if dim == 1:
        return between_thresholds(*partition_of_line(decider), decider.count, classes)
    matrix = np.zeros((len(classes), decider.count))
    if len(decider.options) == 1:
        matrix[:, decider.options] = 1
    elif len(decider.classes) == 2:
        matrix[:, decider.options] = [_two_classes(decider, density) for density in classes]
    elif dim == 2:
        if max(len(decider.classes), len(classes)) > _MOST_IN_THE_PLANE:
            raise NoExactMethod(f"more than {_MOST_IN_THE_PLANE} Gaussians in the plane")
        matrix[:, decider.options] = plane.option_probabilities(decider, classes)
    else:
        raise NoExactMethod(f"{len(decider.classes)} Gaussians in {dim} dimensions")
    return matrix


def linear_confusion(w: Array, w0: Array, classes: Sequence[Any]) -> Array:
    """Give the confusion matrix of the rule "largest of xᵀw_i + w0_i"."""
    size = np.abs(w).max() or 1.0  # scaling changes no decision, and squares cannot overflow
    w, w0 = w / size, w0 / size
    if len(w) == 2:
        normal, offset = w[1] - w[0], w0[1] - w0[0]
        scores = [kernels.projection(normal, g.mean, g.cov) for g in classes]
        return np.array([linear_split(mean + offset, sd) for mean, sd in scores])

    # Linear scores are the discriminants of Gaussians that share one covariance.
    centre = np.mean([density.mean for density in classes], axis=0)
    cov = np.mean([density.cov for density in classes], axis=0)
    w, w0 = w - w.mean(axis=0), w0 + w @ centre
    sizes = np.einsum("ia,ab,ib->i", w, cov, w)
    scale = np.sqrt(sizes.max()) or 1.0
    others = [np.flatnonzero((w == row).all(axis=1)) for row in w]
    options = np.unique([same[w0[same].argmax()] for same in others])
    stand_ins = tuple(type(classes[0])(centre + cov @ w[i] / scale, cov) for i in options)
    log_weights = (w0 / scale + sizes / scale**2 / 2)[options]
    return confusion(Decider(stand_ins, options, options, len(w), log_weights), classes)


def linear_partition(w: Array, w0: Array) -> tuple[Array, Indices]:
    """In one dimension, give where the largest of x·w_i + w0_i changes, and which it is between."""
    i, j = pairs(len(w))
    slanted = w[i] != w[j]
    cuts = np.unique((w0[j] - w0[i])[slanted] / (w[i] - w[j])[slanted])
    reach = np.abs(cuts).max(initial=0) or 1.0
    edges = np.r_[-3 * reach, cuts, 3 * reach]
    best = (np.outer(edges[1:] / 2 + edges[:-1] / 2, w) + w0).argmax(axis=1)
    return cuts[np.diff(best) != 0], best[np.r_[True, np.diff(best) != 0]]


def ratio_above(pair: Sequence[Normal], levels: Array, truth: Sequence[Normal]) -> Array:
    """Give P(ln p(x|ω₂)/p(x|ω₁) > level | true class), shape (levels, 2)."""
    if pair[0].dim == 1:
        weights, origin = np.array([levels, 0 * levels]), pair[0].mean[0]
        pieces = highest_bump(_bumps(pair, weights, origin))
        return option_masses(pieces, _bumps(truth, weights, origin), 2)[:, :, 1]
    ratios = [LogRatio(pair, density) for density in truth]
    return np.array([[ratio.split(level)[1] for ratio in ratios] for level in levels])


def _bumps(classes: Sequence[Normal], log_weights: Array, origin: float = 0.0) -> Bumps:
    mean = np.array([density.mean - origin for density in classes])
    spread = np.array([density.root[0, 0] for density in classes])
    peak = log_weights - np.log(spread)[:, None]
    return Bumps(np.broadcast_to(mean, peak.shape), spread, peak)


def _two_classes(decider: Decider, truth: Normal) -> Array:
    """With two densities, every option wins on one interval of their log ratio."""
    costs = 1 - np.eye(2) if decider.costs is None else decider.costs
    i, j = pairs(costs.shape[1])
    ties = np.unique(np.log((costs[0, i] - costs[0, j]) / (costs[1, j] - costs[1, i])))
    probes = np.concatenate([ties[:1] - 1, (ties[1:] + ties[:-1]) / 2, ties[-1:] + 1])
    winners = decider.scores(np.array([0 * probes, probes])).argmax(axis=0)

    ratio = LogRatio(decider.classes, truth)
    levels = ties + decider.log_weights[0] - decider.log_weights[1]
    splits = [(0.0, 1.0), *(ratio.split(level) for level in levels), (1.0, 0.0)]
    masses = [
        start[1] - end[1] if start[1] < 0.5 else end[0] - start[0]
        for start, end in pairwise(splits)
    ]
    return np.bincount(winners, np.maximum(masses, 0), minlength=costs.shape[1]).astype(float)
