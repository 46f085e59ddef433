"""The general statements of chapter 12, tried on many samples and against closed forms."""

from itertools import product

import numpy as np
import pytest
from scipy import integrate
from scipy.special import expit, logit
from scipy.stats import binom, norm
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from bayeslab import BayesClassifier, Gaussian

pytestmark = pytest.mark.slow
CUTS = np.arange(1, 100) / 100


def fit(X, y, weights=1.0, alpha=0.0):
    """Fit a weighted logistic regression by Newton's method. The intercept comes first."""
    X = np.c_[np.ones(len(y)), X]
    w, penalty = np.zeros(X.shape[1]), alpha * np.diag(np.arange(X.shape[1]) > 0)
    for _ in range(12):
        p = expit(X @ w)
        hessian = (X.T * (weights * p * (1 - p))) @ X + penalty
        w -= np.linalg.solve(hessian, X.T @ (weights * (p - y)) + penalty @ w)
    return w


def payments(rng, n=2000):
    y = rng.binomial(1, 0.05, n)
    return rng.normal(2 * y), y


def balanced_above(x):
    return (norm.cdf(x) + norm.sf(x, 2)) / 2


def balancing(y):
    return np.where(y == 1, (1 - y.mean()) / y.mean(), 1)


def test_the_counts_worked_by_hand():
    y, flagged = (np.repeat(each, [810, 90, 40, 60]) for each in ([0, 0, 1, 1], [0, 1, 0, 1]))
    names = "accuracy", "recall", "precision", "balanced_accuracy", "f1"
    found = [getattr(metrics, f"{name}_score")(y, flagged) for name in names]
    assert found == pytest.approx([0.87, 0.6, 0.4, 0.75, 0.48])
    assert metrics.f1_score(y, np.ones(1000)) == pytest.approx(0.18, abs=5e-3)
    y, q = [1, 1] + [0] * 8, np.array([25, 60, 2, 3, 5, 8, 12, 15, 30, 40]) / 100
    found = [metrics.balanced_accuracy_score(y, q > t) for t in (0.5, 0.2, 0.1)]
    assert found == [0.75, 0.875, 0.75]
    assert metrics.roc_auc_score([1, 1, 0, 1, 0, 0], [9, 8, 6, 5, 3, 1]) == pytest.approx(8 / 9)
    assert [-np.log(0.2), np.log(1 / 19)] == pytest.approx([1.61, -2.94], abs=5e-3)


def test_average_precision_falls_with_the_prevalence():
    six = metrics.average_precision_score([1, 1, 0, 1, 0, 0], [9, 8, 6, 5, 3, 1])
    assert six == pytest.approx(0.92, abs=5e-3)

    def area(t, p):
        return norm.pdf(t, 1) * p * norm.sf(t, 1) / (p * norm.sf(t, 1) + (1 - p) * norm.sf(t))

    areas = [integrate.quad(area, -8, 9, (p,))[0] for p in (0.5, 0.1, 0.01)]
    assert areas == pytest.approx([0.75, 0.29, 0.04], abs=5e-3)


def test_a_high_threshold_has_low_precision_if_the_negatives_have_the_longer_tail():
    assert norm.sf(6, 1, 1) / (norm.sf(6, 1, 1) + norm.sf(6, 0, 2)) < 0.001


def test_the_highest_likelihood_ratios_detect_most_within_any_limit():
    rng = np.random.default_rng(0)
    rules = np.array(list(product([0, 1], repeat=6)))
    for sound, worn in rng.dirichlet(np.ones(6), (100, 2)):
        for c in worn / sound:
            flag = worn / sound >= c
            within = rules @ sound <= sound[flag].sum() + 1e-12
            assert (rules @ worn)[within].max() == pytest.approx(worn[flag].sum())


def test_positives_of_larger_variance_are_best_flagged_in_both_tails():
    rule = BayesClassifier([Gaussian(0, 1), Gaussian(1, 4)]).neyman_pearson(0.25)
    assert len(rule.thresholds()) == 2
    assert rule.confusion()[1, 1] > norm.sf(norm.ppf(0.75), 1, 2) + 0.03


def test_five_copies_have_a_worse_log_loss_than_one_half():
    loss = integrate.quad(lambda x: np.logaddexp(0, -5 * (x - 0.5)) * norm.pdf(x, 1), -9, 9)[0]
    assert loss > 1.5 * np.log(2)


@pytest.mark.parametrize(("prevalence", "sd"), [(0.05, 1), (0.3, 2), (0.8, 0.5)])
def test_the_prevalence_is_the_best_threshold_for_balanced_accuracy(prevalence, sd):
    x = np.linspace(-12, 14, 5001)
    negative, positive = norm.pdf(x), norm.pdf(x, 2, sd)
    q = prevalence * positive / (prevalence * positive + (1 - prevalence) * negative)
    assert CUTS[((q > CUTS[:, None]) @ (positive - negative)).argmax()] == prevalence


def test_a_tuned_threshold_beats_one_half_and_is_slightly_worse_than_theory():
    rng, found, fold = np.random.default_rng(0), [], np.arange(2000) % 5
    for _ in range(100):
        (x, y), q = payments(rng), np.empty(2000)
        for k in range(5):
            w0, w1 = fit(x[fold != k], y[fold != k])
            q[fold == k] = expit(w0 + w1 * x[fold == k])
        flagged = q[:, None] > CUTS
        tuned = CUTS[(flagged[y == 1].mean(0) - flagged[y == 0].mean(0)).argmax()]
        w0, w1 = fit(x, y)
        found.append([tuned, *balanced_above((logit([0.5, tuned, y.mean()]) - w0) / w1)])
    tuned, default, searched, theory = np.transpose(found)
    assert np.mean((tuned >= 0.03) & (tuned <= 0.09)) > 0.85
    assert [default.mean(), searched.mean()] == pytest.approx([0.65, 0.84], abs=0.01)
    assert 0 < theory.mean() - searched.mean() < 0.01


def test_class_weights_are_oversampling():
    x, y = payments(np.random.default_rng(0))
    times = np.where(y == 1, 19, 1)
    assert fit(x, y, times) == pytest.approx(fit(np.repeat(x, times), np.repeat(y, times)))


@pytest.mark.parametrize(("prevalence", "correlation"), [(0.05, 0), (0.1, 0.7), (0.2, -0.3)])
def test_rebalancing_a_right_model_moves_its_intercept_and_gains_no_auc(prevalence, correlation):
    rng, gap, found = np.random.default_rng(0), np.array([1.5, 0.5, 0]), []
    cov, offset = correlation + (1 - correlation) * np.eye(3), np.array([1, -1, 0.5])
    for _ in range(40):
        y = rng.binomial(1, prevalence, 2000)
        X = rng.multivariate_normal(offset, cov, 2000) + np.outer(y, gap)
        plain, weighted = fit(X, y), fit(X, y, balancing(y))
        aucs = [norm.cdf(w @ gap / np.sqrt(2 * w @ cov @ w)) for w in (plain[1:], weighted[1:])]
        weighted[0] += logit(y.mean())
        found.append([aucs[1] - aucs[0], *weighted])
    slopes = np.linalg.solve(cov, gap)
    gain, *corrected = np.mean(found, axis=0)
    assert -0.002 < gain < 0.0002
    true = [logit(prevalence) - slopes @ (offset + gap / 2), *slopes]
    assert corrected == pytest.approx(true, rel=0.05, abs=0.08)


def test_weights_turn_the_boundary_of_a_model_of_the_wrong_form():
    rng = np.random.default_rng(0)
    y = rng.binomial(1, 0.05, 20_000)
    X = rng.normal(y[:, None], np.where(y[:, None], [3, 0.3], 1))
    plain, weighted = (np.arctan2(*fit(X, y, v)[1:]) for v in (1, balancing(y)))
    assert np.degrees(abs(plain - weighted)) > 10


def test_oversampling_before_the_split_finds_frauds_in_pure_noise():
    X, y = np.random.default_rng(0).normal(size=(400, 3)), np.arange(400) % 20 == 0
    rows = np.random.default_rng(1).permutation(np.repeat(np.arange(400), np.where(y, 19, 1)))
    flagged = cross_val_predict(KNeighborsClassifier(1), X[rows], y[rows])
    assert metrics.balanced_accuracy_score(y[rows], flagged) > 0.95


def test_a_small_grid_search_chooses_well_and_its_score_is_a_little_too_good():
    cov, mean = (np.eye(20) + 1) / 2, 1.5 * np.eye(20)[0]
    rng, alphas, found = np.random.default_rng(0), [0.01, 0.1, 1, 10, 100, 1000], []
    for _ in range(120):
        y = rng.binomial(1, 0.5, 100)
        X = rng.multivariate_normal(np.zeros(20), cov, 100) + np.outer(y, mean)
        folds, mistakes, true = list(StratifiedKFold(5).split(X, y)), np.zeros(6), np.zeros(6)
        for i, alpha in enumerate(alphas):
            for train, test in folds:
                w = fit(X[train], y[train], alpha=alpha)
                mistakes[i] += np.sum((w[0] + X[test] @ w[1:] > 0) != y[test])
            w = fit(X, y, alpha=alpha)
            z = np.array([w[0], -w[0] - w[1:] @ mean]) / np.sqrt(w[1:] @ cov @ w[1:])
            true[i] = norm.cdf(z).mean()
        found.append(true[mistakes.argmin()] - [true.min(), mistakes.min() / 100])
    regret, optimism = np.transpose(found)
    assert np.mean(regret < 0.02) == pytest.approx(0.8, abs=0.08)
    assert 0.008 < optimism.mean() < 0.025
    assert optimism.std() == pytest.approx(0.05, abs=0.012)


def test_the_mean_of_the_fewest_mistakes_is_a_sum_of_tails():
    assert np.mean([min(a + b, c + d) for a, b, c, d in product([0, 1], repeat=4)]) == 10 / 16
    fewest = np.random.default_rng(0).binomial(50, 0.5, (2000, 100)).min(axis=1)
    tails = binom.sf(np.arange(50), 50, 0.5) ** 100
    assert fewest.mean() == pytest.approx(tails.sum(), abs=0.1)


def test_the_third_highest_of_25_negatives_gives_3_false_alarms_in_26():
    rates = norm.sf(np.sort(np.random.default_rng(0).normal(size=(20_000, 25)))[:, -3])
    assert rates.mean() == pytest.approx(3 / 26, abs=0.002)
    assert np.quantile(rates, [0.01, 0.99]) == pytest.approx([0.02, 0.3], abs=0.01)


def test_five_copies_have_about_the_brier_score_of_one_half():
    brier = integrate.quad(lambda x: expit(-5 * (x - 0.5)) ** 2 * norm.pdf(x, 1), -9, 9)[0]
    assert 0.25 < brier < 0.255


def test_ten_positives_give_too_high_an_average_precision():
    y = np.arange(1000) < 10
    ranked = y[np.argsort(-np.random.default_rng(0).normal(y, size=(1000, 1000)))]
    precisions = ranked.cumsum(axis=1) / np.arange(1, 1001)
    assert precisions[ranked].mean() == pytest.approx(0.08, abs=0.008)


def test_rare_positives_have_a_low_recall_only_if_the_classes_overlap():
    gaps = np.array([2, 5])
    recalls = norm.sf(gaps / 2 + np.log(19) / gaps, gaps)  # where the posterior is ½
    assert recalls == pytest.approx([0.32, 0.97], abs=5e-3)


def test_with_few_frauds_for_each_weight_rebalancing_lowers_the_auc_and_is_not_undone():
    rng, gap, y = np.random.default_rng(0), np.full(20, 2 / np.sqrt(20)), np.arange(400) < 20
    found = []
    for _ in range(30):
        X = rng.normal(np.outer(y, gap))
        slopes = np.array([fit(X, y, v, alpha=1)[1:] for v in (1, balancing(y))])
        lengths = np.linalg.norm(slopes, axis=1)
        found.append([*norm.cdf(slopes @ gap / lengths / np.sqrt(2)), lengths[1] / lengths[0]])
    plain, weighted, growth = np.mean(found, axis=0)
    assert 0.003 < plain - weighted < 0.03
    assert growth > 1.4


def test_even_the_highest_of_25_negatives_does_not_guarantee_the_limit():
    rates = norm.sf(np.random.default_rng(0).normal(size=(20_000, 25)).max(axis=1))
    assert np.mean(rates > 0.1) == pytest.approx(0.9**25, abs=0.005)


@pytest.mark.parametrize(
    ("positives", "negatives", "quoted"), [(50, 50, 0.048), (10, 990, 0.075), (500, 500, 0.015)]
)
def test_the_standard_deviation_of_the_auc_follows_the_rarer_class(positives, negatives, quoted):
    auc = norm.cdf(2**-0.5)
    # The chance that two positives both outscore one negative. By symmetry, also the reverse.
    both = integrate.quad(lambda x: norm.pdf(x) * norm.sf(x - 1) ** 2, -9, 9)[0]
    variance = auc * (1 - auc) + (positives + negatives - 2) * (both - auc**2)
    assert np.sqrt(variance / positives / negatives) == pytest.approx(quoted, abs=0.0005)
