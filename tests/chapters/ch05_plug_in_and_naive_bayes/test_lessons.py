"""The general statements of chapter 5, tried on many samples and against closed forms."""

from functools import cache

import numpy as np
import pytest
from scipy import optimize, stats

from bayeslab import (
    QDA,
    BayesClassifier,
    Categorical,
    CategoricalNB,
    Gaussian,
    GaussianNB,
    Independent,
    load_dataset,
)
from bayeslab.chapters.ch05_plug_in_and_naive_bayes.labs.learn_from_n_points import TRUTH
from bayeslab.chapters.ch05_plug_in_and_naive_bayes.weather import DAYS, PLAYED
from bayeslab.theory.sampling import training_set

pytestmark = pytest.mark.slow
Phi = stats.norm.cdf


@cache
def many_samples(n):
    """Give the full model's training and true errors and naive Bayes' true error, in per cent."""
    u, v = np.meshgrid(*[np.arange(-5, 5, 0.15) + 0.04] * 2)
    grid = np.column_stack([u.ravel(), v.ravel()])
    first, second = (
        stats.multivariate_normal(g.mean, g.cov).pdf(grid) * 0.15**2 / 2 for g in TRUTH.classes
    )
    found = []
    for seed in range(100, 500):
        X, y = training_set(TRUTH, n, seed)
        full, naive = QDA().fit(X, y), GaussianNB().fit(X, y)
        true = [np.where(model.predict(grid), first, second).sum() for model in (full, naive)]
        found.append([1 - full.score(X, y), *true])
    return 100 * np.transpose(found)


def mistakes_in_random_splits(data, share, rng):
    """Give the test errors of naive Bayes and the full model, in per cent."""
    found = []
    for _ in range(300):
        train = np.zeros(len(data.y), bool)
        for label in np.unique(data.y):
            rows = np.flatnonzero(data.y == label)
            train[rng.choice(rows, round(share * len(rows)), replace=False)] = True
        fits = [kind().fit(data.X[train], data.y[train]) for kind in (GaussianNB, QDA)]
        found.append([1 - fit.score(data.X[~train], data.y[~train]) for fit in fits])
    return 100 * np.transpose(found)


def error_of_line(w, shift, rho, prior=0.5):
    """Give the error, in per cent, of the log odds (x − shift/2)ᵀw + ln(prior odds)."""
    half, sd = np.dot(w, shift) / 2, np.sqrt(np.dot(w, np.dot([[1, rho], [rho, 1]], w)))
    odds = np.log((1 - prior) / prior)
    return 100 * (prior * Phi((odds - half) / sd) + (1 - prior) * Phi((-odds - half) / sd))


def test_the_eight_points_worked_by_hand():
    first = np.array([[0, 1], [2, 1], [2, 3], [4, 3]])
    cov = np.cov(first.T, ddof=0)
    assert cov == pytest.approx(np.array([[2, 1], [1, 1]]))
    full = [stats.multivariate_normal(mean, cov).pdf([4, 4]) for mean in ([2, 2], [5, 2])]
    assert full == pytest.approx([0.0215, 0.0002], abs=5e-5)
    factors = stats.norm.pdf(4, [2, 5, 2], np.sqrt([2, 2, 1]))
    assert factors == pytest.approx([0.104, 0.220, 0.054], abs=5e-4)


def test_the_estimates_maximise_the_likelihood_and_the_variance_is_too_small_on_average():
    x = np.random.default_rng(0).normal(3, 2, (40_000, 5))
    best = optimize.minimize(lambda p: -stats.norm.logpdf(x[0], p[0], np.exp(p[1])).sum(), [0, 0])
    assert best.x == pytest.approx([x[0].mean(), np.log(x[0].std())], abs=1e-4)
    assert x.var(axis=1).mean() == pytest.approx(4 * 4 / 5, rel=0.01)


def test_the_mean_training_and_true_errors_approach_the_bayes_error_from_opposite_sides():
    training, true, _ = np.transpose([many_samples(n).mean(axis=1) for n in (10, 20, 60, 200)])
    assert training == pytest.approx([7, 10, 11, 12], abs=0.55)
    assert true == pytest.approx([22, 16, 13, 13], abs=0.55)
    assert training.max() < 100 * Phi(-1 / np.sqrt(0.75)) < true.min()
    assert (many_samples(200)[0] > many_samples(200)[1]).any()


def test_the_labs_ten_points_are_among_the_worst_quarter():
    assert np.mean(many_samples(10)[1] > 26.85) == pytest.approx(0.25, abs=0.04)


def test_with_two_features_naive_bayes_leads_only_a_little_and_not_for_long():
    _, full, naive = many_samples(6)
    assert [naive.mean(), full.mean()] == pytest.approx([29, 32], abs=0.55)
    assert np.mean(naive < full) == pytest.approx(0.6, abs=0.04)
    assert many_samples(10)[1].mean() == pytest.approx(many_samples(10)[2].mean(), abs=0.6)
    assert np.mean(many_samples(200)[1] < many_samples(200)[2]) > 0.99


@pytest.mark.parametrize(
    ("shift", "errors"),
    [([2, 0], [15.9, 1.1, 15.9]), ([2, 1], [13.2, 8.7, 19.7]), ([2, 2], [7.9, 15.2, 15.2])],
)
def test_what_correlation_does_depends_on_the_shift(shift, errors):
    best = np.linalg.solve([[1, 0.9], [0.9, 1]], shift)
    found = [error_of_line(w, shift, rho) for w, rho in [(shift, 0), (best, 0.9), (shift, 0.9)]]
    assert found == pytest.approx(errors, abs=0.05)
    assert pytest.approx(1 - 0.9**2) == 1 - 1.62 + 0.81


def test_a_shift_along_the_tilt_is_harmless_only_with_equal_priors():
    found = [error_of_line(w, [2, 2], 0.9, 0.8) for w in ([2, 2], [2 / 1.9] * 2)]
    assert found == pytest.approx([11.7, 10.8], abs=0.05)


def test_copies_cause_mistakes_when_there_is_another_feature():
    found = [error_of_line([copies, 2], [1, 2], 0) for copies in (0, 1, 5)]
    assert found == pytest.approx([15.9, 13.2, 20.2], abs=0.05)
    truth = BayesClassifier([Gaussian(mean, np.eye(2)) for mean in ([0, 0], [1, 2])])
    X, y = truth.sample(100_000, seed=0)
    copied = X[:, [0, 0, 0, 0, 0, 1]]
    assert 100 * (1 - GaussianNB().fit(copied, y).score(copied, y)) == pytest.approx(20.2, abs=0.4)


def test_the_tennis_days_worked_by_hand_and_heavy_smoothing_leaves_the_prior():
    assert pytest.approx(0.0259, abs=5e-5) == 5 / 14 * 36 / 5**4 + 9 / 14 * 54 / 9**4
    no, yes = 5 / 14 * 60 / (8 * 8 * 7 * 7), 9 / 14 * 240 / (12 * 12 * 11 * 11)
    day = [["overcast", "hot", "high", "strong"]]
    found = [CategoricalNB(a).fit(DAYS, PLAYED).predict_proba(day)[0, 0] for a in (1, 1e6)]
    assert found == pytest.approx([no / (no + yes), 5 / 14], abs=1e-4)


def test_the_better_model_on_real_data_depends_on_the_number_of_rows():
    rng, tumours, wine = np.random.default_rng(0), load_dataset("wdbc"), load_dataset("wine")
    few, many = (mistakes_in_random_splits(tumours, share, rng) for share in (1 / 6, 1 / 2))
    assert [np.mean(few[0] < few[1]), np.mean(many[0] > many[1])] == pytest.approx(
        [0.9, 0.9], abs=0.03
    )
    assert few[0].mean() == pytest.approx(many[0].mean(), abs=0.3)
    wines = np.array([mistakes_in_random_splits(wine, s, rng) for s in (1 / 3, 1 / 2, 2 / 3)])
    assert np.mean(wines[0, 0] < wines[0, 1]) == pytest.approx(0.97, abs=0.01)
    table = np.array([[3.7, 3.0, 2.8], [15, 3.4, 1.6]])
    assert pytest.approx(table, rel=0.03) == wines.mean(axis=2).T


def test_on_simulated_tumours_only_naive_bayes_is_far_too_sure():
    tumours = load_dataset("wdbc")
    truth, found = QDA().fit(tumours.X, tumours.y).bayes_, []
    for seed in range(30):
        X, y = truth.sample(569, seed=seed)
        for kind in (GaussianNB, QDA):
            p = kind().fit(X[::2], y[::2]).predict_proba(X[1::2])
            found.append([(1 - p.max(axis=1)).sum(), (p.argmax(axis=1) != y[1::2]).sum()])
    (expected, made), full = np.mean(found[::2], axis=0), np.mean(found[1::2], axis=0)
    assert made > 5 * expected and full.max() < 1.5


def test_with_one_added_to_each_count_the_overcast_day_may_have_no_tennis():
    no = 5 / 14 * 1 / 8 * 3 / 8 * 5 / 7 * 4 / 7
    yes = 9 / 14 * 5 / 12 * 3 / 12 * 4 / 11 * 4 / 11
    assert [no, yes] == pytest.approx([0.00683, 0.00885], abs=5e-6)
    model = CategoricalNB(smoothing=1).fit(DAYS, PLAYED)
    posteriors = model.predict_proba([["overcast", "hot", "high", "strong"]])[0]
    assert posteriors[0] == pytest.approx(no / (no + yes))


def test_with_a_strong_correlation_the_full_model_wins_even_on_six_points():
    truth = BayesClassifier([Gaussian([x, 0], [[1, 0.9], [0.9, 1]]) for x in (-1, 1)])
    test = truth.sample(2000, seed=0)
    sets = [training_set(truth, 6, seed) for seed in range(1, 201)]
    full, naive = ([kind().fit(*s).score(*test) for s in sets] for kind in (QDA, GaussianNB))
    assert np.mean(full) > np.mean(naive) + 0.02


def test_overfitting_alone_makes_the_full_model_overconfident_on_gaussians_that_overlap():
    tumours = load_dataset("wdbc")
    groups = [tumours.X[tumours.y == label] for label in np.unique(tumours.y)]
    shared = sum(len(rows) * np.cov(rows.T, ddof=0) for rows in groups) / 569
    classes = [Gaussian(rows.mean(axis=0), shared) for rows in groups]
    truth = BayesClassifier(classes, [len(rows) / 569 for rows in groups])

    def expected_and_made(n, seed):
        X, y = truth.sample(n, seed=seed)
        p = QDA().fit(X[::2], y[::2]).predict_proba(X[1::2])
        return 569 * np.mean([1 - p.max(axis=1), p.argmax(axis=1) != y[1::2]], axis=1)

    few = np.mean([expected_and_made(569, seed) for seed in range(100)], axis=0)
    assert few == pytest.approx([17, 47], rel=0.06)
    expected, made = expected_and_made(60_000, 0)
    assert made == pytest.approx(expected, rel=0.15)


def yes_or_no(chances, priors):
    classes = [Independent([Categorical([1 - p, p]) for p in row]) for row in chances]
    return BayesClassifier(classes, priors)


def test_the_cold_and_flu_worked_by_hand():
    problem = yes_or_no([[0.2, 0.4], [0.8, 0.6]], [0.75, 0.25])
    line, cough = problem.boundary(), problem.marginal([1])
    assert [*line.linear, line.constant] == pytest.approx(np.log([16, 2.25, 1 / 18]))
    assert [*line.linear, line.constant] == pytest.approx([2.77, 0.81, -2.89], abs=5e-3)
    assert problem.predict([[0, 0], [0, 1], [1, 0], [1, 1]]).tolist() == [0, 0, 0, 1]
    assert problem.predict_proba([[1, 1], [0, 1]])[:, 1] == pytest.approx([2 / 3, 1 / 9])
    assert cough.predict_proba([1])[0, 1] == pytest.approx(1 / 3)
    assert [problem.error(), cough.error()] == pytest.approx([0.06 + 0.25 - 0.12, 0.25])


def test_factors_of_different_kinds_multiply_and_a_missing_measurement_is_left_out():
    densities = stats.norm([37.5, 38.5], 0.5).pdf(38.5)
    products = densities * [0.75 * 0.4, 0.25 * 0.6]
    assert [*densities, *products] == pytest.approx([0.108, 0.798, 0.032, 0.120], abs=5e-4)
    classes = [
        Independent([Gaussian(mean, 0.25), Categorical([1 - p, p])])
        for mean, p in [(37.5, 0.4), (38.5, 0.6)]
    ]
    problem = BayesClassifier(classes, [0.75, 0.25])
    assert problem.predict_proba([[38.5, 1]])[0] == pytest.approx(products / products.sum())
    assert problem.marginal([1]).predict_proba([1])[0, 1] == pytest.approx(1 / 3)


@pytest.mark.parametrize("d", [2, 3, 4, 6])
def test_yes_or_no_features_give_a_linear_boundary_and_a_missing_one_is_summed_out(d):
    rng, X = np.random.default_rng(d), np.array(list(np.ndindex(*[2] * d)))
    for _ in range(20):
        chances, priors = rng.uniform(0.02, 0.98, (2, d)), rng.dirichlet([2, 2])
        joint = priors * np.where(X[:, None], chances, 1 - chances).prod(axis=2)
        problem = yes_or_no(chances, priors)
        line, rest = problem.boundary(), problem.marginal(list(range(1, d)))
        assert X @ line.linear + line.constant == pytest.approx(np.log(joint[:, 1] / joint[:, 0]))
        summed = joint.reshape(2, -1, 2).sum(axis=0)
        posteriors = summed / summed.sum(axis=1, keepdims=True)
        assert rest.predict_proba(X[: len(summed), 1:]) == pytest.approx(posteriors)
        assert rest.error() >= problem.error() - 1e-12, "removing a feature never helps"


@pytest.mark.parametrize(("unmeasured", "of_flu"), [((0.3, 0.3), 1 / 3), ((0.8, 0.1), 1 / 17)])
def test_the_marginal_needs_a_reason_for_the_gap_that_says_nothing_of_the_class(unmeasured, of_flu):
    classes = [
        Independent([Categorical([(1 - m) * (1 - f), (1 - m) * f, m]), Categorical([1 - c, c])])
        for m, f, c in zip(unmeasured, (0.2, 0.8), (0.4, 0.6), strict=True)
    ]
    problem = BayesClassifier(classes, [0.75, 0.25])
    assert problem.predict_proba([[2, 1]])[0, 1] == pytest.approx(of_flu)
    assert problem.marginal([1]).predict_proba([1])[0, 1] == pytest.approx(1 / 3)
