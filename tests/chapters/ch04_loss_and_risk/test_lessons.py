"""The examples and general statements of chapter 4, against closed forms and exhaustive search."""

from itertools import product

import numpy as np
import pytest
from scipy import optimize, stats

from bayeslab import BayesClassifier, Categorical, Gaussian, kernels, load_dataset

pytestmark = pytest.mark.slow
SOUND, WORN = stats.norm(0, 0.5**0.5), stats.norm(1, 0.5**0.5)
MACHINES = [Gaussian(0, 0.5), Gaussian(1, 0.5)]


def machine_risk(threshold):
    return 0.25 * SOUND.sf(threshold) + 0.5 * WORN.cdf(threshold)


def test_the_machines_worked_by_hand():
    densities = [SOUND.std(), SOUND.pdf(0.3), WORN.pdf(0.3)]
    assert densities == pytest.approx([0.707, 0.516, 0.346], abs=5e-4)
    best = optimize.minimize_scalar(machine_risk, bounds=(-1, 1)).x
    risks = [best, machine_risk(best), machine_risk(0.5)]
    assert risks == pytest.approx([0.1534, 0.1613, 0.1798], abs=5e-5)
    counts = 500 * np.array([SOUND.sf(0.5), WORN.cdf(0.5), SOUND.sf(best), WORN.cdf(best)])
    assert counts.round().tolist() == [120, 120, 207, 58]
    thresholds = np.array([1, 0.5, 0, best])
    assert SOUND.sf(thresholds) == pytest.approx([0.08, 0.24, 0.50, 0.41], abs=5e-3)
    assert WORN.sf(thresholds) == pytest.approx([0.50, 0.76, 0.92, 0.88], abs=5e-3)
    assert machine_risk(thresholds[:3]) == pytest.approx([0.27, 0.18, 0.165], abs=1e-3)


def test_no_rule_has_less_risk_than_the_least_expected_loss_at_each_x():
    rng = np.random.default_rng(0)
    for _ in range(50):
        joint, loss = rng.dirichlet(np.ones(12)).reshape(4, 3), rng.uniform(0, 9, (3, 3))
        best = min(product(range(3), repeat=4), key=lambda rule: (joint * loss.T[[*rule]]).sum())
        assert tuple(kernels.least_risk(joint / joint.sum(axis=1, keepdims=True), loss)) == best


def test_the_ratio_rule_needs_mistakes_to_cost_more_than_correct_decisions():
    rng = np.random.default_rng(1)
    for _ in range(100):
        densities, priors = rng.uniform(0, 2, (30, 2)), rng.dirichlet([2, 2])
        extra, correct = rng.uniform(0.1, 9, 2), rng.uniform(10, 20, (2, 1))
        above = densities[:, 1] / densities[:, 0] > extra[0] * priors[0] / (extra[1] * priors[1])
        posteriors, wrong = kernels.posteriors(densities, priors), extra[:, None] * (1 - np.eye(2))
        assert np.array_equal(kernels.least_risk(posteriors, correct + wrong), above)
        assert np.array_equal(kernels.least_risk(posteriors, correct - wrong), ~above)
        assert np.array_equal(posteriors[:, 1] > extra[0] / extra.sum(), above)


def test_scaling_a_row_of_losses_acts_as_a_prior_on_the_decisions_but_not_on_the_risk():
    rng, x = np.random.default_rng(2), np.linspace(-6, 6, 200)
    for _ in range(10):
        classes = [Gaussian(rng.normal(0, 2), rng.uniform(0.5, 3)) for _ in range(3)]
        priors, loss = rng.dirichlet([3, 3, 3]), rng.uniform(1, 5, (3, 3)) * (1 - np.eye(3))
        weights = priors * [1, 1, 10]
        costly = BayesClassifier(classes, priors, loss * [[1], [1], [10]])
        common = BayesClassifier(classes, weights / weights.sum(), loss)
        assert np.array_equal(costly.predict(x), common.predict(x))
        assert costly.risk() == pytest.approx(weights.sum() * common.risk())


def test_the_roc_curve_has_the_slope_tau_at_the_rule_of_least_risk():
    rng = np.random.default_rng(3)
    for prior, alarm, miss in rng.uniform([0.2, 1, 1], [0.8, 5, 5], (20, 3)):
        (x0,) = BayesClassifier(MACHINES, [prior, 1 - prior], [[0, alarm], [miss, 0]]).thresholds()
        ends = [x0 - 1e-4, x0 + 1e-4]
        slope = np.diff(WORN.sf(ends)) / np.diff(SOUND.sf(ends))
        assert slope == pytest.approx(alarm * prior / (miss * (1 - prior)), rel=1e-4)


def test_with_unequal_variances_the_likelihood_ratio_gives_a_higher_roc_curve_than_x():
    a, b = BayesClassifier([Gaussian(0, 1), Gaussian(1, 9)]).roc(81)
    gain = b - stats.norm.sf(stats.norm.isf(a), 1, 3)
    assert gain.min() > -1e-9 and gain.max() > 0.15


def test_the_error_among_decided_cases_is_higher_than_the_error_among_all():
    low, high = 0.5 - np.log(2), 0.5 + np.log(2)  # where the posterior is 0.2 and 0.8
    error, decided = SOUND.sf(high), SOUND.sf(high) + SOUND.cdf(low)
    assert BayesClassifier(MACHINES, reject=0.2).error() == pytest.approx(error)
    assert [error, error / decided] == pytest.approx([0.046, 0.105], abs=1e-3)


def test_the_last_cancers_need_the_most_false_alarms():
    data = load_dataset("wdbc", ["worst_concave_points"])
    x, ill = data.X[:, 0], data.y == "malignant"
    benign, malignant = (stats.norm(part.mean(), part.std()) for part in (x[~ill], x[ill]))

    def odds(x):
        return 0.37 * malignant.pdf(x) / (0.63 * benign.pdf(x))

    flags = [cost * odds(x) > 1 for cost in (1, 10, 100, 1000)]
    assert [(ill & ~flag).sum() for flag in flags] == [28, 8, 1, 0]
    assert [(~ill & flag).sum() for flag in flags] == [25, 92, 267, 357]
    assert (1000 * odds(np.linspace(0, 0.5, 500)) > 1).all()


def test_on_a_smooth_arch_the_minimax_rule_has_equal_class_risks():
    rng, x = np.random.default_rng(4), np.linspace(-3, 6, 90_001)
    for mean, miss in rng.uniform([1, 0.5], [3, 4], (5, 2)):
        rule = BayesClassifier([Gaussian(0, 1), Gaussian(mean, 1)], loss=[[0, 1], [miss, 0]])
        least_worst = np.maximum(stats.norm.sf(x), miss * stats.norm.cdf(x, mean)).min()
        assert rule.minimax().class_risks() == pytest.approx([least_worst] * 2, abs=1e-4)


def test_with_a_warning_light_the_minimax_rule_needs_a_die():
    def worst(stop_if_off, stop_if_on):
        false_alarm = 0.9 * stop_if_off + 0.1 * stop_if_on
        return max(false_alarm, 1 - 0.3 * stop_if_off - 0.7 * stop_if_on)

    assert min(worst(*rule) for rule in product([0, 1], repeat=2)) == pytest.approx(0.3)
    best = min(product(np.linspace(0, 1, 61), repeat=2), key=lambda rule: worst(*rule))
    assert [*best, worst(*best)] == pytest.approx([1 / 6, 1, 0.25])


def test_rejecting_can_raise_the_risk_if_its_cost_leaves_out_the_engineers_mistakes():
    low, high = 0.5 - np.log(4) / 2, 0.5 + np.log(4) / 2
    error, rejected = SOUND.sf(high), SOUND.cdf(high) - SOUND.cdf(low)
    assert error + 0.2 * rejected == pytest.approx(0.158, abs=5e-4)
    assert error + (0.2 + 0.2) * rejected > SOUND.sf(0.5)


def test_for_a_model_that_is_too_sure_another_threshold_on_the_posterior_costs_much_less():
    biopsies, rng = load_dataset("wdbc"), np.random.default_rng(0)
    X, malignant = biopsies.X, biopsies.y == "malignant"
    costs = np.zeros(2)
    for _ in range(20):
        train = rng.random(len(X)) < 0.5
        # Treating the 30 features as independent counts the same evidence many times.
        scores = [
            stats.norm.logpdf(X[~train], part.mean(axis=0), part.std(axis=0)).sum(axis=1)
            + np.log(len(part))
            for part in (X[train & ~malignant], X[train & malignant])
        ]
        investigate = scores[1] - scores[0] > np.log([[1 / 9], [1e-4]])
        costs += np.where(malignant[~train], 9 * ~investigate, investigate).sum(axis=1)
    assert costs[1] < 0.7 * costs[0]


def test_a_higher_threshold_than_the_models_also_misses_only_one_cancer():
    biopsies = load_dataset("wdbc", ["worst_concave_points"])
    x, malignant = biopsies.X[:, 0], biopsies.y == "malignant"
    assert (x[~malignant] >= np.sort(x[malignant])[1]).sum() == 206


def test_the_same_error_in_the_prior_costs_more_when_one_class_is_rare():
    def risk(assumed, true):
        threshold = 1 + np.log(assumed / (2 * (1 - assumed))) / 2
        return true * stats.norm.sf(threshold) + 2 * (1 - true) * stats.norm.cdf(threshold - 2)

    assert risk(0.9, 0.85) / risk(0.85, 0.85) < 1.04
    assert risk(0.99, 0.94) / risk(0.94, 0.94) == pytest.approx(1.25, abs=0.02)


def test_the_doctor_tests_between_posteriors_of_a_ninth_and_a_half_and_has_no_error():
    classes, loss = [Gaussian(0, 1), Gaussian(2, 1)], [[0, 1, 3], [10, 2, 0]]
    doctor = BayesClassifier(classes, [0.8, 0.2], loss, actions=["wait", "test", "treat"])
    assert doctor.conditional_risks([1])[0] == pytest.approx([2, 1.2, 2.4])
    odds = np.array([1 / 8, 1])
    assert doctor.thresholds() == pytest.approx(1 + np.log(4 * odds) / 2)
    assert list(doctor.decisions()) == [0, 1, 2]
    assert np.argmin(loss, axis=1).tolist() == [0, 2], "nobody tests who knows the class"
    with pytest.raises(ValueError, match="action"):
        doctor.error()


def test_the_least_expected_loss_gives_the_least_risk_for_any_number_of_actions():
    rng = np.random.default_rng(0)
    for classes, count in product([2, 3], [2, 3, 4, 5]):
        tables, priors = rng.dirichlet(np.ones(4), classes), rng.dirichlet(np.ones(classes))
        loss = rng.uniform(0, 9, (classes, count))
        densities = [Categorical(table) for table in tables]
        rule = BayesClassifier(densities, priors, loss, actions=list("abcde"[:count]))
        joint = priors[:, None] * tables
        risks = [(joint * loss[:, each]).sum() for each in product(range(count), repeat=4)]
        assert rule.risk() == pytest.approx(min(risks))


@pytest.mark.parametrize(("prior", "cost"), [(0.5, 0.2), (0.9, 0.05), (0.3, 0.4)])
def test_rejecting_is_an_action_with_the_same_loss_in_every_row(prior, cost):
    priors, loss = [prior, 1 - prior], [[0, 1, cost], [1, 0, cost]]
    acting = BayesClassifier(MACHINES, priors, loss, actions=["run on", "stop", "inspect"])
    rejecting = BayesClassifier(MACHINES, priors, reject=cost)
    assert acting.thresholds() == pytest.approx(rejecting.thresholds())
    assert acting.risk() == pytest.approx(rejecting.risk())
