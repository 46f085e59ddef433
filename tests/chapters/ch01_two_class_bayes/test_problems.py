"""Each problem solved from its text, by counting people or by searching with scipy."""

from statistics import NormalDist

import numpy as np
from scipy.optimize import brentq

from tests.chapters.problems import solves


@solves("1.positive_test")
def test_positive_test(text):
    ill = 10_000 * text.read("# % of the people")
    well = 1_000_000 - ill
    hit, alarm = text.read("positive for # %") / 100, 1 - text.read("negative for # %") / 100
    once = np.array([ill * hit, well * alarm])
    twice = once * [hit, alarm]
    return once.sum() / 1_000_000, once[0] / once.sum(), twice[0] / twice.sum()


def gaussian(text, pattern):
    mean, variance = text.read(pattern)
    return NormalDist(mean, variance**0.5)


@solves("1.one_threshold")
def test_one_threshold(text):
    trout, salmon = gaussian(text, "N(#, #) for trout"), gaussian(text, "N(#, #) for salmon")
    prior = text.read("# % are trout") / 100

    def posterior(x):
        return 1 / (1 + prior * trout.pdf(x) / ((1 - prior) * salmon.pdf(x)))

    return posterior(text.read("is # cm")), brentq(lambda x: posterior(x) - 0.5, 0, 80)


@solves("1.two_thresholds")
def test_two_thresholds(text):
    calm, stormy = gaussian(text, "N(#, #) on calm"), gaussian(text, "N(#, #) on stormy")
    prior, mean = text.read("calm day is #"), calm.mean

    def lead(x, p=prior):
        return p * calm.pdf(x) - (1 - p) * stormy.pdf(x)

    thresholds = [brentq(lead, mean, mean + side * 6 * calm.stdev) for side in (-1, 1)]
    readings = mean + np.linspace(-9, 9, 19)
    return thresholds, brentq(lambda p: max(lead(x, p) for x in readings), 0.01, 0.99)


@solves("1.two_farms")
def test_two_farms(text):
    sizes, rows = list(text.table()[0, 1:]), text.table()[1:, 1:].astype(float)
    share = text.read("buys # %") / 100
    assert share == text.read("# % of the boxes") / 100
    assert np.allclose(rows.sum(axis=1), 1)

    def p_box(counts):
        belief = share
        for one, two in rows.T.repeat(counts, axis=0):  # Bayes' rule, one egg at a time
            belief = belief * one / (belief * one + (1 - belief) * two)
        return belief

    single = [p_box(egg) for egg in np.eye(3, dtype=int)]
    seen = next(j for j, size in enumerate(sizes) if f"An egg is {size}" in text)
    return [1 if p > 0.5 else 2 for p in single], single[seen], p_box
