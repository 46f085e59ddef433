"""A lab is saved as its picture: a widget view would reopen as "model not found"."""

from typing import Any

LAB_OUTPUT = "bayeslab"
RECORDING = "application/vnd.bayeslab.recording+json"
VERDICT = "text/vnd.bayeslab.verdict"  # what `check` says, which an export may leave out
LOSS = "text/vnd.bayeslab.loss"  # why something cannot be exported
RECORD_FOR = "BAYESLAB_RECORD_FOR"  # set in the kernel of an export: seconds for each lab
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def drop_lab_widgets(notebook: dict[str, Any]) -> None:
    """Leave labs as stills. The reader's own widgets are not touched."""
    outputs = [output for cell in notebook.get("cells", []) for output in cell.get("outputs", [])]
    labs = [output for output in outputs if output.get("metadata", {}).get(LAB_OUTPUT)]
    for output in labs:
        output["data"].pop(WIDGET_VIEW, None)
    if labs and not any(WIDGET_VIEW in output.get("data", {}) for output in outputs):
        notebook.get("metadata", {}).pop("widgets", None)
