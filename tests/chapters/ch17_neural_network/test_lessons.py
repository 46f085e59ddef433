"""The chapter's general statements, tried on many samples, and the numbers that it quotes."""

from functools import cache, partial
from math import comb

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit
from scipy.stats import binomtest, chi2
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neural_network import MLPClassifier

from bayeslab import kernels
from bayeslab.chapters.ch17_neural_network import training, truths
from bayeslab.chapters.ch17_neural_network.labs.watch_it_learn import Recipe, losses, run

SAMPLES, STARTS = range(1, 51), range(1, 21)
TRAINING, LOSS, ERROR = range(3)
MUCH_DATA = {"units": 8, "n": 2000, "batch": 200, "rate": 0.5}
slow = pytest.mark.slow


@cache
def measured(recipe, step=100):
    error = truths.true_error(partial(training.scores, run(recipe)[step]), recipe.classes)
    return *losses(recipe, step), error


def over_samples(step=100, **settings):
    return np.array([measured(Recipe(sample=each, **settings), step) for each in SAMPLES])


def penalised(weights, X, t, alpha=0.1):
    """E and its gradient, for all the weights in one vector."""
    cut = 3 * (len(weights) // 4)
    V, w = weights[:cut].reshape(-1, 3), weights[cut:]
    a = w[0] + np.tanh(X @ V.T) @ w[1:]
    E = np.logaddexp(0, (1 - 2 * t) * a).sum() + alpha / 2 * weights @ weights
    return E, np.append(*kernels.network_gradient(V, w, X, t)) + alpha * weights


def test_the_network_for_the_four_corners_and_its_swapped_copy():
    V, w = np.array([[2.0, 2, 2], [-2, 2, 2]]), np.array([3.0, -3, 3])
    X, t = kernels.with_ones(truths.CORNERS), [0, 0, 1, 1]
    hidden, a = kernels.network_forward(V, w, X)
    assert hidden.round(2).tolist() == [[0.96, -0.96], [0.96, -0.96], [1.00, 0.96], [-0.96, -1.00]]
    assert a.round(1).tolist() == [-2.8, -2.8, 2.9, 2.9]
    assert expit(a).round(2).tolist() == [0.06, 0.06, 0.95, 0.95]
    swapped = V[::-1], w[[0, 2, 1]]
    halfway = (V + swapped[0]) / 2, (w + swapped[1]) / 2
    found = [log_loss(t, expit(training.scores(each, X))) for each in [(V, w), halfway, swapped]]
    assert found == pytest.approx([0.06, 1.55, 0.06], abs=0.005)


def test_the_small_sums_in_the_text():
    V, w = np.array([[0, 0.5, 0.5], [1, -0.5, 1]]), np.array([0.0, 1, 2])
    (h,), (a,) = kernels.network_forward(V, w, np.array([[1, 2, -1]]))
    found = [*h, a, expit(a), -np.log(expit(a)), 1 - h[0] ** 2]
    assert found == pytest.approx([0.462, -0.762, -1.061, 0.257, 1.358, 0.786], abs=5e-4)
    assert pytest.approx(2.71) == 1 + 0.9 + 0.9**2
    assert round(np.cosh(5) ** -2, 4) == 0.0002
    means = [log_loss([1, 1, 1, 1, 0], [p] * 5) for p in (0.5, 0.7, 0.8, 0.9, 0.99)]
    assert means == pytest.approx([0.69, 0.53, 0.50, 0.54, 0.93], abs=0.005)
    assert comb(64 + 3, 3) == 47_905
    assert round(chi2.cdf(2**2, 2), 2) == 0.86


def test_zero_weights_stay_zero_and_equal_units_stay_equal():
    X, t = Recipe().points
    V, w = run(Recipe(size=0))[-1]
    assert not V.any() and not w[1:].any()
    assert expit(w[0]) == pytest.approx(t.mean(), abs=0.005)
    copies = np.tile([0.3, -0.2, 0.5], (3, 1)), np.full(4, 0.4)
    V, w = training.descend(copies, X, t, 0.1, 1, 30)[-1]
    assert np.ptp(V, axis=0).max() < 1e-9 < np.abs(V - copies[0]).min()


@pytest.mark.parametrize("settings", [{}, {"units": 12, "alpha": 0}, {"batch": 20}, MUCH_DATA])
def test_rounding_errors_do_not_change_the_quoted_runs(settings):
    recipe = Recipe(**settings)
    V, w = run(recipe)[0]
    options = recipe.alpha, recipe.rate, 100, recipe.batch
    nudged = training.descend((V + 1e-14, w), *recipe.points, *options)[-1]
    assert np.append(*nudged) == pytest.approx(np.append(*run(recipe)[-1]), abs=1e-5)


def test_the_preset_is_a_true_local_minimum_and_not_the_lowest():
    X, t = Recipe().points
    ends = [np.append(*run(Recipe(units=2, start=start))[-1]) for start in (1, 9)]
    bad, good = (minimize(penalised, end, (X, t), jac=True) for end in ends)
    assert bad.fun == pytest.approx(penalised(ends[0], X, t)[0], rel=0.01)
    hessian = approx_fprime(bad.x, lambda weights: penalised(weights, X, t)[1])
    assert np.linalg.eigvalsh(hessian).min() > 0.01
    assert good.fun < 0.8 * bad.fun


@slow
def test_momentum_is_about_ten_times_quicker():
    heights = []
    for sample in range(1, 21):
        start, (X, t) = training.random_start(4, sample), truths.sample("XOR", 80, sample)
        plain = training.descend(start, X, t, 0.1, 1, 1000, momentum=0)
        ends = [training.descend(start, X, t, 0.1, 1, 100)[-1], plain[1000], plain[100]]
        heights.append([penalised(np.append(*end), X, t)[0] for end in ends])
    quick, long, short = np.mean(heights, axis=0)
    assert quick == pytest.approx(long, rel=0.05)
    assert short > 1.3 * quick


@slow
def test_mini_batches_get_further_in_five_epochs():
    for seed in range(1, 11):
        start, (X, t) = training.random_start(8, seed), truths.sample("XOR", 2000, seed)
        whole = training.descend(start, X, t, 0, 0.5, 5, momentum=0)[-1]
        batches = training.descend(start, X, t, 0, 0.5, 500, 20, momentum=0)[-1]
        slower, quicker = (penalised(np.append(*end), X, t, 0)[0] for end in (whole, batches))
        assert quicker < slower / 2


@slow
def test_the_labs_sample_is_typical_and_small_batches_are_noisy():
    whole = over_samples()
    assert whole[:, ERROR].mean() == pytest.approx(0.08, abs=0.005)
    assert 0.25 < (whole[:, ERROR] < measured(Recipe())[ERROR]).mean() < 0.75
    noisy, calmer = over_samples(batch=20), over_samples(batch=20, rate=0.3)
    assert (noisy.mean(axis=0) > calmer.mean(axis=0)).all()
    assert (calmer.mean(axis=0) > whole.mean(axis=0)).all()


@slow
def test_tiny_and_large_starting_weights_learn_slowly():
    errors, slopes = [], []
    for size in (0.01, 0.5, 5):
        recipes = [Recipe(sample=each, start=each, size=size) for each in SAMPLES]
        errors.append(np.mean([measured(each, 30)[ERROR] for each in recipes]))
        starts = [(training.random_start(4, r.start, size), r.points[0]) for r in recipes]
        slopes.append(np.median([1 - kernels.network_forward(*s, X)[0] ** 2 for s, X in starts]))
    assert errors == pytest.approx([0.41, 0.09, 0.18], abs=0.005)
    assert slopes[2] < 0.001 and slopes[1] > 0.5


@slow
def test_spare_units_avoid_bad_ends_which_the_training_loss_reveals():
    def results(units, sample):
        return np.array([measured(Recipe(units=units, sample=sample, start=s)) for s in STARTS])

    assert [(results(units, 28)[:, ERROR] > 0.2).sum() for units in (2, 4)] == [11, 0]
    runs = {J: np.array([results(J, sample) for sample in range(1, 11)]) for J in (2, 3, 4, 8)}
    assert [(each[..., ERROR] > 0.2).sum() for each in runs.values()] == [94, 22, 3, 0]
    for of_one_sample in runs[2]:
        assert of_one_sample[of_one_sample[:, TRAINING].argmin(), ERROR] < 0.2


@slow
def test_some_bad_runs_only_need_more_steps_but_most_do_not():
    escaped = []
    for start in STARTS:
        if measured(recipe := Recipe(units=2, start=start))[ERROR] > 0.2:
            end = training.descend(run(recipe)[0], *recipe.points, 0.1, 1, 1000)[-1]
            escaped.append(truths.true_error(partial(training.scores, end), "XOR") < 0.2)
    assert 0 < sum(escaped) < len(escaped) / 2


@slow
def test_overfitting_and_its_two_remedies():
    early, late = (over_samples(step, units=12, alpha=0) for step in (20, 100))
    assert (late[:, LOSS] > early[:, LOSS]).all()
    assert late[:, ERROR].mean() - early[:, ERROR].mean() == pytest.approx(0.003, abs=0.002)
    stopped = []
    for sample in SAMPLES:
        X, t = truths.sample("XOR", 80, sample)
        path = training.descend(training.random_start(12, 1), X[:60], t[:60], 0, 1, 100)
        lengths = [np.linalg.norm(np.append(*path[step])) for step in (20, 100)]
        assert lengths[0] < lengths[1]
        held_out = [training.cross_entropy(training.scores(n, X[60:]), t[60:]).sum() for n in path]
        score = partial(training.scores, path[np.argmin(held_out)])
        stopped.append([0, truths.true_loss(score, "XOR"), truths.true_error(score, "XOR")])
    means = np.mean([late, stopped, over_samples(units=12, alpha=0.3)], axis=1)
    assert means[:, LOSS] == pytest.approx([0.30, 0.23, 0.16], abs=0.005)
    assert means[:, ERROR] == pytest.approx([0.079, 0.078, 0.061], abs=7e-4)


@slow
def test_the_output_nears_the_posterior_only_where_the_points_lie():
    def gap(points, **settings):
        posterior, X = truths.TRUTHS["XOR"].predict_proba(points)[:, 1], kernels.with_ones(points)
        ends = [run(Recipe(sample=each, **settings))[-1] for each in SAMPLES]
        return np.mean([np.abs(expit(training.scores(end, X)) - posterior) for end in ends])

    usual = truths.TRUTHS["XOR"].sample(5000, 0)[0]
    far = 4 * usual / np.linalg.norm(usual, axis=1, keepdims=True)
    assert gap(usual, units=8) == pytest.approx(0.05, abs=0.005)
    assert gap(usual, **MUCH_DATA) == pytest.approx(0.02, abs=0.005)
    assert gap(far, **MUCH_DATA) > 0.1
    # Along the bottom of the lab the posterior passes ½ at x₁ = 0, but the output does so early.
    assert training.scores(run(Recipe(**MUCH_DATA))[-1], np.array([[1, -0.4, -2.5]])) < 0


def test_scikit_learns_alpha_is_ours_without_the_intercepts():
    X, t = Recipe().points
    model = MLPClassifier((3,), "tanh", solver="lbfgs", alpha=0.3, max_iter=2000, random_state=0)
    model.fit(X[:, 1:], t)
    L = log_loss(t, model.predict_proba(X[:, 1:]), normalize=False)
    squares = sum((each**2).sum() for each in model.coefs_)
    assert model.loss_ == pytest.approx((L + 0.3 / 2 * squares) / len(t))


def misread(model):
    pixels, digit = load_digits(return_X_y=True)
    folds = KFold(5, shuffle=True, random_state=0)
    return cross_val_predict(model, pixels / 16, digit, cv=folds) != digit


@slow
def test_64_units_misread_about_two_percent_of_the_digits_and_beat_softmax():
    softmax = misread(LogisticRegression(max_iter=1000))
    for seed in (1, 2):
        wrong = misread(MLPClassifier((64,), learning_rate_init=0.01, tol=1e-3, random_state=seed))
        assert wrong.mean() == pytest.approx(0.022, abs=0.003)
        assert binomtest((wrong & ~softmax).sum(), (wrong ^ softmax).sum()).pvalue < 0.05


def test_the_training_loss_rises_late_because_the_penalty_undoes_an_overshoot():
    def late(alpha=0.1, **options):
        path = training.descend(training.random_start(4, 1), X, t, alpha, 1, 100, **options)
        weights = [np.append(*each) for each in path[60::10]]
        rows = [[penalised(q, X, t, 0)[0], penalised(q, X, t)[0], q @ q] for q in weights]
        return np.diff(rows, axis=0).T

    X, t = Recipe().points
    L, E, squares = late()
    assert (L > 0).all() and (E < 0).all() and (squares < 0).all()
    assert (late(alpha=0)[0] < 0).all() and (late(momentum=0)[0] < 0).all()


@slow
def test_a_bad_starting_size_mainly_costs_time():
    def error(size, seed):
        start = training.random_start(4, seed, size)
        end = training.descend(start, *truths.sample("XOR", 80, seed), 0.1, 1, 300)[-1]
        return truths.true_error(partial(training.scores, end), "XOR")

    errors = [np.mean([error(size, seed) for seed in SAMPLES]) for size in (0.01, 0.5, 5)]
    assert errors == pytest.approx([0.08, 0.08, 0.09], abs=0.005)


@slow
def test_overfitting_needs_no_separation_and_its_time_depends_on_the_problem():
    unseparated = 0
    for sample in SAMPLES:
        X, t = (recipe := Recipe(sample=sample, units=12, alpha=0)).points
        unseparated += ((training.scores(run(recipe)[-1], X) > 0) != t).any()
    assert unseparated == pytest.approx(20, abs=2)
    for sample in range(1, 11):
        recipe = Recipe("arches", 500, sample, units=12, alpha=0)
        assert losses(recipe, 100)[LOSS] < losses(recipe, 20)[LOSS]


@slow
def test_weight_decay_keeps_its_lead_when_cross_validation_chooses_alpha():
    def held_out(recipe):
        (X, t), total = recipe.points, 0
        for out in np.arange(80) % 3 == np.c_[:3]:
            start = training.random_start(12, 1)
            end = training.descend(start, X[~out], t[~out], recipe.alpha, 1, 100)[-1]
            total += training.cross_entropy(training.scores(end, X[out]), t[out]).sum()
        return total

    offered = [[Recipe(sample=s, units=12, alpha=a) for a in (0.1, 0.3, 1)] for s in SAMPLES]
    means = np.mean([measured(min(each, key=held_out)) for each in offered], axis=0)
    assert means[LOSS] == pytest.approx(0.17, abs=0.005)
    assert means[ERROR] == pytest.approx(0.065, abs=0.002)


@slow
def test_the_network_learns_the_priors_of_its_training_points():
    new = truths.sample("XOR", 5000, 0)[0]
    even = new[np.abs(truths.log_odds("XOR", new[:, 1:])) < 0.4]
    outputs = []
    for seed in range(1, 6):
        X, t = truths.sample("XOR", 2000, seed)
        kept = (t == 0) | (np.arange(2000) % 4 == 0)
        end = training.descend(training.random_start(8, seed), X[kept], t[kept], 0.1, 1, 200)[-1]
        outputs.append(expit(training.scores(end, even)))
    assert np.mean(outputs) == pytest.approx(0.2, abs=0.05)
