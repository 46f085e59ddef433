"""How long Run All takes in JupyterLab, beside a notebook with one `interact`."""

from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from tools import browser as web

_ONE_INTERACT = """import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import interact


@interact(mean=(-2.0, 2.0))
def bell(mean=0.0):
    x = np.linspace(-4, 4, 200)
    plt.plot(x, np.exp(-((x - mean) ** 2) / 2))
    plt.show()"""
_ROUNDS = 3
_SETTLE_MS = 3000  # for the page to finish loading, which is no part of Run All
_RUN_ALL = """async () => {
  const start = performance.now();
  await jupyterapp.commands.execute("notebook:run-all-cells");
  return (performance.now() - start) / 1000;
}"""


def _seconds(browser: Browser, server: web.Server, name: str) -> float:
    """Until the last cell has run, in a new kernel. From then on the labs answer."""
    with web.notebook(web.new_page(browser), server, name) as page:
        page.wait_for_timeout(_SETTLE_MS)
        return float(page.evaluate(_RUN_ALL))


def report(chapters: list[Path]) -> None:
    """The machine's speed drifts, so the chapters take turns, and the yardstick runs among them."""
    with web.jupyterlab() as server, web.chromium() as browser:
        file = server.write("yardstick.ipynb", _ONE_INTERACT)
        yardsticks: list[float] = []
        times: dict[Path, list[float]] = {path: [] for path in chapters}
        for _ in range(_ROUNDS):
            for i, path in enumerate(chapters):
                if i % 5 == 0:
                    yardsticks.append(_seconds(browser, server, file))
                times[path].append(_seconds(browser, server, path.name))
    yardstick = median(yardsticks)
    print(f"One interact: {yardstick:.2f} s, from {min(yardsticks):.2f} to {max(yardsticks):.2f}.")
    print("\n| chapter | Run All | range | times that |\n" + "| --- " * 4 + "|")
    for path, seconds in times.items():
        middle, span = median(seconds), f"{min(seconds):.1f} to {max(seconds):.1f} s"
        print(f"| {path.stem} | {middle:.1f} s | {span} | {middle / yardstick:.1f} |")
