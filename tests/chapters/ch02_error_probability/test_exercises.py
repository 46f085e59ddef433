"""Wrong answers that were once called correct."""

from scipy.special import ndtr

from bayeslab import BayesClassifier, Gaussian
from bayeslab.marking.checking import find

BAYES_ERROR = BayesClassifier([Gaussian(10, 4), Gaussian(14, 4)], [0.75, 0.25]).error()


def test_the_bayes_error_is_not_the_inspectors():
    for answer in (BAYES_ERROR, round(BAYES_ERROR, 3)):
        assert "Bayes error" in find("2.inspector").verdict(answer)


def test_two_slips_in_the_average_do_not_cancel():
    assert "Φ(−Δ) for a single reading" in find("2.average").verdict(ndtr(-(13 - 10) / 2))


def test_right_counts_are_not_blamed_for_the_form_of_the_answer():
    assert "right feature" in find("2.data").verdict((26, 32, "worst_perimeter"))
    assert "shares" in find("2.data").verdict((26 / 284, 32 / 284, "perimeter"))
