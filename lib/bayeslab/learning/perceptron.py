"""The perceptron: whenever a point is on the wrong side, add y·x to the weights."""

import warnings

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayeslab import kernels
from bayeslab.learning.model import LinearModel
from bayeslab.numerics.batches import in_batches
from bayeslab.numerics.checks import Array, Indices, as_count, as_nonnegative, as_numbers
from bayeslab.numerics.errors import ConvergenceWarning

_MOST_UPDATES = 100_000
_MOST_KEPT = 5_000_000  # numbers in the history
_MOST_READ = 2_000_000_000  # numbers read from the data; a count, so every machine stops alike
_LARGEST = 1e140  # beyond this, margins can overflow


class Perceptron(LinearModel):
    """It corrects mistakes until there are none. It takes two classes, and gives no probabilities.

    It begins at `start`, which has w₀ first and defaults to 0.
    Rows are taken in turn, or with `batch` all mistakes are added at once. With `pocket` the
    result is the first w on the way that made the fewest mistakes, and otherwise the last.
    `max_updates` defaults to 100,000, or on large data to as many as take a few seconds.

    After `fit`, `history_` has a row (w₀, w) for the start and for each of the `n_updates_`.
    `updated_rows_` names the row behind each single-point update, and `converged_` is true if
    the classes were separated.

    >>> Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]).history_[-1]
    array([-4.,  3.,  2.])
    """

    two_classes_only = True

    def __init__(
        self,
        rate: float = 1,
        batch: bool = False,
        pocket: bool = False,
        max_updates: int | None = None,
        start: ArrayLike | None = None,
    ) -> None:
        self.rate, self.batch, self.pocket, self.max_updates = rate, batch, pocket, max_updates
        self.start = start

    def _fit(self, X: Array, y: Indices) -> None:
        if not self.learn(X, y):
            kept = "best" if self.pocket else "last"
            warnings.warn(
                f"the perceptron stopped at its limit of {self.n_updates_:,} updates without "
                f"converging, and kept the {kept} weights. If no line separates the classes it "
                "never will: use pocket=True. If one does, standardise X or raise max_updates",
                ConvergenceWarning,
                stacklevel=3,
            )

    def learn(self, X: Array, y: Indices) -> bool:
        """Fit to checked rows with no warning, and say whether it converged."""
        if as_nonnegative(self.rate, "rate") == 0:
            raise ValueError("rate must be positive, but is 0")
        if (largest := np.abs(X).max()) > _LARGEST:
            raise ValueError(f"X holds a number as large as {largest:g}; rescale it")
        X, signs = kernels.with_ones(X), 2.0 * y - 1
        w = np.zeros(X.shape[1]) if self.start is None else as_numbers(self.start, "start")
        if w.shape != (X.shape[1],):
            raise ValueError(
                f"start must hold w₀ and then {X.shape[1] - 1} weight(s), not {w.tolist()}"
            )

        history, self.updated_rows_ = self._run(X, signs, w)
        self.history_, self.n_updates_ = history, len(history) - 1
        self.converged_ = not len(_mistakes(history[-1], X, signs))
        kept = history[-1]
        if self.pocket:
            first = int(not w.any())  # w = 0 is no line, so it cannot be the best one

            def count(W: Array) -> Indices:
                return _is_wrong(W, X, signs).sum(axis=-1)

            kept = history[first + in_batches(count, history[first:], 10**6 // len(X)).argmin()]
        self.intercept_, self.coef_ = float(kept[0]), kept[1:]
        return self.converged_

    def _run(self, X: Array, y: Array, w: Array) -> tuple[Array, Indices]:
        """Call the kernel for one stretch after another, so as to count the work between them."""
        usual = min(_MOST_UPDATES, max(1, _MOST_KEPT // X.shape[1]))
        limit = as_count(usual if self.max_updates is None else self.max_updates, "max_updates", 1)
        history, rows, read = [w], [-1], 0
        while len(history) <= limit and (self.max_updates or read <= _MOST_READ):
            stretch = min(limit + 1 - len(history), 1 + _MOST_READ // 20 // X.size)
            if self.batch:
                path = kernels.batch_perceptron(X, y, history[-1], self.rate, stretch)
            else:
                path, new = kernels.perceptron(X, y, history[-1], self.rate, stretch, rows[-1] + 1)
                read += int(((np.diff(new, prepend=rows[-1]) - 1) % len(X) + 1).sum()) * X.shape[1]
                rows += new.tolist()
            read += (2 * self.batch + self.pocket) * X.size * len(path)
            history += list(path[1:])
            if len(path) <= stretch:  # the kernel sees no mistake, but rounding may hide one
                if not len(wrong := _mistakes(history[-1], X, y)[: None if self.batch else 1]):
                    break
                history.append(
                    kernels.perceptron_update(history[-1], X[wrong], y[wrong], self.rate)
                )
                rows += [] if self.batch else wrong.tolist()
        return np.array(history), np.array(rows[1:], dtype=np.intp)


def _is_wrong(w: Array, X: Array, y: Array) -> NDArray[np.bool_]:
    """A margin that is positive only by rounding counts as 0: `predict` might find it negative."""
    rounding = X.shape[1] * np.finfo(float).eps * (np.abs(w) @ np.abs(X).T)
    return kernels.margins(w, X, y) <= rounding


def _mistakes(w: Array, X: Array, y: Array) -> Indices:
    return np.flatnonzero(_is_wrong(w, X, y))
