"""The course's matplotlib style, for the thread that draws a lab and for no other."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl

from bayeslab.live.channel import LOCK
from bayeslab.plots.style import RC

_STYLE = dict(mpl.RcParams(RC))


class _Drawing(threading.local):
    overridden: dict[str, Any] | None = None  # the reader's own values, while a lab draws


class _PerThread(mpl.RcParams):
    def __getitem__(self, key: Any) -> Any:
        value, theirs = super().__getitem__(key), _drawing.overridden
        # A value that the draw function has set itself, as with `rc_context`, stands.
        return _STYLE[key] if theirs and key in theirs and theirs[key] is value else value


_drawing = _Drawing()
mpl.rcParams.__class__ = _PerThread


@contextmanager
def course_style() -> Iterator[None]:
    with LOCK:
        before = _drawing.overridden
        _drawing.overridden = {key: mpl.rcParams._get(key) for key in _STYLE}
        try:
            yield
        finally:
            _drawing.overridden = before
