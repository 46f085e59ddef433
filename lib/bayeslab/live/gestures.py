"""From what the hand does in the figure to the settings that it changes. Places are in pixels."""

from collections.abc import Callable
from contextlib import suppress
from math import floor, log10
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayeslab.live.controls import MOST_POINTS, Point, Points
from bayeslab.live.figure import ReusedFigure
from bayeslab.live.handles import Handle
from bayeslab.live.layers import memory
from bayeslab.live.readout import ImpossibleSetting
from bayeslab.live.settings import ControlPanel

Changes = dict[str, Any]


class Gestures:
    def __init__(self, figure: ReusedFigure, panel: ControlPanel) -> None:
        self._figure, self._panel = figure, panel
        self.handles: dict[str, Handle] = {}
        self.points: str | None = None  # the setting that a click in the figure changes
        self._grasp: tuple[Any, Any] = None, None

    def find_handles(self, hide_answer: bool) -> None:
        """Take note of the frame that was just drawn."""
        shown = ((k, c) for k, c in self._panel.controls.items() if k not in self._panel.hidden)
        self.points = next((name for name, each in shown if isinstance(each, Points)), None)
        drawn = [each for ax in self._figure.axes for each in memory(ax).handles]
        every = [*self._point_handles(), *drawn]
        self.handles = {each.name: each for each in every if not (hide_answer and each.answer)}

    def places(self) -> list[list[Any]]:
        """A handle that is off the chart waits at its edge, so that it can always be reached."""
        found = []
        for ax in dict.fromkeys(each.panel for each in self.handles.values()):
            own = [each for each in self.handles.values() if each.panel is ax]
            true = ax.transData.transform([each.point for each in own])
            shown = np.fmin(np.fmax(true, ax.bbox.p0), ax.bbox.p1)
            off = (np.abs(true - shown) > 1).any(axis=1).tolist()
            for each, place, away in zip(own, shown.round(1).tolist(), off, strict=True):
                pad = np.round(ax.bbox.extents).tolist() if each.lift else None
                found.append([each.name, *place, each.along, each.color, each.index, away, pad])
        return found

    def travel(self) -> dict[str, Any]:
        """Give, for each handle, its true place, the pixels in one unit, and what it moves."""
        found, names = {}, list(self._panel.controls)
        for name, each in self.handles.items():
            if each.index is None:
                ax = each.panel
                place, scale = (
                    ax.transScale.transform(each.point),
                    (ax.transLimits + ax.transAxes).get_matrix().diagonal()[:2],
                )
                with suppress(Exception), np.errstate(all="ignore"):  # then it moves nothing
                    further = ax.transScale.inverted().transform(place + 5 / scale).tolist()
                    moves = [names.index(setting) for setting in each.move(*further)]
                    found[name] = [*(float(f"{v:.5g}") for v in (*place, *scale)), moves]
        return found

    def changes(self, gesture: dict[str, Any]) -> Changes:
        target = self.handles.get(gesture.get("name", ""))
        match gesture["type"]:
            case "drag" if target:
                if self._grasp[0] != gesture["grasp"]:
                    self._grasp = gesture["grasp"], _from_start(target)
                moved = target.move(*self._grasp[1](gesture["dx"], gesture["dy"]))
                return self._panel.reachable(moved)
            case "lift" if target and target.lift:
                to_data = target.panel.transData.inverted()
                x, y = to_data.transform((gesture["x"], gesture["y"])).tolist()
                return self._panel.reachable(target.lift(x, y))
            case "nudge" if target:
                # An arrow key moves as far as it must to change something.
                for reach in (1, 2, 4, 8, 16, 32):
                    place = _from_start(target)(reach * gesture["dx"], reach * gesture["dy"])
                    if changes := self._panel.reachable(target.move(*place)):
                        return changes
            case "click" if self.points and isinstance(gesture["tool"], int):
                if (ax := self._points_panel()).bbox.contains(gesture["x"], gesture["y"]):
                    x, y = ax.transData.inverted().transform((gesture["x"], gesture["y"])).tolist()
                    return self._with(MOST_POINTS, [(x, y, gesture["tool"])])
            case "edit" if self.points and "name" not in gesture:
                return self._edited(len(self._control().value) - 1, gesture["action"])
            case "edit" if target and target.index is not None:
                return self._edited(target.index, gesture["action"])
        return {}

    def _control(self) -> Points:
        return self._panel.controls[str(self.points)]

    def _points_panel(self) -> Axes:
        return self._figure.panel(self._control()._panel)

    def _point_handles(self) -> list[Handle]:
        if self.points is None:
            return []
        control, ax = self._control(), self._points_panel()
        along = "x" if control._on_line else "xy"

        def handle_of(i: int, place: Any) -> Handle:
            def move(x: float, y: float) -> Changes:
                return self._with(i, [(x, y, control.value[i][2])])

            return Handle(ax, tuple(place), f"point {i + 1}", move, along, index=i)

        return [handle_of(i, place) for i, place in enumerate(control._places(control.value))]

    def _edited(self, index: int, action: Any) -> Changes:
        control, view = self._control(), self._points_panel().viewLim
        middle_x, middle_y = view.get_points().mean(axis=0).tolist()
        if index < 0:
            return self._with(0, [(middle_x, middle_y, 0)]) if action == "add" else {}
        x, y, label = control.value[index]
        if action == "add":
            beside = x + float(view.width) / 25 * (1 if x < middle_x else -1)
            return self._with(MOST_POINTS, [(beside, y, label)])
        relabelled = [(x, y, (label + 1) % len(control._classes))]
        edits = {"remove": [], "relabel": relabelled}
        return self._with(index, edits[action], rounded=False) if action in edits else {}

    def _with(self, index: int, new: list[Point], rounded: bool = True) -> Changes:
        """Give the points with `new` in place of one, or after them all."""
        if rounded:  # to about a pixel, so that the line of Python that reopens the lab stays short
            across, up = (-floor(log10(abs(s) / 500)) for s in self._points_panel().viewLim.size)
            new = [(round(x, across), round(y, up), label) for x, y, label in new]
        points = self._control().value
        if len(points := (*points[:index], *new, *points[index + 1 :])) > MOST_POINTS:
            raise ImpossibleSetting(f"A lab holds at most {MOST_POINTS} points. Remove one first.")
        return {str(self.points): points}


def _from_start(target: Handle) -> Callable[[float, float], list[float]]:
    """Give from a move in pixels to a place in the data, by the handle's true
    place and scale now.
    """
    ax = target.panel
    frozen: Any = ax.transData.frozen()
    start, to_data = ax.transData.transform(target.point), frozen.inverted()
    low, high = np.fmin(ax.bbox.p0, start), np.fmax(ax.bbox.p1, start)
    if memory(ax).top:
        high[1] = np.inf  # this axis makes room

    def place(dx: float, dy: float) -> list[float]:
        moved = np.add(start, (dx * ("x" in target.along), dy * ("y" in target.along)))
        return to_data.transform(np.clip(moved, low, high)).tolist()

    return place
