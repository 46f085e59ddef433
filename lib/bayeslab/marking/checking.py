"""Giving a verdict on an answer. Worked solutions are folded away in the notebooks."""

import os
from dataclasses import dataclass
from typing import Any

from bayeslab import _folders
from bayeslab._saving import RECORD_FOR, VERDICT
from bayeslab.marking.exercise import CORRECT, UNANSWERED, Exercise, with_blanks
from bayeslab.marking.practising import Practice


@dataclass(frozen=True)
class Verdict:
    """This is what `check` said. It is true only if the answer is right."""

    correct: bool
    text: str

    def __bool__(self) -> bool:
        return self.correct

    def _ipython_display_(self) -> None:
        """Show nothing at the end of a cell, since `check` has already said it."""


def check(exercise: str | Exercise, answer: Any) -> Verdict:
    """Say whether an answer is right, or what is probably wrong. The result is true if it is right.

    `exercise` is one of the course's, such as "1.2" or "6.build", or an `Exercise` of your own.

    >>> assert check("1.1", 15 / 19)
    Exercise 1.1: correct.
    """
    name = exercise.name if isinstance(exercise, Exercise) else exercise
    verdict, unfinished = find(exercise).verdict(answer), with_blanks(answer)
    if verdict == UNANSWERED and unfinished and unfinished is not answer:
        verdict = f"not answered yet. It uses {unfinished.__name__}, which still has a ... in it."
    said = f"Exercise{f' {name}' if name else ''}: {verdict}"
    if RECORD_FOR in os.environ:
        from IPython.display import publish_display_data  # slow to import, so only when needed

        publish_display_data({"text/plain": said, VERDICT: verdict})
    else:
        print(said)
    return Verdict(verdict == CORRECT, said)


def find(exercise: str | Exercise) -> Exercise:
    if isinstance(exercise, Exercise):
        return exercise
    if isinstance(exercise, Practice):
        raise ValueError('this problem has parts. Choose a part, as in task["a"]')
    module = _folders.chapter_module(str(exercise).partition(".")[0], "exercises")
    known = module.EXERCISES if module else {}
    if str(exercise) not in known:
        raise ValueError(
            f"there is no exercise {exercise!r}. Write it as the notebook does, as in '1.2'. If "
            "you did, your notebook is an older one: `bayeslab` puts its new edition beside it"
        )
    return known[str(exercise)]
