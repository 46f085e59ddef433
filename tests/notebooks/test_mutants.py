"""The checks refuse every slightly wrong copy of a solution.

A mutant that passes must behave just as the solution does. Each such one is listed, with the
reason, in equivalent/NN.txt as `id | before -> after | reason`.
"""

import ast
import warnings
from copy import deepcopy
from pathlib import Path

import pytest

from bayeslab.marking.exercise import CORRECT
from tests.notebooks.course import run, with_exercises, worked

SWAPS = {
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult},
    **{ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt},
    **{ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd},
}
TWINS = {
    "argmax": "argmin",
    "argmin": "argmax",
    "max": "min",
    "min": "max",
    "sum": "mean",
    "mean": "sum",
}


def variants(node):
    """Another operator, sign or bound, or a term dropped."""
    changed = deepcopy(node)
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in SWAPS:
        changed.op = SWAPS[type(node.op)]()
        yield changed
        if isinstance(node, ast.BinOp):
            yield from [node.left] if isinstance(node.op, ast.Pow) else [node.left, node.right]
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
        changed.ops[0] = SWAPS[type(node.ops[0])]()
        yield changed
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        yield node.operand
    elif isinstance(node, ast.Attribute) and node.attr in TWINS:
        changed.attr = TWINS[node.attr]
        yield changed


def mutants(source):
    for index, node in enumerate(ast.walk(ast.parse(source))):
        for variant in variants(node):
            tree = ast.parse(source)
            target = list(ast.walk(tree))[index]

            class Swap(ast.NodeTransformer):
                def visit(self, each, target=target, variant=variant):
                    return variant if each is target else self.generic_visit(each)

            yield f"{ast.unparse(node)} -> {ast.unparse(variant)}", ast.unparse(Swap().visit(tree))


def passes(code, each):
    try:
        with warnings.catch_warnings(action="error"):
            return run(f"{code}\n{each.check}", dict(each.names)).strip().endswith(f": {CORRECT}")
    except Exception:  # it is wrong in a way that Python itself points out
        return False


@pytest.mark.slow
@with_exercises
def test_no_mutant_of_a_solution_passes(name, monkeypatch):
    monkeypatch.setattr("bayeslab.marking.guard.SECONDS", 1.0)
    listing = Path(__file__).with_name("equivalent") / f"{name.partition('_')[0]}.txt"
    lines = listing.read_text(encoding="utf-8").splitlines() if listing.exists() else []
    # A formula for one number has mutants that give the same number, as x * 1 and x / 1 do.
    survivors = {
        f"{number} | {change}"
        for number, each in worked(name)[0].items()
        if each.check.rstrip(")\n, ").rpartition(" ")[2] in defined(each.solution)
        for change, code in mutants(each.solution)
        if passes(code, each)
    }
    assert survivors == {line.rpartition(" | ")[0] for line in lines}


def defined(source):
    return [
        node.name
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    ]
