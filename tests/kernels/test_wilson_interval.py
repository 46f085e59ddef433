import numpy as np
import pytest
from scipy import stats

from bayeslab.kernels import wilson_interval


@pytest.mark.parametrize(("mistakes", "n"), [(0, 30), (1, 1), (8, 100), (50, 50), (1576, 10_000)])
def test_the_interval_is_scipys(mistakes, n):
    expected = stats.binomtest(mistakes, n).proportion_ci(method="wilson")
    assert wilson_interval(mistakes, n) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("error", [0.02, 0.1587, 0.5])
@pytest.mark.parametrize("n", [100, 1000])
def test_about_one_interval_in_twenty_misses(error, n):
    counts = np.arange(n + 1)
    low, high = wilson_interval(counts, n)
    coverage = stats.binom.pmf(counts, n, error) @ ((low <= error) & (error <= high))
    assert coverage == pytest.approx(0.95, abs=0.015)
