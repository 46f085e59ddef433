"""Problems on cross-validation, its interval and risk, McNemar's test, and leaks."""

from math import comb, sqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from bayeslab.marking import Exercise, Part, Problem, factor, frac, table, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style

_CLASSES = [r"$\omega_1$", r"$\omega_2$"]
_MEANS = [f"mean of {name}" for name in _CLASSES]


def _listed(values: Array) -> str:
    return ", ".join(f"{value:g}" for value in np.ravel(values)) or "none"


def three_folds(rng: Generator) -> Problem | None:
    values = [low + rng.choice(9, 6, replace=False) for low in (1, 5)]
    x = np.sort(np.reshape(values, (2, 3, 2)))  # class, fold, row
    sums = x.sum(axis=(1, 2))
    means = (sums[:, None] - x.sum(axis=2)) / 4
    thresholds, final = means.mean(axis=0), sums.sum() / 12
    if (means[1] - means[0] < 1).any() or (x == thresholds[:, None]).any() or (x == final).any():
        return None
    held_wrong = np.array([x[0] > thresholds[:, None], x[1] < thresholds[:, None]])
    final_wrong = np.array([x[0] > final, x[1] < final])
    missed, missed_in_training = int(held_wrong.sum()), int(final_wrong.sum())
    if missed <= missed_in_training:  # keep the draws that show why we hold rows out
        return None
    error, training_error = missed / 12, missed_in_training / 12

    def picture(ax: Axes) -> None:
        """Each fold meets the threshold of the fit that did not see it. Crosses mark mistakes."""
        heights = np.arange(1, 4)[:, None] + np.array([-0.14, 0.14])[:, None, None] + 0 * x
        for k in range(2):
            own, name = (x[k].ravel(), heights[k].ravel()), style.subscript("ω", k)
            ax.plot(*own, style.marker(k), color=style.colour(k), ms=11, mfc="white", label=name)
        ax.plot(x[held_wrong], heights[held_wrong], "x", color=style.INK, mew=1.5)
        ax.vlines(thresholds, [0.6, 1.6, 2.6], [1.4, 2.4, 3.4], style.INK, label="threshold")
        ax.set(xlabel="x", ylabel="held-out fold", yticks=[1, 2, 3], ylim=(3.5, 0.5))
        ax.set(xticks=range(1, 14, 2), xlim=(0.3, 13.7))
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.96), ncols=3)

    rows = [[_CLASSES[k], *map(_listed, x[k])] for k in range(2)]
    statement = rf"""
        Twelve rows with one feature $x$ have been divided into three stratified folds. The table
        gives their values of $x$.

        {table(["class", "fold 1", "fold 2", "fold 3"], rows)}

        We use LDA. The classes are equally large in every fit, so it puts the threshold halfway
        between the two class means, and decides $\omega_2$ above it."""
    fits = [
        [
            f"fold {f + 1}",
            *(
                f"$({terms(np.delete(x[k], f, axis=0).ravel())})/4 = {tex(means[k, f])}$"
                for k in range(2)
            ),
            f"${tex(thresholds[f], 5)}$",
        ]
        for f in range(3)
    ]
    first = Part(
        "thresholds",
        """
        Three-fold cross-validation makes three fits. Give a list of their thresholds: first for the
        fit that is tested on fold 1, then fold 2, then fold 3.""",
        Exercise(
            thresholds,
            "For each fit, cover one fold, and find the two class means of the other eight rows.",
            {
                "That fits to all twelve rows. Each fit must leave out one fold.": [final] * 3,
                "That fits to the held-out fold. Fit to the other two folds.": x.mean(axis=(0, 2)),
            },
        ),
        rf"""
        Each fit uses the two folds on which it is not tested, so it has four rows of each class.
        Its threshold is $(\hat\mu_1 + \hat\mu_2)/2$.

        {table(["held out", *_MEANS, "threshold"], fits)}
        """,
        marks=2,
    )
    tests = [
        [f"fold {f + 1}", f"${tex(thresholds[f], 5)}$"]
        + [_listed(x[k, f][held_wrong[k, f]]) for k in range(2)]
        for f in range(3)
    ]
    second = Part(
        "cv_error",
        "What is the cross-validated error, as a fraction of 1?",
        Exercise(
            error,
            "Classify each fold with the threshold of the fit that did not see it.",
            {
                "That is the training error. Use each fold's own threshold.": training_error,
                "That is the number of mistakes. Divide it by the number of rows.": missed,
                "Each of the twelve rows is tested once. Divide by 12, not by one fold's 4.": (
                    missed / 4
                ),
            },
        ),
        rf"""
        A held-out row is misclassified if it belongs to $\omega_1$ and lies above its fold's
        threshold, or belongs to $\omega_2$ and lies below it. The table lists these rows.

        {table(["held out", "threshold", *(f"mistakes in {name}" for name in _CLASSES)], tests)}

        Every row was tested once, so $\hat P_e = {frac(missed, 12)} = {tex(error)}$.""",
        picture=picture,
    )
    third = Part(
        "training_error",
        """
        After cross-validation, we make the final classifier that will be used on new cases. What is
        its error on these twelve rows, as a fraction of 1?""",
        Exercise(
            training_error,
            "The final classifier is none of the three fits. Fit once more, to all the rows.",
            {
                "That is the cross-validated error. Fit again, to all twelve rows.": error,
                "That is the fraction that it gets right.": 1 - training_error,
            },
        ),
        rf"""
        The final classifier is fitted to all the rows. Its means are
        ${sums[0]}/6 = {tex(sums[0] / 6)}$ and ${sums[1]}/6 = {tex(sums[1] / 6)}$, and halfway
        between them is the threshold ${tex(final)}$.

        - Rows of $\omega_1$ above it: {_listed(x[0][final_wrong[0]])}.
        - Rows of $\omega_2$ below it: {_listed(x[1][final_wrong[1]])}.

        So its training error is ${frac(missed_in_training, 12)} = {tex(training_error)}$. This is
        lower than the cross-validated error, though that is not always so. These rows helped to
        choose the threshold, so part (b) is the fairer estimate for new cases.""",
    )
    return Problem("Cross-validation by hand", statement, [first, second, third])


def sorting_fruit(rng: Generator) -> Problem | None:
    n, percent = 100 * int(rng.integers(2, 7)), int(rng.integers(8, 21))
    missed, error = n * percent // 100, percent / 100
    sizes = n // 10 * (rng.multinomial(4, [0.6, 0.3, 0.1]) + 2)
    mistaken = ~np.eye(3, dtype=bool)
    counts = np.zeros((3, 3), dtype=int)
    counts[mistaken] = rng.multinomial(missed - 6, [0.3, 0.05, 0.2, 0.2, 0.05, 0.2]) + 1
    counts += np.diag(sizes - counts.sum(axis=1))
    loss = np.array([[0, 1, 2], [2, 0, 1], [8, 4, 0]])
    loss[[0, 1, 2, 2], [2, 0, 0, 1]] += rng.integers(0, [3, 3, 8, 4])
    costs = loss * counts
    risk = costs.sum() / n
    variance, margin = error * (1 - error), rng.choice([0.005, 0.008, 0.01, 0.012, 0.015])
    standard_error, needed = sqrt(variance / n), 4 * variance / margin**2
    if error < 4 * standard_error:  # the lower end would lose digits
        return None

    def around(reach: float) -> list[float]:
        return [error - reach, error + reach]

    grades = ["good", "bruised", "rotten"]

    def by_grade(name: str, matrix: Array) -> str:
        rows = [[f"truly {grade}", *row] for grade, row in zip(grades, matrix, strict=True)]
        return table([name, *(f"decide {grade}" for grade in grades)], rows)

    statement = f"""
        A machine sorts apples into three grades. Five-fold cross-validation on {n} apples gives
        these counts of held-out decisions.

        {by_grade("count", counts)}

        Each decision has the following loss, in cents.

        {by_grade("loss", loss)}
        """
    low, high = around(2 * standard_error)
    first = Part(
        "interval",
        """
        Give a rough 95 % interval for the error: the cross-validated error, plus or minus exactly
        two standard errors. Give a list of its two ends as fractions of 1, the lower one first.""",
        Exercise(
            [low, high],
            "The mistakes are the counts off the diagonal. The standard error is √(Pₑ(1 − Pₑ)/n).",
            {
                "That is one standard error on each side. Take two.": around(standard_error),
                "Every apple was tested once, so n counts all of them, not one fold.": (
                    around(2 * sqrt(5) * standard_error)
                ),
                "That uses the variance. Take its square root.": around(2 * variance / n),
                "That is the interval for the accuracy.": [1 - high, 1 - low],
            },
        ),
        rf"""
        The mistakes are the counts off the diagonal, ${terms(counts[mistaken])} = {missed}$. So
        $\hat P_e = {missed}/{n} = {tex(error)}$. Every apple was tested once, so $n = {n}$, and the
        standard error is

        $$\sqrt{{\frac{{\hat P_e(1 - \hat P_e)}}{{n}}}}
        = \sqrt{{\frac{{{tex(error)} \times {tex(1 - error)}}}{{{n}}}}} = {tex(standard_error)}.$$

        Twice this is ${tex(2 * standard_error)}$. The interval runs from
        ${tex(error)} - {tex(2 * standard_error)} = {tex(low)}$ to
        ${tex(error)} + {tex(2 * standard_error)} = {tex(high)}$.""",
    )
    second = Part(
        "apples_needed",
        f"""
        Suppose that the error stays the same. How many apples are needed in all, for two standard
        errors to equal {margin:g}? Three significant digits are enough.""",
        Exercise(
            float(needed),
            "Set twice the standard error equal to the target, square both sides, and solve for n.",
            {
                "That makes one standard error equal to the target, not two.": needed / 4,
                "When you square both sides, the factor 2 becomes 4.": needed / 2,
                "The standard error falls like 1/√n, not like 1/n.": (
                    n * 2 * standard_error / margin
                ),
            },
        ),
        rf"""
        We want $2\sqrt{{\hat P_e(1 - \hat P_e)/n}} = {tex(margin)}$. Square both sides, and solve
        for $n$:

        $$n = \frac{{4 \times {tex(error)} \times {tex(1 - error)}}}{{{tex(margin)}^2}}
        \approx {tex(needed)}.$$

        An interval that is half as wide needs four times as many apples.""",
    )
    products = [rf"{a} \times {b}" for a, b in zip(loss[mistaken], counts[mistaken], strict=True)]
    by_class = [
        [grade, f"${products[2 * k]} + {products[2 * k + 1]} = {costs[k].sum()}$"]
        for k, grade in enumerate(grades)
    ]
    third = Part(
        "risk",
        "What is the cross-validated risk, in cents for each apple?",
        Exercise(
            risk,
            "Multiply each count by the loss in the same place, add, and divide by all the apples.",
            {
                "The losses are transposed. In both tables, the row is the truth.": (
                    (loss.T * counts).sum() / n
                ),
                "That is the total loss. Divide it by the number of apples.": costs.sum(),
                "Divide by all the apples, not only by the misclassified ones.": (
                    costs.sum() / missed
                ),
                "You added the three class risks. Weight each by its class's share.": (
                    (costs.sum(axis=1) / sizes).sum()
                ),
            },
        ),
        rf"""
        Multiply each loss $\lambda_{{ki}}$ by the count $n_{{ki}}$ in the same place. Right
        decisions cost nothing, so each row has two terms.

        {table(["truth", "total loss"], by_class)}

        The risk is the average loss of an apple:

        $$\hat r = \frac1n \sum_k \sum_i \lambda_{{ki}}\, n_{{ki}}
        = {frac(terms(costs.sum(axis=1)), n)} = {tex(risk)}.$$""",
    )
    return Problem("Sorting apples", statement, [first, second, third])


def paired_test(rng: Generator) -> Problem | None:
    n, tosses = 50 * int(rng.integers(4, 11)), int(rng.integers(10, 20))
    fewer, shared = int(rng.integers(1, min(6, (tosses - 2) // 2) + 1)), int(rng.integers(5, 31))
    b, c = (fewer, tosses - fewer) if rng.random() < 0.5 else (tosses - fewer, fewer)
    ways = np.array([comb(tosses, j) for j in range(tosses + 1)])
    p_values = 2 * ways.cumsum() / 2**tosses
    p, most = float(p_values[fewer]), int(np.sum(p_values < 0.05)) - 1
    if p < 0.002:  # the tails would be too low to see in the picture
        return None

    def picture(ax: Axes) -> None:
        """Outside the dotted lines are the splits at least as uneven as ours. They add up to p."""
        heads, chances = np.arange(tosses + 1), ways / 2**tosses
        edges = np.arange(tosses + 2) - 0.5
        uneven = np.minimum(heads, tosses - heads) <= fewer
        ax.stairs(chances, edges, fill=True, color="0.85")
        ax.stairs(chances * uneven, edges, color=style.colour(1), hatch=style.hatch(0))
        for edge, side in [(fewer + 0.5, "right"), (tosses - fewer - 0.5, "left")]:
            ax.axvline(edge, **style.PROBE)
            label = f"≤ {fewer} " if side == "right" else f" ≥ {tosses - fewer}"
            ax.text(edge, chances.max(), label, ha=side, color=style.dark(1))
        ax.set(xlabel="rows on which only A is wrong", ylabel="probability", xticks=heads[::2])
        ax.set(ylim=(0, 1.12 * chances.max()), yticks=[0, 0.1, 0.2])

    statement = f"""
        Two classifiers for the same two classes are tested on the same {n} new rows. Classifier A
        makes {shared + b} mistakes, and classifier B makes {shared + c}. Their decisions differ on
        {tosses} of the rows."""
    first = Part(
        "only_wrong",
        """
        On how many rows is only A wrong, and on how many is only B wrong? Give a list of the two
        counts, with A's first.""",
        Exercise(
            [b, c],
            "You know the sum of the two counts. The totals of mistakes give their difference.",
            {
                "Give the count for A first.": [c, b],
                "Those totals include the rows that both get wrong.": [shared + b, shared + c],
            },
        ),
        f"""
        Let only A be wrong on $b$ rows, and only B on $c$ rows. There are two classes, so where the
        decisions differ, exactly one is wrong. This gives $b + c = {tosses}$.

        The shared mistakes are in both totals, and cancel when we subtract. This gives
        $b - c = {shared + b} - {shared + c} = {b - c}$. Add the two equations, and halve the sum:

        $$b = {frac(terms([tosses, b - c]), 2)} = {b}.$$

        So $c = {tosses} - {b} = {c}$.""",
    )
    verdict = (
        f"is below 0.05, so we have evidence that {'A' if b < c else 'B'} is better"
        if p < 0.05
        else "is above 0.05, so the result is not significant. It does not show that the two "
        "classifiers are equally good"
    )
    second = Part(
        "p_value",
        "Find the p-value of McNemar's test. Use the exact, two-sided test with coin tosses.",
        Exercise(
            p,
            "Toss a fair coin for each row where they differ. How often is the split so uneven?",
            {
                "That is one tail. The split could have gone either way, so double it.": p / 2,
                "That counts only splits exactly as uneven as ours. Add the more uneven ones.": (
                    2 * ways[fewer] / 2**tosses
                ),
                "The sum must include the split that we saw.": p_values[fewer - 1],
            },
        ),
        rf"""
        If the classifiers are equally good, the {tosses} rows are like tosses of a fair coin, which
        can fall in $2^{{{tosses}}} = {2**tosses}$ ways. The smaller count is {fewer}, so we add the
        binomial coefficients $\binom{{{tosses}}}{{j}}$ for $j$ from 0 to {fewer}:

        $${terms(ways[: fewer + 1])} = {ways[: fewer + 1].sum()}.$$

        As many ways are just as uneven in the other direction, so

        $$p = \frac{{2 \times {ways[: fewer + 1].sum()}}}{{{2**tosses}}} = {tex(p)}.$$

        This {verdict}.""",
        marks=2,
        picture=picture,
    )
    rows = [[j, ways[j], ways[: j + 1].sum(), f"${tex(p_values[j], 3)}$"] for j in range(most + 2)]
    third = Part(
        "largest_m",
        f"""
        Two other classifiers also differ on {tosses} rows. One of them is wrong on $m$ of these
        rows, and $m$ is less than half of {tosses}. What is the largest $m$ for which the same test
        gives $p < 0.05$?""",
        Exercise(
            most,
            "Find p when the smaller count is 0, 1, 2 and so on, until p passes 0.05.",
            {
                "With that count, p is already above 0.05. Remember to count both tails.": most + 1,
                "That count is significant, but a larger one is too.": most - 1,
                "That is the count for the classifier with more mistakes.": tosses - most,
            },
        ),
        rf"""
        Repeat the calculation for $m = 0, 1, 2$ and so on. Each time, $p$ is twice the sum so far,
        divided by ${2**tosses}$.

        {table(["$m$", "ways", "sum so far", "$p$"], rows)}

        The last count with $p < 0.05$ is ${most}$. So the split must be at least as uneven as
        {most} to {tosses - most}.""",
    )
    return Problem("Is one really better?", statement, [first, second, third])


def no_leak(rng: Generator) -> Problem | None:
    X, labels = rng.integers(1, 13, (6, 3)).astype(float), np.array([0, 0, 1, 1, 0, 1])
    training, held_out = X[:4], X[4:]
    means = np.array([training[:2].mean(axis=0), training[2:].mean(axis=0)])
    gaps = np.abs(means[1] - means[0])
    # Let the held-out rows speak against the best feature, and for the others.
    for j in range(3):
        rising = (means[1, j] > means[0, j]) != (j == gaps.argmax())
        held_out[:, j] = sorted(held_out[:, j], reverse=not rising)
    leaky_gaps = np.abs(X[labels == 1].mean(axis=0) - X[labels == 0].mean(axis=0))
    kept, leaky = int(gaps.argmax()), int(leaky_gaps.argmax())
    column, new = training[:, kept], held_out[:, kept]
    mean, deviation = column.mean(), column.std()
    if kept == leaky or any(np.diff(np.sort(each))[-1] < 0.3 for each in (gaps, leaky_gaps)):
        return None
    if mean in new or new[0] == new[1] or not training.std(axis=0).all():
        return None
    z = (new - mean) / deviation
    weight = np.sign(means[1, kept] - means[0, kept]) * rng.integers(6, 26) / 10
    offset = rng.choice([-0.3, -0.2, -0.1, 0.1, 0.2, 0.3])

    def scaled(values: Array, by: Array) -> Array:
        return (values - by.mean()) / by.std()

    rows = [[i + 1, *X[i], _CLASSES[labels[i]]] for i in range(6)]
    statement = f"""
        A method has three steps. It keeps the one feature whose two class means differ most. It
        standardises that feature, with a variance that divides by $n$, not by $n - 1$. Then it fits
        a linear score. We test the method without a leak, and hold out rows 5 and 6.

        {table(["row", "$x_1$", "$x_2$", "$x_3$", "class"], rows)}
        """
    steps = [
        [
            f"$x_{j + 1}$",
            *(f"$({terms(training[i : i + 2, j])})/2 = {tex(means[i // 2, j])}$" for i in (0, 2)),
            gaps[j],
        ]
        for j in range(3)
    ]
    first = Part(
        "differences",
        """
        For each feature, the first step finds the absolute difference between the two class means.
        Give a list of these three numbers, for $x_1$, $x_2$ and $x_3$ in that order.""",
        Exercise(
            gaps,
            "Choosing a feature is part of the fit. Which rows may the fit see?",
            {
                "That is a leak: the held-out rows must not help to choose the feature.": (
                    leaky_gaps
                ),
                "Those are differences between sums. Use the means.": 2 * gaps,
            },
        ),
        f"""
        The choice of a feature is learnt from data, so it may use only the training rows, 1 to 4.

        {table(["feature", *_MEANS, "absolute difference"], steps)}

        The method keeps $x_{kept + 1}$. With all six rows it would have kept $x_{leaky + 1}$, so a
        leak would have changed the classifier that we are testing.""",
    )
    squares = (column - mean) ** 2
    second = Part(
        "z_held_out",
        """
        What are the standardised values $z$ of the kept feature, in rows 5 and 6? Give a list, with
        row 5 first.""",
        Exercise(
            z,
            "Find the mean and the standard deviation of the kept feature in the training rows.",
            {
                "That is a leak: the mean and standard deviation must not use rows 5 and 6.": (
                    scaled(new, X[:, kept])
                ),
                "That is the feature that all six rows choose. Choose it from the training rows.": (
                    scaled(held_out[:, leaky], training[:, leaky])
                ),
                "Divide by the standard deviation, not by the variance.": z / deviation,
                "Here the variance divides by n, not by n − 1.": (new - mean) / column.std(ddof=1),
            },
        ),
        rf"""
        In the training rows, $x_{kept + 1}$ has the mean $({terms(column)})/4 = {tex(mean)}$.
        Subtract it from each of the four values, and average the squares to get the variance:

        $${frac(" + ".join(f"{factor(d)}^2" for d in column - mean), 4)}
        = {tex(squares.mean(), 6)}.$$

        Its square root, ${tex(deviation)}$, is the standard deviation. From each held-out value we
        subtract the training mean, and then we divide by this standard deviation:

        $${frac(f"{new[0]:g} - {tex(mean)}", deviation)} = {tex(z[0])}, \qquad
        {frac(f"{new[1]:g} - {tex(mean)}", deviation)} = {tex(z[1])}.$$""",
    )

    def scores(X: Array) -> Array:
        return np.asarray(weight * scaled(X[:, kept], column) + offset)

    third = Part(
        "scores",
        f"""
        Suppose that the third step gives the score ${terms([weight, offset], ["z"])}$. Write a
        function `scores(X)` for this whole fitted model. It takes a numpy array of shape $(m, 3)$,
        whose rows are new values of $x_1$, $x_2$ and $x_3$, and returns an array of the $m$ scores.
        Do not round the numbers in your code: use `np.sqrt` or `np.std`.""",
        Exercise(
            scores,
            "Take the kept column, standardise it as the training rows were, and apply the score.",
            {
                "You standardised the new rows by themselves. Use the training rows' numbers.": (
                    lambda X: weight * scaled(X[:, kept], X[:, kept]) + offset
                ),
                "The score was fitted to z. Standardise the feature first.": (
                    lambda X: weight * X[:, kept] + offset
                ),
                "Here the variance divides by n, not by n − 1.": (
                    lambda X: weight * (X[:, kept] - mean) / column.std(ddof=1) + offset
                ),
            },
            random=lambda rng: (rng.uniform(0, 15, (rng.integers(2, 6), 3)),),
        ),
        f"""
        The fitted model consists of the chosen feature, its mean and standard deviation, and the
        score. All of them are now fixed, and nothing is learnt from the new rows. Python counts
        columns from 0, so $x_{kept + 1}$ is column {kept}.

        ```python
        def scores(X):
            training = np.array([{_listed(column)}])
            z = (X[:, {kept}] - training.mean()) / training.std()
            return {weight:g} * z {"+" if offset > 0 else "-"} {abs(offset):g}
        ```""",
        marks=2,
    )
    return Problem("A test without a leak", statement, [first, second, third])


PROBLEMS = [three_folds, sorting_fruit, paired_test, no_leak]
