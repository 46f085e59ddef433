"""The general statements of chapter 10, tried on many samples and against exact errors."""

from math import comb

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import expit
from sklearn.neighbors import KNeighborsClassifier

from bayeslab import LDA, LogisticRegression, compare, kernels, labs, load_dataset
from bayeslab.chapters.ch10_your_own_data.figures import noise_training_errors
from bayeslab.learning.lineup import lineup
from bayeslab.marking.checking import find

pytestmark = pytest.mark.slow


def lda_scores(X, y, new):
    means = np.array([X[~y].mean(axis=0), X[y].mean(axis=0)])
    centred = X - means[y.astype(int)]
    w = np.linalg.solve(centred.T @ centred / len(y), means[1] - means[0])
    return (new - means.mean(axis=0)) @ w + np.log(y.sum() / (~y).sum())


def error_in_folds(X, y, fold):
    folds = (fold == f for f in range(5))
    return sum(np.sum((lda_scores(X[~h], y[~h], X[h]) > 0) != y[h]) for h in folds) / len(y)


def lda_mistakes(X, y, seed=0):
    return compare(X, y, models={"LDA": LDA()}, seed=seed)["LDA"].decisions != y


@pytest.fixture(scope="module")
def tumours():
    return load_dataset("wdbc")


@pytest.fixture(scope="module")
def shuffles(tumours):
    models = {name: lineup()[name] for name in ["LDA", "logistic"]}
    return [compare(tumours, models=models, seed=seed) for seed in range(5)]


@pytest.fixture(scope="module")
def many_shuffles(tumours):
    """Give the truth, and the held-out scores of logistic regression and LDA in 200 shuffles."""
    rng, y, scores = np.random.default_rng(0), tumours.y == "malignant", np.empty((2, 200, 569))
    penalty = np.diag(np.r_[0.0, np.ones(30)])
    for logistic, lda in zip(*scores, strict=True):
        fold = np.lexsort([rng.random(569), y]).argsort() % 5
        for held in (fold == f for f in range(5)):
            X, t = tumours.X[~held], y[~held]
            Z = (tumours.X - X.mean(axis=0)) / X.std(axis=0)
            lda[held] = lda_scores(Z[~held], t, Z[held])
            Z = np.column_stack([np.ones(569), Z])
            A, w = Z[~held], np.zeros(31)
            for _ in range(8):
                q = expit(A @ w)
                step = np.linalg.solve(A.T * (q - q * q) @ A + penalty, (q - t) @ A + penalty @ w)
                w = w - step
            logistic[held] = Z[held] @ w
    return y, *scores


def test_the_cases_worked_by_hand():
    x, y, fold = np.array([1.0, 3, 5, 6, 8, 10]), np.repeat([0, 1], 3), np.arange(6) % 3
    assert (LDA().fit(x, y).predict(x) == y).all()
    decisions = find("10.build-decisions").right(LDA(), x[:, None], y, fold)
    assert x[decisions != y].tolist() == [5, 6]
    assert np.sqrt(0.042 * 0.958 / 569) == pytest.approx(0.0084, abs=5e-5)
    assert [comb(17, j) for j in range(4)] == [1, 17, 136, 680]
    assert stats.binomtest(3, 17).pvalue == pytest.approx(2 * 834 / 131_072)
    assert find("10.build-folds").right(np.array([1, 0, 0, 1, 0]), 2).tolist() == [1, 0, 1, 0, 0]


def test_searching_for_few_mistakes_lowers_the_training_error_as_bending_does():
    mean = noise_training_errors(50)
    assert mean["categorical NB"] < mean["perceptron"] < mean["QDA"] < mean["LDA"] < 0.45


def test_the_held_out_error_on_noise_is_fair_but_noisy_and_the_labs_is_unusually_high():
    noise, y = np.random.default_rng(0).uniform(size=(400, 40, 2)), np.repeat([0, 1], 20)
    errors = np.array([lda_mistakes(X, y).mean() for X in noise])
    assert [errors.mean(), errors.std()] == pytest.approx([0.5, 0.1], abs=0.02)
    lab = labs.side_by_side("Pure noise")
    assert "LDA | 50.0 % | 65.0 %" in repr(lab).replace("\xa0", " ")
    lab.close()
    assert np.mean(errors > 0.64) < 0.15


@pytest.mark.parametrize(("d", "n", "least", "most"), [(2, 200, 0.93, 0.98), (10, 60, 0.86, 0.93)])
def test_intervals_are_too_narrow_with_few_rows_for_each_feature(d, n, least, most):
    rng, y, mean, found = np.random.default_rng(0), np.arange(n) % 2, 2 * np.eye(d)[0], []
    for _ in range(250):
        X = rng.normal(size=(n, d)) + np.outer(y, mean)
        model = LDA().fit(X, y)
        w, w0 = model.coef_.ravel(), np.ravel(model.intercept_)[0]
        true = stats.norm.cdf(np.array([w0, -w0 - w @ mean]) / np.linalg.norm(w)).mean()
        wrong = lda_mistakes(X, y)
        low, high = kernels.wilson_interval(wrong.sum(), n)
        found.append(
            (low < true < high, wrong.mean() - true, np.mean(model.predict(X) != y) - true)
        )
    covered, pessimism, training = np.mean(found, axis=0)
    assert least < covered < most
    if d == 10:
        assert training < 0 < pessimism < 0.03


def test_the_tumours_are_separable_though_the_perceptron_stops_too_soon(tumours):
    Z = np.column_stack([np.ones(569), stats.zscore(tumours.X)])
    signed = Z * np.where(tumours.y == "malignant", 1, -1)[:, None]
    assert optimize.linprog(np.zeros(31), -signed, -np.ones(569), bounds=(None, None)).success


def test_logistic_regression_beats_lda_significantly_in_four_shuffles_of_five(many_shuffles):
    y, *scores = many_shuffles
    first, second = (np.array(scores) > 0) != y
    p = 2 * stats.binom.cdf((first & ~second).sum(axis=1), (first ^ second).sum(axis=1), 0.5)
    assert np.mean(p < 0.05) == pytest.approx(0.8, abs=0.06)


def test_the_first_shuffle_overstates_what_the_losses_gain(many_shuffles):
    y, logistic, _ = many_shuffles
    risks = [np.mean(((expit(logistic) > q) != y) * np.where(y, 10, 1)) for q in (1 / 2, 1 / 11)]
    assert risks == pytest.approx([0.16, 0.13], abs=0.005)


def test_a_leak_through_standardising_is_slight(tumours, shuffles):
    Z, models = stats.zscore(tumours.X), {"leaky": LogisticRegression(1)}
    for seed, fair in enumerate(shuffles):
        leaky = compare(Z, tumours.y, models=models, seed=seed)["leaky"].error
        assert leaky == pytest.approx(fair["logistic"].error, abs=0.004)


def test_a_leak_through_the_labels_is_large_on_every_sample():
    rng, y, fold = np.random.default_rng(1), np.arange(200) % 2, np.arange(200) % 5
    errors = np.zeros((6, 2))
    for own in errors:
        X = rng.normal(size=(200, 5000))
        for train in (fold != f for f in range(5)):
            for i, seen in enumerate([np.full(200, True), train]):
                kept = X[:, np.abs((seen * (2.0 * y - 1)) @ X).argsort()[-50:]]
                own[i] += np.sum(
                    LDA().fit(kept[train], y[train]).predict(kept[~train]) != y[~train]
                )
    assert errors[:, 0].max() / 200 < 0.25
    assert errors[:, 1].mean() / 200 == pytest.approx(0.5, abs=0.04)


def test_the_bills_depth_helps_more_than_another_classifier():
    lengths = ["bill_length_mm", "flipper_length_mm"]
    two, three = (load_dataset("penguins", f) for f in [lengths, [*lengths, "bill_depth_mm"]])
    for seed in range(4):
        results = compare(two, seed=seed)
        counts = {name: round(342 * results[name].error) for name in results}
        assert counts["LDA"] - min(counts.values()) <= 2
        assert 7 <= counts["LDA"] - lda_mistakes(three.X, three.y, seed).sum() <= 11


def test_two_species_each_live_on_one_island():
    penguins = load_dataset("penguins", ["bill_length_mm", "island"])
    islands = np.asarray(penguins.X)[:, 1]
    assert set(islands[penguins.y == "Gentoo"]) == {"Biscoe"}
    assert set(islands[penguins.y == "Chinstrap"]) == {"Dream"}


def test_intervals_are_too_narrow_on_pure_noise_even_with_many_rows():
    rng, y, fold = np.random.default_rng(0), np.arange(1000) % 2 == 1, np.arange(1000) % 5
    errors = np.array([error_in_folds(rng.normal(size=(1000, 2)), y, fold) for _ in range(500)])
    covered = np.abs(errors - 0.5) < 1.96 * np.sqrt(0.25 / 1000)
    assert covered.mean() == pytest.approx(0.88, abs=0.03)


def test_similar_rows_of_one_patient_leak_unless_they_share_a_fold():
    rng, patient, errors = np.random.default_rng(0), np.arange(200) // 5, []
    y = patient % 2 == 1
    for _ in range(20):
        X = rng.normal(size=(40, 20))[patient] + 0.3 * rng.normal(size=(200, 20))
        errors.append([lda_mistakes(X, y).mean(), error_in_folds(X, y, patient % 5)])
    by_row, by_patient = np.mean(errors, axis=0)
    assert by_row < 0.3
    assert by_patient == pytest.approx(0.5, abs=0.06)


def test_all_eight_fail_alike_on_a_chessboard_whose_classes_do_not_overlap():
    X = np.random.default_rng(0).uniform(0, 4, (600, 2))
    y = X.astype(int).sum(axis=1) % 2
    results = compare(X, y)
    assert min(results[name].error for name in results) > 0.4
    assert compare(X, y, models={"k-NN": KNeighborsClassifier(5)})["k-NN"].error < 0.12
