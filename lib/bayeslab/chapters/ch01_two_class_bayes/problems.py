"""Problems on Bayes' rule and the thresholds of two Gaussians."""

from math import exp, log, pi, sqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots.plain import plot
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian


def positive_test(rng: Generator) -> Problem:
    percentages = [[1, 2, 3, 4, 5, 8, 10, 15], [70, 75, 80, 85, 90, 95], [80, 85, 90, 92, 96, 98]]
    ill, sensitivity, specificity = (rng.choice(each) / 100 for each in percentages)
    well, false_alarm = 1 - ill, 1 - specificity
    found, alarmed = sensitivity * ill, false_alarm * well
    evidence = found + alarmed
    posterior = found / evidence
    twice = sensitivity * found / (sensitivity * found + false_alarm * alarmed)

    statement = f"""
        In a town, {100 * ill:g} % of the people have a disease. A test is positive for
        {100 * sensitivity:g} % of the ill people, and negative for {100 * specificity:g} % of the
        well people."""
    first = Part(
        "p_positive",
        "What is the probability that a person chosen at random tests positive?",
        Exercise(
            evidence,
            "Both ill and well people can test positive. Weight each group by its prior.",
            {
                "That counts only the ill people. Add the false alarms.": found,
                "A well person tests positive with probability 1 minus the specificity.": (
                    found + specificity * well
                ),
                "Weight the two likelihoods by their priors.": sensitivity + false_alarm,
            },
        ),
        rf"""
        A well person tests positive with probability $1 - {tex(specificity)} = {tex(false_alarm)}$.
        Multiply each group's probability of a positive test by its prior, and add the two:

        $$P(+) = {tex(sensitivity)} \times {tex(ill)} + {tex(false_alarm)} \times {tex(well)}
        = {tex(found)} + {tex(alarmed)} = {tex(evidence)}.$$""",
    )
    second = Part(
        "p_ill",
        "A person tests positive. What is the probability that they are ill?",
        Exercise(
            posterior,
            "Use Bayes' rule: the likelihood times the prior, divided by the evidence.",
            {
                "That is P(positive | ill). The question asks for P(ill | positive).": sensitivity,
                "That is P(positive and ill). Divide it by the evidence.": found,
                "You left out the priors.": sensitivity / (sensitivity + false_alarm),
                "That is the probability of being well.": 1 - posterior,
            },
        ),
        rf"""
        Part (a) gave the evidence. Its first term, ${tex(found)}$, belongs to the ill people.
        Bayes' rule says that the posterior is their share of all who test positive:

        $$P(\text{{ill}} \mid +) = {frac(found, evidence)} = {tex(posterior)}.$$""",
    )
    third = Part(
        "p_ill_twice",
        """
        The same person takes the test again, and it is positive again. The two results are
        independent, both among the ill and among the well. What is the probability now that they
        are ill?""",
        Exercise(
            twice,
            "Use the posterior after the first test as the prior for the second.",
            {
                "That is the posterior after one test. The second test adds to it.": posterior,
                "Posteriors are not multiplied. Multiply the likelihoods.": posterior**2,
                "Posteriors do not combine like two separate chances. Use Bayes' rule again.": (
                    1 - (1 - posterior) ** 2
                ),
            },
        ),
        rf"""
        The results are independent within each group, so the likelihood of two positive tests is
        the square of the likelihood of one. Multiply each likelihood by its prior:

        $$\text{{ill: }} {tex(sensitivity)}^2 \times {tex(ill)} = {tex(sensitivity * found)},
        \qquad
        \text{{well: }} {tex(false_alarm)}^2 \times {tex(well)} = {tex(false_alarm * alarmed)}.$$

        As before, the posterior is the ill people's share of the sum:

        $$P(\text{{ill}} \mid +, +) =
        {frac(sensitivity * found, terms([sensitivity * found, false_alarm * alarmed]))}
        = {tex(twice)}.$$

        You get the same answer if you apply Bayes' rule to the second test alone, with the
        posterior of part (b) as the prior.""",
    )
    return Problem("A positive test", statement, [first, second, third])


def one_threshold(rng: Generator) -> Problem | None:
    sigma, low = int(rng.integers(3, 7)), int(rng.integers(20, 41))
    gap = 2 * int(rng.integers(sigma // 2 + 1, sigma + 2))
    high, prior = low + gap, rng.choice([0.1, 0.2, 0.25, 0.3, 0.7, 0.75, 0.8, 0.9])
    middle, scale, log_ratio = low + gap / 2, sigma**2 / gap, log(prior / (1 - prior))
    threshold = middle + scale * log_ratio
    x = low + int(rng.integers(1, gap))
    if x == middle:  # the posterior would be just the prior
        return None
    exponents = -((x - np.array([low, high])) ** 2) / (2 * sigma**2)
    weighted = np.array([prior, 1 - prior]) * np.exp(exponents)
    posterior = weighted[1] / weighted.sum()

    def picture(ax: Axes) -> None:
        """The weighted densities cross at the threshold. Hatching marks the mistakes."""
        classes = {"trout": Gaussian(low, sigma**2), "salmon": Gaussian(high, sigma**2)}
        plot(BayesClassifier(classes, [prior, 1 - prior], features=["length, cm"]), ax=ax)

    statement = rf"""
        The length of a fish, in cm, follows $N({low}, {sigma**2})$ for trout ($\omega_1$) and
        $N({high}, {sigma**2})$ for salmon ($\omega_2$). The second number is the variance. Of the
        fish that are caught, {100 * prior:g} % are trout, and the others are salmon."""
    first = Part(
        "p_salmon",
        f"A fish is {x} cm long. What is the probability that it is a salmon?",
        Exercise(
            posterior,
            "Multiply each density by its prior, and divide the salmon's by the sum of both.",
            {
                "That is the posterior of trout.": 1 - posterior,
                "You left out the priors.": exp(exponents[1]) / np.exp(exponents).sum(),
                "That is the weighted density. Divide it by the evidence.": (
                    weighted[1] / (sigma * sqrt(2 * pi))
                ),
            },
        ),
        rf"""
        Both densities have the same factor $1/(\sigma\sqrt{{2\pi}})$, which cancels in Bayes' rule.
        So we need only each prior, times $\exp(-(x - \mu)^2 / (2\sigma^2))$:

        $$\text{{trout: }} {tex(prior)} \exp\left(-{frac(f"({x} - {low})^2", 2 * sigma**2)}\right)
        = {tex(weighted[0])},$$

        $$\text{{salmon: }} {tex(1 - prior)}
        \exp\left(-{frac(f"({x} - {high})^2", 2 * sigma**2)}\right) = {tex(weighted[1])}.$$

        The posterior of salmon is its share of the sum:

        $$P(\omega_2 \mid x) = {frac(weighted[1], terms(weighted))} = {tex(posterior)}.$$""",
    )
    second = Part(
        "x0",
        "Above what length $x_0$, in cm, does the Bayes decision rule decide salmon?",
        Exercise(
            threshold,
            "Start at the midpoint of the means, and add the shift that the priors cause.",
            {
                "That is the midpoint. Unequal priors move the threshold.": middle,
                "The threshold moves away from the more common class, not towards it.": (
                    middle - scale * log_ratio
                ),
                "The shift has the variance σ² in it, not σ.": middle + sigma / gap * log_ratio,
                "The second number in N(μ, σ²) is already the variance. Do not square it.": (
                    middle + sigma**2 * scale * log_ratio
                ),
            },
        ),
        rf"""
        The variances are equal, so the weighted densities cross once. The threshold is the midpoint
        of the means, plus a shift that depends on the priors:

        $$x_0 = \frac{{\mu_1 + \mu_2}}{{2}}
        + \frac{{\sigma^2}}{{\mu_2 - \mu_1}} \ln\frac{{P(\omega_1)}}{{P(\omega_2)}}.$$

        With our numbers,

        $$x_0 = {tex(middle)} + {frac(sigma**2, gap)} \ln{frac(prior, 1 - prior)}
        = {tex(middle)} + {tex(scale)} \times {factor(log_ratio)} = {tex(threshold)}.$$

        The shift moves the threshold from the midpoint, away from the more common fish.""",
        picture=picture,
    )
    return Problem("Trout or salmon", statement, [first, second])


def two_thresholds(rng: Generator) -> Problem | None:
    narrow = int(rng.integers(2, 7))
    wide = int(rng.integers(2 * narrow, 3 * narrow + 3))
    ratio, prior = wide / narrow, rng.choice([0.4, 0.6, 0.7, 0.75, 0.8, 0.9])
    mean = int(rng.integers(-4, 7))
    curvature = 1 / (2 * narrow**2) - 1 / (2 * wide**2)
    odds = prior / (1 - prior)
    height = log(odds * ratio)
    distance = sqrt(height / curvature)

    def ends(log_ratio: float, coefficient: float = curvature) -> list[float]:
        reach = sqrt(abs(log_ratio) / coefficient)
        return [mean - reach, mean + reach]

    # A difference of near numbers loses digits.
    if height < 0.7 or min(map(abs, ends(height))) < 0.7 * distance:
        return None

    def picture(ax: Axes) -> None:
        """The narrow class is decided between the two thresholds, and the wide one outside."""
        classes = {"calm": Gaussian(mean, narrow**2), "stormy": Gaussian(mean, wide**2)}
        plot(BayesClassifier(classes, [prior, 1 - prior], features=["reading"]), ax=ax)

    statement = rf"""
        A sensor's reading follows $N({mean}, {narrow**2})$ on calm days ($\omega_1$), and
        $N({mean}, {wide**2})$ on stormy days ($\omega_2$). The second number is the variance.
        The prior of a calm day is {prior:g}."""
    centred = f"({terms([1, -mean], ['x_0'])})" if mean else "x_0"
    first = Part(
        "thresholds",
        "Find both thresholds of the Bayes decision rule. Give a list, with the lower one first.",
        Exercise(
            ends(height),
            "Set the two weighted densities equal, take logarithms, and solve for (x₀ − μ)².",
            {
                "You left out the priors.": ends(log(ratio)),
                "The factors 1/σ in front of the densities do not cancel here.": ends(log(odds)),
                "The factor in front of a density is 1/σ, not 1/σ².": ends(log(odds * ratio**2)),
                "The exponent has 2σ² below, not σ².": ends(height, 2 * curvature),
                "Give the lower threshold first.": ends(height)[::-1],
            },
        ),
        rf"""
        At a threshold $x_0$ the two weighted densities are equal. Cancel $\sqrt{{2\pi}}$ and take
        logarithms, with $\sigma_1 = {narrow}$ and $\sigma_2 = {wide}$:

        $$\ln{frac(prior, narrow)} - {frac(f"{centred}^2", 2 * narrow**2)}
        = \ln{frac(1 - prior, wide)} - {frac(f"{centred}^2", 2 * wide**2)}.$$

        Collect the squares on one side, and the logarithms on the other:

        $$\left({frac(1, 2 * narrow**2)} - {frac(1, 2 * wide**2)}\right) {centred}^2
        = \ln\left({frac(prior, narrow)} \times {frac(wide, 1 - prior)}\right) = {tex(height)}.$$

        The first bracket is ${tex(curvature)}$. Divide by it, and take the square root. This gives
        the distance of each threshold from the mean, $\sqrt{{{tex(height)} / {tex(curvature)}}}
        = {tex(distance)}$. The thresholds are ${mean} - {tex(distance)} = {tex(mean - distance)}$
        and ${mean} + {tex(distance)} = {tex(mean + distance)}$.""",
        marks=2,
        picture=picture,
    )
    second = Part(
        "least_prior",
        "If calm days are rare enough, the rule always decides stormy. Below what prior of a calm "
        "day does that happen?",
        Exercise(
            1 / (1 + ratio),
            "As the prior of a calm day falls, the two thresholds move together and meet at the "
            "mean. Set the two weighted densities equal there.",
            {
                "That is the prior of a stormy day.": ratio / (1 + ratio),
                "The height of a Gaussian's peak is proportional to 1/σ, not to 1/σ².": (
                    1 / (1 + ratio**2)
                ),
                "That is the ratio of the two priors. Turn it into a probability.": 1 / ratio,
            },
        ),
        rf"""
        Call the prior of a calm day $p$. As $p$ falls, the two thresholds move together, until they
        meet at the mean. Both exponentials are 1 there, so the weighted densities are equal if

        $${frac("p", narrow)} = {frac("1 - p", wide)}.$$

        This gives ${wide}p = {narrow}(1 - p)$, so
        $p = {frac(narrow, f"{narrow} + {wide}")} = {tex(1 / (1 + ratio))}$. With a smaller prior,
        the calm class has the lower curve everywhere.""",
    )
    return Problem("A narrow class and a wide one", statement, [first, second])


def two_farms(rng: Generator) -> Problem | None:
    share = rng.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8])
    priors = np.array([share, 1 - share])
    likelihoods = (rng.multinomial(14, [[0.6, 0.3, 0.1], [0.15, 0.35, 0.5]]) + 2) / 20
    likelihoods = rng.permutation(likelihoods, axis=1)  # or most students would decide 1, 1, 2
    weighted = priors[:, None] * likelihoods
    grades, seen = ["small", "medium", "large"], int(rng.integers(3))
    decisions = weighted.argmax(axis=0) + 1
    if np.isclose(*weighted).any() or np.isclose(*likelihoods).any() or len({*decisions}) == 1:
        return None
    posterior = weighted[0, seen] / weighted[:, seen].sum()

    def by_farm(rows: Array) -> list[list[object]]:
        return [["farm 1", *rows[0]], ["farm 2", *rows[1]]]

    statement = f"""
        A shop buys {100 * priors[0]:g} % of its eggs from farm 1, and the rest from farm 2. Each
        row of the table gives the probabilities of the three sizes, for an egg from that farm.

        {table(["", *grades], by_farm(likelihoods))}
        """
    first = Part(
        "farms",
        """
        Which farm does the Bayes decision rule choose for a small, a medium and a large egg?
        Give a list of three numbers, each 1 or 2.""",
        Exercise(
            decisions.tolist(),
            "Multiply each row by its farm's prior, and take the larger entry in each column.",
            {
                "That compares the likelihoods alone. Weight them by the priors.": (
                    likelihoods.argmax(axis=0) + 1
                ),
                "Number the farms 1 and 2 here, not 0 and 1.": decisions - 1,
            },
        ),
        f"""
        Multiply the first row by ${tex(priors[0])}$ and the second by ${tex(priors[1])}$. In each
        column, the farm with the larger product has the larger posterior.

        {table(["", *grades], [*by_farm(weighted), ["decide", *decisions]])}
        """,
    )
    second = Part(
        "p_farm1",
        f"An egg is {grades[seen]}. What is the probability that it came from farm 1?",
        Exercise(
            posterior,
            "Take that size's column of products, and divide farm 1's by their sum.",
            {
                "That is the likelihood. Use Bayes' rule to reverse it.": likelihoods[0, seen],
                "That is the joint probability. Divide it by the evidence.": weighted[0, seen],
                "You left out the priors.": likelihoods[0, seen] / likelihoods[:, seen].sum(),
            },
        ),
        rf"""
        The evidence is the sum of that column of products, and the posterior is farm 1's share:

        $$P(\text{{farm 1}} \mid \text{{{grades[seen]}}})
        = {frac(weighted[0, seen], terms(weighted[:, seen]))} = {tex(posterior)}.$$""",
    )

    def box(counts: Array) -> float:
        products = priors * np.prod(likelihoods**counts, axis=1)
        return float(products[0] / products.sum())

    third = Part(
        "p_box",
        f"""
        All the eggs in a box come from one farm, and {100 * share:g} % of the boxes come from
        farm 1. Within each farm, the sizes of the eggs are independent. Write a function
        `p_box(counts)`. It takes a numpy array with the numbers of small, medium and large eggs in
        one box, and returns the posterior of farm 1. Do not round any number in your code.""",
        Exercise(
            box,
            "Multiply the prior by one likelihood for each egg, and then divide by the evidence.",
            {
                "You left out the priors.": lambda counts: (
                    1 / (1 + np.prod((likelihoods[1] / likelihoods[0]) ** counts))
                ),
                "That is the posterior of farm 2.": lambda counts: 1 - box(counts),
                "Use the prior once for the box, and not once for each egg.": lambda counts: (
                    1 / (1 + np.prod((weighted[1] / weighted[0]) ** counts))
                ),
            },
            random=lambda rng: (rng.integers(0, 4, 3),),
        ),
        f"""
        The sizes are independent, so the likelihood of a box is the product of the likelihoods of
        its eggs. Each size's probability is therefore raised to the power of its count. The prior
        is used once, because the farm is chosen once.

        ```python
        def p_box(counts):
            farm1 = {priors[0]:g} * np.prod(np.array({likelihoods[0].tolist()}) ** counts)
            farm2 = {priors[1]:g} * np.prod(np.array({likelihoods[1].tolist()}) ** counts)
            return farm1 / (farm1 + farm2)
        ```""",
        marks=2,
    )
    return Problem("Eggs from two farms", statement, [first, second, third])


PROBLEMS = [positive_test, one_threshold, two_thresholds, two_farms]
