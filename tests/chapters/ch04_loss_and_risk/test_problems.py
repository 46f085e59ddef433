"""Each problem solved from its text, by trying every rule or by searching with scipy."""

from itertools import product

import numpy as np
from scipy import stats
from scipy.optimize import brentq, minimize_scalar
from sklearn.metrics import roc_curve

from tests.chapters.problems import solves


def cells(text):
    return text.table()[1:, 1:].astype(float)


@solves("4.three_actions")
def test_three_actions(text):
    loss = cells(text)
    posteriors = text.read("of good, bruised and rotten are (#, #, #). Find")
    priors = text.read("The priors of good, bruised and rotten are (#, #, #)")
    assert np.allclose([posteriors.sum(), priors.sum()], 1)

    def expected(weights):
        return np.average(loss, axis=0, weights=weights)

    def lead(q, rival):
        return np.subtract(*expected([1 - q, 0, q])[[1, rival]])

    def best_actions(likelihoods):
        return np.einsum("nk,k,ki->ni", likelihoods, priors, loss).argmin(axis=1)

    ends = [brentq(lead, 0, 1, args=rival) for rival in (0, 2)]
    assert expected([1 - np.mean(ends), 0, np.mean(ends)]).argmin() == 1
    return expected(posteriors), ends, best_actions


@solves("4.costly_threshold")
def test_costly_threshold(text):
    means, variances = np.transpose([text.read(f"N(#, #) if it is {k}") for k in ("sound", "cra")])
    sound, loss, classes = text.read("# % are sound") / 100, cells(text), (means, variances**0.5)

    def risk(x0):
        passed = stats.norm.cdf(x0, *classes)
        return np.dot([sound, 1 - sound], loss[:, 0] * passed + loss[:, 1] * (1 - passed))

    least = minimize_scalar(risk, tuple(means), tol=1e-9)
    first, second = stats.norm.pdf(least.x, *classes)
    return second / first, least.x, least.fun


@solves("4.roc_point")
def test_roc_point(text):
    rows, fraud = cells(text), text.read("# % are frauds") / 100
    alarm, miss = text.read("false alarm costs #"), text.read("missed fraud costs #")
    assert np.allclose(rows.sum(axis=1), 1)
    truth, scores = np.repeat([0, 1], 4), np.tile([1, 2, 3, 4], 2)
    a, b, _ = roc_curve(truth, scores, sample_weight=rows.ravel(), drop_intermediate=False)
    joint = (rows * [[1 - fraud], [fraud]]).ravel()

    def risk(rule, miss=miss):
        raised = scores >= {"A": 4, "B": 3, "C": 2}[rule]
        return joint @ np.array([[0, alarm], [miss, 0]])[truth, raised.astype(int)]

    one, other = "AB" if "rules A and B have" in text else "BC"
    break_even = brentq(lambda cost: risk(one, cost) - risk(other, cost), 0, 1e4)
    return np.c_[a, b][1:4], min(map(risk, "ABC")), break_even


@solves("4.reject_option")
def test_reject_option(text):
    joint, mistake = cells(text) / 100, text.read("wrong bin costs #")
    assert np.isclose(joint.sum(), 1)
    rules = np.array(list(product(range(4), repeat=5)))  # 3 means reject
    bins = np.c_[mistake * (1 - np.eye(3)), np.zeros(3)]
    errors = (bins[:, rules] * joint[:, None]).sum(axis=(0, 2))
    rejected = (rules == 3) @ joint.sum(axis=0)
    risks = errors + text.read("That costs #") * rejected

    def gain(cost):
        return errors[rejected == 0].min() - (errors + cost * rejected)[rejected > 0].min()

    return rejected[risks.argmin()], risks.min(), brentq(gain, 0, mistake)
