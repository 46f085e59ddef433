"""scipy's distributions, frozen or of the newer kind, as densities. There is no statistics here."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.numerics.checks import Array, Seed, as_count, as_points
from bayeslab.numerics.density import LEVELS, Density
from bayeslab.numerics.errors import NoExactMethod
from bayeslab.theory.gaussian import Gaussian

_MOST_VALUES = 2**21
_NEWER_NAMES = {"sf": "ccdf", "ppf": "icdf", "isf": "iccdf"}


def as_densities(given: Any, name: str, least: int) -> tuple[Density, ...]:
    if not np.iterable(given) or len(given := tuple(given)) < least:
        raise ValueError(f"{name} must be a list of {['one', 'two'][least - 1]} or more densities")
    densities = tuple(map(_as_density, given))
    if len(dims := {density.dim for density in densities}) > 1:
        raise ValueError(f"{name} must have one dimension, but they have {sorted(dims)}")
    kinds = {
        tuple((own.discrete, own.text) for own in each.factors or [each] * each.dim)
        for each in densities
    }
    if len(kinds) > 1:
        where = ", in each feature" if densities[0].dim > 1 else ""
        raise ValueError(
            f"{name} must be all continuous, all counts or numbers, or all text{where}"
        )
    return densities


def _as_density(given: Any) -> Density:
    if isinstance(given, Density):
        if given.factors and len(normals := given.normals() or []) == 1:
            return normals[0][1]  # independent Gaussians are one Gaussian
        return given.factors[0] if len(given.factors) == 1 else given
    if not hasattr(given, "logpdf") and not hasattr(given, "logpmf"):
        raise ValueError(
            f"{given!r} is no density. Use Gaussian(mean, cov), Mixture, Categorical, "
            "Independent, Density(function, low, high), or a "
            "distribution from scipy.stats, such as stats.laplace(0, 1)"
        )
    from scipy import stats  # whoever made `given` has loaded it already

    if isinstance(given, type) or (getattr(given, "shapes", None) and not hasattr(given, "dist")):
        raise ValueError("a scipy distribution needs its parameters, as in stats.poisson(3)")
    if type(given) is type(stats.multivariate_normal()):
        return Gaussian(given.mean, given.cov)
    if not hasattr(given, "support"):
        return _Multivariate(given)
    if np.ndim(low := given.support()[0]) or np.isnan(low):
        raise ValueError(f"{Univariate(given)!r} must have one valid number for each parameter")
    family = getattr(given, "dist", given)
    if type(family) is type(stats.norm) or isinstance(given, getattr(stats, "Normal", ())):
        return Gaussian(given.mean(), given.var() if hasattr(given, "var") else given.variance())
    return Univariate(given)


class _Multivariate(Density):
    def __init__(self, source: Any) -> None:
        if not hasattr(source, "dim") or not hasattr(source, "rvs"):
            raise ValueError(f"{type(source).__name__} is not a density that bayeslab knows")
        self.source, self.dim = source, source.dim

    def log_pdf(self, X: ArrayLike) -> Array:
        return np.atleast_1d(self.source.logpdf(as_points(X, self.dim)))

    def sample(self, n: int, seed: Seed = 0) -> Array:
        draws = self.source.rvs(as_count(n, "n"), np.random.default_rng(seed))
        return np.reshape(draws, (n, self.dim))

    def __repr__(self) -> str:
        return type(self.source).__name__.removesuffix("_frozen")


class Univariate(Density):
    def __init__(self, source: Any) -> None:
        self.source, self._newer = source, hasattr(source, "icdf")
        kinds = {kind.__name__ for kind in type(getattr(source, "dist", source)).__mro__}
        self.discrete = bool(kinds & {"rv_discrete", "DiscreteDistribution"})

    def _call(self, method: str, x: ArrayLike) -> Array:
        method = _NEWER_NAMES.get(method, method) if self._newer else method
        # Where there is no mass, ln 0 = −∞ is the right answer.
        with np.errstate(divide="ignore", over="ignore", under="ignore"):
            try:
                return getattr(self.source, method)(x)
            except ValueError as failure:
                raise NoExactMethod(f"{self!r}, whose {method} fails in scipy") from failure

    def log_pdf(self, X: ArrayLike) -> Array:
        return self._call("logpmf" if self.discrete else "logpdf", as_points(X, 1)[:, 0])

    def sample(self, n: int, seed: Seed = 0) -> Array:
        size, rng = (as_count(n, "n"), 1), np.random.default_rng(seed)
        if self._newer:
            return self.source.sample(size, rng=rng).astype(float)
        return self.source.rvs(size=size, random_state=rng).astype(float)

    def tails(self, x: Array) -> tuple[Array, Array]:
        return self._call("cdf", x), self._call("sf", x)

    @cached_property
    def landmarks(self) -> Array:
        if self._integrates_itself():  # each quantile would take dozens of integrals
            x = np.unique(
                self._call("ppf", [1e-9, 1e-5, 0.01, 0.2, 0.5, 0.8, 0.99, 1 - 1e-5, 1 - 1e-9])
            )
            x = np.interp(np.linspace(0, len(x) - 1, 64 * len(x)), range(len(x)), x)
        else:
            x = np.r_[self._call("ppf", LEVELS), self._call("isf", LEVELS)]
        x = np.r_[x, self.source.support()]
        x = np.unique(x[np.abs(x) < 1e300])
        return x if self._integrates_itself() else self._refined_at_kinks(x)

    def _integrates_itself(self) -> bool:
        """Recognise a subclass that gives only `_pdf`, as scipy's manual allows."""
        family = type(getattr(self.source, "dist", self.source))
        return getattr(family, "_cdf", Density).__qualname__ == "rv_continuous._cdf"

    def _refined_at_kinks(self, x: Array) -> Array:
        """Halve each stretch whose mass is not what its heights suggest: a kink, gap or spike."""
        low, high = x[:-1], x[1:]
        for _ in range(30):
            trio = np.array([low, low / 2 + high / 2, high])
            heights = self.pdf(trio.ravel()).clip(max=1e150).reshape(trio.shape)
            mass = np.diff(self._call("cdf", trio[::2]), axis=0)[0]
            odd = np.abs([1 / 6, 4 / 6, 1 / 6] @ heights * (high - low) - mass) > 1e-9
            if not odd.any() or len(x) > 100_000:
                break
            x, low, high = np.union1d(x, trio[1, odd]), trio[:2, odd].ravel(), trio[1:, odd].ravel()
        return x

    @cached_property
    def table(self) -> tuple[Any, Array]:
        low, high = map(float, self.source.support())
        if hasattr(family := getattr(self.source, "dist", self.source), "xk"):
            return family.xk + (low - family.xk[0]), family.pk
        mean = float(self.source.mean())
        anchor = low if np.isfinite(low) else float(self.source.median())
        centre = anchor + np.round(mean - anchor) if np.isfinite(mean) else anchor
        for reach in 2 ** np.arange(5, np.log2(_MOST_VALUES)):
            first, last = max(low, centre - reach), min(high, centre + reach)
            if self._call("cdf", first - 1) + self._call("sf", last) < 1e-13:
                values = np.arange(first, last + 0.5)
                return values, self.pdf(values)
        raise NoExactMethod(f"{self!r}, whose tail goes on for over {_MOST_VALUES:,} values")

    def __repr__(self) -> str:
        if not hasattr(self.source, "dist"):
            return str(self.source) if self._newer else type(self.source).__name__
        given = [*map(str, self.source.args), *(f"{k}={v}" for k, v in self.source.kwds.items())]
        return f"{self.source.dist.name}({', '.join(given)})"
