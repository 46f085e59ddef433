"""The general statements of chapter 6, tried on many samples and against other methods."""

import numpy as np
import pytest
from scipy import linalg, stats

from bayeslab import LDA, QDA, BayesClassifier, Gaussian, GaussianNB, labs, load_dataset
from bayeslab.chapters.ch06_lda_and_qda.labs.lda_or_qda import _truth
from bayeslab.theory.sampling import training_set

pytestmark = pytest.mark.slow
normal = stats.multivariate_normal


def random_cov(rng, d=2):
    root = rng.normal(size=(d, d))
    return root @ root.T + 0.2 * np.eye(d)


def plane(reach, step):
    u, v = np.meshgrid(*[np.arange(-reach, reach, step) + 0.04] * 2)
    return np.column_stack([u.ravel(), v.ravel()])


def true_errors(shapes, n, repeats=200):
    """Give those of LDA and QDA in per cent, by adding up the true densities on a grid."""
    truth, grid = _truth(shapes), plane(6, 0.2)
    first, second = (normal(g.mean, g.cov).pdf(grid) * 0.2**2 / 2 for g in truth.classes)
    sets = [training_set(truth, n, 100 + seed) for seed in range(repeats)]
    fits = [[kind().fit(X, y) for X, y in sets] for kind in (LDA, QDA)]
    return 100 * np.array(
        [[np.where(f.predict(grid), first, second).sum() for f in r] for r in fits]
    )


def held_out_errors(data, per_class, rules):
    """Give each rule's test errors in per cent, over 100 random training sets."""
    rng, found = np.random.default_rng(0), []
    for _ in range(100):
        train = np.zeros(len(data.y), bool)
        for label in np.unique(data.y):
            train[rng.choice(np.flatnonzero(data.y == label), per_class, replace=False)] = True
        fits = [rule.fit(data.X[train], data.y[train]) for rule in rules]
        found.append([np.mean(fit.predict(data.X[~train]) != data.y[~train]) for fit in fits])
    return 100 * np.transpose(found)


class TowardsPooled:
    """QDA for equally large classes, shrunk by 0.1 towards the pooled variances."""

    def fit(self, X, y):
        self.labels = np.unique(y)
        groups = [X[y == label] for label in self.labels]
        D = np.diag(np.mean([rows.var(axis=0) for rows in groups], axis=0))
        self.classes = [normal(g.mean(axis=0), 0.9 * np.cov(g.T, ddof=0) + 0.1 * D) for g in groups]
        return self

    def predict(self, X):
        return self.labels[np.argmax([each.logpdf(X) for each in self.classes], axis=0)]


def test_the_line_and_the_parabola_worked_by_hand():
    x, cov = plane(5, 1), [[2, 1], [1, 1]]
    line = normal([5, 2], cov).logpdf(x) - normal([2, 2], cov).logpdf(x)
    assert line == pytest.approx(x @ [3, -3] - 4.5)
    curve = normal([3, -2], [2, 2]).logpdf(x) - normal([3, 6], [0.5, 2]).logpdf(x)
    assert curve == pytest.approx(0.75 * (x[:, 0] - 3) ** 2 - 4 * x[:, 1] + 8 - np.log(2))
    assert np.log(19) == pytest.approx(2.94, abs=0.005)


def test_one_distance_fixes_the_error_in_any_number_of_features():
    rng = np.random.default_rng(0)
    for d in (2, 3, 6):
        means, cov = rng.normal(size=(2, d)), random_cov(rng, d)
        truth, step = BayesClassifier([Gaussian(m, cov) for m in means]), means[1] - means[0]
        X, y = truth.sample(50_000, seed=0)
        exact = stats.norm.cdf(-np.sqrt(step @ np.linalg.solve(cov, step)) / 2)
        assert np.mean(truth.predict(X) != y) == pytest.approx(exact, abs=0.007)


def test_the_sign_of_each_eigenvalue_says_which_class_wins_at_both_ends_of_its_axis():
    rng = np.random.default_rng(0)
    for _ in range(100):
        first, second = (normal(rng.normal(size=2), random_cov(rng)) for _ in range(2))
        values, axes = np.linalg.eigh((np.linalg.inv(first.cov) - np.linalg.inv(second.cov)) / 2)
        for far in (1e6 * axes.T, -1e6 * axes.T):
            assert (np.sign(second.logpdf(far) - first.logpdf(far)) == np.sign(values)).all()


def test_a_prior_can_remove_the_ellipse():
    x = plane(10, 0.05)
    lowest = (normal([3, 0], [4, 2]).logpdf(x) - normal([0, 0]).logpdf(x)).min()
    assert lowest < 0 < lowest + np.log(0.95 / 0.05)


def test_the_flippers_negative_weight_is_not_an_accident_of_the_sample():
    birds = load_dataset("penguins", ["flipper_length_mm", "bill_length_mm"])
    rows = np.flatnonzero(birds.y != "Gentoo")
    resamples = np.random.default_rng(0).choice(rows, (100, len(rows)))
    assert (
        np.mean([LDA().fit(birds.X[r], birds.y[r]).coef_.ravel()[0] < 0 for r in resamples]) > 0.9
    )


def test_whitening_solves_the_generalised_eigenproblem_and_no_direction_does_better():
    rng = np.random.default_rng(0)
    for _ in range(20):
        within, means = random_cov(rng, 5), rng.normal(size=(3, 5))
        between = np.cov(means.T, aweights=rng.uniform(1, 5, 3), ddof=0)
        variances, axes = np.linalg.eigh(within)
        whiten = axes / np.sqrt(variances)
        J, V = np.linalg.eigh(whiten.T @ between @ whiten)
        W, rivals = whiten @ V, rng.normal(size=(2000, 5))
        assert np.allclose(J, linalg.eigvalsh(between, within)) and np.allclose(J[:3], 0)
        assert np.allclose(between @ W, within @ W * J) and np.allclose(W.T @ within @ W, np.eye(5))
        assert ((rivals @ between * rivals).sum(1) / (rivals @ within * rivals).sum(1)).max() < J[
            -1
        ]


def test_with_two_features_lda_leads_only_a_little_and_not_for_long():
    lda, qda = true_errors("a little different", 12)
    assert [lda.mean(), qda.mean()] == pytest.approx([18, 19], abs=0.55)
    assert 0.5 < np.mean(lda < qda) < 0.6
    assert np.ptp(true_errors("a little different", 24).mean(axis=1)) < 0.2
    assert true_errors("very different", 16, 80).mean(axis=1).argmin() == 1
    assert true_errors("the same", 32, 80).mean(axis=1).argmin() == 0


def test_the_gap_in_fishers_direction_is_that_of_the_closed_form():
    w = np.linalg.solve([[1, 0.8], [0.8, 1]], [2, 0])
    assert 2 * w[0] / np.linalg.norm(w) == pytest.approx(1.56, abs=0.005)
    assert "1.56" in repr(labs.turn_the_line("Fisher's direction"))


def test_more_measurements_help_lda_and_harm_qda_until_it_is_shrunk_towards_either_target():
    rules = [LDA(), QDA(), QDA(shrinkage=0.1)]
    two = held_out_errors(load_dataset("wine", ["alcohol", "flavanoids"]), 15, rules)
    every = held_out_errors(load_dataset("wine"), 15, [*rules, TowardsPooled()])
    assert two.mean(axis=1) == pytest.approx([10.5, 9.3, 8.4], abs=0.05)
    assert every.mean(axis=1) == pytest.approx([4.5, 23.8, 5.5, 5.6], abs=0.05)


def test_lda_wins_on_most_samples_of_penguins():
    birds = load_dataset("penguins", ["flipper_length_mm", "bill_length_mm"])
    lda, qda = held_out_errors(birds, 15, [LDA(), QDA()])
    assert np.mean(lda < qda) == pytest.approx(0.75, abs=0.06)


def test_the_order_of_the_three_models_on_forty_tumours_is_typical():
    lda, qda, shrunk = held_out_errors(load_dataset("wdbc"), 40, [LDA(), QDA(), QDA(shrinkage=0.1)])
    assert np.mean((shrunk < lda) & (lda < qda)) > 0.9
    assert np.mean([lda, qda, shrunk], axis=1) * 489 / 100 == pytest.approx([40, 90, 23], rel=0.06)


def test_the_target_is_too_wide_but_is_never_zero_and_follows_the_units():
    wine = load_dataset("wine")
    X, y = wine.X, wine.y
    pooled = sum(np.mean(y == k) * X[y == k].var(axis=0) for k in (1, 2, 3))
    assert (X.var(axis=0) / pooled).max() == pytest.approx(3.7, abs=0.05)
    assert (X.var(axis=0) > pooled).all()

    def posteriors(X, kind=QDA, s=0.1):
        return kind(shrinkage=s).fit(X, y).predict_proba(X)

    assert np.isfinite(posteriors(np.column_stack([X, y == 1]))).all()
    assert np.allclose(posteriors(np.column_stack([X, np.ones(len(y))])), posteriors(X))
    assert np.allclose(posteriors(X * np.geomspace(1e-3, 1e3, 13)), posteriors(X))
    for kind in (LDA, GaussianNB):
        assert np.allclose(posteriors(X, kind, 1), posteriors(X, QDA, 1))


def mean_errors(classes, n, rules, repeats=60):
    """Give each rule's mean error in per cent on new points, over training sets of n points."""
    truth = BayesClassifier(classes)
    test = truth.sample(4000, seed=0)
    sets = [training_set(truth, n, 1 + seed) for seed in range(repeats)]
    return [100 * np.mean([1 - rule.fit(*s).score(*test) for s in sets]) for rule in rules]


def test_at_the_same_distance_more_features_harm_a_fitted_line():
    two, thirty = (
        mean_errors([Gaussian(x * np.eye(d)[0], np.eye(d)) for x in (0, 3)], 40, [LDA()], 20)[0]
        for d in (2, 30)
    )
    assert two == pytest.approx(100 * stats.norm.cdf(-1.5), abs=1.5)
    assert thirty > 2 * two


def test_fishers_projections_are_uncorrelated_when_pooled_but_not_in_each_class():
    wine = load_dataset("wine")
    Z = LDA().fit(wine.X, wine.y).transform(wine.X)
    groups = [Z[wine.y == label] for label in np.unique(wine.y)]
    assert sum(len(g) * np.cov(g.T, ddof=0)[0, 1] for g in groups) == pytest.approx(0, abs=1e-8)
    assert max(abs(np.corrcoef(g.T)[0, 1]) for g in groups) > 0.5


def test_qda_can_use_a_direction_in_which_the_means_agree_and_then_wins_with_few_points():
    classes = [Gaussian([0, 0], np.eye(2)), Gaussian([1, 0], np.diag([1, 100]))]
    lda, qda = mean_errors(classes, 16, [LDA(), QDA()])
    assert qda < 100 * stats.norm.cdf(-0.5) - 10 < lda


def test_one_distant_class_makes_a_small_shrinkage_harmful():
    assert 1 + np.var([0, 3, 30]) == pytest.approx(180, abs=5)
    classes = [Gaussian(mean, np.eye(2)) for mean in ([0, 0], [3, 1], [30, 0])]
    errors = mean_errors(classes, 45, [QDA(), QDA(shrinkage=0.1)])
    assert errors == pytest.approx([4, 16], abs=0.8)


def test_completing_the_square_gives_the_circle_on_which_the_densities_are_equal():
    narrow, wide = normal([1, 2], 1), normal([3, 3], 2)
    squared = 10 + 4 * np.log(2)
    assert squared == pytest.approx(12.77, abs=5e-3)
    assert [np.sqrt(squared), -2 - np.log(2)] == pytest.approx([3.574, -2.693], abs=5e-4)
    X = plane(6, 0.5)
    log_odds = wide.logpdf(X) - narrow.logpdf(X)
    assert log_odds == pytest.approx((X**2).sum(axis=1) / 4 + X @ [0.5, -0.5] - 2 - np.log(2))
    assert 4 * log_odds == pytest.approx(((X - [-1, 1]) ** 2).sum(axis=1) - squared)
