"""Classes that are not one Gaussian: a table of probabilities, a mixture, and a product."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayeslab import kernels
from bayeslab.numerics import categories
from bayeslab.numerics.by_name import as_priors
from bayeslab.numerics.checks import Array, Seed, as_count, as_points
from bayeslab.numerics.density import Density, Normal
from bayeslab.theory.from_scipy import as_densities
from bayeslab.theory.gaussian import Gaussian

_MOST_NORMALS = 16  # a product of mixtures is multiplied out as far as this


class Categorical(Density):
    """P(x = values[j]) = probabilities[j]. The values are numbers or text.

    By default they are the labels of a dict or Series of probabilities, and else 0 … K − 1.

    >>> Categorical([0.7, 0.3], ["dry", "wet"]).pdf(["wet", "snow"])
    array([0.3, 0. ])
    """

    discrete = True

    def __init__(self, probabilities: Any, values: ArrayLike | None = None) -> None:
        keys = list(probabilities.keys()) if hasattr(probabilities, "keys") else None
        count = np.size(probabilities) if keys is None else len(keys)
        self.values = categories.as_values(keys if values is None else values, count)
        self.probabilities = as_priors(probabilities, self.values.tolist(), "probabilities")
        self.text = self.values.dtype == object

    def log_pdf(self, X: ArrayLike) -> Array:
        """Give ln P(x) for each row of X, and −∞ for a value that is not in the table."""
        x = (categories.as_table(X, 1) if self.text else as_points(X, 1))[:, 0]
        return kernels.ln(np.r_[self.probabilities, 0][categories.find(x, self.values, 0)])

    def sample(self, n: int, seed: Seed = 0) -> Any:
        """Give n draws, shape (n, 1)."""
        size = as_count(n, "n"), 1
        return np.random.default_rng(seed).choice(self.values, size, p=self.probabilities)

    @property
    def table(self) -> tuple[Any, Array]:
        return self.values, self.probabilities

    def __repr__(self) -> str:
        return f"Categorical({self.probabilities.tolist()}, {self.values.tolist()})"


class Mixture(Density):
    """p(x) = Σ_j weights[j] p_j(x), for any densities p_j. The weights are equal by default.

    >>> Mixture([Gaussian(-2, 1), Gaussian(2, 1)], [0.25, 0.75]).pdf([-2, 2]).round(3)
    array([0.1  , 0.299])
    """

    def __init__(self, components: Sequence[Any], weights: ArrayLike | None = None) -> None:
        self.components = as_densities(components, "components", least=1)
        self.weights = as_priors(weights, range(len(self.components)), "weights")
        first = self.components[0]
        self.dim, self.discrete, self.text = first.dim, first.discrete, first.text
        self._terms = [(w, p) for w, p in zip(self.weights, self.components, strict=True) if w]

    def log_pdf(self, X: ArrayLike) -> Array:
        """Give ln p(x) for each row of X, summed in logs so that far tails do not round to 0."""
        return np.logaddexp.reduce([np.log(w) + p.log_pdf(X) for w, p in self._terms])

    def sample(self, n: int, seed: Seed = 0) -> Any:
        """Give n draws, shape (n, d): a component by its weight, then x from that component."""
        return draw(self.components, self.weights, n, seed)[0]

    def tails(self, x: Array) -> tuple[Array, Array]:
        below, above = np.sum([w * np.array(p.tails(x)) for w, p in self._terms], axis=0)
        return below, above

    def normals(self) -> list[tuple[float, Normal]] | None:
        parts = [(w, p.normals() or []) for w, p in self._terms]
        found = [(w * share, normal) for w, own in parts for share, normal in own]
        return found if all(own for _, own in parts) else None

    @cached_property
    def landmarks(self) -> Array:
        return np.unique(np.concatenate([p.landmarks for _, p in self._terms]))

    @cached_property
    def table(self) -> tuple[Any, Array]:
        values = categories.encode(np.concatenate([p.table[0] for _, p in self._terms]))[0]
        return values, self.pdf(values)

    def __repr__(self) -> str:
        return f"Mixture({list(self.components)}, {self.weights.round(6).tolist()})"


class Independent(Density):
    """p(x) = p₁(x₁) p₂(x₂) …, from one density for each feature. They may be of different kinds.

    >>> Independent([Categorical([0.2, 0.8]), Categorical([0.5, 0.5])]).pdf([[1, 0]])
    array([0.4])
    """

    def __init__(self, densities: Sequence[Any]) -> None:
        if not isinstance(densities, list | tuple) or not densities:
            raise ValueError("Independent needs a list, with one density for each feature")
        self.factors = tuple(as_densities([each], "densities", 1)[0] for each in densities)
        if any(each.dim != 1 for each in self.factors):
            raise ValueError("each density of Independent must have one feature")
        self.dim = len(self.factors)
        self.discrete = all(each.discrete for each in self.factors)
        self.text = any(each.text for each in self.factors)

    def log_pdf(self, X: ArrayLike) -> Array:
        """Give Σ_j ln p_j(x_j) for each row of X."""
        table = categories.as_table(X, self.dim) if self.text else as_points(X, self.dim)
        logs = np.array([each.log_pdf(table[:, [j]]) for j, each in enumerate(self.factors)])
        return logs.clip(max=1e300).sum(axis=0)  # so that an impossible value outweighs a pole

    def sample(self, n: int, seed: Seed = 0) -> Any:
        """Give n draws, shape (n, d)."""
        rng = np.random.default_rng(seed)
        return np.hstack([each.sample(n, rng) for each in self.factors])

    def normals(self) -> list[tuple[float, Normal]] | None:
        parts = [each.normals() or [] for each in self.factors]
        if not 0 < prod(map(len, parts)) <= _MOST_NORMALS:
            return None
        return [
            (
                prod(weight for weight, _ in chosen),
                Gaussian([g.mean[0] for _, g in chosen], np.diag([g.cov[0, 0] for _, g in chosen])),
            )
            for chosen in product(*parts)
        ]

    def __repr__(self) -> str:
        return f"Independent({list(self.factors)})"


def draw(densities: Sequence[Density], shares: Array, n: int, seed: Seed) -> tuple[Any, Any]:
    """Give n points X, and for each the number y of the density that it came from."""
    rng = np.random.default_rng(seed)
    y = rng.choice(len(densities), size=as_count(n, "n"), p=shares)
    X = np.empty((n, densities[0].dim), dtype=object if densities[0].text else float)
    for k, density in enumerate(densities):
        X[y == k] = density.sample(int((y == k).sum()), rng)
    return X, y


def marginal(density: Density, columns: Any) -> Density:
    """Give the density of just these features, with the others integrated out."""
    if list(columns) == list(range(density.dim)):
        return density
    if isinstance(density, Mixture):
        return Mixture([marginal(each, columns) for each in density.components], density.weights)
    if density.factors:
        return as_densities([Independent([density.factors[j] for j in columns])], "density", 1)[0]
    if isinstance(density, Gaussian) and density.normals():
        return density.marginal(columns)
    raise ValueError(
        f"only Gaussians, independent features and their mixtures can drop a feature, "
        f"not {density!r}"
    )
