"""Each problem solved from its text, with scipy, scikit-learn or a list of all the cases."""

import numpy as np
from scipy import stats
from scipy.optimize import brentq
from sklearn.tree import DecisionTreeClassifier

from tests.chapters.problems import solves


def mutual_information(counts):
    margins = stats.entropy(counts.sum(0), base=2) + stats.entropy(counts.sum(1), base=2)
    return margins - stats.entropy(counts.ravel(), base=2)


@solves("16.information_gain")
def test_information_gain(text):
    counts = text.table()[1:, 1:].astype(float)
    node = counts.sum(axis=0)

    def gain_of(*first):
        return mutual_information(np.array([first, node - first]))

    return stats.entropy(node, base=2), mutual_information(counts), gain_of


@solves("16.best_threshold")
def test_best_threshold(text):
    x, labels = text.table()[:, 1:]
    stump = DecisionTreeClassifier(max_depth=1).fit(x.astype(float)[:, None], labels)
    gain = stump.tree_.impurity * stump.tree_.n_node_samples @ [1, -1, -1] / len(x)
    return stump.tree_.threshold[0], gain, stump.predict_proba([[text.read("at x = #")]])[0, 1]


@solves("16.bag_and_vote")
def test_bag_and_vote(text):
    n, trees = text.read("has # points. We grow # trees")
    variance, rho = text.read("variance #, and any two have correlation #")
    covariance = variance * np.where(np.eye(5), 1, rho)
    majority = stats.binom.sf(2, 5, text.read("wrong with probability #"))
    return trees * stats.binom.pmf(0, n, 1 / n), majority, covariance.mean()


@solves("16.adaboost_round")
def test_adaboost_round(text):
    y, weights, h = text.table()[1:, 1:].astype(float)
    # At the least exponential loss, its slope is 0.
    alpha = brentq(lambda a: weights * y * h @ np.exp(-a * y * h), 0, 5)
    losses, score = weights * np.exp(-alpha * y * h), text.read("score F = #") + alpha
    posterior = brentq(lambda p: p * np.exp(-score) - (1 - p) * np.exp(score), 0, 1)
    return alpha, losses / losses.sum(), posterior
