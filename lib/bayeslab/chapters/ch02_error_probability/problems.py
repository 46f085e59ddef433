"""Problems on the error of a rule, the Bayes error, and counting mistakes."""

from itertools import pairwise
from math import ceil, floor, sqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.special import ndtr, ndtri

from bayeslab.marking import Exercise, Part, Problem, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style
from bayeslab.plots.plain import plot
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.rules import ThresholdRule


def accepted_range(rng: Generator) -> Problem | None:
    narrow, wide = [(2, 4), (2, 5), (2, 8), (4, 8), (4, 10), (5, 10)][rng.integers(6)]
    good = 5 * int(rng.integers(8, 19))
    faulty = good + int(rng.choice([-1, 1]) * rng.integers(2, wide + 1))
    low, high = (good + side * int(rng.integers(narrow, 2 * narrow + 1)) for side in (-1, 1))
    prior = rng.choice([0.6, 0.65, 0.7, 0.75, 0.8])
    priors, means = np.array([prior, 1 - prior]), np.array([good, faulty])
    sigmas = np.array([narrow, wide])

    def shares(low: float, high: float, scales: Array = sigmas) -> Array:
        inside = ndtr((high - means) / scales) - ndtr((low - means) / scales)
        return np.array([1 - inside[0], inside[1]])

    def rule_error(low: float, high: float) -> float:
        return float(priors @ shares(low, high))

    def picture(ax: Axes) -> None:
        """Good rods are hatched outside the accepted range, and faulty rods inside it."""
        classes = {"good": Gaussian(good, narrow**2), "faulty": Gaussian(faulty, wide**2)}
        truth = BayesClassifier(classes, priors, features=["length, mm"])
        plot(ThresholdRule([low, high], [1, 0, 1]), under=truth, ax=ax)
        # A name above the low curve would lie on the other class's hatching, so use a legend.
        for text in list(ax.texts):
            if text.get_color() in (style.dark(0), style.dark(1)):
                text.remove()
        ax.legend(ax.lines[:2], list(classes), loc="upper left" if faulty < good else "upper right")

    wrong, error = shares(low, high), rule_error(low, high)
    z_low, z_high = (low - means) / sigmas, (high - means) / sigmas
    inside = ndtr(z_high).round(4) - ndtr(z_low).round(4)
    if not np.allclose([1 - inside[0], inside[1]], wrong, rtol=9e-4, atol=0):
        return None  # values of Φ with four decimals must be enough
    statement = rf"""
        The length of a steel rod, in mm, follows $N({good}, {narrow**2})$ for good rods
        ($\omega_1$) and $N({faulty}, {wide**2})$ for faulty rods ($\omega_2$). The second number is
        the variance. Of all the rods, {100 * prior:g} % are good. A gauge decides that a rod is
        good if its length is between {low} and {high} mm, and that it is faulty otherwise."""
    first = Part(
        "misclassified",
        """
        What share of the good rods does the gauge misclassify, and what share of the faulty rods?
        Give a list of two numbers between 0 and 1, in that order.""",
        Exercise(
            wrong.tolist(),
            "A good rod is misclassified outside the range, and a faulty rod inside it.",
            {
                "Divide the distances by σ, not by the variance.": shares(low, high, sigmas**2),
                "Those shares are classified correctly. Subtract each from 1.": 1 - wrong,
                "Those are shares of all the rods. A share of one class has no prior in it.": (
                    priors * wrong
                ),
                "That uses only the upper threshold. The rule also rejects short rods.": (
                    shares(-np.inf, high)
                ),
            },
        ),
        rf"""
        Measure each threshold in standard deviations from the mean: $z = (x - \mu)/\sigma$. The
        good rods have $\sigma_1 = {narrow}$, so their two values of $z$ are

        $${frac(f"{low} - {good}", narrow)} = {tex(z_low[0])},
        \qquad {frac(f"{high} - {good}", narrow)} = {tex(z_high[0])}.$$

        A good rod is misclassified in either tail. The area to the right of $z$ is $\Phi(-z)$, so
        the share is

        $$\Phi({tex(z_low[0])}) + \Phi({tex(-z_high[0])})
        = {terms(ndtr([z_low[0], -z_high[0]]))} = {tex(wrong[0])}.$$

        The faulty rods have $\sigma_2 = {wide}$, so their values of $z$ are

        $${frac(f"{low} - {faulty}", wide)} = {tex(z_low[1])},
        \qquad {frac(f"{high} - {faulty}", wide)} = {tex(z_high[1])}.$$

        A faulty rod is misclassified between the thresholds, so the share is

        $$\Phi({tex(z_high[1])}) - \Phi({tex(z_low[1])})
        = {tex(ndtr(z_high[1]))} - {tex(ndtr(z_low[1]))} = {tex(wrong[1])}.$$""",
        marks=2,
    )
    second = Part(
        "p_error",
        "What is the error probability $P_e$ of the gauge?",
        Exercise(
            error,
            "Weight each class's misclassified share by its prior, and add the two.",
            {
                "Weight each share by its prior before you add them.": wrong.sum(),
                "That is the plain average. The priors are not equal.": wrong.mean(),
                "That is the probability of being right.": 1 - error,
            },
        ),
        rf"""
        The error is each class's prior, times its area in the region of the other class:

        $$P_e = P(\omega_1)\int_{{R_2}} p(x \mid \omega_1)\,dx
        + P(\omega_2)\int_{{R_1}} p(x \mid \omega_2)\,dx.$$

        Part (a) gave the two integrals, so

        $$P_e = {tex(prior)} \times {tex(wrong[0])} + {tex(1 - prior)} \times {tex(wrong[1])}
        = {tex(error)}.$$

        For comparison, accepting every rod without measuring it has the error ${tex(1 - prior)}$.
        So the gauge is {"better" if error < 1 - prior else "worse"} than that.""",
        picture=picture,
    )
    third = Part(
        "rule_error",
        """
        The gauge can be set to accept another range. Write a function `rule_error(low, high)`. It
        takes the two ends of the range, in mm, as numbers with `low < high`. It returns $P_e$ for
        these rods.""",
        Exercise(
            rule_error,
            "Repeat parts (a) and (b), with the arguments in place of the two thresholds.",
            {
                "Divide the distances by σ, not by the variance.": (
                    lambda low, high: priors @ shares(low, high, sigmas**2)
                ),
                "Weight each share by its prior.": lambda low, high: shares(low, high).sum(),
                "That is the probability of being right.": (
                    lambda low, high: 1 - rule_error(low, high)
                ),
            },
            random=lambda rng: tuple(
                round(good + side * narrow * rng.uniform(0.3, 3), 1) for side in (-1, 1)
            ),
        ),
        f"""
        The steps are those of parts (a) and (b). A good rod is misclassified in its two tails, and
        a faulty rod between the thresholds.

        ```python
        from scipy.special import ndtr as Phi


        def rule_error(low, high):
            good_rejected = Phi((low - {good}) / {narrow}) + Phi(({good} - high) / {narrow})
            faulty_accepted = Phi((high - {faulty}) / {wide}) - Phi((low - {faulty}) / {wide})
            return {prior:g} * good_rejected + {1 - prior:g} * faulty_accepted
        ```""",
        marks=2,
    )
    return Problem("A gauge with two thresholds", statement, [first, second, third])


def step_densities(rng: Generator) -> Problem | None:
    widths = rng.permutation([1, 2, 2, int(rng.integers(1, 3))])
    edges, prior = np.r_[0, widths.cumsum()], rng.choice([0.3, 0.4, 0.6, 0.7])
    masses = (rng.multinomial(16, [[0.45, 0.3, 0.15, 0.1], [0.1, 0.15, 0.3, 0.45]]) + 1) / 20
    densities = masses / widths
    weighted = np.array([[prior], [1 - prior]]) * densities
    decisions, lower, higher = weighted.argmax(axis=0), weighted.min(axis=0), weighted.max(axis=0)
    if np.isclose(*weighted).any() or len({*decisions}) == 1:
        return None
    threshold, seen = int(rng.integers(1, edges[-1])), int(rng.integers(4))
    left = np.clip(threshold - edges[:-1], 0, widths)
    disputed = np.where(decisions == 0, widths - left, left)  # the length of D in each interval
    if not disputed.any():
        return None
    x, p_wrong = edges[seen] + 0.5, lower[seen] / weighted[:, seen].sum()
    least, excess = lower @ widths, (higher - lower) @ disputed
    starts = np.where(decisions == 0, edges[1:] - disputed, edges[:-1])
    pieces = np.flatnonzero(disputed)

    def picture(ax: Axes) -> None:
        """The hatched area under the lower curve is the Bayes error, and the dark one is the
        excess.
        """
        ax.stairs(lower, edges, hatch="///", color=style.GREY, lw=0, label="Bayes error")
        boxes = starts[pieces], (higher - lower)[pieces], disputed[pieces], lower[pieces]
        ax.bar(*boxes, align="edge", color=style.INK, alpha=0.55, label="excess")
        for k, row in enumerate(weighted):
            name = style.subscript("f", k)
            ax.stairs(row, edges, color=style.colour(k), ls=style.dashes(k), lw=2.2, label=name)
        ax.axvline(threshold, ymax=0.85, label="threshold", **style.PROBE)
        ax.set(xlabel="x", ylabel="P(ω) p(x | ω)", ylim=(0, 1.3 * higher.max()))
        ax.legend(
            loc="upper center",
            ncols=5,
            fontsize=10,
            columnspacing=0.8,
            handlelength=1.5,
            handletextpad=0.4,
        )

    head = ["$x$", *(f"{start} to {end}" for start, end in pairwise(edges))]
    given = [[rf"$p(x \mid \omega_{k + 1})$", *row] for k, row in enumerate(densities)]
    products = [[f"$f_{k + 1}$", *row] for k, row in enumerate(weighted)]
    decided = ["decide", *(rf"$\omega_{k + 1}$" for k in decisions)]
    areas = " + ".join(rf"{tex(f)} \times {w}" for f, w in zip(lower, widths, strict=True))
    strips = [
        [
            f"{starts[j]} to {starts[j] + disputed[j]}",
            f"${tex(higher[j])} - {tex(lower[j])}$",
            disputed[j],
            (higher[j] - lower[j]) * disputed[j],
        ]
        for j in pieces
    ]
    strip_areas = ((higher - lower) * disputed)[pieces]
    total = f"{terms(strip_areas)} = {tex(excess)}" if len(pieces) > 1 else tex(excess)
    statement = rf"""
        A feature $x$ lies between 0 and {edges[-1]}. The density of each class is constant on each
        of four intervals, and the table gives its height there. The prior of $\omega_1$ is
        {prior:g}, and all the other cases belong to $\omega_2$.

        {table(head, given)}
        """
    first = Part(
        "p_wrong",
        f"A case has $x = {x:g}$. What is the probability that the Bayes rule misclassifies it?",
        Exercise(
            p_wrong,
            "The Bayes rule takes the larger posterior. What remains is the chance of a mistake.",
            {
                "That is the probability of being right.": 1 - p_wrong,
                "That is a weighted density. Divide it by the evidence p(x).": lower[seen],
                "You left out the priors.": densities[:, seen].min() / densities[:, seen].sum(),
            },
        ),
        rf"""
        First find the weighted densities $f_i(x) = P(\omega_i)\,p(x \mid \omega_i)$. Multiply the
        first row by ${tex(prior)}$, and the second by ${tex(1 - prior)}$. The Bayes rule decides
        the class with the larger product.

        {table(head, [*products, decided])}

        At $x = {x:g}$ it decides $\omega_{decisions[seen] + 1}$. It is wrong if the case belongs to
        the other class, so we need the smaller posterior:

        $$P(\text{{error}} \mid x) = \frac{{\min(f_1, f_2)}}{{f_1 + f_2}}
        = {frac(lower[seen], terms(weighted[:, seen]))} = {tex(p_wrong)}.$$""",
    )
    second = Part(
        "bayes_error",
        "What is the Bayes error?",
        Exercise(
            least,
            "Find the area under the lower of the two weighted densities.",
            {
                "An area is a height times a width. Some intervals are wider than 1.": lower.sum(),
                "You left out the priors.": masses.min(axis=0).sum(),
                "That is the area under the higher curve, the chance of being right.": 1 - least,
            },
        ),
        rf"""
        The Bayes error is the area under the lower curve, $\int \min(f_1, f_2)\,dx$. This area
        consists of four rectangles. In each column of part (a), multiply the smaller product by
        the width of the interval:

        $$P_e = {areas} = {tex(least)}.$$""",
    )
    third = Part(
        "excess",
        rf"""
        Another rule decides $\omega_1$ below the threshold {threshold}, and $\omega_2$ above it.
        What is its excess error, that is, its $P_e$ minus the Bayes error?""",
        Exercise(
            excess,
            "Find where the two rules disagree, and take the area between the two curves there.",
            {
                "That is the rule's whole error. Subtract the Bayes error.": least + excess,
                "Where the rules disagree, count only the area between the curves.": (
                    higher @ disputed
                ),
                "That rule has its sides swapped. It should decide ω₁ below the threshold.": (
                    1 - excess - 2 * least
                ),
            },
        ),
        rf"""
        The excess is $\int_D \lvert f_1 - f_2 \rvert\,dx$, where $D$ is the set on which the rule
        disagrees with the Bayes rule. To find $D$, compare the rule with the decisions in part (a).

        {table(["they disagree from", "gap between the curves", "width", "area"], strips)}

        So the excess is ${total}$. The rule's whole error is
        ${tex(least)} + {tex(excess)} = {tex(least + excess)}$.""",
        picture=picture,
    )
    return Problem("Densities made of steps", statement, [first, second, third])


def target_error(rng: Generator) -> Problem | None:
    sigma, low = int(rng.choice([2, 4, 5, 8, 10])), 5 * int(rng.integers(4, 17))
    gap, targets = int(rng.integers(2, 5 * sigma // 2 + 1)), [0.001, 0.005, 0.01, 0.02, 0.05]
    target = float(rng.choice(targets))
    delta, z = gap / sigma, float(-ndtri(target))
    error, allowed = float(ndtr(-delta / 2)), gap / (2 * z)
    ratio = (sigma / allowed) ** 2
    readings = ceil(ratio)
    if not 2 < ratio < 40 or not 0.1 < ratio % 1 < 0.9:  # rounding must not change the count
        return None

    phi_table = table(["$z$", *(f"${ndtri(p):.4f}$" for p in targets)], [[r"$\Phi(z)$", *targets]])
    statement = rf"""
        A sensor tests whether a battery is weak or charged, and the two are equally common. Its
        reading follows $N({low}, {sigma**2})$ for a weak battery, and $N({low + gap}, {sigma**2})$
        for a charged one. The second number is the variance. All the variance comes from noise in
        the sensor. The factory wants a Bayes error of at most {target:g}. This table of $\Phi$
        is for parts (b) and (c).

        {phi_table}
        """
    first = Part(
        "bayes_error",
        "What is the Bayes error with one reading?",
        Exercise(
            error,
            "Find the distance Δ between the means, in standard deviations. Then use Φ(−Δ/2).",
            {
                "The threshold is only half of Δ from each mean.": ndtr(-delta),
                "Divide the distance by σ, not by the variance.": ndtr(-delta / sigma / 2),
                "Each of the two tails is weighted by its prior of ½.": 2 * error,
            },
        ),
        rf"""
        The standard deviation is $\sigma = \sqrt{{{sigma**2}}} = {sigma}$, so the distance between
        the means is

        $$\Delta = \frac{{\lvert\mu_2 - \mu_1\rvert}}{{\sigma}}
        = {frac(f"{low + gap} - {low}", sigma)} = {tex(delta)}.$$

        The priors and the variances are equal, so the threshold is the midpoint. It is $\Delta/2$
        standard deviations from each mean, and

        $$P_e = \Phi(-\Delta/2) = \Phi({tex(-delta / 2)}) = {tex(error)}.$$""",
    )
    second = Part(
        "largest_sigma",
        """
        A better sensor has the same two means, but less noise. What is the largest standard
        deviation with which one reading meets the factory's target?""",
        Exercise(
            allowed,
            "Find the Δ at which Φ(−Δ/2) equals the target. Then find the σ that gives this Δ.",
            {
                "The table gives −Δ/2, not −Δ.": 2 * allowed,
                "That is the variance. Give the standard deviation.": allowed**2,
                "That is the distance Δ that is needed. Now find σ from it.": 2 * z,
            },
        ),
        rf"""
        We need $\Phi(-\Delta/2) \le {target:g}$. By the table, $\Delta/2$ must be at least
        ${z:.4f}$. Since $\Delta = \lvert\mu_2 - \mu_1\rvert/\sigma$, the largest standard
        deviation is

        $$\sigma = \frac{{\lvert\mu_2 - \mu_1\rvert}}{{\Delta}}
        = \frac{{{gap}}}{{2 \times {z:.4f}}} = {tex(allowed)}.$$""",
    )
    third = Part(
        "readings",
        """
        Instead, the factory keeps the old sensor, and uses the average of $n$ readings as the
        feature. Their noise is independent, so the average has $1/n$ of the variance of one
        reading. What is the smallest whole number $n$ that meets the target?""",
        Exercise(
            readings,
            "The average has the standard deviation σ/√n. Compare it with the answer to part (b).",
            {
                "That is one reading too few. Round up, so that the target is met.": readings - 1,
                "Averaging divides the variance by n, so it divides σ only by √n.": (
                    ceil(sigma / allowed)
                ),
            },
        ),
        rf"""
        The average has the standard deviation ${sigma}/\sqrt{{n}}$. By part (b), this must be at
        most ${tex(allowed)}$. Solve for $n$:

        $$n \ge \left({frac(sigma, allowed)}\right)^2 = {tex(ratio)}.$$

        We round up, because ${readings - 1}$ readings would miss the target. So $n = {readings}$.
        """,
    )
    return Problem("Meeting a target error", statement, [first, second, third])


def counted_mistakes(rng: Generator) -> Problem | None:
    n, count = int(rng.choice([80, 100, 125, 160, 200, 250])), int(rng.integers(11, 36))
    claim = rng.choice([0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2])
    share, standard_error = count / n, sqrt(claim * (1 - claim) / n)
    distance, limit = (share - claim) / standard_error, n * (claim + 1.96 * standard_error)
    # The Gaussian approximation needs about ten expected mistakes.
    if n * claim < 10 or share > 0.3 or not 0.7 < distance < 4 or not 0.1 < limit % 1 < 0.9:
        return None
    if abs(distance - 1.96) < 0.05:
        return None

    def quadratic(z: float) -> tuple[float, float, float]:
        return n + z**2, 2 * count + z**2, count * share

    def wilson(z: float) -> list[float]:
        a, b, c = quadratic(z)
        return [(b + side * sqrt(b**2 - 4 * a * c)) / (2 * a) for side in (-1, 1)]

    a, b, c = (tex(each, 7) for each in quadratic(1.96))
    root = sqrt(float(b) ** 2 - 4 * float(a) * float(c))
    below = rf"2 \times {a}"
    ends, estimated = wilson(1.96), sqrt(share * (1 - share) / n)
    statement = f"""
        A company says that its classifier has an error probability of {claim:g}. You run it on {n}
        new, independent test cases, and it misclassifies {count} of them."""
    first = Part(
        "distance",
        """
        Suppose that the company is right, and use its value of $P_e$ in the standard error. By how
        many standard errors is your share of mistakes above that value?""",
        Exercise(
            distance,
            "Subtract the stated error from your share, and divide by √(Pₑ(1 − Pₑ)/n).",
            {
                "Put the company's Pₑ into the standard error, not your counted share.": (
                    (share - claim) / estimated
                ),
                "That divides by the variance. Take its square root.": distance / standard_error,
                "That is the standard error. Divide the difference by it.": standard_error,
            },
        ),
        rf"""
        Your share of mistakes is $\hat P_e = {frac(count, n)} = {tex(share, 5)}$. If the company is
        right, this share has the standard error

        $$\sqrt{{\frac{{P_e(1 - P_e)}}{{n}}}}
        = \sqrt{{\frac{{{tex(claim)} \times {tex(1 - claim)}}}{{{n}}}}} = {tex(standard_error)}.$$

        Counted in standard errors, the difference is

        $${frac(f"{tex(share, 5)} - {tex(claim)}", standard_error)} = {tex(distance)}.$$

        This is {"more" if distance > 1.96 else "less"} than 1.96, so the count
        {"does not agree" if distance > 1.96 else "agrees"} with the company's value.""",
    )
    second = Part(
        "most_mistakes",
        f"""
        A count of mistakes agrees with the company's value if its share is at most 1.96 standard
        errors from that value. Use the standard error of part (a). What is the largest count in
        {n} cases that agrees? Give a whole number.""",
        Exercise(
            floor(limit),
            "Add 1.96 standard errors to the stated error, and turn that share into a count.",
            {
                "That count is just outside the limit. Round down.": ceil(limit),
                "That goes up by only one standard error. Go up by 1.96 of them.": (
                    floor(n * (claim + standard_error) + 1e-9)
                ),
            },
        ),
        rf"""
        The share may be at most $P_e$ plus 1.96 standard errors. Multiply that by $n$ to get a
        number of mistakes:

        $${n} \times ({tex(claim)} + 1.96 \times {tex(standard_error)}) = {tex(limit)}.$$

        We round down, to stay within the limit. The largest count is ${floor(limit)}$.""",
    )
    third = Part(
        "wilson",
        """
        Find Wilson's 95 % interval for the true error, from your count. Use 1.96, and keep six
        digits until the end. Give a list of two probabilities, with the lower one first.""",
        Exercise(
            ends,
            "At each end P, your share is 1.96 √(P(1 − P)/n) away. Square that, and solve for P.",
            {
                "That is the simpler interval. Wilson's has the candidate in the standard error.": (
                    [share - 1.96 * estimated, share + 1.96 * estimated]
                ),
                "When you square both sides, square the 1.96 too.": wilson(sqrt(1.96)),
                "Give the lower end first.": ends[::-1],
            },
        ),
        rf"""
        At each end $P$ of the interval, the counted share is exactly 1.96 standard errors away.
        Square both sides of that condition:

        $$({tex(share, 5)} - P)^2 = 1.96^2\,\frac{{P\,(1 - P)}}{{{n}}}.$$

        Multiply both sides by ${n}$, and multiply out the brackets:

        $${c} - {2 * count}\,P + {n}\,P^2 = 3.8416\,P - 3.8416\,P^2.$$

        Collect the terms:

        $${a}\,P^2 - {b}\,P + {c} = 0.$$

        The formula for the roots of a quadratic needs

        $$\sqrt{{{b}^2 - 4 \times {a} \times {c}}} = {tex(root, 6)}.$$

        So the two ends are

        $${frac(f"{b} - {tex(root, 6)}", below)} = {tex(ends[0])},
        \qquad {frac(f"{b} + {tex(root, 6)}", below)} = {tex(ends[1])}.$$

        The company's value, ${tex(claim)}$, lies {"outside" if claim < ends[0] else "inside"} this
        interval, as we expect from part (a).""",
        marks=2,
    )
    return Problem("Testing a company's claim", statement, [first, second, third])


PROBLEMS = [accepted_range, step_densities, target_error, counted_mistakes]
