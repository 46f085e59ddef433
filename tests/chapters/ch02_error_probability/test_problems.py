"""Each problem solved from its text, by quadrature, by searching, or with scipy's intervals."""

from itertools import count, product

import numpy as np
from scipy import stats
from scipy.integrate import fixed_quad
from scipy.optimize import brentq

from tests.chapters.problems import numbers, solves


def area(mean, variance, low, high):
    def density(x):
        return np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)

    return fixed_quad(density, low, high, n=40)[0]


@solves("2.accepted_range")
def test_accepted_range(text):
    good, faulty = text.read("N(#, #) for good"), text.read("N(#, #) for faulty")
    prior, ends = text.read("# % are good") / 100, text.read("between # and # mm")

    def shares(low, high):
        return [1 - area(*good, low, high), area(*faulty, low, high)]

    def rule_error(low, high):
        return np.average(shares(low, high), weights=[prior, 1 - prior])

    return shares(*ends), rule_error(*ends), rule_error


@solves("2.step_densities")
def test_step_densities(text):
    widths = [int(np.ptp(numbers(cell))) for cell in text.table()[0, 1:]]
    cells = np.repeat(text.table()[1:, 1:].astype(float), widths, axis=1)  # each of width 1
    assert np.allclose(cells.sum(axis=1), 1)
    prior, places = text.read(r"\omega_1 is #"), np.arange(sum(widths))
    joint = cells * [[prior], [1 - prior]]

    def error(rule):
        return 1 - joint[rule, places].sum()

    best = min(map(list, product([0, 1], repeat=len(places))), key=error)
    seen = int(text.read("has x = #"))
    other = (places >= text.read("the threshold #")).astype(int)
    return (
        joint[1 - best[seen], seen] / joint[:, seen].sum(),
        error(best),
        error(other) - error(best),
    )


@solves("2.target_error")
def test_target_error(text):
    weak, variance = text.read("N(#, #) for a weak")
    charged, same = text.read("N(#, #) for a charged")
    target, (z, phi) = text.read("at most #"), text.table()[:, 1:].astype(float)
    assert same == variance and target in phi
    assert np.allclose(stats.norm.ppf(phi), z, rtol=0, atol=5e-5)

    def error(variance):
        middle, reach = (weak + charged) / 2, 9 * variance**0.5
        above = area(weak, variance, middle, middle + reach)
        return (above + area(charged, variance, middle - reach, middle)) / 2

    return (
        error(variance),
        brentq(lambda sigma: error(sigma**2) - target, 0.05, 20),
        next(n for n in count(1) if error(variance / n) <= target),
    )


@solves("2.counted_mistakes")
def test_counted_mistakes(text):
    claim = text.read("probability of #")
    n, wrong = int(text.read("on # new")), int(text.read("misclassifies #"))
    mean, variance = stats.binom.stats(n, claim)
    distances = (np.arange(n + 1) - mean) / variance**0.5
    level = 2 * stats.norm.cdf(1.96) - 1
    interval = stats.binomtest(wrong, n).proportion_ci(level, method="wilson")
    return distances[wrong], np.flatnonzero(abs(distances) <= 1.96).max(), list(interval)
