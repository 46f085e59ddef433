"""An instructor's own problems, points and models, in labs and in plain pictures."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier

from bayeslab import LDA, BayesClassifier, Gaussian, labs, load_dataset, plot
from tests import drawn
from tests.hand import ask, drag, watched
from tests.theory.test_homework import PROBLEMS, problem

FISH = BayesClassifier({"salmon": Gaussian(48, 36), "$bass": Gaussian(60, 36)}, features=["cm"])
FISH_ERROR = stats.norm.sf(1)
FAR_POINTS = [(100, -7, 0), (104, -9, 0), (101, -5, 0), (130, 20, 1), (135, 24, 1), (128, 27, 1)]


def axes():
    return Figure().subplots()


@pytest.mark.parametrize("name", PROBLEMS)
def test_homework_opens_on_the_numbers_given_and_its_line_reopens_it(name):
    given = problem(name)
    lab = labs.explore(given)
    assert lab.problem.confusion() == pytest.approx(given.confusion(), abs=1e-7)
    assert lab._frame.message == ""
    *imports, call = lab.code().split("; ")
    exec("\n".join(imports), names := {})
    again = eval(call, names)
    assert again.numbers == lab.numbers
    assert plot(given, ax=axes()).get_xlabel()
    again.close()
    lab.close()


@pytest.mark.parametrize("unit", [1e-6, 1, 1e5])
def test_the_picture_is_right_in_any_units(unit):
    lab = labs.explore(BayesClassifier([Gaussian(m * unit, 36 * unit**2) for m in (48, 60)]))
    ax = drawn.panel(lab)
    assert drawn.as_number(lab.numbers["error Pₑ"]) == pytest.approx(FISH_ERROR, abs=1e-4)
    assert drawn.shaded_area(ax) == pytest.approx(FISH_ERROR, rel=0.01)
    assert drawn.region_at(ax, np.array([53, 55]) * unit).tolist() == [0, 1]
    lab.close()


def test_a_handle_and_a_loss_change_the_problem():
    lab = labs.explore(FISH)
    name, peak = next(iter(lab._gestures.handles.items()))
    drag(lab, name, 42, peak.point[1])
    assert lab.problem.thresholds() == pytest.approx([51], abs=0.3)
    lab.set(mean1=48, loss=[[0, np.e], [1, 0]])
    assert lab.problem.thresholds() == pytest.approx([54 + 36 / 12])
    lab.close()


def test_models_are_scored_under_the_truth_and_one_that_fails_says_why():
    models = {"cut": lambda X: X[:, 0] > 60, "k-NN": KNeighborsClassifier(500), "LDA": LDA()}
    lab = labs.explore(FISH, models)
    exact = (stats.norm.sf(2) + 0.5) / 2
    assert drawn.as_number(lab.numbers["true error, cut"]) == pytest.approx(exact, abs=1e-4)
    assert drawn.as_number(lab.numbers["true error, LDA"]) >= FISH_ERROR - 1e-4
    assert "n_neighbors" in repr(lab)
    lab.close()


def test_what_cannot_be_shown_says_what_to_do():
    with pytest.raises(TypeError, match="your_data"):
        labs.explore(LDA())
    with pytest.raises(ValueError, match="simulate"):
        labs.explore(BayesClassifier([stats.multivariate_t([m, 0, 0]) for m in (0, 1)]))
    with pytest.raises(ValueError, match="needs the data X"):
        plot(lambda X: X[:, 0] > 0)


def test_plot_shades_a_rules_error_and_draws_a_models_regions():
    ax = plot(lambda X: X[:, 0] > 60, under=FISH, ax=axes())
    assert drawn.shaded_area(ax) == pytest.approx((stats.norm.sf(2) + 0.5) / 2, rel=0.01)
    birds = load_dataset("penguins", ["bill_length_mm", "flipper_length_mm"])
    model = KNeighborsClassifier(25).fit(birds.X, birds.y)
    ax = plot(model, birds.X, birds.y, ax=axes())
    points = drawn.points_in_view(ax)
    assert np.mean(model.classes_[drawn.region_at(ax, points)] == model.predict(points)) > 0.98


def test_summaries_keep_names_as_text():
    named = BayesClassifier({"<b>": Gaussian(48, 36), "bass": Gaussian(60, 36)})
    assert "&lt;b&gt;" in named._repr_html_()
    assert "15.87" in named._repr_html_()


@pytest.mark.parametrize("name", ["side_by_side", "step_by_step", "learn_from_n_points"])
def test_own_points_fit_the_axes_and_have_no_truth(name):
    lab = getattr(labs, name)(points=FAR_POINTS)
    assert all(drawn.panel(lab).viewLim.contains(x, y) for x, y, _ in FAR_POINTS)
    assert not any("true" in key and "%" in value for key, value in lab.numbers.items())
    lab.close()


def test_the_workbench_takes_data_in_memory_and_other_models():
    iris = load_dataset("iris")
    frame = pd.DataFrame(iris.X, columns=iris.features).assign(species=iris.y)
    for data in (iris, frame, (iris.X, iris.y)):
        bench = labs.your_data(data, models={"mine": LDA()})
        assert list(bench.results) == ["mine", "priors only"]
        assert bench.results["mine"].error == 3 / 150  # as in Fisher's own analysis
        bench.close()


@pytest.mark.parametrize("means", [(0, 2), ([0, 0], [2, 1])])
def test_a_picture_for_a_problem_sheet_has_the_classes_but_no_answer(means):
    truth = BayesClassifier([Gaussian(mean, np.eye(np.size(mean))) for mean in means])
    shown, hidden = (
        [each.get_gid() for each in plot(truth, ax=Figure().subplots(), hide_answer=hide).findobj()]
        for hide in (False, True)
    )
    assert "answer" in shown
    assert hidden == [gid for gid in shown if gid != "answer"]


def test_priors_whose_names_differ_only_in_case_are_refused_and_not_swapped():
    with pytest.raises(ValueError, match="but the classes are"):
        BayesClassifier({"a": Gaussian(0, 1), "b": Gaussian(1, 1)}, {"B": 0.9, "A": 0.1})


def test_a_number_of_points_is_whole_and_has_round_ends():
    lab = labs.explore(BayesClassifier([Gaussian(0, 1), Gaussian(1, 1)]), {"LDA": LDA()}, n=2000)
    look = dict(lab._panel.looks())["n"]
    assert (look["min"], look["max"], look["whole"]) == (4, 2000, True)


def test_a_readers_rule_is_traced_coarsely_under_the_hand_and_finely_after():
    truth = BayesClassifier([Gaussian([0, 0], np.eye(2)), Gaussian([2, 1], np.eye(2))])
    models = {"disc": lambda X: (X**2).sum(axis=1) > 2}
    sent = watched(lab := labs.explore(truth, models))
    ask(lab, set={"prior": 0.3}, held=True)
    assert sent[-1]["provisional"]
    ask(lab, rested=True)
    assert not sent[-1]["provisional"]
    assert lab.picture() == labs.explore(truth, models, prior=0.3).picture()


def reopened(code, names):
    *statements, call = code.replace("; ", "\n").split("\n")
    exec("\n".join(statements), names)
    return eval(call, names)


def test_an_infinite_parameter_gets_no_slider():
    lab = labs.explore(BayesClassifier([stats.truncnorm(0, np.inf, loc) for loc in (0, 1)]))
    assert lab.problem.error() == pytest.approx(stats.norm.sf(1))
    again = reopened(lab.code(), {})
    assert again.numbers == lab.numbers
    again.close()
    lab.close()


def test_what_cannot_be_written_out_goes_by_its_name_in_the_notebook(monkeypatch):
    X, y = FISH.sample(40)
    names = {"X": X, "y": y, "mine": {"cut": lambda X: X[:, 0] > 3}}
    names["dice"] = BayesClassifier([stats.rv_discrete(values=([1, 6], p)) for p in np.eye(2)])
    for name, thing in names.items():
        monkeypatch.setattr(f"__main__.{name}", thing, raising=False)
    lab, bench = labs.explore(names["dice"], names["mine"]), labs.your_data((X, y))
    again = reopened(lab.code(), names)
    assert again.numbers == lab.numbers
    assert repr(reopened(bench.code(), names)) == repr(bench.results)
    for opened in (lab, again, bench):
        opened.close()


def test_a_class_too_rare_for_the_sample_asks_for_more_points():
    lab = labs.explore(BayesClassifier(FISH.classes, [0.9999, 0.0001]), {"LDA": LDA()})
    assert "hold no case of ω₂. Raise n" in repr(lab)
    lab.close()


def test_a_pole_does_not_flatten_the_picture():
    ax = plot(BayesClassifier([stats.chi2(1), stats.chi2(5)]), ax=axes())
    assert 0.07 < stats.chi2(5).pdf(3) / 2 / ax.get_ylim()[1] < 1


def test_rewards_that_cancel_the_losses_show_as_zero():
    loss = np.array([[0, 1], [1, 0]]) - FISH_ERROR
    lab = labs.explore(BayesClassifier(FISH.classes, loss=loss))
    assert [drawn.as_number(v) for name, v in lab.numbers.items() if "risk" in name][:1] == [0]
    lab.close()


def test_beside_fitted_models_the_truth_and_the_error_are_drawn_on_request():
    truth = BayesClassifier([Gaussian([0, 0], np.eye(2)), Gaussian([2, 0], np.eye(2))])
    lab = labs.explore(truth, {"LDA": LDA()})
    numbers = lab.numbers
    assert not drawn.labelled(drawn.panel(lab), "error") and not lab._gestures.handles
    lab.set(show_truth=True)
    assert drawn.labelled(drawn.panel(lab), "error") and lab._gestures.handles
    assert lab.numbers == numbers
    lab.close()


def test_a_class_turned_by_a_right_angle_shows_no_correlation():
    turn = np.array([[np.cos(np.pi / 2), -1], [1, np.cos(np.pi / 2)]])
    turned = Gaussian([0, 0], turn @ np.diag([4, 1]) @ turn.T)
    lab = labs.explore(BayesClassifier([turned, Gaussian([1, 1], np.eye(2))]))
    assert [repr(v) for name, v in lab.settings.items() if name.startswith("rho")] == ["0.0"] * 2
