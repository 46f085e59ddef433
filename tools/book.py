"""Build the course as a static site whose labs play: `python -m tools.book [FOLDER]`."""

import argparse
import json
import re
import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from html import escape, unescape
from pathlib import Path

from nbformat.v4 import new_markdown_cell, new_notebook

from bayeslab.app import course
from bayeslab.app.export import SECONDS_A_LAB, markup, pages, run

MANUAL = [Path(__file__).parent.parent / "docs" / name for name in ("reference.md", "your-data.md")]
COVER = """<article><h1>bayeslab</h1>
<p>A course on classification, from Bayes' rule to a spam filter. In this edition every lab plays
from recorded frames, with its true numbers. To place points of your own and have the exercises
checked, run the notebooks.</p>
<p><label>Search <input type="search" style="font: inherit"></label></p>
<p role="status"></p><ul id="found"></ul><ul id="contents">{}</ul></article>"""
SEARCH = Path(__file__).with_name("search.js")


def write_page(site: Path, sources: list[Path], seconds: float, path: Path) -> str:
    at = sources.index(path)
    links = [(sources[at - 1].stem, "‹ Previous")] * (at > 0) + [("index", "Contents")]
    links += [(following.stem, "Next ›") for following in sources[at + 1 : at + 2]]
    nav = (
        "<nav>" + "".join(f'<a href="{stem}.html">{words}</a>' for stem, words in links) + "</nav>"
    )
    if path.suffix == ".ipynb":
        notebook = run(path, seconds, quiet=True)
    else:
        notebook = new_notebook(cells=[new_markdown_cell(path.read_text(encoding="utf-8"))])
    html, losses = pages.document(notebook, path, "page", site, nav)
    if losses:
        raise RuntimeError(f"{path.name}: {' '.join(losses)}")
    (site / f"{path.stem}.html").write_text(html, encoding="utf-8")
    print(path.stem, flush=True)
    return html


def sections(name: str, html: str) -> list[list[str]]:
    """For the search: each section's address, title and words."""

    def plain(part: str) -> str:
        return " ".join(unescape(re.sub("<[^>]*>", " ", part)).split())

    article = html.partition("<article")[2].partition("</article>")[0]
    parts = re.findall(r'(?s)<h[12] id="([^"]*)">(.*?)</h[12]>(.*?)(?=<h[12] |$)', article)
    return [
        [
            f"{name}.html#{anchor}",
            " › ".join(dict.fromkeys(map(plain, [parts[0][1], title]))),
            plain(f"{title} {text}"),
        ]
        for anchor, title, text in parts
    ]


def build(target: Path, seconds: float) -> None:
    sources = [*course.notebooks(), *MANUAL]
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(2) as pool:
        site = Path(scratch)
        written = pool.map(partial(write_page, site, sources, seconds), sources)
        index = [sections(path.stem, html) for path, html in zip(sources, written, strict=True)]
        found = json.dumps([section for page in index for section in page])
        (site / "search.js").write_text(
            f"document.currentScript.deliver({found})", encoding="utf-8"
        )
        items = (
            f'<li><a href="{page[0][0].partition("#")[0]}">{escape(page[0][1])}</a>'
            for page in index
        )
        search = SEARCH.read_text(encoding="utf-8")
        cover = pages.shell("bayeslab", COVER.format("".join(items)), markup.Files(site), search)
        (site / "index.html").write_text(cover, encoding="utf-8")
        target.mkdir(parents=True, exist_ok=True)
        for part in site.iterdir():
            (partial(shutil.copytree, dirs_exist_ok=True) if part.is_dir() else shutil.copy)(
                part, target / part.name
            )
    print(f"Open {target / 'index.html'}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("build/book"))
    parser.add_argument("--seconds", type=float, default=SECONDS_A_LAB, help="to record each lab")
    options = parser.parse_args()
    build(options.folder, options.seconds)
