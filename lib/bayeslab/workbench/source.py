"""Where the workbench's data come from, which columns are chosen, and the code that says so."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

import pandas as pd

from bayeslab.data import bundled
from bayeslab.data.columns import Column
from bayeslab.data.dataset import Dataset
from bayeslab.data.reader import choose, table_at
from bayeslab.data.table import Table, read_table
from bayeslab.explore.source import called
from bayeslab.workbench.in_memory import joined, table_of

BY_HAND, _IN_MEMORY = "by hand", "from Python"
UPLOADS = Path("uploads")
_LABEL_NAME = re.compile("(?i)y|class|label|target|species|outcome|diagnosis|survived")


@dataclass(frozen=True)
class Source:
    """This is a table with a choice of columns. `name` is a bundled data set, or the path of a
    file.
    """

    name: str
    table: Table
    data: Dataset
    is_bundled: bool = False
    warning: str = ""
    why_label: str = "you chose it"
    keep_gaps: bool = False
    saved_as: str | None = None  # of an upload
    given_as: str = ""  # the notebook's names for data in memory

    @classmethod
    def named(cls, name: Any, label: str | None = None, features: Any = None) -> Self:
        if name in bundled.LABELS:
            table = bundled.bundled_table(name)
            return cls(
                name,
                table,
                choose(table, label or bundled.LABELS[name], features),
                True,
                why_label="you chose it" if label else "it comes with the data",
            )
        if not Path(name).expanduser().is_file():
            known = [*bundled.LABELS, BY_HAND]
            raise ValueError(f"there is no file {str(name)!r}; give a path, or one of {known}")
        return cls._guessing(str(name), table_at(name), label, features)

    @classmethod
    def in_memory(cls, given: Any, label: str | None, features: Any) -> Self:
        """Take a Dataset, a DataFrame or (X, y)."""
        if isinstance(given, Dataset):
            X, y = pd.DataFrame(given.X, columns=given.features), given.y
            frame = joined(X, pd.Series(y, name=given.label))
            label, features = label or given.label, features or given.features
        elif isinstance(given, tuple) and len(given) == 2:
            frame = joined(*given)
            label = frame.columns[-1]
        elif not isinstance(frame := given, pd.DataFrame):
            raise TypeError("data must be a name, a path, a DataFrame, a Dataset or a pair (X, y)")
        table = table_of(frame)
        if isinstance(given, tuple):
            names = f"({called(given[0], 'X')}, {called(given[1], 'y')})"
        else:
            names = called(given, "data")
        return replace(cls._guessing(_IN_MEMORY, table, label, features), given_as=names)

    @classmethod
    def uploaded(cls, name: str, content: bytes) -> Self:
        source = cls._guessing(name, read_table(content), None, None)
        return replace(source, saved_as=_saved(name, content))

    @classmethod
    def _guessing(cls, name: str, table: Table, label: str | None, features: Any) -> Self:
        """Where the reader has not chosen columns, take the likeliest."""
        target, why = _label(table) if label is None else (table.column(label), "you chose it")
        said = [f"{c.problem} Until then it is left out." for c in table.columns if c.problem]
        if features is None and not (features := _usual_features(table, target.name)) and said:
            raise ValueError(next(c.problem for c in table.columns if c.problem))
        chosen = [features] if isinstance(features, str) else features
        data, keep_gaps = _chosen(table, target.name, chosen, keep_gaps=False)
        return cls(
            name, table, data, warning=" ".join(said[-4:]), why_label=why, keep_gaps=keep_gaps
        )

    def choosing(self, label: str, features: list[str], keep_gaps: bool = False) -> Self:
        why = self.why_label
        if label != self.data.label:
            features = [name for name in features if name != label]
            features, why = features or _usual_features(self.table, label), "you chose it"
        data, keep_gaps = _chosen(self.table, label, features, keep_gaps)
        return replace(self, data=data, warning="", why_label=why, keep_gaps=keep_gaps)

    @cached_property
    def arguments(self) -> list[str]:
        """Give the data as Python, and the choice where it is not what one would get anyway."""
        label, features = self.data.label, self.data.features
        needed = {
            self.given_as or repr(self.saved_as or self.name): True,
            f"label={label!r}": not self.is_bundled or label != bundled.LABELS[self.name],
            f"features={features!r}": features != _numeric(self.table, label)
            or bool(self.given_as),
            "keep_gaps=True": self.keep_gaps,
        }
        return [argument for argument in needed if needed[argument]]

    def code(self) -> list[str]:
        """Give lines that import `compare` and load `data`."""
        arguments = ", ".join(self.arguments)
        if self.given_as:
            return [
                "from bayeslab import compare, labs",
                f"data = labs.your_data({arguments}).data",
            ]
        reader = "load_dataset" if self.is_bundled else "read_dataset"
        return [f"from bayeslab import compare, {reader}", f"data = {reader}({arguments})"]


def _chosen(table: Table, label: str, features: list[str], keep_gaps: bool) -> tuple[Dataset, bool]:
    """Gaps are kept also where dropping their rows would leave nothing to learn from."""
    named = None if features and features == _numeric(table, label) else features
    try:
        return choose(table, label, named, keep_gaps), keep_gaps
    except ValueError as reason:
        data = choose(table, label, named, True)
        data.notes.append(f"The gaps are filled. {str(reason).partition('. Choose')[0]}.")
        return data, True


def _numeric(table: Table, label: str) -> list[str]:
    return [c.name for c in table.columns if c.role == "numbers" and c.name != label]


def _usual_features(table: Table, label: str) -> list[str]:
    """Take the sound columns of numbers, or else those of text, or else what is left."""
    sound = [c for c in table.columns if c.name != label and not c.problem]
    by_role = ([c.name for c in sound if c.role == r] for r in ("numbers", "text", "identifier"))
    return next(filter(None, by_role), [])


def _label(table: Table) -> tuple[Column, str]:
    """A label with one class stays the label, so that the file is refused for it."""
    usual, why = table.likely_label()
    few = [c for c in reversed(table.columns) if c.may_be_label or c.distinct == 1]
    named = [c for c in few if _LABEL_NAME.fullmatch(c.name)]
    if why or usual in named:
        return usual, why or "it is the last column"
    # Numbers with several values, such as a year, are less likely to be classes than words are.
    if usual in few and usual.kind == "numbers" and usual.distinct != 2:
        named = [c for c in named if c.kind == "text"]
        if named:
            return named[0], "its name suggests classes, and the last column holds numbers"
    others = [column for column in few if column.may_be_label or column in named]
    if usual in few or not others:
        return usual, "it is the last column"
    best = min(others, key=lambda c: (c not in named, c.kind != "text", c.distinct))
    return best, f"the last column has {usual.distinct:,} different values, and this has few"


def _saved(name: str, content: bytes) -> str | None:
    """Save the upload and say where, so that the code shown can read it. Nothing is overwritten."""
    plain = UPLOADS / Path(name).name
    with suppress(OSError, ValueError):  # in a folder that cannot be written, the lab still works
        UPLOADS.mkdir(exist_ok=True)
        for path in (plain, plain.with_stem(f"{plain.stem}-{sha256(content).hexdigest()[:8]}")):
            if not path.exists():
                path.write_bytes(content)
            if path.read_bytes() == content:
                return path.as_posix()
    return None
