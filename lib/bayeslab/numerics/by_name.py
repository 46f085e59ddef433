"""How priors, losses and models are matched to classes.

A list or an array goes by position. Anything with labels goes by its labels, or is refused.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bayeslab.numerics.checks import Array, as_numbers, frozen


def as_priors(priors: Any, classes: Sequence[Any], name: str = "priors") -> Array:
    """Read a list, a dict or a Series in the order of `classes`. None gives equal priors."""
    M = len(classes)
    if priors is None:
        return frozen(np.full(M, 1 / M))
    shares = as_numbers(_ordered(priors, _labels(priors, classes), classes, name), name)
    if shares.shape != (M,):
        raise ValueError(f"{name} must have shape ({M},), one for each, not {shares.shape}")
    if shares.min() < 0:
        raise ValueError(f"{name} must not be negative, but one is {shares.min():g}")
    if abs(shares.sum() - 1) > 1e-6:
        raise ValueError(f"{name} must sum to 1, but they sum to {shares.sum():.8g}")
    return frozen(shares / shares.sum())


def as_loss(loss: Any, classes: Sequence[Any], actions: Sequence[Any] | None = None) -> Array:
    """Read rows, a dict of rows or a DataFrame. None gives 1 for every mistake.

    Labels on one axis alone give the order of both, unless the columns are `actions`.
    """
    M = len(classes)
    if actions is not None:
        return _as_loss_of_actions(loss, classes, actions)
    if loss is None:
        return frozen(1 - np.eye(M))
    if hasattr(loss, "columns"):
        automatic = _labels(loss, None) is None  # so the columns follow the rows
        down = _labels(loss.T, classes if automatic else None)
        rows = [row for _, row in loss.iterrows()]
        _check_one_reading(loss, classes)
    else:
        down, rows = _labels(loss, None), _values(loss)
    if isinstance(rows, list | tuple):
        across = [_labels(row, None) for row in rows]
        rows = [
            _ordered(
                row, own or down, classes, "the columns of loss" if own else "the rows of loss"
            )
            for row, own in zip(rows, across, strict=True)
        ]
        rows = _ordered(rows, down or next(filter(None, across), None), classes, "the rows of loss")
    matrix = as_numbers(rows, "loss")
    if matrix.shape != (M, M):
        raise ValueError(
            f"loss must have shape ({M}, {M}), row = truth and column = decision, "
            f"not {matrix.shape}. If the decisions are not the classes, give a BayesClassifier "
            "their names as actions=[...]"
        )
    return frozen(matrix)


def _as_loss_of_actions(loss: Any, classes: Sequence[Any], actions: Sequence[Any]) -> Array:
    shape = len(classes), len(actions)
    if loss is None:
        raise ValueError(f"with actions, give a loss of shape {shape}: a row for each class")
    is_frame = hasattr(loss, "columns")
    rows = [row for _, row in loss.iterrows()] if is_frame else _values(loss)
    if isinstance(rows, list | tuple):
        down = _labels(loss.T if is_frame else loss, classes)
        rows = [
            _ordered(row, _labels(row, actions), actions, "the columns of loss", "actions")
            for row in _ordered(rows, down, classes, "the rows of loss")
        ]
    if (matrix := as_numbers(rows, "loss")).shape != shape:
        raise ValueError(
            f"loss must have shape {shape}, row = truth and column = action, not {matrix.shape}"
        )
    return frozen(matrix)


def is_labelled(values: Any) -> bool:
    """Say whether priors or losses bring the names of their classes with them."""
    return hasattr(values, "keys")


def true_places(labels: Any, names: Sequence[Any] | None, count: int) -> list[int]:
    """Find where each of a rule's classes stands among `count` true classes with these `names`.

    Labels that are not the names may be the class numbers 0 … M − 1, which `sample` gives.
    """
    numbers = list(range(count))
    if labels is None:
        return numbers
    given = _plain(labels)
    for known in (list(names or ()), numbers):
        if set(given) == set(known):
            return [known.index(label) for label in given]
    if names is None:
        return numbers
    raise ValueError(
        f"the rule's classes are {given}, but the true classes are {_plain(names)}. Use the same "
        "names for both, or fit to the class numbers 0, 1, …, or give the true classes as a list"
    )


def check_places(given: Any, known: Any, name: str) -> None:
    """Features go by position, so a name that stands in two different places is a slip."""
    if given is not None and known is not None:
        given, known = list(given), list(known)
        if any(each in known and known.index(each) != j for j, each in enumerate(given)):
            raise ValueError(f"{name} has the features {given}, but the rule takes {known}")


def _labels(values: Any, classes: Sequence[Any] | None) -> list[Any] | None:
    """The 0, 1, … that pandas gives by itself are labels only if they are the `classes`."""
    if not is_labelled(values):
        return None
    keys = values.keys()
    automatic = (getattr(keys, "start", None), getattr(keys, "step", None)) == (0, 1)
    return None if automatic and set(keys) != set(classes or ()) else _plain(keys)


def _check_one_reading(loss: Any, classes: Sequence[Any]) -> None:
    """Beside the labels 1, 0, the 0, 1 of the other axis may be pandas' own, or be labels too."""
    axes = [_labels(each, classes) for each in (loss.T, loss)]
    if all(axes) and axes[0] != axes[1] and not (_labels(loss.T, None) and _labels(loss, None)):
        matrix = as_numbers(loss, "loss")
        if matrix.shape[0] == matrix.shape[1] and (matrix.diagonal() > matrix.min(axis=1)).any():
            raise ValueError(
                f"loss has the rows {axes[0]} and the columns {axes[1]}, which is ambiguous: one "
                "of them may be only pandas' numbering. Label both in the same order"
            )


def _ordered(
    values: Any, labels: list[Any] | None, classes: Sequence[Any], name: str, of: str = "classes"
) -> Any:
    listed, known = _values(values), _plain(classes)
    if (
        labels is None
        or not isinstance(listed, list | tuple | np.ndarray)
        or len(listed) != len(labels)
    ):
        return listed  # the caller's own check will name a wrong shape
    if len(labels) != len(known) or set(labels) != set(known):
        raise ValueError(
            f"{name} are labelled {labels}, but the {of} are {known}. Label them with the "
            f"{of}, or give a plain list in that order. (Inside scikit-learn's ensembles the "
            "classes become 0, 1, …, in sorted order.)"
        )
    return [listed[labels.index(each)] for each in known]


def _values(values: Any) -> Any:
    if isinstance(values, Mapping):
        return list(values.values())
    return list(values) if is_labelled(values) else values


def _plain(labels: Any) -> list[Any]:
    return [label.item() if isinstance(label, np.generic) else label for label in labels]
