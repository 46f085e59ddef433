"""The problems of appendix C, worked without the library and tried on many samples."""

from itertools import product

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import binom, multivariate_normal, norm, poisson
from sklearn.metrics import precision_score, recall_score, roc_auc_score, roc_curve
from sklearn.neighbors import KNeighborsClassifier

from bayeslab import LDA, QDA, BayesClassifier, Gaussian, LogisticRegression

pytestmark = pytest.mark.slow
MEANS, COVS = np.array([[0, 0], [2, 0]]), np.array([[[1, 0.6], [0.6, 1]], [[3, 0], [0, 1]]])
PLANE = BayesClassifier([Gaussian(*each) for each in zip(MEANS, COVS, strict=True)])
STEP = 0.2
GRID = np.mgrid[-6:11:STEP, -5:5:STEP].reshape(2, -1).T
MASSES = [multivariate_normal(MEANS[k], COVS[k]).pdf(GRID) * STEP**2 / 2 for k in range(2)]


def error(second):
    """Give the error of a rule that decides ω₂ with these probabilities on the grid."""
    return MASSES[0] @ second + MASSES[1] @ (1 - second)


def test_the_fish_have_two_thresholds_and_the_lower_one_does_not_matter():
    right = 1152 * np.log(8 / 6)
    quadratic = 16 * np.poly([48, 48]) - 9 * np.poly([60, 60]) - [0, 0, right]
    assert [right, *quadratic] == pytest.approx([331.4, 7, -456, 4132.6], abs=0.05)
    low, high = np.sort(np.roots(quadratic))
    assert 7 * (high - low) == pytest.approx(303.7, abs=0.05)
    assert [low, high, (high - 48) / 6] == pytest.approx([10.88, 54.26, 1.04], abs=5e-3)
    assert norm.pdf([low, high], 48, 6) == pytest.approx(norm.pdf([low, high], 60, 8))
    assert [norm.sf(high, 48, 6), norm.cdf(high, 60, 8)] == pytest.approx([0.148, 0.237], abs=5e-4)
    assert norm.cdf(low, [48, 60], [6, 8]).max() < 1e-9


def test_five_clicks_give_the_least_risk_and_eight_the_fewest_mistakes():
    k = np.arange(20)
    background, source = poisson.pmf(k, 3), poisson.pmf(k, 8)
    assert background[:6] == pytest.approx([0.050, 0.149, 0.224, 0.224, 0.168, 0.101], abs=5e-4)
    assert source[:6] == pytest.approx([0, 0.003, 0.011, 0.029, 0.057, 0.092], abs=5e-4)
    assert 0.9 * background[3:7] == pytest.approx([0.20, 0.15, 0.09, 0.05], abs=5e-3)
    assert 2 * source[3:7] == pytest.approx([0.06, 0.11, 0.18, 0.24], abs=5e-3)
    assert (5 + np.log([0.45, 9])) / np.log(8 / 3) == pytest.approx([4.28, 7.34], abs=5e-3)
    false_alarms, misses = poisson.sf(k - 1, 3), poisson.cdf(k - 1, 8)
    found = [1 - false_alarms[5], false_alarms[5], misses[5]]
    assert found == pytest.approx([0.815, 0.185, 0.100], abs=5e-4)
    risks, errors = 0.9 * false_alarms + 2 * misses, 0.9 * false_alarms + 0.1 * misses
    assert (risks.argmin(), errors.argmin()) == (5, 8)
    found = [*risks[[5, 8]], *errors[[5, 8]], misses[8]]
    assert found == pytest.approx([0.37, 0.92, 0.18, 0.06, 0.45], abs=5e-3)


def test_the_quadratic_rule_worked_by_hand_is_the_bayes_rule():
    x1, x2 = GRID.T
    first = (x1**2 - 1.2 * x1 * x2 + x2**2) / 0.64 + np.log(0.64)
    second = (x1 - 2) ** 2 / 3 + x2**2 + np.log(3)
    assert np.array_equal(second < first, MASSES[1] > MASSES[0])
    assert error(second < first) == pytest.approx(0.192, abs=5e-4)
    terms = [1 / 0.64, np.log(3), np.linalg.det(COVS.mean(axis=0))]
    assert terms == pytest.approx([1.56, 1.10, 1.91], abs=5e-3)


def test_lda_tends_to_a_line_that_is_not_the_best_line():
    w = np.array([1, -0.3])
    sds = np.sqrt(COVS @ w @ w)
    assert sds**2 == pytest.approx([0.73, 3.09])
    assert norm.sf(1 / sds) == pytest.approx([0.121, 0.285], abs=5e-4)
    assert LDA().fit(*PLANE.sample(200_000, seed=0)).error(PLANE) == pytest.approx(0.203, abs=1e-3)
    steeper, cuts = np.array([1, -0.5]), np.linspace(0, 2, 201)
    sds = np.sqrt(COVS @ steeper @ steeper)
    assert (norm.sf(cuts, 0, sds[0]) + norm.cdf(cuts, 2, sds[1])).min() / 2 < 0.2


def test_five_neighbours_never_reach_the_bayes_error_but_more_neighbours_come_near():
    assert binom.cdf(2, 5, 0.7) == pytest.approx(0.16, abs=5e-3)
    posterior = MASSES[1] / (MASSES[0] + MASSES[1])
    assert error(binom.sf(2, 5, posterior)) == pytest.approx(0.22, abs=5e-3)
    many = KNeighborsClassifier(101).fit(*PLANE.sample(10_000, seed=0))
    assert error(many.predict(GRID)) < 0.197


@pytest.mark.parametrize("model", [LDA(), QDA(), KNeighborsClassifier(5)], ids=repr)
def test_each_model_improves_on_average_and_the_labs_sample_is_lucky(model):
    few, some, many = (
        np.mean([error(model.fit(*PLANE.sample(n, seed=s)).predict(GRID)) for s in range(30)])
        for n in (20, 40, 400)
    )
    assert few > some > many
    assert some > 0.21  # the lab's sample gives 0.1985 for LDA, and 0.205 for five neighbours


def test_with_three_classes_the_best_decision_can_be_the_least_probable_class():
    posterior, loss = np.array([0.45, 0.1, 0.45]), np.array([[0, 1, 4], [4, 0, 4], [4, 1, 0]])
    assert (posterior @ loss).argmin() == (posterior * loss.max(axis=1)).argmin() == 1


def test_the_lower_threshold_matters_when_the_means_are_close():
    low, _ = BayesClassifier([Gaussian(48, 36), Gaussian(49, 64)]).thresholds()
    assert (norm.cdf(low, 49, 8) - norm.cdf(low, 48, 6)) / 2 > 0.015


def test_with_unequal_priors_lda_learns_a_weighted_average_of_the_covariances():
    priors = [0.9, 0.1]
    classes = [Gaussian(*each) for each in zip(MEANS, COVS, strict=True)]
    lda = LDA().fit(*BayesClassifier(classes, priors=priors).sample(100_000, seed=0))
    w = np.linalg.solve(np.average(COVS, axis=0, weights=priors), MEANS[1])
    log_odds = np.diff(np.log(lda.predict_proba([[0, 0], [1, 0], [0, 1]]))).ravel()
    assert log_odds[1:] - log_odds[0] == pytest.approx(w, abs=0.06)


def test_selling_only_medium_avocados_is_the_best_of_all_eight_rules():
    joint = np.array([[0.7, 0.2, 0.1], [0.2, 0.6, 0.2], [0.1, 0.2, 0.7]]) * [[0.3], [0.5], [0.2]]
    assert joint.sum(axis=0) == pytest.approx([0.33, 0.40, 0.27])
    costs = np.array([[4, 0, 10], [1, 3, 0]]) @ joint
    assert costs.ravel() == pytest.approx([1.04, 0.64, 1.52, 0.51, 0.96, 0.33])
    assert costs[:, 1] / 0.4 == pytest.approx([1.6, 2.4])
    risks = {rule: costs[rule, range(3)].sum() for rule in product([0, 1], repeat=3)}
    assert min(risks, key=risks.get) == (1, 0, 1)
    assert [risks[1, 0, 1], risks[0, 0, 0], risks[1, 1, 1]] == pytest.approx([1.48, 3.2, 1.8])


def test_yes_no_features_give_a_linear_score_and_a_missing_one_is_not_a_no():
    p, q = np.array([0.2, 0.1, 0.4]), np.array([0.8, 0.5, 0.6])
    present, absent = np.log(q / p), np.log((1 - q) / (1 - p))
    w, w0 = present - absent, np.log(1 / 3) + absent.sum()
    by_hand = [1.386, 1.609, 0.405, -1.386, -0.588, -0.405, -1.099, -3.478]
    assert [*present, *absent, np.log(1 / 3), w0] == pytest.approx(by_hand, abs=5e-4)
    by_hand = [2.77, 2.20, 0.81, -2.09, -1.28]
    assert [*w, w0 - absent[0], w0 + w[1]] == pytest.approx(by_hand, abs=5e-3)
    X = np.array(list(product([0, 1], repeat=3)))
    joint = np.array([np.where(X, r, 1 - r).prod(axis=1) for r in (p, q)]) * [[0.75], [0.25]]
    assert X @ w + w0 == pytest.approx(np.log(joint[1] / joint[0]))
    assert X[joint[1] > joint[0]].tolist() == [[1, 0, 1], [1, 1, 0], [1, 1, 1]]
    healthy, diseased = joint.reshape(2, 2, 4).sum(axis=1)
    assert [healthy[2], diseased[2]] == pytest.approx([0.045, 0.05])
    assert X[:4, 1:] @ w[1:] + w0 - absent[0] == pytest.approx(np.log(diseased / healthy))
    assert list(diseased > healthy) == [False, False, True, True]


def test_no_other_interval_of_the_same_size_detects_more_cracks():
    assert quad(lambda x: 2 * (1 - x), 0.8, 1)[0] == pytest.approx(0.04)
    assert quad(lambda x: 3 * x**2, 0.8, 1)[0] == pytest.approx(0.488)
    assert pytest.approx([1.92, 4.8]) == [3 * 0.8**2, 3 * 0.8**2 / (2 * 0.2)]
    low = np.linspace(0, 0.799, 200)
    high = 1 - np.sqrt((1 - low) ** 2 - 0.04)
    assert (high**3 - low**3).max() < 0.488


def test_one_newton_step_goes_most_of_the_way_and_one_from_far_off_is_shortened():
    x, t, start = np.arange(5), np.array([0, 1, 0, 1, 1]), np.array([-1, 0.5])
    X = np.column_stack([np.ones(5), x])

    def loss(w):
        return (np.logaddexp(0, X @ w) - t * (X @ w)).sum()

    def newton(w):
        s = expit(X @ w)
        gradient, H = (s - t) @ X, X.T * s * (1 - s) @ X
        return s, gradient, H, w - np.linalg.solve(H, gradient)

    s, gradient, H, after = newton(start)
    assert s == pytest.approx([0.269, 0.378, 0.500, 0.622, 0.731], abs=5e-4)
    assert s * (1 - s) == pytest.approx([0.197, 0.235, 0.250, 0.235, 0.197], abs=5e-4)
    assert (s - t) * x == pytest.approx([0, -0.622, 1.000, -1.133, -1.076], abs=5e-4)
    by_hand = [-0.500, -1.831, 1.113, 2.226, 2.226, 6.496, 2.274]
    assert [*gradient, *H.ravel(), np.linalg.det(H)] == pytest.approx(by_hand, abs=5e-4)
    assert [*after, loss(start), loss(after)] == pytest.approx([-1.36, 0.91, 2.77, 2.45], abs=5e-3)
    assert expit(start @ [1, 3.7]) == pytest.approx(0.7, abs=1e-3)
    best = minimize(loss, start).x
    assert abs(expit(X @ after) - expit(X @ best)).max() < abs(s - expit(X @ best)).max() / 4
    assert LogisticRegression(start=start).fit(x, t).path_[1] == pytest.approx(after)
    far = np.array([3.0, 1.0])
    whole, taken = newton(far)[-1], LogisticRegression(start=far).fit(x, t).path_[1]
    assert loss(taken) < loss(far) < loss(whole)
    assert np.linalg.norm(taken - far) < np.linalg.norm(whole - far)


def test_the_program_with_the_larger_auc_is_the_worse_one_at_some_thresholds():
    y = [1, 1, 1, 0, 0, 0, 0, 0]
    A = np.array([0.9, 0.7, 0.4, 0.8, 0.6, 0.3, 0.2, 0.1])
    B = np.array([0.95, 0.85, 0.15, 0.65, 0.45, 0.35, 0.25, 0.05])
    for scores, real, forged, pairs, precision in [
        (A, [0, 0, 1, 1, 2, 2, 3, 4, 5], [0, 1, 1, 2, 2, 3, 3, 3, 3], 12, 2 / 4),
        (B, [0, 0, 0, 1, 2, 3, 4, 4, 5], [0, 1, 2, 2, 2, 2, 2, 3, 3], 11, 2 / 3),
    ]:
        a, b, _ = roc_curve(y, scores, drop_intermediate=False)
        assert [*5 * a, *3 * b] == pytest.approx(real + forged)
        assert roc_auc_score(y, scores) == pytest.approx(pairs / 15)
        assert recall_score(y, scores > 0.5) == pytest.approx(2 / 3)
        assert precision_score(y, scores > 0.5) == pytest.approx(precision)
