"""Problems on the widest street, the hinge loss, kernels and what a score means."""

from math import exp, log
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from bayeslab.chapters.ch15_margins_and_svms import pictures
from bayeslab.chapters.ch15_margins_and_svms.streets import Street
from bayeslab.lab_parts.panels import plane_panel
from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import plane


def _labelled(X: Any, y: Any) -> str:
    return table(["point", "label"], [[x, f"${k:+d}$"] for x, k in zip(X, y, strict=True)])


def _dot(u: Any, v: Any) -> str:
    return " + ".join(rf"{factor(a)} \times {factor(b)}" for a, b in zip(u, v, strict=True))


def two_supports(rng: Generator) -> Problem | None:
    low, arrow = rng.integers(1, 6, 2), rng.integers(-4, 5, 2)
    high, squared = low + arrow, int(arrow @ arrow)
    if squared not in (2, 5, 8, 10, 20, 25) or not arrow.all():
        return None
    found = Street(w := 2 * arrow / squared, w0 := 1 - float(w @ high))
    X = np.vstack([high, high + rng.integers(-3, 4, 2), low, low + rng.integers(-3, 4, 2)])
    y = np.array([1, 1, -1, -1])
    margins, half = found.margins(X, y), squared**0.5 / 2
    if margins[1::2].min() < 1.1 or abs(w0) < 0.1:
        return None
    order = rng.permutation(4)

    def picture(ax: Axes) -> None:
        """The two support vectors have rings, and lie on the dotted edges of the street."""
        reach, centre = np.ptp(X, axis=0).max() / 2 + 1, (X.min(axis=0) + X.max(axis=0)) / 2
        plane_panel(ax, *((each - reach, each + reach) for each in centre))
        pictures.street_between(ax, found, X, y)
        plane.points(ax, X, (y + 1) // 2)

    statement = f"""
        A linear support vector machine with a hard margin is fitted to these four points. It has
        exactly two support vectors.

        {_labelled(X[order], y[order])}
        """
    first = Part(
        "half_width",
        "What is the geometric margin, which is the distance from the boundary to the nearest "
        "point?",
        Exercise(
            half,
            "The two support vectors are the closest pair with different labels.",
            {
                "That is the street's whole width. The geometric margin is half of it.": 2 * half,
                "That is the length of w. The geometric margin is 1 divided by it.": 1 / half,
                "Take the square root of the squared distance before you halve it.": squared / 2,
            },
        ),
        rf"""
        With only two support vectors, the street is as wide as the distance between them. No two
        points with different labels can be closer than that. So they are the closest such pair,
        $x_+ = {tex(high)}$ and $x_- = {tex(low)}$. Their difference is ${tex(arrow)}$, and the
        boundary passes halfway between them:

        $$\gamma = \frac{{1}}{{2}}\sqrt{{{factor(arrow[0])}^2 + {factor(arrow[1])}^2}}
        = {tex(half)}.$$""",
    )
    second = Part(
        "weights",
        "Find the list $[w_0, w_1, w_2]$, scaled so that each support vector has the margin 1.",
        Exercise(
            [w0, *w],
            "w is a multiple of the difference of the support vectors, whose scores differ by 2.",
            {
                "The signs are reversed. Points labelled +1 need positive scores.": [-w0, *-w],
                "The scores of the support vectors must differ by 2, not by 1.": [w0 / 2, *w / 2],
                "A support vector's score is its label, not 0.": [w0 - 1, *w],
            },
        ),
        rf"""
        The two multipliers are equal, so $w = c\,(x_+ - x_-)$ for some number $c$. The scores are
        $+1$ and $-1$, so $w^\top(x_+ - x_-) = 2$. This gives
        $c = {frac(2, squared)} = {tex(2 / squared)}$ and $w = {tex(w)}$. The score of $x_+$ must
        be 1, so

        $$w_0 = 1 - \left({_dot(w, high)}\right) = {tex(w0)}.$$

        As a check, the other two points have the margins ${tex(margins[1])}$ and
        ${tex(margins[3])}$. Both are above 1, so the street is empty.""",
        marks=2,
        picture=picture,
    )
    return Problem("The widest street by hand", statement, [first, second])


def soft_objective(rng: Generator) -> Problem | None:
    X, y = rng.integers(-3, 4, (5, 2)), rng.permutation([1, 1, -1, -1, rng.choice([-1, 1])])
    w, w0 = rng.choice([-1, -0.5, 0.5, 1, 1.5], 2), rng.choice([-1, -0.5, 0.5, 1])
    C = float(rng.choice([0.5, 2, 3, 4, 5]))
    scores = X @ w + w0
    m = y * scores + 0.0
    losses, penalty = np.maximum(0, 1 - m), w @ w / 2
    total = losses.sum()
    if (m < 0).sum() != 1 or not ((m > 0) & (m < 1)).any() or m.max() <= 1 or not m.all():
        return None
    if len(np.unique(X, axis=0)) < len(X):
        return None

    def objective(w0: float, w: Array, C: float = C, edge: float = 1) -> float:
        return float(w @ w / 2 + C * np.maximum(0, edge - y * (X @ w + w0)).sum())

    statement = f"""
        A linear support vector machine with a soft margin and $C = {tex(C)}$ is to be fitted to
        these five points. We try the score ${terms([*w, w0], ["x_1", "x_2"])}$, which need not be
        the best.

        {_labelled(X, y)}
        """
    rows = zip(X, scores, m, losses, strict=True)
    first = Part(
        "total_hinge",
        "What is the sum of the five hinge losses?",
        Exercise(
            total,
            "A point's margin m is its label times its score, and its loss is max(0, 1 − m).",
            {
                "That is the perceptron's loss, max(0, −m).": np.maximum(0, -m).sum(),
                "A correct point inside the street has a loss too.": losses[m < 0].sum(),
                "A margin above 1 gives the loss 0, not a negative loss.": (1 - m).sum(),
            },
        ),
        rf"""
        Multiply each score by its label to get the margin $m$. The hinge loss is $\max(0, 1 - m)$.

        {table(["point", "score", "margin", "hinge loss"], rows)}

        The sum is ${terms(losses)} = {tex(total)}$.""",
    )
    second = Part(
        "value",
        "What is the value of the objective $E$ that the machine minimises, for this score?",
        Exercise(
            penalty + C * total,
            "Add half the squared length of w to C times the total hinge loss.",
            {
                "C multiplies the hinge losses, not the penalty.": C * penalty + total,
                "The penalty is half of the squared length of w.": 2 * penalty + C * total,
                "Add the penalty on w.": C * total,
            },
        ),
        rf"""
        The objective is $E = \frac12\lVert w \rVert^2 + C\sum_i \max(0, 1 - m_i)$. The intercept
        has no penalty. So

        $$E = {frac(f"{factor(w[0])}^2 + {factor(w[1])}^2", 2)} + {tex(C)} \times {tex(total)}
        = {tex(penalty + C * total)}.$$""",
    )
    third = Part(
        "objective",
        """
        Write `objective(w0, w)`, which returns $E$ for these five points and this $C$. Here `w0`
        is a number, and `w` is a numpy array of shape (2,).""",
        Exercise(
            lambda w0, w: objective(w0, w),
            "Store the points and labels in arrays, and use np.maximum for the hinge losses.",
            {
                "The intercept has no penalty.": lambda w0, w: objective(w0, w) + w0**2 / 2,
                "Multiply the hinge losses by C.": lambda w0, w: objective(w0, w, 1),
                "The hinge loss is max(0, 1 − m), not max(0, −m).": (
                    lambda w0, w: objective(w0, w, edge=0)
                ),
            },
            random=lambda rng: (rng.normal(), rng.normal(size=2)),
        ),
        f"""
        The steps are those of parts (a) and (b), for all five points at once.

        ```python
        def objective(w0, w):
            X = np.array({X.tolist()})
            y = np.array({y.tolist()})
            margins = y * (X @ w + w0)
            return w @ w / 2 + {C:g} * np.maximum(0, 1 - margins).sum()
        ```""",
    )
    return Problem("A soft margin", statement, [first, second, third])


def kernel_by_hand(rng: Generator) -> Problem | None:
    u, v, x = points = rng.integers(-2, 3, (3, 2))
    gram = (1 + points @ points.T) ** 2
    (uu, uv, ux), (_, vv, vx) = gram[:2].tolist()
    if len(np.unique(points, axis=0)) < 3 or ux == vx:
        return None
    spread = uu + vv - 2 * uv
    beta = 2 / spread
    w0 = 1 - beta * (uu - uv)
    score = beta * (ux - vx) + w0
    if min(abs(score), abs(w0)) < 0.4:  # a difference of near numbers loses digits
        return None
    inner = np.array([u @ u, u @ v, v @ v])

    def kernel(a: Array, b: Array) -> str:
        return f"(1 + {_dot(a, b)})^2 = {(1 + a @ b) ** 2}"

    statement = rf"""
        A support vector machine with a hard margin uses the kernel $K(x, z) = (1 + x^\top z)^2$.
        It is fitted to two points: $u = {tex(u)}$ with the label $+1$, and $v = {tex(v)}$ with the
        label $-1$."""
    first = Part(
        "kernel_values",
        "Give the list $[K(u, u), K(u, v), K(v, v)]$.",
        Exercise(
            [uu, uv, vv],
            "Take the inner product, add 1, and square the result.",
            {
                "Add 1 to the inner product before you square it.": inner**2,
                "Square the whole bracket.": 1 + inner,
            },
        ),
        f"""
        Put each inner product into the kernel:

        $$K(u, u) = {kernel(u, u)},$$

        $$K(u, v) = {kernel(u, v)},$$

        $$K(v, v) = {kernel(v, v)}.$$""",
    )
    second = Part(
        "beta",
        r"Both points have the same multiplier $\beta$. Find it by maximising the dual objective.",
        Exercise(
            beta,
            "Write out the four terms of the double sum, and set the derivative of D to 0.",
            {
                "Both points add their β to the first sum, so it is 2β.": beta / 2,
                "The labels differ, so the two terms with K(u, v) are subtracted.": (
                    2 / (uu + vv + 2 * uv)
                ),
                "The double sum has K(u, v) in it twice.": 2 / (uu + vv - uv),
            },
        ),
        rf"""
        The double sum has four terms. In the two with $K(u, v)$, the product of the labels is
        $-1$. So

        $$D = 2\beta - \tfrac12\beta^2\,[K(u, u) - 2K(u, v) + K(v, v)].$$

        The bracket is ${uu} - 2 \times {uv} + {vv} = {spread}$. The derivative of $D$ is
        $2 - {spread}\beta$, which is 0 at $\beta = {frac(2, spread)} = {tex(beta)}$.""",
    )
    third = Part(
        "score",
        f"What is the score of the new point $x = {tex(x)}$?",
        Exercise(
            score,
            "First choose w₀ so that the score of u is +1. Then add β y K for both points, and w₀.",
            {
                "Add the intercept w₀.": score - w0,
                "The score of u must be +1, not 0.": score - 1,
                "The signs are reversed: u has the label +1.": -score,
            },
        ),
        rf"""
        The score is $a(x) = \beta\,[K(u, x) - K(v, x)] + w_0$. The point $u$ lies on its edge, so
        $a(u) = 1$, and

        $$w_0 = 1 - {frac(2, spread)} \times ({uu} - {uv}) = {tex(w0)}.$$

        For the new point, $K(u, x) = {kernel(u, x)}$ and $K(v, x) = {kernel(v, x)}$. So

        $$a(x) = {frac(2, spread)} \times ({ux} - {vx}) + {factor(w0)} = {tex(score)}.$$

        The machine decides the label ${int(np.sign(score)):+d}$.""",
    )
    return Problem("A kernel by hand", statement, [first, second, third])


def what_a_score_means(rng: Generator) -> Problem:
    q = float(rng.choice([0.1, 0.15, 0.2, 0.3, 0.35, 0.4, 0.6, 0.65, 0.7, 0.8, 0.85, 0.9]))
    a = float(rng.choice([-2.5, -2, -1.5, -0.5, -0.4, 0.4, 0.5, 1.5, 2, 2.5]))
    slope, shift = rng.choice([1.2, 1.5, 1.6, 1.8]), rng.choice([-0.6, -0.4, -0.3, 0.3, 0.4, 0.5])
    if_plus, if_minus = max(0, 1 - a), max(0, 1 + a)
    expected, best = q * if_plus + (1 - q) * if_minus, 1 if q > 0.5 else -1
    odds, z = log(q / (1 - q)), slope * a + shift
    platt = 1 / (1 + exp(-z))

    statement = f"""
        At a point $x$, the true posterior of the label $+1$ is $q = {tex(q)}$. A support vector
        machine gives this point the score ${tex(a)}$."""
    first = Part(
        "expected_loss",
        "What is the expected hinge loss of this score at $x$?",
        Exercise(
            expected,
            "Find the hinge loss for each label, and weight the two by their probabilities.",
            {
                "q is the probability of the label +1.": (1 - q) * if_plus + q * if_minus,
                "Weight the two losses by q and 1 − q.": (if_plus + if_minus) / 2,
                "That uses the perceptron's loss.": q * max(0, -a) + (1 - q) * max(0, a),
            },
        ),
        rf"""
        If the label is $+1$, the margin is ${tex(a)}$ and the loss is ${tex(if_plus)}$. If the
        label is $-1$, the margin is ${tex(-a)}$ and the loss is ${tex(if_minus)}$. The expected
        loss is

        $${_dot(np.array([q, 1 - q]), np.array([if_plus, if_minus]))} = {tex(expected)}.$$""",
    )
    second = Part(
        "best_scores",
        """
        Which score has the least expected loss at $x$? Give a list of three: for the hinge loss,
        the squared loss and the logistic loss.""",
        Exercise(
            [float(best), 2 * q - 1, odds],
            "One of them is the Bayes decision, one the mean of the label, and one the log odds.",
            {
                "The labels are −1 and +1, so their mean is not q.": [best, q, odds],
                "Use the natural logarithm.": [best, 2 * q - 1, odds / log(10)],
                "The signs are reversed: q belongs to the label +1.": [-best, 1 - 2 * q, -odds],
            },
        ),
        rf"""
        Between $-1$ and $+1$, the expected hinge loss is $1 + (1 - 2q)\,a$, and outside it rises.
        Here its slope is ${tex(1 - 2 * q)}$, so the best score is ${best}$.

        For the squared loss, the best score is the mean of the label,
        $2q - 1 = 2 \times {tex(q)} - 1 = {tex(2 * q - 1)}$.

        For the logistic loss, it is the log odds, $\ln{frac(q, 1 - q)} = {tex(odds)}$.

        We could recover $q$ from either of the last two, but not from the first.""",
    )
    third = Part(
        "probability",
        f"""
        Platt scaling on held-out scores has found the slope ${tex(slope)}$ and the intercept
        ${tex(shift)}$. What probability does it give to the label $+1$ at $x$?""",
        Exercise(
            platt,
            "Multiply the machine's score by the slope, add the intercept, and take the sigmoid.",
            {
                "That is the sigmoid of the raw score.": 1 / (1 + exp(-a)),
                "That is the probability of the label −1.": 1 - platt,
                "Add the intercept before you take the sigmoid.": 1 / (1 + exp(-slope * a)),
            },
        ),
        rf"""
        Platt scaling is a logistic regression on the score. Its log odds are
        ${tex(slope)} \times {factor(a)} + {factor(shift)} = {tex(z)}$, so the probability is

        $$\frac{{1}}{{1 + \exp({tex(-z)})}} = {tex(platt)}.$$

        This depends on $x$ only through the score, so it need not equal the true posterior.""",
    )
    return Problem("What a score means", statement, [first, second, third])


PROBLEMS = [two_supports, soft_objective, kernel_by_hand, what_a_score_means]
