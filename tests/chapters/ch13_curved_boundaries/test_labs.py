"""Chapter 13's labs against closed forms and scikit-learn."""

import numpy as np
import pytest
from scipy.special import expit, ndtr
from sklearn.model_selection import KFold, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from bayeslab import LaplaceLogistic, as_rule, labs
from bayeslab.chapters.ch13_curved_boundaries import polynomial
from bayeslab.chapters.ch13_curved_boundaries.labs import lift_it, three_lines, too_flexible
from bayeslab.lab_parts.points import arrays
from tests.reference import sklearn_logistic


def share(text):
    return float(text.strip("%\u00a0")) / 100


@pytest.mark.parametrize(
    ("preset", "bayes"),
    [("Lifted", 2 * ndtr(2) * ndtr(-2)), ("Bowl", (9 ** (-9 / 8) + 1 - 9 ** (-1 / 8)) / 2)],
)
def test_the_right_feature_comes_near_the_bayes_error(preset, bayes):
    numbers = labs.lift_it(preset).numbers
    assert share(numbers["Bayes error"]) == pytest.approx(bayes, abs=5e-4)
    assert bayes < share(numbers["true error"]) < bayes + 0.03


def test_the_grid_gives_the_error_of_a_circle():
    grid = lift_it._exact("same centre")[0]
    exact = (np.exp(-2 / (2 * 0.4**2)) + 1 - np.exp(-2 / (2 * 1.2**2))) / 2
    assert grid.error((grid.points**2).sum(axis=1) - 2) == pytest.approx(exact, abs=3e-4)


@pytest.mark.parametrize(("degree", "alpha"), [(1, 1.0), (3, 0.0001), (6, 0.1)])
def test_the_quick_fit_is_the_pipeline(degree, alpha):
    X, y = too_flexible.TRUTH.sample(80, 39)
    steps = (
        PolynomialFeatures(degree, include_bias=False),
        StandardScaler(),
        LaplaceLogistic(alpha, penalize_intercept=True),
    )
    model = make_pipeline(*steps).fit(X, y)
    fit, (training, held_out, true) = too_flexible._trial(degree, alpha, 39)
    assert training == pytest.approx(1 - model.score(X, y))
    assert held_out == pytest.approx(1 - cross_val_score(model, X, y, cv=KFold(5)).mean())
    assert true == pytest.approx(as_rule(model).error(too_flexible.TRUTH), abs=5e-4)
    assert fit.log_evidence == pytest.approx(model[-1].log_evidence_)
    averaged = expit(fit.predictive_log_odds(polynomial.monomials(3 * X, degree)))
    assert averaged == pytest.approx(model.predict_proba(3 * X)[:, 1])


def test_both_methods_for_many_classes_agree_with_scikit_learn():
    X, y = arrays(three_lines._drawn("surrounded"))
    joint, apart = three_lines._weights(X, y, 0.5)
    theirs = sklearn_logistic(0.5, tol=1e-10, max_iter=1000)
    assert joint[:, 1:] == pytest.approx(theirs.fit(X, y).coef_, abs=1e-4)
    each = OneVsRestClassifier(theirs).fit(X, y).estimators_
    assert apart[:, 1:] == pytest.approx(np.vstack([one.coef_ for one in each]), abs=1e-4)


def test_three_in_a_row_have_four_tails_of_error():
    error = share(labs.three_lines("In a row").numbers["Bayes error"])
    assert error == pytest.approx(4 / 3 * ndtr(-1 / 0.6), abs=5e-4)


def test_points_of_your_own_have_no_true_error_and_may_skip_a_class():
    lab = labs.three_lines(points=[(0, 0, 1), (1, 0, 1), (30, 5, 3), (31, 5, 3)])
    assert "Bayes error" not in lab.numbers
    assert "softmax | 0.0\u00a0% | unknown" in repr(lab)
