"""One open copy of a lab: settings → draw → frame (see view.js)."""

import os
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import traitlets

from bayeslab._saving import LAB_OUTPUT, RECORD_FOR, RECORDING
from bayeslab.live.cells import close_on_rerun
from bayeslab.live.channel import LOCK, Channel, Message, script, stylesheet
from bayeslab.live.controls import Points
from bayeslab.live.definition import Definition
from bayeslab.live.figure import ReusedFigure
from bayeslab.live.frame import Frame, draw_frame, plainly
from bayeslab.live.gestures import Gestures
from bayeslab.live.readout import ImpossibleSetting, Readout, as_json, as_text, is_pending, settled
from bayeslab.live.recorder import Stroke, StrokeLog
from bayeslab.live.recording import Recording
from bayeslab.live.settings import ControlPanel
from bayeslab.live.styling import course_style
from bayeslab.plots import style

SCRIPTS = ["strokes", "paint", "handles", "controls", "readout", "room", "ahead", "view"]
_STILL = "A still picture. To use the lab, choose Run All in Jupyter."


# Given a set to add its imports to: the function that reopens a lab, and its first arguments.
Opening = Callable[[set[str]], tuple[str, list[str]]]


class Host(NamedTuple):
    """This is what a larger widget that holds a lab wants to hear of."""

    moved: Callable[[], None]  # called after each frame
    rested: Callable[[], None]  # called once the hand has come to rest
    tables: Callable[[], list[Message]]  # its own results for the settings, which an export shows


class LiveLab(Channel):
    """This is what calling a lab returns. Show it as the last line of a cell."""

    _esm = script(__file__, *(f"{name}.js" for name in SCRIPTS))
    _css = stylesheet(__file__, "lab.css")
    _ipython_display_ = None  # that of ipywidgets 7 would leave out the still picture
    about = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        lab: Definition,
        settings: Mapping[str, Any],
        hide_answer: bool,
        host: Host | None = None,
        opening: Opening | None = None,
    ) -> None:
        self._lab, self._hide_answer, self._host = lab, hide_answer, None
        self._frame = self._last_drawn = Frame()  # what is shown, and what was drawn last
        self._reopening, self._refusal = opening, ""
        self._number, self._pending = 0, False
        self._edition = 0  # of the code that draws it
        self._log, self._panel = StrokeLog(), ControlPanel(lab, self.set)
        about = {"title": lab.title, "description": lab.description, "size": lab.size}
        super().__init__(
            about=about | {"presets": [*lab.presets], "settings": [*self._panel.controls]}
        )
        try:
            self._figure = ReusedFigure(lab.size, lab.panels, lab.reuse_axes)
            self._gestures = Gestures(self._figure, self._panel)
            self.set(**settings)
        except Exception:
            self.close()
            raise
        self._opening, self._host = self.settings, host
        close_on_rerun(self.close)

    @property
    def settings(self) -> dict[str, Any]:
        """Give the value of every control, by name."""
        with LOCK:  # another thread may be trying out other values
            return self._panel.values()

    @property
    def numbers(self) -> dict[str, str]:
        """Give the numbers beside the figure, as they are shown."""
        return dict(as_json(settled(Readout(self._frame.readout.numbers)))["numbers"])

    def set(self, **settings: Any) -> None:
        """Move these controls, and redraw once. If one value is refused, nothing changes."""
        self._require_open()
        with LOCK:
            self._panel.assign(settings)
            self._redraw()

    def code(self) -> str:
        """Give one line of Python that reopens the lab as it is now."""
        return self._code(self._hide_answer)

    def _code(self, hide_answer: bool) -> str:
        settings, usual = self.settings, self._panel.defaults
        changed = {name: v for name, v in settings.items() if v != usual[name]}
        changed |= {
            k: settings[k] for k, v in self._lab.implied_by(changed).items() if settings[k] != v
        }
        changed |= {k: each.as_given() for k, each in self._points().items() if k in changed}
        arguments, imports = [f"{name}={v!r}" for name, v in changed.items()], set[str]()
        name, first = self._reopening(imports) if self._reopening else (self._lab.draw.__name__, [])
        if not first and arguments and (preset := self._panel.active_preset()) is not None:
            arguments = [repr(preset)]
        if hide_answer:
            arguments.append("hide_answer=True")
        call = f"{name}({', '.join(first + arguments)})"
        if not self._lab.is_in_labs:
            return call
        return "; ".join([*sorted(imports), "from bayeslab import labs", f"labs.{call}"])

    def picture(self, kind: str = "png") -> bytes:
        """Give the figure as the contents of a "png", "svg" or "pdf" file, without its handles."""
        if kind not in ("png", "svg", "pdf"):
            raise ValueError(f"kind must be 'png', 'svg' or 'pdf', not {kind!r}")
        self._require_open()
        return self._still(kind, 3, self._frame.message, self._hide_answer)

    def close(self) -> None:
        """Free the lab's widgets. Running its cell again does this by itself."""
        if getattr(self, "comm", None) is not None:
            super().close()
            self._panel.close()
            # IPython's `Out` keeps a closed lab for good, so it must keep no figure.
            self._frame = Frame(self._frame.readout, self._frame.message)
            for heavy in ("_figure", "_gestures", "_last_drawn", "_log"):
                self.__dict__.pop(heavy, None)

    def _forget_frames(self) -> None:
        """Have the pages drop their kept frames, since the code that drew them may have changed."""
        with LOCK:
            self._edition += 1
            self._changed()

    def _still(self, kind: str, scale: float, note: str, hide_answer: bool) -> bytes:
        with course_style():
            self._restore_figure()
            return self._figure.picture(kind, scale, hide_answer, note)

    def _require_open(self) -> None:
        if self.comm is None:
            raise ValueError("this lab was closed, or its cell was run again; open a new one")

    def _draw(self, hide_answer: bool, held: bool = False) -> Frame:
        parts = self._lab, self._figure, self._gestures
        labels = next((each.labels for each in self._points().values()), [])
        with style.coloured_as(labels):
            self._last_drawn = draw_frame(*parts, self.settings, hide_answer, held)
        self._last_drawn.edition = self._edition
        return self._last_drawn

    def _points(self) -> dict[str, Points]:
        return {k: each for k, each in self._panel.controls.items() if isinstance(each, Points)}

    def _restore_figure(self) -> None:
        """Put the figure and its handles back as they are shown, after a frame drawn ahead."""
        if self._last_drawn is not self._frame:
            self._draw(self._hide_answer)
            self._last_drawn = self._frame

    def _redraw(self, held: bool = False) -> None:
        self._frame, self._refusal = self._draw(self._hide_answer, held), ""
        slow = is_pending(self._frame.readout) and not self._hide_answer
        self._number, self._pending = self._number + 1, bool(self._host) or slow
        self._changed()
        if self._host:
            self._host.moved()
        if self._frame.failure:
            raise self._frame.failure

    def _receive(self, message: Message, buffers: Sequence[Any] = ()) -> None:
        if "ahead" in message:
            self._send_ahead(message["ahead"])
        else:
            super()._receive(message, buffers)

    def _send_ahead(self, asked: Message) -> None:
        """Send the frame that these changes would bring, without making them."""
        with LOCK, self._panel.trying(self._panel.from_page(asked)):
            if not (frame := self._draw(self._hide_answer)).failure:  # told if it is asked for
                news, blob = self._news(frame, whole=False)
                self.send(news | {"ahead": True, "answered": {}}, [blob])

    def _act(self, requests: list[Message], buffers: Sequence[Any]) -> None:
        """Make every change, and draw once. A request that fails does not stop the next."""
        held, rested = bool(requests[-1].get("held")), requests[-1].get("rested")
        errors: list[BaseException] = []
        is_undrawn = False
        for request in requests:
            with _noting(errors):
                if is_undrawn and self._gestures.needs_frame(request, self._frame.milliseconds):
                    self._frame = self._draw(self._hide_answer, held)
                is_undrawn |= self._change(request, held)
        with _noting(errors):
            if is_undrawn or (rested and not held and self._frame.provisional):
                self._redraw(held)
            if rested and self._pending:
                self._pending = False
                if not self._hide_answer:
                    self._frame.readout = settled(self._frame.readout)
                if self._host:
                    self._host.rested()
        for error in errors:
            if not isinstance(error, ImpossibleSetting):
                self._refusal = plainly(error)  # or it would reach only the Log Console
                raise error
            self._refusal = str(error)

    def _change(self, request: Message, held: bool) -> bool:
        """Set the controls as one request asks, and say whether there is anything to draw."""
        asked, gesture = request.get("set", {}), request.get("gesture", {})
        self._hide_answer = asked.get("hide_answer", self._hide_answer)
        changes = self._panel.from_page(asked)
        if held and self._last_drawn.scales != self._frame.scales:
            self._restore_figure()  # those are the scales to hold
        if gesture.get("type") == "preset":
            preset = self._lab.presets.get(gesture["name"], self._opening)
            changes = self._panel.defaults | dict(preset)
        elif gesture:
            self._restore_figure()
            changes = self._gestures.changes(gesture)
        self._panel.assign(changes, clamp=True)
        return bool(asked or changes)

    def _described(self, frame: Frame, hide_answer: bool) -> Message:
        """Describe all but its strokes. The controls must stand as they did when it was drawn."""
        return {
            "values": self._panel.for_page(),
            "controls": self._panel.looks(),
            "preset": self._panel.active_preset(),
            "code": self._code(hide_answer),
            "handles": frame.handles,
            "clickable": frame.clickable,
            "readout": as_json(frame.readout, hide_answer),
            "message": frame.message,
        }

    def _news(self, frame: Frame, whole: bool) -> tuple[Message, bytes]:
        news, blob = self._log.changes(frame.strokes, whole)
        news |= self._described(frame, self._hide_answer)
        news |= {"hidden": self._hide_answer, "scales": frame.scales}
        news |= {"edition": self._edition, "outdated": frame.edition != self._edition}
        repeatable = self._lab.repeatable and not (frame.provisional or frame.failure)
        # The first frame also builds the figure, so its time says nothing about the next.
        cost = 0 if frame is self._frame and self._number == 1 else round(frame.milliseconds)
        return news | {"repeatable": repeatable, "cost": cost}, blob

    def _state(self, request: Message) -> tuple[Message, list[bytes]]:
        news, blob = self._news(self._frame, request.get("whole", False))
        news |= {"number": self._number, "pending": self._pending}
        news |= {"provisional": self._frame.provisional, "cursor": self._gestures.cursor}
        if self._refusal:
            news |= {"message": self._refusal, "repeatable": False}
        if kind := request.get("download"):
            return news | {"file": f"{self._lab.draw.__name__}.{kind}"}, [blob, self.picture(kind)]
        return news, [blob]

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Give the widget, and a still picture for where there is no kernel."""
        if seconds := os.environ.get(RECORD_FOR):
            return {RECORDING: self._for_export(float(seconds))}, {}
        png = self._still("png", 1.5, f"{self._frame.message}\n{_STILL}".strip(), self._hide_answer)
        bundle, for_colab = super()._repr_mimebundle_(**options) or ({}, {})
        bundle |= {"text/plain": repr(self), "image/png": b64encode(png).decode()}
        still = {"width": self._lab.size[0], "alt": self._lab.description}
        return bundle, for_colab | {LAB_OUTPUT: True, "image/png": still}

    def _for_export(self, seconds: float) -> Message:
        stills = {
            name: b64encode(self._still("png", 1.5, self._frame.message, hide)).decode()
            for name, hide in [("shown", False), ("veiled", True)]
        }
        said = as_json(settled(self._frame.readout))
        tables = [
            {"title": "", "head": [], "body": said["numbers"]},
            *filter(None, [said["table"]]),
            *self._host_tables(),
        ]
        head = {"about": self.about, "hidden": self._hide_answer}
        frames = Recording(self._panel, self._photograph, seconds).packed(head) if seconds else ""
        shown = {"tables": tables, "caption": said["caption"], "hidden": self._hide_answer}
        return self.about | stills | shown | {"frames": frames}

    def _host_tables(self) -> list[Message]:
        return self._host.tables() if self._host else []

    def _photograph(self) -> tuple[Message, list[Stroke], list[Stroke]]:
        """Draw one frame of a recording, with its answer and without."""
        drawn = self._draw(hide_answer=False)
        with suppress(Exception):  # it stays pending, as in the live lab
            drawn.readout = settled(drawn.readout)
        with course_style():
            veiled = self._figure.record(True) if drawn.strokes else []
        answers = {name for name, each in self._gestures.handles.items() if each.answer}
        frame = self._described(drawn, False) | {"travel": self._gestures.travel()}
        frame["tables"] = self._host_tables()
        frame["veiled"] = {
            "readout": as_json(drawn.readout, hidden=True),
            "handles": [each for each in drawn.handles if each[0] not in answers],
            "code": self._code(hide_answer=True),
        }
        return frame, drawn.strokes, veiled

    def __repr__(self) -> str:
        said = "" if self._hide_answer else self._frame.message or as_text(self._frame.readout)
        return f"Lab: {self._lab.title}\n{said}".strip()


@contextmanager
def _noting(errors: list[BaseException]) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        errors.append(error)
