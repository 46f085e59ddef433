"""Other people's classifiers in our tools, and ours in scikit-learn's."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import sparse, stats
from sklearn import discriminant_analysis, naive_bayes
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.metrics import ConfusionMatrixDisplay, RocCurveDisplay, roc_auc_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import estimator_checks_generator

import bayeslab
from bayeslab import LDA, BayesClassifier, Gaussian, as_rule, compare, load_dataset

LINE = BayesClassifier([Gaussian(0, 1), stats.laplace(2, 1)], [0.7, 0.3])
PLANE = BayesClassifier([Gaussian([0, 0], np.eye(2)), Gaussian([1, 2], np.diag([4, 1]))])
CANCER = load_dataset("wdbc", ["mean_area", "mean_texture"])
MODELS = [
    LDA(),
    bayeslab.QDA(shrinkage=0.01),
    bayeslab.GaussianNB(shrinkage=0.01),
    bayeslab.CategoricalNB(),
    bayeslab.MultinomialNB(),
    bayeslab.LeastSquares(),
    bayeslab.Perceptron(pocket=True, max_updates=200),
    bayeslab.LogisticRegression(1),
    bayeslab.LaplaceLogistic(),
]
RELEASED_HABITS = {
    "check_fit1d": "X of shape (n,) is one feature",
    "check_supervised_y_2d": "y of shape (n, 1) is taken without a warning",
}


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_scikit_learns_estimator_checks(model, recwarn):
    failed = {}
    for estimator, check in estimator_checks_generator(model):
        if (name := getattr(check, "func", check).__name__) != "check_array_api_input":
            try:
                check(estimator)
            except Exception as error:
                failed[name] = error
    assert set(failed) == set(RELEASED_HABITS), failed
    assert not [w for w in recwarn if issubclass(w.category, RuntimeWarning)]


def test_pipelines_grid_search_and_displays():
    pipeline = make_pipeline(StandardScaler(), bayeslab.LogisticRegression())
    search = GridSearchCV(pipeline, {"logisticregression__alpha": [1, 1e6]}, scoring="neg_log_loss")
    X, y = CANCER.X, CANCER.y
    assert search.fit(X, y).best_params_ == {"logisticregression__alpha": 1}
    for model in (search, LDA().fit(X, y), bayeslab.QDA().fit(X, y)):
        axes = Figure().subplots(1, 3)
        DecisionBoundaryDisplay.from_estimator(model, X, ax=axes[0])
        roc = RocCurveDisplay.from_estimator(model, X, y, ax=axes[1])
        counts = ConfusionMatrixDisplay.from_estimator(model, X, y, ax=axes[2]).confusion_matrix
        assert axes[0].collections
        assert roc.roc_auc == pytest.approx(roc_auc_score(y, model.predict_proba(X)[:, 1]))
        assert counts.trace() == (model.predict(X) == y).sum()


def test_a_tree_against_the_exact_mass_of_its_rectangles():
    tree = DecisionTreeClassifier(random_state=0).fit(*PLANE.sample(200))
    nodes = tree.tree_

    def wrong(node, low, high):
        if nodes.children_left[node] < 0:
            other = PLANE.classes[1 - nodes.value[node].argmax()]
            ends = stats.norm.cdf([low, high], other.mean, other.cov.diagonal() ** 0.5)
            return np.diff(ends, axis=0).prod() / 2
        cut = np.where(np.arange(2) == nodes.feature[node], nodes.threshold[node], np.nan)
        left = wrong(nodes.children_left[node], low, np.fmin(high, cut))
        return left + wrong(nodes.children_right[node], np.fmax(low, cut), high)

    expected = wrong(0, np.full(2, -np.inf), np.full(2, np.inf))
    assert as_rule(tree).error(PLANE) == pytest.approx(expected, abs=1e-4)


def test_the_nearest_neighbour_on_a_line_with_names_and_a_dataframe():
    X, y = LINE.sample(40)
    model = KNeighborsClassifier(1).fit(pd.DataFrame({"x": X[:, 0]}), np.array(["a", "b"])[y])
    x, labels = np.sort(X[:, 0]), y[X[:, 0].argsort()]
    edges = np.r_[-np.inf, (x[1:] + x[:-1]) / 2, np.inf]
    masses = np.diff([stats.norm.cdf(edges), stats.laplace.cdf(edges, 2)])
    expected = 0.7 * masses[0, labels == 1].sum() + 0.3 * masses[1, labels == 0].sum()
    assert as_rule(model).error(LINE) == pytest.approx(expected, abs=1e-6)


def test_a_loss_moves_the_threshold_of_a_model_with_probabilities():
    model = bayeslab.LogisticRegression().fit(*LINE.sample(200))
    cut = (-np.log(5) - model.intercept_) / model.coef_[0]
    found = as_rule(model, loss=[[0, 1], [5, 0]]).confusion(LINE)[:, 0]
    assert found == pytest.approx([stats.norm.cdf(cut), stats.laplace.cdf(cut, 2)], abs=1e-6)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda X: 1, "one decision for each"),
        (lambda X: np.sign(X[:, 0]), "class numbers 0, 1, …, but gave -1"),
        (lambda X: 2 * (X[:, 0] > 0), "decides 2"),
        (lambda X: np.where(X[:, 0] > 0, "a", "b"), "but gave 'b'"),
        (lambda X: np.random.default_rng(len(X)).integers(2, size=len(X)), "changes its mind"),
    ],
)
def test_a_function_that_gives_no_decisions_is_told_so(function, words):
    for score in ("error", "simulate")[: 1 if "mind" in words else 2]:
        with pytest.raises(ValueError, match=words):
            getattr(as_rule(function), score)(under=LINE)


@pytest.mark.parametrize("model", [m for m in MODELS if "lNB" not in repr(m)], ids=repr)
def test_a_models_true_measures_agree_with_a_large_sample(model, recwarn):
    model.fit(*PLANE.sample(60))
    X, y = PLANE.sample(100_000, seed=1)
    score = model.predict_proba(X)[:, 1] if hasattr(model, "predict_proba") else X @ model.coef_
    assert model.auc(PLANE) == pytest.approx(roc_auc_score(y, score), abs=0.004)
    assert model.simulate(under=PLANE).error == pytest.approx(model.error(PLANE), abs=0.004)


def test_compare_takes_any_models_and_reports_one_that_fails():
    class Broken:
        def fit(self, X, y):
            raise RuntimeError("no idea")

    class Always:
        def fit(self, X, y):
            self.label = y[0]

        def predict(self, X):
            return [self.label] * len(X)

    neighbours = make_pipeline(StandardScaler(), KNeighborsClassifier())
    results = compare(CANCER, models={"broken": Broken(), "=k": neighbours, "always": Always()})
    assert list(results) == ["=k", "always", "priors only"]
    assert results.failures == {"broken": "RuntimeError: no idea"}
    expected = cross_val_predict(neighbours, CANCER.X, CANCER.y, cv=PredefinedSplit(results.fold))
    assert np.array_equal(results["=k"].decisions, expected)
    assert not hasattr(neighbours, "classes_")
    assert '"\'=k"' in results.to_csv()


def test_labelled_priors_and_losses_are_matched_by_name():
    y = np.repeat(["well", "ill"], [180, 20])
    X = np.random.default_rng(0).normal(1.5 * (y == "ill"))
    for priors in (pd.Series(y).value_counts(normalize=True), {"well": 0.9, "ill": 0.1}):
        assert LDA(priors=priors).fit(X, y).priors_.tolist() == [0.1, 0.9]
    loss = pd.DataFrame([[0, 1], [20, 0]], index=["well", "ill"], columns=["well", "ill"])
    assert compare(X, y, loss).loss.tolist() == [[0, 20], [1, 0]]
    assert LDA(priors=pd.Series([0.3, 0.7])).fit(X, 1 + (y == "ill")).priors_.tolist() == [0.3, 0.7]


@pytest.mark.parametrize(
    "model", [LDA(), bayeslab.QDA(), bayeslab.LaplaceLogistic(), naive_bayes.GaussianNB()], ids=repr
)
def test_true_classes_are_matched_to_a_models_labels_by_name(model):
    """Sorted, "ill" comes first. The model's threshold is 0, halfway between its two samples."""
    loss = [[0, 1], [5, 0]]
    truth = BayesClassifier({"well": Gaussian(0, 1), "ill": Gaussian(3, 1)}, [0.9, 0.1], loss)
    X, y = np.array([[-3.0], [-1], [1], [3]]), ["well", "well", "ill", "ill"]
    rule = as_rule(clone(model).fit(X, y))
    false_alarm, miss = 0.5, stats.norm.cdf(-3)
    assert rule.error(truth) == pytest.approx(0.9 * false_alarm + 0.1 * miss, abs=1e-6)
    assert rule.risk(truth) == pytest.approx(0.9 * false_alarm + 0.5 * miss, abs=1e-6)
    assert rule.confusion(truth)[0, 1] == pytest.approx(miss, abs=1e-6)
    assert rule.simulate(under=truth).error == pytest.approx(0.45, abs=0.01)
    with pytest.raises(ValueError, match=r"\['ill', 'well'\].*\['well', 'sick'\]"):
        rule.error(BayesClassifier({"well": Gaussian(0, 1), "sick": Gaussian(3, 1)}))


def test_names_match_two_problems():
    low, high = Gaussian(0, 1), Gaussian(2, 1)
    turned = BayesClassifier({"b": high, "a": low})
    assert BayesClassifier({"a": low, "b": high}).error(turned) == pytest.approx(stats.norm.sf(1))


def test_a_model_that_refuses_text_and_gaps_gets_them_prepared_inside_the_folds():
    data = load_dataset("penguins", ["bill_length_mm", "island"], keep_gaps=True)
    plain = make_pipeline(StandardScaler(), KNeighborsClassifier())
    columns = (SimpleImputer(strategy="median"), [0]), (OneHotEncoder(drop="first"), [1])
    whole = make_pipeline(make_column_transformer(*columns), plain)
    results = compare(data, models={"plain": plain, "whole": whole, "no": KNeighborsClassifier(0)})
    theirs = cross_val_predict(whole, data.X, data.y, cv=PredefinedSplit(results.fold))
    assert (results["plain"].decisions == theirs).all()
    assert results["plain"].note == "with text one-hot encoded and gaps filled"
    assert results["whole"].note == ""
    assert "n_neighbors" in results.failures["no"]


def test_wide_data_get_the_shortest_weights():
    rng, y = np.random.default_rng(0), np.arange(1040) % 2
    X = rng.normal(size=(1040, 100)) + np.outer(y, np.arange(100) >= 50)
    Z = (X[:40] - X[:40].mean(axis=0)) / X[:40].std(axis=0)
    shortest = np.linalg.pinv(Z, 1e-10) @ (2 * y[:40] - 1) / X[:40].std(axis=0)
    assert bayeslab.LeastSquares().fit(X[:40], y[:40]).coef_ == pytest.approx(shortest)
    with pytest.warns(bayeslab.SeparationWarning):
        assert bayeslab.LogisticRegression().fit(X[:40], y[:40]).score(X[40:], y[40:]) > 0.97


def test_labels_of_other_kinds_are_taken_and_of_the_wrong_kind_refused():
    X = np.arange(60.0)
    for y in (pd.cut(X, 2), np.where(X < 30, b"a", b"b"), [b"a"] * 30 + [b"b"] * 30):
        assert LDA().fit(X, y).score(X, y) == 1
    with pytest.raises(ValueError, match="y has text, but the model was fitted to numbers"):
        LDA().fit(X, X // 30).score(X, ["0", "1"] * 30)
    with pytest.raises(ValueError, match="continuous measurement"):
        LDA().fit(X, X / 7)
    with pytest.raises(ValueError, match="sparse"):
        LDA().fit(sparse.csr_array(X[:, None]), X // 30)
    with pytest.warns(UserWarning, match="no value in X was seen"):
        bayeslab.CategoricalNB().fit(["win cash", "see you"], [1, 0]).predict(["win now"])


def test_a_failure_names_the_column_as_the_reader_did(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "".join(f"{i % 7},{i % 2 * i},{i % 2}\n" for i in range(30))
    )
    assert "'column 2' is constant" in compare(bayeslab.read_dataset(path)).failures["QDA"]


def test_multinomial_naive_bayes_and_fishers_directions_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, y = sparse.csr_array(rng.poisson(0.5, (90, 12))), np.arange(90) % 3
    theirs = naive_bayes.MultinomialNB(alpha=0.5).fit(X, y).predict_proba(X)
    assert bayeslab.MultinomialNB(0.5).fit(X, y).predict_proba(X) == pytest.approx(theirs)
    wine = load_dataset("wine")
    theirs = discriminant_analysis.LinearDiscriminantAnalysis().fit_transform(wine.X, wine.y)
    ours = LDA(unbiased=True).fit_transform(wine.X, wine.y)
    assert np.abs(ours) == pytest.approx(np.abs(theirs), rel=0.01)


@pytest.mark.parametrize("model", [LDA(), KNeighborsClassifier(15)], ids=repr)
def test_features_in_another_order_are_refused(model):
    truth = BayesClassifier(PLANE.classes, features=["mass", "length"])
    X, y = truth.sample(60)
    swapped = pd.DataFrame(X[:, ::-1], columns=["length", "mass"])
    model = clone(model).fit(swapped, y)
    for slip in (
        lambda: truth.predict(swapped),
        lambda: truth.predict_proba(swapped),
        lambda: as_rule(model).error(truth),
        lambda: as_rule(model).predict(swapped[["mass", "length"]]),
        lambda: bayeslab.plot(truth, swapped, y, ax=Figure().subplots()),
    ):
        with pytest.raises(ValueError, match="has the features"):
            slip()
    assert np.array_equal(truth.predict(swapped[["mass", "length"]]), truth.predict(X))
