"""What can go wrong. An error carries its facts, so that a caller can word them its own way."""

from collections.abc import Callable
from typing import Any


class ConvergenceWarning(UserWarning):
    """A fit stopped at its limit before it had converged.

    >>> import warnings
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     xor = Perceptron(max_updates=9).fit([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1])
    >>> caught[0].category is ConvergenceWarning
    True
    """


class SeparationWarning(UserWarning):
    """The classes are separated, so the likelihood has no maximum.

    >>> import warnings
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     model = LogisticRegression().fit([-2, -1, 1, 2], [0, 0, 1, 1])
    >>> caught[0].category is SeparationWarning
    True
    """


class NotNumbers(ValueError, TypeError):
    """Bad input is a ValueError here; scikit-learn expects a TypeError for this kind."""


class NoExactMethod(ValueError):
    def __str__(self) -> str:
        return (
            f"there is no exact method for {self.args[0]}. "
            "Use simulate(n, seed), a Monte Carlo estimate that gives its standard error"
        )


class SingularCovariance(ValueError):
    """It is that of class `label`, or if None the pooled one. `cause` has {} where it names
    `column`.
    """

    def __init__(self, label: Any, cause: str, column: int | None = None) -> None:
        super().__init__(label, cause, column)
        self.label, self.cause, self.column = label, cause, column

    def worded(self, name_of: Callable[[int], str]) -> str:
        whose = "the pooled covariance"
        if self.label is not None:
            whose = f"the covariance of class {self.label!r}"
        cause = self.cause if self.column is None else self.cause.format(name_of(self.column))
        return f"{whose} is singular: {cause}. Raise shrinkage"

    def __str__(self) -> str:
        said = self.worded("column {} (from 0)".format)
        return f"{said}, as in shrinkage=0.1, or use more rows or fewer features"
