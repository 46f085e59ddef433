"""Problems on feature maps, choosing a degree, softmax, and one against the rest."""

from math import comb, log, pi, sqrt

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from numpy.random import Generator
from scipy.special import expit, softmax

from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style

_CLASSES = [r"$\omega_1$", r"$\omega_2$", r"$\omega_3$"]


def _score(weights: Array, features: Array) -> str:
    """Write out a weighted sum whose first feature is the constant 1, with its result."""
    pairs = zip(weights[1:], features[1:], strict=True)
    products = " + ".join(rf"{factor(w)} \times {factor(value)}" for w, value in pairs)
    return f"${tex(weights[0])} + {products} = {tex(weights @ features)}$"


def _binomial(d: int, q: int) -> str:
    """Write out the number of products of at most q of d measurements."""
    above, below = (r" \times ".join(map(str, range(n + q, n, -1))) for n in (d, 0))
    return rf"\binom{{{d + q}}}{{{q}}} = {frac(above, below)} = {comb(d + q, q)}"


def circle_weights(rng: Generator) -> Problem | None:
    centre, radius = rng.choice([-3, -2, -1, 1, 2, 3], 2), int(rng.integers(2, 5))
    scale = rng.choice([0.25, 0.5, 1, 2]) * rng.choice([-1, 1])
    x, level = centre + rng.integers(-4, 5, 2), rng.choice([0.1, 0.2, 0.25, 0.75, 0.8, 0.9])
    at_centre, log_odds = -scale * radius**2, log(level / (1 - level))
    constant = centre @ centre - radius**2
    unscaled = np.array([constant, *(-2 * centre), 1, 0, 1], dtype=float)
    w, features = scale * unscaled, np.array([1, *x, x[0] ** 2, x[0] * x[1], x[1] ** 2])
    score, square = w @ features, radius**2 + log_odds / scale
    if not 3 < abs(at_centre) < 10 or not 0 < abs(score) <= 3 or (x == centre).all():
        return None

    def picture(ax: Axes) -> None:
        """The probability depends only on the distance from the centre, which is marked +. The
        dot is the point of part (b).
        """
        circles = [(radius, 0.5, style.BOUNDARY), (sqrt(square), level, style.PROBE)]
        for size, probability, look in circles:
            label = f"P(ω₂ | x) = {probability:g}"
            ax.add_patch(Circle(tuple(centre), size, fill=False, label=label, **look))
        ax.plot(*centre, marker="+", markersize=11, color=style.INK)
        ax.plot(*x, marker="o", color=style.INK)
        ax.set(xlabel="x₁", ylabel="x₂", aspect="equal", anchor="W")
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))

    statement = rf"""
        A logistic regression uses the quadratic map
        $\phi(x) = (1, x_1, x_2, x_1^2, x_1 x_2, x_2^2)$. Its score is $a(x) = w^\top \phi(x)$, and
        $P(\omega_2 \mid x)$ is the sigmoid of the score. Its boundary $a(x) = 0$ is the circle with
        centre ${tex(centre)}$ and radius {radius}. At the centre, the score is
        ${tex(at_centre)}$."""
    squares = " + ".join(f"({terms([1, -c], [f'x_{i}'])})^2" for i, c in enumerate(centre, 1))
    expanded = terms(
        [1, -2 * centre[0], 1, -2 * centre[1], constant], ["x_1^2", "x_1", "x_2^2", "x_2"]
    )
    first = Part(
        "w",
        "Find the six weights. Give a list, in the order of the features.",
        Exercise(
            (w + 0.0).tolist(),
            "Multiply out the circle's equation. Then scale it to give the score at the centre.",
            {
                "That is the right circle, but the score at the centre has the wrong sign.": -w,
                "Check the signs of the linear terms: (x − c)² has the term −2cx.": (
                    w * [1, -1, -1, 1, 1, 1]
                ),
                "The linear terms need a factor of 2: (x − c)² has the term −2cx.": (
                    w / [1, 2, 2, 1, 1, 1]
                ),
                "The intercept is the score at the origin, not the score at the centre.": [
                    at_centre,
                    *w[1:],
                ],
            },
        ),
        rf"""
        A quadratic score that is 0 on this circle must be a multiple of the circle's equation:

        $$a(x) = k \left[{squares} - {radius**2}\right].$$

        At the centre both squares are 0, so the score is $-{radius**2}k$. This must be
        ${tex(at_centre)}$, so $k = {tex(scale)}$. Now multiply out the squares:

        $$a(x) = {tex(scale)} \times \left[{expanded}\right].$$

        There is no term in $x_1 x_2$. In the order of the features, $w = {tex(w)}$.""",
        marks=2,
    )
    second = Part(
        "p_second",
        rf"Find $P(\omega_2 \mid x)$ at $x = {tex(x)}$.",
        Exercise(
            float(expit(score)),
            "Put the point through the feature map, find its score, and apply the sigmoid.",
            {
                "That is the score. Apply the sigmoid to it.": score,
                "That is the probability of ω₁.": expit(-score),
                "Those are the odds. The probability is odds / (1 + odds).": np.exp(score),
            },
        ),
        rf"""
        The point's features are $\phi(x) = {tex(features)}$. Multiply each by its weight, and add:

        $$a(x) = {terms(w * features)} = {tex(score)}.$$

        The sigmoid turns the score into a probability:

        $$P(\omega_2 \mid x) = \frac{{1}}{{1 + e^{{{tex(-score)}}}}} = {tex(expit(score))}.$$""",
    )
    third = Part(
        "radius",
        rf"""
        The points where $P(\omega_2 \mid x) = {level:g}$ form another circle. What is its
        radius?""",
        Exercise(
            sqrt(square),
            "Turn the probability into log odds, and set the score equal to them.",
            {
                "That is the radius squared.": square,
                "On that circle, it is ω₁ that has this probability.": sqrt(2 * radius**2 - square),
                "Set the score equal to the log odds, not to the probability.": (
                    sqrt(radius**2 + level / scale)
                ),
            },
        ),
        rf"""
        The score is the log odds, so on this circle it is
        $\ln{frac(level, 1 - level)} = {tex(log_odds)}$. By part (a), the score at the distance $r$
        from the centre is $k\,(r^2 - {radius**2})$, with $k = {tex(scale)}$. Set the two equal, and
        solve for $r$:

        $$r = \sqrt{{{radius**2} + {frac(log_odds, scale)}}} = \sqrt{{{tex(square)}}}
        = {tex(sqrt(square))}.$$""",
        picture=picture,
    )
    return Problem("The weights of a circle", statement, [first, second, third])


def which_degree(rng: Generator) -> Problem | None:
    d, alpha = int(rng.integers(2, 6)), rng.choice([0.1, 0.2, 0.5, 2])
    degrees = np.sort(rng.choice([1, 2, 3, 4], 3, replace=False))
    k = np.array([comb(d + q, q) for q in degrees])
    losses = int(rng.integers(15, 40)) + np.cumsum(rng.integers(2, 14, 3))[::-1]
    # As in real fits, the Occam factor is below 1, and each further weight lowers it less.
    log_dets = np.round(k * log(alpha) + rng.uniform(3.8, 4.6, 3) * k**0.6)
    occam = -(log_dets - k * log(alpha)) / 2
    evidence = occam - losses
    m, v = int(rng.integers(1, 10)) * int(rng.choice([-1, 1])), int(rng.integers(2, 11))
    if k.max() > 100 or np.diff(np.sort(evidence)).min() < 0.5 or not 0.25 <= abs(m) / v <= 1.5:
        return None
    power, far = degrees[1], m / v * sqrt(8 / pi)

    rows = [[r"$E(\hat w)$", *losses], [r"$\ln \lvert A \rvert$", *log_dets]]
    statement = rf"""
        Logistic regression is fitted to two classes with {d} measurements, on polynomial maps of
        three degrees. Every weight, including the intercept, has a Gaussian prior with mean 0 and
        variance $1/\alpha$, where $\alpha = {alpha:g}$. The table gives the penalised loss at each
        MAP estimate $\hat w$, and the natural logarithm of the determinant of its Hessian $A$.

        {table(["degree", *degrees], rows)}
        """
    first = Part(
        "weights",
        """
        How many weights does each model have, including the intercept? Give a list, in the order
        of the table.""",
        Exercise(
            k.tolist(),
            "Count the products of at most q measurements. A binomial coefficient does that.",
            {
                "Count the intercept too.": k - 1,
                "Those are the products of exactly q factors. Count the shorter ones too.": [
                    comb(d + q - 1, q) for q in degrees
                ],
                "You left out products of different measurements, such as x₁x₂.": 1 + d * degrees,
                "That counts x₁x₂ and x₂x₁ as different features.": [
                    sum(d**j for j in range(q + 1)) for q in degrees.tolist()
                ],
            },
        ),
        rf"""
        A polynomial map of degree $q$ has every product of at most $q$ of the $d$ measurements.
        There are $\binom{{d + q}}{{q}}$ of them, including the constant 1, and each has one weight.
        With $d = {d}$, we count them for each degree.

        {table(["degree $q$", "weights"], ([q, f"${_binomial(d, q)}$"] for q in degrees))}
        """,
    )
    steps = [
        rf"$-\frac{{1}}{{2}} ({tex(det)} - {count} \ln {tex(alpha)}) = {tex(each)}$"
        for det, count, each in zip(log_dets, k, occam, strict=True)
    ]
    head = ["degree", r"$-E(\hat w)$", "ln Occam factor", "their sum, ln evidence"]
    second = Part(
        "log_evidence",
        """
        Find the natural logarithm of each model's evidence, by the Laplace approximation. Give a
        list, in the order of the table.""",
        Exercise(
            evidence.tolist(),
            "Add the logarithm of the Occam factor to minus the penalised loss.",
            {
                "You left out the prior: divide |A| by α once for each weight.": (
                    -losses - log_dets / 2
                ),
                "Divide |A| by α once for each weight. You multiplied it.": (
                    -losses - (log_dets + k * log(alpha)) / 2
                ),
                "The logarithm of the Occam factor has a ½ in front.": 2 * occam - losses,
                "The Occam factor lowers the evidence. Check its sign.": -occam - losses,
            },
        ),
        rf"""
        For a model with $k$ weights, the Laplace approximation is

        $$\ln p(D \mid \alpha) \approx -E(\hat w) - \tfrac12 \ln\frac{{|A|}}{{\alpha^k}}
        = -E(\hat w) - \tfrac12 \left(\ln |A| - k \ln \alpha\right).$$

        The second term is the logarithm of the Occam factor. Take $k$ from part (a), and
        $\ln {tex(alpha)} = {tex(log(alpha))}$.

        {table(head, zip(degrees, -losses, steps, evidence, strict=True))}

        The evidence is highest for degree {degrees[evidence.argmax()]}. A higher degree has a
        lower penalised loss here, but also a smaller Occam factor. The evidence takes account of
        both.""",
        marks=2,
    )
    third = Part(
        "p_far",
        rf"""
        Take the model of degree {power}, and move away from the origin along one straight line. At
        a large distance $r$, the score has mean $\mu \approx {terms([m], [f"r^{power}"])}$ and
        standard deviation $\sigma \approx {v}r^{power}$ under the Laplace posterior. The predictive
        probability of $\omega_2$ is about $s\big(\mu / \sqrt{{1 + \pi\sigma^2/8}}\big)$, where $s$
        is the sigmoid. What number does this formula approach as $r$ grows?""",
        Exercise(
            float(expit(far)),
            "For a large r, the 1 under the square root no longer matters.",
            {
                "That is the limit for the MAP alone. Here σ grows as fast as μ.": float(m > 0),
                "The probability does not return to ½, because μ grows as fast as σ.": 0.5,
                "You left out the factor π/8 under the square root.": expit(m / v),
                "That is the limit of the log odds. Apply the sigmoid to it.": far,
            },
        ),
        rf"""
        For a large $r$, the 1 under the square root no longer matters. The root is then
        $\sigma\sqrt{{\pi/8}}$, and $r^{power}$ cancels:

        $$\frac{{\mu}}{{\sigma}} \sqrt{{\frac{{8}}{{\pi}}}}
        \approx {frac(m, v)} \times {tex(sqrt(8 / pi))} = {tex(far)}.$$

        So the probability approaches $1 / (1 + e^{{{tex(-far)}}}) = {tex(expit(far))}$. The MAP
        alone would approach {int(m > 0)}. There are no data so far away, so we should trust neither
        number.""",
    )
    return Problem("Three polynomial models", statement, [first, second, third])


def softmax_step(rng: Generator) -> Problem | None:
    W = rng.integers(-1, 3, (3, 3)).astype(float)
    x, label = rng.choice([-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2], 2), int(rng.integers(3))
    phi = np.append(1, x)
    rate, alpha = rng.choice([0.1, 0.2]), rng.choice([0.5, 1])
    scores, t = W @ phi, np.eye(3)[label]
    powers, p = np.exp(scores), softmax(scores)
    from_point = np.outer(p - t, phi)
    gradient = from_point + alpha * W
    after = W - rate * gradient
    # If the point is already well predicted, its error is a difference of near numbers.
    if len(set(scores)) < 3 or np.ptp(scores) > 4 or abs(scores).max() > 4 or p[label] > 0.7:
        return None
    if (np.diff(np.sort(scores)) == 1).all():  # the chapter's example has these probabilities
        return None

    def losses(X: Array, y: Array, weights: Array = W) -> Array:
        probabilities = softmax(weights[:, 0] + X @ weights[:, 1:].T, axis=1)
        return np.asarray(-np.log(probabilities[np.arange(len(y)), y]))

    statement = rf"""
        A softmax regression has three classes and the features $\phi(x) = (1, x_1, x_2)$. Row $k$
        of the matrix $W$ holds the weights of $\omega_k$:

        $$W = {tex(W)}.$$

        A training point $x = {tex(x)}$ belongs to $\omega_{label + 1}$."""
    rows = zip(_CLASSES, (_score(w, phi) for w in W), powers, p, strict=True)
    first = Part(
        "p",
        r"""
        Find the probabilities that the model gives to $\omega_1$, $\omega_2$ and $\omega_3$ at this
        point. Give a list, in that order.""",
        Exercise(
            p.tolist(),
            "Find the three scores, exponentiate them, and divide by the total.",
            {
                "Divide the exponentials by their total.": powers,
                "Those are three separate sigmoids. Softmax uses the scores together.": (
                    expit(scores)
                ),
                "Softmax exponentiates the scores, not minus the scores.": softmax(-scores),
                "Each class has a row of W, not a column.": softmax(phi @ W),
            },
        ),
        rf"""
        The features are $\phi(x) = {tex(phi)}$. Each class has the score $a_k = w_k^\top \phi(x)$,
        and the probability $p_k = e^{{a_k}} / \sum_j e^{{a_j}}$. The last column divides each
        exponential by their total, ${tex(powers.sum())}$.

        {table(["class", "score $a_k$", "$e^{a_k}$", "$p_k$"], rows)}
        """,
    )
    second = Part(
        "W_new",
        rf"""
        The penalised loss is the cross-entropy of this one point, plus $\alpha/2$ times the sum of
        the squares of all nine weights, with $\alpha = {alpha:g}$. Take one step of gradient
        descent with the learning rate {rate:g}. Give the new $W$, as a list of three rows.""",
        Exercise(
            after.tolist(),
            "Row k of the gradient is the error of class k times the features, plus α times row k.",
            {
                "That step climbs the loss. Subtract the gradient.": W + rate * gradient,
                "You left out the penalty's gradient, αW.": W - rate * from_point,
                "The error is p − t, not t − p.": after + 2 * rate * from_point,
                "The other two classes have errors too, which move their rows.": (
                    W - rate * (t[:, None] * from_point + alpha * W)
                ),
            },
        ),
        rf"""
        The one-hot label is $t = {tex(t)}$, so the errors are $p - t = {tex(p - t)}$. Row $k$ of
        the gradient is $(p_k - t_k)\,\phi(x) + \alpha w_k$. Multiply each error by
        $\phi(x) = {tex(phi)}$, and write the results as the rows of a matrix:

        $$G = {tex(from_point)}.$$

        The whole gradient is $G + \alpha W$, so the new weights are
        $W - {tex(rate)}\,(G + {terms([alpha], ["W"])})$. Collecting the two terms in $W$ gives

        $${tex(1 - rate * alpha)}\,W - {tex(rate)}\,G = {tex(after)}.$$""",
        marks=2,
    )
    third = Part(
        "total_loss",
        r"""
        Write a function `total_loss(X, y)` for the original $W$. The numpy array `X` has shape
        (n, 2), with one point in each row. The array `y` holds the n labels, with 0, 1 and 2 for
        $\omega_1$, $\omega_2$ and $\omega_3$. Return the sum of the points' cross-entropy losses,
        with natural logarithms and no penalty.""",
        Exercise(
            lambda X, y: float(losses(X, y).sum()),
            "For each point, take minus the logarithm of the probability of its true class.",
            {
                "Return the sum of the losses, not their mean.": lambda X, y: losses(X, y).mean(),
                "The loss is minus the logarithm.": lambda X, y: -losses(X, y).sum(),
                "You left out the intercepts, in the first column of W.": lambda X, y: losses(
                    X, y, W * [0, 1, 1]
                ).sum(),
            },
            random=lambda rng: (rng.integers(-20, 21, (4, 2)) / 10, rng.integers(0, 3, 4)),
        ),
        rf"""
        A point of class $\omega_k$ has the loss $-\ln p_k = \ln \sum_j e^{{a_j}} - a_k$. We find
        all the scores with one matrix product, and then pick each point's true class.

        ```python
        def total_loss(X, y):
            W = np.array({W.astype(int).tolist()})
            features = np.column_stack([np.ones(len(X)), X])
            scores = features @ W.T  # a row for each point, a column for each class
            true_scores = scores[np.arange(len(y)), y]
            return (np.log(np.exp(scores).sum(axis=1)) - true_scores).sum()
        ```""",
        marks=2,
    )
    return Problem("One step of softmax regression", statement, [first, second, third])


def against_the_rest(rng: Generator) -> Problem | None:
    centres, width = rng.integers(-2, 3, (2, 2)), int(rng.integers(2, 4))
    x = rng.integers(-2, 3, 2).astype(float)
    # Each bump belongs to one class, and the third class lies round both.
    W = rng.integers([[-3, 3, -3], [-3, -3, 3], [1, -4, -4]], [[0, 7, 0], [0, 0, 7], [4, -1, -1]])
    distances = ((x - centres) ** 2).sum(axis=1)

    def features(x: Array, below: float = 2 * width**2) -> Array:
        return np.append(1, np.exp(-((x - centres) ** 2).sum(axis=1) / below))

    def shared(scores: Array) -> Array:
        return np.asarray(expit(scores) / expit(scores).sum())

    phi = features(x)
    scores = W @ phi
    apart = ((centres[0] - centres[1]) ** 2).sum() >= width**2
    if not apart or distances.min() == 0 or abs(scores).min() < 0.2 or phi.min() < 0.05:
        return None
    own, far = expit(scores), expit(W[:, 0])
    claimants = [name for name, score in zip(_CLASSES, scores, strict=True) if score > 0]

    weights = [[name, *w] for name, w in zip(_CLASSES, W, strict=True)]
    statement = rf"""
        Three classes are fitted one against the rest, by three separate logistic regressions. All
        three use the features $(1, \phi_1(x), \phi_2(x))$, with the bumps
        $\phi_j(x) = \exp\left(-\lVert x - c_j \rVert^2 / (2h^2)\right)$. The centres are
        $c_1 = {tex(centres[0])}$ and $c_2 = {tex(centres[1])}$, and the width is $h = {width}$.
        The table gives the weights of each model.

        {table(["model for", "$w_0$", "$w_1$", "$w_2$"], weights)}
        """
    bumps = "\n\n".join(
        rf"$$\phi_{j}(x) = \exp\left(-\frac{{{factor(across)}^2 + {factor(up)}^2}}"
        rf"{{2 \times {width}^2}}\right) = {tex(phi[j])}{stop}$$"
        for j, (across, up), stop in zip([1, 2], x - centres, ",.", strict=True)
    )
    rows = zip(_CLASSES, (_score(w, phi) for w in W), own, strict=True)
    first = Part(
        "own",
        f"""
        At $x = {tex(x)}$, what probability does each model give to its own class? Give a list, in
        the order of the table. Do not divide the three by their sum.""",
        Exercise(
            own.tolist(),
            "Find the two bumps, then each model's score, and then the sigmoid of each score.",
            {
                "Those are the scores. Apply the sigmoid to each.": scores,
                "That is the softmax. Separate models each use their own sigmoid.": softmax(scores),
                "Divide the squared distance by 2h², not by h².": expit(W @ features(x, width**2)),
                "You left out the intercepts.": expit(scores - W[:, 0]),
            },
        ),
        rf"""
        The differences from the centres are $x - c_1 = {tex(x - centres[0])}$ and
        $x - c_2 = {tex(x - centres[1])}$. So the bumps have the values

        {bumps}

        Each model has the score $a = w_0 + w_1 \phi_1(x) + w_2 \phi_2(x)$, and gives its class the
        probability $s(a) = 1/(1 + e^{{-a}})$.

        {table(["model for", "score $a$", "$s(a)$"], rows)}

        A class claims the point if its probability is above ½. This point is claimed by
        {" and ".join(claimants) or "no class"}. We decide {_CLASSES[scores.argmax()]}, which has
        the highest score.""",
        marks=2,
    )
    second = Part(
        "p_third",
        r"""
        From now on, divide the three probabilities by their sum. What number does the probability
        of $\omega_3$ approach, as $x$ moves far away from both centres?""",
        Exercise(
            far[2] / far.sum(),
            "Far from its centre, a bump is almost 0. What is left of each score?",
            {
                "That is the third model's own probability. Divide it by the sum.": far[2],
                "That is the softmax of the scores. Divide the sigmoids by their sum.": (
                    softmax(W[:, 0])[2]
                ),
                "The bumps fall to 0 far away, but the intercepts remain.": 1 / 3,
            },
        ),
        rf"""
        Far away both bumps approach 0, so each score approaches its intercept $w_0$. The three
        intercepts are ${tex(W[:, 0])}$, and their sigmoids are ${tex(far)}$. Divide the third by
        the sum:

        $${frac(far[2], terms(far))} = {tex(far[2] / far.sum())}.$$

        This number is the same in every direction, because it depends only on the intercepts.""",
    )
    third = Part(
        "probabilities",
        """
        Write a function `probabilities(x)`. It takes one point, as a numpy array of shape (2,). It
        returns the three probabilities, divided by their sum, in the order of the table.""",
        Exercise(
            lambda x: shared(W @ features(x)),
            "Follow the steps of part (a), and then divide by the sum of the three sigmoids.",
            {
                "Divide the three probabilities by their sum.": lambda x: expit(W @ features(x)),
                "That is the softmax. Divide the sigmoids by their sum, not the exponentials.": (
                    lambda x: softmax(W @ features(x))
                ),
                "Divide the squared distance by 2h², not by h².": lambda x: shared(
                    W @ features(x, width**2)
                ),
            },
            random=lambda rng: (rng.integers(-30, 31, 2) / 10,),
        ),
        f"""
        The function follows part (a). The models were fitted separately, so their probabilities
        need not add up to 1. The last line divides them by their sum.

        ```python
        def probabilities(x):
            centres = np.array({centres.tolist()})
            W = np.array({W.tolist()})  # a row for each model
            bumps = np.exp(-((x - centres) ** 2).sum(axis=1) / (2 * {width}**2))
            own = 1 / (1 + np.exp(-W @ np.append(1, bumps)))
            return own / own.sum()
        ```""",
        marks=2,
    )
    return Problem("Two bumps and three separate models", statement, [first, second, third])


PROBLEMS = [circle_weights, which_degree, softmax_step, against_the_rest]
