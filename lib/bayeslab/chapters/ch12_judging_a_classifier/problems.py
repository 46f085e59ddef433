"""Problems on the four counts, the ROC curve, a limit on false alarms, and probabilities."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from bayeslab.marking import Exercise, Part, Problem, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style


def _roc_axes(ax: Axes, false_alarms: Array, recalls: Array) -> None:
    ax.plot(false_alarms, recalls, marker="o", color=style.colour(0), clip_on=False)
    ax.set(xlabel="false-alarm rate a", ylabel="recall b", xlim=(0, 1), ylim=(0, 1.05))


def four_counts(rng: Generator) -> Problem | None:
    frauds = int(rng.choice([40, 60, 80, 100, 120, 150, 200]))
    honest = int(rng.choice([400, 500, 800, 1000, 2000]))
    recall = rng.choice([0.6, 0.7, 0.75, 0.8, 0.9])
    precision = rng.choice([0.25, 0.3, 0.4, 0.5, 0.6, 0.75, 0.8])
    rare = rng.choice([0.005, 0.01, 0.02])
    tp, flagged = round(recall * frauds), round(recall * frauds / precision)
    fp, fn, total = flagged - tp, frauds - tp, frauds + honest
    tn, alarm = honest - fp, fp / honest
    if not np.allclose([tp / frauds, tp / flagged], [recall, precision]) or alarm > 0.25:
        return None
    caught, alarmed = recall * rare, alarm * (1 - rare)

    def measures(false_alarm: float) -> list[float]:
        share = caught / (caught + false_alarm * (1 - rare))
        return [share, 2 * share * recall / (share + recall)]

    new_precision, f1 = measures(alarm)
    even = alarm / (alarm + recall)

    statement = f"""
        A fraud detector is tested on {total} payments, of which {frauds} are frauds. The frauds
        are the positives. The test gives a recall of {recall:g} and a precision of
        {precision:g}."""
    first = Part(
        "counts",
        """
        Find the confusion matrix of counts, as a list of two rows. The rows are honest and then
        fraud. The columns are passed and then flagged.""",
        Exercise(
            [[tn, fp], [fn, tp]],
            "The recall gives TP. The precision then gives the number of flagged payments.",
            {
                "The truth goes in the rows, and the decision in the columns.": [
                    [tn, fn],
                    [fp, tp],
                ],
                "Put the honest row first, and the passed column first.": [[tp, fn], [fp, tn]],
                "TP divided by the precision is all the flagged payments. Subtract TP for FP.": [
                    [honest - flagged, flagged],
                    [fn, tp],
                ],
                "The total includes the frauds. Subtract them to count the honest payments.": [
                    [total - fp, fp],
                    [fn, tp],
                ],
            },
        ),
        rf"""
        The recall is the share of the frauds that are flagged. So TP is
        ${tex(recall)} \times {frauds} = {tp}$, and FN is ${frauds} - {tp} = {fn}$.

        The precision is TP divided by the number of flagged payments. So the detector flags
        ${tp} / {tex(precision)} = {flagged}$ payments, and FP is ${flagged} - {tp} = {fp}$.

        There are ${total} - {frauds} = {honest}$ honest payments, so TN is
        ${honest} - {fp} = {tn}$.

        {table(["", "passed", "flagged"], [["honest", tn, fp], ["fraud", fn, tp]])}
        """,
    )
    second = Part(
        "in_use",
        f"""
        In use, only {100 * rare:g} % of the payments are frauds. The recall and the false-alarm
        rate stay as they were in the test. Find the precision and the $F_1$ score in use. Give a
        list of two numbers between 0 and 1, in that order.""",
        Exercise(
            [new_precision, f1],
            "Find the false-alarm rate from the counts. Then use Bayes' rule with the new priors.",
            {
                "Those are the values in the test. Both depend on the prevalence.": [
                    precision,
                    2 * precision * recall / (precision + recall),
                ],
                "The false-alarm rate is FP / (FP + TN), which is not 1 minus the precision.": (
                    measures(1 - precision)
                ),
                "F₁ is the harmonic mean of precision and recall, not the ordinary mean.": [
                    new_precision,
                    (new_precision + recall) / 2,
                ],
                "F₁ has a factor of 2 in its numerator.": [new_precision, f1 / 2],
            },
        ),
        rf"""
        The recall $b = {tex(recall)}$ and the false-alarm rate
        $a = {frac(fp, honest)} = {tex(alarm)}$ are each measured inside one class, so they stay the
        same. Bayes' rule gives the new precision:

        $$\frac{{b\,P(\omega_2)}}{{b\,P(\omega_2) + a\,P(\omega_1)}}
        = \frac{{{tex(recall)} \times {tex(rare)}}}
        {{{tex(caught)} + {tex(alarm)} \times {tex(1 - rare)}}}
        = {frac(caught, caught + alarmed)} = {tex(new_precision)}.$$

        The $F_1$ score is twice the product of precision and recall, divided by their sum:

        $$F_1 = \frac{{2 \times {tex(new_precision)} \times {tex(recall)}}}
        {{{tex(new_precision)} + {tex(recall)}}} = {tex(f1)}.$$

        Both are lower than in the test, although the detector has not changed.""",
    )
    third = Part(
        "break_even",
        """
        Below what prevalence of fraud is it more accurate to pass every payment than to use this
        detector? Give a number between 0 and 1.""",
        Exercise(
            even,
            "Write the error of each rule in terms of the prevalence, and set the two equal.",
            {
                "That is the error in the test. The error changes with the prevalence.": (
                    (fp + fn) / total
                ),
                "Those are the odds of a fraud. Turn them into a probability.": alarm / recall,
                "That is the share of honest payments at which the two rules are equal.": 1 - even,
            },
        ),
        rf"""
        Call the prevalence $p$. Passing every payment misses all the frauds, so its error is $p$.
        The detector misses some frauds and also gives false alarms, so its error is
        $(1 - b)\,p + a\,(1 - p)$. Set the two errors equal, and subtract $(1 - b)\,p$ from both
        sides. This leaves $bp = a\,(1 - p)$, or $(a + b)\,p = a$. So

        $$p = \frac{{a}}{{a + b}} = {frac(alarm, terms([alarm, recall]))} = {tex(even)}.$$

        Below this prevalence, the false alarms outnumber the frauds that are caught. The detector
        may still be useful there, if a miss costs more than a false alarm.""",
    )
    return Problem("From a report to the four counts", statement, [first, second, third])


def staircase(rng: Generator) -> Problem | None:
    n_ill, n_well = [(3, 5), (3, 6), (3, 7), (4, 6)][rng.integers(4)]
    distinct = rng.choice(np.arange(1, 21), n_ill + n_well - 1, replace=False)
    ill, well = np.sort(distinct[:n_ill]), np.sort(distinct[n_ill - 1 :])
    tied, pairs = distinct[n_ill - 1], n_ill * n_well
    wins = np.heaviside(ill[:, None] - well, 0.5).sum(axis=1)
    auc = wins.sum() / pairs
    if not 0.6 < auc < 0.95:
        return None
    scores = np.sort(distinct)[::-1]
    tp, fp = ((group[:, None] >= scores).sum(axis=0) for group in (ill, well))
    at_ill = np.isin(scores, ill)
    precisions = tp / (tp + fp)
    average = precisions[at_ill].mean()
    balanced = (tp / n_ill + 1 - fp / n_well) / 2
    best = int(balanced.argmax())

    def picture(ax: Axes) -> None:
        """The ROC curve, with each step's score. Each cell of the grid is one pair of patients.
        The shaded area is the AUC, and the tie cuts its cell in half.
        """
        a, b = np.append(0, fp) / n_well, np.append(0, tp) / n_ill
        _roc_axes(ax, a, b)
        ax.fill_between(a, b, color=style.colour(0), alpha=0.15)
        ax.vlines(np.arange(1, n_well + 1) / n_well, 0, 1, style.GREY, linewidth=0.5)
        ax.hlines(np.arange(1, n_ill + 1) / n_ill, 0, 1, style.GREY, linewidth=0.5)
        for i, score in enumerate(scores):
            middle = a[i : i + 2].mean(), b[i : i + 2].mean()
            shift = (12, -9) if at_ill[i] else (0, 5)
            ax.annotate(str(score), middle, shift, textcoords="offset points", ha="center")

    statement = f"""
        A classifier gives each patient a score, and flags the patient if the score is above a
        threshold. Equal scores are always flagged together. In a test set, the ill patients (the
        positives) have the scores {", ".join(map(str, ill))}. The well patients (the negatives)
        have the scores {", ".join(map(str, well))}."""
    first = Part(
        "auc",
        "Find the area under the ROC curve of this test set.",
        Exercise(
            auc,
            "For each positive, count the negatives with a lower score. A tie counts as half.",
            {
                "A tie counts as half a pair, not as nothing.": auc - 0.5 / pairs,
                "A tie counts as half a pair, not as a whole one.": auc + 0.5 / pairs,
                "That is the area above the curve.": 1 - auc,
                "That is a number of pairs. Divide it by the number of all pairs.": wins.sum(),
            },
        ),
        rf"""
        The AUC is the share of the pairs of a positive and a negative in which the positive has
        the higher score. For each positive, count the negatives below it. The tie at {tied} counts
        as half a pair.

        {table(["positive's score", *ill], [["pairs in the right order", *wins]])}

        There are ${n_ill} \times {n_well} = {pairs}$ pairs in all, so

        $$\text{{AUC}} = {frac(terms(wins), pairs)} = {tex(auc)}.$$""",
        picture=picture,
    )
    rows = [["ill flagged, TP", *tp], ["well flagged, FP", *fp]]
    fractions = map(frac, tp[at_ill], (tp + fp)[at_ill])
    second = Part(
        "average_precision",
        "Find the average precision, with a threshold just below each positive's score in turn.",
        Exercise(
            average,
            "At each of these thresholds, divide the flagged positives by all the flagged cases.",
            {
                "The negative that ties with a positive is flagged together with it.": (
                    (tp / (tp + fp - (scores == tied)))[at_ill].mean()
                ),
                "Use only the thresholds just below the positives, not every threshold.": (
                    precisions.mean()
                ),
                "That is the sum of the precisions. Take their mean.": average * n_ill,
            },
        ),
        rf"""
        Lower the threshold past one score at a time, and count the flagged patients.

        {table(["threshold just below", *scores], rows)}

        The precision is TP / (TP + FP). Take its mean over the {n_ill} columns that belong to a
        positive's score:

        $${frac(1, n_ill)} \left({" + ".join(fractions)}\right) = {tex(average)}.$$""",
    )
    rates = [
        ["recall", *tp[at_ill] / n_ill],
        ["specificity", *1 - fp[at_ill] / n_well],
        ["balanced accuracy", *balanced[at_ill]],
    ]
    third = Part(
        "best_balanced",
        """
        What is the highest balanced accuracy that any threshold gives on this test set? Give a
        number between 0 and 1.""",
        Exercise(
            balanced[best],
            "At each threshold, take the mean of the recall and the specificity.",
            {
                "That is the highest accuracy. Give both classes the same weight.": (
                    max(n_well, (tp + n_well - fp).max()) / (n_ill + n_well)
                ),
                "Average the recall with the specificity, not with the false-alarm rate.": 1.0,
                "That is the sum of the recall and the specificity. Halve it.": 2 * balanced[best],
            },
        ),
        rf"""
        The balanced accuracy is the mean of the recall, TP / {n_ill}, and the specificity,
        ({n_well} − FP) / {n_well}. Flagging nobody gives 0.5. After that, it can rise only when the
        threshold passes a positive, so we need only those columns of the table in part (b).

        {table(["threshold just below", *ill[::-1]], rates)}

        The highest value is reached just below {scores[best]}:

        $$\frac{{1}}{{2}} \left({frac(tp[best], n_ill)} + {frac(n_well - fp[best], n_well)}\right)
        = {tex(balanced[best])}.$$

        We chose the threshold on these same patients, so this value tends to be too high for new
        ones.""",
    )
    return Problem("Every threshold on a small test set", statement, [first, second, third])


def inspection_limit(rng: Generator) -> Problem | None:
    noises = np.array(["hum", "click", "rattle", "squeal", "knock"])
    shares = np.array([0.4, 0.3, 0.15, 0.1, 0.05])
    twentieths = rng.multinomial(15, [shares, shares[::-1]]) + 1
    sound, worn = twentieths[:, rng.permutation(5)] / 20
    limit, ratios = int(rng.integers(2, 9)) / 20, worn / sound

    def flagging(allowed: float, merit: Array = ratios) -> Array:
        order = np.argsort(-merit, kind="stable")
        used_before = (np.cumsum(sound[order]) - sound[order])[np.argsort(order)]
        return np.clip((allowed - used_before) / sound, 0, 1).round(12)

    flags, order = flagging(limit), np.argsort(-ratios)
    whole = int((flags == 1).sum())
    if len(set(ratios.round(9))) < 5 or whole == 0 or flags[order[whole]] == 0:
        return None
    full, last = order[:whole], order[whole]
    used, recall = sound[full].sum(), flags @ worn
    a, b = (np.append(0, np.cumsum(row[order])).round(2) for row in (sound, worn))

    def picture(ax: Axes) -> None:
        """The best recall for each limit. Each straight piece belongs to one noise, and its slope
        is that noise's likelihood ratio.
        """
        _roc_axes(ax, a, b)
        ax.plot([limit, limit, 0], [0, recall, recall], **style.PROBE)
        ax.plot(limit, recall, marker="s", color=style.INK)
        ax.text(limit + 0.02, 0.05, f"limit {limit:g}, recall {tex(recall)}")

    rows = [[r"$P(x \mid \text{sound})$", *sound], [r"$P(x \mid \text{worn})$", *worn]]
    statement = f"""
        Each machine in a factory is either sound or worn, and makes one of five noises.

        {table(["noise $x$", *noises], rows)}

        A rule hears the noise, and may flag the machine for inspection. The factory wants to flag
        as many worn machines as possible, with a false-alarm rate of at most {limit:g}. The rule
        may use chance: for example, it may flag a random half of the machines that hum."""
    ranked = [["likelihood ratio", *ratios[order]], ["$a$ so far", *a[1:]], ["$b$ so far", *b[1:]]]
    first = Part(
        "flag",
        """
        With what probability does the best rule flag each noise? Give a list of five numbers from
        0 (never) to 1 (always), in the order of the table.""",
        Exercise(
            flags.tolist(),
            "Flag the highest likelihood ratios first, until the whole limit is used.",
            {
                "Some of the limit is unused. Flag a share of the next noise too.": np.floor(flags),
                "That is over the limit. Flag only a share of the last noise.": np.ceil(flags),
                "Order the noises by the likelihood ratio, not by P(x | worn).": (
                    flagging(limit, worn)
                ),
                "The ratio is upside down. Divide P(x | worn) by P(x | sound).": (
                    flagging(limit, -ratios)
                ),
            },
        ),
        rf"""
        By the Neyman–Pearson lemma, we flag the highest likelihood ratios
        $P(x \mid \text{{worn}}) / P(x \mid \text{{sound}})$ first. Sort the noises by this ratio.
        Flagging a noise adds $P(x \mid \text{{sound}})$ to the false-alarm rate $a$, and
        $P(x \mid \text{{worn}})$ to the recall $b$.

        {table(["noise", *noises[order]], ranked)}

        We flag every {" and every ".join(noises[full])}, which gives $a = {tex(used)}$.
        Flagging every {noises[last]} as well would go over the limit. So we flag it with the
        probability that uses exactly the rest:

        $${frac(terms([limit, -used]), sound[last])} = {tex(flags[last])}.$$

        In the order of the question, the probabilities are ${tex(flags)}$.""",
        marks=2,
    )
    second = Part(
        "recall",
        "What is the recall of that rule? Give a number between 0 and 1.",
        Exercise(
            recall,
            "Multiply each P(x | worn) by the probability of flagging that noise, and add.",
            {
                "Add the worn machines that are flagged by chance.": np.floor(flags) @ worn,
                "Only a share of the machines with the last noise are flagged.": (
                    np.ceil(flags) @ worn
                ),
                "That is the false-alarm rate. The recall is measured among the worn machines.": (
                    limit
                ),
            },
        ),
        rf"""
        Each noise adds $P(x \mid \text{{worn}})$, multiplied by the probability that we flag it:

        $$b = {terms(worn[full])} + {tex(flags[last])} \times {tex(worn[last])} = {tex(recall)}.$$

        No other rule within the limit detects more of the worn machines.""",
        picture=picture,
    )
    third = Part(
        "best_recall",
        """
        Write a function `best_recall(limit)`. It takes any limit on the false-alarm rate, a number
        between 0 and 1, and returns the highest recall that a rule can have within it.""",
        Exercise(
            lambda limit: float(np.interp(limit, a, b)),
            "The ROC curve of the best rules is made of straight pieces, one for each noise.",
            {
                "Use the rest of the limit to flag a share of the next noise.": lambda limit: (
                    np.floor(flagging(limit)) @ worn
                ),
                "Order the noises by the likelihood ratio, not by P(x | worn).": lambda limit: (
                    flagging(limit, worn) @ worn
                ),
                "Start with the highest ratio of worn to sound, not the lowest.": lambda limit: (
                    flagging(limit, -ratios) @ worn
                ),
            },
            trials=[(limit,)],
            random=lambda rng: (int(rng.integers(50)) / 50 + 0.005,),
        ),
        f"""
        Take the noises in the order of part (a), from the highest likelihood ratio to the lowest.
        Flag as large a share of each as the rest of the limit allows.

        ```python
        def best_recall(limit):
            sound = np.array({sound[order].tolist()})
            worn = np.array({worn[order].tolist()})
            used_before = np.cumsum(sound) - sound  # by the noises with higher ratios
            shares = np.clip((limit - used_before) / sound, 0, 1)
            return shares @ worn
        ```""",
        marks=2,
    )
    return Problem("A limit on inspections", statement, [first, second, third])


def undersampled(rng: Generator) -> Problem:
    frauds, honest = 50 * int(rng.integers(1, 5)), 500 * int(rng.integers(5, 17))
    kept, cost = frauds * int(rng.integers(2, 5)), int(rng.choice([3, 4, 5, 6, 8, 9, 12, 15, 20]))

    def rescaled(q: Array, multiplier: float = kept / honest) -> Array:
        odds = multiplier * q / (1 - q)
        return odds / (1 + odds)

    q = np.array([rng.choice([0.1, 0.2, 0.3, 0.4]), rng.choice([0.7, 0.8, 0.9])])
    n = int(rng.choice([100, 200]))
    high = 10 * int(rng.integers(1, 4))
    sizes = np.array([n - high, high])
    positives = np.ceil(sizes * rescaled(q)).astype(int)
    counts = np.column_stack([positives, sizes - positives]).ravel()
    to_truth = np.column_stack([q, 1 - q]).ravel()
    losses, squares = -counts * np.log(to_truth), counts * (1 - to_truth) ** 2
    log_loss, brier = losses.sum() / n, squares.sum() / n
    odds = honest / (kept * cost)
    threshold = odds / (1 + odds)

    head = ["predicted $q'$", "payments", "frauds among them"]
    statement = f"""
        A bank has {honest} honest payments and {frauds} frauds, in the same proportion as in use.
        It trains a model on all the frauds, but on only {kept} of the honest payments, chosen at
        random. The model predicts the probability $q'$ of fraud. The table shows its predictions
        for two groups of held-out payments.

        {table(head, zip(q, sizes, positives, strict=True))}
        """
    groups = [f"{kind}, $q' = {tex(each)}$" for each in q for kind in ("fraud", "honest")]
    columns = ["group", "payments", "$p$", r"sum of $-\ln p$", "sum of $(1 - p)^2$"]
    first = Part(
        "scores",
        """
        Find the log loss (with natural logarithms) and the Brier score of these predictions. Both
        are means over all the payments in the table. Give a list, with the log loss first.""",
        Exercise(
            [log_loss, brier],
            "Split each row into frauds and honest payments, and score these four groups.",
            {
                "Those are sums. Divide by the number of payments.": [n * log_loss, n * brier],
                "Use the natural logarithm, np.log.": [log_loss / np.log(10), brier],
                "The honest payments add to the log loss too, each with −ln(1 − q′).": [
                    losses[::2].sum() / n,
                    brier,
                ],
                "The Brier score compares q′ with each label, not with the share of frauds.": [
                    log_loss,
                    sizes @ (q - positives / sizes) ** 2 / n,
                ],
            },
        ),
        rf"""
        Let $p$ be the probability given to the true class. It is $q'$ for a fraud, and $1 - q'$ for
        an honest payment. A payment's log loss is $-\ln p$. Its prediction differs from its label
        by $1 - p$, so its Brier score is $(1 - p)^2$. Multiply each by the size of its group.

        {table(columns, zip(groups, counts, to_truth, losses, squares, strict=True))}

        Add up each of the last two columns, and divide by the {n} payments:

        $$\text{{log loss}} = {frac(terms(losses), n)} = {tex(log_loss)},$$

        $$\text{{Brier score}} = {frac(terms(squares), n)} = {tex(brier)}.$$""",
        marks=2,
    )
    second = Part(
        "corrected",
        """
        Assume that the model learnt the exact posterior for the priors of its training set. Write
        a function `corrected(q_model)`. It takes one prediction $q'$, a number strictly between 0
        and 1, and returns the probability $q$ of fraud in use.""",
        Exercise(
            lambda q_model: rescaled(q_model),
            "Multiply the model's odds by the real prior odds, and divide by those in training.",
            {
                "The training classes were not equal. Divide by their prior odds too.": lambda q: (
                    rescaled(q, frauds / honest)
                ),
                "That corrects in the wrong direction. Frauds are rarer in use.": lambda q: (
                    rescaled(q, honest / kept)
                ),
                "Correct the odds, not the probability.": lambda q: q * kept / honest,
                "Those are the odds. The probability is odds / (1 + odds).": lambda q: (
                    q / (1 - q) * kept / honest
                ),
            },
            random=lambda rng: (int(rng.integers(5, 96)) / 100,),
        ),
        rf"""
        The posterior odds are the likelihood ratio times the prior odds. Undersampling changes the
        prior odds, but not the likelihood ratio. So we multiply the model's odds by the real prior
        odds, and divide by the prior odds in training:

        $$\frac{{q}}{{1 - q}}
        = \frac{{q'}}{{1 - q'}} \times {frac(f"{frauds}/{honest}", f"{frauds}/{kept}")}
        = \frac{{q'}}{{1 - q'}} \times {frac(kept, honest)}.$$

        Then we turn the odds back into a probability.

        ```python
        def corrected(q_model):
            odds = q_model / (1 - q_model) * {kept} / {honest}
            return odds / (1 + odds)
        ```""",
        marks=2,
    )
    third = Part(
        "threshold",
        f"""
        In use, a missed fraud costs {cost}, a false alarm costs 1, and a right decision costs
        nothing. Keep the assumption of part (b). Above what value of the uncorrected prediction
        $q'$ should the bank flag a payment, to have the least risk?""",
        Exercise(
            threshold,
            "Find the real odds at which the two decisions cost the same. Turn them into q′.",
            {
                "That is the threshold on the corrected probability, not on q′.": 1 / (1 + cost),
                "Those are the model's odds. Turn them into a probability.": odds,
                "That corrects in the wrong direction. The model's odds are above the real ones.": (
                    kept / (kept + honest * cost)
                ),
                "You left out the costs.": honest / (honest + kept),
            },
        ),
        rf"""
        With the real probability $q$, passing a payment has the expected loss ${cost}q$, and
        flagging it has $1 - q$. So we flag when the real odds $q/(1 - q)$ are above $1/{cost}$.
        By part (b), the model's odds at that point are

        $$\frac{{q'}}{{1 - q'}} = {frac(1, cost)} \times {frac(honest, kept)} = {tex(odds)}.$$

        The threshold is therefore $q' = {frac(odds, terms([1, odds]))} = {tex(threshold)}$.""",
    )
    return Problem("Probabilities after undersampling", statement, [first, second, third])


PROBLEMS = [four_counts, staircase, inspection_limit, undersampled]
