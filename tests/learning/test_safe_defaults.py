"""With no options given, neither a feature's zero nor a copied row changes a result."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from bayeslab import LaplaceLogistic, LogisticRegression, compare, load_dataset

NEAREST = {"1-NN": KNeighborsClassifier(1)}


@pytest.mark.parametrize("model", [LaplaceLogistic(), LogisticRegression(alpha=3)], ids=repr)
@pytest.mark.parametrize("zero", [-459.67, 70, 1e4])
def test_moving_a_features_zero_changes_no_prediction(model, zero):
    flights = load_dataset("challenger")
    usual = model.fit(flights.X, flights.y).predict_proba([31, 70])
    moved = model.fit(flights.X - zero, flights.y).predict_proba([31 - zero, 70 - zero])
    assert moved == pytest.approx(usual)


def test_the_challenger_launch():
    flights = load_dataset("challenger")
    damage = LaplaceLogistic().fit(flights.X, flights.y).predict_proba([31])[0, 1]
    assert damage == pytest.approx(0.947, abs=5e-4)


@pytest.mark.parametrize("d", [1, 2, 8])
@pytest.mark.parametrize("decimals", [4, 15])
def test_copies_of_a_row_share_a_fold(d, decimals):
    rng = np.random.default_rng(d)
    X, y = rng.normal(size=(100, d)).round(decimals), rng.integers(2, size=100)
    results = compare(np.r_[X, X], np.r_[y, y], models=NEAREST)
    assert np.array_equal(results.fold[:100], results.fold[100:])
    assert "Copies of other rows: 100" in repr(results)
    alone = compare(X, y, models=NEAREST)["1-NN"]
    assert results["1-NN"].error == alone.error
    assert results["1-NN"].error_interval == pytest.approx(alone.error_interval)


def test_rows_that_are_equal_by_chance_are_not_copies():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=400)
    votes = (rng.random((400, 12)) < 0.1) ^ y[:, None]
    words = rng.choice(["sun", "rain", "fog"], (400, 3))
    mostly_zero = rng.exponential(size=(400, 2)) * (rng.random((400, 1)) < 0.4)
    flippers = rng.normal(200, 14, (400, 1)).round()
    for X in (votes, words, mostly_zero, flippers, np.c_[flippers, y + votes[:, 0]]):
        results = compare(X, y, models={})
        assert (results.note, np.bincount(results.fold).tolist()) == ("", [80] * 5)
