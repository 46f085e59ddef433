"""`plot` draws a fitted support vector machine's edges and support vectors."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, LinearSVC, NuSVC

from bayeslab import BayesClassifier, Gaussian, plot
from tests import drawn

TRUTH = BayesClassifier([Gaussian([10, 0], np.diag([4, 1])), Gaussian([13, 1.5], np.diag([4, 1]))])
(X, Y), (NEW, NEW_Y) = TRUTH.sample(30, 1), TRUTH.sample(30, 2)


@pytest.fixture
def ax():
    return Figure(layout="constrained").subplots()


def ringed(ax):
    return set(map(tuple, drawn.labelled(ax, "rings")[""].get_xydata().round(9)))


def rows(points):
    return set(map(tuple, np.round(points, 9)))


def on_edges(ax):
    vertices = drawn.labelled(ax, "edges")[""].get_path().vertices
    low, high = ax.viewLim.get_points()
    return vertices[((low < vertices) & (vertices < high)).all(axis=1)]


def key(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize(
    "model",
    [
        SVC(kernel="linear"),
        SVC(),
        SVC(kernel="poly", degree=2),
        NuSVC(),
        make_pipeline(StandardScaler(), SVC()),
        make_pipeline(PolynomialFeatures(), make_pipeline(StandardScaler(), SVC())),
    ],
    ids=["linear", "rbf", "poly", "nu", "scaled", "nested"],
)
def test_edges_are_where_the_score_is_one_and_rings_on_the_support_vectors(model, ax):
    plot(model.fit(X, Y), X, Y, ax=ax)
    scores = model.decision_function(on_edges(ax))
    assert np.abs(scores) == approx(1, abs=0.01) and set(np.sign(scores)) == {-1, 1}
    while hasattr(model, "steps"):
        model = model[-1]
    assert ringed(ax) == rows(X[model.support_])
    assert key(ax) == ["0", "1", "score ±1", "support vectors"]


@pytest.mark.parametrize("model", [LinearSVC(), SVC(kernel=lambda a, b: a @ b.T)])
def test_a_machine_that_keeps_no_vectors_has_rings_on_the_small_margins(model, ax):
    model = make_pipeline(StandardScaler(), model).fit(X, Y)
    plot(model, X, Y, ax=ax)
    assert ringed(ax) == rows(X[(2 * Y - 1) * model.decision_function(X) < 1.001])
    assert key(ax)[-1] == "margin ≤ 1"


@pytest.mark.parametrize("shown", [{"X": NEW, "y": NEW_Y}, {"X": X}, {"under": TRUTH}])
def test_the_rings_stay_on_the_training_points_whatever_is_shown(shown, ax):
    model = make_pipeline(StandardScaler(), SVC()).fit(X, Y)
    assert ringed(plot(model, **shown, ax=ax)) == rows(X[model[-1].support_])


def test_other_points_are_not_called_support_vectors_if_the_pipeline_cannot_be_undone(ax):
    plot(make_pipeline(PCA(1), SVC()).fit(X, Y), NEW, NEW_Y, ax=ax)
    assert "support vectors" not in key(ax)


def test_a_search_a_table_with_names_and_sparse_rows(ax):
    table, words = pd.DataFrame(X, columns=["a", "b"]), np.array(["yes", "no"])[Y]
    pipeline = make_pipeline(StandardScaler(), SVC()).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"svc__C": [2]}, cv=2).fit(table, words)
    assert ringed(plot(search, table, words, ax=ax)) == rows(X[search.best_estimator_[-1].support_])
    model = SVC().fit(sparse.csr_matrix(X), Y)
    assert ringed(plot(model, X, Y, ax=Figure().subplots())) == rows(X[model.support_])


def test_with_one_feature_the_edges_are_uprights(ax):
    x, y = [[0], [1], [3], [5]], [0, 0, 1, 1]
    plot(SVC(kernel="linear", C=100).fit(x, y), x, y, ax=ax)
    assert drawn.labelled(ax, "edges")[""].get_xydata()[::3, 0] == approx([1, 3], abs=0.01)
    assert {place[0] for place in ringed(ax)} == {1, 3}


def test_a_crowd_of_rings_is_drawn_finely(ax):
    many, y = TRUTH.sample(1000, 1)
    plot(model := SVC().fit(many, y), many, y, ax=ax)
    assert ringed(ax) == rows(model.support_vectors_)
    assert drawn.labelled(ax, "rings")[""].get_mew() < 0.5


def test_three_classes_have_support_vectors_but_no_one_street(ax):
    y = Y + (X[:, 0] > 13)
    plot(model := SVC().fit(X, y), X, y, ax=ax)
    assert ringed(ax) == rows(model.support_vectors_) and not drawn.labelled(ax, "edges")
    assert key(plot(LinearSVC().fit(X, y), X, y, ax=Figure().subplots())) == ["0", "1", "2"]


@pytest.mark.parametrize(("model", "hidden"), [(SVC(), True), (LogisticRegression(), False)])
def test_a_hidden_answer_or_another_model_has_no_street(model, hidden, ax):
    plot(model.fit(X, Y), X, Y, ax=ax, hide_answer=hidden)
    assert not drawn.labelled(ax, "rings") and not drawn.labelled(ax, "edges")
    assert key(ax) == ["0", "1"]


@pytest.mark.slow
def test_plot_does_not_load_scikit_learn():
    script = (
        "import sys; from matplotlib.figure import Figure; from bayeslab import plot; "
        "plot(lambda X: X[:, 0] > 0, [[-1, 0], [1, 1]], ax=Figure().subplots()); "
        "print(*sys.modules)"
    )
    assert (
        "sklearn" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()
    )
