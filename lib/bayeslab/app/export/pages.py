"""The HTML of a notebook that has been run: as a page, as slides, or as a handout."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import Any

from bayeslab._saving import RECORDING
from bayeslab.app.export import prose
from bayeslab.live.view import SCRIPTS

_HERE, _PACKAGE = Path(__file__).parent, Path(__file__).parents[2]
_SCREENS = _PACKAGE / "app/presenter/voila/templates/bayeslab"
_RUN_ALL = re.compile(r"Start\s+with\s+\*\*Run\s+▸\s+Run\s+All\s+Cells\*\*\.")
_AXES = r"\A<Axes: .*>\Z"  # what `plot` returns
_WAKE_IN_VIEW = """
const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    wake(target);
  }
}, { rootMargin: "200px" });
document.querySelectorAll(".recorded").forEach((holder) => watcher.observe(holder));
"""
_FONT = '@font-face { font-family: "Latin Modern Math"; src: url(%s); font-display: swap; }'
_NO_SCRIPTS = "<noscript><p>With scripts on, this lab plays.</p></noscript>"
_PROJECT = """
await Promise.all([document.fonts.ready, ...all(".recorded").map(wake)]);
await new Promise(setTimeout);
project(all(".bayeslab-cell"));
"""
# Takes a file's content and its ending, keeps it beside the page, and gives its address.
Store = Callable[[bytes, str], str]


def beside(folder: Path) -> Store:
    def store(content: bytes, ending: str) -> str:
        name = f"files/{sha256(content).hexdigest()[:16]}{ending}"
        (folder / "files").mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
        return name

    return store


def document(
    notebook: Any, path: Path, form: str, store: Store | None = None, nav: str = ""
) -> str:
    """With no `store`, everything is in the one file."""
    cells = "\n".join(_cell(cell, path.parent, form, store) for cell in notebook.cells)
    heading = re.search("<h1[^>]*>(.*?)</h1>", cells)
    title = re.sub("<[^>]*>", "", heading[1]) if heading else escape(path.stem)
    scripts = [_PACKAGE / f"live/{name}.js" for name in ["dom", "typed", *SCRIPTS]]
    scripts.append(_HERE / "replay.js")
    script = {
        "page": _read(*scripts) + _WAKE_IN_VIEW,
        "slides": _read(*scripts, _SCREENS / "screens.js") + _PROJECT,
    }
    return shell(
        title,
        f"{nav}<article>{cells}</article>{nav}",
        store,
        script.get(form, ""),
        form == "slides",
    )


def shell(
    title: str, body: str, store: Store | None, script: str = "", slides: bool = False
) -> str:
    font = _address((_HERE / "latinmodern-math.woff2").read_bytes(), "font/woff2", store)
    sheets = [_HERE / "page.css", _PACKAGE / "live/shared.css", _PACKAGE / "live/lab.css"]
    style = _read(*sheets, *([_SCREENS / "screens.css"] if slides else []))
    if "<math" in body:
        style += _FONT % font
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{title}</title><link rel="icon" href="data:,"><style>{style}</style><body>{body}'
        + (f'<script type="module">{script}</script>' if script else "")
        + "</body></html>"
    )


def _read(*paths: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def _address(content: bytes, kind: str, store: Store | None) -> str:
    if store is None:
        return f"data:{kind};base64,{b64encode(content).decode()}"
    return store(content, "." + kind.partition("/")[2].removesuffix("+xml"))


def _cell(cell: Any, folder: Path, form: str, store: Store | None) -> str:
    kind, tags = (
        cell.metadata.get("slideshow", {}).get("slide_type", ""),
        cell.metadata.get("tags", []),
    )
    unprojected = form == "slides" and kind == "skip" and cell.cell_type == "code"
    withheld = kind == "notes" or (form == "handout" and "solution" in tags)
    if cell.cell_type == "raw" or unprojected or withheld:
        return ""
    if cell.cell_type == "markdown":
        source = _RUN_ALL.sub("", cell.source)
        if form == "slides":
            headlines = str(cell.metadata.get("headline", "")).splitlines()
            source += "".join(f"\n\n**{line.strip()}**" for line in headlines if line.strip())
        html = prose.as_html(source, folder, cell.get("attachments"))
        if form == "handout":
            asks = "<details" in html or "question" in tags
            html = prose.without_folds(html) + ('<div class="room"></div>' if asks else "")
        html = f'<div class="bayeslab-prose">{html}</div>'
    else:
        opens_lab = any(RECORDING in output.get("data", {}) for output in cell.outputs)
        code = (
            form != "slides"
            and "hide-input" not in tags
            and not (
                opens_lab and re.fullmatch(r"(from .*\s+)*labs\.\w+\((?!Bayes).*\)\s*", cell.source)
            )
        )
        html = (
            f"<pre><code>{escape(cell.source)}</code></pre>" if code and cell.source.strip() else ""
        )
        html += "".join(_output(output, folder, form, store) for output in cell.outputs)
    brief = " data-brief" if "brief" in tags else ""
    return f'<div class="bayeslab-cell" data-slide="{escape(kind)}"{brief}>{html}</div>'


def _output(output: Any, folder: Path, form: str, store: Store | None) -> str:
    data = output.get("data", {})
    if RECORDING in data:
        return _lab(data[RECORDING], form, store)
    for kind in ("image/png", "image/jpeg", "image/svg+xml"):
        if kind in data:
            content = data[kind].encode() if "svg" in kind else b64decode(data[kind])
            alt = escape(data.get("text/plain", ""))
            address = _address(content, kind, store)
            return f'<div class="output"><img src="{address}" alt="{alt}"></div>'
    if "text/html" in data:
        return f'<div class="output">{prose.cleaned(data["text/html"])}</div>'
    if marked := data.get("text/markdown") or data.get("text/latex"):
        return f'<div class="output">{prose.as_html(marked, folder)}</div>'
    text = (
        output.get("text")
        or data.get("text/plain")
        or f"{output.get('ename', '')} {output.get('evalue', '')}"
    )
    # A page cannot check an answer, and in a handout a verdict could give one away.
    verdict = r"(?m)^Exercise[^:\n]*: " + (
        ".*\n?" if form == "handout" else "not answered yet.*\n?"
    )
    text = re.sub(f"{verdict}|{_AXES}", "", text).rstrip()
    return f'<pre class="printed">{escape(text)}</pre>' if text else ""


def _lab(lab: Any, form: str, store: Store | None) -> str:
    def image(name: str) -> str:
        address, (width, height) = _address(b64decode(lab[name]), "image/png", store), lab["size"]
        sized = f'width="{width}" height="{height}"' + ("" if store is None else ' loading="lazy"')
        return f'<img src="{address}" alt="{escape(lab["description"])}" {sized}>'

    title = f"<p><strong>{escape(lab['title'])}</strong></p>"
    if form == "handout":
        return f'<div class="still">{title}{image("veiled")}</div>'
    tables = "".join(map(_table, lab["tables"]))
    still = f"{image('shown')}{tables}<p>{escape(lab['caption'])}</p>"
    if lab["hidden"]:
        still = f"{image('veiled')}<details><summary>Show answer</summary>{still}</details>"
    still = f'<div class="still">{title}{still}{_NO_SCRIPTS}</div>'
    more = "".join(
        f'<div class="output">{_table(table)}</div>' for table in lab["more"] if form == "page"
    )
    if store is None:
        frames = f'<script type="text/plain">{lab["frames"]}</script>'
        return f'<div class="recorded">{still}{frames}</div>{more}'
    address = store(f'document.currentScript.deliver("{lab["frames"]}")'.encode(), ".js")
    return f'<div class="recorded" data-src="{address}">{still}</div>{more}'


def _table(table: Any) -> str:
    def row(cells: Any, rest: str) -> str:
        tags = ["th"] + [rest] * len(cells)
        return (
            "<tr>"
            + "".join(f"<{t}>{escape(c)}</{t}>" for t, c in zip(tags, cells, strict=False))
            + "</tr>"
        )

    rows = [row(table["head"], "th")] if table["head"] else []
    rows += [row(cells, "td") for cells in table["body"]]
    return f"<table><caption>{escape(table['title'])}</caption>{''.join(rows)}</table>"
