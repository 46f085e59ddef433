"""Each problem solved from its text, with scikit-learn, with scipy, or by listing every case."""

from itertools import count, product

import numpy as np
import pytest
from scipy import stats
from sklearn import config_context
from sklearn.covariance import empirical_covariance
from sklearn.naive_bayes import CategoricalNB

from tests.chapters.problems import numbers, solves


@pytest.fixture(autouse=True)
def _without_slow_validation():
    with config_context(assume_finite=True, skip_parameter_validation=True):
        yield


@solves("5.plug_in")
def test_plug_in(text):
    points = text.read("are (#, #), (#, #), (#, #) and (#, #)").reshape(4, 2)
    covariance, x = empirical_covariance(points), text.read("x = (#, #)")
    first = len(points) * stats.multivariate_normal.pdf(x, points.mean(axis=0), covariance)
    second = stats.multivariate_normal.pdf(x, text.read("mu_2 = (#, #)"), text.matrix())
    second *= text.read("other # points")
    classes, budget = text.read("has # classes"), text.read("at most #")
    too_many = next(d for d in count(1) if classes * (d + np.tri(d).sum()) > budget)
    return covariance, first / (first + second), too_many - 1


@solves("5.mixed_features")
def test_mixed_features(text):
    x, joint = text.read("is # mm long, weighs #"), []
    for row in text.table()[1:, 1:]:
        prior, mean1, variance1, mean2, variance2, spots = numbers(" ".join(row))
        density = stats.multivariate_normal.pdf(x, [mean1, mean2], np.diag([variance1, variance2]))
        joint.append(prior * density * stats.bernoulli.pmf([0, 1], spots))
    joint = np.array(joint)
    seen = joint[:, int("has no spots" not in " ".join(text.split()))]
    return seen[1] / seen.sum(), joint[1].sum() / joint.sum()


@solves("5.smoothed_counts")
def test_smoothed_counts(text):
    rows = text.table()[1:, 1:].astype(int)
    X = np.vstack([np.c_[np.repeat([0, 1, 2], r[1:4]), np.repeat([0, 1], r[4:])] for r in rows])
    y = np.repeat([0, 1], rows[:, 0])
    assert len(y) == text.read("recorded #")

    def late_posterior(weather, route, a):
        # Smoothing invents `a` journeys for each value. Weights do that faster than a new fit.
        joint = np.bincount(y).astype(float)
        for k, (j, value) in product(range(2), enumerate([weather, route])):
            real, invented = X[y == k, j], np.unique(X[:, j])
            weights = [1] * len(real) + [a] * len(invented)
            joint[k] *= np.average(np.r_[real, invented] == value, weights=weights)
        return joint[0] / joint.sum()

    model = CategoricalNB(alpha=1).fit(X, y)
    today = model.predict_proba([[0, int("takes the tunnel" in text)]])[0, 0]
    return np.exp(model.feature_log_prob_[0][0]), today, late_posterior


@solves("5.copied_word")
def test_copied_word(text):
    rows = text.table()[1:, 1:].astype(float)

    def p_spam(free, report, columns=1):
        words = rows[:, [1] * columns + [2]]
        joint = rows[:, 0] * np.where([free] * columns + [report], words, 1 - words).prod(axis=1)
        return joint[1] / joint.sum()

    messages = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    posteriors = np.array([p_spam(*message) for message in messages])
    weights = np.linalg.lstsq(np.c_[messages, np.ones(4)], np.log(posteriors / (1 - posteriors)))[0]
    copied = p_spam(1, 0, int(text.read("stored in # columns")))
    return weights, copied, next(c for c in count(1) if p_spam(1, 1, c) > 0.5)
