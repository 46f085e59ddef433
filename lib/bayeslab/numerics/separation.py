"""Whether the likelihood has a maximum (Albert & Anderson, Biometrika 71, 1984).

It has none exactly when some direction in weight space raises one margin and lowers no other.
A finished Newton fit nearly always settles the question; a linear programme takes what is left.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bayeslab import kernels
from bayeslab.kernels.descent import TOLERANCE
from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.coordinates import Coordinates

Separation = Literal["complete", "quasi-complete"] | None
_BLOCK = 20_000  # margins held in memory at once
_IN_DOUBT = 1e-5  # Newton leaves far less than this to a wrong class that can be separated off


def separation(
    space: Coordinates, y: Indices, codes: Array, u: Array, loss: float, hessian: Array | None
) -> Separation:
    """`codes` is (M, M − 1), and turns the free weights `u` into one row for each class.

    `hessian` is that of the free weights if Newton's method has converged, and else None.
    """
    Z = space.Z
    if u.size == 0 or (hessian is not None and _is_curved_every_way(hessian, loss, Z.size)):
        return None
    scores = Z @ (codes @ u.reshape(codes.shape[1], -1)).T
    row, rival = np.nonzero(np.arange(len(codes)) != y[:, None])
    if (scores[row, y[row]] - scores[row, rival] > space.resolution * np.abs(u).sum()).all():
        return "complete"

    def lines(chosen: NDArray[np.bool_]) -> Iterator[Array]:
        """For each chosen row and wrong class, give the direction in which that margin rises."""
        for pairs in np.array_split(np.flatnonzero(chosen), 1 + chosen.sum() // _BLOCK):
            rows = row[pairs]
            block = (codes[y[rows]] - codes[rival[pairs]])[:, :, None] * Z[rows, None, :]
            block = block.reshape(len(rows), u.size)
            yield block / np.maximum(np.linalg.norm(block, axis=1, keepdims=True), space.resolution)

    in_doubt = kernels.softmax(scores)[row, rival] > _IN_DOUBT
    noise = 32 * space.resolution
    free = _null_space(lines(in_doubt), u.size, noise)
    if free.size == 0:
        return None
    rest = np.concatenate([block @ free for block in lines(~in_doubt)])
    rest = rest[np.linalg.norm(rest, axis=1) > np.sqrt(noise)]
    if rest.size and ((rest @ (u @ free) > 0).all() or _some_direction_raises(rest)):
        return "quasi-complete"
    return None


def _is_curved_every_way(hessian: Array, loss: float, sum_of_squares: float) -> bool:
    """Along a separating direction, curvature ≤ Newton's gain × the largest margin squared."""
    bound = TOLERANCE * loss * 2 * sum_of_squares
    return bool(np.linalg.eigvalsh(hessian)[0] > 10 * bound)


def _null_space(blocks: Iterator[Array], width: int, noise: float) -> Array:
    """Give, as columns, the directions that leave all these margins as they are."""
    free = np.eye(width)
    for block in blocks:
        _, sizes, directions = np.linalg.svd(np.linalg.qr(block @ free, mode="r"))
        free = free @ directions[np.sum(sizes > noise * np.sqrt(len(block))) :].T
        if free.size == 0:
            break
    return free


def _some_direction_raises(lines: Array) -> bool:
    from scipy.optimize import linprog  # slow to import, and seldom needed

    lines = lines / np.linalg.norm(lines, axis=1, keepdims=True)
    best = linprog(-lines.sum(axis=0), A_ub=-lines, b_ub=np.zeros(len(lines)), bounds=(-1, 1))
    return bool(best.success and -best.fun > 1e-6)
