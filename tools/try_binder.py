"""Do what Binder does, short of Docker, with the committed files. Slow; needs micromamba.

`python -m tools.try_binder` builds binder/; add `--root` for the root environment.yml.
"""

import argparse
import os
import secrets
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from bayeslab._saving import WIDGET_VIEW
from tools import browser as web

ROOT = Path(__file__).parent.parent
# repo2docker updates a frozen environment of its own, which has these.
BINDERS_OWN = ["jupyterlab=4.4.9", "ipykernel=7.0.1"]
_SLOW_CELL = """import time
from bayeslab import Gaussian, plot
plot(Gaussian(0, 1))
time.sleep(6)
print("done")"""


def clone(scratch: Path) -> Path:
    subprocess.run(["git", "clone", "--quiet", ROOT, scratch / "repo"], check=True)
    return scratch / "repo"


def build(recipe: Path, prefix: Path, *extras: str) -> dict[str, str]:
    """Make a conda environment, and return the variables that activate it."""
    create: list[Any] = [
        "micromamba",
        "create",
        "--yes",
        "--quiet",
        "--prefix",
        prefix,
        "--file",
        recipe,
    ]
    subprocess.run([*create, *extras], check=True, cwd=recipe.parent)
    return {"PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def move_a_slider(page: Page) -> str:
    """Run the open notebook and work its first lab."""
    web.wait_for_kernel(page)
    web.command(page, "notebook:run-all-cells")
    # Older JupyterLabs keep only the cells in view on the page.
    page.evaluate(
        """async () => {
          const { content, model } = jupyterapp.shell.currentWidget;
          const isLab = (cell) => /^labs\\./m.test(cell.sharedModel.source);
          await new Promise((resolve) => setTimeout(resolve, 1000));
          await content.scrollToItem([...model.cells].findIndex(isLab), "center");
        }"""
    )
    lab = web.LabOnPage(page.locator(".bayeslab-lab:visible").first).show()
    pixels, numbers = lab.pixels(), lab.numbers()
    lab.drag(lab.sliders.first, 30, 0)
    if lab.pixels() == pixels or lab.numbers() == numbers:
        raise SystemExit(f"{lab.title()} did not follow its slider")
    return lab.title()


def require_saved_as_pictures(page: Page, notebook: Path) -> None:
    before = notebook.stat().st_mtime_ns
    web.command(page, "docmanager:save")
    text = notebook.read_text(encoding="utf-8")
    if notebook.stat().st_mtime_ns == before or WIDGET_VIEW in text or "image/png" not in text:
        raise SystemExit(f"{notebook.name} was not saved with its labs as pictures")


def require_figure_kept(page: Page) -> None:
    """Here a lab answers on another thread while a cell runs. That cell must keep its figure."""
    page.evaluate(
        """(source) => {
          const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
          const [running, shown] = [kernel.requestExecute({ code: source }), []];
          running.onIOPub = ({ content }) => shown.push(...Object.keys(content.data ?? {}));
          window.shown = running.done.then(() => shown);
        }""",
        _SLOW_CELL,
    )
    page.wait_for_timeout(3000)
    lab = web.LabOnPage(page.locator(".bayeslab-lab:visible").first)
    lab.drag(lab.sliders.first, -40, 0)
    if "image/png" not in page.evaluate("window.shown"):
        raise SystemExit("a lab took the figure of a cell that was running")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", action="store_true")
    from_root = parser.parse_args().root
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        repo, env, start = clone(scratch), web.private_settings(scratch), "lab"
        if from_root:
            env |= build(repo / "environment.yml", scratch / "env")
            start = "lab/tree/notebooks/00_start_here.ipynb"
        else:
            accept: list[Any] = [
                "uvx",
                "--from",
                "jupyter-repo2docker",
                "repo2docker",
                "--no-build",
                repo,
            ]
            if "binder/postBuild" not in subprocess.check_output(accept, text=True):
                raise SystemExit("repo2docker did not use binder/")
            print("repo2docker accepts the repository")
            env |= build(repo / "binder/environment.yml", scratch / "env", *BINDERS_OWN)
            subprocess.run([repo / "binder/postBuild"], cwd=repo, env=os.environ | env, check=True)

        port, token, prefix = web.free_port(), secrets.token_hex(), "/user/student-1/"
        command = [
            scratch / "env/bin/jupyter-lab",
            f"--port={port}",
            "--no-browser",
            "--allow-root",
        ]
        command += [f"--ServerApp.base_url={prefix}", f"--ServerApp.root_dir={repo}"]
        command += ["--LabApp.expose_app_in_browser=True"]
        env["JUPYTER_TOKEN"] = token
        with web.serving(command, port, env, scratch / "log"), web.chromium() as browser:
            page = web.new_page(browser)
            page.goto(f"http://127.0.0.1:{port}{prefix}{start}?token={token}")
            title = move_a_slider(page)
            require_figure_kept(page)
            require_saved_as_pictures(page, repo / "notebooks/00_start_here.ipynb")
            version = page.evaluate("jupyterapp.version")
            print(f"JupyterLab {version} under {prefix}: {title} follows, and saves as a picture")


if __name__ == "__main__":
    main()
