"""Actions that are not the classes, and independent features, against direct sums and integrals."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

from bayeslab import LDA, BayesClassifier, Categorical, Gaussian, Independent, ThresholdRule

ACTIONS = ["wait", "test", "treat"]
LOSS = np.array([[0, 1, 5], [10, 2, 0]])


def patients(classes=(Gaussian(0, 1), Gaussian(2, 1)), loss=LOSS, **more):
    return BayesClassifier(
        classes, [0.7, 0.3], loss, names=["well", "ill"], actions=ACTIONS, **more
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_risk_of_actions_is_the_integral_of_the_least_expected_loss(seed):
    rng, (M, K) = np.random.default_rng(seed), (2 + seed % 3, 2 + seed // 2)
    family = [stats.norm, stats.laplace][seed % 2]
    classes = [family(rng.normal(), rng.uniform(0.5, 2)) for _ in range(M)]
    priors, loss = rng.dirichlet(np.full(M, 3)), rng.normal(size=(M, K))
    x = np.linspace(-45, 45, 900_001)
    least = ((np.array([c.pdf(x) for c in classes]).T * priors) @ loss).min(axis=1)
    problem = BayesClassifier(classes, priors, loss, actions=range(K))
    assert problem.risk() == pytest.approx(integrate.simpson(least, x=x), abs=1e-8)


@pytest.mark.parametrize("d", [2, 4])
def test_features_that_say_nothing_leave_the_risk_of_actions_as_it_is(d):
    wide = patients([Gaussian(np.zeros(d), np.eye(d)), Gaussian(2 * np.eye(d)[0], np.eye(d))])
    assert wide.confusion() == pytest.approx(patients().confusion(), abs=1e-5)


def test_rejecting_is_an_action_with_one_cost():
    classes = [Gaussian(0, 1), Gaussian(2, 1)]
    rejecting = BayesClassifier(classes, reject=0.2)
    acting = BayesClassifier(classes, loss=[[0, 1, 0.2], [1, 0, 0.2]], actions=["a", "b", "c"])
    assert acting.confusion() == pytest.approx(rejecting.confusion())
    assert patients(reject=0.5).confusion().shape == (2, 4)


def test_a_labelled_loss_goes_by_its_labels_and_a_threshold_numbers_the_actions():
    table = pd.DataFrame(LOSS, ["well", "ill"], ACTIONS).iloc[::-1, ::-1]
    assert (patients(loss=table).loss == LOSS).all()
    assert (patients(loss=table.to_dict("index")).loss == LOSS).all()
    expected = 0.7 * stats.norm.sf(1) + 0.3 * (10 * stats.norm.cdf(-1) + 2 * stats.norm.sf(-1))
    assert ThresholdRule(1).risk(under=patients()) == pytest.approx(expected)
    boundary = patients().boundary("test", "treat")
    assert boundary(patients().thresholds()[1:]) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: patients().error(), "no error"),
        (lambda: patients(loss=None), "give a loss"),
        (lambda: patients(loss=LOSS.T), r"shape \(2, 3\)"),
        (lambda: patients().altered(actions=None), "actions="),
        (lambda: LDA().fit([0, 1, 2, 3], [0, 0, 1, 1]).risk(patients()), "decides among"),
        (lambda: patients().risk(patients().altered(actions=None, loss=None)), "decides among"),
        (lambda: patients().marginal("age"), "no feature 'age'"),
        (lambda: patients().marginal([0, 0]), "different ones"),
    ],
)
def test_refusals(call, said):
    with pytest.raises(ValueError, match=said):
        call()


@pytest.mark.parametrize("seed", range(5))
def test_discrete_features_are_summed_and_a_missing_one_is_summed_out(seed):
    rng = np.random.default_rng(seed)
    p, rates, colours = rng.uniform(size=2), rng.uniform(1, 5, 2), rng.dirichlet([1] * 3, 2)
    classes = [
        Independent([stats.bernoulli(a), stats.poisson(b), Categorical(c, ["r", "g", "b"])])
        for a, b, c in zip(p, rates, colours, strict=True)
    ]
    joint = np.array(
        [
            stats.bernoulli.pmf(i, p) * stats.poisson.pmf(n, rates) * colours[:, j] * [0.3, 0.7]
            for i, n, j in product(range(2), range(50), range(3))
        ]
    ).reshape(2, 50, 3, 2)
    problem = BayesClassifier(classes, [0.3, 0.7], features=["on", "count", "colour"])
    assert problem.error() == pytest.approx(joint.min(axis=-1).sum(), abs=1e-12)
    without = problem.marginal(["colour", "on"]).error()
    assert without == pytest.approx(joint.sum(axis=1).min(axis=-1).sum(), abs=1e-12)
    draws = problem.simulate(4000)
    assert draws.error == pytest.approx(problem.error(), abs=4 * draws.error_se)


def test_two_features_of_any_kind_are_right_to_a_ten_thousandth():
    x = np.linspace(0, 40, 4001)
    pairs = [(stats.gamma(2), stats.gamma(3)), (stats.gamma(4), stats.gamma(2))]
    least = np.min([np.outer(a.pdf(x), b.pdf(x)) for a, b in pairs], axis=0) / 2
    expected = integrate.simpson(integrate.simpson(least, x=x), x=x)
    assert BayesClassifier([*map(Independent, pairs)]).error() == pytest.approx(expected, abs=1e-4)

    pairs = [(stats.gamma(2), stats.poisson(1)), (stats.gamma(4), stats.poisson(3))]
    least = np.min([np.outer(b.pmf(range(30)), a.pdf(x)) for a, b in pairs], axis=0) / 2
    expected = integrate.simpson(least, x=x).sum()
    assert BayesClassifier([*map(Independent, pairs)]).error() == pytest.approx(expected, abs=1e-4)


def test_independent_gaussians_have_the_closed_form_in_any_dimension():
    classes = [Independent([stats.norm(mean, 2)] * 9) for mean in (0, 1)]
    assert BayesClassifier(classes).error() == pytest.approx(stats.norm.sf(0.75))
