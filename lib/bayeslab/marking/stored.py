"""Values as JSON, for a homework's key and for the answers in a student's notebook."""

import json
from collections.abc import Set
from numbers import Integral
from typing import Any

import numpy as np

from bayeslab.marking.comparing import as_array, has_keys

MOST_NUMBERS = 10_000
_PANDAS = {1: "series", 2: "frame"}  # by dimension. Unlike a dict, they may stand for an array


class Unstorable(ValueError):
    """The message names the kind of thing that it is."""


def dumps(value: Any) -> str:
    return json.dumps(encoded(value), ensure_ascii=False)


def encoded(value: Any) -> Any:
    """Give plain JSON values. Every JSON object is a tag, which says what its list stands for."""
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if value is None or isinstance(value, str | bool | float):
        return value
    if isinstance(value, Integral) and abs(int(value)) < 2**63:
        return int(value)
    if has_keys(value):
        _check_size(len(value))
        pairs = [[encoded(key), encoded(each)] for key, each in value.items()]
        return {_PANDAS.get(getattr(value, "ndim", 0), "dict"): pairs}
    if isinstance(value, list | tuple | Set | range):
        _check_size(len(value))
        items = [encoded(each) for each in value]
        if isinstance(value, list | range):
            return items
        return {"tuple" if isinstance(value, tuple) else "set": items}
    if hasattr(value, "__array__") and not isinstance(value, type) and np.ndim(value):
        _check_size(np.size(value))
        return {"array": encoded(np.asarray(value).tolist())}
    if (number := as_array(value)) is not None and number.ndim == 0:  # a Fraction, or sympy's
        return float(number)
    raise Unstorable("a function" if callable(value) else f"of type {type(value).__name__}")


def decoded(data: Any) -> Any:
    match data:
        case list():
            return [decoded(each) for each in data]
        case {"array": items}:
            return np.array(decoded(items))
        case {"tuple": items}:
            return tuple(decoded(items))
        case {"set": items}:
            return set(decoded(items))
        case {"dict": pairs}:
            return dict(decoded(pairs))
        case {"series": pairs} | {"frame": pairs}:
            import pandas as pd  # slow to import, so only when needed

            return (pd.Series if "series" in data else pd.DataFrame)(dict(decoded(pairs)))
    return data


def _check_size(count: int) -> None:
    if count > MOST_NUMBERS:
        raise Unstorable(f"a list of {count:,} values, and the limit is {MOST_NUMBERS:,}")
