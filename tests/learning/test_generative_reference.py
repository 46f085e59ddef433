"""The plug-in models against published cases, scikit-learn and closed forms."""

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB as TheirGaussianNB

from bayeslab import LDA, QDA, BayesClassifier, Gaussian, GaussianNB, load_dataset
from bayeslab.learning.learning_curves import learning_curve
from bayeslab.theory.sampling import training_set
from tests.reference import CASES, random_problem

MODELS = {"lda": LDA, "qda": QDA, "naive_bayes": GaussianNB}
divisors = pytest.mark.parametrize("divisor", ["1/n", "unbiased"])
every_model = pytest.mark.parametrize("Model", MODELS.values())


def assert_as_published(expected, posteriors, y):
    truth, decisions = np.unique(y, return_inverse=True)[1], posteriors.argmax(axis=1)
    wrong = np.flatnonzero(truth != decisions)
    assert wrong.tolist() == expected["wrong_rows_from_0"]
    assert np.bincount(3 * truth + decisions).reshape(3, 3).tolist() == expected["confusion"]
    np.testing.assert_allclose(posteriors[wrong], expected["posteriors_of_wrong_rows"], rtol=1e-7)


@divisors
@pytest.mark.parametrize("name", MODELS)
def test_iris(name, divisor):
    iris, expected = load_dataset("iris"), CASES["iris"]["expected"][name][divisor]
    model = MODELS[name](unbiased=divisor == "unbiased").fit(iris.X, iris.y)
    assert_as_published(expected, model.predict_proba(iris.X), iris.y)
    assert model.score(iris.X, iris.y) == pytest.approx(expected["accuracy"])


@divisors
@pytest.mark.parametrize("name", ["lda", "qda"])
def test_wine_leaving_one_out(name, divisor):
    wine, model = load_dataset("wine"), MODELS[name](unbiased=divisor == "unbiased")
    posteriors = [
        model.fit(wine.X[~out], wine.y[~out]).predict_proba(wine.X[out])[0]
        for out in np.eye(len(wine.y), dtype=bool)
    ]
    assert_as_published(CASES["wine_loo"]["expected"][name][divisor], np.array(posteriors), wine.y)


@divisors
def test_wikipedias_people(divisor):
    setup, expected = CASES["wikipedia_gnb"]["setup"], CASES["wikipedia_gnb"]["expected"][divisor]
    X, y = [row[:3] for row in setup["rows"]], [row[3] for row in setup["rows"]]
    model = GaussianNB(unbiased=divisor == "unbiased").fit(X, y)
    order = np.searchsorted(model.classes_, setup["classes"])
    found = {
        "means": model.means_,
        "variances": model.variances_,
        "joint": np.exp(model.bayes_.discriminants([setup["x"]])[0]),
        "posterior": model.predict_proba([setup["x"]])[0],
    }
    for name, values in found.items():
        np.testing.assert_allclose(values[order], expected[name], rtol=1e-7)
    assert model.predict([setup["x"]]) == setup["classes"][expected["decision"]]


@pytest.mark.parametrize(("M", "d"), [(2, 1), (2, 4), (3, 2), (5, 6)])
@pytest.mark.parametrize("given_priors", [False, True])
def test_posteriors_agree_with_scikit_learn(M, d, given_priors):
    X, y = random_problem(M + d, M, d).sample(600, seed=1)
    priors = np.arange(1, M + 1) / np.arange(1, M + 1).sum() if given_priors else None
    for ours, theirs in [
        (LDA(priors=priors), LinearDiscriminantAnalysis(priors=priors)),
        (QDA(priors=priors), QuadraticDiscriminantAnalysis(priors=priors)),
        (GaussianNB(priors=priors), TheirGaussianNB(priors=priors, var_smoothing=0)),
    ]:
        found, wanted = (model.fit(X, y).predict_proba(X) for model in (ours, theirs))
        np.testing.assert_allclose(found, wanted, atol=1e-6)


@pytest.mark.parametrize("M", [2, 4])
def test_lda_weights_agree_with_scikit_learn(M):
    X, y = random_problem(0, M, 5).sample(400)
    ours, theirs = LDA().fit(X, y), LinearDiscriminantAnalysis().fit(X, y)
    np.testing.assert_allclose(ours.coef_, theirs.coef_.squeeze(), atol=1e-6, strict=True)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_.squeeze(), atol=1e-6)


@pytest.mark.parametrize("M", [2, 3])
def test_the_terms_of_the_score_give_the_posteriors(M):
    X, y = random_problem(1, M, 3).sample(200)
    X = np.c_[X[:, :1], np.ones(len(X)), X]
    lda, qda = LDA(shrinkage=0.2).fit(X, y), QDA(shrinkage=0.2).fit(X, y)
    curved = np.einsum("na,...ab,nb->n...", X, qda.quadratic_, X) + X @ qda.linear_.T
    for model, scores in [(lda, lda.decision_function(X)), (qda, curved + qda.constant_)]:
        scores = np.c_[0 * scores, scores] if M == 2 else scores
        np.testing.assert_allclose(softmax(scores, axis=1), model.predict_proba(X), atol=1e-10)


@pytest.mark.parametrize("ddof", [0, 1])
def test_shrinkage_is_the_stated_blend(ddof):
    X, y = random_problem(2, 3, 3).sample(90)
    own = np.array([np.cov(X[y == k].T, ddof=ddof) for k in range(3)])
    pooled = np.average(own, axis=0, weights=np.bincount(y) - ddof)
    target = 0.3 * np.diag(X.var(axis=0, ddof=ddof))
    lda, qda, naive = (Model(bool(ddof), 0.3).fit(X, y) for Model in MODELS.values())
    np.testing.assert_allclose(lda.covariance_, 0.7 * pooled + target)
    np.testing.assert_allclose(qda.covariances_, 0.7 * own + target)
    np.testing.assert_allclose(naive.variances_, (0.7 * own + target).diagonal(0, 1, 2))


@every_model
def test_true_error_of_a_known_threshold(Model):
    truth = BayesClassifier([Gaussian(0, 1), Gaussian(5, 4)], [0.3, 0.7])
    model = Model().fit([0, 2, 4, 6], list("aabb"))
    assert model.error(under=truth) == pytest.approx(0.3 * norm.sf(3) + 0.7 * norm.cdf(-1))


@every_model
@pytest.mark.parametrize(("M", "d"), [(2, 2), (2, 4), (4, 2)])
def test_true_error_is_what_fresh_points_show(Model, M, d):
    truth = random_problem(3, M, d, spread=1)
    model = Model().fit(*training_set(truth, 60, seed=0))
    assert model.error(truth) == pytest.approx(1 - model.score(*truth.sample(100_000)), abs=0.006)
    assert model.error(truth) >= truth.error()


@every_model
def test_true_error_ignores_a_column_that_the_rule_ignores(Model):
    truth = BayesClassifier([Gaussian([9, 0], np.eye(2)), Gaussian([0, 6], np.eye(2))])
    model = Model().fit([[7, 0], [7, 2], [7, 4], [7, 6]], [0, 0, 1, 1])
    assert model.error(truth) == pytest.approx(norm.sf(3))
    with pytest.raises(ValueError, match=r"under has 2 classes and 1 feature"):
        model.error(BayesClassifier([Gaussian(0, 1), Gaussian(1, 1)]))


def test_training_sets_are_nested_and_follow_the_truth():
    truth = BayesClassifier(random_problem(4, 3, 2).classes, [0.2, 0.3, 0.5])
    (few, _), (X, y) = training_set(truth, 10, seed=5), training_set(truth, 20_000, seed=5)
    np.testing.assert_allclose(few, X[:10])
    assert np.bincount(y[:10]).tolist() == [2, 3, 5]
    for k, density in enumerate(truth.classes):
        np.testing.assert_allclose(X[y == k].mean(axis=0), density.mean, atol=0.1)
        np.testing.assert_allclose(np.cov(X[y == k].T), density.cov, rtol=0.1, atol=0.1)


def test_a_learning_curve_closes_in_on_the_bayes_error_from_both_sides():
    truth = BayesClassifier([Gaussian([0, 0], np.eye(2)), Gaussian([2, 0], np.eye(2))])
    true, training = learning_curve(LDA(), truth, [8, 40, 1000], repeats=30)
    assert true[0] > true[1] > true[2] > norm.sf(1) > training[0]
    assert [true[2], training[2]] == pytest.approx([norm.sf(1)] * 2, abs=0.006)
