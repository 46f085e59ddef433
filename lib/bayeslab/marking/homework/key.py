"""key.json: all that marking needs, so that a later release gives the same marks."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from bayeslab._saving import write_whole
from bayeslab.marking import stored
from bayeslab.marking.scheme import Scheme

FILE, VERSION = "key.json", 1
FOLDERS = ("students", "solutions")


@dataclass(frozen=True)
class KeyPart:
    label: str  # as in "2b"
    problem: str  # its id
    title: str  # of the problem
    name: str  # in Python
    marks: int
    scheme: dict[str, Any]  # the fields of a `Scheme`, encoded

    def decoded_scheme(self) -> Scheme:
        return Scheme(**{name: stored.decoded(value) for name, value in self.scheme.items()})


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    file: str  # the name of their notebooks and their feedback, without an ending
    ticket: str  # stands in their notebook, and tells nothing of the seed
    cells: dict[str, str]  # their row of the roster
    parts: list[KeyPart]

    @property
    def out_of(self) -> int:
        return sum(part.marks for part in self.parts)

    @property
    def notebook_paths(self) -> list[Path]:
        """Give the student's notebook and its solutions, within the homework's folder."""
        return [Path(name, f"{self.file}.ipynb") for name in FOLDERS]

    def __str__(self) -> str:
        return f"{self.id} ({self.name})" if self.name not in ("", self.id) else self.id


@dataclass(frozen=True)
class Key:
    title: str
    seed: str
    problems: list[str]
    columns: list[str]
    id_column: str
    students: list[Student]


def encoded_scheme(scheme: Scheme) -> dict[str, Any]:
    return {field.name: stored.encoded(getattr(scheme, field.name)) for field in fields(scheme)}


def write_key(key: Key, folder: Path) -> None:
    text = json.dumps({"version": VERSION, **vars(key)}, ensure_ascii=False, default=vars)
    write_whole(folder / FILE, text.encode())


def read_key(folder: Path) -> Key:
    path = folder / FILE
    if not path.is_file():
        raise ValueError(f"{folder} has no {FILE}. Give the folder that `bayeslab assign` wrote")
    try:
        data = json.loads(path.read_bytes())
        if (version := data.pop("version")) == VERSION:
            students = [
                Student(**each | {"parts": [KeyPart(**part) for part in each["parts"]]})
                for each in data["students"]
            ]
            return Key(**data | {"students": students})
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"{path} is damaged ({error}). Put back a copy of it") from None
    raise ValueError(f"{path} has the format {version!r}, from a later release. Upgrade bayeslab")
