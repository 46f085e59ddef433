"""Print a page with a browser that is already installed."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from bayeslab.app.course import CourseError

_BROWSERS = [
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    *("microsoft-edge", "microsoft-edge-stable", "msedge"),
    *(
        f"/Applications/{name}.app/Contents/MacOS/{name}"
        for name in ("Google Chrome", "Chromium", "Microsoft Edge")
    ),
    *(
        f"%{folder}%/{program}"
        for folder in ("ProgramFiles", "ProgramFiles(x86)", "LocalAppData")
        for program in (
            "Google/Chrome/Application/chrome.exe",
            "Microsoft/Edge/Application/msedge.exe",
        )
    ),
]
_PATIENCE_SECONDS = 300
_BY_HAND = "write an .html file in its place, and print that from any browser"


def find_browser() -> str | None:
    return next(filter(None, (shutil.which(os.path.expandvars(name)) for name in _BROWSERS)), None)


def require_browser() -> str:
    if browser := find_browser():
        return browser
    raise CourseError(f"a PDF needs Chromium, Chrome or Edge, and none was found; or {_BY_HAND}")


def printed(html: str, browser: str, folder: Path) -> bytes:
    # The scratch folder is beside the target, since a snap cannot see the system's temporary one.
    with TemporaryDirectory(dir=folder.absolute(), ignore_cleanup_errors=True) as scratch:
        page, result = Path(scratch, "page.html"), Path(scratch, "page.pdf")
        page.write_text(html, encoding="utf-8")
        flags = ["--headless", "--no-pdf-header-footer", "--generate-pdf-document-outline"]
        flags += [f"--user-data-dir={scratch}/profile", f"--print-to-pdf={result}"]
        flags += ["--disable-background-networking", "--virtual-time-budget=60000"]
        if os.name == "posix" and os.geteuid() == 0:  # as in a container
            flags.append("--no-sandbox")  # it will not start as root otherwise
        try:
            said = subprocess.run(
                [browser, *flags, page.as_uri()],
                capture_output=True,
                errors="replace",
                timeout=_PATIENCE_SECONDS,
            ).stderr
        except subprocess.TimeoutExpired:
            said = f"it had not finished after {_PATIENCE_SECONDS} seconds"
        if not result.exists():
            raise CourseError(f"{browser} wrote no PDF ({said.strip()[-300:]}); {_BY_HAND}")
        return result.read_bytes()
