"""Practice: a problem with fresh numbers, its hints and its worked solution."""

import secrets
from dataclasses import dataclass, replace
from itertools import count
from numbers import Integral

from bayeslab.marking import bank, markdown
from bayeslab.marking.exercise import Exercise
from bayeslab.marking.problem import Maker, Problem, draw

# Seeds follow one another, so that a chapter's problems take turns.
_seeds = count(secrets.randbelow(100_000))


@dataclass(frozen=True, repr=False)
class Practice:
    """It shows its problem at the end of a cell. `task["a"]` is the exercise of part (a)."""

    id: str
    problem: Problem
    call: str  # which gives it again

    def __getitem__(self, letter: str) -> Exercise:
        parts = self.problem.lettered
        if letter not in parts:
            raise ValueError(f"this problem has no part {letter!r}, only {list(parts)}")
        return replace(parts[letter].exercise, name=f"{self.id} ({letter})")

    def __repr__(self) -> str:
        questions = (markdown.question(*each) for each in self.problem.lettered.items())
        return "\n\n".join([self.problem.title, self.problem.statement, *questions])

    def _repr_markdown_(self) -> str:
        pieces = [f"**{self.problem.title}**", markdown.statement(self.problem)]
        for letter, part in self.problem.lettered.items():
            pieces += [
                markdown.question(letter, part),
                _folded(f"Hint for ({letter})", part.exercise.hint),
                _folded(f"Solution of ({letter})", markdown.working(part)),
            ]
        pieces.append(
            f"This is problem `{self.id}`. To come back to these numbers, use "
            f'`task = {self.call}`. Check part (a) with `check(task["a"], your_answer)`.'
        )
        return "\n\n".join(pieces)


def practice(chapter: int | str | Maker, seed: int | None = None) -> Practice:
    """Give a problem with fresh numbers. The same `seed` gives the same problem again.

    `chapter` is a chapter's number, a problem's id, or a function or .py file of your own problems.

    >>> task = practice("1.positive_test", seed=1)
    >>> bool(check(task["a"], task["a"].right))
    Exercise 1.positive_test (a): correct.
    True
    """
    if seed is not None and (not isinstance(seed, Integral) or seed < 0):
        raise ValueError(f"seed must be a whole number, 0 or more, not {seed!r}")
    makers = bank.problems(chapter)
    seed = next(_seeds) if seed is None else int(seed)
    name = list(makers)[seed % len(makers)]
    asked_for = name if callable(chapter) else repr(chapter)
    return Practice(name, draw(makers[name], seed), f"practice({asked_for}, seed={seed})")


def _folded(summary: str, text: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{text}\n\n</details>"
