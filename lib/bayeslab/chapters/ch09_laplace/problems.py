"""Problems on the Laplace approximation, the predictive probability and the evidence."""

from math import exp, gamma, log, pi, sqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.special import expit as sigmoid

from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style


def _determinant(A: Array) -> str:
    return rf"{tex(A[0, 0])} \times {tex(A[1, 1])} - {factor(A[0, 1])}^2"


def skewed_posterior(rng: Generator) -> Problem:
    scale, power, degree = (int(n) for n in rng.integers([2, 2, 1], [10, 7, 3]))
    rate = float(rng.choice([1.5, 2, 2.5, 3, 4, 5, 6]))
    peak = (power / (degree * rate)) ** (1 / degree)
    curvature = power / peak**2 + (2 * rate if degree == 2 else 0)
    sd = sqrt(1 / curvature)

    def formula(w: float) -> float:
        return scale * w**power * exp(-rate * w**degree)

    def f(w: float) -> float:
        return formula(w) if w > 0 else 0.0

    height = f(peak)
    area = height * sqrt(2 * pi) * sd
    exact = scale * gamma((power + 1) / degree) / (degree * rate ** ((power + 1) / degree))

    def picture(ax: Axes) -> None:
        """The dashed Gaussian curve has the same peak as f, and is close to f near that peak."""
        grid = peak + sd * np.linspace(-3.5, 4.5, 200)
        bell = height * np.exp(-curvature * (grid - peak) ** 2 / 2)
        ax.plot(grid, [f(w) for w in grid], color=style.colour(0), label="f(w)")
        ax.plot(grid, bell, color=style.colour(1), ls=style.dashes(1), label="Laplace")
        ax.legend(loc="upper right")
        ax.set(xlabel="weight w", ylim=(0, 1.08 * height))

    squared = "^2" if degree == 2 else ""
    statement = rf"""
        The posterior of a weight $w$ is proportional to

        $$f(w) = {scale}\,w^{power} \exp(-{tex(rate)}w{squared}) \quad \text{{for }} w > 0,$$

        and $f(w) = 0$ for all other $w$."""
    if degree == 1:
        slope, second_derivative = tex(rate), frac(power, "w^2")
        solved, at_peak = frac(power, rate), frac(power, f"{tex(peak)}^2")
    else:
        slope = terms([2 * rate], ["w"])
        second_derivative = f"{frac(power, 'w^2')} + {tex(2 * rate)}"
        solved = rf"\sqrt{{{frac(power, 2 * rate)}}}"
        at_peak = f"{frac(power, peak**2)} + {tex(2 * rate)}"
    first = Part(
        "mean_and_variance",
        "Find the Laplace posterior. Give a list: its mean, and then its variance.",
        Exercise(
            [peak, 1 / curvature],
            "Let E = −ln f. Find the lowest point of E, and the second derivative of E there.",
            {
                "The second number is the curvature of E. The variance is 1 over it.": (
                    [peak, curvature]
                ),
                "The second number is the standard deviation. Give the variance.": [peak, sd],
                "A variance is positive. Differentiate −ln f, not ln f.": [peak, -1 / curvature],
                "The ½ in Taylor's expansion matches the ½ in the Gaussian. Use 1/E″, not 2/E″.": (
                    [peak, 2 / curvature]
                ),
            },
        ),
        rf"""
        Take minus the logarithm of $f$, and differentiate twice:

        $$E(w) = -\ln {scale} - {power} \ln w + {tex(rate)}w{squared},$$

        $$E'(w) = -{frac(power, "w")} + {slope}, \qquad E''(w) = {second_derivative}.$$

        The mean of the Gaussian is the weight at the peak of $f$, where $E' = 0$. Multiply that
        equation by $w$, to get ${tex(degree * rate)}w{squared} = {power}$. So
        $\hat w = {solved} = {tex(peak)}$. The variance is one over the curvature there:

        $$E''(\hat w) = {at_peak} = {tex(curvature)}, \qquad
        \sigma^2 = {frac(1, curvature)} = {tex(1 / curvature)}.$$""",
        marks=2,
    )
    second = Part(
        "area",
        """
        To turn $f$ into a density, we must divide it by the area under it. What is the Laplace
        estimate of this area? Do not give the exact integral.""",
        Exercise(
            area,
            "Find the area under a Gaussian curve with the variance of part (a) and f's height.",
            {
                "You left out the factor √(2π).": height * sd,
                "Multiply by the standard deviation, not by the variance.": area * sd,
                "You left out the height of f at its peak.": sqrt(2 * pi) * sd,
                "You left out the constant in front of f. It changes the area.": area / scale,
            },
        ),
        rf"""
        A Gaussian curve with height $h$ has the area $h\sqrt{{2\pi}}\,\sigma$. The height of our
        peak is

        $$f(\hat w) = {scale} \times {tex(peak)}^{power}
        \exp(-{tex(rate)} \times {tex(peak)}{squared}) = {tex(height)}.$$

        Part (a) gives $\sigma = \sqrt{{{tex(1 / curvature)}}} = {tex(sd)}$. So the estimate is

        $${tex(height)} \times \sqrt{{2\pi}} \times {tex(sd)} = {tex(area)}.$$

        For comparison, adding up thin strips gives the exact area, ${tex(exact)}$.""",
        picture=picture,
    )

    def p_accept(here: float, proposed: float) -> float:
        return min(1.0, f(proposed) / f(here))

    def jump(rng: Generator) -> tuple[float, float]:
        here, proposed = peak * rng.uniform([0.5, -0.5], [1.8, 2])
        # Two decimals could round a proposal to 0, which is the edge of f's two cases.
        return round(float(here), 2), round(float(proposed), 2) or 0.01

    # Random jumps might all have the probability 0 or 1, which a friend's function gives too.
    top, far = round(peak, 2), round(peak + sd, 2)
    down_up_and_out = [(top, far), (far, top), (top, -top)]
    exponent = "w**2" if degree == 2 else "w"
    third = Part(
        "p_accept",
        """
        The Metropolis algorithm can draw from the exact posterior. Write a function
        `p_accept(here, proposed)`, which returns the probability of accepting a jump from the
        weight `here` to the weight `proposed`. Both are single numbers. `here` is positive, but
        `proposed` may be negative.""",
        Exercise(
            p_accept,
            "Compare f at the two weights. Remember where f is 0, and that this is a probability.",
            {
                "A probability cannot be above 1. Take the smaller of 1 and the ratio.": (
                    lambda here, proposed: f(proposed) / f(here)
                ),
                "The ratio is upside down. The proposed weight belongs on top.": (
                    lambda here, proposed: min(1, f(here) / f(proposed)) if proposed > 0 else 0
                ),
                "f is 0 at a negative weight, so a jump to one is never accepted.": (
                    lambda here, proposed: min(1, formula(proposed) / f(here))
                ),
            },
            trials=down_up_and_out,
            random=jump,
        ),
        f"""
        The probability is the ratio of the posterior at the proposed weight to the posterior at the
        present one, or 1 if that ratio is above 1. The area cancels in the ratio, so we can use $f$
        in place of the posterior. A jump to a negative weight has the ratio 0.

        ```python
        def p_accept(here, proposed):
            def f(w):
                return {scale} * w**{power} * np.exp(-{rate:g} * {exponent}) if w > 0 else 0

            return min(1, f(proposed) / f(here))
        ```""",
    )
    return Problem("A Gaussian for a skewed posterior", statement, [first, second, third])


def error_bars(rng: Generator) -> Problem | None:
    x = np.sort(rng.choice(np.arange(-2, 5), 3, replace=False))
    n, alpha = int(rng.choice([4, 5, 8, 10])), float(rng.choice([0.25, 0.5, 2]))
    grown = np.sort(rng.integers(0, n + 1, 3))
    X, prior, w = np.column_stack([np.ones(3), x]), alpha * np.eye(2), np.zeros(2)

    def from_seeds(factors: Array) -> Array:
        return np.asarray(n * (X.T * factors) @ X)

    for _ in range(8):
        p = sigmoid(X @ w)
        w -= np.linalg.solve(prior + from_seeds(p * (1 - p)), X.T @ (n * p - grown) + alpha * w)
    w = w.round(1) + 0.0
    scores = X @ w
    p = sigmoid(scores)
    amounts, data = n * p * (1 - p), from_seeds(p * (1 - p))
    A = prior + data
    determinant = float(np.linalg.det(A))
    sds = np.sqrt(A.diagonal()[::-1] / determinant)
    correlation = -A[0, 1] / sqrt(A[0, 0] * A[1, 1])
    # The off-diagonal entry and the determinant must not be small differences.
    loses_digits = abs(A[0, 1]) < 0.55 * amounts @ abs(x) or abs(correlation) > 0.65
    if loses_digits or abs(correlation) < 0.3 or abs(scores).max() > 2.5 or w[1] < 0.3:
        return None

    statement = rf"""
        A gardener sows {n} seeds in each of three trays, and counts how many grow. The feature $x$
        is the tray's temperature, in degrees above that of the room.

        {table(["tray", 1, 2, 3], [["$x$", *x], ["seeds that grow", *grown]])}

        Each seed is one training point, with $P(\text{{grows}} \mid x) = s(w_0 + w_1 x)$. Both
        weights have the prior $N(0, 1/\alpha)$, independently, with $\alpha = {tex(alpha)}$. The
        MAP estimate is close to $(w_0, w_1) = {tex(w)}$. Take these values as exact."""
    steps = table(
        ["$x$", "score", "$s$", "$c$", "$cx$", "$cx^2$"],
        [
            *np.column_stack([x, scores, p, amounts, amounts * x, amounts * x**2]),
            ["sum", "", "", data[0, 0], data[0, 1], data[1, 1]],
        ],
    )
    first = Part(
        "precision",
        """
        Find the precision matrix $A$ of the Laplace posterior. Give a list of its two rows, in the
        order $w_0$, $w_1$.""",
        Exercise(
            A.tolist(),
            "Start from αI. Each seed adds s(1 − s) times the outer product of its (1, x).",
            {
                "You left out the prior's αI.": data,
                "α is added on the diagonal only.": data + alpha,
                "That counts each tray once. Every seed is a training point.": prior + data / n,
                "Use each tray's s at the MAP estimate. It is ½ only where the score is 0.": (
                    prior + from_seeds(np.full(3, 0.25))
                ),
            },
        ),
        rf"""
        The precision is the prior's $\alpha I$, plus one matrix for each seed:

        $$A = \alpha I + \sum_i s_i\,(1 - s_i) {tex([["1", "x_i"], ["x_i", "x_i^2"]])}.$$

        All the seeds in a tray add the same matrix, whether they grow or not. So each tray has the
        factor $c = {n}\,s\,(1 - s)$, where $s$ is the sigmoid of its score at the MAP estimate.

        {steps}

        Put the three sums into the matrix, and add $\alpha$ on the diagonal:

        $$A = {tex(prior)} + {tex(data)} = {tex(A)}.$$""",
        marks=2,
    )
    second = Part(
        "sd_slope",
        "What is the standard deviation of the slope $w_1$ in the Laplace posterior?",
        Exercise(
            sds[1],
            "The covariance matrix is the inverse of A. The variances are on its diagonal.",
            {
                "That is the variance. Take its square root.": sds[1] ** 2,
                "You inverted one entry of A. Invert the whole matrix first.": A[1, 1] ** -0.5,
                "That belongs to w₀. The diagonal entries swap places in the inverse.": sds[0],
                "A is the precision, not the covariance. Invert it first.": sqrt(A[1, 1]),
            },
        ),
        rf"""
        The covariance is $\Sigma = A^{{-1}}$. The determinant of $A$ is
        ${_determinant(A)} = {tex(determinant)}$, so

        $$\Sigma = {frac(1, determinant)} {tex([[A[1, 1], -A[0, 1]], [-A[0, 1], A[0, 0]]])}.$$

        The variance of $w_1$ is the second entry on the diagonal. Its square root is

        $$\sqrt{{{frac(A[0, 0], determinant)}}} = {tex(sds[1])}.$$

        So we can report the slope as ${tex(w[1])} \pm {tex(sds[1], 2)}$.""",
    )
    covariance, both_sds = -A[0, 1] / determinant, rf"{tex(sds[0])} \times {tex(sds[1])}"
    third = Part(
        "correlation",
        "What is the correlation between $w_0$ and $w_1$ in the Laplace posterior?",
        Exercise(
            correlation,
            "Divide the covariance of the two weights by both of their standard deviations.",
            {
                "The sign is wrong. The entries off the diagonal change sign in the inverse.": (
                    -correlation
                ),
                "That is the covariance. Divide it by both standard deviations.": covariance,
                "Divide by the standard deviations, not by the variances.": (
                    correlation / sds.prod()
                ),
            },
        ),
        rf"""
        Read two more entries from $\Sigma$ in part (b). The covariance of the weights is
        ${frac(-A[0, 1], determinant)} = {tex(covariance)}$, and the standard deviation of $w_0$ is
        $\sqrt{{{frac(A[1, 1], determinant)}}} = {tex(sds[0])}$. The correlation is the covariance,
        divided by both standard deviations:

        $${frac(covariance, both_sds)} = {tex(correlation)}.$$

        So if the slope is larger than its MAP estimate, the intercept is probably
        {"larger" if correlation > 0 else "smaller"} than its own.""",
    )
    return Problem("How well do we know the slope?", statement, [first, second, third])


def averaged_prediction(rng: Generator) -> Problem | None:
    w, x = rng.choice([-1.5, -1, -0.5, 0.5, 1, 1.5, 2], 2), rng.choice([-3, -2, -1, 1, 2, 3], 2)
    variances, covariance = rng.integers(2, 13, 2) / 10, rng.choice([-4, -3, -2, 2, 3, 4]) / 10
    Sigma = np.array([[variances[0], covariance], [covariance, variances[1]]])
    mu, variance = float(x @ w), float(x @ Sigma @ x)
    if covariance**2 > 0.8 * variances.prod() or not 1 <= abs(mu) <= 4 or variance < 1.5:
        return None
    divisor = sqrt(1 + pi * variance / 8)
    far_score = mu / sqrt(pi * variance / 8)
    p, limit = sigmoid(mu / divisor), sigmoid(far_score)
    if not -1.5 < far_score < 2:  # the sigmoid would magnify the rounding of the score
        return None

    def picture(ax: Axes) -> None:
        """As r grows, the MAP alone becomes certain. The averaged probability approaches the
        dotted limit. The dot is the answer to part (b).
        """
        r = np.linspace(0, 6, 200)
        averaged = sigmoid(r * mu / np.sqrt(1 + pi * r**2 * variance / 8))
        ax.axhline(limit, **style.PROBE)
        ax.plot(r, sigmoid(r * mu), color=style.colour(1), ls=style.dashes(1), label="MAP alone")
        ax.plot(r, averaged, color=style.colour(0), label="averaged")
        ax.plot([1], [p], "o", color=style.INK)
        ax.legend(loc="lower right" if mu > 0 else "upper right", ncols=2)
        ax.set(xlabel="multiplier r", ylabel="probability of ω₂", xlim=(0, 6))

    statement = rf"""
        The model $P(\omega_2 \mid x, w) = s(x^\top w)$ has two features and no intercept. The
        Laplace posterior of its weights has this mean and covariance matrix:

        $$\hat w = {tex(w)}, \qquad \Sigma = {tex(Sigma)}.$$

        We want a prediction at the new point $x = {tex(x)}$."""
    cross_term = 2 * x.prod() * covariance
    first = Part(
        "score",
        r"Give a list: the posterior mean of the score $x^\top w$, and then its variance.",
        Exercise(
            [mu, variance],
            "The mean is the score of the MAP estimate, and the variance is xᵀΣx.",
            {
                "The weights are correlated. Use all of Σ, not only its diagonal.": (
                    [mu, variance - cross_term]
                ),
                "The covariance appears twice in Σ, so it counts twice.": (
                    [mu, variance - cross_term / 2]
                ),
                "The second number is the standard deviation. Give the variance.": (
                    [mu, sqrt(variance)]
                ),
                "Σ is already the covariance. Do not invert it.": (
                    [mu, x @ np.linalg.solve(Sigma, x)]
                ),
            },
        ),
        rf"""
        The mean is the score that the MAP estimate gives:

        $$\mu = x^\top \hat w = {factor(x[0])} \times {factor(w[0])}
        + {factor(x[1])} \times {factor(w[1])} = {tex(mu)}.$$

        The variance is $\sigma^2 = x^\top \Sigma\,x
        = x_1^2\,\Sigma_{{11}} + 2 x_1 x_2\,\Sigma_{{12}} + x_2^2\,\Sigma_{{22}}$. With our numbers,

        $$\sigma^2 = {x[0] ** 2} \times {tex(variances[0])}
        + 2 \times {factor(x.prod())} \times {factor(covariance)}
        + {x[1] ** 2} \times {tex(variances[1])} = {tex(variance)}.$$""",
    )
    second = Part(
        "predictive",
        r"What is the predictive probability of $\omega_2$ at $x$, by the probit approximation?",
        Exercise(
            p,
            "Divide the mean of the score by √(1 + πσ²/8), and then apply the sigmoid.",
            {
                "That is the MAP alone, which ignores the variance of the score.": sigmoid(mu),
                "Take the square root of 1 + πσ²/8.": sigmoid(mu / divisor**2),
                "The formula has the variance σ² in it, not the standard deviation σ.": (
                    sigmoid(mu / sqrt(1 + pi * sqrt(variance) / 8))
                ),
                "Those are the log odds. Apply the sigmoid.": mu / divisor,
            },
        ),
        rf"""
        The probit approximation divides the mean score by

        $$\sqrt{{1 + \pi\sigma^2/8}} = \sqrt{{1 + \pi \times {tex(variance)}/8}}
        = {tex(divisor)}.$$

        The score becomes ${frac(mu, divisor)} = {tex(mu / divisor)}$, and its sigmoid is

        $$P(\omega_2 \mid x, D) \approx {frac(1, f"1 + e^{{{tex(-mu / divisor)}}}")} = {tex(p)}.$$

        The MAP alone gives $s({tex(mu)}) = {tex(sigmoid(mu))}$. Averaging has moved the probability
        towards ½, but not across it.""",
    )
    third = Part(
        "far_away",
        r"""
        Now move the point to $rx$, and let the positive number $r$ grow without limit. What value
        does the probit approximation to the probability of $\omega_2$ approach?""",
        Exercise(
            limit,
            "Find the mean and the variance of the score at rx. Which terms matter for a large r?",
            {
                "That is the limit for the MAP alone. The score's variance grows with r too.": (
                    float(mu > 0)
                ),
                "The mean of the score grows too, as fast as its standard deviation.": 0.5,
                "You lost the factor π/8 under the square root.": sigmoid(mu / sqrt(variance)),
                "Those are the log odds. Apply the sigmoid.": far_score,
            },
        ),
        rf"""
        At $rx$ the score has the mean $r\mu$ and the variance $r^2\sigma^2$. When $r$ is large, the
        1 under the square root no longer matters, and $r$ cancels:

        $$\frac{{r\mu}}{{\sqrt{{1 + \pi r^2\sigma^2/8}}}} \longrightarrow
        \frac{{\mu}}{{\sqrt{{\pi\sigma^2/8}}}}
        = \frac{{{tex(mu)}}}{{\sqrt{{\pi \times {tex(variance)}/8}}}} = {tex(far_score)}.$$

        So the probability approaches ${frac(1, f"1 + e^{{{tex(-far_score)}}}")} = {tex(limit)}$.
        Distance alone does not make the model certain.""",
        picture=picture,
    )
    return Problem("Averaging over the weights", statement, [first, second, third])


def extra_feature(rng: Generator) -> Problem | None:
    alpha, single = float(rng.choice([0.05, 0.1, 0.2, 0.4])), int(rng.integers(3, 7))
    w_single, w_pair = rng.integers(3, 8) / 5, rng.integers([3, 2], [8, 6]) / 5
    w_pair[1] *= rng.choice([-1, 1])
    between = rng.choice([-1, 1])
    A = np.array([[single - 1, between], [between, rng.integers(2, 6)]])
    losses = rng.integers(45, 66) / 10 - np.array([0, rng.integers(3, 23) / 10])
    squares = np.array([w_single**2, w_pair @ w_pair])
    determinants = np.array([single, A[0, 0] * A[1, 1] - 1])
    E = losses + alpha * squares / 2
    occam = np.sqrt(alpha ** np.array([1, 2]) / determinants)
    log_evidence = -E + np.log(occam)
    ratio = exp(log_evidence[1] - log_evidence[0])
    # Model 2 contains model 1, so its E is lower, by about what its new weight is worth.
    worth = w_pair[1] ** 2 * determinants[1] / (2 * A[0, 0])
    if not 0.6 * worth < E[0] - E[1] < 2 * worth or log_evidence.min() <= -10:
        return None
    # A student takes four digits to part (c), and may have rounded the factors first.
    log_occam = np.log([occam, [float(tex(each)) for each in occam]])
    carried = (log_occam - E).round(3)
    if abs(np.diff(carried) - log(ratio)).max() > 4e-4:
        return None

    statement = rf"""
        Two logistic regressions, with no intercept, are fitted to the same labels $D$. Model 1 has
        one feature, and model 2 has a second feature as well. Every weight has the prior
        $N(0, 1/\alpha)$, independently, with $\alpha = {tex(alpha)}$. Below, $\hat w$ is the MAP
        estimate, $L$ is the negative log likelihood there, without the penalty, and $A$ is the
        precision of the Laplace posterior. Logarithms are natural.

        $$\text{{model 1: }} \hat w = {tex(w_single)}, \quad L = {tex(losses[0])},
        \quad A = {single}$$

        $$\text{{model 2: }} \hat w = {tex(w_pair)}, \quad L = {tex(losses[1])},
        \quad A = {tex(A)}$$"""
    first = Part(
        "occam_factors",
        """
        Give a list of the two Occam factors (not their logarithms), with that of model 1 first.
        Count the penalty as part of the fit, and not as part of the Occam factor.""",
        Exercise(
            occam.tolist(),
            "The logarithm of the Occam factor is the second term of the log evidence. It needs "
            "α, the number of weights, and the determinant of A.",
            {
                "Those compare variances. Take the square roots.": occam**2,
                "Those are upside down. An Occam factor is less than 1.": 1 / occam,
                "Model 2 has two weights, so its prior brings α², not α.": (
                    np.sqrt(alpha / determinants)
                ),
                "Those are the logarithms. Give the factors themselves.": np.log(occam),
            },
        ),
        rf"""
        With $k$ weights, the logarithm of the Occam factor is $-\frac12 \ln(|A| / \alpha^k)$, where
        $|A|$ is the determinant. So the factor itself is $\sqrt{{\alpha^k / |A|}}$. Model 1 has
        $k = 1$ and $|A| = {single}$. Model 2 has $k = 2$ and
        $|A| = {_determinant(A)} = {determinants[1]}$. The two factors are

        $$\sqrt{{{frac(alpha, single)}}} = {tex(occam[0])}, \qquad
        \sqrt{{{frac(f"{tex(alpha)}^2", determinants[1])}}} = {tex(occam[1])}.$$

        The model with the extra weight has the smaller factor.""",
    )
    second = Part(
        "log_evidences",
        r"Give a list of the Laplace estimates of $\ln p(D)$, with that of model 1 first.",
        Exercise(
            log_evidence.tolist(),
            "Find the penalised loss E at the MAP estimate. Add the log of the Occam factor to −E.",
            {
                "That is only the fit, −E. Add the logarithm of the Occam factor.": -E,
                "You left out the penalty. The fit is −E, not −L.": -losses + np.log(occam),
                "The logarithm of an Occam factor is negative, so it lowers the evidence.": (
                    -E - np.log(occam)
                ),
                "The log evidence begins with −E, not with +E.": E + np.log(occam),
            },
        ),
        rf"""
        First find the penalised losses, $E = L + \frac{{\alpha}}{{2}}\,\hat w^\top \hat w$:

        $$E_1 = {tex(losses[0])} + {tex(alpha / 2)} \times {tex(w_single)}^2 = {tex(E[0])},$$

        $$E_2 = {tex(losses[1])} + {tex(alpha / 2)} \times
        ({factor(w_pair[0])}^2 + {factor(w_pair[1])}^2) = {tex(E[1])}.$$

        The log evidence is $-E$, plus the logarithm of the Occam factor:

        $$\text{{model 1: }} {tex(-E[0])} + \ln {tex(occam[0])} = {tex(log_evidence[0])},$$

        $$\text{{model 2: }} {tex(-E[1])} + \ln {tex(occam[1])} = {tex(log_evidence[1])}.$$""",
        marks=2,
    )
    verdict = (
        "The evidence prefers model 2. Its better fit outweighs its smaller Occam factor."
        if ratio > 1
        else "The evidence prefers model 1. Model 2 fits better, but not by enough to make up for "
        "its smaller Occam factor."
    )
    third = Part(
        "evidence_ratio",
        "By these estimates, what is the evidence of model 2, divided by the evidence of model 1?",
        Exercise(
            ratio,
            "A ratio of two numbers is the exponential of the difference of their logarithms.",
            {
                "That is the difference of the logarithms. Take its exponential.": log(ratio),
                "That is model 1's evidence divided by model 2's.": 1 / ratio,
                "That is the ratio of the logarithms. Subtract them, and take the exponential.": (
                    log_evidence[1] / log_evidence[0]
                ),
                "That compares the best likelihoods alone. Use the evidence.": (
                    exp(losses[0] - losses[1])
                ),
            },
        ),
        rf"""
        Subtract the logarithms of part (b), and take the exponential:

        $$\exp({terms([log_evidence[1], -log_evidence[0]])}) = {tex(ratio)}.$$

        {verdict}""",
    )
    return Problem("Is another feature worth it?", statement, [first, second, third])


PROBLEMS = [skewed_posterior, error_bars, averaged_prediction, extra_feature]
