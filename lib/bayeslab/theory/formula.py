"""A density given as a formula, as an exam paper gives it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

from bayeslab.numerics.checks import Array
from bayeslab.numerics.cumulative import Cumulative
from bayeslab.theory.from_scipy import Univariate


class Density(Univariate):
    """p(x) is proportional to `function(x)` from `low` to `high`, and 0 elsewhere.

    Either end may be infinite. `area` is the function's integral, by which it is divided.

    >>> ramp = Density(lambda x: x, 0, 1)
    >>> ramp.pdf([0.25, 2]).round(6), round(ramp.area, 6)
    (array([0.5, 0. ]), 0.5)
    """

    def __init__(self, function: Callable[[Any], Any], low: float, high: float) -> None:
        if not callable(function):
            raise TypeError(f"Density needs a function, such as lambda x: 2 * x, not {function!r}")
        if not float(low) < float(high):
            raise ValueError(f"low must be less than high, but they are {low} and {high}")
        table = Cumulative(_on_arrays(function), float(low), float(high))

        class Formula(stats.rv_continuous):
            _pdf, _cdf = staticmethod(table.height), staticmethod(table.below)
            _sf, _ppf = staticmethod(table.above), staticmethod(table.quantile)

        self.function, self.low, self.high, self.area = function, low, high, table.area
        super().__init__(Formula(a=low, b=high, name="Density", shapes="")())

    def __repr__(self) -> str:
        name = getattr(self.function, "__name__", "<lambda>").replace("<lambda>", "a formula")
        return f"Density({name}, {self.low:g}, {self.high:g})"


def _on_arrays(function: Callable[[Any], Any]) -> Callable[[Array], Array]:
    """A formula with `if` or `math.exp` in it takes only one number at a time."""

    def at_one(x: float) -> float:
        try:
            return function(x)
        except ArithmeticError:  # where numpy would give NaN or ∞
            return np.nan

    def at_many(x: Array) -> Array:
        with np.errstate(all="ignore"):  # the caller looks at what is not finite
            try:
                heights = function(x)
            except (TypeError, ValueError):
                heights = [at_one(each) for each in x.tolist()]
        return np.broadcast_to(np.asarray(heights, dtype=float), x.shape)

    # With a single number in it, an array might be taken for that number.
    return lambda x: (
        at_many(np.resize(x, max(x.size, 2)))[: x.size].reshape(x.shape) if x.size else x
    )
