"""The student's side: each answer cell stores its value in its own output."""

import json
from copy import deepcopy
from html import escape
from typing import Any, NamedTuple

import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from bayeslab._saving import ANSWER
from bayeslab.marking import stored
from bayeslab.marking.comparing import as_array, as_word, brief
from bayeslab.marking.exercise import is_blank, with_blanks
from bayeslab.marking.guard import Failed, guarded, limited_output
from bayeslab.marking.scheme import described

NUMBER, LIST, MATRIX, FUNCTION = "one number", "a list of numbers", "a matrix", "a function"
BY_DIMENSION = (NUMBER, LIST, MATRIX)
MOST_LETTERS = 100_000  # of one stored answer
_DARK = 'style="color: #222"'  # JupyterLab's own orange on orange is hard to read


class Record(NamedTuple):
    """An answer cell leaves this in its output, as JSON. Saved homework holds these fields."""

    ticket: str  # of the notebook in which it was run
    part: str
    source: str  # of the cell as it was run, to see whether it was edited afterwards
    results: Any  # encoded; None if there is no answer, or none that could be stored
    trouble: str


class Homework:
    """The first cell of a homework makes one of these. It holds no right answer.

    `ticket` says whose notebook it is, and `parts` says what kind of answer each part expects.

    >>> homework = Homework("3fa9", {"1a": {"expects": "one number"}, "1b": {}})
    >>> homework.answer("1a", 1 / 8)
    Your answer to 1a is stored: 0.125
    >>> homework.review()
    1 of 2 answers are stored. Still to do: 1b. Save the notebook before you hand it in.
    """

    def __init__(self, ticket: str, parts: dict[str, dict[str, Any]]) -> None:
        self._ticket, self._parts = ticket, parts
        self._answered: set[str] = set()

    def answer(self, part: str, value: Any) -> None:
        """Store the value, or what the function gives on this student's test inputs."""
        if part not in self._parts:
            raise ValueError(f"there is no part {part!r}, only {', '.join(self._parts)}")
        asked, results, trouble, warning = self._parts[part], None, "", ""
        try:
            results = _results(value, asked)
        except Failed as reason:
            trouble = str(reason)
        self._answered.discard(part)
        if trouble:
            said = ""
            warning = f"Your answer to {part} is NOT stored, and would earn no marks. {trouble}"
        elif results is None:
            said = f"{part} is not answered yet. Put your answer in place of the dots."
        else:
            self._answered.add(part)
            said = f"Your answer to {part} is stored: {_shown(stored.decoded(results), asked)}"
            warning = _doubt(value, asked)
        _show(said, warning, Record(self._ticket, part, _running_source(), results, trouble))

    def review(self) -> None:
        """Say which parts have no stored answer."""
        left = [part for part in self._parts if part not in self._answered]
        to_do = f" Still to do: {', '.join(left)}." if left else ""
        count = f"{len(self._answered)} of {len(self._parts)} answers are stored."
        print(f"{count}{to_do} Save the notebook before you hand it in.")


@limited_output()
def _results(value: Any, asked: dict[str, Any]) -> Any:
    """Give them encoded, or None for a blank. Raise `Failed` if they cannot be stored."""
    try:
        if is_blank(value):
            return None
        results = _tried(value, asked) if asked.get("expects") == FUNCTION else [value]
        if is_blank(results):
            return None
        if any(each is None for each in results):
            raise Failed("It gives None. Is a `return` missing, or is the value only printed?")
        encoded = stored.encoded(results)
    except stored.Unstorable as kind:
        raise Failed(f"It is {kind}. Give numbers, lists of them, or words.") from None
    except RecursionError:
        raise Failed("It contains itself.") from None
    if len(json.dumps(encoded)) > MOST_LETTERS:
        raise Failed("It is far larger than the answer to this part can be.")
    return encoded


def _tried(function: Any, asked: dict[str, Any]) -> list[Any]:
    if not callable(function):
        raise Failed("Give the function itself, with no brackets after its name.")
    results = []
    for case in _cases(asked):
        try:
            results.append(guarded(function, *deepcopy(case)))
        except Failed as reason:
            if with_blanks(function):
                return [...]
            raise Failed(f"{described(asked['arguments'], case)}{reason}") from None
    return [...] if results[0] is None and with_blanks(function) else results


def _cases(asked: dict[str, Any]) -> list[tuple[Any, ...]]:
    return list(stored.decoded(json.loads(asked["cases"])))


def _shown(results: list[Any], asked: dict[str, Any]) -> str:
    if asked.get("expects") != FUNCTION:
        return brief(results[0])
    example = described(asked["arguments"], _cases(asked)[0])
    return f"its results on {len(results)} test inputs. {example}it gives {brief(results[0])}."


def _doubt(value: Any, asked: dict[str, Any]) -> str:
    """Say if it is the wrong kind of answer, which tells nothing of the right one."""
    if choices := asked.get("choices"):
        is_word = isinstance(value, str | bool | np.bool_)
        if not is_word or as_word(value) not in map(as_word, choices):
            return f"But this part asks for one of {', '.join(map(repr, choices))}."
    if (expects := asked.get("expects")) not in BY_DIMENSION:
        return ""
    numbers = as_array(list(value) if isinstance(value, set) else value)
    if numbers is None:
        return f"But this part asks for {expects}, with no words or quotation marks."
    if numbers.squeeze().ndim > BY_DIMENSION.index(expects):
        comma = " Write a decimal point, and not a comma." if isinstance(value, tuple) else ""
        return f"But this part asks for {expects}.{comma}"
    if numbers.ndim < BY_DIMENSION.index(expects):
        return f"But this part asks for {expects}."
    return "" if np.isfinite(numbers).all() else "But it is not a finite number."


def _running_source() -> str:
    shell: Any = get_ipython()
    return str(shell.history_manager.input_hist_raw[-1]) if shell else ""


def _show(said: str, warning: str, record: Record) -> None:
    text = "\n".join(filter(None, [said, warning]))
    if get_ipython() is None:
        print(text)
        return
    # As a string, since a browser would turn the JSON number 1.0 into 1, and cannot write NaN.
    data = {"text/plain": text, ANSWER: json.dumps(record._asdict())}
    if warning:
        lines = [*map(escape, filter(None, [said])), f"<b>{escape(warning)}</b>"]
        data["text/html"] = f'<div class="alert alert-warning" {_DARK}>{"<br>".join(lines)}</div>'
    publish_display_data(data)
