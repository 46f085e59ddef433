"""Each problem solved from its text, by scikit-learn or by searching with scipy."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit
from sklearn.metrics.pairwise import polynomial_kernel
from sklearn.svm import SVC

from tests.chapters.problems import numbers, solves


def labelled(text):
    rows = text.table()[1:]
    return np.array([numbers(each) for each in rows[:, 0]]), rows[:, 1].astype(int)


@solves("15.two_supports")
def test_two_supports(text):
    model = SVC(kernel="linear", C=1e4, tol=1e-9).fit(*labelled(text))
    assert len(model.support_) == 2
    return 1 / np.linalg.norm(model.coef_), np.r_[model.intercept_, model.coef_[0]].round(7)


@solves("15.soft_objective")
def test_soft_objective(text):
    (X, y), C = labelled(text), text.read("C = #")
    formula = text.partition("the score $")[2].partition("$")[0].replace("x_", "*x")
    formula = formula.replace("-*", "-").replace(" *", " ").lstrip("*")
    w0, *ends = (eval(formula, {"x1": a, "x2": b}) for a, b in [(0, 0), (1, 0), (0, 1)])
    w = np.subtract(ends, w0)

    def hinge(w0, w):
        return sum(abs(1 - m) + 1 - m for m in y * (X @ w + w0)) / 2

    def objective(w0, w):
        return np.linalg.norm(w) ** 2 / 2 + C * hinge(w0, w)

    return hinge(w0, w), objective(w0, w), objective


@solves("15.kernel_by_hand")
def test_kernel_by_hand(text):
    X, kernel = [text.read("u = (#, #)"), text.read("v = (#, #)")], {"degree": 2, "gamma": 1}
    model = SVC(kernel="poly", coef0=1, C=1e4, tol=1e-9, **kernel).fit(X, [1, -1])
    values = polynomial_kernel(X, **kernel)[np.triu_indices(2)]
    return values, model.dual_coef_.max(), model.decision_function([text.read("x = (#, #)")])[0]


@solves("15.what_a_score_means")
def test_what_a_score_means(text):
    q, score = text.read("q = #"), text.read("the score #")
    losses = [lambda m: max(0, 1 - m), lambda m: (1 - m) ** 2, lambda m: -np.log(expit(m))]
    expected = [lambda a, f=f: q * f(a) + (1 - q) * f(-a) for f in losses]
    best = [minimize_scalar(each, (-0.5, 0.5), tol=1e-10).x for each in expected]
    slope, intercept = text.read("slope # and the intercept #")
    return expected[0](score), best, expit(slope * score + intercept)
