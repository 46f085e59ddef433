"""Reading a problem as a student does, so that tests can solve it from its text alone."""

import re
from functools import cache

import numpy as np
import pytest

from bayeslab.marking import bank
from bayeslab.marking.comparing import agree
from bayeslab.marking.problem import draw

NUMBER = r"(?<![\d.])-?\d+(?:\.\d+)?(?: \\times 10\^\{-?\d+\})?"
on_many_seeds = pytest.mark.parametrize(
    "seeds",
    [
        pytest.param(range(5), id="few"),
        pytest.param(range(5, 100), id="many", marks=pytest.mark.slow),
    ],
)


@cache
def drawn(name, seed):
    return draw(bank.problems(name)[name], seed)


def numbers(text):
    """Every number in the text, other than subscripts."""
    found = re.findall(NUMBER, re.sub(r"_\d|_\{.*?\}", "", text))
    return np.array([float(each.replace(r" \times 10^{", "e").rstrip("}")) for each in found])


class Text(str):
    """A problem's statement and questions."""

    def read(self, pattern):
        """The number at each # in the pattern, or the one number. Dollar signs are ignored."""
        pieces = map(re.escape, pattern.split("#"))
        found = re.search(f"({NUMBER})".join(pieces), " ".join(self.replace("$", "").split()))
        assert found, f"{pattern!r} is not in {self}"
        values = [numbers(each)[0] for each in found.groups()]
        return values[0] if len(values) == 1 else np.array(values)

    def table(self, which=0):
        """The cells of a table as text, with its head and without dollar signs."""
        lines = re.findall(r"(?m)(?:^\|.*\n?)+", self)[which].replace("$", "").splitlines()
        return np.array(
            [[c.strip() for c in ln[1:-1].split("|")] for ln in lines if "---" not in ln]
        )

    def matrix(self, which=0):
        body = re.findall(r"(?s)\\begin\{pmatrix\}(.*?)\\end", self)[which]
        return np.array([numbers(row) for row in body.split(r"\\")])


def solves(name):
    """Make a test of a function that takes the `Text` and returns the answer to each part."""

    def as_test(solver):
        @on_many_seeds
        def test(seeds):
            for seed in seeds:
                problem = drawn(name, seed)
                text = Text("\n\n".join([problem.statement, *(p.question for p in problem.parts)]))
                for part, answer in zip(problem.parts, solver(text), strict=True):
                    scheme = part.exercise.scheme
                    given = [answer(*case) for case in scheme.cases] if scheme.cases else [answer]
                    for ours, theirs in zip(scheme.right, given, strict=True):
                        assert agree(theirs, ours, 1e-5), (seed, part.name, ours, theirs, text)

        return test

    return as_test
