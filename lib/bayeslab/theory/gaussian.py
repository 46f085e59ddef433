"""The Gaussian density p(x|ω) of one class."""

import numpy as np
from numpy.typing import ArrayLike

from bayeslab import kernels
from bayeslab.numerics.checks import Array, Seed, as_count, as_points
from bayeslab.numerics.density import Normal


class Gaussian(Normal):
    """This is N(mean, cov). In one dimension both are numbers, and `cov` is the variance σ², not σ.

    >>> Gaussian(0, 4).pdf([0, 2]).round(4)
    array([0.1995, 0.121 ])
    """

    def __init__(self, mean: ArrayLike, cov: ArrayLike) -> None:
        super().__init__(mean, cov)  # spelt out, so that a wrong argument is blamed on this name

    def log_pdf(self, X: ArrayLike) -> Array:
        """Give ln p(x) = −½ (x − μ)ᵀ Σ⁻¹ (x − μ) − ½ ln |Σ| − (d/2) ln 2π, for each row of X."""
        return kernels.gaussian_log_density(as_points(X, self.dim), self.mean, self.cov)

    def squared_mahalanobis(self, X: ArrayLike) -> Array:
        """Give (x − μ)ᵀ Σ⁻¹ (x − μ) for each row of X."""
        return kernels.squared_mahalanobis(as_points(X, self.dim), self.mean, self.cov)

    def sample(self, n: int, seed: Seed = 0) -> Array:
        """Give n draws μ + L z, with z standard normal; shape (n, d)."""
        z = np.random.default_rng(seed).standard_normal((as_count(n, "n"), self.dim))
        return self.mean + z @ self.root.T

    def marginal(self, columns: ArrayLike) -> "Gaussian":
        """Give the density of these features alone."""
        kept = np.asarray(columns)
        return Gaussian(self.mean[kept], self.cov[np.ix_(kept, kept)])

    def normals(self) -> list[tuple[float, Normal]] | None:
        """A subclass with a formula of its own is no Gaussian, and gets no Gaussian's error."""
        formula = ("log_pdf", "pdf")
        own = any(getattr(type(self), name) is not getattr(Gaussian, name) for name in formula)
        return None if own else [(1.0, self)]

    def __repr__(self) -> str:
        if self.dim == 1:
            return f"{type(self).__name__}({self.mean[0]:g}, {self.cov[0, 0]:g})"
        return f"{type(self).__name__}({self.mean.tolist()}, {self.cov.tolist()})"


def semi_axes(length: float, width: float, degrees: float) -> Array:
    """Give, as rows, the steps from the mean to Mahalanobis distance 1, along the tilted axis and
    across it.
    """
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[length * cos, length * sin], [-width * sin, width * cos]])


def covariance(length: float, width: float, degrees: float) -> Array:
    """Give Σ with the spread `length` in the direction `degrees`, and `width` at right angles to
    it.
    """
    along, across = semi_axes(length, width, degrees)
    return np.outer(along, along) + np.outer(across, across)
