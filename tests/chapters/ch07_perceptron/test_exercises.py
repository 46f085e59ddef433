"""Wrong answers that once passed, and other ways of being right."""

import pytest

from bayeslab import Perceptron
from bayeslab.marking.checking import find
from bayeslab.marking.exercise import CORRECT


@pytest.mark.parametrize("bound", [1, 0.5, 0.1])
def test_updating_on_a_small_positive_margin_is_refused(bound):
    verdict = find("7.2").verdict(lambda w, x, y: w + y * x if y * (x @ w) < bound else w)
    assert verdict.startswith("not yet")


def test_the_librarys_perceptron_passes_the_build():
    def pocket(X, y, limit):
        model = Perceptron(pocket=True, max_updates=limit).fit(X[:, 1:], y)
        return [model.intercept_, *model.coef_]

    assert find("7.build").verdict(pocket) == CORRECT
