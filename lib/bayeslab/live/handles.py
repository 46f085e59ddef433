"""Things in a figure that can be dragged. The page draws them (see handles.js)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.colors import to_hex

from bayeslab.live.layers import attach

Move = Callable[[float, float], Mapping[str, Any]]
Along = Literal["x", "y", "xy"]
_as_hex = lru_cache(maxsize=64)(to_hex)


@dataclass
class Handle:
    panel: Axes
    point: tuple[float, float]
    name: str
    move: Move
    along: str = "xy"
    color: str = "#222222"
    answer: bool = False
    index: int | None = None  # its place in a `Points`
    lift: Move | None = None  # if given, a press anywhere in its panel brings it there, to drag


def handle(
    ax: Axes,
    x: float,
    y: float,
    name: str,
    move: Move,
    along: Along = "xy",
    color: str = "#222",
    *,
    answer: bool = False,
    press: Move | None = None,
) -> None:
    """Put a ring at (x, y) for mouse, touch and arrow keys. Call it in a lab's draw function.

    `move(x, y)` gets the place it is dragged to and returns the settings to change, which are
    rounded and limited as their sliders are. `name` is unique in the lab, and is read aloud.
    A handle whose place is an `answer` goes while the answer is hidden. With `press`, a press
    anywhere in its Axes applies `press(x, y)` and then drags it from there, as with a pen.

    >>> def draw(ax, cut):
    ...     handle(ax, cut, 0.5, "cut", lambda x, y: {"cut": x}, along="x")
    """
    attach(
        ax, Handle(ax, (float(x), float(y)), name, move, along, _as_hex(color), answer, lift=press)
    )
