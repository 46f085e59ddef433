"""From a loss to a threshold on the posterior, and back."""


def posterior_cut(loss21: float) -> float:
    """With λ₁₂ = 1: decide ω₂ once P(ω₂|x) passes this."""
    return 1 / (1 + loss21)


def implied_loss(cut: float) -> float:
    """If it is best to name a class once its posterior passes `cut`, then overlooking that
    class costs this many times as much as naming it wrongly."""
    return (1 - cut) / cut
