"""The label column as classes, with whatever looks like a slip pointed out."""

import unicodedata
from collections import Counter, defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayeslab.data import limits
from bayeslab.data.columns import Column
from bayeslab.data.wording import names, quoted


def read_labels(
    column: Column, keep: NDArray[np.bool_], row_numbers: NDArray[np.intp], notes: list[str]
) -> NDArray[Any]:
    """Give the labels of the kept rows."""
    labels = column.labels(keep)
    counts = Counter(labels)
    _check(column.name, list(counts))

    def first_row(label: Any) -> str:
        return f"{quoted(label)} (row {row_numbers[keep][labels.index(label)]})"

    if column.problem:
        notes.append(f"The labels are kept as text. {column.problem}")
    if isinstance(labels[0], str) and len(set(column.cells[keep].tolist())) > len(counts):
        notes.append("Labels that differ only in spaces round them were taken as one class.")
    alike = defaultdict(list)
    for label in counts:
        alike["".join(unicodedata.normalize("NFKC", str(label)).casefold().split())].append(label)
    for group in alike.values():
        if len(group) > 1:
            notes.append(
                f"The labels {' and '.join(map(first_row, group))} differ only in case or spaces, "
                "but count as different classes. If they are one, spell them alike."
            )
    if lone := [label for label, count in counts.items() if count == 1]:
        notes.append(f"A class with only one row may be a slip: {', '.join(map(first_row, lone))}.")
    return np.array(labels)


def _check(name: str, classes: list[Any]) -> None:
    head = f"The label column {quoted(name)} has"
    advice = "Choose as the label the column that names each row's class."
    if len(classes) > limits.MOST_CLASSES:
        raise ValueError(
            f"{head} {len(classes):,} different values, and the limit is "
            f"{limits.MOST_CLASSES} classes. {advice}"
        )
    if len(classes) < 2:
        raise ValueError(f"{head} only one class, {names(classes)}; two are needed. {advice}")
    if long := [label for label in classes if len(str(label)) > limits.LONGEST_LABEL]:
        raise ValueError(
            f"{head} {quoted(long[0])}, which is longer than the limit of "
            f"{limits.LONGEST_LABEL} characters. {advice}"
        )
