import numpy as np
import pytest
from scipy.special import expit

from bayeslab import ConvergenceWarning, LogisticRegression


@pytest.mark.parametrize("seed", range(30))
def test_the_path_has_the_textbooks_steps_for_as_long_as_they_lower_the_loss(seed):
    rng, alpha = np.random.default_rng(seed), seed % 2
    X, t = rng.normal(size=(30, 2)), rng.integers(0, 2, 30)
    ones, w, penalty = np.c_[np.ones(30), X], 0.8 * rng.normal(size=3), np.diag([0, alpha, alpha])

    def loss(w):
        return np.logaddexp(0, (1 - 2 * t) * (ones @ w)).sum() + w @ penalty @ w / 2

    model = LogisticRegression(alpha, start=w).fit(X, t)
    for found in model.path_[:4]:
        assert found == pytest.approx(w, abs=1e-8)
        s = expit(ones @ w)
        hessian = ones.T * s * (1 - s) @ ones + penalty
        before, w = w, w - np.linalg.solve(hessian, ones.T @ (s - t) + penalty @ w)
        if loss(w) >= loss(before):
            break
    assert model.coef_ == pytest.approx(LogisticRegression(alpha).fit(X, t).coef_, abs=1e-7)


def test_a_whole_step_that_barely_lowers_the_loss_is_taken():
    # With one point of each class at x = 1, Newton's step is w − sinh w.
    model = LogisticRegression(fit_intercept=False, start=[0, 2.17]).fit([1, 1], [0, 1])
    assert model.path_[1, 1] == pytest.approx(2.17 - np.sinh(2.17))
    assert model.converged_


@pytest.mark.parametrize("solver", ["newton", "descent"])
def test_with_no_steps_the_given_weights_are_evaluated(solver):
    start = [[0, 1], [1, 0], [2, -1]]
    with pytest.warns(ConvergenceWarning):
        model = LogisticRegression(1, solver=solver, max_steps=0, start=start)
        model.fit([0, 1, 2, 3], [0, 1, 2, 0])
    assert model.predict_proba([1])[0] == pytest.approx(np.full(3, 1 / 3))


def test_a_start_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="w₀ and then 1 weight"):
        LogisticRegression(start=[1]).fit([0, 1, 2, 3], [0, 1, 0, 1])
