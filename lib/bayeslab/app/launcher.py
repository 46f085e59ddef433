"""JupyterLab on the course: no pop-up, and a few plain lines in place of its log."""

import os
from pathlib import Path
from typing import Any

from bayeslab.app.course import START_PAGE

# Without it, each kernel that starts prints a warning.
ENCRYPTED = "--MappingKernelManager.transport_encryption=auto"


def look_first_in(variable: str, folder: Path) -> None:
    """Put a folder on one of Jupyter's search paths, for this process and its kernels alone."""
    os.environ[variable] = os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))


def announce(url: str, opens: bool) -> None:
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        print("You are root, so every cell runs with root's rights.")
    print("If no browser opens, go to" if opens else "In a browser, go to")
    print(f"    {url}\nPress Ctrl-C here to stop.", flush=True)


def open_course(folder: Path, flags: list[str]) -> None:
    look_first_in("JUPYTER_CONFIG_PATH", Path(__file__).with_name("config"))
    from jupyterlab.labapp import LabApp

    class Course(LabApp):
        @classmethod
        def initialize_server(cls, *arguments: Any, **options: Any) -> Any:
            server = LabApp.initialize_server(*arguments, **options)
            token = server.identity_provider.token
            url = f"{server.connection_url}lab/tree/{START_PAGE}"
            url += f"?token={token}" if token else ""
            server.identity_provider.token_generated = False  # or it prints the address too
            server.io_loop.add_callback(announce, url, server.open_browser)
            return server

    ours = {
        "--ServerApp.root_dir": folder,
        "--LabApp.default_url": f"/lab/tree/{START_PAGE}",
        "--ServerApp.answer_yes": True,  # one Ctrl-C is enough
        "--ServerApp.allow_root": True,
        "--Application.log_level": "ERROR",
    }
    ours.update([ENCRYPTED.partition("=")[::2]])
    theirs = {flag.partition("=")[0] for flag in flags}
    if theirs & {"--debug", "--log-level"}:
        del ours["--Application.log_level"]
    if "--allow-root" in theirs:
        del ours["--ServerApp.allow_root"]
    Course.launch_instance([f"{k}={v}" for k, v in ours.items() if k not in theirs] + flags)
