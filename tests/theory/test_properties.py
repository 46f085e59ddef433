import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from bayeslab import BayesClassifier, Gaussian, LinearRule, ThresholdRule
from bayeslab.numerics.regions import plane
from tests.reference import random_problem

seeds = st.integers(0, 10**6)
shapes = st.sampled_from([(2, 1), (3, 1), (6, 1), (2, 2), (3, 2), (5, 2), (2, 3), (2, 7)])


@given(seeds, shapes, st.booleans())
def test_exact_confusion_agrees_with_scipy_sampling(seed, shape, general):
    bayes, n = random_problem(seed, *shape, general), 20_000
    confusion = bayes.confusion()
    assert_allclose(confusion.sum(axis=1), 1, atol=1e-9)
    for row, density in zip(confusion, bayes.classes, strict=True):
        X = stats.multivariate_normal(density.mean, density.cov).rvs(n, random_state=seed)
        counted = np.bincount(bayes.predict(X), minlength=len(row)) / n
        assert (np.abs(counted - row) <= 5 * np.sqrt(row * np.abs(1 - row) / n) + 3 / n).all()


@given(seeds, shapes, st.booleans())
def test_predictions_minimise_the_risk_computed_by_scipy(seed, shape, general):
    bayes = random_problem(seed, *shape, general)
    X, _ = bayes.sample(200, seed)
    joint = np.array([stats.multivariate_normal(g.mean, g.cov).pdf(X) for g in bayes.classes]).T
    posterior = joint * bayes.priors / (joint @ bayes.priors)[:, None]
    risks = np.c_[posterior @ bayes.loss, np.full(len(X), bayes.reject or np.inf)]
    assert_allclose(bayes.predict_proba(X), posterior, atol=1e-10)
    assert (bayes.predict(X) == risks.argmin(axis=1)).all()


@given(seeds, shapes, st.booleans())
def test_no_rule_beats_bayes(seed, shape, general):
    (M, d), rng = shape, np.random.default_rng(seed)
    bayes = random_problem(seed, M, d, general)
    rivals = [
        BayesClassifier(bayes.classes, 0.9 * bayes.priors + 0.1 / M, bayes.loss, bayes.reject),
        random_problem(seed + 1, M, d),
        LinearRule(rng.normal(size=(M, d)), rng.normal(size=M)),
    ]
    if d == 1:
        rivals.append(ThresholdRule(np.sort(rng.normal(size=3)), rng.integers(M, size=4), M))
    for rival in rivals:
        risk, simulated = rival.risk(under=bayes), rival.simulate(10_000, seed, under=bayes)
        assert risk >= bayes.risk() - 1e-5
        assert abs(risk - simulated.risk) <= 5 * simulated.risk_se + 2e-3


@given(seeds, shapes, st.booleans(), st.sampled_from([0.3, 1.5]))
def test_an_affine_change_of_x_changes_nothing(seed, shape, general, log_scale):
    bayes, rng = (
        random_problem(seed, *shape, general, log_scale=log_scale),
        np.random.default_rng(seed),
    )
    d = shape[1]
    units = 10.0 ** rng.integers(-6, 7, d)
    A = units[:, None] * np.linalg.qr(rng.normal(size=(d, d)))[0]
    b = units * rng.normal(0, 1e3, d)
    classes = [Gaussian(A @ g.mean + b, A @ g.cov @ A.T) for g in bayes.classes]
    moved = BayesClassifier(classes, bayes.priors, bayes.loss, bayes.reject)
    assert_allclose(moved.confusion(), bayes.confusion(), atol=1e-5 if d == 2 else 1e-8)
    X, _ = bayes.sample(100, seed)
    assert (moved.predict(X @ A.T + b) == bayes.predict(X)).all()


@given(seeds, st.integers(2, 6), st.booleans(), st.sampled_from([0.3, 2]))
def test_thresholds_are_exactly_where_the_prediction_changes(seed, M, general, log_scale):
    bayes = random_problem(seed, M, 1, general, log_scale=log_scale)
    cuts, decisions = bayes.thresholds(), bayes.decisions()
    x = np.concatenate(
        [g.mean + np.sqrt(g.cov[0]) * np.linspace(-30, 30, 4001) for g in bayes.classes]
    )
    step = 1e-9 * (1 + np.abs(cuts))
    x = np.concatenate([x, cuts - step, cuts + step])
    assert (bayes.predict(x) == decisions[np.searchsorted(cuts, x)]).all()


@pytest.mark.parametrize("d", [1, 3])
def test_roc_of_equal_spreads_is_the_binormal_curve(d):
    classes = [Gaussian(mean * np.eye(d)[0], np.eye(d)) for mean in (0, 1.5)]
    false_positive, true_positive = BayesClassifier(classes).roc()
    assert (np.diff(false_positive) >= 0).all()
    assert_allclose(true_positive, stats.norm.cdf(stats.norm.ppf(false_positive) + 1.5), atol=1e-9)
    area = np.trapezoid(true_positive, false_positive)
    assert area == pytest.approx(stats.norm.cdf(1.5 / np.sqrt(2)), abs=1e-3)


@given(seeds)
def test_minimax_equalises_the_class_risks_at_the_worst_prior(seed):
    bayes = random_problem(2 * seed, 2, 1, general=True, spread=1)
    minimax = bayes.minimax()
    r1, r2 = minimax.class_risks()
    assert r1 == pytest.approx(r2, abs=1e-8)
    assert minimax.risk() >= bayes.risk() - 1e-12


@pytest.mark.parametrize("seed", [19, 83, 114, 119])
def test_the_direction_of_the_lines_does_not_matter_for_wildly_different_scales(seed, monkeypatch):
    def confusion():
        return random_problem(seed, 5, 2, general=True, log_scale=3, spread=0.5).confusion()

    usual, frame = confusion(), plane._frame
    monkeypatch.setattr(plane, "_frame", lambda classes: [[0.6, 0.8], [-0.8, 0.6]] @ frame(classes))
    assert_allclose(confusion(), usual, atol=1e-5)
