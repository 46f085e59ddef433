"""How long a class's homework takes to set and to mark, and how that grows with the class."""

import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from bayeslab.marking import bank
from bayeslab.marking.problem import draw
from tools.browser import BAYESLAB

_PROBLEMS, _CLASSES = 10, (120, 1200)


def _seconds(*words: Any) -> float:
    start = time.perf_counter()
    subprocess.run([*BAYESLAB, *map(str, words)], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def _hand_in(week: Path, target: Path) -> None:
    """Every second student copies a neighbour's solutions, so half the answers are wrong."""
    shell = InteractiveShell.instance()
    names = sorted(path.name for path in (week / "students").iterdir())
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for i, name in enumerate(names):
            notebook = json.loads((week / "students" / name).read_bytes())
            solved = json.loads((week / "solutions" / names[i - i % 2]).read_bytes())
            answers = (c["source"] for c in solved["cells"] if "answer" in c["metadata"]["tags"])
            for cell in (c for c in notebook["cells"] if c["cell_type"] == "code"):
                if "answer" in cell["metadata"]["tags"]:
                    cell["source"] = next(answers)
                with capture_output() as captured:
                    shell.run_cell(cell["source"], store_history=True)
                cell["outputs"] = [{"data": output.data} for output in captured.outputs]
            archive.writestr(name, json.dumps(notebook))


def _has_picture(name: str) -> bool:
    problem = draw(bank.problems(name)[name], 0)
    return bool(problem.picture or any(part.picture for part in problem.parts))


def report() -> None:
    names = [name for chapter in bank.chapters() for name in bank.problems(chapter)]
    sets = {
        "the first ten": names[:_PROBLEMS],
        "ten with pictures": list(filter(_has_picture, names))[:_PROBLEMS],
    }
    print("| problems | students | assign | mark |\n| --- | --- | --- | --- |")
    for title, problems in sets.items():
        first: list[float] = []
        for students in _CLASSES if title == "the first ten" else _CLASSES[:1]:
            with tempfile.TemporaryDirectory() as scratch:
                roster, week, archive, marks = (
                    Path(scratch, name) for name in ("class.csv", "week", "all.zip", "marks.csv")
                )
                roster.write_text("ID,Name\n" + "".join(f"{i:05},S {i}\n" for i in range(students)))
                times = [_seconds("assign", *problems, "--roster", roster, "-o", week)]
                _hand_in(week, archive)
                times.append(_seconds("mark", week, archive, "-o", marks))
            first = first or times
            cells = [
                f"{now:.1f} s" + (f" ({now / then:.1f} times)" if times is not first else "")
                for now, then in zip(times, first, strict=True)
            ]
            print(f"| {title} | {students:,} | {' | '.join(cells)} |", flush=True)
