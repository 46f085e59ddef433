"""What is known about a problem before any rule is chosen: its classes, priors and losses."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from bayeslab import kernels
from bayeslab.numerics.by_name import as_loss, as_priors
from bayeslab.numerics.checks import Array, Indices, Seed, as_names, as_nonnegative
from bayeslab.theory.densities import draw, marginal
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
        actions: Sequence[Any] | None = None,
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
        if actions is not None and (isinstance(actions, str) or len(actions) < 2):
            raise ValueError(f"actions must be a list of two or more names, not {actions!r}")
        self.actions = as_names(actions, 0 if actions is None else len(actions), "actions", "")
        self._loss = as_loss(loss, self.names or range(self.class_count), self.actions)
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
        """This is λ_ki, with a row for each true class and a column for each decision."""
        return self._loss

    @property
    def reject(self) -> float | None:
        """This is the cost of not deciding, or None if the rule must decide."""
        return self._reject

    @property
    def has_costs(self) -> bool:
        """This is true if the risk is something other than the error."""
        plain = np.array_equal(self.loss, kernels.zero_one_loss(self.class_count))
        return self.reject is not None or bool(self.actions) or not plain

    @property
    def classes_decided(self) -> int:
        """So many decisions name a class. Any after them are actions, and rejecting is the last."""
        return 0 if self.actions else self.class_count

    def decision_names(self, classes: Sequence[Any]) -> list[str]:
        """Name each decision, given what the classes are called."""
        return [*map(str, self.actions or classes), *["reject"] * (self.reject is not None)]

    def marginal(self, features: Any) -> Self:
        """Give the same problem when only these features are measured, by number or by name."""
        wanted = [features] if np.ndim(features) == 0 else list(features)
        known = {j: j for j in range(self.dim)} | {n: j for j, n in enumerate(self.features or ())}
        if unknown := [each for each in wanted if isinstance(each, bool) or each not in known]:
            raise ValueError(f"there is no feature {unknown[0]!r}; choose from {list(known)}")
        columns = [known[each] for each in wanted]
        if not columns or len(set(columns)) < len(columns):
            raise ValueError(f"features must be one or more different ones, not {wanted}")
        return self.altered(
            classes=[marginal(density, columns) for density in self.densities],
            features=self.features and [self.features[j] for j in columns],
        )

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
