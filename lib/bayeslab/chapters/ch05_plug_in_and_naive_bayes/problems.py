"""Problems on plug-in estimates, and on naive Bayes with measurements, counts and copies."""

from math import ceil, log, pi

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style

_EASY_DIVISORS = [1, 2, 2.5, 4, 5, 8]


def _share(products: Array, k: int = 1) -> float:
    return float(products[k] / products.sum())


def _times(factors: Array | list[str]) -> str:
    return r" \times ".join(map(tex, factors))


def _four_deviations(rng: Generator) -> Array:
    """Give whole deviations whose covariance is tilted, and has an inverse in short decimals."""
    while True:
        three = rng.integers(-3, 4, (100, 3, 2))
        sets = np.concatenate([three, -three.sum(axis=1, keepdims=True)], axis=1)
        (a, b), (_, d) = np.einsum("sni,snj->ijs", sets, sets) / 4
        easy = np.isin(a * d - b * b, _EASY_DIVISORS) & (b != 0) & (abs(sets).max(axis=(1, 2)) < 4)
        for each in sets[easy]:
            if len(set(map(tuple, each))) == 4:
                return np.asarray(each)


def plug_in(rng: Generator) -> Problem | None:
    deviations, other = _four_deviations(rng), _four_deviations(rng)
    mean, others = rng.integers(3, 7, 2), int(rng.choice([6, 12, 16]))
    means = np.array([mean, mean + rng.choice([-3, -2, 2, 3], 2)])
    points, sums = mean + deviations, deviations.T @ deviations
    covariances = np.array([sums, other.T @ other]) / 4
    priors, determinants = np.array([4, others]) / (4 + others), np.linalg.det(covariances)
    inverses = np.linalg.inv(covariances)

    def squared(offsets: Array, matrices: Array = inverses) -> Array:
        return np.asarray(np.einsum("ki,kij,kj->k", offsets, matrices, offsets))

    nearby = means.sum(axis=0) // 2 + rng.integers(-2, 3, (8, 2))
    x = min(nearby, key=lambda each: squared(each - means).max())
    offsets = x - means
    distances = squared(offsets)
    weighted = priors * np.exp(-distances / 2) / np.sqrt(determinants)
    posterior = _share(weighted, 0)
    seen = (np.r_[points, means] == x).all(axis=1).any()
    if seen or distances.max() > 9 or not 0.05 < posterior < 0.95:
        return None
    variances = covariances.diagonal(axis1=1, axis2=2)
    naive = priors * np.exp(-(offsets**2 / variances).sum(axis=1) / 2) / variances.prod(1) ** 0.5

    def picture(ax: Axes) -> None:
        """The four training points of the first class, and the new point. Each fitted Gaussian is
        drawn as its ellipse at Mahalanobis distance 2, with a cross at its mean.
        """
        angles = np.linspace(0, 2 * pi, 100)
        circle = 2 * np.array([np.cos(angles), np.sin(angles)])
        for k in range(2):
            ellipse = means[k, :, None] + np.linalg.cholesky(covariances[k]) @ circle
            name = style.subscript("ω", k)
            ax.plot(*ellipse, color=style.colour(k), linestyle=style.dashes(k), label=name)
            ax.plot(*means[k], **style.class_mean(k))
        ax.plot(*points.T, style.marker(0), color=style.colour(0))
        ax.plot(*x, "*", color=style.INK, markersize=13, label="new point")
        ax.set(xlabel="x₁", ylabel="x₂", anchor="W", box_aspect=0.8)
        ax.set_aspect("equal", adjustable="datalim")
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))

    statement = rf"""
        A training set has two features. Its only points of $\omega_1$ are
        ${tex(points[0])}$, ${tex(points[1])}$, ${tex(points[2])}$ and ${tex(points[3])}$.
        The other {others} points belong to $\omega_2$, and their estimates are already known:

        $$\hat\mu_2 = {tex(means[1])}, \qquad \hat\Sigma_2 = {tex(covariances[1])}.$$"""
    rows = [
        [p, *e, e[0] ** 2, e[0] * e[1], e[1] ** 2] for p, e in zip(points, deviations, strict=True)
    ]
    rows.append(["sum", 0, 0, sums[0, 0], sums[0, 1], sums[1, 1]])
    first = Part(
        "covariance1",
        r"""
        Find the maximum-likelihood estimate $\hat\Sigma_1$, which divides by the number of points
        in the class. Give a list of its two rows.""",
        Exercise(
            covariances[0],
            "Subtract the class's mean from each point. Average the squares and the products.",
            {
                "That is the unbiased estimate. Divide by n, not by n − 1.": sums / 3,
                "Those are the sums. Divide them by the number of points.": 1.0 * sums,
                "Subtract the mean from the points first.": points.T @ points / 4,
                "That has the variances, but not the covariance.": np.diag(variances[0]),
            },
        ),
        rf"""
        The mean is the average of the four points:
        $\hat\mu_1 = \frac14 {tex(points.sum(axis=0))} = {tex(mean)}$. Subtract it from each point
        to get the deviation $e$, and then add up the squares and the products.

        {table(["point", "$e_1$", "$e_2$", "$e_1^2$", "$e_1 e_2$", "$e_2^2$"], rows)}

        The last three sums, divided by 4, fill the matrix:

        $$\hat\Sigma_1 = \frac14 {tex(sums)} = {tex(covariances[0])}.$$""",
    )

    def steps(k: int) -> str:
        (a, b), (_, d) = covariances[k]
        pulled = inverses[k] @ offsets[k]
        products = (
            rf"{factor(u)} \times {factor(v)}" for u, v in zip(offsets[k], pulled, strict=True)
        )
        return rf"""For $\omega_{k + 1}$, the determinant is
        ${tex(a)} \times {tex(d)} - {factor(b)}^2 = {tex(determinants[k])}$, and the new point's
        deviation is $e = {tex(offsets[k])}$. So

        $$\hat\Sigma_{k + 1}^{{-1}} e = {frac(1, determinants[k])} {tex([[d, -b], [-b, a]])}
        {tex(offsets[k, :, None])} = {tex(pulled[:, None], 6)},$$

        $$\Delta^2 = {" + ".join(products)} = {tex(distances[k])},$$

        $$\text{{product: }} \frac{{{tex(priors[k])}}}{{\sqrt{{{tex(determinants[k])}}}}}
        \exp\left(-{frac(distances[k], 2)}\right) = {tex(weighted[k])}.$$"""

    second = Part(
        "p_first",
        rf"""
        The full model fits a Gaussian to each class, and estimates the priors from the training set
        too. What posterior does it give to $\omega_1$ at the new point $x = {tex(x)}$?""",
        Exercise(
            posterior,
            "Find each class's squared Mahalanobis distance, determinant and prior.",
            {
                "You left out the priors, which are the classes' shares of the training set.": (
                    _share(weighted / priors, 0)
                ),
                "The determinants differ, so the factors in front do not cancel.": (
                    _share(weighted * np.sqrt(determinants), 0)
                ),
                "That is naive Bayes. The full model uses the covariances too.": _share(naive, 0),
                "The exponent is minus half of the squared distance. You left out the half.": (
                    _share(weighted * np.exp(-distances / 2), 0)
                ),
            },
        ),
        rf"""
        The estimated priors are ${frac(4, 4 + others)} = {tex(priors[0])}$ and
        ${frac(others, 4 + others)} = {tex(priors[1])}$. Both densities have the factor $1/(2\pi)$,
        which cancels in Bayes' rule. So for each class we need the product

        $$\frac{{\hat P(\omega_k)}}{{\sqrt{{|\hat\Sigma_k|}}}}
        \exp\left(-\frac{{\Delta^2}}{{2}}\right),
        \qquad \Delta^2 = e^\top \hat\Sigma_k^{{-1}} e.$$

        {steps(0)}

        {steps(1)}

        The posterior of $\omega_1$ is its share of the sum:

        $$P(\omega_1 \mid x) = {frac(weighted[0], terms(weighted))} = {tex(posterior)}.$$""",
        marks=2,
        picture=picture,
    )
    return Problem("From points to a posterior", statement, [first, second, _most_features(rng)])


def _most_features(rng: Generator) -> Part:
    classes, budget = int(rng.integers(3, 7)), 50 * int(rng.integers(8, 31))
    d = np.arange(1.0, budget)
    pairs = d * (d - 1) / 2

    def most(for_each_class: Array) -> int:
        return int((classes * for_each_class <= budget).sum())

    def total(features: int) -> str:
        count = classes * (2 * features + features * (features - 1) // 2)
        return rf"""$$d = {features}: \quad {classes} \times \left(2 \times {features}
        + \frac{{{features} \times {features - 1}}}{{2}}\right) = {count}.$$"""

    answer = most(2 * d + pairs)
    return Part(
        "most_features",
        f"""
        A larger study has {classes} classes, and wants a full model with at most {budget}
        parameters in all. Do not count the priors. What is the largest number of features that it
        can use?""",
        Exercise(
            answer,
            "Count one class's means, variances and covariances for d features. Try values of d.",
            {
                "Σ is symmetric, so each pair of features counts once.": most(d + d**2),
                "That is for naive Bayes. The full model has covariances too.": most(2 * d),
                "That passes the limit. Count the means as well as Σ.": most(d + pairs),
                "Each class has its own parameters.": int((2 * d + pairs <= budget).sum()),
            },
        ),
        f"""
        With $d$ features, each class has $d$ means, $d$ variances and $d(d - 1)/2$ covariances.
        The total grows with $d$, so we try values until it passes {budget}:

        {total(answer)}

        {total(answer + 1)}

        So the study can use {answer} features. Naive Bayes has no covariances, and could use
        {most(2 * d)}.""",
    )


def mixed_features(rng: Generator) -> Problem | None:
    # Each row is a class, and each column a measurement.
    means = rng.integers([16, 30], [24, 45]) + np.array([[0, 0], rng.integers(2, 6, 2)])
    sigmas = np.array([rng.permutation([1, 2, 3, 4])[:2], rng.permutation([2, 3, 4, 5])[:2]]).T
    spotted = rng.integers([1, 5], [5, 10]) / 10
    share, has_spots = rng.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8]), int(rng.integers(2))
    priors, variances = np.array([share, 1 - share]), sigmas**2
    x = rng.integers(means[0], means[1] + 1)

    def densities(at: Array, sigma: Array = sigmas) -> Array:
        return np.asarray(np.exp(-(((at - means) / sigma) ** 2) / 2) / (sigma * (2 * pi) ** 0.5))

    def products(at: Array, spots: int, sigma: Array = sigmas) -> Array:
        answers = spotted if spots else 1 - spotted
        return np.asarray(priors * densities(at, sigma).prod(axis=1) * answers)

    factors = np.c_[priors, densities(x), spotted if has_spots else 1 - spotted]
    weighted, known = products(x, has_spots), factors[:, :3].prod(axis=1)
    posterior, without = _share(weighted), _share(known)
    if abs((x - means) / sigmas).max() > 3 or not 0.05 < posterior < 0.95:
        return None

    head = ["species", "prior", "length", "mass", "probability of spots"]
    rows = [
        [
            name,
            priors[k],
            *(f"$N({m}, {v})$" for m, v in zip(means[k], variances[k], strict=True)),
            spotted[k],
        ]
        for k, name in enumerate("AB")
    ]
    statement = f"""
        A naive Bayes model tells two species of beetle apart. It uses the length in mm, the mass in
        mg, and whether the beetle has spots. The table gives its estimates. The second number of
        each Gaussian is the variance.

        {table(head, rows)}
        """
    gaussians = "\n\n".join(
        rf"$$\text{{{name}, {feature}: }} \frac{{1}}{{\sqrt{{2\pi \times {variances[k, j]}}}}}"
        rf" \exp\left(-\frac{{({x[j]} - {means[k, j]})^2}}{{2 \times {variances[k, j]}}}\right)"
        rf" = {tex(factors[k, j + 1])}.$$"
        for k, name in enumerate("AB")
        for j, feature in enumerate(["length", "mass"])
    )
    state = "spots" if has_spots else "no spots"
    source = "" if has_spots else ", which is 1 minus that of spots"
    worked = [[name, *factors[k], weighted[k]] for k, name in enumerate("AB")]
    first = Part(
        "p_species_b",
        f"""
        A beetle is {x[0]} mm long, weighs {x[1]} mg, and has {state}. What posterior does the model
        give to species B?""",
        Exercise(
            posterior,
            "For each species, multiply the prior by one factor for each of the three features.",
            {
                "You left out the priors.": _share(weighted / priors),
                "The factors 1/σ in front of the densities do not cancel here.": (
                    _share(weighted * sigmas.prod(axis=1))
                ),
                "The second number in N(μ, σ²) is already the variance. Do not square it.": (
                    _share(products(x, has_spots, variances))
                ),
                "The table gives the probability of spots. That of no spots is 1 minus it.": (
                    _share(products(x, 1 - has_spots))
                ),
            },
        ),
        rf"""
        Naive Bayes has one factor for each feature. The factor of a measurement is its Gaussian
        density:

        {gaussians}

        The last factor is the probability of {state}{source}.
        Multiply each prior by its three factors.

        {table(["species", "prior", "length", "mass", state, "product"], worked)}

        The posterior of B is its share of the sum:

        $$P(\text{{B}} \mid x) = {frac(weighted[1], terms(weighted))} = {tex(posterior)}.$$""",
        marks=2,
    )
    second = Part(
        "p_spots_unknown",
        """
        Another beetle has the same length and mass, but its photograph is lost, so nobody knows
        whether it has spots. This accident says nothing about its species. What is its posterior of
        species B?""",
        Exercise(
            without,
            "Add over both values of the missing feature. What does its factor become?",
            {
                "That assumes no spots, which is evidence that you do not have.": (
                    _share(products(x, 0))
                ),
                "That assumes spots, which is evidence that you do not have.": (
                    _share(products(x, 1))
                ),
                "You left out the priors.": _share(known / priors),
            },
        ),
        rf"""
        We add over both values of the missing feature. In each species, the probabilities of spots
        and of no spots add up to 1, so we simply leave out that factor:

        $$\text{{A: }} {_times(factors[0, :3])} = {tex(known[0])},$$

        $$\text{{B: }} {_times(factors[1, :3])} = {tex(known[1])}.$$

        As before, the posterior is B's share of the sum:

        $$P(\text{{B}} \mid \text{{length, mass}}) = {frac(known[1], terms(known))}
        = {tex(without)}.$$""",
    )
    return Problem("Two species of beetle", statement, [first, second])


def smoothed_counts(rng: Generator) -> Problem | None:
    sizes = np.array([rng.integers(6, 11), rng.integers(11, 21)])
    # Each row is a class, late or on time. No late journey was made in one kind of weather.
    weather = rng.multinomial(sizes, [[0, 0.45, 0.55], [0.3, 0.45, 0.25]])
    route = rng.multinomial(sizes, [[0.65, 0.35], [0.35, 0.65]])
    if not (weather[1].all() and weather[0, 1:].all() and route.all()):
        return None
    skies, roads, taken = ["sun", "cloud", "rain"], ["bridge", "tunnel"], int(rng.integers(2))
    counts, priors = np.c_[weather[:, 0], route[:, taken]], sizes / sizes.sum()
    values = np.array([3, 2])

    def products(a: float, added: Array = values, seen: Array = counts) -> Array:
        return np.asarray(priors * ((seen + a) / (sizes[:, None] + a * added)).prod(axis=1))

    smoothed, weighted = (weather[0] + 1) / (sizes[0] + 3), products(1)
    posterior = _share(weighted, 0)
    rows = [[name, sizes[k], *weather[k], *route[k]] for k, name in enumerate(["late", "on time"])]
    statement = f"""
        A driver has recorded {sizes.sum()} journeys, each late or on time. There are two features:
        the weather (sun, cloud or rain), and the route (bridge or tunnel). The table gives the
        counts.

        {table(["", "journeys", *skies, *roads], rows)}

        The driver uses naive Bayes with additive smoothing. The priors are estimated from the same
        journeys, and are not smoothed."""
    estimates = "\n\n".join(
        rf"$$\hat P(\text{{{sky}}} \mid \text{{late}}) = {frac(f'{count} + 1', f'{sizes[0]} + 3')}"
        rf" = {tex(estimate)}.$$"
        for sky, count, estimate in zip(skies, weather[0], smoothed, strict=True)
    )
    first = Part(
        "weather_if_late",
        """
        With Laplace smoothing, $a = 1$, estimate the probabilities of sun, cloud and rain on a late
        journey. Give a list in that order.""",
        Exercise(
            smoothed.tolist(),
            "Add 1 to each count of the late journeys, and divide by the new total.",
            {
                "Those are not smoothed. Add 1 to each count.": weather[0] / sizes[0],
                "The total grows too, or the estimates would not sum to 1.": (
                    (weather[0] + 1) / sizes[0]
                ),
                "The total grows by 1 for each kind of weather, not by 1 in all.": (
                    (weather[0] + 1) / (sizes[0] + 1)
                ),
                "K is the number of values of the feature, not the number of classes.": (
                    (weather[0] + 1) / (sizes[0] + 2)
                ),
            },
        ),
        f"""
        The weather has $K = 3$ values. We add 1 to each count, so the total of the late journeys
        grows by 3:

        {estimates}

        The estimates sum to 1. Sun is now unlikely on a late journey, but not impossible.""",
    )

    def fractions(k: int) -> str:
        above, below = counts[k] + 1, sizes[k] + values
        written = [frac(sizes[k], sizes.sum()), *map(frac, above, below)]
        return f"{_times(written)} = {tex(weighted[k])}"

    second = Part(
        "p_late",
        f"""
        Today there is sun, and the driver takes the {roads[taken]}. With $a = 1$, what is the
        posterior of being late?""",
        Exercise(
            posterior,
            "For each class, multiply the prior by two smoothed fractions. Then use Bayes' rule.",
            {
                "With smoothing no factor is 0, so the posterior cannot be 0.": 0.0,
                "You left out the priors.": _share(weighted / priors, 0),
                "The totals grow too: add each feature's K to the size of the class.": (
                    _share(products(1, 0 * values), 0)
                ),
                "That is the product for late. Divide it by the sum of both.": weighted[0],
            },
        ),
        rf"""
        Add 1 to each count. The total of a class grows by 3 for the weather, and by 2 for the
        route. Multiply each prior by the fractions for sun and for the {roads[taken]}:

        $$\text{{late: }} {fractions(0)},$$

        $$\text{{on time: }} {fractions(1)}.$$

        The posterior of late is its share of the sum:

        $$P(\text{{late}} \mid x) = {frac(weighted[0], terms(weighted))} = {tex(posterior)}.$$

        Without smoothing it would be exactly 0, whichever route the driver took.""",
    )

    def late(
        sky: int, road: int, a: float, added: Array = values, weights: Array = priors
    ) -> float:
        seen = np.array([weather[:, sky], route[:, road]], dtype=float).T
        return _share(products(a, added, seen) / priors * weights, 0)

    third = Part(
        "late_posterior",
        """
        Write a function `late_posterior(weather, route, a)` that returns the posterior of being
        late. The integer `weather` is 0 for sun, 1 for cloud or 2 for rain. The integer `route` is
        0 for the bridge or 1 for the tunnel. The positive number `a` is added to each count.""",
        Exercise(
            lambda weather, route, a: late(weather, route, a),
            "Each factor is the count plus a, divided by the size of the class plus a times K.",
            {
                "The total grows by a times K, not by K.": lambda weather, route, a: late(
                    weather, route, a, values / a
                ),
                "Each feature has its own K, the number of its values.": lambda weather, route, a: (
                    late(weather, route, a, np.array([2, 2]))
                ),
                "You left out the priors.": lambda weather, route, a: late(
                    weather, route, a, weights=np.ones(2)
                ),
                "Smooth the features, but not the priors.": lambda weather, route, a: late(
                    weather, route, a, weights=sizes + a
                ),
            },
            random=lambda rng: (
                int(rng.integers(3)),
                int(rng.integers(2)),
                int(rng.integers(1, 13)) / 2,
            ),
            tolerance=1e-3,  # the priors may be typed as rounded decimals
        ),
        rf"""
        The steps are those of part (b), with $(\text{{count}} + a)/(n_k + aK)$ for each factor. In
        each array below, the late journeys come first.

        ```python
        def late_posterior(weather, route, a):
            sizes = np.array({sizes.tolist()})
            weather_counts = np.array({weather.tolist()})
            route_counts = np.array({route.tolist()})
            for_weather = (weather_counts[:, weather] + a) / (sizes + 3 * a)
            for_route = (route_counts[:, route] + a) / (sizes + 2 * a)
            products = sizes / sizes.sum() * for_weather * for_route
            return products[0] / products.sum()
        ```""",
        marks=2,
    )
    return Problem("Late or on time", statement, [first, second, third])


def copied_word(rng: Generator) -> Problem | None:
    # Each row is a class. The first word is a sign of spam, and the second of ordinary mail.
    present = rng.integers([[1, 4], [3, 1]], [[6, 10], [10, 4]]) / 10
    spam = rng.choice([0.1, 0.2, 0.25, 0.3, 0.4])
    prior_odds, absent = spam / (1 - spam), 1 - present
    if_present, if_absent = present[1] / present[0], absent[1] / absent[0]
    weights = np.log(if_present / if_absent)
    constant = log(prior_odds * if_absent.prod())
    ratio, rest = if_present[0], prior_odds * if_present[1]
    if ratio < 1.3 or abs(constant) < 1:  # a small difference loses digits
        return None
    crossing = -log(rest) / log(ratio)
    if not 1 < crossing < 9 or abs(crossing - round(crossing)) < 0.05:
        return None
    needed, copies = ceil(crossing), int(rng.integers(2, 5))
    odds, once = prior_odds * ratio**copies * if_absent[1], prior_odds * ratio * if_absent[1]

    def probability(of_odds: float) -> float:
        return of_odds / (1 + of_odds)

    def picture(ax: Axes) -> None:
        """For a message with both words, each copy raises the naive posterior of spam. The true
        posterior does not change.
        """
        columns = np.arange(1, needed + 3)
        naive = [probability(rest * ratio**c) for c in columns]
        ax.plot(columns, naive, marker=style.marker(1), color=style.colour(1), label="naive Bayes")
        ax.axhline(naive[0], label="true posterior", **style.REFERENCE)
        ax.axhline(0.5, **style.PROBE)
        ax.set(xlabel="columns that hold “free”", ylabel="posterior of spam", xticks=columns)
        ax.set(ylim=(0, 1.05), yticks=[0, 0.5, 1])
        ax.legend(loc="upper left")

    rows = [["ordinary", 1 - spam, *present[0]], ["spam", spam, *present[1]]]
    statement = rf"""
        A message is ordinary ($\omega_1$) or spam ($\omega_2$). The feature $x_1$ is 1 if it has
        the word "free", and $x_2$ is 1 if it has the word "report". Otherwise they are 0. The two
        features are independent within each class, and the table gives the true probabilities.

        {table(["class", "prior", 'probability of "free"', 'probability of "report"'], rows)}
        """
    present_ratios, absent_ratios = (list(map(frac, *each[::-1])) for each in (present, absent))
    logs = np.log([prior_odds, *if_absent])
    each_weight = "\n\n".join(
        rf"$$w_{j + 1} = \ln{present_ratios[j]} - \ln{absent_ratios[j]}"
        rf" = {terms([log(if_present[j]), -logs[j + 1]])} = {tex(weights[j])}.$$"
        for j in range(2)
    )
    first = Part(
        "weights",
        """
        The natural logarithm of the posterior odds of spam is $w_1 x_1 + w_2 x_2 + w_0$. Find the
        list `[w1, w2, w0]`.""",
        Exercise(
            [*weights, constant],
            "Find the log odds with neither word. Then find how much each word changes them.",
            {
                "An absent word is evidence too. It changes the weight and the constant.": (
                    np.log([*if_present, prior_odds])
                ),
                "The constant needs the priors too.": [*weights, constant - logs[0]],
                "The constant also has a term for each absent word.": [*weights, logs[0]],
                "Those are the log odds of ordinary mail.": [*-weights, -constant],
            },
        ),
        rf"""
        The log odds have one term for the priors, and one for each feature: the logarithm of its
        likelihood ratio. If both words are absent, only $w_0$ remains. The probability that a word
        is absent is 1 minus the number in the table, so

        $$w_0 = \ln{frac(spam, 1 - spam)} + \ln{absent_ratios[0]} + \ln{absent_ratios[1]}
        = {terms(logs)} = {tex(constant)}.$$

        When a word appears, its term for "present" replaces its term for "absent". Its weight is
        the difference:

        {each_weight}

        The positive weight makes "free" evidence for spam, and the negative one makes "report"
        evidence against it.""",
        marks=2,
    )
    second = Part(
        "p_copied",
        f"""
        By mistake, $x_1$ is stored in {copies} columns instead of one. Naive Bayes treats each
        column as a separate feature, with the probabilities in the table. A message has "free" but
        not "report". What posterior does naive Bayes give to spam?""",
        Exercise(
            probability(odds),
            "Multiply the prior odds by one likelihood ratio for each column of the data.",
            {
                "That is the true posterior. Naive Bayes counts every copy.": probability(once),
                "The absent word has a factor too.": probability(odds / if_absent[1]),
                "Only the copied feature's ratio is raised to a power.": probability(once**copies),
                "Those are the odds. The probability is odds / (1 + odds).": odds,
            },
        ),
        rf"""
        Naive Bayes uses the likelihood ratio of "free" {copies} times. It uses the prior odds once,
        and the ratio for the absence of "report" once:

        $$\text{{odds}} = {frac(spam, 1 - spam)} \times \left({present_ratios[0]}\right)^{copies}
        \times {absent_ratios[1]} = {tex(odds)}.$$

        So its posterior is ${frac(odds, f"1 + {tex(odds)}")} = {tex(probability(odds))}$. The true
        posterior uses each ratio once, and is ${tex(probability(once))}$. The copies have raised
        the posterior without any new information.""",
    )
    third = Part(
        "least_columns",
        """
        Now $x_1$ is stored in $c$ columns instead of one. Another message has both words. Find the
        smallest whole number $c$ for which naive Bayes gives spam a posterior above ½.""",
        Exercise(
            needed,
            "Write the odds with c columns for the first word, and find when they pass 1.",
            {
                "That is too few. Round up, and count the original column too.": needed - 1,
                "You left out the prior odds.": ceil(-log(if_present[1]) / log(ratio) + 1e-9),
            },
        ),
        rf"""
        The posterior is above ½ if the odds are above 1. With $c$ columns, the naive odds are

        $${frac(spam, 1 - spam)} \times \left({present_ratios[0]}\right)^c
        \times {present_ratios[1]} = {tex(rest)} \times {tex(ratio)}^c.$$

        Take logarithms. The odds are above 1 if

        $$c > \frac{{-\ln {tex(rest)}}}{{\ln {tex(ratio)}}} = {tex(crossing)}.$$

        So {needed} columns are needed. The true odds are only ${tex(rest * ratio)}$, so the copies
        then reverse the decision of the Bayes rule.""",
        picture=picture,
    )
    return Problem("A word that is counted again", statement, [first, second, third])


PROBLEMS = [plug_in, mixed_features, smoothed_counts, copied_word]
