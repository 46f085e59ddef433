"""The data sets that come with the course. Their credits are in files/README.md."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from bayeslab.data.dataset import Dataset
from bayeslab.data.reader import choose, table_at
from bayeslab.data.table import Table

FILES = Path(__file__).with_name("files")
LABELS = {
    "challenger": "damage",
    "iris": "species",
    "penguins": "species",
    "spam": "type",
    "wdbc": "diagnosis",
    "wine": "cultivar",
}


def load_dataset(
    name: str,
    features: Sequence[str] | None = None,
    *,
    label: str | None = None,
    keep_gaps: bool = False,
) -> Dataset:
    """Load "penguins", "wdbc", "wine", "challenger", "iris" or "spam", less rows that lack a
    feature.

    `label` and `keep_gaps` are as for `read_dataset`.

    >>> load_dataset("penguins", ["body_mass_g"]).X.shape
    (342, 1)
    """
    return choose(bundled_table(name), label or LABELS[name], features, keep_gaps)


@cache  # a chapter and its labs each ask for it
def bundled_table(name: str) -> Table:
    if name not in LABELS:
        raise ValueError(f"there is no data set {name!r}; choose from {list(LABELS)}")
    return table_at(FILES / f"{name}.csv")
