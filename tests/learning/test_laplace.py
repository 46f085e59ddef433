import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats
from scipy.special import expit
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct

from bayeslab import LaplaceLogistic, SeparationWarning, load_dataset
from bayeslab.chapters.ch09_laplace.exact_posterior import ExactPosterior
from tests.reference import CASES, random_problem

seeds = st.integers(0, 10_000)
SETUP, EXPECTED = (CASES["laplace_two_weights"][part] for part in ("setup", "expected"))
HOURS, PASSED = np.array(SETUP["rows"]).T
FOUR = np.array([-2.0, -1, 1, 2]), np.array([-1, -1, 1, 1])


def sample(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(200, 3))
    return X, rng.logistic(size=200) < X @ [1, -0.5, 0] + 0.4


def test_the_reference_case():
    model, points = (
        LaplaceLogistic(SETUP["alpha"], penalize_intercept=True).fit(HOURS, PASSED),
        SETUP["points"],
    )
    exact = ExactPosterior(model, HOURS, PASSED)
    found = {
        "map": model.mean_,
        "covariance": model.covariance_,
        "activation_mean": model.score_moments(points)[0],
        "activation_variance": model.score_moments(points)[1],
        "predictive_at_map": expit(model.decision_function(points)),
        "predictive_probit": model.predict_proba(points)[:, 1],
        "predictive_exact": exact.predict_proba(points)[:, 1],
        "posterior_mean_exact": exact.mean(),
        "log_evidence_laplace": model.log_evidence_,
        "log_evidence_exact": exact.log_evidence,
    }
    for name, value in found.items():
        assert value == pytest.approx(np.array(EXPECTED[name]), rel=2e-8), name
    sampled = model.predict_proba_sampled(points, 1_000_000)[:, 1]
    assert sampled == pytest.approx(EXPECTED["predictive_gaussian_quadrature"], abs=5e-4)


def test_sampled_weights_have_the_posteriors_moments():
    weights = (
        LaplaceLogistic(0.25, penalize_intercept=True).fit(HOURS, PASSED).sample_weights(200_000)
    )
    assert weights.mean(axis=0) == pytest.approx(EXPECTED["map"], abs=0.01)
    assert np.cov(weights.T) == pytest.approx(np.array(EXPECTED["covariance"]), rel=0.015)


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_the_evidence_is_that_of_scikit_learns_gaussian_process(fit_intercept):
    X, y = random_problem(3, 2, 4, spread=0.7).sample(60)
    kernel = ConstantKernel(1 / 0.3, "fixed") * DotProduct(float(fit_intercept), "fixed")
    expected = GaussianProcessClassifier(kernel, optimizer=None).fit(X, y)
    model = LaplaceLogistic(0.3, fit_intercept, penalize_intercept=True).fit(X, y)
    assert model.log_evidence_ == pytest.approx(expected.log_marginal_likelihood_value_, abs=1e-6)


def test_without_a_prior_it_agrees_with_statsmodels():
    X, y = sample(0)
    model, oracle = LaplaceLogistic(0).fit(X, y), sm.Logit(y, sm.add_constant(X)).fit(disp=0)
    assert model.mean_ == pytest.approx(oracle.params, rel=1e-6)
    assert model.covariance_ == pytest.approx(oracle.cov_params(), rel=1e-6)
    assert model.log_evidence_ == -np.inf


@pytest.mark.parametrize("penalize_intercept", [True, False])
def test_the_precision_is_the_curvature_by_finite_differences(penalize_intercept):
    X, y = sample(1)
    model = LaplaceLogistic(5, penalize_intercept=penalize_intercept).fit(X, y)

    def E(step):
        w = model.mean_ + step
        loss = np.logaddexp(0, -(2 * y - 1) * (w[0] + X @ w[1:])).sum()
        return loss + 5 / 2 * (w[1:] @ w[1:] + penalize_intercept * w[0] ** 2)

    steps = 1e-4 * np.eye(4)
    H = [[(E(a + b) - E(a - b) - E(b - a) + E(-a - b)) / 4e-8 for a in steps] for b in steps]
    assert model.covariance_ @ H == pytest.approx(np.eye(4), abs=1e-6)


@given(seeds, st.sampled_from([(1e6, 0), (1e-6, 0), (1, 1e6)]))
def test_without_a_prior_units_and_redundant_columns_change_nothing(seed, change):
    X, y = sample(seed)
    other = np.c_[np.full(len(X), 0.1), X[:, 0] * change[0] + change[1], X[:, 1:], X[:, 1]]
    expected = LaplaceLogistic(0).fit(X, y).predict_proba(X)
    assert LaplaceLogistic(0).fit(other, y).predict_proba(other) == pytest.approx(expected, 1e-6)


@given(seeds)
def test_with_a_free_intercept_the_origin_changes_nothing(seed):
    X, y = sample(seed)
    near, far = (LaplaceLogistic(2, penalize_intercept=False).fit(X + s, y) for s in (0, 1e6))
    assert far.predict_proba(X + 1e6) == pytest.approx(near.predict_proba(X), rel=1e-6)
    assert far.log_evidence_ == pytest.approx(near.log_evidence_, abs=1e-6)


@given(seeds, st.sampled_from([1, 1e6, 1e-6]))
def test_under_a_prior_a_copy_is_the_column_times_root_two(seed, unit):
    X, y = sample(seed)
    X = X * [unit, 1, 1]
    copied, scaled = np.c_[X, X[:, 0]], X * [np.sqrt(2), 1, 1]
    first, second = (LaplaceLogistic(penalize_intercept=True).fit(Z, y) for Z in (copied, scaled))
    assert first.predict_proba(copied) == pytest.approx(second.predict_proba(scaled), rel=1e-6)
    assert first.log_evidence_ == pytest.approx(second.log_evidence_, abs=1e-6)


@given(seeds)
def test_the_predictive_lies_between_one_half_and_the_map(seed):
    X, y = sample(seed)
    model = LaplaceLogistic().fit(X, y)
    at_map, predictive = expit(model.decision_function(X)), model.predict_proba(X)[:, 1]
    assert ((predictive - 0.5) * (at_map - predictive) >= -1e-15).all()
    assert (model.predict(X) == (at_map > 0.5)).all()
    assert model.log_loss(X, y) == pytest.approx(-np.log(abs(1 - y - predictive)).mean())


@pytest.mark.parametrize(("x", "y"), [FOUR, ([0, 1, 1, 2], [0, 0, 1, 1])])
def test_separation_without_a_prior_is_named(x, y):
    with pytest.warns(SeparationWarning, match="separation.*alpha"):
        model = LaplaceLogistic(0).fit(x, y)
    assert np.isfinite(model.covariance_).all()
    assert model.predict([x[0], x[-1]]).tolist() == [y[0], y[-1]]


def test_huge_scores_level_off_where_the_gaussian_says():
    model = LaplaceLogistic(fit_intercept=False).fit(*FOUR)
    limit = model.coef_[0] / np.sqrt(np.pi / 8 * model.covariance_[0, 0])
    assert model.predict_proba([-1e9, 1e9])[:, 1] == pytest.approx(expit([-limit, limit]))
    assert np.isfinite(model.log_loss([-1000, 1000], [1, -1]))
    assert model.predict_proba_sampled([-1e9, 1e9]).sum(axis=1) == pytest.approx(1)


def test_raw_wdbc_and_more_features_than_rows_match_the_plain_formula():
    data = load_dataset("wdbc")
    for rows in (slice(None), slice(15, 25)):
        X = np.c_[np.ones(len(data.X)), data.X][rows]
        model = LaplaceLogistic(penalize_intercept=True).fit(X[:, 1:], data.y[rows])
        s = expit(X @ model.mean_)
        expected = np.linalg.inv(np.eye(31) + X.T * (s * (1 - s)) @ X)
        assert model.covariance_ == pytest.approx(expected, abs=1e-7)


def test_with_nothing_to_fit_every_answer_is_one_half():
    model = LaplaceLogistic(0, fit_intercept=False).fit([0, 0], [0, 1])
    assert model.predict_proba([3]).tolist() == [[0.5, 0.5]]


def test_the_challenger_figures():
    data = load_dataset("challenger")
    centre = data.X.mean()
    model = LaplaceLogistic(penalize_intercept=True).fit(data.X - centre, data.y)
    assert expit(model.decision_function([31 - centre])) == pytest.approx(0.9995, abs=5e-5)
    assert model.predict_proba([31 - centre])[0, 1] == pytest.approx(0.947, abs=5e-4)
    raw = LaplaceLogistic(penalize_intercept=True).fit(data.X, data.y)
    assert raw.predict_proba([31])[0, 1] == pytest.approx(0.47, abs=5e-3)


@pytest.mark.parametrize(("alpha", "sign", "copies"), [(0.01, 1, 1), (1e-4, -1, 1), (1, 1, 20)])
def test_one_weight_agrees_with_adaptive_quadrature(alpha, sign, copies):
    x, y = np.tile(FOUR[0], copies), sign * np.tile(FOUR[1], copies)
    exact = ExactPosterior(LaplaceLogistic(alpha, False).fit(x, y), x, y)

    def joint(w):
        return expit(y * x * w).prod() * np.exp(-alpha * w**2 / 2) * np.sqrt(alpha / 2 / np.pi)

    below, above = (
        integrate.quad(joint, *ends, epsabs=0)[0] for ends in [(-np.inf, 0), (0, np.inf)]
    )
    assert exact.log_evidence == pytest.approx(np.log(below + above), abs=1e-7)
    assert exact.probability_negative() == pytest.approx(below / (below + above), 1e-7, 0)


def test_the_laplace_posterior_is_not_the_posterior():
    model = LaplaceLogistic(0.01, fit_intercept=False).fit(*FOUR)
    laplace = stats.norm.cdf(0, model.mean_[0], np.sqrt(model.covariance_[0, 0]))
    assert laplace == pytest.approx(0.188, abs=5e-4)
    assert ExactPosterior(model, *FOUR).probability_negative() == pytest.approx(0.0016, abs=5e-5)


def test_two_opposed_points_on_one_spot_have_a_known_evidence():
    # With x = 0 the slope keeps its prior, and ∫ s(w₀) s(−w₀) dw₀ = 1 under a flat one.
    model = LaplaceLogistic(3, penalize_intercept=False).fit([0, 0], [0, 1])
    assert ExactPosterior(model, [0, 0], [0, 1]).log_evidence == pytest.approx(0, abs=1e-8)
    assert model.log_evidence_ == pytest.approx(np.log(np.sqrt(2 * np.pi * 2) / 4))


def test_a_wedge_shaped_posterior_agrees_with_draws_from_the_prior():
    X, y = np.array([[2, 1], [1, 3], [-1, 0.5]]), np.array([1, 1, -1])
    exact = ExactPosterior(LaplaceLogistic(0.02, False).fit(X, y), X, y)
    W = np.random.default_rng(0).normal(0, 0.02**-0.5, (500_000, 2))
    likelihood = expit(y * (W @ X.T)).prod(axis=1)
    shares = likelihood / likelihood.sum()
    assert np.exp(exact.log_evidence) == pytest.approx(likelihood.mean(), abs=2e-3)
    assert exact.predict_proba([[-1, 2]])[0, 1] == pytest.approx(
        shares @ expit(W @ [-1, 2]), abs=4e-3
    )
    inside = [shares @ (exact.log_joint(W) > level) for level in exact.levels([0.5, 0.95])]
    assert inside == pytest.approx([0.5, 0.95], abs=0.01)


def test_what_cannot_be_done_is_named():
    X, y = sample(0)
    with pytest.raises(ValueError, match="only two classes"):
        LaplaceLogistic().fit([0, 1, 2], [0, 1, 2])
    with pytest.raises(ValueError, match="alpha must not be negative"):
        LaplaceLogistic(-1).fit(X, y)
    with pytest.raises(ValueError, match="not fitted"):
        LaplaceLogistic().sample_weights(3)
    with pytest.raises(ValueError, match="one or two weights"):
        ExactPosterior(LaplaceLogistic().fit(X, y), X, y)
    with pytest.raises(ValueError, match="alpha above 0"):
        ExactPosterior(LaplaceLogistic(0).fit(HOURS, PASSED), HOURS, PASSED)
