"""Chapter 11's labs, against closed forms and scikit-learn."""

from math import atan, exp, pi

import numpy as np
import pytest
from scipy.special import ndtr, softmax
from sklearn.neighbors import KernelDensity, KNeighborsClassifier

from bayeslab import labs
from bayeslab.chapters.ch11_beyond_the_bell_curve import local_votes
from bayeslab.chapters.ch11_beyond_the_bell_curve.labs.neighbours import TRUTH
from bayeslab.theory.sampling import training_set


def numbers_of(lab):
    found = lab.numbers
    lab.close()
    return found


def share(text):
    return float(text.strip("%\u00a0")) / 100


@pytest.mark.parametrize(
    ("preset", "error"),
    [
        ("Gaussian", ndtr(-2)),
        ("Cauchy", 0.5 - atan(2) / pi),
        ("Laplace", exp(-2) / 2),
        ("Triangle and box", 3 / 16),
    ],
)
def test_each_family_has_the_error_of_its_closed_form(preset, error):
    shown = numbers_of(labs.any_two_densities(preset))
    assert share(shown["error Pₑ"]) == pytest.approx(error, abs=5e-5)


def test_far_out_a_cauchy_posterior_is_near_a_half_and_a_box_has_none():
    far = "P(ω₂ | x = 100)"
    assert numbers_of(labs.any_two_densities("Cauchy"))[far] == "0.510"
    assert numbers_of(labs.any_two_densities("Triangle and box"))[far] == "x cannot occur"


def test_the_bounds_stand_above_the_error():
    shown = numbers_of(labs.how_tight(beta=1.0))
    names = ["error Pₑ", "Chernoff (best β)", "Bhattacharyya (β = ½)", "bound at this β"]
    assert [share(shown[name]) for name in names] == pytest.approx([0.3197, 0.4343, 0.4371, 0.5])


@pytest.mark.parametrize("ks", [[1], [8], [1, 8, 60]])
def test_votes_are_those_of_scikit_learn(ks):
    (X, y), at = training_set(TRUTH, 60, 1), TRUTH.sample(200)[0]
    shares = [KNeighborsClassifier(k).fit(X, y).predict_proba(at)[:, 1] for k in ks]
    found = local_votes.leads(local_votes.nearest, ks, X, y, at)
    assert found == pytest.approx(2 * np.transpose(shares) - 1)


def test_windows_are_those_of_scikit_learn_and_narrow_to_the_nearest_neighbour():
    (X, y), at = training_set(TRUTH, 60, 1), TRUTH.sample(200)[0]
    logs = [KernelDensity(bandwidth=0.5).fit(X[y == k]).score_samples(at) for k in range(2)]
    wide, narrow = local_votes.leads(local_votes.parzen, [0.5, 1e-3], X, y, at).T
    assert wide == pytest.approx([-1, 1] @ softmax(logs, axis=0), abs=1e-5)
    assert ((narrow > 0) == KNeighborsClassifier(1).fit(X, y).predict(at)).all()


def test_one_neighbour_is_perfect_only_on_its_training_set():
    shown = numbers_of(labs.neighbours("One neighbour"))
    model = KNeighborsClassifier(1).fit(*training_set(TRUTH, 200, 1))
    counted = 1 - model.score(*TRUTH.sample(100_000))
    assert share(shown["training error"]) == 0
    assert share(shown["true error"]) == pytest.approx(counted, abs=0.004)


def test_when_every_point_votes_the_tie_goes_to_one_class():
    assert share(numbers_of(labs.neighbours(k=99, n=50))["true error"]) == 0.5
