"""Exact confusion in two dimensions: thresholds along parallel lines, quadrature across them."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.polynomial import chebyshev

from bayeslab.numerics.batches import in_batches
from bayeslab.numerics.checks import Array
from bayeslab.numerics.density import Normal
from bayeslab.numerics.errors import NoExactMethod
from bayeslab.numerics.regions.bracketing import cheapest_within
from bayeslab.numerics.regions.decider import Decider
from bayeslab.numerics.regions.lines import Bumps, highest_bump, option_masses, pairs

_REACH = 6.0  # standard deviations; 2e-9 of a class lies beyond
_TOLERANCE = 1e-6  # for one panel's error estimate, which errs on the high side
_MOST_ROUNDS = 20
_IN_HAND = 1_000_000  # numbers at one time

# Clenshaw–Curtis on [0, 1]. It samples both ends, so a step cannot hide beside one.
_DEGREE = 12
_NODES = (1 + chebyshev.chebpts2(_DEGREE + 1)) / 2
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(2 * _NODES - 1, _DEGREE))
_WEIGHTS = np.array([0 if n % 2 else 1 / (1 - n * n) for n in range(_DEGREE + 1)]) @ _TO_SERIES


class _Slicer:
    """These are Gaussians in coordinates (u, t), cut by lines of constant u."""

    def __init__(self, classes: Sequence[Normal], origin: Array, frame: Array) -> None:
        self.means = (np.array([density.mean for density in classes]) - origin) @ frame.T
        self.roots = frame @ np.array([density.root for density in classes])
        across, along = self.roots[:, 0], self.roots[:, 1]
        self.width = np.hypot(*across.T)
        self.slope = (across * along).sum(axis=1) / self.width**2
        area = np.array([density.root.diagonal().prod() for density in classes])
        self.spread = area * abs(np.linalg.det(frame)) / self.width

    def at(self, u: Array) -> tuple[Bumps, Array]:
        """Give the conditional Gaussians on each line, and the log density of u."""
        offset = u - self.means[:, :1]
        z = offset / self.width[:, None]
        log_density = -z * z / 2 - np.log(self.width * np.sqrt(2 * np.pi))[:, None]
        mean = self.means[:, 1:] + self.slope[:, None] * offset
        return Bumps(mean, self.spread, log_density - np.log(self.spread)[:, None]), log_density

    def stationary_points(self) -> Array:
        """Give the u of each pair's conic's centre: the last place where a
        small island survives.
        """
        whiteners = np.linalg.inv(self.roots)
        precision = whiteners.transpose(0, 2, 1) @ whiteners
        pull = np.einsum("kab,kb->ka", precision, self.means)
        i, j = pairs(len(self.means))
        A, b = precision[i] - precision[j], pull[i] - pull[j]
        determinant = A[:, 0, 0] * A[:, 1, 1] - A[:, 0, 1] ** 2
        curved = determinant != 0
        return (A[:, 1, 1] * b[:, 0] - A[:, 0, 1] * b[:, 1])[curved] / determinant[curved]


def option_probabilities(decider: Decider, classes: Sequence[Normal]) -> Array:
    """Give P(option | true class), shape (classes, options), to 1e-5."""
    frame, origin = _frame(decider.classes), classes[0].mean
    rule, truth = _Slicer(decider.classes, origin, frame), _Slicer(classes, origin, frame)

    def on_lines(u: Array) -> Array:
        bumps, _ = rule.at(u)
        bumps = bumps._replace(peak=bumps.peak + decider.log_weights[:, None])
        conditional, log_density = truth.at(u)
        if decider.costs is None:
            pieces = highest_bump(bumps)
        else:
            reach = _REACH * conditional.spread[:, None]
            low, high = conditional.mean - reach, conditional.mean + reach
            pieces = cheapest_within(decider, bumps, low.min(axis=0), high.max(axis=0))
        masses = option_masses(pieces, conditional, len(decider.options))
        return masses * np.exp(log_density.T)[:, :, None]

    # A line has a crossing for each pair, and each is tried on every class.
    batch = max(
        1, _IN_HAND // (len(decider.classes) ** 2 * max(len(classes), len(decider.classes)))
    )
    probabilities = _integrate(on_lines, _panel_edges(rule, truth), batch)
    return probabilities / probabilities.sum(axis=1, keepdims=True)


def _frame(classes: Sequence[Normal]) -> Array:
    """Give a map to (u, t) that is free of units, and whose lines cross the boundaries squarely."""
    scale = np.sqrt(np.mean([density.cov.diagonal() for density in classes], axis=0))
    shapes = np.array([density.cov for density in classes]) / np.outer(scale, scale)
    shapes /= np.trace(shapes, axis1=1, axis2=2)[:, None, None]
    whitener = np.linalg.inv(np.linalg.cholesky(shapes.mean(axis=0))) / scale
    shapes = whitener @ np.array([density.cov for density in classes]) @ whitener.T
    means = np.array([density.mean - classes[0].mean for density in classes]) @ whitener.T

    i, j = pairs(len(classes))
    fisher = np.linalg.solve(shapes[i] + shapes[j], (means[i] - means[j])[..., None])[..., 0]
    thinnest = np.linalg.eigh(shapes)[1][:, :, 0]
    normals = np.vstack([fisher[fisher.any(axis=1)], thinnest])
    angles = np.linspace(0, np.pi, 24, endpoint=False) + 0.05
    squareness = np.abs(np.cos(angles[:, None] - np.arctan2(normals[:, 1], normals[:, 0])))
    angle = angles[squareness.min(axis=1).argmax()]
    return np.array([[-np.sin(angle), np.cos(angle)], [np.cos(angle), np.sin(angle)]]) @ whitener


def _panel_edges(rule: _Slicer, truth: _Slicer) -> Array:
    """Give panels no wider than about two standard deviations of any class that they touch."""
    steps = np.linspace(-_REACH, _REACH, 9)
    marks = sorted(
        (float(centre + z * width), float(width))
        for slicer in (rule, truth)
        for centre, width in zip(slicer.means[:, 0], slicer.width, strict=True)
        for z in steps
    )
    edges = [marks[0][0]]
    for u, width in marks:
        if u - edges[-1] > 0.7 * width:
            edges.append(u)
    low = (truth.means[:, 0] - _REACH * truth.width).min()
    high = (truth.means[:, 0] + _REACH * truth.width).max()
    return np.unique(np.clip([low, *edges, *rule.stationary_points(), high], low, high))


def _integrate(integrand: Callable[[Array], Array], edges: Array, batch: int) -> Array:
    """Quarter each panel until the tail of its Chebyshev series is negligible."""
    start, width = edges[:-1], np.diff(edges)
    parts = []
    for _ in range(_MOST_ROUNDS):
        u = (start[:, None] + width[:, None] * _NODES).ravel()
        values = in_batches(integrand, u, batch)
        panels = values.reshape(len(start), len(_NODES), -1) * width[:, None, None]
        rough = np.abs(_TO_SERIES[-3:] @ panels).max(axis=(1, 2)) > _TOLERANCE
        parts.append((_WEIGHTS @ panels[~rough]).sum(axis=0))
        if not rough.any():
            return np.sum(parts, axis=0).reshape(values.shape[1:])
        start = (start[rough, None] + width[rough, None] * np.arange(4) / 4).ravel()
        width = np.repeat(width[rough] / 4, 4)
        if len(start) > 20_000:
            break
    raise NoExactMethod("classes that differ in scale by more than floating point can follow")
