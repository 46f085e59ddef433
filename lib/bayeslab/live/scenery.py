"""What an Axes shows apart from what is drawn on it, in forms that can be compared and restored."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator

_SIDES: Any = ("left", "center", "right")


def scenery(ax: Axes) -> tuple[Any, ...]:
    """All that the frame, ticks and labels of a lab with `reuse_axes` depend on."""
    titles = tuple(ax.get_title(side) for side in _SIDES)
    shown = ax.get_visible(), ax.axison, ax.get_aspect()
    return shown, titles, _scale(ax.xaxis), _scale(ax.yaxis)


def _scale(axis: Axis) -> tuple[Any, ...]:
    locator = axis.get_major_locator()
    ticks = tuple(locator()) if isinstance(locator, FixedLocator) else ()
    labels = tuple(axis.get_major_formatter().format_ticks(list(ticks))) if ticks else ()
    view = tuple(axis.get_view_interval())
    return view, axis.get_label_text(), axis.get_scale(), axis.get_visible(), ticks, labels


def room_needed(ax: Axes) -> tuple[Any, ...]:
    low, high = sorted(ax.get_ylim())
    ticks = [tick for tick in ax.yaxis.get_majorticklocs() if low <= tick <= high]
    widest = max(map(len, ax.yaxis.get_major_formatter().format_ticks(ticks)), default=0)
    texts = ax.get_title(), ax.get_title("left"), ax.get_xlabel(), ax.get_ylabel()
    return widest, [len(text.splitlines()) for text in texts], ax.get_visible(), ax.axison


def usual_state(ax: Axes) -> dict[str, Any]:
    """Give what nearly every draw function sets, as arguments of `ax.set` that put it back."""
    state: dict[str, Any] = {
        "xlim": ax.get_xlim(),
        "ylim": ax.get_ylim(),
        "xlabel": ax.get_xlabel(),
    }
    state |= {"ylabel": ax.get_ylabel(), "autoscalex_on": ax.get_autoscalex_on()}
    return state | {"autoscaley_on": ax.get_autoscaley_on()}


def unusual_state(ax: Axes) -> Any:
    """Give the other settings that a lab may change. If it does, each frame needs a new figure."""
    if ax.name != "rectilinear":  # made anew in any case
        return ax.name
    texts = [ax.title, ax.xaxis.label, ax.yaxis.label]
    return (
        [ax.axison, ax.get_aspect(), ax.get_facecolor(), ax.figure.get_facecolor()],
        [
            ax.get_title("left"),
            ax.get_title("right"),
            ax.get_visible(),
            ax.get_frame_on(),
            ax.margins(),
            ax.get_box_aspect(),
        ],
        [(text.get_color(), text.get_fontproperties().copy()) for text in texts],
        [
            (s.get_visible(), s.get_edgecolor(), s.get_linewidth(), s.get_bounds())
            for s in ax.spines.values()
        ],
        [_unusual_in(axis) for axis in (ax.xaxis, ax.yaxis)],
    )


def _unusual_in(axis: Axis) -> Any:
    tickers = [(each.locator, each.formatter) for each in (axis.major, axis.minor)]
    looks = [axis.get_tick_params(which=which) for which in ("major", "minor")]
    return axis.get_scale(), axis.get_visible(), axis.get_units(), tickers, looks
