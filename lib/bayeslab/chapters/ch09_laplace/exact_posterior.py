"""The true posterior of logistic regression with one or two weights, by summing over a grid.

The integrands are smooth and die away, so the error of a plain sum falls exponentially as the
grid is refined. The Laplace Gaussian only says where to lay the grid.
"""

import warnings
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import zoom
from scipy.special import expit as sigmoid

from bayeslab import kernels
from bayeslab.learning.laplace import LaplaceLogistic
from bayeslab.numerics.batches import in_batches
from bayeslab.numerics.checks import Array
from bayeslab.numerics.errors import ConvergenceWarning
from bayeslab.numerics.labels import encode

_DEPTH = 25  # the grid reaches out until the log density is this far below its peak
_TOLERANCE = 1e-6  # between one grid and the next; the finer of the two is far better still
_CELLS = {1: [2**k for k in range(6, 21)], 2: [40, 80, 160, 320, 640, 1280]}
_BLOCK = 200_000  # numbers in hand at one time


class ExactPosterior:
    """This is what `model`, fitted to X and y, approximates.

    Weights are laid out like its `mean_`.
    """

    def __init__(self, model: LaplaceLogistic, X: ArrayLike, y: ArrayLike) -> None:
        rows = model.folded(X)
        if rows.shape[1] > 2:
            raise ValueError(
                f"the exact posterior needs one or two weights, counting w₀, not {rows.shape[1]}"
            )
        if model.alpha == 0:
            raise ValueError("the exact posterior needs a prior: set alpha above 0")
        classes, labels = encode(y, len(rows))
        if not np.array_equal(classes, model.classes_):
            raise ValueError("y must have the classes that the model was fitted to")
        self._model, self._X, self._y = model, rows, 2.0 * labels - 1
        self._peak = self.log_joint(model.mean_[None])[0]
        self._grids: dict[int, tuple[Array, Array]] = {}

    def log_joint(self, W: Array) -> Array:
        """Give ln [likelihood × prior] at each row of W: the log posterior plus `log_evidence`."""

        def log_likelihood(block: Array) -> Array:
            return -kernels.logistic_loss(block, self._X, self._y)

        alphas = self._model.alphas_
        log_prior = np.log(alphas[alphas > 0] / (2 * np.pi)).sum() / 2 - W**2 @ alphas / 2
        return in_batches(log_likelihood, W, _BLOCK // len(self._X)) + log_prior

    @cached_property
    def log_evidence(self) -> float:
        """Give ln ∫ likelihood × prior dw."""
        return float(self._peak + self._refined(lambda _, masses: np.log([masses.sum()]))[0])

    def mean(self) -> Array:
        """Give the posterior mean of the weights."""
        centre, spread = self._model.mean_, np.sqrt(self._model.covariance_.diagonal())
        shift = self._refined(lambda W, masses: masses @ (W - centre) / masses.sum() / spread)
        return centre + spread * shift

    def predict_proba(self, X: ArrayLike, rough: bool = False) -> Array:
        """Give ∫ P(ω_k|x, w) p(w|data) dw, shape (n, 2). `rough` is quick, and enough for a
        picture.
        """
        rows = self._model.folded(X)

        def average(W: Array, masses: Array) -> Array:
            heavy = masses > masses.max() * (1e-5 if rough else 1e-13)
            W, shares = W[heavy], masses[heavy] / masses[heavy].sum()
            return in_batches(lambda block: sigmoid(block @ W.T) @ shares, rows, _BLOCK // len(W))

        second = np.minimum(average(*self._grid(0)) if rough else self._refined(average), 1)
        return np.column_stack([1 - second, second])

    def probability_negative(self) -> float:
        """With one weight, give P(w < 0), to full relative accuracy however small it is."""
        if len(self._model.mean_) != 1:
            raise ValueError("probability_negative needs a model with one weight")
        # The tail away from the peak, by Gauss's rule on pieces that widen outwards from 0.
        away = -1 if self._model.mean_[0] >= 0 else 1
        edges = np.r_[0, np.geomspace(1e-7, 1, 50)] * np.ptp(self._box) * self._model.root_[0, 0]
        nodes, weights = _GAUSS
        halves = np.diff(edges)[:, None] / 2
        w = away * (edges[:-1, None] + halves * (1 + nodes)).reshape(-1, 1)
        tail = float(np.exp(self.log_joint(w) - self.log_evidence) @ (halves * weights).ravel())
        return tail if away < 0 else 1 - tail

    def levels(self, shares: Array) -> Array:
        """Give the contours of `log_joint` that enclose these shares of the posterior, to about 1
        %.
        """
        coarse = self.log_joint(self._weights(_lattice(self._box, 36)))
        # The log density is smooth, so interpolating it is as good as a finer grid, and quicker.
        fine = zoom(coarse.reshape([37] * len(self._box)), 4, mode="nearest")
        heights = -np.sort(-fine[fine > self._peak - 12])
        masses = np.exp(heights - self._peak)
        return np.interp(shares, (np.cumsum(masses) - masses / 2) / masses.sum(), heights)

    @cached_property
    def _box(self) -> Array:
        """Give the grid's (low, high) ends on each axis, in Laplace's standard deviations.

        The log density is concave, so if it is low all round the edge it is lower beyond.
        """
        box = np.array([[-4.0, 4.0]] * len(self._model.mean_))
        while True:
            lattice = _lattice(box, 32)
            on_edge = lattice[:, :, None] == box
            edge = on_edge.any(axis=(1, 2))
            high = self.log_joint(self._weights(lattice[edge])) > self._peak - _DEPTH
            if not high.any():
                return box
            box[on_edge[edge][high].any(axis=0)] *= 1.4

    def _weights(self, standard: Array) -> Array:
        return self._model.mean_ + standard @ self._model.root_.T

    def _grid(self, level: int) -> tuple[Array, Array]:
        """Give weights, and the mass of the cell round each, with the peak scaled to height 1."""
        if level not in self._grids:
            cells = _CELLS[len(self._box)][level]
            W = self._weights(_lattice(self._box, cells))
            volume = np.prod(np.ptp(self._box, axis=1) / cells * self._model.root_.diagonal())
            self._grids[level] = W, volume * np.exp(self.log_joint(W) - self._peak)
        return self._grids[level]

    def _refined(self, estimate: Callable[[Array, Array], Array]) -> Array:
        """Halve the grid's spacing until the estimate stops changing."""
        finer = estimate(*self._grid(0))
        for level in range(1, len(_CELLS[len(self._box)])):
            coarser, finer = finer, estimate(*self._grid(level))
            if (change := np.abs(finer - coarser).max()) < _TOLERANCE:
                return finer
        message = f"the finest grid still changed the result by {change:.1g}; raise alpha"
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return finer


_GAUSS = np.polynomial.legendre.leggauss(12)


def _lattice(box: Array, cells: int) -> Array:
    axes = np.meshgrid(*(np.linspace(low, high, cells + 1) for low, high in box))
    return np.column_stack([axis.ravel() for axis in axes])
