"""The general statements of chapter 14, tried on many splits and against independent methods."""

import numpy as np
import pytest
from scipy import ndimage, special, stats
from sklearn import metrics
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline

from bayeslab import (
    LDA,
    QDA,
    BayesClassifier,
    CategoricalNB,
    Gaussian,
    GaussianNB,
    LogisticRegression,
    MultinomialNB,
    labs,
    load_dataset,
)
from bayeslab.chapters.ch14_two_projects import figures
from bayeslab.chapters.ch14_two_projects.labs.draw_a_digit import training_digits
from bayeslab.learning.cross_validation import stratified_folds

pytestmark = pytest.mark.slow
NAIVE, LOGISTIC = GaussianNB(shrinkage=1e-6), LogisticRegression(1, penalize_intercept=True)
SOFTMAX = LogisticRegression(0.1, penalize_intercept=True)
FORMULA, THRESHOLDS = np.log(9), np.arange(-5, 100, 0.25)


@pytest.fixture(scope="module")
def distinct():
    mail = load_dataset("spam")
    rows = np.c_[mail.X, mail.y == "spam"]
    rows = rows[np.sort(np.unique(rows, axis=0, return_index=True)[1])]
    return rows[:, :-1], rows[:, -1].astype(int)


def split(X, y, seed=0):
    return train_test_split(X, y, stratify=y, random_state=seed)


def digits(seed=0):
    X, y = load_digits(return_X_y=True)
    return split(X / 16, y, seed)[::2]


def held_out_scores(model, X, y, usable=None):
    fold, scores = stratified_folds(y, 5, 0), np.empty((len(y), y.max() + 1))
    usable = np.arange(len(y)) if usable is None else usable
    for f in range(5):
        rows = usable[fold[usable] != f]
        scores[fold == f] = clone(model).fit(X[rows], y[rows]).scores(X[fold == f])
    return scores


def log_odds(*given):
    return held_out_scores(*given) @ [-1, 1]


def risk(odds, y, t):
    blocked = odds > np.asarray(t)[..., None]
    return (9 * blocked[..., y == 0].sum(-1) + (~blocked)[..., y == 1].sum(-1)) / len(y)


def tuned(odds, y):
    return THRESHOLDS[risk(odds, y, THRESHOLDS).argmin()]


def test_the_small_cases_worked_by_hand():
    odds, y = np.array([5, 12, 20, 35, 50, 70]), np.array([0, 1, 0, 1, 1, 1])
    assert 6 * risk(odds, y, [FORMULA, *odds]) == pytest.approx([18, 9, 10, 1, 2, 3, 4])
    truth, blocked = (
        np.repeat([0, 0, 1, 1], [874, 76, 5, 45]),
        np.repeat([0, 1, 0, 1], [874, 76, 5, 45]),
    )
    assert metrics.accuracy_score(truth, blocked) == pytest.approx(0.919)
    assert metrics.balanced_accuracy_score(truth, blocked) == pytest.approx(0.91)
    counts = np.array([[1, 1, 2, 2, 0, 1, 1, 0], [0, 2, 0, 0, 2, 0, 0, 1]])
    model = MultinomialNB().fit(np.r_[counts, np.zeros((3, 8))], [0, 1, 0, 0, 1])
    spam, good = 2 / 5 * 9 / 13**3, 3 / 5 * 4 / 16**3
    assert [spam, good] == pytest.approx([0.0016, 0.00059], rel=0.03)
    p = model.predict_proba([[0, 1, 0, 0, 1, 0, 1, 0]])[0, 1]
    assert p == pytest.approx(spam / (spam + good))


def test_one_row_of_features_is_in_both_sets(distinct):
    train, test, _, _ = split(*distinct)
    assert len(distinct[0]) - len(np.unique(distinct[0], axis=0)) == 3
    assert len(set(map(tuple, train)) & set(map(tuple, test))) == 1


def test_naive_bayes_is_overconfident_and_the_bernoulli_kind_less_so(distinct):
    X, _, y, _ = split(*distinct)
    odds = log_odds(NAIVE, X, y)
    assert (odds > 10).sum() == 1685
    assert y[odds > 10].mean() == pytest.approx(0.71, abs=0.005)
    assert risk(odds, y, [FORMULA, tuned(odds, y)]) == pytest.approx([1.522, 0.275], abs=5e-4)
    assert special.expit(36) < special.expit(38) == 1
    odds = log_odds(CategoricalNB(), X[:, :54] > 0, y)
    assert tuned(odds, y) == 7.25
    assert risk(odds, y, [FORMULA, 7.25]) == pytest.approx([0.333, 0.231], abs=5e-4)


def test_tuning_makes_naive_bayes_useful_and_gains_nothing_for_logistic_regression(distinct):
    X, y = distinct
    tested, optimism = np.empty((20, 2, 2)), np.empty((20, 2))
    for seed, m in np.ndindex(20, 2):
        model, features = [(NAIVE, X), (LOGISTIC, np.log(X + 0.1))][m]
        train, test, y_train, y_test = split(features, y, seed)
        odds = log_odds(model, train, y_train)
        t = tuned(odds, y_train)
        new = clone(model).fit(train, y_train).scores(test) @ [-1, 1]
        tested[seed, m] = risk(new, y_test, [FORMULA, t])
        optimism[seed, m] = tested[seed, m, 1] - risk(odds, y_train, t)
    assert tested[0].ravel() == pytest.approx([1.53, 0.29, 0.15, 0.17], abs=0.005)
    assert tested.mean(axis=0).ravel() == pytest.approx([1.45, 0.30, 0.17, 0.17], abs=0.005)
    assert (tested[:, 0, 1] < y.mean()).all()
    assert (tested[:, 1].max(axis=1) < tested[:, 0, 1]).all()
    assert (optimism.mean(axis=0) > 0).all()


def test_with_rare_spam_a_constant_in_the_log_odds_does_what_oversampling_does(distinct):
    X, _, y, _ = split(*distinct)
    logs, good, balanced, risks = np.log(X + 0.1), np.flatnonzero(y == 0), [], []
    for start in range(12):
        spam = np.flatnonzero(y == 1)[start::12]
        odds = log_odds(LOGISTIC, logs, y, np.r_[good, spam])
        repeated = log_odds(LOGISTIC, logs, y, np.r_[good, np.repeat(spam, 18)])
        rules = [odds > 0, odds > np.log(len(spam) / len(good)), repeated > 0]
        recalls = np.array([metrics.recall_score(y, rule, average=None) for rule in rules])
        assert (recalls @ [0.95, 0.05]).argmax() == 0
        balanced.append(recalls.mean(axis=1))
        risks.append(risk(odds, y, [FORMULA, FORMULA - np.log(12)]))
    plain, moved, oversampled = np.transpose(balanced)
    assert (np.minimum(moved, oversampled) > plain + 0.04).all()
    assert 0.89 < oversampled.mean() < moved.mean() < 0.93
    uncorrected, corrected = np.transpose(risks)
    assert (corrected < uncorrected - 0.03).all()


def test_other_splits_are_less_kind_to_a_cost_of_99_and_to_a_twelfth_of_the_spam(distinct):
    at_99, extra = [], []
    for seed in range(1, 13):
        X, _, y, _ = split(*distinct, seed)
        logs, rare = np.log(X + 0.1), np.r_[np.flatnonzero(y == 0), np.flatnonzero(y)[seed::12]]
        odds = log_odds(LOGISTIC, logs, y)
        at_99.append(np.where(odds > np.log(99), 99 * (1 - y), y).mean())
        corrected = log_odds(LOGISTIC, logs, y, rare) + np.log(12)
        extra.append(risk(corrected, y, FORMULA) - risk(odds, y, FORMULA))
    assert np.median(at_99) > 0.399
    assert np.mean(np.array(extra) > 0) > 0.7
    assert 0 < np.mean(extra) < 0.03


def test_correcting_the_prior_does_not_help_an_overconfident_model(distinct):
    X, _, y, _ = split(*distinct)
    odds = log_odds(NAIVE, X, y, np.r_[np.flatnonzero(y == 0), np.flatnonzero(y)[::12]])
    assert risk(odds + np.log(12), y, FORMULA) == pytest.approx(risk(odds, y, FORMULA), rel=0.02)


def test_oversampling_can_beat_a_moved_threshold_when_the_best_boundary_is_curved():
    rng = np.random.default_rng(0)
    good, spam = rng.normal(size=(9000, 2)), rng.normal(1.5, [0.3, 3], size=(9000, 2))
    X, y = np.r_[good, spam], np.repeat([0, 1], 9000)
    plain = clone(LOGISTIC).fit(X[:9500], y[:9500])
    rows = np.r_[:9000, np.repeat(np.arange(9000, 9500), 18)]
    moved = ((plain.scores(X) @ [-1, 1] > -np.log(18)) == y).mean()
    assert clone(LOGISTIC).fit(X[rows], y[rows]).score(X, y) > moved + 0.03


def test_shrinkage_removes_about_two_in_five_of_the_mistakes_of_naive_bayes():
    mistakes = np.zeros(2)
    for seed in range(8):
        X, y = digits(seed)
        for m, model in enumerate([NAIVE, GaussianNB(shrinkage=0.1)]):
            mistakes[m] += (held_out_scores(model, X, y).argmax(axis=1) != y).sum()
    assert 1 - mistakes[1] / mistakes[0] == pytest.approx(0.4, abs=0.07)


def test_lda_decides_by_the_nine_directions_alone():
    X, y = digits()
    whole = LDA().fit(X[::2], y[::2])
    Z = whole.transform(X)
    assert (LDA().fit(Z[::2], y[::2]).predict(Z) == whole.predict(X)).all()


@pytest.mark.parametrize(("directions", "error"), [(2, 31.1), (9, 5.5)])
def test_the_errors_along_fishers_directions_are_scikit_learns(directions, error):
    X, y = digits()
    steps = make_pipeline(LinearDiscriminantAnalysis(n_components=directions), LDA())
    read = cross_val_predict(steps, X, y, cv=PredefinedSplit(stratified_folds(y, 5, 0)))
    assert 100 * np.mean(read != y) == pytest.approx(error, abs=0.05)


def test_the_table_of_shifted_digits():
    X, y = digits()
    held = stratified_folds(y, 5, 0) == 0
    model, images = clone(SOFTMAX).fit(X[~held], y[~held]), X[held].reshape(-1, 8, 8)
    moved = [ndimage.shift(images, (0, 0, by), order=0).reshape(-1, 64) for by in (0, -1, 1)]
    errors = [100 * np.mean(model.predict(each) != y[held]) for each in moved]
    assert errors == pytest.approx([2.2, 55.6, 58.9], abs=0.05)


def test_softmax_weights_are_differences_between_the_digits():
    weights = clone(SOFTMAX).fit(*digits()).coef_
    assert weights.sum(axis=0) == pytest.approx(0, abs=1e-6)
    assert np.unravel_index(weights[0].argmin(), (8, 8)) == (3, 4)


def test_qda_needs_a_far_higher_reject_threshold_than_chows():
    for seed in range(5):
        X, y = digits(seed)
        P = special.softmax(held_out_scores(QDA(shrinkage=0.1), X, y), axis=1)
        sure, wrong = P.max(axis=1), P.argmax(axis=1) != y
        assert (sure[wrong] > 0.9).mean() > 0.5
        assert np.where(sure < 0.9999, 0.1, wrong).mean() < np.where(sure < 0.9, 0.1, wrong).mean()


def test_the_letter_has_a_low_density_but_a_grey_blur_does_not():
    lab = labs.draw_a_digit("Letter H")
    letter = np.ravel(lab.settings["ink"]) / 16
    lab.close()
    (X, y), below, above = digits(), [], []
    fold = stratified_folds(y, 5, 0)
    inked = X.std(axis=0) > 0.01  # the others have no variance in some folds
    for f in range(5):
        model = QDA(shrinkage=0.1).fit(X[fold != f][:, inked], y[fold != f])
        points = np.vstack([letter, X.mean(axis=0), X[fold == f]])[:, inked]
        classes = zip(model.means_, model.covariances_, strict=True)
        each = [stats.multivariate_normal(mean, cov).logpdf(points) for mean, cov in classes]
        density = special.logsumexp(each, axis=0, b=model.priors_[:, None])
        below.extend(density[0] < density[2:])
        above.extend(density[1] > density[2:])
    assert np.mean(below) > 0.99
    assert np.mean(above) > 0.6


def test_a_test_set_of_450_can_report_three_times_the_error_of_another():
    assert stats.binom(450, 0.02).std() / 450 == pytest.approx(0.0066, abs=5e-5)
    low, high = stats.binom(450, 0.02).interval(0.95)
    assert high >= 3 * low


def test_multinomial_naive_bayes_cannot_use_the_length_of_a_message():
    good, spam = Gaussian([14, 26], [[16, 10], [10, 36]]), Gaussian([21, 39], [[36, 10], [10, 25]])
    mail = BayesClassifier([good, spam], [0.6, 0.4])
    new, truth = mail.sample(5000, seed=99)
    errors = []
    for seed in range(20):
        X, y = mail.sample(200, seed=seed)
        errors.append(1 - MultinomialNB().fit(X.clip(0), y).score(new.clip(0), truth))
    assert np.mean(errors) == pytest.approx(0.4, abs=0.03)
    assert (mail.predict(new) != truth).mean() < 0.15


def test_the_simulated_test_sets_scatter_as_the_binomial_says():
    true, tests = figures.simulated_tests()
    quoted = [true, tests.mean(), *np.quantile(tests, [0.025, 0.975])]
    assert quoted == pytest.approx([1.9, 2.0, 0.9, 3.1], abs=0.05)
    assert tests.std() == pytest.approx(stats.binom(450, true / 100).std() / 4.5, rel=0.15)


def test_softmax_ends_at_the_same_weights_from_a_start_that_saw_the_held_out_rows():
    X, y = training_digits()
    started = clone(SOFTMAX).set_params(start=clone(SOFTMAX).fit(X, y).path_[-1])
    plain, quick = (model.fit(X[::2], y[::2]) for model in (clone(SOFTMAX), started))
    assert quick.coef_ == pytest.approx(plain.coef_, abs=1e-6)
