"""The advice on a two-class rule that is nearly right."""

import pytest

from bayeslab.marking.checking import find


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        (lambda x, p, q, prior: q(x) > p(x), "ignore the priors"),
        (lambda x, p, q, prior: (1 - prior) * q(x) >= prior * p(x), "Only the tie"),
        (lambda x, p, q, prior: (1 - prior) * q(x) < prior * p(x), "Class 1 is ω₂"),
    ],
)
def test_the_advice_names_the_mistake_that_was_made(rule, advice):
    assert advice in find("1.build").verdict(rule)
