"""Two classes in any dimension: the log likelihood ratio is a quadratic form in normals.

Imhof's integral inverts its characteristic function along the imaginary axis, where the
integrand oscillates and decays slowly. The same integral along a hyperbola through the saddle
point decays at once, and keeps the digits of tiny tails.
"""

from collections.abc import Sequence
from copy import copy

import numpy as np

from bayeslab import kernels
from bayeslab.numerics.checks import Array
from bayeslab.numerics.density import Normal

_STEP = 0.04
_PATH = np.arange(0, 64, _STEP)
_TILT = 0.4  # under 1, so that a nearly linear term still decays


class LogRatio:
    """ln p(x|second)/p(x|first) = Σ_j (a_j z_j² + b_j z_j) + c, for x drawn from `truth`."""

    def __init__(self, pair: Sequence[Normal], truth: Normal) -> None:
        B0, B1 = (density.whitener @ truth.root for density in pair)
        m0, m1 = (density.whitener @ (truth.mean - density.mean) for density in pair)
        self.a, rotation = np.linalg.eigh((B0.T @ B0 - B1.T @ B1) / 2)
        self.b = rotation.T @ (B0.T @ m0 - B1.T @ m1)
        self.c = (m0 - m1) @ (m0 + m1) / 2 + pair[1].log_peak - pair[0].log_peak

    def beats(self, other: "LogRatio") -> float:
        """Give P(this > an independent draw of the other), with a tie as a half."""
        gap = copy(self)
        gap.a, gap.b, gap.c = np.r_[self.a, -other.a], np.r_[self.b, other.b], self.c - other.c
        return gap.split(0)[1] if gap.a.any() or gap.b.any() or gap.c else 0.5

    def split(self, level: float) -> tuple[float, float]:
        """Give P(ratio ≤ level) and P(ratio > level)."""
        a, b, c = self.a, self.b, self.c - level
        if not a.any():
            return linear_split(float(c), float(np.linalg.norm(b)))
        spread = np.sqrt(2 * a @ a + b @ b)
        if a.sum() + c < 0:
            above = _upper_tail(a / spread, b / spread, c / spread)
            return 1 - above, above
        below = _upper_tail(-a / spread, b / spread, -c / spread)
        return below, 1 - below


def linear_split(mean: float, spread: float) -> tuple[float, float]:
    """Give P(score ≤ 0) and P(score > 0) for a normal score."""
    if spread == 0:
        return float(mean <= 0), float(mean > 0)
    below, above = kernels.gaussian_tails(0, mean, spread)
    return float(below), float(above)


def _upper_tail(a: Array, b: Array, c: float) -> float:
    """Give P(Q > 0) = (1/2πi) ∫ E[exp(sQ)] ds/s, for Q of unit variance."""

    def log_integrand(s: np.ndarray) -> np.ndarray:
        room = 1 - 2 * a[:, None] * s
        return c * s + ((b[:, None] * s) ** 2 / room - np.log(room)).sum(axis=0) / 2 - np.log(s)

    # The integrand is convex between the pole at 0 and the first branch point.
    def between(u: Array) -> Array:
        return 1 / (np.exp(-u) + 2 * max(a.max(), 0))

    u = np.linspace(-10, 30, 41)
    for spacing in (1, 1 / 20, 1 / 400):
        heights = log_integrand(between(u))
        best = u[heights.argmin()]
        u = np.minimum(best + spacing * np.linspace(-1, 1, 41), 30)
    saddle, height = between(best), heights.min()
    if height + np.log(saddle) < -745:  # Chernoff's bound is below the smallest float
        return 0.0
    room = 1 - 2 * a * saddle
    width = ((2 * a**2 / room**2 + b**2 / room**3).sum() + saddle**-2) ** -0.5

    # Which way the path must lean depends on the scale, so take the way that dies soonest.
    attempts = []
    for tilt in (_TILT, -_TILT):
        for length in (200, len(_PATH)):
            t = _PATH[:length]
            s = saddle + width * (tilt * (np.cosh(t) - 1) + 1j * np.sinh(t))
            ds = width * (tilt * np.sinh(t) + 1j * np.cosh(t))
            terms = log_integrand(s) - height + np.log(ds / width)
            dead = terms.real < -34
            if dead.any():
                terms = terms[: dead.argmax() + 1]
                break
        attempts.append((max(terms.real.max(), 1), len(terms), tilt, terms))
    values = np.exp(min(attempts, key=lambda attempt: attempt[:3])[3]).imag
    integral = (values.sum() - values[0] / 2) * _STEP * width / np.pi
    return float(np.clip(integral * np.exp(height), 0, 1))
