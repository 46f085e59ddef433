"""The kernel's end of the one channel between a widget and its pages (see channel.js).

A page numbers its requests, and each message repeats all that are not yet answered. Each is acted
on once, and every answer is the widget's whole state, so a lost message costs nothing.
"""

import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

import anywidget
import traitlets
from IPython.core.getipython import get_ipython

Message = dict[str, Any]
# JupyterLab may send widget events on a second thread, and matplotlib is not made for two.
LOCK = threading.RLock()
_MOST_PAGES = 32
_LONGEST_QUEUE_MS = 50
_open: WeakValueDictionary[str, "Channel"] = WeakValueDictionary()


def _read(beside: str, *names: str) -> str:
    """Give these files from the folder of the file `beside`, one after another."""
    return "\n".join(Path(beside).with_name(name).read_text(encoding="utf-8") for name in names)


def script(beside: str, *names: str) -> str:
    """Give a module made of what all views share, and of files that between
    them define `render`.
    """
    return f"{_read(__file__, 'dom.js', 'typed.js', 'channel.js')}\n{_read(beside, *names)}"


def stylesheet(beside: str, name: str) -> str:
    return f"{_read(__file__, 'shared.css')}\n{_read(beside, name)}"


class Channel(anywidget.AnyWidget):
    own_id = traitlets.Unicode().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        own_id = uuid4().hex
        super().__init__(model_id=own_id, own_id=own_id, **traits)
        self._answered: dict[str, int] = {}  # the latest request of each page
        self._acting = False
        self._free_at = 0.0  # when the last message was dealt with, by its page's clock
        self.on_msg(lambda _, message, buffers: self._receive(message, buffers))
        if self.comm is not None:
            # A comm's own method fires IPython's `post_execute`, which takes away the pyplot figure
            # of a cell that is still running on the other thread.
            self.comm.handle_msg = self._handle_msg
        _open[own_id] = self
        _never_busy()

    def _act(self, requests: list[Message], buffers: Sequence[Any]) -> None:
        """Change the state as a page asks. The buffers belong to the last request."""
        raise NotImplementedError

    def _state(self, request: Message) -> tuple[Message, list[bytes]]:
        """Give all that a page shows, and anything more that the request wants to read."""
        raise NotImplementedError

    def _receive(self, message: Message, buffers: Sequence[Any] = ()) -> None:
        """`n` numbers its last request. It is `early` if others were still on their way."""
        page, requests, sent = message["page"], message["requests"], message["at"]
        with LOCK:
            waited = max(0, self._free_at - sent) if message["early"] else 0
            if waited > _LONGEST_QUEUE_MS:  # the next message has its requests, and newer ones
                self.send({"passed": [page, message["n"]]})
                return
            started = time.perf_counter()
            latest, self._acting = self._answered.pop(page, 0), True
            try:
                if (new := message["n"] - latest) > 0:
                    self._act(requests[-new:], buffers)
            finally:
                self._acting = False
                recent = [*self._answered.items(), (page, max(latest, message["n"]))]
                self._answered = dict(recent[-_MOST_PAGES:])
                took = self._tell(requests[-1], started)
                self._free_at = sent + waited + took

    def _changed(self) -> None:
        """Let the pages know, unless there is none, or an answer is about to."""
        if self._answered and not self._acting:
            self._tell({})

    def _tell(self, request: Message, started: float | None = None) -> int:
        """Returns the milliseconds since `started`, by which a page paces its messages."""
        state, buffers = self._state(request)
        took = round(1000 * (time.perf_counter() - started)) if started else 0
        self.send(state | {"answered": dict(self._answered), "took": took}, buffers)
        return took

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            self.layout.close()  # ipywidgets keeps every widget alive until it is closed
            super().close()


def _never_busy() -> None:
    """JupyterLab takes longer to flash its "kernel busy" signs than a frame takes to draw."""
    kernel: Any = getattr(get_ipython(), "kernel", None)
    if not hasattr(kernel, "_publish_status") or "_publish_status" in vars(kernel):
        return
    publish = kernel._publish_status

    def publish_unless_ours(status: str, channel: str, *rest: Any, **options: Any) -> None:
        target = kernel.get_parent(channel).get("content", {}).get("comm_id")
        if status != "busy" or target not in _open:
            publish(status, channel, *rest, **options)

    kernel._publish_status = publish_unless_ours
