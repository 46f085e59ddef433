"""Each problem solved from its text, with scikit-learn, curve fitting or finite differences."""

import numpy as np
from numpy.polynomial import Polynomial
from sklearn.linear_model import Perceptron

from tests.chapters.problems import solves


def points(text):
    cells = text.table()[1:, 1:].astype(float)
    return cells[:, :2], cells[:, 2]


@solves("7.least_squares")
def test_least_squares(text):
    x, y = text.table()[:, 1:].astype(float)
    far, label = text.read("added at x = #"), -1 if "the label $-1$" in text else 1
    old, new = Polynomial.fit(x, y, 1), Polynomial.fit([*x, far], [*y, label], 1)
    assert label * old(far) > 1.5, "the working says that this margin is well above 1"
    assert (y * old(x) > 0).all(), "and that the old threshold made no mistake"
    return old.convert().coef, old.roots()[0], new.roots()[0]


@solves("7.perceptron_by_hand")
def test_perceptron_by_hand(text):
    X, y = points(text)
    models = [Perceptron(shuffle=False, tol=None, max_iter=n).fit(X, y) for n in (1, 20)]
    return [[*model.intercept_, *model.coef_[0]] for model in models]


@solves("7.update_bound")
def test_update_bound(text):
    X, y = points(text)
    w = text.read("= (#, #, #) separate")
    steps = [label * np.array([1, *x]) for x, label in zip(X, y, strict=True)]
    gamma = min(step @ w for step in steps) / np.linalg.norm(w)
    bound = (max(map(np.linalg.norm, steps)) / gamma) ** 2
    running, updates = np.zeros(3), 0
    while wrong := [step for step in steps if step @ running <= 0]:
        running, updates = running + wrong[0], updates + 1
        assert updates <= bound + 1e-9
    return gamma, bound


@solves("7.losses_and_pocket")
def test_losses_and_pocket(text):
    X, y = points(text)
    w = text.read("weights (w_0, w_1, w_2) = (#, #, #)")

    def scores(w):
        return w[0] + X @ w[1:]

    def loss(w, wanted=0.0):
        return np.clip(wanted - y * scores(w), 0, None).sum()

    def pocket(history):
        return max(history, key=lambda w: np.mean(np.sign(scores(w)) == y))

    # Asking for a margin of ½ makes a point on the line count as a mistake.
    gradient = np.array([loss(w + h, 0.5) - loss(w - h, 0.5) for h in np.eye(3) / 100]) * 50
    updated = w - text.read(r"\eta = #") * gradient
    return [np.sum((y - scores(w)) ** 2), loss(w)], updated, pocket
