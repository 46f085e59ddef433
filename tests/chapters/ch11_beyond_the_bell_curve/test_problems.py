"""Each problem solved from its text, on a grid, or with scipy and scikit-learn."""

import numpy as np
from scipy import stats
from scipy.optimize import brentq
from scipy.spatial import KDTree
from sklearn.neighbors import KernelDensity

from tests.chapters.problems import numbers, solves


@solves("11.triangle_in_box")
def test_triangle_in_box(text):
    left, right = text.read("triangle from # to #")
    centre, width = text.read("peak at #"), text.read("uniform from 0 to #")
    prior = text.read(r"\omega_1 is #")

    def first(x):
        return prior * np.interp(x, [left, centre, right], [0, 2 / (right - left), 0])

    x, second = text.read("at x = #"), (1 - prior) * stats.uniform.pdf(centre, 0, width)
    thresholds = [brentq(lambda x: first(x) - second, end, centre) for end in (left, right)]
    error = width * np.minimum(first((np.arange(20_000) + 0.5) * width / 20_000), second).mean()
    return first(x) / (first(x) + second), thresholds, error


@solves("11.counting_links")
def test_counting_links(text):
    means = [text.read("is # for honest"), text.read("and # for spam"), text.read("with mean #")]
    prior, share = text.read("# % are honest") / 100, text.read("# % of the spam") / 100
    joint = stats.poisson.pmf(np.arange(60)[:, None], means) * [prior, 1 - prior, 1 - prior]
    later = joint * [1, 1 - share, share]
    least, error = joint[:, :2].argmax(axis=1).argmax(), joint[:, :2].min(axis=1).sum()
    return least, error, lambda x: later[x, 1:].sum() / later[x].sum()


@solves("11.two_windows")
def test_two_windows(text):
    points, priors = map(numbers, text.table()[1:, 1]), text.table()[1:, 2].astype(float)
    points, x, h = list(points), text.read("classify x = #"), text.read("h = #")

    def densities(kernel, bandwidth):
        model = KernelDensity(kernel=kernel, bandwidth=bandwidth)
        return np.exp([model.fit(own[:, None]).score([[x]]) for own in points])

    weighted = priors * densities("gaussian", h)
    grid, sigma = np.arange(-50, 50, 0.1), text.read("with standard deviation #")
    average = 0.1 * stats.norm.pdf(grid, 0, sigma) @ stats.norm.pdf(0, grid, h)
    return densities("tophat", text.read("width #") / 2), weighted[1] / weighted.sum(), average


@solves("11.nearest_votes")
def test_nearest_votes(text):
    X, second = text.table()[1:, 1:3].astype(float), text.table()[1:, 3] == r"\omega_2"
    x, prior = text.read("x = (#, #)"), text.read(r"\omega_2 is #")
    five = KDTree(X).query(x, 5)[1]
    # Weight the rows so that each class has its real share of the training set.
    weights = np.where(second, prior / second.sum(), (1 - prior) / (~second).sum())
    units = [1, text.read("multiplied by #")]
    return (
        [second[five[:k]].mean() for k in (1, 3, 5)],
        np.average(second[five], weights=weights[five]),
        KDTree(X * units).query(x * units, 3)[1] + 1,
    )
