"""Problems on reading a logistic model, on the steps that fit it, and on the penalty."""

from math import exp, log, sqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.special import expit as sigmoid

from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style


def _loss(margins: Array) -> float:
    return float(np.logaddexp(0, -margins).sum())


def _rows(x: Array) -> Array:
    return np.column_stack([np.ones(len(x)), x])


def _points(x: Array, y: Array) -> str:
    labels = [f"${label:+g}$" for label in y]
    return table(["point", *range(1, len(x) + 1)], [["$x$", *x], ["$y$", *labels]])


def _products(first: Array, second: Array) -> str:
    pairs = zip(first, second, strict=True)
    return " + ".join(rf"{factor(a)} \times {factor(b)}" for a, b in pairs)


def driving_test(rng: Generator) -> Problem | None:
    w0, w1, w2 = -rng.integers(4, 13) / 2, rng.integers(2, 6) / 10, -rng.integers(2, 10) / 10
    lessons, months, more = (int(n) for n in rng.integers([6, 1, 2], [25, 5, 6]))
    target = rng.choice([0.7, 0.75, 0.8, 0.9, 0.95])
    rest = w0 + w2 * months
    score, log_odds = rest + w1 * lessons, log(target / (1 - target))
    p, ratio, needed = sigmoid(score), exp(w1 * more), (log_odds - rest) / w1
    if not 0.15 < abs(score) < 2.55 or p > target - 0.1:
        return None

    def picture(ax: Axes) -> None:
        """The circle is the learner of part (a). The square is where the curve meets the target."""
        grid = np.linspace(0, 1.4 * needed, 200)
        ax.plot(grid, sigmoid(rest + w1 * grid), color=style.INK)
        ax.plot([0, needed, needed], [target, target, 0], **style.PROBE)
        ax.plot([lessons], [p], style.marker(0), color=style.colour(0), ms=9)
        ax.plot([needed], [target], style.marker(1), color=style.colour(1), ms=9)
        ax.annotate(f"target {target:g}", (0, target), (6, -16), textcoords="offset points")
        ax.set(xlabel="hours of lessons, x₁", ylabel="P(pass)", xlim=(0, grid[-1]), ylim=(0, 1.03))

    statement = rf"""
        A driving school has fitted a logistic regression to the results of its learners:

        $$P(\text{{pass}} \mid x) = s({tex(w0)} + {tex(w1)}x_1 - {tex(-w2)}x_2).$$

        Here $s$ is the sigmoid, $x_1$ is the number of hours of lessons, and $x_2$ is the number of
        months between the last lesson and the test."""
    first = Part(
        "p_pass",
        f"A learner has $x_1 = {lessons}$ and $x_2 = {months}$. What is the probability of a pass?",
        Exercise(
            p,
            "Work out the score a, and then apply the sigmoid 1 / (1 + exp(−a)).",
            {
                "That is the score, or log odds. Apply the sigmoid to it.": score,
                "That is the probability of a fail. The sigmoid has exp(−a) in it.": 1 - p,
                "Those are the odds. The probability is odds / (1 + odds).": exp(score),
            },
        ),
        rf"""
        First find the score:

        $$a = {tex(w0)} + {tex(w1)} \times {lessons} - {tex(-w2)} \times {months} = {tex(score)}.$$

        The sigmoid turns the score into a probability:

        $$s(a) = \frac{{1}}{{1 + e^{{-a}}}} = {frac(1, f"1 + e^{{{tex(-score)}}}")}
        = {tex(p)}.$$""",
    )
    second = Part(
        "odds_factor",
        f"""
        The learner takes {more} more hours of lessons, and $x_2$ stays the same. By what factor are
        the odds of a pass multiplied?""",
        Exercise(
            ratio,
            "The score is the logarithm of the odds. Find how much the score changes.",
            {
                "That is what is added to the log odds. Take its exponential.": w1 * more,
                "That is the factor for one more hour.": exp(w1),
                "Each hour multiplies the odds again, so use a power, not a multiple.": (
                    more * exp(w1)
                ),
                "That is the ratio of the two probabilities. Compare the odds, p / (1 − p).": (
                    sigmoid(score + w1 * more) / p
                ),
            },
        ),
        rf"""
        The score is the log odds, so the odds are $e^a$. The extra hours add
        ${more} \times {tex(w1)} = {tex(w1 * more)}$ to the score. Divide the new odds by the old:

        $${frac(f"e^{{a + {tex(w1 * more)}}}", "e^a")} = e^{{{tex(w1 * more)}}} = {tex(ratio)}.$$

        The old score $a$ has cancelled, so this factor is the same for every learner.""",
    )
    third = Part(
        "hours",
        f"""
        With $x_2 = {months}$, at what value of $x_1$ does the probability of a pass equal
        {target:g}? Do not round to a whole number of hours.""",
        Exercise(
            needed,
            "Turn the probability into log odds, set the score equal to them, and solve for x₁.",
            {
                "That is the boundary, where the probability is ½.": -rest / w1,
                "Set the score equal to the log odds, not to the probability.": (
                    (target - rest) / w1
                ),
                "You left out the term in x₂.": (log_odds - w0) / w1,
                "Those are the extra hours after part (a). Give the total, x₁.": needed - lessons,
            },
        ),
        rf"""
        The score must equal the log odds of the target:

        $${tex(w0)} + {tex(w1)}x_1 - {tex(-w2)} \times {months}
        = \ln{frac(target, 1 - target)} = {tex(log_odds)}.$$

        Move the constants to the right, and divide by the weight of $x_1$:

        $$x_1 = {frac(terms([log_odds, -w0, -w2 * months]), w1)} = {tex(needed)}.$$""",
        picture=picture,
    )
    return Problem("Passing a driving test", statement, [first, second, third])


def descent_step(rng: Generator) -> Problem | None:
    x, y = np.sort(rng.choice(np.arange(-3, 4), 3, replace=False)), rng.choice([-1, 1], 3)
    w, rate = rng.choice([-1, -0.5, 0.5, 1], 2), rng.choice([0.1, 0.2, 0.3, 0.4])
    X, t = _rows(x), (y + 1) // 2
    scores = X @ w
    p, margins = sigmoid(scores), y * scores
    loss, gradient = _loss(margins), X.T @ (p - t)
    after = w - rate * gradient
    new_loss = _loss(y * (X @ after))
    loses_digits = (abs(gradient) < [0.2, max(0.5, abs(x) @ abs(p - t) / 2)]).any()
    loses_digits |= (abs(after) < rate).any()
    if len({*y}) == 1 or abs(scores).max() > 3 or loses_digits or new_loss > loss - 0.01:
        return None

    statement = rf"""
        We fit $P(y = +1 \mid x) = s(w_0 + w_1 x)$ to three points, with no penalty.

        {_points(x, y)}

        The loss $L$ is the negative log likelihood, with natural logarithms, summed over the
        points. At present the weights are $(w_0, w_1) = {tex(w)}$."""
    losses = np.logaddexp(0, -margins)
    steps = table(
        ["$x_i$", "$a_i$", "$m_i$", "$s(m_i)$", "loss"],
        np.column_stack([x, scores, margins, sigmoid(margins), losses]),
    )
    first = Part(
        "loss",
        "What is $L$ at these weights?",
        Exercise(
            loss,
            "Find each margin m, the label times the score. That point's loss is ln(1 + exp(−m)).",
            {
                "That is the mean loss. L is the sum over the points.": loss / 3,
                "That is the log likelihood. The loss is its negative.": -loss,
                "That treats every label as +1. Multiply each score by its label.": _loss(scores),
                "Use natural logarithms, not logarithms to base 10.": loss / log(10),
            },
        ),
        rf"""
        A point's score is $a_i = w_0 + w_1 x_i$, and its margin is $m_i = y_i a_i$. The model gives
        the probability $s(m_i)$ to the point's own label, so its loss is $-\ln s(m_i)$.

        {steps}

        Add up the last column:

        $$L = {terms(losses)} = {tex(loss)}.$$""",
    )
    errors = table(["$x_i$", "$s_i$", "$t_i$", "$s_i - t_i$"], np.column_stack([x, p, t, p - t]))
    second = Part(
        "gradient",
        r"""
        What is the gradient of $L$ at these weights? Give a list, with $\partial L/\partial w_0$
        first and $\partial L/\partial w_1$ second.""",
        Exercise(
            gradient.tolist(),
            "Each point contributes (1, x), multiplied by the error of its predicted probability.",
            {
                "That is the gradient of the log likelihood. The loss has the opposite sign.": (
                    -gradient
                ),
                "The error s − t needs labels 0 and 1. You used −1 and +1.": X.T @ (p - y),
                "Weight each point by the probability of its wrong label, not of its own.": (
                    -X.T @ (sigmoid(margins) * y)
                ),
                "L is a sum over the points, so do not divide by their number.": gradient / 3,
            },
        ),
        rf"""
        Write $s_i = s(a_i)$ for the predicted probability of $y = +1$. Let $t_i$ be 1 if that is
        the label, and 0 if not. Each point contributes the vector $(1, x_i)$, multiplied by its
        error $s_i - t_i$.

        {errors}

        The first entry is the sum of the errors. In the second, each is multiplied by its $x_i$:

        $$\frac{{\partial L}}{{\partial w_0}} = {terms(p - t)} = {tex(gradient[0])},$$

        $$\frac{{\partial L}}{{\partial w_1}} = {terms((p - t) * x)} = {tex(gradient[1])}.$$""",
        marks=2,
    )
    third = Part(
        "new_weights",
        rf"""
        Take one step of gradient descent, with the learning rate $\eta = {tex(rate)}$. Give the new
        weights as a list, with $w_0$ first.""",
        Exercise(
            after.tolist(),
            "Multiply the gradient by the learning rate, and move the weights against it.",
            {
                "That step goes uphill. Subtract the gradient.": w + rate * gradient,
                "You left out the learning rate.": w - gradient,
                "That is the change in the weights. Add it to the old weights.": -rate * gradient,
            },
        ),
        rf"""
        The step is $w \leftarrow w - \eta\,\nabla L$. For each weight in turn, this gives

        $$w_0 = {tex(w[0])} - {tex(rate)} \times {factor(gradient[0])} = {tex(after[0])},$$

        $$w_1 = {tex(w[1])} - {tex(rate)} \times {factor(gradient[1])} = {tex(after[1])}.$$

        As a check, repeat part (a) with these weights. The loss has fallen from ${tex(loss)}$ to
        ${tex(new_loss)}$.""",
    )
    return Problem("One step of gradient descent", statement, [first, second, third])


def newton_step(rng: Generator) -> Problem | None:
    x, t = np.sort(rng.choice(np.arange(-3, 5), 5, replace=False)), rng.integers(0, 2, 5)
    X, y = _rows(x), 2.0 * t - 1
    H, gradient = X.T @ X / 4, X.T @ (0.5 - t)
    after = -np.linalg.solve(H, gradient)
    separable = np.count_nonzero(np.diff(t)) < 2
    loses_digits = (abs(np.linalg.inv(H)) @ abs(gradient) > 1.5 * abs(after)).any()
    if separable or x.sum() == 0 or loses_digits:
        return None
    determinant = H[0, 0] * H[1, 1] - H[0, 1] ** 2
    adjugate = np.array([[H[1, 1], -H[0, 1]], [-H[0, 1], H[0, 0]]])
    product = adjugate @ gradient

    def gradient_at(w: Array) -> Array:
        return np.asarray(X.T @ (sigmoid(X @ w) - t))

    def hessian_at(w: Array) -> Array:
        return np.asarray((X.T * sigmoid(X @ w) * sigmoid(-X @ w)) @ X)

    def newton_from(w: Array) -> Array:
        return np.asarray(w - np.linalg.solve(hessian_at(w), gradient_at(w)))

    statement = rf"""
        We fit $P(y = +1 \mid x) = s(w_0 + w_1 x)$ to five points by Newton's method, with no
        penalty. The loss $L$ is the negative log likelihood, summed over the points.

        {_points(x, y)}

        In every vector and matrix, $w_0$ comes first and $w_1$ second."""
    first = Part(
        "hessian",
        "What is the Hessian of $L$ at $w = (0, 0)$? Give a list of its two rows.",
        Exercise(
            H.tolist(),
            "Add up the outer products of the vectors (1, x), each multiplied by s(1 − s).",
            {
                "You left out the factor s(1 − s).": 4 * H,
                "Each point counts by s(1 − s), not by s.": 2 * H,
                "The entries off the diagonal are not 0: they contain the sum of the x values.": (
                    np.diag(H.diagonal())
                ),
                "L is a sum over the points, so do not divide by their number.": H / 5,
            },
        ),
        rf"""
        Each point adds the outer product of $(1, x_i)$ with itself, multiplied by $s_i(1 - s_i)$:

        $$H = \sum_i s_i\,(1 - s_i) {tex([["1", "x_i"], ["x_i", "x_i^2"]])}.$$

        At $w = 0$ every score is 0, so $s_i = \frac12$ and $s_i(1 - s_i) = \frac14$. There are five
        points, with $\sum_i x_i = {terms(x)} = {x.sum()}$ and
        $\sum_i x_i^2 = {terms(x**2)} = {x @ x}$. Therefore

        $$H = \frac14 {tex(4 * H)} = {tex(H)}.$$""",
    )
    second = Part(
        "first_step",
        "Take one full step of Newton's method from $w = (0, 0)$. Give the new weights as a list.",
        Exercise(
            after.tolist(),
            "Find the gradient at w = 0, multiply it by the inverse of the Hessian, and subtract.",
            {
                "The sign is wrong. The gradient has s − t in it, and the step is −H⁻¹∇L.": -after,
                "That is a step of descent at rate 1. Multiply by the inverse of H.": -gradient,
                "Multiply the gradient by the inverse of H, not by H.": -H @ gradient,
                "You divided by the diagonal of H. Use the inverse of the whole matrix.": (
                    -gradient / H.diagonal()
                ),
            },
        ),
        rf"""
        We need the gradient, $\nabla L = \sum_i (s_i - t_i)\,(1, x_i)$, where $t_i$ is the label as
        0 or 1. The error $s_i - t_i$ is $-0.5$ if $y_i = +1$, and $0.5$ if $y_i = -1$. So

        $$\frac{{\partial L}}{{\partial w_0}} = {terms(0.5 - t)} = {tex(gradient[0])},$$

        $$\frac{{\partial L}}{{\partial w_1}} = {terms((0.5 - t) * x)} = {tex(gradient[1])}.$$

        The determinant of $H$ is
        ${tex(H[0, 0])} \times {tex(H[1, 1])} - {factor(H[0, 1])}^2 = {tex(determinant, 6)}$.
        To invert $H$, swap its diagonal entries, change the signs of the other two, and divide by
        the determinant:

        $$H^{{-1}}\nabla L = {frac(1, tex(determinant, 6))} {tex(adjugate)} {tex(gradient[:, None])}
        = {frac(1, tex(determinant, 6))} {tex(product[:, None], 6)}.$$

        Subtract this from the old weights, which are 0. The new weights are $w = {tex(after)}$.""",
        marks=2,
    )
    third = Part(
        "newton_from",
        """
        Write a function `newton_from(w)` for these five points. It takes a numpy array of the two
        weights, and returns an array of the weights after one full step of Newton's method from
        there. Do not halve the step.""",
        Exercise(
            newton_from,
            "Find each point's probability at w, then the gradient and the Hessian, and solve.",
            {
                "That is the change in the weights. Add it to w.": lambda w: newton_from(w) - w,
                "That step goes uphill. Subtract H⁻¹∇L.": lambda w: 2 * w - newton_from(w),
                "That uses the Hessian at 0. Compute the Hessian again at w.": lambda w: (
                    w - np.linalg.solve(H, gradient_at(w))
                ),
                "The error s − t needs labels 0 and 1. You used −1 and +1.": lambda w: (
                    w - np.linalg.solve(hessian_at(w), X.T @ (sigmoid(X @ w) - y))
                ),
            },
            random=lambda rng: (rng.uniform(-0.6, 0.6, 2).round(2),),
        ),
        f"""
        The steps are those of parts (a) and (b). But each point now has its own probability, so
        both the gradient and the Hessian must be computed at `w`.

        ```python
        def newton_from(w):
            X = np.column_stack([np.ones(5), {x.tolist()}])
            t = np.array({t.tolist()})  # the labels, as 0 and 1
            p = 1 / (1 + np.exp(-X @ w))
            gradient = X.T @ (p - t)
            H = (X.T * p * (1 - p)) @ X
            return w - np.linalg.solve(H, gradient)
        ```""",
        marks=2,
    )
    return Problem("One step of Newton's method", statement, [first, second, third])


def penalty(rng: Generator) -> Problem | None:
    x = np.sort(rng.choice([-4, -3, -2, -1, 1, 2, 3, 4], 3, replace=False))
    variance, w = rng.choice([0.1, 0.2, 0.25, 0.4, 0.5, 2, 2.5, 4, 5]), rng.integers(3, 11) / 10
    y, alpha, sizes = np.sign(x), 1 / variance, abs(x).astype(float)
    margins = sizes * w
    loss, wrong = _loss(margins), sigmoid(-margins)
    pull, cost = float(wrong @ sizes), alpha * w**2 / 2
    slope = alpha * w - pull
    if len({*y}) == 1 or min(pull, abs(slope)) < 0.6:  # a small difference loses digits
        return None

    def picture(ax: Axes) -> None:
        """The loss L falls for ever, but the penalised loss E has a minimum. The dot marks the
        weight in the question, and the dotted line has the slope of E there.
        """
        wide = np.linspace(0, 4, 201)
        losses = np.logaddexp(0, -np.outer(wide, sizes)).sum(axis=1)
        totals = losses + alpha * wide**2 / 2
        end = 1.5 * max(w, wide[totals.argmin()])
        near, shown = w + np.array([-0.2, 0.2]) * end, wide <= end
        for k, (name, curve) in enumerate({"L": losses[shown], "E": totals[shown]}.items()):
            ax.plot(wide[shown], curve, color=style.colour(k), ls=style.dashes(1 - k))
            ax.text(1.02 * end, curve[-1], name, color=style.dark(k), va="center")
        ax.plot(near, loss + cost + slope * (near - w), **style.PROBE)
        ax.plot([w], [loss + cost], "o", color=style.INK)
        ax.set(xlabel="weight w", ylabel="loss", xlim=(0, 1.08 * end))

    statement = rf"""
        The model $P(y = +1 \mid x) = s(wx)$ has one weight and no intercept. Its three training
        points are separable, so the negative log likelihood $L$ has no minimum.

        {_points(x, y)}

        We therefore give $w$ a Gaussian prior, with mean 0 and variance {variance:g}. The penalised
        loss $E$ is $L$, summed over the points, plus the penalty that belongs to this prior. The
        penalty is 0 at $w = 0$, and logarithms are natural."""
    first = Part(
        "penalised_loss",
        f"What is $E$ at $w = {tex(w)}$?",
        Exercise(
            loss + cost,
            "Find α from the prior's variance. Then add (α/2)·w² to the losses of the points.",
            {
                "That is L alone. Add the penalty.": loss,
                "The penalty is (α/2)·w², not α·w².": loss + 2 * cost,
                "α is 1 divided by the variance, not the variance.": loss + variance * w**2 / 2,
            },
        ),
        rf"""
        The prior's variance is $1/\alpha$, so $\alpha = 1/{tex(variance)} = {tex(alpha)}$. The
        margins $m_i = y_i x_i w$ are ${tex(margins)}$. Each point has the loss
        $\ln(1 + e^{{-m_i}})$, and their sum is

        $$L = {terms(np.logaddexp(0, -margins))} = {tex(loss)}.$$

        Now add the penalty:

        $$E = L + \frac{{\alpha}}{{2}}\,w^2 = {tex(loss)} + {frac(alpha, 2)} \times {tex(w)}^2
        = {tex(loss + cost)}.$$""",
    )
    second = Part(
        "slope",
        f"What is the derivative $dE/dw$ at $w = {tex(w)}$?",
        Exercise(
            slope,
            "Differentiate the loss and the penalty separately, and add the two results.",
            {
                "That is the derivative of L alone. Add that of the penalty.": -pull,
                "The derivative of (α/2)·w² is αw, not 2αw.": 2 * alpha * w - pull,
                "L falls as w grows, so its derivative is negative.": alpha * w + pull,
                "α is 1 divided by the variance, not the variance.": variance * w - pull,
            },
        ),
        rf"""
        The derivative of the loss is $L' = -\sum_i s(-m_i)\,y_i x_i$, where $s(-m_i)$ is the
        probability of the wrong label. With the margins of part (a),

        $$L' = -({_products(wrong, sizes)}) = {tex(-pull)}.$$

        The penalty adds $\alpha w$:

        $$E' = {tex(-pull)} + {tex(alpha)} \times {tex(w)} = {tex(slope)}.$$

        The derivative is {"positive" if slope > 0 else "negative"}, and $E$ is convex. So the MAP
        estimate is {"below" if slope > 0 else "above"} ${tex(w)}$.""",
        picture=picture,
    )
    third = Part(
        "prior_sd",
        f"""
        We change the width of the prior, and keep its mean at 0. Which standard deviation makes
        $w = {tex(w)}$ exactly the MAP estimate?""",
        Exercise(
            sqrt(w / pull),
            "At the MAP estimate the derivative of E is 0. Solve that equation for α first.",
            {
                "That is α. The prior's standard deviation is 1/√α.": pull / w,
                "That is the variance. Take its square root.": w / pull,
                "That is √α. The prior's standard deviation is 1/√α.": sqrt(pull / w),
                "The derivative of (α/2)·w² is αw, not 2αw.": sqrt(2 * w / pull),
            },
        ),
        rf"""
        At the MAP estimate the two derivatives cancel: $L' + \alpha w = 0$. The prior does not
        change $L'$, so we can use its value from part (b):

        $$\alpha = -\frac{{L'}}{{w}} = {frac(pull, w)} = {tex(pull / w)}.$$

        The standard deviation is $1/\sqrt\alpha = 1/\sqrt{{{tex(pull / w)}}}
        = {tex(sqrt(w / pull))}$. The old prior had $\sqrt{{{tex(variance)}}}
        = {tex(sqrt(variance))}$, so the new one is {"wider" if slope > 0 else "narrower"}.""",
    )
    return Problem("A prior for separable points", statement, [first, second, third])


PROBLEMS = [driving_test, descent_step, newton_step, penalty]
