"""What an Axes carries from one frame to the next: kept layers, and its scale during a drag."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from matplotlib.artist import Artist
from matplotlib.axes import Axes

Result = TypeVar("Result")


class _Layer(NamedTuple):
    key: tuple[Any, ...]
    artists: list[Artist]
    handles: list[Any]
    result: Any


@dataclass
class Memory:
    """The layers of the last frame wait in `spare` to be claimed again."""

    layers: list[_Layer] = field(default_factory=list)
    spare: list[_Layer] = field(default_factory=list)
    handles: list[Any] = field(default_factory=list)
    held: bool = False  # a hand is on the lab
    top: float | None = None  # of a y axis that follows its curves
    view: Any = None  # of axes that follow their points
    provisional: bool = False  # the picture will change when the hand lets go


def memory(ax: Axes) -> Memory:
    return vars(ax).setdefault("_bayeslab", Memory())


def keep(ax: Axes, draw: Callable[..., Result], *arguments: Any) -> Result:
    """Call `draw(ax, *arguments)`, unless the last frame did: then reuse what it drew.

    `draw` must be a named function that only adds artists, and the arguments must compare with
    `==`: numbers, strings and tuples, or the very same object, but not arrays.

    >>> def backdrop(ax, height):
    ...     ax.axhline(height)
    >>> def draw(ax, height, cut):
    ...     keep(ax, backdrop, height)  # not drawn again while only `cut` changes
    ...     ax.axvline(cut)
    """
    own, children = memory(ax), artists_of(ax)
    key = draw, own.top, own.view, *arguments
    layer = next((layer for layer in own.spare if layer.key == key), None)
    if layer is None:
        artists, handles = len(children), len(own.handles)
        result = draw(ax, *arguments)
        layer = _Layer(key, children[artists:], own.handles[handles:], result)
    else:
        own.spare = [other for other in own.spare if other is not layer]
        children.extend(layer.artists)
        own.handles += layer.handles
    own.layers.append(layer)
    return layer.result


def attach(ax: Axes, handle: Any) -> None:
    memory(ax).handles.append(handle)


def steady_top(ax: Axes, wanted: float) -> float:
    """Give the top for a y axis: `wanted`, but under a hand it holds still, or doubles if it must.

    >>> def draw(ax, height):
    ...     ax.set_ylim(0, steady_top(ax, 1.2 * height))
    """
    own = memory(ax)
    top = own.top if own.held and own.top else wanted
    while top < 0.85 * wanted:
        top *= 2
    own.top = top
    own.provisional |= top != wanted
    return top


def steady_view(ax: Axes, wanted: Any) -> Any:
    """Give the limits for axes that follow their contents: `wanted`, but still under a hand.

    `wanted` must compare with `==`, so use tuples.

    >>> def draw(ax, mean):
    ...     ax.set_xlim(steady_view(ax, (mean - 3, mean + 3)))
    """
    own = memory(ax)
    own.view = own.view if own.held and own.view else wanted
    own.provisional |= own.view != wanted
    return own.view


def is_dragged(ax: Axes) -> bool:
    """Say whether a hand is on the lab. If so, it is drawn again when the hand lets go.

    >>> def draw(ax, mean):
    ...     points = 50 if is_dragged(ax) else 500  # coarse, but quick
    """
    own = memory(ax)
    own.provisional |= own.held
    return own.held


def artists_of(ax: Axes) -> list[Artist]:
    """Give the Axes' own list of what was drawn on it. matplotlib offers only filtered copies."""
    return vars(ax)["_children"]


def start_frame(ax: Axes, held: bool) -> None:
    """Empty the Axes far faster than `clear`, which rebuilds ticks and spines."""
    own = memory(ax)
    own.spare, own.layers, own.handles, own.held = own.layers, [], [], held
    own.provisional = False
    artists_of(ax).clear()
    ax.containers.clear()
    ax.legend_ = None
    ax.set_prop_cycle(None)
    if ax.get_autoscalex_on() or ax.get_autoscaley_on():
        ax.relim()


def kept_artists(ax: Axes) -> set[Artist]:
    return {artist for layer in memory(ax).layers for artist in layer.artists}
