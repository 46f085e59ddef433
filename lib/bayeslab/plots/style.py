"""One look for each concept, through the whole course. No class differs by colour alone."""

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


def colour(k: int) -> str:
    return _COLOURS[k % len(_COLOURS)]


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
