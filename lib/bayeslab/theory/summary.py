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
    table = f"<table style='margin-left: 0'>{line(rows[0], 'th')}{''.join(body)}</table>"
    said = f"<b>{escape(title)}</b>{table}{escape(note)}"
    return f"<div class='tex2jax_ignore mathjax_ignore'>{said.replace('$', '<span>$</span>')}</div>"


def of_problem(problem: Any) -> str:
    names = problem.names or range(problem.class_count)
    costed = problem.has_costs
    head = ["class", "prior", "density", *(f"loss of deciding {name}" for name in names if costed)]
    parts = zip(names, problem.priors, problem.densities, problem.loss, strict=True)
    rows = [
        [name, prior, density, *(loss if costed else [])] for name, prior, density, loss in parts
    ]
    said = [f"Rejecting costs {problem.reject:g}."] if problem.reject is not None else []
    try:
        if problem.dim == 1 and not problem.densities[0].text:
            cuts = ", ".join(f"{t:.5g}" for t in problem.thresholds()[:_MOST])
            said.append(f"Thresholds: {cuts or 'none'}.")
        if problem.dim == 1 or len(names) <= 6:  # more would keep the reader waiting
            said.append(f"Error {100 * problem.error():.2f} %.")
            if costed:
                said.append(f"Risk {problem.risk():.4g}.")
    except NoExactMethod:
        said.append("Its error has no exact method: use simulate().")
    features = ", ".join(map(str, problem.features or [])) or f"{problem.dim} feature(s)"
    return as_html(f"Bayes classifier on {features}", [head, *rows], " ".join(said))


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
