"""The kernels and the labs' numbers, against differences, scikit-learn and simulation."""

from functools import cache, partial

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

from bayeslab import kernels, labs
from bayeslab.chapters.ch17_neural_network import training, truths
from bayeslab.chapters.ch17_neural_network.labs.two_units import LABELS, POINTS
from bayeslab.chapters.ch17_neural_network.labs.watch_it_learn import _DATA, Recipe, losses, run
from tests import drawn
from tests.hand import drag


def with_weights(network, **options):
    """scikit-learn's network, set to these weights, and with no momentum left over."""
    V, w = network
    model = MLPClassifier((len(V),), activation="tanh", solver="sgd", shuffle=False, **options)
    model.partial_fit(np.eye(2), [0, 1], classes=[0, 1])
    model.coefs_ = [V[:, 1:].T.copy(), w[1:, None].copy()]
    model.intercepts_ = [V[:, 0].copy(), w[:1].copy()]
    del model._optimizer
    return model


@cache
def new_points(classes):
    return truths.TRUTHS[classes].sample(400_000, 0)


def table(lab):
    rows = [line.split(" | ") for line in repr(lab).splitlines() if line.count(" | ") == 2]
    return {name: [drawn.as_number(cell) for cell in cells] for name, *cells in rows[-3:]}


@pytest.mark.parametrize("units", [1, 3])
def test_backpropagation_gives_the_slopes_of_scikit_learns_loss(units):
    (V, w), (X, t) = training.random_start(units, 2, 1.0), truths.sample("ring", 30, 1)

    def loss(weights):
        a = kernels.network_forward(weights[: V.size].reshape(V.shape), weights[V.size :], X)[1]
        return log_loss(t, expit(a), normalize=False)

    gradient = np.append(*kernels.network_gradient(V, w, X, t))
    assert gradient == pytest.approx(approx_fprime(np.append(V, w), loss), abs=1e-4)


def test_descent_with_momentum_takes_scikit_learns_steps():
    start, (X, t) = training.random_start(5, 3), truths.sample("XOR", 80, 1)
    model = with_weights(start, alpha=0, learning_rate_init=0.7, nesterovs_momentum=False)
    for _ in range(30):
        model.partial_fit(X[:, 1:], t)
    ours = expit(training.scores(training.descend(start, X, t, 0, 0.7, 30)[-1], X))
    assert ours == pytest.approx(model.predict_proba(X[:, 1:])[:, 1], abs=1e-8)


def test_an_epoch_of_tiny_steps_uses_each_point_and_the_penalty_once():
    start, (X, t) = training.random_start(3, 1), truths.sample("XOR", 80, 1)
    batches = training.descend(start, X, t, 2, 1e-7, 8, batch=10, momentum=0)[-1]
    gradient = np.append(*kernels.network_gradient(*start, X, t)) + 2 * np.append(*start)
    moved = (np.append(*start) - np.append(*batches)) / 1e-7
    assert moved == pytest.approx(gradient / 10, abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "recipe"),
    [
        ("Overfitting", Recipe(units=12, alpha=0)),
        ("Ring", Recipe("ring")),
        ("Much data", Recipe(units=8, n=2000, batch=200, rate=0.5)),
    ],
)
def test_the_table_agrees_with_a_simulation(preset, recipe):
    shown, model = table(labs.watch_it_learn(preset)), with_weights(run(recipe)[-1])
    (X, t), new, truth = recipe.points, new_points(recipe.classes), truths.TRUTHS[recipe.classes]
    cases = {"training": (model, X[:, 1:], t), "true": (model, *new), "Bayes": (truth, *new)}
    for name, (rule, points, labels) in cases.items():
        own = rule.predict_proba(points)[np.arange(len(labels)), labels.astype(int)]
        assert shown[name][0] == pytest.approx((own < 0.5).mean(), abs=0.002)
        assert shown[name][1] == pytest.approx(-np.log(own).mean(), abs=0.008)


@pytest.mark.slow
@pytest.mark.parametrize("classes", ["XOR", "ring", "arches"])
def test_the_grids_are_fine_enough_for_the_digits_shown(classes):
    axis = np.arange(-5.99, 6, 0.02)
    points = np.array([each.ravel() for each in np.meshgrid(axis, axis)]).T
    masses = np.exp(truths.TRUTHS[classes].discriminants(points)).T * 0.02**2
    assert truths.least(classes)[0] == pytest.approx(truths.TRUTHS[classes].error(), abs=1e-4)
    for recipe in [Recipe(classes, units=2), Recipe(classes, units=12, alpha=0)]:
        score = partial(training.scores, run(recipe)[-1])
        a = score(kernels.with_ones(points))
        loss = masses[0] @ np.logaddexp(0, a) + masses[1] @ np.logaddexp(0, -a)
        error = np.where(a > 0, *masses).sum()
        assert truths.true_error(score, classes) == pytest.approx(error, abs=5e-4)
        assert truths.true_loss(score, classes) == pytest.approx(loss, abs=2e-3)


def test_the_lines_and_curves_are_where_they_belong():
    lab, network = labs.watch_it_learn("Trained", height=-0.8), run(Recipe())[-1]
    ends = drawn.labelled(drawn.panel(lab), "units")["on"].get_xydata().reshape(-1, 3, 2)
    for v, line in zip(network[0], ends, strict=True):
        assert v[0] + line[:2] @ v[1:] == pytest.approx([0, 0], abs=1e-9)
    x, output = drawn.labelled(drawn.panel(lab, 2), "output")[""].get_xydata().T
    along = np.column_stack([x, np.full_like(x, -0.8)])
    assert output == pytest.approx(with_weights(network).predict_proba(along)[:, 1])
    second, first = np.cosh(4 * (x - 0.8)), np.cosh(4 * (x + 0.8))
    posterior = drawn.labelled(drawn.panel(lab, 2), "posterior")[""].get_xydata()[:, 1]
    assert posterior == pytest.approx(second / (first + second))


@pytest.mark.parametrize("preset", ["A strip", "The other strip", "No tanh", "On the axes"])
def test_two_units_is_logistic_regression_on_their_values(preset):
    lab = labs.two_units(preset)
    angles = np.radians([lab.settings["angle1"], lab.settings["angle2"]])
    offsets = [lab.settings["offset1"], lab.settings["offset2"]]

    def features(X):
        z = 2 * (X @ [np.cos(angles), np.sin(angles)] - offsets)
        return np.c_[np.ones(len(X)), np.tanh(z) if lab.settings["bent"] else z]

    model = LogisticRegression(C=10, fit_intercept=False, solver="newton-cholesky", tol=1e-10)
    wrong = model.fit(features(POINTS), LABELS).predict(features(POINTS)) != LABELS
    X, t = new_points("tight XOR")
    assert lab.numbers["misclassified"] == f"{wrong.sum()} of 60"
    error = (model.predict(features(X)) != t).mean()
    assert drawn.as_number(lab.numbers["true error"]) == pytest.approx(error, abs=0.003)


@pytest.mark.parametrize(("moved", "other"), [("first", "second"), ("second", "first")])
def test_one_end_of_a_line_follows_the_hand_and_the_other_stays(moved, other):
    lab = labs.two_units("A strip")
    before = lab._gestures.handles[f"{other} end of line 2"].point
    drag(lab, f"{moved} end of line 2", -1.84, -1.38)
    handles = lab._gestures.handles
    assert handles[f"{moved} end of line 2"].point == pytest.approx((-1.84, -1.38), abs=0.04)
    assert handles[f"{other} end of line 2"].point == pytest.approx(before, abs=0.04)


@pytest.mark.slow
@pytest.mark.parametrize("preset", labs.watch_it_learn.presets)
def test_the_losses_stay_below_the_legend_at_every_step(preset):
    """The legend's lower edge is at a loss of about 1."""
    settings = labs.watch_it_learn.presets[preset]
    n, batch = _DATA[settings.get("data", "80, all in each step")]
    recipe = Recipe(n=n, batch=batch, **{k: v for k, v in settings.items() if k in Recipe._fields})
    assert np.max([losses(recipe, step) for step in range(101)]) < 0.9
