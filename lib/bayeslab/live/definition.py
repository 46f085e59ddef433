"""What a lab is: a draw function, its controls and its presets."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import ipywidgets as widgets

Settings = Mapping[str, Any]
Draw = Callable[..., Any]
Panels = Callable[..., Any]


@dataclass(frozen=True, repr=False, eq=False)
class Definition:
    """The fields are explained at `lab`, which makes one."""

    draw: Draw
    title: str
    description: str
    controls: Callable[[], Mapping[str, widgets.Widget]]
    presets: Mapping[str, Settings]
    panels: Panels
    size: tuple[int, int]
    hidden: Callable[[Settings], Collection[str]] | None = None
    ranges: Callable[[Settings], Mapping[str, tuple[float, float]]] | None = None
    arrangement: Callable[[Settings], Any] | None = None
    implied: Mapping[str, Settings] = field(default_factory=dict)
    repeatable: bool = False
    reuse_axes: bool = False

    def implied_by(self, given: Settings) -> dict[str, Any]:
        return {k: v for name in given for k, v in self.implied.get(name, {}).items()}

    @property
    def is_in_labs(self) -> bool:
        """This is true if its line of Python should call it as `labs.NAME`."""
        return str(self.draw.__module__).startswith("bayeslab.")
