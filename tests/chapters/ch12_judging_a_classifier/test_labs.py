"""Chapter 12's labs, against the syllabus, closed forms and scikit-learn."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import norm
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from bayeslab import labs
from bayeslab.chapters.ch12_judging_a_classifier import measures
from bayeslab.chapters.ch12_judging_a_classifier.recalibration import held_out, recalibrated
from bayeslab.chapters.ch12_judging_a_classifier.selection import (
    Searches,
    accuracy_alone,
    folds,
    gap_between_means,
)


def table(lab):
    rows = [line.split(" | ") for line in repr(lab).splitlines() if " | " in line]
    lab.close()
    return {
        name: [float(cell.strip("%\u00a0").replace(",", "")) for cell in cells]
        for name, *cells in rows
        if name[0] != "|"
    }


def test_a_quarter_of_false_alarms_misses_37_percent():
    found = table(labs.every_measure("25 % false alarms"))
    assert found["false alarms"] == [25]
    assert found["recall"] == [pytest.approx(100 - 37.24)]


def test_the_prior_moves_precision_and_not_the_roc_curve():
    even, rare = table(labs.every_measure()), table(labs.every_measure("Rare positives"))
    assert all(even[name] == rare[name] for name in ("recall", "false alarms", "AUC"))
    assert rare["precision"] == [round(100 / (1 + 99 * norm.sf(0.5) / norm.cdf(0.5)), 2)]


def test_counted_measures_are_scikit_learns_even_with_ties():
    rng = np.random.default_rng(0)
    y = rng.binomial(1, 0.3, 300)
    x = rng.normal(y).round(1)
    assert np.allclose(
        measures.sample_roc(x, y), metrics.roc_curve(y, x, drop_intermediate=False)[:2]
    )
    accuracy, recall, _, precision, f1 = measures.measures(
        *measures.rates_above(x, y, 0.5), y.mean()
    )
    assert accuracy == pytest.approx(metrics.accuracy_score(y, x > 0.5))
    theirs = metrics.precision_recall_fscore_support(y, x > 0.5, average="binary")
    assert (precision, recall, f1) == pytest.approx(theirs[:3])

    q = expit(x + 0.01)
    claims, positives, cases = measures.reliability(q, y, 10)
    assert np.allclose(
        [positives / cases, claims], calibration_curve(y, q, n_bins=10, strategy="uniform")
    )
    theirs = metrics.log_loss(y, q), metrics.brier_score_loss(y, q)
    assert measures.log_loss_and_brier(x + 0.01, y) == pytest.approx(theirs)


def test_five_copies_are_right_as_often_as_the_tails_say():
    found, reach = table(labs.trust_ninety("Five copies", n=5000)), np.log(9) / 5
    right, wrong = norm.sf(reach - 0.5), norm.sf(reach + 0.5)
    assert found["right, exact"][0] == round(100 * right / (right + wrong), 1)
    assert found["right, counted"][0] == pytest.approx(found["right, exact"][0], abs=2.5)


def test_recalibration_helps_naive_bayes_and_leaves_logistic_regression():
    before, after = (table(labs.trust_ninety(recalibrate=on))["log loss"] for on in (False, True))
    assert after[0] < before[0] / 3
    assert after[1] == pytest.approx(before[1], abs=0.01)


def test_no_fit_behind_a_recalibrated_score_sees_the_row_it_scores():
    y, seen = np.arange(100) % 2, []

    def scorer(X, _, new):
        seen.append(set(X[:, 0]))
        return np.sin(new[:, 0])

    def outer(X, labels, new):
        seen.clear()
        scores = recalibrated(scorer)(X, labels, new)
        assert not set(new[:, 0]) & set().union(*seen)
        return scores

    held_out(outer, np.arange(100.0)[:, None], y)


def error(model, X):
    return 1 - cross_val_score(model, X, np.arange(50) % 2, cv=PredefinedSplit(folds(50))).mean()


def test_choosing_features_agrees_with_a_pipeline():
    X = np.random.default_rng(0).standard_normal((50, 60))
    select = SelectKBest(lambda X, y: np.abs(X[y == 1].mean(0) - X[y == 0].mean(0)), k=10)
    outside = error(NearestCentroid(), select.fit_transform(X, np.arange(50) % 2))
    inside = error(make_pipeline(select, NearestCentroid()), X)
    found = Searches.on_noise(gap_between_means, 50, 60, 1).errors(60, 10)
    assert found[:, 0] == pytest.approx([outside, inside])


def test_choosing_a_model_agrees_with_nested_cross_validation():
    X = np.random.default_rng(0).standard_normal((50, 4))
    model = make_pipeline(FunctionTransformer(lambda X, j: X[:, [j]]), NearestCentroid())
    grid = {"functiontransformer__kw_args": [{"j": j} for j in range(4)]}
    outside = min(error(NearestCentroid(), X[:, [j]]) for j in range(4))
    inside = error(GridSearchCV(model, grid, cv=PredefinedSplit(folds(40))), X)
    found = Searches.on_noise(accuracy_alone, 50, 4, 1).errors(4, 1)
    assert found[:, 0] == pytest.approx([outside, inside])
