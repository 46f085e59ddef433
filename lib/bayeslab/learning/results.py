"""What `compare` returns: held-out decisions, counted and costed."""

import csv
import io
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayeslab import kernels
from bayeslab.numerics.by_name import as_loss
from bayeslab.numerics.checks import Array, Indices


class HeldOut(NamedTuple):
    decisions: Indices
    posteriors: Array | None
    notes: set[str]


@dataclass(frozen=True, eq=False)
class Result:
    """This is one model's held-out decisions, of least risk if it gives probabilities."""

    error: float
    error_interval: tuple[float, float]  # Wilson's, 95 %
    risk: float
    risk_se: float
    confusion: Indices  # counts: row = truth, column = decision
    decisions: NDArray[Any]  # for each row, in the caller's labels
    note: str


class Comparison(Mapping[str, Result]):
    """This holds each model's `Result` by name. `failures` says why the other models could not fit.

    `classes` orders the rows and columns of `loss` and of each confusion matrix, and `fold` is
    the fold in which each row was held out. `note` says if some rows are copies of others.
    """

    def __init__(
        self,
        classes: NDArray[Any],
        truth: Indices,
        fold: Indices,
        held_out: Mapping[str, HeldOut],
        failures: Mapping[str, str],
        loss: Array,
        names: Sequence[str],
        copies: int,
    ) -> None:
        self.classes, self.fold, self.failures, self.loss = classes, fold, failures, loss
        self.names = names  # of all the models, those that failed included
        self._truth, self._held_out, self._copies = truth, held_out, copies
        self.note = ""
        if copies:
            self.note = (
                f"Copies of other rows: {copies:,}. Each is in the same fold as its original."
            )
        self._results = {name: self._scored(outcome) for name, outcome in held_out.items()}

    def with_loss(self, loss: ArrayLike | None) -> "Comparison":
        """Give the same fits, deciding and scored under another loss matrix."""
        losses = as_loss(loss, self.classes.tolist())
        fits = self.classes, self._truth, self.fold, self._held_out, self.failures
        return Comparison(*fits, losses, self.names, self._copies)

    def paid(self, name: str) -> Array:
        """Give the loss that one model's decision incurs on each row."""
        return self.loss[self._truth, np.searchsorted(self.classes, self[name].decisions)]

    def to_csv(self) -> str:
        """Give one row for each model. No cell begins as a spreadsheet's formula does."""
        names = self.classes.tolist()
        head = ["model", "error", "error low", "error high", "risk", "risk standard error", "note"]
        head += [f"truth {truth} decided {decided}" for truth in names for decided in names]
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerow(head)
        for name, r in self.items():
            numbers = [r.error, *r.error_interval, r.risk, r.risk_se]
            writer.writerow([_inert(name), *numbers, _inert(r.note), *r.confusion.ravel().tolist()])
        for name, reason in self.failures.items():
            writer.writerow(
                [_inert(name), *[""] * 5, f"cannot fit: {reason}", *[""] * len(names) ** 2]
            )
        return text.getvalue()

    def _scored(self, outcome: HeldOut) -> Result:
        M, n = len(self.classes), len(self._truth)
        independent = n - self._copies  # a copy is no new evidence
        decisions, note = outcome.decisions, "; ".join(sorted(outcome.notes))
        if not self.is_zero_one():
            if outcome.posteriors is None:
                note = "; ".join(filter(None, [note, "has no probabilities to weigh the loss by"]))
            else:
                decisions = kernels.least_risk(outcome.posteriors, self.loss)
        confusion = np.bincount(self._truth * M + decisions, minlength=M * M).reshape(M, M)
        mistakes, paid = n - int(confusion.trace()), self.loss[self._truth, decisions]
        low, high = kernels.wilson_interval(mistakes * independent / n, independent)
        return Result(
            error=mistakes / n,
            error_interval=(float(low), float(high)),
            risk=float(paid.mean()),
            risk_se=float(paid.std(ddof=1) / np.sqrt(independent)),
            confusion=confusion,
            decisions=self.classes[decisions],
            note=note,
        )

    def is_zero_one(self) -> bool:
        return np.array_equal(self.loss, 1 - np.eye(len(self.classes)))

    def __getitem__(self, name: str) -> Result:
        if name not in self._results:
            raise KeyError(self.failures.get(name, f"no model {name!r}; choose from {list(self)}"))
        return self._results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def __repr__(self) -> str:
        costed, width = not self.is_zero_one(), max(14, *map(len, self))
        lines = [
            f"{self.fold.max() + 1}-fold cross-validation on {len(self.fold):,} rows",
            f"{'':{width}}{'error':>8}{'95 % interval':>19}"
            + ("   risk ± standard error" if costed else ""),
        ]
        for name, r in self.items():
            low, high = r.error_interval
            risk = f"   {r.risk:.3f} ± {r.risk_se:.3f}" if costed else ""
            lines.append(f"{name:{width}}{r.error:8.1%}{low:9.1%} to {high:6.1%}{risk}")
        notes = [self.note] if self.note else []
        notes += [f"{name}: {r.note}." for name, r in self.items() if r.note]
        notes += [f"{name} cannot fit: {reason}." for name, reason in self.failures.items()]
        lines += [textwrap.fill(note, 79, subsequent_indent="  ") for note in notes]
        return "\n".join(lines)


def _inert(text: str) -> str:
    return f"'{text}" if text.startswith(tuple("=+-@\t\r")) else text
