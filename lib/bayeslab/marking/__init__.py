"""Marking answers: the course's checks, practice and homework. These names write problems."""

from bayeslab.marking.exercise import Exercise
from bayeslab.marking.problem import Part, Problem
from bayeslab.marking.typesetting import factor, frac, table, terms, tex

__all__ = ["Exercise", "Part", "Problem", "factor", "frac", "table", "terms", "tex"]
