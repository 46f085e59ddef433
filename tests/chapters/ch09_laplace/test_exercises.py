import pytest

from bayeslab.marking.checking import find


@pytest.mark.parametrize(
    ("precision", "advice"),
    [
        (3 + 2 * 0.25 * 5, "x², not to x"),
        (3 + 2 * 0.5 * 5, "Add up"),
        (2 * 0.25 * 25, "left out the prior"),
        (3 + 0.25 * 25, "one point"),
    ],
)
def test_each_slip_in_the_precision_gives_its_own_result(precision, advice):
    assert advice in find("9.spread").verdict(precision**-0.5)
