"""Chapter 14's labs, against scikit-learn and the syllabus."""

import numpy as np
import pytest
from sklearn import linear_model
from sklearn.datasets import load_digits
from sklearn.model_selection import PredefinedSplit, cross_val_predict, train_test_split

from bayeslab import LDA, CategoricalNB, GaussianNB, LogisticRegression, labs, load_dataset
from bayeslab.learning.cross_validation import stratified_folds
from tests.hand import drag, gesture


@pytest.fixture
def pad():
    opened = labs.draw_a_digit("Blank", pen_x=3.0, pen_y=0.0)
    yield opened
    opened.close()


def test_the_filter_counts_the_held_out_mistakes_that_scikit_learn_does():
    mail = load_dataset("spam")
    rows = np.c_[mail.X, mail.y == "spam"]
    rows = rows[np.sort(np.unique(rows, axis=0, return_index=True)[1])]
    rows = train_test_split(rows, stratify=rows[:, -1], random_state=0)[0]
    X, y = np.c_[np.ones(len(rows)), np.log(rows[:, :-1] + 0.1)], rows[:, -1].astype(int)
    model = linear_model.LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-9)
    folds = PredefinedSplit(stratified_folds(y, 5, 0))
    p = cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
    lab = labs.spam_filter()
    for cost in (1, 9, 99):
        lab.set(cost=cost)
        blocked = p > cost / (1 + cost)
        lost, missed = blocked[y == 0].sum(), (~blocked)[y == 1].sum()
        assert lab.numbers["good mail lost"].startswith(f"{lost} (")
        assert lab.numbers["spam let through"].startswith(f"{missed} (")
        assert lab.numbers["risk"] == f"{(cost * lost + missed) / len(y):.3f}"
    drag(lab, "threshold", np.log(10), 0)
    assert lab.settings["cost"] == pytest.approx(10)
    lab.close()


@pytest.mark.slow
def test_five_fold_errors_on_all_rows():
    mail, (pixels, digit) = load_dataset("spam"), load_digits(return_X_y=True)
    naive, logistic = GaussianNB(shrinkage=1e-6), LogisticRegression(alpha=1)
    for model, X, y, error in [
        (naive, mail.X, mail.y, 0.18),
        (CategoricalNB(), mail.X[:, :54] > 0, mail.y, 0.11),
        (logistic, mail.X, mail.y, 0.076),
        (logistic, np.log(mail.X + 0.1), mail.y, 0.057),
        (naive, pixels / 16, digit, 0.15),
        (LDA(), pixels / 16, digit, 0.05),
        (LogisticRegression(alpha=0.1), pixels / 16, digit, 0.03),
    ]:
        # The quoted figures let the copies of a message fall into different folds.
        folds = PredefinedSplit(stratified_folds(np.unique(y, return_inverse=True)[1], 5, 0))
        wrong = cross_val_predict(model, X, y, cv=folds) != y
        assert wrong.mean() == pytest.approx(error, abs=0.005)


def test_a_quick_stroke_leaves_no_gap_and_can_be_erased(pad):
    drag(pad, "pen", 3, 7)
    ink = np.array(pad.settings["ink"])
    assert (ink[:, 3] == 16).all()
    assert not ink[:, [0, 1, 5, 6, 7]].any()
    pad.set(pen="erase")
    drag(pad, "pen", 3, 0)
    assert not np.array(pad.settings["ink"])[:, 3].any()


def test_a_lifted_pen_moves_without_drawing(pad):
    x, y = pad._figure.panel(0).transData.transform((6, 5))
    gesture(pad, "lift", name="pen", x=x, y=y)
    assert (pad.settings["pen_x"], pad.settings["pen_y"]) == (6, 5)
    assert not np.any(pad.settings["ink"])


def test_the_pen_draws_where_it_is_on_a_shifted_picture(pad):
    drag(pad, "pen", 3, 7)
    pad.set(shift=2.0)
    drag(pad, "pen", 0, 7)
    ink = np.array(pad.settings["ink"])
    assert pad.settings["shift"] == 0
    assert (ink[:, 5] == 16).all()
    assert (ink[7, :4] == 16).all()


@pytest.mark.parametrize(
    ("preset", "decision"),
    [("A three", "3"), ("A six", "6"), ("A seven", "7"), ("Blank", "reject")],
)
def test_the_presets_are_read_as_they_are_named(preset, decision):
    lab = labs.draw_a_digit(preset)
    assert lab.numbers["decision"] == decision
    lab.close()
