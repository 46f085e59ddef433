"""What we put in a saved notebook, and how files are written."""

from pathlib import Path
from typing import Any
from uuid import uuid4

LAB_OUTPUT = "bayeslab"
RECORDING = "application/vnd.bayeslab.recording+json"
VERDICT = "text/vnd.bayeslab.verdict"  # what `check` says, which an export may leave out
ANSWER = "text/vnd.bayeslab.answer"  # a homework's answer, as its cell stored it
LOSS = "text/vnd.bayeslab.loss"  # why something cannot be exported
RECORD_FOR = "BAYESLAB_RECORD_FOR"  # set in the kernel of an export: seconds for each lab
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def drop_lab_widgets(notebook: dict[str, Any]) -> None:
    """Leave labs as stills, since a widget view would reopen as "model not found".

    The reader's own widgets are not touched.
    """
    outputs = [output for cell in notebook.get("cells", []) for output in cell.get("outputs", [])]
    labs = [output for output in outputs if output.get("metadata", {}).get(LAB_OUTPUT)]
    for output in labs:
        output["data"].pop(WIDGET_VIEW, None)
    if labs and not any(WIDGET_VIEW in output.get("data", {}) for output in outputs):
        notebook.get("metadata", {}).pop("widgets", None)


def write_whole(target: Path, content: bytes) -> None:
    """Write it whole or not at all: half a notebook would pass for the reader's work."""
    partial = target.with_name(f".{target.name}.{uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise type(error)(error.errno, error.strerror, str(target)) from None
