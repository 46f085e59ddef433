"""A lab's frames for many settings, which app/export/replay.js plays with no kernel."""

import gzip
import json
import time
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from math import prod
from typing import Any

import numpy as np

from bayeslab.live.controls import Stepper, describe, snapped
from bayeslab.live.recorder import Stroke
from bayeslab.live.settings import ControlPanel

Settings = dict[str, Any]
# It draws the controls as they stand: their description, the strokes, and those with no answer.
Photograph = Callable[[], tuple[dict[str, Any], list[Stroke], list[Stroke]]]
_MOST_FRAMES, _MOST_STOPS, _FEWEST_STOPS, _MOST_STEPS = 420, 31, 4, 61
_OVERRUN = 3
_MOST_BYTES = 1_400_000  # few labs come near it, so most chapters stay under 10 MB


class Recording:
    """It sweeps each slider from each preset, or the whole grid if it is small,
    in about `seconds` and `_MOST_BYTES`.
    """

    def __init__(self, panel: ControlPanel, photograph: Photograph, seconds: float) -> None:
        self._panel, self._photograph = panel, photograph
        self._frames: dict[str, dict[str, Any]] = {}
        self._strokes: dict[Stroke, int] = {}
        with self._panel.trying({}):
            self._record(panel.values(), seconds)

    def packed(self, head: dict[str, Any]) -> str:
        """Pack, with gzip and base64, a line of JSON, then the strokes' shapes, each just once."""
        shapes: dict[bytes, int] = {}
        strokes = []
        for stroke in self._strokes:
            own = (stroke.clip_shape, stroke.shape, stroke.extra)
            numbers = [shapes.setdefault(shape, len(shapes)) for shape in own]
            strokes.append([stroke.kind, stroke.style, stroke.clip_box, *numbers])
        head = head | {"presets": self._presets, "lengths": [len(shape) for shape in shapes]}
        head |= {"frames": list(self._frames.values()), "strokes": strokes}
        line = json.dumps(head, separators=(",", ":"), default=float).encode()
        return b64encode(gzip.compress(line + b"\n" + _as_steps(shapes), 6, mtime=0)).decode()

    def _record(self, opening: Settings, seconds: float) -> None:
        started, presets = time.process_time(), self._panel.presets
        self._frame(opening, None)
        self._presets = {
            name: self._frame(self._panel.defaults | {**own}, None) for name, own in presets.items()
        }
        bases = [
            (self._panel.defaults | {**own}, self._presets[name]) for name, own in presets.items()
        ]
        if 0 not in self._presets.values():
            bases.append((opening, 0))
        lines = [line for base in bases for line in self._lines(*base, set())]
        # What a frame costs shows only when a slider moves: a preset may have been cached.
        first_frames, first_bytes = len(self._frames), len(self.packed({}))
        for base, name, home in lines[:: 1 + len(lines) // 6]:
            self._frame(base | {name: self._stops(base, name, _FEWEST_STOPS)[-1]}, home)
        cost = (time.process_time() - started) / len(self._frames)
        weight = (len(self.packed({})) - first_bytes) / max(len(self._frames) - first_frames, 1)
        fitting = first_frames + (_MOST_BYTES - first_bytes) / max(weight, 1)
        affordable = min(seconds / cost, fitting, _MOST_FRAMES)
        count = int(np.clip(affordable / max(len(lines), 1), _FEWEST_STOPS, _MOST_STOPS))
        for base, name, home in lines:
            is_late = time.process_time() - started > _OVERRUN * seconds
            if base != opening and (is_late or len(self._frames) > fitting):
                continue  # a move from that preset then goes back to the opening's sweeps
            for value in self._stops(base, name, count):
                self._frame(base | {name: value}, home)
        axes = {
            name: self._stops(opening, name, count) for base, name, _ in lines if base == opening
        }
        if prod(map(len, axes.values())) <= affordable - len(self._frames):
            for values in product(*axes.values()):
                self._frame(opening | dict(zip(axes, values, strict=True)), 0)

    def _lines(
        self, base: Settings, home: int, seen: set[str]
    ) -> Iterator[tuple[Settings, str, int]]:
        """Give each control on show, and those that a value of a switch among them brings out."""
        self._panel.assign(base, clamp=True)
        looks = dict(self._panel.looks())
        fresh = [
            n
            for n, look in looks.items()
            if n not in seen and look["kind"] in ("slider", "stepper", "choice", "toggle")
        ]
        for name in fresh:
            yield base, name, home
        seen |= set(fresh)
        for name in fresh:
            for value in self._stops(base, name, 8) if looks[name].get("whole", True) else []:
                self._panel.assign(base | {name: value}, clamp=True)
                if set(dict(self._panel.looks())) - seen - set(looks):
                    shown = self._panel.values()
                    yield from self._lines(shown, self._frame(shown, home), seen)

    def _stops(self, base: Settings, name: str, count: int) -> list[Any]:
        self._panel.assign(base, clamp=True)
        control = self._panel.controls[name]
        look = describe(control)
        if look["kind"] in ("choice", "toggle"):
            return list(getattr(control, "_options_values", [False, True]))[:_MOST_STOPS]
        space: Any = np.geomspace if look["base"] else np.linspace
        count = _MOST_STEPS if isinstance(control, Stepper) else count
        places = space(*(look["track"] or (look["min"], look["max"])), count).tolist()
        return sorted({snapped(control, place) for place in places})

    def _frame(self, settings: Settings, home: int | None) -> int:
        """Record a frame, and give its number. `home` is the frame to go back to when a move leaves
        what was recorded.
        """
        self._panel.assign(settings, clamp=True)
        if (key := repr(self._panel.values())) not in self._frames:
            (frame, strokes, veiled), number = self._photograph(), len(self._frames)
            frame |= {"number": number, "home": number if home is None else home}
            frame["order"], frame["veiled"]["order"] = map(self._numbered, (strokes, veiled))
            self._frames[key] = frame
        return int(self._frames[key]["number"])

    def _numbered(self, strokes: list[Stroke]) -> list[int]:
        return [self._strokes.setdefault(stroke, len(self._strokes)) for stroke in strokes]


def _as_steps(shapes: Iterable[bytes]) -> bytes:
    """A point has four bytes. Give all the first ones, then all the second, and so on, each as the
    step from the one before. Steps along a curve are alike, so they compress several times better.
    """
    joined = b"".join(shape + bytes(-len(shape) % 4) for shape in shapes)
    by_place = np.frombuffer(joined, np.uint8).reshape(-1, 4).T.ravel()
    return np.diff(by_place, prepend=np.uint8(0)).tobytes()
