"""Problems on several classes, the confusion matrix, and Gaussians in the plane."""

from math import log

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.special import ndtr, softmax

from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style
from bayeslab.plots.plain import plot
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_NAMES = [r"$\omega_1$", r"$\omega_2$", r"$\omega_3$"]
_PRIORS = [[0.2, 0.3, 0.5], [0.1, 0.3, 0.6], [0.1, 0.4, 0.5], [0.25, 0.35, 0.4]]


def three_on_a_line(rng: Generator) -> Problem | None:
    sigma, priors = int(rng.integers(2, 4)), rng.permutation(rng.choice(_PRIORS))
    gaps = rng.integers(sigma + 1, 3 * sigma + 1, 2)
    means = int(rng.integers(-2, 4)) + np.array([-gaps[0], 0, gaps[1]])
    middles, log_ratios = (means[:-1] + means[1:]) / 2, np.log(priors[:-1] / priors[1:])
    shifts = sigma**2 / gaps * log_ratios
    cuts = middles + shifts

    def correct(cuts: Array, scale: float = sigma) -> Array:
        edges = np.r_[-np.inf, cuts, np.inf]
        return np.array(ndtr((edges[1:] - means) / scale) - ndtr((edges[:-1] - means) / scale))

    right = correct(cuts)
    error = 1 - priors @ right
    # Thresholds that are rounded to four digits must still give the later answers.
    if right[1] < 0.3 or error < 0.17 or abs(cuts).min() < 0.5 or abs(cuts).max() > 9.9:
        return None
    if abs(correct(cuts.round(3))[1] / right[1] - 1) > 3e-4:
        return None

    def picture(ax: Axes) -> None:
        """Each class is decided where its curve is highest. Hatching marks the mistakes."""
        plot(BayesClassifier([Gaussian(mean, sigma**2) for mean in means], priors), ax=ax)

    def threshold(j: int) -> str:
        return rf"""$$x_{{{j + 1}{j + 2}}} = {frac(terms(means[j : j + 2]), 2)}
        + {frac(sigma**2, gaps[j])} \ln{frac(priors[j], priors[j + 1])}
        = {terms([middles[j], shifts[j]])} = {tex(cuts[j])}.$$"""

    def z(j: int, k: int) -> str:
        return rf"\Phi\left({frac(f'{tex(cuts[j])} - {factor(means[k])}', sigma)}\right)"

    below = ndtr((cuts - means[1]) / sigma)
    weighted = " + ".join(rf"{tex(p)} \times {tex(c)}" for p, c in zip(priors, right, strict=True))
    statement = f"""
        Three classes have Gaussian densities for one feature $x$. All three have the
        variance {sigma**2}. The Bayes rule gives each of them a region.

        {table(["", *_NAMES], [["mean", *means], ["prior", *priors]])}
        """
    first = Part(
        "thresholds",
        "Find the two thresholds of the Bayes rule. Give a list, with the lower one first.",
        Exercise(
            cuts.tolist(),
            "At a threshold, two neighbouring classes have equal weighted densities.",
            {
                "Those are the midpoints. Unequal priors move the thresholds.": middles,
                "A threshold moves away from the more common class, not towards it.": (
                    middles - shifts
                ),
                "The shift has the variance σ² in it, not σ.": middles + shifts / sigma,
            },
        ),
        rf"""
        The variances are equal, so the regions lie in the order of the means. Two neighbours meet
        where $g_i(x) = g_j(x)$. This is the equation for two classes from chapter 1, with the
        solution

        $$x_{{ij}} = \frac{{\mu_i + \mu_j}}{{2}}
        + \frac{{\sigma^2}}{{\mu_j - \mu_i}} \ln\frac{{P(\omega_i)}}{{P(\omega_j)}}.$$

        For the first two classes,

        {threshold(0)}

        For the last two,

        {threshold(1)}""",
    )
    second = Part(
        "c22",
        r"""
        Find the entry $C_{22}$ of the rule's confusion matrix: the probability that a member of
        $\omega_2$ is classified correctly.""",
        Exercise(
            right[1],
            "Find the area under the density of ω₂ between the two thresholds.",
            {
                "An entry describes one class. Leave out its prior.": priors[1] * right[1],
                "Divide the distances by σ, not by the variance.": correct(cuts, sigma**2)[1],
                "That is all the area below the upper threshold. Subtract the part in R₁.": (
                    below[1]
                ),
            },
        ),
        rf"""
        $C_{{22}}$ is the area under $p(x \mid \omega_2)$ in $R_2$, which lies between the
        thresholds. Take the area below the upper threshold, minus the area below the lower one.
        With $\sigma = {sigma}$,

        $$C_{{22}} = {z(1, 1)} - {z(0, 1)}
        = {tex(below[1])} - {tex(below[0])} = {tex(right[1])}.$$""",
    )
    third = Part(
        "bayes_error",
        "What is the Bayes error?",
        Exercise(
            error,
            "Find each class's probability of being right, and weight it by its prior.",
            {
                "That is the probability of being right. Subtract it from 1.": 1 - error,
                "You weighted the classes equally. Use the priors.": 1 - right.mean(),
                "Weight each misclassified share by its prior before you add.": (1 - right).sum(),
            },
        ),
        rf"""
        We need the other two diagonal entries. A member of $\omega_1$ is classified correctly
        below the lower threshold, and a member of $\omega_3$ above the upper one:

        $$C_{{11}} = {z(0, 0)} = {tex(right[0])},$$

        $$C_{{33}} = 1 - {z(1, 2)} = {tex(right[2])}.$$

        The probability of being right is $\sum_k P(\omega_k)\,C_{{kk}}$, which is

        $${weighted} = {tex(1 - error)}.$$

        So the Bayes error is $P_e = 1 - {tex(1 - error)} = {tex(error)}$.""",
        marks=2,
        picture=picture,
    )
    return Problem("Three classes on a line", statement, [first, second, third])


def missing_entries(rng: Generator) -> Problem | None:
    priors = rng.permutation(rng.choice(_PRIORS))
    confusion = (rng.multinomial(17, 0.1 + 0.7 * np.eye(3)) + 1) / 20
    k, j, known = (int(each) for each in rng.permutation(3))  # C_kk and C_kj are missing
    if confusion.diagonal().min() < 0.5:
        return None
    right = priors * confusion.diagonal()
    error, a, b = 1 - right.sum(), confusion[k, k], confusion[k, j]
    joint = priors * confusion[:, known]
    decided, truly = joint.sum(), joint[k] / joint.sum()

    def row_from(diagonal: float) -> list[float]:
        return [diagonal, 1 - diagonal - confusion[k, known]]

    rows = [[f"truly {name}", *row] for name, row in zip(_NAMES, confusion, strict=True)]
    rows[k][k + 1], rows[k][j + 1] = "$a$", "$b$"
    entries = ["a" if i == k else tex(confusion[i, i]) for i in range(3)]
    diagonal = " + ".join(rf"{tex(p)} \times {c}" for p, c in zip(priors, entries, strict=True))
    column = " + ".join(rf"{tex(priors[i])} \times {tex(confusion[i, known])}" for i in range(3))
    others = right.sum() - right[k]
    statement = rf"""
        The classes $\omega_1$, $\omega_2$ and $\omega_3$ have the priors {priors[0]:g},
        {priors[1]:g} and {priors[2]:g}. A rule has the error probability $P_e = {tex(error)}$. The
        table is its confusion matrix, in which two entries are missing.

        {table(["", *(f"decide {name}" for name in _NAMES)], rows)}
        """
    first = Part(
        "missing",
        "Find the missing entries. Give the list `[a, b]`.",
        Exercise(
            [a, b],
            "The error probability gives the diagonal entry. Then use the sum of its row.",
            {
                "You weighted the diagonal entries equally. Use the priors.": (
                    row_from(3 * (1 - error) - confusion.trace() + a)
                ),
                "Your a is still multiplied by its prior. Divide by it.": row_from(right[k]),
                "Your a is right. For b, it is the row that sums to 1, not the column.": (
                    [a, 1 - confusion[:, j].sum() + b]
                ),
            },
        ),
        rf"""
        The probability of being right is $1 - P_e = \sum_k P(\omega_k)\,C_{{kk}}$. Only $a$ is
        unknown in this equation:

        $$1 - {tex(error)} = {diagonal}.$$

        The two known products add up to ${tex(others)}$, so

        $$a = {frac(f"{tex(1 - error)} - {tex(others)}", priors[k])} = {tex(a)}.$$

        Every member of {_NAMES[k]} gets some decision, so its row sums to 1:

        $$b = 1 - {tex(a)} - {tex(confusion[k, known])} = {tex(b)}.$$""",
        marks=2,
    )
    second = Part(
        "p_decided",
        f"What is the probability that the rule decides {_NAMES[known]} for a random case?",
        Exercise(
            decided,
            "A case of any class can get this decision. Weight that column by the priors.",
            {
                "That counts only the correct decisions. Add the other two classes.": right[known],
                "Weight each entry of the column by its row's prior.": confusion[:, known].sum(),
                "That uses the row. A decision is a column.": priors @ confusion[known],
            },
        ),
        rf"""
        Column {known + 1} gives the probability of this decision for each true class. Multiply each
        entry by the prior of its row, and add, to get $\sum_k P(\omega_k)\,C_{{k{known + 1}}}$:

        $${column} = {tex(decided)}.$$""",
    )
    third = Part(
        "p_truly",
        f"""
        The rule decides {_NAMES[known]} for a case. You know nothing else about it. What is the
        probability that it truly belongs to {_NAMES[k]}?""",
        Exercise(
            truly,
            "Use Bayes' rule, with the decision as the thing that you have observed.",
            {
                "That entry is P(decision | truth). Reverse it with Bayes' rule.": (
                    confusion[k, known]
                ),
                "That is the joint probability. Divide it by that of the decision.": joint[k],
                "You left out the priors.": confusion[k, known] / confusion[:, known].sum(),
            },
        ),
        rf"""
        The matrix gives the probability of a decision for a known class, and we need the reverse.
        So use Bayes' rule. The evidence is the probability of the decision, from part (b):

        $$P(\omega_{k + 1} \mid \text{{decide }} \omega_{known + 1})
        = \frac{{P(\omega_{k + 1})\,C_{{{k + 1}{known + 1}}}}}
        {{P(\text{{decide }} \omega_{known + 1})}}
        = \frac{{{tex(priors[k])} \times {tex(confusion[k, known])}}}{{{tex(decided)}}}
        = {tex(truly)}.$$""",
    )
    return Problem("A confusion matrix with gaps", statement, [first, second, third])


def nearest_mean(rng: Generator) -> Problem | None:
    sigmas, rho = rng.permutation([1, 2, 3])[:2], rng.choice([-0.8, -0.6, -0.5, 0.5, 0.6, 0.8])
    shared = rho * sigmas.prod()
    cov = np.array([[sigmas[0] ** 2, shared], [shared, sigmas[1] ** 2]])
    x, steps = rng.integers(1, 6, 2), rng.integers(-sigmas - 1, sigmas + 2, (3, 2))
    means, determinant = x - steps, float(np.linalg.det(cov))

    def lengths(matrix: Array) -> Array:
        return np.array(((steps @ matrix) * steps).sum(axis=1))

    inverse = np.linalg.inv(cov)
    squared, euclidean = lengths(inverse), lengths(np.eye(2))
    best, heights = int(squared.argmin()), np.exp(-squared / 2)
    p_wrong = 1 - heights[best] / heights.sum()
    if np.diff(np.sort(squared)).min() < 0.3 or squared.max() > 9.9 or p_wrong < 0.25:
        return None
    if not euclidean.all():
        return None

    def picture(ax: Axes) -> None:
        """Each class's contour through x. The smallest ellipse has the smallest Δ."""
        angles = np.linspace(0, 2 * np.pi, 120)
        ring = np.linalg.cholesky(cov) @ [np.cos(angles), np.sin(angles)]
        for k, mean in enumerate(means):
            contour = mean[:, None] + np.sqrt(squared[k]) * ring
            ax.plot(*contour, color=style.colour(k), ls=style.dashes(k), lw=1.6)
            ax.plot(*mean, style.marker(k), color=style.colour(k), label=style.subscript("μ", k))
        ax.plot(*x, "*", color=style.INK, ms=12, label="x")
        ax.set(xlabel="x₁", ylabel="x₂")
        ax.set_aspect("equal", adjustable="datalim")
        ax.legend(
            loc="lower center",
            bbox_to_anchor=(0.5, 0.97),
            ncols=4,
            borderaxespad=0,
            handletextpad=0,
        )

    adjugate = determinant * inverse
    exponentials = table(["", *_NAMES], [[r"$e^{-\Delta_k^2/2}$", *heights]])
    head = ["class", r"$x - \mu_k$", r"$A(x - \mu_k)$", "their dot product", r"$\Delta_k^2$"]
    rows = zip(_NAMES, steps, steps @ adjugate, determinant * squared, squared, strict=True)
    statement = rf"""
        Three equally common Gaussian classes have the means $\mu_1 = {tex(means[0])}$,
        $\mu_2 = {tex(means[1])}$ and $\mu_3 = {tex(means[2])}$. In every class, the first feature
        has the standard deviation {sigmas[0]}, the second has the standard deviation {sigmas[1]},
        and their correlation is ${rho:g}$. A case is measured at $x = {tex(x)}$."""
    first = Part(
        "cov",
        r"Write down the covariance matrix $\Sigma$, as a list of two rows.",
        Exercise(
            cov,
            "The variances go on the diagonal. The covariance is ρσ₁σ₂.",
            {
                "The diagonal holds the variances, not the standard deviations.": (
                    cov + np.diag(sigmas - sigmas**2)
                ),
                "Off the diagonal, multiply the correlation by both standard deviations.": (
                    np.where(np.eye(2), cov, rho)
                ),
                "The covariance is ρ times the standard deviations, not the variances.": (
                    np.where(np.eye(2), cov, shared * sigmas.prod())
                ),
            },
        ),
        rf"""
        The diagonal holds the variances, ${sigmas[0]}^2 = {sigmas[0] ** 2}$ and
        ${sigmas[1]}^2 = {sigmas[1] ** 2}$. The covariance is
        $\rho\,\sigma_1\sigma_2 = {factor(rho)} \times {sigmas[0]} \times {sigmas[1]}
        = {tex(shared)}$, and it appears on both sides of the diagonal:

        $$\Sigma = {tex(cov)}.$$""",
    )
    second = Part(
        "squared_distances",
        r"""
        Find the squared Mahalanobis distance from $x$ to each mean. Give the list of $\Delta_1^2$,
        $\Delta_2^2$ and $\Delta_3^2$.""",
        Exercise(
            squared.tolist(),
            "Invert Σ. For each class, take the dot product of x − μ with Σ⁻¹(x − μ).",
            {
                "You multiplied by Σ. The formula has its inverse.": lengths(cov),
                "That is for independent features. The covariance matters too.": (
                    lengths(np.diag(1 / sigmas**2))
                ),
                "To invert Σ, change the signs of the entries off the diagonal.": (
                    lengths(inverse * (2 * np.eye(2) - 1))
                ),
                "Those are the distances. Leave them squared.": np.sqrt(squared),
            },
        ),
        rf"""
        We need $\Delta_k^2 = (x - \mu_k)^\top \Sigma^{{-1}} (x - \mu_k)$. The determinant is
        $|\Sigma| = {tex(cov[0, 0])} \times {tex(cov[1, 1])} - {factor(shared)}^2
        = {tex(determinant)}$. To invert $\Sigma$, swap the diagonal entries, change the signs of
        the other two, and divide by the determinant:

        $$\Sigma^{{-1}} = {frac(1, determinant)}\,A, \qquad A = {tex(adjugate)}.$$

        The numbers stay simple if we multiply by $A$ first, and divide by ${tex(determinant)}$ in
        the last column.

        {table(head, rows)}
        """,
        marks=2,
        picture=picture,
    )
    third = Part(
        "p_wrong",
        "The Bayes rule classifies this case. What is the probability that its decision is wrong?",
        Exercise(
            p_wrong,
            "The rule takes the class with the smallest Δ. Find its posterior from exp(−Δ²/2).",
            {
                "That is the probability that the decision is right.": 1 - p_wrong,
                "The exponent is −Δ²/2, not −Δ².": 1 - softmax(-squared).max(),
                "Divide exp(−Δ²/2) by its sum over the classes, to get a posterior.": (
                    1 - heights[best]
                ),
            },
        ),
        rf"""
        The priors are equal and so are the covariances. The rule therefore chooses the mean that
        is nearest in Mahalanobis distance, and decides {_NAMES[best]}. In Bayes' rule, the priors
        and the factors in front of the densities cancel. Only $e^{{-\Delta_k^2/2}}$ remains.

        {exponentials}

        The decision is wrong if the case belongs to either of the other two classes:

        $$P(\text{{error}} \mid x) = {frac(terms(np.delete(heights, best)), terms(heights))}
        = {tex(p_wrong)}.$$""",
    )
    return Problem("The nearest of three means", statement, [first, second, third])


def three_scores(rng: Generator) -> Problem | None:
    priors, means = rng.permutation(rng.choice(_PRIORS)), rng.integers(0, 6, (3, 2))
    compact = rng.permutation([1, 2, 4])[:2]
    variances = np.array([compact, compact, rng.choice([4, 5, 8, 10], 2)])
    x, determinants = rng.integers(1, 5, 2).astype(float), variances.prod(axis=1)
    slopes = (means[0] - means[1]) / compact
    if not slopes.all() or (means[:2] == means[2]).all(axis=1).any():
        return None
    sizes, log_ratio = np.log(determinants) / 2, log(priors[0] / priors[1])
    norms = (means[:2] ** 2 / compact).sum(axis=1)
    offset = (norms[1] - norms[0]) / 2

    def squared(x: Array, scales: Array = variances) -> Array:
        return np.array(((x - means) ** 2 / scales).sum(axis=1))

    def scores(x: Array) -> Array:
        return np.array(-squared(x) / 2 - sizes + np.log(priors))

    def posteriors(x: Array) -> Array:
        return np.array(softmax(scores(x)))

    def line(constant: float, weights: Array = slopes) -> list[float]:
        return [-weights[0] / weights[1], -constant / weights[1]]

    g, boundary = scores(x), line(offset + log_ratio)
    # Avoid a near tie, and a constant that is a small difference of rounded numbers.
    if np.diff(np.sort(g))[-1] < 0.1 or abs(offset + log_ratio) < 1 or squared(x).max() > 12:
        return None

    def distance(k: int) -> str:
        shares = (frac(f"({x[j]:g} - {means[k, j]})^2", variances[k, j]) for j in range(2))
        return rf"$$\Delta_{k + 1}^2 = {' + '.join(shares)} = {tex(squared(x)[k])}$$"

    def expanded(k: int) -> str:
        linear = terms(means[k] / compact, ["x_1", "x_2"])
        return f"{linear} - {tex(norms[k] / 2, 6)}" if norms[k] else linear

    given = [[_NAMES[k], priors[k], means[k], variances[k, 0], variances[k, 1]] for k in range(3)]
    head = [r"$-\frac12\Delta_k^2$", r"$-\frac12\ln\lvert\Sigma_k\rvert$", r"$\ln P(\omega_k)$"]
    rows = zip(_NAMES, -squared(x) / 2, -sizes, np.log(priors), g, strict=True)
    statement = rf"""
        Three Gaussian classes have two features. Within each class the features are independent,
        so each covariance matrix $\Sigma_k$ is diagonal.

        {table(["class", "prior", "mean", "variance of $x_1$", "variance of $x_2$"], given)}

        Use the discriminant functions
        $g_k(x) = -\frac12\Delta_k^2 - \frac12\ln|\Sigma_k| + \ln P(\omega_k)$, where $\Delta_k$ is
        the Mahalanobis distance and $\ln$ is the natural logarithm."""
    first = Part(
        "scores",
        f"Find the scores at $x = {tex(x)}$. Give the list of $g_1$, $g_2$ and $g_3$.",
        Exercise(
            g.tolist(),
            "Divide each squared difference by its variance. |Σ| is the product of the variances.",
            {
                "The term −½ ln|Σ| is missing.": g + sizes,
                "The term in Δ² needs its factor of ½.": g - squared(x) / 2,
                "The table gives variances. Do not square them again.": (
                    np.log(priors) - 2 * sizes - squared(x, variances**2) / 2
                ),
                "Add the logarithm of the prior, not the prior.": g - np.log(priors) + priors,
            },
        ),
        rf"""
        With independent features, $\Delta^2$ is the sum of the squared differences from the mean,
        each divided by its variance:

        {distance(0)}

        {distance(1)}

        {distance(2)}

        The determinant of a diagonal matrix is the product of its variances. That gives
        ${determinants[0]}$ for the first two classes, and ${determinants[2]}$ for the third. Each
        score is the sum of the three terms in its row.

        {table(["class", *head, "$g_k$"], rows)}

        The largest score is that of {_NAMES[g.argmax()]}, so the Bayes rule decides that class.""",
        marks=2,
    )
    second = Part(
        "line",
        r"""
        The points at which $g_1(x) = g_2(x)$ form a straight line, $x_2 = m\,x_1 + c$. Give the
        list `[m, c]`.""",
        Exercise(
            boundary,
            "Multiply out the squares in g₁ = g₂. The terms in x₁² and x₂² cancel.",
            {
                "You left out the priors. They shift the line.": line(offset),
                "The logarithm of the ratio of the priors has the wrong sign.": (
                    line(offset - log_ratio)
                ),
                "That uses the Euclidean distance. Divide each square by its variance.": line(
                    ((means[1] ** 2).sum() - (means[0] ** 2).sum()) / 2 + log_ratio,
                    means[0] - means[1],
                ),
            },
        ),
        rf"""
        For a feature with the mean $\mu$ and the variance $\sigma^2$, the score contains

        $$-\frac{{(x - \mu)^2}}{{2\sigma^2}}
        = -\frac{{x^2}}{{2\sigma^2}} + \frac{{\mu}}{{\sigma^2}}\,x - \frac{{\mu^2}}{{2\sigma^2}}.$$

        The first two classes have the same variances. So the terms in $x_1^2$ and $x_2^2$ cancel in
        $g_1 = g_2$, and so do the determinants. Add up what remains for the two features:

        $${expanded(0)} + \ln {tex(priors[0])} = {expanded(1)} + \ln {tex(priors[1])}.$$

        Bring everything to the left. The constant term is
        ${tex(offset, 6)} + \ln{frac(priors[0], priors[1])} = {tex(offset + log_ratio)}$, so

        $${terms([*slopes, offset + log_ratio], ["x_1", "x_2"])} = 0.$$

        To solve for $x_2$, move the other two terms to the right, and divide by ${tex(slopes[1])}$:

        $$m = {frac(-slopes[0], slopes[1])} = {tex(boundary[0])},
        \qquad c = {frac(-offset - log_ratio, slopes[1])} = {tex(boundary[1])}.$$

        This line separates $R_1$ from $R_2$ only where $g_3$ is not higher than both scores.""",
        marks=2,
    )
    third = Part(
        "posteriors",
        """
        Write a function `posteriors(x)`. It takes one point, as a numpy array of two numbers. It
        returns an array with the posteriors of the three classes, in the order of the table.""",
        Exercise(
            posteriors,
            "Find the three scores, take the exponential of each, and divide by their sum.",
            {
                "Divide the exponentials by their sum.": lambda x: np.exp(scores(x)),
                "The term −½ ln|Σ| is missing. It is not the same for all three classes.": (
                    lambda x: softmax(scores(x) + sizes)
                ),
                "You left out the priors.": lambda x: softmax(scores(x) - np.log(priors)),
            },
            random=lambda rng: (rng.uniform(0, 5, 2).round(1),),
        ),
        rf"""
        Find the scores as in part (a). Each $e^{{g_k}}$ is the weighted density, apart from a
        factor that all the classes share. So the posterior is $e^{{g_k}} / \sum_j e^{{g_j}}$.

        ```python
        def posteriors(x):
            priors = np.array({priors.tolist()})
            means = np.array({means.tolist()})  # a row for each class
            variances = np.array({variances.tolist()})
            squared = ((x - means) ** 2 / variances).sum(axis=1)
            g = -squared / 2 - np.log(variances.prod(axis=1)) / 2 + np.log(priors)
            return np.exp(g) / np.exp(g).sum()
        ```""",
        marks=2,
    )
    return Problem("Three discriminant functions", statement, [first, second, third])


PROBLEMS = [three_on_a_line, missing_entries, nearest_mean, three_scores]
