"""A week of homework: its commands, and students who work in a real kernel."""

import csv
import io
import re
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import nbformat
from nbclient import NotebookClient

from bayeslab.app.cli import main

SUMS = str(Path(__file__).with_name("sums.py"))


def command(*words):
    with redirect_stdout(io.StringIO()) as printed:
        main([str(word) for word in words])
    return printed.getvalue()


def assign(folder, roster, *more, problems=(SUMS,)):
    path = folder.with_name("class.csv")
    path.write_bytes(roster.encode() if isinstance(roster, str) else roster)
    with patch("secrets.token_hex", return_value=f"the seed of {folder.name}"):
        return command("assign", *problems, "--roster", path, "-o", folder, *more)


def mark(folder, *submissions):
    """The rows of marks.csv by their first column, and what was printed."""
    target = folder.with_name("marks.csv")
    said = command("mark", folder, *submissions, "-o", target)
    rows = csv.DictReader(io.StringIO(target.read_text(encoding="utf-8-sig")))
    return {next(iter(row.values())): row for row in rows}, said


def opened(folder, student, kind="students"):
    return nbformat.read(folder / kind / f"{student}.ipynb", 4)


def answer_cells(notebook):
    cells = [cell for cell in notebook.cells if "answer" in cell.metadata.get("tags", [])]
    return {re.search(r'answer\("(\w+)"', cell.source)[1]: cell for cell in cells}


def right_answers(notebook):
    """Solve sums.py from the notebook's text."""
    text = " ".join(cell.source for cell in notebook.cells)
    a, b, c = (re.search(rf" {name} = (\d+(?: / 7)?)", text)[1] for name in "abc")
    larger = f'"a" if {a} > {b} else "b"'
    first = {"1a": f"{a} / {b}", "1b": f"({a} + {b}, {a} - {b})", "1c": larger}
    return first | {"2a": f"x * {c}", "2b": f"({c}) ** 2"}


def filled(notebook, answers):
    for label, text in answers.items():
        cell = answer_cells(notebook)[label]
        cell.source = cell.source.replace("...", text)
    return notebook


def solved(folder, student, **changes):
    """Changes go by the part's label, backwards, as in a1="0.5"."""
    notebook = opened(folder, student)
    return filled(notebook, right_answers(notebook) | {k[::-1]: v for k, v in changes.items()})


@contextmanager
def kernel():
    """Gives a function that does Run All. One kernel serves every notebook, to save time."""
    client = NotebookClient(nbformat.v4.new_notebook(), kernel_name="python3", allow_errors=True)

    def run_all(notebook):
        client.wait_for_reply(client.kc.execute("%reset -f", silent=True))
        client.nb = notebook
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index)
        return notebook

    with client.setup_kernel():
        yield run_all


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def as_bytes(content):
    return content if isinstance(content, bytes) else nbformat.writes(content).encode()
