"""Each problem solved from its text, by fitting, counting, searching or finite differences."""

from itertools import combinations_with_replacement

import numpy as np
from scipy import stats
from scipy.optimize import brentq
from scipy.spatial.distance import cdist
from scipy.special import expit

from tests.chapters.problems import solves


@solves("13.circle_weights")
def test_circle_weights(text):
    centre, radius = text.read("centre (#, #)"), text.read("and radius #")

    def phi(x1, x2):
        return np.array([1, x1, x2, x1**2, x1 * x2, x2**2])

    on_circle = [centre + radius * np.array([np.cos(t), np.sin(t)]) for t in range(5)]
    features = [phi(*point) for point in [centre, *on_circle]]
    w = np.linalg.solve(features, [text.read("the score is #"), 0, 0, 0, 0, 0])
    level = text.read(r"\mid x) = # form")
    other = brentq(lambda r: expit(w @ phi(centre[0] + r, centre[1])) - level, 0, 20)
    return w, expit(w @ phi(*text.read("at x = (#, #)"))), other


@solves("13.which_degree")
def test_which_degree(text):
    d, alpha = int(text.read("with # measurements")), text.read(r"\alpha = #")
    degrees, losses, log_dets = text.table()[:, 1:].astype(float)
    k = np.array([len([*combinations_with_replacement(range(d + 1), int(q))]) for q in degrees])
    # The evidence is likelihood × prior / posterior at the MAP. Take a round posterior.
    prior = k * stats.norm.logpdf(0, scale=alpha**-0.5)
    posterior = k * stats.norm.logpdf(0, scale=np.exp(-log_dets / k / 2))
    assert (prior < posterior).all() and (np.diff(losses) < 0).all()
    plain = type(text)(text.replace("approx r", "approx 1r").replace("approx -r", "approx -1r"))
    mu, sigma = (
        a * 1e4**q for a, q in map(plain.read, [r"\mu \approx #r^#", r"\sigma \approx #r^#"])
    )
    return k, prior - losses - posterior, expit(mu / np.sqrt(1 + np.pi * sigma**2 / 8))


@solves("13.softmax_step")
def test_softmax_step(text):
    W, x = text.matrix(), text.read("x = (#, #)")
    label = next(k for k in range(3) if rf"belongs to $\omega_{k + 1}" in text)
    alpha, rate = text.read(r"\alpha = #"), text.read("rate #")

    def probability(W, x, k):
        """Use only the log odds of each class against class k."""
        return 1 / np.exp((W - W[k]) @ [1, *x]).sum()

    def penalised(W):
        return -np.log(probability(W, x, label)) + alpha / 2 * (W**2).sum()

    def total_loss(X, y):
        return -np.log(np.prod([probability(W, *each) for each in zip(X, y, strict=True)]))

    nudges = 1e-5 * np.eye(9).reshape(9, 3, 3)
    gradient = np.reshape([(penalised(W + h) - penalised(W - h)) / 2e-5 for h in nudges], (3, 3))
    return [probability(W, x, k) for k in range(3)], W - rate * gradient, total_loss


@solves("13.against_the_rest")
def test_against_the_rest(text):
    centres = [text.read("c_1 = (#, #)"), text.read("c_2 = (#, #)")]
    width, W = text.read("h = #"), text.table()[1:, 1:].astype(float)

    def own(x):
        heights = stats.norm.pdf([0, *cdist([x], centres)[0]], scale=width)
        return (1 + np.tanh(W @ heights / heights[0] / 2)) / 2

    def probabilities(x):
        unscaled = own(x)
        return unscaled / unscaled.sum()

    return own(text.read("At x = (#, #)")), probabilities([90, -70])[2], probabilities
