"""What is known about a problem before any rule is chosen: its classes, priors and losses."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from bayeslab import kernels
from bayeslab.numerics.by_name import as_loss, as_priors
from bayeslab.numerics.checks import Array, Indices, Seed, as_names, as_nonnegative
from bayeslab.theory.densities import draw
from bayeslab.theory.from_scipy import as_densities


class Problem(ABC):
    """This is the truth that a rule is scored against. `BayesClassifier` adds the best rule."""

    def __init__(
        self,
        classes: Sequence[Any] | Mapping[Any, Any],
        priors: Any = None,
        loss: Any = None,
        reject: float | None = None,
        *,
        names: Sequence[Any] | None = None,
        features: Sequence[str] | None = None,
    ) -> None:
        if isinstance(classes, Mapping):
            if names is not None:
                raise ValueError("classes is a dict, whose keys are the names; leave names out")
            names, classes = list(classes), list(classes.values())
        self._classes = tuple(classes) if np.iterable(classes) else (classes,)
        self.densities = as_densities(self._classes, "classes", least=2)
        self.class_count, self.dim = len(self.densities), self.densities[0].dim
        self.names = as_names(names, self.class_count, "names", "classes")
        self.labels: Sequence[Any] | None = self.names
        self.features: Any = as_names(features, self.dim, "features", "feature(s)")
        self._priors = as_priors(priors, self.names or range(self.class_count))
        self._loss = as_loss(loss, self.names or range(self.class_count))
        self._reject = None if reject is None else as_nonnegative(reject, "reject")

    @property
    def classes(self) -> tuple[Any, ...]:
        """These are the densities p(x|ω_k), as they were given."""
        return self._classes

    @property
    def priors(self) -> Array:
        """These are P(ω_k), with shape (M,)."""
        return self._priors

    @property
    def loss(self) -> Array:
        """This is λ_ki, with shape (M, M). The row is the truth, and the column the decision."""
        return self._loss

    @property
    def reject(self) -> float | None:
        """This is the cost of not deciding, or None if the rule must decide."""
        return self._reject

    @property
    def has_costs(self) -> bool:
        """This is true if the risk is something other than the error."""
        plain = np.array_equal(self.loss, kernels.zero_one_loss(self.class_count))
        return self.reject is not None or not plain

    def sample(self, n: int, seed: Seed = 0) -> tuple[Any, Indices]:
        """Draw n labelled cases (X, y): a class by its prior, and then x from that class."""
        return draw(self.densities, self.priors, n, seed)

    def pair(self, method: str) -> tuple[Any, ...]:
        """Give the two densities, or tell the caller of `method` that there are more."""
        if self.class_count != 2:
            raise ValueError(f"{method} needs two classes, but there are {self.class_count}")
        return self.densities

    @abstractmethod
    def altered(self, **changes: Any) -> Self:
        """Make the same problem with some of its arguments replaced."""
