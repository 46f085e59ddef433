"""Problems on the boundaries of LDA and QDA, their covariances, and Fisher's criterion."""

from itertools import product
from math import log, sqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.special import ndtr

from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import marks, plane, style
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

# With these determinants, every inverse is a short decimal.
_COVARIANCES = [
    np.array([[a, b], [b, d]])
    for a, d, b in product(range(1, 6), range(1, 6), range(-2, 3))
    if a * d - b * b in (1, 2, 4, 5)
]
_SHAPES = {1: "ellipse", -1: "hyperbola", 0: "parabola"}  # by the sign of |A|


def _determinant(matrix: Array) -> float:
    return float(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0])


def _adjugate(cov: Array) -> Array:
    return np.array([[cov[1, 1], -cov[0, 1]], [-cov[0, 1], cov[0, 0]]])


def _inverse(cov: Array) -> Array:
    return _adjugate(cov) / _determinant(cov)


def _inverting(cov: Array) -> str:
    if _determinant(cov) == 1:
        return tex(_inverse(cov))
    return f"{frac(1, _determinant(cov))} {tex(_adjugate(cov))} = {tex(_inverse(cov))}"


def _column(vector: Array) -> str:
    return tex(vector[:, None])


def _products(first: Array, second: Array) -> str:
    pairs = zip(first, second, strict=True)
    return " + ".join(rf"{factor(a)} \times {factor(b)}" for a, b in pairs)


def _draw_classes(ax: Axes, classes: list[Gaussian], priors: list[float], near: Array) -> None:
    """Draw the two ellipses and the boundary, in a view that includes the points `near`."""
    corners = [c.mean + side * 2.7 * np.sqrt(np.diag(c.cov)) for c in classes for side in (-1, 1)]
    seen = np.vstack([*corners, near - 1, near + 1])
    middle, size = (seen.min(axis=0) + seen.max(axis=0)) / 2, np.ptp(seen, axis=0)
    half = max(size[0] / 1.6, size[1]) * np.array([0.8, 0.5])
    xlim, ylim = np.column_stack([middle - half, middle + half])
    ax.set(xlim=xlim, ylim=ylim, xlabel="x₁", ylabel="x₂", aspect="equal", anchor="W")
    ax.locator_params(nbins=4, integer=True)
    found = plane.outlines(ax, BayesClassifier(classes, priors).discriminants)
    plane.regions(ax, found)
    plane.boundaries(ax, found)
    for k, density in enumerate(classes):
        plane.ellipse(ax, density, k)
        marks.dots(ax, density.mean[:1], density.mean[1:], k)
        # The ellipses can overlap anywhere, so they are named beside the chart.
        height, beside = [0.9 - 0.14 * k], {"transform": ax.transAxes, "clip_on": False}
        look = {"color": style.colour(k), "linestyle": style.dashes(k)}
        marks.curve(ax, [1.03, 1.15], 2 * height, **look, **beside)
        marks.dots(ax, [1.09], height, k, 7, **beside)
        ax.text(1.17, height[0], style.subscript("ω", k), va="center", transform=ax.transAxes)


def lda_line(rng: Generator) -> Problem | None:
    cov = _COVARIANCES[rng.integers(len(_COVARIANCES))]
    mean1, delta = rng.integers(-3, 5, 2), rng.integers(-4, 5, 2).astype(float)
    mean2, prior = mean1 + delta, rng.choice([0.1, 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8, 0.9])
    w, middle = _inverse(cov) @ delta, mean1 + delta / 2
    squared, log_ratio = float(delta @ w), log((1 - prior) / prior)
    w0 = log_ratio - float(middle @ w)
    if not cov[0, 1] or not 1.5 < squared < 9.5 or abs(w0) < 0.5 or np.abs(w).min() < 0.1:
        return None
    distance = sqrt(squared)
    error = ndtr(-distance / 2)

    def picture(ax: Axes) -> None:
        """The black line is the boundary. Each ellipse is at Mahalanobis distance 2 from its
        class's mean.
        """
        classes = [Gaussian(mean1, cov), Gaussian(mean2, cov)]
        _draw_classes(ax, classes, [prior, 1 - prior], middle - log_ratio / squared * delta)

    statement = rf"""
        Two Gaussian classes have the means $\mu_1 = {tex(mean1)}$ and $\mu_2 = {tex(mean2)}$, and
        the priors $P(\omega_1) = {tex(prior)}$ and $P(\omega_2) = {tex(1 - prior)}$. They share the
        covariance

        $$\Sigma = {tex(cov)}.$$

        The log odds of $\omega_2$, with the natural logarithm, are a linear score:
        $\ln\big(P(\omega_2 \mid x) / P(\omega_1 \mid x)\big) = x^\top w + w_0$."""
    first = Part(
        "w",
        "Find the weights of this score. Give the list $[w_1, w_2]$.",
        Exercise(
            w,
            "Invert the covariance, and multiply it by the difference of the means.",
            {
                "That scores ω₁. Subtract the first mean from the second.": -w,
                "You multiplied by Σ. The formula has its inverse.": cov @ delta,
                "The features are correlated, so dividing each by its variance is not enough.": (
                    delta / np.diag(cov)
                ),
                "In the inverse of a 2 × 2 matrix, the entries off the diagonal change sign.": (
                    _inverse(cov * [[1, -1], [-1, 1]]) @ delta
                ),
            },
        ),
        rf"""
        The weights are $w = \Sigma^{{-1}}(\mu_2 - \mu_1)$. The determinant of $\Sigma$ is
        ${cov[0, 0]} \times {cov[1, 1]} - {factor(cov[0, 1])}^2 = {tex(_determinant(cov))}$. To
        invert the matrix, swap its diagonal entries, change the sign of the other two, and divide
        by the determinant:

        $$\Sigma^{{-1}} = {_inverting(cov)}.$$

        The means differ by $\mu_2 - \mu_1 = {tex(delta)}$, so

        $$w = {tex(_inverse(cov))} {_column(delta)} = {_column(w)}.$$""",
    )
    second = Part(
        "w0",
        "Find the intercept $w_0$.",
        Exercise(
            w0,
            "With equal priors the score is 0 midway between the means. Then add the priors' term.",
            {
                "You left out the priors.": -middle @ w,
                "The ratio of the priors has P(ω₂) on top.": -middle @ w - log_ratio,
                "You left out the factor ½, which gives the midpoint of the means.": (
                    log_ratio - 2 * middle @ w
                ),
            },
        ),
        rf"""
        The intercept has one term from the means, and one from the priors:

        $$w_0 = -\tfrac12(\mu_1 + \mu_2)^\top w + \ln\frac{{P(\omega_2)}}{{P(\omega_1)}}.$$

        The midpoint of the means is ${tex(middle)}$, and its product with $w$ is
        ${_products(middle, w)} = {tex(middle @ w)}$. So

        $$w_0 = {tex(-middle @ w)} + \ln{frac(1 - prior, prior)}
        = {terms([-middle @ w, log_ratio])} = {tex(w0)}.$$

        The priors have moved the line from the midpoint, away from the more common class.""",
        picture=picture,
    )
    third = Part(
        "p_error",
        """
        Now suppose that the two priors are equal, and that the line is moved to suit them. What is
        its probability of error? Give a number between 0 and 1, not a percentage.""",
        Exercise(
            error,
            "The error depends only on the Mahalanobis distance Δ between the two means.",
            {
                "The threshold is only half of the distance Δ from each mean.": ndtr(-distance),
                "You used Δ². Take its square root before you halve it.": ndtr(-squared / 2),
                "That uses the ordinary distance. Use the Mahalanobis distance.": (
                    ndtr(-sqrt(delta @ delta) / 2)
                ),
                "That is the probability of a correct decision.": 1 - error,
            },
            tolerance=0.012,  # a printed table of Φ takes only two decimals of Δ/2
        ),
        rf"""
        The squared Mahalanobis distance between the means is
        $\Delta^2 = (\mu_2 - \mu_1)^\top \Sigma^{{-1}}(\mu_2 - \mu_1) = (\mu_2 - \mu_1)^\top w$.
        With the weights of part (a),

        $$\Delta^2 = {_products(delta, w)} = {tex(squared)}.$$

        So the projected means are $\Delta = \sqrt{{{tex(squared)}}} = {tex(distance)}$ standard
        deviations apart. With equal priors the threshold is halfway between them, and

        $$P_e = \Phi(-\Delta/2) = \Phi({tex(-distance / 2)}) = {tex(error)}.$$""",
    )
    return Problem("The line between two classes", statement, [first, second, third])


def qda_conic(rng: Generator) -> Problem | None:
    sign, cov1 = int(rng.integers(-1, 2)), _COVARIANCES[rng.integers(len(_COVARIANCES))]
    # |A| has the sign of |Σ₂ − Σ₁|. Choosing it first keeps the rarer shapes common.
    partners = [cov for cov in _COVARIANCES if np.sign(_determinant(cov - cov1)) == sign]
    if not partners:
        return None
    cov2 = partners[rng.integers(len(partners))]
    mean1, mean2 = rng.integers(-3, 4, (2, 2))
    prior = rng.choice([0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8])
    inverse1, inverse2 = _inverse(cov1), _inverse(cov2)
    A, w = (inverse1 - inverse2) / 2, inverse2 @ mean2 - inverse1 @ mean1
    from_priors, from_widths = (
        log((1 - prior) / prior),
        log(_determinant(cov1) / _determinant(cov2)),
    )

    def log_odds(x: Array) -> float:
        d1, d2 = x - mean1, x - mean2
        return float(d1 @ inverse1 @ d1 - d2 @ inverse2 @ d2 + from_widths) / 2 + from_priors

    # If each class wins at its own mean, there is a boundary. If this matrix is not singular, it
    # is a true curve, and not a pair of lines.
    conic = np.vstack([np.c_[A, w / 2], [*w / 2, log_odds(np.zeros(2))]])
    if not log_odds(mean1) < 0 < log_odds(mean2) or abs(np.linalg.det(conic)) < 0.02:
        return None
    if not from_widths:  # the term that students forget should matter
        return None

    def picture(ax: Axes) -> None:
        """The black curve is the part of the boundary that is near the classes. The coloured
        ellipses are at Mahalanobis distance 2 from the means.
        """
        classes = [Gaussian(mean1, cov1), Gaussian(mean2, cov2)]
        _draw_classes(ax, classes, [prior, 1 - prior], mean1)

    statement = rf"""
        Two Gaussian classes have the means $\mu_1 = {tex(mean1)}$ and $\mu_2 = {tex(mean2)}$, and
        the priors $P(\omega_1) = {tex(prior)}$ and $P(\omega_2) = {tex(1 - prior)}$. Their
        covariances are

        $$\Sigma_1 = {tex(cov1)}, \qquad \Sigma_2 = {tex(cov2)}.$$

        The log odds of $\omega_2$, with the natural logarithm, are
        $g_2(x) - g_1(x) = x^\top A\,x + x^\top w + w_0$."""
    first = Part(
        "A",
        "Find the symmetric matrix $A$. Give it as a list of its two rows.",
        Exercise(
            A,
            "Invert both covariances. Each discriminant has the quadratic term −½ xᵀΣ⁻¹x.",
            {
                "The sign is wrong. Each quadratic term has a minus, and g₁ is subtracted.": -A,
                "You left out the factor ½.": 2 * A,
                "Invert each covariance before you subtract.": (cov1 - cov2) / 2,
            },
        ),
        rf"""
        The quadratic term of $g_k$ is $-\frac12 x^\top \Sigma_k^{{-1}} x$. Subtracting $g_1$ from
        $g_2$ therefore leaves $A = \frac12(\Sigma_1^{{-1}} - \Sigma_2^{{-1}})$. The determinants
        are $|\Sigma_1| = {tex(_determinant(cov1))}$ and $|\Sigma_2| = {tex(_determinant(cov2))}$,
        so the inverses are

        $$\Sigma_1^{{-1}} = {_inverting(cov1)},$$

        $$\Sigma_2^{{-1}} = {_inverting(cov2)}.$$

        Subtract the second from the first, and halve the result:

        $$A = \frac12 {tex(2 * A)} = {tex(A)}.$$""",
    )
    needs = {
        "ellipse": "An ellipse needs two eigenvalues of the same sign. Check those of A.",
        "hyperbola": "A hyperbola needs two eigenvalues of opposite signs. Check those of A.",
        "parabola": "A parabola needs an eigenvalue that is 0. Check those of A.",
    }
    meaning = {
        1: "This is positive, so the eigenvalues have the same sign. One class is wider in every "
        "direction, and the boundary is an ellipse.",
        -1: "This is negative, so the eigenvalues have opposite signs. Each class is wider in some "
        "direction, and the boundary is a hyperbola.",
        0: "So one eigenvalue is 0. The other is not, because $A$ is not all zeros. The classes "
        "are equally wide in one direction, and the boundary is a parabola.",
    }
    second = Part(
        "shape",
        "The boundary is a curve. Which kind of conic is it?",
        Exercise(
            _SHAPES[sign],
            "The signs of the eigenvalues of A decide. Their product is the determinant of A.",
            {advice: shape for shape, advice in needs.items() if shape != _SHAPES[sign]},
        ),
        rf"""
        The signs of the eigenvalues of $A$ decide the kind of curve. We need only their product,
        which is the determinant:

        $$|A| = {factor(A[0, 0])} \times {factor(A[1, 1])} - {factor(A[0, 1])}^2
        = {tex(_determinant(A))}.$$

        {meaning[sign]}""",
        choices=list(needs),
        picture=picture,
    )
    third = Part(
        "log_odds",
        r"""
        Write a function `log_odds(x)`. It takes one point, as a numpy array of two numbers, and
        returns the log odds of $\omega_2$ there. Do not round any number inside it.""",
        Exercise(
            log_odds,
            "Each discriminant has three terms: a squared distance, a determinant and a prior.",
            {
                "Those are the log odds of ω₁.": lambda x: -log_odds(x),
                "You left out the priors.": lambda x: log_odds(x) - from_priors,
                "The determinants differ, so the terms −½ ln |Σ| do not cancel.": (
                    lambda x: log_odds(x) - from_widths / 2
                ),
                "The term in the determinant has a factor ½ too.": (
                    lambda x: log_odds(x) + from_widths / 2
                ),
            },
            random=lambda rng: (rng.integers(-40, 41, 2) / 10,),
        ),
        rf"""
        We need not multiply out the brackets. It is simpler to compute each discriminant,

        $$g_k(x) = -\tfrac12 (x - \mu_k)^\top \Sigma_k^{{-1}} (x - \mu_k)
        - \tfrac12 \ln|\Sigma_k| + \ln P(\omega_k),$$

        and then to subtract the first from the second.

        ```python
        def discriminant(x, mean, cov, prior):
            deviation = x - np.array(mean)
            squared_distance = deviation @ np.linalg.solve(cov, deviation)
            return -squared_distance / 2 - np.log(np.linalg.det(cov)) / 2 + np.log(prior)


        def log_odds(x):
            g1 = discriminant(x, {mean1.tolist()}, {cov1.tolist()}, {prior:g})
            g2 = discriminant(x, {mean2.tolist()}, {cov2.tolist()}, {1 - prior:g})
            return g2 - g1
        ```""",
        marks=2,
    )
    return Problem("A curved boundary", statement, [first, second, third])


def pool_and_shrink(rng: Generator) -> Problem | None:
    sizes, means = rng.permutation([2, 3]), rng.integers(2, 8, (2, 2))
    free = [rng.integers(-2, 3, (size - 1, 2)) for size in sizes]
    deviations = [np.vstack([rows, -rows.sum(axis=0)]) for rows in free]  # so the means are whole
    groups = [mean + rows for mean, rows in zip(means, deviations, strict=True)]
    X, s = np.vstack(groups), rng.choice([0.1, 0.2, 0.25, 0.3, 0.4])
    n, scatters = len(X), [rows.T @ rows for rows in deviations]
    scatter = scatters[0] + scatters[1]
    if len({*map(tuple, X)}) < n or not scatter.all() or X.min() < 0:
        return None
    pooled, variances = scatter / n, X.var(axis=0)
    D = np.diag(variances)
    shrunk = (1 - s) * pooled + s * D

    def listed(rows: Array) -> str:
        return ", ".join(f"${tex(row)}$" for row in rows)

    def variance(j: int) -> str:
        mean_square = frac(terms(X[:, j] ** 2), n)
        return rf"D_{{{j + 1}{j + 1}}} = {mean_square} - {tex(X[:, j].mean())}^2 = {tex(D[j, j])}"

    names = [r"$\omega_1$", r"$\omega_2$"]
    centred = zip(names, means, map(listed, deviations), strict=True)
    statement = f"""
        A training set has five points, each with two features $(x_1, x_2)$. Use maximum-likelihood
        estimates throughout: divide by the number of points, and not by a smaller number.

        {table(["class", "points"], zip(names, map(listed, groups), strict=True))}
        """
    first = Part(
        "pooled",
        r"Find LDA's pooled covariance $\hat\Sigma$. Give it as a list of its two rows.",
        Exercise(
            pooled,
            "Measure each point from the mean of its own class, and average over all five points.",
            {
                "You measured from the overall mean. Use the mean of each point's own class.": (
                    np.cov(X.T, ddof=0)
                ),
                "You weighted the two classes equally. The larger one counts for more.": (
                    (scatters[0] / sizes[0] + scatters[1] / sizes[1]) / 2
                ),
                "That is the unbiased estimate, with n − 2. Divide by n.": scatter / (n - 2),
                "That is the scatter. Divide it by n.": 1.0 * scatter,
            },
        ),
        rf"""
        First subtract from each point the mean of its own class.

        {table(["class", "mean", "deviations"], centred)}

        Write a deviation as $(a, b)$, and add up over all five points:

        $$\textstyle\sum a^2 = {terms(np.vstack(deviations)[:, 0] ** 2)} = {scatter[0, 0]},$$

        $$\textstyle\sum ab = {terms(np.vstack(deviations).prod(axis=1))} = {scatter[0, 1]},$$

        $$\textstyle\sum b^2 = {terms(np.vstack(deviations)[:, 1] ** 2)} = {scatter[1, 1]}.$$

        Dividing these sums by $n = {n}$ gives

        $$\hat\Sigma = {frac(1, n)} {tex(scatter)} = {tex(pooled)}.$$""",
        marks=2,
    )
    second = Part(
        "shrunk",
        rf"""
        Shrink $\hat\Sigma$ with $s = {tex(s)}$. As in the chapter, $s$ is the weight of the target
        $D$, a diagonal matrix that holds each feature's variance over all the training points.
        Give the result as a list of its two rows.""",
        Exercise(
            shrunk,
            "For D, ignore the classes. Then take a weighted average of the two matrices.",
            {
                "The weights are swapped. The target has the weight s.": s * pooled + (1 - s) * D,
                "Multiply the pooled covariance by 1 − s before you add.": pooled + s * D,
                "D holds the total variances, measured from the overall mean, not pooled ones.": (
                    (1 - s) * pooled + s * np.diag(np.diag(pooled))
                ),
                "The target is D, not the identity matrix.": (1 - s) * pooled + s * np.eye(2),
            },
        ),
        rf"""
        The target ignores the classes. The mean of all five points is ${tex(X.mean(axis=0))}$. A
        variance is the mean of the squares, minus the square of the mean:

        $${variance(0)},$$

        $${variance(1)}.$$

        The shrunk covariance is $(1 - s)\,\hat\Sigma + s\,D$:

        $${tex(1 - s)} {tex(pooled)} + {tex(s)} {tex(D)} = {tex(shrunk)}.$$

        The covariance between the features has moved towards 0, because $D$ is diagonal.""",
        marks=2,
    )
    return Problem("Pooling and shrinking", statement, [first, second])


def fisher_three_classes(rng: Generator) -> Problem | None:
    sizes, centre = rng.permutation([10, 10, 20]), rng.integers(2, 7, 2)
    apart = np.zeros((3, 2), dtype=int)
    apart[sizes == 10] = rng.integers(-4, 5, (2, 2))
    apart[sizes == 20] = -apart.sum(axis=0) // 2
    means, n, between = centre + apart, sizes.sum(), apart.T * sizes @ apart
    sigma = rng.choice([0.5, 1, 2], 2, replace=False)
    w = np.array([rng.integers(1, 4), rng.choice([-2, -1, 1, 2])])
    if (sizes @ apart).any() or not between.all() or not _determinant(between):
        return None
    within = n * np.diag(sigma**2)
    top, bottom = w @ between @ w, w @ within @ w
    B = between / n / np.outer(sigma, sigma)
    half_sum, half_gap = (B[0, 0] + B[1, 1]) / 2, abs(B[0, 0] - B[1, 1]) / 2
    root = sqrt(half_gap**2 + B[0, 1] ** 2)
    greatest = half_sum + root
    if top / bottom > 0.9 * greatest:  # part (b) would nearly answer part (c)
        return None

    def entry(i: int, j: int) -> str:
        return f"{_products(sizes, apart[:, i] * apart[:, j])} = {between[i, j]}"

    names = [r"$\omega_1$", r"$\omega_2$", r"$\omega_3$"]
    statement = rf"""
        A training set has three classes and two features. The table gives the size and the mean of
        each class.

        {table(["class", "points", "mean"], zip(names, sizes, means, strict=True))}

        The pooled covariance, which was found by dividing by $n$, is

        $$\hat\Sigma = {tex(np.diag(sigma**2))}.$$

        Fisher's criterion is $J(w) = w^\top S_B\,w \,/\, w^\top S_W\,w$."""
    first = Part(
        "S_B",
        """
        Find the between-class scatter $S_B$, in which each mean counts once for each point of its
        class. Give it as a list of its two rows.""",
        Exercise(
            1.0 * between,
            "Subtract the mean of all the points from each class mean. Weight each by its size.",
            {
                "That is the covariance of the means. The scatter is n times as large.": (
                    between / n
                ),
                "Multiply each class's term by its number of points.": 1.0 * apart.T @ apart,
                "Subtract the mean of all the points from each class mean first.": (
                    1.0 * means.T * sizes @ means
                ),
                "The overall mean is a weighted average: the larger class counts for more.": (
                    1.0 * (means - means.mean(axis=0)).T * sizes @ (means - means.mean(axis=0))
                ),
            },
        ),
        rf"""
        The scatter is $S_B = \sum_k n_k (\hat\mu_k - \hat\mu)(\hat\mu_k - \hat\mu)^\top$. The mean
        of all {n} points is a weighted average of the class means:

        $$\hat\mu = {frac(terms(sizes, map(tex, means)), n)} = {tex(centre)}.$$

        The class means deviate from it by ${tex(apart[0])}$, ${tex(apart[1])}$ and
        ${tex(apart[2])}$. Write a deviation as $(a, b)$, and weight each class by its size:

        $$\textstyle\sum n_k\,a^2 = {entry(0, 0)},$$

        $$\textstyle\sum n_k\,ab = {entry(0, 1)},$$

        $$\textstyle\sum n_k\,b^2 = {entry(1, 1)}.$$

        These sums are the entries of the matrix:

        $$S_B = {tex(between)}.$$""",
    )
    second = Part(
        "J",
        f"Find $J$ for the direction $w = {tex(w)}$.",
        Exercise(
            top / bottom,
            "The within-class scatter is n times the pooled covariance. Find both quadratic forms.",
            {
                "Divide by the within-class scatter, which is n times the pooled covariance.": (
                    n * top / bottom
                ),
                "You left out the cross term, from the entries off the diagonal.": (
                    w**2 @ np.diag(between) / bottom
                ),
                "The entry off the diagonal occurs twice in a quadratic form.": (
                    (top - w.prod() * between[0, 1]) / bottom
                ),
            },
        ),
        rf"""
        For a symmetric matrix $S$, the quadratic form is
        $w^\top S\,w = w_1^2 S_{{11}} + 2 w_1 w_2 S_{{12}} + w_2^2 S_{{22}}$. So

        $$w^\top S_B\,w
        = {_products(np.array([w[0] ** 2, 2 * w.prod(), w[1] ** 2]), between.flat[[0, 1, 3]])}
        = {top}.$$

        The within-class scatter is $S_W = {n}\,\hat\Sigma$, which is diagonal. So

        $$w^\top S_W\,w = {_products(w**2, np.diag(within))} = {tex(bottom)}.$$

        The criterion is their ratio, $J = {frac(top, bottom)} = {tex(top / bottom)}$.""",
    )
    third = Part(
        "greatest_J",
        "What is the greatest $J$ of any direction?",
        Exercise(
            greatest,
            "Whiten, find the covariance of the class means, and look at its eigenvalues.",
            {
                "Whiten first: divide each feature by its standard deviation within a class.": (
                    np.linalg.eigvalsh(between / n)[1]
                ),
                "To whiten, divide by the standard deviations, not by the variances.": (
                    np.linalg.eigvalsh(B / np.outer(sigma, sigma))[1]
                ),
                "That is J along the better axis. A direction between the axes does better.": (
                    B.diagonal().max()
                ),
                "Divide the scatter by n, to get the covariance of the means.": n * greatest,
            },
        ),
        rf"""
        The pooled covariance is diagonal, so to whiten we only divide each feature by its standard
        deviation: $x_1$ by $\sigma_1 = {tex(sigma[0])}$, and $x_2$ by $\sigma_2 = {tex(sigma[1])}$.
        The covariance of the class means is $S_B / {n}$. Whitening divides its entry in row $i$ and
        column $j$ by $\sigma_i \sigma_j$, and we call the result $B$:

        $$\frac{{S_B}}{{{n}}} = {tex(between / n)}, \qquad B = {tex(B)}.$$

        The greatest $J$ is the larger eigenvalue of $B$. The eigenvalues solve
        $(B_{{11}} - J)(B_{{22}} - J) - B_{{12}}^2 = 0$. By the quadratic formula, the larger is

        $$J = \frac{{B_{{11}} + B_{{22}}}}{{2}}
        + \sqrt{{\left(\frac{{B_{{11}} - B_{{22}}}}{{2}}\right)^2 + B_{{12}}^2}}.$$

        With our numbers,

        $$J = {tex(half_sum, 6)} + \sqrt{{{tex(half_gap, 6)}^2 + {factor(B[0, 1])}^2}}
        = {tex(half_sum, 6)} + {tex(root, 6)} = {tex(greatest)}.$$

        Along Fisher's first direction, the variance of the class means is this many times the
        variance within a class.""",
        marks=2,
    )
    return Problem("Fisher's criterion for three classes", statement, [first, second, third])


PROBLEMS = [lda_line, qda_conic, pool_and_shrink, fisher_three_classes]
