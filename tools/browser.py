"""Real JupyterLab in real Chromium, for tests, screenshots and benchmarks."""

import os
import re
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from base64 import b64decode
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import nbformat
from PIL import Image
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from bayeslab.app.export.pdf import find_browser
from tools.refresh import METADATA

PATIENCE_MS = 120_000
BAYESLAB = [sys.executable, "-c", "from bayeslab.app.cli import main; main()"]


@contextmanager
def chromium() -> Iterator[Browser]:
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=["--disable-gpu"])
        yield browser
        browser.close()


def new_page(browser: Browser, width: int = 1280, height: int = 720, **options: Any) -> Page:
    """A page in a context of its own, which can reach nothing but this machine."""
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.set_default_timeout(PATIENCE_MS)
    page.route(is_outside, lambda route: route.abort())
    return page


def is_outside(url: str) -> bool:
    return url.startswith("http") and urlsplit(url).hostname not in ("127.0.0.1", "localhost")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def write_notebook(path: Path, *cells: nbformat.NotebookNode) -> Path:
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells), metadata=METADATA), path)
    return path


@dataclass
class Server:
    url: str
    token: str
    folder: Path
    process: "subprocess.Popen[bytes]"

    def write(self, name: str, *sources: str) -> str:
        """Put a notebook of these code cells on the server."""
        write_notebook(self.folder / name, *map(nbformat.v4.new_code_cell, sources))
        return name


@contextmanager
def serving(command: Sequence[Any], port: int, env: dict[str, str], log: Path) -> Iterator[Any]:
    """Run a command until the block ends, once it listens on `port`."""
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, env=os.environ | env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not _listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"the server did not start:\n{log.read_text(encoding='utf-8')}")
            time.sleep(0.1)
        yield process
    finally:
        process.terminate()
        process.wait(60)


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def private_settings(home: Path) -> dict[str, str]:
    """Variables that keep a server away from the user's own Jupyter settings."""
    folders = {"JUPYTER_CONFIG_DIR": "config", "JUPYTER_DATA_DIR": "data", "IPYTHONDIR": "ipython"}
    return {name: str(home / folder) for name, folder in folders.items()}


@contextmanager
def jupyterlab(command: Sequence[Any] = BAYESLAB) -> Iterator[Server]:
    """The `bayeslab` command, serving a scratch copy of the course."""
    with tempfile.TemporaryDirectory() as scratch:
        home, port, token = Path(scratch), free_port(), secrets.token_hex()
        flags = ["--dir", home / "course", "--no-browser", f"--port={port}"]
        env = private_settings(home) | {"JUPYTER_TOKEN": token}
        flags.append("--LabApp.expose_app_in_browser=True")
        with serving([*command, *flags], port, env, home / "log") as process:
            yield Server(f"http://127.0.0.1:{port}", token, home / "course", process)


@contextmanager
def presenter(chapter: str, command: Sequence[Any] = BAYESLAB) -> Iterator[Server]:
    """`bayeslab present`, serving a scratch copy of one chapter."""
    with tempfile.TemporaryDirectory() as scratch:
        home, port, token = Path(scratch), free_port(), secrets.token_hex()
        flags = ["--dir", home / "course", "--no-browser", f"--port={port}", f"--token={token}"]
        env = private_settings(home)
        with serving([*command, "present", chapter, *flags], port, env, home / "log") as process:
            yield Server(f"http://127.0.0.1:{port}", token, home / "course", process)


def screens(page: Page, server: Server | str) -> Iterator[int]:
    """Open a presented notebook and click through it, pausing on each step of each screen."""
    page.goto(server if isinstance(server, str) else f"{server.url}/?token={server.token}")
    body = page.locator("body[data-screen]")
    for number in range(1, int(body.get_attribute("data-screens") or 0) + 1):
        for step in range(int(body.get_attribute("data-steps") or 0)):
            expect(body).to_have_attribute("data-screen", str(number))
            expect(body).to_have_attribute("data-step", str(step))
            for lab in page.locator(".bayeslab-lab:visible").all():
                LabOnPage(lab).at_rest()
            yield number
            page.keyboard.press("PageDown")


def command(page: Page, name: str, **arguments: Any) -> None:
    """Run one of JupyterLab's commands and wait for it."""
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def wait_for_kernel(page: Page) -> None:
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )


@contextmanager
def notebook(page: Page, server: Server, name: str) -> Iterator[Page]:
    """Open a notebook; afterwards stop its kernel and close the page."""
    workspace = secrets.token_hex(4)
    page.goto(f"{server.url}/lab/workspaces/{workspace}/tree/{name}?token={server.token}")
    wait_for_kernel(page)
    try:
        yield page
        # Not after a failure: the link may be down, and that error would hide the first.
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    finally:
        page.context.close()


def run_all(page: Page) -> list["LabOnPage"]:
    """Run every cell, and return the labs once each has painted."""
    command(page, "notebook:run-all-cells")
    count = page.evaluate(
        """[...jupyterapp.shell.currentWidget.model.cells]
           .flatMap((cell) => cell.outputs?.toJSON() ?? [])
           .filter((output) => output.metadata?.bayeslab).length"""
    )
    expect(page.locator(".bayeslab-figure")).to_have_count(count, timeout=PATIENCE_MS)
    expect(page.locator(".bayeslab-figure[data-frame='0']")).to_have_count(0, timeout=PATIENCE_MS)
    # JupyterLab adds cells in its own time, and scrolls to the last, now active, when it comes.
    page.locator(".jp-Notebook .jp-Cell.jp-mod-active").wait_for(state="attached")
    return [LabOnPage(root) for root in page.locator(".bayeslab-lab").all()]


class LabOnPage:
    def __init__(self, root: Locator) -> None:
        self.root, self.page = root, root.page
        self.figure = root.locator(".bayeslab-figure")
        self.sliders = root.locator("input[type=range]")
        self.handles = root.locator(".bayeslab-handle")
        self.presets = root.locator(".bayeslab-presets button")

    def show(self) -> "LabOnPage":
        boxes: list[Any] = []
        # Until it holds still: cells take their true height only once they are in view.
        while len(boxes) < 3 or (boxes[-3:] != [boxes[-1]] * 3 and len(boxes) < 20):
            self.root.evaluate("(root) => root.scrollIntoView({ block: 'center' })")
            self.page.wait_for_timeout(150)
            boxes.append(self.root.bounding_box())
        return self

    def reveal(self) -> None:
        """Bring it into view, with its answer showing."""
        if self.show().root.get_by_role("button", name="Show answer").count():
            self.click("Show answer")

    def title(self) -> str:
        return self.root.locator(".bayeslab-bar strong").text_content() or ""

    def pixels(self) -> str:
        once_painted = "(c) => new Promise(requestAnimationFrame).then(() => c.toDataURL())"
        return str(self.figure.locator("canvas").evaluate(once_painted))

    def image(self) -> Image.Image:
        return Image.open(BytesIO(b64decode(self.pixels().partition(",")[2]))).convert("RGB")

    def at_rest(self) -> "LabOnPage":
        resting = re.compile("live|recorded")
        expect(self.root).to_have_attribute("data-state", resting, timeout=PATIENCE_MS)
        return self

    def numbers(self) -> str:
        """The numbers and caption, once none is pending."""
        parts = self.at_rest().root.locator(".bayeslab-readout, .bayeslab-caption")
        return "\n".join(parts.all_inner_texts())

    def boxes(self) -> list[str]:
        return self.root.locator(".bayeslab-box").evaluate_all("(all) => all.map((b) => b.value)")

    def after(self, action: Callable[[], object]) -> None:
        """Do something, and wait until it has painted and the lab has come to rest."""
        frame = self.at_rest().figure.get_attribute("data-frame") or ""
        action()
        expect(self.figure).not_to_have_attribute("data-frame", frame)
        self.at_rest()

    def click(self, label: str) -> None:
        self.after(self.root.get_by_role("button", name=label, exact=True).click)

    def drag(self, thing: Locator, dx: float, dy: float, steps: int = 6) -> None:
        def by_mouse() -> None:
            x, y = centre(thing)
            self.page.mouse.move(x, y)
            self.page.mouse.down()
            self.page.mouse.move(x + dx, y + dy, steps=steps)
            self.page.mouse.up()

        self.after(by_mouse)


def centre(thing: Locator) -> tuple[float, float]:
    """Of a native slider, that of its thumb."""
    box = thing.bounding_box()
    assert box is not None
    along = thing.evaluate("(e) => e.type == 'range' ? (e.value - e.min) / (e.max - e.min) : 0.5")
    return box["x"] + 8 + along * (box["width"] - 16), box["y"] + box["height"] / 2


def way_along(slider: Locator) -> int:
    """+1 if there is more track to the right."""
    return 1 if slider.evaluate("(e) => 2 * e.value <= +e.min + +e.max") else -1
