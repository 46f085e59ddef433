"""A notebook's markdown and HTML as JupyterLab reads them, with no script and no network."""

import mimetypes
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from html import escape
from http.client import HTTPException
from pathlib import Path
from urllib.parse import unquote
from urllib.request import urlopen

import mistune
import nh3
from bs4 import BeautifulSoup, Tag
from nbconvert.filters.markdown_mistune import IPythonRenderer

# This is nbconvert's markdown without its own additions, which JupyterLab does not have.
_MARKDOWN = mistune.create_markdown(
    renderer=IPythonRenderer(escape=False, exclude_anchor_links=True),
    plugins=["strikethrough", "table", "url", "task_lists"],
)
# JupyterLab lifts formulas out before it reads the markdown, in which _, *, | and \ mean other
# things. Attachments are lifted too, since `Files` finds them.
_CODE_OR_LIFTED = re.compile(
    r"""(?P<kept> (?P<fence>`{3,}|~{3,}) .*? (?P=fence)
                | (?P<ticks>`+) (?:(?!\n\n).)+? (?P=ticks) | \\?\\\$ )
      | \$\$ (?:(?!\n\n).)+? \$\$
      | \$ (?:\\.|(?!\n\n)[^$\\])+ \$
      | \\\\\( (?:(?!\n\n).)+? \\\\\) | \\\\\[ (?:(?!\n\n).)+? \\\\\]
      | \\begin\{(?P<environment>[a-z]+\*?)\} .*? \\end\{(?P=environment)\}
      | attachment: | @@\d+@@""",
    re.VERBOSE | re.DOTALL,
)
_MORE_TAGS = """font big tfoot address section label input progress meter audio video source style
    svg g defs use symbol path line polyline polygon rect circle ellipse text tspan title desc image
    clipPath mask marker pattern linearGradient radialGradient stop math mrow mi mn mo mtext mfrac
    msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd mspace"""
_SCHEMES = {"http", "https", "mailto", "data"}
_DOWNLOAD_SECONDS = 10
Report = Callable[[str], None]


@dataclass
class Files:
    """A page's pictures are put into it, or kept beside it if it belongs to a `site`."""

    folder: Path  # the notebook's
    site: Path | None = None
    attachments: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def address(self, content: bytes, kind: str) -> str:
        if self.site is None:
            return f"data:{kind};base64,{b64encode(content).decode()}"
        name = f"files/{sha256(content).hexdigest()[:16]}{mimetypes.guess_extension(kind)}"
        (self.site / "files").mkdir(exist_ok=True)
        (self.site / name).write_bytes(content)
        return name

    def take_in(self, source: str) -> str:
        """Give a new address for a picture, sound or film that the notebook points to."""
        name = unquote(source)
        for kind, text in self.attachments.get(name.removeprefix("attachment:"), {}).items():
            is_plain = text.lstrip().startswith("<")  # an SVG may be stored either way
            return self.address(text.encode() if is_plain else b64decode(text), kind)
        if re.match("https?:|data:", source):
            with urlopen(source.replace(" ", "%20"), timeout=_DOWNLOAD_SECONDS) as reply:
                content, kind = reply.read(), reply.headers.get_content_type()
        else:
            path = self.folder / name.partition("?")[0]
            content, kind = path.read_bytes(), mimetypes.guess_type(path)[0] or ""
        if not kind.startswith(("image/", "audio/", "video/")):
            raise ValueError("it is not a picture")
        return self.address(content, kind)


def from_markdown(markdown: str) -> str:
    """Give HTML that is not yet safe. Its formulas stay as TeX, which MathJax sets in the page."""
    lifted: list[str] = []

    def lift(match: re.Match[str]) -> str:
        if match["kept"]:
            return match[0]
        text = match[0]
        if text.startswith("\\\\"):  # MathJax's \( \) and \[ \] are written with two backslashes
            text = text[1:-3] + text[-2:]
        lifted.append(escape(re.sub(r"(?m)^ *> ", "", text)))  # it may run on in a quotation
        return f"@@{len(lifted) - 1}@@"

    html = str(_MARKDOWN(_CODE_OR_LIFTED.sub(lift, markdown)))
    places = {f"@@{i}@@": text for i, text in enumerate(lifted)}
    return re.sub(r"@@\d+@@", lambda match: places.get(match[0], match[0]), html)


def parsed(html: str) -> BeautifulSoup:
    return BeautifulSoup(f"<!---->{html}", "html.parser")  # bare text may be taken for a file name


def made_safe(html: str, files: Files, report: Report) -> str:
    """Remove whatever could run, and take in whatever would have to be fetched."""
    page = parsed(html)
    scripts = "".join(script.extract().text for script in page.find_all("script"))
    for frame in page.select("iframe, embed, object"):
        source = str(frame.get("src") or frame.get("data") or "")
        report(f"the embedded page {source[:60]} cannot be part of one file, so it is a link")
        frame.replace_with(page.new_tag("a", href=source, string=source[:200]))
    if first_frame := re.search(r'frames\[0\] = "(data:image/[^"]*)"', scripts):
        report("its animation needs a script, so it shows the first frame; a GIF would play")
        source = first_frame[1].replace("\\\n", "")
        page = parsed(f'<img src="{escape(source)}" alt="The first frame of an animation">')
    elif scripts and not (page.get_text(strip=True) or page.select("img, svg")):
        report("its script is left out, with whatever that would draw")
    if page.select(".mermaid"):
        report("its Mermaid diagram needs a script, so it shows the diagram's text")
    for tag in page.select("img, audio, video, source"):
        _take_in(tag, files, report)
    return nh3.clean(
        str(page),
        nh3.ALLOWED_TAGS | set(_MORE_TAGS.split()),
        clean_content_tags={"script"},
        generic_attribute_prefixes={""},
        attribute_filter=_harmless,
        url_schemes=_SCHEMES,
        link_rel=None,
    )


def _take_in(tag: Tag, files: Files, report: Report) -> None:
    if source := str(tag.get("src", "")):
        try:
            tag["src"] = files.take_in(source)
        except (OSError, ValueError, HTTPException) as error:
            reason = getattr(error, "strerror", None) or error
            report(f"the picture {source[:80]} is left out: {reason}")
            tag.replace_with(f"[{tag.get('alt') or source[:80]}]")


def _harmless(tag: str, attribute: str, value: str) -> str | None:
    # Our own scripts read data attributes, and find what is theirs by its class.
    if attribute.startswith(("on", "data-", "srcset")) or (attribute == "name" and tag != "a"):
        return None
    return re.sub(r"\b(bayeslab-\S*|recorded)", "", value) if attribute == "class" else value


def connect_links(page: BeautifulSoup, in_site: bool, within_page: bool = True) -> None:
    """Name the headings. Point each link at its heading or its page, or leave only its text."""
    taken = {str(tag.get("id") or tag["name"]) for tag in page.select("[id], a[name]")}
    for heading in page.select(":is(h1, h2, h3, h4, h5, h6):not([id])"):
        name = _slug(heading.get_text())
        heading["id"] = name = f"{name}-{len(taken)}" if name in taken else name
        taken.add(name)
    for link in page.select("a[href]"):
        target, _, anchor = unquote(str(link["href"])).partition("#")
        anchor = anchor if anchor in taken else _slug(anchor)
        if not target and anchor in taken and within_page:
            link["href"] = f"#{anchor}"
        elif in_site and target.endswith((".ipynb", ".md")) and ":" not in target:
            link["href"] = f"{Path(target).stem}.html#{anchor}".rstrip("#")
        elif not re.match("https?:|mailto:", target):
            link.unwrap()


def _slug(heading: str) -> str:
    """Give the same for a heading, for JupyterLab's link to it, and for GitHub's."""
    return re.sub(r"[^\w-]", "", heading.strip().lower().replace(" ", "-"))
