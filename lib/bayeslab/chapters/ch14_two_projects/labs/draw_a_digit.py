"""An 8 × 8 pad to draw on, and the posterior of what is drawn."""

from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.path import Path
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

from bayeslab.learning.gaussian_nb import GaussianNB
from bayeslab.learning.lda import LDA
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.live import Matrix, Readout, choice, handle, lab, slider
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import marks, style
from bayeslab.plots.wording import number

MODELS = {
    "softmax": LogisticRegression(alpha=0.1, penalize_intercept=True),
    "LDA": LDA(),
    "Gaussian naive Bayes": GaussianNB(shrinkage=1e-6),
}
_FULL = 16  # the ink in a black pixel, as in the data
_PLACES = np.arange(8)
_CENTRES = np.stack(np.meshgrid(_PLACES, _PLACES), axis=-1)  # the (x, y) of each pixel
_SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
Ink = tuple[tuple[float, ...], ...]


def training_digits() -> tuple[Array, Indices]:
    """Give the pixels and the digits of the chapter's training set."""
    X, y = load_digits(return_X_y=True)
    X, _, y, _ = train_test_split(X / _FULL, y, stratify=y, random_state=0)
    return X, y


@cache
def fitted(model: str) -> Any:
    return clone(MODELS[model]).fit(*training_digits())


def _stroke(start: ArrayLike, end: ArrayLike) -> Array:
    """Give the ink of a straight stroke, soft at its edges and about as wide as
    those in the data.
    """
    way, offsets = np.subtract(end, start), _CENTRES - np.asarray(start)
    along = (offsets @ way / (way @ way or 1)).clip(0, 1)
    distance = np.linalg.norm(offsets - along[..., None] * way, axis=-1)
    return _FULL * ((1.15 - distance) / 0.8).clip(0, 1)


def _as_ink(pixels: Array) -> Ink:
    return tuple(map(tuple, pixels.round().tolist()))


def _written(*corners: tuple[float, float]) -> dict[str, Any]:
    """Give the settings after the pen has gone from corner to corner."""
    ink = np.max([_stroke(*pair) for pair in pairwise(corners)], axis=0)
    return {"ink": _as_ink(ink), "pen_x": corners[-1][0], "pen_y": corners[-1][1]}


def _shifted(ink: Ink, shift: float) -> Array:
    """A part of a pixel shares the ink between two columns. What leaves the pad is lost."""
    return np.array(ink) @ (1 - np.abs(_PLACES[:, None] + shift - _PLACES)).clip(0)


_THREE = _written((2, 0.6), (4.4, 0.4), (4.6, 1.6), (3.4, 3.2), (5.4, 4.8), (5, 6.6), (2, 6.8))


def _panels(figure: Figure) -> Any:
    pad, bars = figure.subplots(1, 2, width_ratios=[1.25, 1])
    pad.set(xlim=(-0.5, 7.5), ylim=(7.5, -0.5), xticks=[], yticks=[], aspect="equal")
    pad.set_title("draw here")
    pad.spines[:].set_visible(True)
    bars.set(xlim=(0, 1.04), ylim=(9.6, -0.6), yticks=range(10), xlabel="P(digit | x)")
    bars.set_xticks([0, 0.5, 1], ["0", "½", "1"])
    return pad, bars


@lab(
    "Draw a digit",
    presets={
        "A three": {},
        "Moved over": {"shift": -1.5},
        "A seven": _written((2, 0.4), (5.6, 0.4), (4.6, 3.6), (3, 7)),
        "A six": _written((4, 0), (2.4, 2), (2.2, 5.6), (4, 7), (5.8, 5.6), (4.8, 4), (2.4, 4.2)),
        "Letter H": _written((1.6, 0), (1.6, 7), (1.6, 3.4), (5.6, 3.4), (5.6, 0), (5.6, 7)),
        "Blank": {"ink": _as_ink(np.zeros((8, 8))), "pen_x": 2.5, "pen_y": 0.5},
    },
    panels=_panels,
    size=(640, 390),
    hidden=lambda _: ["pen_x", "pen_y", "ink"],
    repeatable=True,
    reuse_axes=True,
)
def draw_a_digit(
    axes: Any,
    shift: float = slider("shift sideways, pixels", 0.0, -2, 2, 0.1),
    pen: str = choice("pen", ["draw", "erase"]),
    model: str = choice("model", list(MODELS)),
    reject: float = slider("cost of a reject", 0.1, 0.01, 0.9, 0.01),
    pen_x: float = slider("pen across", float(_THREE["pen_x"]), -0.5, 7.5, 0.1),
    pen_y: float = slider("pen down", float(_THREE["pen_y"]), -0.5, 7.5, 0.1),
    ink: Ink = Matrix("ink", _THREE["ink"], [*"12345678"], [*"12345678"], 0, _FULL, 1),
) -> Readout:
    """On the left, a pad of 8 by 8 grey pixels to draw on. On the right, a bar for the posterior of
    each digit from 0 to 9, and a dashed line that the longest bar must reach for the digit to be
    accepted.
    """
    pad, bars = axes
    seen = _shifted(ink, shift)
    greys = seen.round()
    for grey in np.unique(greys[greys > 0]):
        squares = Path.make_compound_path_from_polys(_CENTRES[greys == grey][:, None] + _SQUARE)
        marks.shape(pad, squares, facecolor=(1 - 0.87 * grey / _FULL,) * 3)

    def lift(x: float, y: float) -> dict[str, Any]:
        return {"pen_x": x, "pen_y": y}

    def move(x: float, y: float) -> dict[str, Any]:
        stroke = _stroke((pen_x, pen_y), (x, y))
        after = np.maximum(seen, stroke) if pen == "draw" else np.where(stroke > 4, 0, seen)
        return lift(x, y) | {"ink": _as_ink(after), "shift": 0.0}  # the shift is now in the ink

    handle(pad, pen_x, pen_y, "pen", move, color=style.colour(1), press=lift)

    posteriors = fitted(model).predict_proba([seen.ravel() / _FULL])[0]
    best, second = np.argsort(-posteriors, kind="stable")[:2]
    for k, p in enumerate(posteriors):
        bar = marks.between([0, p], k - 0.38, k + 0.38)
        marks.shape(bars, bar, facecolor=style.colour(0), gid=style.ANSWER)
    marks.uprights(bars, 1 - reject, **style.REFERENCE)
    return Readout(
        {
            "most probable": f"{best}, at {number(posteriors[best])}",
            "next": f"{second}, at {number(posteriors[second])}",
            "decision": str(best) if posteriors[best] >= 1 - reject else "reject",
        },
        "Use the pad's full height, as the training digits do. "
        f"A mistake costs 1, so a bar must reach {number(1 - reject, 2)} (dashed).",
    )
