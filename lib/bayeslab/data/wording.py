"""Pieces of the reader's notes and messages."""

from collections.abc import Sequence
from typing import Any

_LONGEST = 40


def quoted(text: object) -> str:
    whole = str(text)
    return repr(whole if len(whole) <= _LONGEST else whole[: _LONGEST - 1] + "…")


def some(items: Sequence[Any], most: int = 5) -> str:
    """Give the first few, and how many more there are."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def names(texts: Sequence[Any], most: int = 5) -> str:
    return some([quoted(text) for text in texts], most)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rows(numbers: Any) -> str:
    return f"row{'' if len(numbers) == 1 else 's'} {some(numbers)}"
