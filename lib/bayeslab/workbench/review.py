"""What the workbench took each column for, and what it doubts, as chooser.js shows it."""

from typing import Any

import numpy as np

from bayeslab.data.columns import Column
from bayeslab.data.wording import quoted
from bayeslab.workbench.source import Source

_ROWS_SHOWN, _MUCH = 5, 0.2


def of(source: Source) -> dict[str, Any]:
    data, columns = source.data, [c for c in source.table.columns if c.kind != "empty"]
    classes, counts = np.unique(data.y, return_counts=True)
    each = ", ".join(f"{name} ({n:,})" for name, n in zip(classes, counts, strict=True))
    gappy = [c for c in columns if c.name in data.features and c.missing.any()]
    lost = 1 - len(data.y) / len(source.table.row_numbers)
    notes = [
        f"{len(data.y):,} rows in {len(classes)} classes: {each}.",
        *([] if source.is_bundled else [f"The label is {quoted(data.label)}: {source.why_label}."]),
        *data.notes,
        *(
            f"Left out {quoted(c.name)}: it looks like an identifier."
            for c in columns
            if c.is_identifier
            and c.name not in (data.label, *data.features)
            and not any("identifier" in note for note in data.notes)
        ),
    ]
    doubts = [
        f"{quoted(name)} alone tells the classes apart without a mistake. Check that it would be "
        "known before the class is."
        for name, column in zip(data.features, data.X.T, strict=True)
        if _gives_away(column, data.y)
    ][:3]
    doubts += [
        f"{quoted(c.name)} looks like an identifier, which can give the label away."
        for c in columns
        if c.is_identifier and c.name in data.features
    ]
    if gappy and lost > _MUCH:
        doubts.append(f"Gaps cost {lost:.0%} of the rows. See the other choices under Gaps.")
    return {
        "columns": [[c.name, c.kind, *_role(c, source)] for c in columns],
        "first": [[str(cell)[:30] for cell in c.cells[:_ROWS_SHOWN].tolist()] for c in columns],
        "label": data.label,
        "features": data.features,
        "gappy": [column.name for column in gappy],
        "fill": source.keep_gaps,
        "notes": notes,
        "doubts": doubts,
    }


def _role(column: Column, source: Source) -> tuple[str, str]:
    gaps = f", {column.missing.sum():,} missing" if column.missing.any() else ""
    kind = f"text with {column.distinct:,} values" if column.kind == "text" else "numbers"
    if column.name == source.data.label:
        return "label", source.why_label
    doubt = "an identifier" if column.is_identifier else "a bad cell" if column.problem else ""
    return "feature" if column.name in source.data.features else "left out", (doubt or kind) + gaps


def _gives_away(column: Any, y: Any) -> bool:
    """Each value belongs to one class, and cuts between numbers, or few words, say which."""
    known = np.equal(column, column)
    if known.sum() < 10:
        return False
    values, place = np.unique(column[known], return_inverse=True)
    labels, owner = y[known], np.empty(len(values), y.dtype)
    owner[place] = labels
    if (owner[place] != labels).any() or len(set(owner)) < len(set(y)):
        return False
    if isinstance(values[0], str):
        return 3 * len(values) <= len(labels)
    return bool((owner[1:] != owner[:-1]).sum() < len(set(owner)))
