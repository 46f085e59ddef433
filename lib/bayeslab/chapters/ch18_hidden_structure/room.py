"""Room for a label among points and lines."""

import numpy as np

from bayeslab.numerics.checks import Array


def first_free(places: Array, taken: Array, reach: Array) -> Array:
    """Give the first place with nothing within `reach` across and up, or else the least crowded."""
    (x, y), (u, v) = (places / reach).T, (taken / reach).T
    room = np.maximum(np.abs(x[:, None] - u), np.abs(y[:, None] - v)).min(axis=1)
    return places[room.clip(max=1).argmax()]
