"""What a lab says in words and numbers. All of it is plain text, never markup."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

PENDING = "…"
Cells = Sequence[Sequence[str]]


class ImpossibleSetting(ValueError):
    """Raise it in a draw function to show its message, beside whatever was drawn so far.

    >>> def draw(ax, variance):
    ...     if variance == 0:
    ...         raise ImpossibleSetting("A class needs some spread.")
    """


@dataclass(frozen=True)
class Table:
    """This is a small grid of text. `cells` may be a function, if they are slow to compute.

    >>> Table("error", ["LDA", "QDA"], ["true"], [["7.1 %"], ["7.9 %"]]).title
    'error'
    """

    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Cells | Callable[[], Cells]


@dataclass(frozen=True)
class Readout:
    """`numbers` and `table` stand beside the figure, and `caption` under it.

    A slow number may be given as a function. It shows as pending until the hand rests.

    >>> Readout({"error": "15.9 %"}, caption="Hatched: the mistakes.").numbers
    {'error': '15.9 %'}
    """

    numbers: Mapping[str, str | Callable[[], str]] = field(default_factory=dict)
    caption: str = ""
    table: Table | None = None


def is_pending(readout: Readout) -> bool:
    cells = readout.table.cells if readout.table else ()
    return callable(cells) or any(map(callable, readout.numbers.values()))


def settled(readout: Readout) -> Readout:
    """Give the same, with its slow parts computed."""
    numbers = {name: v() if callable(v) else v for name, v in readout.numbers.items()}
    if (table := readout.table) is not None and callable(table.cells):
        table = replace(table, cells=table.cells())
    return Readout(numbers, readout.caption, table)


def as_json(readout: Readout, hidden: bool = False) -> dict[str, Any]:
    """Slow parts are left pending. What is `hidden` does not even reach the page."""

    def shown(value: Any) -> str:
        return "?" if hidden else PENDING if callable(value) else _text(value)

    grid = None
    if (table := readout.table) is not None:
        cells: Any = table.cells
        cells = [[cells] * len(table.columns)] * len(table.rows) if callable(cells) else cells
        body = [[name, *map(shown, row)] for name, row in zip(table.rows, cells, strict=True)]
        grid = {"title": table.title, "head": ["", *table.columns], "body": body}
    numbers = [[name, shown(value)] for name, value in readout.numbers.items()]
    return {"numbers": numbers, "caption": "" if hidden else readout.caption, "table": grid}


def as_text(readout: Readout) -> str:
    shown = as_json(settled(readout))
    lines = [f"{name}: {value}" for name, value in shown["numbers"]]
    if table := shown["table"]:
        lines += [table["title"], *(" | ".join(row) for row in [table["head"], *table["body"]])]
    return "\n".join([*lines, shown["caption"]]).strip()


def _text(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)
