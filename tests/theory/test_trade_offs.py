import numpy as np
import pytest
from scipy import stats

from bayeslab import BayesClassifier, ThresholdRule
from bayeslab.chapters.ch02_error_probability.labs import beat_bayes
from bayeslab.chapters.ch04_loss_and_risk import thresholds
from bayeslab.chapters.ch04_loss_and_risk.labs import wrong_prior
from tests.reference import CASES, random_problem


@pytest.mark.parametrize("seed", range(8))
def test_the_error_curve_scores_each_rule_and_never_beats_bayes(seed):
    truth, thresholds = random_problem(seed, M=2, d=1), np.linspace(-6, 6, 13)
    one, two = (beat_bayes.error_by_threshold(truth, thresholds, o) for o in (-np.inf, 0.3))
    assert one == pytest.approx([ThresholdRule(t).error(truth) for t in thresholds])
    rules = [ThresholdRule(sorted([t, 0.3]), [1, 0, 1]) for t in thresholds]
    assert two == pytest.approx([rule.error(truth) for rule in rules])
    assert min(*one, *two) >= truth.error() - 1e-12


@pytest.mark.parametrize("seed", range(0, 16, 2))
def test_the_least_risk_is_that_of_each_bayes_rule_and_is_concave(seed):
    truth, priors = random_problem(seed, M=2, d=1, general=True), np.linspace(0.05, 0.95, 10)
    risks = wrong_prior.least_risk_by_prior(truth, priors)
    rules = [BayesClassifier(truth.classes, [p, 1 - p], truth.loss) for p in priors]
    assert risks == pytest.approx([rule.risk() for rule in rules])
    assert (np.diff(risks, 2) <= 1e-12).all()


def test_a_miss_that_costs_a_thousand_false_alarms():
    cut = CASES["bishop_cancer"]["expected"]["posterior_threshold"]
    assert thresholds.posterior_cut(1000) == pytest.approx(cut)
    assert thresholds.implied_loss(cut) == pytest.approx(1000)


@pytest.mark.parametrize("turn", [1, -1])
@pytest.mark.parametrize("second", [stats.expon(), stats.uniform(0, 2), stats.norm(9, 1)])
def test_minimax_where_the_least_favourable_prior_is_0_or_1(second, turn):
    """The second class costs 1 at best, and a cut at 0 costs the first only 10 Φ(−3)."""
    loss = np.array([[0, 10], [10, 1]])[::turn, ::turn]
    rule = BayesClassifier([stats.norm(-3, 1), second][::turn], loss=loss).minimax()
    assert rule.class_risks().max() == pytest.approx(1)


def test_a_neyman_pearson_rule_has_the_risk_of_its_problem():
    problem = BayesClassifier([stats.norm(0), stats.norm(2)], [0.9, 0.1], [[0, 1], [5, 0]])
    missed = stats.norm.cdf(stats.norm.isf(0.05) - 2)
    assert problem.neyman_pearson(0.05).risk() == pytest.approx(0.9 * 0.05 + 0.5 * missed)
