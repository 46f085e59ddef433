"""The running integral of a formula, tabulated once so that any value of it is quick."""

from collections.abc import Callable

import numpy as np

from bayeslab.numerics.checks import Array, Indices

# Lobatto's rule on [0, 1]. It looks at both ends of a stretch, so no jump can hide near one.
_LEGENDRE = np.polynomial.Legendre.basis(5)
_NODES = (np.r_[-1, _LEGENDRE.deriv().roots(), 1] + 1) / 2
_WEIGHTS = 1 / (30 * _LEGENDRE(2 * _NODES - 1) ** 2)
_FAR, _NEGLIGIBLE, _PRECISION, _MOST_STRETCHES = 1e30, 1e-6, 1e-13, 200_000


class Cumulative:
    """All that it gives is divided by `area`, the whole integral."""

    def __init__(self, function: Callable[[Array], Array], low: float, high: float) -> None:
        self._function = function
        edges = self._first_edges(low, high)
        self._refuse_negative(edges)
        self._edges, masses, unsettled = self._refined(edges)
        self.area = float(masses.sum())
        if not self.area > 0:
            raise ValueError(f"the formula cannot be normalised: it is 0 from {low:g} to {high:g}")
        # What lies beyond the outermost edges is about their height times their reach.
        ends = edges[[0, -1]]
        reach = np.where(np.isfinite([low, high]), ends - [low, high], ends)
        beyond = np.abs(self._heights(ends) / self.area * reach)
        doubts = [*zip(beyond, (low, high), strict=True), (unsettled[0] / self.area, unsettled[1])]
        for share, place in doubts:
            if not (share <= _NEGLIGIBLE and self.area < np.inf):
                raise ValueError(
                    f"the formula cannot be normalised: its area near x = {place:g} is infinite, "
                    "or falls away too slowly to be found"
                )
        self._below = np.r_[0, masses.cumsum()] / self.area
        self._above = np.r_[masses[::-1].cumsum()[::-1], 0] / self.area

    def height(self, x: Array) -> Array:
        heights = self._function(x) / self.area
        return np.nan_to_num(heights, posinf=0).clip(min=0)  # a formula may overflow in its tail

    def below(self, x: Array) -> Array:
        x, i = self._placed(x)
        return self._below[i] + self._between(self._edges[i], x) / self.area

    def above(self, x: Array) -> Array:
        x, i = self._placed(x)
        return self._above[i + 1] + self._between(x, self._edges[i + 1]) / self.area

    def quantile(self, share: Array) -> Array:
        """Interpolate in the table, and then take Newton's steps inside that stretch."""
        i = (np.searchsorted(self._below, share) - 1).clip(0, len(self._edges) - 2)
        x = np.interp(share, self._below, self._edges)
        for _ in range(2):
            step = (self.below(x) - share) / np.maximum(self.height(x), 1e-300)
            x = np.where(np.abs(step) < np.diff(self._edges)[i], x - step, x)
            x = x.clip(self._edges[i], self._edges[i + 1])
        return x

    def _placed(self, x: Array) -> tuple[Array, Indices]:
        x = np.clip(x, *self._edges[[0, -1]])
        return x, (np.searchsorted(self._edges, x) - 1).clip(0, len(self._edges) - 2)

    def _first_edges(self, low: float, high: float) -> Array:
        """Give places that crowd towards each finite end, and thin out towards an infinite one."""
        span = high - low
        outwards = np.r_[np.geomspace(1e-100, 1e-7, 300), np.geomspace(1e-6, 1e7, 8000)]
        outwards = np.r_[outwards, np.geomspace(1.1e7, _FAR, 300)]
        places = [-outwards, outwards * 1.0001]  # unequal, so that halving does not land on 0
        for end, way in ((low, 1), (high, -1)):
            if np.isfinite(end):
                steps = outwards[::4] * min(span, 1)
                places.append(end + way * steps[steps > 64 * np.spacing(abs(end))])
        if np.isfinite(span):
            places.append(low + span * (np.arange(2000) + 0.381966) / 2000)
        x = np.unique(np.concatenate(places))
        x = x[(low < x) & (x < high)]
        # Far out, a formula such as eˣ/(1 + eˣ)² overflows. The table stops there.
        finite = np.flatnonzero(np.isfinite(self._function(x)))
        first = finite[0] if np.isinf(low) and len(finite) else 0
        last = finite[-1] if np.isinf(high) and len(finite) else len(x)
        return x[first : last + 1]

    def _refuse_negative(self, edges: Array) -> None:
        x = (edges[:-1, None] + np.diff(edges)[:, None] * _NODES).ravel()
        heights = np.nan_to_num(self._function(x), posinf=0, neginf=0)
        # Rounding may leave a trace below 0, as sin x does at π.
        if heights.min() < -1e-12 * min(heights.max(), 1):
            raise ValueError(
                f"a density must not be negative, but the formula is {heights.min():g} "
                f"at x = {x[heights.argmin()]:g}"
            )

    def _refined(self, edges: Array) -> tuple[Array, Array, tuple[float, float]]:
        """Halve each stretch until its halves agree with it. Also give the mass that never did."""
        low, high, unsettled = edges[:-1], edges[1:], (0.0, 0.0)
        area = self._between(low, high).sum()
        for _ in range(60):
            middle = low / 2 + high / 2
            whole = self._between(low, high)
            halves = self._between(low, middle) + self._between(middle, high)
            area += (halves - whole).sum()
            rough = np.abs(halves - whole) > _PRECISION * area
            stuck = rough & (high - low <= 256 * np.spacing(np.abs(middle)))
            if stuck.any():
                unsettled = max(unsettled, (halves[stuck].max(), middle[stuck][0]))
            if not (rough := rough & ~stuck).any():
                break
            if len(edges := np.union1d(edges, middle[rough])) > _MOST_STRETCHES:
                raise ValueError("the formula cannot be normalised: it swings too often")
            low, high = np.r_[low[rough], middle[rough]], np.r_[middle[rough], high[rough]]
        else:
            unsettled = halves.max(), middle[halves.argmax()]
        return edges, self._between(edges[:-1], edges[1:]), unsettled

    def _between(self, low: Array, high: Array) -> Array:
        x = low[..., None] + (high - low)[..., None] * _NODES
        return self._heights(x) @ _WEIGHTS * (high - low)

    def _heights(self, x: Array) -> Array:
        heights = self._function(x)
        if (bad := ~np.isfinite(heights)).any():
            raise ValueError(
                f"the formula cannot be normalised: it is not a finite number at x = {x[bad][0]:g}"
            )
        return heights.clip(min=0)
