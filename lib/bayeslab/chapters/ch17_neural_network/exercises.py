"""A small neural network."""

from math import exp, tanh
from typing import Any

import numpy as np
from scipy.special import expit as sigmoid

from bayeslab import kernels
from bayeslab.chapters.ch17_neural_network import training
from bayeslab.chapters.ch17_neural_network.truths import TRUTHS
from bayeslab.marking.exercise import Exercise, Showing


def _s(a: float) -> float:
    return 1 / (1 + exp(-a))


def _network_case(rng: np.random.Generator) -> tuple[Any, Any, Any]:
    units, measurements = rng.integers(2, 5), rng.integers(1, 4)
    X = kernels.with_ones(rng.normal(size=(rng.integers(6, 9), measurements)))
    return rng.normal(size=(units, measurements + 1)), rng.normal(size=units + 1), X


def _labelled_case(rng: np.random.Generator) -> tuple[Any, ...]:
    V, w, X = _network_case(rng)
    return V, w, X, rng.permutation(np.arange(len(X)) % 2)


def _training_case(rng: np.random.Generator) -> tuple[Any, ...]:
    return *_labelled_case(rng), rng.uniform(0.2, 2), rng.uniform(0.1, 0.8), int(rng.integers(2, 7))


def _without_slope(V: Any, w: Any, X: Any, t: Any) -> Any:
    delta = sigmoid(kernels.network_forward(V, w, X)[1]) - t
    return np.outer(w[1:], delta @ X), kernels.network_gradient(V, w, X, t)[1]


def _scaled(factor: float, arrays: Any) -> Any:
    return tuple(factor * each for each in arrays)


def _train(V: Any, w: Any, X: Any, t: Any, alpha: float, rate: float, steps: int) -> Any:
    return training.descend((V, w), X, t, alpha, rate, steps)[-1]


def _fitted(train: Any, _: Any, X: Any, t: Any) -> Any:
    V, w = train(*training.random_start(8, 1), kernels.with_ones(X), t, 0.3, 1.0, 100)
    return lambda new: (kernels.network_forward(V, w, kernels.with_ones(new))[1] > 0).astype(int)


class _Library:
    """This is the same descent, from the same start, with the library's gradient."""

    def fit(self, X: Any, t: Any) -> None:
        self._decide = _fitted(_train, None, X, t)

    def predict(self, X: Any) -> Any:
        return self._decide(X)


_SCORE = 3 - 3 * tanh(3) + 3 * tanh(-1)
_ERRORS, _H = np.array([0.6, -0.7, 0.1]), np.array([0.5, -0.8])
_WEIGHTS = np.array([[1, 2], [-1, 0], [2, -1]])

EXERCISES = {
    "17.forward": Exercise(
        right=_s(_SCORE),
        hint="Find z₁ and z₂, apply tanh to each, find the score, and then apply the sigmoid.",
        mistakes={
            "That is the score. The probability is its sigmoid.": _SCORE,
            "That is the probability of ω₁.": _s(-_SCORE),
            "You left out tanh. The score uses h₁ and h₂, not z₁ and z₂.": _s(-9),
            "You left out the intercept w₀ = 3.": _s(_SCORE - 3),
            "The hidden units use tanh. Only the output uses the sigmoid.": (
                _s(3 - 3 * _s(3) + 3 * _s(-1))
            ),
        },
    ),
    "17.backward": Exercise(
        right=0.8 * -2 * 0.64 * 3,
        hint="Multiply four factors: p − t, the unit's output weight, 1 − h², and the input.",
        mistakes={
            "That is the unit's error δ₁. Multiply it by the input x₂.": 0.8 * -2 * 0.64,
            "You left out the slope of tanh, which is 1 − h².": 0.8 * -2 * 3,
            "The sign is wrong. The error is p − t, and w₁ is negative.": 0.8 * 2 * 0.64 * 3,
            "The class is ω₁, so t is 0, and not 1.": -0.2 * -2 * 0.64 * 3,
            "The slope of tanh is 1 − h², not h(1 − h).": 0.8 * -2 * 0.24 * 3,
        },
    ),
    "17.epochs": Exercise(
        right=2400,
        hint="Find the number of mini-batches in one epoch. Each of them gives one step.",
        mistakes={
            "That is the number of steps in one epoch.": 120,
            "That would be one step for each epoch. Each mini-batch gives a step.": 20,
            "That would be one step for each point. Each mini-batch gives a step.": 120_000,
        },
    ),
    "17.stop": Exercise(
        right=(40, "higher"),
        hint="Give an epoch, and one word. Which row comes from points that were not fitted?",
        mistakes={
            "The training loss favours the longest run. Use the validation loss.": (160, "higher"),
            "The epoch is right. But the lowest of several noisy estimates tends to be lucky.": (
                40,
                "lower",
            ),
        },
    ),
    "17.derive": Exercise(
        right=_ERRORS @ _WEIGHTS * (1 - _H**2),
        hint="A hidden unit changes all three scores, so add up three paths to the loss.",
        mistakes={
            "Those are the derivatives for h₁ and h₂. Go back through tanh too.": (
                _ERRORS @ _WEIGHTS
            ),
            "That is the path through the true class's score alone. Add the other two.": (
                _ERRORS[1] * _WEIGHTS[1] * (1 - _H**2)
            ),
            "The errors are p − t, not t − p.": -_ERRORS @ _WEIGHTS * (1 - _H**2),
        },
    ),
    "17.build-forward": Exercise(
        right=kernels.network_forward,
        random=_network_case,
        hint="Return two arrays: the units' values, of shape (n, J), and then the n scores.",
        mistakes={
            "Add the intercept w[0] to every score.": (
                lambda V, w, X: kernels.network_forward(V, np.append(0, w[1:]), X)
            ),
            "Apply tanh to the units' weighted sums.": (
                lambda V, w, X: (X @ V.T, w[0] + X @ V.T @ w[1:])
            ),
            "Return the scores themselves, and not their sigmoids.": (
                lambda V, w, X: (h := np.tanh(X @ V.T), sigmoid(w[0] + h @ w[1:]))
            ),
        },
    ),
    "17.build-backward": Exercise(
        right=kernels.network_gradient,
        random=_labelled_case,
        hint="Step 1 must pass first. Return the gradient for V, and then the gradient for w.",
        mistakes={
            "You left out the slope of tanh, which is 1 − h².": _without_slope,
            "The error is p − t, not t − p.": (
                lambda V, w, X, t: _scaled(-1, kernels.network_gradient(V, w, X, t))
            ),
            "L is a sum over the points, so do not divide by n here.": (
                lambda V, w, X, t: _scaled(1 / len(t), kernels.network_gradient(V, w, X, t))
            ),
        },
    ),
    "17.build": Exercise(
        right=_train,
        random=_training_case,
        hint=(
            "Steps 1 and 2 must pass first. In each step, find both gradients before you change "
            "V or w. Add α times the weights to each, and then divide by n."
        ),
        mistakes={
            "You left out the penalty.": (
                lambda V, w, X, t, _, rate, steps: _train(V, w, X, t, 0, rate, steps)
            ),
            "You left out the momentum. Keep 0.9 of the previous move.": (
                lambda V, w, X, t, *options: training.descend((V, w), X, t, *options, momentum=0)[
                    -1
                ]
            ),
            "Descend on E/n: divide the whole gradient by the number of points.": (
                lambda V, w, X, t, alpha, rate, steps: _train(
                    V, w, X, t, alpha, rate * len(t), steps
                )
            ),
            "Divide the penalty's gradient by n too.": (
                lambda V, w, X, t, alpha, rate, steps: _train(
                    V, w, X, t, alpha * len(t), rate, steps
                )
            ),
        },
        showing=Showing(TRUTHS["XOR"], _fitted, _Library(), settings={"n": 100}),
    ),
    "17.data": Exercise(
        right=(58, 43, "network"),
        tolerance=0.1,  # rounding on another machine can change the network's count a little
        hint="Give the two counts of cross-validated mistakes, softmax first, and your verdict.",
        mistakes={
            "Count the images that only one model misreads. Could a fair coin split them so?": (
                58,
                43,
                "cannot tell",
            ),
            "The counts are right, and the network has fewer mistakes.": (58, 43, "softmax"),
        },
    ),
}
