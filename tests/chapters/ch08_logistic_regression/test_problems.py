"""Each problem solved from its text, by statsmodels, by finite differences or by searching."""

import numpy as np
from scipy import stats
from scipy.optimize import brentq
from scipy.special import expit
from statsmodels.discrete.discrete_model import Logit
from statsmodels.tools.numdiff import approx_fprime

from tests.chapters.problems import solves


def points(text):
    x, y = text.table()[1:, 1:].astype(float)
    return x, (y > 0).astype(float)


def with_intercept(text):
    x, t = points(text)
    return Logit(t, np.vander(x, 2, increasing=True))


@solves("8.driving_test")
def test_driving_test(text):
    w0, w1, w2 = text.read("s(# + #x_1 - #x_2)")
    lessons, months = text.read("has x_1 = # and x_2 = #")

    def p(hours):
        return stats.logistic.cdf(w0 + w1 * hours - w2 * months)

    before, after = p(lessons), p(lessons + text.read("takes # more"))
    target = text.read("pass equal #")
    odds_factor = (after / (1 - after)) / (before / (1 - before))
    return before, odds_factor, brentq(lambda hours: p(hours) - target, 0, 100)


@solves("8.descent_step")
def test_descent_step(text):
    model, w = with_intercept(text), text.read("(w_0, w_1) = (#, #)")
    uphill = approx_fprime(w, model.loglike, centered=True)
    return -model.loglike(w), -uphill, w + text.read(r"\eta = #") * uphill


@solves("8.newton_step")
def test_newton_step(text):
    model, start = with_intercept(text), np.zeros(2)

    def newton_from(w):
        return w - np.linalg.inv(model.hessian(w)) @ model.score(w)

    return -model.hessian(start), newton_from(start), newton_from


@solves("8.penalty")
def test_penalty(text):
    x, t = points(text)
    w, sd = text.read("E at w = #"), text.read("variance #") ** 0.5

    def E(w, sd):
        likelihood = np.where(t, expit(w * x), 1 - expit(w * x)).prod()
        return -np.log(likelihood * stats.norm.pdf(w / sd) / stats.norm.pdf(0))

    def slope(sd):
        return (E(w + 1e-5, sd) - E(w - 1e-5, sd)) / 2e-5

    return E(w, sd), slope(sd), brentq(slope, 0.2, 2, xtol=1e-7)
