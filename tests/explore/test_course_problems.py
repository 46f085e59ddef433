"""Problems that courses have set, each solved and shown in a few lines. The JSON names them."""

import json

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from pytest import approx
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from bayeslab import (
    BayesClassifier,
    Categorical,
    Density,
    Gaussian,
    Independent,
    LinearRule,
    Mixture,
    Perceptron,
    ThresholdRule,
    labs,
    plot,
)
from tests import drawn
from tests.reference import ROOT

CASES = json.loads((ROOT / "tests/course_problems.json").read_bytes())
ANSWERS = {case["id"]: case["answers"] for case in CASES}


@pytest.fixture
def answers(request):
    return ANSWERS[request.node.name.removeprefix("test_")]


@pytest.fixture
def ax():
    return Figure(layout="constrained").subplots()


def test_mit_circle(answers, ax):
    classes = [Gaussian([8, 9], np.eye(2)), Gaussian([0, 9], 16 * np.eye(2))]
    problem = BayesClassifier(classes, [1 / 3, 2 / 3])
    boundary = problem.boundary()
    assert boundary.shape == answers["shape"]
    assert "centre (8.533, 9) and radius 2.998" in repr(boundary)
    assert boundary([np.add(answers["centre"], [0, answers["radius"]])]) == approx(0, abs=1e-12)
    assert problem.error() == approx(answers["error"])
    cut = ThresholdRule(4, [1, 0])
    assert cut.error(under=problem.marginal(0)) == approx(answers["error_of_cut"])
    plot(problem, ax=ax)
    assert f"Boundary (circle): {boundary.equation()}" in repr(labs.explore(problem))


def test_bishop_fruit(answers, ax):
    counts = {"red": [3, 4, 3], "blue": [1, 1, 0], "green": [3, 3, 4]}
    fruit = ["apple", "orange", "lime"]
    boxes = {name: Categorical(np.divide(n, sum(n)), fruit) for name, n in counts.items()}
    problem = BayesClassifier(boxes, [0.2, 0.2, 0.6])
    assert Mixture(problem.classes, problem.priors).pdf(["apple"]) == approx(answers["p_apple"])
    assert problem.predict_proba(["orange"])[0, 2] == approx(answers["p_third"])
    plot(problem, ax=ax).figure.draw_without_rendering()
    named = {a.get_text(): a.get_color() for a in ax.findobj(lambda a: hasattr(a, "get_text"))}
    assert len(labs.explore(problem).picture()) > 1000
    assert np.argmax(to_rgb(named["red"])) == 0 and np.argmax(to_rgb(named["blue"])) == 2


def test_binary_features(answers, ax):
    first = Independent([stats.bernoulli(p) for p in (0.8, 0.2, 0.5)])
    second = Independent([stats.bernoulli(p) for p in (0.2, 0.5, 0.9)])
    problem = BayesClassifier([first, second], [0.6, 0.4])
    g = problem.boundary(1, 0)
    assert (list(g.linear), g.constant) == (approx(answers["w"]), approx(answers["w0"]))
    assert g([[0, 1, 1]]) == approx(answers["g"])
    plot(problem, ax=ax)
    assert "Boundary (hyperplane): − 2.773 x₁" in repr(labs.explore(problem))


def test_three_states_two_actions(answers, ax):
    interesting = {"good": 0.8, "fair": 0.5, "bad": 0.1}
    lectures = {k: Categorical({"interesting": p, "dull": 1 - p}) for k, p in interesting.items()}
    loss = [[0, 20], [5, 5], [10, 0]]
    course = BayesClassifier(lectures, [0.2, 0.4, 0.4], loss, actions=["take", "drop"])
    seen = ["interesting", "dull"]
    assert course.conditional_risks(seen) == approx(np.array(answers["conditional_risks"]))
    assert [course.actions[i] for i in course.predict(seen)] == answers["actions"]
    assert course.risk() == approx(answers["risk"])
    plot(course, ax=ax)
    shown = labs.explore(course)
    assert shown.numbers["decision at the probe"] == "take"
    assert "error" not in f"{shown!r} {course._repr_html_()} {course.simulate(99)}".lower()


def test_cambridge_np(answers, ax):
    classes = {"H0": Density(lambda x: 1, 0, 1), "H1": Density(lambda x: 2 * x, 0, 1)}
    test = BayesClassifier(classes).neyman_pearson(0.1)
    assert test.thresholds() == approx(answers["threshold"])
    assert test.confusion()[1, 0] == approx(answers["miss"])
    doubting = BayesClassifier(classes, loss=[[0, 2.2], [2, 0]], reject=1)
    assert doubting.thresholds() == approx(answers["doubt"])
    assert "size 10 %, power 19 %" in plot(test, ax=ax).get_title()
    shown = labs.explore(test)
    assert float(shown.numbers["power (detections)"][:-2]) == 19
    assert "risk" not in f"{shown!r} {test._repr_html_()}".lower()


def test_islr_logistic(answers, ax):
    model = LinearRule([0.05, 1], -6)
    assert model.predict_proba([[40, 3.5]])[0, 1] == approx(answers["probability"])
    assert model.predict_proba([[answers["hours"], 3.5]])[0, 1] == approx(0.5)
    plot(model, [[40, 3.5], [50, 3.5], [80, 2], [20, 4]], ax=ax)


def test_islr_knn(answers):
    X = np.array([[0, 3, 0], [2, 0, 0], [0, 1, 3], [0, 1, 2], [-1, 0, 1], [1, 1, 1]])
    y = ["Red", "Red", "Red", "Green", "Green", "Red"]
    # Turning each point about the first axis, into the plane, keeps its distance from the origin.
    points = [(a, np.hypot(b, c), label) for (a, b, c), label in zip(X, y, strict=True)]
    shown = labs.neighbours(points=points, probe_x1=0, probe_x2=0)
    assert all(f"{distance:.3f}" in repr(shown) for distance in answers["distances"])
    for k in (1, 3):
        shown.set(k=k)
        assert shown.numbers["decision at the probe"] == answers[f"k{k}"]
        assert KNeighborsClassifier(k).fit(X, y).predict([[0, 0, 0]]) == answers[f"k{k}"]


def test_islr_margin(answers, ax):
    X, y = [(3, 4), (2, 2), (4, 4), (1, 4), (2, 1), (4, 3), (4, 1)], ["red"] * 4 + ["blue"] * 3
    model = SVC(kernel="linear", C=1000).fit(X, y)
    assert [*model.intercept_, *model.coef_[0]] == approx(answers["w0_w1_w2"], abs=0.005)
    plot(model, X, y, ax=ax)
    assert drawn.labelled(ax, "rings")[""].get_xydata().tolist() == answers["support"]
    edges = drawn.labelled(ax, "edges")[""].get_path().vertices
    x1, x2 = edges[[ax.viewLim.contains(*place) for place in edges]].T
    assert abs(x2 - x1 + 0.5) / 2**0.5 == approx(answers["margin"], abs=0.002)
    lab = labs.widest_street(points=[(*x, label) for x, label in zip(X, y, strict=True)])
    assert lab.numbers["half-width 1/‖w‖"] == f"{answers['margin']:.3f}"


def test_umbc_perceptron(answers):
    points = [(1, 2, +1), (1, 1, -1), (2, 2, +1), (2, 1, -1)]
    X, y = np.array(points)[:, :2], np.array(points)[:, 2]
    assert Perceptron().fit(X, y).history_.tolist() == answers["history"]
    shown = labs.step_by_step(points=points)
    assert [label for *_, label in shown.settings["points"]] == [1, 0, 1, 0]


def test_tan_roc(answers):
    y = [1, 1, 0, 0, 1, 1, 0, 0, 1, 0]
    scores = {
        "model 1": [0.73, 0.69, 0.44, 0.55, 0.67, 0.47, 0.08, 0.15, 0.45, 0.35],
        "model 2": [0.61, 0.03, 0.68, 0.31, 0.45, 0.09, 0.38, 0.05, 0.01, 0.04],
    }
    shown = repr(labs.every_measure(scores=scores, y=y, cut=0.5))
    assert f"AUC | {answers['auc1']:.3f} | {answers['auc2']:.3f}" in shown
    for row, key in [("precision", "precision"), ("recall", "recall"), ("F₁", "F")]:
        assert f"{row} | {100 * answers[key]:.2f}" in shown


def test_buffalo_parzen(answers, ax):
    x = [0, 1, 1, 1, 2, 3, 4, 4]
    histogram = Mixture([stats.uniform(each - 0.5, 1) for each in x])
    parzen = Mixture([stats.triang(0.5, each - 2, 4) for each in x])
    assert histogram.pdf([1]) == approx(answers["histogram"])
    assert parzen.pdf([1]) == approx(answers["kernel"])
    assert plot(parzen, x, ax=ax).get_ylabel() == "p(x)"


def test_neu_four_classes(answers, ax):
    classes = [Gaussian([3 * k, 0, 0], 6 * np.eye(3)) for k in range(4)]
    problem = BayesClassifier(classes, loss=abs(np.subtract.outer(range(4), range(4))))
    draws = problem.simulate(10_000)
    assert draws.confusion == approx(np.array(answers["confusion"]), abs=0.03)
    assert draws.risk == approx(answers["risk"], abs=3 * draws.risk_se)
    assert problem.marginal(0).confusion() == approx(np.array(answers["confusion"]))
    plot(problem, ax=ax)
    assert labs.explore(problem).numbers["risk r"].endswith("simulated")
