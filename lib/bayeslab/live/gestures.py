"""From what the hand does in the figure to the settings that it changes. Places are in pixels."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from math import floor, log10
from typing import Any
from zlib import crc32

import numpy as np
from matplotlib.axes import Axes

from bayeslab.live.controls import MOST_POINTS, Point, Points
from bayeslab.live.figure import ReusedFigure
from bayeslab.live.handles import Handle
from bayeslab.live.layers import memory
from bayeslab.live.readout import ImpossibleSetting
from bayeslab.live.settings import ControlPanel

Changes = dict[str, Any]
_NEAR = 8  # pixels. A click so near a point is a click on it, even if the page did not yet show it
_SLOW_MS = 50


class Gestures:
    def __init__(self, figure: ReusedFigure, panel: ControlPanel) -> None:
        self._figure, self._panel = figure, panel
        self.handles: dict[str, Handle] = {}
        self.points: str | None = None  # the setting that a click in the figure changes
        self.cursor = -1  # the point that keys act on until the page can give it the focus
        self._grasp: tuple[Any, Any] = None, None
        self._nudged: tuple[Handle | None, Any] = None, 0  # and how far from where it was drawn
        self._known: list[tuple[Point, int]] = []  # each point with its id

    def find_handles(self, hide_answer: bool) -> None:
        """Take note of the frame that was just drawn."""
        shown = ((k, c) for k, c in self._panel.controls.items() if k not in self._panel.hidden)
        self.points = next((name for name, each in shown if isinstance(each, Points)), None)
        drawn = [each for ax in self._figure.axes for each in memory(ax).handles]
        every = [*self._point_handles(), *drawn]
        self.handles = {each.name: each for each in every if not (hide_answer and each.answer)}

    def places(self) -> list[list[Any]]:
        """A handle that is off the chart waits at its edge, so that it can always be reached."""
        found, ids = [], self._point_ids()
        for ax in dict.fromkeys(each.panel for each in self.handles.values()):
            own = [each for each in self.handles.values() if each.panel is ax]
            true = ax.transData.transform([each.point for each in own])
            shown = np.fmin(np.fmax(true, ax.bbox.p0), ax.bbox.p1)
            off = (np.abs(true - shown) > 1).any(axis=1).tolist()
            for each, place, away in zip(own, shown.round(1).tolist(), off, strict=True):
                pad = np.round(ax.bbox.extents).tolist() if each.lift else None
                point = None if each.index is None else ids[each.index]
                found.append([each.name, *place, each.along, each.color, point, away, pad])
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

    def needs_frame(self, request: dict[str, Any], milliseconds: float) -> bool:
        """Say whether changes that are not yet drawn must be, before this request can act."""
        gesture = request.get("gesture", {})
        kind, target = gesture.get("type"), self.handles.get(gesture.get("name", ""))
        if target and target.lift:  # a pen goes on from where the last frame left it
            return True
        if kind == "nudge":  # drawing each step is more exact, but must not hold up a slow lab
            return milliseconds < _SLOW_MS or not (target is None or target is self._nudged[0])
        return kind in ("click", "edit") or (kind == "drag" and gesture["grasp"] != self._grasp[0])

    def changes(self, gesture: dict[str, Any]) -> Changes:
        target = self._target(gesture)
        if target and target.index is not None:
            self.cursor = target.index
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
                return self._nudge(target, np.array([gesture["dx"], gesture["dy"]]))
            case "click" if target:
                return self._edited(target, gesture["tool"])
            case "click" if self.points and isinstance(gesture["tool"], int):
                if (ax := self._points_panel()).bbox.contains(gesture["x"], gesture["y"]):
                    x, y = ax.transData.inverted().transform((gesture["x"], gesture["y"])).tolist()
                    return self._added((x, y, gesture["tool"]))
            case "edit" if target:
                return self._edited(target, gesture["action"])
            case "edit" if self.points and gesture["action"] == "add" and not self._control().value:
                x, y = self._points_panel().viewLim.get_points().mean(axis=0).tolist()
                return self._added((x, y, 0))
        return {}

    def _target(self, gesture: dict[str, Any]) -> Handle | None:
        """A page names a point by its id, since its number changes when another is removed."""
        if "name" in gesture:
            return self.handles.get(gesture["name"])
        if not (points := self._point_handles()):
            return None
        if "point" in gesture:
            return dict(zip(self._point_ids(), points, strict=True)).get(gesture["point"])
        if gesture["type"] != "click":
            return points[min(self.cursor, len(points) - 1)]
        places = self._points_panel().transData.transform([each.point for each in points])
        distances = np.hypot(*(places - (gesture["x"], gesture["y"])).T)
        return points[distances.argmin()] if distances.min() <= _NEAR else None

    def _nudge(self, target: Handle, step: Any) -> Changes:
        """An arrow key moves as far as it must to change something."""
        start = self._nudged[1] if target is self._nudged[0] else 0
        for reach in (1, 2, 4, 8, 16, 32):
            way = start + reach * step
            if changes := self._panel.reachable(target.move(*_from_start(target)(*way))):
                self._nudged = target, way
                return changes
        return {}

    def _point_ids(self) -> list[int]:
        """A point keeps its id while it is moved or relabelled, and while others come and go."""
        points = self._control().value if self.points else ()
        old, ids = [point for point, _ in self._known], [each for _, each in self._known]
        if len(old) != len(points) or sum(map(tuple.__ne__, old, points)) > 1:
            spare: dict[Point, list[int]] = defaultdict(list)
            staying = set(points)
            taken = {each for point, each in self._known if point in staying}
            for point, each in self._known:
                spare[point].append(each)
            ids = [spare[p].pop(0) if spare[p] else _new_id(p, taken) for p in points]
        self._known = list(zip(points, ids, strict=True))
        return ids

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

    def _edited(self, target: Handle, action: Any) -> Changes:
        if (index := target.index) is None:
            return {}
        control, view = self._control(), self._points_panel().viewLim
        x, y, label = control.value[index]
        match action:
            case "add":
                way = 1 if x < view.intervalx.mean() else -1
                return self._added((x + way * float(view.width) / 25, y, label))
            case "remove":
                return self._with(index, [])
            case "relabel":
                relabelled = (x, y, (label + 1) % len(control._classes))
                return self._with(index, [relabelled], rounded=False)
            case "next" | "previous":
                self.cursor = (index + (1 if action == "next" else -1)) % len(control.value)
        return {}

    def _added(self, point: Point) -> Changes:
        changes, self.cursor = self._with(MOST_POINTS, [point]), -1
        return changes

    def _with(self, index: int, new: list[Point], rounded: bool = True) -> Changes:
        """Give the points with `new` in place of one, or after them all."""
        if rounded:  # to about a pixel, so that the line of Python that reopens the lab stays short
            across, up = (-floor(log10(abs(s) / 500)) for s in self._points_panel().viewLim.size)
            new = [(round(x, across), round(y, up), label) for x, y, label in new]
        points = self._control().value
        if len(points := (*points[:index], *new, *points[index + 1 :])) > MOST_POINTS:
            raise ImpossibleSetting(f"A lab holds at most {MOST_POINTS} points. Remove one first.")
        return {str(self.points): points}


def _new_id(point: Point, taken: set[int]) -> int:
    """It comes from the place, so that a preset's points always get the same ids."""
    made = crc32(repr(point).encode()) % 10**6
    while made in taken:
        made += 1
    taken.add(made)
    return made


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
