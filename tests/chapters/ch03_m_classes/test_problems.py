"""Each problem solved from its text, with scipy's densities, by searching, or by counting cases."""

import numpy as np
from scipy import stats
from scipy.optimize import brentq
from scipy.spatial.distance import mahalanobis

from tests.chapters.problems import numbers, solves


@solves("3.three_on_a_line")
def test_three_on_a_line(text):
    means, priors = text.table()[1:, 1:].astype(float)
    sigma, grid = text.read("the variance #") ** 0.5, np.linspace(-35, 35, 14_001)

    def weighted(x):
        return priors * stats.norm.pdf(np.asarray(x)[..., None], means, sigma)

    curves = weighted(grid)
    turns = np.flatnonzero(np.diff(curves.argmax(axis=1)))
    assert len(turns) == 2
    cuts = [
        brentq(lambda x, k=k: np.diff(weighted(x))[k], grid[i], grid[i + 1])
        for k, i in enumerate(turns)
    ]
    middle = np.linspace(*cuts, 2001)
    c22 = np.trapezoid(weighted(middle)[:, 1], middle) / priors[1]
    return cuts, c22, 1 - np.trapezoid(curves.max(axis=1), grid)


@solves("3.missing_entries")
def test_missing_entries(text):
    cells, sizes = text.table()[1:, 1:], np.rint(100 * text.read("priors #, # and #."))
    rest = 1 - sum(float(c) for c in cells[(cells == "a").any(axis=1)][0] if c not in "ab")

    def cases(a):
        filled = {"a": a, "b": rest - a}
        return sizes[:, None] * [[float(filled.get(c, c)) for c in row] for row in cells]

    a = brentq(lambda a: cases(a)[~np.eye(3, dtype=bool)].sum() - 100 * text.read("P_e = #"), 0, 1)
    decided = cases(a)[:, int(text.read(r"decides \omega_# for a random")) - 1]
    truly = decided[int(text.read(r"belongs to \omega_#")) - 1]
    return [a, rest - a], decided.sum() / 100, truly / decided.sum()


@solves("3.nearest_mean")
def test_nearest_mean(text):
    means, x = [text.read(rf"\mu_{k} = (#, #)") for k in (1, 2, 3)], text.read("x = (#, #)")
    scale = np.diag(text.read("deviation #, the second has the standard deviation #"))
    rho = text.read("correlation is #")
    cov = scale @ [[1, rho], [rho, 1]] @ scale
    heights = np.array([stats.multivariate_normal.pdf(x, mean, cov) for mean in means])
    squared = [mahalanobis(x, mean, np.linalg.inv(cov)) ** 2 for mean in means]
    return cov, squared, 1 - heights.max() / heights.sum()


@solves("3.three_scores")
def test_three_scores(text):
    rows = np.array([numbers(" ".join(row[1:])) for row in text.table()[1:]])
    priors, means, sigmas = rows[:, 0], rows[:, 1:3], rows[:, 3:] ** 0.5

    def log_weighted(x):
        return np.log(priors) + stats.norm.logpdf(x, means, sigmas).sum(axis=1)

    def posteriors(x):
        weighted = np.exp(log_weighted(x))
        return weighted / weighted.sum()

    def height_of_line(x1):
        return brentq(lambda x2: np.diff(log_weighted([x1, x2]))[0], -500, 500)

    c = height_of_line(0)
    scores = log_weighted(text.read("at x = (#, #)")) + np.log(2 * np.pi)
    return scores, [height_of_line(1) - c, c], posteriors
