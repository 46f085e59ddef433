"""Logistic regression: the kernels' fit, made safe for any units and for separable data."""

import warnings
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import helmert

from bayeslab import kernels
from bayeslab.kernels.descent import ROUNDING, TOLERANCE
from bayeslab.learning.model import LinearModel, Probabilistic
from bayeslab.numerics.batches import in_batches
from bayeslab.numerics.checks import Array, Indices, as_count, as_nonnegative, as_numbers
from bayeslab.numerics.coordinates import Coordinates, well_scaled
from bayeslab.numerics.errors import ConvergenceWarning, SeparationWarning
from bayeslab.numerics.labels import as_labels
from bayeslab.numerics.separation import Separation, separation

_MAX_STEPS = {"newton": 200, "descent": 10_000}
_MANY_ROWS, _SAMPLE = 20_000, 0.05
_EXPLODED = 1e50


class _Fit(NamedTuple):
    path: Array  # (steps + 1, d) for two classes, and (steps + 1, M, d) for more
    losses: Array
    converged: bool
    hessian: Array | None = None  # of the free weights, where Newton's method has converged


class LogisticRegression(Probabilistic, LinearModel):
    """It minimises the negative log likelihood plus (α/2)·wᵀw; softmax for more than two classes.

    w₀ is free unless `penalize_intercept`, so moving a feature's zero changes no prediction.

    It begins at `start`, which has w₀ first, and a row for each class if there are over two.

    `solver` is "newton" or "descent". Descent works in the units of X, at the given `rate` or
    else at one that cannot overshoot. `path_` has the weights, w₀ first, at the start and after
    each step, and `losses_` the penalised loss there. `separation_` is None, "complete" or
    "quasi-complete". `converged_` says whether a minimum was reached.

    >>> flights = load_dataset("challenger")
    >>> model = LogisticRegression().fit(flights.X, flights.y)
    >>> round(model.intercept_, 4), model.coef_.round(4)
    (15.0429, array([-0.2322]))
    """

    path_: Array
    losses_: Array
    separation_: Separation
    converged_: bool

    def __init__(
        self,
        alpha: float = 0,
        fit_intercept: bool = True,
        penalize_intercept: bool = False,
        *,
        solver: Literal["newton", "descent"] = "newton",
        rate: float | None = None,
        max_steps: int | None = None,
        start: ArrayLike | None = None,
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.penalize_intercept = penalize_intercept
        self.solver = solver
        self.rate = rate
        self.max_steps = max_steps
        self.start = start

    def log_loss(self, X: ArrayLike, y: ArrayLike) -> float:
        """Give the mean of −ln P(yᵢ|xᵢ).

        It stays finite where the probability itself rounds to 0.
        """
        scores = self.scores(self._checked(X))
        labels = as_labels(y, len(scores))
        matches = labels.astype(object)[:, None] == self.classes_.astype(object)
        if not matches.any(axis=1).all():
            row = int(matches.any(axis=1).argmin())
            raise ValueError(f"y has {labels[row].item()!r} at row {row} (from 0): no such class")
        return kernels.cross_entropy(scores, matches.argmax(axis=1)) / len(scores)

    def _fit(self, X: Array, y: Indices) -> None:
        self._fit_weights(X, y)

    def _fit_weights(self, X: Array, y: Indices) -> tuple[Coordinates, Array, Array]:
        """Fit, and give Newton's coordinates, the last weights, and the penalty on each weight."""
        alphas, max_steps = self._checked_settings(X.shape[1])
        M = len(self.classes_)
        # Newton's method takes the same steps in any coordinates, so it is given the kindest.
        space = well_scaled(X, alphas, bool(self.fit_intercept))
        start = self._checked_start(M, X.shape[1])
        if self.solver == "newton":
            given = None if self.start is None else _in_coordinates(start, X, alphas, space)
            fit = _by_newton(space, y, M, max_steps, given)
            self.path_ = fit.path @ space.to_weights.T
            self.path_[0] = self.path_[0] if given is None else start
        else:
            fit = self._by_descent(X, y, alphas, space, max_steps, start)
            self.path_ = fit.path
        self.losses_ = fit.losses
        self.coef_, intercept = self.path_[-1, ..., 1:].copy(), self.path_[-1, ..., 0].copy()
        self.intercept_ = float(intercept) if M == 2 else intercept

        self.separation_ = None
        if not alphas.any():
            cut_short = not fit.converged and fit.losses[-1] > _certain(len(y))
            is_own_way = self.solver == "descent" or self.start is not None
            unfinished = is_own_way or (cut_short and self.max_steps is not None)
            full = _by_newton(space, y, M, _MAX_STEPS["newton"]) if unfinished else fit
            free = _free(full.path[-1])
            self.separation_ = separation(space, y, _codes(M), free, full.losses[-1], full.hessian)
        self.converged_ = fit.converged and self.separation_ is None
        if self.separation_:
            warnings.warn(_SEPARATED[self.separation_], SeparationWarning, stacklevel=4)
        elif not self.converged_:
            steps = len(fit.losses) - 1
            message = f"logistic regression had not converged after {steps} steps: "
            warnings.warn(message + _ADVICE[self.solver], ConvergenceWarning, stacklevel=4)
        return space, fit.path[-1], alphas

    def _by_descent(
        self, X: Array, y: Indices, alphas: Array, space: Coordinates, steps: int, start: Array
    ) -> _Fit:
        X, M, signs = kernels.with_ones(X), len(self.classes_), 2.0 * y - 1
        X[:, 0] = self.fit_intercept

        def gradient(w: Array) -> Array:
            if M == 2:
                return kernels.logistic_gradient(w, X, signs) + alphas * w
            return kernels.softmax_gradient(w, X, y) + alphas * w

        def losses(path: Array) -> Array:
            if M == 2:
                return kernels.logistic_loss(path, X, signs)
            return np.array([kernels.cross_entropy(X @ W.T, y) for W in path])

        def is_flat(g: Array) -> bool:
            return bool(np.abs(g @ space.to_weights).max(initial=0) <= 1e-10 * len(X))

        def stop(g: Array) -> bool:
            return is_flat(g) or np.abs(g).max() > _EXPLODED

        # s(1 − s) is at most ¼, and the softmax's counterpart at most ½.
        steepest = np.linalg.eigvalsh(X.T @ X)[-1] / (4 if M == 2 else 2) + alphas.max()
        rate = self.rate or 1 / (steepest or 1)
        path = kernels.gradient_descent(gradient, start, rate, steps, stop)
        penalties = (path**2 @ alphas).reshape(len(path), -1).sum(axis=1) / 2
        heights = in_batches(losses, path, 10**5 // len(X)) + penalties
        return _Fit(path, heights, is_flat(gradient(path[-1])))

    def _checked_start(self, M: int, d: int) -> Array:
        zeros = _zeros(M, d + 1)
        start = zeros if self.start is None else as_numbers(self.start, "start")
        if start.shape != zeros.shape:
            raise ValueError(
                f"start must have shape {zeros.shape}, w₀ and then {d} weight(s), not {start.shape}"
            )
        if not self.fit_intercept and start[..., 0].any():
            raise ValueError("with fit_intercept=False, the w₀ in start must be 0")
        return start

    def _checked_settings(self, d: int) -> tuple[Array, int]:
        """Give the penalty on each of w₀, w₁ … w_d, and the limit on steps."""
        if self.solver not in _MAX_STEPS:
            raise ValueError(f'solver must be "newton" or "descent", not {self.solver!r}')
        if self.rate is not None and self.solver != "descent":
            raise ValueError('rate applies only to solver="descent"')
        if self.rate is not None and as_nonnegative(self.rate, "rate") == 0:
            raise ValueError("rate must be above 0")
        alphas = np.full(d + 1, as_nonnegative(self.alpha, "alpha"))
        alphas[0] *= bool(self.fit_intercept and self.penalize_intercept)
        limit = _MAX_STEPS[self.solver] if self.max_steps is None else self.max_steps
        return alphas, as_count(limit, "max_steps", 1 if self.start is None else 0)


def _in_coordinates(w: Array, X: Array, alphas: Array, space: Coordinates) -> Array:
    """Give the weights on the columns of Z that have the same scores, and the same penalty."""
    w = w if w.ndim == 1 else w - w.mean(axis=0)  # which changes no probability
    roots = np.sqrt(alphas)
    known = np.vstack([space.Z, roots[:, None] * space.to_weights])
    wanted = np.concatenate([kernels.with_ones(X) @ w.T, (roots * w).T])
    return np.linalg.lstsq(known, wanted)[0].T


def _by_newton(
    space: Coordinates, y: Indices, M: int, steps: int, given: Array | None = None
) -> _Fit:
    """Call the kernel, and then see whether it ended at a minimum."""
    Z, penalty, start = space.Z, space.precision, _zeros(M, space.Z.shape[1])
    newton, labels = (
        (kernels.logistic_newton, 2.0 * y - 1) if M == 2 else (kernels.softmax_newton, y)
    )
    if given is not None:
        start = given
    elif len(y) >= _MANY_ROWS:  # the fit to a sample is a good start, and saves half of the steps
        rows = np.random.default_rng(0).random(len(y)) < _SAMPLE
        # The added penalty keeps the guess finite where the sample alone is separated.
        firmer = _SAMPLE * (penalty + np.eye(len(penalty)))
        guess = newton(Z[rows], labels[rows], start, firmer, steps)[0][-1]
        start = guess if newton(Z, labels, guess, penalty, 0)[1][0] < len(y) * np.log(M) else start
    path, losses = newton(
        Z, labels, start, penalty, steps, 0 if penalty.any() else _certain(len(y))
    )
    if M == 2:
        g = kernels.logistic_gradient(path[-1], Z, labels) + penalty @ path[-1]
        H = kernels.logistic_hessian(path[-1], Z) + penalty
    else:
        g = _free(kernels.softmax_gradient(path[-1], Z, y) + path[-1] @ penalty)
        blocks = np.tensordot(_codes(M).T, kernels.softmax_hessian(path[-1], Z), axes=1)
        H = (_codes(M).T @ blocks).reshape(len(g), len(g)) + np.kron(np.eye(M - 1), penalty)
    gain, stopped_itself = -g @ kernels.newton_step(g, H), len(path) <= steps
    converged = bool(gain <= (ROUNDING if stopped_itself else TOLERANCE) * losses[-1])
    return _Fit(path, losses, converged, H if converged else None)


def _zeros(M: int, d: int) -> Array:
    return np.zeros(d if M == 2 else (M, d))


def _codes(M: int) -> Array:
    """Only differences between scores matter, so M − 1 weight vectors are free.

    This (M, M − 1) matrix turns them into M. With two classes the first scores 0, and with more
    the M vectors sum to 0.
    """
    return np.array([[0.0], [1.0]]) if M == 2 else helmert(M).T


def _free(W: Array) -> Array:
    return W if W.ndim == 1 else (_codes(len(W)).T @ W).ravel()


def _certain(n: int) -> float:
    """One mistake costs ln 2, so a loss as small as this proves that the classes are separated."""
    return min(1e-6 * n, 0.5)


_NO_MAXIMUM = (
    "so the likelihood has no maximum and the weights would grow without end. "
    "Their size, and the probabilities, only show where the fit stopped. Set alpha above 0."
)
_SEPARATED = {
    "complete": f"complete separation: a linear rule classifies every row, {_NO_MAXIMUM}",
    "quasi-complete": (
        f"quasi-complete separation: a linear rule splits off some rows with no mistake, "
        f"{_NO_MAXIMUM}"
    ),
}
_ADVICE = {
    "newton": "raise max_steps or alpha, or look for wild values and nearly equal columns",
    "descent": 'standardise the features, change rate, raise max_steps, or use solver="newton"',
}
