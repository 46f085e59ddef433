"""A notebook's markdown as HTML. The maths becomes MathML, which needs no script."""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MATHML = """math mi mn mo ms mtext mrow mfrac msqrt mroot msub msup msubsup munder mover munderover
    mtable mtr mtd mspace mstyle mpadded mphantom menclose"""
_ATTRIBUTES = """id display mathvariant stretchy fence separator form accent linethickness lspace
    rspace width displaystyle scriptlevel minsize maxsize movablelimits columnalign"""
# Forms that the converter does not know, or spaces badly.
_PLAINER = {
    r"(\\[dt]?frac)(\d)(\d)": r"\1{\2}{\3}",
    r"\\arg(?![a-z])": r"\\operatorname{arg}",
    r"\{aligned\}": "{split}",
    r"(?s)\\begin\{pmatrix\}.*?\\end\{pmatrix\}": r"{\g<0>}",
    r"\{gathered\}": "{matrix}",
    r"\\(ln|log|exp|det)(?=\s*(?!\\left|\\big)[\\\w])(?![a-z_])": r"\\\1\\,",
    r"\\[lr]vert": r"\\text{|}",
    r"\\[lr]Vert": r"\\text{‖}",
}


def _mathml(latex: str, options: Mapping[str, Any]) -> str:
    for form, plainer in _PLAINER.items():
        latex = re.sub(form, plainer, latex)
    try:
        return str(convert(latex, display="block" if options["display_mode"] else "inline"))
    except Exception:  # the converter has a class of its own for each kind of bad LaTeX
        return f"<code>{escape(latex)}</code>"


_MARKDOWN = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(anchors_plugin, max_level=3)
    .use(dollarmath_plugin, renderer=_mathml, double_inline=True, allow_labels=False)
)


def as_html(markdown: str, folder: Path, attachments: Mapping[str, Any] | None = None) -> str:
    """Pictures from the notebook's folder, or attached to the cell, are put into the text."""
    html = _MARKDOWN.render(markdown)
    html = re.sub(r'(?s)<div class="math[^"]*">(.*?)</div>', r"<p>\1</p>", html)

    def embedded(tag: str, attribute: str, value: str) -> str:
        if (tag, attribute) != ("img", "src") or re.match("https?:|data:", value):
            return value
        name = unquote(value).removeprefix("attachment:")
        for kind, content in (attachments or {}).get(name, {}).items():
            return f"data:{kind};base64,{content}"
        kind = mimetypes.guess_type(name)[0] or ""
        if not (kind.startswith("image/") and (folder / name).is_file()):
            return value
        return f"data:{kind};base64,{b64encode((folder / name).read_bytes()).decode()}"

    return cleaned(html, attribute_filter=embedded)


def cleaned(html: str, **options: Any) -> str:
    """Clean it as Jupyter cleans a notebook that it does not trust: no script runs."""
    attributes = {**nh3.ALLOWED_ATTRIBUTES, "*": set(_ATTRIBUTES.split())}
    tags, schemes = (
        nh3.ALLOWED_TAGS | set(_MATHML.split()),
        {"http", "https", "mailto", "data", "attachment"},
    )
    return nh3.clean(
        html, tags, attributes=attributes, url_schemes=schemes, link_rel=None, **options
    )


def without_folds(html: str) -> str:
    """Remove what is folded away: answers, hints and solutions."""
    depth, kept = 0, []
    for piece in re.split("(</?details[^>]*>)", html):
        depth += piece.startswith("<details")
        kept.append("" if depth else piece)
        depth -= piece == "</details>"
    return "".join(kept)
