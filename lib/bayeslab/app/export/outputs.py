"""One output of a cell, as HTML."""

import json
import re
from base64 import b64decode, b64encode
from html import escape
from typing import Any, NamedTuple

from nbconvert.filters import ansi2html
from nbformat import NotebookNode

from bayeslab._saving import ANSWER, LOSS, RECORDING, VERDICT
from bayeslab.app.export.markup import Files, Report, from_markdown
from bayeslab.marking.exercise import UNANSWERED

# Of the ways in which an output is offered, JupyterLab shows the first that is here.
_PREFERRED = ["text/html", "text/markdown", "text/latex", "image/svg+xml"]
_PREFERRED += [f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "bmp")]
_NO_SCRIPTS = "<noscript><p>With scripts on, this lab plays.</p></noscript>"
PROSE, OUTPUT, CODE, OURS = "bayeslab-prose", "output", "code", ""


class Part(NamedTuple):
    """A piece of a cell. The HTML of `PROSE` and `OUTPUT` is the notebook's, and not yet safe."""

    kind: str
    html: str


def as_part(output: NotebookNode, form: str, files: Files, report: Report) -> Part:
    if "data" not in output:
        return _printed(output.get("text") or "\n".join(output.get("traceback", [])))
    data = output.data
    if RECORDING in data:
        return Part(OURS, _lab(data[RECORDING], form, files))
    if VERDICT in data:  # a page cannot check an answer, and a verdict could give one away
        is_worth_showing = form != "handout" and not data[VERDICT].startswith(
            UNANSWERED.partition(".")[0]
        )
        return _printed(data["text/plain"] if is_worth_showing else "")
    if ANSWER in data:  # that an answer was stored means nothing outside its notebook
        return _printed("")
    kind = next((kind for kind in _PREFERRED if kind in data), "")
    if kind.startswith("image/"):
        return Part(OUTPUT, _picture(output, kind))
    if kind == "text/latex":
        return Part(OUTPUT, escape(data[kind]))
    if kind:
        return Part(OUTPUT, from_markdown(data[kind]) if "markdown" in kind else data[kind])
    if "application/json" in data:
        return _printed(json.dumps(data["application/json"], indent=1, ensure_ascii=False))
    for other in data.keys() - {"text/plain"}:
        report(data[LOSS] if other == LOSS else f"its output of type {other} is left out")
    text = data.get("text/plain", "") if len(data) == 1 else ""
    return _printed("" if re.fullmatch("<Axes: .*>", text) else text)  # what `plot` returns


def _printed(text: str) -> Part:
    html = f'<pre class="printed">\n{ansi2html(text.rstrip())}</pre>'
    return Part(OURS, html if text.strip() else "")


def _picture(output: NotebookNode, kind: str) -> str:
    content, about = output.data[kind], output.metadata.get(kind, output.metadata)
    if kind == "image/svg+xml":
        content = b64encode(content.encode()).decode()
    attributes = {"src": f"data:{kind};base64,{content}", "alt": output.data.get("text/plain", "")}
    attributes |= {name: about[name] for name in ("width", "height", "alt") if name in about}
    return "<img {}>".format(" ".join(f'{k}="{escape(str(v))}"' for k, v in attributes.items()))


def _lab(lab: dict[str, Any], form: str, files: Files) -> str:
    def image(name: str) -> str:
        address, (width, height) = files.address(b64decode(lab[name]), "image/png"), lab["size"]
        sized = f'width="{width}" height="{height}" loading="{"lazy" if files.site else "eager"}"'
        return f'<img src="{address}" alt="{escape(lab["description"])}" {sized}>'

    title = f"<p><strong>{escape(lab['title'])}</strong></p>"
    if form == "handout":
        return f'<div class="still">{title}{image("veiled")}</div>'
    tables = "".join(map(_table, lab["tables"]))
    still = f"{image('shown')}{tables}<p>{escape(lab['caption'])}</p>"
    if form == "notes":
        return f'<div class="still">{title}{still}</div>'
    if lab["hidden"]:
        still = f"{image('veiled')}<details><summary>Show answer</summary>{still}</details>"
    still = f'<div class="still">{title}{still}{_NO_SCRIPTS}</div>'
    if files.site is None:
        frames = f'<script type="text/plain">{lab["frames"]}</script>'
        return f'<div class="recorded">{still}{frames}</div>'
    script = f'document.currentScript.deliver("{lab["frames"]}")'
    address = files.address(script.encode(), "text/javascript")
    return f'<div class="recorded" data-src="{address}">{still}</div>'


def _table(table: dict[str, Any]) -> str:
    def row(cells: list[str], rest: str) -> str:
        tags = ["th"] + [rest] * (len(cells) - 1)
        return "".join(f"<{t}>{escape(c)}</{t}>" for t, c in zip(tags, cells, strict=True))

    rows = [row(table["head"], "th")] if table["head"] else []
    rows += [row(cells, "td") for cells in table["body"]]
    body = "".join(f"<tr>{cells}</tr>" for cells in rows)
    return f"<table><caption>{escape(table['title'])}</caption>{body}</table>"
