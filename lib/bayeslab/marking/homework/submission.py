"""What a saved notebook holds: whose it is, and what each answer cell stored. No code is run."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from bayeslab._saving import ANSWER
from bayeslab.marking.homework.answering import Record

_TICKET = re.compile(r"""\bHomework\(\s*\\?["'](\w+)""")
_STORES = re.compile(r"""\bhomework\.answer\(\s*["'](\w+)""")
_BLANK = re.compile(r"(?m)(=|return) *\.\.\. *$")
_COMMENT_OR_SPACE = re.compile(r"#.*|\s")


@dataclass(frozen=True)
class AnswerCell:
    source: str
    run_as: int  # its execution count, or 0
    record: Record | None
    error: str  # the name of what it raised

    @property
    def is_blank(self) -> bool:
        return bool(_BLANK.search(self.source))

    @property
    def was_edited(self) -> bool:
        """Say whether its code has changed since it ran, in more than layout or comments."""
        ran = self.record.source if self.record else ""
        return bool(ran) and _bare(ran) != _bare(self.source)


@dataclass(frozen=True)
class Submission:
    ticket: str
    about: dict[str, Any]  # what `assign` put in its metadata, which some editors drop
    cells: dict[str, list[AnswerCell]]  # by part; a student may have copied a cell


def read_submission(content: bytes) -> Submission:
    """Raise a ValueError that completes a sentence about the file."""
    if not content.strip():
        raise ValueError("is empty")
    try:
        return _read(json.loads(content))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        was_one = content.lstrip().startswith(b"{") and b"cell" in content
        raise ValueError("is a damaged notebook" if was_one else "is not a notebook") from None


def ticket_in(content: bytes) -> str:
    """Find whose it is, even if the rest is damaged."""
    found = _TICKET.search(content.decode(errors="replace"))
    return found[1] if found else ""


def _read(notebook: Any) -> Submission:
    about = dict(notebook.get("metadata", {}).get("bayeslab", {}))
    tickets, cells = [about.get("ticket")], defaultdict(list)
    for cell in notebook["cells"]:
        if cell["cell_type"] != "code":
            continue
        source, outputs = "".join(cell["source"]), cell.get("outputs", [])
        texts = ["".join(out["data"][ANSWER]) for out in outputs if ANSWER in out.get("data", {})]
        records = {record.part: record for record in filter(None, map(_record, texts))}
        error = next((str(out["ename"]) for out in outputs if "ename" in out), "")
        tickets += _TICKET.findall(source) + [record.ticket for record in records.values()]
        for part in {*records, *_STORES.findall(source)}:
            run_as = int(cell.get("execution_count") or 0)
            cells[part].append(AnswerCell(source, run_as, records.get(part), error))
    return Submission(str(next(filter(None, tickets), "")), about, dict(cells))


def _record(text: str) -> Record | None:
    """Give None if it is damaged, so that the notebook's other answers still count."""
    try:
        record = Record(**json.loads(text))
    except (ValueError, TypeError, RecursionError):
        return None
    words = (record.ticket, record.part, record.source, record.trouble)
    return record if all(isinstance(each, str) for each in words) else None


def _bare(source: str) -> str:
    return _COMMENT_OR_SPACE.sub("", source).replace("'", '"')
