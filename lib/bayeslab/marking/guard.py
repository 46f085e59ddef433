"""Running the reader's code, which may fail in any way, never stop, or never stop printing."""

import ctypes
import io
import sys
import sysconfig
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, TextIO, TypeVar

Result = TypeVar("Result")
SECONDS = 5.0  # of processor time, for one call
_MOST_LINES, _MOST_LETTERS = 10, 1000
LIBRARIES = (
    *{sysconfig.get_path(name) for name in ("stdlib", "purelib")},
    str(Path(__file__).parents[1]),
    "<frozen",
)
_inside = threading.local()


class Failed(Exception):
    """The message is in words for the reader. `__cause__` is what was raised, if anything."""


class _OutOfTime(BaseException):
    """This is not an Exception, which the reader's own loop might catch."""


def guarded(function: Callable[..., Result], *arguments: Any, strict: bool = False) -> Result:
    """Call it, with a limit on its time and its output. If `strict`, an overflow is a failure."""
    if getattr(_inside, "call", False):
        return function(*arguments)
    try:
        _inside.call = True
        # A model's own warnings, such as a perceptron's, would repeat on every frame.
        with limited_output(), warnings.catch_warnings(record=True, action="once"):
            if strict:
                warnings.simplefilter("error", RuntimeWarning)
            return _WATCHDOG.run(function, arguments)
    except _OutOfTime:
        raise Failed(
            f"it was still running after {SECONDS:g} s. Look for a loop that never ends."
        ) from None
    except Failed:
        raise
    except (Exception, SystemExit) as error:
        own = [
            f.line
            for f in traceback.extract_tb(error.__traceback__)
            if not f.filename.startswith(LIBRARIES)
        ]
        where = f", in the line `{own[-1]}`" if own and own[-1] else ""
        said = str(error).partition("\n")[0][:200].rstrip(".")
        raise Failed(f"it failed with {type(error).__name__}: {said}{where}.") from error
    finally:
        _inside.call = False


class _Watchdog:
    """It interrupts a call from another thread, as Ctrl-C would.

    A trace function cannot: it never sees `while True: pass`, and one bare `except` removes it.
    One thread watches every call, since starting a thread takes longer than most calls do.
    """

    def __init__(self) -> None:
        self._deadlines: dict[int, tuple[float, float]] = {}  # by thread: processor and clock time
        self._is_needed, self._thread = threading.Event(), threading.Thread()

    def run(self, function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
        caller = threading.get_ident()
        if not self._thread.is_alive():
            self._thread = threading.Thread(target=self._watch, daemon=True)
            self._thread.start()
        self._deadlines[caller] = time.process_time() + SECONDS, time.monotonic() + 12 * SECONDS
        try:
            self._is_needed.set()
            return function(*arguments)
        finally:
            del self._deadlines[caller]  # nothing can interrupt this one statement

    def _watch(self) -> None:
        interrupt, pause = ctypes.pythonapi.PyThreadState_SetAsyncExc, 0.1
        while self._is_needed.wait():
            time.sleep(pause)
            self._is_needed.clear()
            pause = 0.1
            for caller, deadline in self._deadlines.copy().items():
                self._is_needed.set()
                is_late = time.process_time() > deadline[0] or time.monotonic() > deadline[1]
                target, exception = ctypes.c_ulong(caller), ctypes.py_object(_OutOfTime)
                if is_late and caller in self._deadlines and self._deadlines[caller] is deadline:
                    interrupt(target, exception)
                    pause = 0.01  # the reader's loop may catch it, many times


_WATCHDOG = _Watchdog()


@contextmanager
def limited_output() -> Iterator[None]:
    """Let the first few lines or displays through, and drop the rest."""
    if getattr(_inside, "limited", False):
        yield
        return
    allowance = _Allowance()
    with ExitStack() as undo:
        _inside.limited = True
        undo.callback(setattr, _inside, "limited", False)
        undo.enter_context(redirect_stdout(_Limited(sys.stdout, allowance)))
        undo.enter_context(redirect_stderr(_Limited(sys.stderr, allowance)))
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        if hasattr(displays := getattr(shell, "display_pub", None), "register_hook"):
            displays.register_hook(allowance.display)  # type: ignore[union-attr]
            undo.callback(displays.unregister_hook, allowance.display)  # type: ignore[union-attr]
        yield
    if allowance.exceeded:
        print("[The rest of what your code printed is left out.]")


class _Allowance:
    def __init__(self) -> None:
        self._lines, self._letters, self.exceeded = _MOST_LINES, _MOST_LETTERS, False

    def text(self, text: str) -> str:
        """Return as much of the text as may still be printed."""
        if self.exceeded:
            return ""
        kept = "".join(text[: self._letters].splitlines(keepends=True)[: self._lines])
        self._lines, self._letters = self._lines - kept.count("\n"), self._letters - len(kept)
        self.exceeded = kept != text
        return kept + "\n" if self.exceeded and self._lines else kept

    def display(self, message: Any) -> Any:
        return message if self.text("\n") == "\n" and not self.exceeded else None


class _Limited(io.TextIOBase):
    def __init__(self, stream: TextIO, allowance: _Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def write(self, text: str) -> int:
        if kept := self._allowance.text(text):
            self._stream.write(kept)
        return len(text)
