"""Run a notebook for export, so that its labs record themselves and its widgets become outputs."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from bayeslab._saving import RECORD_FOR, WIDGET_VIEW
from bayeslab.app.course import CourseError


def run(path: Path, seconds: float, quiet: bool = False) -> NotebookNode:
    """Give the notebook after a run in which each lab records for so long. With 0, only stills."""
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    )
    client.reset_execution_trackers()
    # What a cell writes or raises comes in its outputs. The rest is ipykernel's own log, which
    # can end in a harmless traceback when its threads race to shut down.
    environment = os.environ | {RECORD_FOR: str(seconds)}
    with client.setup_kernel(env=environment, stderr=subprocess.DEVNULL):
        for index, cell in enumerate(notebook.cells):
            if not quiet and ("labs." in cell.source or sys.stdout.isatty()):
                end = "\r" if sys.stdout.isatty() else "\n"
                print(f"Running cell {index + 1} of {len(notebook.cells)}…", end=end, flush=True)
            _execute(client, cell, index, path)
        # As after Run All, a widget is shown as the last cell left it.
        for index, cell in enumerate(notebook.cells):
            if "outputs" in cell:
                stills = [_stilled(client, output, index, path) for output in cell.outputs]
                cell.outputs = [output for outputs in stills for output in outputs]
    return notebook


def _execute(client: NotebookClient, cell: NotebookNode, index: int, path: Path) -> None:
    original = client.nb.cells[index]
    try:
        client.execute_cell(cell, index)
    except (CellExecutionError, DeadKernelError) as error:
        # What is raised in showing a cell's value is among its outputs, and not in `error`.
        raised = (f"{out.ename}: {out.evalue}" for out in cell.outputs if "ename" in out)
        said, first = next(raised, error), original.source.strip().partition("\n")[0][:60]
        raise CourseError(
            f"cell {index + 1} of {path.name}, which begins `{first}`, failed with {said}. "
            "Nothing was written."
        ) from None
    client.nb.cells[index] = original  # nbclient puts the cell that it ran there


def _stilled(
    client: NotebookClient, output: NotebookNode, index: int, path: Path
) -> list[NotebookNode]:
    if WIDGET_VIEW not in output.get("data", {}):
        return [output]
    model_id = output.data[WIDGET_VIEW]["model_id"]
    source = f"import bayeslab.app.export.widgets\nbayeslab.app.export.widgets.show({model_id!r})"
    _execute(client, cell := nbformat.v4.new_code_cell(source), index, path)
    return list(cell.outputs)
