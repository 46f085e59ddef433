"""Decisions along lines under a general loss, where thresholds have no closed form."""

from collections.abc import Callable

import numpy as np

from bayeslab.numerics.checks import Array, Indices
from bayeslab.numerics.regions.decider import Decider
from bayeslab.numerics.regions.lines import Bumps, Pieces, crossings, pair_quadratics

Scorer = Callable[[Indices, Array], Array]
_MOST_HALVINGS = 60


def cheapest_everywhere(decider: Decider, bumps: Bumps) -> Pieces:
    """Search one line, out to both infinities, to the last digits."""
    assert decider.costs is not None
    # Options change places only where two classes are within the costs' range of each other.
    gaps = np.abs(decider.costs[:, :, None] - decider.costs[:, None, :])
    reach = 5 + np.log(len(gaps) / gaps[gaps > 0].min())
    levels = np.linspace(-reach, reach, 9)
    knots = _knots(bumps, np.linspace(-8, 8, 33), levels)
    return _cheapest(decider, bumps, knots, straightness=1e-3, precision=1e-12)


def cheapest_within(decider: Decider, bumps: Bumps, low: Array, high: Array) -> Pieces:
    """Search many lines, each only between low and high, where the probability is."""
    knots = _knots(bumps, np.linspace(-4, 4, 5), np.zeros(1))
    knots = np.vstack([low, np.clip(knots, low, high), high])
    return _cheapest(decider, bumps, knots, straightness=0.03, precision=1e-5)


def _knots(bumps: Bumps, spreads: Array, levels: Array) -> Array:
    """Give places that no region can slip between: each class's own scale, and each pair's."""
    a, b, _, origin, unit = pair_quadratics(bumps)
    vertices = origin - unit * b / (2 * np.where(a == 0, np.nan, a))
    own = [bumps.mean + z * bumps.spread[:, None] for z in spreads]
    return np.vstack([*own, vertices, *(crossings(bumps, level) for level in levels)])


def _cheapest(
    decider: Decider, bumps: Bumps, knots: Array, straightness: float, precision: float
) -> Pieces:
    def score(line: Indices, t: Array) -> Array:
        return decider.scores(bumps.heights(line, t))

    knots = np.sort(knots.T, axis=1)
    lines = np.arange(len(knots))
    line, slot = np.nonzero(knots[:, 1:] > knots[:, :-1])
    brackets = _brackets(score, line, knots[line, slot], knots[line, slot + 1], straightness)
    line, low, high, before, after = brackets
    cut = _secant(score, line, low, high, before, after, precision)

    line = np.concatenate([lines, line])
    order = np.lexsort((np.concatenate([np.full(len(lines), -np.inf), low]), line))
    start = np.concatenate([np.full(len(lines), -np.inf), cut])
    option = np.concatenate([score(lines, knots[:, 0]).argmax(axis=0), after])
    return Pieces.from_starts(line[order], start[order], option[order])


def _brackets(
    score: Scorer, line: Indices, low: Array, high: Array, straightness: float
) -> list[np.ndarray]:
    """Halve intervals until each holds no change of option, or one nearly linear change."""
    found, most = [], 8 * len(line) + 20_000
    left, right = score(line, low), score(line, high)
    for halvings in range(_MOST_HALVINGS + 1):
        middle = (low + high) / 2
        centre = score(line, middle)
        before, after = left.argmax(axis=0), right.argmax(axis=0)
        each = np.arange(len(line))
        # How far each option is behind the better of the two winners, at three points.
        lag_left, lag_centre, lag_right = (s[before, each] - s for s in (left, centre, right))
        bend = np.abs(lag_left - 2 * lag_centre + lag_right)
        rise = lag_left[after, each] - lag_right[after, each]
        share = lag_left[after, each] / np.where(rise > 0, rise, 1)
        at_change = lag_left + share * (lag_right - lag_left)
        lead = right[after, each] - right
        clear = np.where(
            before == after,
            np.minimum(np.minimum(lag_left, lag_centre), lag_right) >= 2 * bend,
            np.minimum(np.minimum(lag_left, at_change), lead) >= 2 * (bend + bend[after, each]),
        )
        clear[before, each] = True
        clear[after, each] = bend[after, each] <= straightness * rise
        # An option that ties with the winner to the last digits will stay tied.
        clear |= (bend < 1e-13 * (1 + np.abs(centre))) & (before == after)
        exhausted = halvings == _MOST_HALVINGS or len(line) > most
        settled = clear.all(axis=0) | exhausted
        settled |= (middle <= low) | (middle >= high)
        change = settled & (before != after)
        found.append([part[change] for part in (line, low, high, before, after)])

        split = np.flatnonzero(~settled)
        if len(split) == 0:
            break
        line, middle, centre = np.tile(line[split], 2), middle[split], centre[:, split]
        low, high = np.concatenate([low[split], middle]), np.concatenate([middle, high[split]])
        left, right = np.hstack([left[:, split], centre]), np.hstack([centre, right[:, split]])
    return [np.concatenate(parts) for parts in zip(*found, strict=True)]


def _secant(
    score: Scorer,
    line: Indices,
    low: Array,
    high: Array,
    before: Indices,
    after: Indices,
    precision: float,
) -> Array:
    each = np.arange(len(line))

    def gap(t: Array) -> Array:
        scores = score(line, t)
        return scores[before, each] - scores[after, each]

    # The Pegasus method: secant steps that never lose the bracket.
    far, t, far_gap, this_gap = low, high, gap(low), gap(high)
    for _ in range(_MOST_HALVINGS):
        fall = far_gap - this_gap
        step = this_gap * (t - far) / np.where(fall == 0, np.inf, fall)
        if (np.abs(step) <= precision * (high - low) + np.abs(np.spacing(t))).all():
            break
        next_gap = gap(t + step)
        crossed = next_gap * this_gap < 0
        both = np.abs(this_gap) + np.abs(next_gap)
        damping = np.abs(this_gap) / np.where(both == 0, np.inf, both)
        far, far_gap = np.where(crossed, t, far), np.where(crossed, this_gap, far_gap * damping)
        t, this_gap = t + step, next_gap
    return t + step
