"""The general statements of chapter 18, tried on many samples and against exact methods."""

from itertools import islice

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from bayeslab import (
    LDA,
    QDA,
    BayesClassifier,
    Gaussian,
    LogisticRegression,
    kernels,
    labs,
    load_dataset,
)
from bayeslab.chapters.ch13_curved_boundaries.labs import too_flexible
from bayeslab.chapters.ch18_hidden_structure import exercises, groups, runs
from bayeslab.chapters.ch18_hidden_structure.figures import ARCHES
from bayeslab.numerics.errors import NoExactMethod

pytestmark = pytest.mark.slow
FIVE = np.array([[0.0], [1], [2], [5], [7]])
OPENING = np.array([[-1.0, 3], [0, 0], [1, -3]])


def after(iterations, states):
    return list(islice(states, 2 * iterations + 1))[-1]


def some_points(X, rng):
    return X[rng.choice(len(X), 3, replace=False)]


def grid_of_the_arches():
    side = np.arange(-4, 4, 0.05) + 0.025
    cells = np.array([(a, b) for a in side for b in side])
    masses = np.exp(ARCHES.discriminants(cells)) * 0.05**2
    cells, masses = (each[masses.sum(axis=1) > 1e-8] for each in (cells, masses))
    assert masses.min(axis=1).sum() == pytest.approx(ARCHES.error(), abs=1e-4)
    return cells, masses


def test_the_five_points_by_hand():
    joint = 0.5 * stats.norm.pdf(FIVE, [0, 3])
    assert joint[:3].T.round(4).tolist() == [[0.1995, 0.1210, 0.0270], [0.0022, 0.0270, 0.1210]]
    assert joint[3:].ravel() == pytest.approx([7e-7, 0.027, 5e-12, 7e-5], rel=0.1)
    assert joint.sum(axis=1)[:2].round(4).tolist() == [0.2017, 0.1480]
    start, guessed, fitted = islice(runs.em(FIVE, np.array([[0.0], [3]])), 3)
    assert round(start.score, 2) == -18.65
    assert guessed.responsibilities[:, 0].round(3).tolist() == [0.989, 0.818, 0.182, 0, 0]
    assert round(guessed.responsibilities[:, 0].sum(), 3) == 1.989
    assert np.abs(FIVE[:3, 0] - fitted.means[0]).round(2).tolist() == [0.59, 0.41, 1.41]
    found = np.concatenate([each.ravel() for each in fitted[:3]])
    assert found.round(2).tolist() == [0.40, 0.60, 0.59, 4.59, 0.42, 4.66]
    assert after(1, runs.k_means(FIVE, start.means)).means.ravel().round(2).tolist() == [0.5, 4.67]
    assert after(2, runs.k_means(FIVE, start.means)).score == 4
    assert np.log([5, 9]) == pytest.approx([1.61, 2.20], abs=0.005)
    assert np.log(9) / 2 == pytest.approx(1.10, abs=0.005)


def test_the_penguins_two_components_maximise_the_likelihood():
    birds = load_dataset("penguins", ["flipper_length_mm"])

    def cost(p):
        return -np.log(stats.norm.pdf(birds.X, p[1:3], p[3:]) @ [p[0], 1 - p[0]]).sum()

    limits = [(0.1, 0.9), (170, 230), (170, 230), (2, 20), (2, 20)]
    best = optimize.minimize(cost, [0.5, 180, 220, 10, 10], bounds=limits, tol=1e-12).x
    assert best[1:3].round(1).tolist() == [190.9, 216.0]
    assert round(best[0], 2) == 0.60
    assert round(birds.X[birds.y == "Gentoo"].mean(), 1) == 217.2
    hasty = GaussianMixture(2, random_state=0).fit(birds.X)
    assert np.abs(np.sort(hasty.means_[:, 0]) - best[1:3]).max() > 0.05, "the default stops early"


@pytest.mark.parametrize("data", groups.TRUTHS)
def test_from_any_start_em_never_falls_and_k_means_never_rises(data):
    X, rng = groups.points(data), np.random.default_rng(0)
    for starts in rng.uniform([-5.5, -4], [5.5, 4], (30, 3, 2)):
        for floor in (0, 0.05):
            *states, last = islice(runs.em(X, starts, floor), 61)
            assert np.diff([each.score for each in states]).min() > -1e-9
            if last.collapsed is not None:
                own = np.sort(last.responsibilities[:, last.collapsed])
                assert floor == 0 and own[-2:].sum() > 0.99 * own.sum(), "on one or two points"
        assert np.diff([each.score for each in islice(runs.k_means(X, starts), 31)]).max() < 1e-9


def test_the_bound_touches_lies_below_and_is_highest_at_the_m_step():
    rng = np.random.default_rng(0)

    def joint(weights, means, covs):
        return weights * stats.norm.pdf(FIVE, means.ravel(), np.sqrt(covs.ravel()))

    def guess():
        return rng.dirichlet([2, 2]), rng.uniform(0, 7, (2, 1)), rng.uniform(1, 5, (2, 1, 1))

    for _ in range(20):
        gamma, before = kernels.e_step(FIVE, *(old := guess()))
        new = kernels.m_step(FIVE, gamma)
        others = [old, new, *(guess() for _ in range(10))]
        bounds = np.array([(gamma * np.log(joint(*each) / gamma)).sum() for each in others])
        assert bounds[0] == pytest.approx(before)
        assert bounds.argmax() == 1
        assert (bounds <= [kernels.e_step(FIVE, *each)[1] + 1e-9 for each in others]).all()


def test_the_poor_fit_is_a_local_maximum_and_not_a_slow_climb():
    X = groups.points(groups.COMPACT)
    end = after(1500, runs.em(X, np.array([[-3.0, -2], [-3, 0], [2, 0]])))
    assert round(end.score, 1) == -560.4
    assert end.responsibilities[X[:, 0] > 1, :2].max() < 0.001

    def moved(p):
        weights = end.weights + np.r_[p[:2], -p[:2].sum()] / 10
        covs = end.covs + p[8:].reshape(3, 3)[:, [[0, 1], [1, 2]]]
        return kernels.e_step(X, weights, end.means + p[2:8].reshape(3, 2), covs)[1]

    steps = 1e-3 * np.eye(17)
    curvature = [
        [moved(a + b) - moved(a - b) - moved(b - a) + moved(-a - b) for a in steps] for b in steps
    ]
    assert np.linalg.eigvalsh(curvature).max() < 0


def test_nine_random_starts_in_ten_succeed_and_fewer_on_long_groups():
    rng, shares = np.random.default_rng(0), []
    for data, best, count in [(groups.COMPACT, -527.7, 100), (groups.LONG, -551.4, 40)]:
        X = groups.points(data)
        ends = np.array([after(60, runs.em(X, some_points(X, rng))).score for _ in range(count)])
        assert round(np.nanmax(ends), 1) == best
        shares.append(np.mean(ends > best - 0.5))
    assert shares[0] == pytest.approx(0.9, abs=0.04)
    assert shares[1] < 0.75


def test_the_labs_sample_is_typical_and_the_best_start_has_a_low_error():
    rng, errors = np.random.default_rng(0), []
    for seed in range(20):
        X = groups.points(groups.COMPACT, seed)
        ends = [after(25, runs.em(X, some_points(X, rng), 0.05)) for _ in range(5)]
        errors.append(groups.true_error(max(ends, key=lambda end: end.score), groups.COMPACT))
    assert np.median(errors) == pytest.approx(0.011, abs=0.002)
    assert max(errors) < 0.03


def test_a_collapse_has_no_limit_and_a_floor_does_not_replace_a_good_start():
    X = groups.points(groups.STRAY)
    end = after(30, runs.em(X, np.array([groups.STRAY_POINT, (-3, 0), (2, 0)]), 0.05))
    assert round(end.score, 1) == -567.1
    assert round(after(30, runs.em(X, OPENING, 0.05)).score, 1) == -540.7
    means = np.vstack([groups.STRAY_POINT, end.means[1:]])
    heights = [
        kernels.e_step(X, end.weights, means, np.array([v * np.eye(2), *end.covs[1:]]))[1]
        for v in (1e-10, 1e-20, 1e-30)
    ]
    assert np.diff(heights) == pytest.approx(np.log(1e10))
    assert heights[-1] > -540.7


def test_adding_to_the_diagonal_can_lower_the_log_likelihood():
    X = groups.points(groups.COMPACT)
    best = after(100, runs.em(X, OPENING))
    weights, means, covs = kernels.m_step(X, best.responsibilities)
    assert -0.1 < kernels.e_step(X, weights, means, covs + 0.01 * np.eye(2))[1] - best.score < 0


def test_k_means_is_the_limit_of_em():
    X = groups.points(groups.LONG)
    gamma = kernels.e_step(X, np.ones(3) / 3, OPENING, np.array([1e-5 * np.eye(2)] * 3))[0]
    assert kernels.m_step(X, gamma)[1] == pytest.approx(after(1, runs.k_means(X, OPENING)).means)
    for variance, share in [(1, 0.18), (0.1, 0.0000003)]:
        both = stats.norm.pdf(1, [0, 3], variance**0.5)
        assert both[1] / both.sum() == pytest.approx(share, rel=0.03)


def test_k_means_fails_on_long_groups_because_of_what_it_minimises():
    rng, errors = np.random.default_rng(0), {groups.LONG: [], groups.COMPACT: []}
    for data, found in errors.items():
        for seed in range(20):
            X, y = groups.TRUTHS[data].sample(150, seed)
            ends = [after(15, runs.k_means(X, some_points(X, rng))) for _ in range(10)]
            best = min(ends, key=lambda end: end.score)
            found.append(groups.true_error(best, data))
            of_the_truth = sum(X[y == k].var(axis=0).sum() * (y == k).sum() for k in range(3))
            assert data == groups.COMPACT or best.score < 0.8 * of_the_truth
    assert min(errors[groups.LONG]) > 0.35
    assert np.mean(errors[groups.COMPACT]) < 0.016
    assert labs.em_steps("k-means", method="EM", step=60).numbers["true error"] == "1.2\u00a0%"


@pytest.mark.parametrize(
    ("n", "samples", "printed"),
    [(80, 50, [20.7, 11.1, 10.8, 12.7]), (800, 10, [20.3, 9.6, 8.9, 9.0])],
)
def test_the_table_of_a_mixture_for_each_class(n, samples, printed):
    cells, masses = grid_of_the_arches()
    errors, training = np.zeros((2, samples, 4))
    for i, j in np.ndindex(errors.shape):
        X, y = ARCHES.sample(n, i + 1)
        settings = {"n_components": (1, 2, 3, 8)[j], "reg_covar": 0.01, "random_state": 0}
        fits = [GaussianMixture(**settings).fit(X[y == k]) for k in (0, 1)]
        g = [fit.score_samples(cells) + np.log(np.mean(y == k)) for k, fit in enumerate(fits)]
        errors[i, j], training[i, j] = np.where(g[1] > g[0], *masses.T).sum(), fits[0].lower_bound_
    assert 100 * errors.mean(axis=0) == pytest.approx(printed, abs=0.06)
    assert (np.diff(training.mean(axis=0)) > 0).all(), "the training points prefer the largest K"
    assert errors[1, 2] == pytest.approx(np.median(errors[:, 2]), abs=0.002), "seed 2 is typical"


def test_the_cubic_of_chapter_13_had_the_same_samples_and_an_error_of_12_4():
    assert np.array_equal(too_flexible.TRUTH.sample(80, 7)[0], ARCHES.sample(80, 7)[0])
    (cells, masses), errors = grid_of_the_arches(), []
    linear = LogisticRegression(0.0001, penalize_intercept=True)
    cubic = make_pipeline(PolynomialFeatures(3, include_bias=False), StandardScaler(), linear)
    for seed in range(1, 51):
        decided = cubic.fit(*ARCHES.sample(80, seed)).predict(cells)
        errors.append(np.where(decided == 1, *masses.T).sum())
    assert 100 * np.mean(errors) == pytest.approx(12.4, abs=0.06)


def test_no_direction_keeps_more_variance_or_rebuilds_better_than_the_first_component():
    rng = np.random.default_rng(0)
    for X in rng.normal(size=(20, 30, 3)) @ rng.normal(size=(20, 3, 3)):
        D, V = X - X.mean(axis=0), np.vstack([PCA(1).fit(X).components_, rng.normal(size=(99, 3))])
        V /= np.linalg.norm(V, axis=1, keepdims=True)
        kept = (D @ V.T).var(axis=0)
        lost = [((D - np.outer(D @ v, v)) ** 2).sum(axis=1).mean() for v in V]
        assert kept + lost == pytest.approx(X.var(axis=0).sum())
        assert kept.argmax() == np.argmin(lost) == 0


def test_the_digits_variance_and_the_errors_of_qda():
    X, y = load_digits(return_X_y=True)
    kept, counts = PCA().fit(X).explained_variance_ratio_.cumsum(), np.array([2, 5, 10, 21, 40])
    assert kept[19] < 0.9 < kept[20]
    assert (100 * kept[counts - 1]).round(1).tolist() == [28.5, 54.5, 73.8, 90.3, 98.8]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    wrong = [cross_val_predict(make_pipeline(PCA(m), QDA()), X, y, cv=folds) != y for m in counts]
    assert [float(f"{100 * each.mean():.2g}") for each in wrong] == [35, 9.2, 3.5, 1.6, 2.1]
    inked = X[:, X.max(axis=0) > 0]  # removing the pixels that are always blank does not help
    assert (inked[y == 0].max(axis=0) == 0).any()
    for pixels in (X, inked):
        with pytest.raises(ValueError, match="singular"):
            QDA().fit(pixels, y)


def test_the_units_choose_the_penguins_first_component():
    names = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
    X = load_dataset("penguins", names).X
    grams, kilograms = PCA(1).fit(X), PCA(1).fit(X / [1, 1, 1, 1000])
    assert 100 * grams.explained_variance_ratio_[0] > 99.9
    assert abs(grams.components_[0, 3]) > 0.999
    assert abs(kilograms.components_[0, 2]) > 0.95
    assert set(load_dataset("penguins", label="sex").y) == {"female", "male"}


def test_the_tumours_first_component_is_their_area():
    tumours = load_dataset("wdbc")
    X, y, pca = tumours.X, tumours.y, PCA(1).fit(tumours.X)
    assert round(pca.explained_variance_ratio_[0], 2) == 0.98
    areas = [list(tumours.features).index(name) for name in ("worst_area", "mean_area")]
    assert (pca.components_[0, areas] ** 2).sum() > 0.99
    assert (X.max(axis=0) < 1).sum() >= 15
    models = [make_pipeline(StandardScaler(), PCA(m), LDA()) for m in (1, 5, 30)]
    assert [(cross_val_predict(each, X, y, cv=5) != y).sum() for each in models] == [53, 30, 23]


@pytest.mark.parametrize("data", [groups.COMPACT, groups.LONG])
def test_the_labs_grid_gives_the_true_error_of_unfinished_fits_too(data):
    X, rng, truth = groups.points(data), np.random.default_rng(0), groups.TRUTHS[data]
    normal = stats.norm.ppf(stats.qmc.Sobol(2, seed=0).random(2**15))
    new = np.vstack([each.mean + normal @ each.root.T for each in truth.classes])
    for iterations in (0, 0, 0, 1, 2, 5, 10, 20, 30):
        state = after(iterations, runs.em(X, some_points(X, rng)))
        decided = kernels.e_step(new, *state[:3])[0].argmax(axis=1).reshape(3, -1)
        table = np.array([np.bincount(each, minlength=3) for each in decided]) / len(new)
        error = 1 - table[optimize.linear_sum_assignment(table, maximize=True)].sum()
        within = 0.0005 if error < 0.05 else 0.003  # the lab shows one decimal, or none
        assert groups.true_error(state, data) == pytest.approx(error, abs=within)


def test_on_other_samples_about_eight_starts_in_ten_succeed():
    rng, good = np.random.default_rng(0), []
    for seed in range(100, 200):
        X = groups.points(groups.COMPACT, seed)
        end = after(40, runs.em(X, some_points(X, rng)))
        good.append(end.collapsed is None and groups.true_error(end, groups.COMPACT) < 0.04)
    assert np.mean(good) == pytest.approx(0.8, abs=0.06)


def test_components_that_start_equal_stay_equal():
    end = after(100, runs.em(groups.points(groups.COMPACT), OPENING[[0, 0, 2]]))
    assert end.means[0] == pytest.approx(end.means[1])


def test_k_means_splits_a_large_round_group_and_misses_a_small_one():
    for rare, low, high in [(0.5, 0, 0.04), (0.03, 0.25, 0.5)]:
        truth = BayesClassifier([Gaussian([x, 0], np.eye(2)) for x in (0, 4)], [1 - rare, rare])
        X, y = truth.sample(3000, 0)
        wrong = np.mean(KMeans(2, n_init=10, random_state=0).fit_predict(X) != y)
        assert low < min(wrong, 1 - wrong) <= high


def test_ten_starts_from_k_means_often_miss_the_long_groups():
    def missed(seed, **settings):
        X = groups.points(groups.LONG, seed)
        fit = GaussianMixture(3, n_init=10, random_state=0, **settings).fit(X)
        state = runs.State(fit.weights_, fit.means_, fit.covariances_, None, 0)
        return groups.true_error(state, groups.LONG) > 0.05

    seeds = range(10)  # half of the samples in the text, to save time
    assert sum(map(missed, seeds)) >= 3
    assert sum(missed(seed, init_params="random_from_data", tol=1e-5) for seed in seeds) <= 1


def test_far_apart_the_means_win_without_causing_most_of_the_variance():
    assert labs.variance_or_separation("Far apart").numbers["variances of x₁, x₂"] == "4.00, 4.25"
    oblique = labs.variance_or_separation(mean_x=4, mean_y=2.5)
    (_, pca), (_, fisher) = oblique._frame.readout.table.cells
    assert pca != fisher, "distance alone does not make the directions agree"


def test_the_projects_bayes_error_may_need_a_simulation():
    truth = BayesClassifier([Gaussian(np.eye(4)[k], (k + 1) * np.eye(4)) for k in range(3)])
    with pytest.raises(NoExactMethod):
        truth.error()
    X, y = truth.sample(20_000, 1)
    assert truth.simulate().error == pytest.approx(np.mean(truth.predict(X) != y), abs=0.01)


def test_eight_iterations_are_enough_for_the_build_lab():
    exercise = exercises.EXERCISES["18.build"]
    truth, fitted = exercise.showing.problem, exercise.showing.classifier
    new = truth.sample(5000, 0)[0]

    def longer(X, starts, iterations, extra):
        assert iterations == 8
        return exercise.right(X, starts, 50, extra)

    for seed in range(1, 11):
        sample = truth.sample(100, seed)
        short, long = (fitted(fit, truth, *sample).predict(new) for fit in (exercise.right, longer))
        assert np.mean(short != long) < 0.005
