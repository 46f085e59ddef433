"""Problems on the gain of a split, votes, and boosting."""

from itertools import pairwise
from math import comb, log, sqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from bayeslab import kernels
from bayeslab.marking import Exercise, Part, Problem, frac, table, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style


def _entropy_sum(counts: Array) -> str:
    shares = [frac(count, counts.sum()) for count in counts]
    return " ".join(rf"-{share} \log_2 {share}" for share in shares)


def information_gain(rng: Generator) -> Problem | None:
    branches = rng.integers(1, 10, (3, 2)).astype(float)
    branches[rng.integers(3), rng.integers(2)] = 0
    node, sizes, n = branches.sum(axis=0), branches.sum(axis=1), int(branches.sum())
    before, each = float(kernels.entropy(node)), kernels.entropy(branches)
    after = float(sizes @ each / n)
    if before - after < 0.15 or node[0] == node[1] or node.min() < 4:
        return None
    names = ["bus", "bicycle", "car"]
    rows = [[name, *counts] for name, counts in zip(names, branches, strict=True)]

    def gain_of(late: int, on_time: int, weighted: bool = True) -> float:
        two = np.array([[late, on_time], node - [late, on_time]])
        if weighted:
            return float(kernels.impurity_gain(two, kernels.entropy))
        return before - float(kernels.entropy(two).mean())

    statement = f"""
        A node of a decision tree holds {n} journeys to work. The class is whether the journey
        ended late, and one feature is the kind of transport.

        {table(["transport", "late", "on time"], rows)}"""
    first = Part(
        "entropy",
        "What is the entropy of the class in this node, in bits?",
        Exercise(
            before,
            "Add up each column, turn the two totals into shares, and use logarithms to base 2.",
            {
                "That uses natural logarithms. Bits need base 2.": before * log(2),
                "That is the Gini impurity.": float(kernels.gini(node)),
                "The entropy has a minus sign in front, so it is positive.": -before,
            },
        ),
        rf"""
        In all, {tex(node[0])} journeys were late and {tex(node[1])} were on time. So

        $$H = {_entropy_sum(node)} = {tex(before)}.$$""",
    )
    lines = [
        [name, size, f"${_entropy_sum(counts)} = {tex(h)}$" if h else "0, since it is pure"]
        for name, size, counts, h in zip(names, sizes, branches, each, strict=True)
    ]
    mean = " + ".join(rf"{frac(s, n)} \times {tex(h)}" for s, h in zip(sizes, each, strict=True))
    second = Part(
        "gain",
        "The node is split into three branches by the transport. What is the gain, in bits?",
        Exercise(
            before - after,
            "Subtract the branches' mean entropy, weighted by their sizes, from the node's.",
            {
                "That is the entropy that remains. Subtract it from the node's.": after,
                "Weight each branch by its share of the journeys.": before - float(each.mean()),
                "That uses natural logarithms. Bits need base 2.": (before - after) * log(2),
            },
        ),
        rf"""
        First find the entropy of each branch.

        {table(["branch", "journeys", "entropy"], lines)}

        Weight each by its share of the journeys:

        $${mean} = {tex(after)}.$$

        The gain is the fall in entropy, ${tex(before)} - {tex(after)} = {tex(before - after)}$
        bits.""",
    )
    third = Part(
        "gain_of",
        """
        Another feature splits the same node into two branches. Write `gain_of(late, on_time)`,
        which takes the two counts in the first branch and returns the gain in bits. Both branches
        contain both classes.""",
        Exercise(
            lambda late, on_time: gain_of(late, on_time),
            "The second branch holds the rest of the node's journeys.",
            {
                "Weight each branch by its share of the journeys.": (
                    lambda late, on_time: gain_of(late, on_time, weighted=False)
                ),
                "That uses natural logarithms. Bits need base 2.": (
                    lambda late, on_time: gain_of(late, on_time) * log(2)
                ),
            },
            random=lambda rng: tuple(int(rng.integers(1, total)) for total in node),
        ),
        f"""
        The counts in the second branch are the node's counts, minus those in the first branch.

        ```python
        def gain_of(late, on_time):
            def entropy(counts):
                shares = counts / counts.sum()
                return -(shares * np.log2(shares)).sum()

            node, first = np.array({node.astype(int).tolist()}), np.array([late, on_time])
            after = sum(branch.sum() * entropy(branch) for branch in (first, node - first))
            return entropy(node) - after / node.sum()
        ```""",
    )
    return Problem("The gain of a feature", statement, [first, second, third])


def best_threshold(rng: Generator) -> Problem | None:
    x, y = np.sort(rng.choice(np.arange(1, 20), 7, replace=False)), rng.integers(0, 2, 7)
    if not 2 <= y.sum() <= 5:
        return None
    places = np.array([(low + high) / 2 for low, high in pairwise(x)])
    node, below = np.bincount(y).astype(float), np.eye(2)[y].cumsum(axis=0)[:-1]
    branches = np.stack([below, node - below], axis=1)
    before, gains = float(kernels.gini(node)), kernels.impurity_gain(branches, kernels.gini)
    best, (second_best, gain) = int(gains.argmax()), np.sort(gains)[-2:].tolist()
    mixed = int(kernels.gini(branches[best]).argmax())
    leaf = branches[best, mixed]
    if gain - second_best < 0.02 or leaf.min() == 0:
        return None
    new, share = int(x[-1] if mixed else x[0]), float(leaf[1] / leaf.sum())
    labels = [rf"$\omega_{k + 1}$" for k in y]

    def picture(ax: Axes) -> None:
        """The gain of each threshold. Along the bottom, circles are ω₁ and squares are ω₂."""
        ax.vlines(places, 0, gains, color=style.GREY)
        ax.plot(places[best], gain, "*", color=style.INK, ms=14)
        for k in range(2):
            heights = np.full((y == k).sum(), -0.08 * gain)
            ax.plot(x[y == k], heights, style.marker(k), color=style.colour(k))
        ax.set(xlabel="x", ylabel="gain", xticks=x)
        ax.locator_params(axis="y", nbins=4, steps=[1, 2, 5, 10])

    statement = f"""
        Seven training points have one feature. A stump asks whether $x$ is at most some threshold,
        which lies halfway between two neighbouring points. It uses the Gini impurity.

        {table(["$x$", *x], [["class", *labels]])}"""
    rows = []
    for place, two, own in zip(places, branches, gains, strict=True):
        sizes, each = two.sum(axis=1), kernels.gini(two)
        mean = " + ".join(
            rf"{frac(size, 7)} \times {tex(g)}" for size, g in zip(sizes, each, strict=True)
        )
        rows.append([place, two[0], two[1], f"${mean} = {tex(before - own)}$"])
    first = Part(
        "threshold",
        "Which threshold has the largest gain?",
        Exercise(
            float(places[best]),
            "For each of the six thresholds, find the mean impurity of the two branches.",
            {
                "The threshold lies halfway between two points, not on one.": float(x[best]),
                "That split has the smallest gain.": float(places[gains.round(9).argmin()]),
            },
        ),
        rf"""
        A branch with a share $p$ of $\omega_2$ has the impurity $2p(1 - p)$. The table gives the
        counts of $(\omega_1, \omega_2)$ in each branch, and the impurity weighted by their sizes.

        {table(["threshold", "left", "right", "mean impurity"], rows)}

        The threshold ${tex(places[best])}$ leaves the least impurity, so it gains the most.""",
        picture=picture,
    )
    second = Part(
        "gain",
        "What is that gain?",
        Exercise(
            gain,
            "Subtract the mean impurity of the branches from the impurity of all seven points.",
            {
                "That is the impurity that remains. Subtract it from the node's.": before - gain,
                "That is the gain in entropy. Use the Gini impurity.": float(
                    kernels.impurity_gain(branches[best], kernels.entropy)
                ),
            },
        ),
        rf"""
        Before the split, the impurity is
        $2 \times {frac(node[0], 7)} \times {frac(node[1], 7)} = {tex(before)}$. So the gain is
        ${tex(before)} - {tex(before - gain)} = {tex(gain)}$.""",
    )
    third = Part(
        "posterior",
        rf"What is this stump's estimate of $P(\omega_2 \mid x)$ at $x = {new}$?",
        Exercise(
            share,
            "Find the leaf that this x reaches, and count the training points in it.",
            {
                "That is the share among all seven points. Use only the leaf.": float(node[1] / 7),
                "Use the share of all the leaf's points, not the label of one.": float(
                    y[-1] if mixed else y[0]
                ),
            },
        ),
        rf"""
        This $x$ goes to the {"right" if mixed else "left"} leaf, which holds {tex(leaf.sum())}
        training points. The estimate is the share of $\omega_2$ among them,
        ${frac(leaf[1], leaf.sum())} = {tex(share)}$.""",
    )
    return Problem("The best threshold", statement, [first, second, third])


def bag_and_vote(rng: Generator) -> Problem:
    n, trees = int(rng.integers(4, 11)), 10 * int(rng.integers(2, 31))
    wrong = int(rng.integers(2, 9)) * 5 / 100
    variance, rho = rng.choice([0.1, 0.15, 0.2, 0.25]), int(rng.integers(1, 7)) / 10
    missed, right = (1 - 1 / n) ** n, 1 - wrong
    chances = [comb(5, k) * wrong**k * right ** (5 - k) for k in (3, 4, 5)]
    mean = rho * variance + (1 - rho) * variance / 5

    statement = f"""
        A training set has {n} points. We grow {trees} trees, each on its own bootstrap sample."""
    first = Part(
        "out_of_bag",
        "For how many of the trees is the first point out of the bag, on average? Do not round.",
        Exercise(
            trees * missed,
            "Find the probability that all the draws of one sample miss the point.",
            {
                "That is the number of trees whose sample contains it.": trees * (1 - missed),
                "That is the probability for one tree. Multiply by the number of trees.": missed,
                "1/e is the limit for a large training set. This one is small.": trees / np.e,
            },
        ),
        rf"""
        A bootstrap sample is {n} independent draws, and each misses the point with probability
        ${frac(n - 1, n)}$. All of them miss it with probability
        $\left({frac(n - 1, n)}\right)^{{{n}}} = {tex(missed)}$. So the mean number of trees is
        ${trees} \times {tex(missed)} = {tex(trees * missed)}$.""",
    )
    second = Part(
        "vote_error",
        f"""
        Five of the trees vote between two classes. Each is wrong with probability {tex(wrong)}.
        If their mistakes were independent, how probable would it be that the majority is wrong?""",
        Exercise(
            sum(chances),
            "The majority is wrong if three, four or five trees are wrong.",
            {
                "That is for exactly three wrong trees. Add four and five.": chances[0],
                "That is the probability that all five are wrong.": wrong**5,
                "That is the probability that the majority is right.": 1 - sum(chances),
            },
        ),
        rf"""
        There are 10 ways to choose three wrong trees, 5 ways to choose four, and 1 for five:

        $$10 \times {tex(wrong)}^3 \times {tex(right)}^2 + 5 \times {tex(wrong)}^4 \times
        {tex(right)} + {tex(wrong)}^5 = {tex(sum(chances))}.$$""",
    )
    third = Part(
        "variance",
        f"""
        In fact the trees are not independent. At some $x$, each tree's output has variance
        {tex(variance)}, and any two have correlation {tex(rho)}. What is the variance of the mean
        of five outputs?""",
        Exercise(
            mean,
            "One part of the variance is shared by all the trees, and only the rest is averaged.",
            {
                "That is for independent trees.": variance / 5,
                "That is the limit for very many trees. There are only five.": rho * variance,
                "The second term has the factor 1 − ρ.": rho * variance + variance / 5,
            },
        ),
        rf"""
        The variance of the mean of $B$ outputs is $\rho\sigma^2 + (1 - \rho)\,\sigma^2/B$. Here

        $${tex(rho)} \times {tex(variance)} + \frac{{{tex(1 - rho)} \times {tex(variance)}}}{{5}}
        = {tex(mean)}.$$

        More trees would shrink only the second term.""",
    )
    return Problem("Bags and votes", statement, [first, second, third])


def adaboost_round(rng: Generator) -> Problem | None:
    weights, y = (rng.multinomial(15, [0.2] * 5) + 1) / 20, rng.choice([-1, 1], 5)
    wrong = rng.permutation(5) < 2
    error = float(weights[wrong].sum())
    if error > 0.42 or abs(y.sum()) == 5:
        return None
    alpha, stretch = log((1 - error) / error) / 2, sqrt((1 - error) / error)
    grown = weights * np.where(wrong, stretch, 1 / stretch)
    backwards = weights * np.where(wrong, 1 / stretch, stretch)
    rows = [["label $y$", *y], ["weight $w$", *weights], ["stump $h$", *np.where(wrong, -y, y)]]

    statement = f"""
        In one round of AdaBoost, five points have the labels and weights below. The last row gives
        the decisions of the stump that is chosen.

        {table(["point", *"ABCDE"], rows)}"""
    first = Part(
        "alpha",
        r"What is the stump's vote $\alpha$? Use the chapter's form, with the factor ½.",
        Exercise(
            alpha,
            "Add up the weights of the misclassified points, to get the weighted error.",
            {
                "The error is the weight of the mistakes, not their number over five.": (
                    log(1.5) / 2
                ),
                "You left out the factor ½.": 2 * alpha,
                "Use the natural logarithm.": alpha / log(2),
            },
        ),
        rf"""
        The stump misclassifies {" and ".join(np.array(list("ABCDE"))[wrong])}, so its weighted
        error is $\varepsilon = {" + ".join(map(tex, weights[wrong]))} = {tex(error)}$. Then

        $$\alpha = \frac{{1}}{{2}} \ln\left({frac(1 - error, error)}\right) = {tex(alpha)}.$$""",
    )
    second = Part(
        "weights",
        "Give the five weights for the next round, as a list in the order A to E. They sum to 1.",
        Exercise(
            grown / grown.sum(),
            "Raise the weights of the mistakes, lower the others, and divide by the total.",
            {
                "Divide the weights by their sum.": grown,
                "The mistakes must gain weight, and the others lose it.": (
                    backwards / backwards.sum()
                ),
                "Multiply the old weights. The points do not start equal.": (
                    np.where(wrong, stretch**2, 1) / (2 * stretch**2 + 3)
                ),
            },
        ),
        rf"""
        Multiply the weight of each mistake by $e^\alpha = {tex(stretch)}$, and each other weight by
        $e^{{-\alpha}} = {tex(1 / stretch)}$. This gives ${tex(grown)}$, whose sum is
        ${tex(grown.sum())}$. Dividing by the sum gives

        $${tex(grown / grown.sum())}.$$

        As a check, the two mistakes now hold half of the weight.""",
    )
    earlier = int(rng.choice([-9, -8, -7, -6, 2, 3, 4, 5])) / 10
    odds = float(np.exp(2 * earlier) * (1 - error) / error)
    third = Part(
        "posterior",
        rf"""
        At a new point, the earlier rounds add up to the score $F = {tex(earlier)}$, and this stump
        decides $+1$. After this round, what is AdaBoost's estimate of $P(y = +1 \mid x)$ there?""",
        Exercise(
            odds / (1 + odds),
            "Add this stump's vote to the score. The score estimates half the log odds.",
            {
                "The score is half the log odds, so double it first.": 1 / (1 + odds**-0.5),
                "Add this round's vote to the score first.": 1 / (1 + np.exp(-2 * earlier)),
                "That is the probability of −1.": 1 / (1 + odds),
            },
        ),
        rf"""
        The new score is ${tex(earlier)} + {tex(alpha)} = {tex(earlier + alpha)}$. It estimates half
        the log odds, so we double it and apply the sigmoid:

        $$\frac{{1}}{{1 + \exp({tex(-2 * (earlier + alpha))})}} = {tex(odds / (1 + odds))}.$$""",
    )
    return Problem("One round of AdaBoost", statement, [first, second, third])


PROBLEMS = [information_gain, best_threshold, bag_and_vote, adaboost_round]
