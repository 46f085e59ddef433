"""Two-class Bayes."""

from math import log
from typing import Any

import numpy as np

from bayeslab import kernels
from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_FIRST_POSITIVE = 0.01 * 0.95 / (0.01 * 0.95 + 0.99 * 0.05)

_FISH = BayesClassifier(
    {"salmon": Gaussian(48, 36), "sea bass": Gaussian(60, 64)}, [0.7, 0.3], features=["length, cm"]
)


def _bell(x: Any, mean: float, sigma: float) -> Any:
    return Gaussian(mean, sigma**2).pdf(x)


def _posterior2(x: Any, density1: Any, density2: Any, prior1: float) -> Any:
    return 1 / (1 + prior1 * density1(x) / ((1 - prior1) * density2(x)))


def _classify(x: Any, density1: Any, density2: Any, prior1: float) -> Any:
    return np.argmax([prior1 * density1(x), (1 - prior1) * density2(x)], axis=0)


def _two_densities(rng: np.random.Generator) -> tuple[Any, ...]:
    first, second = (Gaussian(rng.normal(), rng.uniform(0.5, 3)).pdf for _ in range(2))
    return rng.normal(0, 2, 8), first, second, rng.uniform(0.05, 0.95)


def _on_problem(answer: Any, problem: BayesClassifier, *_: Any) -> Any:
    first, second = problem.densities
    return lambda X: answer(X[:, 0], first.pdf, second.pdf, problem.priors[0])


_TIE = (np.array([1.0, 0.0, 3.0]), Gaussian(0, 1).pdf, Gaussian(2, 1).pdf, 0.5)

EXERCISES = {
    "1.1": Exercise(
        right=0.2 * 0.3 / (0.2 * 0.3 + 0.8 * 0.02),
        hint="Imagine 1,000 messages. Count the spam that says “free”, then all that say it.",
        mistakes={
            "That is P(free | spam), the likelihood. The question asks the reverse.": 0.3,
            "You left out the priors: ordinary mail is four times as common.": 0.3 / 0.32,
            "That is P(free and spam). Divide it by the evidence P(free).": 0.06,
            "That is the chance that the message is not spam.": 0.016 / 0.076,
        },
    ),
    "1.2": Exercise(
        right=kernels.posteriors,
        trials=[
            (np.array([0.3, 0.1]), np.array([0.2, 0.8])),
            (np.array([1.7, 2.4]), np.array([0.6, 0.4])),
        ],
        random=lambda rng: (rng.uniform(0, 2, M := rng.integers(2, 5)), rng.dirichlet(np.ones(M))),
        hint="Multiply the two arrays entry by entry, then divide by the sum of the products.",
        mistakes={
            "You left out the priors.": lambda likelihoods, _: likelihoods / likelihoods.sum(),
            "These do not sum to 1. Divide by the evidence p(x).": np.multiply,
            "You divided by the prior. Bayes' rule divides by p(x).": lambda p, _: p,
            "The evidence weights each likelihood by its prior; yours adds them as they are.": (
                lambda likelihoods, priors: likelihoods * priors / likelihoods.sum()
            ),
        },
    ),
    "1.3": Exercise(
        right=12 + 4 / 4 * log(3),
        hint="Start from the midpoint, and add σ²/(μ₂ − μ₁) times the log of the prior ratio.",
        mistakes={
            "That is the midpoint, which is right only for equal priors.": 12.0,
            "The threshold moves away from the more common class, not towards it.": 12 - log(3),
            "The formula has the variance σ² = 4, not σ.": 12 + log(3) / 2,
            "The 4 in N(10, 4) is already the variance. Do not square it.": 12 + 4 * log(3),
            "Use the natural logarithm, np.log.": 12 + np.log10(3),
        },
    ),
    "1.4": Exercise(
        right=0.01 * 0.95**2 / (0.01 * 0.95**2 + 0.99 * 0.05**2),
        hint="The posterior after the first test is the prior for the second.",
        mistakes={
            "That is the posterior after one test. Use it as the next prior.": _FIRST_POSITIVE,
            "You left out the prior: the disease is still rare.": 0.95**2 / (0.95**2 + 0.05**2),
            "Posteriors do not multiply. Apply Bayes' rule a second time.": _FIRST_POSITIVE**2,
            "That is P(two positives | ill), the likelihood. The question asks the reverse.": (
                0.95**2
            ),
        },
    ),
    "1.derive": Exercise(
        right=(18 / 8 * log(3)) ** 0.5,
        hint="Set the two log densities equal, and collect the terms in x₀² on one side.",
        mistakes={
            "That is x₀². Take its square root.": 18 / 8 * log(3),
            "The 9 in N(0, 9) is the variance: σ₂ = 3.": (162 / 80 * log(9)) ** 0.5,
            "The exponent of a Gaussian has 2σ² under it, not σ².": (9 / 8 * log(3)) ** 0.5,
        },
    ),
    "1.build-density": Exercise(
        right=_bell,
        random=lambda rng: (rng.normal(0, 2, 3), rng.normal(), rng.uniform(0.5, 3)),
        hint="Compare it with the formula under “The Gaussian density”.",
        mistakes={
            "`sigma` is σ, not the variance.": lambda x, mean, s: _bell(x, mean, s**0.5),
            "Divide by σ too: a wider bell is lower.": lambda x, mean, s: s * _bell(x, mean, s),
            "You multiplied by √(2π). Put brackets round all that you divide by.": (
                lambda *given: 2 * np.pi * _bell(*given)
            ),
        },
    ),
    "1.build-posterior": Exercise(
        right=_posterior2,
        random=_two_densities,
        hint="Weight each density by its prior, and take the second's share of the sum.",
        mistakes={
            "That is the posterior of ω₁.": lambda *given: 1 - _posterior2(*given),
            "You left out the priors.": lambda x, p, q, _: _posterior2(x, p, q, 0.5),
            "`prior1` belongs to the first density.": lambda x, p, q, s: _posterior2(
                x, p, q, 1 - s
            ),
        },
    ),
    "1.build": Exercise(
        right=_classify,
        trials=[_TIE],
        random=_two_densities,
        hint="Decide 1 where the posterior of ω₂ is above ½. A tie goes to 0.",
        mistakes={
            "The classes are swapped: ω₂ is class 1.": lambda *given: 1 - _classify(*given),
            "You decide 1 where ω₁ is the more probable. Class 1 is ω₂.": (
                lambda *given: _posterior2(*given) < 0.5
            ),
            "Only the tie is wrong: a posterior of exactly ½ goes to 0.": (
                lambda *given: _posterior2(*given) >= 0.5
            ),
            "Code numbers the classes 0 and 1.": lambda *given: 1 + _classify(*given),
            "Your decisions ignore the priors.": lambda x, p, q, _: _classify(x, p, q, 0.5),
        },
        showing=Showing(_FISH, _on_problem),
    ),
    "1.data": Exercise(
        right=(68, 9, "no"),
        hint=(
            "Count the Adelies called Chinstrap and the Chinstraps called Adelie, and add them. "
            'Answer the question with "yes" or "no".'
        ),
        mistakes={
            "The counts are right. How many mistakes does “always Adelie” make?": (68, 9, "yes"),
            "Give the count for body mass first.": (9, 68, "no"),
        },
    ),
}
