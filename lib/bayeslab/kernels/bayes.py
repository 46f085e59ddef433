"""Chapters 1 to 4: Bayes' rule, the decision of least risk, and how good any rule is.

There are n cases and M classes, numbered from 0. `priors` holds P(ω_k), with shape (M,).
In a loss matrix λ and a confusion matrix C, the row is the truth and the column is the decision.
"""

import numpy as np

from bayeslab.kernels.arrays import Array, ln


def posteriors(likelihoods: Array, priors: Array) -> Array:
    """Apply Bayes' rule: P(ω_k|x) = p(x|ω_k) P(ω_k) / p(x), with p(x) = Σ_k p(x|ω_k) P(ω_k).

    Shapes: `likelihoods` is (M,) for one case or (n, M) for many, and so is the result.
    """
    weighted = likelihoods * priors
    return weighted / weighted.sum(axis=-1, keepdims=True)


def discriminants(log_likelihoods: Array, priors: Array) -> Array:
    """Give g_k(x) = ln p(x|ω_k) + ln P(ω_k), the logarithm of the numerator of Bayes' rule.

    Far from a class its density rounds to 0, but the logarithm does not. Shapes: (n, M).
    """
    return log_likelihoods + ln(priors)


def softmax(g: Array) -> Array:
    """Turn scores into posteriors: P(ω_k|x) = exp g_k / Σ_j exp g_j. Shapes: (n, M).

    For discriminants this is Bayes' rule. Taking the largest score away from all of them changes
    no ratio, and keeps exp from overflowing.
    """
    weighted = np.exp(g - g.max(axis=-1, keepdims=True))
    return weighted / weighted.sum(axis=-1, keepdims=True)


def conditional_risks(posteriors: Array, loss: Array) -> Array:
    """Give the expected loss of each decision i: ℓ_i(x) = Σ_k λ_ki P(ω_k|x).

    Shapes: (n, M) and, for K possible decisions, (M, K). The result is (n, K).
    """
    return posteriors @ loss


def least_risk(posteriors: Array, loss: Array) -> Array:
    """Apply the Bayes rule: for each case, take the decision i whose ℓ_i(x) is least.

    For two classes this is the likelihood-ratio test: decide ω₂ where p(x|ω₂) / p(x|ω₁) exceeds
    (λ₁₂ − λ₁₁) P(ω₁) / ((λ₂₁ − λ₂₂) P(ω₂)), if mistakes cost more than right decisions.

    A tie goes to the lowest i. Shapes: (n, M) and (M, K). The result is (n,).
    """
    return conditional_risks(posteriors, loss).argmin(axis=-1)


def zero_one_loss(M: int) -> Array:
    """Make every mistake cost 1. The least risk then goes with the largest posterior."""
    return 1 - np.eye(M)


def with_reject(loss: Array, cost: float) -> Array:
    """Add the decision to reject, which costs the same whatever the truth is.

    Under 0-1 loss, `least_risk` then follows Chow's rule. Shapes: (M, K) gives (M, K + 1).
    """
    return np.column_stack([loss, np.full(len(loss), cost)])


def class_risks(confusion: Array, loss: Array) -> Array:
    """Give r_k = Σ_i λ_ki C_ki, where C_ki = P(decide i | ω_k). Shapes: (M, K) gives (M,)."""
    return (loss * confusion).sum(axis=1)


def risk(confusion: Array, loss: Array, priors: Array) -> float:
    """Give the average risk, r = Σ_k P(ω_k) r_k."""
    return float(priors @ class_risks(confusion, loss))


def error_probability(confusion: Array, priors: Array) -> float:
    """Give P_e = Σ_k P(ω_k) Σ_{i≠k} C_ki, which is the risk under 0-1 loss.

    A last column of rejections is left out, since they are not mistakes. The mistakes are added
    up, because 1 − P(right) would round a tiny error to 0.
    """
    M = len(priors)
    return risk(confusion[:, :M], zero_one_loss(M), priors)


def wilson_interval(mistakes: Array | float, n: Array | float) -> tuple[Array, Array]:
    """Give the ends of a 95 % confidence interval for P_e, from the mistakes among n cases.

    It holds every P with (mistakes/n − P)² ≤ z² P(1 − P)/n, where z = 1.96. That is a quadratic
    in P, and the ends are its roots. Their product is mistakes² / (n (n + z²)).
    """
    m, z = np.asarray(mistakes, dtype=float), 1.959963984540054
    high = (m + z**2 / 2 + z * np.sqrt(m * (n - m) / n + z**2 / 4)) / (n + z**2)
    low = m**2 / (n * (n + z**2) * high)
    return low, high
