import csv
import io

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from statsmodels.stats.proportion import proportion_confint

from bayeslab import compare, load_dataset, read_dataset
from bayeslab.data.bundled import FILES

CANCER = load_dataset("wdbc", ["mean_area", "mean_texture", "mean_smoothness"])
RESULTS = compare(CANCER.X, CANCER.y)
LOGISTIC = make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky", tol=1e-10))


def held_out(model, method="predict"):
    return cross_val_predict(
        model, CANCER.X, CANCER.y, cv=PredefinedSplit(RESULTS.fold), method=method
    )


@pytest.mark.parametrize(
    ("name", "oracle"),
    [
        ("LDA", LinearDiscriminantAnalysis(solver="lsqr")),
        ("Gaussian NB", GaussianNB(var_smoothing=0)),
        ("logistic", LOGISTIC),
        ("Laplace", LOGISTIC),
    ],
)
def test_it_agrees_with_scikit_learn_on_the_same_folds(name, oracle):
    decisions, result = held_out(oracle), RESULTS[name]
    wrong = (decisions != CANCER.y).sum()
    assert np.array_equal(result.decisions, decisions)
    assert np.array_equal(result.confusion, confusion_matrix(CANCER.y, decisions))
    assert result.error == result.risk == pytest.approx(wrong / 569)
    assert result.error_interval == pytest.approx(
        proportion_confint(wrong, 569, method="wilson"), 1e-3
    )


def test_folds_are_stratified_and_follow_the_seed():
    counts = pd.crosstab(CANCER.y, RESULTS.fold).to_numpy()
    assert np.ptp(counts, axis=1).max() <= 1
    assert np.ptp(counts.sum(axis=0)) <= 1
    assert not np.array_equal(compare(CANCER.X, CANCER.y, seed=1).fold, RESULTS.fold)


def test_a_held_out_row_cannot_affect_the_rest_of_its_fold():
    """It would, if scales or bins were learnt from all the rows."""
    X, rows = CANCER.X.copy(), np.flatnonzero(RESULTS.fold == 0)
    X[rows[::2]] *= 1000
    changed = compare(X, CANCER.y)
    assert len(changed) == 9
    for name, result in RESULTS.items():
        assert np.array_equal(changed[name].decisions[rows[1::2]], result.decisions[rows[1::2]])


def test_units_change_nothing():
    rescaled = compare(CANCER.X * [1e-6, 1, 1e6] + [0, 1e3, 0], CANCER.y)
    for name, result in RESULTS.items():
        assert np.array_equal(rescaled[name].confusion, result.confusion), name


def test_models_with_probabilities_decide_for_least_risk():
    costed = compare(CANCER.X, CANCER.y, [[0, 1], [9, 0]])
    alarm, malignant = held_out(LOGISTIC, "predict_proba")[:, 1] > 0.1, CANCER.y == "malignant"
    paid = 1 * (alarm & ~malignant) + 9 * (~alarm & malignant)
    assert costed["logistic"].risk == pytest.approx(paid.mean())
    assert costed["logistic"].risk_se == pytest.approx(pd.Series(paid).sem())
    assert costed["priors only"].confusion.tolist() == [[0, 357], [0, 212]]
    assert np.array_equal(costed["perceptron"].confusion, RESULTS["perceptron"].confusion)
    assert repr(RESULTS.with_loss([[0, 1], [9, 0]])) == repr(costed)


def test_text_goes_to_categorical_naive_bayes():
    data = load_dataset("penguins", ["island", "sex"])
    results = compare(data.X, data.y)
    oracle = make_pipeline(OrdinalEncoder(), CategoricalNB())
    expected = cross_val_predict(oracle, data.X, data.y, cv=PredefinedSplit(results.fold))
    assert np.array_equal(results["categorical NB"].decisions, expected)


def test_text_is_one_hot_encoded_and_gaps_are_filled_inside_the_folds():
    data = read_dataset(FILES / "penguins.csv", "sex", ["body_mass_g", "species"])
    data.X[::3, 0] = np.nan
    results = compare(data)
    prepare = make_column_transformer(
        (SimpleImputer(strategy="median"), [0]), (OneHotEncoder(drop="first"), [1])
    )
    for name, model in [("logistic", LOGISTIC), ("LDA", LinearDiscriminantAnalysis(solver="lsqr"))]:
        oracle = make_pipeline(prepare, model)
        expected = cross_val_predict(oracle, data.X, data.y, cv=PredefinedSplit(results.fold))
        assert np.array_equal(results[name].decisions, expected), name


def test_a_model_that_cannot_fit_says_why_in_the_callers_names():
    y = np.repeat(["cat", "dog", "eel"], 10)
    noise = np.random.default_rng(0).normal(size=(2, 30))
    X = pd.DataFrame({"home": ["x", "y"] * 15, "mass": noise[0], "legs": noise[1] * (y != "eel")})
    results = compare(X, y)
    assert "class 'eel' is singular: 'legs' is constant" in results.failures["QDA"]
    assert "only two classes" in results.failures["perceptron"]
    assert "QDA" in compare(X, y, shrinkage=0.1)


def test_a_wild_number_stops_only_the_models_that_would_overflow():
    results = compare([1, 2, 3, 4, 5, 1.7e308], [0, 0, 0, 1, 1, 1], folds=2)
    assert "too large" in results.failures["QDA"]
    assert "categorical NB" in results


def test_a_class_of_one_row_is_always_missed():
    results = compare([0, 1, 2, 3, 10, 11, 12, 13, 30], list("bbbbcccca"), folds=3)
    assert results["LDA"].confusion.tolist() == [[0, 0, 1], [0, 4, 0], [0, 0, 4]]


def test_separation_is_a_note_and_progress_runs_to_the_end():
    shares = []
    results = compare(np.r_[0:10, 20:30], [0] * 10 + [1] * 10, alpha=0, progress=shares.append)
    assert "separated" in results["logistic"].note
    assert (shares == sorted(shares), shares[0], shares[-1]) == (True, 0, 1)


def test_no_cell_of_the_csv_begins_like_a_formula():
    results = compare(np.arange(30), np.repeat(["=1+1", "@a", '-b,"c"'], 10))
    rows = list(csv.reader(io.StringIO(results.to_csv())))
    assert 'truth =1+1 decided -b,"c"' in rows[0]
    assert {len(row) for row in rows} == {16}
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]
    assert float(rows[1][1]) == results["LDA"].error


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "folds"),
        ({"folds": 7}, "only 6 rows"),
        ({"loss": [[0, 1]]}, "loss must have shape"),
        ({"alpha": -1}, "alpha"),
        ({"shrinkage": 2}, "shrinkage"),
        ({"bins": 1}, "bins"),
        ({"features": ["a", "b"]}, "2 names"),
        ({"X": [1, 2, "x", 4, 5, 6]}, "mixes numbers and text: row 2"),
        ({"X": [1, 2, np.nan, 4, 5, 6]}, "row 2"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        compare(**{"X": [1, 2, 3, 4, 5, 6], "y": [0, 1] * 3, **options})


def test_pooled_rare_categories_that_one_class_lacks_do_not_stop_the_gaussian_models():
    rng, y = np.random.default_rng(0), np.arange(1200) % 2
    words = np.array([f"c{k}" for k in rng.integers(19, size=1200)], dtype=object)
    words[1:60:2] = ["r1", "r2", "r3"] * 10
    results = compare(np.column_stack([rng.normal(y).astype(object), words]), y)
    assert not results.failures
    assert "needed shrinkage 0.1" in results["QDA"].note
