"""What each form shows of a notebook's cells."""

import re
from dataclasses import dataclass, field, replace
from html import escape

from nbconvert.filters import Highlight2HTML
from nbformat import NotebookNode

from bayeslab._saving import RECORDING
from bayeslab.app.export import markup
from bayeslab.app.export.outputs import CODE, OURS, OUTPUT, PROSE, Part, as_part

ON_PAPER = ("notes", "handout")
# Where there is no kernel, the course's instruction to run the chapter makes no sense.
_RUN_ALL = re.compile(r"[^.\n]*\*\*Run ▸ Run All Cells\*\*[^.\n]*\.")
_ONLY_OPENS_A_LAB = re.compile(r"(from .*\s+)*labs\.\w+\((?!Bayes).*\)\s*")
_LINES_TO_ANSWER = 4
_highlighted = Highlight2HTML("ipython3")


@dataclass
class Cell:
    node: NotebookNode
    number: int
    parts: list[Part] = field(default_factory=list)
    losses: list[str] = field(default_factory=list)  # what could not be exported, and why
    has_room: bool = False  # to write an answer in

    @property
    def slide_type(self) -> str:
        return str(self.node.metadata.get("slideshow", {}).get("slide_type", ""))

    @property
    def tags(self) -> set[str]:
        """Give the tags in one spelling. What is collapsed in JupyterLab counts as hidden."""
        metadata = self.node.metadata
        tags = {tag.lower().replace("_", "-") for tag in metadata.get("tags", [])}
        if metadata.get("jupyter", {}).get("source_hidden") or metadata.get("hide_input"):
            tags.add("collapsed-input")
        if metadata.get("jupyter", {}).get("outputs_hidden"):
            tags.add("hide-output")
        return tags

    def render(self, form: str, files: markup.Files) -> None:
        """Fill in the parts."""
        tags, is_code = self.tags, self.node.cell_type == "code"
        is_skipped = form == "slides" and is_code and self.slide_type == "skip"
        if is_skipped or self.slide_type == "notes" or "remove-cell" in tags:
            return
        source = [self._source(form)] if self.node.source.strip() else []
        if tags & {"remove-input", "hide-input"} and is_code:
            source = []
        removed = {tag.removeprefix("remove-") for tag in tags if tag.startswith("remove-")}
        outputs = [
            as_part(output, form, files, self.losses.append)
            for output in self.node.get("outputs", [])
            if not removed & {"output", output.get("name")}
        ]
        self.parts = [part for part in source + outputs if part.html]

    def _source(self, form: str) -> Part:
        source = self.node.source
        if self.node.cell_type == "raw":
            return Part(OURS, f"<pre>{escape(source)}</pre>" if form != "slides" else "")
        if self.node.cell_type == "markdown":
            if form == "slides":
                headlines = str(self.node.metadata.get("headline", "")).splitlines()
                source += "".join(f"\n\n**{line.strip()}**" for line in headlines if line.strip())
            return Part(PROSE, markup.from_markdown(_RUN_ALL.sub("", source)))
        opens_lab = any(RECORDING in output.get("data", {}) for output in self.node.outputs)
        if form == "slides" or (opens_lab and _ONLY_OPENS_A_LAB.fullmatch(source)):
            return Part(OURS, "")
        if "collapsed-input" in self.tags and form == "page":
            return Part(CODE, f"<details><summary>Code</summary>{_highlighted(source)}</details>")
        return Part(CODE, _highlighted(source))

    def as_html(self, files: markup.Files) -> str:
        files = replace(files, attachments=self.node.get("attachments", {}))
        html = "".join(
            f'<div class="{kind}">{markup.made_safe(html, files, self.losses.append)}</div>'
            if kind in (PROSE, OUTPUT)
            else html
            for kind, html in self.parts
        )
        if self.has_room:
            html += f'<div class="room">{"<hr>" * _LINES_TO_ANSWER}</div>'
        marks = f'data-slide="{escape(self.slide_type)}"'
        if "brief" in self.tags:
            marks += " data-brief"
        return f'<div class="bayeslab-cell" {marks}>{html}</div>' if html else ""
