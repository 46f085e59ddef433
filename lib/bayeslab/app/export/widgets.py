"""Show a widget as ordinary outputs. This runs in the notebook's kernel, after the last cell."""

from html import escape
from typing import Any

import ipywidgets as widgets
from IPython import display

from bayeslab._saving import LOSS, WIDGET_VIEW
from bayeslab.live.view import LiveLab
from bayeslab.workbench.workbench import Workbench


def show(model_id: str) -> None:
    found = widgets.widget_serialization["from_json"](f"IPY_MODEL_{model_id}", None)
    if isinstance(found, widgets.Widget):  # it is not, if it has been closed
        _show(found)


def _show(widget: widgets.Widget) -> None:
    if getattr(getattr(widget, "layout", None), "display", None) == "none":
        return
    if isinstance(widget, LiveLab | Workbench):
        display.display(widget)
    elif isinstance(widget, widgets.Tab | widgets.Accordion):
        for i, child in enumerate(widget.children):
            # What takes a click to see is a fold, which a handout leaves out.
            tag = "div" if i == widget.selected_index else "details"
            _publish("text/html", f"<{tag}><summary>{escape(widget.get_title(i) or '')}</summary>")
            _show(child)
            _publish("text/html", f"</{tag}>")
    elif isinstance(widget, widgets.Box):
        for child in widget.children:
            _show(child)
    elif isinstance(widget, widgets.Output):
        for output in widget.outputs:
            _show_again(output)
    elif isinstance(widget, widgets.HTML | widgets.HTMLMath):
        _publish("text/html", widget.value)
    elif isinstance(widget, widgets.Label):
        _publish("text/html", escape(widget.value))
    elif isinstance(widget, widgets.Image):
        display.display(display.Image(bytes(widget.value), format=widget.format))
    elif isinstance(widget, widgets.ValueWidget):
        value = getattr(widget, "label", widget.value)
        shown = f"{value:g}" if isinstance(value, float) else value
        _publish("text/plain", f"{getattr(widget, 'description', '')} {shown}".strip())
        _publish(LOSS, "its controls need Python, so it shows only their present values")
    else:
        _publish(LOSS, f"its {type(widget).__name__} widget needs Python, and is left out")


def _show_again(output: dict[str, Any]) -> None:
    if WIDGET_VIEW in output.get("data", {}):
        show(output["data"][WIDGET_VIEW]["model_id"])
    elif "data" in output:
        display.publish_display_data(output["data"], output.get("metadata"))
    elif "text" in output:
        _publish("text/plain", output["text"])
    else:
        _publish("text/plain", said := f"{output['ename']}: {output['evalue']}")
        _publish(LOSS, f"its widget failed with {said}")


def _publish(kind: str, content: str) -> None:
    display.publish_display_data({kind: content})
