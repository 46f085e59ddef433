"""Draw the figures of a notebook's text, which are attached to its cells.

`![…](attachment:NAME.png)` shows what the function NAME in the chapter's `figures.py` returns:
a matplotlib figure, or a lab opened on the settings that the text describes.
"""

import re
from base64 import b64encode
from io import BytesIO
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image

from bayeslab import _folders
from bayeslab.plots import style

ATTACHMENT = re.compile(r"\]\(attachment:(\w+)\.png\)")
DPI = 110  # Markdown cannot set a picture's width, so this is also its size on the page.
LAB_DPI = 300


def attach_figures(notebook: Any, chapter: str) -> None:
    figures = _folders.chapter_module(chapter, "figures")
    for cell in notebook.cells:
        cell.pop("attachments", None)
        for name in ATTACHMENT.findall(cell.source) if cell.cell_type == "markdown" else []:
            if not hasattr(figures, name):
                raise LookupError(f"figures.py of chapter {chapter} has no function {name}")
            with rc_context(style.RC):
                png = _as_png(getattr(figures, name)())
            attachment = {"image/png": b64encode(png).decode()}
            cell.setdefault("attachments", {})[f"{name}.png"] = attachment


def _as_png(drawn: Any) -> bytes:
    picture: Image.Image
    if isinstance(drawn, Figure):
        drawn.savefig(file := BytesIO(), format="png", dpi=DPI)
        picture = Image.open(file)
    else:
        picture = Image.open(BytesIO(drawn.picture()))
        picture.thumbnail((picture.width * DPI / LAB_DPI, picture.height), Image.Resampling.LANCZOS)
        drawn.close()
    picture.convert("RGB").save(file := BytesIO(), format="png", optimize=True)
    return file.getvalue()
