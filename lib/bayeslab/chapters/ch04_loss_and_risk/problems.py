"""Problems on expected losses, the threshold of least risk, the ROC curve and rejecting."""

from collections.abc import Iterable
from math import log

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import ndtr

from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style


def _products(first: Iterable[float], second: Iterable[float]) -> str:
    return " + ".join(rf"{tex(a)} \times {tex(b)}" for a, b in zip(first, second, strict=True))


def three_actions(rng: Generator) -> Problem | None:
    grades, actions = ["good", "bruised", "rotten"], ["sell", "press", "discard"]
    least, most = [[0, 1, 5], [2, 0, 2], [12, 3, 0]], [[0, 4, 9], [6, 0, 4], [20, 8, 0]]
    loss = rng.integers(least, most, endpoint=True)
    posteriors = (rng.multinomial(17, rng.dirichlet([0.8, 0.3, 0.5])) + 1) / 20
    priors = (rng.multinomial(17, [0.65, 0.25, 0.1]) + 1) / 20
    expected = posteriors @ loss
    (_, press_good, discard_good), _, (sell_rotten, press_rotten, _) = loss
    saved_on_rotten, saved_on_good = sell_rotten - press_rotten, discard_good - press_good
    low = press_good / (press_good + saved_on_rotten)
    high = saved_on_good / (saved_on_good + press_rotten)
    if high - low < 0.1 or np.diff(np.sort(expected)).min() < 0.05:
        return None

    def picture(ax: Axes) -> None:
        """The expected loss of each action. Pressing has the lowest line in the grey band."""
        ax.axvspan(low, high, color=style.REJECT, alpha=0.2, linewidth=0)
        for i, action in enumerate(actions):
            ax.plot([0, 1], loss[::2, i], color=style.INK, linestyle=style.dashes(i))
            ax.text(1.01, loss[2, i], action, va="bottom" if i == 2 else "center")
        ax.set(xlim=(0, 1.15), ylim=(0, None), xticks=np.linspace(0, 1, 6))
        ax.set(xlabel="q, the posterior of rotten", ylabel="expected loss, cents")

    statement = f"""
        An apple is good, bruised or rotten. A farm can sell it, press it for juice, or discard it.
        The table gives the losses in cents. The row is the truth, and the column is the action.

        {table(["", *actions], [[grade, *row] for grade, row in zip(grades, loss, strict=True)])}
        """
    sums = "\n\n".join(
        rf"$$\text{{{action}: }} {_products(posteriors, loss[:, i])} = {tex(expected[i])}.$$"
        for i, action in enumerate(actions)
    )
    first = Part(
        "apple_losses",
        f"""
        For one apple, the posteriors of good, bruised and rotten are ${tex(posteriors)}$. Find the
        expected loss of each action, in cents. Give a list in the order sell, press, discard.""",
        Exercise(
            expected.tolist(),
            "Take an action's column, multiply each entry by the posterior of its row, and add.",
            {
                "You added along the rows. Each action has a column.": loss @ posteriors,
                "Weight the losses by the posteriors, and not equally.": loss.mean(axis=0),
                "Each loss is weighted by the posterior of its row, not of its column.": (
                    posteriors * loss.sum(axis=0)
                ),
            },
        ),
        rf"""
        The expected loss of action $i$ is $\ell_i = \sum_k P(\omega_k \mid x)\,\lambda_{{ki}}$.
        So we multiply each entry of its column by the posterior of that row, and add:

        {sums}

        The smallest is ${tex(expected.min())}$, so the best action is to
        {actions[expected.argmin()]} this apple.""",
    )
    pressing = terms([press_good, press_rotten], ["(1 - q)", "q"])
    second = Part(
        "press_between",
        """
        Another apple is certainly not bruised, and its posterior of being rotten is $q$. Between
        which two values of $q$ is pressing the best action? Give a list, with the lower first.""",
        Exercise(
            [low, high],
            "Write each expected loss in terms of q. Compare pressing with each of the others.",
            {
                "Those are posteriors of good. Here q belongs to rotten.": [1 - high, 1 - low],
                "Pressing has a loss for both kinds of apple. Keep both terms each time.": [
                    press_good / (press_good + sell_rotten),
                    discard_good / (discard_good + press_rotten),
                ],
                "Those are values of q/(1 − q). Solve for q itself.": [
                    low / (1 - low),
                    high / (1 - high),
                ],
                "Give the lower value first.": [high, low],
            },
        ),
        rf"""
        The posteriors are $1 - q$ for good, 0 for bruised and $q$ for rotten. So selling has the
        expected loss ${sell_rotten}q$, and discarding has ${discard_good}(1 - q)$. Pressing has
        ${pressing}$.

        Pressing is cheaper than selling if ${pressing} < {sell_rotten}q$. Multiply out the bracket,
        and collect the terms in $q$ on the right:

        $${press_good} < ({sell_rotten} - {press_rotten} + {press_good})\,q,
        \qquad q > {frac(press_good, saved_on_rotten + press_good)} = {tex(low)}.$$

        It is cheaper than discarding if ${pressing} < {discard_good}(1 - q)$. This time, collect
        the terms in $q$ on the left:

        $$({discard_good} + {press_rotten} - {press_good})\,q < {discard_good} - {press_good},
        \qquad q < {frac(saved_on_good, saved_on_good + press_rotten)} = {tex(high)}.$$

        Between these values we press the apple, although we know that it is not bruised. Pressing
        avoids both of the expensive mistakes.""",
        picture=picture,
    )

    def best(likelihoods: Array, weights: Array = priors, prices: ArrayLike = loss) -> Array:
        return np.asarray(np.dot(likelihoods * weights, prices).argmin(axis=1))

    def apples(rng: Generator) -> tuple[Array]:
        likelihoods = rng.dirichlet(np.ones(3), 25).round(2)
        lowest, next_lowest, _ = np.sort((likelihoods * priors) @ loss).T
        return (likelihoods[next_lowest - lowest > 1e-6],)  # leave out the ties

    third = Part(
        "best_actions",
        rf"""
        The priors of good, bruised and rotten are ${tex(priors)}$. Write a function
        `best_actions(likelihoods)`. It takes an $n \times 3$ numpy array. Each row belongs to one
        apple, and holds $p(x \mid \omega_k)$ for the three classes, in the same order. Return an
        array of the $n$ actions of least risk, with 0 for sell, 1 for press and 2 for discard.""",
        Exercise(
            lambda likelihoods: best(likelihoods),
            "Find each apple's posteriors, then its three expected losses, and take the least.",
            {
                "You left out the priors.": lambda likelihoods: best(likelihoods, np.ones(3)),
                "The loss matrix is transposed. Its rows are the truth.": lambda likelihoods: best(
                    likelihoods, prices=loss.T
                ),
                "That is the most probable class. It ignores the losses.": lambda likelihoods: best(
                    likelihoods, prices=1 - np.eye(3)
                ),
                "Number the actions from 0 here.": lambda likelihoods: best(likelihoods) + 1,
            },
            random=apples,
        ),
        f"""
        Bayes' rule turns each row of likelihoods into posteriors. Multiplying these by the loss
        matrix does the sums of part (a) for all the apples at once. In each row we then take the
        position of the smallest expected loss.

        ```python
        def best_actions(likelihoods):
            loss = np.array({loss.tolist()})
            weighted = likelihoods * np.array({priors.tolist()})
            posteriors = weighted / weighted.sum(axis=1, keepdims=True)
            return (posteriors @ loss).argmin(axis=1)
        ```""",
        marks=2,
    )
    return Problem("Sell, press or discard", statement, [first, second, third])


def costly_threshold(rng: Generator) -> Problem | None:
    sigma, low = int(rng.integers(2, 5)), int(rng.integers(8, 17))
    gap = 2 * int(rng.integers(sigma // 2 + 1, sigma + 2))
    high, middle, scale = low + gap, low + gap / 2, sigma**2 / gap
    sound = rng.choice([0.6, 0.7, 0.75, 0.8, 0.9, 0.95])
    cracked = 1 - sound
    alarm = int(rng.integers(1, 6))
    repair, miss = alarm + int(rng.integers(1, 6)), int(rng.choice([12, 15, 20, 25, 30, 40]))
    extra = miss - repair
    tau = alarm * sound / (extra * cracked)
    threshold = middle + scale * log(tau)
    z1, z2 = (threshold - low) / sigma, (threshold - high) / sigma
    if max(abs(z1), abs(z2)) > 2.5 or min(abs(z1), abs(z2)) < 0.2:
        return None
    opened, missed = float(ndtr(-z1)), float(ndtr(z2))
    r1, r2 = alarm * opened, miss * missed + repair * (1 - missed)
    risk = sound * r1 + cracked * r2
    # A student who rounds x₀ and then reads Φ from a table must be marked right too.
    passed = ndtr(np.round((round(threshold, 2) - np.array([low, high])) / sigma, 2)).round(4)
    from_table = sound * alarm * (1 - passed[0]) + cracked * (repair + extra * passed[1])
    if abs(from_table / risk - 1) > 5e-4:
        return None

    head = ["", r"pass (decide $\omega_1$)", r"open (decide $\omega_2$)"]
    statement = rf"""
        A weld, which joins two pipes, is sound ($\omega_1$) or cracked ($\omega_2$). Its reading in
        a scan follows $N({low}, {sigma**2})$ if it is sound, and $N({high}, {sigma**2})$ if it is
        cracked. The second number is the variance. Of all welds, {100 * sound:g} % are sound.

        We must pass each weld or open it. The table gives the losses. Opening a cracked weld is the
        correct decision, but the repair is not free.

        {table(head, [["truly sound", 0, alarm], ["truly cracked", miss, repair]])}
        """
    first = Part(
        "tau",
        r"""
        The rule of least risk opens a weld if $p(x \mid \omega_2) / p(x \mid \omega_1) > \tau$.
        Find $\tau$.""",
        Exercise(
            tau,
            "For each class, multiply its prior by the extra cost of the wrong decision.",
            {
                "Only the extra cost of a miss counts. Subtract the loss of the repair.": (
                    alarm * sound / (miss * cracked)
                ),
                "The ratio is inverted: the sound welds belong in the numerator.": 1 / tau,
                "You left out the priors.": alarm / extra,
                "That is the threshold of least error. Include the losses.": sound / cracked,
            },
        ),
        rf"""
        Only the extra cost of a wrong decision matters, compared with the correct decision for the
        same class. Each extra cost is multiplied by the prior of its class:

        $$\tau = \frac{{(\lambda_{{12}} - \lambda_{{11}})\,P(\omega_1)}}
        {{(\lambda_{{21}} - \lambda_{{22}})\,P(\omega_2)}}
        = \frac{{({alarm} - 0) \times {tex(sound)}}}{{({miss} - {repair}) \times {tex(cracked)}}}
        = {frac(alarm * sound, extra * cracked)} = {tex(tau)}.$$""",
    )
    second = Part(
        "open_above",
        "Above what reading $x_0$ does this rule open a weld?",
        Exercise(
            threshold,
            "Start at the midpoint of the means, and add a shift that is proportional to ln τ.",
            {
                "The shift has the wrong sign. A larger τ raises the threshold.": (
                    middle - scale * log(tau)
                ),
                "The shift has the variance σ² in it, not σ.": middle + sigma / gap * log(tau),
                "That is the threshold of least error. Include the losses.": (
                    middle + scale * log(sound / cracked)
                ),
            },
        ),
        rf"""
        The variances are equal, so the logarithm of the likelihood ratio is a straight line in $x$.
        It equals $\ln\tau$ at

        $$x_0 = \frac{{\mu_1 + \mu_2}}{{2}} + \frac{{\sigma^2}}{{\mu_2 - \mu_1}} \ln\tau.$$

        With our numbers,

        $$x_0 = {tex(middle)} + {frac(sigma**2, gap)} \ln {tex(tau)}
        = {tex(middle)} + {tex(scale)} \times {factor(log(tau))} = {tex(threshold)}.$$

        Because $\tau$ is {"above" if tau > 1 else "below"} 1, the threshold is
        {"above" if tau > 1 else "below"} the midpoint of the means.""",
    )
    third = Part(
        "weld_risk",
        "What is the risk of this rule?",
        Exercise(
            risk,
            "Find each class's probabilities of both decisions with Φ. Weight by loss and prior.",
            {
                "That leaves out the repairs. A correct decision can have a loss too.": (
                    sound * r1 + cracked * miss * missed
                ),
                "That is r₁ + r₂. Weight each class risk by its prior.": r1 + r2,
                "That is the error probability. Multiply each outcome by its loss.": (
                    sound * opened + cracked * missed
                ),
            },
        ),
        rf"""
        The standard deviation is ${sigma}$. A sound weld is opened if its reading is above $x_0$,
        and a cracked weld is passed if its reading is below $x_0$:

        $$C_{{12}} = 1 - \Phi\left({frac(f"{tex(threshold, 6)} - {low}", sigma)}\right)
        = 1 - \Phi({tex(z1)}) = {tex(opened)},$$

        $$C_{{21}} = \Phi\left({frac(f"{tex(threshold, 6)} - {high}", sigma)}\right)
        = \Phi({tex(z2)}) = {tex(missed)}.$$

        The other cracked welds are repaired, so $C_{{22}} = 1 - {tex(missed)} = {tex(1 - missed)}$.
        Each class risk is $r_k = \sum_i \lambda_{{ki}}\,C_{{ki}}$:

        $$r_1 = {alarm} \times {tex(opened)} = {tex(r1)},$$

        $$r_2 = {miss} \times {tex(missed)} + {repair} \times {tex(1 - missed)} = {tex(r2)}.$$

        The risk, which is the average loss for one weld, weights them by the priors:

        $$r = {tex(sound)} \times {tex(r1)} + {tex(cracked)} \times {tex(r2)} = {tex(risk)}.$$""",
        marks=2,
    )
    return Problem("Cracked welds", statement, [first, second, third])


def roc_point(rng: Generator) -> Problem | None:
    shares = [[0.55, 0.27, 0.14, 0.04], [0.06, 0.16, 0.3, 0.48]]
    likelihoods = (rng.multinomial(16, shares) + 1) / 20
    fraud, alarm = rng.choice([0.05, 0.1, 0.2, 0.25]), int(rng.integers(1, 6))
    honest, miss = 1 - fraud, int(rng.choice([6, 8, 10, 12, 15, 20, 25, 30, 40]))
    # From no alarms, through rules A, B and C, to an alarm for every payment.
    a, b = np.c_[[0, 0], likelihoods[:, ::-1].cumsum(axis=1)]
    stake_a, stake_b = alarm * honest, miss * fraud
    risks = stake_a * a + stake_b * (1 - b)
    best, names = int(risks.argmin()), " ABC"
    rising = np.diff(likelihoods[1] / likelihoods[0]).min() > 0.01
    if not rising or best in (0, 4) or np.diff(np.sort(risks))[0] < 0.02 * risks[best]:
        return None
    left = int(rng.integers(1, 3))
    more_alarms, more_found = likelihoods[:, 3 - left]
    break_even = stake_a * more_alarms / (fraud * more_found)
    points, tau = np.c_[a, b][1:4], stake_a / stake_b

    def picture(ax: Axes) -> None:
        """The three rules on the ROC curve. All points of the dashed line have the same risk as
        the best rule, and the other rules lie below it.
        """
        ax.plot(a, b, marker="o", clip_on=False, label="ROC curve", **style.BOUNDARY)
        line = b[best] + tau * (np.array([0, 1]) - a[best])
        ax.plot([0, 1], line, label=f"equal risk, slope {tau:.3g}", **style.REFERENCE)
        for i in (1, 2, 3):
            ax.annotate(names[i], (a[i], b[i]), (6, -15), textcoords="offset points")
        ax.set(xlim=(0, 1), ylim=(0, 1.05), xlabel="false-alarm rate a", ylabel="detection rate b")
        ax.legend(loc="lower right")

    rows = [["honest", *likelihoods[0]], ["fraud", *likelihoods[1]]]
    statement = rf"""
        A bank gives each payment a score from 1 to 4. Each row of the table gives the probabilities
        of the scores for one class: honest payments ($\omega_1$), or frauds ($\omega_2$).

        {table(["", *(f"score {score}" for score in range(1, 5))], rows)}

        Rule A raises an alarm if the score is 4, rule B if it is 3 or more, and rule C if it is 2
        or more. Of all payments, {100 * fraud:g} % are frauds. A false alarm costs {alarm}, a
        missed fraud costs {miss}, and correct decisions cost nothing."""
    added = [
        [names[i], *(f"${terms(row[4 - i :])}$" for row in likelihoods), points[i - 1]]
        for i in (1, 2, 3)
    ]
    first = Part(
        "roc_points",
        """
        Find each rule's false-alarm rate $a$ and detection rate $b$, as numbers between 0 and 1.
        Give a list of three pairs `[a, b]`, in the order A, B, C.""",
        Exercise(
            points,
            "In each row, add the probabilities of all the scores that raise the alarm.",
            {
                "Give the false-alarm rate first in each pair.": points[:, ::-1],
                "The detection rate counts the frauds that are found, not those missed.": (
                    np.c_[a, 1 - b][1:4]
                ),
                "A rule also raises the alarm at every higher score. Add those in.": (
                    likelihoods.T[:0:-1]
                ),
                "Each rate is a fraction of one class. Do not multiply it by the prior.": (
                    points * [honest, fraud]
                ),
            },
        ),
        f"""
        Add the probabilities of the scores that raise the alarm. The honest row gives $a$, and the
        fraud row gives $b$. The priors and the losses are not needed.

        {table(["rule", "$a$", "$b$", "$(a, b)$"], added)}
        """,
    )
    sums = "\n\n".join(
        rf"$$\text{{{names[i]}: }} {tex(stake_a)} \times {tex(a[i])}"
        rf" + {tex(stake_b)} \times {tex(1 - b[i])} = {tex(risks[i])}.$$"
        for i in (1, 2, 3)
    )
    second = Part(
        "best_risk",
        "What is the risk of the best of the three rules?",
        Exercise(
            float(risks[best]),
            "Weight the rate of each kind of mistake by its loss and its prior. Try each rule.",
            {
                "You left out the priors.": (alarm * a + miss * (1 - b))[1:4].min(),
                "That is the least error probability. Include the losses.": (
                    (honest * a + fraud * (1 - b))[1:4].min()
                ),
                "You pay for the frauds that are missed, which are the fraction 1 − b.": (
                    (stake_a * a + stake_b * b)[1:4].min()
                ),
            },
        ),
        rf"""
        We pay for a fraction $a$ of the honest payments, and for a fraction $1 - b$ of the frauds:

        $$r = \lambda_{{12}}\,P(\omega_1)\,a + \lambda_{{21}}\,P(\omega_2)\,(1 - b).$$

        The two weights are ${alarm} \times {tex(honest)} = {tex(stake_a)}$ and
        ${miss} \times {tex(fraud)} = {tex(stake_b)}$. So the risks are

        {sums}

        Rule {names[best]} is the best, with the risk ${tex(risks[best])}$.""",
        picture=picture,
    )
    strict, loose = names[left], names[left + 1]
    third = Part(
        "break_even",
        f"""
        The cost of a missed fraud changes, and everything else stays the same. At what cost do
        rules {strict} and {loose} have the same risk?""",
        Exercise(
            break_even,
            "Write both risks with the cost of a miss as an unknown, and set them equal.",
            {
                "You left out the priors.": alarm * more_alarms / more_found,
                "The priors are swapped. False alarms happen to honest payments.": (
                    alarm * fraud * more_alarms / (honest * more_found)
                ),
                "That makes one rule's two kinds of mistake cost the same. Compare two rules.": (
                    stake_a * a[left] / (fraud * (1 - b[left]))
                ),
            },
        ),
        rf"""
        Going from rule {strict} to rule {loose} raises $a$ by
        ${tex(a[left + 1])} - {tex(a[left])} = {tex(more_alarms)}$, and raises $b$ by
        ${tex(b[left + 1])} - {tex(b[left])} = {tex(more_found)}$. The risks are equal if the new
        false alarms cost as much as the new detections save:

        $${alarm} \times {tex(honest)} \times {tex(more_alarms)}
        = \lambda_{{21}} \times {tex(fraud)} \times {tex(more_found)}.$$

        So $\lambda_{{21}} = {frac(stake_a * more_alarms, fraud * more_found)} = {tex(break_even)}$.
        If a miss costs more than this, rule {loose} is better than rule {strict}.""",
    )
    return Problem("A point on the ROC curve", statement, [first, second, third])


def reject_option(rng: Generator) -> Problem | None:
    shares = np.array([[20, 2, 1, 5, 4], [2, 18, 2, 7, 3], [1, 4, 16, 3, 12]]) / 100
    counts = (rng.multinomial(85, shares.ravel()) + 1).reshape(3, 5)[:, rng.permutation(5)]
    mistake = int(rng.choice([10, 20]))
    cost = int(rng.integers(mistake // 5, mistake // 2 + 1))
    totals, right = counts.sum(axis=0), counts.max(axis=0)
    wrong, limit = totals - right, 1 - cost / mistake
    largest = right / totals
    rejected = largest < limit
    tied = ((counts == right).sum(axis=0) > 1).any() or np.abs(largest - limit).min() < 0.01
    if tied or rejected.all() or not rejected.any():
        return None
    p_reject, p_error = totals[rejected].sum() / 100, wrong[~rejected].sum() / 100
    risk = mistake * p_error + cost * p_reject
    worst = int(largest.argmin())
    highest_cost = mistake * (1 - largest[worst])

    materials, signals = ["glass", "metal", "plastic"], list("ABCDE")
    rows = [[name, *row] for name, row in zip(materials, counts, strict=True)]
    statement = f"""
        A machine sorts waste into glass, metal and plastic. Its sensor gives one of five signals,
        A to E. The table shows how many items in every 100 have each material and signal. Take
        these as the true proportions.

        {table(["", *signals], rows)}

        An item in the wrong bin costs {mistake} cents, and an item in the right bin costs nothing.
        The machine may also reject an item, which means passing it to a person who is always right.
        That costs {cost} cents. The machine follows the rule of least risk."""
    decisions = np.where(rejected, "reject", np.array(materials)[counts.argmax(axis=0)])
    steps = [
        [
            signals[j],
            totals[j],
            f"${right[j]}/{totals[j]} = {tex(largest[j])}$",
            str(decisions[j]),
        ]
        for j in range(5)
    ]
    first = Part(
        "p_reject",
        "What fraction of all the items does it reject? Give a number between 0 and 1.",
        Exercise(
            p_reject,
            "For each signal, compare the best bin's expected loss with the cost of rejecting.",
            {
                "That is the fraction that the machine decides by itself.": 1 - p_reject,
                "That is the fraction of the signals. Count the items that have them.": (
                    rejected.mean()
                ),
                "All the items with a rejected signal are rejected, not only the likely errors.": (
                    wrong[rejected].sum() / 100
                ),
            },
        ),
        rf"""
        Dividing every loss by {mistake} changes no decision, and gives 0-1 loss with
        $c = {frac(cost, mistake)} = {tex(cost / mistake)}$. By Chow's rule, we reject if the
        largest posterior is below $1 - c = {tex(limit)}$. For each signal, the largest posterior is
        the largest count in its column, divided by the column's total.

        {table(["signal", "items", "largest posterior", "decision"], steps)}

        Now count the items that have a rejected signal:

        $$P(\text{{reject}}) = {frac(terms(totals[rejected]), 100)} = {tex(p_reject)}.$$""",
    )
    second = Part(
        "sorting_risk",
        "What is the risk of this rule, in cents for one item?",
        Exercise(
            risk,
            "Add the cost of the mistakes and the cost of the rejections, averaged over all items.",
            {
                "That leaves out the cost of the rejections.": mistake * p_error,
                "A rejected item is never put in the wrong bin. Do not count it as an error too.": (
                    mistake * wrong.sum() / 100 + cost * p_reject
                ),
                "The errors must be a fraction of all the items, not of the decided ones.": (
                    mistake * p_error / (1 - p_reject) + cost * p_reject
                ),
                "A mistake does not cost 1 here. Multiply the errors by their loss.": (
                    p_error + cost * p_reject
                ),
            },
        ),
        rf"""
        Mistakes happen only with the signals that are not rejected. In those columns, every item
        outside the largest count goes in the wrong bin:

        $$P_e = {frac(terms(wrong[~rejected]), 100)} = {tex(p_error)}.$$

        The risk has one part for the mistakes, and one for the rejections:

        $$r = {mistake} \times {tex(p_error)} + {cost} \times {tex(p_reject)} = {tex(risk)}.$$

        Without the person, {wrong.sum()} items in 100 would be misclassified, and the risk would be
        ${tex(mistake * wrong.sum() / 100)}$.""",
    )
    third = Part(
        "highest_cost",
        """
        The cost of rejecting rises. Above what cost, in cents, does the machine reject no item at
        all?""",
        Exercise(
            highest_cost,
            "Find the most doubtful signal. What is the expected loss of its best bin?",
            {
                "That limit holds for any sensor. With this one, rejection stops sooner.": (
                    mistake * 2 / 3
                ),
                "Above that cost the clearest signal is decided. Look at the most doubtful one.": (
                    mistake * (1 - largest.max())
                ),
                "That is a probability of error. Multiply it by the cost of a mistake.": (
                    1 - largest[worst]
                ),
            },
        ),
        rf"""
        A signal is rejected as long as rejecting costs less than deciding. So the last signal to be
        rejected is the one whose largest posterior is smallest. That is true of signal
        {signals[worst]}, for which the best bin has the expected loss

        $${mistake} \times \left(1 - {frac(right[worst], totals[worst])}\right)
        = {tex(highest_cost)}.$$

        If rejecting costs more than this, deciding is cheaper for every signal.""",
    )
    return Problem("When to ask a person", statement, [first, second, third])


PROBLEMS = [three_actions, costly_threshold, roc_point, reject_option]
