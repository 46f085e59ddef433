"""Logistic regression: P(y|x) = s(y·xᵀw), with s(a) = 1 / (1 + exp(−a)).

In `loss`, `gradient` and `hessian`, X is (n, p), y holds ±1, and w₀ is folded into w.
"""

import warnings
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import helmert
from scipy.special import expit as sigmoid

from bayeslab.learning import softmax
from bayeslab.learning.model import LinearModel, Probabilistic
from bayeslab.numerics.checks import Array, Indices, as_count, as_nonnegative
from bayeslab.numerics.coordinates import Coordinates, weighted_gram, well_scaled
from bayeslab.numerics.errors import ConvergenceWarning, SeparationWarning
from bayeslab.numerics.labels import as_labels
from bayeslab.numerics.optimisers import Objective, Path, gradient_descent, newton
from bayeslab.numerics.separation import Separation, separation

_MAX_STEPS = {"newton": 200, "descent": 10_000}
_MANY_ROWS, _SAMPLE = 20_000, 0.05  # from so many rows, Newton starts at the fit to this share


def loss(w: Array, X: Array, y: Array) -> float:
    """The negative log likelihood, Σ ln(1 + exp(−yᵢ·xᵢᵀw))."""
    return float(losses(X, y, w))


def losses(X: Array, y: Array, W: Array) -> Array:
    """The same for each row of W at once, written so as not to overflow."""
    margins = y * (W @ X.T)
    return (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)).sum(axis=-1)


def gradient(w: Array, X: Array, y: Array) -> Array:
    """−Σ s(−yᵢ·xᵢᵀw)·yᵢxᵢ: each point pulls by the probability given to its wrong label."""
    return -(sigmoid(-y * (X @ w)) * y) @ X


def hessian(w: Array, X: Array) -> Array:
    """Σ sᵢ(1 − sᵢ)·xᵢxᵢᵀ, with sᵢ = s(xᵢᵀw)."""
    s = sigmoid(-np.abs(X @ w))  # the smaller of s and 1 − s, which keeps its digits
    return weighted_gram(X, s * (1 - s))


def negative_log_likelihood(X: Array, y: Array) -> Objective:
    """The three together, for an optimiser."""
    return Objective(lambda w: loss(w, X, y), lambda w: gradient(w, X, y), lambda w: hessian(w, X))


class LogisticRegression(Probabilistic, LinearModel):
    """Minimises the negative log likelihood plus (α/2)·wᵀw; softmax for more than two classes.

    w₀ is free unless `penalize_intercept`, so moving a feature's zero changes no prediction.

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
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.penalize_intercept = penalize_intercept
        self.solver = solver
        self.rate = rate
        self.max_steps = max_steps

    def log_loss(self, X: ArrayLike, y: ArrayLike) -> float:
        """The mean of −ln P(yᵢ|xᵢ). It stays finite where the probability itself rounds to 0."""
        scores = self.scores(self._checked(X))
        labels = as_labels(y, len(scores))
        matches = labels.astype(object)[:, None] == self.classes_.astype(object)
        if not matches.any(axis=1).all():
            row = int(matches.any(axis=1).argmin())
            raise ValueError(f"y has {labels[row].item()!r} at row {row} (from 0): no such class")
        return softmax.loss_of_scores(scores.T, matches.argmax(axis=1)) / len(scores)

    def _fit(self, X: Array, y: Indices) -> None:
        alphas, max_steps = self._checked_settings(X.shape[1])
        codes = _codes(len(self.classes_))
        # Newton's method takes the same steps in any coordinates, so it is given the kindest.
        space = well_scaled(X, alphas, bool(self.fit_intercept))
        if self.solver == "newton":
            path = _by_newton(space, y, codes, max_steps)
            weights = _by_class(path.weights, codes) @ space.to_weights.T
        else:
            path = self._by_descent(X, y, codes, alphas, space, max_steps)
            weights = _by_class(path.weights, codes)

        self.path_, self.losses_ = (weights[:, 1] if len(codes) == 2 else weights), path.losses
        self.coef_, intercept = self.path_[-1, ..., 1:].copy(), self.path_[-1, ..., 0].copy()
        self.intercept_ = float(intercept) if len(codes) == 2 else intercept

        cut_short = not path.converged and path.losses[-1] > _certain(len(y))
        self.separation_ = None
        if not alphas.any():
            unfinished = self.solver == "descent" or (cut_short and self.max_steps is not None)
            full = _by_newton(space, y, codes, _MAX_STEPS["newton"]) if unfinished else path
            self.separation_ = separation(space, y, codes, full)
        self.converged_ = path.converged and self.separation_ is None
        if self.separation_:
            warnings.warn(_SEPARATED[self.separation_], SeparationWarning, stacklevel=3)
        elif not self.converged_:
            steps = len(path.losses) - 1
            message = f"logistic regression had not converged after {steps} steps: "
            warnings.warn(message + _ADVICE[self.solver], ConvergenceWarning, stacklevel=3)

    def _by_descent(
        self, X: Array, y: Indices, codes: Array, alphas: Array, space: Coordinates, max_steps: int
    ) -> Path:
        X = np.column_stack([np.full(len(X), float(self.fit_intercept)), X])
        objective = _objective(X, y, codes, np.diag(alphas))
        # s(1 − s) is at most ¼, and the softmax's counterpart at most ½.
        steepest = np.linalg.eigvalsh(X.T @ X)[-1] / (4 if len(codes) == 2 else 2) + alphas.max()

        def is_flat(g: Array) -> bool:
            free_of_units = g.reshape(-1, X.shape[1]) @ space.to_weights
            return bool(np.abs(free_of_units).max(initial=0) <= 1e-10 * len(X))

        start = np.zeros(codes.shape[1] * X.shape[1])
        return gradient_descent(
            objective, start, self.rate or 1 / (steepest or 1), max_steps, is_flat
        )

    def _checked_settings(self, d: int) -> tuple[Array, int]:
        """The penalty on each of w₀, w₁ … w_d, and the limit on steps."""
        if self.solver not in _MAX_STEPS:
            raise ValueError(f'solver must be "newton" or "descent", not {self.solver!r}')
        if self.rate is not None and self.solver != "descent":
            raise ValueError('rate applies only to solver="descent"')
        if self.rate is not None and as_nonnegative(self.rate, "rate") == 0:
            raise ValueError("rate must be above 0")
        alphas = np.full(d + 1, as_nonnegative(self.alpha, "alpha"))
        alphas[0] *= bool(self.fit_intercept and self.penalize_intercept)
        limit = _MAX_STEPS[self.solver] if self.max_steps is None else self.max_steps
        return alphas, as_count(limit, "max_steps", 1)


def _codes(M: int) -> Array:
    """(M, M − 1): only differences between scores matter, so M − 1 weight vectors are free.

    With two classes the first scores 0. With more, the M vectors sum to 0.
    """
    return np.array([[0.0], [1.0]]) if M == 2 else helmert(M).T


def _by_class(free: Array, codes: Array) -> Array:
    """(…, (M − 1)·p) free weights as (…, M, p)."""
    K = codes.shape[1]
    return codes @ free.reshape(*free.shape[:-1], K, free.shape[-1] // K)


def _objective(X: Array, y: Indices, codes: Array, precision: Array) -> Objective:
    if len(codes) == 2:
        plain = negative_log_likelihood(X, 2.0 * y - 1)
    else:

        def free_hessian(u: Array) -> Array:
            H = np.tensordot(codes.T, softmax.hessian(_by_class(u, codes), X), axes=1)
            return (codes.T @ H).reshape(len(u), len(u))

        plain = Objective(
            lambda u: softmax.loss(_by_class(u, codes), X, y),
            lambda u: (codes.T @ softmax.gradient(_by_class(u, codes), X, y)).ravel(),
            free_hessian,
        )
    for_each_vector = np.kron(np.eye(codes.shape[1]), precision).astype(float)
    return plain.penalised(for_each_vector) if precision.any() else plain


def _by_newton(space: Coordinates, y: Indices, codes: Array, max_steps: int) -> Path:
    objective = _objective(space.Z, y, codes, space.precision)
    start = np.zeros(codes.shape[1] * space.Z.shape[1])
    many = len(y) >= _MANY_ROWS
    if many:
        rows = np.flatnonzero(np.random.default_rng(0).random(len(y)) < _SAMPLE)
        # The added penalty keeps the guess finite where the sample alone is separated.
        precision = _SAMPLE * (space.precision + np.eye(len(space.precision)))
        sample = _objective(np.asfortranarray(space.Z[rows]), y[rows], codes, precision)
        guess = newton(sample, start, _MAX_STEPS["newton"], thrifty=True).weights[-1]
        start = guess if objective.loss(guess) < len(y) * np.log(len(codes)) else start
    low_enough = 0.0 if space.precision.any() else _certain(len(y))
    return newton(objective, start, max_steps, low_enough, thrifty=many)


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
