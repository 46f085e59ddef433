"""Logistic regression against published fits, other libraries and finite differences."""

import numpy as np
import pytest
from scipy.special import expit, softmax
from statsmodels.discrete.discrete_model import Logit, MNLogit

from bayeslab import ConvergenceWarning, LogisticRegression, kernels, load_dataset
from tests.reference import CASES, sklearn_logistic

HOURS, PASSED = np.array(CASES["wikipedia_hours"]["setup"]["rows"]).T


def problem(M=2, n=300, d=3, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X + 0.5, (X @ rng.normal(size=(d, M)) + rng.gumbel(size=(n, M))).argmax(axis=1)


def with_ones(X):
    return np.c_[np.ones(len(X)), X]


def differences(f, w, h=1e-6):
    nudges = h * np.eye(w.size).reshape(-1, *w.shape)
    slopes = np.array([(f(w + nudge) - f(w - nudge)) / (2 * h) for nudge in nudges])
    return slopes.reshape(w.shape + slopes.shape[1:])


@pytest.mark.parametrize("name", ["wikipedia_hours", "challenger"])
def test_published_fits(name):
    flights, expected = load_dataset("challenger"), CASES[name]["expected"]
    X, y = (flights.X, flights.y) if name == "challenger" else (HOURS, PASSED)
    model = LogisticRegression().fit(X, y)
    w = np.r_[model.intercept_, model.coef_]
    errors = np.sqrt(np.linalg.inv(kernels.logistic_hessian(w, with_ones(X))).diagonal())
    found = {
        "weights": w,
        "standard_errors": errors,
        "log_likelihood": -model.losses_[-1],
        "deviance": 2 * len(y) * model.log_loss(X, y),
        "probabilities": model.predict_proba(CASES[name]["setup"]["points"])[:, 1],
        "x_at_one_half": -w[0] / w[1],
    }
    for key, value in expected.items():
        assert found[key] == pytest.approx(value, rel=1e-7), key
    assert model.converged_
    assert model.separation_ is None


def test_only_a_wrong_outlier_moves_the_fit():
    right, wrong = (LogisticRegression().fit([*HOURS, 20], [*PASSED, k]) for k in (1, 0))
    assert [right.coef_[0], wrong.coef_[0]] == pytest.approx([1.505, 0.024], abs=5e-4)


@pytest.mark.parametrize("M", [2, 4])
@pytest.mark.parametrize("alpha", [0, 0.3, 50])
@pytest.mark.parametrize("intercept", ["free", "penalised", "none"])
def test_agrees_with_scikit_learn(M, alpha, intercept):
    X, y = problem(M)
    ours = LogisticRegression(alpha, intercept != "none", intercept == "penalised").fit(X, y)
    columns = with_ones(X) if intercept == "penalised" else X
    theirs = sklearn_logistic(
        alpha,
        fit_intercept=intercept == "free",
        solver="newton-cholesky",
        tol=1e-12,
    ).fit(columns, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(columns), abs=1e-8)
    assert ours.coef_ == pytest.approx(theirs.coef_[:, -3:].squeeze(), abs=1e-7)


@pytest.mark.parametrize("n", [300, 30_000])
@pytest.mark.parametrize("M", [2, 3])
def test_agrees_with_statsmodels(M, n):
    X, y = problem(M, n)
    ours = LogisticRegression().fit(X, y).path_[-1]
    theirs = (Logit if M == 2 else MNLogit)(y, with_ones(X)).fit(disp=False, tol=1e-12).params
    assert (ours if M == 2 else (ours[1:] - ours[0]).T) == pytest.approx(theirs, abs=1e-6)


def test_two_class_derivatives_match_finite_differences():
    X, y = problem(n=5000)
    w, y = np.array([0.3, -1.0, 2.0]), 2.0 * y - 1
    slopes = differences(lambda w: kernels.logistic_loss(w, X, y), w)
    assert kernels.logistic_gradient(w, X, y) == pytest.approx(slopes, rel=1e-6)
    bends = differences(lambda w: kernels.logistic_gradient(w, X, y), w)
    assert kernels.logistic_hessian(w, X) == pytest.approx(bends, rel=1e-6)


def test_softmax_derivatives_match_finite_differences():
    X, y = problem(4)
    W = np.random.default_rng(1).normal(size=(4, 3))
    slopes = differences(lambda W: kernels.cross_entropy(X @ W.T, y), W)
    assert kernels.softmax_gradient(W, X, y) == pytest.approx(slopes, abs=1e-6)
    bends = differences(lambda W: kernels.softmax_gradient(W, X, y), W)
    assert kernels.softmax_hessian(W, X) == pytest.approx(bends, abs=1e-6)


@pytest.mark.parametrize("M", [2, 3])
@pytest.mark.parametrize("settings", [(0, True, True), (2, True, False), (2, False, True)])
def test_descent_goes_downhill_to_where_newton_ends(M, settings):
    X, y = problem(M, 80)
    slow = LogisticRegression(*settings, solver="descent").fit(X, y)
    fast = LogisticRegression(*settings).fit(X, y)
    assert slow.path_[-1] == pytest.approx(fast.path_[-1], abs=1e-6)
    for model in (slow, fast):
        assert not model.path_[0].any()
        assert model.losses_[0] == pytest.approx(80 * np.log(M))
        assert np.diff(model.losses_).max() < 1e-10
        assert len(model.losses_) == len(model.path_)


def test_the_first_steps_are_the_textbook_ones():
    X, y = with_ones(HOURS), 2 * PASSED - 1
    with pytest.warns(ConvergenceWarning, match="after 1 steps"):
        slow = LogisticRegression(solver="descent", rate=0.01, max_steps=1).fit(HOURS, y)
    assert slow.path_[1] == pytest.approx(0.01 * y @ X / 2)
    fast = LogisticRegression().fit(HOURS, y)
    assert fast.path_[1] == pytest.approx(2 * np.linalg.lstsq(X, y)[0])


@pytest.mark.parametrize("start", [(4, 4), (-12, -1), (300, 100), (-5000, 0)])
def test_the_safeguard_brings_newton_home_from_far_away(start):
    X, y, free = with_ones(HOURS), 2 * PASSED - 1, np.zeros((2, 2))
    path, _ = kernels.logistic_newton(X, y, np.array(start, dtype=float), free, 200)
    assert len(path) < 200
    assert path[-1] == pytest.approx(CASES["wikipedia_hours"]["expected"]["weights"])


@pytest.mark.parametrize(
    "settings",
    [
        {"max_steps": 2},
        {"solver": "descent", "max_steps": 50},
        {"solver": "descent", "rate": 5, "alpha": 10},
    ],
)
def test_an_unfinished_fit_says_so(settings):
    with pytest.warns(ConvergenceWarning, match="not converged") as caught:
        model = LogisticRegression(**settings).fit(HOURS, PASSED)
    assert caught[0].filename == __file__
    assert not model.converged_
    assert np.isfinite(model.predict_proba(HOURS)).all()


def test_descent_is_not_fooled_by_a_tiny_column():
    with pytest.warns(ConvergenceWarning, match="standardise"):
        LogisticRegression(solver="descent", max_steps=300).fit(HOURS * 1e-12, PASSED)


UNITS = [(1e6, 0), (1e-6, 0), (1, 1e6), ([1e6, 1e-6, 1], [0, 0, 1e6])]


@pytest.mark.parametrize("M", [2, 3])
@pytest.mark.parametrize(("scale", "shift"), UNITS)
def test_units_change_no_prediction(M, scale, shift):
    X, y = problem(M)
    expected, moved = LogisticRegression().fit(X, y).predict_proba(X), X * scale + shift
    found = LogisticRegression().fit(moved, y).predict_proba(moved)
    assert found == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("M", [2, 3])
@pytest.mark.parametrize("separable", [False, True])
@pytest.mark.parametrize("penalize_intercept", [False, True])
@pytest.mark.parametrize(("scale", "shift"), UNITS)
def test_penalised_fits_reach_the_minimum_in_any_units(
    M, separable, penalize_intercept, scale, shift
):
    X, y = problem(M, 60)
    y = np.digitize(X[:, 0], [0, 1][: M - 1]) if separable else y
    X = X * scale + shift
    model = LogisticRegression(1, True, penalize_intercept).fit(X, y)
    alphas, ones = np.array([penalize_intercept, 1, 1, 1]), with_ones(X)
    W, P = np.atleast_2d(model.path_[-1]), model.predict_proba(X)
    residuals = (P - np.eye(M)[y]).T[-len(W) :]
    slopes = residuals @ ones + alphas * W
    assert (np.abs(slopes) <= 1e-7 * np.abs(ones).sum(axis=0)).all()
    penalty = (alphas * W**2).sum() / 2
    assert model.losses_[-1] == pytest.approx(60 * model.log_loss(X, y) + penalty, rel=1e-6)


@pytest.mark.parametrize("alpha", [0, 1])
def test_one_wild_value_on_its_own_side_changes_nothing(alpha):
    expected = LogisticRegression(alpha).fit(HOURS, PASSED).path_[-1]
    found = LogisticRegression(alpha).fit([*HOURS, 999_999_999], [*PASSED, 1]).path_[-1]
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("M", [2, 3])
def test_redundant_columns_change_no_prediction(M):
    X, y = problem(M)
    expected = LogisticRegression().fit(X, y).predict_proba(X)
    rounding = np.where(y == 0, 0.1 + 0.2, 0.3)
    for extra in (X[:, 0], np.full(len(X), 0.1), 0 * y, X @ [1, -2, 0] + 7, rounding):
        wider = np.c_[extra, X]
        found = LogisticRegression().fit(wider, y).predict_proba(wider)
        assert found == pytest.approx(expected, abs=1e-8)


def test_a_penalty_shares_the_weight_between_copies():
    both = LogisticRegression(1, True, False).fit(np.c_[HOURS, HOURS], PASSED)
    one = LogisticRegression(0.5, True, False).fit(HOURS, PASSED)
    assert both.coef_ == pytest.approx([one.coef_[0] / 2] * 2)


@pytest.mark.parametrize("solver", ["newton", "descent"])
@pytest.mark.parametrize("y", [[0, 1, 1, 1], [0, 1, 2, 2]])
def test_with_nothing_to_go_on_it_gives_the_class_shares(solver, y):
    shares = np.bincount(y) / 4
    model = LogisticRegression(solver=solver).fit([5, 5, 5, 5], y)
    assert model.predict_proba([5])[0] == pytest.approx(shares)
    model = LogisticRegression(fit_intercept=False, solver=solver).fit([0, 0, 0, 0], y)
    assert model.predict_proba([5])[0] == pytest.approx(1 / len(shares))


def test_huge_scores_do_not_overflow():
    model = LogisticRegression().fit(HOURS, PASSED)
    x = (np.array([-1000, 1000]) - model.intercept_) / model.coef_
    assert model.predict_proba(x).tolist() == [[1, 0], [0, 1]]
    assert model.log_loss(x, [1, 0]) == pytest.approx(1000)
    assert model.log_loss(x, [0, 1]) == 0
    X, y, w = np.array([[1.0], [-1.0]]), np.ones(2), np.array([1000.0])
    assert kernels.logistic_loss(w, X, y) == 1000
    assert kernels.logistic_gradient(w, X, y).tolist() == [1]
    assert kernels.logistic_hessian(w, X).tolist() == [[0]]


def test_small_probabilities_keep_their_digits():
    model = LogisticRegression().fit(HOURS, PASSED)
    tail = expit(-model.decision_function([60]))
    assert model.predict_proba([60])[:, 0] == pytest.approx(tail, rel=1e-12, abs=0)
    model = LogisticRegression().fit(*problem(3))
    far = np.full((1, 3), 1e3)
    assert model.predict_proba(far) == pytest.approx(softmax(model.decision_function(far), axis=1))


@pytest.mark.parametrize("names", [("no", "yes"), (False, True), (0, 1), (-1, 1), (1, 2, 3)])
def test_any_labels_in_any_order(names):
    X, y = problem(len(names))
    expected, order = LogisticRegression().fit(X, y), np.random.default_rng(0).permutation(len(y))
    labels = np.array(names)[y]
    model = LogisticRegression().fit(X[order].tolist(), labels[order].tolist())
    assert model.classes_.tolist() == list(names)
    assert model.coef_ == pytest.approx(expected.coef_)
    assert model.predict(X).tolist() == [names[k] for k in expected.predict(X)]
    assert model.log_loss(X, labels) == pytest.approx(expected.losses_[-1] / len(y))


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([[1, 2], [3, np.nan]], [0, 1], "NaN at row 1, column 1"),
        ([1, np.inf], [0, 1], "inf at row 1"),
        ([1, 2, 3], [0, 1], "lengths differ"),
        ([1, 2], [1, 1], "only one class"),
        ([], [], "no rows"),
    ],
)
def test_bad_arrays(X, y, cause):
    with pytest.raises(ValueError, match=cause):
        LogisticRegression().fit(X, y)


def test_bad_use():
    with pytest.raises(ValueError, match="not fitted"):
        LogisticRegression().predict_proba([1])
    model = LogisticRegression().fit(HOURS, PASSED)
    with pytest.raises(ValueError, match="2 features"):
        model.predict_proba([[1, 2]])
    with pytest.raises(ValueError, match="'maybe' at row 0"):
        model.log_loss([1], ["maybe"])


@pytest.mark.parametrize(
    "settings",
    [
        {"alpha": -1},
        {"alpha": np.nan},
        {"solver": "lbfgs"},
        {"rate": 0.1},
        {"max_steps": 0},
        {"rate": 0, "solver": "descent"},
    ],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        LogisticRegression(**settings).fit(HOURS, PASSED)
