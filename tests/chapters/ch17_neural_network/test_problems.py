"""Each problem solved from its text, by evaluating its formulas, by differences or by search."""

import re
from math import exp, log, tanh

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.stats import entropy

from tests.chapters.problems import solves


def linear(formula):
    """A printed sum, such as 2x_1 - x_2 + 0.5, as a function of its two symbols."""
    code = re.sub(r"(\d)([xh])", r"\1*\2", formula)
    return lambda u, v: eval(code, {"x_1": u, "x_2": v, "h_1": u, "h_2": v})


def slopes(f, at):
    return [(f(at + step) - f(at - step)) / 2e-6 for step in 1e-6 * np.eye(len(at))]


@solves("17.forward_pass")
def test_forward_pass(text):
    units = [linear(each) for each in re.findall(r"\\tanh\((.*?)\)", text)]
    score = linear(re.search(r"\$\$a = (.*?)\.\$\$", text)[1])

    def hidden(x):
        return [tanh(unit(*x)) for unit in units]

    def outputs(X):
        return [1 / (1 + exp(-score(*hidden(x)))) for x in X]

    x = text.read("x = (#, #)")
    return hidden(x), outputs([x])[0], outputs


@solves("17.backward_pass")
def test_backward_pass(text):
    w, h = text.read("w = (#, #, #)"), text.read("h = (#, #)")
    x, j = np.append(1, text.read("x_2) = (#, #)")), int(text.read("Unit # computes"))
    sign = 1 if re.search(r"belongs to\s+\$\\omega_2", text) else -1

    def loss(w, h):
        return log(1 + exp(-sign * (w[0] + w[1:] @ h)))

    def after(change):
        return loss(w, np.tanh(np.arctanh(h) + np.eye(2)[j - 1] * (change @ x)))

    return slopes(lambda w: loss(w, h), w), slopes(after, np.zeros(3))


@solves("17.training_run")
def test_training_run(text):
    d, units = map(int, text.read("has # measurements, one hidden layer of # units"))
    n, epochs = map(int, text.read("on # points for # epochs"))
    arrays = [np.empty((d, units)), np.empty(units), np.empty((units, 1)), np.empty(1)]
    steps = [first for _ in range(epochs) for first in range(0, n, int(text.read("batches of #")))]
    # Each gradient goes on moving the weight in all the later steps: a geometric series.
    effects = (1 - 0.9 ** np.array([3, 2, 1])) / (1 - 0.9)
    moved = text.read(r"with \eta = #") * effects @ text.read("are (#, #, #)")
    return sum(each.size for each in arrays), len(steps), text.read(r"at \theta = #") - moved


@solves("17.best_output")
def test_best_output(text):
    prior = text.read(r"\omega_2 is #")
    counts = np.array([(1 - prior) * text.read("_1) = #"), prior * text.read("_2) = #")])

    def loss(p):
        return entropy(counts) + entropy(counts, [1 - p, p])

    best = minimize_scalar(loss, bounds=(0.01, 0.99), options={"xatol": 1e-9})
    return best.x, [best.fun, loss(text.read("has the output #"))]
