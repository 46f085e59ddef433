"""The general statements of chapter 2, tried on many samples and against exact sums."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import binom, binomtest, multivariate_normal, norm

from bayeslab import BayesClassifier, Gaussian, ThresholdRule, kernels, load_dataset

pytestmark = pytest.mark.slow
Phi = norm.cdf
EVEN, ODD = np.arange(0, 569, 2), np.arange(1, 569, 2)


def fit(x, y):
    classes = [Gaussian(x[y == k].mean(), x[y == k].var()) for k in (0, 1)]
    return BayesClassifier(classes, np.bincount(y) / len(y))


def errors(x, y, train, test):
    """Give the model's error, the test error, and their gap in standard errors."""
    model = fit(x[train], y[train])
    expected, counted = model.error(), np.mean(model.predict(x[test]) != y[test])
    return expected, counted, (counted - expected) / np.sqrt(expected * (1 - expected) / len(test))


def tumours(feature):
    data = load_dataset("wdbc", features=[feature])
    return data.X[:, 0], (data.y == "malignant").astype(int)


def penguins(*features):
    data = load_dataset("penguins", features=list(features))
    wanted = data.y != "Gentoo"
    return data.X[wanted], (data.y[wanted] == "Chinstrap").astype(int)


def test_the_areas_worked_by_hand():
    assert Phi([-3, -2, -1, 1, 2]) == pytest.approx([0.001, 0.023, 0.159, 0.841, 0.977], abs=5e-4)
    assert Phi(-1) * np.array([0.9, 0.1]) == pytest.approx([0.143, 0.016], abs=5e-4)
    assert Phi([-2.10, 0.10]) * [900, 100] == pytest.approx([16, 54], abs=0.5)
    assert norm.pdf(1.572) == pytest.approx(norm.pdf(1.572, 0, 3), abs=1e-4)
    narrow, wide = 2 * Phi(-1.572), 1 - 2 * Phi(-1.572 / 3)
    assert [narrow, wide, (narrow + wide) / 2] == pytest.approx([0.116, 0.400, 0.258], abs=5e-4)
    assert Phi(-1.96) == pytest.approx(0.025, abs=1e-5)


def test_no_rule_for_the_tomatoes_makes_fewer_than_22_mistakes():
    table = np.array([[36, 18, 6], [4, 12, 24]])
    mistakes = [table[1 - np.array(rule), range(3)].sum() for rule in product((0, 1), repeat=3)]
    assert sorted(mistakes)[:2] == [22, 28]


def test_the_error_of_a_rule_is_the_bayes_error_plus_the_gap_where_they_disagree():
    rng, x = np.random.default_rng(0), np.arange(-20, 20, 0.002) + 0.001
    for _ in range(30):
        means, sigmas, priors = rng.normal(0, 1, 2), rng.uniform(0.5, 2, 2), rng.dirichlet([2, 2])
        bayes = BayesClassifier(list(map(Gaussian, means, sigmas**2)), priors)
        cuts = np.sort(rng.choice(np.arange(-30, 30), 5, replace=False)) / 10
        f = priors * norm.pdf(x[:, None], means, sigmas)
        disagree = np.searchsorted(cuts, x) % 2 != f.argmax(axis=1)
        least, excess = 0.002 * f.min(axis=1).sum(), 0.002 * np.ptp(f, axis=1)[disagree].sum()
        error = ThresholdRule(cuts, [0, 1] * 3).error(under=bayes)
        assert [bayes.error(), error] == pytest.approx([least, least + excess], abs=1e-5)
        assert bayes.error() <= priors.min() + 1e-12


@pytest.mark.parametrize(("prior", "delta"), list(product([0.2, 0.5, 0.9], [1, 2, 4])))
def test_halving_a_small_slip_of_the_threshold_quarters_the_excess(prior, delta):
    best = delta / 2 + np.log(prior / (1 - prior)) / delta
    x0 = best + np.array([0, 0.05, 0.1])
    least, near, far = prior * Phi(-x0) + (1 - prior) * Phi(x0 - delta)
    assert (far - least) / (near - least) == pytest.approx(4, abs=0.3)


def test_the_wilson_interval_worked_by_hand():
    P = np.array([0.10, 0.15, 0.25, 0.35])
    standard_errors = np.sqrt(P * (1 - P) / 100)
    assert standard_errors == pytest.approx([0.030, 0.036, 0.043, 0.048], abs=5e-4)
    assert abs(P - 0.21) / standard_errors == pytest.approx([3.7, 1.7, 0.9, 2.9], abs=0.05)
    assert pytest.approx([0.0384, 0.0441], abs=5e-5) == [1.96**2 / 100, 0.21**2]
    a, b, c = 1.0384, -0.4584, 0.0441
    assert [np.sqrt(b**2 - 4 * a * c), 2 * a] == pytest.approx([0.1642, 2.0768], abs=5e-5)
    for ends in (sorted(np.roots([a, b, c])), binomtest(21, 100).proportion_ci(method="wilson")):
        assert list(ends) == pytest.approx([0.142, 0.300], abs=5e-4)


def test_wilson_holds_the_truth_about_95_times_in_100_and_the_simpler_interval_may_not():
    m = np.arange(101)
    low, high = kernels.wilson_interval(m, 100)
    for P in np.linspace(0.005, 0.5, 100):
        assert 0.91 < binom.pmf(m, 100, P) @ ((low <= P) & (high >= P)) < 0.99
    P, reach = Phi(-2.5), 1.96 * np.sqrt(m * (100 - m) / 100**3)
    assert binom.pmf(m, 100, P) @ (abs(m / 100 - P) <= reach) < 0.5
    reach = 1.96 * np.sqrt(0.1 * 0.9 / 3500)
    assert kernels.wilson_interval(350, 3500) == pytest.approx((0.1 - reach, 0.1 + reach), abs=1e-3)


def test_21_mistakes_are_not_unusual_and_8_are():
    assert binom.sf(20, 100, Phi(-1)) > 0.1
    assert 1 / binom.cdf(8, 100, Phi(-1)) == pytest.approx(60, abs=5)


def test_body_mass_helps_beside_the_bill_through_their_correlation():
    def error(other, correlated=True):
        X, y = penguins("bill_length_mm", other)
        Z = (X - X.mean(axis=0)) / X.std(axis=0)
        grid, f = np.mgrid[-6:6:0.04, -6:6:0.04].reshape(2, -1).T, []
        for part in (Z[y == 0], Z[y == 1]):
            cov = np.cov(part.T, bias=True)
            assert cov[0, 1] > 0
            density = multivariate_normal(part.mean(axis=0), cov if correlated else cov.diagonal())
            f.append(density.pdf(grid) * len(part) / len(y))
        return np.minimum(*f).sum() * 0.04**2

    together = [error("body_mass_g"), error("flipper_length_mm")]
    assert together == pytest.approx([0.022, 0.038], abs=5e-4)
    assert error("body_mass_g", correlated=False) == pytest.approx(0.039, abs=1e-3)


def test_the_best_threshold_on_body_mass_separates_only_the_heaviest_bird():
    X, y = penguins("body_mass_g")
    best = min(np.unique(X), key=lambda cut: np.sum((X[:, 0] > cut) != y))
    assert y[X[:, 0] > best].tolist() == [1]


def test_the_perimeter_fits_well_and_its_difficult_tumours_lie_mostly_in_odd_rows():
    x, y = tumours("worst_perimeter")
    wrong = fit(x, y).predict(x) != y
    assert [fit(x, y).error(), wrong.mean()] == pytest.approx([0.079, 0.081], abs=5e-4)
    assert [wrong[EVEN].sum(), wrong[ODD].sum()] == [14, 32]
    assert errors(x, y, ODD, EVEN)[:2] == pytest.approx((0.101, 0.049), abs=5e-4)


def test_the_split_into_even_and_odd_rows_is_unusual():
    rng = np.random.default_rng(0)
    splits = [np.split(rng.permutation(569), [285]) for _ in range(500)]
    perimeter, concave = (
        np.array([errors(*data, *split) for split in splits])
        for data in (tumours("worst_perimeter"), tumours("worst_concave_points"))
    )
    assert perimeter.mean(axis=0)[:2] == pytest.approx([0.079, 0.084], abs=5e-4)
    assert np.mean(abs(perimeter[:, 2]) >= errors(*tumours("worst_perimeter"), EVEN, ODD)[2]) < 0.01
    assert np.mean(perimeter[:, 1] < concave[:, 1]) == pytest.approx(2 / 3, abs=0.04)


def test_a_gap_of_two_standard_errors_is_common_even_for_gaussian_classes():
    truth = fit(*tumours("worst_perimeter"))
    samples = (truth.sample(569, seed) for seed in range(1000))
    gaps = np.array([errors(X[:, 0], y, EVEN, ODD)[2] for X, y in samples])
    assert np.mean(abs(gaps) > 2) == pytest.approx(1 / 8, abs=0.025)


def test_the_95_per_cent_is_an_approximation_that_needs_enough_expected_mistakes():
    def coverage(n, P):
        m = np.arange(n + 1)
        return binom.pmf(m, n, P) @ (abs(m / n - P) <= 1.96 * np.sqrt(P * (1 - P) / n))

    assert coverage(100, 0.0017) == pytest.approx(0.84, abs=5e-3)
    for n in (30, 100, 1000):
        assert all(0.92 < coverage(n, P) < 0.975 for P in np.linspace(10 / n, 0.5, 40))
    assert binom.sf(20, 100, 0.142) == pytest.approx(0.04, abs=2e-3)  # the Gaussian says 0.025


def test_chinstraps_are_light_for_their_bills_but_their_flippers_are_as_expected():
    surprises = []
    for other in ("body_mass_g", "flipper_length_mm"):
        X, y = penguins("bill_length_mm", other)
        assert all(np.corrcoef(X[y == k].T)[0, 1] > 0.3 for k in (0, 1))
        residual = X[:, 1] - np.polyval(np.polyfit(*X[y == 0].T, 1), X[:, 0])
        surprises.append(abs(residual[y == 1].mean()) / residual[y == 0].std())
    assert surprises[0] > 2
    assert surprises[1] < 0.4


def test_these_tumours_do_not_show_that_the_perimeter_is_the_better_feature():
    perimeter, concave = (
        fit(x, y).predict(x) != y
        for x, y in (tumours("worst_perimeter"), tumours("worst_concave_points"))
    )
    assert binomtest(np.sum(perimeter & ~concave), np.sum(perimeter != concave)).pvalue > 0.4
