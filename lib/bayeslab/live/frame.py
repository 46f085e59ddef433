"""One call of a lab's draw function, and all that came of it."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from bayeslab.live.definition import Definition
from bayeslab.live.figure import ReusedFigure
from bayeslab.live.gestures import Gestures
from bayeslab.live.layers import memory
from bayeslab.live.readout import ImpossibleSetting, Readout
from bayeslab.live.recorder import Stroke
from bayeslab.live.styling import course_style


@dataclass
class Frame:
    readout: Readout = field(default_factory=Readout)
    message: str = ""
    failure: BaseException | None = None
    strokes: list[Stroke] = field(default_factory=list)
    handles: list[list[Any]] = field(default_factory=list)
    clickable: bool = False
    scales: str = ""  # of the axes that follow their contents
    provisional: bool = False  # it will change when the hand lets go
    milliseconds: float = 0.0
    edition: int = 0


def draw_frame(
    lab: Definition,
    figure: ReusedFigure,
    gestures: Gestures,
    settings: Mapping[str, Any],
    hide: bool,
    held: bool,
) -> Frame:
    """Leave the figure and the gestures at these settings. What is raised is in `failure`."""
    frame, started, gestures.handles = Frame(), time.perf_counter(), {}
    try:
        with course_style():
            try:
                arranged = [lab.arrangement(settings)] if lab.arrangement else []
                result = lab.draw(figure.start_frame(held, *arranged), **settings)
                result = Readout(result) if isinstance(result, Mapping) else result
                frame.readout = result if isinstance(result, Readout) else Readout()
            except ImpossibleSetting as reason:
                frame.message = str(reason)
            frame.strokes = figure.record(hide)
            gestures.find_handles(hide)
            frame.handles, frame.clickable = gestures.places(), gestures.points is not None
            memories = [memory(ax) for ax in figure.axes]
            frame.scales = repr([(each.top, each.view) for each in memories])
            frame.provisional = any(each.provisional for each in memories)
    except BaseException as error:
        frame.failure, frame.message = error, plainly(error)
    frame.milliseconds = 1000 * (time.perf_counter() - started)
    return frame


def plainly(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "This was interrupted. Move any control to go on."
    return f"This setting could not be drawn: {error} ({type(error).__name__})"
