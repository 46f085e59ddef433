"""A kernel's memory and processor time, as one student costs a hub."""

import time
from pathlib import Path
from typing import Any

import nbformat
import psutil
from jupyter_client.manager import start_new_kernel

from bayeslab.app import course
from tools import browser as web

FRAMES, RERUNS, _REST_SECONDS = 1000, 30, 3
_WATCH = f"""
import gc, sys
sys.path.append({str(Path(__file__).parent.parent)!r})
from bayeslab.live.view import LiveLab
from benchmarks.survey import position, sliders

def frames(count):
    opened = [lab for lab in gc.get_objects() if issubclass(type(lab), LiveLab) and lab.comm]
    opened = [lab for lab in opened if sliders(lab)]
    for lab in opened:
        lab._receive(dict(page="benchmark", n=1, requests=[{{}}], at=0, early=False))
    for i in range(count):
        lab = opened[i % len(opened)]
        control = sliders(lab)[i // len(opened) % len(sliders(lab))]
        control.value = position(control, 7 * i)
"""


def _run(client: Any, source: str, cell_id: str = "") -> None:
    """As JupyterLab does it, with the cell's id."""
    content = {"code": source, "silent": False, "store_history": True, "allow_stdin": False}
    client.shell_channel.send(
        client.session.msg("execute_request", content, metadata={"cellId": cell_id})
    )
    while client.get_iopub_msg(timeout=600)["content"].get("execution_state") != "idle":
        pass
    reply = client.get_shell_msg(timeout=600)["content"]
    if reply["status"] != "ok":
        raise RuntimeError("\n".join(reply["traceback"]))


def _chapter(path: Path) -> str:
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    lab_cell = next(cell for cell in cells if "\nlabs." in cell.source)
    manager, client = start_new_kernel()
    try:
        kernel: Any = psutil.Process(getattr(manager.provisioner, "pid", None))
        sizes, seconds = [], []

        def note() -> None:
            sizes.append(kernel.memory_info().rss / 1e6)
            seconds.append(sum(kernel.cpu_times()[:2]))

        for cell in cells:
            _run(client, cell.source, cell.id)
        note()
        time.sleep(_REST_SECONDS)
        resting = sum(kernel.cpu_times()[:2]) - seconds[0]
        _run(client, _WATCH + "frames(200)")
        note()
        _run(client, f"frames({FRAMES})")
        note()
        for _ in range(RERUNS):
            _run(client, lab_cell.source, lab_cell.id)
        note()
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    frame_ms = 1000 * (seconds[2] - seconds[1]) / FRAMES
    megabytes = " | ".join(f"{size:.0f}" for size in sizes)
    return f"| {path.stem} | {megabytes} | {seconds[0]:.1f} | {frame_ms:.0f} | {resting:.2f} |"


def _server_megabytes() -> float:
    """With one chapter open and run, and without its kernel."""
    with (
        web.jupyterlab() as server,
        web.chromium() as browser,
        web.notebook(web.new_page(browser), server, course.chapter("1").name) as page,
    ):
        web.run_all(page)
        return psutil.Process(server.process.pid).memory_info().rss / 1e6


def report(chapters: list[Path]) -> None:
    print(
        f"| chapter | MB after Run All | 200 frames on | {FRAMES} more | {RERUNS} re-runs "
        f"| CPU s, Run All | CPU ms a frame | CPU s in {_REST_SECONDS} s of rest |\n"
        + "| --- " * 8
        + "|"
    )
    for path in chapters:
        print(_chapter(path), flush=True)
    print(f"\nThe Jupyter server takes {_server_megabytes():.0f} MB more.")
