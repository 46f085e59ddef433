"""Problems on counting words, tuning a threshold, rare spam and rejected digits."""

from itertools import pairwise
from math import log, sqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style


def bag_of_words(rng: Generator) -> Problem | None:
    words = ["cash", "offer", "report", "team"]
    good_messages, spam_messages = int(rng.integers(5, 10)), int(rng.integers(2, 7))
    counts = np.array([rng.integers([0, 1, 3, 3], [3, 5, 10, 10]), rng.integers(2, 8, 4)])
    counts[1, 2:] = rng.permutation([0, int(rng.integers(1, 4))])
    totals = counts.sum(axis=1)
    if good_messages == spam_messages or totals[0] < good_messages or totals[1] < spam_messages:
        return None
    messages = good_messages + spam_messages
    priors = np.array([good_messages, spam_messages]) / messages
    theta = (counts + 1) / (totals[:, None] + 4)
    twice, once = int(rng.integers(2)), int(rng.integers(2, 4))
    message = f"{words[twice]} {words[once]} tonight {words[twice]}"
    x = np.bincount([twice, twice, once], minlength=4).astype(float)
    products = priors * np.prod(theta**x, axis=1)
    weights, intercept = np.log(theta[1] / theta[0]), log(spam_messages / good_messages)

    def p_spam(seen: Array, shares: Array = priors) -> float:
        weighted = shares * np.prod(theta**seen, axis=1)
        return float(weighted[1] / weighted.sum())

    def longer_message(rng: Generator) -> tuple[object]:
        while True:
            seen = rng.multinomial(rng.integers(5, 13), [0.25] * 4)
            if abs(intercept + seen @ weights) > 0.01:  # at 0, only rounding would be compared
                return (seen,)

    def fractions(k: int) -> list[str]:
        return [frac(count + 1, totals[k] + 4) for count in counts[k]]

    def product(k: int, own_messages: int) -> str:
        return rf"""{frac(own_messages, messages)} \times \left({fractions(k)[twice]}\right)^2
        \times {fractions(k)[once]} = {tex(products[k])}"""

    statement = f"""
        A multinomial naive Bayes filter is trained on {good_messages} good messages and
        {spam_messages} spams, and takes its priors from these two numbers. Its vocabulary has four
        words, and it ignores all other words. The table counts how often each word appears in the
        training messages. The filter uses Laplace smoothing, which adds 1 to each count in the
        table.

        {table(["count", *words], [["in good mail", *counts[0]], ["in spam", *counts[1]]])}
        """
    first = Part(
        "theta_spam",
        r"""
        Find the smoothed probability $\theta$ of each word in spam. Give a list of four numbers,
        in the order of the table.""",
        Exercise(
            theta[1].tolist(),
            "Add 1 to each count in the row for spam, and divide by the new total of that row.",
            {
                "You left out the smoothing.": counts[1] / totals[1],
                "Each of the four counts grows by 1, so their total grows by 4.": (
                    (counts[1] + 1) / (totals[1] + 1)
                ),
                "Smooth the total too, or the probabilities will not add up to 1.": (
                    (counts[1] + 1) / totals[1]
                ),
                "Divide by the total of the class's row, not of the word's column.": (
                    (counts[1] + 1) / (counts + 1).sum(axis=0)
                ),
            },
        ),
        rf"""
        The smoothed probability of word $j$ in class $k$ is

        $$\theta_{{kj}} = \frac{{N_{{kj}} + 1}}{{\sum_l N_{{kl}} + d}}.$$

        The counts in spam add up to ${terms(counts[1])} = {totals[1]}$. The vocabulary has $d = 4$
        words, so the denominator is ${totals[1]} + 4 = {totals[1] + 4}$:

        $$\theta_\text{{spam}} = \left({", ".join(fractions(1))}\right) = {tex(theta[1])}.$$

        The word "{words[counts[1].argmin()]}" never appeared in spam. Without smoothing, that one
        word would make spam impossible, whatever else a message said.""",
    )
    second = Part(
        "p_spam",
        f'What probability of spam does the filter give to the message "{message}"?',
        Exercise(
            p_spam(x),
            "For each class, multiply the prior by one θ for each known word of the message. "
            "Then divide by the sum of the two products.",
            {
                "You left out the priors.": p_spam(x, np.ones(2)),
                "A word that appears twice gives two factors.": p_spam(np.minimum(x, 1)),
                "That is the prior times the likelihood. Divide it by the sum for both classes.": (
                    products[1]
                ),
                "That is the probability of good mail.": 1 - p_spam(x),
            },
        ),
        rf"""
        The counts in good mail add up to ${totals[0]}$, so their denominator is
        ${totals[0]} + 4 = {totals[0] + 4}$:

        $$\theta_\text{{good}} = \left({", ".join(fractions(0))}\right).$$

        The word "tonight" is not in the vocabulary, so we ignore it. For each class, multiply the
        prior by the probability of "{words[twice]}" twice, and by that of "{words[once]}" once:

        $$\text{{spam: }} {product(1, spam_messages)},$$

        $$\text{{good: }} {product(0, good_messages)}.$$

        The posterior of spam is its share of the sum:

        $$P(\text{{spam}} \mid x) = {frac(products[1], terms(products[::-1]))}
        = {tex(p_spam(x))}.$$""",
    )
    third = Part(
        "log_odds",
        """
        Write a function `log_odds(x)`. It takes a numpy array with a message's counts of the four
        words, in the order of the table. It returns one number: the filter's log odds of spam,
        with natural logarithms. Do not round any number in your code.""",
        Exercise(
            lambda x: float(intercept + x @ weights),
            "Subtract the score of good mail from that of spam. A score is ln P(ω) + Σ x ln θ.",
            {
                "You left out the priors.": lambda x: x @ weights,
                "Those are the log odds of good mail.": lambda x: -intercept - x @ weights,
                "Count a word each time that it appears.": lambda x: intercept + (x > 0) @ weights,
                "That is the score of spam alone. Subtract the score of good mail.": lambda x: (
                    log(priors[1]) + x @ np.log(theta[1])
                ),
            },
            random=longer_message,
        ),
        rf"""
        A class's score is $g_k(x) = \ln P(\omega_k) + \sum_j x_j \ln\theta_{{kj}}$. The log odds
        are the score of spam minus the score of good mail:

        $$\ln\frac{{P(\text{{spam}})}}{{P(\text{{good}})}}
        + \sum_j x_j \ln\frac{{\theta_{{\text{{spam}},j}}}}{{\theta_{{\text{{good}},j}}}}.$$

        The first term is $\ln{frac(spam_messages, good_messages)} = {tex(intercept)}$. Each time
        that a word appears, it adds its own logarithm. In the order of the table, these are
        ${tex(weights)}$. A positive one is evidence for spam.

        ```python
        def log_odds(x):
            theta_good = np.array({(counts[0] + 1).tolist()}) / {totals[0] + 4}
            theta_spam = np.array({(counts[1] + 1).tolist()}) / {totals[1] + 4}
            return np.log({spam_messages} / {good_messages}) + x @ np.log(theta_spam / theta_good)
        ```""",
        marks=2,
    )
    return Problem("A filter that counts words", statement, [first, second, third])


def tuned_threshold(rng: Generator) -> Problem | None:
    cost, n = int(rng.choice([4, 5, 6, 8, 9, 10])), int(rng.choice([200, 250, 400]))
    odds = rng.integers([-4, 1, 3, 6, 11, 16], [-1, 2, 5, 10, 14, 20])
    good = rng.integers([0, 5, 2, 1, 0, 0], [1, 15, 10, 6, 4, 2])
    spam = rng.integers([1, 2, 4, 6, 12, 25], [6, 8, 13, 20, 30, 50])
    good[0] = n - good.sum() - spam.sum()

    # Entry i is for a threshold that delivers the first i columns.
    lost, missed = good.sum() - np.r_[0, good.cumsum()], np.r_[0, spam.cumsum()]
    totals = cost * lost + missed
    formula, best = int((odds <= log(cost)).sum()), int(totals.argmin())
    if best <= formula or best == len(odds) or (totals == totals[best]).sum() > 1:
        return None
    risks = totals / n
    saved, let_in = lost[formula] - lost[best], missed[best] - missed[formula]
    gain, squares = risks[formula] - risks[best], saved * cost**2 + let_in
    variance = (squares - n * gain**2) / (n - 1)
    error = sqrt(variance / n)
    if abs(gain / error - 2) < 0.1:
        return None

    def own_variance(i: int) -> float:
        return float((cost**2 * lost[i] + missed[i] - n * risks[i] ** 2) / (n - 1))

    def picture(ax: Axes) -> None:
        """The held-out risk changes only where the threshold passes some messages. The figure
        leaves out the lowest thresholds, which block every message."""
        edges = np.r_[odds, odds[-1] + 3]
        ax.stairs(risks[1:], edges, baseline=None, color=style.colour(2), linewidth=2.2)
        ax.plot(
            log(cost), risks[formula], "o", fillstyle="none", color=style.INK, ms=9, label="formula"
        )
        ax.plot(
            odds[best - 1 : best + 1].mean(), risks[best], "o", color=style.INK, ms=9, label="tuned"
        )
        ax.set(xlabel="threshold on the log odds", ylabel="held-out risk")
        ax.set(xticks=odds, ylim=(0, 1.35 * risks[1:].max()))
        ax.legend(loc="upper right", ncols=2)

    statement = f"""
        A spam filter blocks a message if its log odds of spam (with natural logarithms) are above
        a threshold. A lost good message costs {cost}, a delivered spam costs 1, and a correct
        decision costs nothing. The model gives only six different log odds to {n} held-out
        messages. The table counts the messages with each value.

        {table(["log odds", *odds], [["good messages", *good], ["spams", *spam]])}
        """
    by_cost = int((odds <= cost).sum())
    first = Part(
        "formula_risk",
        """
        Use the threshold that the costs give for a calibrated model. What is the held-out risk,
        per message, at this threshold?""",
        Exercise(
            risks[formula],
            "Block where the log odds are above ln λ. Add up the costs of the mistakes, and divide "
            "by the number of messages.",
            {
                "That is for the threshold 0 or λ/(1 + λ). On the log odds, use ln λ.": risks[1],
                "Compare the log odds with ln λ, not with λ.": risks[by_cost],
                "That is the error. Weight each mistake by its cost.": (
                    (lost[formula] + missed[formula]) / n
                ),
                "That is the total cost. Divide it by the number of messages.": totals[formula],
            },
        ),
        rf"""
        If a lost message costs $\lambda$, the rule of least risk blocks where the log odds are
        above $\ln\lambda$. Here that is $\ln {cost} = {tex(log(cost))}$, so we block the messages
        with log odds of ${odds[formula]}$ or more. We lose
        ${terms(good[formula:])} = {lost[formula]}$ good messages, and deliver
        ${terms(spam[:formula])} = {missed[formula]}$ spams. The risk is the average cost:

        $$r = \frac{{{cost} \times {lost[formula]} + {missed[formula]}}}{{{n}}}
        = {frac(totals[formula], n)} = {tex(risks[formula])}.$$""",
    )
    cases = [
        f"below ${odds[0]}$",
        *(f"${low}$ to ${high}$" for low, high in pairwise(odds)),
        f"above ${odds[-1]}$",
    ]
    head = ["threshold", "good messages lost", "spams delivered", f"{cost} × lost + delivered"]
    second = Part(
        "tuned_risk",
        "Now tune the threshold on these messages. What is the held-out risk at the tuned one?",
        Exercise(
            risks[best],
            "Try a threshold in each gap between the columns, and keep the lowest average cost.",
            {
                "That is the risk at the formula's threshold. Another does better.": risks[formula],
                "That is the lowest error. Weight each mistake by its cost.": (
                    (lost + missed).min() / n
                ),
                "That is the total cost. Divide it by the number of messages.": totals[best],
            },
        ),
        rf"""
        The decisions change only when the threshold passes one of the six values, so there are
        seven cases to try.

        {table(head, zip(cases, lost, missed, totals, strict=True))}

        The total cost is lowest for a threshold between ${odds[best - 1]}$ and ${odds[best]}$.
        The risk there is ${frac(totals[best], n)} = {tex(risks[best])}$. We chose this threshold
        on the same messages, so its held-out risk tends to be too low.""",
        picture=picture,
    )
    verdict = (
        "That is more than two, so there is some evidence that tuning helps."
        if gain > 2 * error
        else "That is less than two, so the gain may be only noise."
    )
    third = Part(
        "gain_se",
        f"""
        A message's gain is its cost at the threshold of part (a), minus its cost at the tuned
        threshold. Find the standard error of the mean gain of all {n} messages. Divide by $n - 1$
        in the variance.""",
        Exercise(
            error,
            "Only the messages between the two thresholds have a gain other than 0. Find the "
            "standard deviation of all n gains, and divide it by √n.",
            {
                "That is the standard deviation of the gains. Divide it by √n.": sqrt(variance),
                "Divide the standard deviation by √n, not by n.": sqrt(variance) / n,
                "That is the variance of the mean gain. Take its square root.": variance / n,
                "The two risks come from the same messages, so they are not independent. "
                "Work with each message's gain.": (
                    sqrt((own_variance(formula) + own_variance(best)) / n)
                ),
            },
        ),
        rf"""
        Only the messages between the two thresholds change their decision, from blocked to
        delivered. The good ones among them, ${saved}$ in all, gain ${cost}$ each. The ${let_in}$
        spams gain $-1$ each. Every other gain is 0. Call the gains $u_i$. Their mean and their sum
        of squares are

        $$\bar u = \frac{{{saved} \times {cost} - {let_in}}}{{{n}}} = {tex(gain)}, \qquad
        \sum_i u_i^2 = {saved} \times {cost}^2 + {let_in} = {squares}.$$

        The sum of the squared distances from the mean, $\sum_i (u_i - \bar u)^2$, equals
        $\sum_i u_i^2 - n\bar u^2$. So the variance of the gains is

        $$s^2 = \frac{{\sum_i u_i^2 - n\bar u^2}}{{n - 1}}
        = \frac{{{squares} - {n} \times {tex(gain)}^2}}{{{n - 1}}} = {tex(variance)}.$$

        The standard error is $s/\sqrt n = \sqrt{{{tex(variance)} / {n}}} = {tex(error)}$. The mean
        gain is ${tex(gain)} / {tex(error)} = {tex(gain / error)}$ times its standard error.
        {verdict} Remember that we chose the tuned threshold to make the gain as large as
        possible.""",
        marks=2,
    )
    return Problem("Is tuning worthwhile?", statement, [first, second, third])


def rare_spam(rng: Generator) -> Problem | None:
    good, spam = [(500, 500), (600, 400), (700, 300), (300, 200), (300, 100)][rng.integers(5)]
    false_alarm, recall = rng.integers(1, 5) / 100, rng.choice([0.6, 0.65, 0.7, 0.75, 0.8, 0.85])
    lost, caught = round(false_alarm * good), round(recall * spam)
    cost, share = int(rng.integers(2, 7)), rng.choice([0.04, 0.05, 0.08, 0.1, 0.12, 0.15])
    predicted = rng.choice([0.8, 0.85, 0.9, 0.95, 0.96, 0.98])
    trained = spam / (good + spam)
    old_odds, new_odds, odds = spam / good, share / (1 - share), predicted / (1 - predicted)
    corrected = odds * new_odds / old_odds
    posterior = corrected / (1 + corrected)
    alarm_cost = cost * false_alarm
    risk = alarm_cost * (1 - share) + (1 - recall) * share
    even = alarm_cost / (alarm_cost + recall)
    if abs(even - share) < 0.005 or even >= trained:
        return None

    def picture(ax: Axes) -> None:
        """Both risks are straight lines in the share of spam. The filter is useful only to the
        right of the point where they cross."""
        shares = np.array([0, min(2.5 * max(even, share), 1)])
        with_filter = alarm_cost * (1 - shares) + (1 - recall) * shares
        ax.plot(shares, with_filter, color=style.colour(2), label="this filter")
        ax.plot(shares, shares, label="no filter", **style.REFERENCE)
        ax.plot(share, risk, "s", color=style.INK, label="Ana's mail")
        ax.plot(even, even, "o", color=style.INK, fillstyle="none", ms=10, label="equal risks")
        ax.set(xlabel="share of spam", ylabel="risk", xlim=shares, ylim=(0, 1.25 * shares[1]))
        ax.legend(loc="upper left", ncols=2)

    rows = [["good messages", good - lost, lost], ["spams", spam - caught, caught]]
    statement = f"""
        A spam filter was trained on mail of which {100 * trained:g} % was spam. The table shows
        its decisions on held-out mail with the same share of spam.

        {table(["", "delivered", "blocked"], rows)}

        Ana installs the filter without changing it. Only {100 * share:g} % of her mail is spam,
        but each class looks the same as before, so take the table's recalls as exact for her mail.
        A lost good message costs her {cost}, a delivered spam costs 1, and a correct decision
        costs nothing."""
    first = Part(
        "risk",
        "What is the filter's risk, per message, on Ana's mail?",
        Exercise(
            risk,
            "Find the share of each class that is misclassified. Weight it by its cost, and by "
            "that class's prior in Ana's mail.",
            {
                "That is the risk on the held-out mail. Ana's priors are different.": (
                    (cost * lost + spam - caught) / (good + spam)
                ),
                "That is the error. Weight each mistake by its cost.": (
                    false_alarm * (1 - share) + (1 - recall) * share
                ),
                "You swapped the costs. The lost good message is the expensive mistake.": (
                    false_alarm * (1 - share) + cost * (1 - recall) * share
                ),
                "Weight the cost of each class by its prior.": alarm_cost + 1 - recall,
            },
        ),
        rf"""
        A class's recall does not depend on how common that class is. So the filter still blocks
        ${frac(lost, good)} = {tex(false_alarm)}$ of the good mail, and still delivers
        ${frac(spam - caught, spam)} = {tex(1 - recall)}$ of the spam. Multiply each of these by its
        cost, and by Ana's prior of that class:

        $$r = {cost} \times {tex(false_alarm)} \times {tex(1 - share)}
        + 1 \times {tex(1 - recall)} \times {tex(share)} = {tex(risk)}.$$

        With no filter, every spam is delivered, and her risk is ${tex(share)}$. So the filter is
        {"better" if risk < share else "worse"} for her than no filter.""",
    )
    second = Part(
        "least_share",
        """
        If spam is rare enough, this filter has a higher risk than delivering everything. With
        Ana's costs, below what share of spam does that happen? Give a number from 0 to 1.""",
        Exercise(
            even,
            "Write both risks in terms of an unknown share of spam, and set them equal.",
            {
                "That is where the two errors are equal. Include the costs.": (
                    false_alarm / (false_alarm + recall)
                ),
                "That is the ratio of spam to good mail. Turn it into a share of all mail.": (
                    alarm_cost / recall
                ),
                "The filter also pays for the spams that it delivers.": (
                    alarm_cost / (alarm_cost + 1)
                ),
            },
        ),
        rf"""
        Call the share of spam $s$. Delivering everything has the risk $s$. The filter's risk is as
        in part (a), with $s$ in place of ${tex(share)}$. A good message costs
        ${cost} \times {tex(false_alarm)} = {tex(alarm_cost)}$ on average, so the risks are equal if

        $${tex(alarm_cost)}\,(1 - s) + {tex(1 - recall)}\,s = s.$$

        Collect the terms in $s$ on the right. This gives
        ${tex(alarm_cost)} = ({tex(alarm_cost)} + {tex(recall)})\,s$, so

        $$s = {frac(alarm_cost, alarm_cost + recall)} = {tex(even)}.$$

        Below this share, the lost good mail costs more than the blocked spam saves.""",
        picture=picture,
    )

    def probability(of_odds: float) -> float:
        return of_odds / (1 + of_odds)

    shift = log(new_odds / old_odds)
    third = Part(
        "p_corrected",
        f"""
        The filter's model is calibrated for the mail that it was trained on. It gives one of Ana's
        messages a probability of spam of {predicted:g}. What is that probability after you
        correct it for Ana's prior?""",
        Exercise(
            posterior,
            "Turn the probability into log odds. Replace the prior term of the training mail by "
            "Ana's, and turn the result back into a probability.",
            {
                "Those are the corrected odds. Turn them into a probability.": corrected,
                "Scale the odds by the ratio of the prior odds, not the probability by the ratio "
                "of the priors.": predicted * share / trained,
                "The correction went the wrong way. Rarer spam lowers the probability.": (
                    probability(odds * old_odds / new_odds)
                ),
                "The prior of good mail changes too. Use the ratio of the prior odds.": (
                    probability(odds * share / trained)
                ),
            },
        ),
        rf"""
        The log odds are the log of the likelihood ratio, plus the prior term
        $\ln(P(\text{{spam}}) / P(\text{{good}}))$. Only the prior term changes. The model's log
        odds are $\ln{frac(predicted, 1 - predicted)} = {tex(log(odds))}$. We add Ana's prior term,
        and subtract that of the training mail:

        $$\ln{frac(share, 1 - share)} - \ln{frac(trained, 1 - trained)}
        = {tex(log(new_odds))} - {factor(log(old_odds))} = {tex(shift)}.$$

        The corrected log odds are ${terms([log(odds), shift])} = {tex(log(corrected))}$, so the
        odds are $\exp({tex(log(corrected))}) = {tex(corrected)}$. The probability is

        $$P(\text{{spam}} \mid x) = {frac(corrected, f"1 + {tex(corrected)}")} = {tex(posterior)}.$$

        The same evidence is less convincing where spam is rarer.""",
    )
    return Problem("A mailbox with little spam", statement, [first, second, third])


def doubtful_digits(rng: Generator) -> Problem | None:
    levels = [0.7, 0.8, 0.9, 0.95]
    n, cut = int(rng.choice([800, 1000, 1200, 1500])), int(rng.integers(1, 5))
    level = levels[cut - 1]
    c = 1 - level
    images = 10 * rng.integers([3, 3, 5, 7], [8, 8, 11, 15])
    images = np.r_[images, n - images.sum()]
    wrong = np.rint(images * [0.45, 0.25, 0.15, 0.075, 0.015]).astype(int) + rng.integers(-2, 3, 5)
    rejected, misread = int(images[:cut].sum()), int(wrong[cut:].sum())
    accepted = n - rejected
    risk, error = (c * rejected + misread) / n, misread / accepted
    spread = error * (1 - error)
    standard_error = sqrt(spread / accepted)
    target = rng.choice([0.001, 0.002, 0.0025])
    if target > 0.75 * standard_error:
        return None
    needed_accepted = spread / target**2
    needed = needed_accepted * n / accepted

    bands = [
        f"below {levels[0]}",
        *(f"{low} to {high}" for low, high in pairwise([*levels, 1])),
    ]
    head = ["largest posterior", "images", "of which the most probable digit is wrong"]
    statement = f"""
        A digit reader is tested on {n} independent images. The table groups them by their largest
        posterior. Each group includes its lower end. A misread digit costs 1, and a correct one
        costs nothing. Rejecting an image costs {c:g}, and a person then reads it correctly. The
        reader uses Chow's rule, and accepts an image that is exactly at the threshold.

        {table(head, zip(bands, images, wrong, strict=True))}
        """

    def added(counts: Array) -> str:
        return f"{terms(counts)} = {counts.sum()}" if len(counts) > 1 else str(counts[0])

    first = Part(
        "risk",
        "What is the reader's risk, per image, on this test set?",
        Exercise(
            risk,
            "Reject below 1 − c. Pay c for each rejected image, and 1 for each accepted mistake.",
            {
                "A rejected image costs c alone, even if the guess would have been wrong.": (
                    (c * rejected + wrong.sum()) / n
                ),
                "The rejected images are not free. Each costs c.": misread / n,
                "That is the risk of accepting every image. Reject below 1 − c.": wrong.sum() / n,
                "Divide by the number of all the images, not only the accepted ones.": (
                    risk * n / accepted
                ),
            },
        ),
        rf"""
        Chow's rule rejects an image if its largest posterior is below
        $1 - c = 1 - {tex(c)} = {tex(level)}$. So it rejects ${added(images[:cut])}$ images.
        Each costs ${tex(c)}$, whether or not the guess was right. Among the other images it
        misreads ${added(wrong[cut:])}$. The risk is the average cost of all the images:

        $$r = \frac{{{tex(c)} \times {rejected} + {misread}}}{{{n}}} = {tex(risk)}.$$

        Accepting every image would have the risk ${frac(wrong.sum(), n)} = {tex(wrong.sum() / n)}$,
        so on this test set it is cheaper to ask a person.""",
    )
    second = Part(
        "standard_error",
        """
        You report the share of the *accepted* images that are misread. Estimate its standard
        error, with the measured share in place of the true one. Do not give a percentage.""",
        Exercise(
            standard_error,
            "A share P that is counted on n cases has the standard error √(P(1 − P)/n). Ask "
            "yourself which images this share is counted on.",
            {
                "That is the share itself. Now find its standard error.": error,
                "The share is counted on the accepted images only, so divide by their number.": (
                    sqrt(spread / n)
                ),
                "That is the variance. Take its square root.": spread / accepted,
                "That is the standard error of the error with no reject option.": (
                    sqrt(wrong.sum() * (n - wrong.sum()) / n**3)
                ),
            },
        ),
        rf"""
        The reader accepts ${n} - {rejected} = {accepted}$ images, and misreads the share
        $P = {frac(misread, accepted)} = {tex(error)}$ of them. Only the accepted images tell us
        about this share, so $n = {accepted}$ in the formula for the standard error:

        $$\sqrt{{\frac{{P(1 - P)}}{{n}}}}
        = \sqrt{{\frac{{{tex(error)} \times {tex(1 - error)}}}{{{accepted}}}}}
        = {tex(standard_error)}.$$

        That is about {100 * standard_error / error:.0f} % of the share itself, so the report should
        give the counts or an interval too.""",
    )
    third = Part(
        "images_needed",
        f"""
        You want this standard error to be {target:g}. How many images must a new test set have,
        including those that will be rejected? Suppose that the share rejected and the share
        misread stay the same. You need not round to a whole number.""",
        Exercise(
            float(needed),
            "The standard error is proportional to 1/√n. Find the factor by which n must grow.",
            {
                "That counts only the accepted images. Some more will be rejected.": (
                    needed_accepted
                ),
                "The standard error falls as 1/√n, not as 1/n. Square the factor.": (
                    n * standard_error / target
                ),
                "That is the number of extra images. Give the size of the whole set.": needed - n,
            },
        ),
        rf"""
        Set the standard error $\sqrt{{P(1 - P)/n}}$ equal to ${tex(target)}$, and solve for the
        number of accepted images:

        $$n = \frac{{{tex(error)} \times {tex(1 - error)}}}{{{tex(target)}^2}}
        = {tex(needed_accepted)}.$$

        Only ${accepted}$ of every ${n}$ images are accepted, so the whole test set needs about

        $${tex(needed_accepted)} \times {frac(n, accepted)} = {tex(needed)}$$

        images. In general, halving a standard error takes four times as many images.""",
    )
    return Problem("Doubtful digits", statement, [first, second, third])


PROBLEMS = [bag_of_words, tuned_threshold, rare_spam, doubtful_digits]
