"""Each problem solved from its text, by least squares, with scipy, or row by row."""

import numpy as np
from scipy import stats
from scipy.optimize import brentq

from tests.chapters.problems import numbers, solves


@solves("10.three_folds")
def test_three_folds(text):
    cells = np.ndenumerate(text.table()[1:, 1:])
    x, y, fold = np.array([(x, k, f) for (k, f), cell in cells for x in numbers(cell)]).T

    def threshold(rows):
        # With equally large classes, least squares has the same boundary as LDA.
        slope, intercept = np.polyfit(x[rows], 2 * y[rows] - 1, 1)
        assert slope > 0
        return -intercept / slope

    thresholds = np.array([threshold(fold != f) for f in range(3)])
    held_out, final = x > thresholds[fold.astype(int)], x > threshold(fold >= 0)
    return thresholds, np.mean(held_out != y), np.mean(final != y)


@solves("10.sorting_fruit")
def test_sorting_fruit(text):
    counts, loss = (text.table(i)[1:, 1:].astype(int) for i in range(2))
    truth, decision = np.divmod(np.repeat(np.arange(9), counts.ravel()), 3)
    assert len(truth) == text.read("on # apples")
    wrong, margin = (truth != decision).astype(float), text.read("to equal #")
    interval = wrong.mean() + np.array([-2, 2]) * stats.sem(wrong, ddof=0)
    needed = brentq(lambda n: 2 * wrong.std() / n**0.5 - margin, 1, 1e6)
    return interval, needed, loss[truth, decision].mean()


@solves("10.paired_test")
def test_paired_test(text):
    totals = np.array([text.read("A makes #"), text.read("B makes #")], dtype=int)
    differ = int(text.read("differ on # of"))
    alone = next(totals - both for both in range(99) if (totals - both).sum() == differ)
    tail = stats.binom.cdf(np.arange(differ // 2), differ, 0.5)
    return alone, stats.binomtest(alone[0], differ).pvalue, np.flatnonzero(tail < 0.025).max()


@solves("10.no_leak")
def test_no_leak(text):
    X, second = text.table()[1:, 1:4].astype(float), text.table()[1:, 4] == r"\omega_2"
    # The slope of a feature against a label of 0 or 1 is the difference of its class means.
    differences = np.abs(np.polyfit(second[:4].astype(float), X[:4], 1)[0])
    kept = differences.argmax()
    score = text.split("gives the score $")[1].split("$")[0].replace(" ", "")
    weight, offset = score.split("z")
    line = np.poly1d([float({"": "1", "-": "-1"}.get(weight, weight)), float(offset)])

    def z(rows):
        return stats.zmap(rows[:, kept], X[:4, kept])

    return differences, z(X[4:]), lambda rows: line(z(rows))
