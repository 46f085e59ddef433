"""The general statements of chapter 1, tried on many problems and against closed forms."""

import numpy as np
import pytest
from scipy.stats import norm

from bayeslab import BayesClassifier, Gaussian, load_dataset

pytestmark = pytest.mark.slow


def rule(means, sigmas, prior):
    classes = [Gaussian(mean, sigma**2) for mean, sigma in zip(means, sigmas, strict=True)]
    return BayesClassifier(classes, [prior, 1 - prior])


def birds(feature, *species):
    penguins = load_dataset("penguins", features=[feature])
    return [penguins.X[penguins.y == name, 0] for name in species]


def fitted(samples, prior):
    return rule([x.mean() for x in samples], [x.std() for x in samples], prior)


def test_the_cases_worked_by_hand():
    assert pytest.approx(0.891, abs=5e-4) == 2850 / 3200
    assert pytest.approx([0.0495, 0.0095]) == [0.99 * 0.05, 0.01 * 0.95]
    assert pytest.approx([0.333, 1.125, 0.125], abs=5e-4) == [1 / 3, 1.5**2 / 2, 0.5**2 / 2]
    assert norm.pdf([0, 1.5, 0.5, 2]) == pytest.approx([0.399, 0.130, 0.352, 0.054], abs=5e-4)
    weighted = norm.pdf(1.5, [0, 2]) / 2
    assert [*weighted, weighted.sum()] == pytest.approx([0.065, 0.176, 0.241], abs=5e-4)
    assert norm.pdf(2, [0, 2]) * [0.9, 0.1] == pytest.approx([0.049, 0.040], abs=5e-4)
    assert np.log([9, 49]) == pytest.approx([2.20, 3.89], abs=5e-3)
    assert rule([0, 0], [1, 2], 0.5).thresholds() ** 2 == pytest.approx([1.85] * 2, abs=5e-3)
    assert pytest.approx([203.6, 1.55], abs=5e-3) == [(190.0 + 217.2) / 2, 6.5**2 / 27.2]
    assert pytest.approx(27.2) == 217.2 - 190.0


def test_the_threshold_moves_away_from_the_common_class_and_farther_with_more_overlap():
    rng = np.random.default_rng(0)
    for _ in range(100):
        means, sigma, prior = rng.normal(0, 3, 2), rng.uniform(0.5, 3), rng.uniform(0.55, 0.99)
        middle, towards_rare = means.mean(), np.sign(means[1] - means[0])
        (x0,) = rule(means, [sigma] * 2, prior).thresholds()
        logs = norm.logpdf(x0, means, sigma) + np.log([prior, 1 - prior])
        assert logs[0] == pytest.approx(logs[1])
        assert (x0 - middle) * towards_rare > 0
        (wider,) = rule(means, [2 * sigma] * 2, prior).thresholds()
        (closer,) = rule((means + middle) / 2, [sigma] * 2, prior).thresholds()
        assert [wider - middle, closer - middle] == pytest.approx(np.array([4, 2]) * (x0 - middle))


def test_unequal_standard_deviations_give_two_thresholds_or_none_and_the_wide_class_both_tails():
    rng, counts = np.random.default_rng(1), set()
    for _ in range(200):
        sigmas = rng.uniform(0.5, 2) * rng.permutation([1, rng.uniform(1.1, 3)])
        bayes = rule(rng.normal(0, 2, 2), sigmas, rng.uniform(0.02, 0.98))
        counts.add(len(bayes.thresholds()))
        assert (bayes.predict([-1e3, 1e3]) == sigmas.argmax()).all()
    assert counts == {0, 2}


def test_the_prior_moves_the_threshold_more_for_chinstraps_than_for_gentoos():
    for rival, expected in [("Gentoo", 6), ("Chinstrap", 23)]:
        samples = birds("flipper_length_mm", "Adelie", rival)
        cuts = np.concatenate([fitted(samples, prior).thresholds() for prior in (0.5, 0.98)])
        assert np.diff(cuts[(cuts > 165) & (cuts < 240)]) == pytest.approx([expected], abs=0.5)


def test_no_threshold_on_the_flipper_does_much_better_for_chinstraps():
    adelie, chinstrap = birds("flipper_length_mm", "Adelie", "Chinstrap")
    mistakes = [(adelie > x0).sum() + (chinstrap <= x0).sum() for x0 in range(170, 215)]
    assert min(mistakes) > 0.9 * (9 + 48)


def test_body_mass_always_says_adelie_only_because_adelies_are_more_common():
    samples = birds("body_mass_g", "Adelie", "Chinstrap")
    assert len(fitted(samples, 151 / 219).thresholds()) == 0
    assert len(fitted(samples, 0.5).thresholds()) == 2


def test_more_overlap_means_a_larger_shift_only_in_standard_deviations():
    (close,), (far,) = (
        rule([0, 2], [1, 1], 0.9).thresholds(),
        rule([0, 40], [10, 10], 0.9).thresholds(),
    )
    assert [close - 1, (far - 20) / 10] == pytest.approx(np.log(9) / np.array([2, 4]))
    assert far - 20 > close - 1


def test_a_larger_prior_enlarges_the_region_but_may_move_a_threshold_towards_its_class():
    before, after = (rule([0, 0], [2, 1], prior).thresholds() for prior in (0.5, 0.6))
    assert (abs(after) < abs(before)).all()
    rng, x = np.random.default_rng(2), np.linspace(-10, 10, 201)
    for _ in range(50):
        means, sigmas = rng.normal(0, 2, 2), rng.uniform(0.5, 3, 2)
        before, after = (rule(means, sigmas, p).predict(x) for p in np.sort(rng.random(2)))
        assert (after[before == 0] == 0).all()


def test_a_strong_prior_changes_few_decisions_but_most_of_them_are_about_gentoos():
    samples = birds("flipper_length_mm", "Adelie", "Gentoo")
    before, after = (fitted(samples, p).predict(np.concatenate(samples)) for p in (151 / 274, 0.98))
    assert np.sum(before != after) == 15
    assert [np.sum(before[151:] == 0), np.sum(after[151:] == 0)] == [1, 14]


def test_body_mass_has_no_threshold_only_because_the_common_species_is_also_the_wider():
    adelie, chinstrap = birds("body_mass_g", "Adelie", "Chinstrap")
    assert adelie.std() > chinstrap.std()
    swapped = rule([adelie.mean(), chinstrap.mean()], [chinstrap.std(), adelie.std()], 151 / 219)
    assert len(swapped.thresholds()) == 2
