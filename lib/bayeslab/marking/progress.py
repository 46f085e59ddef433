"""Which checks a reader has passed, as their saved notebooks show."""

import json
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from bayeslab.marking.exercise import CORRECT

_ASKED = re.compile(r"""\bcheck\(\s*["']((?:\d+|[A-Z])\.[\w-]+)["']""")
_PASSED = re.compile(rf"(?m)^Exercise (\S+): {re.escape(CORRECT)}$")
_ONLY_SAVED = "This reads the saved notebooks, so save a chapter before you look."


@dataclass(frozen=True, repr=False)
class Progress:
    """`passed` and `to_do` hold the ids of checks, in the order of the course."""

    passed: list[str]
    to_do: list[str]
    unreadable: list[str]  # the names of files

    def __repr__(self) -> str:
        lines = [
            f"{chapter:>2}  {count:>8}  {left}".rstrip() for chapter, count, left in self._rows()
        ]
        return "\n".join([*lines, self._summary()])

    def _repr_html_(self) -> str:
        def row(cells: tuple[str, ...], tag: str) -> str:
            parts = (f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in cells)
            return f"<tr>{''.join(parts)}</tr>"

        body = "".join(row(cells, "td") for cells in self._rows())
        table = f"<table>{row(('chapter', 'passed', 'still to do'), 'th')}{body}</table>"
        return f"<p>{escape(self._summary())}</p>{table if body else ''}"

    def _rows(self) -> list[tuple[str, str, str]]:
        rows = []
        for chapter in sorted({_chapter(each) for each in self.passed + self.to_do}, key=_place):
            done = [each for each in self.passed if _chapter(each) == chapter]
            left = [each for each in self.to_do if _chapter(each) == chapter]
            said = ", ".join(left) or "finished"
            rows.append((chapter, f"{len(done)} of {len(done + left)}", said if done else "all"))
        return rows

    def _summary(self) -> str:
        total = len(self.passed + self.to_do)
        said = f"You have passed {len(self.passed)} of {total} checks. {_ONLY_SAVED}"
        said = said if total else "No notebook in this folder has one of the course's checks."
        return said + "".join(f" {name} cannot be read." for name in self.unreadable)


def progress(folder: str | Path = ".") -> Progress:
    """Show which of the course's checks the saved notebooks in this folder have passed.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as empty:
    ...     progress(empty).passed
    []
    """
    if not Path(folder).is_dir():
        raise ValueError(f"there is no folder {folder}")
    asked: dict[str, None] = {}
    passed, unreadable = set(), []
    for path in sorted(Path(folder).glob("[!.]*.ipynb")):
        try:
            code, printed = _code_and_printed(json.loads(path.read_bytes()))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            unreadable.append(path.name)
            continue
        asked |= dict.fromkeys(_ASKED.findall(code))
        passed.update(_PASSED.findall(printed))
    ids = sorted(asked, key=lambda each: _place(_chapter(each)))
    return Progress(
        [i for i in ids if i in passed], [i for i in ids if i not in passed], unreadable
    )


def _code_and_printed(notebook: Any) -> tuple[str, str]:
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    printed = ("".join(output.get("text", "")) for cell in cells for output in cell["outputs"])
    return "\n".join("".join(cell["source"]) for cell in cells), "\n".join(printed)


def _chapter(exercise: str) -> str:
    return exercise.partition(".")[0]


def _place(chapter: str) -> tuple[bool, str]:
    """Put the appendices after the numbered chapters."""
    return chapter.isalpha(), chapter.zfill(3)
