"""A problem whose numbers are drawn from a seed, and drawn again until it can be marked fairly."""

import keyword
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

import numpy as np

from bayeslab.marking.comparing import agree, as_array
from bayeslab.marking.exercise import CORRECT, Exercise

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Picture = Callable[["Axes"], object]  # its docstring is the caption
CODE_BLOCK = re.compile(r"```python\n(.*?)\n?```", re.DOTALL)
# A student's notebook begins with these, so a working's code can rely on them.
IMPORTS = "import numpy as np\nfrom scipy.special import ndtr as Phi"
_MOST_DRAWS = 500
_OWN_TRIALS = 6
_CLEARANCE = 0.02  # more than two roundings to three digits can bridge


@dataclass(frozen=True)
class Part:
    """This is one question of a problem. A student gives the answer the Python name `name`.

    `question` and `working`, the worked solution, are markdown. If the answer is a function,
    `working` defines it in a block of Python. An answer in words is one of `choices`.

    >>> Part("total", "What is 2 + 3?", Exercise(5, "Add."), "$2 + 3 = 5$").skeleton
    'total = ...'
    """

    name: str
    question: str
    exercise: Exercise
    working: str
    choices: Sequence[str] = ()
    marks: int = 1
    picture: Picture | None = None  # shown with the working

    def __post_init__(self) -> None:
        if not self.name.isidentifier() or keyword.iskeyword(self.name) or self.name == "homework":
            raise ValueError(f"a part's name must be a free Python name, not {self.name!r}")
        if not isinstance(self.exercise, Exercise):
            raise ValueError(f"the third argument of the part {self.name} must be an Exercise")
        if not isinstance(self.marks, int) or self.marks < 1:
            raise ValueError(f"the marks for {self.name} must be a whole number, 1 or more")
        if self.choices and self.exercise.right not in self.choices:
            raise ValueError(f"the right answer to {self.name} is not among its choices")
        object.__setattr__(self, "question", _unindented(self.question))
        object.__setattr__(self, "working", _unindented(self.working))
        if self.is_function and f"def {self.name}(" not in self.code:
            raise ValueError(f"the working must define {self.name} in a ```python block")

    @property
    def is_function(self) -> bool:
        return callable(self.exercise.right)

    @property
    def code(self) -> str:
        """Give the last block of Python in the working."""
        return str(["", *CODE_BLOCK.findall(self.working)][-1])

    @property
    def skeleton(self) -> str:
        """Give the code that a student completes."""
        if not self.is_function:
            return f"{self.name} = ..."
        return f"def {self.name}({', '.join(self.exercise.scheme.arguments)}):\n    return ..."


@dataclass(frozen=True)
class Problem:
    """This is a problem with its numbers filled in. `statement` is markdown.

    Write a function that takes a numpy generator and returns one of these, or None to be called
    again. A `picture` is a function of an Axes, whose docstring is the caption.

    >>> def doubling(rng):
    ...     n = int(rng.integers(3, 50))
    ...     exercise = Exercise(2 * n, "Add it to itself.", {"That is the square.": n * n})
    ...     part = Part("double", "Double it.", exercise, f"${n} + {n} = {2 * n}$")
    ...     return Problem("Doubling", f"A number is {n}.", [part])
    >>> practice(doubling, seed=1)["a"].hint
    'Add it to itself.'
    """

    title: str
    statement: str
    parts: Sequence[Part]
    picture: Picture | None = None  # shown with the statement, so it must give no answer away

    def __post_init__(self) -> None:
        if not 1 <= len(self.parts) <= len(ascii_lowercase):
            raise ValueError(f"a problem has 1 to {len(ascii_lowercase)} parts")
        object.__setattr__(self, "statement", _unindented(self.statement))

    @property
    def lettered(self) -> dict[str, Part]:
        return dict(zip(ascii_lowercase, self.parts, strict=False))


Maker = Callable[[np.random.Generator], Problem | None]


def draw(make: Maker, seed: int) -> Problem:
    """Call `make` until each answer is finite, can be told from each of its mistakes, and is what
    the working's code gives.
    """
    rng, fault = np.random.default_rng(seed), ""
    for _ in range(_MOST_DRAWS):
        if (problem := make(rng)) is None:
            continue
        if not isinstance(problem, Problem):
            raise ValueError(f"{make.__name__} must return a Problem, or None to draw again")
        parts = [_with_own_trials(part, rng) for part in problem.parts]
        faults = (f"in {p.name}, {why}" for p in parts if (why := _fault(p)))
        if not (fault := next(faults, "")):
            return replace(problem, parts=parts)
    raise ValueError(
        f"none of {_MOST_DRAWS} draws of {make.__name__} could be used: "
        f"{fault or 'it returns None'}"
    )


def _with_own_trials(part: Part, rng: np.random.Generator) -> Part:
    """Try a function on inputs from this seed, so that one student's results are no use to
    another.
    """
    if (random := part.exercise.random) is None:
        return part
    trials = [*part.exercise.trials, *(random(rng) for _ in range(_OWN_TRIALS))]
    return replace(part, exercise=replace(part.exercise, trials=trials, random=None))


def _fault(part: Part) -> str:
    scheme = part.exercise.scheme
    if any((n := as_array(each)) is not None and not np.isfinite(n).all() for each in scheme.right):
        return "the answer is not finite"
    gap = _CLEARANCE + 2 * (scheme.tolerance or 0)

    def alike(first: list[Any], second: list[Any]) -> bool:
        pairs = zip(first, second, strict=True)
        return all(agree(a, b, gap, not scheme.tolerance) for a, b in pairs)

    results = {"the right answer": scheme.right}
    results |= {f"the mistake {advice!r}": made for advice, made in scheme.mistakes.items()}
    for first, second in combinations(results, 2):
        if alike(results[second], results[first]):
            return f"{second} is too near {first}"
    if part.is_function:
        names: dict[str, Any] = {}
        exec(f"{IMPORTS}\n{part.code}", names)
        if (verdict := part.exercise.verdict(names[part.name])) != CORRECT:
            return f"the working's own code is marked {verdict!r}"
    return ""


def _unindented(text: str) -> str:
    """Remove the first line's indentation from all. A table that was filled in has none."""
    text = text.lstrip("\n").rstrip()
    indent = len(text) - len(text.lstrip(" "))
    return re.sub(rf"(?m)^ {{0,{indent}}}", "", text)
