"""Each number, caption and verdict describes what is drawn, and comes from the whole problem."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from bayeslab import LDA, BayesClassifier, Gaussian, labs, load_dataset
from bayeslab.data.bundled import FILES
from bayeslab.workbench import report
from tests.hand import ask
from tests.notebooks.course import run, worked

LINE = BayesClassifier([Gaussian(0, 1), Gaussian(2, 1)])
COUNTS = BayesClassifier([stats.poisson(1), stats.poisson(2)], [0.99, 0.01])
TREE = {"tree": DecisionTreeClassifier(random_state=0)}


def plane(gap, d=2):
    return BayesClassifier([Gaussian(m * np.eye(d)[0], np.eye(d)) for m in (0, gap)])


def test_a_threshold_beyond_the_bars_is_reported():
    """2ˣ/e > 99 from x = 9."""
    assert float(labs.explore(COUNTS).numbers["thresholds"]) == 8.5


@pytest.mark.parametrize(
    ("problem", "far"),
    [
        (LINE, {"mean1": 200, "mean2": 203}),
        (COUNTS, {"mu1": 200, "mu2": 203}),
        (plane(2), {"mean1_x": 200, "mean2_x": 203}),
    ],
)
def test_the_axis_follows_classes_that_leave_it_once_the_hand_rests(problem, far):
    lab = labs.explore(problem)
    usual = lab._figure.panel(0).get_xlim()
    ask(lab, set=far, held=True)
    assert lab._figure.panel(0).get_xlim() == usual
    assert all(h.point[0] > 190 for name, h in lab._gestures.handles.items() if "peak" in name)
    ask(lab, rested=True)
    low, high = lab._figure.panel(0).get_xlim()
    assert 100 < low < 200 and 203 < high < 300
    lab.set(**{name: lab._panel.defaults[name] for name in far})
    assert lab._figure.panel(0).get_xlim() == usual


def test_with_five_features_the_caption_is_true_and_no_menu_is_dead():
    lab = labs.explore(plane(2, 5), TREE)
    assert "Shaded: the error of the best rule for these two features." in repr(lab)
    assert {"shade", "view", "adjust"} <= lab._panel.hidden


def test_a_probe_where_no_class_has_mass():
    lab = labs.explore(BayesClassifier([stats.uniform(0, 1), stats.uniform(2, 1)]), probe=1.5)
    assert [v for k, v in lab.numbers.items() if "probe" in k] == ["cannot occur"] * 2


@pytest.mark.parametrize("gap", [2.001, 2.4, 6, 7, 12])
def test_no_model_seems_better_than_bayes(gap):
    numbers = labs.explore(plane(gap), {"best": lambda X: X[:, 0] > gap / 2, **TREE}).numbers
    for name in ("best", "tree"):
        shown = float(re.search(r"[\d.]+", numbers[f"true error, {name}"])[0])
        assert shown >= round(100 * stats.norm.sf(gap / 2), 2) and shown > 0


@pytest.mark.parametrize(
    "names", [["mild chronic kidney disease", "mild chronic liver disease"], ["猫", "犬"]]
)
def test_the_controls_name_the_classes_in_full(names):
    lab = labs.explore(LINE.altered(names=names), adjust=names[1])
    assert "mean2" not in lab._panel.hidden and "mean1" in lab._panel.hidden
    assert f"ω₁ is {names[0]}. ω₂ is {names[1]}." in repr(lab)


def test_the_line_of_python_says_what_to_fill_in():
    code = labs.explore(LINE, {"mine": lambda X: X[:, 0] > 1}).code()
    with pytest.raises(NameError, match="FILL_IN_your_function"):
        exec(code, {})
    exec(code, {"FILL_IN_your_function": lambda X: X[:, 0] > 1})


def test_a_sound_model_with_too_few_points_says_so():
    assert "too few points" in repr(labs.explore(LINE, {"5-NN": KNeighborsClassifier()}, n=4))
    assert "too few" not in repr(labs.explore(LINE, {"0-NN": KNeighborsClassifier(0)}, n=4))
    built = worked("06_lda_and_qda")[1]["my_lda"]
    assert "too few points" in repr(labs.your_classifier("6.build", built, n=4))


def test_the_verdict_belongs_to_the_code_that_is_drawn():
    steps, names = worked("01_two_class_bayes")[0], {"np": np}
    run(f"{steps['1.build-posterior'].solution}\n{steps['1.build'].solution}", names)
    lab = labs.your_classifier("1.build", names["classify"])
    assert "Yours passes" in repr(lab)
    run("def posterior2(x, density1, density2, prior1): return density1(x)", names)
    lab.set()
    assert "The check says: not yet" in repr(lab)
    assert lab.numbers["true error, yours"] != lab.numbers["Bayes error"]


def test_the_best_model_has_the_least_risk_and_either_class_may_be_positive():
    results = labs.your_data("wdbc", features=["mean_radius"], loss=[[0, 1], [50, 0]]).results
    rows = {row["name"]: row for row in report.rows(results)}
    [best] = [name for name, row in rows.items() if row["cells"][-1] == "the best"]
    assert results[best].risk == min(each.risk for each in results.values())
    assert results[best].error > min(each.error for each in results.values())
    for k, said in enumerate(rows["LDA"]["measures"]):
        counts = results["LDA"].confusion[k]
        recall = 100 * counts[k] / counts.sum()
        assert f"{results.classes[k]} as the positive class: recall {recall:.1f}" in said


def test_data_in_memory_are_used_as_they_are():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 3)), columns=["400", "350", "class"])
    for y in (["NA", "01", "1"] * 4, [True, False] * 6, [1.1, 1.2] * 6):
        data = labs.your_data((X, y), models={"LDA": LDA()}).data
        assert (data.features, data.y.tolist()) == (list(X), y)
        assert np.array_equal(data.X, X)
    assert labs.your_data(X.assign(**{"class": ["a", "b"] * 6})).data.features == ["400", "350"]
    with pytest.raises(ValueError, match="'400' has 'heavy' among its numbers, in row 0"):
        labs.your_data((pd.DataFrame({"400": ["heavy", 1, 2, 3]}), [0, 1] * 2))


def test_an_upload_with_one_species_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = (FILES / "penguins.csv").read_bytes().splitlines(keepends=True)
    bench = labs.your_data("iris")
    with pytest.raises(ValueError, match="'species' has only one class"):
        bench._choose({"type": "file", "name": "a.csv", "content": b"".join(lines[:150])})
    assert np.array_equal(bench.data.X, load_dataset("iris").X)
    bench._choose({"type": "file", "name": "a.csv", "content": b"".join(lines)})
    assert bench.data.label == "species"
