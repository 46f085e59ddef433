"""One look for each concept, through the whole course. No class differs by colour alone."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from itertools import cycle
from math import dist
from typing import Any

from cycler import cycler
from matplotlib.colors import to_hex, to_rgb

ANSWER = "answer"  # the gid of artists that "Hide answer" hides

# Okabe and Ito's colour-blind-safe palette.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
_TINT_DEPTHS = [0.11, 0.22, 0.29, 0.2, 0.16, 0.36]
_MARKERS = ["o", "s", "^", "D", "v", "P", "X", "*", "<", ">", "p"]
_HATCHES = ["///", "\\\\\\", "|||", "---", "xxx", "..."]
_DASHES: list[Any] = ["-", (0, (5, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)), (0, (2.5, 1.2))]
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

INK = "#222222"
GREY = "#6b6b6b"
REJECT = "#8c8c8c"
# Decisions that are not classes have no colour. Each has a depth of grey and a hatch.
_ACTIONS = [(0.3, ".."), (0.65, "//"), (0.08, ""), (0.45, "xx"), (0.2, "||"), (0.8, "\\\\")]
_NAMED_COLOURS = {
    **{"blue": "#0072B2", "red": "#D7191C", "green": "#009E73", "orange": "#E67E00"},
    **{"yellow": "#D9C400", "pink": "#CC79A7", "purple": "#7B3294", "violet": "#7B3294"},
    **{"brown": "#8C510A", "cyan": "#00B4D8", "magenta": "#C51B8A", "gold": "#C9A000"},
    **{"black": INK, "grey": GREY, "gray": GREY, "white": "#B0B0B0", "silver": "#A0A0A0"},
}
_class_names: ContextVar[tuple[str, ...]] = ContextVar("class_names", default=())

BOUNDARY: dict[str, Any] = {"color": INK, "linewidth": 1.8}  # of the rule in hand
REFERENCE: dict[str, Any] = {"color": GREY, "linewidth": 1.8, "linestyle": (0, (4, 2))}  # Bayes
PROBE: dict[str, Any] = {"color": GREY, "linewidth": 1.3, "linestyle": (0, (1, 2))}

RC: dict[Any, Any] = {
    "font.family": ["DejaVu Sans"],
    "font.size": 12,
    "text.color": INK,
    "text.usetex": False,
    "figure.facecolor": "white",
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "savefig.bbox": None,
    "savefig.facecolor": "white",
    "axes.facecolor": "white",
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.grid": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 12,
    "axes.titley": 1.0,
    "axes.prop_cycle": cycler(color=_COLOURS),
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "xtick.labelsize": 11,
    "ytick.labelsize": 11,
    "lines.linewidth": 2.2,
    "hatch.linewidth": 0.8,
    "legend.frameon": False,
}


@contextmanager
def coloured_as(names: Sequence[Any] | None) -> Iterator[None]:
    """Within this, a class that is named after a colour, such as "red box", has that colour."""
    token = _class_names.set(tuple(map(str, names or ())))
    try:
        yield
    finally:
        _class_names.reset(token)


def class_name(k: int) -> str:
    """Give the name that `coloured_as` was given, or else ω with its number."""
    names = _class_names.get()
    return names[k] if k < len(names) else subscript("ω", k)


@lru_cache(maxsize=16)
def _palette(names: tuple[str, ...]) -> list[str]:
    words = (re.findall("[a-z]+", name.lower()) for name in names)
    named = [next(filter(None, map(_NAMED_COLOURS.get, own)), None) for own in words]

    def is_free(usual: str) -> bool:
        return all(dist(to_rgb(usual), to_rgb(own)) > 0.35 for own in named if own)

    spare = [usual for usual in _COLOURS if is_free(usual)] or _COLOURS
    others = cycle(spare)
    return [own or next(others) for own in named] + spare if any(named) else _COLOURS


def colour(k: int) -> str:
    palette = _palette(_class_names.get())
    return palette[k % len(palette)]


def action(j: int) -> tuple[float, str]:
    """Give the depth of grey and the hatch of the jth decision that is not a class."""
    return _ACTIONS[j % len(_ACTIONS)]


def dark(k: int) -> str:
    """Give the class's colour, dark enough for text."""
    red, green, blue = to_rgb(colour(k))
    return to_hex((0.75 * red, 0.75 * green, 0.75 * blue))


def tint(k: int) -> tuple[str, float]:
    """Give the wash over a class's region. Its depth tells regions apart where colour cannot."""
    return colour(k), _TINT_DEPTHS[k % len(_TINT_DEPTHS)]


def marker(k: int) -> str:
    return _MARKERS[k % len(_MARKERS)]


def class_mean(k: int) -> dict[str, Any]:
    """Give the look of a class's centre, which must not be taken for one of its points."""
    return {"marker": "+", "ms": 11, "mew": 2, "mec": dark(k)}


def hatch(k: int) -> str:
    return _HATCHES[k % len(_HATCHES)]


def dashes(k: int) -> Any:
    return _DASHES[k % len(_DASHES)]


def subscript(symbol: str, k: int) -> str:
    """Code counts classes from 0 and the page from 1: subscript("ω", 0) is ω₁."""
    return symbol + str(k + 1).translate(_SUBSCRIPTS)
