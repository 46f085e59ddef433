"""The numbers beside `explore`'s figure: errors, risks and the confusion matrix."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from bayeslab.explore.setup import Setup
from bayeslab.live import Table
from bayeslab.marking.guard import Failed
from bayeslab.numerics import integrals
from bayeslab.numerics.errors import NoExactMethod
from bayeslab.plots.wording import percent, significant
from bayeslab.theory.any_rule import AnyRule
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.scoring import Rule

_DRAWS = 200_000  # of each class, where no exact method applies


def measures(
    truth: BayesClassifier, best: Rule, shaded: Rule, whose: str, setup: Setup, made: dict[str, Any]
) -> Any:
    """With one feature they are quick. Otherwise they wait for the hand to rest."""
    costed, worked_out = truth.has_costs, cache(partial(_confusion, truth))

    def confusion(rule: Rule) -> tuple[Any, int]:
        return worked_out(rule)[:2]

    def expected(rule: Rule, weights: Any) -> tuple[float, int]:
        matrix, digits = confusion(rule)
        terms = truth.priors[:, None] * weights[:, : matrix.shape[1]] * matrix
        cancelled = abs(terms.sum()) <= 1e-12 * np.abs(terms).sum()  # rewards may cancel losses
        return 0.0 if cancelled else float(terms.sum()), digits

    def measure(rule: Any, weights: Any, wording: Callable[[float, int], str], least: bool) -> str:
        """With `least`, no rule does better than Bayes', so no estimate may seem to."""
        if isinstance(rule, str):
            return "failed"
        try:
            value, digits = expected(rule, weights)
        except Failed:
            return "failed"
        if digits > 1:
            return wording(value, digits)
        step = 10.0 ** (min(np.floor(np.log10(np.abs(weights).max() or 1)), 0) - 3)
        value, (floor, floor_digits) = round(value / step) * step, expected(truth, weights)
        if least and rule is not truth and rule._reject in (None, truth.reject) and value < floor:
            value, digits = floor, floor_digits
        said = f"< {wording(step, 1)}" if 0 <= value < step else f"≈ {wording(value, digits)}"
        return f"{said}, simulated" if worked_out(rule)[2] else said

    def error(rule: Any) -> Callable[[], str]:
        return partial(measure, rule, truth.costs(losses=False), percent, not costed)

    def cost(rule: Any) -> Callable[[], str]:
        return partial(measure, rule, truth.losses(truth), lambda r, d: significant(r, d + 2), True)

    def cells() -> list[list[str]]:
        matrix, digits = confusion(shaded)
        return [[f"{100 * share:.{min(digits, 1)}f}" for share in row] for row in matrix]

    def rate(k: int) -> str:
        return percent(confusion(best)[0][k, 1], confusion(best)[1])

    def worst_risk() -> str:
        return significant((truth.losses(truth) * confusion(truth)[0]).sum(axis=1).max(), 4)

    found: dict[str, Callable[[], str]] = {}
    if not truth.actions:
        found |= {f"true error, {name}": error(rule) for name, rule in made.items()}
    if best is not truth:
        found |= {"size (false alarms)": partial(rate, 0), "power (detections)": partial(rate, 1)}
    elif not truth.actions:
        of_bayes = "Bayes rule's error" if costed else "Bayes error"
        found[of_bayes if made else "error Pₑ"] = error(truth)
    if costed and best is truth:
        found |= {f"risk, {name}": cost(rule) for name, rule in made.items()}
        found["Bayes risk" if made else "risk r"] = cost(truth)
    if setup.original.is_minimax:
        found["its risk under the worst prior"] = worst_risk
    columns = [*setup.drawn_decisions, *["reject"] * (shaded._reject is not None)]
    title = f"{whose if made else 'confusion'} (%): row = truth, column = decision"
    table = Table(title, setup.drawn_names, columns, cells)
    if truth.dim > 1 or made:
        return found, table if len(made) < 2 else None
    return {name: value() for name, value in found.items()}, Table(
        table.title, setup.drawn_names, columns, cells()
    )


def _confusion(truth: BayesClassifier, rule: Rule) -> tuple[Any, int, bool]:
    """Give the matrix, how many decimals of a percentage it earns, and whether it is simulated."""
    densities = truth.densities
    try:
        is_traced = not isinstance(rule, AnyRule) and integrals.normal_parts(densities)
        is_fine = truth.dim == 1 or densities[0].discrete or is_traced
        return rule.confusion(truth), 2 if is_fine else 1, False
    except NoExactMethod:
        count = rule.losses(truth).shape[1]
        draws = (rule.predict(each.sample(_DRAWS, k)) for k, each in enumerate(densities))
        return np.array([np.bincount(each, minlength=count) / _DRAWS for each in draws]), 1, True
