"""The general statements of chapter 10, tried on many samples and against exact errors."""

from math import comb

import numpy as np
import pytest
from scipy import optimize, stats

from bayeslab import LDA, LogisticRegression, compare, kernels, labs, load_dataset
from bayeslab.chapters.ch10_your_own_data.figures import noise_training_errors
from bayeslab.learning.lineup import lineup
from bayeslab.marking import find

pytestmark = pytest.mark.slow


def lda_mistakes(X, y, seed=0):
    return compare(X, y, models={"LDA": LDA()}, seed=seed)["LDA"].decisions != y


@pytest.fixture(scope="module")
def tumours():
    return load_dataset("wdbc")


@pytest.fixture(scope="module")
def shuffles(tumours):
    models = {name: lineup()[name] for name in ["LDA", "logistic"]}
    return [compare(tumours, models=models, seed=seed) for seed in range(20)]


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


def test_logistic_regression_beats_lda_on_nearly_every_shuffle(tumours, shuffles):
    significant = 0
    for results in shuffles:
        first, second = (results[name].decisions != tumours.y for name in ["logistic", "LDA"])
        significant += stats.binomtest(sum(first & ~second), sum(first ^ second)).pvalue < 0.05
    assert significant == 19


def test_the_first_shuffle_overstates_what_the_losses_gain(shuffles):
    loss = np.array([[0, 1], [10, 0]])
    risks = [
        [(each["logistic"].confusion * loss).sum() / 569 for each in (one, one.with_loss(loss))]
        for one in shuffles
    ]
    assert np.mean(risks, axis=0) == pytest.approx([0.16, 0.14], abs=0.005)


def test_a_leak_through_standardising_is_slight(tumours, shuffles):
    Z, models = stats.zscore(tumours.X), {"leaky": LogisticRegression(1)}
    for seed, fair in enumerate(shuffles[:5]):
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
