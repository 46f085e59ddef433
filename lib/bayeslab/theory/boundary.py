"""The boundary between two decisions as an equation, xᵀAx + xᵀw + w₀ = 0, and its shape."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import block_diag

from bayeslab import kernels
from bayeslab.numerics.checks import Array, as_points
from bayeslab.numerics.density import Density
from bayeslab.theory.summary import as_html

Terms = tuple[Array, Array, float]  # A, w and w₀
_ROUNDING = 1e-9
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_NO_AND_YES: list[set[Any]] = [{0, 1}, {"no", "yes"}, {"false", "true"}]


@dataclass(frozen=True, eq=False, repr=False)
class Boundary:
    """xᵀ·quadratic·x + xᵀ·linear + constant is positive where the second decision is preferred.

    Call it on X for those values.
    """

    quadratic: Array
    linear: Array
    constant: float
    shape: str
    meaning: str  # what a positive value says
    features: Any = None

    def __call__(self, X: ArrayLike) -> Array:
        x = as_points(X, len(self.linear))
        return ((x @ self.quadratic) * x).sum(axis=1) + x @ self.linear + self.constant

    def equation(self, tex: bool = False) -> str:
        """Write it out, with four significant digits."""
        x, d = self._symbols(tex), len(self.linear)
        square = "^2" if tex else "²"
        terms = [
            (self.quadratic[a, a], x[a] + square)
            if a == b
            else (2 * self.quadratic[a, b], x[a] + x[b])
            for a, b in combinations_with_replacement(range(d), 2)
        ]
        terms += [*zip(self.linear, x, strict=True), (self.constant, "")]
        written = "".join(_signed(value, symbol, tex) for value, symbol in terms if value) or "0"
        return f"{written.removeprefix(' + ').strip()} = 0"

    def _symbols(self, tex: bool) -> list[str]:
        numbers = range(1, len(self.linear) + 1)
        listed = [f"x_{{{j}}}" if tex else f"x{j}".translate(_SUBSCRIPTS) for j in numbers]
        return listed if len(listed) > 1 else ["x"]

    def _in_words(self) -> str:
        said = f"Shape: {self.shape}"
        if self.shape in ("circle", "ellipse"):
            centre = np.linalg.solve(self.quadratic, -self.linear / 2)
            said += f", with centre ({centre[0]:z.4g}, {centre[1]:z.4g})"
            if self.shape == "circle":
                said += f" and radius {np.sqrt(abs(self([centre])[0] / self.quadratic[0, 0])):.4g}"
        pairs = zip(self._symbols(tex=False), self.features or (), strict=False)
        named = "".join(f" {symbol} is {name}." for symbol, name in pairs)
        return f"{said}. The left side is positive where {self.meaning}.{named}"

    def __repr__(self) -> str:
        return f"{self.equation()}\n{self._in_words()}"

    def _repr_html_(self) -> str:
        return f"<div>$${self.equation(tex=True)}$$</div>{as_html('', [], self._in_words())}"

    def _repr_latex_(self) -> str:
        return f"$${self.equation(tex=True)}$$"


def _signed(value: float, symbol: str, tex: bool) -> str:
    digits, _, power = f"{abs(value):.4g}".partition("e")
    if digits == "inf":
        digits = r"\infty" if tex else "∞"
    elif power:
        digits += rf" \times 10^{{{int(power)}}}" if tex else f"e{int(power)}"
    size = symbol if digits == "1" and symbol else f"{digits} {symbol}".strip()
    return f" {'+' if value > 0 else '-' if tex else '−'} {size}"


def between(
    densities: tuple[Density, Density], stakes: Array, meaning: str, features: Any
) -> Boundary:
    """The second decision is preferred where stakes[0] p₀(x) + stakes[1] p₁(x) > 0."""
    d = densities[0].dim
    if stakes[0] * stakes[1] >= 0:  # no x can change the choice
        constant = np.copysign(np.inf, stakes.sum()) if stakes.any() else 0
        return Boundary(np.zeros((d, d)), np.zeros(d), float(constant), "none", meaning, features)
    against, favouring = np.argsort(stakes)

    def log_ratio(origin: Array) -> Terms:
        ours, theirs = (_log_terms(densities[k], origin) for k in (favouring, against))
        A, w, w0 = (_difference(a, b) for a, b in zip(ours, theirs, strict=True))
        return A, w, float(w0 + np.log(stakes[favouring] / -stakes[against]))

    A, w, w0 = log_ratio(np.zeros(d))
    # The shape is judged where the narrower class is standard, so units and offsets cannot matter.
    origin, root = min(map(_standard, densities), key=lambda own: np.log(own[1].diagonal()).sum())
    near_A, near_w, near_w0 = log_ratio(origin)
    shape = shape_name(root.T @ near_A @ root, near_w @ root, near_w0)
    if shape in ("circle", "ellipse"):
        is_round = np.ptp(np.linalg.eigvalsh(A)) <= _ROUNDING * abs(A[0, 0])
        shape = "circle" if is_round else "ellipse"
    return Boundary(A, w, w0, "two lines" if shape.endswith(" lines") else shape, meaning, features)


def _difference(a: Any, b: Any) -> Any:
    """Give a − b, or 0 where they differ only by rounding."""
    return np.where(np.abs(a - b) <= 1e-13 * np.abs(a), 0.0, a - b)


def _standard(density: Density) -> tuple[Array, Any]:
    """Give its mean and the root of its covariance. A yes/no feature is left as it is."""
    if normals := density.normals():
        return normals[0][1].mean, normals[0][1].root
    if density.factors:
        means, roots = zip(*map(_standard, density.factors), strict=True)
        return np.concatenate(means), block_diag(*roots)
    return np.zeros(1), np.eye(1)


def _log_terms(density: Density, origin: Array) -> Terms:
    """Give ln p(origin + u) as a polynomial in u, but for a constant that all classes share."""
    if len(normals := density.normals() or []) == 1:
        normal = normals[0][1]
        A, w, w0 = kernels.qda_terms((normal.mean - origin)[None], normal.cov[None], np.ones(1))
        return A[0], w[0], w0[0]
    if density.factors:
        As, ws, w0s = zip(*map(_log_terms, density.factors, origin[:, None]), strict=True)
        return block_diag(*As), np.concatenate(ws), sum(w0s)
    is_table = density.discrete and density.dim == 1
    values, shares = density.table if is_table else (np.empty(0), np.empty(0))
    codes = [value.lower() if isinstance(value, str) else value for value in values]
    if not any(codes and set(codes) <= pair for pair in _NO_AND_YES):
        raise NoEquation(
            f"the boundary is an equation for Gaussians and for independent yes/no features "
            f"(0 and 1), not for {density!r}. With one feature, use thresholds()"
        )
    yes = sum(p for code, p in zip(codes, shares, strict=True) if code in (1, "yes", "true"))
    if not 0 < yes < 1:
        raise NoEquation(f"{density!r} is certain, so its weight in the boundary would be infinite")
    return np.zeros((1, 1)), np.log([yes / (1 - yes)]), np.log1p(-yes)


class NoEquation(ValueError):
    """These classes have a boundary, but it is no polynomial."""


def shape_name(A: Array, w: Array, w0: float) -> str:
    """Name where xᵀAx + xᵀw + w₀ changes its sign, for features of the order of 1."""
    bends, axes = np.linalg.eigh(A)
    slopes, curved = w @ axes, np.abs(bends) > _ROUNDING
    is_sloping = (np.abs(slopes[~curved]) > _ROUNDING).any()
    # Completing the squares leaves Σ bend · t² + level, where t runs along the axes.
    bends = bends[curved]
    level = w0 - (slopes[curved] ** 2 / (4 * bends)).sum()
    is_saddle = len(set(np.sign(bends))) == 2
    if not (is_sloping or is_saddle or (level * np.sign(bends) < -_ROUNDING).any()):
        return "none"
    if len(w) != 2:
        flat, bent = ("point", "two points") if len(w) == 1 else ("hyperplane", "quadric")
        return bent if len(bends) else flat
    if is_sloping:
        return "parabola" if len(bends) else "line"
    if is_saddle:
        return "hyperbola" if abs(level) > _ROUNDING else "two crossing lines"
    if len(bends) == 1:
        return "two parallel lines"
    return "circle" if bends[1] - bends[0] < _ROUNDING else "ellipse"
