"""The kernels against worked examples and other libraries, and proof that they are what runs."""

import re
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, special, stats
from sklearn import discriminant_analysis, linear_model

import bayeslab
from bayeslab import BayesClassifier, Gaussian, kernels
from tests.reference import ROOT, random_classes, sklearn_logistic

SEEDS = st.integers(0, 999)


def classes(seed, M=3, d=2):
    rng = np.random.default_rng(seed)
    found = random_classes(rng, M, d, spread=1)
    means, covs = np.array([g.mean for g in found]), np.array([g.cov for g in found])
    return rng.normal(size=(7, d)), means, covs, rng.dirichlet(np.ones(M))


def test_a_machine_that_is_probably_sound_is_stopped():
    beliefs = kernels.posteriors(np.array([0.3, 0.2]), np.array([0.5, 0.5]))
    loss = np.array([[0, 0.5], [1, 0]])
    assert kernels.conditional_risks(beliefs, loss) == pytest.approx([0.4, 0.3])
    assert kernels.least_risk(beliefs, loss) == 1
    assert kernels.least_risk(beliefs, kernels.with_reject(loss, 0.25)) == 2


@given(SEEDS)
def test_the_terms_multiply_out_to_scipys_densities(seed):
    X, means, covs, priors = classes(seed)

    def exact(covs):
        logs = [stats.multivariate_normal(m, c).logpdf(X) for m, c in zip(means, covs, strict=True)]
        return np.transpose(logs) + np.log(priors)

    first = kernels.gaussian_log_density(X, means[0], covs[0]) + np.log(priors[0])
    assert first == pytest.approx(exact(covs)[:, 0])
    A, W, c = kernels.qda_terms(means, covs, priors)
    g = np.einsum("ni,kij,nj->nk", X, A, X) + X @ W.T + c
    assert g - np.log(2 * np.pi) == pytest.approx(exact(covs))
    W, w0 = kernels.lda_weights(means, covs[0], priors)
    assert kernels.softmax(X @ W.T + w0) == pytest.approx(special.softmax(exact([covs[0]] * 3), 1))


@given(SEEDS)
def test_no_direction_beats_fishers(seed):
    directions, means, covs, priors = classes(seed, M=2, d=3)
    best = kernels.fisher_directions(means, covs[0], priors)[:, 0]
    gap = means[1] - means[0]
    most = gap @ np.linalg.inv(covs[0]) @ gap
    assert kernels.fisher_ratio(best, means, covs[0]) == pytest.approx(most)
    assert (kernels.fisher_ratio(directions, means, covs[0]) < most).all()


def test_the_estimates_are_scikit_learns():
    iris = bayeslab.load_dataset("iris")
    X, y = iris.X[20:], np.unique(iris.y[20:], return_inverse=True)[1]
    means, covs = zip(*(kernels.mean_and_covariance(X[y == k]) for k in range(3)), strict=True)
    within = kernels.pooled_covariance(np.array(covs), kernels.class_priors(y))
    theirs = discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    assert within == pytest.approx(theirs.covariance_)
    between = kernels.between_covariance(np.array(means), kernels.class_priors(y))
    assert within + between == pytest.approx(np.cov(X.T, ddof=0))


@pytest.mark.parametrize("M", [2, 3])
def test_newtons_method_ends_where_scikit_learn_does(M):
    X, y = BayesClassifier(random_classes(np.random.default_rng(1), M, 2)).sample(80)
    theirs = sklearn_logistic(2, tol=1e-12, solver="newton-cholesky").fit(X, y)
    rows, penalty = kernels.with_ones(X), np.diag([0, 2, 2])
    if M == 2:
        path, _ = kernels.logistic_newton(rows, 2 * y - 1, np.zeros(3), penalty, 50)
    else:
        path, _ = kernels.softmax_newton(rows, y, np.zeros((3, 3)), penalty, 50)
    assert path[-1] == pytest.approx(np.c_[theirs.intercept_, theirs.coef_].squeeze(), abs=1e-6)


def test_the_perceptron_is_scikit_learns_without_shuffling():
    X, y = BayesClassifier([Gaussian([m, m], np.eye(2)) for m in (0, 5)]).sample(300)
    theirs = linear_model.Perceptron(shuffle=False, tol=None).fit(X, y)
    history, _ = kernels.perceptron(kernels.with_ones(X), 2 * y - 1, np.zeros(3), 1, 10_000)
    assert history[-1] == pytest.approx(np.r_[theirs.intercept_, theirs.coef_[0]])


@pytest.mark.parametrize(("mean", "sd"), [(1, 1), (3, 2), (-2, 5)])
def test_the_predictive_is_near_its_integral(mean, sd):
    exact = integrate.quad(lambda a: special.expit(a) * stats.norm.pdf(a, mean, sd), -60, 60)[0]
    assert special.expit(kernels.predictive_log_odds(mean, sd**2)) == pytest.approx(exact, abs=0.01)


def kernels_that_the_library_calls():
    truth = BayesClassifier([Gaussian([m, 0], np.eye(2)) for m in (0, 1)], reject=0.4)
    (X, y), called = truth.sample(40), set()

    def note(frame, event, _):
        if event == "call" and frame.f_globals["__name__"].startswith("bayeslab.kernels"):
            called.add(frame.f_code.co_name)

    sys.setprofile(note)
    try:
        truth.predict(X), truth.risk(), truth.error(), truth.chernoff_bound()
        bayeslab.compare(X, y)
        bayeslab.LDA().fit(X, y).transform(X)
        bayeslab.MultinomialNB().fit(np.abs(X), y).predict(np.abs(X))
        bayeslab.Perceptron(batch=True).fit([0, 1], [0, 1])
        bayeslab.LogisticRegression(1, solver="descent").fit(X, y)
        bayeslab.LogisticRegression(1).fit(X, np.arange(40) % 3)
        bayeslab.LaplaceLogistic().fit(X, y).predict_proba_sampled(X, 5)
    finally:
        sys.setprofile(None)
    return called


def test_every_kernel_is_called_by_the_library_or_by_a_chapter():
    files = (ROOT / "lib/bayeslab/chapters").rglob("*.py")
    chapters = " ".join(path.read_text(encoding="utf-8") for path in files)
    named = set(re.findall(r"\bkernels\.(\w+)", chapters))
    assert set(kernels.__all__) - kernels_that_the_library_calls() - named == set()
