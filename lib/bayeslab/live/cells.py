"""Hearing that a notebook's cells run, so that nothing leaks and nothing stale is shown."""

import gc
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython

_closers: defaultdict[str, list[Callable[[], None]]] = defaultdict(list)


def close_on_rerun(close: Callable[[], None]) -> None:
    shell: Any = get_ipython()
    if not hasattr(shell, "get_parent"):  # no kernel, or one that does not name its cells
        return
    if _before_cell not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", _before_cell)
    if cell := shell.get_parent().get("metadata", {}).get("cellId"):
        _closers[cell].append(close)


def after_each_cell(act: Callable[[], None]) -> Callable[[], None]:
    """Returns the function that puts an end to it."""
    if (shell := get_ipython()) is None:
        return lambda: None
    shell.events.register("post_execute", act)
    return lambda: shell.events.unregister("post_execute", act)


def _before_cell(info: Any) -> None:
    # A deleted cell keeps its lab: it may be pasted elsewhere, or come back by Undo.
    closers = _closers.pop(info.cell_id, [])
    for close in closers:
        close()
    if closers:
        gc.collect()  # figures are full of cycles, and hold megabytes that Python does not count
