"""Problems on densities that are not Gaussian, Parzen windows and nearest neighbours."""

from itertools import combinations_with_replacement
from math import ceil, exp, factorial, log, pi, sqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style

_CLASSES = [r"$\omega_1$", r"$\omega_2$"]


def _poisson(count: int, mean: float) -> float:
    return float(mean) ** int(count) * exp(-mean) / factorial(count)


def _bell(u: Array) -> Array:
    return np.exp(-(u**2) / 2) / sqrt(2 * pi)


def triangle_in_box(rng: Generator) -> Problem | None:
    scale, width = int(rng.choice([2, 4, 5])), int(rng.choice([8, 10, 12, 15, 16, 20]))
    prior = rng.choice([0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75])
    peak, level = prior / scale, (1 - prior) / width
    ratio = level / peak
    if width < 2 * scale + 2 or not 0.15 < ratio < 0.85:
        return None
    centre = int(rng.integers(scale + 1, width - scale))
    left, right, reach = centre - scale, centre + scale, scale * (1 - ratio)
    x = centre + int(rng.choice([-1, 1]) * rng.integers(1, scale))
    density = (1 - abs(x - centre) / scale) / scale
    posterior = prior * density / (prior * density + level)
    rectangle, corners = 2 * reach * level, scale * ratio * level

    def ends(relative_height: float) -> list[float]:
        return [centre + side * scale * (1 - relative_height) for side in (-1, 1)]

    low, high = ends(ratio)

    def picture(ax: Axes) -> None:
        """The Bayes error is the hatched area. The thresholds cut it into three simple shapes."""
        ax.fill([left, low, high, right], [0, level, level, 0], fc="none", ec="0.4", hatch="///")
        ax.vlines([low, high], 0, level, style.INK)
        curves = [
            ([left, centre, right], [0, peak, 0]),
            ([0, 0, width, width], [0, level, level, 0]),
        ]
        for k, curve in enumerate(curves):
            ax.plot(*curve, color=style.colour(k), linestyle=style.dashes(k))
        ax.text(centre, 1.03 * peak, "ω₁", ha="center", color=style.dark(0))
        beside = 0 if centre > width / 2 else 0.95 * width
        ax.text(beside, level + 0.04 * peak, "ω₂", color=style.dark(1))
        ax.set(xlabel="x", ylabel="weighted density", ylim=(0, 1.15 * peak))
        ax.locator_params(axis="x", integer=True)
        ax.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])

    statement = rf"""
        The density of $\omega_1$ is a symmetric triangle from {left} to {right}, with its peak at
        {centre}. The density of $\omega_2$ is uniform from 0 to {width}. The prior of $\omega_1$ is
        {prior:g}."""
    first = Part(
        "p_first",
        rf"Find the posterior $P(\omega_1 \mid x)$ at $x = {x}$.",
        Exercise(
            posterior,
            "Each density has area 1, which fixes its height. Then use Bayes' rule.",
            {
                "You left out the priors.": density / (density + 1 / width),
                "That is the weighted density. Divide it by the evidence.": prior * density,
                "The triangle's area is 1, not its height. Find the height from its base.": (
                    prior * density * scale / (prior * density * scale + level)
                ),
                "That is the posterior of ω₂.": 1 - posterior,
            },
        ),
        rf"""
        The triangle has the centre $c = {centre}$ and the scale $s = {scale}$. Its density is
        $(1 - |x - c|/s)/s$, which here is $(1 - {abs(x - centre)}/{scale})/{scale}
        = {tex(density)}$. The uniform density is $1/{width}$. Multiply each by its prior:

        $${tex(prior)} \times {tex(density)} = {tex(prior * density)}, \qquad
        {frac(1 - prior, width)} = {tex(level)}.$$

        The posterior of $\omega_1$ is its share of the sum:

        $$P(\omega_1 \mid x) = {frac(prior * density, terms([prior * density, level]))}
        = {tex(posterior)}.$$""",
    )
    second = Part(
        "thresholds",
        r"""
        The Bayes rule decides $\omega_1$ between two thresholds. Give a list of them, with the
        lower one first.""",
        Exercise(
            [low, high],
            "Find where each side of the weighted triangle crosses the top of the weighted box.",
            {
                "You left out the priors.": ends(scale / width),
                "Those are the ends of the triangle. Near them, the box is higher.": [left, right],
                "Give the lower threshold first.": [high, low],
            },
        ),
        rf"""
        The weighted triangle has the height ${tex(prior)}/{scale} = {tex(peak)}$, and the weighted
        box has the height ${tex(level)}$. They are equal at a distance $d$ from the centre, where

        $${tex(peak)} \left(1 - {frac("d", scale)}\right) = {tex(level)}.$$

        Solve this for $d$:

        $$d = {scale} \left(1 - {frac(level, peak)}\right) = {tex(reach)}.$$

        The thresholds are ${centre} - {tex(reach)} = {tex(low)}$ and
        ${centre} + {tex(reach)} = {tex(high)}$.""",
    )
    third = Part(
        "error",
        "What is the Bayes error, as a fraction of 1?",
        Exercise(
            rectangle + corners,
            "Sketch both weighted densities. Cut the area under the lower one into simple shapes.",
            {
                "That counts only the mistakes on ω₂. Add the two corners of the triangle.": (
                    rectangle
                ),
                "The triangle has a misclassified corner on each side. Count both.": (
                    rectangle + corners / 2
                ),
                "The two corners are triangles, so each area is half of base times height.": (
                    rectangle + 2 * corners
                ),
            },
        ),
        rf"""
        The error is the area under the lower weighted density. Between the thresholds, the box is
        lower. The area under it is a rectangle of width $2d$:

        $$2 \times {tex(reach)} \times {tex(level)} = {tex(rectangle)}.$$

        Outside the thresholds, the triangle is lower. Each of its two corners has the base
        $s - d = {tex(scale - reach)}$, and is as high as the box. Together they have the area

        $$2 \times \frac{{1}}{{2}} \times {tex(scale - reach)} \times {tex(level)}
        = {tex(corners)}.$$

        So $P_e = {terms([rectangle, corners])} = {tex(rectangle + corners)}$.""",
        marks=2,
        picture=picture,
    )
    return Problem("A triangle inside a box", statement, [first, second, third])


def counting_links(rng: Generator) -> Problem | None:
    low = rng.choice([0.5, 0.6, 0.8, 1, 1.2, 1.4, 1.5, 1.6, 1.8, 2, 2.5])
    high, prior = int(rng.integers(ceil(low) + 1, 7)), rng.choice([0.3, 0.4, 0.6, 0.7, 0.75, 0.8])
    log_odds, slope = log(prior / (1 - prior)), log(high / low)
    threshold = (high - low + log_odds) / slope
    least = ceil(threshold)
    if not 2 <= least <= 5 or abs(threshold - round(threshold)) < 0.05:
        return None
    below = np.array([[_poisson(x, mean) for x in range(least)] for mean in (low, high)])
    false_alarm, miss = 1 - below[0].sum(), below[1].sum()
    error = prior * false_alarm + (1 - prior) * miss
    if error < 0.12:  # the false alarms are 1 minus a rounded sum, which loses digits
        return None
    share, heavy = rng.choice([0.1, 0.2, 0.3, 0.4]), high + int(rng.integers(3, 8))

    statement = rf"""
        The number of links in an email follows a Poisson distribution. Its mean is {low:g} for
        honest mail ($\omega_1$), and {high} for spam ($\omega_2$). Of all emails,
        {100 * prior:g} % are honest."""
    first = Part(
        "least_links",
        "What is the smallest number of links for which the Bayes rule decides spam?",
        Exercise(
            least,
            "Take the logarithm of each prior times its Poisson probability, and solve for x.",
            {
                "At that count, honest mail is still more probable. Check the priors' term, and "
                "round the threshold up.": least - 1,
                "The rule already decides spam at a smaller count. Check the priors' term.": (
                    least + 1
                ),
            },
        ),
        rf"""
        Take the logarithm of each product $P(\omega_i)\,m_i^x e^{{-m_i}}/x!$. The factorials
        cancel, and we decide spam if

        $$x \ln\frac{{m_2}}{{m_1}} > m_2 - m_1 + \ln\frac{{P(\omega_1)}}{{P(\omega_2)}}.$$

        Here $\ln({high}/{tex(low)}) = {tex(slope)}$, and
        $\ln({tex(prior)}/{tex(1 - prior)}) = {tex(log_odds)}$. So we decide spam if

        $$x > {frac(terms([high, -low, log_odds]), slope)} = {tex(threshold)}.$$

        A count is a whole number, so the smallest is ${least}$.""",
    )
    rows = [[name, *row, row.sum()] for name, row in zip(["honest", "spam"], below, strict=True)]
    second = Part(
        "error",
        "What is the Bayes error, as a fraction of 1?",
        Exercise(
            error,
            "Find each class's probability of a count on the wrong side, and use the priors.",
            {
                "Weight each class's mistakes by its prior.": false_alarm + miss,
                "That counts only the missed spam. Add the false alarms.": (1 - prior) * miss,
                "That counts only the false alarms. Add the missed spam.": prior * false_alarm,
                "That is the probability of a right decision.": 1 - error,
            },
        ),
        rf"""
        The rule decides honest for the counts below {least}. The table gives their probabilities
        $m_i^x e^{{-m_i}}/x!$ in each class.

        {table(["links", *range(least), "sum"], rows)}

        Spam is misclassified at these counts, with probability ${tex(miss)}$. Honest mail is
        misclassified at all the other counts, with probability
        $1 - {tex(below[0].sum())} = {tex(false_alarm)}$. Weight each by its prior:

        $$P_e = {tex(prior)} \times {tex(false_alarm)} + {tex(1 - prior)} \times {tex(miss)}
        = {tex(error)}.$$""",
        marks=2,
    )

    def mixed(x: int, weight: float = share) -> float:
        return (1 - weight) * _poisson(x, high) + weight * _poisson(x, heavy)

    def posterior(x: int, likelihood: float, honest: float = prior) -> float:
        spam = (1 - honest) * likelihood
        return spam / (honest * _poisson(x, low) + spam)

    third = Part(
        "p_spam",
        f"""
        Later, {100 * share:g} % of the spam is of a new kind, whose links are Poisson with mean
        {heavy}. The other spam, the honest mail and the priors are as before. Write a function
        `p_spam(x)`. It takes one whole number of links, and returns the posterior of spam.""",
        Exercise(
            lambda x: posterior(x, mixed(x)),
            "The likelihood of spam is now a mixture: a weighted sum of two Poisson probabilities.",
            {
                "Mix the two probabilities. A mixture is not one Poisson with the average mean.": (
                    lambda x: posterior(x, _poisson(x, high + share * (heavy - high)))
                ),
                "Weight each kind of spam by its share of the spam.": (
                    lambda x: posterior(x, 2 * mixed(x, 0.5))
                ),
                "The two weights of the mixture are swapped.": (
                    lambda x: posterior(x, mixed(x, 1 - share))
                ),
                "You left out the priors.": lambda x: posterior(x, mixed(x), 0.5),
            },
            random=lambda rng: (int(rng.integers(0, 9)),),
        ),
        rf"""
        Spam is now a mixture of two groups, with the weights ${tex(1 - share)}$ and ${tex(share)}$.
        Its likelihood is the weighted sum of their Poisson probabilities. We then use Bayes' rule
        as usual. Every term has the factor $1/x!$, which cancels, so the code leaves it out.

        ```python
        def p_spam(x):
            old, new = {high:.1f}**x * np.exp(-{high}), {heavy:.1f}**x * np.exp(-{heavy})
            spam = {1 - prior:g} * ({1 - share:g} * old + {share:g} * new)
            honest = {prior:g} * {low:.1f}**x * np.exp(-{low:g})
            return spam / (honest + spam)
        ```""",
        marks=2,
    )
    return Problem("Links in an email", statement, [first, second, third])


def two_windows(rng: Generator) -> Problem | None:
    x, sizes = int(rng.integers(7, 16)), rng.permutation([3, 4])
    offsets = [np.arange(-5, 3), np.arange(-2, 6)]
    points = [x + np.sort(rng.choice(offsets[k], sizes[k], replace=False)) for k in range(2)]
    width, h = int(rng.choice([3, 5, 7])), float(rng.choice([2, 2.5, 4]))
    priors = rng.permutation([(small := rng.choice([0.2, 0.25, 0.3, 0.4])), 1 - small])
    sigma = int(rng.integers(2, 7))

    def within(reach: float) -> Array:
        return np.array([np.sum(np.abs(own - x) <= reach) for own in points])

    counts = within(width / 2)
    if not counts.all():
        return None
    box = counts / (sizes * width)
    bumps = [_bell((x - own) / h) for own in points]
    sums = np.array([own.sum() for own in bumps])
    densities = sums / (sizes * h)
    weighted = priors * densities
    true_peak, peak = 1 / (sigma * sqrt(2 * pi)), 1 / sqrt(2 * pi * (sigma**2 + h**2))

    def share(pair: Array) -> float:
        return float(pair[1] / pair.sum())

    rows = [[_CLASSES[k], ", ".join(map(str, points[k])), priors[k]] for k in range(2)]
    statement = f"""
        Two classes have the following training points, with one feature. Their priors are known,
        and are not estimated from the training set. We want to classify $x = {x}$.

        {table(["class", "points", "prior"], rows)}
        """
    first = Part(
        "box_estimates",
        rf"""
        Estimate both densities at $x$, with a box window of total width {width} that is centred on
        $x$. Give the list $[\hat p(x \mid \omega_1), \hat p(x \mid \omega_2)]$.""",
        Exercise(
            box,
            "For each class, count its points in the window, and use k/(nV).",
            {
                "Those are the fractions of points in the window. Divide by its width.": (
                    counts / sizes
                ),
                "For a class's density, n counts only the points of that class.": (
                    counts / (sizes.sum() * width)
                ),
                "Divide by the whole width of the window, not by half of it.": 2 * box,
                "Those are weighted densities. Leave out the priors here.": priors * box,
            },
        ),
        rf"""
        The window runs from ${tex(x - width / 2)}$ to ${tex(x + width / 2)}$, so $V = {width}$. It
        holds {counts[0]} of the {sizes[0]} points of $\omega_1$, and {counts[1]} of the {sizes[1]}
        points of $\omega_2$. Each estimate is $k/(nV)$, with that class's own $k$ and $n$:

        $$\hat p(x \mid \omega_1) = \frac{{{counts[0]}}}{{{sizes[0]} \times {width}}}
        = {tex(box[0])}, \qquad
        \hat p(x \mid \omega_2) = \frac{{{counts[1]}}}{{{sizes[1]} \times {width}}}
        = {tex(box[1])}.$$""",
    )
    kernels = [
        [_CLASSES[k], point, (x - point) / h, bump]
        for k in range(2)
        for point, bump in zip(points[k], bumps[k], strict=True)
    ]
    second = Part(
        "p_second",
        rf"""
        Now use a Gaussian kernel, whose standard deviation is the bandwidth $h = {h:g}$. What does
        the Parzen classifier give for $P(\omega_2 \mid x)$?""",
        Exercise(
            share(weighted),
            "Average the bumps of each class at x, multiply by the priors, and use Bayes' rule.",
            {
                "You left out the priors.": share(densities),
                "Divide each class's sum of bumps by its own number of points.": (
                    share(priors * sums)
                ),
                "That is the weighted density. Divide it by the evidence.": weighted[1],
                "That is the posterior of ω₁.": 1 - share(weighted),
            },
        ),
        rf"""
        For each point, find $u = (x - x_j)/h$ and $K(u) = e^{{-u^2/2}}/\sqrt{{2\pi}}$.

        {table(["class", "$x_j$", "$u$", "$K(u)$"], kernels)}

        Add the values of $K$ in each class, and divide by that class's $nh$:

        $$\hat p(x \mid \omega_1) = \frac{{{tex(sums[0])}}}{{{sizes[0]} \times {h:g}}}
        = {tex(densities[0])}, \qquad
        \hat p(x \mid \omega_2) = \frac{{{tex(sums[1])}}}{{{sizes[1]} \times {h:g}}}
        = {tex(densities[1])}.$$

        Multiply by the priors, which gives ${tex(priors[0])} \times {tex(densities[0])}
        = {tex(weighted[0])}$ and ${tex(priors[1])} \times {tex(densities[1])}
        = {tex(weighted[1])}$. By Bayes' rule,

        $$\hat P(\omega_2 \mid x) = {frac(weighted[1], terms(weighted))}
        = {tex(share(weighted))}.$$""",
        marks=2,
    )
    third = Part(
        "mean_estimate",
        f"""
        A third class is truly Gaussian, with standard deviation {sigma}. We estimate its density at
        its true mean, with the kernel and bandwidth of part (b). What is the average of this
        estimate, over very many training sets?""",
        Exercise(
            peak,
            "On average, the estimate is the density of a training point plus the kernel's noise.",
            {
                "That is the true density. The bumps make the estimate wider and lower.": true_peak,
                "Add the variances, not the standard deviations.": 1 / ((sigma + h) * sqrt(2 * pi)),
                "The kernel adds the variance h², not h.": 1 / sqrt(2 * pi * (sigma**2 + h)),
            },
        ),
        rf"""
        A value drawn from the estimate is a training point plus Gaussian noise with variance $h^2$.
        The variances add, so the average estimate is a Gaussian density with the variance
        ${sigma}^2 + {h:g}^2 = {tex(sigma**2 + h**2)}$. Its height at the mean is

        $$\frac{{1}}{{\sqrt{{2\pi \times {tex(sigma**2 + h**2)}}}}} = {tex(peak)}.$$

        The true density there is $1/({sigma}\sqrt{{2\pi}}) = {tex(true_peak)}$. The difference is
        the bias. More training points would not reduce it, but a smaller $h$ would.""",
    )
    return Problem("Two kinds of window", statement, [first, second, third])


def nearest_votes(rng: Generator) -> Problem | None:
    steps = list(combinations_with_replacement(range(5), 2))[1:]  # all of different lengths
    offsets = rng.permuted(rng.choice(steps, 8, replace=False), axis=1)
    offsets *= rng.choice([-1, 1], (8, 2))
    x, stretch = rng.integers(4, 8, 2), int(rng.integers(2, 5))
    labels = rng.permutation(np.arange(8) < rng.choice([3, 5])).astype(int)
    prior = rng.choice([0.1, 0.2, 0.25, 0.3, 0.7, 0.75, 0.8, 0.9])
    points, squared = x + offsets, (offsets**2).sum(axis=1)
    order, ks = squared.argsort(), np.array([1, 3, 5])
    votes = labels[order].cumsum()[ks - 1]
    sizes, inside = np.bincount(labels), np.array([5 - votes[2], votes[2]])
    stretched = offsets**2 @ [1, stretch**2]
    if not inside.all() or not np.diff(np.sort(stretched)[:4]).all():
        return None
    priors = np.array([1 - prior, prior])
    weighted = priors * inside / sizes
    posterior = weighted[1] / weighted.sum()
    nearest = stretched.argsort()[:3] + 1

    def picture(ax: Axes) -> None:
        """The three balls around the cross hold one, three and five of the numbered rows."""
        turn = np.linspace(0, 2 * pi, 100)
        for radius in np.sqrt(squared[order[ks - 1]]):
            ax.plot(x[0] + radius * np.cos(turn), x[1] + radius * np.sin(turn), color="0.7", lw=1)
        for k, name in enumerate(["ω₁", "ω₂"]):
            own = points[labels == k].T
            ax.plot(*own, style.marker(k), color=style.dark(k), ms=13, label=name)
        for row, (across, up) in enumerate(points, 1):
            ax.text(across, up, str(row), color="white", size=9, ha="center", va="center_baseline")
        ax.plot(*x, "x", color=style.INK, mew=2)
        ax.set(xlabel="x₁", ylabel="x₂", aspect="equal", xticks=x[0] + [-4, 0, 4])
        ax.set(xlim=x[0] + [-4.8, 4.8], ylim=x[1] + [-4.8, 4.8], yticks=x[1] + [-4, 0, 4])
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))

    classes = [_CLASSES[k] for k in labels]
    rows = [[i + 1, *points[i], classes[i]] for i in range(8)]
    statement = f"""
        We want to classify $x = {tex(x)}$ by its nearest neighbours, with the ordinary (Euclidean)
        distance. The training set has eight rows.

        {table(["row", "$x_1$", "$x_2$", "class"], rows)}
        """

    def distance(row: int, scale: int) -> str:
        across, up = offsets[row] * [1, scale]
        return f"${factor(across)}^2 + {factor(up)}^2 = {across**2 + up**2}$"

    def ranked(rows: Array, scale: int) -> str:
        cells = [[row + 1, distance(row, scale), classes[row]] for row in rows]
        return table(["row", "squared distance", "class"], cells)

    first = Part(
        "shares",
        r"""
        What does k-NN estimate for $P(\omega_2 \mid x)$ with $k = 1$, $k = 3$ and $k = 5$? Give a
        list of the three estimates, in that order.""",
        Exercise(
            votes / ks,
            "Sort the rows by their squared distance from x, and count the votes of the first k.",
            {
                "Those are the estimates for ω₁.": 1 - votes / ks,
                "Those are the numbers of votes. Divide each by its k.": votes,
                "Divide the votes by k, not by the size of the training set.": votes / 8,
            },
        ),
        rf"""
        Subtract $x$ from each point, and add the squares of the two differences. Squared distances
        have the same order as distances, so we need no square roots. From nearest to farthest:

        {ranked(order, 1)}

        The estimate is the fraction of the first $k$ rows that belong to $\omega_2$:

        $${frac(votes[0], 1)} = {votes[0]}, \qquad {frac(votes[1], 3)} = {tex(votes[1] / 3)},
        \qquad {frac(votes[2], 5)} = {tex(votes[2] / 5)}.$$""",
        marks=2,
        picture=picture,
    )
    second = Part(
        "p_in_use",
        rf"""
        In real use the prior of $\omega_2$ is {prior:g}, unlike its share of the training set.
        Estimate both likelihoods from the one ball that holds the five nearest rows, and use the
        real priors. What is the estimate of $P(\omega_2 \mid x)$ now?""",
        Exercise(
            posterior,
            "A class's likelihood is its count in the ball, divided by its size and by the volume.",
            {
                "That is the plain vote, which uses the training set's priors.": votes[2] / 5,
                "Divide each class's votes by its number of training rows.": (
                    prior * inside[1] / (priors @ inside)
                ),
                "That compares the likelihoods alone. Weight them by the real priors.": (
                    inside[1] / sizes[1] / (inside / sizes).sum()
                ),
            },
        ),
        rf"""
        The ball holds {inside[0]} of the {sizes[0]} rows of $\omega_1$, and {inside[1]} of the
        {sizes[1]} rows of $\omega_2$. Each likelihood is estimated by $k_i/(n_i V)$. The volume $V$
        is the same for both, and cancels in Bayes' rule. So multiply $k_i/n_i$ by the real prior:

        $${frac(inside[0], sizes[0])} \times {tex(priors[0])} = {tex(weighted[0])}, \qquad
        {frac(inside[1], sizes[1])} \times {tex(prior)} = {tex(weighted[1])}.$$

        The posterior of $\omega_2$ is its share of the sum:

        $$\hat P(\omega_2 \mid x) = {frac(weighted[1], terms(weighted))} = {tex(posterior)}.$$""",
    )
    third = Part(
        "nearest_rows",
        f"""
        We change the unit of $x_2$, so that all its values are multiplied by {stretch}, in the
        training set and in the point to classify. Which three rows are nearest now? Give a list of
        their numbers in the table, with the nearest first.""",
        Exercise(
            nearest.tolist(),
            "Multiply each difference in x₂ by the factor before you square it, and sort again.",
            {
                "Those were the nearest in the old units. The distances have changed.": (
                    order[:3] + 1
                ),
                "Number the rows from 1, as the table does.": nearest - 1,
                "Give the nearest row first.": nearest[::-1],
            },
        ),
        f"""
        Each difference in $x_2$ is now {stretch} times as large, and the differences in $x_1$ stay
        as they were. We sort the rows again.

        {ranked(stretched.argsort(), stretch)}

        The three nearest rows are now ${tex(nearest)}$. Before, they were ${tex(order[:3] + 1)}$.
        Because the units matter, we standardise the features before we use k-NN.""",
    )
    return Problem("Votes of the neighbours", statement, [first, second, third])


PROBLEMS = [triangle_in_box, counting_links, two_windows, nearest_votes]
