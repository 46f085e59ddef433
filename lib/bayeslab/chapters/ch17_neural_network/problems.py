"""Problems on a network's two passes, its training, and the posterior that it estimates."""

from math import log

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.special import expit as sigmoid

from bayeslab.marking import Exercise, Part, Problem, factor, frac, terms, tex
from bayeslab.numerics.checks import Array
from bayeslab.plots import style


def _products(weights: Array, values: Array) -> str:
    """Write out an intercept, and each further weight times its value."""
    pairs = zip(weights[1:], values, strict=True)
    return " + ".join([tex(weights[0]), *(rf"{factor(a)} \times {factor(b)}" for a, b in pairs)])


def forward_pass(rng: Generator) -> Problem | None:
    V = rng.choice([-1, -0.5, 0.5, 1], (2, 3))
    w, x = rng.choice([-2, -1, 1, 2], 3), rng.choice([-2, -1, 1, 2], 2)
    z = V[:, 0] + V[:, 1:] @ x
    h = np.tanh(z)
    a = w[0] + w[1:] @ h
    if not z.all() or np.abs(z).max() > 2 or abs(z[0]) == abs(z[1]) or not 0.3 < abs(a) < 3:
        return None

    def outputs(X: Array) -> Array:
        return sigmoid(w[0] + np.tanh(V[:, 0] + X @ V[:, 1:].T) @ w[1:])

    inputs = ["x_1", "x_2"]
    units = [terms([*v[1:], v[0]], inputs) for v in V]
    statement = rf"""
        A network has two hidden units and the score $a$:

        $$h_1 = \tanh({units[0]}), \qquad h_2 = \tanh({units[1]}),$$

        $$a = {terms([*w[1:], w[0]], ["h_1", "h_2"])}.$$

        Its predicted probability of $\omega_2$ is the sigmoid $s(a)$."""
    first = Part(
        "hidden",
        f"Find the values of the two units at $x = {tex(x)}$. Give a list, with $h_1$ first.",
        Exercise(
            h.tolist(),
            "Work out each unit's weighted sum, and apply tanh to it.",
            {
                "Those are the weighted sums. Apply tanh to each.": z,
                "The units use tanh, and not the sigmoid.": sigmoid(z),
                "You left out the units' intercepts.": np.tanh(V[:, 1:] @ x),
            },
        ),
        rf"""
        First find the two weighted sums:

        $$z_1 = {_products(V[0], x)} = {tex(z[0])},$$

        $$z_2 = {_products(V[1], x)} = {tex(z[1])}.$$

        Applying tanh to each gives $h_1 = {tex(h[0])}$ and $h_2 = {tex(h[1])}$.""",
    )
    second = Part(
        "p_second",
        r"What probability of $\omega_2$ does the network give at this point?",
        Exercise(
            float(sigmoid(a)),
            "Put the units' values into the score, and apply the sigmoid.",
            {
                "That is the score. Apply the sigmoid to it.": a,
                "That is the probability of ω₁.": sigmoid(-a),
                "You left out the score's intercept.": sigmoid(a - w[0]),
            },
        ),
        rf"""
        The score is a weighted sum of the units' values:

        $$a = {_products(w, h)} = {tex(a)}.$$

        The sigmoid turns it into a probability:

        $$p = \frac{{1}}{{1 + \exp({tex(-a)})}} = {tex(sigmoid(a))}.$$""",
    )
    third = Part(
        "outputs",
        r"""
        Write a function `outputs(X)` for this network. `X` is a numpy array of shape (n, 2), with
        one point $(x_1, x_2)$ in each row. Return the n probabilities of $\omega_2$.""",
        Exercise(
            outputs,
            "Compute both units for all the rows, then the scores, and then their sigmoids.",
            {
                "Those are the probabilities of ω₁.": lambda X: 1 - outputs(X),
                "Those are the scores. Apply the sigmoid to them.": (
                    lambda X: np.log(outputs(X) / (1 - outputs(X)))
                ),
                "You left out tanh.": lambda X: sigmoid(w[0] + (V[:, 0] + X @ V[:, 1:].T) @ w[1:]),
            },
            random=lambda rng: (rng.normal(size=(4, 2)),),
        ),
        f"""
        The steps are the same, and numpy does each of them for all the rows at once.

        ```python
        def outputs(X):
            h1 = np.tanh(X @ {V[0, 1:].tolist()} + ({V[0, 0]:g}))
            h2 = np.tanh(X @ {V[1, 1:].tolist()} + ({V[1, 0]:g}))
            a = np.column_stack([h1, h2]) @ {w[1:].tolist()} + ({w[0]})
            return 1 / (1 + np.exp(-a))
        ```""",
        marks=2,
    )
    return Problem("A forward pass", statement, [first, second, third])


def backward_pass(rng: Generator) -> Problem | None:
    h = rng.choice([-0.8, -0.6, -0.5, -0.4, 0.4, 0.5, 0.6, 0.8], 2, replace=False)
    w, x = rng.choice([-3, -2, -1, 2, 3], 3), rng.choice([-3, -2, 2, 3, 4], 2, replace=False)
    t, j = int(rng.integers(2)), int(rng.integers(1, 3))
    a = w[0] + w[1:] @ h
    if not 0.1 < abs(a) < 2:
        return None
    p = float(sigmoid(a))
    delta, slope, inputs = p - t, 1 - h[j - 1] ** 2, np.append(1, x)
    unit_delta, by_w = delta * w[j] * slope, delta * np.append(1, h)

    statement = rf"""
        A network has two tanh units, and the output $p = s(w_0 + w_1h_1 + w_2h_2)$, with the
        weights $w = {tex(w)}$. This is its probability of $\omega_2$. At a training point with
        $(x_1, x_2) = {tex(x)}$, the units have the values $h = {tex(h)}$. The point belongs to
        $\omega_{t + 1}$. Its loss $\ell$ is the cross-entropy, with natural logarithms."""
    first = Part(
        "for_w",
        r"Find the derivatives of $\ell$ with respect to $w_0$, $w_1$ and $w_2$, as a list.",
        Exercise(
            by_w.tolist(),
            "Find the score's error p − t, and multiply it by the input of each weight.",
            {
                "The error is p − t, not t − p.": -by_w,
                "The label t is 0 for ω₁, and 1 for ω₂.": (p - 1 + t) * np.append(1, h),
                "The error p − t already includes the slope of the sigmoid.": by_w * p * (1 - p),
            },
        ),
        rf"""
        Finish the forward pass. The score is $a = {_products(w, h)} = {tex(a)}$, and its sigmoid
        is $p = {tex(p)}$. The label is $t = {t}$, so the score's error is
        $\delta = {tex(p)} - {t} = {tex(delta)}$.

        The three weights have the inputs 1, $h_1$ and $h_2$. Multiply each input by $\delta$:

        $$(\delta,\ \delta h_1,\ \delta h_2) = {tex(by_w)}.$$""",
    )
    second = Part(
        "for_v",
        rf"""
        Unit {j} computes $h_{j} = \tanh(v_0 + v_1x_1 + v_2x_2)$. Find the derivatives of $\ell$
        with respect to its weights $v_0$, $v_1$ and $v_2$, as a list.""",
        Exercise(
            (unit_delta * inputs).tolist(),
            "Pass the error back through the unit's output weight and through tanh.",
            {
                "You left out the slope of tanh, which is 1 − h².": delta * w[j] * inputs,
                "You left out the unit's output weight.": delta * slope * inputs,
                "The unit's value h is already tanh z. Do not apply tanh to it again.": (
                    delta * w[j] * (1 - np.tanh(h[j - 1]) ** 2) * inputs
                ),
            },
        ),
        rf"""
        The unit's error is the score's error, times the unit's output weight, times the slope of
        tanh. That slope is $1 - {factor(h[j - 1])}^2 = {tex(slope)}$, so

        $$\delta_{j} = \delta\,w_{j}\,(1 - h_{j}^2)
        = {tex(delta)} \times {factor(w[j])} \times {tex(slope)} = {tex(unit_delta)}.$$

        The unit's weights have the inputs 1, $x_1$ and $x_2$. Multiply each input by $\delta_{j}$:

        $$(\delta_{j},\ \delta_{j} x_1,\ \delta_{j} x_2) = {tex(unit_delta * inputs)}.$$""",
        marks=2,
    )
    return Problem("A backward pass", statement, [first, second])


def training_run(rng: Generator) -> Problem | None:
    d, units = int(rng.integers(4, 21)), int(rng.integers(5, 31))
    batch, per_epoch = int(rng.choice([20, 25, 40, 50])), 4 * int(rng.integers(3, 13))
    epochs, rate = 5 * int(rng.integers(2, 9)), rng.choice([0.1, 0.2, 0.5])
    start, g = int(rng.integers(1, 5)) / 2, rng.choice([-0.8, -0.6, -0.4, 0.4, 0.6, 0.8], 3)
    count, n = units * (d + 1) + units + 1, batch * per_epoch
    moves = [0.0]
    for gradient in g:
        moves.append(0.9 * moves[-1] - rate * gradient)
    end = start + sum(moves)
    if abs(end) < 0.2:
        return None

    statement = f"""
        A network for two classes has {d} measurements, one hidden layer of {units} units, and one
        score. It is trained on {n} points for {epochs} epochs, by stochastic gradient descent with
        mini-batches of {batch} points."""
    first = Part(
        "weights",
        "How many weights does the network have, including all the intercepts?",
        Exercise(
            count,
            "Count the weights of one hidden unit, multiply by the units, and add the score's.",
            {
                "Count both the units' intercepts and the score's weights.": units * d + units,
                "The score has an intercept too.": count - 1,
                "Count the intercepts, and the score's weights too.": units * d,
            },
        ),
        rf"""
        Each unit has a weight for each measurement, and an intercept. The score has a weight for
        each unit, and an intercept. The total is
        ${units} \times ({d} + 1) + ({units} + 1) = {count}$.""",
    )
    second = Part(
        "steps",
        "How many steps does the training take?",
        Exercise(
            epochs * per_epoch,
            "Each mini-batch gives one step, and each epoch uses every point once.",
            {
                "That is the number of steps in one epoch.": per_epoch,
                "That would be one step for each point.": epochs * n,
            },
        ),
        rf"""
        One epoch has ${frac(n, batch)} = {per_epoch}$ mini-batches, and each gives one step. So
        there are ${epochs} \times {per_epoch} = {epochs * per_epoch}$ steps.""",
    )
    worked = "\n\n".join(
        rf"$$u_{i + 1} = 0.9 \times {factor(moves[i])} - {tex(rate)} \times {factor(g[i])}"
        rf" = {tex(moves[i + 1])}{',,.'[i]}$$"
        for i in range(3)
    )
    third = Part(
        "weight",
        rf"""
        Training uses momentum: $u \leftarrow 0.9\,u - \eta\,g$, and then
        $\theta \leftarrow \theta + u$, with $\eta = {tex(rate)}$. One weight starts at
        $\theta = {tex(start)}$, with $u = 0$. In the first three steps its gradients $g$ are
        ${tex(g)}$. What is the weight after these three steps?""",
        Exercise(
            float(end),
            "Work out the three moves in turn. Each keeps 0.9 of the one before.",
            {
                "You left out the momentum.": start - rate * g.sum(),
                "Add all three moves to the weight, and not only the last.": start + moves[-1],
                "Each move goes against the gradient.": start - sum(moves),
            },
        ),
        f"""
        Each move keeps 0.9 of the one before, and adds a step against the new gradient:

        {worked}

        The weight makes all three moves, so it ends at
        ${terms([start, *moves[1:]])} = {tex(end)}$.""",
    )
    return Problem("A training run", statement, [first, second, third])


def best_output(rng: Generator) -> Problem | None:
    prior = rng.choice([0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8])
    densities = rng.choice(np.arange(1, 10), 2, replace=False) / 10
    joint = np.array([1 - prior, prior]) * densities
    P = float(joint[1] / joint.sum())
    if not 0.1 < P < 0.9 or abs(P - 0.5) < 0.05:
        return None
    sure = rng.choice([0.95, 0.98, 0.99] if P > 0.5 else [0.05, 0.02, 0.01])
    products = [rf"{q:g} \times {d:g}" for q, d in zip([1 - prior, prior], densities, strict=True)]

    def mean_loss(p: float | Array) -> Array:
        return -P * np.log(p) - (1 - P) * np.log(1 - p)

    def picture(ax: Axes) -> None:
        """The mean loss at this x is lowest when the output equals the true posterior."""
        p = np.linspace(0.005, 0.995, 199)
        ax.plot(p, mean_loss(p), color=style.INK)
        ax.plot(P, mean_loss(P), "o", color=style.dark(2), label="the true posterior")
        ax.plot(sure, mean_loss(sure), "s", color=style.dark(3), label="the overfitted network")
        ax.set(xlabel="output p", ylabel="mean loss at x", ylim=(0, 3))
        ax.legend(loc="upper center", frameon=True)

    statement = rf"""
        A network is trained on the cross-entropy, and its output $p$ is a probability of
        $\omega_2$. The prior of $\omega_2$ is {prior:g}. At one place $x$, the true densities are
        $p(x \mid \omega_1) = {densities[0]:g}$ and $p(x \mid \omega_2) = {densities[1]:g}$.
        Use natural logarithms."""
    first = Part(
        "best",
        "Which output at this $x$ gives the lowest mean loss on new points there?",
        Exercise(
            P,
            "The cross-entropy is lowest at the true posterior. Find it by Bayes' rule.",
            {
                "That is the posterior of ω₁.": 1 - P,
                "You left out the priors.": densities[1] / densities.sum(),
                "That is the better decision. But a certain output has an infinite mean loss.": (
                    float(P > 0.5)
                ),
            },
        ),
        rf"""
        The mean loss is lowest when the output equals the true posterior. By Bayes' rule, that is

        $$P = {frac(products[1], " + ".join(products))} = {tex(P)}.$$""",
    )
    second = Part(
        "losses",
        f"""
        An overfitted network has the output {sure:g} at this $x$. Find the mean loss on new points
        at $x$, first for the best output and then for this network. Give a list of two numbers.""",
        Exercise(
            [float(mean_loss(P)), float(mean_loss(sure))],
            "Weight the loss of each class by its true posterior at x.",
            {
                "That counts only the points of ω₂. Points of both classes occur at x.": (
                    [-log(P), -log(sure)]
                ),
                "Weight the two losses by the true posteriors, and not by the network's output.": (
                    [mean_loss(P), -sure * log(sure) - (1 - sure) * log(1 - sure)]
                ),
                "Use natural logarithms.": [mean_loss(P) / log(2), mean_loss(sure) / log(2)],
            },
        ),
        rf"""
        A share $P$ of the points at $x$ have the loss $-\ln p$, and the rest have the loss
        $-\ln(1 - p)$. For the best output, the mean is

        $$-{tex(P)} \ln {tex(P)} - {tex(1 - P)} \ln {tex(1 - P)} = {tex(mean_loss(P))}.$$

        For the overfitted network, it is

        $$-{tex(P)} \ln {tex(sure)} - {tex(1 - P)} \ln {tex(1 - sure)} = {tex(mean_loss(sure))}.$$

        Both outputs lead to the same decision, and so to the same error at $x$. Only the loss
        shows that the network is too sure.""",
        marks=2,
        picture=picture,
    )
    return Problem("The best output", statement, [first, second])


PROBLEMS = [forward_pass, backward_pass, training_run, best_output]
