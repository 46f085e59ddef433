"""Problems on least squares, the perceptron's updates, its bound and its pocket."""

from itertools import permutations
from math import sqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, style

_NAMES = "ABCDE"
_MOST_PASSES = 4
# Each has a whole number for its length.
_WEIGHTS = sorted(
    {order for w in [(1, 2, 2), (2, 4, 4), (2, 3, 6), (1, 4, 8)] for order in permutations(w)}
)


def _with_ones(points: Array) -> Array:
    return np.column_stack([np.ones(len(points)), points])


def _points(rng: Generator, count: int, reach: int) -> Array:
    """Give different points with whole coordinates, each with a 1 in front."""
    side = 2 * reach + 1
    cells = rng.choice(side**2, count, replace=False)
    return _with_ones(np.column_stack(np.divmod(cells, side)) - reach)


def _signed(label: float) -> str:
    return f"${label:+g}$"


def _point_table(X: Array, y: Array) -> str:
    rows = zip(_NAMES, X[:, 1], X[:, 2], map(_signed, y), strict=False)
    return table(["point", "$x_1$", "$x_2$", "label $y$"], rows)


def _score(x: Array, w: Array) -> str:
    return f"${terms(x * w)} = {tex(x @ w)}$"


def _margin_rows(X: Array, y: Array, w: Array) -> list[list[object]]:
    return [
        [name, x, _score(x, w), _signed(label), label * x @ w]
        for name, x, label in zip(_NAMES, X, y, strict=False)
    ]


def _fit(x: Array, y: Array) -> Array:
    X = _with_ones(x)
    return np.asarray(np.linalg.solve(X.T @ X, X.T @ y))


def _normal_equations(x: Array, y: Array) -> str:
    n, total, squares, labels, products = map(int, [len(x), x.sum(), x @ x, y.sum(), x @ y])
    determinant = n * squares - total**2

    def weight(a: int, b: int, c: int, d: int) -> str:
        above, value = rf"{a} \times {factor(b)} - {factor(c)} \times {factor(d)}", a * b - c * d
        steps = [frac(above, determinant), frac(value, determinant), tex(value / determinant)]
        return " = ".join(steps)

    return rf"""$${tex([[n, total], [total, squares]])} {tex([["w_0"], ["w_1"]])}
        = {tex([[labels], [products]])}.$$

        The determinant of the matrix is ${n} \times {squares} - {factor(total)}^2 = {determinant}$.
        Its inverse is ${frac(1, determinant)} {tex([[squares, -total], [-total, n]])}$. Multiplying
        the right side by this gives

        $$w_0 = {weight(squares, labels, total, products)},$$

        $$w_1 = {weight(n, products, total, labels)}.$$"""


def least_squares(rng: Generator) -> Problem | None:
    x = np.sort(rng.choice(np.arange(-3, 6), 5, replace=False))
    on_left, side = int(rng.integers(2, 4)), rng.choice([-1, 1])
    y = side * np.where(np.arange(5) < on_left, -1, 1)
    far = int(rng.integers(9, 17))
    more_x, more_y = np.append(x, far), np.append(y, side)
    w, new_w = _fit(x, y), _fit(more_x, more_y)
    threshold, moved = -w[0] / w[1], -new_w[0] / new_w[1]
    margins = more_y * (new_w[0] + new_w[1] * more_x)
    if min(abs(threshold), abs(moved)) < 0.2 or np.abs(margins).min() < 1e-3:
        return None
    if side * (w[0] + w[1] * far) < 2:  # the new point should overshoot its label
        return None
    if (y * (w[0] + w[1] * x)).min() < 1e-3:  # any mistake should be the new point's doing
        return None
    midway = (x[on_left - 1] + x[on_left]) / 2
    wrong = " and ".join(f"$x = {each}$" for each in more_x[margins < 0])
    outcome = f"misclassifies {wrong}" if wrong else "does too"

    def picture(ax: Axes) -> None:
        """The dashed score is fitted to five points, and the solid score to all six. Each
        threshold is where a score crosses 0.
        """
        ends = np.array([x[0] - 1, far + 1])
        ax.set(xlim=ends, ylim=(-2.2, 2.2), yticks=[-1, 0, 1], xlabel="x", ylabel="label and score")
        ax.locator_params(axis="x", nbins=5, integer=True)
        marks.curve(ax, ends, [0, 0], **style.PROBE)
        ax.plot(ends, w[0] + w[1] * ends, label="five points", **style.REFERENCE)
        ax.plot(ends, new_w[0] + new_w[1] * ends, label="six points", **style.BOUNDARY)
        plane.points(ax, np.column_stack([more_x, more_y]), more_y > 0)
        ax.legend(loc="lower right" if side > 0 else "upper right")

    statement = f"""
        Five training points have one feature, $x$. We fit the score $w_0 + w_1 x$ to their labels
        by least squares.

        {table(["feature $x$", *x], [["label $y$", *map(_signed, y)]])}
        """
    first = Part(
        "weights",
        "Find the weights. Give the list $[w_0, w_1]$.",
        Exercise(
            w,
            "Put a 1 in front of each point, and solve the normal equations.",
            {
                "Give the intercept first.": w[::-1],
                "That fits the labels 0 and 1. Use −1 and +1.": _fit(x, (y + 1) / 2),
                "That line passes through the origin. Give X a column of ones.": (
                    [0, x @ y / (x @ x)]
                ),
            },
        ),
        rf"""
        Each row of $X$ is $(1, x)$. So $X^\top X$ holds $n$, $\sum x$ and $\sum x^2$, and
        $X^\top y$ holds $\sum y$ and $\sum xy$. Here $n = 5$ and $\sum y = {y.sum()}$. The other
        sums are

        $$\textstyle\sum x = {terms(x)} = {x.sum()},$$

        $$\textstyle\sum x^2 = {terms(x**2)} = {x @ x},$$

        $$\textstyle\sum xy = {terms(x * y)} = {x @ y}.$$

        The normal equations, $X^\top X\,w = X^\top y$, are therefore

        {_normal_equations(x, y)}""",
        marks=2,
    )
    second = Part(
        "threshold",
        "At what $x$ does this classifier change its decision?",
        Exercise(
            threshold,
            "The decision changes where the score is 0.",
            {
                "The score is 0 at x = −w₀/w₁. Mind the sign.": -threshold,
                "The classes differ in size, so the threshold is not the mean of the points.": (
                    x.mean()
                ),
                "The labels are −1 and +1, so compare the score with 0, not with ½.": (
                    (0.5 - w[0]) / w[1]
                ),
            },
        ),
        rf"""
        The decision is the sign of the score, so it changes where $w_0 + w_1 x = 0$:

        $$x = -\frac{{w_0}}{{w_1}} = {frac(-w[0], w[1])} = {tex(threshold)}.$$""",
    )
    third = Part(
        "new_threshold",
        f"""
        A sixth point is added at $x = {far}$, with the label {_signed(side)}, and the score is
        fitted again. Where is the threshold now?""",
        Exercise(
            moved,
            "Add the new point to each of the sums, and solve the normal equations again.",
            {
                "That is the old threshold. Even a correct point has a squared loss.": threshold,
                "The score is 0 at x = −w₀/w₁. Mind the sign.": -moved,
                "That is the middle of the gap. Least squares uses every point.": midway,
            },
        ),
        rf"""
        Now $n = 6$. The new point adds ${far}$ to $\sum x$, ${far**2}$ to $\sum x^2$, ${side}$ to
        $\sum y$ and ${side * far}$ to $\sum xy$. The normal equations become

        {_normal_equations(more_x, more_y)}

        The new threshold is $-w_0 / w_1 = {frac(-new_w[0], new_w[1])} = {tex(moved)}$.
        The old threshold classified every point correctly. The new one {outcome}.

        The new point was already on the correct side. It still changed the fit, because its margin
        under the old weights was well above 1, and the squared loss rises on both sides of 1.""",
        marks=2,
        picture=picture,
    )
    return Problem("Least squares and a distant point", statement, [first, second, third])


def _passes(X: Array, y: Array) -> list[Array]:
    """Give the weights before and after each point. If they do not change, the array is reused."""
    path = [np.zeros(X.shape[1])]
    for _ in range(_MOST_PASSES):
        for step in y[:, None] * X:
            path.append(path[-1] + step if step @ path[-1] <= 0 else path[-1])
        if path[-1] is path[-1 - len(X)]:
            break
    return path


def perceptron_by_hand(rng: Generator) -> Problem | None:
    X, y = _points(rng, 4, 3), rng.permutation([-1, -1, 1, 1])
    path = _passes(X, y)
    once, final = path[4], path[-1]
    if final is not path[-5] or final is once:  # the run is too long, or ends in part (a)
        return None
    if any(np.linalg.norm(np.subtract(*X[y == label])) < 1.5 for label in (-1, 1)):
        return None  # in the picture, one point's name could cover its neighbour

    def visits(start: int, stop: int) -> str:
        rows = []
        for t in range(start, stop):
            x, label, w = X[t % 4], y[t % 4], path[t]
            update = f"{'add' if label > 0 else 'subtract'} $x$: ${tex(path[t + 1])}$"
            after = "no change" if path[t + 1] is w else update
            rows.append([_NAMES[t % 4], x, _signed(label), _score(x, w), label * x @ w, after])
        return table(["point", "$x$", "$y$", "score", "margin", "$w$ after"], rows)

    def picture(ax: Axes) -> None:
        """The final line separates the squares, whose label is +1, from the circles."""
        ax.set(xlim=(-4.5, 4.5), ylim=(-4.5, 4.5), xlabel="x₁", ylabel="x₂", aspect="equal")
        ax.set(xticks=[-4, -2, 0, 2, 4], yticks=[-4, -2, 0, 2, 4])
        plane.straight_line(ax, final[1:], final[0])
        plane.points(ax, X[:, 1:], y > 0)
        away = 0.75 * final[1:] / np.hypot(*final[1:])
        for name, x, label in zip(_NAMES, X, y, strict=False):
            across, up = x[1:] + label * away
            marks.label(ax, across, up, name)

    statement = rf"""
        The perceptron starts from $w = (w_0, w_1, w_2) = (0, 0, 0)$, with the learning rate
        $\eta = 1$. It puts a 1 in front of each point, and makes single-point updates. It takes the
        points in the order A, B, C, D, and then goes back to A. A margin of 0 counts as a mistake.

        {_point_table(X, y)}
        """
    reversed_signs = "Every sign is reversed. Add a mistake labelled +1; subtract one labelled −1."
    first = Part(
        "after_one_pass",
        "What are the weights after the first pass, from A to D? Give the list $[w_0, w_1, w_2]$.",
        Exercise(
            once,
            "For each point, find its margin under the newest weights. At a mistake, add yx.",
            {
                "That updates at every point. Test each one with the newest weights.": y @ X,
                "A margin of 0 is a mistake, so the first point already changes w.": np.zeros(3),
                reversed_signs: -once,
            },
        ),
        f"""
        The margin is the label times the score, $y\\,x^\\top w$. If it is 0 or less, we replace $w$
        by $w + yx$. Each row uses the weights that the rows above it have left.

        {visits(0, 4)}

        After the first pass, $w = {tex(once)}$.""",
    )
    later = "\n\n".join(
        f"Pass {start // 4 + 1} starts from $w = {tex(path[start])}$.\n\n{visits(start, start + 4)}"
        for start in range(4, len(path) - 1, 4)
    )
    second = Part(
        "final_weights",
        "Continue until the perceptron stops. Give its final weights, as $[w_0, w_1, w_2]$.",
        Exercise(
            final,
            "Keep the weights from one pass to the next. Stop when a whole pass finds no mistake.",
            {
                "The weights after one pass still make a mistake. Go back to A.": once,
                reversed_signs: -final,
            },
        ),
        f"""
        {later}

        This pass finds no mistake, so the perceptron stops with $w = {tex(final)}$. Its boundary is
        the line ${terms([*final[1:], final[0]], ["x_1", "x_2"])} = 0$.""",
        marks=2,
        picture=picture,
    )
    return Problem("The perceptron by hand", statement, [first, second])


def update_bound(rng: Generator) -> Problem | None:
    v = np.array(_WEIGHTS[rng.integers(len(_WEIGHTS))]) * rng.choice([-1, 1], 3)
    X = _points(rng, 4, 4)
    y, margins = np.sign(X @ v), np.abs(X @ v)
    if margins.min() < 2 or abs(y.sum()) == 4:
        return None
    length, least, squares = sqrt(v @ v), margins.min(), (X**2).sum(axis=1)
    gamma, longest = least / length, squares.max()
    bound = longest / gamma**2
    # A student may round R, γ and then R/γ to four digits. The bound must survive that.
    ratio = float(tex(sqrt(longest))) / float(tex(gamma))
    if abs(float(tex(ratio)) ** 2 / bound - 1) > 5e-4:
        return None
    lengths = [
        [name, x, f"${terms(x**2)} = {tex(x @ x)}$"] for name, x in zip(_NAMES, X, strict=False)
    ]

    statement = rf"""
        The weights $(w_0, w_1, w_2) = {tex(v)}$ separate the four points in the table. We use them
        in the perceptron convergence theorem. As in the chapter, each point gets a constant 1 in
        front, so that $w_0$ is one of the weights.

        {_point_table(X, y)}
        """
    first = Part(
        "gamma",
        r"Find the theorem's $\gamma$ for these weights.",
        Exercise(
            gamma,
            "Scale all three weights to length 1. Then take the smallest margin.",
            {
                "Divide by the length of the weights, so that u has length 1.": least,
                "That is a distance in the plane. Here the length must include w₀.": (
                    least / np.hypot(*v[1:])
                ),
                "Divide by the length of the weights, not by its square.": least / length**2,
                "That is the largest margin. Every point must have a margin of at least γ.": (
                    margins.max() / length
                ),
            },
        ),
        rf"""
        The number $\gamma$ is the smallest margin under $u$, which is the weights divided by their
        length. It is easiest to find the margins first, and to divide afterwards.

        {table(["point", "$x$", "score", "$y$", "margin"], _margin_rows(X, y, v))}

        The smallest margin is ${tex(least)}$. The length of the weights, including $w_0$, is
        $\sqrt{{{terms(v**2)}}} = {tex(length)}$. So

        $$\gamma = {frac(least, length)} = {tex(gamma)}.$$""",
    )
    second = Part(
        "bound",
        """
        The perceptron starts from $w = 0$, and makes single-point updates. With this $\\gamma$,
        what bound does the theorem put on the number of updates? Give the value of its formula,
        without rounding it to a whole number.""",
        Exercise(
            bound,
            "Find R, the length of the longest point with its 1. Then compare it with γ.",
            {
                "That is R/γ. The bound is its square.": sqrt(bound),
                "The constant 1 counts towards the length of a point.": (longest - 1) / gamma**2,
                "Square γ as well as R.": longest / gamma,
            },
        ),
        rf"""
        We also need $R$, the length of the longest point, including its constant 1.

        {table(["point", "$x$", "squared length"], lengths)}

        So $R^2 = {tex(longest)}$, and the number of updates is at most

        $$\frac{{R^2}}{{\gamma^2}} = {tex(longest)} \times \left({frac(length, least)}\right)^2
        = {tex(bound)}.$$

        This holds whatever the order of the points. It is a guarantee, and the run may be much
        shorter.""",
        marks=2,
    )
    return Problem("A bound on the updates", statement, [first, second])


def losses_and_pocket(rng: Generator) -> Problem | None:
    X, w = _points(rng, 5, 3), rng.choice([-2, -1, 1, 2], 3)
    y, rate = rng.permutation([-1, -1, 1, 1, rng.choice([-1, 1])]), rng.choice([0.1, 0.2, 0.5])
    margins = y * (X @ w)
    wrong = margins <= 0
    if np.abs(margins).max() > 6 or (margins < 0).sum() < 2 or margins.max() < 2:
        return None
    squared, perceptron = (1 - margins) ** 2, np.maximum(0, -margins)
    steps = y[:, None] * X
    total = steps[wrong].sum(axis=0)
    updated = w + rate * total
    named = [name for name, is_wrong in zip(_NAMES, wrong, strict=False) if is_wrong]
    listed = f"{', '.join(named[:-1])} and {named[-1]}"
    losses = zip(_NAMES, margins, squared, perceptron, strict=True)

    def counts(history: Array) -> Array:
        return np.asarray((history @ steps.T <= 0).sum(axis=1))

    def pocket(history: Array) -> Array:
        return np.asarray(history[counts(history).argmin()])

    statement = f"""
        A linear classifier has the weights $(w_0, w_1, w_2) = {tex(w)}$, and the five training
        points in the table. A point is a mistake if its margin is 0 or less.

        {_point_table(X, y)}
        """
    first = Part(
        "losses",
        """
        Find the total squared loss and the total perceptron loss, each summed over the five points.
        Give a list, with the squared loss first.""",
        Exercise(
            [squared.sum(), perceptron.sum()],
            "Find each margin m, the label times the score. Both losses depend only on m.",
            {
                "The perceptron's loss is the total size of the mistakes, not their number.": (
                    [squared.sum(), wrong.sum()]
                ),
                "Correct points have a squared loss too, unless their margin is exactly 1.": (
                    [squared[wrong].sum(), perceptron.sum()]
                ),
                "A loss is never negative. A mistake contributes minus its margin.": (
                    [squared.sum(), -perceptron.sum()]
                ),
                "The squared loss measures the margin from 1, not from 0.": (
                    [margins @ margins, perceptron.sum()]
                ),
            },
        ),
        rf"""
        Put a 1 in front of each point. Its margin $m$ is its label times its score, $x^\top w$.

        {table(["point", "$x$", "score", "$y$", "margin"], _margin_rows(X, y, w))}

        The squared loss is $(1 - m)^2$, and the perceptron's loss is $\max(0, -m)$.

        {table(["point", "margin", "squared loss", "perceptron's loss"], losses)}

        The total squared loss is ${terms(squared)} = {tex(squared.sum())}$. The total perceptron
        loss is ${terms(perceptron)} = {tex(perceptron.sum())}$.""",
    )
    second = Part(
        "updated",
        rf"""
        Make one batch update of the perceptron from these weights, with the learning rate
        $\eta = {tex(rate)}$. Use the gradient of the total loss, not of the mean loss. Give the new
        weights, as $[w_0, w_1, w_2]$.""",
        Exercise(
            updated,
            "Add up yx over the mistakes, each with its 1 in front. Then take one step.",
            {
                "That steps up the loss. Step against the gradient.": w - rate * total,
                "Multiply the step by the learning rate.": w + total,
                "Only the mistakes contribute to the step.": w + rate * steps.sum(axis=0),
                "Multiply each mistake by its label, so that those labelled −1 are subtracted.": (
                    w + rate * X[wrong].sum(axis=0)
                ),
            },
        ),
        rf"""
        The batch update is $w \leftarrow w + \eta \sum y_i\,x_i$, with one term for each mistake.
        The margins in part (a) show that the mistakes are {listed}. Add those with the label $+1$,
        and subtract those with the label $-1$:

        $${terms(y[wrong], map(tex, X[wrong]))} = {tex(total)}.$$

        This sum is minus the gradient of the loss. So the new weights are

        $${tex(w)} + {tex(rate)}\,{tex(total)} = {tex(updated)}.$$""",
    )
    third = Part(
        "pocket",
        """
        Write a function `pocket(history)`. It takes a numpy array with one row $(w_0, w_1, w_2)$
        for each of several lines. It returns the row, an array of three numbers, that the pocket
        algorithm would keep for our five points. If several rows are equally good, keep the
        first.""",
        Exercise(
            pocket,
            "For each row, count the points whose margin is 0 or less.",
            {
                "That is the last row. The pocket keeps the best one.": lambda history: history[-1],
                "On a tie, keep the row that came first.": lambda history: pocket(history[::-1]),
                "The pocket compares numbers of mistakes, not the perceptron's loss.": (
                    lambda history: history[np.minimum(0, history @ steps.T).sum(axis=1).argmax()]
                ),
            },
            # The half in w₀ keeps every margin away from 0.
            random=lambda rng: (rng.integers(-4, 5, (5, 3)) + np.array([0.5, 0, 0]),),
        ),
        f"""
        The pocket keeps the weights with the fewest training mistakes. So we count the mistakes of
        each row. `np.argmin` gives the position of the first smallest count, which settles ties.

        ```python
        def pocket(history):
            X = np.array({X.astype(int).tolist()})
            y = np.array({y.tolist()})
            counts = [np.sum(y * (X @ w) <= 0) for w in history]
            return history[np.argmin(counts)]
        ```""",
        marks=2,
    )
    return Problem("Two losses, a step and a pocket", statement, [first, second, third])


PROBLEMS = [least_squares, perceptron_by_hand, update_bound, losses_and_pocket]
