"""Print the tables of docs/performance.md. Run it on a machine that is otherwise idle."""

import argparse
import os
from collections.abc import Callable

from bayeslab import _folders
from bayeslab.app import course
from benchmarks import exports, fitting, frames, homework, memory, opening, survey

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument(
    "--chapters", nargs="+", default=[*_folders.chapters_with("exercises"), "A", "C"]
)
parser.add_argument("--dense", action="store_true", help="also drag at a pixel density of 2")
PARTS: dict[str, Callable[[], None]] = {
    "kernel": survey.report,
    "frames": lambda: frames.report(chapters, options.dense),
    "opening": lambda: opening.report(chapters),
    "memory": lambda: memory.report(chapters),
    "fitting": fitting.report,
    "exports": lambda: exports.report(chapters),
    "homework": homework.report,
}
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
options = parser.parse_args()
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every kernel would compile scipy anew
chapters = [course.chapter(str(number)) for number in options.chapters]
for part in options.only:
    print(f"\n## {part}\n", flush=True)
    PARTS[part]()
