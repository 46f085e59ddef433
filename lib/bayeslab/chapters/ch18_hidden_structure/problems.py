"""Problems on the two steps of EM, on k-means and on principal components."""

from math import hypot, pi, sqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style


def one_e_step(rng: Generator) -> Problem | None:
    low, weight = int(rng.integers(10, 31)), int(rng.choice([2, 3, 4, 6, 7, 8])) / 10
    means, sds = np.array([low, low + rng.integers(4, 10)]), rng.choice([2, 3, 4, 5], 2, False)
    weights, x = np.array([weight, 1 - weight]), int(rng.integers(low + 1, means[1]))

    def weighted(values: Array | float, weights: Array = weights, sds: Array = sds) -> Array:
        z = (np.asarray(values)[..., None] - means) / sds
        return weights * np.exp(-(z**2) / 2) / (sds * sqrt(2 * pi))

    def log_likelihood(times: Array) -> float:
        return float(np.log(weighted(times).sum(axis=1)).sum())

    both, equal = weighted(x), weighted(x, np.ones(2))
    total, unscaled = both.sum(), both * sds
    if both.min() < 0.05 * total:
        return None

    def picture(ax: Axes) -> None:
        """At the dotted line, each component's responsibility is its share of the total height."""
        times = np.linspace(low - 12, means[1] + 12, 300)
        for j, heights in enumerate(weighted(times).T):
            look = {"color": style.colour(j), "linestyle": style.dashes(j)}
            ax.plot(times, heights, label=f"component {j + 1}", **look)
        ax.axvline(x, **style.PROBE)
        ax.set(xlabel="minutes", ylabel="weighted density", ylim=(0, 1.4 * weighted(means).max()))
        ax.legend(loc="upper right")

    statement = rf"""
        The time of a bus journey, in minutes, is modelled by a mixture of two Gaussians.
        Component 1 is $N({means[0]}, {sds[0] ** 2})$, with weight {weight:g}. Component 2 is
        $N({means[1]}, {sds[1] ** 2})$, with weight {1 - weight:g}. The second number in
        $N$ is the variance. One journey takes {x} minutes."""

    def line(j: int) -> str:
        front = frac(weights[j], rf"{sds[j]} \sqrt{{2\pi}}")
        exponent = frac(f"({x} - {means[j]})^2", 2 * sds[j] ** 2)
        name = rf"\pi_{j + 1}\,p_{j + 1}(x)"
        return rf"$${name} = {front} \exp\left(-{exponent}\right) = {tex(both[j])}.$$"

    first = Part(
        "density",
        "What is the density $p(x)$ of the mixture at this time?",
        Exercise(
            total,
            "Multiply each component's density by its weight, and add the two.",
            {
                "You left out the weights.": equal.sum(),
                "You left out the factor 1/√(2π).": total * sqrt(2 * pi),
                "The second number is the variance, so σ is its square root.": (
                    weighted(x, sds=sds**2).sum()
                ),
            },
        ),
        f"""
        The standard deviations are {sds[0]} and {sds[1]}. Multiply each density by its weight:

        {line(0)}

        {line(1)}

        The mixture's density is their sum, $p(x) = {terms(both)} = {tex(total)}$.""",
    )
    second = Part(
        "gamma",
        "What is the responsibility of component 2 for this journey?",
        Exercise(
            both[1] / total,
            "A responsibility is a posterior. Use Bayes' rule, with the weights as priors.",
            {
                "That is the responsibility of component 1.": both[0] / total,
                "You left out the weights.": equal[1] / equal.sum(),
                "The factors 1/σ do not cancel, because the variances differ.": (
                    unscaled[1] / unscaled.sum()
                ),
            },
        ),
        rf"""
        By Bayes' rule, it is the second component's share of the sum in part (a):

        $$\gamma_2 = {frac(both[1], total)} = {tex(both[1] / total)}.$$

        In the next M step, this fraction of the journey counts towards component 2.""",
        picture=picture,
    )
    third = Part(
        "log_likelihood",
        """
        Write `log_likelihood(times)` for this mixture. It takes a one-dimensional numpy array of
        journey times, and returns their log likelihood as one number. Use natural logarithms.""",
        Exercise(
            log_likelihood,
            "Find the mixture's density at each time, take its logarithm, and add these up.",
            {
                "Add the weighted densities before you take the logarithm.": (
                    lambda times: np.log(weighted(times)).sum()
                ),
                "Add the logarithms. Do not average them.": (
                    lambda times: log_likelihood(times) / len(times)
                ),
                "Use the sum of the weighted densities, not the larger one.": (
                    lambda times: np.log(weighted(times).max(axis=1)).sum()
                ),
            },
            random=lambda rng: (rng.uniform(low - 2, means[1] + 2, 4).round(1),),
        ),
        rf"""
        The log likelihood is $L = \sum_i \ln \sum_j \pi_j\,p_j(x_i)$. The sum over the components
        is inside the logarithm, and the sum over the journeys is outside it.

        ```python
        def log_likelihood(times):
            weights = np.array([{weight:g}, {1 - weight:g}])
            means, sds = np.array({means.tolist()}), np.array({sds.tolist()})
            z = (times[:, None] - means) / sds
            densities = np.exp(-(z**2) / 2) / (sds * np.sqrt(2 * np.pi))
            return np.log(densities @ weights).sum()
        ```""",
    )
    return Problem("An E step", statement, [first, second, third])


def one_m_step(rng: Generator) -> Problem | None:
    x = np.sort(rng.choice(np.arange(1, 13), 4, replace=False))
    gamma = np.sort(rng.choice(np.arange(1, 10), 4, replace=False))[::-1] / 10
    own = 1 - gamma
    size, moment = own.sum(), own @ x
    mean = moment / size
    squares = (x - mean) ** 2
    variance = own @ squares / size
    if not (own > 0.5).any() or size < 1.3:
        return None

    def products(values: list[str]) -> str:
        return " + ".join(rf"{tex(g)} \times {v}" for g, v in zip(own, values, strict=True))

    statement = (
        "EM is fitting a mixture of two Gaussians to four points. The table gives the "
        "responsibilities of component 1 after an E step. Do the M step for **component 2**.\n\n"
        + table(["point", *x], [["responsibility of component 1", *gamma]])
    )
    first = Part(
        "weight",
        "What is the new weight of component 2?",
        Exercise(
            size / 4,
            "Find the responsibilities of component 2, add them up, and divide by n.",
            {
                "That is the weight of component 1.": 1 - size / 4,
                "That is the number of points that it owns. Divide by n.": size,
            },
        ),
        rf"""
        Each point's two responsibilities add up to 1, so those of component 2 are ${tex(own)}$.
        It owns $n_2 = {terms(own)} = {tex(size)}$ points. Its weight is its share of all four:

        $$\pi_2 = {frac(size, 4)} = {tex(size / 4)}.$$""",
    )
    second = Part(
        "mean",
        "What is its new mean?",
        Exercise(
            mean,
            "Average the points, counting each one by its responsibility.",
            {
                "That is the mean of component 1.": gamma @ x / gamma.sum(),
                "Divide by the sum of the responsibilities, not by n.": moment / 4,
                "That uses hard labels. In EM, every point counts partly.": x[own > 0.5].mean(),
            },
        ),
        rf"""
        Multiply each point by its responsibility, and add:

        $${products([tex(each) for each in x])} = {tex(moment)}.$$

        Then divide by $n_2$, which gives $\mu_2 = {frac(moment, size)} = {tex(mean)}$.""",
    )
    third = Part(
        "variance",
        "What is its new variance? Use the maximum-likelihood estimate, as EM does.",
        Exercise(
            variance,
            "Average the squared distances from the new mean, counting each by its responsibility.",
            {
                "Divide by the sum of the responsibilities, not by n.": variance * size / 4,
                "That is the standard deviation. Give the variance.": sqrt(variance),
                "Count each squared distance by its responsibility.": squares.mean(),
            },
        ),
        rf"""
        The squared distances of the points from the new mean are ${tex(squares)}$. Multiply each
        by its responsibility, and add:

        $${products([tex(each) for each in squares])} = {tex(variance * size)}.$$

        Dividing by $n_2$ gives $\sigma_2^2 = {frac(variance * size, size)} = {tex(variance)}$.""",
    )
    return Problem("An M step", statement, [first, second, third])


def two_means(rng: Generator) -> Problem | None:
    x = np.sort(rng.choice(np.arange(1, 25), 6, replace=False))
    history, sizes = [x[np.sort(rng.choice(6, 2, replace=False))].astype(float)], [0]
    while True:
        boundary = history[-1].mean()
        if np.abs(x - boundary).min() < 0.1:
            return None
        size = int((x < boundary).sum())
        if size == sizes[-1]:
            break
        sizes.append(size)
        history.append(np.array([x[:size].mean(), x[size:].mean()]))
    if len(history) < 3:
        return None
    start, once, final = history[0], history[1], history[-1]
    deviations = x - np.repeat(final, [size, 6 - size])
    total = float(deviations @ deviations)

    def listed(values: Array) -> str:
        return ", ".join(map(tex, values))

    def rounds(first: int, last: int) -> str:
        rows = [
            [history[i].mean(), listed(x[:n]), listed(x[n:]), history[i + 1]]
            for i, n in list(enumerate(sizes[1:]))[first:last]
        ]
        return table(["boundary", "first cluster", "second cluster", "new means"], rows)

    statement = f"""
        Run k-means with two clusters on the points {listed(x)}. Start with the means
        {tex(start[0])} and {tex(start[1])}. One iteration gives each point to its nearest mean,
        and then moves both means."""
    first = Part(
        "after_one",
        "Find the two means after one iteration. Give a list, with the smaller one first.",
        Exercise(
            once,
            "Split the points halfway between the starting means, and average each side.",
            {
                "Give the smaller mean first.": once[::-1],
                "Those are the sums. Divide each by the size of its own cluster.": (
                    once * [sizes[1], 6 - sizes[1]]
                ),
            },
        ),
        "With one feature, the boundary between the clusters is halfway between the means. "
        f"Each new mean is the average of its cluster.\n\n{rounds(0, 1)}",
    )
    second = Part(
        "at_the_end",
        "Continue until no point changes its cluster. Give the final means in the same way.",
        Exercise(
            final,
            "Find the new boundary, and see whether any point is now on its other side.",
            {
                "Those are the means after one iteration. A point still changes its cluster.": once,
                "Give the smaller mean first.": final[::-1],
            },
        ),
        f"Repeat the two steps, starting from the means of part (a).\n\n{rounds(1, len(sizes))}\n\n"
        f"The next boundary is ${tex(boundary)}$. It gives the same clusters, so k-means stops.",
    )
    third = Part(
        "sum_of_squares",
        "What is the final sum of the squared distances from the points to their own means?",
        Exercise(
            total,
            "Subtract from each point the mean of its own cluster, square, and add.",
            {
                "That is the average. Give the sum.": total / 6,
                "Square each distance before you add.": np.abs(deviations).sum(),
                "Use each cluster's own mean, not the mean of all the points.": 6 * x.var(),
            },
        ),
        f"""
        The points' deviations from their own means are ${tex(deviations)}$. Add their squares:

        $${terms(deviations**2)} = {tex(total)}.$$""",
    )
    return Problem("Two means", statement, [first, second, third])


def first_component(rng: Generator) -> Problem:
    a, b = [(1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2)][rng.integers(6)]
    along = np.array([a, b * rng.choice([-1, 1])])
    small, stretch = int(rng.integers(1, 8)), int(rng.integers(1, 4))
    cov = small * np.eye(2, dtype=int) + stretch * np.outer(along, along)
    trace, length = int(np.trace(cov)), hypot(a, b)
    large, v, mean = trace - small, along / length, rng.integers(1, 10, 2)
    determinant, across = small * large, np.array([b, -a * np.sign(along[1])]) / length

    def rebuild(x: Array) -> Array:
        return mean + (x - mean) @ v * v

    statement = rf"""
        Data with two features have the mean $\mu = {tex(mean)}$ and the covariance matrix

        $$\Sigma = {tex(cov)}.$$

        We keep only their first principal component. The eigenvalues of a 2 × 2 matrix add up to
        the sum of its diagonal, and their product is its determinant."""
    first = Part(
        "share",
        "What share of the total variance is kept? Give a fraction between 0 and 1.",
        Exercise(
            large / trace,
            "Find both eigenvalues, and divide the larger by their sum.",
            {
                "That is the share that is lost.": small / trace,
                "That is the share of one feature. Use the larger eigenvalue.": cov.max() / trace,
                "The eigenvalues are already variances. Do not take their square roots.": (
                    sqrt(large) / (sqrt(large) + sqrt(small))
                ),
            },
        ),
        rf"""
        The sum of the eigenvalues is ${cov[0, 0]} + {cov[1, 1]} = {trace}$. Their product is
        ${cov[0, 0]} \times {cov[1, 1]} - {factor(cov[0, 1])}^2 = {determinant}$. So they are the
        roots of $\lambda^2 - {trace}\lambda + {determinant}$, which are {large} and {small}. The
        share that is kept is

        $$\frac{{\lambda_1}}{{\lambda_1 + \lambda_2}} = {frac(large, trace)}
        = {tex(large / trace)}.$$""",
    )
    second = Part(
        "direction",
        "Give the first principal component, as a list of two numbers. It must be a unit vector "
        "whose first entry is positive.",
        Exercise(
            v,
            "Solve Σv = λv for the larger eigenvalue, and divide v by its length.",
            {
                "That is the second component. Use the larger eigenvalue.": across,
                "The direction is right. Divide it by its length.": along.astype(float),
                "That is the same axis. Make the first entry positive.": -v,
            },
        ),
        rf"""
        Write the eigenvector as $(s, t)$. The first row of $\Sigma v = {large}\,v$ says that
        ${terms(cov[0], ["s", "t"])}$ equals ${large}s$. One solution is ${tex(along)}$, whose
        length is $\sqrt{{{a * a + b * b}}} = {tex(length)}$. Dividing by this length gives
        $v_1 = {tex(v)}$.""",
    )
    third = Part(
        "rebuild",
        """
        Write `rebuild(x)` for these data. It takes one point, as a numpy array of shape (2,), and
        returns the point that is rebuilt from the first principal component, with the same shape.
        Do not round the numbers in your function.""",
        Exercise(
            rebuild,
            "Project x − μ on the unit vector, and go that far along it from the mean.",
            {
                "Add the mean back at the end.": lambda x: rebuild(x) - mean,
                "Subtract the mean before you project.": lambda x: mean + x @ v * v,
                "The direction must have length 1.": lambda x: mean + (x - mean) @ along * along,
            },
            random=lambda rng: (mean + rng.uniform(-6, 6, 2).round(1),),
        ),
        rf"""
        The projection is $z = v_1^\top(x - \mu)$, and the rebuilt point is $\mu + z\,v_1$. It is
        the point nearest to $x$ on the line that runs through the mean along $v_1$.

        ```python
        def rebuild(x):
            mean = np.array({mean.tolist()})
            v = np.array({along.tolist()}) / np.sqrt({a * a + b * b})
            z = v @ (x - mean)
            return mean + z * v
        ```""",
    )
    return Problem("The first principal component", statement, [first, second, third])


PROBLEMS = [one_e_step, one_m_step, two_means, first_component]
