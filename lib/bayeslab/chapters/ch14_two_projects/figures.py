"""The figures in the text of chapter 14."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from bayeslab.chapters.ch14_two_projects.labs.draw_a_digit import (
    MODELS,
    draw_a_digit,
    fitted,
    training_digits,
)
from bayeslab.chapters.ch14_two_projects.labs.spam_filter import (
    held_out_log_odds,
    mistakes,
    spam_filter,
    training_mail,
)
from bayeslab.learning.cross_validation import stratified_folds
from bayeslab.learning.lda import LDA
from bayeslab.learning.qda import QDA
from bayeslab.numerics.checks import Array, Indices
from bayeslab.plots import style


def plan() -> Figure:
    figure = Figure((7.2, 2.6), layout="constrained")
    ax = figure.subplots()
    for turn, fold in np.ndindex(5, 5):
        held = turn == fold
        colour = (style.colour(4), 0.6) if held else (style.colour(5), 0.25)
        ax.barh(turn, 0.96, 0.85, left=fold, color=colour)
        ax.text(fold + 0.48, turn, "held out" if held else "fit", ha="center", va="center")
    ax.barh(2, 5 / 3, 4.85, left=5.3, color=(style.GREY, 0.2))
    ax.text(5.3 + 5 / 6, 2, "closed until\nthe end", ha="center", va="center")
    ax.set_yticks(range(5), [f"round {turn}" for turn in range(1, 6)])
    ax.set_xticks([2.5, 5.3 + 5 / 6], ["training set, in five folds", "test set"])
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.set(xlim=(-0.05, 7), ylim=(4.5, -0.5))
    ax.spines[:].set_visible(False)
    return figure


def logarithm() -> Figure:
    figure = Figure((7.2, 2.7), layout="constrained")
    counts, curve = figure.subplots(1, 2)
    X, _, names = training_mail()
    counts.hist(X[:, names.index("free")], np.arange(0, 20.1, 0.25).tolist(), color=style.colour(0))
    counts.set(xlabel="x, the percentage of “free”", xlim=(-0.5, 20.5))
    counts.set(ylabel="messages (log scale)", yscale="log", ylim=(0.5, 4000))
    counts.yaxis.set_major_formatter("{x:g}")
    x, marked = np.linspace(0, 20, 500), np.array([0, 1, 19, 20])
    curve.plot(x, np.log(x + 0.1), color=style.INK)
    curve.plot(marked, np.log(marked + 0.1), "o", color=style.colour(1))
    curve.text(1.8, -1.3, "from 0 to 1: +2.4")
    curve.text(20.5, 1.5, "from 19 to 20: +0.05", ha="right")
    curve.set(xlabel="x", ylabel="ln(x + 0.1)")
    return figure


def six_messages() -> Figure:
    figure = Figure((6.8, 3), layout="constrained")
    ax = figure.subplots()
    odds, spam = np.array([5, 12, 20, 35, 50, 70]), np.array([0, 1, 0, 1, 1, 1], dtype=bool)
    edges = np.r_[-2, odds, 80]
    paid = [9 * (odds[~spam] > t).sum() + (odds[spam] <= t).sum() for t in edges[:-1]]
    ax.stairs(paid, edges, baseline=None, color=style.colour(2), linewidth=2)
    for k, name in enumerate(["good message", "spam"]):
        at = odds[spam == k]
        ax.plot(at, np.full(len(at), -2), style.marker(k), color=style.colour(k), label=name)
    ax.axvline(np.log(9), label="the formula's threshold", **style.REFERENCE)
    ax.text(27.5, 2, "lowest", ha="center")
    ax.set(xlabel="threshold t on the log odds", ylabel="total cost", xlim=(-2, 80))
    ax.set(ylim=(-4, 20), xticks=odds, yticks=[0, 9, 18])
    ax.legend(loc="upper right")
    return figure


def every_threshold() -> Figure:
    figure = Figure((7.6, 3.1), layout="constrained")
    filters = [
        ("Gaussian naive Bayes", "Gaussian naive Bayes", 100),
        ("logistic, logs", "logistic on logs", 7),
    ]
    for ax, (model, title, end) in zip(figure.subplots(1, 2), filters, strict=True):
        good, spam = held_out_log_odds(model, True)
        t = np.r_[np.log(9), np.arange(-1, end + 0.1, 0.25)]  # the formula's, and those tried
        count = len(good) + len(spam)
        lost, missed = mistakes(good, spam, t)
        risk = (9 * lost + missed) / count
        tuned = 1 + risk[1:].argmin()
        ax.plot(t[1:], risk[1:], color=style.colour(2))
        ax.axhline(len(spam) / count, color=style.GREY, linestyle="--", label="no filter")
        ax.plot(t[0], risk[0], "o", color=style.INK, fillstyle="none", label="formula, ln 9")
        ax.plot(t[tuned], risk[tuned], "o", color=style.INK, label="tuned")
        ax.set(title=title, xlabel="threshold on the log odds", ylabel="held-out risk")
        ax.set_ylim(bottom=0)
    figure.axes[0].legend()
    return figure


def nine_to_one() -> Any:
    return spam_filter("Nine to one")


def moved_over() -> Any:
    return draw_a_digit("Moved over")


def letter_h() -> Any:
    return draw_a_digit("Letter H")


def _tiles(
    figure: Figure,
    images: Array,
    titles: list[str],
    cmap: str = "gray_r",
    clim: tuple[int, int] = (0, 1),
) -> Axes:
    """Draw 8 × 8 images in two rows, each with its title above it."""
    ax, columns = figure.subplots(), len(images) // 2
    pitch = 11 + 3 * titles[0].count("\n")
    for i, (image, title) in enumerate(zip(images, titles, strict=True)):
        x, y = 9 * (i % columns), pitch * (i // columns)
        ax.imshow(image.reshape(8, 8), cmap, clim=clim, extent=(x, x + 8, y + 8, y))
        ax.add_patch(Rectangle((x, y), 8, 8, fill=False, linewidth=0.8))
        ax.text(x + 4, y - 0.5, title, ha="center", va="bottom")
    ax.set(xlim=(-0.3, 9 * columns - 0.7), ylim=(pitch + 8.3, 8 - pitch))
    ax.set_axis_off()
    return ax


def examples_and_means() -> Figure:
    figure, (pixels, digits) = Figure((7.6, 2.1), layout="constrained"), training_digits()
    classes = [pixels[digits == k] for k in range(10)]
    images = [each[0] for each in classes] + [each.mean(axis=0) for each in classes]
    ax = _tiles(figure, np.array(images), list("0123456789") * 2)
    for height, label in [(4, "example"), (15, "mean")]:
        ax.text(-0.7, height, label, rotation=90, ha="right", va="center")
    return figure


def softmax_weights() -> Figure:
    figure = Figure((6.4, 2.8), layout="constrained")
    weights = fitted("softmax").coef_
    ax = _tiles(figure, weights, list("0123456789"), cmap="RdBu_r", clim=(-5, 5))
    figure.colorbar(ax.images[0], label="weight", shrink=0.9)
    return figure


def surest_mistakes() -> Figure:
    figure, (pixels, digits) = Figure((7.6, 2.5), layout="constrained"), training_digits()
    folds = PredefinedSplit(stratified_folds(digits, 5, 0))
    P = cross_val_predict(MODELS["softmax"], pixels, digits, cv=folds, method="predict_proba")
    read, sure = P.argmax(axis=1), P.max(axis=1)
    worst = sorted(np.flatnonzero(read != digits), key=lambda i: -sure[i])[:20]
    _tiles(figure, pixels[worst], [f"{digits[i]} as {read[i]}\n{sure[i]:.2f}" for i in worst])
    return figure


def _along_fishers_directions() -> tuple[Array, Indices]:
    pixels, digits = training_digits()
    return LDA().fit(pixels, digits).transform(pixels), digits


def fishers_plane() -> Figure:
    figure, (Z, digits) = Figure((7.2, 3.4), layout="constrained"), _along_fishers_directions()
    ax = figure.subplots()
    for k in range(10):
        # The course has only six colours for classes.
        look: dict[str, Any] = {"marker": f"${k}$", "s": 60, "color": colormaps["tab10"](k)}
        ax.scatter(*Z[digits == k, :2][:45].T, linewidths=0.3, **look)
    ax.set(xlabel="Fisher's first direction", ylabel="second direction")
    return figure


def simulated_tests() -> tuple[float, Array]:
    """Give the true error of LDA among Gaussian digits, and its errors on 200 test sets, in %."""
    Z, digits = _along_fishers_directions()
    world = QDA().fit(Z, digits).bayes_
    model = LDA().fit(*world.sample(len(Z), seed=0))

    def error(n: int, seed: int) -> float:
        return 100 * (1 - model.score(*world.sample(n, seed)))

    return error(100_000, 1), np.array([error(450, 2 + i) for i in range(200)])


def many_test_sets() -> Figure:
    figure, (true, tests) = Figure((7, 2.6), layout="constrained"), simulated_tests()
    ax = figure.subplots()
    ax.hist(tests, ((np.arange(22) - 0.5) / 4.5).tolist(), color=style.colour(5), edgecolor="white")
    ax.axvline(true, **style.REFERENCE)
    ax.set(xlabel="error on a test set of 450 (%)", ylabel="test sets", ymargin=0.15)
    ax.text(true + 0.05, 0.93, "true error", transform=ax.get_xaxis_transform())
    return figure
