"""What the exact methods ask of a class's density."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from bayeslab import kernels
from bayeslab.numerics.checks import Array, Seed, as_covariance, as_mean
from bayeslab.numerics.errors import NoExactMethod

# Shares of a class, from far out in a tail to its middle, at which a search looks.
LEVELS = np.r_[np.geomspace(1e-12, 4e-3, 40), np.linspace(0.006, 0.5, 84)]


class Density(ABC):
    """This is p(x|ω), or P(x|ω) if it is `discrete`.

    With one feature it has `tails` or a `table`.
    """

    dim = 1
    discrete = False
    text = False  # some of its values are not numbers
    factors: tuple[Density, ...] = ()  # the density of each feature, if they are independent

    @abstractmethod
    def log_pdf(self, X: ArrayLike) -> Array:
        """Give ln p(x) for each row of X, shape (n,)."""

    @abstractmethod
    def sample(self, n: int, seed: Seed = 0) -> Any:
        """Give n draws, shape (n, d). The same seed gives the same draws."""

    def pdf(self, X: ArrayLike) -> Array:
        """Give p(x) for each row of X, shape (n,)."""
        return np.exp(self.log_pdf(X))

    def normals(self) -> list[tuple[float, Normal]] | None:
        """Give the Gaussians that it is a sum of, with their weights, if it is one."""
        return None

    def tails(self, x: Array) -> tuple[Array, Array]:
        """Give P(X ≤ x) and P(X > x)."""
        raise NoExactMethod(f"{self!r}, whose distribution function is not known")

    @property
    def landmarks(self) -> Array:
        """Give ascending places, between which the density holds no surprise."""
        raise NoExactMethod(f"{self!r}, whose quantiles are not known")

    @property
    def table(self) -> tuple[Any, Array]:
        """Give the values that it takes, all but 10⁻¹³ of it, and their probabilities."""
        raise NoExactMethod(f"{self!r}, which is not discrete")

    def masses(self, edges: Array) -> Array:
        """Give the mass between each two edges, taken in the nearer tail so that tiny ones keep
        their digits.
        """
        below, above = self.tails(edges)
        return np.maximum(np.where(below[:-1] > 0.5, -np.diff(above), np.diff(below)), 0)


class Normal(Density):
    """This is a mean and a covariance, with the factors that computations use in place of Σ⁻¹."""

    def __init__(self, mean: ArrayLike, cov: ArrayLike) -> None:
        self._mean = as_mean(mean)
        self.dim = len(self._mean)
        self._cov = as_covariance(cov, self.dim)
        self.root = np.linalg.cholesky(self._cov)  # L, with Σ = L Lᵀ

    @property
    def mean(self) -> Array:
        """Give μ, shape (d,)."""
        return self._mean

    @property
    def cov(self) -> Array:
        """Give Σ, shape (d, d)."""
        return self._cov

    @cached_property
    def whitener(self) -> Array:
        """Give L⁻¹, which turns x − μ into independent standard normals."""
        spreads = np.sqrt(self.cov.diagonal())  # taken out first, so that units cannot matter
        return np.linalg.solve(self.root / spreads[:, None], np.diag(1 / spreads))

    @cached_property
    def log_peak(self) -> float:
        """Give ln p(μ) = −½ ln |Σ| − (d/2) ln 2π."""
        return float(-np.log(self.root.diagonal()).sum() - self.dim / 2 * np.log(2 * np.pi))

    def tails(self, x: Array) -> tuple[Array, Array]:
        if self.normals() is None:
            return super().tails(x)
        return kernels.gaussian_tails(x, self.mean[0], self.root[0, 0])

    @cached_property
    def landmarks(self) -> Array:
        return np.unique(self.mean[0] + self.root[0, 0] * np.r_[ndtri(LEVELS), -ndtri(LEVELS)])
