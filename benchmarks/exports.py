"""How large an exported chapter is, and how soon its first screen can be read."""

import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import Browser

from tools import browser as web

# The milliseconds since the page was asked for, once no formula in view is still TeX.
_READABLE = """() => {
  const prose = document.querySelectorAll(":is(article.page, #screens) .bayeslab-prose");
  const cells = [...prose].filter((cell) =>
    cell.checkVisibility() && cell.getBoundingClientRect().top < innerHeight);
  return cells.length && !cells.some((cell) => cell.innerText.includes("$")) && performance.now();
}"""


def _seconds_to_first_screen(browser: Browser, file: Path) -> float:
    page = web.new_page(browser, offline=True)
    page.goto(file.as_uri(), wait_until="commit")
    milliseconds = page.wait_for_function(_READABLE).json_value()
    page.context.close()
    return float(milliseconds) / 1000


def report(chapters: list[Path]) -> None:
    print("| chapter | form | size | first screen |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch, web.chromium() as browser:
        file = Path(scratch) / "chapter.html"
        for chapter in chapters:
            has_slides = '"slide_type": "slide"' in chapter.read_text(encoding="utf-8")
            for form in ("page", "slides") if has_slides else ("page",):
                command = [*web.BAYESLAB, "export", str(chapter), "-o", str(file), "--as", form]
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
                size, seconds = file.stat().st_size / 1e6, _seconds_to_first_screen(browser, file)
                print(f"| {chapter.stem} | {form} | {size:.1f} MB | {seconds:.1f} s |", flush=True)
