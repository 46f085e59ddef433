"""The course's labs. Call one to open it: `labs.base_rates()`."""

from importlib import import_module
from typing import Any

from bayeslab import _folders

_HOMES = _folders.labs() | {
    "explore": "bayeslab.explore.explorer",
    "your_classifier": "bayeslab.explore.own_work",
    "side_by_side": "bayeslab.workbench.by_hand",
    "your_data": "bayeslab.workbench.workbench",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"there is no lab {name!r}; choose from {', '.join(_HOMES)}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)
