"""What a notebook shows for a problem or a fitted model: a line, and a small table."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np

from bayeslab.numerics.errors import NoExactMethod

_MOST = 12


def as_html(title: str, rows: Sequence[Sequence[Any]], note: str = "") -> str:
    """The first row is the head. All goes in as text, which MathJax is told to leave alone."""

    def line(cells: Sequence[Any], tag: str) -> str:
        texts = [
            f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells[: _MOST + 1]
        ]
        if len(cells) > _MOST + 1:
            texts.append("…")
        return "<tr>" + "".join(f"<{tag}>{escape(text[:70])}</{tag}>" for text in texts) + "</tr>"

    body = [line(row, "td") for row in rows[1 : _MOST + 1]]
    if len(rows) > _MOST + 1:
        body.append(line(["…"], "td"))
    head = line(rows[0], "th") if rows else ""
    table = f"<table style='margin-left: 0'>{head}{''.join(body)}</table>" if rows else ""
    said = f"<b>{escape(title)}</b>{table}{escape(note)}"
    return f"<div class='tex2jax_ignore mathjax_ignore'>{said.replace('$', '<span>$</span>')}</div>"


def of_problem(problem: Any) -> str:
    names = problem.names or range(problem.class_count)
    costed = problem.has_costs
    decisions = problem.actions or [f"deciding {name}" for name in names]
    head = ["class", "prior", "density", *(f"loss of {name}" for name in decisions if costed)]
    parts = zip(names, problem.priors, problem.densities, problem.loss, strict=True)
    rows = [
        [name, prior, density, *(loss if costed else [])] for name, prior, density, loss in parts
    ]
    said = [f"Rejecting costs {problem.reject:g}."] if problem.reject is not None else []
    try:
        said += _thresholds(problem, problem)
        # More classes, or independent features in the plane, would keep the reader waiting.
        is_slow = problem.dim == 2 and not problem.densities[0].discrete and _has_factors(problem)
        if problem.dim == 1 or (len(names) <= 6 and not is_slow):
            if not problem.actions:
                said.append(f"Error {100 * problem.error():.2f} %.")
            if problem.is_minimax:
                said.insert(0, f"{headline(problem)}. The priors shown are the least favourable.")
            elif costed:
                said.append(f"Risk {problem.risk():.4g}.")
    except NoExactMethod:
        said.append(f"Its {'risk' if costed else 'error'} has no exact method: use simulate().")
    features = ", ".join(map(str, problem.features or [])) or f"{problem.dim} feature(s)"
    return as_html(f"Bayes classifier on {features}", [head, *rows], " ".join(said))


def _has_factors(problem: Any) -> bool:
    return any(density.factors for density in problem.densities)


def _thresholds(rule: Any, problem: Any) -> list[str]:
    if problem.dim > 1 or problem.densities[0].text:
        return []
    return [f"Thresholds: {', '.join(f'{t:.5g}' for t in rule.thresholds()[:_MOST]) or 'none'}."]


def headline(rule: Any) -> str:
    """Say what a rule achieves, if it was not made for the least risk under one prior."""
    if rule.size_limit is not None:
        size, power = 100 * rule.confusion()[:, 1]
        return f"Neyman–Pearson rule: size {size:.4g} %, power {power:.4g} %"
    if rule.is_minimax:
        return f"Minimax rule: risk ≤ {rule.class_risks().max():.4g} for any prior"
    return ""


def of_test(rule: Any) -> str:
    """Priors and losses play no part in a Neyman–Pearson rule, so none is shown."""
    problem, (size, power) = rule.problem, rule.confusion()[:, 1]
    first, second = problem.names or ("class 0", "class 1")
    rows = [
        ["class", "density", f"P(decide {second})"],
        [first, problem.densities[0], size],
        [second, problem.densities[1], power],
    ]
    return as_html(headline(rule), rows, " ".join(_thresholds(rule, problem)))


def of_model(model: Any) -> str:
    names = getattr(model, "feature_names_in_", [f"x{j + 1}" for j in range(model.n_features_in_)])
    labels = model.classes_.tolist()
    if hasattr(model, "coef_"):
        scored = [f"{labels[1]} against {labels[0]}"] if len(labels) == 2 else labels
        weights = np.column_stack([np.atleast_1d(model.intercept_), np.atleast_2d(model.coef_)])
        head, rows = (
            ["score of", "w₀", *names],
            [[k, *w] for k, w in zip(scored, weights, strict=True)],
        )
    else:
        means = getattr(model, "means_", np.empty((len(labels), 0)))
        head = ["class", "prior", *(f"mean {name}" for name in names[: means.shape[1]])]
        rows = [
            [k, prior, *mean] for k, prior, mean in zip(labels, model.priors_, means, strict=True)
        ]
    note = "" if getattr(model, "converged_", True) else "The fit did not converge."
    return as_html(f"{model!r}, fitted to {len(labels)} classes", [head, *rows], note)
