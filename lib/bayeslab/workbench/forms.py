"""The two forms round the workbench's figure. Their scripts write all names as text."""

from collections.abc import Callable, Sequence
from typing import Any

from bayeslab.data import limits
from bayeslab.live.channel import Channel, Message, script, stylesheet


class Form(Channel):
    """It shows `shown`, and passes what the reader does to `act`, whose ValueErrors it displays."""

    _css = stylesheet(__file__, "forms.css")

    def __init__(self, act: Callable[[Message], None]) -> None:
        super().__init__()
        self.shown: Message = {}
        self.message, self._failed, self.progress, self._pass_on = "", False, 1.0, act

    def show(self, shown: Message) -> None:
        self.shown = shown
        self._changed()

    def advance(self, share: float) -> None:
        """Report the progress of some long work. The pages hear of it at once."""
        self.progress = share
        self._tell({})

    def _act(self, requests: list[Message], buffers: Sequence[Any]) -> None:
        request = requests[-1]  # a form asks one thing at a time
        if "type" not in request:
            return
        self.message, self._failed = "", True
        try:
            self._handle(request, buffers)
            self._failed = False
        except ValueError as error:
            self.message = str(error)
        except Exception as error:  # raised in a callback, it would reach only the Log Console
            self.message = f"That did not work: {error} ({type(error).__name__})"
            raise

    def _state(self, request: Message) -> tuple[Message, list[bytes]]:
        state = {"shown": self.shown, "message": self.message, "failed": self._failed}
        return state | {"progress": self.progress}, []

    def _handle(self, event: Message, buffers: Any) -> None:
        self._pass_on(event)


class Chooser(Form):
    """This form chooses the data and their columns.

    A file is announced by its size, and follows in pieces only if it may: the server drops the
    connection on any one message of more than 10 MiB.
    """

    _esm = script(__file__, "form.js", "chooser.js")

    def __init__(self, act: Callable[[Message], None]) -> None:
        super().__init__(act)
        self._name, self._size, self._content = "", 0, bytearray()

    def _handle(self, event: Message, buffers: Any) -> None:
        if event["type"] not in ("announce", "piece"):
            self._pass_on(event)
            return
        try:
            self._upload(event, buffers)
        except ValueError as error:
            self._content = bytearray()
            raise ValueError(f"{self._name} was not loaded. {error}") from None

    def _upload(self, event: Message, buffers: Any) -> None:
        if event["type"] == "announce":
            self._name, self._size, self._content = event["name"], event["size"], bytearray()
            limits.check_size(self._size)
        elif event["offset"] != len(self._content):
            raise ValueError("Part of it was lost on the way. Upload it again.")
        else:
            self._content += buffers[0]
        if len(self._content) >= self._size:
            content, self._content = bytes(self._content), bytearray()
            self._pass_on({"type": "file", "name": self._name, "content": content})


class Report(Form):
    """This form shows the cross-validated results, the loss matrix, and the code."""

    _esm = script(__file__, "form.js", "report.js")
