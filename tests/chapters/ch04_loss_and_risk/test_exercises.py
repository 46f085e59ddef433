"""A wrong answer that was once called correct, and the reader's rule with and without reject."""

import pytest

from bayeslab import labs
from bayeslab.marking.checking import find
from bayeslab.marking.exercise import CORRECT


def test_a_threshold_needs_three_right_digits():
    assert find("4.3").verdict(10.44).startswith("not yet.")
    assert find("4.3").verdict(10.4) == CORRECT


@pytest.mark.parametrize("settings", [{}, {"reject_cost": 0.1}, {"reject": False}])
def test_the_built_rule_has_the_bayes_risk_at_any_reject_cost(settings):
    lab = labs.your_classifier("4.build", find("4.build").right, **settings)
    assert lab.numbers["risk, yours"] == lab.numbers["Bayes risk"]
    lab.close()
