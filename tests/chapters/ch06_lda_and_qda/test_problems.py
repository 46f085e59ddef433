"""Each problem solved from its text, with scipy's densities and scikit-learn's estimates."""

import numpy as np
from scipy import linalg, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from tests.chapters.problems import numbers, solves


def classes(text, matrices):
    means = text.read(r"\mu_1 = (#, #)"), text.read(r"\mu_2 = (#, #)")
    priors = text.read(r"P(\omega_1) = # and P(\omega_2) = #")
    one, two = map(stats.multivariate_normal, means, map(text.matrix, matrices))
    return one, two, lambda x: two.logpdf(x) - one.logpdf(x) + np.log(priors[1] / priors[0])


@solves("6.lda_line")
def test_lda_line(text):
    one, two, log_odds = classes(text, [0, 0])
    # With equal priors, the error is half of the area under the lower density.
    w = log_odds(np.eye(2)) - log_odds([0, 0])
    along = [stats.norm(c.mean @ w, np.sqrt(w @ c.cov @ w)) for c in (one, two)]
    z = np.linspace(along[0].ppf(1e-9), along[1].isf(1e-9), 8001)
    error = np.minimum(along[0].pdf(z), along[1].pdf(z)).sum() * (z[1] - z[0]) / 2
    return w, log_odds([0, 0]), error


@solves("6.qda_conic")
def test_qda_conic(text):
    one, two, f = classes(text, [0, 1])
    assert f(one.mean) < 0 < f(two.mean), "there is a boundary"
    axes = np.eye(2)
    A = np.array([[f(a + b) - f(a) - f(b) + f([0, 0]) for a in axes] for b in axes]) / 2
    values, vectors = np.linalg.eigh(A)
    flat = vectors[:, np.abs(values) < 1e-9].T
    if len(flat):
        assert len(flat) == 1 and abs(f(flat[0]) - f([0, 0])) > 1e-6, "it is not parallel lines"
        return A, "parabola", f
    return A, "ellipse" if values.prod() > 0 else "hyperbola", f


@solves("6.pool_and_shrink")
def test_pool_and_shrink(text):
    groups = [numbers(cell).reshape(-1, 2) for cell in text.table()[1:, 1]]
    X, y = np.vstack(groups), np.repeat([0, 1], [len(group) for group in groups])
    pooled = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y).covariance_
    s, target = text.read("with s = #"), np.diag(stats.moment(X, 2))
    return pooled, np.average([pooled, target], axis=0, weights=[1 - s, s])


@solves("6.fisher_three_classes")
def test_fisher_three_classes(text):
    rows, pooled = text.table()[1:], text.matrix()
    # Put each point at its class's mean. What variation is left is between the classes.
    points = np.repeat([numbers(cell) for cell in rows[:, 2]], rows[:, 1].astype(int), axis=0)
    between, w = np.cov(points.T, ddof=0), text.read("direction w = (#, #)")
    greatest = linalg.eigh(between, pooled, eigvals_only=True)[-1]
    return len(points) * between, np.var(points @ w) / (w @ pooled @ w), greatest
