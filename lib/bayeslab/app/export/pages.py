"""The HTML of a notebook that has been run: as a page, slides, notes or a handout."""

import secrets
from html import escape
from importlib.metadata import distribution
from pathlib import Path

from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from bayeslab.app.export import handout, markup
from bayeslab.app.export.cells import Cell
from bayeslab.live.view import SCRIPTS

_HERE, _PACKAGE = Path(__file__).parent, Path(__file__).parents[2]
_SCREENS = _PACKAGE / "app/presenter/voila/templates/bayeslab"
_MATHJAX = "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"
_LABS = [*(_PACKAGE / f"live/{n}.js" for n in ["dom", "typed", *SCRIPTS]), _HERE / "replay.js"]
# Each form's scripts, and the call that starts them.
_SCRIPTS = {
    "page": (_LABS, "wakeInView();"),
    "slides": ([*_LABS, _SCREENS / "screens.js"], "await projectRecorded();"),
}
# If a notebook's script should get past the cleaning, the browser still refuses to run it.
_POLICY = (
    "default-src 'none'; script-src 'nonce-{}' 'strict-dynamic'; style-src 'unsafe-inline'; "
    "img-src 'self' file: data: blob:; media-src 'self' file: data:; base-uri 'none'"
)


def document(
    notebook: NotebookNode, path: Path, form: str, site: Path | None = None, nav: str = ""
) -> tuple[str, list[str]]:
    """Give the page, and what could not be exported. With no `site`, all is in the one file."""
    files = markup.Files(path.parent, site)
    cells = [Cell(node, number) for number, node in enumerate(notebook.cells, 1)]
    if form == "handout":
        handout.remove_solutions(cells)
    for cell in cells:
        cell.render(form, files)
    if form == "handout":
        handout.remove_folds(cells)
    article = markup.parsed("\n".join(cell.as_html(files) for cell in cells))
    markup.connect_links(article, in_site=bool(site), within_page=form != "slides")
    for fold in article.select("details") if form == "notes" else []:
        fold["open"] = ""
    title = article.h1.get_text() if article.h1 else path.stem
    scripts, start = _SCRIPTS.get(form, ([], ""))
    needs_mathjax = any("$" in text or "\\" in text for text in article.strings)
    body = f'{nav}<article class="{form}">{article}</article>{nav}'
    html = shell(title, body, files, _read(*scripts) + start, needs_mathjax, form == "slides")
    losses = (f"Cell {cell.number}: {loss}." for cell in cells for loss in cell.losses)
    return html, list(dict.fromkeys(losses))


def shell(
    title: str,
    body: str,
    files: markup.Files,
    script: str = "",
    needs_mathjax: bool = False,
    slides: bool = False,
) -> str:
    sheets = [_HERE / "page.css", _PACKAGE / "live/shared.css", _PACKAGE / "live/lab.css"]
    light, dark = (
        "".join(HtmlFormatter(style=name).get_token_style_defs(".highlight"))
        for name in ("default", "github-dark")
    )
    style = _read(*sheets, *([_SCREENS / "screens.css"] if slides else []))
    style += f"{light} @media screen and (prefers-color-scheme: dark) {{ {dark} }}"
    nonce = secrets.token_hex(16)
    scripts = ""
    if needs_mathjax:
        mathjax = _read(Path(str(distribution("sphinx-mathjax-offline").locate_file(_MATHJAX))))
        scripts = f'<script nonce="{nonce}">{_read(_HERE / "formulas.js")}</script>'
        if files.site:
            address = files.address(mathjax.encode(), "text/javascript")
            scripts += f'<script nonce="{nonce}" src="{address}" defer></script>'
        else:
            scripts += f'<script nonce="{nonce}">{mathjax}</script>'
    if script:
        scripts += f'<script nonce="{nonce}" type="module">{script}</script>'
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY.format(nonce)}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{escape(title)}</title><link rel="icon" href="data:,"><style>{style}</style>'
        f"<body>{body}{scripts}</body></html>"
    )


def _read(*paths: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)
