"""A notebook as one web page that needs no server, or as a PDF. Its labs play recorded frames."""

import sys
from pathlib import Path

from bayeslab._saving import write_whole
from bayeslab.app.course import CourseError
from bayeslab.app.export import pdf
from bayeslab.app.export.cells import ON_PAPER
from bayeslab.app.export.pages import document
from bayeslab.app.export.running import run

SECONDS_A_LAB = 10.0


def export(path: Path, target: Path, form: str | None) -> None:
    """With no `form`, write a page, or notes if the file is a PDF."""
    if target.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise CourseError(f"the file to write must end in .html or .pdf, not {target.name!r}")
    if not target.absolute().parent.is_dir() or target.is_dir():
        raise CourseError(f"cannot write {target}: there is no such folder, or it is one itself")
    as_pdf = target.suffix.lower() == ".pdf"
    form = form or ("notes" if as_pdf else "page")
    if as_pdf and form not in ON_PAPER:
        raise CourseError("a PDF cannot play labs; choose --as notes or --as handout")
    browser = pdf.require_browser() if as_pdf else None
    notebook = run(path, 0 if form in ON_PAPER else SECONDS_A_LAB)
    html, losses = document(notebook, path, form)
    try:
        write_whole(target, pdf.printed(html, browser, target.parent) if browser else html.encode())
    except OSError as error:
        raise CourseError(f"cannot write {target}: {error.strerror}") from None
    for loss in losses:
        print(loss, file=sys.stderr)
    but = ", except for what is listed above" if losses else ""
    print(f"Wrote {target} ({target.stat().st_size / 1e6:.1f} MB){but}.")
