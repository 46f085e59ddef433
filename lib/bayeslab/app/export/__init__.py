"""A notebook as one web page that needs no server. Its labs play recorded frames."""

import os
import sys
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from bayeslab._saving import RECORD_FOR
from bayeslab.app.course import CourseError, write_whole
from bayeslab.app.export.pages import document

SECONDS_A_LAB = 10.0


def export(path: Path, target: Path, form: str) -> None:
    if target.suffix.lower() not in (".html", ".htm"):
        raise CourseError(f"the file to write must end in .html, not {target.name!r}")
    if not target.absolute().parent.is_dir() or target.is_dir():
        raise CourseError(f"cannot write {target}: there is no such folder, or it is one itself")
    notebook = run(path, 0 if form == "handout" else SECONDS_A_LAB)
    try:
        write_whole(target, document(notebook, path, form).encode())
    except OSError as error:
        raise CourseError(f"cannot write {target}: {error.strerror}") from None
    print(f"Wrote {target} ({target.stat().st_size / 1e6:.1f} MB).")


def run(path: Path, seconds: float, quiet: bool = False) -> Any:
    """Give the notebook after a run in which each lab has so long to record.

    With 0, only stills.
    """
    notebook, current = nbformat.read(path, as_version=4), [0]

    def begun(cell: Any, cell_index: int) -> None:
        current[0] = cell_index
        if not quiet and ("labs." in cell.source or sys.stdout.isatty()):
            end = "\r" if sys.stdout.isatty() else "\n"
            print(f"Running cell {cell_index + 1} of {len(notebook.cells)}…", end=end, flush=True)

    client = NotebookClient(
        notebook,
        kernel_name="python3",
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
        resources={"metadata": {"path": path.parent}},
        on_cell_execute=begun,
    )
    try:
        return client.execute(env=os.environ | {RECORD_FOR: str(seconds)})
    except (CellExecutionError, DeadKernelError) as error:
        cell = notebook.cells[current[0]]
        # What is raised in showing a cell's value is among its outputs, and not in `error`.
        raised = (f"{out.ename}: {out.evalue}" for out in cell.outputs if "ename" in out)
        said, first = next(raised, error), cell.source.strip().partition("\n")[0][:60]
        raise CourseError(
            f"cell {current[0] + 1} of {path.name}, which begins `{first}`, failed with {said}. "
            "Nothing was written."
        ) from None
