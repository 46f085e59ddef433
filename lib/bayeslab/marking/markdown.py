"""The pieces of a problem as markdown, for practice and for homework alike."""

import inspect
from base64 import b64encode
from html import escape
from io import BytesIO

from bayeslab.marking.problem import Part, Picture, Problem

_SIZE, _DPI = (5.6, 3.2), 100
# Fixed margins, since fitting them to the labels draws everything twice.
_MARGINS = {"left": 0.14, "right": 0.96, "bottom": 0.17, "top": 0.91}


def statement(problem: Problem) -> str:
    return problem.statement + _figure(problem.picture)


def question(letter: str, part: Part) -> str:
    *others, last = [f'`"{choice}"`' for choice in part.choices] or [""]
    choices = f" Answer {', '.join(others)} or {last}." if others else ""
    return f"**({letter})** {part.question}{choices}"


def working(part: Part) -> str:
    return part.working + _figure(part.picture)


def png(picture: Picture) -> bytes:
    # Only now, since `check` and most problems do without matplotlib.
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    from bayeslab.plots import style

    with rc_context(style.RC):
        figure = Figure(_SIZE, _DPI)
        picture(figure.subplots(gridspec_kw=_MARGINS))
        figure.savefig(file := BytesIO(), format="png", dpi=_DPI)
    return file.getvalue()


def _figure(picture: Picture | None) -> str:
    if picture is None:
        return ""
    caption = " ".join((inspect.getdoc(picture) or "").split())
    address = f"data:image/png;base64,{b64encode(png(picture)).decode()}"
    image = f'\n\n<img src="{address}" alt="{escape(caption)}">'
    return f"{image}\n\n*Figure. {caption}*" if caption else image
