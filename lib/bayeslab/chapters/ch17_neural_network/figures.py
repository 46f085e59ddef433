"""The figures in the text of chapter 17."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab import kernels
from bayeslab.chapters.ch17_neural_network import training, truths
from bayeslab.chapters.ch17_neural_network.labs.two_units import two_units
from bayeslab.chapters.ch17_neural_network.labs.watch_it_learn import Recipe, run, watch_it_learn
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.numerics.checks import Array
from bayeslab.plots import plane, probability, style
from bayeslab.plots.wording import number

# The network that the text builds by hand for XOR.
_V, _W = np.array([[2.0, 2, 2], [-2, 2, 2]]), np.array([3.0, -3, 3])
_CORNERS, _LABELS = kernels.with_ones(truths.CORNERS), np.array([0, 0, 1, 1])


def one_unit() -> Figure:
    figure = Figure((7.2, 3), layout="constrained")
    curve, square = figure.subplots(1, 2, width_ratios=[1.25, 1])
    z, axis = np.linspace(-4, 4, 200), np.linspace(-2.5, 2.5, 100)
    curve.axhline(0, color=style.GREY, linewidth=0.8)
    curve.plot(z, np.tanh(z), color=style.INK)
    for place, offset in [(-2, (-22, 9)), (2, (2, -17))]:
        curve.plot(place, np.tanh(place), "o", color=style.INK)
        text = number(np.tanh(place), 2)
        curve.annotate(text, (place, np.tanh(place)), offset, textcoords="offset points")
    curve.set(title="tanh z", xlabel="z", yticks=[-1, 0, 1])
    plane_panel(square, (-2.5, 2.5), (-2.5, 2.5)).set_title("h = tanh(2 + 2x₁ + 2x₂)")
    values = np.tanh(2 + 2 * axis + 2 * axis[:, None])
    square.imshow(values, "Greys", vmin=-1, vmax=4, origin="lower", extent=(-2.5, 2.5, -2.5, 2.5))
    plane.straight_line(square, [2, 2], 2, linestyle=style.dashes(1))
    for x, y, text, turn in [
        (1, 1, "h ≈ 1", 0),
        (-1.5, -1.9, "h ≈ −1", 0),
        (-0.25, -0.25, "h = 0", -45),
    ]:
        square.text(x, y, text, ha="center", va="center", rotation=turn)
    return figure


def _node(ax: Axes, x: float, y: float, name: str) -> None:
    ax.plot(x, y, "o", ms=32, mfc="white", mec=style.INK, mew=1.4, zorder=3)
    ax.text(x, y, name, ha="center", va="center", zorder=4)


def _arrow(ax: Axes, start: Any, end: Any, text: str, share: float = 0.5, gap: int = 17) -> None:
    look = {"arrowstyle": "-|>", "color": style.GREY, "shrinkA": gap, "shrinkB": gap}
    ax.annotate("", end, start, arrowprops=look)
    x, y = np.add(start, share * np.subtract(end, start))
    box = {"facecolor": "white", "linewidth": 0, "pad": 1.5}
    ax.text(x, y, text, ha="center", va="center", size=11, bbox=box)


def the_network() -> Figure:
    figure = Figure((7.2, 3.3))
    ax = figure.add_axes((0, 0, 1, 1), xlim=(-0.5, 3.3), ylim=(-0.75, 2.85))
    ax.set_axis_off()
    for i, name in enumerate(["1", "x₁", "x₂"]):
        _node(ax, 0, 2 - i, name)
        for j in range(2):
            _arrow(ax, (0, 2 - i), (1.2, 1.15 - 1.3 * j), number(_V[j, i], 0), 0.2)
    for y, name, weight in zip([2.3, 1.15, -0.15], ["1", "h₁", "h₂"], _W, strict=True):
        _node(ax, 1.2, y, name)
        _arrow(ax, (1.2, y), (2.2, 1), number(weight, 0))
    _node(ax, 2.2, 1, "a")
    _arrow(ax, (2.2, 1), (3, 1), "s")
    _node(ax, 3, 1, "p")
    for x, name in [(0, "inputs"), (1.2, "hidden layer"), (2.2, "score"), (3, "output")]:
        ax.text(x, -0.63, name, ha="center", va="center", style="italic")
    return figure


def forward_and_back() -> Figure:
    V, w, x = np.array([[0, 0.5, 0.5], [1, -0.5, 1]]), np.array([0.0, 1, 2]), np.array([1, 2, -1])
    (h,), (a,) = kernels.network_forward(V, w, x[None])
    by_V, by_w = kernels.network_gradient(V, w, x[None], np.ones(1))
    names = ["v₁₁", "z₁", "h₁", "a", "ℓ"]
    values = [V[0, 1], V[0] @ x, h[0], a, np.logaddexp(0, -a)]
    slopes = [by_V[0, 1], by_V[0, 0], by_w[0] * w[1], by_w[0], 1]
    factors = [("x₁", x[1]), ("1 − h₁²", 1 - h[0] ** 2), ("w₁", w[1]), ("p − t", by_w[0])]

    figure = Figure((7.2, 2.7))
    ax = figure.add_axes((0, 0, 1, 1), xlim=(-1.35, 4.35), ylim=(-1.75, 1))
    ax.set_axis_off()
    centred: dict[str, Any] = {"ha": "center", "va": "center"}
    for i, name in enumerate(names):
        _node(ax, i, 0, name)
        ax.text(i, 0.55, number(values[i]), **centred)
        ax.text(i, -1.3, number(slopes[i], 3 if i < 4 else 0), color=style.dark(1), **centred)
    for i, (name, value) in enumerate(factors):
        _arrow(ax, (i, 0), (i + 1, 0), "")
        back = {"arrowstyle": "-|>", "color": style.dark(1)}
        ax.annotate("", (i + 0.36, -1.3), (i + 0.66, -1.3), arrowprops=back)
        text = f"{name}\n× {number(value, 3 if value % 1 else 0)}"
        ax.text(i + 0.5, -0.8, text, size=11, color=style.dark(1), **centred)
    ax.text(-1.3, 0.55, "forward:\nvalues", va="center", style="italic")
    ax.text(
        -1.3, -1.1, "backward:\nderivatives\nof ℓ", va="center", style="italic", color=style.dark(1)
    )
    return figure


def two_valleys() -> Figure:
    shares = np.linspace(-0.4, 1.4, 361)
    between = [(_V + c * (_V[::-1] - _V), _W + c * (_W[[0, 2, 1]] - _W)) for c in shares]
    scores = np.array([training.scores(network, _CORNERS) for network in between])
    losses = training.cross_entropy(scores, _LABELS).mean(axis=1)
    figure = Figure((6, 2.6), layout="constrained")
    ax = figure.subplots()
    ax.plot(shares, losses, color=style.INK)
    ax.plot([0, 0.5, 1], np.interp([0, 0.5, 1], shares, losses), "o", color=style.INK)
    ax.set_xticks([0, 0.5, 1], ["our network", "halfway", "its units swapped"])
    ax.set(ylabel="mean loss", ylim=(0, 1.7))
    return figure


def steps_and_bumps() -> Figure:
    figure = Figure((7.2, 2.5), layout="constrained")
    steps, bump = figure.subplots(1, 2, sharey=True)
    x = np.linspace(-4, 4, 300)
    first, second = np.tanh(2 * x + 2), np.tanh(2 * x - 2)
    for j, (heights, place) in enumerate([(first, -1.75), (second, 1.3)]):
        steps.plot(x, heights, color=style.dark(2 + j), linestyle=style.dashes(1 + 2 * j))
        steps.text(place, 0, style.subscript("h", j), color=style.dark(2 + j))
    steps.set(title="two steps", xlabel="x")
    bump.plot(x, first - second, color=style.INK)
    bump.set(title="their difference, h₁ − h₂", xlabel="x")
    return figure


def _two_scores(log_odds: Callable[[Array], Array], points: Array) -> Array:
    return np.outer(log_odds(points), [0, 1])


def three_posteriors() -> Figure:
    def output(recipe: Recipe) -> Any:
        return lambda points: training.scores(run(recipe)[-1], kernels.with_ones(points))

    def true(points: Array) -> Array:
        return truths.log_odds("XOR", points)

    panels = {
        "the true posterior": true,
        "from 80 points": output(Recipe(units=8)),
        "from 2,000 points": output(Recipe(units=8, n=2000, batch=200, rate=0.5)),
    }
    figure = Figure((7.2, 2.9), layout="constrained")
    for ax, (title, log_odds) in zip(figure.subplots(1, 3), panels.items(), strict=True):
        plane_panel(ax, (-4, 4), (-4, 4)).set_title(title)
        probability.bands(ax, log_odds, 101)
        found = plane.outlines(ax, partial(_two_scores, log_odds), 101)
        plane.boundaries(ax, found, linewidth=1.2)
        for (x, y), k in zip(truths.CORNERS, _LABELS, strict=True):
            ax.plot(x + plane.CIRCLE[0], y + plane.CIRCLE[1], **style.PROBE)
            ax.text(x, y, style.subscript("ω", k), ha="center", va="center")
        ax.label_outer()
    return figure


def a_strip() -> Any:
    return two_units("A strip")


def trained() -> Any:
    return watch_it_learn("Trained")


def local_minimum() -> Any:
    return watch_it_learn("Local minimum")


def overfitting() -> Any:
    return watch_it_learn("Overfitting")


def much_data() -> Any:
    return watch_it_learn("Much data")
