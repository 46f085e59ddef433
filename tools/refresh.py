"""Run the notebooks and store their outputs: `python -m tools.refresh [CHAPTER ...]`."""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from bayeslab._saving import drop_lab_widgets
from bayeslab.app import course
from tools.figures import attach_figures

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
CELL_METADATA = ("headline", "slideshow", "tags")


def refreshed(path: Path) -> str:
    """Give the notebook's text after a run, with nothing in it that varies between runs."""
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=300,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    ).execute(env=os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"})
    drop_lab_widgets(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = {k: v for k, v in cell.metadata.items() if k in CELL_METADATA}
        if "hide-input" in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True}
        if "nbval-ignore-output" in cell.metadata.get("tags", []):  # it differs in each run
            cell.outputs = []
    attach_figures(notebook, path.name.partition("_")[0])
    return nbformat.writes(notebook) + "\n"


if __name__ == "__main__":
    for path in list(map(course.chapter, sys.argv[1:])) or course.notebooks():
        text = refreshed(path).encode()
        print(path.name, "unchanged" if text == path.read_bytes() else "updated")
        path.write_bytes(text)
