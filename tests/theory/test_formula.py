import math

import numpy as np
import pytest
from numpy import inf
from scipy import stats

from bayeslab import BayesClassifier, Density

KNOWN = [
    (lambda x: x, 0, 1, stats.beta(2, 1)),
    (lambda x: 1, 2, 5, stats.uniform(2, 3)),
    (lambda x: x if x < 1 else 2 - x, 0, 2, stats.triang(0.5, 0, 2)),
    (lambda x: max(0, 1 - abs(x)), -inf, inf, stats.triang(0.5, -1, 2)),
    (lambda x: (abs(x - 0.3) < 0.1) * 1.0, 0, 1, stats.uniform(0.2, 0.2)),
    (lambda x: x**2 * math.exp(-x), 0, inf, stats.gamma(3)),
    (lambda x: np.exp(x) / (1 + np.exp(x)) ** 2, -inf, inf, stats.logistic()),
    (lambda x: 1 / (1 + x**2), -inf, inf, stats.cauchy()),
    (lambda x: np.exp(-((x - 1000) ** 2) / 2), -inf, inf, stats.norm(1000)),
    (lambda x: np.exp(-x * 1e8), 0, inf, stats.expon(0, 1e-8)),
    (lambda x: x**-0.5, 0, 1, stats.beta(0.5, 1)),
    (lambda x: x**-3, 1, inf, stats.pareto(2)),
    (np.cos, -np.pi / 2, np.pi / 2, stats.anglit(0, 2)),
]


@pytest.mark.parametrize(("formula", "low", "high", "known"), KNOWN)
def test_it_agrees_with_scipys_closed_form(formula, low, high, known):
    density, shares = Density(formula, low, high), np.linspace(0.001, 0.999, 40)
    x = known.ppf(shares)
    assert density.pdf(x) == pytest.approx(known.pdf(x), rel=1e-8)
    assert np.array(density.tails(x)) == pytest.approx(np.array([shares, 1 - shares]), abs=1e-9)
    assert stats.kstest(density.sample(2000)[:, 0], known.cdf).pvalue > 0.01
    rival = stats.laplace(known.median(), known.ppf(0.9) - known.median())
    ours, theirs = (BayesClassifier([each, rival]).error() for each in (density, known))
    assert ours == pytest.approx(theirs, abs=1e-8)


@pytest.mark.parametrize(
    ("formula", "low", "high", "said"),
    [
        (lambda x: x, -1, 2, "must not be negative"),
        (np.sin, 0, 3.15, "must not be negative"),
        (lambda x: -1, 0, 1, "must not be negative"),
        (lambda x: 0, 0, 1, "it is 0"),
        (lambda x: 1, 0, inf, "near x = inf"),
        (lambda x: 1 / x, 1, inf, "near x = inf"),
        (lambda x: 1 / x, 0, 1, "near x = 0"),
        (lambda x: 1 / (1 - x), 0, 1, "near x = 1"),
        (lambda x: 1 / abs(x - 0.3), 0, 1, "cannot be normalised"),
        (math.exp, 0, inf, "cannot be normalised"),
        (np.sqrt, -1, 1, "not a finite number"),
        (lambda x: 1, 1, 0, "low must be less"),
    ],
)
def test_what_is_no_density_is_refused(formula, low, high, said):
    with pytest.raises(ValueError, match=said):
        Density(formula, low, high)
