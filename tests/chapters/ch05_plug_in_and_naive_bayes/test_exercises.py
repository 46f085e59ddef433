"""Wrong answers that once passed, and other ways of being right."""

import numpy as np
from sklearn import naive_bayes

from bayeslab.marking.checking import find
from bayeslab.marking.exercise import CORRECT


def test_ignoring_both_the_prior_and_the_copies_is_refused():
    assert "both the prior and the copies" in find("5.copies").verdict(3 / (3 + 1))


def test_a_zero_is_not_blamed_on_one_cause():
    assert "cannot be 0" in find("5.3").verdict(0.0)


def test_smoothed_priors_get_their_own_advice():
    spam, other = 11 / 52 * 7 / 12 / 12, 41 / 52 * 3 / 42 * 11 / 42
    assert "not the priors" in find("5.3").verdict(spam / (spam + other))


def test_scikit_learns_naive_bayes_passes_the_build():
    assert find("5.build").verdict(lambda: naive_bayes.GaussianNB(var_smoothing=0)) == CORRECT


def test_a_score_that_underflows_is_refused():
    def log_score(X, prior, mean, variance):
        factors = np.exp(-((X - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
        return np.log(prior * factors.prod(axis=1))

    assert find("5.build-score").verdict(log_score).startswith("not yet")


def test_right_counts_are_not_blamed_for_wrong_judgements():
    assert "counts are right" in find("5.data").verdict((2, 12, "full", "yes"))
