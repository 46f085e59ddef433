"""The caller's labels, of any kind, as class numbers 0 … M − 1."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayeslab.numerics.checks import Indices


def as_labels(y: ArrayLike, rows: int, like: NDArray[Any] | None = None) -> NDArray[Any]:
    """Give one label for each row, none of them missing, and all of the same
    kind as those `like`.
    """
    if y is None:
        raise ValueError("a classifier requires y to be passed, but the target y is None")
    # numpy would turn a NaN in a list of strings into the class "nan".
    raw = np.asarray(y, dtype=object) if isinstance(y, list | tuple) else np.asarray(y)
    if raw.ndim == 2 and raw.shape[1] == 1:
        raw = raw[:, 0]
    if raw.ndim != 1:
        raise ValueError(f"y must be a flat list of labels, but has shape {raw.shape}")
    if len(raw) != rows:
        raise ValueError(f"X has {rows} rows but y has {len(raw)}: the lengths differ")
    if raw.dtype == object or raw.dtype.kind == "f":
        missing = list(map(_is_missing, raw)) if raw.dtype == object else ~np.isfinite(raw)
        if np.any(missing):
            row = np.argmax(missing)
            raise ValueError(
                f"y has a missing label, NaN or inf ({raw[row]}) at row {row} (from 0)"
            )
    if raw.dtype == object:
        if len(kinds := {_kind(kind) for kind in set(map(type, raw))}) > 1:
            raise ValueError(f"y mixes {' and '.join(sorted(kinds)[::-1])}; use labels of one kind")
        raw = np.array(raw.tolist()) if kinds <= {"text", "numbers"} else raw
    if like is not None and (has := _kind(type(raw[0]))) != (had := _kind(type(like[0]))):
        raise ValueError(f"y has {has}, but the model was fitted to {had}: {like.tolist()}")
    return raw


def encode(y: Any, rows: int) -> tuple[NDArray[Any], Indices]:
    """Give the sorted classes, and each row's place among them."""
    classes = np.unique(labels := as_labels(y, rows))
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {classes.tolist()[0]!r}; at least two are needed")
    fractions = classes.dtype.kind == "f" and (classes % 1).any()
    if classes.dtype.kind in "iuf" and len(classes) > max(4 if fractions else 20, rows / 2):
        raise ValueError(
            f"y looks like a continuous measurement, with {len(classes)} different values in "
            f"{rows} rows. A classifier needs classes: cut it into a few, or choose another column"
        )
    return classes, np.searchsorted(classes, labels)  # unique's own inverse is slow among ties


def as_decisions(given: NDArray[Any], rows: int, classes: Any) -> Indices:
    """Give what some classifier predicted, as class numbers. With no `classes`, it gave the
    numbers.
    """
    if given.shape not in ((rows,), (rows, 1)):
        raise ValueError(
            f"it must give one decision for each of {rows} rows, not shape {given.shape}"
        )
    if classes is None and given.dtype.kind in "biuf":
        if len(odd := given[~(given >= 0) | (given != np.floor(given)) | (given > 10_000)]):
            raise ValueError(f"it must decide class numbers 0, 1, …, but gave {odd[0]}")
        return given.ravel().astype(np.intp)
    matches = given.reshape(-1, 1) == np.asarray([] if classes is None else classes)
    if not (known := matches.any(axis=1)).all():
        wanted = "class numbers 0, 1, …" if classes is None else f"one of {list(classes)}"
        raise ValueError(
            f"it must decide {wanted}, but gave {given.ravel().tolist()[known.argmin()]!r}"
        )
    return matches.argmax(axis=1)


def within(decisions: Indices, count: int) -> Indices:
    if decisions.max() >= count:
        raise ValueError(f"it decides {decisions.max()}, but the classes are 0 to {count - 1}")
    return decisions


def _kind(kind: type) -> str:
    if issubclass(kind, Real | np.bool_):
        return "numbers"
    return "text" if issubclass(kind, str) else kind.__name__.rstrip("_")


def _is_missing(label: Any) -> bool:
    if isinstance(label, float | np.floating):
        return not np.isfinite(label)
    return label is None or type(label).__name__ in ("NAType", "NaTType")
